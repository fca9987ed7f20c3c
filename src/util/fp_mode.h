/* util/fp_mode.h: the floating-point mode that the pipeline runs in: round to nearest, no traps, denormals flushed.
 * Workers set it once; the application's thread sets it around pipeline work and puts its own back. */
#pragma once

typedef unsigned util_fp_mode;

#ifdef __x86_64__
#include <xmmintrin.h>

enum {
    UTIL_FP_DEFAULT = _MM_MASK_MASK,
    UTIL_FP_FLUSHES = _MM_FLUSH_ZERO_ON | 0x40, /* results, and sources */
    UTIL_FP_STATUS = _MM_EXCEPT_MASK,
};

#define UTIL_FP_GET(mode) ((mode) = _mm_getcsr())
#define UTIL_FP_SET(mode) _mm_setcsr(mode)
#else
#include <fpu_control.h>

enum { UTIL_FP_DEFAULT = 0, UTIL_FP_FLUSHES = 1 << 24, UTIL_FP_STATUS = 0 };

#define UTIL_FP_GET(mode) _FPU_GETCW(mode)
#define UTIL_FP_SET(mode) _FPU_SETCW(mode)
#endif

static inline __attribute__((always_inline)) util_fp_mode util_fp_mode_now(void) {
    util_fp_mode mode;
    UTIL_FP_GET(mode);
    return mode;
}

static inline util_fp_mode util_fp_mode_enter(void) {
    util_fp_mode previous = util_fp_mode_now();
    UTIL_FP_SET(UTIL_FP_DEFAULT | UTIL_FP_FLUSHES);
    return previous;
}

static inline void util_fp_mode_leave(util_fp_mode previous) {
    UTIL_FP_SET(previous);
}

/* The rest of the driver is ordinary C, and needs the mode that C starts in. The application seldom has another, so
 * this costs one look at it, and zero stands for "nothing to put back". */
typedef unsigned util_callers_fp_mode;

__attribute__((cold)) util_callers_fp_mode util_fp_mode_reset(void);
__attribute__((cold)) void util_fp_mode_put_back(util_callers_fp_mode mode);

static inline __attribute__((always_inline)) util_callers_fp_mode util_fp_mode_begin_call(void) {
    return (util_fp_mode_now() & ~UTIL_FP_STATUS) == UTIL_FP_DEFAULT ? 0 : util_fp_mode_reset();
}

static inline __attribute__((always_inline)) void util_fp_mode_end_call(const util_callers_fp_mode *mode) {
    if (*mode)
        util_fp_mode_put_back(*mode);
}

/* Until the end of the block. */
#define UTIL_USE_DEFAULT_FP_MODE \
    __attribute__((cleanup(util_fp_mode_end_call), unused)) const util_callers_fp_mode callers_fp_mode = \
        util_fp_mode_begin_call()
