/* Mixing texels, levels and probes (GL 4.6 §8.14 and §8.23).
 *
 * Most textures have 8-bit channels. Those are mixed in 8.8 fixed point, two channels to a word, and become floats only
 * at the end. Everything else is unpacked texel by texel and mixed as floats. */
#include "kernel/texture_stages.h"

#include "ir/math.h"

enum { WEIGHT_ONE = 1 << KERNEL_SUBTEXEL_BITS, NO_BYTE = 0x80 };

/* In fixed point: the even bytes, then the odd ones. As floats: red to alpha, and IR_NONE for what is not stored. */
typedef struct {
    ir_value parts[4];
} mixture;

static bool compares(const kernel_lookup *lookup) {
    return lookup->key->compares && lookup->intrinsic->sources[IR_SOURCE_REFERENCE] != IR_NONE;
}

static bool uses_fixed_point(const kernel_lookup *lookup) {
    const kernel_texture_key *key = lookup->key;
    bool mixes = kernel_mixes_texels(key) || key->mip_filter == KERNEL_FILTER_LINEAR;
    return mixes && format_is_unorm8(&key->layout) && !compares(lookup);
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

static mixture unpack_floats(const kernel_lookup *lookup, const ir_value *words) {
    const format_layout *layout = &lookup->key->layout;
    mixture texel = {{IR_NONE}};
    ir_value rgba[4];
    if (compares(lookup))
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
static mixture spread_bytes(const kernel_lookup *lookup, ir_value word, uint32_t shift) {
    ir_builder *b = lookup->b;
    uint32_t count = fixed_part_count(&lookup->key->layout);
    mixture texel = {{IR_NONE}};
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

/* The first mix of whole bytes is exact, and gives 8.8 numbers. */
static mixture mix_bytes(const kernel_lookup *lookup, ir_value first_word, ir_value second_word, ir_value weight) {
    ir_builder *b = lookup->b;
    ir_value second_weight = ir_shuffle_bytes(b, weight, 0x80008000);
    ir_value first_weight = ir_sub_16x2(b, ir_u32(b, WEIGHT_ONE * 0x00010001), second_weight);
    mixture first = spread_bytes(lookup, first_word, 0);
    mixture second = spread_bytes(lookup, second_word, 0);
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

static mixture mix(const kernel_lookup *lookup, mixture first, mixture second, ir_value weight) {
    bool is_fixed = uses_fixed_point(lookup);
    for (uint32_t part = 0; part < 4; part++) {
        ir_value from = first.parts[part], to = second.parts[part];
        if (from != IR_NONE)
            first.parts[part] =
                is_fixed ? mix_fixed(lookup->b, from, to, weight) : mix_floats(lookup->b, from, to, weight);
    }
    return first;
}

static mixture fixed_to_floats(const kernel_lookup *lookup, mixture fixed) {
    ir_builder *b = lookup->b;
    const format_layout *layout = &lookup->key->layout;
    uint32_t count = fixed_part_count(layout);
    mixture floats = {{IR_NONE}};
    UTIL_FOR_EACH_BIT(c, format_stored_components(layout)) {
        uint32_t byte = layout->shift[layout->swizzle[c]] / 8u;
        ir_value half = kernel_emit_unsigned_field(b, fixed.parts[byte % count], byte / count * 16, 16);
        ir_value number = ir_convert_signed(b, IR_F32, half);
        floats.parts[c] = ir_fmul(b, number, ir_f32(b, 1.0f / (UINT8_MAX * WEIGHT_ONE)));
    }
    return floats;
}

static void expand_components(const kernel_lookup *lookup, mixture value, ir_value rgba[4]) {
    const format_layout *layout = &lookup->key->layout;
    ir_value channels[4] = {IR_NONE};
    UTIL_FOR_EACH_BIT(c, format_stored_components(layout)) {
        channels[layout->swizzle[c]] = value.parts[c];
    }
    for (uint32_t c = 0; c < 4; c++)
        rgba[c] = kernel_emit_swizzle(lookup->b, channels, layout->swizzle[c], format_is_integer(layout));
}

void kernel_emit_texel_value(const kernel_lookup *lookup, const ir_value *words, ir_value rgba[4]) {
    expand_components(lookup, unpack_floats(lookup, words), rgba);
}

/* A mixture that is carried out of a loop. */
typedef struct {
    ir_var parts[4];
    uint32_t present;
} mixture_var;

static mixture_var new_mixture_var(const kernel_lookup *lookup, bool is_fixed) {
    const format_layout *layout = &lookup->key->layout;
    mixture_var var = {.present = is_fixed ? (1u << fixed_part_count(layout)) - 1 : format_stored_components(layout)};
    UTIL_FOR_EACH_BIT(part, var.present) {
        ir_value zero = is_fixed ? ir_u32(lookup->b, 0) : ir_f32(lookup->b, 0);
        var.parts[part] = kernel_new_var_holding(lookup->b, zero);
    }
    return var;
}

static void set_mixture(ir_builder *b, const mixture_var *var, mixture value) {
    UTIL_FOR_EACH_BIT(part, var->present) {
        ir_set(b, var->parts[part], value.parts[part]);
    }
}

static mixture get_mixture(ir_builder *b, const mixture_var *var) {
    mixture value = {{IR_NONE}};
    UTIL_FOR_EACH_BIT(part, var->present) {
        value.parts[part] = ir_get(b, var->parts[part]);
    }
    return value;
}

/* One level */

static mixture filter_footprint(const kernel_lookup *lookup, const kernel_footprint *footprint) {
    uint32_t count = 1u << (lookup->axes - 1);
    mixture rows[4];
    for (size_t row = 0; row < count; row++) {
        const ir_value *first = footprint->words[2 * row], *second = footprint->words[2 * row + 1];
        if (uses_fixed_point(lookup)) {
            rows[row] = mix_bytes(lookup, first[0], second[0], footprint->weights[0]);
        } else {
            mixture left = unpack_floats(lookup, first);
            rows[row] = mix(lookup, left, unpack_floats(lookup, second), footprint->weights[0]);
        }
    }
    for (uint32_t axis = 1; axis < lookup->axes; axis++) {
        count /= 2;
        for (size_t i = 0; i < count; i++)
            rows[i] = mix(lookup, rows[2 * i], rows[2 * i + 1], footprint->weights[axis]);
    }
    return rows[0];
}

/* Where one of the two filters is nearest and the other linear, the linear code serves both. */
static ir_value lanes_taking_nearest(const kernel_lookup *lookup, const kernel_lod *lod) {
    const kernel_texture_key *key = lookup->key;
    if (key->min_filter == key->mag_filter)
        return IR_NONE;
    ir_value zero = ir_f32(lookup->b, 0);
    return key->min_filter == KERNEL_FILTER_NEAREST ? ir_fgt(lookup->b, lod->lod, zero)
                                                    : ir_fle(lookup->b, lod->lod, zero);
}

static mixture filter_level(const kernel_lookup *lookup, const kernel_lod *lod, ir_value level_index) {
    kernel_lane_level level = kernel_emit_level(lookup, level_index, lod->access);
    if (kernel_mixes_texels(lookup->key)) {
        kernel_footprint footprint;
        kernel_emit_footprint(lookup, &level, lanes_taking_nearest(lookup, lod), &footprint);
        return filter_footprint(lookup, &footprint);
    }
    ir_value words[4];
    kernel_emit_nearest_texel(lookup, &level, words);
    return uses_fixed_point(lookup) ? spread_bytes(lookup, words[0], 8) : unpack_floats(lookup, words);
}

/* Levels and probes */

/* A loop, so that the code for a level is there once. Its second round is skipped when no lane gives that any weight.
 */
static mixture filter_two_levels(const kernel_lookup *lookup, const kernel_lod *lod) {
    ir_builder *b = lookup->b;
    ir_value clamped = kernel_emit_clamped_lod(lookup, lod->lod);
    ir_value fixed = ir_f32_to_i32_rounded(b, ir_fmul(b, clamped, ir_f32(b, WEIGHT_ONE)));
    ir_value first_level = ir_ushr(b, fixed, ir_u32(b, KERNEL_SUBTEXEL_BITS));
    ir_value zero = ir_u32(b, 0);
    ir_value needs_second = ir_any(b, ir_sgt(b, ir_iand(b, fixed, ir_u32(b, WEIGHT_ONE - 1)), zero));

    mixture_var result = new_mixture_var(lookup, uses_fixed_point(lookup));
    ir_var round = kernel_new_var_holding(b, zero);
    ir_label loop = ir_begin_loop(b);
    ir_value step = ir_get(b, round);
    mixture level = filter_level(lookup, lod, ir_iadd(b, first_level, step));
    ir_begin_if(b, ir_ine(b, step, zero));
    set_mixture(b, &result, mix(lookup, get_mixture(b, &result), level, fixed));
    ir_leave(b, loop);
    ir_end_if(b);
    set_mixture(b, &result, level);
    ir_set(b, round, ir_u32(b, 1));
    ir_leave_if(b, ir_inot(b, needs_second), loop);
    ir_end_loop(b);
    return get_mixture(b, &result);
}

static mixture filter_probe(const kernel_lookup *lookup, const kernel_lod *lod) {
    ir_builder *b = lookup->b;
    mixture value;
    if (lookup->key->mip_filter == KERNEL_FILTER_LINEAR)
        value = filter_two_levels(lookup, lod);
    else if (lookup->key->mip_filter == KERNEL_FILTER_NEAREST)
        value = filter_level(lookup, lod, ir_f32_to_i32_truncated(b, kernel_emit_nearest_level(lookup, lod->lod)));
    else
        value = filter_level(lookup, lod, ir_u32(b, 0));
    return uses_fixed_point(lookup) ? fixed_to_floats(lookup, value) : value;
}

/* Each lane averages only its own number of probes, so its result does not depend on the lanes beside it. */
static mixture filter_probes(const kernel_lookup *lookup, const kernel_lod *lod) {
    ir_builder *b = lookup->b;
    ir_value zero = ir_f32(b, 0), one = ir_f32(b, 1);
    ir_value gaps = ir_fsub(b, lod->probes, one);
    ir_value middle = ir_fmul(b, gaps, ir_f32(b, 0.5f));
    ir_value spacing = ir_fdiv(b, one, ir_fmax(b, gaps, one));

    mixture_var total = new_mixture_var(lookup, false);
    ir_var counter = kernel_new_var_holding(b, zero);
    ir_label loop = ir_begin_loop(b);
    ir_value index = ir_get(b, counter);
    ir_value along = ir_fmul(b, ir_fsub(b, index, middle), spacing);
    kernel_lookup probe = *lookup;
    for (uint32_t axis = 0; axis < 2; axis++)
        probe.coords[axis] = ir_ffma(b, lod->spread[axis], along, lookup->coords[axis]);
    mixture value = filter_probe(&probe, lod), sum = get_mixture(b, &total);
    ir_value counts = ir_fle(b, index, gaps);
    UTIL_FOR_EACH_BIT(c, total.present) {
        sum.parts[c] = ir_fadd(b, sum.parts[c], ir_select(b, counts, value.parts[c], zero));
    }
    set_mixture(b, &total, sum);
    ir_set(b, counter, ir_fadd(b, index, one));
    ir_leave_if(b, ir_inot(b, ir_any(b, ir_flt(b, index, gaps))), loop);
    ir_end_loop(b);

    mixture mean = get_mixture(b, &total);
    UTIL_FOR_EACH_BIT(c, total.present) {
        mean.parts[c] = ir_fdiv(b, mean.parts[c], lod->probes);
    }
    return mean;
}

void kernel_emit_filtered_value(const kernel_lookup *lookup, ir_value rgba[4]) {
    kernel_lod lod = {IR_NONE};
    if (kernel_texture_needs_lod(lookup->key))
        lod = kernel_emit_lod(lookup);
    expand_components(lookup, lod.probes != IR_NONE ? filter_probes(lookup, &lod) : filter_probe(lookup, &lod), rgba);
}
