/* glsl/glsl.h: GLSL source to IR. Compiling checks one shader object; building joins a stage's objects and lowers them.
 * Both may run on any thread, and a compiled unit is read-only. */
#pragma once

#include "ir/shader.h"

typedef enum { GLSL_OK, GLSL_REJECTED, GLSL_NO_MEMORY } glsl_status;

typedef struct glsl_unit glsl_unit;

typedef struct {
    uint32_t max_version, max_es_version;                         /* such as 330, and 0 for none */
    bool compatibility;                                           /* the context has the compatibility profile */
    bool es;                                                      /* the context is OpenGL ES */
    bool (*has_extension)(const void *context, const char *name); /* such as "GL_ARB_texture_rectangle" */
    int32_t (*limit)(const void *context, const char *name);      /* such as "gl_MaxDrawBuffers" */
    const void *context;                                          /* used only during glsl_compile */

    /* For `#include`. Paths are normalised; the function returns NULL where there is no string. */
    const char *(*find_named_string)(void *named_strings, const char *path, size_t *length);
    void *named_strings;
    char *const *search_paths;
    uint32_t search_path_count;
} glsl_options;

/* Removes ".", ".." and a final slash from an absolute path, in place, so the root becomes "". False if it is none. */
bool glsl_normalize_path(char *path);

typedef struct {
    uint32_t count;
    const char *const *strings;
    const size_t *lengths;
} glsl_source;

/* `*log` is NULL or text for the caller to free. The caller owns `*unit` on GLSL_OK. */
glsl_status glsl_compile(ir_stage stage, const glsl_source *source, const glsl_options *options, glsl_unit **unit,
                         char **log);
void glsl_unit_destroy(glsl_unit *unit);

/* Resolves functions and globals between `units`, which are of one stage, sizes arrays and lowers main. The shader
 * and `*log` (NULL if there is nothing to say) live in `arena`; the shader may also point into the units.
 * It recurses deeply, so the caller finds it a stack (util/stack.h).
 * NULL if the units do not link. `geometry` is NULL, or holds the topologies and max_vertices that the program's
 * parameters give a geometry shader written for EXT_geometry_shader4. */
ir_shader *glsl_build_stage(util_arena *arena, const glsl_unit *const *units, uint32_t unit_count,
                            const ir_stage_info *geometry, const char **log);
