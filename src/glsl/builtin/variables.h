/* glsl/builtin/variables.h: GLSL 4.60 §7 as a table. */
#pragma once

#include "glsl/ast.h"

/* What lowering works out from the pipeline's own system values, after which these are numbered. */
typedef enum {
    GLSL_SYSTEM_GLOBAL_INVOCATION_ID = IR_SYSTEM_VALUE_COUNT,
    GLSL_SYSTEM_LOCAL_INVOCATION_INDEX,
    GLSL_SYSTEM_VERTICES_IN,
    GLSL_SYSTEM_VIEW_COUNT, /* a mesh has one view, numbered 0 */
    GLSL_SYSTEM_VIEW_INDICES,
    GLSL_SYSTEM_SUBGROUP_SIZE, /* from here on, each makes the shader one that uses subgroups */
    GLSL_SYSTEM_SUBGROUP_COUNT,
    GLSL_SYSTEM_SUBGROUP_ID,
    GLSL_SYSTEM_LANE,
    GLSL_SYSTEM_EQ_MASK,
    GLSL_SYSTEM_GE_MASK,
    GLSL_SYSTEM_GT_MASK,
    GLSL_SYSTEM_LE_MASK,
    GLSL_SYSTEM_LT_MASK,
} glsl_system_value;

typedef enum {
    GLSL_BUILTIN_CONSTANT = 1 << 0,      /* the limit of its name; `length` where the context gives none */
    GLSL_BUILTIN_ARRAY = 1 << 1,         /* of `length` or else `limit` elements */
    GLSL_BUILTIN_UNSIZED = 1 << 2,       /* an array that the shader sizes, up to `limit` */
    GLSL_BUILTIN_PER_VERTEX = 1 << 3,    /* a member of gl_PerVertex, and so also of gl_in[] and its like */
    GLSL_BUILTIN_PER_PRIMITIVE = 1 << 4, /* of a mesh shader's primitives */
    GLSL_BUILTIN_ARRAYED = 1 << 5,       /* an array over vertices or primitives */
    GLSL_BUILTIN_BLOCK = 1 << 6,         /* an instance of the block `text` */
    GLSL_BUILTIN_STRUCT = 1 << 7,        /* of the structure `text`, with `members` */
    GLSL_BUILTIN_COLOR = 1 << 8,         /* may be redeclared with an interpolation qualifier */
    GLSL_BUILTIN_FLAT = 1 << 9,
    GLSL_BUILTIN_PATCH = 1 << 10,
    GLSL_BUILTIN_MEMBER_ONLY = 1 << 11, /* exists only within its block */
    GLSL_BUILTIN_ALIAS = 1 << 12,       /* the variable `text`, under an extension's name */
    GLSL_BUILTIN_CONTROL = 1 << 13,     /* no variable of the interface: `system` is its ir_control */
    GLSL_BUILTIN_LOCAL_SIZE = 1 << 14,
    GLSL_BUILTIN_FETCHED = 1 << 15, /* reads the framebuffer where the output `text` would write it */
    GLSL_BUILTIN_LINEAR = 1 << 16,
} glsl_builtin_flags;

typedef struct {
    const glsl_type *type;
    const char *name;
} glsl_builtin_member_row;

struct glsl_builtin_variable {
    const char *name;
    const glsl_type *type;
    uint8_t storage; /* glsl_storage */
    uint8_t stages;
    uint8_t feature;
    uint32_t flags;
    uint8_t system; /* ir_system_value or glsl_system_value */
    int32_t length;
    const char *limit;
    const char *text;
    const glsl_builtin_member_row *members; /* up to one with no name */
};

/* Up to a row with no name. A name may have several rows; the first that the shader's stage and language have counts.
 */
extern const glsl_builtin_variable glsl_builtin_variables[];

/* The length that a stage's layout gives an array over vertices or primitives; 0 where it gives none. */
uint32_t glsl_vertex_count(ir_stage stage, const glsl_layout *layout, const glsl_variable *variable);
