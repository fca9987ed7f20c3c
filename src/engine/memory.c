#include "engine/memory.h"

#include <stdlib.h>

enum { SMALL_BLOCK_BYTES = 64 << 10, LARGE_BLOCK_BYTES = 1 << 20 };

struct engine_block {
    engine_block *next;
    size_t size_bytes;
    _Alignas(64) uint8_t bytes[];
};

void engine_block_cache_init(engine_block_cache *cache, size_t limit_bytes) {
    *cache = (engine_block_cache){.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, .limit_bytes = limit_bytes};
}

void engine_block_cache_destroy(engine_block_cache *cache) {
    while (cache->blocks) {
        engine_block *block = cache->blocks;
        cache->blocks = block->next;
        free(block);
    }
}

/* The most recently used comes first, being the likeliest to be in the processor's cache. */
static engine_block *take_cached(engine_block_cache *cache, size_t size) {
    pthread_mutex_lock(&cache->lock);
    engine_block **link = &cache->blocks;
    while (*link && (*link)->size_bytes != size)
        link = &(*link)->next;
    engine_block *block = *link;
    if (block) {
        *link = block->next;
        cache->size_bytes -= size;
    }
    pthread_mutex_unlock(&cache->lock);
    return block;
}

/* Few sizes are used, so that a cached block is likely to fit. */
static size_t choose_block_bytes(const engine_region *region, size_t size) {
    if (size <= SMALL_BLOCK_BYTES / 2 && region->size_bytes < LARGE_BLOCK_BYTES / 4)
        return SMALL_BLOCK_BYTES;
    return util_align_up(size + 1, LARGE_BLOCK_BYTES);
}

bool engine_region_grow(engine_region *region, engine_block_cache *cache, size_t size) {
    if (size > PTRDIFF_MAX / 2)
        return false;
    size = choose_block_bytes(region, size);
    engine_block *block = take_cached(cache, size);
    if (!block)
        block = aligned_alloc(_Alignof(engine_block), sizeof *block + size);
    if (!block)
        return false;
    *block = (engine_block){region->blocks, size};
    region->blocks = block;
    region->next = block->bytes;
    region->free_bytes = size;
    region->size_bytes += size;
    return true;
}

void engine_region_release(engine_region *region, engine_block_cache *cache) {
    if (!region->blocks)
        return;
    pthread_mutex_lock(&cache->lock);
    while (region->blocks) {
        engine_block *block = region->blocks;
        region->blocks = block->next;
        if (block->size_bytes > 2 * (size_t)LARGE_BLOCK_BYTES || cache->size_bytes >= cache->limit_bytes) {
            free(block);
            continue;
        }
        block->next = cache->blocks;
        cache->blocks = block;
        cache->size_bytes += block->size_bytes;
    }
    pthread_mutex_unlock(&cache->lock);
    *region = (engine_region){0};
}
