/* The texture operations that a shader can ask for, put together from the stages in kernel/texture_stages.h. */
#include "kernel/texture_stages.h"

static ir_value source(const kernel_lookup *lookup, uint32_t index) {
    return lookup->intrinsic->sources[index];
}

static void swizzle_results(const kernel_lookup *lookup, const ir_value rgba[4], ir_value results[4]) {
    const kernel_texture_key *key = lookup->key;
    for (uint32_t c = 0; c < 4; c++)
        results[c] = kernel_emit_swizzle(lookup->b, rgba, key->swizzle[c], format_is_integer(&key->layout));
}

/* Sampling */

/* GL 4.6 §8.14.2: the layer is rounded and clamped, never filtered. */
static ir_value nearest_layer(const kernel_lookup *lookup, ir_value coord) {
    ir_builder *b = lookup->b;
    ir_value layers = KERNEL_TEXTURE_FIELD(lookup, IR_I32, size[lookup->axes]);
    ir_value last = ir_convert_signed(b, IR_F32, ir_isub(b, layers, ir_u32(b, 1)));
    return ir_f32_to_i32_rounded(b, ir_fmin(b, ir_fmax(b, coord, ir_f32(b, 0)), last));
}

static void locate(kernel_lookup *lookup) {
    ir_builder *b = lookup->b;
    ir_texture_target target = lookup->key->target;
    if (!kernel_target_is_cube(target)) {
        for (uint32_t axis = 0; axis < lookup->axes; axis++)
            lookup->coords[axis] = source(lookup, IR_SOURCE_COORD + axis);
        if (kernel_target_is_array(target))
            lookup->slice = nearest_layer(lookup, source(lookup, IR_SOURCE_COORD + lookup->axes));
        return;
    }
    kernel_emit_cube_projection(lookup);
    lookup->slice = lookup->face;
    if (kernel_target_is_array(target)) {
        ir_value cube = nearest_layer(lookup, source(lookup, IR_SOURCE_COORD + 3));
        lookup->slice = ir_iadd(b, lookup->face, ir_imul(b, cube, ir_u32(b, 6)));
    }
}

static void emit_sample(kernel_lookup *lookup, ir_value results[4]) {
    if (lookup->key->is_one_row)
        lookup->axes = 1;
    locate(lookup);
    ir_value rgba[4];
    kernel_emit_filtered_value(lookup, rgba);
    swizzle_results(lookup, rgba, results);
    /* A shadow lookup that gives a single number gives it even where the depth mode puts depth in alpha alone. */
    static const uint8_t ONLY_ALPHA[4] = {FORMAT_ZERO, FORMAT_ZERO, FORMAT_ZERO, FORMAT_X};
    bool is_scalar = lookup->intrinsic->result_count == 1 && source(lookup, IR_SOURCE_REFERENCE) != IR_NONE;
    if (is_scalar && memcmp(lookup->key->swizzle, ONLY_ALPHA, sizeof ONLY_ALPHA) == 0)
        results[0] = results[3];
}

static void emit_gather(kernel_lookup *lookup, ir_value results[4]) {
    static const uint8_t ORDER[4] = {2, 3, 1, 0}; /* counter-clockwise from the upper left */
    locate(lookup);
    kernel_lane_level level = kernel_emit_level(lookup, ir_u32(lookup->b, 0), KERNEL_LEVEL_UNIFORM);
    kernel_footprint footprint;
    kernel_emit_footprint(lookup, &level, IR_NONE, &footprint);
    bool is_shadow = source(lookup, IR_SOURCE_REFERENCE) != IR_NONE;
    for (uint32_t i = 0; i < 4; i++) {
        ir_value rgba[4], swizzled[4];
        kernel_emit_texel_value(lookup, footprint.words[ORDER[i]], rgba);
        swizzle_results(lookup, rgba, swizzled);
        results[i] = is_shadow ? rgba[0] : swizzled[lookup->intrinsic->component];
    }
}

/* Fetches and sizes */

static ir_value given_level(const kernel_lookup *lookup) {
    ir_texture_target target = lookup->key->target;
    bool has_levels =
        target != IR_TARGET_BUFFER && target != IR_TARGET_RECTANGLE && !kernel_target_is_multisample(target);
    ir_value level = source(lookup, IR_SOURCE_LOD);
    return has_levels && level != IR_NONE ? level : ir_u32(lookup->b, 0);
}

/* Of the axes, and then of the layers. */
static uint32_t size_count(const kernel_lookup *lookup) {
    return lookup->axes + kernel_target_is_array(lookup->key->target);
}

/* Gives `index` where it is below `count`, and elsewhere zero, with `*inside` cleared. */
static ir_value keep_below(ir_builder *b, ir_value index, ir_value count, ir_value *inside) {
    ir_value is_below = ir_ult(b, index, count);
    *inside = ir_iand(b, *inside, is_below);
    return ir_select(b, is_below, index, ir_u32(b, 0));
}

