/* From positions in a level to the words of its texels. */
#include "kernel/texture_stages.h"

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
kernel_lane_level kernel_emit_level(const kernel_lookup *lookup, ir_value level, kernel_level_sharing sharing) {
    ir_builder *b = lookup->b;
    uint64_t constant;
    bool is_uniform = sharing == KERNEL_LEVEL_UNIFORM || ir_match_constant(b, level, &constant);
    ir_memory record = {lookup->texture, ir_imul(b, level, ir_u32(b, sizeof(kernel_texture_level))),
                        offsetof(kernel_texture, levels), IR_ACCESS_TABLE};
    if (!is_uniform && sharing == KERNEL_LEVEL_BY_QUAD) {
        record.access |= IR_ACCESS_SAME_IN_QUAD;
        /* Sizes must be those of the record that is loaded, whatever a lane that is not active holds. */
        level = ir_quad_swizzle(b, level, IR_QUAD(0, 0, 0, 0));
    }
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
    bool may_be_unscaled = lookup->axes == 2 && level->number == ir_u32(lookup->b, 0);
    memory.usual_step_bytes = may_be_unscaled ? lookup->key->layout.size_bytes : 0;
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

/* From one row or slice to the next. Where all lanes step alike they keep their offsets, which saves extracting more.
 */
static ir_memory step_along(ir_builder *b, const kernel_lane_level *level, ir_value stride, ir_memory from) {
    if (level->is_uniform)
        from.base = ir_pointer_add(b, from.base, stride);
    else
        from.offset = ir_iadd(b, from.offset, stride);
    return from;
}

void kernel_emit_neighbor_loads(const kernel_lookup *lookup, const kernel_lane_level *level, const ir_value index[3],
                                kernel_footprint *footprint) {
    ir_memory rows[4] = {texel_memory(lookup, level, index)};
    if (lookup->axes >= 2)
        rows[1] = step_along(lookup->b, level, level->row_stride, rows[0]);
    for (uint32_t i = 0; lookup->axes == 3 && i < 2; i++)
        rows[2 + i] = step_along(lookup->b, level, level->slice_stride, rows[i]);
    for (size_t row = 0; row < 1u << (lookup->axes - 1); row++)
        load_neighbors(lookup, rows[row], &footprint->words[2 * row]);
}

/* Borders */

void kernel_emit_replace_words(const kernel_lookup *lookup, ir_value condition, const ir_value *others,
                               ir_value *words) {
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

void kernel_emit_border(const kernel_lookup *lookup, const kernel_lane_level *level, const ir_value reached[3],
                        ir_value outside, ir_value *words) {
    if (outside == IR_NONE)
        return;
    ir_value border[4];
    if (lookup->key->has_border_texels)
        load_border_texel(lookup, level, reached, border);
    else
        load_border_color(lookup, border);
    kernel_emit_replace_words(lookup, outside, border, words);
}
