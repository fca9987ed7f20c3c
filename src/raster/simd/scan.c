/* Scan conversion, a lane per row. */
#include "raster/simd/scan.h"

typedef struct {
    simd_i32 at_column_0, per_column, per_group; /* a group is eight rows */
    simd_f32 columns_per_unit;
    simd_i32 is_right;
    int32_t to_sample[KERNEL_MAX_SAMPLES]; /* from the pixel's centre */
} edge_lanes;

/* Half-open. */
typedef struct {
    simd_i32 first, end;
} range_lanes;

/* For the sample at (sx, sy) sixteenths of a pixel, the value before it was divided by 256 gains 16 (a sx + b sy). */
UTIL_INLINE void step_to_samples(const raster_local_shape *shape, int edge, uint32_t samples,
                                 const raster_sample_offset *all_offsets, int32_t *steps) {
    for (uint32_t first = 0; samples >> first; first += SIMD_LANES) {
        const raster_sample_offset *offsets = all_offsets + first;
        simd_i32 pairs[2] = {simd_load_halves(offsets, offsets + 4), simd_load_halves(offsets + 2, offsets + 6)};
        simd_i32 sx = simd_round((simd_f32)SIMD_SHUFFLE(pairs[0], pairs[1], 0, 2, 8, 10, 4, 6, 12, 14) * 16);
        simd_i32 sy = simd_round((simd_f32)SIMD_SHUFFLE(pairs[0], pairs[1], 1, 3, 9, 11, 5, 7, 13, 15) * 16);
        simd_store(steps + first, (shape->remainders[edge] + shape->a[edge] * sx + shape->b[edge] * sy) >> 4);
    }
}

/* A level edge counts as a left one that crosses each row before the tile or beyond it. */
UTIL_INLINE void start_edge(const raster_local_shape *shape, int edge, simd_i32 rows, edge_lanes *lanes) {
    int32_t a = shape->a[edge];
    lanes->at_column_0 = shape->c[edge] + shape->b[edge] * rows;
    lanes->per_column = simd_int(a);
    lanes->per_group = simd_int(shape->b[edge] * SIMD_LANES);
    lanes->columns_per_unit = simd_float(-1 / ((float)a + 0x1p-24f));
    lanes->is_right = simd_int(a >> 31);
}

/* Floats find the crossing to the nearest column, and the exact value there says on which side that column lies. */
UTIL_INLINE void narrow_range(const edge_lanes *edge, simd_i32 at_column_0, range_lanes *range) {
    simd_f32 crossing = simd_to_float(at_column_0) * edge->columns_per_unit;
    simd_i32 nearest = simd_round(simd_clamp_float(crossing, simd_float(0), simd_float(RASTER_TILE_SIZE)));
    simd_i32 is_outside = (at_column_0 + edge->per_column * nearest) >> 31;
    simd_i32 boundary = nearest - (is_outside ^ edge->is_right);
    range->first = simd_max(range->first, boundary & ~edge->is_right);
    range->end = simd_min(range->end, boundary | (~edge->is_right & 2 * RASTER_TILE_SIZE));
}

/* Stores a sample's ranges, and widens `any` to hold them. */
UTIL_INLINE void store_ranges(raster_scan *scan, uint64_t sample, int32_t y, range_lanes range, range_lanes *any) {
    simd_i32 is_empty = SIMD_IS(range.first, >=, range.end);
    raster_store_rows(scan->bias[sample], y, INT32_MIN - range.first);
    raster_store_rows(scan->limit[sample], y, INT32_MIN + ((range.end - range.first) & ~is_empty));
    any->first = simd_min(any->first, range.first | (is_empty & RASTER_TILE_SIZE));
    any->end = simd_max(any->end, range.end & ~is_empty);
}

/* Gives the end of the list. Every row writes as many steps as any could have, and keeps those that it needs. */
UTIL_INLINE uint32_t *list_steps(uint32_t *steps, range_lanes any, simd_i32 rows, int32_t step_width) {
    simd_i32 first = simd_min(any.first, SIMD_SHUFFLE(any.first, any.first, 1, 0, 3, 2, 5, 4, 7, 6)) & ~1;
    simd_i32 end = simd_max(any.end, SIMD_SHUFFLE(any.end, any.end, 1, 0, 3, 2, 5, 4, 7, 6));
    simd_i32 counts = simd_max(end - first + step_width - 1, simd_int(0)) >> __builtin_ctz((uint32_t)step_width);
    simd_i32 fragments = RASTER_FRAGMENT_AT(first, rows);
    simd_i32 along_row = SIMD_LANE_INDEX * RASTER_FRAGMENT_AT(step_width, 0);
    SIMD_UNROLL
    for (int row = 0; row < SIMD_LANES; row += 2) {
        int lane = RASTER_ROW_ORDER[row];
        simd_store(steps, fragments[lane] + along_row);
        if (step_width * SIMD_LANES < RASTER_TILE_SIZE)
            simd_store(steps + SIMD_LANES,
                       fragments[lane] + along_row + RASTER_FRAGMENT_AT(step_width * SIMD_LANES, 0));
        steps += counts[lane];
    }
    return steps;
}

UTIL_INLINE void scan_shape(const raster_local_shape *shape, uint32_t step_blocks, uint32_t samples,
                            const raster_sample_offset *offsets, raster_scan *scan) {
    const util_rect bounds = shape->bounds;
    int edge_count = shape->edge_count;
    int32_t y = bounds.y0 & ~1;
    edge_lanes edges[RASTER_MAX_EDGES];
    for (int edge = 0; edge < edge_count; edge++) {
        start_edge(shape, edge, RASTER_ROW_ORDER + y, &edges[edge]);
        if (offsets)
            step_to_samples(shape, edge, samples, offsets, edges[edge].to_sample);
    }
    uint32_t *steps = scan->steps;
    for (; y < bounds.y1; y += SIMD_LANES) {
        simd_i32 rows = RASTER_ROW_ORDER + y;
        range_lanes in_bounds = {simd_int(bounds.x0),
                                 SIMD_IS(rows, >=, bounds.y0) & SIMD_IS(rows, <, bounds.y1) & bounds.x1};
        range_lanes any = {simd_int(RASTER_TILE_SIZE), simd_int(0)};
        UTIL_FOR_EACH_BIT(sample, samples) {
            range_lanes range = in_bounds;
            for (edge_lanes *edge = edges; edge < edges + edge_count; edge++)
                narrow_range(edge, edge->at_column_0 + (offsets ? edge->to_sample[sample] : 0), &range);
            store_ranges(scan, sample, y, range, &any);
        }
        for (edge_lanes *edge = edges; edge < edges + edge_count; edge++)
            edge->at_column_0 += edge->per_group;
        steps = list_steps(steps, any, rows, (int32_t)step_blocks * RASTER_BLOCK_WIDTH);
    }
    scan->step_count = (uint32_t)(steps - scan->steps);
}

void raster_scan_shape(const raster_local_shape *shape, uint32_t step_blocks, uint32_t samples,
                       const raster_sample_offset *offsets, raster_scan *scan) {
    scan_shape(shape, step_blocks, samples, offsets, scan);
}

void raster_scan_centers(const raster_local_shape *shape, uint32_t step_blocks, raster_scan *scan) {
    scan_shape(shape, step_blocks, 1, NULL, scan);
}
