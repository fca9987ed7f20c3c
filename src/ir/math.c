/* Each function reduces its argument to a short interval and evaluates a minimax polynomial there. The error beside
 * each table is that of the polynomial; GLSL 4.60 §4.7.1 says what is allowed. */
#include "ir/math.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#define PI 3.14159265358979323846

/* Adding this to a float below 2^22 rounds it to an integer, which is then in the low bits of the sum. */
static const float ROUNDER = 0x1.8p23f;

static ir_value multiply_add(ir_builder *b, ir_value x, float factor, ir_value addend) {
    return ir_ffma(b, x, ir_f32(b, factor), addend);
}

static ir_value flip_sign(ir_builder *b, ir_value x, ir_value sign_bit) {
    return ir_bitcast(b, IR_F32, ir_ixor(b, ir_bitcast(b, IR_I32, x), sign_bit));
}

static ir_value sign_bit_of(ir_builder *b, ir_value x) {
    ir_value bits = ir_bitcast(b, IR_I32, x);
    return ir_iand(b, bits, ir_u32(b, 0x80000000));
}

static ir_value subtract_from(ir_builder *b, double constant, ir_value x) {
    return ir_fsub(b, ir_f32(b, (float)constant), x);
}

/* Unlike ir_fclamp, this keeps a NaN. */
static ir_value limit(ir_builder *b, ir_value x, float low, float high) {
    ir_value raised = ir_fmax(b, ir_f32(b, low), x);
    return ir_fmin(b, ir_f32(b, high), raised);
}

ir_value ir_fpolynomial(ir_builder *b, ir_value x, const float *coefficients, uint32_t count) {
    ir_value sum = ir_f32(b, coefficients[count - 1]);
    for (uint32_t i = count - 1; i-- > 0;)
        sum = ir_ffma(b, sum, x, ir_f32(b, coefficients[i]));
    return sum;
}

/* x + x^3 * P(x^2) */
static ir_value odd_series(ir_builder *b, ir_value x, const float *coefficients, uint32_t count) {
    ir_value square = ir_fmul(b, x, x);
    ir_value tail = ir_fpolynomial(b, square, coefficients, count);
    return ir_ffma(b, ir_fmul(b, x, square), tail, x);
}

ir_value ir_flerp(ir_builder *b, ir_value from, ir_value to, ir_value weight) {
    return ir_ffma(b, ir_fsub(b, to, from), weight, from);
}

ir_value ir_fclamp(ir_builder *b, ir_value x, float low, float high) {
    ir_value raised = ir_fmax(b, x, ir_f32(b, low));
    return ir_fmin(b, raised, ir_f32(b, high));
}

ir_value ir_fsaturate(ir_builder *b, ir_value x) {
    return ir_fclamp(b, x, 0, 1);
}

/* A reciprocal within 2^-25 of the true one gives exact quotients by itself. Any other is a sum of two floats, of one
 * sign so that infinity stays infinite. */
ir_value ir_fdiv_quickly(ir_builder *b, ir_value x, ir_value y) {
    uint64_t bits;
    if (ir_type_of(b, y) != IR_F32 || !ir_match_constant(b, y, &bits) || ir_match_constant(b, x, &(uint64_t){0}))
        return ir_fdiv(b, x, y);
    uint32_t exponent = bits >> 23 & 0xff, mantissa = (bits & 0x7fffff) | 0x800000;
    if (exponent < 127 - 32 || exponent > 127 + 32 || util_is_pow2(mantissa))
        return ir_fdiv(b, x, y);
    /* In integers, since the caller's floating-point mode is anything. */
    uint64_t digits = (uint64_t)(((unsigned __int128)1 << 71) / mantissa);
    ir_value unit = ir_constant(b, IR_F32, (bits & 0x80000000) | (127 + 127 - 24 - exponent) << 23);
    uint64_t rounded = (digits + (1 << 23)) >> 24;
    if (llabs((int64_t)(rounded * mantissa) - (INT64_C(1) << 47)) <= 1 << 22)
        return ir_fmul(b, x, ir_fmul(b, ir_f32(b, (float)rounded), unit));
    ir_value high = ir_fmul(b, ir_f32(b, (float)(digits >> 24)), unit);
    ir_value low = ir_fmul(b, ir_f32(b, (float)((digits & 0xffffff) | 1) * 0x1p-24f), unit);
    return ir_ffma(b, x, high, ir_fmul(b, x, low));
}

