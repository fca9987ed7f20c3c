/* ir/simplify.c: algebra that keeps every bit, applied as instructions are emitted. A rule gives a value that exists,
 * or emits ops that are cheaper or lie nearer to the function's inputs, so rewriting ends. */
#include "ir/emit.h"
#include "ir/math.h"

#include <math.h>

/* An instruction's source, copied because emitting moves the instructions. */
typedef struct {
    ir_value value;
    ir_op op;
    ir_type type;
    uint64_t highest;
    uint64_t bits; /* a constant's */
    const ir_value *sources;
} operand;

static operand look_at(const ir_builder *b, ir_value value) {
    const ir_instr *instr = ir_instr_of(b, value);
    return (operand){value, instr->op, instr->type, b->highest[value], instr->immediate, instr->sources};
}

static bool equals(operand x, uint64_t bits) {
    return x.op == IR_CONSTANT && x.bits == bits;
}

static bool is_all_ones(operand x) {
    return equals(x, ir_type_mask(x.type));
}

static bool equals_float(operand x, float value) {
    double wide = value;
    uint64_t wide_bits;
    memcpy(&wide_bits, &wide, sizeof wide);
    return equals(x, x.type == IR_F64 ? wide_bits : util_float_bits(value));
}

static uint32_t width_of(ir_type type) {
    return type == IR_BOOL ? 1 : 8 * ir_type_bytes(type);
}

static bool is_never_negative(operand x) {
    return x.highest <= ir_type_mask(x.type) / 2;
}

/* Whether `x` is `op` with a constant second source. */
static bool match_with_constant(const ir_builder *b, operand x, ir_op op, uint64_t *bits) {
    return x.op == op && ir_match_constant(b, x.sources[1], bits);
}

static bool is_inverted(const ir_builder *b, operand x) {
    return x.op == IR_IXOR && is_all_ones(look_at(b, x.sources[1]));
}

static ir_value with_constant(ir_builder *b, ir_op op, ir_value x, uint64_t bits) {
    return ir_emit_binary(b, op, x, ir_constant(b, ir_type_of(b, x), bits));
}

/* Division by 2^k is exactly multiplication by 2^-k, where that is a normal number. */
static ir_value simplify_fdiv(ir_builder *b, operand x, operand y) {
    if (y.op != IR_CONSTANT || y.type != IR_F32 || y.bits & 0x7fffff)
        return IR_NONE;
    uint32_t exponent = y.bits >> 23 & 0xff;
    if (exponent == 0 || exponent >= 254)
        return IR_NONE;
    return with_constant(b, IR_FMUL, x.value, (y.bits & 0x80000000) | (254 - exponent) << 23);
}

/* A texel times a kernel's weight of zero, for one. */
static bool product_is_zero(operand x, operand y) {
    return x.type == IR_F32 && UTIL_MIN(x.highest, y.highest) == 0 && UTIL_MAX(x.highest, y.highest) < IR_INFINITY_BITS;
}

static ir_value simplify_ffma(ir_builder *b, operand x, operand y, operand z) {
    if (equals_float(y, 1.0f))
        return ir_fadd(b, x.value, z.value);
    if (equals_float(x, 1.0f))
        return ir_fadd(b, y.value, z.value);
    if (product_is_zero(x, y))
        return ir_fadd(b, z.value, ir_f32(b, 0));
    if (equals_float(y, -1.0f))
        return ir_fsub(b, z.value, x.value);
    if (equals_float(x, 0.0f) && y.op == IR_CONSTANT)
        return ir_fadd(b, z.value, ir_fmul(b, x.value, y.value));
    return equals_float(z, -0.0f) ? ir_fmul(b, x.value, y.value) : IR_NONE;
}

static bool is_whole(operand x) {
    return x.op == IR_FFLOOR || x.op == IR_FCEIL || x.op == IR_FTRUNC || x.op == IR_FROUND ||
           x.op == IR_SIGNED_TO_F32 || x.op == IR_UNSIGNED_TO_F32;
}

