# The driver proper: everything below the window-system APIs. Unit tests link it too.
set(layers util format ir jit kernel raster engine link glsl spirv gl)
list(TRANSFORM layers APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
list(FILTER sources EXCLUDE REGEX "/${SMALTI_OTHER_PROCESSOR}/[^/]*$")

add_library(smalti_core STATIC ${sources})
target_include_directories(smalti_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_BINARY_DIR}/generated)
target_link_libraries(smalti_core PUBLIC Threads::Threads m)

# A layer that generates code or needs flags of its own says so in its layer.cmake.
foreach(layer ${layers})
    include(${layer}/layer.cmake OPTIONAL)
endforeach()
file(GLOB layer_files CONFIGURE_DEPENDS */layer.cmake)

# The one library that programs load. It binds its symbols to itself and exports only what exports.map lists.
# It is never unloaded, since its threads may be at work, and its caches of code outlive any context.
file(GLOB api_sources CONFIGURE_DEPENDS winsys/*.c egl/*.c glx/*.c osmesa/osmesa.c)
add_library(smalti_apis OBJECT ${api_sources})
target_link_libraries(smalti_apis PUBLIC smalti_core ${CMAKE_DL_LIBS})
add_library(smalti SHARED)
target_link_libraries(smalti PRIVATE smalti_apis)
target_link_options(smalti PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-Bsymbolic,-z,nodelete,-z,defs)
set_target_properties(smalti PROPERTIES SOVERSION 0 LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# libglvnd's vendor libraries are other names for it, so EGL and GLX in one process share one driver.
file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
foreach(vendor EGL GLX)
    file(CREATE_LINK libsmalti.so.0 ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/lib${vendor}_smalti.so.0 SYMBOLIC)
endforeach()
configure_file(egl/vendor.json.in ${CMAKE_BINARY_DIR}/share/glvnd/egl_vendor.d/60_smalti.json)

# libOSMesa exports every name in the driver's tables, under both of the versions that programs ask for.
set(osmesa_exports ${CMAKE_BINARY_DIR}/generated/osmesa_exports.h)
add_custom_command(OUTPUT ${osmesa_exports}
    COMMAND sed -nE -e "s/.*\\{\"(gl\\w+)\".*/EXPORT(\\1)/p" -e "s/^ *X\\([^,]*, (OSMesa[A-Z]\\w+), .*/EXPORT(\\1)/p"
            ${CMAKE_BINARY_DIR}/generated/gl/entry_points.c ${CMAKE_CURRENT_SOURCE_DIR}/osmesa/osmesa.h > ${osmesa_exports}
    DEPENDS smalti_gl_generated ${CMAKE_BINARY_DIR}/generated/gl/entry_points.c osmesa/osmesa.h VERBATIM)
add_library(OSMesa SHARED osmesa/library.c ${osmesa_exports})
target_include_directories(OSMesa PRIVATE ${CMAKE_BINARY_DIR}/generated)
target_compile_options(OSMesa PRIVATE -Os -g0 -fno-asynchronous-unwind-tables -fno-unwind-tables -fno-sanitize=all)
target_link_libraries(OSMesa PRIVATE smalti)
target_link_options(OSMesa PRIVATE LINKER:-z,now)
set_target_properties(OSMesa PROPERTIES SOVERSION 8)
file(CREATE_LINK libOSMesa.so.8 ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libOSMesa.so.6 SYMBOLIC)
