#include "raster/simd/group.h"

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
        simd_least(simd_select(alive, group->bounds.x0, none))[0],
        simd_least(simd_select(alive, group->bounds.y0, none))[0],
        -simd_least(simd_select(alive, -group->bounds.x1, none))[0],
        -simd_least(simd_select(alive, -group->bounds.y1, none))[0],
    };
    setup->touched = util_rect_union(setup->touched, extent);
}

/* The quads that a convex shape touches hold about as many pixels as it would if it were one pixel wider and taller. */
static void note_packing_costs(raster_setup *setup, const raster_group *group) {
    const raster_lane_rect *bounds = &group->bounds;
    simd_i32 is_small = simd_mask(group->alive) & SIMD_IS(group->kind & RASTER_IN_SPANS, ==, 0);
    simd_f32 pixels = simd_max_float(group->pixels, simd_float(1));
    simd_f32 rim = simd_to_float(bounds->x1 - bounds->x0 + bounds->y1 - bounds->y0 + 1);
    setup->small_pixels += (simd_f32)((simd_i32)pixels & is_small);
    setup->small_quad_lanes += (simd_f32)((simd_i32)(pixels + rim) & is_small);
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

/* Gives the index of the shape that holds it. */
static uint16_t store_sample_coverage(raster_setup *setup, const simd_i32 *pairs, uint64_t lane) {
    int32_t *words = (int32_t *)&setup->shapes[setup->shape_count];
    simd_store(words, simd_int(0));
    for (int pair = 0; pair < setup->key->kernel.samples / 2; pair++)
        words[pair] = pairs[pair][lane];
    return (uint16_t)setup->shape_count++;
}

UTIL_INLINE uint32_t tile_at(const raster_setup *setup, int32_t x, int32_t y) {
    return (uint32_t)(y >> RASTER_TILE_BITS) * setup->tiles_across + (uint32_t)(x >> RASTER_TILE_BITS);
}

UTIL_INLINE void bin_windows(raster_setup *setup, const raster_group *group, uint64_t lane, uint32_t layer_tile) {
    uint32_t windows = (uint32_t)group->windows[lane];
    do {
        int32_t window = __builtin_ctz(windows);
        int32_t x = group->window_x[lane] + (window & (RASTER_WINDOWS_ACROSS - 1)) * RASTER_WINDOW_SIZE;
        int32_t y =
            group->window_y[lane] + (window & -RASTER_WINDOWS_ACROSS) * (RASTER_WINDOW_SIZE / RASTER_WINDOWS_ACROSS);
        raster_entry entry = {group->offsets[lane] | RASTER_WINDOW};
        entry.window.x = x & (RASTER_TILE_SIZE - 1);
        entry.window.y = y & (RASTER_TILE_SIZE - 1);
        entry.window.coverage = (uint16_t)group->coverage[window][0][lane];
        if (setup->key->kernel.samples > 1)
            entry.window.coverage = store_sample_coverage(setup, group->coverage[window], lane);
        raster_bin_in_tile(setup, entry, layer_tile + tile_at(setup, x, y));
    } while (windows &= windows - 1);
}

void raster_bin_group(raster_setup *setup, const raster_group *group) {
    note_extent(setup, group);
    note_packing_costs(setup, group);
    uint32_t windowed = group->alive & simd_bits(SIMD_IS(group->kind, ==, RASTER_WINDOW));
    simd_i32 shapes = {0};
    if (group->alive & ~windowed)
        shapes = store_shapes(setup, group, group->alive & ~windowed);

    uint32_t in_one_tile = simd_bits(raster_lanes_in_one_tile(group->bounds));
    UTIL_FOR_EACH_BIT(lane, group->alive) {
        uint32_t layer_tile = raster_layer_tile(setup, group->provoking[lane]);
        if (windowed >> lane & 1) {
            bin_windows(setup, group, lane, layer_tile);
            continue;
        }
        raster_entry entry = {group->offsets[lane] | (uint32_t)group->kind[lane], {(uint32_t)shapes[lane]}};
        if (in_one_tile >> lane & 1)
            raster_bin_in_tile(setup, entry,
                               layer_tile + tile_at(setup, group->bounds.x0[lane], group->bounds.y0[lane]));
        else
            raster_bin_across_tiles(setup, entry, layer_tile);
    }
}
