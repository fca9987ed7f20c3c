/* ir/arithmetic.c: the builder's arithmetic. Several of its functions are spellings of one op. */
#include "ir/emit.h"

static bool is_constant(const ir_builder *b, ir_value value) {
    return ir_instr_of(b, value)->op == IR_CONSTANT;
}

/* Sources that commute go oldest first and constants last, so that equal expressions look equal. */
static bool is_out_of_order(const ir_builder *b, ir_value x, ir_value y) {
    return is_constant(b, x) != is_constant(b, y) ? is_constant(b, x) : x > y;
}

ir_value ir_emit_arithmetic(ir_builder *b, ir_op op, ir_type type, const ir_value sources[3], uint64_t immediate) {
    const ir_op_info *info = &ir_ops[op];
    uint64_t bits[3] = {0};
    uint32_t known = 0;
    while (known < info->source_count && is_constant(b, sources[known])) {
        bits[known] = ir_instr_of(b, sources[known])->immediate;
        known++;
    }
    if (known == info->source_count) {
        ir_operation operation = {op, ir_type_of(b, sources[0]), immediate};
        return ir_constant(b, type, ir_evaluate_constant(operation, bits));
    }

    bool swap = info->flags & IR_COMMUTES && is_out_of_order(b, sources[0], sources[1]);
    ir_value ordered[3] = {sources[swap], sources[!swap], sources[2]};
    ir_instr instr = {op, type, info->source_count, .sources = ordered, .details = {immediate}};
    ir_value simpler = ir_simplify(b, &instr);
    simpler = simpler ? simpler : ir_expand_wide(b, op, ordered[0], ordered[1]);
    return simpler ? simpler : ir_intern(b, &instr);
}

static ir_value emit(ir_builder *b, ir_op op, ir_value x, ir_value y, ir_value z) {
    ir_type type = ir_ops[op].result_type ? ir_ops[op].result_type : ir_type_of(b, x);
    return ir_emit_arithmetic(b, op, type, (ir_value[]){x, y, z}, 0);
}

ir_value ir_emit_unary(ir_builder *b, ir_op op, ir_value x) {
    return emit(b, op, x, IR_NONE, IR_NONE);
}

ir_value ir_emit_binary(ir_builder *b, ir_op op, ir_value x, ir_value y) {
    return emit(b, op, x, y, IR_NONE);
}

static ir_value emit_swapped(ir_builder *b, ir_op op, ir_value x, ir_value y) {
    return ir_emit_binary(b, op, y, x);
}

static ir_value emit_shift(ir_builder *b, ir_op op, ir_value x, ir_value count) {
    return ir_emit_binary(b, op, x, ir_convert_unsigned(b, ir_type_of(b, x), count));
}

#define UNARY(name, op) \
    ir_value ir_##name(ir_builder *b, ir_value x) { \
        return ir_emit_unary(b, IR_##op, x); \
    }
#define BINARY_BY(emitter, name, op) \
    ir_value ir_##name(ir_builder *b, ir_value x, ir_value y) { \
        return emitter(b, IR_##op, x, y); \
    }
#define BINARY(name, op) BINARY_BY(ir_emit_binary, name, op)
#define SWAPPED(name, op) BINARY_BY(emit_swapped, name, op)
#define SHIFT(name, op) BINARY_BY(emit_shift, name, op)

UNARY(fneg, FNEG)
UNARY(fabs, FABS)
UNARY(fsqrt, FSQRT)
UNARY(ffloor, FFLOOR)
UNARY(fceil, FCEIL)
UNARY(ftrunc, FTRUNC)
UNARY(fround, FROUND)
UNARY(iabs, IABS)
UNARY(bit_count, BIT_COUNT)
UNARY(bit_reverse, BIT_REVERSE)
UNARY(find_lsb, FIND_LSB)
UNARY(find_umsb, FIND_UMSB)
UNARY(f32_to_half, F32_TO_HALF)
UNARY(half_to_f32, HALF_TO_F32)
UNARY(f32_to_i32_rounded, F32_TO_I32_ROUNDED)
UNARY(f32_to_i32_truncated, F32_TO_I32_TRUNCATED)
BINARY(fadd, FADD)
BINARY(fsub, FSUB)
BINARY(fmul, FMUL)
BINARY(fdiv, FDIV)
BINARY(fmin, FMIN)
BINARY(fmax, FMAX)
BINARY(feq, FEQ)
BINARY(fne, FNE)
BINARY(flt, FLT)
BINARY(fle, FLE)
BINARY(iadd, IADD)
BINARY(isub, ISUB)
BINARY(imul, IMUL)
BINARY(umul_high, UMUL_HIGH)
BINARY(smul_high, SMUL_HIGH)
BINARY(udiv, UDIV)
BINARY(sdiv, SDIV)
BINARY(urem, UREM)
BINARY(srem, SREM)
BINARY(umin, UMIN)
BINARY(umax, UMAX)
BINARY(smin, SMIN)
BINARY(smax, SMAX)
BINARY(iand, IAND)
BINARY(ior, IOR)
BINARY(ixor, IXOR)
BINARY(ieq, IEQ)
BINARY(ine, INE)
BINARY(ult, ULT)
BINARY(ule, ULE)
BINARY(slt, SLT)
BINARY(sle, SLE)
BINARY(add_16x2, ADD_16X2)
BINARY(sub_16x2, SUB_16X2)
BINARY(mul_16x2, MUL_16X2)
BINARY(umul_high_16x2, UMUL_HIGH_16X2)
BINARY(shl_16x2, SHL_16X2)
BINARY(ushr_16x2, USHR_16X2)
BINARY(sshr_16x2, SSHR_16X2)
BINARY(mul_q15_16x2, MUL_Q15_16X2)
BINARY(dot_16x2, DOT_16X2)
BINARY(uadd_saturate_16x2, UADD_SATURATE_16X2)
BINARY(uadd_saturate_8x4, UADD_SATURATE_8X4)
SWAPPED(fgt, FLT)
SWAPPED(fge, FLE)
SWAPPED(ugt, ULT)
SWAPPED(uge, ULE)
SWAPPED(sgt, SLT)
SWAPPED(sge, SLE)
SHIFT(shl, SHL)
SHIFT(ushr, USHR)
SHIFT(sshr, SSHR)

