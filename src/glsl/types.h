/* glsl/types.h: the language's types, which are the IR's interface types.
 * Every type but an array exists once in a unit, so it compares by address. */
#pragma once

#include "glsl/features.h"

typedef ir_data_type glsl_type;

enum {
    GLSL_MAX_TYPE_DEPTH = 32,        /* of arrays and structures within each other */
    GLSL_MAX_TYPE_MEMBERS = 1 << 13, /* with those of nested structures */
    GLSL_MAX_TYPE_COMPONENTS = 1 << 29,
};

/* What a type holds at any depth. Counts stop growing just past their limits. */
typedef struct {
    uint32_t components; /* scalars and handles; atomic counters have none */
    uint32_t leaves;     /* scalars and opaque values */
    uint32_t opaques;
    uint32_t members;
    uint16_t kinds; /* a bit for each ir_kind */
    uint8_t depth;
    bool unsized;
} glsl_contents;

#define GLSL_KIND(name) (1u << IR_KIND_##name)
enum {
    GLSL_INTEGER_KINDS = GLSL_KIND(INT) | GLSL_KIND(UINT) | GLSL_KIND(INT64) | GLSL_KIND(UINT64),
    GLSL_FLOAT_KINDS = GLSL_KIND(FLOAT) | GLSL_KIND(DOUBLE),
    GLSL_NUMBER_KINDS = GLSL_INTEGER_KINDS | GLSL_FLOAT_KINDS,
    GLSL_BASIC_KINDS = GLSL_NUMBER_KINDS | GLSL_KIND(BOOL),
    GLSL_HANDLE_KINDS = GLSL_KIND(SAMPLER) | GLSL_KIND(IMAGE),
    GLSL_64_BIT_KINDS = GLSL_KIND(DOUBLE) | GLSL_KIND(INT64) | GLSL_KIND(UINT64) | GLSL_HANDLE_KINDS,
    GLSL_OPAQUE_KINDS = GLSL_HANDLE_KINDS | GLSL_KIND(ATOMIC_COUNTER),
    GLSL_AGGREGATE_KINDS = GLSL_KIND(ARRAY) | GLSL_KIND(STRUCT) | GLSL_KIND(BLOCK),
};

extern const glsl_type glsl_basic_types[IR_KIND_UINT64 + 1][4][4]; /* by kind, columns - 1 and rows - 1 */
extern const glsl_type glsl_opaque_types[];
extern const uint32_t glsl_opaque_type_count;

#define GLSL_MATRIX(kind, columns, rows) (&glsl_basic_types[kind][(columns)-1][(rows)-1])
#define GLSL_VECTOR(kind, rows) GLSL_MATRIX(kind, 1, rows)
#define GLSL_SCALAR(kind) GLSL_VECTOR(kind, 1)
#define GLSL_VOID GLSL_SCALAR(IR_KIND_VOID)
#define GLSL_BOOL GLSL_SCALAR(IR_KIND_BOOL)
#define GLSL_INT GLSL_SCALAR(IR_KIND_INT)
#define GLSL_UINT GLSL_SCALAR(IR_KIND_UINT)
#define GLSL_FLOAT GLSL_SCALAR(IR_KIND_FLOAT)

/* A length of 0 leaves the array unsized. */
const glsl_type *glsl_array_type(util_arena *arena, const glsl_type *element, uint32_t length);
const glsl_type *glsl_record_type(util_arena *arena, ir_kind kind, const char *name, const ir_member *members,
                                  uint32_t count);

glsl_contents glsl_contents_of(const glsl_type *type);
bool glsl_same_type(const glsl_type *a, const glsl_type *b);

/* What indexing gives: an array's element, a matrix's column or a vector's component. */
const glsl_type *glsl_element_type(const glsl_type *type);
uint32_t glsl_element_count(const glsl_type *type);

/* The components of the members before `member`. */
uint32_t glsl_member_start(const glsl_type *record, uint32_t member);

/* Of a built-in type: the first feature that it needs and `language` lacks, or else GLSL_ALWAYS. */
glsl_feature glsl_type_missing_feature(const glsl_type *type, const glsl_language *language);

/* Those that can only be uniforms and `in` parameters. ARB_bindless_texture makes the others ordinary values. */
static inline uint32_t glsl_uniform_only_kinds(const glsl_language *language) {
    return language->has[GLSL_BINDLESS] ? GLSL_KIND(ATOMIC_COUNTER) : GLSL_OPAQUE_KINDS;
}

/* GLSL 4.60 §4.1.10. */
bool glsl_kind_converts(const glsl_language *language, ir_kind from, ir_kind to);
bool glsl_type_converts(const glsl_language *language, const glsl_type *from, const glsl_type *to);

/* As the source would spell it, with array sizes. */
const char *glsl_type_name(util_arena *arena, const glsl_type *type);

static inline bool glsl_is(const glsl_type *type, uint32_t kinds) {
    return kinds >> type->kind & 1;
}

static inline bool glsl_contains(const glsl_type *type, uint32_t kinds) {
    return (glsl_contents_of(type).kinds & kinds) != 0;
}

static inline uint32_t glsl_components(const glsl_type *type) {
    return glsl_is(type, GLSL_BASIC_KINDS) ? (uint32_t)type->rows * type->columns : glsl_contents_of(type).components;
}

static inline bool glsl_is_array(const glsl_type *type) {
    return type->kind == IR_KIND_ARRAY;
}

/* Not for arrays of them. */
static inline bool glsl_is_subroutine(const glsl_type *type) {
    return type->kind == IR_KIND_UINT && type != GLSL_VECTOR(IR_KIND_UINT, type->rows);
}

static inline bool glsl_is_unsized(const glsl_type *type) {
    return glsl_is_array(type) && type->length == 0;
}

static inline bool glsl_is_matrix(const glsl_type *type) {
    return glsl_is(type, GLSL_BASIC_KINDS) && type->columns > 1;
}

static inline bool glsl_is_vector(const glsl_type *type) {
    return glsl_is(type, GLSL_BASIC_KINDS) && type->columns == 1 && type->rows > 1;
}

static inline bool glsl_is_scalar(const glsl_type *type) {
    return glsl_is(type, GLSL_BASIC_KINDS) && type->rows == 1;
}

static inline const glsl_type *glsl_with_kind(const glsl_type *type, ir_kind kind) {
    return GLSL_MATRIX(kind, type->columns, type->rows);
}

/* Whether `*` means the product of linear algebra. */
static inline bool glsl_is_matrix_product(const glsl_type *left, const glsl_type *right) {
    return (glsl_is_matrix(left) && (glsl_is_matrix(right) || glsl_is_vector(right))) ||
           (glsl_is_vector(left) && glsl_is_matrix(right));
}

static inline bool glsl_kind_is_float(ir_kind kind) {
    return GLSL_FLOAT_KINDS >> kind & 1;
}

static inline bool glsl_kind_is_signed(ir_kind kind) {
    return kind == IR_KIND_INT || kind == IR_KIND_INT64;
}
