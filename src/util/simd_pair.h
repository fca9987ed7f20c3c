/* util/simd_pair.h: eight lanes as two registers of four, which SSE2 and NEON have in common. */
#pragma once

typedef union {
    simd_i32 whole;
    simd_half halves[2];
} simd_pair;

#define SIMD_HALF(type, value, which) ((type)((simd_pair){(simd_i32)(value)}).halves[which])
#define SIMD_JOIN(low, high) ((simd_pair){.halves = {(simd_half)(low), (simd_half)(high)}}).whole
#define SIMD_UNARY(intrinsic, type, a) SIMD_JOIN(intrinsic(SIMD_HALF(type, a, 0)), intrinsic(SIMD_HALF(type, a, 1)))
#define SIMD_BINARY(intrinsic, type, a, b) \
    SIMD_JOIN(intrinsic(SIMD_HALF(type, a, 0), SIMD_HALF(type, b, 0)), \
              intrinsic(SIMD_HALF(type, a, 1), SIMD_HALF(type, b, 1)))

/* GCC would fill, compare and shuffle vectors that are wider than a register lane by lane. */
#ifndef __clang__
#define SIMD_FOUR(element) __typeof__(element) __attribute__((vector_size(16)))

#undef SIMD_REPEAT
#define SIMD_REPEAT(type, x) ((type)SIMD_JOIN(((SIMD_FOUR(x)){x, x, x, x}), ((SIMD_FOUR(x)){x, x, x, x})))

#undef SIMD_IS
#define SIMD_IS(a, comparison, b) \
    __extension__({ \
        typedef __typeof__((a) - (b)) eight_lanes; \
        typedef SIMD_FOUR(((eight_lanes){0})[0]) four_lanes; \
        eight_lanes left_side = (a) - (eight_lanes){0}, right_side = (b) - (eight_lanes){0}; \
        SIMD_JOIN(SIMD_HALF(four_lanes, left_side, 0) comparison SIMD_HALF(four_lanes, right_side, 0), \
                  SIMD_HALF(four_lanes, left_side, 1) comparison SIMD_HALF(four_lanes, right_side, 1)); \
    })

UTIL_INLINE simd_half simd_pick_four(simd_i32 a, simd_i32 b, int i, int j, int k, int l) {
    simd_half from[4] = {SIMD_HALF(simd_half, a, 0), SIMD_HALF(simd_half, a, 1), SIMD_HALF(simd_half, b, 0),
                         SIMD_HALF(simd_half, b, 1)};
    int first = i / 4, other = j / 4 != first ? j / 4 : k / 4 != first ? k / 4 : l / 4;
    if ((1 << j / 4 | 1 << k / 4 | 1 << l / 4) & ~(1 << first | 1 << other))
        return (simd_half){from[first][i % 4], from[j / 4][j % 4], from[k / 4][k % 4], from[l / 4][l % 4]};
    simd_half lanes = {i, j, k, l};
    return __builtin_shuffle(from[first], from[other], (lanes & 3) | ((lanes >> 2 != first) & 4));
}

#undef SIMD_SHUFFLE
#define SIMD_SHUFFLE(a, b, i, j, k, l, ...) \
    ((__typeof__(a))SIMD_JOIN(simd_pick_four((simd_i32)(a), (simd_i32)(b), i, j, k, l), \
                              simd_pick_four((simd_i32)(a), (simd_i32)(b), __VA_ARGS__)))
#endif

UTIL_INLINE simd_i32 simd_blend_bits(simd_i32 mask, simd_i32 if_set, simd_i32 if_clear) {
    return if_clear ^ ((if_set ^ if_clear) & mask);
}
