/* GLSL 4.60 §8.1 to §8.3: angles, exponentials and the common functions. */
#include "glsl/builtin/shorthand.h"
#include "ir/math.h"

#include <math.h>

static ir_value number(const glsl_call *call, double value) {
    return glsl_emit_number(call->b, call->kind, value);
}

static ir_value scale(ir_builder *b, ir_value x, double factor) {
    return ir_fmul(b, x, ir_f32(b, (float)factor));
}

static ir_value emit_radians(ir_builder *b, ir_value x) {
    return scale(b, x, M_PI / 180);
}

static ir_value emit_degrees(ir_builder *b, ir_value x) {
    return scale(b, x, 180 / M_PI);
}

static ir_value emit_tan(ir_builder *b, ir_value x) {
    ir_value sine = ir_fsin(b, x);
    return ir_fdiv(b, sine, ir_fcos(b, x));
}

static ir_value emit_atan(ir_builder *b, ir_value x) {
    return ir_fatan2(b, x, ir_f32(b, 1));
}

static ir_value emit_exp(ir_builder *b, ir_value x) {
    return ir_fexp2(b, scale(b, x, M_LOG2E));
}

static ir_value emit_log(ir_builder *b, ir_value x) {
    return scale(b, ir_flog2(b, x), M_LN2);
}

static ir_value emit_sinh(ir_builder *b, ir_value x) {
    ir_value rising = emit_exp(b, x);
    return scale(b, ir_fsub(b, rising, emit_exp(b, ir_fneg(b, x))), 0.5);
}

static ir_value emit_cosh(ir_builder *b, ir_value x) {
    ir_value rising = emit_exp(b, x);
    return scale(b, ir_fadd(b, rising, emit_exp(b, ir_fneg(b, x))), 0.5);
}

/* Past 10 the result rounds to 1, and the quotient would soon be of two infinities. */
static ir_value emit_tanh(ir_builder *b, ir_value x) {
    ir_value one = ir_f32(b, 1);
    ir_value squared = ir_fexp2(b, scale(b, ir_fclamp(b, x, -10, 10), 2 * M_LOG2E));
    ir_value numerator = ir_fsub(b, squared, one);
    return ir_fdiv(b, numerator, ir_fadd(b, squared, one));
}

static ir_value log_of_sum_with_root(ir_builder *b, ir_value x, float addend) {
    return emit_log(b, ir_fadd(b, x, ir_fsqrt(b, ir_ffma(b, x, x, ir_f32(b, addend)))));
}

static ir_value emit_asinh(ir_builder *b, ir_value x) {
    ir_value magnitude = log_of_sum_with_root(b, ir_fabs(b, x), 1);
    ir_value is_negative = ir_flt(b, x, ir_f32(b, 0));
    return ir_select(b, is_negative, ir_fneg(b, magnitude), magnitude);
}

static ir_value emit_acosh(ir_builder *b, ir_value x) {
    return log_of_sum_with_root(b, x, -1);
}

static ir_value emit_atanh(ir_builder *b, ir_value x) {
    ir_value one = ir_f32(b, 1), numerator = ir_fadd(b, one, x);
    return scale(b, ir_flog2(b, ir_fdiv(b, numerator, ir_fsub(b, one, x))), M_LN2 / 2);
}

static ir_value emit_inverse_sqrt(const glsl_call *call, ir_value *x) {
    ir_value root = ir_fsqrt(call->b, x[0]);
    return ir_fdiv(call->b, number(call, 1), root);
}

static ir_value emit_sign(const glsl_call *call, ir_value *x) {
    ir_builder *b = call->b;
    ir_value zero = number(call, 0), one = number(call, 1), minus_one = number(call, -1);
    ir_value unless_positive =
        ir_select(b, glsl_emit_operator(b, GLSL_TOKEN_LESS, call->kind, x[0], zero), minus_one, zero);
    return ir_select(b, glsl_emit_operator(b, GLSL_TOKEN_GREATER, call->kind, x[0], zero), one, unless_positive);
}

