/* util/prefetch.h: hiding the time that a cache line takes to come from another core. */
#pragma once

/* Takes the cache line from other cores ahead of a store. Compilers emit this only for processors that list it, but all
 * x86-64 ones at least ignore it. */
static inline void util_prefetch_to_write(const void *address) {
#ifdef __x86_64__
    __asm__("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}
