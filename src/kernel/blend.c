#include "kernel/blend.h"

#include "ir/math.h"
#include "kernel/convert.h"

enum { ALPHA = 3, COLOR_COMPONENTS = 0x7, ALL_COMPONENTS = 0xf, LOGIC_COPY = 3 };

static const kernel_blend_equation REPLACE = {KERNEL_BLEND_ADD, KERNEL_FACTOR_ONE, KERNEL_FACTOR_ZERO};

static bool is_unsigned_fraction(const format_layout *layout) {
    return layout->encoding == FORMAT_UNORM || layout->encoding == FORMAT_SRGB;
}

static uint8_t factor_term(uint8_t factor) {
    return factor & ~KERNEL_FACTOR_ONE_MINUS;
}

static bool equation_replaces(kernel_blend_equation equation) {
    return memcmp(&equation, &REPLACE, sizeof equation) == 0;
}

/* Normalising */

static uint8_t factor_for_alpha(uint8_t factor) {
    switch (factor_term(factor)) {
    case KERNEL_FACTOR_SRC_COLOR:
    case KERNEL_FACTOR_DST_COLOR:
    case KERNEL_FACTOR_CONSTANT_COLOR:
    case KERNEL_FACTOR_SRC1_COLOR:
        return factor + (KERNEL_FACTOR_SRC_ALPHA - KERNEL_FACTOR_SRC_COLOR);
    case KERNEL_FACTOR_SRC_ALPHA_SATURATE:
        return KERNEL_FACTOR_ONE;
    default:
        return factor;
    }
}

static uint8_t factor_for_layout(uint8_t factor, const format_layout *layout) {
    if (layout->swizzle[ALPHA] != FORMAT_ONE)
        return factor;
    if (factor_term(factor) == KERNEL_FACTOR_DST_ALPHA)
        return factor == KERNEL_FACTOR_DST_ALPHA ? KERNEL_FACTOR_ONE : KERNEL_FACTOR_ZERO;
    if (factor == KERNEL_FACTOR_SRC_ALPHA_SATURATE && is_unsigned_fraction(layout))
        return KERNEL_FACTOR_ZERO;
    return factor;
}

static kernel_blend_equation normalize_equation(kernel_blend_equation equation, const format_layout *layout) {
    if (equation.op >= KERNEL_BLEND_MIN)
        return (kernel_blend_equation){equation.op, KERNEL_FACTOR_ONE, KERNEL_FACTOR_ONE};
    return (kernel_blend_equation){equation.op, factor_for_layout(equation.src_factor, layout),
                                   factor_for_layout(equation.dst_factor, layout)};
}

kernel_blend kernel_blend_normalize(const kernel_blend *blend, const format_layout *layout) {
    uint32_t stored = format_stored_components(layout);
    uint32_t written = blend->write_mask & stored;
    if (!written)
        return (kernel_blend){0};
    kernel_blend result = {.write_mask = written == stored ? ALL_COMPONENTS : written};

    /* §17.3.9: a logic op turns blending off, even for the float and sRGB buffers that it leaves alone. */
    if (blend->logic) {
        bool applies = layout->encoding != FORMAT_FLOAT && layout->encoding != FORMAT_SRGB;
        result.logic = applies && blend->logic_op != LOGIC_COPY;
        result.logic_op = result.logic ? blend->logic_op : 0;
        return result;
    }
    if (!blend->blend || format_is_integer(layout))
        return result;

    kernel_blend_equation alpha = {blend->alpha.op, factor_for_alpha(blend->alpha.src_factor),
                                   factor_for_alpha(blend->alpha.dst_factor)};
    kernel_blend_equation rgb = written & COLOR_COMPONENTS ? normalize_equation(blend->rgb, layout) : REPLACE;
    alpha = written >> ALPHA ? normalize_equation(alpha, layout) : REPLACE;
    if (!equation_replaces(rgb) || !equation_replaces(alpha)) {
        result.blend = true;
        result.rgb = rgb;
        result.alpha = alpha;
    }
    return result;
}

static bool factor_reads_target(uint8_t factor) {
    uint8_t term = factor_term(factor);
    return term == KERNEL_FACTOR_DST_COLOR || term == KERNEL_FACTOR_DST_ALPHA ||
           term == KERNEL_FACTOR_SRC_ALPHA_SATURATE;
}