static ir_value emit_fract(ir_builder *b, ir_value x) {
    return ir_fsub(b, x, ir_ffloor(b, x));
}

/* Where the quotient rounds up to a whole number the exact remainder is negative, so the product is rounded too, unless
 * the divisor has so few digits that there is nothing to round. */
static ir_value emit_mod(const glsl_call *call, ir_value *x) {
    ir_builder *b = call->b;
    ir_value times = ir_ffloor(b, glsl_emit_divide(call->l, x[0], x[1]));
    uint64_t bits;
    if (call->kind == IR_KIND_FLOAT && ir_match_constant(b, x[1], &bits) && !(bits & 0x3fff))
        return glsl_emit_multiply_add(call->l, times, ir_fneg(b, x[1]), x[0]);
    return ir_fsub(b, x[0], ir_fmul(b, x[1], times));
}

static ir_value emit_modf(const glsl_call *call, ir_value *x) {
    x[1] = ir_ftrunc(call->b, x[0]);
    return ir_fsub(call->b, x[0], x[1]);
}

/* As on GPUs, a NaN loses to a number. The IR gives its second source for NaN, so that one must be a number: one
 * that is known to be, or else the first, often a running minimum, bounded by the infinity which always loses. */
static ir_value pick_float(const glsl_call *call, ir_value (*pick)(ir_builder *, ir_value, ir_value), double loser,
                           ir_value *x) {
    if (ir_is_never_nan(call->b, x[1]))
        return pick(call->b, x[0], x[1]);
    return pick(call->b, x[1], pick(call->b, x[0], number(call, loser)));
}

ir_value glsl_emit_min(const glsl_call *call, ir_value *x) {
    if (glsl_kind_is_float(call->kind))
        return pick_float(call, ir_fmin, INFINITY, x);
    return (glsl_kind_is_signed(call->kind) ? ir_smin : ir_umin)(call->b, x[0], x[1]);
}

ir_value glsl_emit_max(const glsl_call *call, ir_value *x) {
    if (glsl_kind_is_float(call->kind))
        return pick_float(call, ir_fmax, -INFINITY, x);
    return (glsl_kind_is_signed(call->kind) ? ir_smax : ir_umax)(call->b, x[0], x[1]);
}

static ir_value emit_clamp(const glsl_call *call, ir_value *x) {
    if (glsl_kind_is_float(call->kind))
        return ir_fmin(call->b, ir_fmax(call->b, x[0], x[1]), x[2]);
    x[1] = glsl_emit_max(call, x);
    return glsl_emit_min(call, x + 1);
}

static ir_value emit_min3(const glsl_call *call, ir_value *x) {
    x[1] = glsl_emit_min(call, x);
    return glsl_emit_min(call, x + 1);
}

static ir_value emit_max3(const glsl_call *call, ir_value *x) {
    x[1] = glsl_emit_max(call, x);
    return glsl_emit_max(call, x + 1);
}

static ir_value emit_mid3(const glsl_call *call, ir_value *x) {
    ir_value low = glsl_emit_min(call, x), high = glsl_emit_max(call, x);
    return emit_clamp(call, (ir_value[]){x[2], low, high});
}

/* Exact at both ends. */
static ir_value emit_mix(const glsl_call *call, ir_value *x) {
    ir_value rest = glsl_emit_multiply_add(call->l, ir_fneg(call->b, x[0]), x[2], x[0]);
    return glsl_emit_multiply_add(call->l, x[1], x[2], rest);
}

static ir_value emit_choose(const glsl_call *call, ir_value *x) {
    return ir_select(call->b, x[2], x[1], x[0]);
}

static ir_value emit_step(const glsl_call *call, ir_value *x) {
    return glsl_emit_convert(call->b, call->kind, IR_KIND_BOOL, ir_fge(call->b, x[1], x[0]));
}

