/* util/simd_portable.h: the meaning of each primitive of util/simd.h, in plain C, for x86-64 without AVX2. */
#pragma once

#include <math.h>

/* By the mask's sign bits, like simd_bits. */
UTIL_INLINE simd_i32 simd_select(simd_i32 mask, simd_i32 if_set, simd_i32 if_clear) {
    return if_clear ^ ((if_set ^ if_clear) & (mask >> 31));
}

/* Bit n is the sign of lane n. */
UTIL_INLINE uint32_t simd_bits(simd_i32 mask) {
    uint32_t bits = 0;
    for (int lane = 0; lane < SIMD_LANES; lane++)
        bits |= (uint32_t)(mask[lane] < 0) << lane;
    return bits;
}

/* A bit for each of the 32 bytes. */
UTIL_INLINE uint32_t simd_nonzero_bytes(simd_i32 value) {
    uint32_t bits = 0;
    for (size_t byte = 0; byte < sizeof value; byte++)
        bits |= (uint32_t)(((const uint8_t *)&value)[byte] != 0) << byte;
    return bits;
}

UTIL_INLINE simd_i32 simd_min(simd_i32 a, simd_i32 b) {
    return simd_select(a < b, a, b);
}

UTIL_INLINE simd_i32 simd_max(simd_i32 a, simd_i32 b) {
    return simd_select(a > b, a, b);
}

/* This and the next give `b` if either is NaN. */
UTIL_INLINE simd_f32 simd_min_float(simd_f32 a, simd_f32 b) {
    return (simd_f32)simd_select(a < b, (simd_i32)a, (simd_i32)b);
}

UTIL_INLINE simd_f32 simd_max_float(simd_f32 a, simd_f32 b) {
    return (simd_f32)simd_select(a > b, (simd_i32)a, (simd_i32)b);
}

UTIL_INLINE simd_f32 simd_sqrt(simd_f32 value) {
    for (int lane = 0; lane < SIMD_LANES; lane++)
        value[lane] = sqrtf(value[lane]);
    return value;
}

/* Ties go to even. The result fits. */
UTIL_INLINE simd_i32 simd_round(simd_f32 value) {
    simd_i32 rounded = {0};
    for (int lane = 0; lane < SIMD_LANES; lane++)
        rounded[lane] = (int32_t)lrintf(value[lane]);
    return rounded;
}

/* Lane n is the lane of `value` that the low three bits of order[n] name. */
UTIL_INLINE simd_i32 simd_permute(simd_i32 value, simd_i32 order) {
    simd_i32 permuted = {0};
    for (int lane = 0; lane < SIMD_LANES; lane++)
        permuted[lane] = value[order[lane] & 7];
    return permuted;
}

UTIL_INLINE simd_i32 simd_load_halves(const void *low, const void *high) {
    simd_i32 value;
    memcpy(&value, low, sizeof(simd_half));
    memcpy((simd_half *)&value + 1, high, sizeof(simd_half));
    return value;
}

UTIL_INLINE simd_i32 simd_load_quad_twice(const void *from) {
    return simd_load_halves(from, from);
}

UTIL_INLINE void simd_store_low(void *to, simd_i32 value) {
    memcpy(to, &value, sizeof(simd_half));
}

UTIL_INLINE void simd_store_high(void *to, simd_i32 value) {
    memcpy(to, (const simd_half *)&value + 1, sizeof(simd_half));
}

/* Eight unsigned numbers of one or two bytes. */
UTIL_INLINE simd_i32 simd_load_narrow(const void *from, int size_bytes) {
    simd_i32 value = {0};
    for (int lane = 0; lane < SIMD_LANES; lane++)
        value[lane] = size_bytes == 1 ? ((const uint8_t *)from)[lane] : ((const uint16_t *)from)[lane];
    return value;
}

UTIL_INLINE void simd_store_narrow(void *to, int size_bytes, simd_i32 value) {
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        if (size_bytes == 1)
            ((uint8_t *)to)[lane] = (uint8_t)value[lane];
        else
            ((uint16_t *)to)[lane] = (uint16_t)value[lane];
    }
}
