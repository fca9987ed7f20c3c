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

typedef enum {
    IR_COHERENT = 1 << 0,
    IR_VOLATILE = 1 << 1,
    IR_RESTRICT = 1 << 2,
    IR_READ_ONLY = 1 << 3,
    IR_WRITE_ONLY = 1 << 4,
} ir_memory_qualifier;

/* What a variable or a block's member was declared with. Numbers are IR_UNSET where the source gave none. */
typedef struct {
    int32_t location, component, index, binding, offset, align, stream;
    int32_t xfb_buffer, xfb_offset, xfb_stride;
    uint8_t interpolation;  /* ir_interpolation */
    bool has_interpolation; /* smooth, flat or noperspective was written out */
    uint8_t memory;         /* ir_memory_qualifier bits */
    uint8_t precision;      /* 0 for none, then lowp, mediump and highp */
    uint16_t format;        /* an image's, by GL's name for it, or 0 */
    bool bindless;          /* a uniform's or parameter's samplers or images may be given handles */
    bool invariant, patch, row_major, per_primitive, per_task;
    bool per_vertex; /* a fragment shader's input that is read from each vertex, not interpolated */
} ir_qualifiers;

typedef struct ir_data_type ir_data_type;

typedef struct {
    const char *name;
    const ir_data_type *type;
    ir_qualifiers qualifiers;
    bool is_placed; /* its offset and matrix order are as its qualifiers say, whatever the layout */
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
    uint32_t stride_bytes; /* of an array or matrix, if that is not left to the layout */
};

typedef enum {
    IR_LAYOUT_TIGHT, /* the default block, and the dwords of inputs and outputs: no padding; counters take none */
    IR_LAYOUT_STD140,
    IR_LAYOUT_STD430,
} ir_layout;

typedef enum {
    IR_MODE_INPUT,
    IR_MODE_OUTPUT,
    IR_MODE_UNIFORM,
    IR_MODE_UNIFORM_BLOCK,
    IR_MODE_STORAGE_BLOCK,
    IR_MODE_SYSTEM_INPUT, /* a system value or a control: the API lists it, but no code names it as a variable */
    IR_MODE_SYSTEM_OUTPUT,
} ir_mode;

/* Built-in inputs, outputs and uniforms are variables too, under their gl_ names. */
typedef struct {
    const char *name;         /* a block's instance name, or "" if it has none */
    const ir_data_type *type; /* for a per-vertex variable, without the array over vertices */
    ir_mode mode;
    ir_qualifiers qualifiers;
    ir_layout layout;
    bool packed;     /* declared `packed`; laid out as std140, like `shared` */
    bool bindable;   /* EXT_bindable_uniform: a uniform block whose one member is the uniform */
    bool subroutine; /* a uniform of its stage alone: uints that each pick a function, named for the subroutine type */
    bool per_vertex; /* declared as an array over the primitive's vertices */
    uint32_t vertex_count;       /* and how long that is */
    bool implicitly_sized;       /* an array whose length comes from how it is indexed */
    bool statically_used;        /* named in the source, even if in dead code */
    bool assigned;               /* written in the source, even if in dead code */
    uint32_t used_length;        /* of an array: one past the highest element that may be used */
    const uint32_t *initializer; /* a uniform's, laid out tightly, or NULL */
} ir_variable;

static inline bool ir_data_type_is_record(const ir_data_type *type) {
    return type->kind == IR_KIND_STRUCT || type->kind == IR_KIND_BLOCK;
}

/* As a value, one of these is 64 bits: the number of a unit, or a bindless handle. */
static inline bool ir_kind_is_handle(ir_kind kind) {
    return kind == IR_KIND_SAMPLER || kind == IR_KIND_IMAGE;
}

static inline bool ir_kind_is_64_bit(ir_kind kind) {
    return kind == IR_KIND_DOUBLE || kind == IR_KIND_INT64 || kind == IR_KIND_UINT64 || ir_kind_is_handle(kind);
}

/* What is left under every array dimension, and how many of those there are: 1 for what is no array. */
const ir_data_type *ir_data_type_innermost(const ir_data_type *type);
uint32_t ir_data_type_element_count(const ir_data_type *type);

/* A block's members say their own matrix order; a structure's take that of what holds it. */
static inline bool ir_member_is_row_major(const ir_data_type *record, uint32_t member, bool inherited) {
    bool has_own = record->kind == IR_KIND_BLOCK || record->members[member].is_placed;
    return has_own ? record->members[member].qualifiers.row_major : inherited;
}

/* By structure and by the names of records and members; qualifiers do not count. */
bool ir_data_type_equal(const ir_data_type *a, const ir_data_type *b);
const ir_data_type *ir_data_type_copy(util_arena *arena, const ir_data_type *type);

/* GL 4.6 §7.6.2.2, in bytes. The front end's addresses and the API's answers both come from these.
 * A size too large for any limit is held at IR_LAYOUT_MAX_BYTES, so sums of a few sizes do not overflow. */
enum { IR_LAYOUT_MAX_BYTES = 0x7ffffff0 };
uint32_t ir_layout_size(const ir_data_type *type, ir_layout layout, bool row_major);
uint32_t ir_layout_array_stride(const ir_data_type *array, ir_layout layout, bool row_major);
uint32_t ir_layout_matrix_stride(const ir_data_type *matrix, ir_layout layout, bool row_major);
uint32_t ir_layout_member_offset(const ir_data_type *record, uint32_t member, ir_layout layout, bool row_major);
/* For a walk over all members: where `member` starts, given where the one before it ends. */
uint32_t ir_layout_place_member(const ir_data_type *record, uint32_t member, ir_layout layout, bool row_major,
                                uint32_t previous_end);
uint32_t ir_layout_alignment(const ir_data_type *type, ir_layout layout, bool row_major);

/* Samplers within a variable are numbered depth first, in order of declaration. */
uint32_t ir_data_type_count_kind(const ir_data_type *type, ir_kind kind);
