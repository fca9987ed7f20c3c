/* The language's operators and conversions on scalars, as IR. */
#include "glsl/lower/lower.h"
#include "ir/math.h"

typedef ir_value binary_builder(ir_builder *b, ir_value x, ir_value y);

static const struct {
    binary_builder *floating, *with_sign, *without_sign;
} operators[GLSL_TOKEN_KIND_COUNT] = {
    [GLSL_TOKEN_PLUS] = {ir_fadd, ir_iadd, ir_iadd},
    [GLSL_TOKEN_MINUS] = {ir_fsub, ir_isub, ir_isub},
    [GLSL_TOKEN_STAR] = {ir_fmul, ir_imul, ir_imul},
    [GLSL_TOKEN_SLASH] = {ir_fdiv, ir_sdiv, ir_udiv},
    [GLSL_TOKEN_PERCENT] = {NULL, ir_srem, ir_urem},
    [GLSL_TOKEN_SHIFT_LEFT] = {NULL, ir_shl, ir_shl},
    [GLSL_TOKEN_SHIFT_RIGHT] = {NULL, ir_sshr, ir_ushr},
    [GLSL_TOKEN_AMPERSAND] = {NULL, ir_iand, ir_iand},
    [GLSL_TOKEN_BAR] = {NULL, ir_ior, ir_ior},
    [GLSL_TOKEN_CARET] = {NULL, ir_ixor, ir_ixor},
    [GLSL_TOKEN_AND] = {NULL, NULL, ir_iand},
    [GLSL_TOKEN_OR] = {NULL, NULL, ir_ior},
    [GLSL_TOKEN_XOR] = {NULL, NULL, ir_ixor},
    [GLSL_TOKEN_LESS] = {ir_flt, ir_slt, ir_ult},
    [GLSL_TOKEN_LESS_EQUAL] = {ir_fle, ir_sle, ir_ule},
    [GLSL_TOKEN_GREATER] = {ir_fgt, ir_sgt, ir_ugt},
    [GLSL_TOKEN_GREATER_EQUAL] = {ir_fge, ir_sge, ir_uge},
    [GLSL_TOKEN_EQUAL] = {ir_feq, ir_ieq, ir_ieq},
    [GLSL_TOKEN_NOT_EQUAL] = {ir_fne, ir_ine, ir_ine},
};

ir_type glsl_ir_type(ir_kind kind) {
    static const uint8_t types[IR_KIND_BLOCK + 1] = {
        [IR_KIND_BOOL] = IR_BOOL,  [IR_KIND_INT] = IR_I32,     [IR_KIND_UINT] = IR_I32,
        [IR_KIND_FLOAT] = IR_F32,  [IR_KIND_DOUBLE] = IR_F64,  [IR_KIND_INT64] = IR_I64,
        [IR_KIND_UINT64] = IR_I64, [IR_KIND_SAMPLER] = IR_I64, [IR_KIND_IMAGE] = IR_I64,
    };
    return types[kind];
}

ir_value glsl_emit_number(ir_builder *b, ir_kind kind, double value) {
    switch (glsl_ir_type(kind)) {
    case IR_F32:
        return ir_f32(b, (float)value);
    case IR_F64:
        return ir_f64(b, value);
    case IR_I32:
        return ir_u32(b, (uint32_t)(int64_t)value);
    case IR_I64:
        return ir_u64(b, (uint64_t)(int64_t)value);
    default:
        return ir_bool(b, value != 0);
    }
}

ir_value glsl_emit_operator(ir_builder *b, glsl_token_kind op, ir_kind kind, ir_value x, ir_value y) {
    if (op == GLSL_TOKEN_SHIFT_LEFT || op == GLSL_TOKEN_SHIFT_RIGHT)
        y = ir_type_of(b, y) == ir_type_of(b, x) ? y : ir_convert_unsigned(b, ir_type_of(b, x), y);
    if (glsl_kind_is_float(kind))
        return operators[op].floating(b, x, y);
    return glsl_kind_is_signed(kind) ? operators[op].with_sign(b, x, y) : operators[op].without_sign(b, x, y);
}

ir_value glsl_emit_convert(ir_builder *b, ir_kind to, ir_kind from, ir_value x) {
    if (glsl_ir_type(to) == glsl_ir_type(from))
        return x;
    if (to == IR_KIND_BOOL)
        return glsl_emit_operator(b, GLSL_TOKEN_NOT_EQUAL, from, x, glsl_emit_number(b, from, 0));
    if (from == IR_KIND_BOOL) {
        ir_value one = glsl_emit_number(b, to, 1);
        return ir_select(b, x, one, glsl_emit_number(b, to, 0));
    }
    /* GLSL 4.60 §5.4.1 leaves a float out of range undefined, so this needs no saturation. */
    if (from == IR_KIND_FLOAT && to == IR_KIND_INT)
        return ir_f32_to_i32_truncated(b, x);
    ir_kind integer = glsl_kind_is_float(from) ? to : from;
    bool with_sign = glsl_kind_is_signed(integer) || glsl_kind_is_float(integer);
    return with_sign ? ir_convert_signed(b, glsl_ir_type(to), x) : ir_convert_unsigned(b, glsl_ir_type(to), x);
}

ir_value glsl_emit_divide(const glsl_lowering *l, ir_value x, ir_value y) {
    return l->fuses ? ir_fdiv_quickly(l->b, x, y) : ir_fdiv(l->b, x, y);
}

ir_value glsl_emit_multiply_add(const glsl_lowering *l, ir_value x, ir_value y, ir_value addend) {
    return l->fuses ? ir_ffma(l->b, x, y, addend) : ir_fadd(l->b, ir_fmul(l->b, x, y), addend);
}

ir_value glsl_emit_dot(const glsl_lowering *l, const ir_value *x, uint32_t x_stride, const ir_value *y,
                       uint32_t count) {
    ir_value sum = ir_fmul(l->b, x[0], y[0]);
    for (size_t i = 1; i < count; i++)
        sum = glsl_emit_multiply_add(l, x[i * x_stride], y[i], sum);
    return sum;
}

ir_value glsl_emit_join(ir_builder *b, ir_type type, ir_value low, ir_value high) {
    ir_value wide_low = ir_convert_unsigned(b, IR_I64, low);
    ir_value wide_high = ir_convert_unsigned(b, IR_I64, high);
    return ir_bitcast(b, type, ir_ior(b, wide_low, ir_shl(b, wide_high, ir_u64(b, 32))));
}

void glsl_emit_split(ir_builder *b, ir_value x, ir_value *halves) {
    ir_value bits = ir_bitcast(b, IR_I64, x);
    halves[0] = ir_convert_unsigned(b, IR_I32, bits);
    halves[1] = ir_convert_unsigned(b, IR_I32, ir_ushr(b, bits, ir_u64(b, 32)));
}
