/* kernel/texture_stages.h: the stages of one texture access, for the texture files alone:
 *
 *   texture_cube.c     a direction to a face, and the texels across a face's edges
 *   texture_lod.c      derivatives to a level of detail
 *   texture_address.c  coordinates to wrapped texel positions
 *   texture_load.c     those positions to texels
 *   texture_blocks.c   a texel from a compressed block
 *   texture_mix.c      mixing the texels of one level
 *   texture_filter.c   mixing levels and anisotropic probes
 *
 * Every position is forced into the level before it becomes an offset, in inactive lanes too, so no load has a mask. */
#pragma once

#include "kernel/convert.h"
#include "kernel/texture.h"

typedef struct {
    ir_builder *b;
    const kernel_texture_key *key;
    ir_value texture;
    const ir_intrinsic *intrinsic;
    uint32_t axes;      /* that are filtered: 1, 2 or 3 */
    ir_value coords[3]; /* along those; for a cube, on its face */
    ir_value slice;     /* the layer or face, or IR_NONE */
    ir_value face;      /* or IR_NONE */
} kernel_lookup;

#define KERNEL_TEXTURE_FIELD(lookup, type, member) \
    ir_load_field((lookup)->b, type, (lookup)->texture, offsetof(kernel_texture, member))

static inline bool kernel_target_is_cube(ir_texture_target target) {
    return target == IR_TARGET_CUBE || target == IR_TARGET_CUBE_ARRAY;
}

static inline bool kernel_target_is_array(ir_texture_target target) {
    return target == IR_TARGET_1D_ARRAY || target == IR_TARGET_2D_ARRAY || target == IR_TARGET_CUBE_ARRAY ||
           target == IR_TARGET_2D_MULTISAMPLE_ARRAY;
}

static inline bool kernel_target_is_multisample(ir_texture_target target) {
    return target == IR_TARGET_2D_MULTISAMPLE || target == IR_TARGET_2D_MULTISAMPLE_ARRAY;
}

static inline uint32_t kernel_target_axes(ir_texture_target target) {
    if (target == IR_TARGET_1D || target == IR_TARGET_1D_ARRAY || target == IR_TARGET_BUFFER)
        return 1;
    return target == IR_TARGET_3D ? 3 : 2;
}

static inline bool kernel_mixes_texels(const kernel_texture_key *key) {
    return key->mag_filter == KERNEL_FILTER_LINEAR || key->min_filter == KERNEL_FILTER_LINEAR;
}

static inline bool kernel_compares(const kernel_lookup *lookup) {
    return lookup->key->compares && lookup->intrinsic->sources[IR_SOURCE_REFERENCE] != IR_NONE;
}

/* Level of detail */

/* How far the lanes agree on a level. */
typedef enum { KERNEL_LEVEL_BY_LANE, KERNEL_LEVEL_BY_QUAD, KERNEL_LEVEL_UNIFORM } kernel_level_sharing;

typedef struct {
    ir_value is_minified;
    ir_value level;  /* the nearest, or the first of the two that are mixed */
    ir_value weight; /* of the second, as in a kernel_footprint */
    kernel_level_sharing sharing;
    bool follows_derivatives; /* so that neighbouring pixels seldom differ by much */
    ir_value probes;          /* how many an anisotropic filter takes, as a float; otherwise IR_NONE */
    ir_value spread[2];       /* from the first probe to the last */
} kernel_lod;

kernel_lod kernel_emit_lod(const kernel_lookup *lookup);
void kernel_emit_lod_query(const kernel_lookup *lookup, ir_value results[2]);

/* Addresses */

static inline ir_type kernel_offset_type(const kernel_texture_key *key) {
    return key->is_huge ? IR_I64 : IR_I32;
}

/* A kernel_texture_level, for each lane. The offset and strides are bytes, of the kernel_offset_type. */
typedef struct {
    ir_value offset, row_stride, slice_stride;
    ir_value number;
    ir_value subtexels[3]; /* the size along each axis */
    bool is_uniform;       /* then the offset goes into the pointer, and row starts leave it out */
} kernel_lane_level;

/* The texels that a filter mixes: bit n of an index picks the second one along axis n. */
typedef struct {
    ir_value words[8][4];
    ir_value weights[3]; /* of the second texel, in 256ths, in the low byte; the bytes above are not zero */
} kernel_footprint;

/* The two texels that a linear filter mixes along one axis. */
typedef struct {
    ir_value index[2];   /* inside the level */
    ir_value outside[2]; /* where the border or another face stands in for them; IR_NONE if nowhere */
    ir_value reached[2]; /* as the index, but still outside where the border is wanted */
} kernel_texel_pair;

