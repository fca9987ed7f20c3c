/* ir/wide.c: the 64-bit integer ops that vector units lack, spelled with those that they have and with the same bits.
 */
#include "ir/emit.h"

/* Adding this to a whole double below it leaves that number in the low bits of the sum. */
static const double INTEGER_BIAS = 0x1p52;

static ir_value shift_left(ir_builder *b, ir_value x, uint32_t count) {
    return ir_shl(b, x, ir_u64(b, count));
}

static ir_value high_half(ir_builder *b, ir_value x) {
    return ir_ushr(b, x, ir_u64(b, 32));
}

static ir_value low_half(ir_builder *b, ir_value x) {
    return ir_iand(b, x, ir_u64(b, UINT32_MAX));
}

static ir_value multiply_halves(ir_builder *b, ir_value x, ir_value y) {
    return ir_emit_binary(b, IR_UMUL_LOW_HALVES, x, y);
}

static ir_value sign_mask(ir_builder *b, ir_value x) {
    return ir_sshr(b, x, ir_u64(b, 63));
}

static ir_value negate_where(ir_builder *b, ir_value x, ir_value mask) {
    return ir_isub(b, ir_ixor(b, x, mask), mask);
}

static ir_value unsigned_high_product(ir_builder *b, ir_value x, ir_value y) {
    ir_value x_high = high_half(b, x), y_high = high_half(b, y);
    ir_value carry = high_half(b, multiply_halves(b, x, y));
    ir_value middle = ir_iadd(b, multiply_halves(b, x_high, y), carry);
    ir_value cross = multiply_halves(b, x, y_high);
    ir_value other_middle = ir_iadd(b, cross, low_half(b, middle));
    ir_value top = multiply_halves(b, x_high, y_high);
    top = ir_iadd(b, top, high_half(b, middle));
    return ir_iadd(b, top, high_half(b, other_middle));
}

static ir_value signed_high_product(ir_builder *b, ir_value x, ir_value y) {
    ir_value product = unsigned_high_product(b, x, y);
    product = ir_isub(b, product, ir_iand(b, sign_mask(b, x), y));
    return ir_isub(b, product, ir_iand(b, sign_mask(b, y), x));
}

/* Each half becomes the mantissa of a double of its own. Only their sum rounds. */
static ir_value to_double(ir_builder *b, ir_value x, bool is_signed) {
    const uint64_t bits_of_2_to_52 = 0x4330000000000000, bits_of_2_to_84 = 0x4530000000000000;
    ir_value high = high_half(b, x);
    high = ir_bitcast(b, IR_F64, ir_ixor(b, high, ir_u64(b, bits_of_2_to_84 | (uint64_t)is_signed << 31)));
    high = ir_fsub(b, high, ir_f64(b, 0x1p84 + (is_signed ? 0x1p63 : 0) + INTEGER_BIAS));
    ir_value low = low_half(b, x);
    return ir_fadd(b, high, ir_bitcast(b, IR_F64, ir_ior(b, low, ir_u64(b, bits_of_2_to_52))));
}

/* So as to round only once, the bits that a double would lose are first gathered into one that it keeps. */
static ir_value to_float(ir_builder *b, ir_value x, bool is_signed) {
    ir_value lost = ir_u64(b, 0x7ff);
    ir_value sticky = ir_iadd(b, ir_iand(b, x, lost), lost);
    sticky = ir_ior(b, x, sticky);
    sticky = ir_iand(b, sticky, ir_inot(b, lost));
    ir_value magnitude = is_signed ? ir_iabs(b, x) : x;
    ir_value fits = ir_ult(b, magnitude, ir_u64(b, UINT64_C(1) << 53));
    return ir_convert_signed(b, IR_F32, to_double(b, ir_select(b, fits, x, sticky), is_signed));
}

/* Above the number, the bits are those of the bias. */
static ir_value biased_bits(ir_builder *b, ir_value whole) {
    return ir_bitcast(b, IR_I64, ir_fadd(b, whole, ir_f64(b, INTEGER_BIAS)));
}

static ir_value to_unsigned(ir_builder *b, ir_value x) {
    ir_value whole = ir_ffloor(b, ir_fmax(b, x, ir_f64(b, 0)));
    ir_value high = ir_ffloor(b, ir_fmul(b, whole, ir_f64(b, 0x1p-32)));
    ir_value low = ir_ffma(b, high, ir_f64(b, -0x1p32), whole);
    ir_value bits = shift_left(b, biased_bits(b, high), 32);
    bits = ir_ior(b, bits, low_half(b, biased_bits(b, low)));
    ir_value fits = ir_flt(b, whole, ir_f64(b, 0x1p64));
    return ir_select(b, fits, bits, ir_u64(b, UINT64_MAX));
}

static ir_value to_signed(ir_builder *b, ir_value x) {
    ir_value sign = sign_mask(b, ir_bitcast(b, IR_I64, x));
    ir_value magnitude = to_unsigned(b, ir_fabs(b, x));
    ir_value limit = ir_isub(b, ir_u64(b, INT64_MAX), sign);
    return negate_where(b, ir_umin(b, magnitude, limit), sign);
}

