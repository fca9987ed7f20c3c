# On x86-64, raster/simd/ is built a second time for AVX2; a worker picks its variant when it is made.
file(GLOB raster_simd CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/simd/*.c)
# Lanes that lie outside a primitive may overflow before they are masked off.
set_source_files_properties(${raster_simd} PROPERTIES COMPILE_OPTIONS "-fwrapv;-Wno-psabi")
# Forced inlining makes a copy of the covering code for each method, which takes minutes unless it is optimised away.
if(SMALTI_SANITIZE OR CMAKE_BUILD_TYPE STREQUAL Debug)
    set_property(SOURCE ${raster_simd} APPEND PROPERTY COMPILE_OPTIONS -Og -Dalways_inline=unused)
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_library(smalti_raster_avx2 OBJECT ${raster_simd})
    target_include_directories(smalti_raster_avx2 PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_options(smalti_raster_avx2 PRIVATE -mavx2 -mbmi -mbmi2 -mpopcnt)
    target_sources(smalti_core PRIVATE $<TARGET_OBJECTS:smalti_raster_avx2>)
endif()