static ir_value emit_smoothstep(const glsl_call *call, ir_value *x) {
    ir_builder *b = call->b;
    ir_value width = ir_fsub(b, x[1], x[0]), zero = number(call, 0), one = number(call, 1);
    ir_value per_width = ir_fdiv(b, one, width); /* the edges are usually constant or uniform, and then so is this */
    ir_value t = ir_fmin(b, ir_fmax(b, ir_fmul(b, ir_fsub(b, x[2], x[0]), per_width), zero), one);
    ir_value minus_two = number(call, -2);
    ir_value slope = glsl_emit_multiply_add(call->l, t, minus_two, number(call, 3));
    return ir_fmul(b, ir_fmul(b, t, t), slope);
}

static ir_value emit_is_nan(ir_builder *b, ir_value x) {
    return ir_fne(b, x, x);
}

static ir_value emit_is_infinite(const glsl_call *call, ir_value *x) {
    ir_value magnitude = ir_fabs(call->b, x[0]);
    return ir_feq(call->b, magnitude, number(call, INFINITY));
}

static ir_value emit_bitcast(const glsl_call *call, ir_value *x) {
    return ir_bitcast(call->b, glsl_ir_type(call->expression->type->kind), x[0]);
}

static ir_value emit_fma(const glsl_call *call, ir_value *x) {
    return ir_ffma(call->b, x[0], x[1], x[2]);
}

/* The dword of a float or double that holds its exponent, and how that is laid out. */
typedef struct {
    ir_value dwords[2];
    uint32_t shift, mask;
    int32_t bias;
} float_fields;

static float_fields fields_of(const glsl_call *call, ir_value x) {
    if (call->kind == IR_KIND_FLOAT)
        return (float_fields){{IR_NONE, ir_bitcast(call->b, IR_I32, x)}, 23, 0xff, 127};
    float_fields fields = {{0}, 20, 0x7ff, 1023};
    glsl_emit_split(call->b, x, fields.dwords);
    return fields;
}

static ir_value with_exponent(const glsl_call *call, float_fields fields, ir_value exponent) {
    ir_builder *b = call->b;
    ir_value rest = ir_iand(b, fields.dwords[1], ir_u32(b, ~(fields.mask << fields.shift)));
    ir_value biased = ir_iadd(b, exponent, ir_i32(b, fields.bias));
    ir_value high = ir_ior(b, rest, ir_shl(b, biased, ir_u32(b, fields.shift)));
    return call->kind == IR_KIND_FLOAT ? ir_bitcast(b, IR_F32, high)
                                       : glsl_emit_join(b, IR_F64, fields.dwords[0], high);
}

static ir_value emit_frexp(const glsl_call *call, ir_value *x) {
    ir_builder *b = call->b;
    float_fields fields = fields_of(call, x[0]);
    ir_value shifted = ir_ushr(b, fields.dwords[1], ir_u32(b, fields.shift));
    ir_value biased = ir_iand(b, shifted, ir_u32(b, fields.mask));
    ir_value is_zero = ir_ieq(b, biased, ir_u32(b, 0));
    x[1] = ir_select(b, is_zero, biased, ir_isub(b, biased, ir_i32(b, fields.bias - 1)));
    ir_value stays = ir_ior(b, is_zero, ir_ieq(b, biased, ir_u32(b, fields.mask))); /* as do infinity and NaN */
    return ir_select(b, stays, x[0], with_exponent(call, fields, ir_i32(b, -1)));
}

/* In three steps, since the whole power of two may be out of range when the result is not. */
static ir_value emit_ldexp(const glsl_call *call, ir_value *x) {
    ir_builder *b = call->b;
    float_fields one = fields_of(call, number(call, 1));
    ir_value lowest = ir_i32(b, 1 - one.bias), highest = ir_i32(b, one.bias), result = x[0], remaining = x[1];
    for (uint32_t i = 0; i < 3; i++) {
        ir_value step = ir_smin(b, ir_smax(b, remaining, lowest), highest);
        result = ir_fmul(b, result, with_exponent(call, one, step));
        remaining = ir_isub(b, remaining, step);
    }
    return result;
}

