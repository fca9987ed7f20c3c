/* safety/allocator.h: counts the driver's allocations, and fails the chosen ones. The linker sends them here. */
#pragma once

#include <stdint.h>

#pragma GCC visibility push(default) /* it is also built into a copy of the driver's library */

typedef struct {
    void *frames[8];
    int count;
} allocator_stack;

/* Numbering them from 0 from now on, those from `first` up to `end` fail. The first leaves its callers in `culprit`. */
void allocator_fail(uint64_t first, uint64_t end, allocator_stack *culprit);
uint64_t allocator_attempts(void); /* since then */

/* Blocks from malloc and its like that have not been freed, and bytes that are mapped. */
int64_t allocator_live_blocks(void);
int64_t allocator_mapped_bytes(void);

/* At exit, once the driver has emptied its own stores. */
void allocator_call_last(void (*function)(void));

#pragma GCC visibility pop
