/* GLSL 4.60 §8.4, §8.7 and §8.8: packing, comparing vectors, and bits. */
#include "glsl/builtin/shorthand.h"
#include "ir/math.h"

static ir_value emit_operator(const glsl_call *call, ir_value *x) {
    return glsl_emit_operator(call->b, call->mode, call->kind, x[0], x[1]);
}

static void emit_reduction(const glsl_call *call) {
    *call->result = call->in[0][0];
    for (uint32_t i = 1; i < call->size; i++)
        *call->result = glsl_emit_operator(call->b, call->mode, call->kind, *call->result, call->in[0][i]);
}

typedef enum { UNORM, SNORM, HALF } encoding;

static float largest_code(encoding how, uint32_t bits) {
    return (float)((1u << (how == SNORM ? bits - 1 : bits)) - 1);
}

static ir_value encode(ir_builder *b, encoding how, uint32_t bits, ir_value x) {
    if (how == HALF)
        return ir_f32_to_half(b, x);
    ir_value clamped = ir_fclamp(b, x, how == SNORM ? -1 : 0, 1);
    ir_value code = ir_f32_to_i32_rounded(b, ir_fmul(b, clamped, ir_f32(b, largest_code(how, bits))));
    return ir_iand(b, code, ir_u32(b, (1u << bits) - 1));
}

static void emit_pack(const glsl_call *call) {
    ir_builder *b = call->b;
    uint32_t bits = 32 / call->size;
    *call->result = ir_u32(b, 0);
    for (uint32_t i = 0; i < call->size; i++) {
        ir_value code = encode(b, call->mode, bits, call->in[0][i]);
        *call->result = ir_ior(b, *call->result, ir_shl(b, code, ir_u32(b, i * bits)));
    }
}

static void emit_unpack(const glsl_call *call) {
    ir_builder *b = call->b;
    uint32_t count = call->expression->type->rows, bits = 32 / count;
    for (uint32_t i = 0; i < count; i++) {
        ir_value at_top = ir_shl(b, *call->in[0], ir_u32(b, 32 - (i + 1) * bits));
        ir_value code = (call->mode == SNORM ? ir_sshr : ir_ushr)(b, at_top, ir_u32(b, 32 - bits));
        if (call->mode == HALF) {
            call->result[i] = ir_half_to_f32(b, code);
            continue;
        }
        ir_value whole = ir_convert_signed(b, IR_F32, code);
        ir_value fraction = ir_fdiv(b, whole, ir_f32(b, largest_code(call->mode, bits)));
        call->result[i] = call->mode == SNORM ? ir_fmax(b, fraction, ir_f32(b, -1)) : fraction;
    }
}

static void emit_join(const glsl_call *call) {
    *call->result = glsl_emit_join(call->b, glsl_ir_type(call->expression->type->kind), call->in[0][0], call->in[0][1]);
}

static void emit_split(const glsl_call *call) {
    glsl_emit_split(call->b, *call->in[0], call->result);
}

static ir_value emit_add_carry(const glsl_call *call, ir_value *x) {
    ir_value sum = ir_iadd(call->b, x[0], x[1]);
    x[2] = glsl_emit_convert(call->b, IR_KIND_UINT, IR_KIND_BOOL, ir_ult(call->b, sum, x[0]));
    return sum;
}

static ir_value emit_subtract_borrow(const glsl_call *call, ir_value *x) {
    x[2] = glsl_emit_convert(call->b, IR_KIND_UINT, IR_KIND_BOOL, ir_ult(call->b, x[0], x[1]));
    return ir_isub(call->b, x[0], x[1]);
}

static ir_value emit_multiply_extended(const glsl_call *call, ir_value *x) {
    x[2] = (call->kind == IR_KIND_INT ? ir_smul_high : ir_umul_high)(call->b, x[0], x[1]);
    x[3] = ir_imul(call->b, x[0], x[1]);
    return IR_NONE;
}

/* Shift counts wrap, so a field of no bits needs a case of its own. */
static ir_value zero_if_empty(ir_builder *b, ir_value bits, ir_value field) {
    ir_value zero = ir_u32(b, 0);
    return ir_select(b, ir_ieq(b, bits, zero), zero, field);
}

static ir_value emit_extract(const glsl_call *call, ir_value *x) {
    ir_builder *b = call->b;
    ir_value outside = ir_isub(b, ir_u32(b, 32), x[2]);
    ir_value at_top = ir_shl(b, x[0], ir_isub(b, outside, x[1]));
    return zero_if_empty(b, x[2], glsl_emit_operator(b, GLSL_TOKEN_SHIFT_RIGHT, call->kind, at_top, outside));
}

static ir_value emit_insert(const glsl_call *call, ir_value *x) {
    ir_builder *b = call->b;
    ir_value outside = ir_isub(b, ir_u32(b, 32), x[3]);
    ir_value mask = zero_if_empty(b, x[3], ir_shl(b, ir_ushr(b, ir_u32(b, UINT32_MAX), outside), x[2]));
    return ir_ixor(b, x[0], ir_iand(b, mask, ir_ixor(b, x[0], ir_shl(b, x[1], x[2]))));
}

