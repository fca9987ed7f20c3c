/* util/simd.h: eight lanes for C that must be vectorised. Arithmetic is the compiler's vector
 * operators; this adds what they lack. A file that uses it is built once for each instruction set, and tags its
 * external functions with SIMD_VARIANT so that the builds can live side by side. Every build gives the same bits. */
#pragma once

#include "util/base.h"

#ifdef __AVX2__
#include <immintrin.h>
#define SIMD_VARIANT(name) __asm__(#name "_avx2")
#else
#define SIMD_VARIANT(name) __asm__(#name "_baseline")
#endif

enum { SIMD_LANES = 8 };

typedef float simd_f32 __attribute__((vector_size(32)));
typedef int32_t simd_i32 __attribute__((vector_size(32))); /* as a mask, each lane is 0 or -1 */
typedef uint32_t simd_u32 __attribute__((vector_size(32)));
typedef int32_t simd_half __attribute__((vector_size(16))); /* four lanes: a quad, or a row of a transposition */

#define SIMD_LANE_INDEX ((simd_i32){0, 1, 2, 3, 4, 5, 6, 7})
#define SIMD_SHUFFLE __builtin_shufflevector
#define SIMD_REPEAT(type, x) ((type){x, x, x, x, x, x, x, x})

/* A mask, from two vectors or a vector and a number. The bare operator would go lane by lane without AVX2. */
#define SIMD_IS(a, comparison, b) ((a)comparison(b))

/* For each set of lanes, the members' numbers in order, four bits each. */
extern const uint32_t util_simd_members[256];

UTIL_INLINE simd_i32 simd_load(const void *from) {
    simd_i32 value;
    memcpy(&value, from, sizeof value);
    return value;
}

UTIL_INLINE void simd_store(void *to, simd_i32 value) {
    typedef simd_i32 unaligned __attribute__((aligned(1)));
    *(unaligned *)to = value;
}

UTIL_INLINE simd_f32 simd_to_float(simd_i32 value) {
    return __builtin_convertvector(value, simd_f32);
}

UTIL_INLINE simd_i32 simd_shift_right_unsigned(simd_i32 value, int count) {
    return (simd_i32)((simd_u32)value >> count);
}

UTIL_INLINE simd_f32 simd_abs(simd_f32 value) {
    return (simd_f32)((simd_i32)value & INT32_MAX);
}

#ifdef __AVX2__
#include "util/simd_avx2.h"
#elif defined __aarch64__
#include "util/simd_neon.h"
#else
#include "util/simd_sse2.h"
#endif

UTIL_INLINE simd_i32 simd_int(int32_t value) {
    return SIMD_REPEAT(simd_i32, value);
}

UTIL_INLINE simd_f32 simd_float(float value) {
    return SIMD_REPEAT(simd_f32, value);
}

UTIL_INLINE simd_f32 simd_select_float(simd_i32 mask, simd_f32 if_set, simd_f32 if_clear) {
    return (simd_f32)simd_select(mask, (simd_i32)if_set, (simd_i32)if_clear);
}

/* NaN becomes `low`. */
UTIL_INLINE simd_f32 simd_clamp_float(simd_f32 value, simd_f32 low, simd_f32 high) {
    return simd_min_float(simd_max_float(value, low), high);
}

/* In every lane. */
UTIL_INLINE simd_i32 simd_least(simd_i32 v) {
    v = simd_min(v, SIMD_SHUFFLE(v, v, 4, 5, 6, 7, 0, 1, 2, 3));
    v = simd_min(v, SIMD_SHUFFLE(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
    return simd_min(v, SIMD_SHUFFLE(v, v, 1, 0, 3, 2, 5, 4, 7, 6));
}

/* The mask whose simd_bits are the low eight of `bits`. */
UTIL_INLINE simd_i32 simd_mask(uint32_t bits) {
    simd_i32 lane_bit = {1, 2, 4, 8, 16, 32, 64, 128};
    return SIMD_IS(simd_int((int32_t)bits) & lane_bit, ==, lane_bit);
}

/* The order for simd_permute that moves the lanes in `bits` to the front. */
UTIL_INLINE simd_i32 simd_packing_order(uint32_t bits) {
    return simd_int((int32_t)util_simd_members[bits]) >> (SIMD_LANE_INDEX * 4);
}

/* Transposes each half of four vectors as a 4x4 matrix. */
UTIL_INLINE void simd_transpose(simd_i32 v[4]) {
    simd_i32 low01 = SIMD_SHUFFLE(v[0], v[1], 0, 8, 1, 9, 4, 12, 5, 13);
    simd_i32 low23 = SIMD_SHUFFLE(v[2], v[3], 0, 8, 1, 9, 4, 12, 5, 13);
    simd_i32 high01 = SIMD_SHUFFLE(v[0], v[1], 2, 10, 3, 11, 6, 14, 7, 15);
    simd_i32 high23 = SIMD_SHUFFLE(v[2], v[3], 2, 10, 3, 11, 6, 14, 7, 15);
    v[0] = SIMD_SHUFFLE(low01, low23, 0, 1, 8, 9, 4, 5, 12, 13);
    v[1] = SIMD_SHUFFLE(low01, low23, 2, 3, 10, 11, 6, 7, 14, 15);
    v[2] = SIMD_SHUFFLE(high01, high23, 0, 1, 8, 9, 4, 5, 12, 13);
    v[3] = SIMD_SHUFFLE(high01, high23, 2, 3, 10, 11, 6, 7, 14, 15);
}

#define SIMD_UNROLL _Pragma("GCC unroll 16")

/* Lane n of the columns is row indices[n] of a table of 16-byte rows. */
UTIL_INLINE void simd_gather_rows(simd_i32 columns[4], const void *rows, const uint32_t indices[SIMD_LANES]) {
    const simd_half *table = rows;
    SIMD_UNROLL
    for (int lane = 0; lane < 4; lane++)
        columns[lane] = simd_load_halves(table + indices[lane], table + indices[lane + 4]);
    simd_transpose(columns);
}

UTIL_INLINE void simd_load_rows(simd_i32 columns[4], const void *rows) {
    simd_gather_rows(columns, rows, (const uint32_t[]){0, 1, 2, 3, 4, 5, 6, 7});
}

/* Lane n becomes the 16 bytes at base + offsets[n]. Where offsets collide, the highest lane wins. */
UTIL_INLINE void simd_scatter_rows(void *base, const uint32_t offsets[SIMD_LANES], const simd_i32 columns[4]) {
    simd_i32 rows[4] = {columns[0], columns[1], columns[2], columns[3]};
    simd_transpose(rows);
    SIMD_UNROLL
    for (int lane = 0; lane < 4; lane++)
        simd_store_low((uint8_t *)base + offsets[lane], rows[lane]);
    SIMD_UNROLL
    for (int lane = 0; lane < 4; lane++)
        simd_store_high((uint8_t *)base + offsets[lane + 4], rows[lane]);
}

UTIL_INLINE void simd_store_rows(void *rows, const simd_i32 columns[4]) {
    simd_scatter_rows(rows, (const uint32_t[]){0, 16, 32, 48, 64, 80, 96, 112}, columns);
}
