/* jit/x86_64/select_vector.c: arithmetic on eight lanes. */
#include "jit/x86_64/instructions.h"

typedef struct {
    uint8_t narrow, wide; /* x86_op */
    uint8_t immediate;
} choice;

enum { ROUND_NEAREST = 8, ROUND_DOWN, ROUND_UP, ROUND_TOWARD_ZERO };

/* The ops that are one instruction for each register. */
static const choice direct[IR_OP_COUNT] = {
    [IR_FADD] = {X86_ADDPS, X86_ADDPD},
    [IR_FSUB] = {X86_SUBPS, X86_SUBPD},
    [IR_FMUL] = {X86_MULPS, X86_MULPD},
    [IR_FDIV] = {X86_DIVPS, X86_DIVPD},
    [IR_FMIN] = {X86_MINPS, X86_MINPD},
    [IR_FMAX] = {X86_MAXPS, X86_MAXPD},
    [IR_FSQRT] = {X86_SQRTPS, X86_SQRTPD},
    [IR_FFLOOR] = {X86_ROUNDPS, X86_ROUNDPD, ROUND_DOWN},
    [IR_FCEIL] = {X86_ROUNDPS, X86_ROUNDPD, ROUND_UP},
    [IR_FTRUNC] = {X86_ROUNDPS, X86_ROUNDPD, ROUND_TOWARD_ZERO},
    [IR_FROUND] = {X86_ROUNDPS, X86_ROUNDPD, ROUND_NEAREST},
    [IR_FEQ] = {X86_CMPPS, X86_CMPPD, X86_FLOAT_EQUAL},
    [IR_FNE] = {X86_CMPPS, X86_CMPPD, X86_FLOAT_NOT_EQUAL},
    [IR_FLT] = {X86_CMPPS, X86_CMPPD, X86_FLOAT_LESS},
    [IR_FLE] = {X86_CMPPS, X86_CMPPD, X86_FLOAT_LESS_OR_EQUAL},
    [IR_IABS] = {X86_PABSD},
    [IR_IADD] = {X86_PADDD, X86_PADDQ},
    [IR_ISUB] = {X86_PSUBD, X86_PSUBQ},
    [IR_IMUL] = {X86_PMULLD},
    [IR_UMUL_LOW_HALVES] = {X86_PMULLD, X86_PMULUDQ},
    [IR_UMIN] = {X86_PMINUD},
    [IR_UMAX] = {X86_PMAXUD},
    [IR_SMIN] = {X86_PMINSD},
    [IR_SMAX] = {X86_PMAXSD},
    [IR_IOR] = {X86_POR, X86_POR},
    [IR_IEQ] = {X86_PCMPEQD, X86_PCMPEQQ},
    [IR_ADD_16X2] = {X86_PADDW},
    [IR_SUB_16X2] = {X86_PSUBW},
    [IR_MUL_16X2] = {X86_PMULLW},
    [IR_UMUL_HIGH_16X2] = {X86_PMULHUW},
    [IR_MUL_Q15_16X2] = {X86_PMULHRSW},
    [IR_DOT_16X2] = {X86_PMADDWD},
    [IR_UADD_SATURATE_16X2] = {X86_PADDUSW},
    [IR_UADD_SATURATE_8X4] = {X86_PADDUSB},
    [IR_F32_TO_I32_ROUNDED] = {X86_CVTPS2DQ},
    [IR_F32_TO_I32_TRUNCATED] = {X86_CVTTPS2DQ},
    [IR_SIGNED_TO_F32] = {X86_CVTDQ2PS},
};

static const jit_vector unsupported = {0};

static jit_vector each(jit_program *p, x86_op op, jit_vector x, jit_vector y, uint8_t immediate) {
    jit_vector result = {x86_with_byte(p, op, x.low, y.low, immediate)};
    if (x.high)
        result.high = x.high == x.low && y.high == y.low ? result.low : x86_with_byte(p, op, x.high, y.high, immediate);
    return result;
}

static jit_vector with_constant(jit_program *p, x86_op op, jit_vector x, uint64_t bits) {
    return each(p, op, x, jit_constant_like(p, x, bits), 0);
}

