/* The advanced blend equations (OpenGL ES 3.2 §15.1.5). Colours are premultiplied. Where only one of source and target
 * covers the pixel, that one shows; where both do, a function of their plain colours. */
#include "kernel/blend.h"

#include "ir/math.h"

enum { ALPHA = 3 };

typedef struct {
    ir_value rgb[3];
} color;

static ir_value one_minus(ir_builder *b, ir_value x) {
    return ir_fsub(b, ir_f32(b, 1), x);
}

static ir_value is_at_most(ir_builder *b, ir_value x, float limit) {
    return ir_fle(b, x, ir_f32(b, limit));
}

/* One component at a time */

static ir_value screen(ir_builder *b, ir_value source, ir_value target) {
    return ir_ffma(b, source, one_minus(b, target), target);
}

static ir_value hard_light(ir_builder *b, ir_value source, ir_value target) {
    ir_value doubled = ir_fadd(b, source, source);
    ir_value darker = ir_fmul(b, doubled, target);
    ir_value lighter = screen(b, ir_fsub(b, doubled, ir_f32(b, 1)), target);
    return ir_select(b, is_at_most(b, source, 0.5f), darker, lighter);
}

static ir_value soft_light(ir_builder *b, ir_value source, ir_value target) {
    static const float NEAR_BLACK[] = {0, 3, -12, 16};
    ir_value darkening = ir_fmul(b, target, one_minus(b, target));
    ir_value steep = ir_fpolynomial(b, target, NEAR_BLACK, UTIL_COUNT(NEAR_BLACK));
    ir_value gentle = ir_fsub(b, ir_fsqrt(b, target), target);
    ir_value lightening = ir_select(b, is_at_most(b, target, 0.25f), steep, gentle);
    ir_value change = ir_select(b, is_at_most(b, source, 0.5f), darkening, lightening);
    ir_value two = ir_f32(b, 2);
    return ir_ffma(b, ir_ffma(b, source, two, ir_f32(b, -1)), change, target);
}

/* min(1, part / whole), which is 0 if there is no part, and otherwise 1 if there is no whole. */
static ir_value bounded_ratio(ir_builder *b, ir_value part, ir_value whole) {
    return ir_fsaturate(b, ir_fdiv(b, part, ir_fmax(b, whole, ir_f32(b, 0))));
}

static ir_value mix_components(ir_builder *b, kernel_blend_op op, ir_value source, ir_value target) {
    switch (op) {
    case KERNEL_BLEND_MULTIPLY:
        return ir_fmul(b, source, target);
    case KERNEL_BLEND_SCREEN:
        return screen(b, source, target);
    case KERNEL_BLEND_OVERLAY:
        return hard_light(b, target, source);
    case KERNEL_BLEND_DARKEN:
        return ir_fmin(b, source, target);
    case KERNEL_BLEND_LIGHTEN:
        return ir_fmax(b, source, target);
    case KERNEL_BLEND_COLOR_DODGE:
        return bounded_ratio(b, target, one_minus(b, source));
    case KERNEL_BLEND_COLOR_BURN:
        return one_minus(b, bounded_ratio(b, one_minus(b, target), source));
    case KERNEL_BLEND_HARD_LIGHT:
        return hard_light(b, source, target);
    case KERNEL_BLEND_SOFT_LIGHT:
        return soft_light(b, source, target);
    case KERNEL_BLEND_DIFFERENCE:
        return ir_fabs(b, ir_fsub(b, target, source));
    default: /* exclusion */
        return ir_flerp(b, target, one_minus(b, target), source);
    }
}

/* Hue, saturation and luminosity */

static ir_value least(ir_builder *b, color c) {
    return ir_fmin(b, ir_fmin(b, c.rgb[0], c.rgb[1]), c.rgb[2]);
}

static ir_value greatest(ir_builder *b, color c) {
    return ir_fmax(b, ir_fmax(b, c.rgb[0], c.rgb[1]), c.rgb[2]);
}

