/* spirv/spirv.h: SPIR-V modules for OpenGL (ARB_gl_spirv), specialised and spelled out as GLSL 4.60.
 *
 * Whatever OpenGL lets a module say, GLSL can say too, so one front end checks and lowers both. A module's stages are
 * matched by location and binding where GLSL's are matched by name; the names given here are made from those numbers.
 */
#pragma once

#include "glsl/glsl.h"

typedef enum {
    SPIRV_OK,
    SPIRV_REJECTED,
    SPIRV_NO_SUCH_ENTRY_POINT,
    SPIRV_NO_SUCH_CONSTANT,
    SPIRV_NO_MEMORY,
} spirv_status;

typedef struct {
    const void *bytes; /* in either byte order */
    size_t size_bytes;
    ir_stage stage;
    const char *entry_point;
    uint32_t constant_count;
    const uint32_t *constant_ids, *constant_values;
    glsl_options options;
} spirv_request;

/* Whether the bytes begin as a module does. */
bool spirv_is_module(const void *bytes, size_t size_bytes);

/* As glsl_compile does: the caller owns `*unit` on SPIRV_OK, and `*log` is NULL or text for the caller to free. */
spirv_status spirv_compile(const spirv_request *request, glsl_unit **unit, char **log);