static jit_vector with_double(jit_program *p, x86_op op, jit_vector x, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return with_constant(p, op, x, bits);
}

static jit_reg with_splat(jit_program *p, x86_op op, jit_reg x, uint32_t bits) {
    return x86_binary(p, op, x, jit_splat32(p, bits));
}

static uint64_t sign_bit(jit_vector x) {
    return x.high ? UINT64_C(1) << 63 : UINT64_C(1) << 31;
}

/* Most users take the source instead, and then this goes unused. */
static jit_vector invert(jit_program *p, jit_vector x) {
    if (jit_inverted_source(p, x))
        return jit_narrow(jit_inverted_source(p, x));
    jit_vector result = with_constant(p, X86_PXOR, x, UINT64_MAX);
    p->regs.items[result.low].inverts = x.high ? 0 : x.low;
    return result;
}

static jit_vector negate(jit_program *p, jit_vector x) {
    jit_vector result = with_constant(p, X86_XORPS, x, sign_bit(x));
    p->regs.items[result.low].negates = x.low;
    p->regs.items[result.high].negates = x.high;
    return result;
}

static jit_vector select_and(jit_program *p, jit_vector x, jit_vector y) {
    jit_reg not_x = jit_inverted_source(p, x), not_y = jit_inverted_source(p, y);
    if (not_x && not_y)
        return invert(p, jit_narrow(x86_binary(p, X86_POR, not_x, not_y)));
    if (not_x || not_y)
        return jit_narrow(x86_binary(p, X86_PANDN, not_x ? not_x : not_y, not_x ? y.low : x.low));
    return each(p, X86_PAND, x, y, 0);
}

static jit_reg blend(jit_program *p, jit_reg if_true, jit_reg if_false, jit_reg mask) {
    if (jit_vector_equals(p, jit_narrow(if_false), 0))
        return x86_binary(p, X86_ANDPS, mask, if_true);
    if (jit_vector_equals(p, jit_narrow(if_true), 0))
        return x86_binary(p, X86_ANDNPS, mask, if_false);
    if (jit_vector_equals(p, jit_narrow(if_true), UINT64_MAX))
        return x86_binary(p, X86_POR, mask, if_false);
    return x86_ternary(p, X86_BLENDVPS, if_false, if_true, mask);
}

/* A comparison of 64-bit lanes has just narrowed its masks, more often than not. */
static jit_vector widen_mask(jit_program *p, jit_reg mask) {
    enum { MAX_STEPS = 16 };
    for (uint32_t step = 1; step <= MAX_STEPS && step < p->instrs.count; step++) {
        const jit_instr *instr = &p->instrs.items[p->instrs.count - step];
        if (instr->result == mask && instr->op == X86_SHUFPS && !p->regs.items[mask].is_variable)
            return (jit_vector){instr->sources[0], instr->sources[1]};
    }
    return x86_interleave(p, mask, mask);
}

static jit_vector select_lanes(jit_program *p, jit_vector x, jit_vector y, jit_vector condition) {
    jit_reg opposite = jit_inverted_source(p, condition);
    jit_vector if_set = opposite ? y : x, if_clear = opposite ? x : y;
    jit_reg mask = opposite ? opposite : condition.low;
    if (!x.high)
        return jit_narrow(blend(p, if_set.low, if_clear.low, mask));
    jit_vector masks = widen_mask(p, mask);
    jit_reg low = blend(p, if_set.low, if_clear.low, masks.low);
    return (jit_vector){low, blend(p, if_set.high, if_clear.high, masks.high)};
}

static jit_reg fuse(jit_program *p, bool is_wide, jit_reg x, jit_reg y, jit_reg z) {
    static const choice by_signs[2][2] = {
        {{X86_FMADDPS, X86_FMADDPD}, {X86_FMSUBPS, X86_FMSUBPD}},
        {{X86_FNMADDPS, X86_FNMADDPD}, {X86_FNMSUBPS, X86_FNMSUBPD}},
    };
    const jit_reg_info *regs = p->regs.items;
    jit_reg minus_x = regs[x].negates, minus_y = regs[y].negates, minus_z = regs[z].negates;
    choice ops = by_signs[!minus_x != !minus_y][minus_z != 0];
    x86_op op = is_wide ? ops.wide : ops.narrow;
    return x86_ternary(p, op, minus_x ? minus_x : x, minus_y ? minus_y : y, minus_z ? minus_z : z);
}

