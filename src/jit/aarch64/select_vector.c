/* jit/aarch64/select_vector.c: arithmetic on four lanes. */
#include "jit/aarch64/instructions.h"

typedef enum {
    SWAPS = 1 << 0,  /* its sources */
    ROUNDS = 1 << 1, /* see jit_reg_info.is_rounded */
    NOT_WIDE = 1 << 2,
    ON_HALVES = 1 << 3,
    ON_BYTES = 1 << 4,
} trait;

/* The ops that are one instruction for each register. */
static const struct {
    uint8_t op, traits;
} direct[IR_OP_COUNT] = {
    [IR_FADD] = {A64_FADD, ROUNDS},
    [IR_FSUB] = {A64_FSUB, ROUNDS},
    [IR_FMUL] = {A64_FMUL, ROUNDS},
    [IR_FDIV] = {A64_FDIV, ROUNDS},
    [IR_FSQRT] = {A64_FSQRT, ROUNDS},
    [IR_FFLOOR] = {A64_FRINTM, ROUNDS},
    [IR_FCEIL] = {A64_FRINTP, ROUNDS},
    [IR_FTRUNC] = {A64_FRINTZ, ROUNDS},
    [IR_FROUND] = {A64_FRINTN, ROUNDS},
    [IR_FEQ] = {A64_FCMEQ},
    [IR_FLT] = {A64_FCMGT, SWAPS},
    [IR_FLE] = {A64_FCMGE, SWAPS},
    [IR_IABS] = {A64_ABS},
    [IR_IADD] = {A64_ADD},
    [IR_ISUB] = {A64_SUB},
    [IR_IMUL] = {A64_MUL, NOT_WIDE},
    [IR_UMUL_LOW_HALVES] = {A64_MUL, NOT_WIDE},
    [IR_UMIN] = {A64_UMIN, NOT_WIDE},
    [IR_UMAX] = {A64_UMAX, NOT_WIDE},
    [IR_SMIN] = {A64_SMIN, NOT_WIDE},
    [IR_SMAX] = {A64_SMAX, NOT_WIDE},
    [IR_IOR] = {A64_ORR},
    [IR_IEQ] = {A64_CMEQ},
    [IR_ULT] = {A64_CMHI, SWAPS},
    [IR_ULE] = {A64_CMHS, SWAPS},
    [IR_SLT] = {A64_CMGT, SWAPS},
    [IR_SLE] = {A64_CMGE, SWAPS},
    [IR_ADD_16X2] = {A64_ADD, ON_HALVES},
    [IR_SUB_16X2] = {A64_SUB, ON_HALVES},
    [IR_MUL_16X2] = {A64_MUL, ON_HALVES},
    [IR_UADD_SATURATE_16X2] = {A64_UQADD, ON_HALVES},
    [IR_UADD_SATURATE_8X4] = {A64_UQADD, ON_BYTES},
    [IR_FLOAT_TO_S32] = {A64_FCVTZS, NOT_WIDE},
    [IR_FLOAT_TO_U32] = {A64_FCVTZU, NOT_WIDE},
    [IR_SIGNED_TO_F32] = {A64_SCVTF, NOT_WIDE | ROUNDS},
    [IR_UNSIGNED_TO_F32] = {A64_UCVTF, NOT_WIDE | ROUNDS},
};

static const jit_vector none = {0};

static a64_size size_of(jit_vector x) {
    return x.high ? A64_64 : A64_32;
}

static jit_vector each_of_size(jit_program *p, a64_op op, a64_size size, jit_vector x, jit_vector y) {
    jit_vector result = {a64_binary(p, op, size, x.low, y.low)};
    if (x.high)
        result.high = x.high == x.low && y.high == y.low ? result.low : a64_binary(p, op, size, x.high, y.high);
    return result;
}

static jit_vector each(jit_program *p, a64_op op, jit_vector x, jit_vector y) {
    return each_of_size(p, op, size_of(x), x, y);
}

static jit_vector mark_rounded(jit_program *p, jit_vector x, bool is_rounded) {
    p->regs.items[x.low].is_rounded = is_rounded;
    return x;
}

static jit_vector select_direct(jit_program *p, ir_op op, jit_vector x, jit_vector y) {
    uint32_t traits = direct[op].traits;
    a64_size size = traits & ON_BYTES ? A64_8 : traits & ON_HALVES ? A64_16 : size_of(x);
    jit_vector result = each_of_size(p, direct[op].op, size, traits & SWAPS ? y : x, traits & SWAPS ? x : y);
    if (ir_ops[op].result_type == IR_BOOL && result.high)
        return jit_narrow(a64_deinterleave(p, result, 0));
    return mark_rounded(p, result, traits & ROUNDS);
}

