#include "raster/worker.h"

#include <stdlib.h>
#include <sys/mman.h>

extern const raster_variant raster_simd_baseline, raster_simd_avx2;

static const raster_variant *best_variant(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return &raster_simd_avx2;
#endif
    return &raster_simd_baseline;
}

raster_worker *raster_worker_create(void) {
    raster_worker *worker = calloc(1, sizeof *worker);
    if (!worker)
        return NULL;
    worker->variant = best_variant();
    worker->next_owner = 1;
    return worker;
}

void raster_worker_use_baseline(raster_worker *worker) {
    worker->variant = &raster_simd_baseline;
}

static void free_scratch(raster_worker *worker) {
    for (int which = 0; which < RASTER_SCRATCH_COUNT; which++)
        if (worker->scratch[which].bytes)
            munmap(worker->scratch[which].bytes, worker->scratch[which].size);
    memset(worker->scratch, 0, sizeof worker->scratch);
}

void raster_worker_destroy(raster_worker *worker) {
    if (worker)
        free_scratch(worker);
    free(worker);
}

/* The scratch memory goes too, so that none is left half updated. */
void raster_out_of_memory(raster_worker *worker) {
    free_scratch(worker);
    longjmp(worker->on_exhausted, 1);
}

/* Mapped, so that generous sizes cost only the pages that are touched. Not with mremap, which ThreadSanitizer does not
 * see: it would report a race whenever one thread's scratch moved to where another's had been. */
void *raster_grow_scratch(raster_worker *worker, raster_scratch which, size_t size, size_t kept_bytes) {
    enum { GRANULE_BYTES = 256 << 10 };
    size = util_align_up(size + size / 2, GRANULE_BYTES);
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        raster_out_of_memory(worker);
    void *old = worker->scratch[which].bytes;
    if (old) {
        memcpy(bytes, old, kept_bytes);
        munmap(old, worker->scratch[which].size);
    }
    worker->scratch[which].bytes = bytes;
    worker->scratch[which].size = size;
    return bytes;
}

bool raster_bin(raster_worker *worker, const raster_framebuffer *framebuffer, const raster_draw *draw,
                raster_batch *batch, raster_allocator allocator, raster_chunk **chunk) {
    *chunk = NULL;
    if (setjmp(worker->on_exhausted))
        return false;
    *chunk = worker->variant->bin(worker, framebuffer, draw, batch, allocator);
    return true;
}

bool raster_render_tile(raster_worker *worker, const raster_plan *plan, uint32_t index) {
    if (setjmp(worker->on_exhausted))
        return false;
    worker->variant->render_tile(worker, plan, index);
    return true;
}
