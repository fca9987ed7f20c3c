/* raster/simd/group.h: eight set-up primitives, a lane each, on their way into records and bins. */
#pragma once

#include "raster/simd/setup.h"

/* A small primitive is covered in a grid of square windows, each starting at a quad. */
enum { RASTER_WINDOW_SIZE = 4, RASTER_WINDOWS_ACROSS = 4, RASTER_MOST_WINDOWS = 16 };

#define RASTER_WINDOW_BIT(x, y) ((y) / 2 * 8 + (x) / 2 * 4 + (y) % 2 * 2 + (x) % 2)

/* Shading in spans wastes the lanes past each row's end and costs a kernel call, but interpolates far more cheaply. */
enum { RASTER_LEAST_SPAN_PIXELS = 300, RASTER_LEAST_SPAN_WIDTH = 12 };

typedef struct {
    simd_i32 x0, y0, x1, y1;
} raster_lane_rect;

typedef struct {
    uint32_t alive; /* a bit for each lane that is drawn */
    raster_lane_rect bounds;
    simd_i32 kind;       /* raster_kind, with its flag */
    simd_i32 x[3], y[3]; /* as raster_shape has them */
    simd_f32 pixels;     /* about how many are covered */
    const uint32_t *provoking;

    /* Of the lanes whose kind is RASTER_WINDOW. */
    simd_i32 window_x, window_y;
    simd_i32 windows;                                               /* a bit for each that covers something */
    simd_i32 coverage[RASTER_MOST_WINDOWS][KERNEL_MAX_SAMPLES / 2]; /* 16 bits for each sample */

    /* Where each lane's record goes. A lane that is not alive is overwritten by the next. */
    uint32_t offsets[SIMD_LANES];
} raster_group;

/* One corner of the eight primitives from `first` on. Those past the batch's end become vertex 0, in `padded`, and
 * leave `present`. */
UTIL_INLINE const uint32_t *raster_group_corners(const raster_batch *batch, int corner, uint32_t first,
                                                 uint32_t padded[SIMD_LANES], uint32_t *present) {
    const uint32_t *corners = batch->corners[corner] + first;
    if (UTIL_LIKELY(first + SIMD_LANES <= batch->primitive_count))
        return corners;
    *present = (1u << (batch->primitive_count - first)) - 1;
    simd_store(padded, simd_load(corners) & simd_mask(*present));
    return padded;
}

UTIL_INLINE raster_lane_rect raster_intersect_lanes(raster_lane_rect rect, util_rect with) {
    return (raster_lane_rect){simd_max(rect.x0, simd_int(with.x0)), simd_max(rect.y0, simd_int(with.y0)),
                              simd_min(rect.x1, simd_int(with.x1)), simd_min(rect.y1, simd_int(with.y1))};
}

UTIL_INLINE simd_i32 raster_lanes_not_empty(raster_lane_rect rect) {
    return SIMD_IS(rect.x1, >, rect.x0) & SIMD_IS(rect.y1, >, rect.y0);
}

UTIL_INLINE simd_i32 raster_lanes_in_one_tile(raster_lane_rect rect) {
    simd_i32 differing_bits = (rect.x0 ^ (rect.x1 - 1)) | (rect.y0 ^ (rect.y1 - 1));
    return SIMD_IS(differing_bits, <, RASTER_TILE_SIZE);
}

/* For each lane, how many lower lanes are in `bits`. */
UTIL_INLINE simd_i32 raster_rank_lanes(uint32_t bits) {
    uint64_t byte_per_lane = (((bits * 0x0101010101010101) & 0x8040201008040201) + 0x7f7f7f7f7f7f7f7f) >> 7;
    uint64_t sums = (byte_per_lane & 0x0101010101010101) * 0x0101010101010100;
    return simd_load_narrow(&sums, 1);
}

