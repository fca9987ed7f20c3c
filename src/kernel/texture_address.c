/* From coordinates to texels (GL 4.6 §8.14.2). Positions are fixed point, in 256ths of a texel, as on GPUs: a sample at
 * a texel's centre then gives exactly that texel, whatever the rounding of its coordinate.
 *
 * Away from a level's edges every wrap mode is the same: a linear filter's texels are side by side, and two of them
 * come with one load. Only when some lane reaches over an edge are texels wrapped and loaded again, singly. */
#include "kernel/texture_stages.h"

enum { SUBTEXELS = 1 << KERNEL_SUBTEXEL_BITS };

static ir_value either(ir_builder *b, ir_value first, ir_value second) {
    if (first == IR_NONE || second == IR_NONE)
        return first == IR_NONE ? second : first;
    return ir_ior(b, first, second);
}

typedef struct {
    ir_builder *b;
    kernel_wrap wrap;
    ir_value subtexels, extent; /* the level's size, as an integer and as a float */
    ir_value coord, scale;      /* their product is the position in subtexels */
    ir_value position;          /* for a linear filter: an integer, from the first texel's centre */
    bool is_confined;           /* the position lies between the first and last centres, so it needs no wrapping */
} texture_axis;

static ir_value add_constant(ir_builder *b, ir_value x, float constant) {
    return ir_fadd(b, x, ir_f32(b, constant));
}

static ir_value in_texels(ir_builder *b, ir_value subtexels) {
    return ir_sshr(b, subtexels, ir_u32(b, KERNEL_SUBTEXEL_BITS));
}

static ir_value last_center(const texture_axis *axis) {
    return ir_isub(axis->b, axis->subtexels, ir_u32(axis->b, SUBTEXELS));
}

/* NaN becomes `low`. */
static ir_value clamp_between(ir_builder *b, ir_value x, float low, ir_value high) {
    return ir_fmin(b, ir_fmax(b, x, ir_f32(b, low)), high);
}

/* Does what can be done to the coordinate itself. A mirrored one is then simply clamped to the edge, unless the order
 * of its texels matters. */
static void fold_coordinate(texture_axis *axis, bool keeps_order) {
    ir_builder *b = axis->b;
    if (axis->wrap == KERNEL_WRAP_REPEAT)
        axis->coord = ir_fsub(b, axis->coord, ir_ffloor(b, axis->coord));
    if (axis->wrap == KERNEL_WRAP_MIRROR_CLAMP || axis->wrap == KERNEL_WRAP_MIRROR_CLAMP_TO_BORDER) {
        ir_value first_center = ir_fdiv(b, ir_f32(b, 0.5f * SUBTEXELS), axis->scale);
        axis->coord = ir_fmax(b, ir_fabs(b, axis->coord), first_center);
        axis->wrap = axis->wrap == KERNEL_WRAP_MIRROR_CLAMP ? KERNEL_WRAP_CLAMP : KERNEL_WRAP_CLAMP_TO_BORDER;
    }
    if (axis->wrap == KERNEL_WRAP_CLAMP) {
        ir_value end = axis->scale == axis->extent ? ir_f32(b, 1) : ir_fdiv(b, axis->extent, axis->scale);
        axis->coord = clamp_between(b, axis->coord, 0, end);
    }
    if (axis->wrap == KERNEL_WRAP_MIRRORED_REPEAT) {
        ir_value periods = ir_fround(b, ir_fmul(b, axis->coord, ir_f32(b, 0.5f)));
        axis->coord = ir_ffma(b, periods, ir_f32(b, -2), axis->coord);
        axis->wrap = KERNEL_WRAP_MIRROR_CLAMP_TO_EDGE;
    }
    if (axis->wrap == KERNEL_WRAP_MIRROR_CLAMP_TO_EDGE && !keeps_order) {
        axis->coord = ir_fabs(b, axis->coord);
        axis->wrap = KERNEL_WRAP_CLAMP_TO_EDGE;
    }
}

static bool gathers(const kernel_lookup *lookup) {
    return lookup->intrinsic->mode == IR_TEXTURE_GATHER;
}

