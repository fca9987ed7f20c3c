/* From coordinates to texels (GL 4.6 §8.14.2). Positions are fixed point, in 256ths of a texel, as on GPUs: a sample at
 * a texel's centre then gives exactly that texel, whatever the rounding of its coordinate.
 *
 * Away from a level's edges every wrap mode is the same: a linear filter's texels are side by side, and two of them
 * come with one load. Only when some lane reaches over an edge are texels wrapped and loaded again, singly. */
#include "kernel/texture_stages.h"

enum { SUBTEXELS = 1 << KERNEL_SUBTEXEL_BITS };

ir_value kernel_emit_level_size(const kernel_lookup *lookup, ir_value level, uint32_t axis) {
    ir_builder *b = lookup->b;
    ir_value size = KERNEL_TEXTURE_FIELD(lookup, IR_I32, size[axis]);
    if (axis == lookup->axes || level == ir_u32(b, 0))
        return size;
    ir_value halved = ir_ushr(b, size, level);
    return ir_umax(b, halved, ir_u32(b, 1));
}

static ir_value as_offset(const kernel_lookup *lookup, ir_value x) {
    return ir_convert_unsigned(lookup->b, kernel_offset_type(lookup->key), x);
}

static void widen_level(const kernel_lookup *lookup, ir_value offset_high, kernel_lane_level *level) {
    ir_builder *b = lookup->b;
    ir_value high = as_offset(lookup, offset_high);
    high = ir_shl(b, high, ir_u64(b, 32));
    level->offset = ir_ior(b, high, as_offset(lookup, level->offset));
    level->row_stride = as_offset(lookup, level->row_stride);
    ir_value units = as_offset(lookup, level->slice_stride);
    level->slice_stride = ir_shl(b, units, ir_u64(b, util_log2(KERNEL_HUGE_STRIDE_BYTES)));
}

/* Sizes are worked out and not loaded, so that placing the filter need not wait for the load. */
kernel_lane_level kernel_emit_level(const kernel_lookup *lookup, ir_value level, uint32_t access) {
    ir_builder *b = lookup->b;
    ir_value offset = ir_imul(b, level, ir_u32(b, sizeof(kernel_texture_level)));
    uint64_t constant;
    bool is_uniform = ir_match_constant(b, level, &constant);
    /* Sizes must be those of the record that is loaded, whatever a lane that is not active holds. */
    if (!is_uniform && (access & IR_ACCESS_SAME_IN_QUAD))
        level = ir_quad_swizzle(b, level, IR_QUAD(0, 0, 0, 0));
    ir_memory record = {lookup->texture, offset, offsetof(kernel_texture, levels), IR_ACCESS_TABLE | access};
    ir_value members[4];
    ir_load_vector(b, IR_I32, UTIL_COUNT(members), record, members);
    kernel_lane_level result = {members[0], members[1], members[2], level, .is_uniform = is_uniform};
    if (lookup->key->is_huge)
        widen_level(lookup, members[3], &result);
    for (uint32_t axis = 0; axis < lookup->axes; axis++) {
        ir_value size = kernel_emit_level_size(lookup, level, axis);
        result.subtexels[axis] = ir_shl(b, size, ir_u32(b, KERNEL_SUBTEXEL_BITS));
    }
    return result;
}

/* Loading */

ir_memory kernel_emit_texel_place(const kernel_lookup *lookup, const kernel_lane_level *level, const ir_value index[3],
                                  uint32_t size_bytes) {
    ir_builder *b = lookup->b;
    ir_type type = kernel_offset_type(lookup->key);
    ir_value texels = KERNEL_TEXTURE_FIELD(lookup, IR_PTR, texels);
    if (level->is_uniform)
        texels = ir_pointer_add(b, texels, level->offset);
    ir_value offset = level->is_uniform ? ir_constant(b, type, 0) : level->offset;
    const ir_value strides[3] = {ir_constant(b, type, size_bytes), level->row_stride, level->slice_stride};
    for (uint32_t axis = 3; axis-- > 0;)
        if (index[axis] != IR_NONE)
            offset = ir_iadd(b, offset, ir_imul(b, as_offset(lookup, index[axis]), strides[axis]));
    return (ir_memory){texels, offset, 0, IR_ACCESS_TABLE};
}

