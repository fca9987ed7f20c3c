/* Covering small primitives during set-up. With a lane for each, testing every pixel of a few 4x4 windows is cheaper
 * than scanning each one later, and finds those that cover nothing. */
#include "raster/simd/edge.h"
#include "raster/simd/group.h"

/* The primitives are small enough for 32 bits. */
typedef struct {
    simd_i32 a[RASTER_MAX_EDGES], b[RASTER_MAX_EDGES];
    simd_i32 at_origin[RASTER_MAX_EDGES]; /* of the first window, at its first pixel's centre */
    int count;
} edge_lanes;

UTIL_INLINE void add_edge(const raster_group *group, simd_i32 x, simd_i32 y, simd_i32 dx, simd_i32 dy,
                          edge_lanes *edges) {
    simd_i32 a = edges->a[edges->count] = -dy;
    simd_i32 b = edges->b[edges->count] = dx;
    simd_i32 to_left = group->window_x * RASTER_SUBPIXELS - x;
    simd_i32 to_bottom = group->window_y * RASTER_SUBPIXELS - y;
    edges->at_origin[edges->count++] = a * to_left + b * to_bottom + RASTER_TIE_BIAS(a, b);
}

UTIL_INLINE edge_lanes make_edges(const raster_group *group, raster_kind kind) {
    edge_lanes edges;
    edges.count = 0;
#define ADD_EDGE(x, y, dx, dy) add_edge(group, x, y, dx, dy, &edges)
    RASTER_FOR_EACH_EDGE(ADD_EDGE, kind, group->x, group->y);
    return edges;
}

/* The pixels of a window that lie within the bounds. */
UTIL_INLINE simd_i32 cover_bounds(const raster_group *group, int32_t column, int32_t row) {
    simd_i32 left = group->window_x + column * RASTER_WINDOW_SIZE;
    simd_i32 bottom = group->window_y + row * RASTER_WINDOW_SIZE;
    raster_lane_rect bounds = {group->bounds.x0 - left, group->bounds.y0 - bottom, group->bounds.x1 - left,
                               group->bounds.y1 - bottom};
    simd_i32 columns = {0};
    simd_i32 rows = {0};
    SIMD_UNROLL
    for (int step = 0; step < RASTER_WINDOW_SIZE; step++) {
        columns |= SIMD_IS(bounds.x0, <, step + 1) & SIMD_IS(bounds.x1, >, step) & 0x0505 << RASTER_WINDOW_BIT(step, 0);
        rows |= SIMD_IS(bounds.y0, <, step + 1) & SIMD_IS(bounds.y1, >, step) & 0x0033 << RASTER_WINDOW_BIT(0, step);
    }
    return columns & rows;
}

/* The window that is (x, y) subpixels from the first. */
UTIL_INLINE simd_i32 cover_window(const edge_lanes *edges, int edge_count, int32_t x, int32_t y) {
    simd_i32 row[RASTER_MAX_EDGES];
    SIMD_UNROLL
    for (int edge = 0; edge < edge_count; edge++)
        row[edge] = (edges->at_origin[edge] + edges->a[edge] * x + edges->b[edge] * y) >> RASTER_SUBPIXEL_BITS;
    simd_i32 missed = {0};
    for (int dy = 0; edge_count && dy < RASTER_WINDOW_SIZE; dy++) {
        simd_i32 value[RASTER_MAX_EDGES];
        SIMD_UNROLL
        for (int edge = 0; edge < edge_count; edge++) {
            value[edge] = row[edge];
            row[edge] += edges->b[edge];
        }
        simd_i32 missed_in_row = {0};
        SIMD_UNROLL
        for (int dx = 0; dx < RASTER_WINDOW_SIZE; dx++) {
            simd_i32 outside = {0};
            SIMD_UNROLL
            for (int edge = 0; edge < edge_count; edge++) {
                outside |= value[edge];
                value[edge] += edges->a[edge];
            }
            missed_in_row |= simd_shift_right_unsigned(outside, 31) << RASTER_WINDOW_BIT(dx, 0);
        }
        missed |= missed_in_row << RASTER_WINDOW_BIT(0, dy);
    }
    return missed ^ 0xffff;
}