static bool is_needless_clamp(const ir_builder *b, ir_op op, operand x, operand y) {
    if (equals_float(y, op == IR_FMAX ? -INFINITY : INFINITY))
        return ir_is_never_nan(b, x.value);
    if (x.type != IR_F32 || y.op != IR_CONSTANT)
        return false;
    return op == IR_FMAX ? y.bits == 0 && x.highest <= IR_INFINITY_BITS
                         : y.bits <= IR_INFINITY_BITS && x.highest <= y.bits;
}

/* An integer times a power of two, as a random number often is, so that adding to it can be fused and round no less. */
static bool is_exact_product(const ir_builder *b, operand x) {
    uint64_t bits;
    if (x.type != IR_F32 || !match_with_constant(b, x, IR_FMUL, &bits) || bits & 0x7fffff)
        return false;
    ir_op source = ir_instr_of(b, x.sources[0])->op;
    uint32_t exponent = bits >> 23 & 0xff;
    return (source == IR_SIGNED_TO_F32 || source == IR_UNSIGNED_TO_F32) && exponent > 0 && exponent <= 127;
}

static ir_value simplify_float(ir_builder *b, ir_op op, operand x, operand y) {
    switch (op) {
    case IR_FNEG:
        return x.op == IR_FNEG ? x.sources[0] : IR_NONE;
    case IR_FABS:
        return x.op == IR_FNEG || x.op == IR_FABS ? ir_fabs(b, x.sources[0]) : IR_NONE;
    case IR_FFLOOR:
    case IR_FCEIL:
    case IR_FTRUNC:
    case IR_FROUND:
        return is_whole(x) ? x.value : IR_NONE;
    case IR_FADD:
        if (y.op == IR_FNEG)
            return ir_fsub(b, x.value, y.sources[0]);
        if (x.op == IR_FNEG)
            return ir_fsub(b, y.value, x.sources[0]);
        if (equals_float(y, 0.0f) && x.type == IR_F32 && x.highest <= IR_INFINITY_BITS)
            return x.value;
        if (equals_float(y, -0.0f))
            return x.value;
        if (is_exact_product(b, y))
            return ir_ffma(b, y.sources[0], y.sources[1], x.value);
        return is_exact_product(b, x) && y.op != IR_CONSTANT ? ir_ffma(b, x.sources[0], x.sources[1], y.value)
                                                             : IR_NONE;
    case IR_FSUB:
        if (y.op == IR_FNEG)
            return ir_fadd(b, x.value, y.sources[0]);
        return equals_float(y, 0.0f) ? x.value : IR_NONE;
    case IR_FMUL:
        if (product_is_zero(x, y))
            return ir_f32(b, 0);
        if (x.op == IR_FNEG && (y.op == IR_CONSTANT || y.op == IR_FNEG))
            return ir_fmul(b, x.sources[0], ir_fneg(b, y.value));
        if (equals_float(y, -1.0f))
            return ir_fneg(b, x.value);
        return equals_float(y, 1.0f) ? x.value : IR_NONE;
    case IR_FDIV:
        return simplify_fdiv(b, x, y);
    case IR_FMAX:
    case IR_FMIN:
        if (is_needless_clamp(b, op, x, y))
            return x.value;
        return x.op == op && x.sources[1] == y.value ? x.value : IR_NONE;
    default:
        return IR_NONE;
    }
}

