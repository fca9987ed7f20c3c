/* glsl/builtin/functions.h: GLSL 4.60 §8 as tables. A row is a family of overloads and the code that they stand for;
 * the signature for a call is worked out from the row and the call's first arguments. */
#pragma once

#include "glsl/lower/lower.h"

enum { GLSL_MAX_BUILTIN_PARAMETERS = 6 };

/* The type of a parameter or result, in terms of the overload's kind and of the size of its first generic argument. */
typedef enum {
    GLSL_SHAPE_NONE, /* void, or the end of the parameters */
    GLSL_SHAPE_GENERIC,
    GLSL_SHAPE_VECTOR, /* generic, but never a scalar */
    GLSL_SHAPE_SCALAR,
    GLSL_SHAPE_TRIPLE,
    GLSL_SHAPE_MATRIX, /* of the first argument's dimensions, like the next */
    GLSL_SHAPE_SQUARE,
    GLSL_SHAPE_TRANSPOSED,
    GLSL_SHAPE_ROW,   /* a vector of the second argument's size */
    GLSL_SHAPE_OUTER, /* the matrix of the first two arguments */
    GLSL_SHAPE_COUNTER,
    GLSL_SHAPE_SIZED = 0x10, /* plus a kind: generic in size alone */
    GLSL_SHAPE_FIXED = 0x20, /* plus 4 * kind + rows - 1 */
    GLSL_SHAPE_CONSTANT = 0x40,
    GLSL_SHAPE_OUT = 0x80,
} glsl_shape;

#define GLSL_SIZED(kind) (GLSL_SHAPE_SIZED + IR_KIND_##kind)
#define GLSL_FIXED(kind, rows) (GLSL_SHAPE_FIXED + 4 * IR_KIND_##kind + (rows)-1)

/* What the parser checks beyond types. */
typedef enum {
    GLSL_CHECK_NOTHING,
    GLSL_CHECK_MEMORY,      /* the first argument is in memory, and is passed as its place */
    GLSL_CHECK_INTERPOLANT, /* likewise, an input */
    GLSL_CHECK_ATOMIC_FORMAT,
    GLSL_CHECK_BARRIER,
    GLSL_CHECK_FTRANSFORM,
} glsl_builtin_check;

typedef struct {
    glsl_lowering *l;
    ir_builder *b;
    const glsl_expression *expression;
    uint32_t mode, count;
    ir_kind kind;            /* of the first argument */
    uint32_t size;           /* its components */
    const glsl_place *place; /* where it is, if it is opaque or passed by place */
    const ir_value *in[GLSL_MAX_BUILTIN_PARAMETERS];
    ir_value *out[GLSL_MAX_BUILTIN_PARAMETERS];
    ir_value *result;
} glsl_call;

typedef struct {
    const glsl_language *language;
    ir_stage stage;
    uint32_t count;
    const glsl_type *const *types;
} glsl_call_site;

struct glsl_builtin_function {
    const char *name;
    uint8_t feature;
    uint16_t kinds; /* an overload for each */
    uint8_t result, parameters[GLSL_MAX_BUILTIN_PARAMETERS];
    uint8_t cost;   /* for each component; GLSL_COSTLY also keeps it out of constant expressions */
    uint8_t stages; /* 0 for all */
    uint8_t check;  /* glsl_builtin_check */
    uint32_t mode;  /* for the emitter */
    uint32_t targets;

    /* In place of the shapes, for functions that take their signatures from a sampler or image. */
    bool (*describe)(const glsl_builtin_function *row, const glsl_call_site *site, glsl_signature *signature);

    /* One of these. `each` gets one component of every argument, and leaves those of `out` parameters there. */
    ir_value (*unary)(ir_builder *b, ir_value x);
    ir_value (*binary)(ir_builder *b, ir_value x, ir_value y);
    ir_value (*each)(const glsl_call *call, ir_value *x);
    void (*whole)(const glsl_call *call);
};

/* Each ends with a row that has no name, and the list of them with NULL. */
extern const glsl_builtin_function glsl_common_functions[], glsl_geometric_functions[], glsl_integer_functions[],
    glsl_texture_functions[], glsl_memory_functions[], glsl_stage_functions[], glsl_subgroup_functions[];
extern const glsl_builtin_function *const glsl_builtin_function_tables[];

/* False if the row has no overload of that kind for such arguments. `signature` comes with room for its parameters. */
bool glsl_builtin_signature(const glsl_builtin_function *row, ir_kind kind, const glsl_call_site *site,
                            glsl_signature *signature);
ir_kind glsl_shape_kind(uint8_t shape, ir_kind generic);

/* Whether the call is a gather whose last argument chooses the component. */
bool glsl_gathers_component(const glsl_expression *call);

/* How many coordinates address a texel within one layer, and whether the target has layers. */
uint32_t glsl_target_dimensions(ir_texture_target target);
bool glsl_target_is_array(ir_texture_target target);
bool glsl_target_is_multisample(ir_texture_target target);
uint32_t glsl_target_size_components(ir_texture_target target);

void glsl_emit_nothing(const glsl_call *call);
ir_value glsl_emit_min(const glsl_call *call, ir_value *x);
ir_value glsl_emit_max(const glsl_call *call, ir_value *x);

static inline void glsl_add_parameter(glsl_signature *signature, const glsl_type *type, bool constant) {
    signature->parameters[signature->count++] = (glsl_parameter){type, .in = true, .constant = constant};
}