static jit_vector select_ffma(jit_program *p, jit_vector x, jit_vector y, jit_vector z) {
    jit_reg low = fuse(p, x.high, x.low, y.low, z.low);
    return (jit_vector){low, x.high ? fuse(p, true, x.high, y.high, z.high) : 0};
}

static jit_vector as_boolean(jit_program *p, jit_vector comparison) {
    return comparison.high ? jit_narrow(x86_deinterleave(p, comparison, 0)) : comparison;
}

static jit_vector signed_less(jit_program *p, jit_vector x, jit_vector y) {
    return as_boolean(p, each(p, x.high ? X86_PCMPGTQ : X86_PCMPGTD, y, x, 0));
}

static jit_vector unsigned_at_most(jit_program *p, jit_vector x, jit_vector y) {
    if (!x.high)
        return jit_narrow(x86_binary(p, X86_PCMPEQD, x86_binary(p, X86_PMINUD, x.low, y.low), x.low));
    jit_vector biased_x = with_constant(p, X86_PXOR, x, sign_bit(x));
    return invert(p, signed_less(p, with_constant(p, X86_PXOR, y, sign_bit(y)), biased_x));
}

static jit_vector wide_sign_mask(jit_program *p, jit_vector x) {
    return each(p, X86_PCMPGTQ, jit_constant_like(p, x, 0), x, 0);
}

static jit_vector select_shift(jit_program *p, ir_op op, jit_vector x, jit_vector count) {
    static const choice by_constant[IR_OP_COUNT] = {
        [IR_SHL] = {X86_PSLLD, X86_PSLLQ}, [IR_USHR] = {X86_PSRLD, X86_PSRLQ}, [IR_SSHR] = {X86_PSRAD},
        [IR_SHL_16X2] = {X86_PSLLW},       [IR_USHR_16X2] = {X86_PSRLW},       [IR_SSHR_16X2] = {X86_PSRAW},
    };
    static const choice by_lane[IR_OP_COUNT] = {
        [IR_SHL] = {X86_PSLLVD, X86_PSLLVQ},
        [IR_USHR] = {X86_PSRLVD, X86_PSRLVQ},
        [IR_SSHR] = {X86_PSRAVD},
    };
    if (x.high && op == IR_SSHR) {
        jit_vector sign = wide_sign_mask(p, x);
        if (jit_vector_equals(p, count, 63))
            return sign;
        return each(p, X86_PXOR, select_shift(p, IR_USHR, each(p, X86_PXOR, x, sign, 0), count), sign, 0);
    }
    uint32_t width = x.high ? 64 : by_lane[op].narrow ? 32 : 16;
    uint64_t bits;
    bool is_constant = jit_match_constant(p, count.low, &bits);
    choice ops = is_constant ? by_constant[op] : by_lane[op];
    x86_op chosen = x.high ? ops.wide : ops.narrow;
    if (!chosen)
        return unsupported;
    if (is_constant)
        return each(p, chosen, x, unsupported, bits % width);
    return each(p, chosen, x, with_constant(p, X86_PAND, count, width - 1), 0);
}

static jit_reg repeated_table(jit_program *p, const uint8_t bytes[16]) {
    uint8_t both[32];
    memcpy(both, bytes, 16);
    memcpy(both + 16, bytes, 16);
    return jit_vector_constant(p, both);
}

jit_reg x86_shuffle_bytes(jit_program *p, jit_reg x, const uint8_t choices[16]) {
    return x86_binary(p, X86_PSHUFB, x, repeated_table(p, choices));
}

static jit_reg shuffle_each_dword(jit_program *p, jit_reg x, uint32_t pattern) {
    uint8_t choices[16];
    for (uint32_t i = 0; i < 16; i++)
        choices[i] = (pattern >> i % 4 * 8 & 0x83) + i / 4 * 4;
    return x86_shuffle_bytes(p, x, choices);
}