/* Most users take the source instead, and then this goes unused. */
static jit_vector invert(jit_program *p, jit_vector x) {
    if (jit_inverted_source(p, x))
        return jit_narrow(jit_inverted_source(p, x));
    jit_vector result = each(p, A64_NOT, x, none);
    p->regs.items[result.low].inverts = x.high ? 0 : x.low;
    return result;
}

static jit_vector select_and(jit_program *p, jit_vector x, jit_vector y) {
    jit_vector not_x = {jit_inverted_source(p, x)}, not_y = {jit_inverted_source(p, y)};
    if (not_y.low)
        return not_x.low ? invert(p, each(p, A64_ORR, not_x, not_y)) : each(p, A64_BIC, x, not_y);
    return not_x.low ? each(p, A64_BIC, y, not_x) : each(p, A64_AND, x, y);
}

/* `mask` is as wide as the values. */
static jit_vector blend(jit_program *p, jit_vector if_set, jit_vector if_clear, jit_vector mask) {
    if (jit_vector_equals(p, if_clear, 0))
        return each(p, A64_AND, if_set, mask);
    if (jit_vector_equals(p, if_set, 0))
        return each(p, A64_BIC, if_clear, mask);
    jit_vector result = {a64_ternary(p, A64_BLEND, A64_8, (jit_reg[]){if_set.low, if_clear.low, mask.low})};
    if (mask.high)
        result.high = a64_ternary(p, A64_BLEND, A64_8, (jit_reg[]){if_set.high, if_clear.high, mask.high});
    return result;
}

static jit_vector select_lanes(jit_program *p, jit_vector x, jit_vector y, jit_vector condition) {
    if (jit_inverted_source(p, condition))
        return select_lanes(p, y, x, jit_narrow(jit_inverted_source(p, condition)));
    return blend(p, x, y, x.high ? a64_interleave(p, condition.low, condition.low) : condition);
}

/* Floats */

/* Of a constant that is neither zero, denormal, infinite nor NaN. */
static bool is_normal_constant(const jit_program *p, jit_vector x) {
    uint64_t bits, exponent = x.high ? 0x7ff0000000000000 : 0x7f800000;
    return jit_match_constant(p, x.low, &bits) && (bits & exponent) && (~bits & exponent);
}

static bool is_rounded(const jit_program *p, jit_vector x) {
    return p->regs.items[x.low].is_rounded || is_normal_constant(p, x) || jit_vector_equals(p, x, 0);
}

static jit_vector rounded(jit_program *p, jit_vector x) {
    uint64_t one = x.high ? 0x3ff0000000000000 : util_float_bits(1);
    return is_rounded(p, x) ? x : each(p, A64_FMUL, x, jit_constant_like(p, x, one));
}

/* fminnm and fmaxnm differ from our meaning for a signalling NaN, where `y` is NaN, and between the two zeros. Most
 * limits are constants for which none of that can arise. */
static jit_vector select_limit(jit_program *p, ir_op op, jit_vector x, jit_vector y) {
    bool is_max = op == IR_FMAX;
    if (is_normal_constant(p, y) || (is_max && jit_vector_equals(p, y, 0)))
        return each(p, is_max ? A64_FMAXNM : A64_FMINNM, rounded(p, x), y);
    jit_vector chosen = blend(p, x, y, each(p, A64_FCMGT, is_max ? x : y, is_max ? y : x));
    return is_rounded(p, x) && is_rounded(p, y) ? chosen : rounded(p, chosen);
}

static jit_vector negate(jit_program *p, jit_vector x) {
    jit_vector result = each(p, A64_FNEG, x, none);
    p->regs.items[result.low].negates = x.low;
    p->regs.items[result.high].negates = x.high;
    return result;
}

static jit_reg fuse(jit_program *p, a64_size size, jit_reg x, jit_reg y, jit_reg z) {
    jit_reg minus_x = p->regs.items[x].negates, minus_y = p->regs.items[y].negates;
    jit_reg sources[] = {z, minus_x ? minus_x : x, minus_y ? minus_y : y};
    return a64_ternary(p, !minus_x == !minus_y ? A64_FMLA : A64_FMLS, size, sources);
}

static jit_vector select_ffma(jit_program *p, jit_vector x, jit_vector y, jit_vector z) {
    jit_reg low = fuse(p, size_of(x), x.low, y.low, z.low);
    return (jit_vector){low, x.high ? fuse(p, A64_64, x.high, y.high, z.high) : 0};
}

