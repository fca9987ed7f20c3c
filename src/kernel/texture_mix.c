/* Mixing the texels of one level (GL 4.6 §8.14.2, §8.23 and §8.24).
 *
 * Most textures have 8-bit channels. Those are mixed in 8.8 fixed point, two channels to a word, and become floats only
 * at the end. Everything else is unpacked texel by texel and mixed as floats. */
#include "kernel/texture_stages.h"

#include "ir/math.h"

enum { WEIGHT_ONE = 1 << KERNEL_SUBTEXEL_BITS, NO_BYTE = 0x80 };

static bool is_srgb(const kernel_lookup *lookup) {
    return lookup->key->layout.encoding == FORMAT_SRGB;
}

static bool mixes(const kernel_lookup *lookup) {
    return kernel_mixes_texels(lookup->key) || lookup->key->mip_filter == KERNEL_FILTER_LINEAR;
}

bool kernel_mixes_in_fixed_point(const kernel_lookup *lookup) {
    format_layout bytes = format_without_srgb(&lookup->key->layout);
    return mixes(lookup) && format_is_unorm8(&bytes) && !kernel_compares(lookup);
}

bool kernel_pairs_texels(const kernel_lookup *lookup) {
    const format_layout *layout = &lookup->key->layout;
    return layout->encoding == FORMAT_UNORM && layout->size_bytes <= 2 && layout->bits[0] == 8 * layout->size_bytes &&
           !kernel_compares(lookup) && lookup->intrinsic->mode != IR_TEXTURE_GATHER;
}

/* Depth comparison */

static ir_value compare_values(ir_builder *b, kernel_compare compare, ir_value x, ir_value y) {
    bool is_float = ir_type_of(b, x) == IR_F32;
    switch (compare) {
    case KERNEL_LESS:
        return is_float ? ir_flt(b, x, y) : ir_slt(b, x, y);
    case KERNEL_LESS_EQUAL:
        return is_float ? ir_fle(b, x, y) : ir_sle(b, x, y);
    case KERNEL_EQUAL:
        return is_float ? ir_feq(b, x, y) : ir_ieq(b, x, y);
    case KERNEL_NOT_EQUAL:
        return is_float ? ir_fne(b, x, y) : ir_ine(b, x, y);
    case KERNEL_GREATER:
        return compare_values(b, KERNEL_LESS, y, x);
    case KERNEL_GREATER_EQUAL:
        return compare_values(b, KERNEL_LESS_EQUAL, y, x);
    default:
        return ir_bool(b, compare == KERNEL_ALWAYS);
    }
}

/* For a fixed-point depth the reference is rounded once, as the depth test would, so no texel needs unpacking. */
static ir_value compare_texel(const kernel_lookup *lookup, const ir_value *words) {
    ir_builder *b = lookup->b;
    const format_layout *layout = &lookup->key->layout;
    ir_value reference[4] = {lookup->intrinsic->sources[IR_SOURCE_REFERENCE]}, depth[4];
    if (layout->encoding == FORMAT_UNORM && layout->swizzle[0] == FORMAT_X && layout->bits[0] <= 24) {
        ir_value code;
        kernel_emit_pack(b, layout, reference, &code);
        reference[0] = code;
        depth[0] = kernel_emit_unsigned_field(b, words[0], 0, layout->bits[0]);
    } else {
        kernel_emit_unpack(b, layout, words, depth);
    }
    ir_value passes = compare_values(b, lookup->key->compare, reference[0], depth[0]);
    ir_value one = ir_f32(b, 1);
    return ir_select(b, passes, one, ir_f32(b, 0));
}

/* Mixtures */

static kernel_mixture unpack_floats(const kernel_lookup *lookup, const ir_value *words) {
    const format_layout *layout = &lookup->key->layout;
    kernel_mixture texel = {{IR_NONE}};
    ir_value rgba[4];
    if (kernel_compares(lookup))
        rgba[0] = rgba[1] = rgba[2] = rgba[3] = compare_texel(lookup, words);
    else
        kernel_emit_unpack(lookup->b, layout, words, rgba);
    UTIL_FOR_EACH_BIT(c, format_stored_components(layout)) {
        texel.parts[c] = rgba[c];
    }
    return texel;
}

