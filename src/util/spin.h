/* util/spin.h: for loops that wait on another thread. */
#pragma once

/* Lets a few dozen cycles pass. AArch64's `yield` passes none on most processors, so it drains the pipeline instead. */
static inline void util_spin_pause(void) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    __asm__ volatile("isb");
#endif
}
