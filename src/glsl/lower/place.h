/* glsl/lower/place.h: where a variable, or a part of one, lives. Indexing and selecting narrow a place without
 * touching it, so only the components that a shader names are ever loaded or stored. */
#pragma once

#include "glsl/types.h"

typedef struct glsl_lowering glsl_lowering;

typedef enum {
    /* Offsets into these count components. */
    GLSL_PLACE_VALUES,
    GLSL_PLACE_CONSTANT,
    GLSL_PLACE_VARIABLES,
    GLSL_PLACE_ARRAYS,
    /* Offsets into these count bytes, by the place's layout. */
    GLSL_PLACE_INPUT,
    GLSL_PLACE_OUTPUT, /* of a stage whose outputs are shared; other stages keep theirs in variables */
    GLSL_PLACE_CONTROL,
    GLSL_PLACE_UNIFORM,
    GLSL_PLACE_UNIFORM_BLOCK,
    GLSL_PLACE_STORAGE,
    GLSL_PLACE_SHARED,
    GLSL_PLACE_PAYLOAD,
} glsl_place_kind;

typedef struct {
    uint32_t constant;
    ir_value dynamic; /* or IR_NONE */
} glsl_offset;

/* A run-time index into what has no addresses: an access tries each of `count` elements. */
typedef struct glsl_choice {
    ir_value index;
    uint32_t count, stride;
    const struct glsl_choice *next;
} glsl_choice;

/* Which components of an output have been stored to. */
typedef struct {
    bool all;
    bool components[];
} glsl_written;

/* A constant, and its copy in memory if it is indexed at run time. */
typedef struct {
    const uint64_t *bits;
    ir_value address;
} glsl_table;

typedef struct {
    const glsl_type *type;
    uint8_t kind;   /* glsl_place_kind */
    uint8_t layout; /* ir_layout */
    uint8_t mode;   /* of its intrinsics */
    bool row_major, awaits_vertex, swizzled, interpolates;
    bool is_bound; /* its samplers and images are those that `slot` counts, so their values need not be read */
    bool pinned;   /* a local that a switch has made already, for all its cases */
    uint8_t swizzle[4];
    uint32_t row_stride; /* between the components of a row-major matrix's column; else 0 */
    glsl_offset offset;
    ir_value unsized_element, unsized_stride; /* see ir_storage_source */
    const glsl_choice *choices;

    uint32_t variable; /* in the shader's interface; for a control, the ir_control */
    ir_value vertex;
    ir_value at_offset[2], at_sample; /* where to interpolate an input, if not as it is declared */
    glsl_offset slot;                 /* which sampler, image, counter or block of the variable */
    uint32_t slot_reach;              /* the greatest value of slot.dynamic */

    union {
        const ir_value *values;
        const ir_var *variables;
        ir_var arrays[2]; /* for components of up to 32 bits, and of 64 */
        glsl_table table;
        const char *name; /* of a shared variable */
    };
    glsl_written *written;
} glsl_place;

/* New variables that hold zero. */
void glsl_place_allocate(glsl_lowering *l, const glsl_type *type, bool indexed_dynamically, glsl_place *place);

void glsl_place_constant(glsl_lowering *l, const glsl_type *type, const uint64_t *bits, bool indexed_dynamically,
                         glsl_place *place);

void glsl_place_member(glsl_lowering *l, glsl_place *place, uint32_t member);
void glsl_place_element(glsl_place *place, uint32_t index);
void glsl_place_index(glsl_lowering *l, glsl_place *place, ir_value index);
void glsl_place_swizzle(glsl_place *place, const uint8_t *swizzle, uint32_t count);

/* Members, elements or columns; a vector or scalar has no parts. */
uint32_t glsl_place_part_count(const glsl_place *place);
glsl_place glsl_place_part(glsl_lowering *l, const glsl_place *place, uint32_t i);

/* The offset of component `i` of a vector or scalar, without the dynamic part. */
uint32_t glsl_place_component_offset(const glsl_place *place, uint32_t i);
ir_value glsl_emit_offset(ir_builder *b, uint32_t constant, ir_value dynamic);

const ir_value *glsl_load(glsl_lowering *l, const glsl_place *place);
void glsl_store(glsl_lowering *l, const glsl_place *place, const ir_value *values);

/* memory.c: the places that are reached through intrinsics, a vector or scalar at a time. */
void glsl_load_memory(glsl_lowering *l, const glsl_place *place, ir_value *values);
void glsl_store_memory(glsl_lowering *l, const glsl_place *place, const ir_value *values);
ir_value glsl_emit_atomic(glsl_lowering *l, const glsl_place *place, ir_atomic_op op, ir_value value,
                          ir_value expected);
ir_value glsl_emit_array_length(glsl_lowering *l, const glsl_place *place);

/* An intrinsic that addresses the binding that `place` is in. */
ir_intrinsic glsl_slot_intrinsic(const glsl_place *place, ir_intrinsic_op op, uint32_t offset_source);

/* A TEXTURE or IMAGE of the sampler or image that `place` is. */
ir_intrinsic glsl_sampler_intrinsic(glsl_lowering *l, const glsl_place *place, ir_intrinsic_op op);

static inline bool glsl_place_counts_bytes(const glsl_place *place) {
    return place->kind >= GLSL_PLACE_INPUT;
}