static uint32_t fixed_part_count(const format_layout *layout) {
    return layout->size_bytes > 2 ? 2 : 1;
}

/* Each byte goes to the low end of its half, or with `shift` 8 to the high end, where it is an 8.8 number. */
static kernel_mixture spread_bytes(const kernel_lookup *lookup, ir_value word, uint32_t shift) {
    ir_builder *b = lookup->b;
    uint32_t count = fixed_part_count(&lookup->key->layout);
    kernel_mixture texel = {{IR_NONE}};
    for (uint32_t part = 0; part < count; part++) {
        uint32_t picked = (part | (part + count) << 16) << shift;
        uint32_t cleared = (NO_BYTE * 0x01000100u) >> shift;
        if (count == 2 && part * 8 == shift) /* the bytes are in place already */
            texel.parts[part] = ir_iand(b, word, ir_u32(b, 0x00ff00ffu << shift));
        else
            texel.parts[part] = ir_shuffle_bytes(b, word, picked | cleared);
    }
    return texel;
}

static kernel_mixture linearize_bytes(const kernel_lookup *lookup, ir_value word) {
    const format_layout *layout = &lookup->key->layout;
    kernel_mixture texel = {{IR_NONE}};
    kernel_emit_srgb_to_fixed(lookup->b, layout, word, fixed_part_count(layout), texel.parts);
    return texel;
}

static kernel_mixture unpack_texel(const kernel_lookup *lookup, const ir_value *words) {
    if (!kernel_mixes_in_fixed_point(lookup))
        return unpack_floats(lookup, words);
    return is_srgb(lookup) ? linearize_bytes(lookup, words[0]) : spread_bytes(lookup, words[0], 8);
}

/* Two texels of one channel. Bytes give an 8.8 number, and shorts a float that still lacks finish_shorts. */
static kernel_mixture mix_pair(const kernel_lookup *lookup, ir_value pair, ir_value weight) {
    ir_builder *b = lookup->b;
    const format_layout *layout = &lookup->key->layout;
    ir_value share = ir_shuffle_bytes(b, weight, 0x80008000);
    ir_value weights = ir_mul_16x2(b, share, ir_u32(b, kernel_halves(UINT16_MAX, 1))); /* the first is negated */
    weights = ir_add_16x2(b, weights, ir_u32(b, WEIGHT_ONE));
    kernel_mixture mixed = {{IR_NONE}};
    if (layout->size_bytes == 1) {
        mixed.parts[0] = ir_dot_16x2(b, ir_shuffle_bytes(b, pair, 0x80018000), weights);
    } else {
        ir_value sum = ir_dot_16x2(b, ir_ixor(b, pair, ir_u32(b, 0x80008000)), weights);
        mixed.parts[format_stored_component(layout, FORMAT_X)] = ir_convert_signed(b, IR_F32, sum);
    }
    return mixed;
}

/* The dot product took them for signed. */
static kernel_mixture finish_shorts(const kernel_lookup *lookup, kernel_mixture value) {
    ir_builder *b = lookup->b;
    ir_value *part = &value.parts[format_stored_component(&lookup->key->layout, FORMAT_X)];
    ir_value sum = ir_fadd(b, *part, ir_f32(b, 0x8000 * WEIGHT_ONE));
    *part = ir_fmul(b, sum, ir_f32(b, 1.0f / (UINT16_MAX * WEIGHT_ONE)));
    return value;
}

/* The first mix of whole bytes is exact, and gives 8.8 numbers. */
static kernel_mixture mix_bytes(const kernel_lookup *lookup, ir_value first_word, ir_value second_word,
                                ir_value weight) {
    ir_builder *b = lookup->b;
    ir_value second_weight = ir_shuffle_bytes(b, weight, 0x80008000);
    ir_value first_weight = ir_sub_16x2(b, ir_u32(b, WEIGHT_ONE * 0x00010001), second_weight);
    kernel_mixture first = spread_bytes(lookup, first_word, 0);
    kernel_mixture second = spread_bytes(lookup, second_word, 0);
    for (uint32_t part = 0; part < 4 && first.parts[part] != IR_NONE; part++) {
        ir_value weighted = ir_mul_16x2(b, first.parts[part], first_weight);
        first.parts[part] = ir_add_16x2(b, weighted, ir_mul_16x2(b, second.parts[part], second_weight));
    }
    return first;
}