static bool equation_reads_target(kernel_blend_equation equation) {
    return equation.dst_factor != KERNEL_FACTOR_ZERO || factor_reads_target(equation.src_factor);
}

static bool equations_read_target(const kernel_blend *blend) {
    return blend->blend && (equation_reads_target(blend->rgb) || equation_reads_target(blend->alpha));
}

bool kernel_blend_reads_target(const kernel_blend *normalized, const format_layout *layout) {
    return normalized->write_mask != ALL_COMPONENTS || normalized->logic || equations_read_target(normalized);
}

/* Blending */

typedef struct {
    ir_builder *b;
    const format_layout *layout;
    const kernel_blend_inputs *inputs;
    ir_value target[4];
} blender;

/* §17.3.6.1: for a fixed-point buffer, colours are first clamped to its range. */
static ir_value in_range(const blender *bl, ir_value value) {
    return kernel_emit_clamp_to_format(bl->b, bl->layout, 0, value);
}

/* For a signed buffer this can reach 2. GPUs do not clamp it again, so neither do we. */
static ir_value one_minus(const blender *bl, ir_value value) {
    return ir_fsub(bl->b, ir_f32(bl->b, 1), value);
}

static ir_value emit_term(const blender *bl, uint8_t term, uint32_t component) {
    const kernel_blend_inputs *inputs = bl->inputs;
    switch (term) {
    case KERNEL_FACTOR_SRC_COLOR:
        return in_range(bl, inputs->color[component]);
    case KERNEL_FACTOR_DST_COLOR:
        return bl->target[component];
    case KERNEL_FACTOR_CONSTANT_COLOR:
        return in_range(bl, inputs->constant[component]);
    case KERNEL_FACTOR_SRC1_COLOR:
        return in_range(bl, inputs->second_color[component]);
    case KERNEL_FACTOR_SRC_ALPHA_SATURATE: {
        ir_value room = one_minus(bl, bl->target[ALPHA]);
        return ir_fmin(bl->b, in_range(bl, inputs->color[ALPHA]), room);
    }
    default: /* each alpha factor follows its colour factor */
        return emit_term(bl, term - 1, ALPHA);
    }
}

/* IR_NONE for a factor of one. `factor` is not zero. */
static ir_value emit_factor(const blender *bl, uint8_t factor, uint32_t component) {
    if (factor == KERNEL_FACTOR_ONE)
        return IR_NONE;
    ir_value term = emit_term(bl, factor_term(factor), component);
    return factor & KERNEL_FACTOR_ONE_MINUS ? one_minus(bl, term) : term;
}

/* sum + value * factor, where IR_NONE is an empty sum. A factor of zero drops even an infinite value. */
static ir_value add_weighted(const blender *bl, ir_value sum, ir_value value, uint8_t factor, uint32_t component) {
    if (factor == KERNEL_FACTOR_ZERO)
        return sum;
    ir_value weight = emit_factor(bl, factor, component);
    if (sum == IR_NONE)
        return weight == IR_NONE ? value : ir_fmul(bl->b, value, weight);
    return weight == IR_NONE ? ir_fadd(bl->b, value, sum) : ir_ffma(bl->b, value, weight, sum);
}

/* Whether the sum of two weighted values in [0, 1] is sure to be at most 1. */
static bool sum_stays_in_range(kernel_blend_equation equation) {
    return (equation.src_factor ^ equation.dst_factor) == KERNEL_FACTOR_ONE_MINUS ||
           equation.src_factor == KERNEL_FACTOR_ZERO || equation.dst_factor == KERNEL_FACTOR_ZERO;
}

