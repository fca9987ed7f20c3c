/* raster/simd/tile.h: what the steps of raster_render_tile share while they draw one tile.
 *
 * The tile is loaded into planes (kernel/fragment.h). Covering then tests depth and appends fragments to a queue, as
 * lists that one kernel call can shade. Shading waits while the draws allow it, so that hidden fragments are dropped
 * unshaded. To find them, each sample remembers its owner: a number that is unique to the last primitive to cover it.
 */
#pragma once

#include "raster/worker.h"
#include "util/simd.h"

enum {
    RASTER_QUEUE_FRAGMENTS = 1 << 15,
    RASTER_QUEUE_LISTS = 256,
    /* The most that one primitive adds, with the lanes past each row's end and the padding of lists. */
    RASTER_MOST_FRAGMENTS = (KERNEL_QUAD_ROW_PIXELS + KERNEL_WIDE_LANES) * RASTER_TILE_SIZE / 2 + 4 * KERNEL_LANES,
};

typedef struct {
    const raster_chunk *chunk;
    uint32_t first, end; /* in the queue; `first` is a multiple of KERNEL_LANES */
    uint32_t primitive;  /* for spans, its record's offset */
    int32_t first_owner; /* a primitive's number is this plus its record's offset */
    kernel_packing packing;
} raster_list;

/* Rows of four-byte texels that the tile will be stored to, and that are probably in no cache. */
typedef struct {
    const uint8_t *first;
    size_t row_bytes;
    int32_t count;
} raster_unfetched_rows;

typedef struct {
    raster_worker *worker;
    const raster_framebuffer *framebuffer;
    int32_t x, y;
    uint32_t layer;
    uint8_t *planes;
    int32_t *owners; /* a plane per sample */
    raster_unfetched_rows unfetched;

    uint32_t *fragments, *primitive_offsets; /* the queue */
    uint32_t count;
    uint32_t list_count;
    int32_t first_queued_owner; /* samples with a lower owner have nothing in the queue */
    bool has_one_entry;         /* so nothing can overlap */
    bool overlaps;              /* some sample may be in the queue twice */
    raster_list lists[RASTER_QUEUE_LISTS];
} raster_tile;

/* Called now and then during covering, which so hides the wait for a huge shadow map's memory. It asks for no more
 * lines than a core can have on their way. */
UTIL_INLINE void raster_prefetch_rows(raster_unfetched_rows *rows) {
    enum { ROWS_AT_ONCE = 4 };
    if (rows->count < ROWS_AT_ONCE)
        return;
    rows->count -= ROWS_AT_ONCE;
    SIMD_UNROLL
    for (int row = 0; row < ROWS_AT_ONCE; row++, rows->first += rows->row_bytes) {
        SIMD_UNROLL
        for (size_t byte = 0; byte < RASTER_TILE_SIZE * sizeof(uint32_t); byte += UTIL_CACHE_LINE_BYTES)
            __builtin_prefetch(rows->first + byte, 1, 2);
    }
}

enum { RASTER_PREFETCHED_ENTRIES = 8 };

UTIL_INLINE void raster_prefetch_entry(const raster_chunk *chunk, raster_entry entry) {
    __builtin_prefetch(chunk->primitives + entry.primitive);
    __builtin_prefetch(chunk->shapes + ((entry.primitive & RASTER_KIND_MASK) == RASTER_WINDOW ? 0 : entry.shape));
}

/* Whether covering must note the samples' owners. */
static inline bool raster_tracks_owners(const raster_pipeline_key *key, kernel_packing packing) {
    return key->defers || (key->reads_tile && !kernel_packs_spans(packing));
}

/* Appends the quads that cover anything, and gives the new count. */
UTIL_INLINE size_t raster_append_quads(uint32_t *queue, size_t count, simd_i32 lanes, uint32_t covered_bits) {
    simd_store_low(queue + count, lanes);
    count += covered_bits & 0x0f ? 4 : 0;
    simd_store_high(queue + count, lanes);
    return count + (covered_bits & 0xf0 ? 4 : 0);
}

UTIL_INLINE size_t raster_append_pixels(uint32_t *queue, size_t count, simd_i32 lanes, uint32_t covered_bits) {
    simd_store(queue + count, simd_permute(lanes, simd_packing_order(covered_bits)));
    return count + (uint32_t)__builtin_popcount(covered_bits);
}

/* cover.c */
void raster_cover_visit(raster_tile *tile, const raster_visit *visit) SIMD_VARIANT(raster_cover_visit);

/* queue.c: ends the last list and starts another, shading what is queued first if there is no room for a primitive. */
void raster_begin_list(raster_tile *tile, raster_list list) SIMD_VARIANT(raster_begin_list);
void raster_shade_queue(raster_tile *tile) SIMD_VARIANT(raster_shade_queue);
/* The count beyond which raster_begin_list is needed. What cannot wait is shaded while it is in the nearest cache. */
static inline uint32_t raster_queue_limit(const raster_pipeline_key *key) {
    return key->defers ? RASTER_QUEUE_FRAGMENTS - RASTER_MOST_FRAGMENTS : 1024;
}

/* shade.c: `count` is whole batches. */
void raster_shade(const raster_tile *tile, const raster_list *list, const uint32_t *fragments,
                  const uint32_t *primitive_offsets, uint32_t count) SIMD_VARIANT(raster_shade);

/* planes.c: between an attachment and the tile's planes. `region` is what may be drawn, in the framebuffer. */
void raster_load_planes(raster_tile *tile, uint32_t attachment, util_rect region) SIMD_VARIANT(raster_load_planes);
void raster_store_planes(const raster_tile *tile, uint32_t attachment, util_rect region)
    SIMD_VARIANT(raster_store_planes);