/* The axis after the last counts layers. */
ir_value kernel_emit_level_size(const kernel_lookup *lookup, ir_value level, uint32_t axis);
kernel_lane_level kernel_emit_level(const kernel_lookup *lookup, ir_value level, kernel_level_sharing sharing);

/* The texel at column, row and slice `index`, of which the last two may be IR_NONE. */
ir_memory kernel_emit_texel_place(const kernel_lookup *lookup, const kernel_lane_level *level, const ir_value index[3],
                                  uint32_t size_bytes);
void kernel_emit_texel_load(const kernel_lookup *lookup, const kernel_lane_level *level, const ir_value index[3],
                            ir_value *words);
void kernel_emit_texel_of_block(const kernel_lookup *lookup, const kernel_lane_level *level, const ir_value index[3],
                                ir_value *words);

/* Texel `index` and those after it along each axis, of which some may lie in the padding. */
void kernel_emit_neighbor_loads(const kernel_lookup *lookup, const kernel_lane_level *level, const ir_value index[3],
                                kernel_footprint *footprint);
/* Replaces `words` where `outside`, which may be IR_NONE, holds. */
void kernel_emit_border(const kernel_lookup *lookup, const kernel_lane_level *level, const ir_value reached[3],
                        ir_value outside, ir_value *words);
void kernel_emit_replace_words(const kernel_lookup *lookup, ir_value condition, const ir_value *others,
                               ir_value *words);

/* Whether every lane's linear filter lies right on a texel's centre, and if so, that texel. */
ir_value kernel_emit_is_on_centers(const kernel_lookup *lookup, const kernel_lane_level *level);
void kernel_emit_center_texel(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value *words);

void kernel_emit_nearest_texel(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value *words);
/* Lanes where `snaps` holds get their nearest texel first, with all the weight. It may be IR_NONE. */
void kernel_emit_footprint(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value snaps,
                           kernel_footprint *footprint);

/* Cubes */

/* Sets the lookup's face and coordinates. */
void kernel_emit_cube_projection(kernel_lookup *lookup);
/* How far the coordinates on the face move, give or take their signs, when the direction moves by `change`. */
void kernel_emit_cube_derivative(const kernel_lookup *lookup, const ir_value change[3], ir_value on_face[2]);
/* Loads a footprint, taking the texels outside the face from its neighbours, and changes its weights at corners. */
void kernel_emit_cube_seams(const kernel_lookup *lookup, const kernel_lane_level *level,
                            const kernel_texel_pair pairs[2], kernel_footprint *footprint);

/* Mixing */

/* In fixed point: the even bytes, then the odd ones. As floats: red to alpha, and IR_NONE for what is not stored. Where
 * nothing is mixed: the texel's words. */
typedef struct {
    ir_value parts[4];
} kernel_mixture;

/* A mixture that is carried out of a branch or loop. */
typedef struct {
    ir_var parts[4];
    uint32_t present;
} kernel_mixture_var;

bool kernel_mixes_in_fixed_point(const kernel_lookup *lookup);
/* The first word of each row of a footprint then has both of the row's texels. */
bool kernel_pairs_texels(const kernel_lookup *lookup);

kernel_mixture_var kernel_new_mixture_var(const kernel_lookup *lookup);
/* For one that has been through kernel_emit_as_floats. */
kernel_mixture_var kernel_new_floats_var(const kernel_lookup *lookup);
void kernel_set_mixture(ir_builder *b, const kernel_mixture_var *var, kernel_mixture value);
kernel_mixture kernel_get_mixture(ir_builder *b, const kernel_mixture_var *var);

kernel_mixture kernel_emit_level_mixture(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value snaps);
kernel_mixture kernel_emit_mix(const kernel_lookup *lookup, kernel_mixture first, kernel_mixture second,
                               ir_value weight);
kernel_mixture kernel_emit_as_floats(const kernel_lookup *lookup, kernel_mixture fixed);
void kernel_emit_components(const kernel_lookup *lookup, kernel_mixture value, ir_value rgba[4]);

/* Filters. Results are red to alpha, before the texture's own swizzle. */

void kernel_emit_texel_value(const kernel_lookup *lookup, const ir_value *words, ir_value rgba[4]);
void kernel_emit_filtered_value(const kernel_lookup *lookup, ir_value rgba[4]);

/* A value that a branch may replace. */
static inline ir_var kernel_new_var_holding(ir_builder *b, ir_value value) {
    ir_var var = ir_new_var(b, ir_type_of(b, value));
    ir_set(b, var, value);
    return var;
}