/* The result is in the format's range. */
static ir_value emit_equation(const blender *bl, kernel_blend_equation equation, uint32_t component) {
    ir_builder *b = bl->b;
    ir_value sources[4];
    for (uint32_t c = 0; c < 4; c++)
        sources[c] = in_range(bl, bl->inputs->color[c]);
    if (equation.op > KERNEL_BLEND_MAX)
        return in_range(bl, kernel_emit_advanced_blend(b, equation.op, sources, bl->target, component));
    ir_value source = sources[component];
    ir_value target = bl->target[component];
    if (equation.op == KERNEL_BLEND_MIN)
        return ir_fmin(b, source, target);
    if (equation.op == KERNEL_BLEND_MAX)
        return ir_fmax(b, source, target);
    if (equation.op == KERNEL_BLEND_SUBTRACT && equation.dst_factor != KERNEL_FACTOR_ZERO)
        target = ir_fneg(b, target);
    if (equation.op == KERNEL_BLEND_REVERSE_SUBTRACT)
        source = ir_fneg(b, source);

    ir_value sum = add_weighted(bl, IR_NONE, source, equation.src_factor, component);
    sum = add_weighted(bl, sum, target, equation.dst_factor, component);
    if (sum == IR_NONE)
        return ir_f32(b, 0);
    if (equation.op != KERNEL_BLEND_ADD || !is_unsigned_fraction(bl->layout))
        return in_range(bl, sum);
    return sum_stays_in_range(equation) ? sum : ir_fmin(b, sum, ir_f32(b, 1));
}

/* Blending in fixed point. The usual equations add a source term to a scaled target. Where the target is four bytes,
 * these stay in 16-bit halves as 8.8 numbers, two to a word, which is right to about a hundredth of a step. */

static bool adds_scaled_target(kernel_blend_equation equation) {
    return equation.op == KERNEL_BLEND_ADD && !factor_reads_target(equation.src_factor) &&
           !factor_reads_target(equation.dst_factor);
}

static bool suits_fixed_point(const kernel_blend *blend, const format_layout *layout) {
    for (uint32_t channel = 0; channel < 4; channel++)
        if (layout->bits[channel] && layout->shift[channel] != 8 * channel)
            return false;
    return format_is_unorm8(layout) && layout->size_bytes == 4 && equations_read_target(blend) &&
           adds_scaled_target(blend->rgb) && adds_scaled_target(blend->alpha);
}

/* value * scale + offset, rounded. */
typedef struct {
    ir_value value, scale;
    uint32_t offset;
} fixed_term;

/* Floats from 2^23 on are whole numbers, so the low 16 bits of this sum are the term's. */
static ir_value round_term(ir_builder *b, fixed_term term, uint32_t extra) {
    ir_value sum = ir_ffma(b, term.value, term.scale, ir_f32(b, 0x1p23f + (float)(term.offset + extra)));
    return ir_bitcast(b, IR_I32, sum);
}

static ir_value join_terms(ir_builder *b, fixed_term low, fixed_term high) {
    ir_value low_bits = round_term(b, low, 0);
    if (memcmp(&low, &high, sizeof low) == 0)
        return ir_shuffle_bytes(b, low_bits, 0x01000100);
    /* The upper half is raised by just what cancels the exponent that the lower one brings along. */
    ir_value high_bits = round_term(b, high, 0x10000 - (util_float_bits(0x1p23f) >> 16));
    return ir_iadd(b, low_bits, ir_shl(b, high_bits, ir_u32(b, 16)));
}

static ir_value factor_value(const blender *bl, uint8_t factor, uint32_t component) {
    if (factor_term(factor) == KERNEL_FACTOR_ZERO)
        return ir_f32(bl->b, factor == KERNEL_FACTOR_ONE);
    return emit_factor(bl, factor, component);
}

/* The source term, with the half step that rounds the result, and the target's weight as a 16-bit fraction. */
static void find_terms(const blender *bl, const kernel_blend *blend, uint32_t channel, fixed_term *source,
                       fixed_term *weight) {
    enum { HALF_STEP = 128 };
    ir_builder *b = bl->b;
    int component = format_stored_component(bl->layout, channel);
    kernel_blend_equation equation = component == ALPHA ? blend->alpha : blend->rgb;
    ir_value full = ir_f32(b, UINT8_MAX << 8);
    if (component < 0) {
        *source = (fixed_term){ir_f32(b, bl->layout->bits[channel] != 0), full};
        *weight = (fixed_term){ir_f32(b, 0), full};
        return;
    }
    ir_value scale = ir_fmul(b, factor_value(bl, equation.src_factor, component), full);
    *source = (fixed_term){in_range(bl, bl->inputs->color[component]), scale, HALF_STEP};
    bool inverts = equation.dst_factor & KERNEL_FACTOR_ONE_MINUS;
    weight->value = factor_value(bl, factor_term(equation.dst_factor), component);
    weight->scale = ir_f32(b, inverts ? -UINT16_MAX : UINT16_MAX);
    weight->offset = inverts ? UINT16_MAX : 0;
}

