file(GLOB sources CONFIGURE_DEPENDS scenes/*.c)
file(GLOB shaders CONFIGURE_DEPENDS scenes/*.glsl)
set_source_files_properties(${sources} PROPERTIES OBJECT_DEPENDS "${shaders}")
add_executable(bench_scenes main.c ${sources})
target_link_libraries(bench_scenes PRIVATE example_scenes scene)

add_executable(compare_pictures compare_pictures.c)
target_link_libraries(compare_pictures PRIVATE scene)
add_custom_target(bench_programs DEPENDS bench_scenes compare_pictures smalti_command)
