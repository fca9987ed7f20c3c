#include "raster/plan.h"

#include <stdlib.h>

typedef struct {
    raster_chunk *const *chunks;
    size_t chunk_count;
    uint32_t *per_tile; /* how many visits each has; later, where its next one goes */
    size_t tile_total;
} sorter;

static size_t count_visits(const sorter *sort) {
    size_t total = 0;
    for (size_t index = 0; index < sort->chunk_count; index++)
        for (const raster_chunk *chunk = sort->chunks[index]; chunk; chunk = chunk->next)
            for (uint32_t run = 0; run < chunk->run_count; run++, total++)
                sort->per_tile[chunk->runs[run].tile]++;
    return total;
}

static void list_tiles(const sorter *sort, raster_plan *plan) {
    uint32_t first = 0;
    for (uint32_t tile = 0; tile < sort->tile_total; tile++) {
        uint32_t count = sort->per_tile[tile];
        if (!count)
            continue;
        plan->tiles[plan->tile_count++] = (raster_planned_tile){tile, first, count};
        sort->per_tile[tile] = first;
        first += count;
    }
}

static void place_visits(const sorter *sort, raster_plan *plan) {
    for (size_t index = 0; index < sort->chunk_count; index++)
        for (const raster_chunk *chunk = sort->chunks[index]; chunk; chunk = chunk->next)
            for (const raster_run *run = chunk->runs; run < chunk->runs + chunk->run_count; run++)
                plan->visits[sort->per_tile[run->tile]++] = (raster_visit){chunk, run->first, run->count};
}

raster_plan *raster_plan_create(const raster_framebuffer *framebuffer, raster_chunk *const *chunks,
                                size_t chunk_count) {
    size_t tiles_per_layer = (size_t)raster_tiles_across(framebuffer->width) * raster_tiles_across(framebuffer->height);
    sorter sort = {chunks, chunk_count, NULL, tiles_per_layer * UTIL_MAX(framebuffer->layers, 1)};
    sort.per_tile = calloc(sort.tile_total + 1, sizeof *sort.per_tile);
    if (!sort.per_tile)
        return NULL;
    size_t visit_count = count_visits(&sort);
    size_t most_tiles = UTIL_MIN(visit_count, sort.tile_total);
    raster_plan *plan =
        malloc(sizeof *plan + visit_count * sizeof(raster_visit) + most_tiles * sizeof(raster_planned_tile));
    if (plan) {
        plan->framebuffer = *framebuffer;
        plan->tiles = (raster_planned_tile *)(plan->visits + visit_count);
        plan->tile_count = 0;
        list_tiles(&sort, plan);
        place_visits(&sort, plan);
    }
    free(sort.per_tile);
    return plan;
}

void raster_plan_destroy(raster_plan *plan) {
    free(plan);
}

uint32_t raster_plan_tile_count(const raster_plan *plan) {
    return plan->tile_count;
}

uint64_t raster_chunk_pixels(const raster_chunk *chunk) {
    return chunk ? chunk->pixels : 0;
}