/* Both products round the same way, so equal values mix to exactly themselves. */
static ir_value mix_fixed(ir_builder *b, ir_value first, ir_value second, ir_value weight) {
    ir_value fraction = ir_shuffle_bytes(b, weight, 0x00800080);
    ir_value kept = ir_sub_16x2(b, first, ir_umul_high_16x2(b, first, fraction));
    return ir_add_16x2(b, kept, ir_umul_high_16x2(b, second, fraction));
}

static ir_value mix_floats(ir_builder *b, ir_value first, ir_value second, ir_value weight) {
    ir_value fraction = ir_convert_signed(b, IR_F32, ir_iand(b, weight, ir_u32(b, WEIGHT_ONE - 1)));
    return ir_flerp(b, first, second, ir_fmul(b, fraction, ir_f32(b, 1.0f / WEIGHT_ONE)));
}

kernel_mixture kernel_emit_mix(const kernel_lookup *lookup, kernel_mixture first, kernel_mixture second,
                               ir_value weight) {
    bool is_fixed = kernel_mixes_in_fixed_point(lookup);
    for (uint32_t part = 0; part < 4; part++) {
        ir_value from = first.parts[part], to = second.parts[part];
        if (from != IR_NONE)
            first.parts[part] =
                is_fixed ? mix_fixed(lookup->b, from, to, weight) : mix_floats(lookup->b, from, to, weight);
    }
    return first;
}

kernel_mixture kernel_emit_as_floats(const kernel_lookup *lookup, kernel_mixture fixed) {
    if (!mixes(lookup))
        return unpack_floats(lookup, fixed.parts);
    if (!kernel_mixes_in_fixed_point(lookup))
        return fixed;
    ir_builder *b = lookup->b;
    const format_layout *layout = &lookup->key->layout;
    uint32_t count = fixed_part_count(layout);
    kernel_mixture floats = {{IR_NONE}};
    UTIL_FOR_EACH_BIT(c, format_stored_components(layout)) {
        uint32_t byte = layout->shift[layout->swizzle[c]] / 8u;
        ir_value half = kernel_emit_unsigned_field(b, fixed.parts[byte % count], byte / count * 16, 16);
        ir_value number = ir_convert_signed(b, IR_F32, half);
        floats.parts[c] = ir_fmul(b, number, ir_f32(b, 1.0f / (UINT8_MAX * WEIGHT_ONE)));
    }
    return floats;
}

void kernel_emit_components(const kernel_lookup *lookup, kernel_mixture value, ir_value rgba[4]) {
    const format_layout *layout = &lookup->key->layout;
    ir_value channels[4] = {IR_NONE};
    UTIL_FOR_EACH_BIT(c, format_stored_components(layout)) {
        channels[layout->swizzle[c]] = value.parts[c];
    }
    for (uint32_t c = 0; c < 4; c++)
        rgba[c] = kernel_emit_swizzle(lookup->b, channels, layout->swizzle[c], format_is_integer(layout));
}

void kernel_emit_texel_value(const kernel_lookup *lookup, const ir_value *words, ir_value rgba[4]) {
    kernel_emit_components(lookup, unpack_floats(lookup, words), rgba);
}

static kernel_mixture_var new_var(ir_builder *b, ir_type type, uint32_t present) {
    kernel_mixture_var var = {.present = present};
    UTIL_FOR_EACH_BIT(part, present) {
        var.parts[part] = ir_new_var(b, type);
    }
    return var;
}

kernel_mixture_var kernel_new_floats_var(const kernel_lookup *lookup) {
    const format_layout *layout = &lookup->key->layout;
    return new_var(lookup->b, format_is_integer(layout) ? IR_I32 : IR_F32, format_stored_components(layout));
}