/* The processor saturates, and gives zero for NaN. */
static jit_vector convert_or_least(jit_program *p, a64_op conversion, jit_vector x) {
    jit_vector fits = each(p, A64_FACGT, jit_constant_like(p, x, util_float_bits(0x1p31f)), x);
    jit_vector converted = each(p, conversion, x, none);
    return blend(p, converted, jit_constant_like(p, x, 1u << 31), fits);
}

/* Joins the results of an instruction that narrows 64-bit lanes. */
static jit_vector narrow_by(jit_program *p, a64_op op, a64_size size, jit_vector x) {
    jit_vector halves = each_of_size(p, op, size, x, none);
    return jit_narrow(a64_binary(p, A64_ZIP1, A64_64, halves.low, halves.high));
}

/* Integers */

static jit_reg shift_register(jit_program *p, a64_op op, a64_size size, jit_reg x, uint32_t count) {
    jit_reg result = a64_unary(p, op, size, x);
    p->instrs.items[p->instrs.count - 1].displacement = (int32_t)count;
    return result;
}

/* By a count in each lane there are only shifts to the left, for which it may be negative. */
static jit_vector select_shift(jit_program *p, a64_op op, a64_size size, jit_vector x, jit_vector count) {
    uint32_t width = 8u << size;
    uint64_t bits;
    if (jit_match_constant(p, count.low, &bits)) {
        if (bits % width == 0)
            return x;
        jit_reg low = shift_register(p, op, size, x.low, bits % width);
        return (jit_vector){low, x.high ? shift_register(p, op, size, x.high, bits % width) : 0};
    }
    count = each(p, A64_AND, count, jit_constant_like(p, count, width - 1));
    if (size == A64_16)
        count = each_of_size(p, A64_TRN1, size, count, count);
    if (op != A64_SHL)
        count = each_of_size(p, A64_NEG, size, count, none);
    return each_of_size(p, op == A64_SSHR ? A64_SSHL : A64_USHL, size, x, count);
}

static jit_vector extend(jit_program *p, jit_reg x, bool is_signed) {
    return a64_interleave(p, x, is_signed ? shift_register(p, A64_SSHR, A64_32, x, 31) : jit_splat32(p, 0));
}

static jit_vector to_double(jit_program *p, jit_reg x, bool is_signed) {
    return each(p, A64_SCVTF, extend(p, x, is_signed), none);
}

/* A double's quotient of 32-bit integers is never rounded as far as the next integer. */
static jit_vector divide(jit_program *p, ir_op op, jit_vector x, jit_vector y) {
    bool is_signed = op == IR_SDIV || op == IR_SREM;
    jit_vector dividend = to_double(p, x.low, is_signed);
    jit_vector exact = each(p, A64_FDIV, dividend, to_double(p, y.low, is_signed));
    jit_vector result = {a64_deinterleave(p, each(p, A64_FCVTZS, exact, none), 0)};
    if (op == IR_UREM || op == IR_SREM)
        result = each(p, A64_SUB, x, each(p, A64_MUL, result, y));
    return each(p, A64_ORR, result, each(p, A64_CMEQ, y, jit_constant_like(p, y, 0)));
}

/* The whole products of the elements, in two registers. */
static jit_vector multiply_long(jit_program *p, a64_size size, bool is_signed, jit_reg x, jit_reg y) {
    jit_reg low = a64_binary(p, is_signed ? A64_SMULL : A64_UMULL, size, x, y);
    return (jit_vector){low, a64_binary(p, is_signed ? A64_SMULL2 : A64_UMULL2, size, x, y)};
}

static jit_vector combine(jit_program *p, a64_op op, a64_size size, jit_vector products) {
    return jit_narrow(a64_binary(p, op, size, products.low, products.high));
}

/* sqrdmulh saturates the square of the least number, which we define to wrap. */
static jit_vector multiply_q15(jit_program *p, jit_vector x, jit_vector y) {
    jit_vector product = each_of_size(p, A64_SQRDMULH, A64_16, x, y);
    uint64_t bits;
    if (jit_match_constant(p, y.low, &bits) && (uint16_t)bits != 0x8000 && (uint16_t)(bits >> 16) != 0x8000)
        return product;
    jit_vector larger = each_of_size(p, A64_SMAX, A64_16, x, y);
    jit_vector saturates = each_of_size(p, A64_CMEQ, A64_16, larger, jit_constant_like(p, x, 0x80008000));
    return each(p, A64_EOR, product, saturates);
}

