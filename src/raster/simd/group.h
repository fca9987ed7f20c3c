/* raster/simd/group.h: eight set-up primitives, a lane each, on their way into records and bins. */
#pragma once

#include "raster/simd/setup.h"

/* A tiny primitive lies in a window of this many pixels each way, which starts at a quad. */
enum { RASTER_TINY_SIZE = 4 };

#define RASTER_TINY_BIT(x, y) ((y) / 2 * 8 + (x) / 2 * 4 + (y) % 2 * 2 + (x) % 2)

/* Shading in spans wastes the lanes past each row's end and costs a kernel call, but interpolates far more cheaply. */
enum { RASTER_LEAST_SPAN_PIXELS = 300, RASTER_LEAST_SPAN_WIDTH = 12 };

typedef struct {
    simd_i32 x0, y0, x1, y1;
} raster_lane_rect;

typedef struct {
    uint32_t alive; /* a bit for each lane that is drawn */
    raster_lane_rect bounds;
    simd_i32 kind;          /* raster_kind, with its flag */
    simd_i32 tiny_coverage; /* as raster_entry has it */
    simd_i32 x[3], y[3];    /* as raster_shape has them */
    simd_f32 pixels;        /* about how many are covered */
    const uint32_t *provoking;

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
    return (rect.x1 > rect.x0) & (rect.y1 > rect.y0);
}

UTIL_INLINE simd_i32 raster_lanes_in_one_tile(raster_lane_rect rect) {
    simd_i32 differing_bits = (rect.x0 ^ (rect.x1 - 1)) | (rect.y0 ^ (rect.y1 - 1));
    return differing_bits < RASTER_TILE_SIZE;
}

UTIL_INLINE simd_i32 raster_lanes_fit_tiny_window(raster_lane_rect rect) {
    simd_i32 extent = simd_max(rect.x1 - (rect.x0 & ~1), rect.y1 - (rect.y0 & ~1));
    return (extent <= RASTER_TINY_SIZE) & raster_lanes_in_one_tile(rect);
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

/* Writes the row of each lane's kernel_primitive that starts with `field`. */
#define RASTER_STORE_ROW(setup, group, field, first, second, third, fourth) \
    simd_scatter_rows((setup)->primitives + offsetof(kernel_primitive, field), (group)->offsets, \
                      (simd_i32[]){(simd_i32)(first), (simd_i32)(second), (simd_i32)(third), (simd_i32)(fourth)})

void raster_bin_group(raster_setup *setup, const raster_group *group) SIMD_VARIANT(raster_bin_group);
