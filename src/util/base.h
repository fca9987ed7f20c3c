/* util/base.h: the few macros and integer helpers that every layer uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define SMALTI_EXPORT __attribute__((visibility("default")))
#define UTIL_INLINE static inline __attribute__((always_inline))
#define UTIL_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#define UTIL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UTIL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UTIL_COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { UTIL_CACHE_LINE_BYTES = 64 };

/* These evaluate their arguments more than once. */
#define UTIL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define UTIL_MAX(a, b) ((a) > (b) ? (a) : (b))
#define UTIL_CLAMP(value, low, high) UTIL_MIN(UTIL_MAX(value, low), high)

/* Runs the statement that follows with `index` set to each set bit of `mask`, lowest first. */
#define UTIL_FOR_EACH_BIT(index, mask) \
    for (uint64_t index##_rest = (mask), index; index##_rest && (index = __builtin_ctzll(index##_rest), true); \
         index##_rest &= index##_rest - 1)

/* Half-open: x0 <= x < x1. */
typedef struct {
    int32_t x0, y0, x1, y1;
} util_rect;

static inline util_rect util_rect_intersect(util_rect a, util_rect b) {
    return (util_rect){UTIL_MAX(a.x0, b.x0), UTIL_MAX(a.y0, b.y0), UTIL_MIN(a.x1, b.x1), UTIL_MIN(a.y1, b.y1)};
}

/* What a union starts from. */
#define UTIL_NO_RECT ((util_rect){INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN})

static inline util_rect util_rect_union(util_rect a, util_rect b) {
    return (util_rect){UTIL_MIN(a.x0, b.x0), UTIL_MIN(a.y0, b.y0), UTIL_MAX(a.x1, b.x1), UTIL_MAX(a.y1, b.y1)};
}

static inline bool util_rect_is_empty(util_rect rect) {
    return rect.x0 >= rect.x1 || rect.y0 >= rect.y1;
}

static inline bool util_is_pow2(uint64_t value) {
    return value && !(value & (value - 1));
}

/* Rounded down. `value` is not zero. */
static inline uint32_t util_log2(uint64_t value) {
    return 63 - __builtin_clzll(value);
}

static inline size_t util_div_up(size_t value, size_t divisor) {
    return (value + divisor - 1) / divisor;
}

static inline size_t util_align_up(size_t value, size_t multiple) {
    return util_div_up(value, multiple) * multiple;
}

static inline uint32_t util_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float util_bits_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
