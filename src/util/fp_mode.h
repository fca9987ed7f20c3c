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
