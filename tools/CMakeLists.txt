add_executable(smalti_command smalti.c driver.c supervise.c trace.c)
target_include_directories(smalti_command PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(smalti_command PROPERTIES OUTPUT_NAME smalti)
cmake_path(ABSOLUTE_PATH SMALTI_DRIVER_FOLDER BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE driver_folder)
file(RELATIVE_PATH to_driver ${CMAKE_INSTALL_FULL_BINDIR} ${driver_folder})
file(RELATIVE_PATH to_data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
target_compile_definitions(smalti_command PRIVATE INSTALLED_DRIVER_FOLDER="${to_driver}"
                           INSTALLED_VENDOR_FILE="${to_data}/glvnd/egl_vendor.d/${SMALTI_VENDOR_FILE}")
# It keeps every string until it ends, which the leak checker would report.
target_compile_options(smalti_command PRIVATE -fno-sanitize=all)
target_link_options(smalti_command PRIVATE -fno-sanitize=all)
target_link_libraries(smalti_command PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(smalti_command smalti OSMesa)
install(TARGETS smalti_command)

# The program behind `smalti VERB`.
function(smalti_add_helper verb)
    add_executable(smalti-${verb} ${ARGN})
    set_target_properties(smalti-${verb} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
    add_dependencies(smalti_command smalti-${verb})
    install(TARGETS smalti-${verb} DESTINATION ${SMALTI_DRIVER_FOLDER})
endfunction()

if(SMALTI_PLAY)
    add_subdirectory(${PROJECT_SOURCE_DIR}/play ${CMAKE_BINARY_DIR}/play)
endif()

smalti_add_helper(info info.c)
target_link_libraries(smalti-info PRIVATE EGL ${CMAKE_DL_LIBS})
