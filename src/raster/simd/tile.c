#include "raster/simd/tile.h"

#include "raster/simd/scan.h"
#include "raster/simd/setup.h"
#include "util/profile.h"

static void prepare_tile(raster_tile *tile, raster_worker *worker, const raster_framebuffer *framebuffer,
                         uint32_t number) {
    uint32_t across = raster_tiles_across(framebuffer->width);
    uint32_t per_layer = across * raster_tiles_across(framebuffer->height);
    tile->worker = worker;
    tile->framebuffer = framebuffer;
    tile->layer = number / per_layer;
    tile->y = (int32_t)(number % per_layer / across * RASTER_TILE_SIZE);
    tile->x = (int32_t)(number % across * RASTER_TILE_SIZE);

    size_t group_bytes = (size_t)framebuffer->samples * KERNEL_PLANE_BYTES;
    size_t groups = raster_attachment_planes(framebuffer, RASTER_ATTACHMENT_COUNT);
    enum { QUEUE_STRIDE = RASTER_QUEUE_FRAGMENTS + 512 }; /* keeps the two arrays out of each other's cache sets */
    tile->planes = raster_reserve(worker, RASTER_SCRATCH_TILE, groups * group_bytes);
    tile->owners = raster_reserve(worker, RASTER_SCRATCH_OWNERS, group_bytes);
    tile->fragments = raster_reserve(worker, RASTER_SCRATCH_QUEUE, sizeof(uint32_t) * 2 * QUEUE_STRIDE);
    tile->fragments += KERNEL_LANES; /* queue.c reads a little before the first */
    tile->primitive_offsets = tile->fragments + QUEUE_STRIDE;
    tile->count = tile->list_count = 0;
    tile->first_queued_owner = worker->next_owner;
    tile->overlaps = false;
    tile->unfetched.count = 0;
}

static void restart_owners(raster_tile *tile) {
    raster_shade_queue(tile);
    memset(tile->owners, 0, (size_t)tile->framebuffer->samples * KERNEL_PLANE_BYTES);
    tile->first_queued_owner = tile->worker->next_owner = 1;
}

/* A draw that only writes depth leaves what is queued as visible as it was, so it may come between deferred ones. */
static void draw_visit(raster_tile *tile, const raster_visit *visit) {
    UTIL_CHARGE_TO(visit->chunk->draw->tag, UTIL_PART_COVER);
    const raster_pipeline_key *key = &visit->chunk->draw->pipeline->key;
    bool shades_at_once = key->shades && !key->defers;
    if (shades_at_once)
        raster_shade_queue(tile);
    if (tile->worker->next_owner > INT32_MAX / 2)
        restart_owners(tile);
    if (!tile->count)
        tile->first_queued_owner = tile->worker->next_owner;
    raster_cover_visit(tile, visit);
    tile->worker->next_owner += (int32_t)visit->chunk->primitive_bytes;
    if (shades_at_once)
        raster_shade_queue(tile);
}

/* Scattered primitives make many short visits, each to memory that another thread wrote a while ago. So the entries of
 * the second visit ahead are asked for, and the records that the first one's entries name. */
static void prefetch_visits(const raster_visit *ahead, uint32_t count) {
    if (count >= 2)
        __builtin_prefetch(ahead[1].chunk->entries + ahead[1].first);
    if (count < 1)
        return;
    const raster_entry *entries = ahead->chunk->entries + ahead->first;
    for (uint32_t index = 0; index < RASTER_PREFETCHED_ENTRIES; index++)
        raster_prefetch_entry(ahead->chunk, entries[UTIL_MIN(index, ahead->count - 1)]);
    __builtin_prefetch(entries + UTIL_MIN(RASTER_PREFETCHED_ENTRIES, ahead->count - 1));
}

/* The attachments that the tile's first primitive replaces whole, as in a pass over the full screen. */
static uint32_t overwritten_attachments(const raster_tile *tile, const raster_visit *first) {
    const raster_draw *draw = first->chunk->draw;
    const raster_pipeline_key *key = &draw->pipeline->key;
    raster_entry entry = first->chunk->entries[first->first];
    if (!key->defers || key->depth_compare != KERNEL_ALWAYS || !(entry.primitive & RASTER_IN_SPANS))
        return 0;
    if (raster_enabled_samples(&key->kernel, draw->state) != kernel_coverage_bits(key->kernel.samples))
        return 0;
    const raster_shape *shape = &first->chunk->shapes[entry.shape];
    raster_local_shape local = {.bounds = raster_bounds_in_tile(shape, tile->x, tile->y)};
    raster_localize_edges(shape, entry.primitive & RASTER_KIND_MASK, tile->x, tile->y, &local);
    return raster_covers_tile(&local) ? key->attachments_written : 0;
}

static void render_tile(raster_worker *worker, const raster_plan *plan, uint32_t index) {
    const raster_planned_tile *planned = &plan->tiles[index];
    const raster_visit *visits = plan->visits + planned->first;
    raster_tile tile;
    prepare_tile(&tile, worker, &plan->framebuffer, planned->tile);
    tile.has_one_entry = planned->count == 1 && visits->count == 1;

    uint32_t used = 0;
    uint32_t written = 0;
    util_rect region = UTIL_NO_RECT;
    for (uint32_t visit = 0; visit < planned->count; visit++) {
        const raster_chunk *chunk = visits[visit].chunk;
        __builtin_prefetch(chunk->draw->resources);
        used |= chunk->draw->pipeline->key.attachments_used;
        written |= chunk->draw->pipeline->key.attachments_written;
        region = util_rect_union(region, chunk->bounds);
    }
    UTIL_FOR_EACH_BIT(attachment, used & ~overwritten_attachments(&tile, visits)) {
        raster_load_planes(&tile, (uint32_t)attachment, region);
    }
    for (uint32_t visit = 0; visit < planned->count; visit++) {
        prefetch_visits(&visits[visit + 1], planned->count - visit - 1);
        draw_visit(&tile, &visits[visit]);
    }
    raster_shade_queue(&tile);
    UTIL_FOR_EACH_BIT(attachment, written) {
        raster_store_planes(&tile, (uint32_t)attachment, region);
    }
}

extern const raster_variant raster_simd SIMD_VARIANT(raster_simd);
const raster_variant raster_simd = {raster_bin_batch, render_tile};