kernel_mixture_var kernel_new_mixture_var(const kernel_lookup *lookup) {
    const format_layout *layout = &lookup->key->layout;
    if (!mixes(lookup))
        return new_var(lookup->b, IR_I32, (1u << kernel_texel_words(layout)) - 1);
    if (kernel_mixes_in_fixed_point(lookup))
        return new_var(lookup->b, IR_I32, (1u << fixed_part_count(layout)) - 1);
    return kernel_new_floats_var(lookup);
}

void kernel_set_mixture(ir_builder *b, const kernel_mixture_var *var, kernel_mixture value) {
    UTIL_FOR_EACH_BIT(part, var->present) {
        ir_set(b, var->parts[part], value.parts[part]);
    }
}

kernel_mixture kernel_get_mixture(ir_builder *b, const kernel_mixture_var *var) {
    kernel_mixture value = {{IR_NONE}};
    UTIL_FOR_EACH_BIT(part, var->present) {
        value.parts[part] = ir_get(b, var->parts[part]);
    }
    return value;
}

/* One level */

static kernel_mixture mix_row(const kernel_lookup *lookup, const ir_value *first, const ir_value *second,
                              ir_value weight) {
    if (kernel_pairs_texels(lookup))
        return mix_pair(lookup, first[0], weight);
    if (kernel_mixes_in_fixed_point(lookup) && !is_srgb(lookup))
        return mix_bytes(lookup, first[0], second[0], weight);
    kernel_mixture left = unpack_texel(lookup, first);
    return kernel_emit_mix(lookup, left, unpack_texel(lookup, second), weight);
}

static kernel_mixture mix_footprint(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value snaps) {
    kernel_footprint footprint;
    kernel_emit_footprint(lookup, level, snaps, &footprint);
    uint32_t count = 1u << (lookup->axes - 1);
    kernel_mixture rows[4];
    for (size_t row = 0; row < count; row++)
        rows[row] = mix_row(lookup, footprint.words[2 * row], footprint.words[2 * row + 1], footprint.weights[0]);
    for (uint32_t axis = 1; axis < lookup->axes; axis++) {
        count /= 2;
        for (size_t i = 0; i < count; i++)
            rows[i] = kernel_emit_mix(lookup, rows[2 * i], rows[2 * i + 1], footprint.weights[axis]);
    }
    return kernel_pairs_texels(lookup) && !kernel_mixes_in_fixed_point(lookup) ? finish_shorts(lookup, rows[0])
                                                                               : rows[0];
}

/* Interfaces, video and post-processing draw pictures at their own size. Mixing then gives just the first texel. */
static bool may_hit_centers(const kernel_lookup *lookup) {
    const kernel_texture_key *key = lookup->key;
    return ir_expects_rows(lookup->b) && lookup->axes == 2 && lookup->face == IR_NONE &&
           !kernel_texture_needs_lod(key) && kernel_mixes_in_fixed_point(lookup) && !key->compression;
}

kernel_mixture kernel_emit_level_mixture(const kernel_lookup *lookup, const kernel_lane_level *level, ir_value snaps) {
    ir_builder *b = lookup->b;
    kernel_mixture texel = {{IR_NONE}};
    if (!kernel_mixes_texels(lookup->key)) {
        kernel_emit_nearest_texel(lookup, level, texel.parts);
        return mixes(lookup) ? unpack_texel(lookup, texel.parts) : texel;
    }
    if (!may_hit_centers(lookup))
        return mix_footprint(lookup, level, snaps);
    kernel_mixture_var result = kernel_new_mixture_var(lookup);
    ir_begin_if(b, kernel_emit_is_on_centers(lookup, level));
    kernel_emit_center_texel(lookup, level, texel.parts);
    kernel_set_mixture(b, &result, unpack_texel(lookup, texel.parts));
    ir_begin_else(b);
    kernel_set_mixture(b, &result, mix_footprint(lookup, level, snaps));
    ir_end_if(b);
    return kernel_get_mixture(b, &result);
}
