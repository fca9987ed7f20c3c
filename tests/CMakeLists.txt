add_library(test_main STATIC support/test.c)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_main PUBLIC cmocka)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "\\t" emulator)
target_compile_definitions(test_main PRIVATE EMULATOR="${emulator}")

# What `make test-aarch64` builds and runs.
add_custom_target(emulated_tests DEPENDS smalti_command bench_scenes)
function(also_emulate test program)
    add_dependencies(emulated_tests ${program})
    set_tests_properties(${test} PROPERTIES LABELS emulated)
endfunction()

# One program for each folder under unit/.
file(GLOB unit_folders CONFIGURE_DEPENDS LIST_DIRECTORIES true unit/*)
foreach(folder ${unit_folders})
    get_filename_component(layer ${folder} NAME)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c ${folder}/${CMAKE_SYSTEM_PROCESSOR}/*.c)
    add_executable(test_${layer} ${sources})
    target_link_libraries(test_${layer} PRIVATE test_main smalti_core)
    add_test(NAME unit_${layer} COMMAND test_${layer})
    also_emulate(unit_${layer} test_${layer})
endforeach()
target_link_libraries(test_jit PRIVATE $<IF:$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>,Zydis,capstone>)

# Failed allocations, leaks and wild arguments. The linker sends the driver's allocations to safety/allocator.c.
set(wild_commands ${CMAKE_BINARY_DIR}/generated/wild_commands.c)
set(entry_points ${CMAKE_BINARY_DIR}/generated/gl/entry_points.c)
add_custom_command(OUTPUT ${wild_commands}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/safety/generate_commands.py ${SMALTI_GL_XML}
            ${entry_points} ${wild_commands}
    DEPENDS smalti_gl_generated ${entry_points} safety/generate_commands.py)
set_source_files_properties(${wild_commands} PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")
add_library(test_wild STATIC safety/driver.c safety/wild.c safety/wild_programs.c safety/wild_scene.c ${wild_commands})
target_include_directories(test_wild PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_wild PUBLIC smalti_core)
add_executable(test_wild_calls safety/sweep.c)
target_link_libraries(test_wild_calls PRIVATE test_main test_wild)
add_test(NAME wild_calls COMMAND test_wild_calls)

set(wrapped malloc calloc realloc reallocarray aligned_alloc strdup strndup free mmap munmap)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
add_executable(test_memory safety/allocator.c safety/driver.c safety/memory.c safety/trials.c safety/workloads.c)
target_link_libraries(test_memory PRIVATE test_main smalti_core)
target_link_options(test_memory PRIVATE ${wrapped})
add_test(NAME memory COMMAND test_memory)

# The targets of `make fuzz`. As tests, they run the inputs in their folders, each of which once found a fault.
add_custom_target(fuzz_targets)
foreach(kind text words)
    add_library(mutate_${kind} OBJECT fuzz/mutate_${kind}.c)
    target_link_libraries(mutate_${kind} PRIVATE test_wild)
endforeach()
set(assembly_mutator mutate_text)
set(glsl_mutator mutate_text)
set(spirv_mutator mutate_words)
foreach(target assembly binary calls glsl spirv)
    add_executable(fuzz_${target} fuzz/${target}.c fuzz/fuzz.c)
    target_link_libraries(fuzz_${target} PRIVATE test_wild)
    add_dependencies(fuzz_targets fuzz_${target})
    if(SMALTI_SANITIZE MATCHES fuzzer)
        target_link_libraries(fuzz_${target} PRIVATE ${${target}_mutator})
        target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${target} PRIVATE fuzz/replay.c)
    endif()
    file(GLOB inputs CONFIGURE_DEPENDS fuzz/${target}/*)
    if(inputs)
        add_test(NAME fuzz_${target} COMMAND fuzz_${target} ${inputs})
    endif()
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
also_emulate(render test_render)

# The driver as a guest in a process: forks, exits, threads, signals and memory.
file(GLOB sources CONFIGURE_DEPENDS process/*.c)
add_executable(test_process ${sources})
target_link_libraries(test_process PRIVATE test_render_support ${CMAKE_DL_LIBS})
add_dependencies(test_process OSMesa)
add_test(NAME process COMMAND test_process)

# What --check finds, and debugPrintfEXT. The subject is a program for the command's own tests.
add_executable(test_diagnostics diagnostics/capture.c diagnostics/printing.c diagnostics/resources.c diagnostics/values.c)
add_executable(test_subject diagnostics/subject.c)
target_link_libraries(test_diagnostics PRIVATE test_render_support)
target_link_libraries(test_subject PRIVATE test_render_support)
add_test(NAME diagnostics COMMAND test_diagnostics)

add_executable(test_differential differential/generator.c differential/shaders.c)
target_link_libraries(test_differential PRIVATE test_render_support)
add_test(NAME differential COMMAND test_differential)
also_emulate(differential test_differential)

# GLX, and EGL on X11, on an X server of their own.
file(GLOB sources CONFIGURE_DEPENDS windows/*.c)
add_executable(test_windows ${sources})
target_link_libraries(test_windows PRIVATE test_render_support X11 Xrandr)
set(run_windows $<TARGET_FILE:smalti_command> run $<TARGET_FILE:test_windows>)
set(server "--server-args=-screen 0 640x480x24 -noreset")
add_test(NAME windows COMMAND xvfb-run --auto-servernum ${server} ${run_windows})
add_test(NAME windows_without_shared_memory COMMAND xvfb-run --auto-servernum "${server} -extension MIT-SHM" ${run_windows})
set_tests_properties(windows windows_without_shared_memory PROPERTIES RESOURCE_LOCK display_number)

# EGL on Wayland, under a compositor of its own.
set(shell /usr/share/wayland-protocols/unstable/fullscreen-shell/fullscreen-shell-unstable-v1.xml)
add_custom_command(OUTPUT fullscreen-shell.h fullscreen-shell.c
                   COMMAND wayland-scanner client-header ${shell} fullscreen-shell.h
                   COMMAND wayland-scanner private-code ${shell} fullscreen-shell.c)
add_executable(test_wayland wayland/wayland.c fullscreen-shell.c)
target_include_directories(test_wayland SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(test_wayland PRIVATE test_render_support wayland-client wayland-egl png)
add_test(NAME wayland COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/wayland/with-weston
                              $<TARGET_FILE:smalti_command> run $<TARGET_FILE:test_wayland>)

# Failed allocations in the window systems' calls. libglvnd loads a copy of the driver, as the vendor `failing`.
add_library(GLX_failing SHARED safety/allocator.c)
target_include_directories(GLX_failing PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(GLX_failing PRIVATE smalti_apis)
target_link_options(GLX_failing PRIVATE ${wrapped} LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/safety/exports.map)
set_target_properties(GLX_failing PROPERTIES SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_executable(test_window_memory safety/trials.c safety/window_systems.c)
target_compile_definitions(test_window_memory PRIVATE VENDOR_FILE="${CMAKE_CURRENT_SOURCE_DIR}/safety/failing.json")
target_include_directories(test_window_memory PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_window_memory PRIVATE test_main GLX_failing EGL GL X11 wayland-client wayland-egl)
add_test(NAME window_memory COMMAND xvfb-run --auto-servernum ${server} ${CMAKE_CURRENT_SOURCE_DIR}/wayland/with-weston
                                    $<TARGET_FILE:test_window_memory>)
set_tests_properties(window_memory PROPERTIES RESOURCE_LOCK display_number)

add_executable(test_osmesa osmesa/osmesa.c)
target_link_libraries(test_osmesa PRIVATE test_main OSMesa)
target_include_directories(test_osmesa PRIVATE ${PROJECT_SOURCE_DIR}/src)
add_test(NAME osmesa COMMAND test_osmesa)
also_emulate(osmesa test_osmesa)

# The project as a whole: its layers, its exports, its command, its harnesses and its examples.
add_test(NAME project COMMAND Python3::Interpreter -B -m unittest discover --verbose --start-directory tests/project
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(project PROPERTIES ENVIRONMENT SMALTI_BUILD=${CMAKE_BINARY_DIR})

if(SMALTI_PLAY)
    add_test(NAME play COMMAND Python3::Interpreter -B -m unittest discover --verbose --start-directory tests/play
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(play PROPERTIES ENVIRONMENT SMALTI_BUILD=${CMAKE_BINARY_DIR})
endif()

# Under a sanitizer, the interpreter would take too long over so many scenes.
if(NOT SMALTI_SANITIZE)
    add_test(NAME same_bits COMMAND Python3::Interpreter -B -m harness.same_bits --build ${CMAKE_BINARY_DIR}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()

file(GLOB sources CONFIGURE_DEPENDS examples/*.c)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.glsl)
set_source_files_properties(${sources} PROPERTIES OBJECT_DEPENDS "${shaders}")
add_executable(test_examples ${sources})
target_link_libraries(test_examples PRIVATE test_render_support scene_mesh_triangle meshoptimizer)
add_test(NAME examples COMMAND test_examples)

# The tutorials are other people's text, so they are not in the repository: SMALTI_TUTORIALS names their folder.
add_executable(test_tutorials tutorials/listings.c)
target_link_libraries(test_tutorials PRIVATE test_render_support)
if(SMALTI_TUTORIALS)
    add_test(NAME tutorials COMMAND test_tutorials)
    set_tests_properties(tutorials PROPERTIES ENVIRONMENT "SMALTI_TUTORIALS=${SMALTI_TUTORIALS}")
endif()

# The package tests build this themselves. Here it only gets the flags that the linter needs.
add_library(packaged_program OBJECT EXCLUDE_FROM_ALL packages/triangle.c)