/* Granlund and Montgomery's multiplication by a rounded-up reciprocal, one bit wider than the type where need be. */
static ir_value divide_by_multiplying(ir_builder *b, operand x, uint64_t divisor) {
    uint32_t log = util_log2(divisor) + 1, width = width_of(x.type);
    const unsigned __int128 one = 1;
    uint64_t narrow = (uint64_t)((one << (width - 1 + log)) / divisor) + 1;
    uint64_t excess = narrow * divisor & ir_type_mask(x.type);
    if (is_never_negative(x) || excess <= UINT64_C(1) << (log - 1))
        return with_constant(b, IR_USHR, with_constant(b, IR_UMUL_HIGH, x.value, narrow), log - 1);
    uint64_t reciprocal = (uint64_t)((((one << log) - divisor) << width) / divisor) + 1;
    ir_value high = with_constant(b, IR_UMUL_HIGH, x.value, reciprocal);
    ir_value half_rest = with_constant(b, IR_USHR, ir_isub(b, x.value, high), 1);
    return with_constant(b, IR_USHR, ir_iadd(b, high, half_rest), log - 1);
}

/* A divisor is nearly always the same in every lane and trip, so the one division that is left here seldom runs. The
 * estimate is at most one too low. */
static ir_value divide_by_reciprocal(ir_builder *b, ir_value x, ir_value y, bool is_remainder) {
    ir_value reciprocal = ir_udiv(b, ir_u32(b, UINT32_MAX), y);
    ir_value estimate = ir_emit_binary(b, IR_UMUL_HIGH, x, reciprocal);
    ir_value rest = ir_isub(b, x, ir_imul(b, estimate, y));
    ir_value result = is_remainder ? ir_umin(b, rest, ir_isub(b, rest, y))
                                   : ir_select(b, ir_ult(b, rest, y), estimate, with_constant(b, IR_IADD, estimate, 1));
    ir_value is_by_zero = ir_ieq(b, y, ir_u32(b, 0));
    return ir_ior(b, result, ir_select(b, is_by_zero, ir_i32(b, -1), ir_u32(b, 0)));
}

/* Few processors divide integers in vectors, so a division is always worth removing. */
static ir_value simplify_division(ir_builder *b, ir_op op, operand x, operand y) {
    bool is_signed = op == IR_SDIV || op == IR_SREM;
    bool is_remainder = op == IR_UREM || op == IR_SREM;
    if (y.op != IR_CONSTANT && x.op != IR_CONSTANT && !is_signed && x.type == IR_I32)
        return divide_by_reciprocal(b, x.value, y.value, is_remainder);
    if (y.op != IR_CONSTANT || y.bits == 0 || (is_signed && !is_never_negative(y)))
        return IR_NONE;
    if (is_signed && !is_never_negative(x)) {
        ir_value sign = with_constant(b, IR_SSHR, x.value, width_of(x.type) - 1);
        ir_value magnitude = ir_emit_binary(b, is_remainder ? IR_UREM : IR_UDIV, ir_iabs(b, x.value), y.value);
        return ir_isub(b, ir_ixor(b, magnitude, sign), sign);
    }
    if (util_is_pow2(y.bits))
        return is_remainder ? with_constant(b, IR_IAND, x.value, y.bits - 1)
                            : with_constant(b, IR_USHR, x.value, util_log2(y.bits));
    ir_value quotient = divide_by_multiplying(b, x, y.bits);
    return is_remainder ? ir_isub(b, x.value, ir_imul(b, quotient, y.value)) : quotient;
}

static ir_value simplify_shift(ir_builder *b, ir_op op, operand x, operand y) {
    uint32_t width = width_of(x.type);
    uint64_t inner;
    if (equals(x, 0))
        return x.value;
    if (op == IR_SSHR && is_never_negative(x))
        return ir_ushr(b, x.value, y.value);
    if (y.op != IR_CONSTANT)
        return IR_NONE;
    if (y.bits == 0)
        return x.value;
    if (y.bits >= width)
        return with_constant(b, op, x.value, y.bits % width);
    if (op == IR_USHR && x.highest >> y.bits == 0)
        return ir_constant(b, x.type, 0);
    if (match_with_constant(b, x, op, &inner) && inner + y.bits < width)
        return with_constant(b, op, x.sources[0], inner + y.bits);
    return IR_NONE;
}

