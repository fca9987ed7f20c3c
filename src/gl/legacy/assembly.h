/* gl/legacy/assembly.h: ARB_vertex_program and ARB_fragment_program. A program is translated to GLSL when it is loaded,
 * and from there runs as a fixed-function stage does. */
#pragma once

#include "gl/legacy/fixed_function.h"

enum {
    GL_LIMIT_ASSEMBLY_INSTRUCTIONS = 16384,
    GL_LIMIT_ASSEMBLY_TEMPORARIES = 256,
    GL_LIMIT_ASSEMBLY_BINDINGS = 1024,
    GL_LIMIT_ASSEMBLY_ADDRESS_REGISTERS = 1,
};

typedef enum { GL_ASSEMBLY_ENV, GL_ASSEMBLY_LOCAL, GL_ASSEMBLY_MATRICES, GL_ASSEMBLY_ARRAYS } gl_assembly_array;

/* The GLSL reads each of those arrays as a uniform array of vec4 with this name. The last has, for each program matrix,
 * the rows of itself, its inverse, its transpose and its inverse's transpose. */
extern const char *const gl_assembly_array_names[GL_ASSEMBLY_ARRAYS];

typedef struct {
    uint32_t instructions, texture_instructions, temporaries, parameters, attributes, address_registers;
} gl_assembly_counts;

typedef struct {
    char *glsl; /* the caller's to free; NULL if the program was refused */
    gl_assembly_counts counts;
    int32_t error_position; /* -1 if there is none */
    char error[128];
} gl_translation;

/* False when memory runs out. */
bool gl_translate_assembly(bool is_fragment, const char *source, size_t length, gl_translation *result);

/* NULL after an error. */
gl_executable *gl_assembly_stage(gl_call *call, ir_stage stage);
