#include "util/fp_mode.h"

#include <fpu_control.h>

/* The C library reads the rounding direction from the x87 unit, to parse and print numbers, so that is kept too. */
enum { X87_SHIFT = 16, SSE_BITS = (1 << X87_SHIFT) - 1, IS_SAVED = 1 << 30 };

util_callers_fp_mode util_fp_mode_reset(void) {
    fpu_control_t x87;
    _FPU_GETCW(x87);
    util_callers_fp_mode mode = _mm_getcsr() | (unsigned)x87 << X87_SHIFT | IS_SAVED;
    _mm_setcsr(_MM_MASK_MASK);
    x87 &= ~_FPU_RC_ZERO;
    _FPU_SETCW(x87);
    return mode;
}

void util_fp_mode_put_back(util_callers_fp_mode mode) {
    fpu_control_t x87 = (mode & ~IS_SAVED) >> X87_SHIFT;
    _FPU_SETCW(x87);
    _mm_setcsr(mode & SSE_BITS);
}