static jit_vector multiply_wide(jit_program *p, ir_op op, jit_vector x, jit_vector y) {
    jit_reg x_low = a64_deinterleave(p, x, 0);
    jit_reg y_low = a64_deinterleave(p, y, 0);
    jit_vector product = multiply_long(p, A64_32, false, x_low, y_low);
    if (op == IR_UMUL_LOW_HALVES)
        return product;
    jit_reg middle = a64_binary(p, A64_MUL, A64_32, a64_deinterleave(p, x, 1), y_low);
    jit_reg other_middle = a64_binary(p, A64_MUL, A64_32, a64_deinterleave(p, y, 1), x_low);
    middle = a64_binary(p, A64_ADD, A64_32, middle, other_middle);
    return each(p, A64_ADD, product, a64_interleave(p, jit_splat32(p, 0), middle));
}

static jit_vector count_bits(jit_program *p, jit_vector x) {
    jit_vector halves = each_of_size(p, A64_UADDLP, A64_8, each(p, A64_CNT, x, none), none);
    return each_of_size(p, A64_UADDLP, A64_16, halves, none);
}

static jit_vector find_highest_bit(jit_program *p, jit_vector x) {
    jit_vector zeros = each(p, A64_CLZ, x, none);
    return each(p, A64_SUB, jit_constant_like(p, x, 31), zeros);
}

/* Byte n of lane m is byte `pattern`[n] of lane `quad`[m]. */
static jit_reg shuffle(jit_program *p, jit_reg x, uint8_t quad, uint32_t pattern) {
    uint32_t choices[4];
    for (uint32_t lane = 0; lane < 4; lane++)
        choices[lane] = (pattern & 0x83838383) + (quad >> 2 * lane & 3) * 0x04040404;
    return a64_binary(p, A64_TBL, A64_8, x, jit_vector_constant(p, choices));
}

static jit_vector select_from_narrow(jit_program *p, ir_operation operation, jit_vector x, jit_vector y) {
    ir_op op = operation.op;
    switch (op) {
    case IR_BIT_COUNT:
        return count_bits(p, x);
    case IR_BIT_REVERSE:
        return each(p, A64_REV32, each(p, A64_RBIT, x, none), none);
    case IR_FIND_LSB:
        return find_highest_bit(p, each(p, A64_AND, x, each(p, A64_NEG, x, none)));
    case IR_FIND_UMSB:
        return find_highest_bit(p, x);
    case IR_UMUL_HIGH:
    case IR_SMUL_HIGH:
        return combine(p, A64_UZP2, A64_32, multiply_long(p, A64_32, op == IR_SMUL_HIGH, x.low, y.low));
    case IR_UMUL_HIGH_16X2:
        return combine(p, A64_UZP2, A64_16, multiply_long(p, A64_16, false, x.low, y.low));
    case IR_DOT_16X2:
        return combine(p, A64_ADDP, A64_32, multiply_long(p, A64_16, true, x.low, y.low));
    case IR_MUL_Q15_16X2:
        return multiply_q15(p, x, y);
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM:
        return divide(p, op, x, y);
    case IR_SHUFFLE_BYTES:
        return jit_narrow(shuffle(p, x.low, IR_QUAD(0, 1, 2, 3), (uint32_t)operation.immediate));
    case IR_F32_TO_HALF:
        return jit_narrow(a64_spread(p, A64_16, a64_unary(p, A64_FCVTN, A64_32, x.low)));
    case IR_HALF_TO_F32:
        return mark_rounded(p, jit_narrow(a64_unary(p, A64_FCVTL, A64_32, a64_pack(p, A64_16, x.low))), true);
    case IR_F32_TO_I32_ROUNDED:
        return convert_or_least(p, A64_FCVTNS, x);
    case IR_F32_TO_I32_TRUNCATED:
        return convert_or_least(p, A64_FCVTZS, x);
    case IR_SIGNED_TO_F64:
    case IR_UNSIGNED_TO_F64:
        return to_double(p, x.low, op == IR_SIGNED_TO_F64);
    case IR_F32_TO_F64: {
        jit_reg low = a64_unary(p, A64_FCVTL, A64_64, x.low);
        return (jit_vector){low, a64_unary(p, A64_FCVTL2, A64_64, x.low)};
    }
    case IR_SIGN_EXTEND:
    case IR_ZERO_EXTEND:
        return extend(p, x.low, op == IR_SIGN_EXTEND);
    default:
        return none;
    }
}

