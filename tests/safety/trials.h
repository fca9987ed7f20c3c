/* safety/trials.h: runs a scenario while allocations fail. Each trial is a process of its own, forked from one that has
 * never used the driver, so that no cache spares it an allocation. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A scenario fills in the first three. */
typedef struct {
    bool is_right, ran_out;
    uint32_t other_error;
    bool recovered;
    uint64_t attempts;
    int64_t blocks_at_end, blocks_at_exit, mapped_bytes_at_exit; /* the first is with the driver's caches full */
} outcome;

typedef outcome scenario(void);

/* With `reruns` more runs in the same process. All must be right. */
outcome run_unhindered(scenario *run, int reruns);

/* From number `first` on, each allocation fails alone, and then with all those after it. */
void fail_each_allocation(scenario *run, uint64_t first);