/* For each byte, the sum of what two tables have for its two nibbles. */
static jit_reg look_up_nibbles(jit_program *p, jit_reg x, const uint8_t for_low[16], const uint8_t for_high[16]) {
    jit_reg low = with_splat(p, X86_PAND, x, 0x0f0f0f0f);
    jit_reg high = with_splat(p, X86_PAND, x86_unary(p, X86_PSRLD, x, 4), 0x0f0f0f0f);
    low = x86_binary(p, X86_PSHUFB, repeated_table(p, for_low), low);
    return x86_binary(p, X86_PADDB, low, x86_binary(p, X86_PSHUFB, repeated_table(p, for_high), high));
}

static jit_reg count_bits(jit_program *p, jit_reg x) {
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    jit_reg pairs = with_splat(p, X86_PMADDUBSW, look_up_nibbles(p, x, counts, counts), 0x01010101);
    return with_splat(p, X86_PMADDWD, pairs, 0x00010001);
}

static jit_reg reverse_bits(jit_program *p, jit_reg x) {
    static const uint8_t reversed[16] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    uint8_t shifted[16];
    for (uint32_t i = 0; i < 16; i++)
        shifted[i] = reversed[i] << 4;
    return shuffle_each_dword(p, look_up_nibbles(p, x, shifted, reversed), 0x00010203);
}

static jit_reg unsigned_to_float(jit_program *p, jit_reg x) {
    jit_reg high = x86_unary(p, X86_CVTDQ2PS, x86_unary(p, X86_PSRLD, x, 16), 0);
    jit_reg low = x86_unary(p, X86_CVTDQ2PS, with_splat(p, X86_PAND, x, 0xffff), 0);
    return select_ffma(p, jit_narrow(high), jit_narrow(jit_splat32(p, util_float_bits(0x1p16f))), jit_narrow(low)).low;
}

/* The exponent of the number as a float, with enough bits cleared that it cannot round up to the next. */
static jit_reg find_highest_bit(jit_program *p, jit_reg x) {
    jit_reg sparse = x86_binary(p, X86_PANDN, x86_unary(p, X86_PSRLD, x, 1), x);
    jit_reg exponent = x86_unary(p, X86_PSRLD, unsigned_to_float(p, sparse), 23);
    return with_splat(p, X86_PMAXSD, with_splat(p, X86_PSUBD, exponent, 127), UINT32_MAX);
}

static jit_reg multiply_high(jit_program *p, x86_op multiply, jit_reg x, jit_reg y) {
    const uint8_t odd = IR_QUAD(1, 1, 3, 3);
    jit_reg even_products = x86_unary(p, X86_PSHUFD, x86_binary(p, multiply, x, y), odd);
    jit_reg odd_x = x86_unary(p, X86_PSHUFD, x, odd);
    uint64_t bits;
    bool is_splat = jit_match_constant(p, y, &bits);
    jit_reg odd_products = x86_binary(p, multiply, odd_x, is_splat ? y : x86_unary(p, X86_PSHUFD, y, odd));
    return x86_with_byte(p, X86_PBLENDD, even_products, odd_products, 0xaa);
}

/* What the products of a low half and a high half add to the result. One vpmulld makes both. */
static jit_vector cross_products(jit_program *p, jit_vector x, jit_vector y) {
    uint64_t bits;
    bool is_constant = jit_match_constant(p, y.low, &bits);
    if (is_constant && bits >> 32 == 0)
        return with_constant(p, X86_PMULLD, x, bits << 32);
    jit_vector swapped = is_constant ? jit_constant_like(p, y, bits << 32 | bits >> 32)
                                     : each(p, X86_PSHUFD, y, unsupported, IR_QUAD(1, 0, 3, 2));
    jit_vector both = each(p, X86_PMULLD, x, swapped, 0);
    jit_vector raised = each(p, X86_PSLLQ, both, unsupported, 32);
    return each(p, X86_PADDQ, raised, with_constant(p, X86_PAND, both, (uint64_t)UINT32_MAX << 32), 0);
}