/* sin(x - half_turns * pi), negated if the integer in `rounded` is odd. */
static ir_value reduced_sine(ir_builder *b, ir_value x, ir_value half_turns, ir_value rounded) {
    static const float SERIES[] = {-0.166666597f, 0.0083330553f, -0.000198087815f, 2.6042e-06f}; /* 1e-7; reaches 1 */
    ir_value angle = multiply_add(b, half_turns, -(float)PI, x);
    angle = multiply_add(b, half_turns, (float)((float)PI - PI), angle);
    ir_value sine = odd_series(b, angle, SERIES, UTIL_COUNT(SERIES));
    ir_value parity = ir_bitcast(b, IR_I32, rounded);
    sine = flip_sign(b, sine, ir_shl(b, parity, ir_u32(b, 31)));
    return limit(b, sine, -1, 1); /* the reduction fails for huge angles, which hash functions do use */
}

ir_value ir_fsin(ir_builder *b, ir_value x) {
    ir_value rounded = multiply_add(b, x, (float)(1 / PI), ir_f32(b, ROUNDER));
    return reduced_sine(b, x, ir_fsub(b, rounded, ir_f32(b, ROUNDER)), rounded);
}

ir_value ir_fcos(ir_builder *b, ir_value x) {
    ir_value shifted = multiply_add(b, x, (float)(1 / PI), ir_f32(b, 0.5f));
    ir_value rounded = ir_fadd(b, shifted, ir_f32(b, ROUNDER));
    ir_value whole = ir_fsub(b, rounded, ir_f32(b, ROUNDER));
    return reduced_sine(b, x, ir_fsub(b, whole, ir_f32(b, 0.5f)), rounded);
}

/* asin |x| where |x| is at most a half. Beyond, `*is_steep`, it is half of acos |x|. */
static ir_value reduced_arcsine(ir_builder *b, ir_value x, ir_value *is_steep) {
    static const float SERIES[] = {0.16665563f, 0.0754093677f, 0.0400070958f, 0.0500110574f}; /* 1e-7 */
    ir_value magnitude = ir_fabs(b, x);
    *is_steep = ir_fgt(b, magnitude, ir_f32(b, 0.5f));
    ir_value haversine = multiply_add(b, magnitude, -0.5f, ir_f32(b, 0.5f));
    haversine = ir_fmax(b, ir_f32(b, 0), haversine); /* a dot product of unit vectors can round to above 1 */
    ir_value sine = ir_select(b, *is_steep, ir_fsqrt(b, haversine), magnitude);
    return odd_series(b, sine, SERIES, UTIL_COUNT(SERIES));
}

ir_value ir_fasin(ir_builder *b, ir_value x) {
    ir_value is_steep;
    ir_value angle = reduced_arcsine(b, x, &is_steep);
    ir_value steep = multiply_add(b, angle, -2, ir_f32(b, (float)(PI / 2)));
    angle = ir_select(b, is_steep, steep, angle);
    return flip_sign(b, angle, sign_bit_of(b, x));
}

ir_value ir_facos(ir_builder *b, ir_value x) {
    ir_value is_steep;
    ir_value angle = reduced_arcsine(b, x, &is_steep);
    ir_value steep = ir_fadd(b, angle, angle);
    angle = ir_select(b, is_steep, steep, subtract_from(b, PI / 2, angle));
    ir_value is_negative = ir_flt(b, x, ir_f32(b, 0));
    return ir_select(b, is_negative, subtract_from(b, PI, angle), angle);
}

ir_value ir_fatan2(ir_builder *b, ir_value y, ir_value x) {
    static const float SERIES[] = {-0.333284914f, 0.198978722f,  -0.135445684f,
                                   0.0848408639f, -0.037796542f, 0.00810630154f}; /* 7e-7 */
    ir_value rise = ir_fabs(b, y);
    ir_value run = ir_fabs(b, x);
    ir_value smaller = ir_fmin(b, rise, run);
    ir_value larger = ir_fmax(b, rise, run);
    larger = ir_fmax(b, ir_f32(b, FLT_MIN), larger); /* 0 / 0 is 0 */
    ir_value ratio = ir_fdiv(b, smaller, larger);
    ratio = ir_fmin(b, ratio, ir_f32(b, 1)); /* infinity / infinity is 1 */

    ir_value angle = odd_series(b, ratio, SERIES, UTIL_COUNT(SERIES));
    ir_value is_steep = ir_fgt(b, rise, run);
    angle = ir_select(b, is_steep, subtract_from(b, PI / 2, angle), angle);
    ir_value is_backward = ir_flt(b, x, ir_f32(b, 0));
    angle = ir_select(b, is_backward, subtract_from(b, PI, angle), angle);
    ir_value is_number = ir_feq(b, y, y); /* the sign of a NaN depends on the processor */
    return ir_select(b, is_number, flip_sign(b, angle, sign_bit_of(b, y)), angle);
}

