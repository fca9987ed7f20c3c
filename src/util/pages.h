/* util/pages.h: memory for buffers, images and the like, which may be large and may never be touched. */
#pragma once

#include "util/base.h"

/* Aligned to 16, and committed when touched. NULL when memory runs out. Free it with the size that was asked for. */
void *util_pages_allocate(size_t size);
void *util_pages_allocate_zeroed(size_t size);
void util_pages_free(void *bytes, size_t size);

/* Whether a block is so large that much of it may never be touched. */
bool util_pages_are_sparse(size_t size);

/* False if touching so much would certainly exhaust the machine's memory. */
bool util_pages_can_commit(uint64_t size);

/* Rounds up. NULL stays NULL. */
static inline void *util_align_pointer(void *pointer, size_t multiple) {
    return pointer ? (uint8_t *)pointer + (util_align_up((uintptr_t)pointer, multiple) - (uintptr_t)pointer) : NULL;
}

/* Repeats `pattern` over `size` bytes. */
void util_fill_pattern(void *to, size_t size, const void *pattern, size_t pattern_bytes);
