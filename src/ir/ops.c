#include "ir/ops.h"

#include "util/fp_mode.h"

#include <float.h>
#include <tgmath.h>

#define RESULT_TYPE_INT IR_VOID
#define RESULT_TYPE_FLOAT IR_VOID
#define RESULT_TYPE_BOOL IR_BOOL
#define RESULT_TYPE_I32 IR_I32
#define RESULT_TYPE_I64 IR_I64
#define RESULT_TYPE_F32 IR_F32
#define RESULT_TYPE_F64 IR_F64
#define OTHER_AS_INFO(name, flags, cost) {#name, flags, cost, 0, IR_VOID},
#define ARITHMETIC_AS_INFO(name, sources, result, flags, cost, meaning) \
    {#name, IR_PURE | (flags), cost, sources, RESULT_TYPE_##result},

const ir_op_info ir_ops[IR_OP_COUNT] = {IR_OTHER_OP_LIST(OTHER_AS_INFO) IR_ARITHMETIC_LIST(ARITHMETIC_AS_INFO)};

typedef struct {
    uint32_t u;
    int32_t s;
    float f;
} number32;

typedef struct {
    uint64_t u;
    int64_t s;
    double f;
} number64;

UTIL_INLINE number32 view32(uint64_t bits) {
    uint32_t flushed = bits & 0x7f800000 ? (uint32_t)bits : bits & 0x80000000;
    return (number32){(uint32_t)bits, (int32_t)bits, util_bits_float(flushed)};
}

UTIL_INLINE number64 view64(uint64_t bits) {
    uint64_t flushed = bits & 0x7ff0000000000000 ? bits : bits & 0x8000000000000000;
    number64 number = {bits, (int64_t)bits};
    memcpy(&number.f, &flushed, sizeof flushed);
    return number;
}

UTIL_INLINE uint64_t double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t reverse_bits(uint64_t bits) {
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(bits);
}

static uint32_t shuffle_bytes(uint32_t bytes, uint32_t pattern) {
    uint32_t result = 0;
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        uint32_t choice = pattern >> shift;
        if (!(choice & 0x80))
            result |= (bytes >> (choice & 3) * 8 & 0xff) << shift;
    }
    return result;
}

static uint32_t add_bytes_saturated(uint32_t x, uint32_t y) {
    uint32_t result = 0;
    for (uint32_t shift = 0; shift < 32; shift += 8)
        result |= UTIL_MIN((x >> shift & 0xff) + (y >> shift & 0xff), 0xffu) << shift;
    return result;
}

static uint32_t dot_halves(uint32_t x, uint32_t y) {
    int64_t low = (int64_t)(int16_t)x * (int16_t)y;
    int64_t high = (int64_t)(int16_t)(x >> 16) * (int16_t)(y >> 16);
    return (uint32_t)(low + high);
}

/* Rounds to nearest, ties to even. */
static uint32_t float_to_half(float value) {
    uint32_t bits = util_float_bits(value);
    uint32_t sign = bits >> 16 & 0x8000;
    uint32_t magnitude = bits & 0x7fffffff;
    if (isnan(value))
        return sign | 0x7e00 | (magnitude >> 13 & 0x3ff);
    if (fabs(value) >= 65520.0f)
        return sign | 0x7c00;
    if (fabs(value) < 0x1p-14f)
        return sign | (uint32_t)nearbyint(fabs(value) * 0x1p24f);
    uint32_t rounded = magnitude + 0xfff + (magnitude >> 13 & 1);
    return sign | ((rounded >> 13) - ((127 - 15) << 10));
}

static float half_to_float(uint32_t half) {
    uint32_t sign = (half & 0x8000) << 16;
    uint32_t magnitude = half & 0x7fff;
    if (magnitude >= 0x7c00)
        return util_bits_float(sign | 0x7f800000 | magnitude << 13 | (magnitude > 0x7c00 ? 0x400000 : 0));
    if (magnitude < 0x400)
        return util_bits_float(sign | util_float_bits((float)magnitude * 0x1p-24f));
    return util_bits_float(sign | (magnitude + ((127 - 15) << 10)) << 13);
}

/* The vocabulary of the meanings. */
#define BITS (8 * sizeof x.u)
#define SIGN_BIT ((__typeof__(x.u))1 << (BITS - 1))
#define SATURATED(type, value, low, high) \
    (isnan(value) ? 0 : (value) <= (double)(low) ? (low) : (value) >= (double)(high) ? (high) : (type)(value))
#define ONE_HALF(type, shift, expression) \
    __extension__({ \
        int64_t a = (type)(x.u >> (shift)); \
        __attribute__((unused)) int64_t b = (type)(y.u >> (shift)); \
        (uint32_t)(uint16_t)(expression) << (shift); \
    })
#define EACH_HALF(type, expression) (ONE_HALF(type, 0, expression) | ONE_HALF(type, 16, expression))

#define BITS_OF_INT(value) (__typeof__(x.u))(value)
#define BITS_OF_FLOAT(value) (BITS == 32 ? BITS_OF_F32(value) : BITS_OF_F64(value))
#define BITS_OF_BOOL(value) (value)
#define BITS_OF_I32(value) (uint32_t)(value)
#define BITS_OF_I64(value) (uint64_t)(value)
#define BITS_OF_F32(value) util_float_bits((float)(value))
#define BITS_OF_F64(value) double_bits((double)(value))

#define AS_CASE(name, source_count, result, flags, cost, meaning) \
    case IR_##name: \
        for (uint32_t lane = 0; lane < count; lane++) { \
            __attribute__((unused)) NUMBER x = VIEW(sources[0][lane]), y = VIEW(sources[1][lane]), \
                                           z = VIEW(sources[2][lane]); \
            results[lane] = BITS_OF_##result(meaning); \
        } \
        break;

#define NUMBER number32
#define VIEW view32
static void evaluate32(ir_op op, uint64_t immediate, uint32_t count, const uint64_t *const sources[3],
                       uint64_t *results) {
    switch (op) {
        IR_ARITHMETIC_LIST(AS_CASE)
    default:
        break;
    }
}
#undef NUMBER
#undef VIEW

#define NUMBER number64
#define VIEW view64
static void evaluate64(ir_op op, uint64_t immediate, uint32_t count, const uint64_t *const sources[3],
                       uint64_t *results) {
    switch (op) {
        IR_ARITHMETIC_LIST(AS_CASE)
    default:
        break;
    }
}

/* Never inlined, so that the compiler cannot move its arithmetic past a change of floating-point mode. */
__attribute__((noinline)) void ir_evaluate(ir_operation operation, uint32_t count, const uint64_t *const sources[3],
                                           uint64_t *results) {
    if (ir_type_is_wide(operation.source_type))
        evaluate64(operation.op, operation.immediate, count, sources, results);
    else
        evaluate32(operation.op, operation.immediate, count, sources, results);
}

uint64_t ir_evaluate_constant(ir_operation operation, const uint64_t sources[3]) {
    const uint64_t *const lanes[3] = {&sources[0], &sources[1], &sources[2]};
    uint64_t result = 0;
    util_fp_mode previous = util_fp_mode_enter();
    ir_evaluate(operation, 1, lanes, &result);
    util_fp_mode_leave(previous);
    return result;
}