static ir_value invert_comparison(ir_builder *b, operand x) {
    switch (x.op) {
    case IR_FEQ:
        return ir_fne(b, x.sources[0], x.sources[1]);
    case IR_FNE:
        return ir_feq(b, x.sources[0], x.sources[1]);
    case IR_IEQ:
        return ir_ine(b, x.sources[0], x.sources[1]);
    case IR_INE:
        return ir_ieq(b, x.sources[0], x.sources[1]);
    case IR_ULT:
        return ir_uge(b, x.sources[0], x.sources[1]);
    case IR_ULE:
        return ir_ugt(b, x.sources[0], x.sources[1]);
    case IR_SLT:
        return ir_sge(b, x.sources[0], x.sources[1]);
    case IR_SLE:
        return ir_sgt(b, x.sources[0], x.sources[1]);
    default:
        return IR_NONE;
    }
}

static ir_value simplify_and(ir_builder *b, operand x, operand y) {
    uint64_t inner;
    if (x.value == y.value)
        return x.value;
    if (y.op != IR_CONSTANT)
        return IR_NONE;
    uint64_t possible = UINT64_MAX >> __builtin_clzll(x.highest | 1);
    if ((y.bits & possible) == 0)
        return ir_constant(b, x.type, 0);
    if ((y.bits & possible) == possible)
        return x.value;
    if (x.type == IR_I32 && y.bits == 0xff && match_with_constant(b, x, IR_USHR, &inner) && inner % 8 == 0)
        return ir_shuffle_bytes(b, x.sources[0], 0x80808000 | (uint32_t)inner / 8);
    return IR_NONE;
}

/* A boolean that was stored as a number and is now tested. */
static ir_value simplify_equality(ir_builder *b, ir_op op, operand x, operand y) {
    if (x.value == y.value)
        return ir_bool(b, op == IR_IEQ);
    if (x.type == IR_BOOL)
        return with_constant(b, IR_IXOR, ir_ixor(b, x.value, y.value), op == IR_IEQ);
    uint64_t if_true, if_false;
    if (y.op != IR_CONSTANT || !match_with_constant(b, x, IR_SELECT, &if_false) ||
        !ir_match_constant(b, x.sources[0], &if_true))
        return IR_NONE;
    ir_value when_true = ir_bool(b, (if_true == y.bits) == (op == IR_IEQ));
    return ir_select(b, x.sources[2], when_true, ir_bool(b, (if_false == y.bits) == (op == IR_IEQ)));
}

static ir_value simplify_order(ir_builder *b, ir_op op, operand x, operand y) {
    if (x.value == y.value)
        return ir_bool(b, op == IR_ULE || op == IR_SLE);
    bool is_unsigned = op == IR_ULT || op == IR_ULE;
    bool both_positive = is_never_negative(x) && is_never_negative(y);
    if (y.op == IR_CONSTANT && (is_unsigned || both_positive) && x.highest < y.bits)
        return ir_bool(b, true);
    if (x.op == IR_CONSTANT && (is_unsigned || both_positive) && y.highest < x.bits)
        return ir_bool(b, false);
    if (is_unsigned && both_positive)
        return ir_emit_binary(b, op == IR_ULT ? IR_SLT : IR_SLE, x.value, y.value);
    uint64_t greatest = ir_type_mask(x.type) >> 1;
    if (op == IR_SLE && y.op == IR_CONSTANT && y.bits != greatest)
        return with_constant(b, IR_SLT, x.value, y.bits + 1);
    if (op == IR_SLE && x.op == IR_CONSTANT && x.bits != greatest + 1)
        return ir_slt(b, ir_constant(b, x.type, x.bits - 1), y.value);
    return IR_NONE;
}

/* Moves a constant term to the outside of a sum or a scaling that cannot overflow. If that is an offset, the term joins
 * the displacement and neighbouring accesses share the rest. */