/* What lies outside the texture reads as a texel of zeros (§11.1.3.2). */
static void emit_fetch(kernel_lookup *lookup, ir_value results[4]) {
    ir_builder *b = lookup->b;
    ir_value inside = ir_bool(b, true), zero = ir_u32(b, 0);
    ir_value level_index = given_level(lookup);
    uint64_t constant;
    kernel_level_sharing sharing =
        ir_match_constant(b, level_index, &constant) ? KERNEL_LEVEL_UNIFORM : KERNEL_LEVEL_BY_LANE;
    if (level_index != zero)
        level_index = keep_below(b, level_index, KERNEL_TEXTURE_FIELD(lookup, IR_I32, level_count), &inside);

    ir_value index[3] = {IR_NONE};
    for (uint32_t axis = 0; axis < size_count(lookup); axis++) {
        ir_value coord = source(lookup, IR_SOURCE_COORD + axis), offset = source(lookup, IR_SOURCE_OFFSET + axis);
        if (axis < lookup->axes && offset != IR_NONE)
            coord = ir_iadd(b, coord, offset);
        index[axis == lookup->axes ? 2 : axis] =
            keep_below(b, coord, kernel_emit_level_size(lookup, level_index, axis), &inside);
    }
    lookup->slice = index[2];
    kernel_lane_level level = kernel_emit_level(lookup, level_index, sharing);
    if (kernel_target_is_multisample(lookup->key->target)) {
        ir_value samples = KERNEL_TEXTURE_FIELD(lookup, IR_I32, samples);
        ir_value sample = keep_below(b, source(lookup, IR_SOURCE_LOD), samples, &inside);
        ir_type type = kernel_offset_type(lookup->key);
        sample = ir_convert_unsigned(b, type, sample);
        level.offset = ir_iadd(b, level.offset, ir_imul(b, sample, KERNEL_TEXTURE_FIELD(lookup, type, sample_stride)));
        level.is_uniform = false;
    }

    ir_value words[4], rgba[4];
    kernel_emit_texel_load(lookup, &level, index, words);
    for (uint32_t i = 0; i < kernel_texel_words(&lookup->key->layout); i++)
        words[i] = ir_select(b, inside, words[i], zero);
    kernel_emit_texel_value(lookup, words, rgba);
    swizzle_results(lookup, rgba, results);
}

static void emit_operation(kernel_lookup *lookup, ir_value results[4]) {
    switch ((ir_texture_op)lookup->intrinsic->mode) {
    case IR_TEXTURE_SAMPLE:
    case IR_TEXTURE_SAMPLE_LOD:
    case IR_TEXTURE_SAMPLE_GRAD:
        emit_sample(lookup, results);
        break;
    case IR_TEXTURE_FETCH:
        emit_fetch(lookup, results);
        break;
    case IR_TEXTURE_GATHER:
        emit_gather(lookup, results);
        break;
    case IR_TEXTURE_SIZE:
        for (uint32_t axis = 0; axis < size_count(lookup); axis++)
            results[axis] = kernel_emit_level_size(lookup, given_level(lookup), axis);
        break;
    case IR_TEXTURE_LEVELS:
        results[0] = KERNEL_TEXTURE_FIELD(lookup, IR_I32, level_count);
        break;
    case IR_TEXTURE_SAMPLES:
        results[0] = KERNEL_TEXTURE_FIELD(lookup, IR_I32, samples);
        break;
    case IR_TEXTURE_QUERY_LOD:
        kernel_emit_lod_query(lookup, results);
        break;
    }
}

/* §11.1.3.5: every texel of an incomplete texture is (0, 0, 0, 1). Its size is zero. */
static void emit_incomplete(ir_builder *b, const ir_intrinsic *intrinsic, ir_value results[4]) {
    ir_value one = intrinsic->type == IR_F32 ? ir_f32(b, 1) : ir_u32(b, 1);
    if (intrinsic->mode <= IR_TEXTURE_FETCH)
        results[3] = one;
    for (uint32_t i = 0; intrinsic->mode == IR_TEXTURE_GATHER && intrinsic->component == 3 && i < 4; i++)
        results[i] = one;
}

void kernel_emit_texture(ir_builder *b, const kernel_texture_key *key, ir_value texture, const ir_intrinsic *intrinsic,
                         ir_value *results) {
    ir_value zero = ir_constant(b, intrinsic->type, 0);
    ir_value values[4] = {zero, zero, zero, zero};
    if (key->layout.size_bytes && key->target == intrinsic->target) {
        kernel_lookup lookup = {b, key, texture, intrinsic, kernel_target_axes(key->target)};
        emit_operation(&lookup, values);
    } else {
        emit_incomplete(b, intrinsic, values);
    }
    /* A sampler of the wrong kind for the format gets the bits as they are. */
    for (uint32_t i = 0; i < intrinsic->result_count; i++)
        results[i] =
            ir_type_of(b, values[i]) == intrinsic->type ? values[i] : ir_bitcast(b, intrinsic->type, values[i]);
}
