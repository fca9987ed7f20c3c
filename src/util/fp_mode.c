#include "util/fp_mode.h"

#include <fpu_control.h>

enum { IS_SAVED = 1 << 30 };

#ifdef __x86_64__
/* The C library reads the rounding direction from the x87 unit, to parse and print numbers, so that is kept too. */
enum { X87_SHIFT = 16, SSE_BITS = (1 << X87_SHIFT) - 1 };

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
#else
util_callers_fp_mode util_fp_mode_reset(void) {
    util_callers_fp_mode mode = util_fp_mode_now() | IS_SAVED;
    UTIL_FP_SET(UTIL_FP_DEFAULT);
    return mode;
}

void util_fp_mode_put_back(util_callers_fp_mode mode) {
    UTIL_FP_SET(mode & ~IS_SAVED);
}
#endif
