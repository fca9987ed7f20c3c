/* Compiles and builds shaders with every version and extension at hand. */
#pragma once

#include "glsl/glsl.h"

typedef struct {
    bool compiled, built;
    bool valid;         /* it built, and the IR passes its validator */
    char log[1024];     /* of both steps */
    uint32_t value[16]; /* the start of the first uniform's initializer */
} shader_outcome;

/* Each source is one unit of the stage. */
shader_outcome build_units(ir_stage stage, const glsl_source *sources, uint32_t count);
shader_outcome build_bytes(ir_stage stage, const char *bytes, size_t size);
shader_outcome build_text(ir_stage stage, const char *text);