static texture_axis begin_axis(const kernel_lookup *lookup, const kernel_lane_level *level, uint32_t index) {
    ir_builder *b = lookup->b;
    texture_axis axis = {b, lookup->key->wrap[index], level->subtexels[index]};
    axis.extent = ir_convert_signed(b, IR_F32, axis.subtexels);
    axis.coord = lookup->coords[index];
    axis.scale = lookup->key->target == IR_TARGET_RECTANGLE ? ir_f32(b, SUBTEXELS) : axis.extent;
    ir_value offset = lookup->intrinsic->sources[IR_SOURCE_OFFSET + index];
    if (offset != IR_NONE && offset != ir_u32(b, 0)) {
        ir_value texel = ir_fdiv(b, ir_f32(b, SUBTEXELS), axis.scale);
        axis.coord = ir_ffma(b, ir_convert_signed(b, IR_F32, offset), texel, axis.coord);
    }
    fold_coordinate(&axis, gathers(lookup));
    return axis;
}

/* The nearest texel */

/* It is outside the level only where the border is wanted. */
static ir_value nearest_position(const texture_axis *axis) {
    ir_builder *b = axis->b;
    ir_value position = ir_fmul(b, axis->coord, axis->scale);
    if (axis->wrap == KERNEL_WRAP_CLAMP_TO_BORDER)
        return ir_f32_to_i32_truncated(b, ir_ffloor(b, position));
    if (axis->wrap == KERNEL_WRAP_CLAMP_TO_EDGE)
        position = ir_fmax(b, position, ir_f32(b, 0));
    return ir_umin(b, ir_f32_to_i32_truncated(b, position), last_center(axis));
}

void kernel_emit_nearest_texel(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value *words) {
    ir_builder *b = lookup->b;
    ir_value index[3] = {IR_NONE, IR_NONE, lookup->slice}, outside = IR_NONE;
    ir_value reached[3] = {IR_NONE, IR_NONE, lookup->slice};
    for (uint32_t i = 0; i < lookup->axes; i++) {
        texture_axis axis = begin_axis(lookup, level, i);
        reached[i] = index[i] = in_texels(b, nearest_position(&axis));
        if (axis.wrap == KERNEL_WRAP_CLAMP_TO_BORDER) {
            ir_value inside = ir_umin(b, index[i], in_texels(b, last_center(&axis)));
            outside = either(b, outside, ir_ine(b, inside, index[i]));
            index[i] = inside;
        }
    }
    kernel_emit_texel_load(lookup, level, index, words);
    kernel_emit_border(lookup, level, reached, outside, words);
}

/* The texels of a linear filter */

static void place_filter(const kernel_lookup *lookup, texture_axis *axis, ir_value snaps) {
    ir_builder *b = axis->b;
    ir_value position = ir_ffma(b, axis->coord, axis->scale, ir_f32(b, -0.5f * SUBTEXELS));
    bool clamps = axis->wrap == KERNEL_WRAP_CLAMP_TO_EDGE || axis->wrap == KERNEL_WRAP_MIRROR_CLAMP_TO_EDGE;
    axis->is_confined = clamps && !gathers(lookup) && !lookup->key->seamless_cube;
    if (axis->is_confined)
        position = clamp_between(b, position, 0, add_constant(b, axis->extent, -SUBTEXELS));
    else if (clamps && !lookup->key->seamless_cube)
        position = ir_fmin(b, position, axis->extent); /* or it could overflow into a negative integer */
    axis->position = ir_f32_to_i32_rounded(b, position);
    if (snaps != IR_NONE) {
        ir_value nearest = nearest_position(axis);
        axis->position = ir_select(b, snaps, ir_iand(b, nearest, ir_i32(b, -SUBTEXELS)), axis->position);
    }
}

/* The position, moved if need be to where its second texel is inside the level. A level of one texel has no such
 * place, but its stride is zero. */
static ir_value inner_position(const texture_axis *axis) {
    ir_builder *b = axis->b;
    if (axis->is_confined)
        return axis->position;
    ir_value limit = ir_isub(b, axis->subtexels, ir_u32(b, SUBTEXELS + 1));
    return ir_umin(b, axis->position, ir_smax(b, limit, ir_u32(b, 0)));
}

static ir_value is_on_last_center(const texture_axis *axis) {
    return ir_ieq(axis->b, axis->position, last_center(axis));
}

/* What follows the last texel along an axis can stand in as a second texel with no weight, unless it spoils the mix. */
static bool may_be_nan(const kernel_lookup *lookup) {
    return lookup->key->layout.encoding == FORMAT_FLOAT && !lookup->key->compares;
}