static ir_memory texel_memory(const kernel_lookup *lookup, const kernel_lane_level *level, const ir_value index[3]) {
    ir_memory memory = kernel_emit_texel_place(lookup, level, index, lookup->key->layout.size_bytes);
    memory.usual_step_bytes = lookup->axes == 2 ? lookup->key->layout.size_bytes : 0;
    return memory;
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

void kernel_emit_texel_load(const kernel_lookup *lookup, const kernel_lane_level *level, const ir_value index[3],
                            ir_value *words) {
    if (lookup->key->compression)
        kernel_emit_texel_of_block(lookup, level, index, words);
    else
        load_words(lookup, texel_memory(lookup, level, index), texel_words(lookup), words);
}

/* A texel and the one after it, with one load if they fit. */
static void load_neighbors(const kernel_lookup *lookup, ir_memory from, ir_value (*words)[4]) {
    ir_builder *b = lookup->b;
    uint32_t size_bytes = lookup->key->layout.size_bytes, count = texel_words(lookup);
    ir_value both[8];
    if (size_bytes < 4) {
        load_words(lookup, from, 1, both);
        both[1] = ir_ushr(b, both[0], ir_u32(b, size_bytes * 8));
    } else if (size_bytes <= 8) {
        load_words(lookup, from, 2 * count, both);
    } else {
        load_words(lookup, from, count, both);
        from.displacement += size_bytes;
        load_words(lookup, from, count, both + count);
    }
    memcpy(words[0], both, count * sizeof *both);
    memcpy(words[1], both + count, count * sizeof *both);
}

static void replace_words(const kernel_lookup *lookup, ir_value condition, const ir_value *others, ir_value *words) {
    for (uint32_t i = 0; i < texel_words(lookup); i++)
        words[i] = ir_select(lookup->b, condition, others[i], words[i]);
}

static void load_border_texel(const kernel_lookup *lookup, const kernel_lane_level *level, const ir_value reached[3],
                              ir_value *words) {
    ir_builder *b = lookup->b;
    ir_value strides[3] = {ir_u32(b, lookup->key->layout.size_bytes)};
    strides[1] = KERNEL_TEXTURE_FIELD(lookup, IR_I32, border_texels.row_bytes);
    strides[2] = KERNEL_TEXTURE_FIELD(lookup, IR_I32, border_texels.slice_bytes);
    ir_value offset = ir_imul(b, level->number, KERNEL_TEXTURE_FIELD(lookup, IR_I32, border_texels.level_bytes));
    for (uint32_t i = 0; i < 3; i++) {
        ir_value index = reached[i];
        if (i < lookup->axes) {
            ir_value size = ir_sshr(b, level->subtexels[i], ir_u32(b, KERNEL_SUBTEXEL_BITS));
            index = ir_smin(b, ir_smax(b, index, ir_i32(b, -1)), size);
            index = ir_iadd(b, index, ir_u32(b, 1));
        }
        if (index != IR_NONE)
            offset = ir_iadd(b, offset, ir_imul(b, index, strides[i]));
    }
    ir_value texels = KERNEL_TEXTURE_FIELD(lookup, IR_PTR, border_texels.texels);
    load_words(lookup, (ir_memory){texels, offset, 0, IR_ACCESS_TABLE}, texel_words(lookup), words);
}

/* The border colour is stored as a texel would be, which also clamps it and drops what the format lacks. */
static void load_border_color(const kernel_lookup *lookup, ir_value *words) {
    const format_layout *layout = &lookup->key->layout;
    ir_value rgba[4];
    for (uint32_t c = 0; c < 4; c++)
        rgba[c] = KERNEL_TEXTURE_FIELD(lookup, format_is_integer(layout) ? IR_I32 : IR_F32, border.u[c]);
    kernel_emit_pack(lookup->b, layout, rgba, words);
}

static void substitute_border(const kernel_lookup *lookup, const kernel_lane_level *level, const ir_value reached[3],
                              ir_value outside, ir_value *words) {
    if (outside == IR_NONE)
        return;
    ir_value border[4];
    if (lookup->key->has_border_texels)
        load_border_texel(lookup, level, reached, border);
    else
        load_border_color(lookup, border);
    replace_words(lookup, outside, border, words);
}

static ir_value either(ir_builder *b, ir_value first, ir_value second) {
    if (first == IR_NONE || second == IR_NONE)
        return first == IR_NONE ? second : first;
    return ir_ior(b, first, second);
}

/* Coordinates */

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
    substitute_border(lookup, level, reached, outside, words);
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

/* What follows a row's last texel can stand in as a second texel with no weight, unless it spoils the mix. */
static bool may_be_nan(const kernel_lookup *lookup) {
    return lookup->key->layout.encoding == FORMAT_FLOAT && !lookup->key->compares;
}

/* From one row or slice to the next. Where all lanes step alike they keep their offsets, which saves extracting more.
 */
static ir_memory step_along(const kernel_lookup *lookup, const kernel_lane_level *level, const texture_axis *axis,
                            ir_value stride, ir_memory from) {
    ir_builder *b = lookup->b;
    if (axis->is_confined) {
        ir_value zero = ir_constant(b, ir_type_of(b, stride), 0);
        stride = ir_select(b, is_on_last_center(axis), zero, stride);
    }
    if (level->is_uniform && !axis->is_confined)
        from.base = ir_pointer_add(b, from.base, stride);
    else
        from.offset = ir_iadd(b, from.offset, stride);
    return from;
}

static void load_inner_texels(const kernel_lookup *lookup, const kernel_lane_level *level, const texture_axis *axes,
                              kernel_footprint *footprint) {
    ir_builder *b = lookup->b;
    ir_value index[3] = {IR_NONE, IR_NONE, lookup->slice};
    for (uint32_t i = 0; i < lookup->axes; i++)
        index[i] = in_texels(b, inner_position(&axes[i]));
    ir_memory rows[4] = {texel_memory(lookup, level, index)};
    if (lookup->axes >= 2)
        rows[1] = step_along(lookup, level, &axes[1], level->row_stride, rows[0]);
    for (uint32_t i = 0; lookup->axes == 3 && i < 2; i++)
        rows[2 + i] = step_along(lookup, level, &axes[2], level->slice_stride, rows[i]);

    for (size_t row = 0; row < 1u << (lookup->axes - 1); row++) {
        load_neighbors(lookup, rows[row], &footprint->words[2 * row]);
        if (may_be_nan(lookup) && axes[0].is_confined)
            replace_words(lookup, is_on_last_center(&axes[0]), footprint->words[2 * row],
                          footprint->words[2 * row + 1]);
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

static void load_wrapped_texels(const kernel_lookup *lookup, const kernel_lane_level *level, const texture_axis *axes,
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
        substitute_border(lookup, level, reached, outside, footprint->words[texel]);
    }
}

/* Lists the values that the two ways of loading both give. */
static uint32_t list_values(const kernel_lookup *lookup, kernel_footprint *footprint, ir_value **values) {
    uint32_t count = 0;
    for (uint32_t texel = 0; texel < 1u << lookup->axes; texel++)
        for (uint32_t i = 0; i < texel_words(lookup); i++)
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

void kernel_emit_footprint(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value snaps,
                           kernel_footprint *footprint) {
    ir_builder *b = lookup->b;
    ir_value always = ir_bool(b, true), is_inner = always;
    texture_axis axes[3];
    for (uint32_t i = 0; i < lookup->axes; i++) {
        axes[i] = begin_axis(lookup, level, i);
        place_filter(lookup, &axes[i], snaps);
        footprint->weights[i] = axes[i].position;
        if (!axes[i].is_confined)
            is_inner = ir_iand(b, is_inner, ir_ieq(b, axes[i].position, inner_position(&axes[i])));
        if (!axes[i].is_confined && (gathers(lookup) || (i == 0 && may_be_nan(lookup))))
            is_inner = ir_iand(b, is_inner, ir_sgt(b, axes[i].subtexels, ir_u32(b, SUBTEXELS)));
    }
    if (lookup->key->compression) {
        load_wrapped_texels(lookup, level, axes, footprint);
        return;
    }
    load_inner_texels(lookup, level, axes, footprint);
    if (is_inner != always)
        reload_at_edges(lookup, level, axes, is_inner, footprint);
}
