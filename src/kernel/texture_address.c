/* From coordinates to texels (GL 4.6 §8.14.2). Positions are fixed point, in 256ths of a texel, as on GPUs: a sample at
 * a texel's centre then gives exactly that texel, whatever the rounding of its coordinate. */
#include "kernel/texture_stages.h"

enum { SUBTEXELS = 1 << KERNEL_SUBTEXEL_BITS };

kernel_lane_level kernel_emit_level(const kernel_lookup *lookup, ir_value level, uint32_t access) {
    ir_builder *b = lookup->b;
    ir_value offset = ir_imul(b, level, ir_u32(b, sizeof(kernel_texture_level)));
    ir_memory record = {lookup->texture, offset, offsetof(kernel_texture, levels), IR_ACCESS_TABLE | access};
    ir_value first[4], rest[2] = {IR_NONE};
    ir_load_vector(b, IR_I32, UTIL_COUNT(first), record, first);
    record.displacement += sizeof first;
    if (lookup->axes == 3 || lookup->slice != IR_NONE)
        ir_load_vector(b, IR_I32, UTIL_COUNT(rest), record, rest);
    return (kernel_lane_level){first[0], first[1], {first[2], first[3], rest[0]}, rest[1]};
}

/* Loading */

ir_value kernel_emit_row_start(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value y,
                               ir_value slice) {
    ir_builder *b = lookup->b;
    ir_value start = level->offset;
    if (slice != IR_NONE)
        start = ir_iadd(b, start, ir_imul(b, slice, level->slice_stride));
    return y == IR_NONE ? start : ir_iadd(b, start, ir_imul(b, y, level->row_stride));
}

static ir_memory texel_memory(const kernel_lookup *lookup, ir_value row_start, ir_value x) {
    ir_builder *b = lookup->b;
    uint32_t size_bytes = lookup->key->layout.size_bytes;
    ir_value in_row;
    if (lookup->key->is_huge) {
        row_start = ir_convert_unsigned(b, IR_I64, row_start);
        row_start = ir_shl(b, row_start, ir_u64(b, util_log2(KERNEL_HUGE_STRIDE_BYTES)));
        x = ir_convert_unsigned(b, IR_I64, x);
        in_row = ir_imul(b, x, ir_u64(b, size_bytes));
    } else {
        in_row = ir_imul(b, x, ir_u32(b, size_bytes));
    }
    ir_value texels = KERNEL_TEXTURE_FIELD(lookup, IR_PTR, texels);
    return (ir_memory){texels, ir_iadd(b, row_start, in_row), 0, IR_ACCESS_TABLE};
}

/* A small texel comes with the bytes after it, which unpacking ignores: a whole word is the cheapest load. */
static void load_words(const kernel_lookup *lookup, ir_memory from, uint32_t count, ir_value *words) {
    if (count == 1)
        words[0] = ir_load(lookup->b, IR_I32, from);
    else
        ir_load_vector(lookup->b, IR_I32, count, from, words);
}

static uint32_t texel_words(const kernel_lookup *lookup) {
    return kernel_texel_words(&lookup->key->layout);
}

void kernel_emit_texel_load(const kernel_lookup *lookup, ir_value row_start, ir_value x, ir_value *words) {
    load_words(lookup, texel_memory(lookup, row_start, x), texel_words(lookup), words);
}

/* Texel `x` and the one after it, with one load. */
static void load_neighbors(const kernel_lookup *lookup, ir_value row_start, ir_value x, ir_value (*words)[4]) {
    ir_builder *b = lookup->b;
    uint32_t size_bytes = lookup->key->layout.size_bytes, count = texel_words(lookup);
    ir_value both[4];
    load_words(lookup, texel_memory(lookup, row_start, x), size_bytes < 4 ? 1 : 2 * count, both);
    if (size_bytes < 4)
        both[1] = ir_ushr(b, both[0], ir_u32(b, size_bytes * 8));
    memcpy(words[0], both, count * sizeof *both);
    memcpy(words[1], both + count, count * sizeof *both);
}

