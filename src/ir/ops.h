/* ir/ops.h: every operation of the IR, and what it means. The folder and the interpreter both run these meanings, and
 * the back ends are tested against them.
 *
 * In a meaning, x, y and z are the sources, seen as unsigned (.u), signed (.s) or floating-point (.f) numbers of BITS
 * bits, and `immediate` is the instruction's own. A denormal float counts as zero, coming in and going out; an op that
 * is folded away, such as a product with one, may let it through. Which NaN an op gives is left open. */
#pragma once

#include "ir/builder.h"

typedef enum {
    IR_PURE = 1 << 0,        /* depends on its sources alone and cannot fail, so it may be shared and moved */
    IR_COMMUTES = 1 << 1,    /* in its first two sources */
    IR_EVERYWHERE = 1 << 2,  /* has no place in the program: usable before and after the region that made it */
    IR_CONTROL = 1 << 3,     /* begins, divides, ends or leaves a construct */
    IR_SIDE_EFFECT = 1 << 4, /* kept even if nothing uses it */
    IR_REDUCES = 1 << 5,     /* gives all lanes one result that depends on which of them are active */
} ir_op_flag;

/* The result is of the sources' type (INT, FLOAT) or of the type named. The cost is roughly in vector instructions. */
#define IR_ARITHMETIC_LIST(X) /* name, sources, result, flags, cost, meaning */ \
    X(FNEG, 1, INT, 0, 1, x.u ^ SIGN_BIT) \
    X(FABS, 1, INT, 0, 1, x.u & ~SIGN_BIT) \
    X(FSQRT, 1, FLOAT, 0, 6, sqrt(x.f)) \
    X(FFLOOR, 1, FLOAT, 0, 1, floor(x.f)) \
    X(FCEIL, 1, FLOAT, 0, 1, ceil(x.f)) \
    X(FTRUNC, 1, FLOAT, 0, 1, trunc(x.f)) \
    X(FROUND, 1, FLOAT, 0, 1, nearbyint(x.f)) \
    X(FADD, 2, FLOAT, IR_COMMUTES, 1, x.f + y.f) \
    X(FSUB, 2, FLOAT, 0, 1, x.f - y.f) \
    X(FMUL, 2, FLOAT, IR_COMMUTES, 1, (x.f * y.f)) \
    X(FDIV, 2, FLOAT, 0, 5, x.f / y.f) \
    X(FFMA, 3, FLOAT, IR_COMMUTES, 1, fma(x.f, y.f, z.f)) \
    X(FMIN, 2, FLOAT, 0, 1, x.f < y.f ? x.f : y.f) \
    X(FMAX, 2, FLOAT, 0, 1, x.f > y.f ? x.f : y.f) \
    X(FEQ, 2, BOOL, IR_COMMUTES, 1, x.f == y.f) \
    X(FNE, 2, BOOL, IR_COMMUTES, 1, x.f != y.f) \
    X(FLT, 2, BOOL, 0, 1, x.f < y.f) \
    X(FLE, 2, BOOL, 0, 1, x.f <= y.f) \
    X(IABS, 1, INT, 0, 1, x.s < 0 ? -x.u : x.u) \
    X(BIT_COUNT, 1, INT, 0, 8, __builtin_popcountll(x.u)) \
    X(BIT_REVERSE, 1, INT, 0, 8, reverse_bits(x.u) >> (64 - BITS)) \
    X(FIND_LSB, 1, INT, 0, 8, x.u ? __builtin_ctzll(x.u) : -1) \
    X(FIND_UMSB, 1, INT, 0, 8, x.u ? (int)util_log2(x.u) : -1) \
    X(IADD, 2, INT, IR_COMMUTES, 1, x.u + y.u) \
    X(ISUB, 2, INT, 0, 1, x.u - y.u) \
    X(IMUL, 2, INT, IR_COMMUTES, 1, (x.u * y.u)) \
    X(UMUL_HIGH, 2, INT, IR_COMMUTES, 6, ((unsigned __int128)x.u * y.u) >> BITS) \
    X(SMUL_HIGH, 2, INT, IR_COMMUTES, 6, ((__int128)x.s * y.s) >> BITS) \
    X(UMUL_LOW_HALVES, 2, INT, IR_COMMUTES, 1, ((x.u & UINT32_MAX) * (y.u & UINT32_MAX))) \
    X(UDIV, 2, INT, 0, 24, y.u ? x.u / y.u : UINT64_MAX) \
    X(SDIV, 2, INT, 0, 24, y.s == 0 ? UINT64_MAX : y.s == -1 ? -x.u : (uint64_t)(x.s / y.s)) \
    X(UREM, 2, INT, 0, 24, y.u ? x.u % y.u : UINT64_MAX) \
    X(SREM, 2, INT, 0, 24, y.s == 0 ? -1 : y.s == -1 ? 0 : x.s % y.s) \
    X(UMIN, 2, INT, IR_COMMUTES, 1, UTIL_MIN(x.u, y.u)) \
    X(UMAX, 2, INT, IR_COMMUTES, 1, UTIL_MAX(x.u, y.u)) \
    X(SMIN, 2, INT, IR_COMMUTES, 1, UTIL_MIN(x.s, y.s)) \
    X(SMAX, 2, INT, IR_COMMUTES, 1, UTIL_MAX(x.s, y.s)) \
    X(IAND, 2, INT, IR_COMMUTES, 1, (x.u & y.u)) \
    X(IOR, 2, INT, IR_COMMUTES, 1, x.u | y.u) \
    X(IXOR, 2, INT, IR_COMMUTES, 1, x.u ^ y.u) \
    X(SHL, 2, INT, 0, 1, x.u << y.u % BITS) \
    X(USHR, 2, INT, 0, 1, x.u >> y.u % BITS) \
    X(SSHR, 2, INT, 0, 1, x.s >> y.u % BITS) \
    X(IEQ, 2, BOOL, IR_COMMUTES, 1, x.u == y.u) \
    X(INE, 2, BOOL, IR_COMMUTES, 2, x.u != y.u) \
    X(ULT, 2, BOOL, 0, 2, x.u < y.u) \
    X(ULE, 2, BOOL, 0, 2, x.u <= y.u) \
    X(SLT, 2, BOOL, 0, 1, x.s < y.s) \
    X(SLE, 2, BOOL, 0, 2, x.s <= y.s) \
    X(SELECT, 3, INT, 0, 1, z.u ? x.u : y.u) \
    X(BITCAST, 1, INT, 0, 0, x.u) \
    X(SHUFFLE_BYTES, 1, INT, 0, 1, shuffle_bytes(x.u, immediate)) \
    X(ADD_16X2, 2, INT, IR_COMMUTES, 1, EACH_HALF(uint16_t, a + b)) \
    X(SUB_16X2, 2, INT, 0, 1, EACH_HALF(uint16_t, a - b)) \
    X(MUL_16X2, 2, INT, IR_COMMUTES, 1, EACH_HALF(uint16_t, (a * b))) \
    X(UMUL_HIGH_16X2, 2, INT, IR_COMMUTES, 1, EACH_HALF(uint16_t, (a * b) >> 16)) \
    X(MUL_Q15_16X2, 2, INT, IR_COMMUTES, 1, EACH_HALF(int16_t, (a * b + 0x4000) >> 15)) \
    X(SHL_16X2, 2, INT, 0, 1, EACH_HALF(uint16_t, a << y.u % 16)) \
    X(USHR_16X2, 2, INT, 0, 1, EACH_HALF(uint16_t, a >> y.u % 16)) \
    X(SSHR_16X2, 2, INT, 0, 1, EACH_HALF(int16_t, a >> y.u % 16)) \
    X(DOT_16X2, 2, INT, IR_COMMUTES, 1, dot_halves(x.u, y.u)) \
    X(UADD_SATURATE_16X2, 2, INT, IR_COMMUTES, 1, EACH_HALF(uint16_t, UTIL_MIN(a + b, 0xffff))) \
    X(UADD_SATURATE_8X4, 2, INT, IR_COMMUTES, 1, add_bytes_saturated(x.u, y.u)) \
    X(F32_TO_HALF, 1, I32, 0, 2, float_to_half(x.f)) \
    X(HALF_TO_F32, 1, F32, 0, 3, half_to_float(x.u)) \
    X(F32_TO_I32_ROUNDED, 1, I32, 0, 1, fabs(x.f) < 0x1p31 ? (int32_t)nearbyint(x.f) : INT32_MIN) \
    X(F32_TO_I32_TRUNCATED, 1, I32, 0, 1, fabs(x.f) < 0x1p31 ? (int32_t)x.f : INT32_MIN) \
    X(FLOAT_TO_S32, 1, I32, 0, 4, SATURATED(int32_t, x.f, INT32_MIN, INT32_MAX)) \
    X(FLOAT_TO_U32, 1, I32, 0, 8, SATURATED(uint32_t, x.f, 0, UINT32_MAX)) \
    X(FLOAT_TO_S64, 1, I64, 0, 40, SATURATED(int64_t, x.f, INT64_MIN, INT64_MAX)) \
    X(FLOAT_TO_U64, 1, I64, 0, 40, SATURATED(uint64_t, x.f, 0, UINT64_MAX)) \
    X(SIGNED_TO_F32, 1, F32, 0, 1, x.s) \
    X(UNSIGNED_TO_F32, 1, F32, 0, 5, x.u) \
    X(SIGNED_TO_F64, 1, F64, 0, 3, x.s) \
    X(UNSIGNED_TO_F64, 1, F64, 0, 6, x.u) \
    X(F64_TO_F32, 1, F32, 0, 3, x.f) \
    X(F32_TO_F64, 1, F64, 0, 3, x.f) \
    X(SIGN_EXTEND, 1, I64, 0, 3, (int64_t)x.s) \
    X(ZERO_EXTEND, 1, I64, 0, 2, x.u) \
    X(TRUNCATE, 1, I32, 0, 1, x.u)

