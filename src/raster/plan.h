/* raster/plan.h: a pass's chunks, listed by tile. */
#pragma once

#include "raster/chunk.h"

typedef struct {
    const raster_chunk *chunk;
    uint32_t first, count; /* of its entries */
} raster_visit;

typedef struct {
    uint32_t tile;
    uint32_t first, count; /* of the plan's visits */
} raster_planned_tile;

struct raster_plan {
    raster_framebuffer framebuffer;
    raster_planned_tile *tiles;
    uint32_t tile_count;
    raster_visit visits[];
};
