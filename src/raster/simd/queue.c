/* The tile's queue of fragments, between covering and shading. A sample that is in it twice is dealt with here: where
 * the draws defer, all but its owner's fragment are dropped; where they read the tile, the two get different batches.
 */
#include "raster/simd/tile.h"

UTIL_INLINE int32_t coverage_bits(const raster_tile *tile) {
    return (int32_t)kernel_coverage_bits(tile->framebuffer->samples);
}

UTIL_INLINE uint32_t pixel_of(uint32_t fragment) {
    return fragment >> KERNEL_FRAGMENT_PIXEL_SHIFT;
}

/* Fills the last batch by repeating its last pixel or quad, uncovered. Gives the new count. */
static uint32_t pad_batch(const raster_tile *tile, uint32_t *fragments, uint32_t *primitive_offsets, uint32_t count,
                          kernel_packing packing) {
    uint32_t step = packing == KERNEL_PIXELS ? 1 : 4;
    for (; count % KERNEL_LANES; count++) {
        fragments[count] = fragments[count - step] & ~coverage_bits(tile);
        primitive_offsets[count] = primitive_offsets[count - step];
    }
    return count;
}

UTIL_INLINE simd_i32 load_owners(const int32_t *plane, const uint32_t *fragments, kernel_packing packing) {
    if (packing != KERNEL_PIXELS)
        return simd_load_halves(plane + pixel_of(fragments[0]), plane + pixel_of(fragments[4]));
    simd_i32 owners = {0};
    SIMD_UNROLL
    for (int lane = 0; lane < SIMD_LANES; lane++)
        owners[lane] = plane[pixel_of(fragments[lane])];
    return owners;
}

/* Eight fragments, less the samples that a later primitive has taken. */
UTIL_INLINE simd_i32 keep_owned(const raster_tile *tile, const uint32_t *fragments, simd_i32 owner,
                                kernel_packing packing) {
    uint32_t samples = packing == KERNEL_PIXELS ? 1 : tile->framebuffer->samples;
    simd_i32 kept = simd_int(~coverage_bits(tile));
    for (size_t sample = 0; sample < samples; sample++)
        kept |= SIMD_IS(load_owners(tile->owners + sample * KERNEL_PLANE_PIXELS, fragments, packing), ==, owner) &
                1 << sample;
    return simd_load(fragments) & kept;
}

UTIL_INLINE uint32_t covered_bits(const raster_tile *tile, simd_i32 fragments) {
    return simd_bits(SIMD_IS(fragments & coverage_bits(tile), >, 0));
}

UTIL_INLINE uint32_t drop_hidden_packed(const raster_tile *tile, const raster_list *list, kernel_packing packing) {
    uint32_t *fragments = tile->fragments;
    uint32_t *offsets = tile->primitive_offsets;
    uint32_t kept = list->first;
    for (uint32_t at = list->first, end = list->end; at < end; at += SIMD_LANES) {
        simd_i32 offset = simd_load(offsets + at);
        simd_i32 visible = keep_owned(tile, fragments + at, offset + list->first_owner, packing);
        uint32_t bits = covered_bits(tile, visible);
        if (packing == KERNEL_PIXELS) {
            raster_append_pixels(offsets, kept, offset, bits);
            kept = raster_append_pixels(fragments, kept, visible, bits);
        } else {
            raster_append_quads(offsets, kept, offset, bits);
            kept = raster_append_quads(fragments, kept, visible, bits);
        }
    }
    return pad_batch(tile, fragments, offsets, kept, packing);
}

static uint32_t drop_hidden_spans(const raster_tile *tile, const raster_list *list) {
    uint32_t *fragments = tile->fragments;
    uint32_t lanes = kernel_packing_lanes(list->packing);
    simd_i32 owner = simd_int(list->first_owner + (int32_t)list->primitive);
    uint32_t kept = list->first;
    for (uint32_t at = list->first, end = list->end; at < end; at += lanes) {
        simd_i32 any = {0};
        for (uint32_t lane = 0; lane < lanes; lane += SIMD_LANES) {
            simd_i32 visible = keep_owned(tile, fragments + at + lane, owner, KERNEL_SPANS);
            simd_store(fragments + kept + lane, visible);
            any |= visible;
        }
        kept += covered_bits(tile, any) ? lanes : 0;
    }
    return kept;
}

static uint32_t drop_hidden(const raster_tile *tile, const raster_list *list) {
    if (list->packing == KERNEL_PIXELS)
        return drop_hidden_packed(tile, list, KERNEL_PIXELS);
    if (list->packing == KERNEL_QUADS)
        return drop_hidden_packed(tile, list, KERNEL_QUADS);
    return drop_hidden_spans(tile, list);
}