/* What ir/builder.h describes in words. A memory access's sources begin with its base and its offset. */
#define IR_OTHER_OP_LIST(X) /* name, flags, cost */ \
    X(NOTHING, 0, 0) \
    X(CONSTANT, IR_PURE | IR_EVERYWHERE, 0) \
    X(UNDEFINED, IR_PURE | IR_EVERYWHERE, 0) \
    X(PARAMETER, IR_PURE | IR_EVERYWHERE, 0) \
    X(DATA, IR_PURE | IR_EVERYWHERE, 0) \
    X(LANE_INDEX, IR_PURE | IR_EVERYWHERE, 0) \
    X(SCRATCH, IR_EVERYWHERE, 0) \
    X(RESULT, 0, 0) /* one of the several of its source, which it follows */ \
    X(GET, 0, 0) \
    X(SET, 0, 0) \
    X(GET_ELEMENT, 0, 4) \
    X(SET_ELEMENT, 0, 4) /* index, value */ \
    X(CLEAR, 0, 4)       /* zeroes an array */ \
    X(IF, IR_CONTROL, 3) \
    X(ELSE, IR_CONTROL, 2) \
    X(BLOCK, IR_CONTROL, 0) \
    X(LOOP, IR_CONTROL, 2) \
    X(END, IR_CONTROL, 0) \
    X(LEAVE, IR_CONTROL, 1) \
    X(ANY, IR_REDUCES, 2) \
    X(BALLOT, IR_REDUCES, 2) \
    X(READ_FIRST_LANE, IR_REDUCES, 4) \
    X(READ_LANE, IR_PURE, 4) \
    X(QUAD_SWIZZLE, IR_PURE, 1) \
    X(LOAD, 0, 2) \
    X(LOAD_VECTOR, 0, 8) \
    X(STORE, IR_SIDE_EFFECT, 4) \
    X(ATOMIC, IR_SIDE_EFFECT, 40) \
    X(CALL, IR_SIDE_EFFECT, 40) \
    X(SUSPEND, IR_SIDE_EFFECT, 40) \
    X(ABANDON, IR_SIDE_EFFECT, 1) /* if its uniform source holds, the function returns at once, for all lanes */ \
    X(INTRINSIC, 0, 1)