/* Of a negative number, the highest bit that is clear. */
static ir_value emit_find_msb(const glsl_call *call, ir_value *x) {
    ir_builder *b = call->b;
    return ir_find_umsb(b, call->kind == IR_KIND_INT ? ir_ixor(b, x[0], ir_sshr(b, x[0], ir_u32(b, 31))) : x[0]);
}

/* clang-format off */
#define COMPARISON(name, kinds, op) \
    {name, GLSL_ALWAYS, kinds, BOOLS, {VEC, VEC}, 1, .mode = GLSL_TOKEN_##op, .each = emit_operator}
#define PACKING(name, feature, vector, how) \
    {"pack" name, GLSL_##feature, ONCE, UINT, {vector}, 6, .mode = (how), .whole = emit_pack}, \
    {"unpack" name, GLSL_##feature, ONCE, vector, {UINT}, 16, .mode = (how), .whole = emit_unpack}
#define HALVES(name, feature, wide, half) \
    {"pack" name, GLSL_##feature, ONCE, GLSL_FIXED(wide, 1), {GLSL_FIXED(half, 2)}, 2, .whole = emit_join}, \
    {"unpack" name, GLSL_##feature, ONCE, GLSL_FIXED(half, 2), {GLSL_FIXED(wide, 1)}, 4, .whole = emit_split}

const glsl_builtin_function glsl_integer_functions[] = {
    PACKING("Unorm2x16", PACK_UNORM_16, VEC2, UNORM),
    PACKING("Snorm2x16", PACK_16, VEC2, SNORM),
    PACKING("Half2x16", PACK_16, VEC2, HALF),
    PACKING("Unorm4x8", PACK_8, VEC4, UNORM),
    PACKING("Snorm4x8", PACK_8, VEC4, SNORM),
    HALVES("Double2x32", DOUBLES, DOUBLE, UINT),
    HALVES("Int2x32", INT64, INT64, INT),
    HALVES("Uint2x32", INT64, UINT64, UINT),

    COMPARISON("lessThan", NUMBER, LESS),
    COMPARISON("lessThanEqual", NUMBER, LESS_EQUAL),
    COMPARISON("greaterThan", NUMBER, GREATER),
    COMPARISON("greaterThanEqual", NUMBER, GREATER_EQUAL),
    COMPARISON("equal", BASIC, EQUAL),
    COMPARISON("notEqual", BASIC, NOT_EQUAL),
    {"any", GLSL_ALWAYS, GLSL_KIND(BOOL), BOOL, {VEC}, 1, .mode = GLSL_TOKEN_OR, .whole = emit_reduction},
    {"all", GLSL_ALWAYS, GLSL_KIND(BOOL), BOOL, {VEC}, 1, .mode = GLSL_TOKEN_AND, .whole = emit_reduction},
    {"not", GLSL_ALWAYS, GLSL_KIND(BOOL), T, {VEC}, 1, .unary = ir_inot},

    {"uaddCarry", GLSL_INTEGER_FUNCTIONS, GLSL_KIND(UINT), T, {T, T, OUT | T}, GLSL_COSTLY, .each = emit_add_carry},
    {"usubBorrow", GLSL_INTEGER_FUNCTIONS, GLSL_KIND(UINT), T, {T, T, OUT | T}, GLSL_COSTLY,
     .each = emit_subtract_borrow},
    {"umulExtended", GLSL_INTEGER_FUNCTIONS, GLSL_KIND(UINT), NONE, {T, T, OUT | T, OUT | T}, GLSL_COSTLY,
     .each = emit_multiply_extended},
    {"imulExtended", GLSL_INTEGER_FUNCTIONS, GLSL_KIND(INT), NONE, {T, T, OUT | T, OUT | T}, GLSL_COSTLY,
     .each = emit_multiply_extended},
    {"bitfieldExtract", GLSL_INTEGER_FUNCTIONS, I32, T, {T, INT, INT}, 4, .each = emit_extract},
    {"bitfieldInsert", GLSL_INTEGER_FUNCTIONS, I32, T, {T, T, INT, INT}, 6, .each = emit_insert},
    {"bitfieldReverse", GLSL_INTEGER_FUNCTIONS, I32, T, {T}, 10, .unary = ir_bit_reverse},
    {"bitCount", GLSL_INTEGER_FUNCTIONS, I32, INTS, {T}, 10, .unary = ir_bit_count},
    {"findLSB", GLSL_INTEGER_FUNCTIONS, I32, INTS, {T}, 8, .unary = ir_find_lsb},
    {"findMSB", GLSL_INTEGER_FUNCTIONS, I32, INTS, {T}, 8, .each = emit_find_msb},
    {0},
};
/* clang-format on */