static void find_inner_texel(const kernel_lookup *lookup, const texture_axis *axes, ir_value index[3]) {
    index[1] = IR_NONE;
    index[2] = lookup->slice;
    for (uint32_t i = 0; i < lookup->axes; i++)
        index[i] = in_texels(lookup->b, inner_position(&axes[i]));
}

static void load_inner_texels(const kernel_lookup *lookup, const kernel_lane_level *level, const texture_axis *axes,
                              kernel_footprint *footprint) {
    ir_value index[3];
    find_inner_texel(lookup, axes, index);
    kernel_emit_neighbor_loads(lookup, level, index, footprint);
    for (uint32_t i = 0; may_be_nan(lookup) && i < lookup->axes; i++) {
        for (uint32_t texel = 0; axes[i].is_confined && texel < 1u << lookup->axes; texel++)
            if (texel >> i & 1)
                kernel_emit_replace_words(lookup, is_on_last_center(&axes[i]), footprint->words[texel ^ 1u << i],
                                          footprint->words[texel]);
    }
}

/* Table 8.20, for an index that folding has left within a texel of the level, if it repeats. */
static kernel_texel_pair wrap_pair(const kernel_lookup *lookup, const texture_axis *axis) {
    ir_builder *b = axis->b;
    ir_value size = in_texels(b, axis->subtexels);
    ir_value last = in_texels(b, last_center(axis));
    ir_value first = in_texels(b, axis->position);
    bool has_border = axis->wrap == KERNEL_WRAP_CLAMP || axis->wrap == KERNEL_WRAP_CLAMP_TO_BORDER;
    kernel_texel_pair pair = {{IR_NONE}};
    for (uint32_t i = 0; i < 2; i++) {
        ir_value index = ir_iadd(b, first, ir_u32(b, i));
        if (axis->wrap == KERNEL_WRAP_REPEAT) { /* as unsigned numbers, the negative ones are the largest */
            pair.reached[i] = pair.index[i] = ir_umin(b, ir_umin(b, index, ir_isub(b, index, size)), last);
            continue;
        }
        ir_value low = axis->wrap == KERNEL_WRAP_MIRROR_CLAMP_TO_EDGE ? ir_inot(b, index) : ir_u32(b, 0);
        pair.index[i] = ir_smin(b, ir_smax(b, index, low), last);
        pair.reached[i] = has_border ? index : pair.index[i];
        if (has_border || lookup->key->seamless_cube)
            pair.outside[i] = ir_ine(b, pair.index[i], index);
    }
    return pair;
}

static void load_single_texels(const kernel_lookup *lookup, const kernel_lane_level *level, const texture_axis *axes,
                               kernel_footprint *footprint) {
    kernel_texel_pair pairs[3] = {
        {{IR_NONE}}, {{IR_NONE}}, {{lookup->slice, lookup->slice}, .reached = {lookup->slice, lookup->slice}}};
    for (uint32_t i = 0; i < lookup->axes; i++)
        pairs[i] = wrap_pair(lookup, &axes[i]);
    if (lookup->key->seamless_cube) {
        kernel_emit_cube_seams(lookup, level, pairs, footprint);
        return;
    }
    for (uint32_t texel = 0; texel < 1u << lookup->axes; texel++) {
        ir_value index[3], reached[3], outside = IR_NONE;
        for (uint32_t i = 0; i < 3; i++) {
            index[i] = pairs[i].index[texel >> i & 1];
            reached[i] = pairs[i].reached[texel >> i & 1];
            outside = either(lookup->b, outside, pairs[i].outside[texel >> i & 1]);
        }
        kernel_emit_texel_load(lookup, level, index, footprint->words[texel]);
        kernel_emit_border(lookup, level, reached, outside, footprint->words[texel]);
    }
}

static void load_wrapped_texels(const kernel_lookup *lookup, const kernel_lane_level *level, const texture_axis *axes,
                                kernel_footprint *footprint) {
    ir_builder *b = lookup->b;
    load_single_texels(lookup, level, axes, footprint);
    uint32_t bits = lookup->key->layout.size_bytes * 8;
    for (uint32_t texel = 0; kernel_pairs_texels(lookup) && texel < 1u << lookup->axes; texel += 2) {
        ir_value first = kernel_emit_unsigned_field(b, footprint->words[texel][0], 0, bits);
        footprint->words[texel][0] = ir_ior(b, first, ir_shl(b, footprint->words[texel + 1][0], ir_u32(b, bits)));
    }
}