static ir_value estimate_quotient(ir_builder *b, ir_value x, ir_value reciprocal) {
    return biased_bits(b, ir_ffloor(b, ir_fmul(b, to_double(b, x, false), reciprocal)));
}

/* Two estimates in doubles, each sure to be low: one of all but the last bits of the quotient, and one of what that
 * leaves. Together they fall short by one at most. `y` is not zero. */
static ir_value divide(ir_builder *b, ir_value x, ir_value y, bool is_remainder) {
    enum { LAST_BITS = 13 }; /* the rest fit a mantissa, and the shift drops the bias */
    ir_value divisor = to_double(b, y, false);
    ir_value reciprocal = ir_fdiv(b, ir_f64(b, 1 - 0x1p-50), divisor);
    ir_value coarse_reciprocal = ir_fmul(b, reciprocal, ir_f64(b, 1.0 / (1 << LAST_BITS)));
    ir_value coarse = shift_left(b, estimate_quotient(b, x, coarse_reciprocal), LAST_BITS);
    ir_value rest = ir_isub(b, x, ir_imul(b, coarse, y));

    ir_value fine = low_half(b, estimate_quotient(b, rest, reciprocal));
    rest = ir_isub(b, rest, multiply_halves(b, fine, y));
    rest = ir_isub(b, rest, shift_left(b, multiply_halves(b, fine, high_half(b, y)), 32));
    ir_value is_short = ir_uge(b, rest, y);
    if (is_remainder)
        return ir_select(b, is_short, ir_isub(b, rest, y), rest);
    ir_value quotient = ir_iadd(b, coarse, fine);
    return ir_iadd(b, quotient, ir_convert_unsigned(b, IR_I64, is_short));
}

static ir_value divide_signed(ir_builder *b, ir_value x, ir_value y, bool is_remainder) {
    ir_value dividend = ir_iabs(b, x);
    ir_value magnitude = divide(b, dividend, ir_iabs(b, y), is_remainder);
    return negate_where(b, magnitude, sign_mask(b, is_remainder ? x : ir_ixor(b, x, y)));
}

static ir_value all_ones_if_zero(ir_builder *b, ir_value divisor, ir_value result) {
    ir_value is_zero = ir_ieq(b, divisor, ir_u64(b, 0));
    return ir_select(b, is_zero, ir_u64(b, UINT64_MAX), result);
}

static ir_value combine_halves(ir_builder *b, ir_op op, ir_value x) {
    ir_value low = ir_emit_unary(b, op, ir_convert_unsigned(b, IR_I32, x));
    ir_value high = ir_emit_unary(b, op, ir_convert_unsigned(b, IR_I32, high_half(b, x)));
    if (op == IR_BIT_COUNT)
        return ir_convert_unsigned(b, IR_I64, ir_iadd(b, low, high));
    if (op == IR_BIT_REVERSE) {
        ir_value top = shift_left(b, ir_convert_unsigned(b, IR_I64, low), 32);
        return ir_ior(b, top, ir_convert_unsigned(b, IR_I64, high));
    }
    high = ir_ior(b, high, ir_u32(b, 32)); /* "none" is all ones, and stays so */
    return ir_convert_signed(b, IR_I64, op == IR_FIND_LSB ? ir_umin(b, low, high) : ir_smax(b, low, high));
}

ir_value ir_expand_wide(ir_builder *b, ir_op op, ir_value x, ir_value y) {
    if (op == IR_FLOAT_TO_U64 || op == IR_FLOAT_TO_S64)
        return (op == IR_FLOAT_TO_U64 ? to_unsigned : to_signed)(b, ir_convert_signed(b, IR_F64, x));
    if (ir_type_of(b, x) != IR_I64)
        return IR_NONE;
    switch (op) {
    case IR_BIT_COUNT:
    case IR_BIT_REVERSE:
    case IR_FIND_LSB:
    case IR_FIND_UMSB:
        return combine_halves(b, op, x);
    case IR_UMUL_HIGH:
        return unsigned_high_product(b, x, y);
    case IR_SMUL_HIGH:
        return signed_high_product(b, x, y);
    case IR_UDIV:
    case IR_UREM:
        return all_ones_if_zero(b, y, divide(b, x, y, op == IR_UREM));
    case IR_SDIV:
    case IR_SREM:
        return all_ones_if_zero(b, y, divide_signed(b, x, y, op == IR_SREM));
    case IR_SIGNED_TO_F32:
    case IR_UNSIGNED_TO_F32:
        return to_float(b, x, op == IR_SIGNED_TO_F32);
    case IR_SIGNED_TO_F64:
    case IR_UNSIGNED_TO_F64:
        return to_double(b, x, op == IR_SIGNED_TO_F64);
    default:
        return IR_NONE;
    }
}