ir_value ir_ineg(ir_builder *b, ir_value x) {
    return ir_isub(b, ir_constant(b, ir_type_of(b, x), 0), x);
}

ir_value ir_inot(ir_builder *b, ir_value x) {
    return ir_ixor(b, x, ir_constant(b, ir_type_of(b, x), UINT64_MAX));
}

ir_value ir_pointer_add(ir_builder *b, ir_value x, ir_value y) {
    ir_value sources[3] = {x, ir_convert_unsigned(b, IR_I64, y)};
    return ir_emit_arithmetic(b, IR_IADD, IR_PTR, sources, 0);
}

ir_value ir_ffma(ir_builder *b, ir_value x, ir_value y, ir_value addend) {
    return emit(b, IR_FFMA, x, y, addend);
}

ir_value ir_select(ir_builder *b, ir_value condition, ir_value if_true, ir_value if_false) {
    return emit(b, IR_SELECT, if_true, if_false, condition);
}

ir_value ir_shuffle_bytes(ir_builder *b, ir_value x, uint32_t pattern) {
    return ir_emit_arithmetic(b, IR_SHUFFLE_BYTES, ir_type_of(b, x), (ir_value[3]){x}, pattern);
}

ir_value ir_bitcast(ir_builder *b, ir_type type, ir_value x) {
    return ir_type_of(b, x) == type ? x : ir_emit_arithmetic(b, IR_BITCAST, type, (ir_value[3]){x}, 0);
}

static ir_op conversion_op(ir_type to, ir_type from, bool is_signed) {
    static const uint8_t from_float[][2] = {
        [IR_I32] = {IR_FLOAT_TO_U32, IR_FLOAT_TO_S32},
        [IR_I64] = {IR_FLOAT_TO_U64, IR_FLOAT_TO_S64},
        [IR_F32] = {IR_F64_TO_F32, IR_F64_TO_F32},
        [IR_F64] = {IR_F32_TO_F64, IR_F32_TO_F64},
    };
    static const uint8_t from_integer[][2] = {
        [IR_I32] = {IR_TRUNCATE, IR_TRUNCATE},
        [IR_I64] = {IR_ZERO_EXTEND, IR_SIGN_EXTEND},
        [IR_F32] = {IR_UNSIGNED_TO_F32, IR_SIGNED_TO_F32},
        [IR_F64] = {IR_UNSIGNED_TO_F64, IR_SIGNED_TO_F64},
    };
    return (ir_type_is_float(from) ? from_float : from_integer)[to][is_signed];
}

static ir_value convert(ir_builder *b, ir_type to, ir_value x, bool is_signed) {
    ir_type from = ir_type_of(b, x);
    if (from == to)
        return x;
    if (from == IR_BOOL) {
        ir_value one = convert(b, to, ir_u32(b, 1), false);
        return ir_select(b, x, one, ir_constant(b, to, 0));
    }
    if (to == IR_BOOL)
        return ir_emit_binary(b, ir_type_is_float(from) ? IR_FNE : IR_INE, x, ir_constant(b, from, 0));
    if (from == IR_PTR)
        return convert(b, to, ir_bitcast(b, IR_I64, x), is_signed);
    if (to == IR_PTR)
        return ir_bitcast(b, IR_PTR, convert(b, IR_I64, x, is_signed));
    return ir_emit_unary(b, conversion_op(to, from, is_signed), x);
}

ir_value ir_convert_signed(ir_builder *b, ir_type type, ir_value x) {
    return convert(b, type, x, true);
}

ir_value ir_convert_unsigned(ir_builder *b, ir_type type, ir_value x) {
    return convert(b, type, x, false);
}
