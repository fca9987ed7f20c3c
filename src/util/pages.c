#include "util/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

/* From this size on, huge pages save many faults and TLB misses. They never reach past the end, so they add no waste. */
enum { MAPPED_BYTES = 4 << 20 };

static void *map(size_t size) {
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    madvise(bytes, size, MADV_HUGEPAGE);
    return bytes;
}

void *util_pages_allocate(size_t size) {
    return size >= MAPPED_BYTES ? map(size) : malloc(size);
}

void *util_pages_allocate_zeroed(size_t size) {
    return size >= MAPPED_BYTES ? map(size) : calloc(1, size);
}

void util_pages_free(void *bytes, size_t size) {
    if (size >= MAPPED_BYTES)
        munmap(bytes, size);
    else
        free(bytes);
}

void util_fill_pattern(void *to, size_t size, const void *pattern, size_t pattern_bytes) {
    size_t filled = UTIL_MIN(size, pattern_bytes);
    memcpy(to, pattern, filled);
    /* What is filled so far is the source, doubling until it would no longer stay in the first-level cache. */
    for (size_t step = filled; filled < size; step = filled <= 8192 ? filled : step) {
        size_t count = UTIL_MIN(step, size - filled);
        memcpy((uint8_t *)to + filled, to, count);
        filled += count;
    }
}