static ir_value pull_out_constant(ir_builder *b, ir_op op, operand x, operand y) {
    uint64_t term;
    if (x.type != IR_I32 || (op != IR_IADD && op != IR_IMUL && op != IR_SHL))
        return IR_NONE;
    ir_instr whole = {op, IR_I32, 2, .sources = (ir_value[]){x.value, y.value}};
    if (ir_find_highest(b, &whole) > INT32_MAX)
        return IR_NONE;
    if (op == IR_IADD && y.op != IR_CONSTANT && match_with_constant(b, y, IR_IADD, &term))
        return with_constant(b, IR_IADD, ir_iadd(b, x.value, y.sources[0]), term);
    if (!match_with_constant(b, x, IR_IADD, &term))
        return IR_NONE;
    if (op == IR_IADD && y.op != IR_CONSTANT)
        return with_constant(b, IR_IADD, ir_iadd(b, x.sources[0], y.value), term);
    if (op == IR_IADD || y.op != IR_CONSTANT)
        return IR_NONE;
    ir_value scaled = ir_emit_binary(b, op, x.sources[0], y.value);
    return ir_iadd(b, scaled, ir_emit_binary(b, op, x.sources[1], y.value));
}

static ir_value simplify_integer(ir_builder *b, ir_op op, operand x, operand y) {
    uint64_t inner;
    bool associates = op == IR_IADD || op == IR_IMUL || op == IR_IAND || op == IR_IOR || op == IR_IXOR;
    if (associates && x.type == y.type && y.op == IR_CONSTANT && match_with_constant(b, x, op, &inner))
        return ir_emit_binary(b, op, x.sources[0], ir_emit_binary(b, op, x.sources[1], y.value));
    ir_value pulled_out = pull_out_constant(b, op, x, y);
    if (pulled_out)
        return pulled_out;

    switch (op) {
    case IR_IADD:
    case IR_ADD_16X2:
    case IR_SUB_16X2:
    case IR_SHL_16X2:
    case IR_USHR_16X2:
    case IR_SSHR_16X2:
        return equals(y, 0) ? x.value : IR_NONE;
    case IR_ISUB:
        if (x.value == y.value)
            return ir_constant(b, x.type, 0);
        return y.op == IR_CONSTANT ? with_constant(b, IR_IADD, x.value, -y.bits) : IR_NONE;
    case IR_IMUL:
        if (y.op == IR_CONSTANT && util_is_pow2(y.bits))
            return with_constant(b, IR_SHL, x.value, util_log2(y.bits));
        return equals(y, 0) ? y.value : IR_NONE;
    case IR_UMUL_LOW_HALVES:
        return equals(y, 0) ? y.value : IR_NONE;
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM:
        return simplify_division(b, op, x, y);
    case IR_UMIN:
        return x.value == y.value || (y.op == IR_CONSTANT && x.highest <= y.bits) ? x.value : IR_NONE;
    case IR_SMIN:
        return y.op == IR_CONSTANT && is_never_negative(y) && x.highest <= y.bits ? x.value : IR_NONE;
    case IR_SMAX:
        return x.value == y.value || (equals(y, 0) && is_never_negative(x)) ? x.value : IR_NONE;
    case IR_IAND:
        return simplify_and(b, x, y);
    case IR_IOR:
        return x.value == y.value || equals(y, 0) ? x.value : is_all_ones(y) ? y.value : IR_NONE;
    case IR_IXOR:
        if (x.value == y.value)
            return ir_constant(b, x.type, 0);
        return equals(y, 0) ? x.value : is_all_ones(y) ? invert_comparison(b, x) : IR_NONE;
    case IR_SHL:
    case IR_USHR:
    case IR_SSHR:
        return simplify_shift(b, op, x, y);
    case IR_IEQ:
    case IR_INE:
        return simplify_equality(b, op, x, y);
    case IR_ULT:
    case IR_ULE:
    case IR_SLT:
    case IR_SLE:
        return simplify_order(b, op, x, y);
    default:
        return IR_NONE;
    }
}