/* clang-format off */
#define OF_FLOAT(name, feature, cost, emit) {name, GLSL_##feature, F32, T, {T}, cost, .unary = (emit)}
#define OF_REAL(name, feature, emit) {name, GLSL_##feature, REAL, T, {T}, 1, .unary = (emit)}
#define BOUND(name, emit) \
    {name, GLSL_INTEGER_BOUNDS, INTEGER, T, {T, T}, 1, .each = (emit)}, \
    {name, GLSL_INTEGER_BOUNDS, INTEGER, T, {T, SCALAR}, 1, .each = (emit)}, \
    {name, GLSL_ALWAYS, REAL, T, {T, T}, 1, .each = (emit)}, \
    {name, GLSL_ALWAYS, REAL, T, {T, SCALAR}, 1, .each = (emit)}
#define BITCAST(name, feature, to, from) \
    {name, GLSL_##feature, ONCE, GLSL_SIZED(to), {GLSL_SIZED(from)}, 0, .each = emit_bitcast}

const glsl_builtin_function glsl_common_functions[] = {
    OF_FLOAT("radians", ALWAYS, 1, emit_radians),
    OF_FLOAT("degrees", ALWAYS, 1, emit_degrees),
    OF_FLOAT("sin", ALWAYS, 14, ir_fsin),
    OF_FLOAT("cos", ALWAYS, 14, ir_fcos),
    OF_FLOAT("tan", ALWAYS, 30, emit_tan),
    OF_FLOAT("asin", ALWAYS, 20, ir_fasin),
    OF_FLOAT("acos", ALWAYS, 20, ir_facos),
    OF_FLOAT("atan", ALWAYS, 24, emit_atan),
    {"atan", GLSL_ALWAYS, F32, T, {T, T}, 24, .binary = ir_fatan2},
    OF_FLOAT("sinh", V130, 26, emit_sinh),
    OF_FLOAT("cosh", V130, 26, emit_cosh),
    OF_FLOAT("tanh", V130, 20, emit_tanh),
    OF_FLOAT("asinh", V130, 24, emit_asinh),
    OF_FLOAT("acosh", V130, 22, emit_acosh),
    OF_FLOAT("atanh", V130, 22, emit_atanh),

    {"pow", GLSL_ALWAYS, F32, T, {T, T}, 26, .binary = ir_fpow},
    OF_FLOAT("exp", ALWAYS, 12, emit_exp),
    OF_FLOAT("log", ALWAYS, 16, emit_log),
    OF_FLOAT("exp2", ALWAYS, 12, ir_fexp2),
    OF_FLOAT("log2", ALWAYS, 16, ir_flog2),
    {"sqrt", GLSL_ALWAYS, REAL, T, {T}, 4, .unary = ir_fsqrt},
    {"inversesqrt", GLSL_ALWAYS, REAL, T, {T}, 8, .each = emit_inverse_sqrt},

    {"abs", GLSL_INTEGERS, SIGNED, T, {T}, 1, .unary = ir_iabs},
    OF_REAL("abs", ALWAYS, ir_fabs),
    {"sign", GLSL_INTEGERS, SIGNED, T, {T}, 4, .each = emit_sign},
    {"sign", GLSL_ALWAYS, REAL, T, {T}, 4, .each = emit_sign},
    OF_REAL("floor", ALWAYS, ir_ffloor),
    OF_REAL("ceil", ALWAYS, ir_fceil),
    OF_REAL("trunc", V130, ir_ftrunc),
    OF_REAL("truncate", GPU_SHADER4, ir_ftrunc),
    OF_REAL("round", INTEGERS, ir_fround),
    OF_REAL("roundEven", V130, ir_fround),
    OF_REAL("fract", ALWAYS, emit_fract),
    {"mod", GLSL_ALWAYS, REAL, T, {T, T}, 6, .each = emit_mod},
    {"mod", GLSL_ALWAYS, REAL, T, {T, SCALAR}, 6, .each = emit_mod},
    {"modf", GLSL_V130, REAL, T, {T, OUT | T}, GLSL_COSTLY, .each = emit_modf},
    BOUND("min", glsl_emit_min),
    BOUND("max", glsl_emit_max),
    {"clamp", GLSL_INTEGER_BOUNDS, INTEGER, T, {T, T, T}, 2, .each = emit_clamp},
    {"clamp", GLSL_INTEGER_BOUNDS, INTEGER, T, {T, SCALAR, SCALAR}, 2, .each = emit_clamp},
    {"clamp", GLSL_ALWAYS, REAL, T, {T, T, T}, 2, .each = emit_clamp},
    {"clamp", GLSL_ALWAYS, REAL, T, {T, SCALAR, SCALAR}, 2, .each = emit_clamp},
    {"min3", GLSL_TRINARY_MINMAX, I32 | F32, T, {T, T, T}, 2, .each = emit_min3},
    {"max3", GLSL_TRINARY_MINMAX, I32 | F32, T, {T, T, T}, 2, .each = emit_max3},
    {"mid3", GLSL_TRINARY_MINMAX, I32 | F32, T, {T, T, T}, 4, .each = emit_mid3},
    {"mix", GLSL_ALWAYS, REAL, T, {T, T, T}, 2, .each = emit_mix},
    {"mix", GLSL_ALWAYS, REAL, T, {T, T, SCALAR}, 2, .each = emit_mix},
    {"mix", GLSL_INTEGER_MIX, I32 | GLSL_KIND(BOOL), T, {T, T, BOOLS}, 1, .each = emit_choose},
    {"mix", GLSL_V130, NUMBER & ~I32, T, {T, T, BOOLS}, 1, .each = emit_choose},
    {"step", GLSL_ALWAYS, REAL, T, {T, T}, 2, .each = emit_step},
    {"step", GLSL_ALWAYS, REAL, T, {SCALAR, T}, 2, .each = emit_step},
    {"smoothstep", GLSL_ALWAYS, REAL, T, {T, T, T}, 10, .each = emit_smoothstep},
    {"smoothstep", GLSL_ALWAYS, REAL, T, {SCALAR, SCALAR, T}, 10, .each = emit_smoothstep},
    {"isnan", GLSL_V130, REAL, BOOLS, {T}, 1, .unary = emit_is_nan},
    {"isinf", GLSL_V130, REAL, BOOLS, {T}, 2, .each = emit_is_infinite},
    BITCAST("floatBitsToInt", BIT_ENCODING, INT, FLOAT),
    BITCAST("floatBitsToUint", BIT_ENCODING, UINT, FLOAT),
    BITCAST("intBitsToFloat", BIT_ENCODING, FLOAT, INT),
    BITCAST("uintBitsToFloat", BIT_ENCODING, FLOAT, UINT),
    BITCAST("doubleBitsToInt64", INT64, INT64, DOUBLE),
    BITCAST("doubleBitsToUint64", INT64, UINT64, DOUBLE),
    BITCAST("int64BitsToDouble", INT64, DOUBLE, INT64),
    BITCAST("uint64BitsToDouble", INT64, DOUBLE, UINT64),
    {"fma", GLSL_GPU_SHADER5, F32, T, {T, T, T}, 1, .each = emit_fma},
    {"fma", GLSL_DOUBLES, GLSL_KIND(DOUBLE), T, {T, T, T}, 1, .each = emit_fma},
    {"frexp", GLSL_INTEGER_FUNCTIONS, F32, T, {T, OUT | INTS}, GLSL_COSTLY, .each = emit_frexp},
    {"frexp", GLSL_DOUBLES, GLSL_KIND(DOUBLE), T, {T, OUT | INTS}, GLSL_COSTLY, .each = emit_frexp},
    {"ldexp", GLSL_INTEGER_FUNCTIONS, F32, T, {T, INTS}, 18, .each = emit_ldexp},
    {"ldexp", GLSL_DOUBLES, GLSL_KIND(DOUBLE), T, {T, INTS}, 18, .each = emit_ldexp},
    {0},
};
/* clang-format on */
