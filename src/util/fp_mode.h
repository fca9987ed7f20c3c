/* util/fp_mode.h: the floating-point mode that the pipeline runs in: round to nearest, no traps, denormals flushed.
 * Workers set it once; the application's thread sets it around pipeline work and puts its own back. */
#pragma once

#include <xmmintrin.h>

typedef unsigned util_fp_mode;

static inline util_fp_mode util_fp_mode_enter(void) {
    enum { DENORMALS_ARE_ZERO = 0x40 };
    util_fp_mode previous = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK | _MM_ROUND_NEAREST | _MM_FLUSH_ZERO_ON | DENORMALS_ARE_ZERO);
    return previous;
}

static inline void util_fp_mode_leave(util_fp_mode previous) {
    _mm_setcsr(previous);
}

/* The rest of the driver is ordinary C, and needs the mode that C starts in. The application seldom has another, so
 * this costs one look at it, and zero stands for "nothing to put back". */
typedef unsigned util_callers_fp_mode;

__attribute__((cold)) util_callers_fp_mode util_fp_mode_reset(void);
__attribute__((cold)) void util_fp_mode_put_back(util_callers_fp_mode mode);

static inline __attribute__((always_inline)) util_callers_fp_mode util_fp_mode_begin_call(void) {
    return (_mm_getcsr() & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK ? 0 : util_fp_mode_reset();
}

static inline __attribute__((always_inline)) void util_fp_mode_end_call(const util_callers_fp_mode *mode) {
    if (*mode)
        util_fp_mode_put_back(*mode);
}

/* Until the end of the block. */
#define UTIL_USE_DEFAULT_FP_MODE \
    __attribute__((cleanup(util_fp_mode_end_call), unused)) const util_callers_fp_mode callers_fp_mode = \
        util_fp_mode_begin_call()
