/* glsl/layout.h: layout qualifiers. Those that exclude each other, such as std140 and std430, share a slot. */
#pragma once

#include "glsl/features.h"

#define GLSL_LAYOUT_SLOT_LIST(X) /* name, what a message calls it */ \
    X(LOCATION, "location") \
    X(COMPONENT, "component") \
    X(INDEX, "index") \
    X(BINDING, "binding") \
    X(OFFSET, "offset") \
    X(ALIGN, "align") \
    X(STREAM, "stream") \
    X(XFB_BUFFER, "xfb_buffer") \
    X(XFB_OFFSET, "xfb_offset") \
    X(XFB_STRIDE, "xfb_stride") \
    X(PACKING, "a block layout") \
    X(ROW_MAJOR, "a matrix order") \
    X(FORMAT, "an image format") \
    X(BINDLESS_SAMPLER, "bindless_sampler or bound_sampler") \
    X(BINDLESS_IMAGE, "bindless_image or bound_image") \
    X(ORIGIN_UPPER_LEFT, "origin_upper_left") \
    X(PIXEL_CENTER_INTEGER, "pixel_center_integer") \
    X(DEPTH, "a depth layout") \
    X(EARLY_FRAGMENT_TESTS, "early_fragment_tests") \
    X(INTERLOCK, "an interlock") \
    X(NONCOHERENT, "noncoherent") \
    X(BLEND_SUPPORT, "a blend equation") \
    X(PRIMITIVE, "a primitive type") \
    X(OUTPUT_PRIMITIVE, "an output primitive type") \
    X(INVOCATIONS, "invocations") \
    X(MAX_VERTICES, "max_vertices") \
    X(MAX_PRIMITIVES, "max_primitives") \
    X(VERTICES, "vertices") \
    X(SPACING, "a spacing") \
    X(CLOCKWISE, "a vertex order") \
    X(POINT_MODE, "point_mode") \
    X(LOCAL_SIZE_X, "local_size_x") \
    X(LOCAL_SIZE_Y, "local_size_y") \
    X(LOCAL_SIZE_Z, "local_size_z")

#define GLSL_LAYOUT_SLOT_AS_ID(name, ...) GLSL_SLOT_##name,
typedef enum { GLSL_LAYOUT_SLOT_LIST(GLSL_LAYOUT_SLOT_AS_ID) GLSL_SLOT_COUNT } glsl_layout_slot;
#define GLSL_SLOT(name) (UINT64_C(1) << GLSL_SLOT_##name)

_Static_assert(GLSL_SLOT_COUNT <= 64, "a set of slots is one word");

typedef enum { GLSL_PACKING_SHARED, GLSL_PACKING_PACKED, GLSL_PACKING_STD140, GLSL_PACKING_STD430 } glsl_packing;

/* The bits of GLSL_SLOT_EARLY_FRAGMENT_TESTS. Either makes the tests early. */
enum { GLSL_TESTS_EARLY = 1 << 0, GLSL_SEES_TESTED_MASK = 1 << 1 };

/* A primitive type is an ir_topology, or this. */
enum { GLSL_ISOLINES = IR_PATCHES + 1 };

typedef struct {
    uint64_t set; /* a bit for each slot */
    int32_t values[GLSL_SLOT_COUNT];
} glsl_layout;

typedef struct {
    const char *name;
    glsl_layout_slot slot;
    int32_t value; /* GLSL_TAKES_VALUE for `name = value` */
    glsl_feature feature;
    ir_kind kind; /* of an image format's components */
} glsl_layout_word;

enum { GLSL_TAKES_VALUE = -1 };

const glsl_layout_word *glsl_find_layout_word(const char *name, bool ignore_case);
const glsl_layout_word *glsl_layout_word_for(glsl_layout_slot slot, int32_t value);
const char *glsl_layout_slot_name(glsl_layout_slot slot);

/* Adds `from` to `into`, and returns a bit for each slot where they differed. */
uint64_t glsl_layout_merge(glsl_layout *into, const glsl_layout *from);

/* Of a geometry shader's input or a mesh shader's output; 0 for a type that is neither. */
uint32_t glsl_primitive_vertices(int32_t primitive);

static inline bool glsl_layout_has(const glsl_layout *layout, glsl_layout_slot slot) {
    return layout->set >> slot & 1;
}

static inline int32_t glsl_layout_get(const glsl_layout *layout, glsl_layout_slot slot, int32_t otherwise) {
    return glsl_layout_has(layout, slot) ? layout->values[slot] : otherwise;
}

/* Such a slot's value is a set of bits, which each qualifier adds to. */
static inline bool glsl_layout_accumulates(glsl_layout_slot slot) {
    return slot == GLSL_SLOT_BLEND_SUPPORT || slot == GLSL_SLOT_EARLY_FRAGMENT_TESTS;
}

static inline void glsl_layout_put(glsl_layout *layout, glsl_layout_slot slot, int32_t value) {
    if (glsl_layout_accumulates(slot))
        value |= glsl_layout_get(layout, slot, 0);
    layout->set |= UINT64_C(1) << slot;
    layout->values[slot] = value;
}
