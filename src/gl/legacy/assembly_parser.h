/* gl/legacy/assembly_parser.h: what the two halves of the translator share. Each operand becomes a GLSL expression of
 * type vec4, and each function named for a part of the grammar consumes that part or fails. */
#pragma once

#include "gl/legacy/assembly.h"

typedef UTIL_VECTOR(const char *) gl_expressions;

typedef struct {
    const char *start, *next; /* the source ends with a NUL */
    bool is_fragment, has_draw_buffers;
    gl_shader_text text;
    gl_translation *result;
    jmp_buf on_error;

    uint32_t array_lengths[GL_ASSEMBLY_ARRAYS];
    uint32_t generic_inputs, conventional_inputs, outputs; /* a bit for each that is named */
} gl_assembly_parser;

_Noreturn void gl_assembly_fail(gl_assembly_parser *p, const char *format, ...) UTIL_PRINTF(2, 3);
#define GL_ASSEMBLY_FORMAT(p, ...) util_arena_format(&(p)->text.arena, __VA_ARGS__)

void gl_assembly_skip_space(gl_assembly_parser *p);
/* `token` is punctuation or a whole word. */
bool gl_assembly_accept(gl_assembly_parser *p, const char *token);
void gl_assembly_expect(gl_assembly_parser *p, const char *token);
const char *gl_assembly_word(gl_assembly_parser *p);
uint32_t gl_assembly_integer(gl_assembly_parser *p, uint32_t limit);        /* which it is below */
uint32_t gl_assembly_optional_index(gl_assembly_parser *p, uint32_t limit); /* "[n]", or else 0 */

/* These return NULL or false, consuming nothing, unless what follows begins such a binding. */
const char *gl_assembly_input(gl_assembly_parser *p);
/* Several vectors, such as a matrix, are allowed only in an array. */
bool gl_assembly_parameters(gl_assembly_parser *p, bool in_array, gl_expressions *vectors);

/* Output n is the variable "result<n>". Returns n, or -1. */
int32_t gl_assembly_output(gl_assembly_parser *p);
enum { GL_ASSEMBLY_POSITION_OUTPUT = 0 }; /* of a vertex program, and the colour of a fragment program */
/* The statement that gives output n to the pipeline. */
const char *gl_assembly_output_store(gl_assembly_parser *p, uint32_t output);
