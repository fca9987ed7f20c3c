#include "raster/simd/group.h"

UTIL_INLINE simd_i32 least_of_lanes(simd_i32 v) {
    v = simd_min(v, SIMD_SHUFFLE(v, v, 4, 5, 6, 7, 0, 1, 2, 3));
    v = simd_min(v, SIMD_SHUFFLE(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
    return simd_min(v, SIMD_SHUFFLE(v, v, 1, 0, 3, 2, 5, 4, 7, 6));
}

/* Tiles of a long batch are loaded whole anyway, so only the first groups are measured exactly. */
static void note_extent(raster_setup *setup, const raster_group *group) {
    enum { MOST_MEASURED_ENTRIES = 64 };
    if (setup->entry_count > MOST_MEASURED_ENTRIES) {
        setup->touched = setup->framebuffer_bounds;
        return;
    }
    simd_i32 alive = simd_mask(group->alive);
    simd_i32 none = simd_int(INT32_MAX);
    util_rect extent = {
        least_of_lanes(simd_select(alive, group->bounds.x0, none))[0],
        least_of_lanes(simd_select(alive, group->bounds.y0, none))[0],
        -least_of_lanes(simd_select(alive, -group->bounds.x1, none))[0],
        -least_of_lanes(simd_select(alive, -group->bounds.y1, none))[0],
    };
    setup->touched = util_rect_union(setup->touched, extent);
}

/* Gives each lane's index. */
static simd_i32 store_shapes(raster_setup *setup, const raster_group *group, uint32_t lanes) {
    const raster_lane_rect *bounds = &group->bounds;
    simd_i32 indices = (int32_t)setup->shape_count + raster_rank_lanes(lanes);
    uint32_t offsets[SIMD_LANES];
    simd_store(offsets, indices * (int32_t)sizeof(raster_shape));
    simd_i32 first_row[] = {group->x[0], group->x[1], group->x[2], bounds->x0 | bounds->y0 << 16};
    simd_i32 second_row[] = {group->y[0], group->y[1], group->y[2], bounds->x1 | bounds->y1 << 16};
    simd_scatter_rows(setup->shapes->x, offsets, first_row);
    simd_scatter_rows(setup->shapes->y, offsets, second_row);
    setup->shape_count += (uint32_t)__builtin_popcount(lanes);

    simd_f32 box = simd_to_float((bounds->x1 - bounds->x0) * (bounds->y1 - bounds->y0));
    simd_i32 pixels = simd_round(simd_min_float(group->pixels, box)) & simd_mask(lanes);
    for (int lane = 0; lane < SIMD_LANES; lane++)
        setup->pixels += (uint32_t)pixels[lane];
    return indices;
}

void raster_bin_group(raster_setup *setup, const raster_group *group) {
    const raster_lane_rect *bounds = &group->bounds;
    note_extent(setup, group);
    simd_i32 is_tiny = group->kind == RASTER_TINY;
    int32_t quad_in_tile = RASTER_TILE_SIZE - 2;
    simd_i32 detail = (bounds->x0 & quad_in_tile) | (bounds->y0 & quad_in_tile) << 8 | group->tiny_coverage << 16;
    uint32_t shaped = group->alive & ~simd_bits(is_tiny);
    if (shaped)
        detail = simd_select(is_tiny, detail, store_shapes(setup, group, shaped));

    uint32_t primitives[SIMD_LANES];
    uint32_t details[SIMD_LANES];
    uint32_t tiles[SIMD_LANES];
    simd_store(primitives, simd_load(group->offsets) | group->kind);
    simd_store(details, detail);
    simd_store(tiles,
               (bounds->y0 >> RASTER_TILE_BITS) * (int32_t)setup->tiles_across + (bounds->x0 >> RASTER_TILE_BITS));
    uint32_t in_one_tile = simd_bits(raster_lanes_in_one_tile(*bounds));
    UTIL_FOR_EACH_BIT(lane, group->alive) {
        raster_entry entry = {primitives[lane], {details[lane]}};
        uint32_t layer_tile = raster_layer_tile(setup, group->provoking[lane]);
        if (in_one_tile >> lane & 1)
            raster_bin_in_tile(setup, entry, layer_tile + tiles[lane]);
        else
            raster_bin_across_tiles(setup, entry, layer_tile);
    }
}
