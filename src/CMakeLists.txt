# The driver proper: everything below the window-system APIs. Unit tests link it too.
set(layers util format ir jit kernel raster engine link glsl gl)
list(TRANSFORM layers APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})

add_library(smalti_core STATIC ${sources})
target_include_directories(smalti_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_BINARY_DIR}/generated)
target_link_libraries(smalti_core PUBLIC Threads::Threads m)

# A layer that generates code or needs flags of its own says so in its layer.cmake.
foreach(layer ${layers})
    include(${layer}/layer.cmake OPTIONAL)
endforeach()
file(GLOB layer_files CONFIGURE_DEPENDS */layer.cmake)