/* The border colour is stored as a texel would be, which also clamps it and drops what the format lacks. */
static void substitute_border(const kernel_lookup *lookup, ir_value outside, ir_value *words) {
    if (outside == IR_NONE)
        return;
    const format_layout *layout = &lookup->key->layout;
    ir_value rgba[4], border[4];
    for (uint32_t c = 0; c < 4; c++)
        rgba[c] = KERNEL_TEXTURE_FIELD(lookup, format_is_integer(layout) ? IR_I32 : IR_F32, border.u[c]);
    kernel_emit_pack(lookup->b, layout, rgba, border);
    for (uint32_t i = 0; i < texel_words(lookup); i++)
        words[i] = ir_select(lookup->b, outside, border[i], words[i]);
}

static ir_value either(ir_builder *b, ir_value first, ir_value second) {
    if (first == IR_NONE || second == IR_NONE)
        return first == IR_NONE ? second : first;
    return ir_ior(b, first, second);
}

/* Wrapping */

typedef struct {
    ir_builder *b;
    kernel_wrap wrap;
    ir_value subtexels, extent; /* the level's size, as an integer and as a float */
    ir_value coord, scale;      /* their product is the position in subtexels */
} texture_axis;

static ir_value add_constant(ir_builder *b, ir_value x, float constant) {
    return ir_fadd(b, x, ir_f32(b, constant));
}

static ir_value in_texels(ir_builder *b, ir_value subtexels) {
    return ir_sshr(b, subtexels, ir_u32(b, KERNEL_SUBTEXEL_BITS));
}

static ir_value last_texel(const texture_axis *axis) {
    ir_value size = in_texels(axis->b, axis->subtexels);
    return ir_isub(axis->b, size, ir_u32(axis->b, 1));
}

/* NaN becomes `low`. */
static ir_value clamp_between(ir_builder *b, ir_value x, float low, ir_value high) {
    return ir_fmin(b, ir_fmax(b, x, ir_f32(b, low)), high);
}

static texture_axis begin_axis(const kernel_lookup *lookup, const kernel_lane_level *level, uint32_t index) {
    ir_builder *b = lookup->b;
    texture_axis axis = {b, lookup->key->wrap[index], level->subtexels[index]};
    axis.extent = ir_convert_signed(b, IR_F32, axis.subtexels);
    axis.coord = lookup->coords[index];
    axis.scale = lookup->key->target == IR_TARGET_RECTANGLE ? ir_f32(b, SUBTEXELS) : axis.extent;
    ir_value offset = lookup->intrinsic->sources[IR_SOURCE_OFFSET + index];
    uint64_t constant;
    if (offset != IR_NONE && !(ir_match_constant(b, offset, &constant) && constant == 0)) {
        ir_value texel = ir_fdiv(b, ir_f32(b, SUBTEXELS), axis.scale);
        axis.coord = ir_ffma(b, ir_convert_signed(b, IR_F32, offset), texel, axis.coord);
    }
    return axis;
}

static ir_value fraction(ir_builder *b, ir_value x) {
    ir_value part = ir_fsub(b, x, ir_ffloor(b, x));
    return ir_fmax(b, part, ir_f32(b, 0));
}

/* Does what can be done to the coordinate itself. A mirrored one is then simply clamped to the edge. */
static void fold_coordinate(texture_axis *axis) {
    ir_builder *b = axis->b;
    if (axis->wrap == KERNEL_WRAP_REPEAT) {
        axis->coord = fraction(b, axis->coord);
    } else if (axis->wrap == KERNEL_WRAP_CLAMP) {
        ir_value end = axis->scale == axis->extent ? ir_f32(b, 1) : ir_fdiv(b, axis->extent, axis->scale);
        axis->coord = clamp_between(b, axis->coord, 0, end);
    } else if (axis->wrap == KERNEL_WRAP_MIRRORED_REPEAT || axis->wrap == KERNEL_WRAP_MIRROR_CLAMP_TO_EDGE) {
        if (axis->wrap == KERNEL_WRAP_MIRRORED_REPEAT) {
            ir_value periods = ir_fround(b, ir_fmul(b, axis->coord, ir_f32(b, 0.5f)));
            axis->coord = ir_ffma(b, periods, ir_f32(b, -2), axis->coord);
        }
        axis->coord = ir_fabs(b, axis->coord);
        axis->wrap = KERNEL_WRAP_CLAMP_TO_EDGE;
    }
}

