/* util/simd_neon.h: the primitives of util/simd_sse2.h as NEON instructions, on two registers of four lanes. */
#pragma once

#include "util/simd_pair.h"

#include <arm_neon.h>

UTIL_INLINE simd_i32 simd_select(simd_i32 mask, simd_i32 if_set, simd_i32 if_clear) {
    return simd_blend_bits(SIMD_UNARY(vcltzq_s32, int32x4_t, mask), if_set, if_clear);
}

UTIL_INLINE uint32_t simd_bits(simd_i32 mask) {
    int16x8_t tops = vuzp2q_s16(SIMD_HALF(int16x8_t, mask, 0), SIMD_HALF(int16x8_t, mask, 1));
    return vaddvq_u16(vcltzq_s16(tops) & (uint16x8_t){1, 2, 4, 8, 16, 32, 64, 128});
}

UTIL_INLINE uint32_t simd_nonzero_bytes(simd_i32 value) {
    uint8x16_t bit = (uint8x16_t)vdupq_n_u64(0x8040201008040201);
    simd_i32 nonzero = SIMD_BINARY(vtstq_u8, uint8x16_t, value, value);
    uint8x16_t sums = vpaddq_u8(SIMD_HALF(uint8x16_t, nonzero, 0) & bit, SIMD_HALF(uint8x16_t, nonzero, 1) & bit);
    sums = vpaddq_u8(sums, sums);
    return ((uint32x4_t)vpaddq_u8(sums, sums))[0];
}

UTIL_INLINE simd_i32 simd_min(simd_i32 a, simd_i32 b) {
    return SIMD_BINARY(vminq_s32, int32x4_t, a, b);
}

UTIL_INLINE simd_i32 simd_max(simd_i32 a, simd_i32 b) {
    return SIMD_BINARY(vmaxq_s32, int32x4_t, a, b);
}

/* NEON's own minimum and maximum treat NaN and the two zeros differently. */
UTIL_INLINE simd_f32 simd_min_float(simd_f32 a, simd_f32 b) {
    return (simd_f32)simd_blend_bits(SIMD_BINARY(vcltq_f32, float32x4_t, a, b), (simd_i32)a, (simd_i32)b);
}

UTIL_INLINE simd_f32 simd_max_float(simd_f32 a, simd_f32 b) {
    return (simd_f32)simd_blend_bits(SIMD_BINARY(vcgtq_f32, float32x4_t, a, b), (simd_i32)a, (simd_i32)b);
}

UTIL_INLINE simd_f32 simd_sqrt(simd_f32 value) {
    return (simd_f32)SIMD_UNARY(vsqrtq_f32, float32x4_t, value);
}

UTIL_INLINE simd_i32 simd_round(simd_f32 value) {
    return SIMD_UNARY(vcvtnq_s32_f32, float32x4_t, value);
}

UTIL_INLINE simd_i32 simd_permute(simd_i32 value, simd_i32 order) {
    uint8x16x2_t table = {{SIMD_HALF(uint8x16_t, value, 0), SIMD_HALF(uint8x16_t, value, 1)}};
    simd_i32 places = (order & 7) * 0x04040404 + 0x03020100;
    return SIMD_JOIN(vqtbl2q_u8(table, SIMD_HALF(uint8x16_t, places, 0)),
                     vqtbl2q_u8(table, SIMD_HALF(uint8x16_t, places, 1)));
}

UTIL_INLINE simd_i32 simd_load_halves(const void *low, const void *high) {
    return SIMD_JOIN(vld1q_u8(low), vld1q_u8(high));
}

UTIL_INLINE simd_i32 simd_load_quad_twice(const void *from) {
    return simd_load_halves(from, from);
}

UTIL_INLINE void simd_store_low(void *to, simd_i32 value) {
    vst1q_u8(to, SIMD_HALF(uint8x16_t, value, 0));
}

UTIL_INLINE void simd_store_high(void *to, simd_i32 value) {
    vst1q_u8(to, SIMD_HALF(uint8x16_t, value, 1));
}

UTIL_INLINE simd_i32 simd_load_narrow(const void *from, int size_bytes) {
    uint16x8_t words = size_bytes == 1 ? vmovl_u8(vld1_u8(from)) : (uint16x8_t)vld1q_u8(from);
    return SIMD_JOIN(vmovl_u16(vget_low_u16(words)), vmovl_high_u16(words));
}

UTIL_INLINE void simd_store_narrow(void *to, int size_bytes, simd_i32 value) {
    uint16x8_t words = vuzp1q_u16(SIMD_HALF(uint16x8_t, value, 0), SIMD_HALF(uint16x8_t, value, 1));
    if (size_bytes == 1)
        vst1_u8(to, vmovn_u16(words));
    else
        vst1q_u8(to, (uint8x16_t)words);
}