/* A list being copied so that no batch holds a sample twice. */
enum { SPACED_FRAGMENTS = 1024 };
typedef struct {
    uint32_t fragments[SPACED_FRAGMENTS], primitive_offsets[SPACED_FRAGMENTS];
    uint32_t count;
} spaced_list;

UTIL_INLINE simd_i32 share_a_sample(const raster_tile *tile, simd_i32 a, simd_i32 b, kernel_packing packing) {
    if (packing == KERNEL_PIXELS)
        return SIMD_IS(a, ==, b);
    simd_i32 other_pixel = simd_shift_right_unsigned(a ^ b, KERNEL_FRAGMENT_PIXEL_SHIFT);
    return SIMD_IS(other_pixel, ==, 0) & SIMD_IS(a & b & coverage_bits(tile), >, 0);
}

/* How many of the batch that starts at `fragments` come before the first that repeats a sample. It reads, but does not
 * heed, some lanes before the batch. */
UTIL_INLINE uint32_t count_distinct(const raster_tile *tile, const uint32_t *fragments, kernel_packing packing) {
    int32_t step = packing == KERNEL_PIXELS ? 1 : 4;
    uint32_t repeats = 1u << KERNEL_LANES;
    SIMD_UNROLL
    for (int32_t first = 0; first < KERNEL_LANES; first += SIMD_LANES) {
        simd_i32 later = simd_load(fragments + first);
        simd_i32 repeated = {0};
        SIMD_UNROLL
        for (int32_t distance = step; distance < first + SIMD_LANES; distance += step) {
            simd_i32 earlier = simd_load(fragments + first - distance);
            repeated |= share_a_sample(tile, later, earlier, packing) & SIMD_IS(SIMD_LANE_INDEX + first, >=, distance);
        }
        repeats |= simd_bits(repeated) << first;
    }
    return (uint32_t)(__builtin_ctz(repeats) & -step);
}

UTIL_INLINE void shade_spaced(const raster_tile *tile, const raster_list *list, kernel_packing packing) {
    spaced_list spaced;
    for (uint32_t at = list->first, end = list->end; at < end;) {
        spaced.count = 0;
        while (at < end && spaced.count < SPACED_FRAGMENTS) {
            uint32_t distinct = count_distinct(tile, tile->fragments + at, packing);
            distinct = UTIL_MIN(distinct, end - at);
            memcpy(spaced.fragments + spaced.count, tile->fragments + at, KERNEL_LANES * sizeof(uint32_t));
            memcpy(spaced.primitive_offsets + spaced.count, tile->primitive_offsets + at,
                   KERNEL_LANES * sizeof(uint32_t));
            /* A branch, so that the next batch is begun before this one's count is known. */
            if (UTIL_UNLIKELY(distinct < KERNEL_LANES)) {
                pad_batch(tile, spaced.fragments, spaced.primitive_offsets, spaced.count + distinct, packing);
                at -= KERNEL_LANES - distinct;
            }
            at += KERNEL_LANES;
            spaced.count += KERNEL_LANES;
        }
        raster_shade(tile, list, spaced.fragments, spaced.primitive_offsets, spaced.count);
    }
}

static void shade_list(const raster_tile *tile, raster_list *list) {
    const raster_pipeline_key *key = &list->chunk->draw->pipeline->key;
    bool overlaps = tile->overlaps && raster_tracks_owners(key, list->packing);
    if (overlaps && !key->defers) {
        if (list->packing == KERNEL_PIXELS)
            shade_spaced(tile, list, KERNEL_PIXELS);
        else
            shade_spaced(tile, list, KERNEL_QUADS);
        return;
    }
    list->end = pad_batch(tile, tile->fragments, tile->primitive_offsets, list->end, list->packing);
    if (overlaps)
        list->end = drop_hidden(tile, list);
    raster_shade(tile, list, tile->fragments + list->first, tile->primitive_offsets + list->first,
                 list->end - list->first);
}

static void end_list(raster_tile *tile) {
    if (!tile->list_count)
        return;
    raster_list *last = &tile->lists[tile->list_count - 1];
    if (last->end)
        return;
    last->end = tile->count;
    if (last->end == last->first)
        tile->list_count--;
    tile->count = (uint32_t)util_align_up(tile->count, KERNEL_LANES);
}

void raster_shade_queue(raster_tile *tile) {
    end_list(tile);
    for (uint32_t index = 0; index < tile->list_count; index++)
        shade_list(tile, &tile->lists[index]);
    tile->count = tile->list_count = 0;
    tile->overlaps = false;
    tile->first_queued_owner = tile->worker->next_owner;
}

void raster_begin_list(raster_tile *tile, raster_list list) {
    end_list(tile);
    if (tile->list_count == RASTER_QUEUE_LISTS || tile->count > raster_queue_limit(&list.chunk->draw->pipeline->key))
        raster_shade_queue(tile);
    list.first = tile->count;
    list.end = 0; /* while it is open */
    tile->lists[tile->list_count++] = list;
}
