find_file(SMALTI_GL_XML gl.xml PATHS /usr/share/khronos-api /usr/local/share/khronos-api REQUIRED)
file(GLOB generator CONFIGURE_DEPENDS gl/generator/*.py gl/generator/*.xml)
file(GLOB_RECURSE bodies CONFIGURE_DEPENDS gl/*.c)
set(out ${CMAKE_BINARY_DIR}/generated/gl)
set(generate Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/generator/generate.py)

# The stamps are the outputs because the generator does not touch a file that it would not change.
add_custom_command(OUTPUT ${out}/headers.stamp
                   BYPRODUCTS ${out}/api_types.h ${out}/api_bodies.h ${out}/enum_names.c
                   COMMAND ${generate} headers ${SMALTI_GL_XML} ${out}
                   COMMAND ${CMAKE_COMMAND} -E touch ${out}/headers.stamp
                   DEPENDS ${generator} ${SMALTI_GL_XML}
                   COMMENT "Generating GL's types and names")
add_custom_command(OUTPUT ${out}/entry_points.stamp
                   BYPRODUCTS ${out}/entry_points.c
                   COMMAND ${generate} entry-points ${SMALTI_GL_XML} ${out}
                   COMMAND ${CMAKE_COMMAND} -E touch ${out}/entry_points.stamp
                   DEPENDS ${generator} ${SMALTI_GL_XML} ${bodies}
                   COMMENT "Generating GL's entry points")
add_custom_target(smalti_gl_generated DEPENDS ${out}/headers.stamp ${out}/entry_points.stamp)
add_dependencies(smalti_core smalti_gl_generated)
target_sources(smalti_core PRIVATE ${out}/enum_names.c ${out}/entry_points.c)
# Thousands of tiny functions, which padding and cold sections would only make larger.
set_source_files_properties(${out}/entry_points.c PROPERTIES COMPILE_OPTIONS -Os)
