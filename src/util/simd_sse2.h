/* util/simd_sse2.h: the primitives of util/simd.h, and what each means, for x86-64 without AVX2. */
#pragma once

#include "util/simd_pair.h"

#include <emmintrin.h>

/* By the mask's sign bits, like simd_bits. */
UTIL_INLINE simd_i32 simd_select(simd_i32 mask, simd_i32 if_set, simd_i32 if_clear) {
    return simd_blend_bits(mask >> 31, if_set, if_clear);
}

/* Bit n is the sign of lane n. */
UTIL_INLINE uint32_t simd_bits(simd_i32 mask) {
    return (uint32_t)(_mm_movemask_ps(SIMD_HALF(__m128, mask, 0)) | _mm_movemask_ps(SIMD_HALF(__m128, mask, 1)) << 4);
}

/* A bit for each of the 32 bytes. */
UTIL_INLINE uint32_t simd_nonzero_bytes(simd_i32 value) {
    simd_i32 is_zero = SIMD_BINARY(_mm_cmpeq_epi8, __m128i, value, (simd_i32){0});
    uint32_t low = (uint32_t)_mm_movemask_epi8(SIMD_HALF(__m128i, is_zero, 0));
    uint32_t high = (uint32_t)_mm_movemask_epi8(SIMD_HALF(__m128i, is_zero, 1));
    return ~(low | high << 16);
}

UTIL_INLINE simd_i32 simd_min(simd_i32 a, simd_i32 b) {
    return simd_blend_bits(SIMD_IS(a, <, b), a, b);
}

UTIL_INLINE simd_i32 simd_max(simd_i32 a, simd_i32 b) {
    return simd_blend_bits(SIMD_IS(a, >, b), a, b);
}

/* This and the next give `b` if either is NaN. */
UTIL_INLINE simd_f32 simd_min_float(simd_f32 a, simd_f32 b) {
    return (simd_f32)SIMD_BINARY(_mm_min_ps, __m128, a, b);
}

UTIL_INLINE simd_f32 simd_max_float(simd_f32 a, simd_f32 b) {
    return (simd_f32)SIMD_BINARY(_mm_max_ps, __m128, a, b);
}

UTIL_INLINE simd_f32 simd_sqrt(simd_f32 value) {
    return (simd_f32)SIMD_UNARY(_mm_sqrt_ps, __m128, value);
}

/* Ties go to even. The result fits. */
UTIL_INLINE simd_i32 simd_round(simd_f32 value) {
    return SIMD_UNARY(_mm_cvtps_epi32, __m128, value);
}

/* Lane n is the lane of `value` that the low three bits of order[n] name. */
UTIL_INLINE simd_i32 simd_permute(simd_i32 value, simd_i32 order) {
    order &= 7;
    return SIMD_JOIN(((simd_half){value[order[0]], value[order[1]], value[order[2]], value[order[3]]}),
                     ((simd_half){value[order[4]], value[order[5]], value[order[6]], value[order[7]]}));
}

UTIL_INLINE simd_i32 simd_load_halves(const void *low, const void *high) {
    return SIMD_JOIN(_mm_loadu_si128(low), _mm_loadu_si128(high));
}

UTIL_INLINE simd_i32 simd_load_quad_twice(const void *from) {
    return simd_load_halves(from, from);
}

UTIL_INLINE void simd_store_low(void *to, simd_i32 value) {
    _mm_storeu_si128(to, SIMD_HALF(__m128i, value, 0));
}

UTIL_INLINE void simd_store_high(void *to, simd_i32 value) {
    _mm_storeu_si128(to, SIMD_HALF(__m128i, value, 1));
}

/* Eight unsigned numbers of one or two bytes. */
UTIL_INLINE simd_i32 simd_load_narrow(const void *from, int size_bytes) {
    __m128i zero = _mm_setzero_si128();
    __m128i words = size_bytes == 1 ? _mm_unpacklo_epi8(_mm_loadl_epi64(from), zero) : _mm_loadu_si128(from);
    return SIMD_JOIN(_mm_unpacklo_epi16(words, zero), _mm_unpackhi_epi16(words, zero));
}

UTIL_INLINE void simd_store_narrow(void *to, int size_bytes, simd_i32 value) {
    /* Packing saturates, so the bits that are kept are first made a signed number. */
    int dropped_bits = 32 - 8 * size_bytes;
    simd_i32 kept = (simd_i32)((simd_u32)value << dropped_bits) >> dropped_bits;
    __m128i words = _mm_packs_epi32(SIMD_HALF(__m128i, kept, 0), SIMD_HALF(__m128i, kept, 1));
    if (size_bytes == 1)
        _mm_storel_epi64(to, _mm_packs_epi16(words, words));
    else
        _mm_storeu_si128(to, words);
}