static jit_vector multiply_wide(jit_program *p, jit_vector x, jit_vector y) {
    jit_vector cross = cross_products(p, x, y);
    return each(p, X86_PADDQ, each(p, X86_PMULUDQ, x, y, 0), cross, 0);
}

static jit_vector convert_to_wide(jit_program *p, x86_op op, jit_reg x) {
    jit_reg sorted = x86_unary(p, X86_PERMQ, x, IR_QUAD(0, 2, 1, 3));
    jit_reg low = x86_unary(p, op, sorted, 0);
    return (jit_vector){low, x86_unary(p, op, x86_unary(p, X86_EXTRACTF128, sorted, 1), 0)};
}

static jit_reg convert_from_wide(jit_program *p, x86_op op, jit_vector x) {
    jit_vector halves = each(p, op, x, unsupported, 0);
    return x86_unary(p, X86_PERMQ, x86_with_byte(p, X86_INSERTF128, halves.low, halves.high, 1), IR_QUAD(0, 2, 1, 3));
}

static jit_vector unsigned_to_double(jit_program *p, jit_reg x) {
    return with_double(p, X86_ADDPD, convert_to_wide(p, X86_CVTDQ2PD, with_splat(p, X86_PXOR, x, 1u << 31)), 0x1p31);
}

static jit_reg double_to_unsigned(jit_program *p, jit_vector x) {
    jit_vector biased = with_double(p, X86_SUBPD, each(p, X86_ROUNDPD, x, unsupported, ROUND_TOWARD_ZERO), 0x1p31);
    return with_splat(p, X86_PXOR, convert_from_wide(p, X86_CVTTPD2DQ, biased), 1u << 31);
}

/* A double's quotient of 32-bit integers is never rounded as far as the next integer. */
static jit_reg divide(jit_program *p, ir_op op, jit_reg x, jit_reg y) {
    bool is_signed = op == IR_SDIV || op == IR_SREM;
    jit_vector dividend = is_signed ? convert_to_wide(p, X86_CVTDQ2PD, x) : unsigned_to_double(p, x);
    jit_vector divisor = is_signed ? convert_to_wide(p, X86_CVTDQ2PD, y) : unsigned_to_double(p, y);
    jit_vector exact = each(p, X86_DIVPD, dividend, divisor, 0);
    jit_reg result = is_signed ? convert_from_wide(p, X86_CVTTPD2DQ, exact) : double_to_unsigned(p, exact);
    if (op == IR_UREM || op == IR_SREM)
        result = x86_binary(p, X86_PSUBD, x, x86_binary(p, X86_PMULLD, result, y));
    return x86_binary(p, X86_POR, result, with_splat(p, X86_PCMPEQD, y, 0));
}

static jit_reg at_least(jit_program *p, jit_reg x, float limit) {
    return x86_with_byte(p, X86_CMPPS, x, jit_splat32(p, util_float_bits(limit)), X86_FLOAT_GREATER_OR_EQUAL);
}

/* vcvttps2dq gives INT32_MIN for whatever is out of range, which is right only for large negative numbers. */
static jit_reg float_to_signed(jit_program *p, jit_vector x) {
    jit_vector number = each(p, X86_ANDPS, x, each(p, x.high ? X86_CMPPD : X86_CMPPS, x, x, X86_FLOAT_EQUAL), 0);
    if (x.high)
        return convert_from_wide(p, X86_CVTTPD2DQ, with_double(p, X86_MINPD, number, INT32_MAX));
    jit_reg truncated = x86_unary(p, X86_CVTTPS2DQ, number.low, 0);
    return x86_binary(p, X86_PXOR, truncated, at_least(p, x.low, 0x1p31f));
}

static jit_reg float_to_unsigned(jit_program *p, jit_vector x) {
    if (x.high)
        return double_to_unsigned(p, with_double(p, X86_MINPD, with_double(p, X86_MAXPD, x, 0), UINT32_MAX));
    jit_reg positive = with_splat(p, X86_MAXPS, x.low, 0);
    jit_reg small = x86_unary(p, X86_CVTTPS2DQ, positive, 0);
    jit_reg excess = x86_unary(p, X86_CVTTPS2DQ, with_splat(p, X86_SUBPS, positive, util_float_bits(0x1p31f)), 0);
    jit_reg in_range = x86_binary(p, X86_POR, small, with_splat(p, X86_PMAXSD, excess, 0));
    return x86_binary(p, X86_POR, in_range, at_least(p, positive, 0x1p32f));
}