/* The nearest texel's position. It is outside the level only where the border is wanted. */
static ir_value nearest_position(const texture_axis *axis) {
    ir_builder *b = axis->b;
    ir_value position = ir_fmul(b, axis->coord, axis->scale);
    if (axis->wrap == KERNEL_WRAP_CLAMP_TO_BORDER)
        return ir_f32_to_i32_truncated(b, ir_ffloor(b, position));
    ir_value last = add_constant(b, axis->extent, -1);
    position =
        axis->wrap == KERNEL_WRAP_CLAMP_TO_EDGE ? clamp_between(b, position, 0, last) : ir_fmin(b, position, last);
    return ir_f32_to_i32_truncated(b, position);
}

void kernel_emit_nearest_texel(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value *words) {
    ir_builder *b = lookup->b;
    ir_value index[3] = {IR_NONE, IR_NONE, lookup->slice}, outside = IR_NONE;
    for (uint32_t i = 0; i < lookup->axes; i++) {
        texture_axis axis = begin_axis(lookup, level, i);
        fold_coordinate(&axis);
        index[i] = in_texels(b, nearest_position(&axis));
        if (axis.wrap == KERNEL_WRAP_CLAMP_TO_BORDER) {
            ir_value inside = ir_umin(b, index[i], last_texel(&axis));
            outside = either(b, outside, ir_ine(b, inside, index[i]));
            index[i] = inside;
        }
    }
    kernel_emit_texel_load(lookup, kernel_emit_row_start(lookup, level, index[1], index[2]), index[0], words);
    substitute_border(lookup, outside, words);
}

/* The position from the first texel's centre, as a float. */
static ir_value centered_position(const texture_axis *axis, ir_value snaps) {
    ir_builder *b = axis->b;
    ir_value position = ir_ffma(b, axis->coord, axis->scale, ir_f32(b, -0.5f * SUBTEXELS));
    if (snaps == IR_NONE)
        return position;
    ir_value nearest = nearest_position(axis);
    nearest = ir_iand(b, nearest, ir_i32(b, -SUBTEXELS));
    return ir_select(b, snaps, ir_convert_signed(b, IR_F32, nearest), position);
}

static ir_value next_index(ir_builder *b, ir_value index) {
    return ir_iadd(b, index, ir_u32(b, 1));
}

static kernel_texel_pair repeated_pair(const texture_axis *axis, ir_value position) {
    ir_builder *b = axis->b;
    kernel_texel_pair pair = {ir_f32_to_i32_rounded(b, position)};
    /* Left of the first centre the position is negative, which is huge as an unsigned number. */
    pair.position = ir_umin(b, pair.position, ir_iadd(b, pair.position, axis->subtexels));
    pair.index[0] = in_texels(b, pair.position);
    ir_value next = next_index(b, pair.index[0]);
    pair.apart = ir_ieq(b, next, in_texels(b, axis->subtexels));
    pair.index[1] = ir_select(b, pair.apart, ir_u32(b, 0), next);
    return pair;
}

