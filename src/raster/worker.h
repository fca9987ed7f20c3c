/* raster/worker.h: one thread's scratch memory, and its way into the code built for this processor.
 * Running out of memory jumps back to raster_bin or raster_render_tile, so nothing under them checks or owns any. */
#pragma once

#include "raster/plan.h"

typedef enum {
    RASTER_SCRATCH_WINDOW,
    RASTER_SCRATCH_WEIGHTS,
    RASTER_SCRATCH_PRIMITIVES,
    RASTER_SCRATCH_SHAPES,
    RASTER_SCRATCH_ENTRIES,
    RASTER_SCRATCH_RUNS,
    RASTER_SCRATCH_RUN_OF_TILE,
    RASTER_SCRATCH_TILE,
    RASTER_SCRATCH_OWNERS,
    RASTER_SCRATCH_QUEUE,
    RASTER_SCRATCH_COUNT,
} raster_scratch;

typedef struct {
    raster_chunk *(*bin)(raster_worker *worker, const raster_framebuffer *framebuffer, const raster_draw *draw,
                         raster_batch *batch, raster_allocator allocator);
    void (*render_tile)(raster_worker *worker, const raster_plan *plan, uint32_t index);
} raster_variant;

struct raster_worker {
    struct {
        void *bytes;
        size_t size;
    } scratch[RASTER_SCRATCH_COUNT];
    const raster_variant *variant;
    int32_t next_owner; /* see raster/simd/tile.h */
    jmp_buf on_exhausted;
};

void *raster_grow_scratch(raster_worker *worker, raster_scratch which, size_t size, size_t kept_bytes);

/* At least `size` bytes, aligned to a page. They hold what they did, or all zeros if they had to move. */
static inline void *raster_reserve(raster_worker *worker, raster_scratch which, size_t size) {
    if (UTIL_LIKELY(size <= worker->scratch[which].size))
        return worker->scratch[which].bytes;
    return raster_grow_scratch(worker, which, size, 0);
}

/* The same, but what they held moves with them. */
static inline void *raster_extend(raster_worker *worker, raster_scratch which, size_t size) {
    if (UTIL_LIKELY(size <= worker->scratch[which].size))
        return worker->scratch[which].bytes;
    return raster_grow_scratch(worker, which, size, worker->scratch[which].size);
}

_Noreturn void raster_out_of_memory(raster_worker *worker);

/* The same bits, more slowly, whatever the processor has. */
void raster_worker_use_baseline(raster_worker *worker);