/* The instructions just before the next, back to where control last flowed or `reg` was written. */
static const jit_instr *recent_instrs(const jit_program *p, jit_reg reg) {
    enum { WINDOW = 160 };
    const jit_instr *end = p->instrs.items + p->instrs.count, *first = end;
    while (first > p->instrs.items && end - first < WINDOW && first[-1].op >= JIT_FIRST_TARGET_OP)
        if ((--first)->result == reg)
            break;
    return first;
}

/* The low halves of the lanes in order, and then their high halves. Both are usually wanted, soon after each other. */
static jit_reg sort_halves(jit_program *p, jit_reg words) {
    static const uint8_t lows_first[16] = {0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15};
    jit_reg table = repeated_table(p, lows_first);
    for (const jit_instr *instr = recent_instrs(p, words); instr + 1 < p->instrs.items + p->instrs.count; instr++)
        if (instr->op == X86_PSHUFB && instr->sources[0] == words && instr->sources[1] == table &&
            instr[1].op == X86_PERMQ && instr[1].sources[0] == instr->result)
            return instr[1].result;
    return x86_unary(p, X86_PERMQ, x86_binary(p, X86_PSHUFB, words, table), IR_QUAD(0, 2, 1, 3));
}

static jit_reg half_to_float(jit_program *p, jit_reg x) {
    const jit_instr *origin = recent_instrs(p, x);
    bool is_high = origin < p->instrs.items + p->instrs.count && origin->result == x && origin->op == X86_PSRLD &&
                   origin->immediate == 16 && recent_instrs(p, origin->sources[0]) <= origin && origin->sources[0] != x;
    jit_reg sorted = sort_halves(p, is_high ? origin->sources[0] : x);
    return x86_unary(p, X86_CVTPH2PS, is_high ? x86_unary(p, X86_EXTRACTF128, sorted, 1) : sorted, 0);
}

static jit_vector select_from_narrow(jit_program *p, ir_operation operation, jit_reg x, jit_reg y) {
    switch (operation.op) {
    case IR_BIT_COUNT:
        return jit_narrow(count_bits(p, x));
    case IR_BIT_REVERSE:
        return jit_narrow(reverse_bits(p, x));
    case IR_FIND_LSB:
        return jit_narrow(find_highest_bit(p, x86_binary(p, X86_PANDN, with_splat(p, X86_PSUBD, x, 1), x)));
    case IR_FIND_UMSB:
        return jit_narrow(find_highest_bit(p, x));
    case IR_UMUL_HIGH:
        return jit_narrow(multiply_high(p, X86_PMULUDQ, x, y));
    case IR_SMUL_HIGH:
        return jit_narrow(multiply_high(p, X86_PMULDQ, x, y));
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM:
        return jit_narrow(divide(p, operation.op, x, y));
    case IR_SHUFFLE_BYTES:
        return jit_narrow(shuffle_each_dword(p, x, (uint32_t)operation.immediate));
    case IR_F32_TO_HALF:
        return jit_narrow(x86_unary(p, X86_PMOVZXWD, x86_unary(p, X86_CVTPS2PH, x, 0), 0));
    case IR_HALF_TO_F32:
        return jit_narrow(half_to_float(p, x));
    case IR_UNSIGNED_TO_F32:
        return jit_narrow(unsigned_to_float(p, x));
    case IR_SIGNED_TO_F64:
        return convert_to_wide(p, X86_CVTDQ2PD, x);
    case IR_UNSIGNED_TO_F64:
        return unsigned_to_double(p, x);
    case IR_F32_TO_F64:
        return convert_to_wide(p, X86_CVTPS2PD, x);
    case IR_SIGN_EXTEND:
        return x86_interleave(p, x, x86_unary(p, X86_PSRAD, x, 31));
    case IR_ZERO_EXTEND:
        return x86_interleave(p, x, jit_splat32(p, 0));
    default:
        return unsupported;
    }
}

