cmake_minimum_required(VERSION 3.20)
project(Smalti VERSION 0.1.0 LANGUAGES C)

option(SMALTI_WERROR "Treat warnings as errors" OFF)
include(CMakeDependentOption)
cmake_dependent_option(SMALTI_PLAY "Build `smalti play`" ON "NOT CMAKE_CROSSCOMPILING" OFF)
option(SMALTI_TESTS "Build the tests" OFF)
set(SMALTI_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

# Sources in a folder that is named for the other processor are left out.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(SMALTI_OTHER_PROCESSOR aarch64)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    set(SMALTI_OTHER_PROCESSOR x86_64)
    add_compile_options(-fsigned-char) # as on x86-64
else()
    message(FATAL_ERROR "Smalti runs on x86_64 and aarch64, and this build is for ${CMAKE_SYSTEM_PROCESSOR}")
endif()

# Contraction would fuse multiply-adds differently from one compiler to the next.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-strict-aliasing
                    -Wall -Wextra -Wshadow -Wno-unused-parameter -Wno-missing-field-initializers
                    -Werror=implicit-function-declaration)
add_compile_definitions(_GNU_SOURCE SMALTI_VERSION="${PROJECT_VERSION}")
if(SMALTI_WERROR)
    add_compile_options(-Werror)
endif()
if(SMALTI_SANITIZE)
    add_compile_options(-fsanitize=${SMALTI_SANITIZE} -fno-sanitize-recover=all -UNDEBUG)
    # clang's check objects to NULL + 0, the end of an empty array, which every compiler gets right.
    add_compile_options($<$<C_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
    add_link_options(-fsanitize=${SMALTI_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

include(GNUInstallDirs)
set(SMALTI_DRIVER_FOLDER ${CMAKE_INSTALL_LIBDIR}/smalti)
# libglvnd offers each program to its vendors in the order of these files' names, and any GPU's must come first.
set(SMALTI_VENDOR_FILE zz_smalti.json)

add_subdirectory(src)
add_subdirectory(tools)
add_subdirectory(packaging)
if(SKBUILD)
    install(FILES python/smalti.pth DESTINATION ${SKBUILD_PLATLIB_DIR})
else()
    add_subdirectory(examples)
    add_subdirectory(bench)
endif()
if(SMALTI_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
