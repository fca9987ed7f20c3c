/* util/simd_bytes.h: rearranging sixteen bytes in one instruction. */
#pragma once

#include "util/base.h"

typedef uint8_t simd_bytes __attribute__((vector_size(16), aligned(1)));

enum { SIMD_ZERO_BYTE = 0x80 };

/* A function that uses simd_look_up_bytes is marked SIMD_LOOKS_UP_BYTES, and runs only if simd_can_look_up_bytes.
 * Each of the places is below 16, or SIMD_ZERO_BYTE. */
#ifdef __x86_64__
#include <tmmintrin.h>

#define SIMD_LOOKS_UP_BYTES __attribute__((target("ssse3")))

static inline bool simd_can_look_up_bytes(void) {
    return __builtin_cpu_supports("ssse3");
}

SIMD_LOOKS_UP_BYTES UTIL_INLINE simd_bytes simd_look_up_bytes(simd_bytes table, simd_bytes places) {
    return (simd_bytes)_mm_shuffle_epi8((__m128i)table, (__m128i)places);
}
#else
#include <arm_neon.h>

#define SIMD_LOOKS_UP_BYTES

static inline bool simd_can_look_up_bytes(void) {
    return true;
}

UTIL_INLINE simd_bytes simd_look_up_bytes(simd_bytes table, simd_bytes places) {
    return (simd_bytes)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)places);
}
#endif