static ir_value saturation(ir_builder *b, color c) {
    ir_value low = least(b, c);
    return ir_fsub(b, greatest(b, c), low);
}

static ir_value luminosity(ir_builder *b, color c) {
    ir_value sum = ir_fmul(b, c.rgb[0], ir_f32(b, 0.30f));
    sum = ir_ffma(b, c.rgb[1], ir_f32(b, 0.59f), sum);
    return ir_ffma(b, c.rgb[2], ir_f32(b, 0.11f), sum);
}

/* The colour keeps its offsets from grey, shrunk as far as they must be for it to stay in [0, 1]. */
static color with_luminosity(ir_builder *b, color c, color model) {
    ir_value grey = luminosity(b, model);
    ir_value own = luminosity(b, c);
    for (uint32_t i = 0; i < 3; i++)
        c.rgb[i] = ir_fsub(b, c.rgb[i], own);
    ir_value room_below = bounded_ratio(b, grey, ir_fneg(b, least(b, c)));
    ir_value headroom = one_minus(b, grey);
    ir_value scale = ir_fmin(b, room_below, bounded_ratio(b, headroom, greatest(b, c)));
    for (uint32_t i = 0; i < 3; i++)
        c.rgb[i] = ir_ffma(b, c.rgb[i], scale, grey);
    return c;
}

static color with_saturation(ir_builder *b, color c, color model) {
    ir_value low = least(b, c);
    ir_value own = saturation(b, c);
    ir_value scale = ir_fdiv(b, saturation(b, model), own);
    ir_value is_grey = is_at_most(b, own, 0);
    scale = ir_select(b, is_grey, ir_f32(b, 0), scale);
    for (uint32_t i = 0; i < 3; i++)
        c.rgb[i] = ir_fmul(b, ir_fsub(b, c.rgb[i], low), scale);
    return c;
}

static ir_value mix_colors(ir_builder *b, kernel_blend_op op, color source, color target, uint32_t component) {
    switch (op) {
    case KERNEL_BLEND_HUE:
        return with_luminosity(b, with_saturation(b, source, target), target).rgb[component];
    case KERNEL_BLEND_SATURATION:
        return with_luminosity(b, with_saturation(b, target, source), target).rgb[component];
    case KERNEL_BLEND_COLOR:
        return with_luminosity(b, source, target).rgb[component];
    case KERNEL_BLEND_LUMINOSITY:
        return with_luminosity(b, target, source).rgb[component];
    default:
        return mix_components(b, op, source.rgb[component], target.rgb[component]);
    }
}

/* A true division, so that a component equal to its alpha gives exactly 1. */
static color without_alpha(ir_builder *b, const ir_value rgba[4]) {
    ir_value zero = ir_f32(b, 0);
    ir_value is_clear = ir_feq(b, rgba[ALPHA], zero);
    color c;
    for (uint32_t i = 0; i < 3; i++)
        c.rgb[i] = ir_select(b, is_clear, zero, ir_fdiv(b, rgba[i], rgba[ALPHA]));
    return c;
}

ir_value kernel_emit_advanced_blend(ir_builder *b, kernel_blend_op op, const ir_value source[4],
                                    const ir_value target[4], uint32_t component) {
    if (component == ALPHA)
        return screen(b, source[ALPHA], target[ALPHA]);
    color plain_source = without_alpha(b, source);
    color plain_target = without_alpha(b, target);
    ir_value both = ir_fmul(b, source[ALPHA], target[ALPHA]);
    ir_value sum = ir_fmul(b, mix_colors(b, op, plain_source, plain_target, component), both);
    sum = ir_ffma(b, plain_source.rgb[component], ir_fsub(b, source[ALPHA], both), sum);
    return ir_ffma(b, plain_target.rgb[component], ir_fsub(b, target[ALPHA], both), sum);
}