static jit_vector select_from_wide(jit_program *p, ir_op op, jit_vector x, jit_vector y) {
    switch (op) {
    case IR_IMUL:
    case IR_UMUL_LOW_HALVES:
        return multiply_wide(p, op, x, y);
    case IR_UMIN:
    case IR_SMIN:
        return blend(p, y, x, each(p, op == IR_UMIN ? A64_CMHI : A64_CMGT, x, y));
    case IR_UMAX:
    case IR_SMAX:
        return blend(p, x, y, each(p, op == IR_UMAX ? A64_CMHI : A64_CMGT, x, y));
    case IR_FLOAT_TO_S32:
        return narrow_by(p, A64_SQXTN, A64_32, each(p, A64_FCVTZS, x, none));
    case IR_FLOAT_TO_U32:
        return narrow_by(p, A64_UQXTN, A64_32, each(p, A64_FCVTZU, x, none));
    case IR_F64_TO_F32:
        return narrow_by(p, A64_FCVTN, A64_64, x);
    case IR_TRUNCATE:
        return jit_narrow(a64_deinterleave(p, x, 0));
    default:
        return none;
    }
}

jit_vector jit_select_vector_op(jit_program *p, ir_operation operation, const jit_vector sources[3]) {
    ir_op op = operation.op;
    jit_vector x = sources[0], y = sources[1];
    if (direct[op].op && !(x.high && direct[op].traits & NOT_WIDE))
        return select_direct(p, op, x, y);
    switch (op) {
    case IR_BITCAST:
        return x;
    case IR_SELECT:
        return mark_rounded(p, select_lanes(p, x, y, sources[2]), is_rounded(p, x) && is_rounded(p, y));
    case IR_FNEG:
        return mark_rounded(p, negate(p, x), is_rounded(p, x));
    case IR_FABS:
        return mark_rounded(p, each(p, A64_FABS, x, none), is_rounded(p, x));
    case IR_FFMA:
        return mark_rounded(p, select_ffma(p, x, y, sources[2]), true);
    case IR_FMIN:
    case IR_FMAX:
        return mark_rounded(p, select_limit(p, op, x, y), true);
    case IR_FNE:
    case IR_INE:
        return invert(p, select_direct(p, op == IR_FNE ? IR_FEQ : IR_IEQ, x, y));
    case IR_IAND:
        return select_and(p, x, y);
    case IR_IXOR:
        return jit_vector_equals(p, y, UINT64_MAX) ? invert(p, x) : each(p, A64_EOR, x, y);
    case IR_SHL:
    case IR_SHL_16X2:
        return select_shift(p, A64_SHL, op == IR_SHL ? size_of(x) : A64_16, x, y);
    case IR_USHR:
    case IR_USHR_16X2:
        return select_shift(p, A64_USHR, op == IR_USHR ? size_of(x) : A64_16, x, y);
    case IR_SSHR:
    case IR_SSHR_16X2:
        return select_shift(p, A64_SSHR, op == IR_SSHR ? size_of(x) : A64_16, x, y);
    default:
        return x.high ? select_from_wide(p, op, x, y) : select_from_narrow(p, operation, x, y);
    }
}

static jit_reg swizzle(jit_program *p, jit_reg x, uint8_t pattern) {
    if (pattern == pattern % 4 * IR_QUAD(1, 1, 1, 1))
        return a64_unary(p, A64_DUP, a64_element(A64_32, pattern % 4), x);
    switch (pattern) {
    case IR_QUAD(0, 0, 2, 2):
        return a64_binary(p, A64_TRN1, A64_32, x, x);
    case IR_QUAD(1, 1, 3, 3):
        return a64_binary(p, A64_TRN2, A64_32, x, x);
    case IR_QUAD(0, 1, 0, 1):
        return a64_binary(p, A64_TRN1, A64_64, x, x);
    case IR_QUAD(2, 3, 2, 3):
        return a64_binary(p, A64_TRN2, A64_64, x, x);
    case IR_QUAD(1, 0, 3, 2):
        return a64_unary(p, A64_REV64, A64_32, x);
    default:
        return shuffle(p, x, pattern, 0x03020100);
    }
}

jit_vector jit_select_quad_swizzle(jit_program *p, ir_type type, jit_vector vector, uint8_t pattern) {
    if (!vector.high)
        return jit_narrow(swizzle(p, vector.low, pattern));
    jit_reg low_dwords = swizzle(p, a64_deinterleave(p, vector, 0), pattern);
    return a64_interleave(p, low_dwords, swizzle(p, a64_deinterleave(p, vector, 1), pattern));
}

jit_vector jit_select_repeat_first_quad(jit_program *p, jit_vector vector) {
    return vector;
}
