# Lua and stb are linked in, and GLFW and Assimp loaded on demand, so that the packages need nothing to run headless.
find_path(SMALTI_LUA_HEADERS lua.h PATH_SUFFIXES lua5.4 REQUIRED)
find_path(SMALTI_STB_HEADERS stb_image.h PATH_SUFFIXES stb REQUIRED)
find_library(SMALTI_LUA liblua5.4.a REQUIRED)
find_library(SMALTI_STB libstb.a REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
smalti_add_helper(play ${sources})
target_include_directories(smalti-play SYSTEM PRIVATE ${SMALTI_LUA_HEADERS} ${SMALTI_STB_HEADERS})
target_link_libraries(smalti-play PRIVATE ${SMALTI_LUA} ${SMALTI_STB} EGL GL m ${CMAKE_DL_LIBS})
set(shader_sketch ${CMAKE_CURRENT_SOURCE_DIR}/shader_sketch.lua)
set_source_files_properties(sketch.c PROPERTIES COMPILE_DEFINITIONS SHADER_SKETCH="${shader_sketch}"
                            OBJECT_DEPENDS ${shader_sketch})

file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/sketches ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/sketches SYMBOLIC)
install(DIRECTORY sketches DESTINATION ${SMALTI_DRIVER_FOLDER})
find_file(SMALTI_LUA_LICENCE copyright PATHS /usr/share/doc/liblua5.4-0 NO_DEFAULT_PATH)
if(SMALTI_LUA_LICENCE)
    install(FILES ${SMALTI_LUA_LICENCE} DESTINATION ${SMALTI_DRIVER_FOLDER} RENAME lua.copyright)
endif()
