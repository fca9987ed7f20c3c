/* engine/memory.h: the memory of tasks. It is handed out in order from large blocks, and a queue keeps the blocks of
 * finished tasks for its next ones, so that a steady stream of frames neither allocates nor faults in pages. */
#pragma once

#include "util/base.h"
#include "util/prefetch.h"

#include <pthread.h>

typedef struct engine_block engine_block;

/* Any thread may use it. */
typedef struct {
    pthread_mutex_t lock;
    engine_block *blocks;
    size_t size_bytes, limit_bytes;
} engine_block_cache;

void engine_block_cache_init(engine_block_cache *cache, size_t limit_bytes);
void engine_block_cache_destroy(engine_block_cache *cache);

/* One thread uses it at a time. A zeroed region is empty. */
typedef struct {
    engine_block *blocks;
    uint8_t *next;
    size_t free_bytes;
    _Atomic size_t size_bytes; /* of its blocks; any thread may look */
} engine_region;

enum { ENGINE_ALIGNMENT = 32, ENGINE_PREFETCH_BYTES = 1024 };

bool engine_region_grow(engine_region *region, engine_block_cache *cache, size_t size);
void engine_region_release(engine_region *region, engine_block_cache *cache);

/* For memory that is handed out in order. Another core read it last, and winning each line back only at the store would
 * stall the next atomic. */
static inline void engine_prefetch_after(const void *bytes, size_t size) {
    for (size_t ahead = 0; ahead < UTIL_MIN(size, 2 * (size_t)ENGINE_PREFETCH_BYTES); ahead += 64)
        util_prefetch_to_write((const void *)((uintptr_t)bytes + ENGINE_PREFETCH_BYTES + ahead));
}

/* Aligned to ENGINE_ALIGNMENT. NULL when memory runs out. */
static inline void *engine_region_allocate(engine_region *region, engine_block_cache *cache, size_t size) {
    if (UTIL_UNLIKELY(size >= region->free_bytes) && !engine_region_grow(region, cache, size))
        return NULL;
    void *bytes = region->next;
    size = util_align_up(size, ENGINE_ALIGNMENT);
    engine_prefetch_after(bytes, size);
    region->next += size;
    region->free_bytes -= size;
    return bytes;
}
