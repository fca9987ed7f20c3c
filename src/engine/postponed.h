/* engine/postponed.h: geometry that is binned only while its pass is being drawn, a little at a time.
 *
 * How much goes into a pass is decided by counting primitives, before any shader has run. When they turn out to cross
 * many tiles, or tessellation levels leap, their bins would take a hundred times the pass's budget. So a job that finds
 * its pass overfull keeps just what its shaders gave: a batch, or the outputs of a control shader. */
#pragma once

#include "engine/binner.h"
#include "engine/queue.h"

/* The first member of what is kept, which is in the pass's memory. */
struct engine_postponed {
    /* Bins some more of it, and sets `is_all_binned` if nothing is left. Returns false when memory runs out. */
    bool (*bin)(engine_binner *binner, engine_postponed *geometry);
    bool is_all_binned;
    engine_chunk_link undrawn; /* the head of a list, whose other links and chunks are in `memory` */
    engine_region memory;
};

/* Never while postponed geometry is being binned. */
static inline bool engine_is_overfull(const engine_binner *binner) {
    const engine_task *pass = binner->pass;
    size_t size = atomic_load_explicit(&pass->job_memory.size_bytes, memory_order_relaxed);
    return size > 2 * pass->queue->pass_budget_bytes && !binner->own_memory;
}

/* A copy in the pass's memory, after which `padding_bytes` more can be read. NULL stays NULL.
 * It clears `*succeeded` when memory runs out. */
void *engine_keep_in_pass(const engine_binner *binner, const void *bytes, size_t size, size_t padding_bytes,
                          bool *succeeded);
