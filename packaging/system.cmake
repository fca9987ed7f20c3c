# What other software looks for in a prefix.

# The system's libglvnd finds a vendor by these names.
foreach(name libEGL_smalti.so.0 libGLX_smalti.so.0)
    install_alias(${name} smalti $ORIGIN/smalti ${CMAKE_INSTALL_LIBDIR})
endforeach()

install(TARGETS OSMesa LIBRARY DESTINATION ${driver} NAMELINK_ONLY)
install(FILES ${PROJECT_SOURCE_DIR}/src/osmesa/osmesa.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/smalti/GL)
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(smalti-osmesa.pc.in smalti-osmesa.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/smalti-osmesa.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES smalti.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME smalti)
install(FILES completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _smalti)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/smalti RENAME copyright)
