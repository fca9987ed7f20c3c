# What is installed, and the packages. The driver's libraries have a folder of their own, so that none of them can take
# the place of Mesa's. tools/ installs the command.
set(driver ${SMALTI_DRIVER_FOLDER})
install(TARGETS smalti OSMesa LIBRARY DESTINATION ${driver} NAMELINK_SKIP)
set_target_properties(OSMesa PROPERTIES INSTALL_RPATH $ORIGIN)

add_custom_target(installed_files)
add_dependencies(installed_files smalti_command)

# Gives `library`, a target or a file, another name: an empty library that depends on it, and finds it in `search_path`.
# A link would not do. Wheels hold none, ldconfig adds more of them, and a running Python can only learn a name by
# loading a library that has it. The other arguments are for install().
function(install_alias name library search_path folder)
    string(MAKE_C_IDENTIFIER ${folder}/${name} target)
    add_library(${target} MODULE empty.c)
    target_link_libraries(${target} PRIVATE ${library})
    target_link_options(${target} PRIVATE -nostartfiles LINKER:--no-as-needed,-soname,${name})
    target_link_options(${target} PRIVATE LINKER:-z,noseparate-code,-z,norelro) # either pads it to whole pages
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} PREFIX "" SUFFIX "" LIBRARY_OUTPUT_DIRECTORY ${target}
                          INSTALL_RPATH ${search_path} BUILD_WITH_INSTALL_RPATH ON)
    add_dependencies(installed_files ${target})
    install(TARGETS ${target} DESTINATION ${folder} ${ARGN})
endfunction()

foreach(name libEGL_smalti.so.0 libGLX_smalti.so.0)
    install_alias(${name} smalti $ORIGIN ${driver})
endforeach()
install_alias(libOSMesa.so.6 OSMesa $ORIGIN ${driver})
install(FILES ${SMALTI_VENDOR_FILE} DESTINATION ${CMAKE_INSTALL_DATADIR}/glvnd/egl_vendor.d)

include(glvnd.cmake)
if(SKBUILD)
    install_alias(libOSMesa.so OSMesa $ORIGIN ${driver})
else()
    include(system.cmake)
    include(packages.cmake)
endif()
