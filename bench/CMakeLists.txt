file(GLOB sources CONFIGURE_DEPENDS scenes/*.c)
file(GLOB shaders CONFIGURE_DEPENDS scenes/*.glsl)
set_source_files_properties(${sources} PROPERTIES OBJECT_DEPENDS "${shaders}")
add_executable(bench_scenes main.c ${sources})
target_link_libraries(bench_scenes PRIVATE example_scenes scene)

add_executable(compare_pictures compare_pictures.c)
target_link_libraries(compare_pictures PRIVATE scene)

# libglvnd finds a GLX vendor by this name.
find_package(PNG REQUIRED)
add_library(probe MODULE probe.c)
set_target_properties(probe PROPERTIES PREFIX libGLX_ SUFFIX .so.0
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bench)
target_link_libraries(probe PRIVATE PNG::PNG ${CMAKE_DL_LIBS})

add_custom_target(bench_programs DEPENDS bench_scenes compare_pictures probe smalti_command)