/* Floats in an array are held as their bits. */
static ir_value as_type(ir_builder *b, ir_type type, operand x) {
    return x.op == IR_BITCAST && ir_type_of(b, x.sources[0]) == type ? x.sources[0] : x.value;
}

static ir_value match_min_or_max(ir_builder *b, operand x, operand y, operand less) {
    ir_value lower = less.sources[0], higher = less.sources[1];
    ir_type type = ir_type_of(b, lower);
    ir_value if_less = as_type(b, type, x), otherwise = as_type(b, type, y);
    if (if_less == lower && otherwise == higher)
        return ir_bitcast(b, x.type, ir_fmin(b, lower, higher));
    return if_less == higher && otherwise == lower ? ir_bitcast(b, x.type, ir_fmax(b, higher, lower)) : IR_NONE;
}

static ir_value simplify_select(ir_builder *b, operand x, operand y, operand condition) {
    if (condition.op == IR_CONSTANT)
        return condition.bits ? x.value : y.value;
    if (x.value == y.value || y.op == IR_UNDEFINED)
        return x.value;
    if (x.op == IR_UNDEFINED)
        return y.value;
    if (is_inverted(b, condition))
        return ir_select(b, condition.sources[0], y.value, x.value);
    if (x.op == IR_SELECT && x.sources[2] == condition.value)
        return ir_select(b, condition.value, x.sources[0], y.value);
    if (y.op == IR_SELECT && y.sources[2] == condition.value)
        return ir_select(b, condition.value, x.value, y.sources[1]);
    if (x.op == IR_SELECT && x.sources[1] == y.value) /* as from an IF within an IF */
        return ir_select(b, ir_iand(b, condition.value, x.sources[2]), x.sources[0], y.value);
    if (x.type != IR_BOOL)
        return condition.op == IR_FLT ? match_min_or_max(b, x, y, condition) : IR_NONE;
    if (equals(x, 1) || x.value == condition.value)
        return ir_ior(b, condition.value, y.value);
    if (equals(y, 0) || y.value == condition.value)
        return ir_iand(b, condition.value, x.value);
    if (equals(x, 0))
        return ir_iand(b, ir_inot(b, condition.value), y.value);
    return equals(y, 1) ? ir_ior(b, ir_inot(b, condition.value), x.value) : IR_NONE;
}

static ir_value simplify_conversion(ir_builder *b, const ir_instr *instr, operand x) {
    switch (instr->op) {
    case IR_BITCAST:
        return x.op == IR_BITCAST ? ir_bitcast(b, instr->type, x.sources[0]) : IR_NONE;
    case IR_SHUFFLE_BYTES:
        return instr->immediate == 0x03020100 ? x.value : IR_NONE;
    case IR_UNSIGNED_TO_F32:
    case IR_UNSIGNED_TO_F64:
        return is_never_negative(x) ? ir_convert_signed(b, instr->type, x.value) : IR_NONE;
    case IR_IABS:
        return is_never_negative(x) ? x.value : IR_NONE;
    case IR_TRUNCATE:
        return x.op == IR_ZERO_EXTEND || x.op == IR_SIGN_EXTEND ? x.sources[0] : IR_NONE;
    default:
        return IR_NONE;
    }
}

ir_value ir_simplify(ir_builder *b, const ir_instr *instr) {
    operand x = look_at(b, instr->sources[0]);
    operand y = look_at(b, instr->sources[1]);
    if (instr->op == IR_FFMA)
        return simplify_ffma(b, x, y, look_at(b, instr->sources[2]));
    if (instr->op == IR_SELECT)
        return simplify_select(b, x, y, look_at(b, instr->sources[2]));
    if (ir_type_is_float(x.type) && instr->type == x.type)
        return simplify_float(b, instr->op, x, y);
    if (instr->source_count == 1)
        return simplify_conversion(b, instr, x);
    if (instr->type == IR_PTR && x.type != IR_PTR)
        return IR_NONE;
    return simplify_integer(b, instr->op, x, y);
}