/* Lists the values that the two ways of loading both give. */
static uint32_t list_values(const kernel_lookup *lookup, kernel_footprint *footprint, ir_value **values) {
    uint32_t count = 0;
    for (uint32_t texel = 0; texel < 1u << lookup->axes; texel++)
        for (uint32_t i = 0; i < kernel_texel_words(&lookup->key->layout); i++)
            values[count++] = &footprint->words[texel][i];
    for (uint32_t i = 0; lookup->key->seamless_cube && i < lookup->axes; i++)
        values[count++] = &footprint->weights[i];
    return count;
}

static void reload_at_edges(const kernel_lookup *lookup, const kernel_lane_level *level, const texture_axis *axes,
                            ir_value is_inner, kernel_footprint *footprint) {
    enum { MAX_VALUES = sizeof *footprint / sizeof(ir_value) };
    ir_builder *b = lookup->b;
    ir_value *values[MAX_VALUES];
    ir_var vars[MAX_VALUES];
    uint32_t count = list_values(lookup, footprint, values);
    for (uint32_t i = 0; i < count; i++)
        vars[i] = kernel_new_var_holding(b, *values[i]);
    ir_begin_rare_if(b, ir_inot(b, ir_all(b, is_inner)));
    load_wrapped_texels(lookup, level, axes, footprint);
    for (uint32_t i = 0; i < count; i++)
        ir_set(b, vars[i], *values[i]);
    ir_end_if(b);
    for (uint32_t i = 0; i < count; i++)
        *values[i] = ir_get(b, vars[i]);
}

/* Gives the lanes that reach over no edge. */
static ir_value place_axes(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value snaps,
                           texture_axis axes[3]) {
    ir_builder *b = lookup->b;
    ir_value is_inner = ir_bool(b, true);
    for (uint32_t i = 0; i < lookup->axes; i++) {
        axes[i] = begin_axis(lookup, level, i);
        place_filter(lookup, &axes[i], snaps);
        if (!axes[i].is_confined)
            is_inner = ir_iand(b, is_inner, ir_ieq(b, axes[i].position, inner_position(&axes[i])));
        if (!axes[i].is_confined && (gathers(lookup) || (i == 0 && may_be_nan(lookup))))
            is_inner = ir_iand(b, is_inner, ir_sgt(b, axes[i].subtexels, ir_u32(b, SUBTEXELS)));
    }
    return is_inner;
}

void kernel_emit_footprint(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value snaps,
                           kernel_footprint *footprint) {
    texture_axis axes[3];
    ir_value is_inner = place_axes(lookup, level, snaps, axes);
    for (uint32_t i = 0; i < lookup->axes; i++)
        footprint->weights[i] = axes[i].position;
    if (lookup->key->compression) {
        load_wrapped_texels(lookup, level, axes, footprint);
        return;
    }
    load_inner_texels(lookup, level, axes, footprint);
    if (is_inner != ir_bool(lookup->b, true))
        reload_at_edges(lookup, level, axes, is_inner, footprint);
}

/* A position that is moved inward stops just short of a centre, unless the level is a single texel. */
ir_value kernel_emit_is_on_centers(const kernel_lookup *lookup, const kernel_lane_level *level) {
    ir_builder *b = lookup->b;
    texture_axis axes[3];
    place_axes(lookup, level, IR_NONE, axes);
    ir_value positions = ir_u32(b, 0);
    for (uint32_t i = 0; i < lookup->axes; i++) {
        positions = ir_ior(b, positions, inner_position(&axes[i]));
        if (!axes[i].is_confined) {
            ir_value one = ir_u32(b, 1), is_single = ir_ieq(b, axes[i].subtexels, ir_u32(b, SUBTEXELS));
            positions = ir_ior(b, positions, ir_select(b, is_single, one, ir_u32(b, 0)));
        }
    }
    ir_value weights = ir_iand(b, positions, ir_u32(b, SUBTEXELS - 1));
    return ir_inot(b, ir_any(b, ir_sgt(b, weights, ir_u32(b, 0))));
}

void kernel_emit_center_texel(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value *words) {
    texture_axis axes[3];
    ir_value index[3];
    place_axes(lookup, level, IR_NONE, axes);
    find_inner_texel(lookup, axes, index);
    kernel_emit_texel_load(lookup, level, index, words);
}
