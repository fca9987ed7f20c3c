add_executable(smalti_command smalti.c info.c)
set_target_properties(smalti_command PROPERTIES OUTPUT_NAME smalti)
target_link_libraries(smalti_command PRIVATE EGL ${CMAKE_DL_LIBS})
add_dependencies(smalti_command smalti OSMesa)