/* Gives the pixels that have any sample covered. */
UTIL_INLINE simd_i32 cover_window_samples(const raster_setup *setup, const edge_lanes *edges, int32_t x, int32_t y,
                                          simd_i32 in_bounds, simd_i32 *pairs) {
    const kernel_fragment_key *key = &setup->key->kernel;
    const raster_sample_offset *offsets = raster_sample_offsets(key->multisample ? key->samples : 1);
    uint32_t enabled = raster_enabled_samples(key, setup->state);
    simd_i32 any = {0};
    for (uint32_t sample = 0; sample < key->samples; sample++) {
        int32_t sample_x = x + (int32_t)(offsets[sample][0] * RASTER_SUBPIXELS);
        int32_t sample_y = y + (int32_t)(offsets[sample][1] * RASTER_SUBPIXELS);
        simd_i32 covered = {0};
        if (enabled >> sample & 1)
            covered = cover_window(edges, edges->count, sample_x, sample_y) & in_bounds;
        pairs[sample / 2] = sample % 2 ? pairs[sample / 2] | covered << 16 : covered;
        any |= covered;
    }
    return any;
}

UTIL_INLINE void cover_grid(const raster_setup *setup, raster_group *group, simd_i32 chosen, raster_kind kind) {
    enum { STEP = RASTER_WINDOW_SIZE * RASTER_SUBPIXELS };
    edge_lanes edges = make_edges(group, kind);
    bool is_closed = kind == RASTER_TRIANGLE || kind == RASTER_PARALLELOGRAM;
    simd_i32 width = (group->bounds.x1 - group->window_x) & chosen;
    simd_i32 height = (group->bounds.y1 - group->window_y) & chosen;
    simd_i32 windows = {0};
    for (int32_t row = 0; simd_bits(SIMD_IS(height, >, row * RASTER_WINDOW_SIZE)); row++) {
        simd_i32 width_in_row = width & SIMD_IS(height, >, row * RASTER_WINDOW_SIZE);
        for (int32_t column = 0; simd_bits(SIMD_IS(width_in_row, >, column * RASTER_WINDOW_SIZE)); column++) {
            int32_t window = row * RASTER_WINDOWS_ACROSS + column;
            simd_i32 *coverage = group->coverage[window];
            simd_i32 any = is_closed ? simd_int(-1) : cover_bounds(group, column, row);
            if (setup->key->kernel.samples > 1)
                any = cover_window_samples(setup, &edges, column * STEP, row * STEP, any, coverage);
            else
                any = coverage[0] = any & cover_window(&edges, edges.count, column * STEP, row * STEP);
            windows |= SIMD_IS(any, >, 0) & 1 << window;
        }
    }
    group->windows = windows;
}

static void cover_grid_of_kind(const raster_setup *setup, raster_group *group, simd_i32 chosen, raster_kind kind) {
    if (kind == RASTER_TRIANGLE)
        cover_grid(setup, group, chosen, RASTER_TRIANGLE);
    else if (kind == RASTER_BOX)
        cover_grid(setup, group, chosen, RASTER_BOX);
    else if (kind == RASTER_STRIPE)
        cover_grid(setup, group, chosen, RASTER_STRIPE);
    else
        cover_grid(setup, group, chosen, RASTER_PARALLELOGRAM);
}

void raster_cover_small(const raster_setup *setup, raster_group *group, const raster_lane_rect *whole) {
    const raster_lane_rect *drawn = &group->bounds;
    simd_i32 cut =
        (whole->x0 ^ drawn->x0) | (whole->y0 ^ drawn->y0) | (whole->x1 ^ drawn->x1) | (whole->y1 ^ drawn->y1);
    bool has_samples = setup->key->kernel.samples > 1;
    /* Windows start at a quad, or at a multiple of their size if one would otherwise lie across two tiles. */
    simd_i32 alignment =
        simd_select(raster_lanes_in_one_tile(group->bounds), simd_int(-2), simd_int(-RASTER_WINDOW_SIZE));
    group->window_x = group->bounds.x0 & alignment;
    group->window_y = group->bounds.y0 & alignment;
    simd_i32 extent = simd_max(group->bounds.x1 - group->window_x, group->bounds.y1 - group->window_y);
    /* Each sample is another test of every window, so walking wins sooner. */
    int32_t most = RASTER_WINDOW_SIZE * (has_samples ? 2 : RASTER_WINDOWS_ACROSS);
    simd_i32 chosen = SIMD_IS(extent, <=, most) & SIMD_IS(cut, ==, 0) & simd_mask(group->alive);
    bool has_room = !has_samples || setup->shape_count <= UINT16_MAX - SIMD_LANES * RASTER_MOST_WINDOWS;
    if (!simd_bits(chosen) || !has_room)
        return;
    cover_grid_of_kind(setup, group, chosen, group->kind[0] & RASTER_KIND_MASK);
    group->kind &= ~chosen;
    group->alive &= ~simd_bits(chosen & SIMD_IS(group->windows, ==, 0));
}