/* At the last texel the second has no weight. What follows in memory can stand in for it, unless that may be a NaN. */
static kernel_texel_pair clamped_pair(const texture_axis *axis, ir_value position, bool has_nans) {
    ir_builder *b = axis->b;
    ir_value last_center = add_constant(b, axis->extent, -SUBTEXELS);
    kernel_texel_pair pair = {ir_f32_to_i32_rounded(b, clamp_between(b, position, 0, last_center))};
    pair.index[0] = in_texels(b, pair.position);
    ir_value last = last_texel(axis);
    pair.index[1] = ir_smin(b, next_index(b, pair.index[0]), last);
    pair.apart = has_nans ? ir_ieq(b, pair.index[0], last) : IR_NONE;
    return pair;
}

/* Both indices are left as they fall, within two texels of the level. */
static kernel_texel_pair unwrapped_pair(const texture_axis *axis, ir_value position) {
    ir_builder *b = axis->b;
    kernel_texel_pair pair = {ir_f32_to_i32_rounded(b, clamp_between(b, position, -2 * SUBTEXELS, axis->extent))};
    pair.index[0] = in_texels(b, pair.position);
    pair.index[1] = next_index(b, pair.index[0]);
    pair.apart = ir_ieq(b, pair.index[1], ir_u32(b, 0));
    return pair;
}

static kernel_texel_pair bordered_pair(const texture_axis *axis, ir_value position) {
    ir_builder *b = axis->b;
    kernel_texel_pair pair = unwrapped_pair(axis, position);
    for (uint32_t i = 0; i < 2; i++) {
        ir_value raised = ir_smax(b, pair.index[i], ir_u32(b, 0));
        ir_value inside = ir_smin(b, raised, last_texel(axis));
        pair.outside[i] = ir_ine(b, inside, pair.index[i]);
        pair.index[i] = inside;
    }
    return pair;
}

/* A gather shows each texel, so neither may be a stand-in, and a mirror must swap them. */
static kernel_texel_pair gathered_pair(texture_axis axis) {
    ir_builder *b = axis.b;
    texture_axis unfolded = axis;
    fold_coordinate(&axis);
    if (axis.wrap == KERNEL_WRAP_REPEAT)
        return repeated_pair(&axis, centered_position(&axis, IR_NONE));
    if (axis.wrap != KERNEL_WRAP_CLAMP_TO_EDGE)
        return bordered_pair(&axis, centered_position(&axis, IR_NONE));

    kernel_texel_pair pair;
    ir_value last = last_texel(&axis);
    if (unfolded.wrap == KERNEL_WRAP_MIRRORED_REPEAT) {
        axis.coord = fraction(b, ir_fmul(b, unfolded.coord, ir_f32(b, 0.5f)));
        axis.scale = ir_fadd(b, axis.scale, axis.scale);
        axis.subtexels = ir_iadd(b, axis.subtexels, axis.subtexels);
        pair = repeated_pair(&axis, centered_position(&axis, IR_NONE));
        for (uint32_t i = 0; i < 2; i++)
            pair.index[i] = ir_smin(b, pair.index[i], ir_isub(b, last_texel(&axis), pair.index[i]));
    } else {
        ir_value position = centered_position(&unfolded, IR_NONE);
        position = clamp_between(b, position, -0x1p30f, axis.extent);
        pair = (kernel_texel_pair){ir_f32_to_i32_rounded(b, position)};
        pair.index[0] = in_texels(b, pair.position);
        pair.index[1] = next_index(b, pair.index[0]);
        for (uint32_t i = 0; i < 2; i++) {
            bool mirrors = unfolded.wrap == KERNEL_WRAP_MIRROR_CLAMP_TO_EDGE;
            ir_value floor = mirrors ? ir_inot(b, pair.index[i]) : ir_u32(b, 0);
            pair.index[i] = ir_smin(b, ir_smax(b, pair.index[i], floor), last);
        }
    }
    pair.apart = ir_ine(b, pair.index[1], next_index(b, pair.index[0]));
    return pair;
}

