/* Point set-up (GL 4.6 §14.4), a lane per point. */
#include "raster/simd/group.h"

typedef struct {
    simd_i32 x, y; /* the centre, in subpixels */
    simd_i32 half_size;
    simd_f32 z, inverse_w;
} point_lanes;

static simd_f32 load_sizes(const raster_setup *setup, const uint32_t vertices[SIMD_LANES]) {
    const raster_state *state = setup->state;
    simd_f32 size = simd_float(state->point_size);
    if (setup->point_size_field != RASTER_NO_FIELD)
        for (int lane = 0; lane < SIMD_LANES; lane++)
            size[lane] = raster_read_field(setup, vertices[lane], setup->point_size_field);
    size = simd_clamp_float(size, simd_float(state->min_point_size), simd_float(state->max_point_size));
    float least = setup->key->kernel.multisample || setup->key->kernel.antialias ? 0.125f : 1;
    return simd_clamp_float(size, simd_float(least), simd_float(RASTER_MAX_POINT_SIZE));
}

/* GL 2.1 §3.3.1: a plain point has a whole size, and is centred on a pixel if that is odd and on a corner if even. */
static void set_size(const raster_setup *setup, simd_f32 size, point_lanes *point) {
    const kernel_fragment_key *key = &setup->key->kernel;
    if (setup->state->point_sprites || key->multisample || key->antialias) {
        point->half_size = simd_round(size * (RASTER_SUBPIXELS / 2.0f));
        return;
    }
    point->half_size = simd_round(size + 0x1p-10f) * (RASTER_SUBPIXELS / 2);
    simd_i32 to_corner = ~point->half_size & RASTER_SUBPIXELS / 2;
    point->x = ((point->x + RASTER_SUBPIXELS / 2 + to_corner) & -RASTER_SUBPIXELS) - to_corner;
    point->y = ((point->y + RASTER_SUBPIXELS / 2 + to_corner) & -RASTER_SUBPIXELS) - to_corner;
}

static void make_shapes(const raster_setup *setup, const point_lanes *point, raster_group *group) {
    const kernel_fragment_key *key = &setup->key->kernel;
    simd_i32 half = point->half_size;
    simd_i32 reach = half + (key->multisample || key->antialias ? RASTER_SUBPIXELS / 2 : 0);
    raster_lane_rect whole = {RASTER_PIXEL_FROM(point->x - reach), RASTER_PIXEL_FROM(point->y - reach),
                              RASTER_PIXEL_FROM(point->x + reach), RASTER_PIXEL_FROM(point->y + reach)};
    group->bounds = raster_intersect_lanes(whole, setup->bounds);
    group->alive &= simd_bits(raster_lanes_not_empty(group->bounds));
    group->pixels = simd_to_float((whole.x1 - whole.x0) * (whole.y1 - whole.y0));
    group->x[0] = point->x - half;
    group->x[1] = point->x + half;
    group->x[2] = simd_int(0);
    group->y[0] = group->y[1] = point->y - half;
    group->y[2] = 2 * half;

    simd_i32 is_large = SIMD_IS(group->pixels, >=, (float)RASTER_LEAST_SPAN_PIXELS);
    group->kind = (key->multisample ? RASTER_PARALLELOGRAM : RASTER_BOX) | (is_large & RASTER_IN_SPANS);
    raster_cover_small(setup, group, &whole);
}

static void store_records(raster_setup *setup, const raster_group *group, const point_lanes *point, uint32_t first) {
    simd_f32 zero = simd_float(0);
    simd_f32 middle = simd_float(0.5f);
    simd_f32 radius = simd_to_float(point->half_size) * (1.0f / RASTER_SUBPIXELS);
    simd_f32 coord_per_pixel = 0.5f / radius;
    simd_f32 t_per_row = setup->state->point_coord_upper_left ? -coord_per_pixel : coord_per_pixel;
    uint32_t primitives[SIMD_LANES];
    simd_store(primitives, SIMD_LANE_INDEX + (int32_t)first);
    raster_record_lanes record = {
        .x = point->x,
        .y = point->y,
        .z = {point->z},
        .inverse_w = point->inverse_w,
        .weights = {{middle, coord_per_pixel, zero}, {middle, zero, t_per_row}},
        .radius = radius,
        .corners = {group->provoking, group->provoking, group->provoking},
        .primitives = primitives,
    };
    raster_store_records(setup, group, &record);
}

static void set_up_group(raster_setup *setup, uint32_t first) {
    uint32_t padded[SIMD_LANES];
    raster_group group;
    group.alive = 0xff;
    group.provoking = raster_group_corners(setup->batch, 0, first, padded, &group.alive);
    simd_i32 window[4];
    simd_gather_rows(window, setup->window, group.provoking);
    group.alive &= ~simd_bits(SIMD_IS(window[0], ==, RASTER_NEEDS_CLIPPING));
    for (uint32_t lane = 0; setup->cull_distances && lane < SIMD_LANES; lane++)
        group.alive &= ~((uint32_t)raster_is_culled_by_distance(setup, group.provoking + lane, 1) << lane);

    point_lanes point = {.x = window[0], .y = window[1], .z = (simd_f32)window[2], .inverse_w = (simd_f32)window[3]};
    set_size(setup, load_sizes(setup, group.provoking), &point);
    make_shapes(setup, &point, &group);
    if (!group.alive)
        return;
    raster_place_group(setup, &group);
    store_records(setup, &group, &point, first);
    raster_bin_group(setup, &group);
}

void raster_setup_points(raster_setup *setup) {
    for (uint32_t first = 0; !raster_stops_before(setup, first); first += SIMD_LANES)
        set_up_group(setup, first);
}

/* Every lane holds the corner, and one is drawn. */
void raster_setup_corner(raster_setup *setup, const raster_source *source, const raster_polygon *polygon, uint32_t at) {
    const raster_window_vertex *vertex = &polygon->window[at];
    const float *weights = polygon->weights[at];
    uint32_t corners[3][SIMD_LANES];
    uint32_t primitives[SIMD_LANES] = {source->primitive};
    for (int corner = 0; corner < 3; corner++)
        simd_store(corners[corner], simd_int((int32_t)source->corners[corner]));
    uint32_t nearest = weights[0] > 0.5f ? 1 : weights[1] > 0.5f ? 2 : 0;
    point_lanes point = {.x = simd_int(vertex->x), .y = simd_int(vertex->y)};
    set_size(setup, load_sizes(setup, corners[nearest]), &point);
    raster_group group;
    group.alive = 1;
    group.provoking = corners[0];
    make_shapes(setup, &point, &group);
    if (!group.alive)
        return;

    simd_f32 radius = simd_to_float(point.half_size) * (1.0f / RASTER_SUBPIXELS);
    raster_record_lanes record = {
        .x = point.x,
        .y = point.y,
        .radius = setup->state->point_coord_upper_left ? -radius : radius,
        .z = {simd_float(vertex->z + source->depth_offset)},
        .inverse_w = simd_float(vertex->inverse_w),
        .weights = {{simd_float(weights[0])}, {simd_float(weights[1])}},
        .is_back = simd_int(-source->is_back),
        .corners = {corners[0], corners[1], corners[2]},
        .primitives = primitives,
    };
    raster_place_group(setup, &group);
    raster_store_records(setup, &group, &record);
    raster_bin_group(setup, &group);
}
