add_library(test_main STATIC support/test.c)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_main PUBLIC cmocka)

# One program for each folder under unit/.
file(GLOB unit_folders CONFIGURE_DEPENDS LIST_DIRECTORIES true unit/*)
foreach(folder ${unit_folders})
    get_filename_component(layer ${folder} NAME)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    add_executable(test_${layer} ${sources})
    target_link_libraries(test_${layer} PRIVATE test_main smalti_core Zydis)
    add_test(NAME unit_${layer} COMMAND test_${layer})
endforeach()

# Tests through the public API load the driver as any program does.
add_library(test_render_support STATIC support/render.c)
target_compile_definitions(test_render_support PUBLIC BUILD_FOLDER="${CMAKE_BINARY_DIR}")
target_link_libraries(test_render_support PUBLIC test_main EGL GL Threads::Threads m)
add_dependencies(test_render_support smalti)

file(GLOB sources CONFIGURE_DEPENDS render/*.c)
add_executable(test_render ${sources})
target_link_libraries(test_render PRIVATE test_render_support)
add_test(NAME render COMMAND test_render)