ir_value ir_fexp2(ir_builder *b, ir_value x) {
    static const float SERIES[] = {1, 0.693151295f, 0.240164444f, 0.0557999164f, 0.00901702419f, 0.00186713284f};
    x = limit(b, x, -127, 128); /* whose exponent fields spell zero and infinity */
    ir_value whole = ir_ffloor(b, x);
    ir_value mantissa = ir_fpolynomial(b, ir_fsub(b, x, whole), SERIES, UTIL_COUNT(SERIES)); /* 8e-8 */
    ir_value biased = ir_bitcast(b, IR_I32, ir_fadd(b, whole, ir_f32(b, ROUNDER + 127)));
    ir_value power = ir_bitcast(b, IR_F32, ir_shl(b, biased, ir_u32(b, 23)));
    return ir_fmul(b, mantissa, power);
}

/* Gives `of_zero` for anything that is not positive. */
static ir_value finite_log2(ir_builder *b, ir_value x, float of_zero) {
    static const float SERIES[] = {1.4426949f,   -0.721352458f, 0.480931163f, -0.360263437f,
                                   0.286868811f, -0.248322919f, 0.235710114f, -0.149733499f}; /* 2e-7 */
    /* The mantissa is taken between sqrt(1/2) and sqrt(2), so that nothing cancels near x = 1. */
    ir_value bits = ir_bitcast(b, IR_I32, x);
    ir_value centered = ir_isub(b, bits, ir_u32(b, util_float_bits(0.70710678f)));
    ir_value exponent_bits = ir_iand(b, centered, ir_u32(b, 0xff800000));
    ir_value mantissa = ir_bitcast(b, IR_F32, ir_isub(b, bits, exponent_bits));
    ir_value excess = ir_fsub(b, mantissa, ir_f32(b, 1));
    ir_value exponent = ir_convert_signed(b, IR_F32, ir_sshr(b, centered, ir_u32(b, 23)));
    ir_value logarithm = ir_ffma(b, ir_fpolynomial(b, excess, SERIES, UTIL_COUNT(SERIES)), excess, exponent);
    ir_value is_positive = ir_fgt(b, x, ir_f32(b, 0));
    return ir_select(b, is_positive, logarithm, ir_f32(b, of_zero));
}

ir_value ir_flog2(ir_builder *b, ir_value x) {
    ir_value logarithm = finite_log2(b, x, -INFINITY);
    ir_value is_finite = ir_flt(b, x, ir_f32(b, INFINITY));
    return ir_select(b, is_finite, logarithm, x);
}

static ir_value whole_power(ir_builder *b, ir_value x, uint32_t exponent) {
    if (exponent <= 1)
        return exponent ? x : ir_f32(b, 1);
    ir_value root = whole_power(b, x, exponent / 2);
    ir_value square = ir_fmul(b, root, root);
    return exponent % 2 ? ir_fmul(b, square, x) : square;
}

ir_value ir_fpow(ir_builder *b, ir_value x, ir_value y) {
    enum { MAX_MULTIPLIED_POWER = 256 };
    uint64_t bits;
    if (ir_match_constant(b, y, &bits)) {
        float exponent = util_bits_float((uint32_t)bits);
        if (exponent >= 0 && exponent <= MAX_MULTIPLIED_POWER && exponent == (float)(uint32_t)exponent)
            return whole_power(b, x, (uint32_t)exponent);
        if (exponent == 0.5f)
            return ir_fsqrt(b, ir_fmax(b, x, ir_f32(b, 0)));
    }
    /* With a finite logarithm for zero, pow(0, 0) is 1, as lighting with no shininess needs. */
    return ir_fexp2(b, ir_fmul(b, finite_log2(b, x, -FLT_MAX), y));
}

ir_value ir_ddx(ir_builder *b, ir_value x) {
    ir_value right = ir_quad_swizzle(b, x, IR_QUAD(1, 1, 3, 3));
    return ir_fsub(b, right, ir_quad_swizzle(b, x, IR_QUAD(0, 0, 2, 2)));
}

ir_value ir_ddy(ir_builder *b, ir_value x) {
    ir_value above = ir_quad_swizzle(b, x, IR_QUAD(2, 3, 2, 3));
    return ir_fsub(b, above, ir_quad_swizzle(b, x, IR_QUAD(0, 1, 0, 1)));
}
