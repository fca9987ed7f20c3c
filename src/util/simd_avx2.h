/* util/simd_avx2.h: the primitives of util/simd_sse2.h as AVX2 instructions. */
#pragma once

UTIL_INLINE simd_i32 simd_select(simd_i32 mask, simd_i32 if_set, simd_i32 if_clear) {
    return (simd_i32)_mm256_blendv_ps((__m256)if_clear, (__m256)if_set, (__m256)mask);
}

UTIL_INLINE uint32_t simd_bits(simd_i32 mask) {
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
}

UTIL_INLINE uint32_t simd_nonzero_bytes(simd_i32 value) {
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8((__m256i)value, _mm256_setzero_si256()));
}

UTIL_INLINE simd_i32 simd_min(simd_i32 a, simd_i32 b) {
    return (simd_i32)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

UTIL_INLINE simd_i32 simd_max(simd_i32 a, simd_i32 b) {
    return (simd_i32)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

UTIL_INLINE simd_f32 simd_min_float(simd_f32 a, simd_f32 b) {
    return _mm256_min_ps(a, b);
}

UTIL_INLINE simd_f32 simd_max_float(simd_f32 a, simd_f32 b) {
    return _mm256_max_ps(a, b);
}

UTIL_INLINE simd_f32 simd_sqrt(simd_f32 value) {
    return _mm256_sqrt_ps(value);
}

UTIL_INLINE simd_i32 simd_round(simd_f32 value) {
    return (simd_i32)_mm256_cvtps_epi32(value);
}

UTIL_INLINE simd_i32 simd_permute(simd_i32 value, simd_i32 order) {
    return (simd_i32)_mm256_permutevar8x32_epi32((__m256i)value, (__m256i)order);
}

UTIL_INLINE simd_i32 simd_load_halves(const void *low, const void *high) {
    return (simd_i32)_mm256_loadu2_m128i(high, low);
}

UTIL_INLINE simd_i32 simd_load_quad_twice(const void *from) {
    return (simd_i32)_mm256_broadcastsi128_si256(_mm_loadu_si128(from));
}

UTIL_INLINE void simd_store_low(void *to, simd_i32 value) {
    _mm_storeu_si128(to, _mm256_castsi256_si128((__m256i)value));
}

UTIL_INLINE void simd_store_high(void *to, simd_i32 value) {
    _mm_storeu_si128(to, _mm256_extracti128_si256((__m256i)value, 1));
}

UTIL_INLINE simd_i32 simd_load_narrow(const void *from, int size_bytes) {
    if (size_bytes == 1)
        return (simd_i32)_mm256_cvtepu8_epi32(_mm_loadl_epi64(from));
    return (simd_i32)_mm256_cvtepu16_epi32(_mm_loadu_si128(from));
}

UTIL_INLINE void simd_store_narrow(void *to, int size_bytes, simd_i32 value) {
    __m256i wide = (__m256i)(value & (size_bytes == 1 ? 0xff : 0xffff));
    __m128i words = _mm_packus_epi32(_mm256_castsi256_si128(wide), _mm256_extracti128_si256(wide, 1));
    if (size_bytes == 1)
        _mm_storel_epi64(to, _mm_packus_epi16(words, words));
    else
        _mm_storeu_si128(to, words);
}