/* Once `alive` is final. */
UTIL_INLINE void raster_place_group(raster_setup *setup, raster_group *group) {
    int32_t record_bytes = setup->key->record_rows * KERNEL_ROW_BYTES;
    raster_reserve_group(setup);
    simd_store(group->offsets, (int32_t)setup->primitive_bytes + raster_rank_lanes(group->alive) * record_bytes);
    setup->primitive_bytes += (uint32_t)(__builtin_popcount(group->alive) * record_bytes);
}

typedef struct {
    simd_f32 value, dx, dy;
} raster_plane_lanes;

/* What goes into each lane's kernel_primitive. */
typedef struct {
    simd_i32 x, y; /* subpixels */
    raster_plane_lanes z, nearness, weights[2];
    simd_f32 inverse_w;
    simd_i32 is_back;
    simd_f32 radius;
    const uint32_t *corners[3], *primitives; /* valid in every lane */
} raster_record_lanes;

/* Writes the row of each lane's record that starts with `field`. */
#define RASTER_STORE_ROW(setup, group, field, first, second, third, fourth) \
    simd_scatter_rows((setup)->primitives + offsetof(kernel_primitive, field), (group)->offsets, \
                      (simd_i32[]){(simd_i32)(first), (simd_i32)(second), (simd_i32)(third), (simd_i32)(fourth)})

UTIL_INLINE void raster_store_last_row(raster_setup *setup, const raster_group *group, const raster_record_lanes *r) {
    simd_i32 first[4];
    simd_i32 second[4];
    simd_gather_rows(first, setup->batch->positions, r->corners[1]);
    simd_gather_rows(second, setup->batch->positions, r->corners[2]);
    simd_i32 ids = simd_load(r->primitives) + (int32_t)setup->batch->first_primitive_id;
    UTIL_FOR_EACH_BIT(lane, setup->batch->primitive_ids ? group->alive : 0) {
        ids[lane] = (int32_t)setup->batch->primitive_ids[r->primitives[lane]];
    }
    RASTER_STORE_ROW(setup, group, w1, (simd_f32)first[3] * r->inverse_w, (simd_f32)second[3] * r->inverse_w, ids,
                     r->radius);
}

/* Inlined, so that what a pipeline does not store is not computed either. */
UTIL_INLINE void raster_store_records(raster_setup *setup, const raster_group *group, const raster_record_lanes *r) {
    simd_f32 x = simd_to_float(r->x) * (1.0f / RASTER_SUBPIXELS);
    simd_f32 y = simd_to_float(r->y) * (1.0f / RASTER_SUBPIXELS);
    simd_i32 vertex_and_face = simd_load(r->corners[0]) | (r->is_back & 1 << 16);
    simd_i32 other_vertices = simd_load(r->corners[1]) | simd_load(r->corners[2]) << 16;
    const raster_plane_lanes *weights = r->weights;
    RASTER_STORE_ROW(setup, group, z, r->z.value, r->z.dx, r->z.dy, r->inverse_w);
    RASTER_STORE_ROW(setup, group, x, x, y, vertex_and_face, other_vertices);
    if (setup->key->record_rows == KERNEL_DEPTH_ROWS)
        return;
    RASTER_STORE_ROW(setup, group, nearness_dx, r->nearness.dx, r->nearness.dy, weights[0].value, weights[1].value);
    RASTER_STORE_ROW(setup, group, weight1_dx, weights[0].dx, weights[0].dy, weights[1].dx, weights[1].dy);
    if (setup->key->record_rows == KERNEL_ALL_ROWS)
        raster_store_last_row(setup, group, r);
}

/* Turns the small ones into windows, unless their bounds were cut from `whole`, and drops those that cover nothing. All
 * the lanes are of one kind. */
void raster_cover_small(const raster_setup *setup, raster_group *group, const raster_lane_rect *whole)
    SIMD_VARIANT(raster_cover_small);
void raster_bin_group(raster_setup *setup, const raster_group *group) SIMD_VARIANT(raster_bin_group);