static ir_value emit_fixed_point(const blender *bl, const kernel_blend *blend) {
    ir_builder *b = bl->b;
    fixed_term sources[4], weights[4];
    for (uint32_t channel = 0; channel < 4; channel++)
        find_terms(bl, blend, channel, &sources[channel], &weights[channel]);
    ir_value high_bytes = ir_u32(b, 0xff00ff00), eight = ir_u32(b, 8), sums[2];
    for (uint32_t odd = 0; odd < 2; odd++) {
        ir_value stored = bl->inputs->stored[0];
        ir_value target = odd ? ir_iand(b, stored, high_bytes) : ir_shl_16x2(b, stored, eight);
        ir_value weight = join_terms(b, weights[odd], weights[odd + 2]);
        if (weight != ir_u32(b, UINT32_MAX))
            target = ir_umul_high_16x2(b, target, weight);
        sums[odd] = ir_uadd_saturate_16x2(b, target, join_terms(b, sources[odd], sources[odd + 2]));
    }
    ir_value even_bytes = ir_ushr_16x2(b, sums[0], eight);
    return ir_ior(b, even_bytes, ir_iand(b, sums[1], high_bytes));
}

static void emit_equations(ir_builder *b, const kernel_blend *blend, const format_layout *layout,
                           const kernel_blend_inputs *inputs, ir_value *words) {
    blender bl = {b, layout, inputs};
    if (suits_fixed_point(blend, layout)) {
        words[0] = emit_fixed_point(&bl, blend);
        return;
    }
    if (equations_read_target(blend))
        kernel_emit_unpack(b, layout, inputs->stored, bl.target);
    ir_value blended[4] = {IR_NONE};
    UTIL_FOR_EACH_BIT(component, format_stored_components(layout)) {
        blended[component] = emit_equation(&bl, component == ALPHA ? blend->alpha : blend->rgb, component);
    }
    kernel_emit_pack_in_range(b, layout, blended, words);
}

/* Logic ops and masks */

/* Bit 0 of `table` is the result where the target's bit is set, and bit 1 where it is clear. */
static ir_value function_of_target(ir_builder *b, uint32_t table, ir_value target) {
    if (table == 0 || table == 3)
        return ir_u32(b, table ? UINT32_MAX : 0);
    return table == 1 ? target : ir_inot(b, target);
}

static ir_value merge_bits(ir_builder *b, ir_value mask, ir_value where_set, ir_value where_clear) {
    ir_value difference = ir_ixor(b, where_set, where_clear);
    return ir_ixor(b, where_clear, ir_iand(b, difference, mask));
}

static ir_value emit_logic_op(ir_builder *b, uint32_t table, ir_value source, ir_value target) {
    ir_value where_set = function_of_target(b, table & 3, target);
    ir_value where_clear = function_of_target(b, table >> 2, target);
    return merge_bits(b, source, where_set, where_clear);
}

void kernel_emit_blend(ir_builder *b, const kernel_blend *normalized, const format_layout *layout,
                       const kernel_blend_inputs *inputs, ir_value *words) {
    if (normalized->blend)
        emit_equations(b, normalized, layout, inputs, words);
    else
        kernel_emit_pack(b, layout, inputs->color, words);
    if (normalized->write_mask == ALL_COMPONENTS && !normalized->logic)
        return;

    uint32_t written[FORMAT_MAX_WORDS];
    format_texel_mask(layout, normalized->write_mask, UINT32_MAX, written);
    for (uint32_t i = 0; i < kernel_texel_words(layout); i++) {
        if (normalized->logic)
            words[i] = emit_logic_op(b, normalized->logic_op, words[i], inputs->stored[i]);
        if (written[i] != UINT32_MAX)
            words[i] = merge_bits(b, ir_u32(b, written[i]), words[i], inputs->stored[i]);
    }
}
