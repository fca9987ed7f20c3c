/* glsl/words.h: every name that the language itself gives a meaning, in one table that the process builds once.
 * A compilation looks a name up here the first time it meets it, so built-ins that it never names cost it nothing. */
#pragma once

#include "glsl/types.h"

/* A keyword without its feature is an error from the version that reserves it on, and before that an identifier. */
#define GLSL_KEYWORD_LIST(X) /* name, spelling, feature, first desktop and ES versions that reserve it */ \
    X(CONST, "const", ALWAYS, 0, 0) \
    X(IN, "in", ALWAYS, 0, 0) \
    X(OUT, "out", ALWAYS, 0, 0) \
    X(INOUT, "inout", ALWAYS, 0, 0) \
    X(ATTRIBUTE, "attribute", OLD_STORAGE, 0, 300) \
    X(VARYING, "varying", OLD_STORAGE, 0, 300) \
    X(UNIFORM, "uniform", ALWAYS, 0, 0) \
    X(BUFFER, "buffer", STORAGE_BLOCKS, 0, 0) \
    X(SHARED, "shared", COMPUTE, 0, 0) \
    X(TASK_PAYLOAD, "taskPayloadSharedEXT", MESH_EXT, 0, 0) \
    X(BINDABLE, "bindable", BINDABLE_UNIFORM, 0, 0) \
    X(CENTROID, "centroid", CENTROID, 0, 0) \
    X(SAMPLE, "sample", SAMPLE_QUALIFIER, 0, 300) \
    X(PATCH, "patch", TESSELLATION, 0, 300) \
    X(PER_PRIMITIVE_NV, "perprimitiveNV", MESH_NV, 0, 0) \
    X(PER_PRIMITIVE_EXT, "perprimitiveEXT", MESH_EXT, 0, 0) \
    X(PER_VERTEX_NV, "pervertexNV", BARYCENTRIC_NV, 0, 0) \
    X(PER_VERTEX_EXT, "pervertexEXT", BARYCENTRIC_EXT, 0, 0) \
    X(PER_VIEW, "perviewNV", MESH_NV, 0, 0) \
    X(TASK, "taskNV", MESH_NV, 0, 0) \
    X(SMOOTH, "smooth", V130, 0, 0) \
    X(FLAT, "flat", FLAT, 0, 100) \
    X(NOPERSPECTIVE, "noperspective", NOPERSPECTIVE, 0, 300) \
    X(INVARIANT, "invariant", V120_OR_ES, 0, 0) \
    X(PRECISE, "precise", GPU_SHADER5, 0, 310) \
    X(COHERENT, "coherent", MEMORY_QUALIFIERS, 0, 300) \
    X(VOLATILE, "volatile", MEMORY_QUALIFIERS, 110, 100) \
    X(RESTRICT, "restrict", MEMORY_QUALIFIERS, 0, 300) \
    X(READONLY, "readonly", MEMORY_QUALIFIERS, 0, 300) \
    X(WRITEONLY, "writeonly", MEMORY_QUALIFIERS, 0, 300) \
    X(LOWP, "lowp", PRECISION, 120, 0) \
    X(MEDIUMP, "mediump", PRECISION, 120, 0) \
    X(HIGHP, "highp", PRECISION, 120, 0) \
    X(SUBROUTINE, "subroutine", SUBROUTINES, 0, 300) \
    X(LAYOUT, "layout", LAYOUT, 0, 0) \
    X(PRECISION, "precision", PRECISION, 120, 0) \
    X(STRUCT, "struct", ALWAYS, 0, 0) \
    X(UNSIGNED, "unsigned", GPU_SHADER4, 110, 100) \
    X(TRUE, "true", ALWAYS, 0, 0) \
    X(FALSE, "false", ALWAYS, 0, 0) \
    X(IF, "if", ALWAYS, 0, 0) \
    X(ELSE, "else", ALWAYS, 0, 0) \
    X(SWITCH, "switch", V130, 110, 100) \
    X(CASE, "case", V130, 0, 0) \
    X(DEFAULT, "default", V130, 110, 100) \
    X(WHILE, "while", ALWAYS, 0, 0) \
    X(DO, "do", ALWAYS, 0, 0) \
    X(FOR, "for", ALWAYS, 0, 0) \
    X(BREAK, "break", ALWAYS, 0, 0) \
    X(CONTINUE, "continue", ALWAYS, 0, 0) \
    X(RETURN, "return", ALWAYS, 0, 0) \
    X(DEMOTE, "demote", DEMOTE, 0, 0) \
    X(DISCARD, "discard", ALWAYS, 0, 0)

#define GLSL_KEYWORD_AS_ID(name, ...) GLSL_KEYWORD_##name,
typedef enum { GLSL_NOT_A_KEYWORD, GLSL_KEYWORD_LIST(GLSL_KEYWORD_AS_ID) GLSL_KEYWORD_COUNT } glsl_keyword;

typedef struct glsl_builtin_function glsl_builtin_function;
typedef struct glsl_builtin_variable glsl_builtin_variable;

typedef struct {
    const char *text;
    uint32_t hash;
    uint8_t keyword; /* glsl_keyword */
    uint8_t feature; /* that the keyword or the type's spelling needs */
    uint16_t reserved_from, reserved_from_es;
    uint8_t function_count, variable_count;
    const glsl_type *type;
    const glsl_extension *extension;
    const glsl_builtin_function *functions;
    const glsl_builtin_variable *variables;
} glsl_word;

/* The lexer hashes a name as it scans it, so the hash goes a byte at a time. */
static inline uint32_t glsl_hash_byte(uint32_t hash, char byte) {
    return hash * 33 + (uint8_t)byte;
}

uint32_t glsl_hash_text(const char *text, size_t length);

/* NULL for a name with no built-in meaning. */
const glsl_word *glsl_find_word(const char *text, size_t length, uint32_t hash);

const char *glsl_keyword_spelling(glsl_keyword keyword);
