/* Triangle set-up, a lane per triangle, in two steps. The first sees every triangle and only culls: in a dense mesh
 * most face away or fall between pixel centres. The survivors are packed together, and the second step sets them up. */
#include "raster/simd/edge.h"
#include "raster/simd/group.h"

enum { LIST_CAPACITY = 256, LIST_SLACK = SIMD_LANES * RASTER_MAX_POLYGON };

typedef struct {
    uint32_t corners[3][LIST_CAPACITY + LIST_SLACK]; /* in raster_setup.window */
    uint32_t primitives[LIST_CAPACITY + LIST_SLACK];
    uint32_t count;
    uint32_t clipped_vertices;
} survivor_list;

typedef struct {
    simd_i32 x[3], y[3];
    simd_f32 z[3], inverse_w[3];
} triangle_lanes;

UTIL_INLINE void load_corner(const raster_setup *setup, const uint32_t *indices, int corner, triangle_lanes *t) {
    simd_i32 columns[4];
    simd_gather_rows(columns, setup->window, indices);
    t->x[corner] = columns[0];
    t->y[corner] = columns[1];
    t->z[corner] = (simd_f32)columns[2];
    t->inverse_w[corner] = (simd_f32)columns[3];
}

/* Twice the area, in square subpixels; positive when anticlockwise. Its sign is exact: where the floats come close to
 * cancelling, the integers cannot have overflowed. */
UTIL_INLINE simd_f32 doubled_area(const triangle_lanes *t) {
    simd_i32 x1 = t->x[1] - t->x[0];
    simd_i32 y1 = t->y[1] - t->y[0];
    simd_i32 x2 = t->x[2] - t->x[0];
    simd_i32 y2 = t->y[2] - t->y[0];
    simd_f32 rough = simd_to_float(x1) * simd_to_float(y2) - simd_to_float(x2) * simd_to_float(y1);
    return simd_select_float(SIMD_IS(simd_abs(rough), <, 0x1p30f), simd_to_float(x1 * y2 - x2 * y1), rough);
}

UTIL_INLINE raster_lane_rect pixel_bounds(const raster_setup *setup, const triangle_lanes *t) {
    int32_t margin = setup->key->kernel.multisample ? RASTER_SUBPIXELS / 2 : 0;
    return (raster_lane_rect){
        RASTER_PIXEL_FROM(simd_min(simd_min(t->x[0], t->x[1]), t->x[2]) - margin),
        RASTER_PIXEL_FROM(simd_min(simd_min(t->y[0], t->y[1]), t->y[2]) - margin),
        RASTER_PIXEL_FROM(simd_max(simd_max(t->x[0], t->x[1]), t->x[2]) + margin),
        RASTER_PIXEL_FROM(simd_max(simd_max(t->y[0], t->y[1]), t->y[2]) + margin),
    };
}

UTIL_INLINE simd_i32 faces_back(const raster_setup *setup, simd_f32 area) {
    return SIMD_IS(area, <, 0) ^ -(int32_t)raster_front_is_negative(setup->state);
}

UTIL_INLINE simd_i32 survives_culling(const raster_setup *setup, simd_f32 area, raster_lane_rect drawn) {
    simd_i32 faces = simd_select(faces_back(setup, area), simd_int(RASTER_BACK), simd_int(RASTER_FRONT));
    return SIMD_IS(faces & setup->state->cull_faces, ==, 0) & SIMD_IS(area, !=, 0) & raster_lanes_not_empty(drawn);
}

/* Decides how each triangle is covered and shaded. */
UTIL_INLINE void classify(const raster_setup *setup, raster_lane_rect whole, raster_group *group) {
    simd_f32 rows = simd_to_float(whole.y1 - whole.y0);
    simd_i32 is_large = SIMD_IS(group->pixels, >=, (float)RASTER_LEAST_SPAN_PIXELS) &
                        SIMD_IS(group->pixels, >=, rows * (float)RASTER_LEAST_SPAN_WIDTH);
    group->kind = RASTER_TRIANGLE | (is_large & RASTER_IN_SPANS);
    raster_cover_small(setup, group, &whole);
}