#define IR_OP_AS_ID(name, ...) IR_##name,
typedef enum { IR_OTHER_OP_LIST(IR_OP_AS_ID) IR_ARITHMETIC_LIST(IR_OP_AS_ID) IR_OP_COUNT } ir_op;

typedef struct {
    const char *name;
    uint8_t flags; /* ir_op_flag bits */
    uint8_t cost;
    uint8_t source_count; /* zero unless the op is arithmetic */
    uint8_t result_type;  /* IR_VOID for that of the sources */
} ir_op_info;

extern const ir_op_info ir_ops[IR_OP_COUNT];

static inline bool ir_op_is_arithmetic(ir_op op) {
    return ir_ops[op].source_count != 0;
}

static inline bool ir_type_is_wide(ir_type type) {
    return type == IR_I64 || type == IR_F64 || type == IR_PTR;
}

static inline bool ir_type_is_float(ir_type type) {
    return type == IR_F32 || type == IR_F64;
}

static inline uint32_t ir_type_bytes(ir_type type) {
    return ir_type_is_wide(type) ? 8 : 4;
}

/* The bits that a value of the type can have; true is 1. */
static inline uint64_t ir_type_mask(ir_type type) {
    return type == IR_BOOL ? 1 : ir_type_is_wide(type) ? UINT64_MAX : UINT32_MAX;
}

typedef struct {
    ir_op op;
    ir_type source_type; /* of the first source */
    uint64_t immediate;
} ir_operation;

/* Runs an arithmetic op on `count` lanes of zero-extended bits, in the pipeline's floating-point mode, which the
 * caller has set. All three sources are read. */
void ir_evaluate(ir_operation operation, uint32_t count, const uint64_t *const sources[3], uint64_t *results);

/* The same for one lane, from any floating-point mode. */
uint64_t ir_evaluate_constant(ir_operation operation, const uint64_t sources[3]);
