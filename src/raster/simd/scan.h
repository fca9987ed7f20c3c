/* raster/simd/scan.h: scan conversion of one shape within one tile.
 *
 * The edge functions are solved for each row, exactly, so that a sample is inside when its column lies in one range.
 * The parts of the rows that are worth visiting are then listed as steps, which one flat loop can take: a loop over
 * each row would end with a mispredicted branch, and that costs as much as a short row does. */
#pragma once

#include "raster/simd/edge.h"
#include "util/simd.h"

/* A block is two quads side by side, a lane for each pixel. */
#define RASTER_BLOCK_X ((simd_i32){0, 1, 0, 1, 2, 3, 2, 3})
#define RASTER_BLOCK_Y ((simd_i32){0, 0, 1, 1, 0, 0, 1, 1})

/* A quad's place in a plane, and a fragment (kernel/fragment.h) with no coverage. They work on lanes too. */
#define RASTER_PIXEL_AT(even_x, even_y) ((even_y)*RASTER_TILE_SIZE + (even_x)*2)
#define RASTER_FRAGMENT(x, y, pixel) \
    ((x) * (1 << KERNEL_FRAGMENT_X_SHIFT) + (y) * (1 << KERNEL_FRAGMENT_Y_SHIFT) + \
     (pixel) * (1 << KERNEL_FRAGMENT_PIXEL_SHIFT))
#define RASTER_FRAGMENT_AT(even_x, even_y) RASTER_FRAGMENT(even_x, even_y, RASTER_PIXEL_AT(even_x, even_y))

enum {
    RASTER_BLOCK_WIDTH = 4,
    RASTER_BLOCKS_ACROSS = RASTER_TILE_SIZE / RASTER_BLOCK_WIDTH,
    /* A table by rows holds each row's value twice, so that a row of quads has a quad's four lanes. */
    RASTER_ROW_LANES = 2 * (RASTER_TILE_SIZE + SIMD_LANES),
    /* A table by columns is like a row of quads in a plane. The last step may run past its end. */
    RASTER_COLUMN_LANES = KERNEL_QUAD_ROW_PIXELS + KERNEL_WIDE_LANES,
};

/* The eight rows from one on, in the order that raster_store_rows wants. */
#define RASTER_ROW_ORDER ((simd_i32){0, 1, 4, 5, 2, 3, 6, 7})

UTIL_INLINE void raster_store_rows(int32_t *table, ptrdiff_t first_row, simd_i32 rows) {
    simd_store(table + 2 * first_row, SIMD_SHUFFLE(rows, rows, 0, 0, 1, 1, 4, 4, 5, 5));
    simd_store(table + 2 * first_row + SIMD_LANES, SIMD_SHUFFLE(rows, rows, 2, 2, 3, 3, 6, 6, 7, 7));
}

/* An edge's value here is in units of a pixel's step, from the tile's corner. */
typedef struct {
    util_rect bounds;
    int32_t edge_count;
    int32_t a[RASTER_MAX_EDGES], b[RASTER_MAX_EDGES], c[RASTER_MAX_EDGES];
    int32_t remainders[RASTER_MAX_EDGES]; /* what c has lost, in sixteenths */
} raster_local_shape;

typedef struct {
    /* By sample and row. A column is inside if `column + bias < limit`, which wraps around. */
    int32_t bias[KERNEL_MAX_SAMPLES][RASTER_ROW_LANES], limit[KERNEL_MAX_SAMPLES][RASTER_ROW_LANES];
    uint32_t steps[RASTER_BLOCKS_ACROSS * (RASTER_TILE_SIZE / 2 + 1)]; /* the first fragment of each */
    uint32_t step_count;
} raster_scan;

/* A step is `step_blocks` blocks wide: 1, 2 or 4. `samples` has a bit for each that may be covered. */
void raster_scan_shape(const raster_local_shape *shape, uint32_t step_blocks, uint32_t samples,
                       const raster_sample_offset *offsets, raster_scan *scan) SIMD_VARIANT(raster_scan_shape);

/* The same for one sample, at the pixel's centre. */
void raster_scan_centers(const raster_local_shape *shape, uint32_t step_blocks, raster_scan *scan)
    SIMD_VARIANT(raster_scan_centers);

UTIL_INLINE util_rect raster_bounds_in_tile(const raster_shape *shape, int32_t tile_x, int32_t tile_y) {
    util_rect bounds = {shape->x0 - tile_x, shape->y0 - tile_y, shape->x1 - tile_x, shape->y1 - tile_y};
    return util_rect_intersect(bounds, (util_rect){0, 0, RASTER_TILE_SIZE, RASTER_TILE_SIZE});
}

/* Dividing by 256 and rounding down keeps the sign at every pixel centre. A value too large to fit cannot change sign
 * within the tile, so it is clamped. */
UTIL_INLINE void raster_localize_edges(const raster_shape *shape, raster_kind kind, int32_t tile_x, int32_t tile_y,
                                       raster_local_shape *local) {
    raster_edge edges[RASTER_MAX_EDGES];
    local->edge_count = raster_shape_edges(shape, kind, edges);
    for (int edge = 0; edge < local->edge_count; edge++) {
        int64_t at_corner = raster_edge_at(edges[edge], tile_x, tile_y);
        local->a[edge] = edges[edge].a;
        local->b[edge] = edges[edge].b;
        local->c[edge] = (int32_t)UTIL_CLAMP(at_corner >> RASTER_SUBPIXEL_BITS, -(1 << 30), 1 << 30);
        local->remainders[edge] = (int32_t)(at_corner & (RASTER_SUBPIXELS - 1)) >> 4;
    }
}

/* Tests, for each edge, the corner of the tile that is nearest to it, one pixel farther out for the samples' sake. */
UTIL_INLINE bool raster_covers_tile(const raster_local_shape *shape) {
    const util_rect *bounds = &shape->bounds;
    if ((bounds->x1 - bounds->x0) + (bounds->y1 - bounds->y0) != 2 * RASTER_TILE_SIZE)
        return false;
    bool covers = true;
    for (int edge = 0; edge < shape->edge_count; edge++) {
        int64_t x = shape->a[edge] > 0 ? -1 : RASTER_TILE_SIZE;
        int64_t y = shape->b[edge] > 0 ? -1 : RASTER_TILE_SIZE;
        covers &= shape->c[edge] + shape->a[edge] * x + shape->b[edge] * y >= 0;
    }
    return covers;
}