/* The slopes of a plane are linear in its rises from corner 0 to corners 1 and 2. These are the factors. */
typedef struct {
    simd_f32 x_per_rise[2], y_per_rise[2];
} slope_basis;

UTIL_INLINE slope_basis make_basis(const triangle_lanes *t, simd_f32 area) {
    simd_f32 scale = (float)RASTER_SUBPIXELS / area;
    return (slope_basis){
        {simd_to_float(t->y[2] - t->y[0]) * scale, simd_to_float(t->y[0] - t->y[1]) * scale},
        {simd_to_float(t->x[0] - t->x[2]) * scale, simd_to_float(t->x[1] - t->x[0]) * scale},
    };
}

UTIL_INLINE raster_plane_lanes make_plane(const slope_basis *basis, const simd_f32 at[3]) {
    simd_f32 rise1 = at[1] - at[0];
    simd_f32 rise2 = at[2] - at[0];
    return (raster_plane_lanes){at[0], rise1 * basis->x_per_rise[0] + rise2 * basis->x_per_rise[1],
                                rise1 * basis->y_per_rise[0] + rise2 * basis->y_per_rise[1]};
}

simd_f32 raster_depth_offset(const raster_setup *setup, simd_f32 z_dx, simd_f32 z_dy, simd_f32 largest_z) {
    const raster_state *state = setup->state;
    uint32_t depth_bits = setup->key->kernel.depth_bits ? setup->key->kernel.depth_bits : 24;
    /* Two steps of a fixed-point format, since floats near 1 are as coarse as 24 bits. */
    simd_f32 resolution = simd_float(2 / kernel_depth_scale(depth_bits));
    if (depth_bits == 32)
        resolution = (simd_f32)((simd_i32)largest_z & 0x7f800000) * 0x1p-23f;
    simd_f32 slope = simd_max_float(simd_abs(z_dx), simd_abs(z_dy));
    simd_f32 offset = slope * state->offset_factor + resolution * state->offset_units;
    if (state->offset_clamp > 0)
        return simd_min_float(offset, simd_float(state->offset_clamp));
    return state->offset_clamp < 0 ? simd_max_float(offset, simd_float(state->offset_clamp)) : offset;
}

/* Where a group came from. Unless it was clipped, a triangle's corners are its primitive's own. */
typedef struct {
    uint32_t corners[3][SIMD_LANES];
    simd_f32 nearness[3], weights[2][3]; /* at each corner, as kernel_primitive means them */
} origin_lanes;

static void trace_clipped(const raster_setup *setup, const survivor_list *list, uint32_t first, origin_lanes *origin) {
    for (int corner = 0; corner < 3; corner++) {
        const uint32_t *indices = list->corners[corner] + first;
        simd_i32 is_clipped = SIMD_IS(simd_load(indices), >=, (int32_t)setup->batch->vertex_count);
        simd_i32 columns[4];
        simd_gather_rows(columns, setup->weights, indices);
        for (int which = 0; which < 2; which++) {
            simd_f32 *weight = &origin->weights[which][corner];
            *weight = simd_select_float(is_clipped, (simd_f32)columns[which] * origin->nearness[corner], *weight);
        }
        for (uint32_t lane = 0; lane < SIMD_LANES; lane++)
            origin->corners[corner][lane] = setup->batch->corners[corner][list->primitives[first + lane]];
    }
}

UTIL_INLINE void trace_origin(const raster_setup *setup, const survivor_list *list, uint32_t first,
                              const triangle_lanes *t, origin_lanes *origin) {
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        simd_store(origin->corners[corner], simd_load(list->corners[corner] + first));
        origin->nearness[corner] = corner == 0 ? simd_float(1) : t->inverse_w[corner] / t->inverse_w[0];
        origin->weights[0][corner] = corner == 1 ? origin->nearness[1] : simd_float(0);
        origin->weights[1][corner] = corner == 2 ? origin->nearness[2] : simd_float(0);
    }
    if (list->clipped_vertices)
        trace_clipped(setup, list, first, origin);
}

