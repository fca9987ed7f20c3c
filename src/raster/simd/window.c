/* Covering small triangles during set-up. With a lane per triangle, testing every pixel of a few 4x4 windows is cheaper
 * than walking each triangle later, and finds those that cover nothing. */
#include "raster/simd/edge.h"
#include "raster/simd/group.h"

/* The triangles are small enough for 32 bits. */
typedef struct {
    simd_i32 a[3], b[3];
    simd_i32 at_origin[3]; /* of the first window, at its first pixel's centre */
} edge_lanes;

UTIL_INLINE edge_lanes make_edges(const raster_group *group) {
    simd_i32 left = group->window_x * RASTER_SUBPIXELS;
    simd_i32 bottom = group->window_y * RASTER_SUBPIXELS;
    edge_lanes edges;
    SIMD_UNROLL
    for (int edge = 0; edge < 3; edge++) {
        simd_i32 a = edges.a[edge] = group->y[edge] - group->y[(edge + 1) % 3];
        simd_i32 b = edges.b[edge] = group->x[(edge + 1) % 3] - group->x[edge];
        edges.at_origin[edge] = a * (left - group->x[edge]) + b * (bottom - group->y[edge]) + ~RASTER_OWNS_TIES(a, b);
    }
    return edges;
}

/* The window that is (x, y) subpixels from the first. */
UTIL_INLINE simd_i32 cover_window(const edge_lanes *edges, int32_t x, int32_t y) {
    simd_i32 row[3];
    SIMD_UNROLL
    for (int edge = 0; edge < 3; edge++)
        row[edge] = (edges->at_origin[edge] + edges->a[edge] * x + edges->b[edge] * y) >> RASTER_SUBPIXEL_BITS;
    simd_i32 missed = {0};
    for (int dy = 0; dy < RASTER_WINDOW_SIZE; dy++) {
        simd_i32 value[3] = {row[0], row[1], row[2]};
        simd_i32 missed_in_row = {0};
        SIMD_UNROLL
        for (int dx = 0; dx < RASTER_WINDOW_SIZE; dx++) {
            missed_in_row |= simd_shift_right_unsigned(value[0] | value[1] | value[2], 31) << RASTER_WINDOW_BIT(dx, 0);
            SIMD_UNROLL
            for (int edge = 0; edge < 3; edge++)
                value[edge] += edges->a[edge];
        }
        missed |= missed_in_row << RASTER_WINDOW_BIT(0, dy);
        SIMD_UNROLL
        for (int edge = 0; edge < 3; edge++)
            row[edge] += edges->b[edge];
    }
    return missed ^ 0xffff;
}

/* Gives the pixels that have any sample covered. */
static simd_i32 cover_window_samples(const raster_setup *setup, const edge_lanes *edges, int32_t x, int32_t y,
                                     simd_i32 *pairs) {
    const kernel_fragment_key *key = &setup->key->kernel;
    const raster_sample_offset *offsets = raster_sample_offsets(key->multisample ? key->samples : 1);
    uint32_t enabled = raster_enabled_samples(key, setup->state);
    simd_i32 any = {0};
    for (uint32_t sample = 0; sample < key->samples; sample++) {
        int32_t sample_x = x + (int32_t)(offsets[sample][0] * RASTER_SUBPIXELS);
        int32_t sample_y = y + (int32_t)(offsets[sample][1] * RASTER_SUBPIXELS);
        simd_i32 covered = enabled >> sample & 1 ? cover_window(edges, sample_x, sample_y) : simd_int(0);
        pairs[sample / 2] = sample % 2 ? pairs[sample / 2] | covered << 16 : covered;
        any |= covered;
    }
    return any;
}

static void cover_grid(const raster_setup *setup, raster_group *group, simd_i32 chosen) {
    enum { STEP = RASTER_WINDOW_SIZE * RASTER_SUBPIXELS };
    edge_lanes edges = make_edges(group);
    simd_i32 width = (group->bounds.x1 - group->window_x) & chosen;
    simd_i32 height = (group->bounds.y1 - group->window_y) & chosen;
    simd_i32 windows = {0};
    for (int32_t row = 0; simd_bits(height > row * RASTER_WINDOW_SIZE); row++) {
        simd_i32 width_in_row = width & (height > row * RASTER_WINDOW_SIZE);
        for (int32_t column = 0; simd_bits(width_in_row > column * RASTER_WINDOW_SIZE); column++) {
            int32_t window = row * RASTER_WINDOWS_ACROSS + column;
            simd_i32 any;
            if (setup->key->kernel.samples > 1)
                any = cover_window_samples(setup, &edges, column * STEP, row * STEP, group->coverage[window]);
            else
                any = group->coverage[window][0] = cover_window(&edges, column * STEP, row * STEP);
            windows |= (any > 0) & 1 << window;
        }
    }
    group->windows = windows;
}

void raster_cover_small_triangles(const raster_setup *setup, raster_group *group, simd_i32 is_uncut) {
    bool has_samples = setup->key->kernel.samples > 1;
    /* Windows start at a quad, or at a multiple of their size if one would otherwise lie across two tiles. */
    simd_i32 alignment =
        simd_select(raster_lanes_in_one_tile(group->bounds), simd_int(-2), simd_int(-RASTER_WINDOW_SIZE));
    group->window_x = group->bounds.x0 & alignment;
    group->window_y = group->bounds.y0 & alignment;
    simd_i32 extent = simd_max(group->bounds.x1 - group->window_x, group->bounds.y1 - group->window_y);
    /* Each sample is another test of every window, so walking wins sooner. */
    int32_t most = RASTER_WINDOW_SIZE * (has_samples ? 2 : RASTER_WINDOWS_ACROSS);
    simd_i32 chosen = (extent <= most) & is_uncut & simd_mask(group->alive);
    bool has_room = !has_samples || setup->shape_count <= UINT16_MAX - SIMD_LANES * RASTER_MOST_WINDOWS;
    if (!simd_bits(chosen) || !has_room)
        return;
    cover_grid(setup, group, chosen);
    group->kind &= ~chosen;
    group->alive &= ~simd_bits(chosen & (group->windows == 0));
}