static kernel_texel_pair emit_pair(const kernel_lookup *lookup, const kernel_lane_level *level, uint32_t index,
                                   ir_value snaps) {
    texture_axis axis = begin_axis(lookup, level, index);
    if (lookup->key->seamless_cube) {
        kernel_texel_pair pair = bordered_pair(&axis, centered_position(&axis, snaps));
        pair.apart = IR_NONE; /* any lane near an edge is loaded again anyway */
        return pair;
    }
    if (lookup->intrinsic->mode == IR_TEXTURE_GATHER)
        return gathered_pair(axis);
    fold_coordinate(&axis);
    ir_value position = centered_position(&axis, snaps);
    if (axis.wrap == KERNEL_WRAP_REPEAT)
        return repeated_pair(&axis, position);
    if (axis.wrap == KERNEL_WRAP_CLAMP_TO_EDGE)
        return clamped_pair(&axis, position, lookup->key->layout.encoding == FORMAT_FLOAT && !lookup->key->compares);
    return bordered_pair(&axis, position);
}

/* Footprints */

/* The second texel of each row is loaded on its own only when some lane's pair is split, as where a texture repeats. */
static void reload_split_pairs(const kernel_lookup *lookup, const kernel_texel_pair *x, const ir_value *row_starts,
                               uint32_t rows, kernel_footprint *footprint) {
    ir_builder *b = lookup->b;
    uint32_t count = texel_words(lookup);
    ir_var seconds[4][4];
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t i = 0; i < count; i++)
            seconds[row][i] = kernel_new_var_holding(b, footprint->words[2 * row + 1][i]);
    ir_begin_if(b, ir_any(b, x->apart));
    for (uint32_t row = 0; row < rows; row++) {
        ir_value words[4];
        kernel_emit_texel_load(lookup, row_starts[row], x->index[1], words);
        for (uint32_t i = 0; i < count; i++)
            ir_set(b, seconds[row][i], words[i]);
    }
    ir_end_if(b);
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t i = 0; i < count; i++)
            footprint->words[2 * row + 1][i] = ir_get(b, seconds[row][i]);
}

static void load_footprint(const kernel_lookup *lookup, const kernel_lane_level *level,
                           const kernel_texel_pair pairs[3], kernel_footprint *footprint) {
    uint32_t rows = 1u << (lookup->axes - 1);
    bool loads_neighbors = lookup->key->layout.size_bytes <= 8;
    ir_value row_starts[4];
    for (size_t row = 0; row < rows; row++) {
        ir_value slice = lookup->axes == 3 ? pairs[2].index[row / 2] : lookup->slice;
        row_starts[row] = kernel_emit_row_start(lookup, level, pairs[1].index[row % 2], slice);
        if (loads_neighbors)
            load_neighbors(lookup, row_starts[row], pairs[0].index[0], &footprint->words[2 * row]);
        for (uint32_t i = 0; !loads_neighbors && i < 2; i++)
            kernel_emit_texel_load(lookup, row_starts[row], pairs[0].index[i], footprint->words[2 * row + i]);
    }
    if (loads_neighbors && pairs[0].apart != IR_NONE)
        reload_split_pairs(lookup, &pairs[0], row_starts, rows, footprint);
}

void kernel_emit_footprint(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value snaps,
                           kernel_footprint *footprint) {
    kernel_texel_pair pairs[3] = {{IR_NONE}};
    for (uint32_t axis = 0; axis < lookup->axes; axis++) {
        pairs[axis] = emit_pair(lookup, level, axis, snaps);
        footprint->weights[axis] = pairs[axis].position;
    }
    load_footprint(lookup, level, pairs, footprint);
    if (lookup->key->seamless_cube) {
        kernel_emit_cube_seams(lookup, level, pairs, footprint);
        return;
    }
    for (uint32_t texel = 0; texel < 1u << lookup->axes; texel++) {
        ir_value outside = IR_NONE;
        for (uint32_t axis = 0; axis < lookup->axes; axis++)
            outside = either(lookup->b, outside, pairs[axis].outside[texel >> axis & 1]);
        substitute_border(lookup, outside, footprint->words[texel]);
    }
}