UTIL_INLINE void store_records(raster_setup *setup, const raster_group *group, const triangle_lanes *t, simd_f32 area,
                               const origin_lanes *origin, const uint32_t *primitives) {
    slope_basis basis = make_basis(t, area);
    raster_record_lanes record = {
        .x = t->x[0],
        .y = t->y[0],
        .z = make_plane(&basis, t->z),
        .inverse_w = t->inverse_w[0],
        .nearness = make_plane(&basis, origin->nearness),
        .weights = {make_plane(&basis, origin->weights[0]), make_plane(&basis, origin->weights[1])},
        .is_back = faces_back(setup, area),
        .corners = {origin->corners[0], origin->corners[1], origin->corners[2]},
        .primitives = primitives,
        .radius = (simd_f32)simd_int((int32_t)setup->hard_edges),
    };
    if (setup->state->offset_modes >> RASTER_FILL & 1) {
        simd_f32 largest_z = simd_max_float(simd_max_float(t->z[0], t->z[1]), t->z[2]);
        record.z.value += raster_depth_offset(setup, record.z.dx, record.z.dy, largest_z);
    }
    raster_store_records(setup, group, &record);
}

static void set_up_group(raster_setup *setup, const survivor_list *list, uint32_t first) {
    triangle_lanes t;
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++)
        load_corner(setup, list->corners[corner] + first, corner, &t);
    simd_f32 area = doubled_area(&t);
    raster_lane_rect whole = pixel_bounds(setup, &t);

    raster_group group;
    group.bounds = raster_intersect_lanes(whole, setup->polygon_bounds);
    group.alive = simd_bits(survives_culling(setup, area, group.bounds) &
                            SIMD_IS(SIMD_LANE_INDEX, <, (int32_t)(list->count - first)));
    group.pixels = simd_abs(area) * (0.5f / RASTER_SUBPIXELS / RASTER_SUBPIXELS);
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        int mirrored = (3 - corner) % 3;
        group.x[corner] = simd_select((simd_i32)area, t.x[mirrored], t.x[corner]);
        group.y[corner] = simd_select((simd_i32)area, t.y[mirrored], t.y[corner]);
    }
    classify(setup, whole, &group);
    if (!group.alive)
        return;

    origin_lanes origin;
    trace_origin(setup, list, first, &t, &origin);
    group.provoking = origin.corners[0];
    raster_place_group(setup, &group);
    store_records(setup, &group, &t, area, &origin, list->primitives + first);
    raster_bin_group(setup, &group);
}

static void set_up_survivors(raster_setup *setup, survivor_list *list) {
    for (int corner = 0; corner < 3; corner++)
        simd_store(list->corners[corner] + list->count, simd_int(0));
    simd_store(list->primitives + list->count, simd_int(0));
    for (uint32_t first = 0; first < list->count; first += SIMD_LANES) {
        uint32_t primitive = list->primitives[first];
        bool follows_another = first && primitive != list->primitives[first - 1]; /* a clipped one may be several */
        if (follows_another ? raster_stops_before(setup, primitive) : primitive >= setup->end)
            break;
        set_up_group(setup, list, first);
    }
    list->count = list->clipped_vertices = 0;
}

static void add_survivor(survivor_list *list, uint32_t primitive, const uint32_t corners[3]) {
    for (int corner = 0; corner < 3; corner++)
        list->corners[corner][list->count] = corners[corner];
    list->primitives[list->count++] = primitive;
}

