file(GLOB sources CONFIGURE_DEPENDS scenes/*.c)
file(GLOB shaders CONFIGURE_DEPENDS scenes/*.glsl)
set_source_files_properties(${sources} kit.c PROPERTIES OBJECT_DEPENDS "${shaders}")
add_library(bench_objects OBJECT main.c surface.c kit.c pictures.c ${sources})
target_include_directories(bench_objects PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(bench_objects PUBLIC scene glfw)

add_executable(bench_scenes)
target_link_libraries(bench_scenes PRIVATE bench_objects example_scenes)
# The same program, taking its gl* functions from libOSMesa.
add_executable(bench_scenes_osmesa)
target_link_libraries(bench_scenes_osmesa PRIVATE OSMesa bench_objects)

add_executable(bench_start_up start_up.c)
target_link_libraries(bench_start_up PRIVATE EGL OpenGL)

add_executable(compare_pictures compare_pictures.c)
target_link_libraries(compare_pictures PRIVATE scene)

# libglvnd finds a GLX vendor by this name.
find_package(PNG REQUIRED)
add_library(probe MODULE probe.c)
set_target_properties(probe PROPERTIES PREFIX libGLX_ SUFFIX .so.0
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bench)
target_link_libraries(probe PRIVATE PNG::PNG ${CMAKE_DL_LIBS})

add_custom_target(bench_programs DEPENDS bench_scenes bench_scenes_osmesa bench_start_up compare_pictures probe smalti_command)
