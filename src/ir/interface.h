/* ir/interface.h: the types and variables that a shader shows to the outside. Front ends fill them in; link/ matches
 * them between stages and reports them to the API, without knowing which language they came from. */
#pragma once

#include "ir/intrinsic.h"

typedef enum {
    IR_KIND_VOID,
    IR_KIND_BOOL,
    IR_KIND_INT,
    IR_KIND_UINT,
    IR_KIND_FLOAT,
    IR_KIND_DOUBLE,
    IR_KIND_INT64,
    IR_KIND_UINT64,
    IR_KIND_SAMPLER,
    IR_KIND_IMAGE,
    IR_KIND_ATOMIC_COUNTER,
    IR_KIND_ARRAY,
    IR_KIND_STRUCT,
    IR_KIND_BLOCK,
} ir_kind;

#define IR_UNSET (-1)

/* What a variable or a block's member was declared with. Numbers are IR_UNSET where the source gave none. */
typedef struct {
    int32_t location, component, index, binding, offset, stream;
    int32_t xfb_buffer, xfb_offset, xfb_stride;
    uint8_t interpolation;  /* ir_interpolation */
    bool has_interpolation; /* smooth, flat or noperspective was written out */
    bool invariant, patch, row_major;
} ir_qualifiers;

typedef struct ir_data_type ir_data_type;

typedef struct {
    const char *name;
    const ir_data_type *type;
    ir_qualifiers qualifiers;
} ir_member;

struct ir_data_type {
    ir_kind kind;
    const char *name;      /* as GLSL spells it; a block's is the block name */
    uint8_t rows, columns; /* 1 and 1 for a scalar, n and 1 for a vector */
    ir_texture_target target;
    ir_kind sampled_kind;
    bool shadow;
    uint32_t length; /* elements (0 if unsized) or members */
    const ir_data_type *element;
    const ir_member *members;
};

typedef enum {
    IR_LAYOUT_TIGHT, /* the default block, and the dwords of inputs and outputs: no padding; opaque types take none */
    IR_LAYOUT_STD140,
    IR_LAYOUT_STD430,
} ir_layout;

typedef enum { IR_MODE_INPUT, IR_MODE_OUTPUT, IR_MODE_UNIFORM, IR_MODE_UNIFORM_BLOCK, IR_MODE_STORAGE_BLOCK } ir_mode;

/* Built-in inputs, outputs and uniforms are variables too, under their gl_ names; system values are not. */
typedef struct {
    const char *name;         /* a block's instance name, or "" if it has none */
    const ir_data_type *type; /* for a per-vertex variable, without the array over vertices */
    ir_mode mode;
    ir_qualifiers qualifiers;
    ir_layout layout;
    bool packed;                 /* declared `packed`; laid out as std140, like `shared` */
    bool per_vertex;             /* declared as an array over the primitive's vertices */
    bool statically_used;        /* named in the source, even if in dead code */
    uint32_t used_length;        /* of an array: one past the highest element that may be used */
    const uint32_t *initializer; /* a uniform's, laid out tightly, or NULL */
} ir_variable;

bool ir_data_type_equal(const ir_data_type *a, const ir_data_type *b);
const ir_data_type *ir_data_type_copy(util_arena *arena, const ir_data_type *type);

/* GL 4.6 §7.6.2.2, in bytes. The front end's addresses and the API's answers both come from these. */
uint32_t ir_layout_size(const ir_data_type *type, ir_layout layout, bool row_major);
uint32_t ir_layout_array_stride(const ir_data_type *array, ir_layout layout, bool row_major);
uint32_t ir_layout_matrix_stride(const ir_data_type *matrix, ir_layout layout, bool row_major);
uint32_t ir_layout_member_offset(const ir_data_type *record, uint32_t member, ir_layout layout, bool row_major);

/* Samplers within a variable are numbered depth first, in order of declaration. */
uint32_t ir_data_type_count_kind(const ir_data_type *type, ir_kind kind);