static void add_fan(raster_setup *setup, survivor_list *list, uint32_t primitive, const raster_polygon *polygon) {
    if (list->clipped_vertices + polygon->count > RASTER_MAX_CLIPPED_VERTICES)
        set_up_survivors(setup, list);
    uint32_t first = setup->batch->vertex_count + list->clipped_vertices;
    for (uint32_t index = 0; index < polygon->count; index++) {
        setup->window[first + index] = polygon->window[index];
        memcpy(setup->weights[first + index], polygon->weights[index], sizeof polygon->weights[index]);
        if (index >= 2)
            add_survivor(list, primitive, (uint32_t[]){first, first + index - 1, first + index});
    }
    list->clipped_vertices += polygon->count;
}

void raster_fill_polygon(raster_setup *setup, uint32_t primitive, const raster_polygon *polygon) {
    survivor_list list;
    list.count = list.clipped_vertices = 0;
    add_fan(setup, &list, primitive, polygon);
    set_up_survivors(setup, &list);
}

/* One by one, to keep the order. */
static void add_with_clipping(raster_setup *setup, survivor_list *list, uint32_t first, uint32_t whole,
                              uint32_t crossing) {
    const uint32_t *const *all_corners = setup->batch->corners;
    UTIL_FOR_EACH_BIT(lane, whole | crossing) {
        uint32_t primitive = first + (uint32_t)lane;
        uint32_t corners[3] = {all_corners[0][primitive], all_corners[1][primitive], all_corners[2][primitive]};
        if (crossing >> lane & 1) {
            raster_polygon polygon;
            raster_clip(setup, corners, 3, 0, &polygon);
            add_fan(setup, list, primitive, &polygon);
        } else if (!raster_is_culled_by_distance(setup, corners, 3)) {
            add_survivor(list, primitive, corners);
        }
    }
}

/* `corners` are those of the eight triangles from `first` on, of which `present` exist. */
UTIL_INLINE void cull_group(raster_setup *setup, survivor_list *list, const uint32_t *const corners[3], uint32_t first,
                            uint32_t present) {
    triangle_lanes t;
    simd_i32 needs_clipping = {0};
    simd_i32 outside_all = simd_int(-1);
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        load_corner(setup, corners[corner], corner, &t);
        simd_i32 is_outside = SIMD_IS(t.x[corner], ==, RASTER_NEEDS_CLIPPING);
        needs_clipping |= is_outside;
        outside_all &= is_outside & t.y[corner];
    }
    raster_lane_rect drawn = raster_intersect_lanes(pixel_bounds(setup, &t), setup->polygon_bounds);
    uint32_t whole = present & simd_bits(survives_culling(setup, doubled_area(&t), drawn) & ~needs_clipping);
    uint32_t crossing = present & simd_bits(needs_clipping & SIMD_IS(outside_all, ==, 0));
    if (UTIL_UNLIKELY(crossing | setup->cull_distances)) {
        add_with_clipping(setup, list, first, whole, crossing);
        return;
    }
    simd_i32 order = simd_packing_order(whole);
    uint32_t count = list->count;
    SIMD_UNROLL
    for (int corner = 0; corner < 3; corner++)
        simd_store(list->corners[corner] + count, simd_permute(simd_load(corners[corner]), order));
    simd_store(list->primitives + count, (int32_t)first + (order & (SIMD_LANES - 1)));
    list->count = count + (uint32_t)__builtin_popcount(whole);
}

void raster_setup_triangles(raster_setup *setup) {
    const raster_batch *batch = setup->batch;
    survivor_list list;
    list.count = list.clipped_vertices = 0;
    for (uint32_t first = 0; !raster_stops_before(setup, first); first += SIMD_LANES) {
        uint32_t padded[3][SIMD_LANES];
        const uint32_t *corners[3];
        uint32_t present = 0xff;
        SIMD_UNROLL
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = raster_group_corners(batch, corner, first, padded[corner], &present);
        cull_group(setup, &list, corners, first, present);
        if (list.count >= LIST_CAPACITY)
            set_up_survivors(setup, &list);
    }
    set_up_survivors(setup, &list);
}