static jit_vector select_from_wide(jit_program *p, ir_op op, jit_vector x, jit_vector y) {
    switch (op) {
    case IR_IABS: {
        jit_vector sign = wide_sign_mask(p, x);
        return each(p, X86_PSUBQ, each(p, X86_PXOR, x, sign, 0), sign, 0);
    }
    case IR_IMUL:
        return multiply_wide(p, x, y);
    case IR_UMIN:
        return select_lanes(p, x, y, unsigned_at_most(p, x, y));
    case IR_UMAX:
        return select_lanes(p, y, x, unsigned_at_most(p, x, y));
    case IR_SMIN:
        return select_lanes(p, x, y, signed_less(p, x, y));
    case IR_SMAX:
        return select_lanes(p, y, x, signed_less(p, x, y));
    case IR_F64_TO_F32:
        return jit_narrow(convert_from_wide(p, X86_CVTPD2PS, x));
    case IR_TRUNCATE:
        return jit_narrow(x86_deinterleave(p, x, 0));
    default:
        return unsupported;
    }
}

static jit_vector select_direct(jit_program *p, ir_op op, jit_vector x, jit_vector y) {
    jit_vector result = each(p, x.high ? direct[op].wide : direct[op].narrow, x, y, direct[op].immediate);
    return ir_ops[op].result_type == IR_BOOL ? as_boolean(p, result) : result;
}

jit_vector jit_select_vector_op(jit_program *p, ir_operation operation, const jit_vector sources[3]) {
    ir_op op = operation.op;
    jit_vector x = sources[0], y = sources[1];
    if (x.high ? direct[op].wide : direct[op].narrow)
        return select_direct(p, op, x, y);
    switch (op) {
    case IR_FFMA:
        return select_ffma(p, x, y, sources[2]);
    case IR_SELECT:
        return select_lanes(p, x, y, sources[2]);
    case IR_BITCAST:
        return x;
    case IR_FNEG:
        return negate(p, x);
    case IR_FABS:
        return with_constant(p, X86_ANDPS, x, sign_bit(x) - 1);
    case IR_IAND:
        return select_and(p, x, y);
    case IR_IXOR:
        return jit_vector_equals(p, y, UINT64_MAX) ? invert(p, x) : each(p, X86_PXOR, x, y, 0);
    case IR_INE:
        return invert(p, select_direct(p, IR_IEQ, x, y));
    case IR_SLT:
        return signed_less(p, x, y);
    case IR_SLE:
        return invert(p, signed_less(p, y, x));
    case IR_ULT:
        return invert(p, unsigned_at_most(p, y, x));
    case IR_ULE:
        return unsigned_at_most(p, x, y);
    case IR_SHL:
    case IR_USHR:
    case IR_SSHR:
    case IR_SHL_16X2:
    case IR_USHR_16X2:
    case IR_SSHR_16X2:
        return select_shift(p, op, x, y);
    case IR_FLOAT_TO_S32:
        return jit_narrow(float_to_signed(p, x));
    case IR_FLOAT_TO_U32:
        return jit_narrow(float_to_unsigned(p, x));
    default:
        return x.high ? select_from_wide(p, op, x, y) : select_from_narrow(p, operation, x.low, y.low);
    }
}

jit_vector jit_select_quad_swizzle(jit_program *p, ir_type type, jit_vector vector, uint8_t pattern) {
    if (!vector.high)
        return jit_narrow(x86_unary(p, X86_PSHUFD, vector.low, pattern));
    jit_reg low_dwords = x86_unary(p, X86_PSHUFD, x86_deinterleave(p, vector, 0), pattern);
    return x86_interleave(p, low_dwords, x86_unary(p, X86_PSHUFD, x86_deinterleave(p, vector, 1), pattern));
}

jit_vector jit_select_repeat_first_quad(jit_program *p, jit_vector vector) {
    return jit_narrow(x86_with_byte(p, X86_INSERTF128, vector.low, vector.low, 1));
}
