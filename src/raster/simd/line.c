/* Line set-up (GL 4.6 §14.5), a lane per line. A plain line is a stripe along its major axis, cut to the pixels that
 * the diamond-exit rule gives; a multisampled or smooth one is a rectangle. */
#include "raster/simd/group.h"

enum { HALF_PIXEL = RASTER_SUBPIXELS / 2 };

typedef struct {
    simd_i32 x, y;
    simd_f32 z, inverse_w;
} end_lanes;

typedef struct {
    end_lanes start, end;
    simd_f32 dx, dy; /* in pixels */
    simd_i32 is_y_major, runs_backward;
    simd_i32 first_pixel, pixel_count; /* along the major axis, by the diamond-exit rule */
    simd_f32 t_dx, t_dy;               /* the slopes of t, which goes from 0 at the start to 1 at the end */
    simd_f32 normal_x, normal_y;       /* of a rectangle */
} line_lanes;

UTIL_INLINE end_lanes load_end(const raster_window_vertex *vertices) {
    simd_i32 columns[4];
    simd_load_rows(columns, vertices);
    return (end_lanes){columns[0], columns[1], (simd_f32)columns[2], (simd_f32)columns[3]};
}

/* The pixel at which a line that starts at `point` begins; one that ends there stops short of it. That is the pixel
 * whose diamond holds the point, or else the next one in the line's direction. */
UTIL_INLINE simd_i32 first_pixel(const line_lanes *line, const end_lanes *point) {
    simd_i32 column = (point->x + HALF_PIXEL - 1) >> RASTER_SUBPIXEL_BITS;
    simd_i32 row = (point->y + HALF_PIXEL - 1) >> RASTER_SUBPIXEL_BITS;
    simd_i32 x_within = point->x - column * RASTER_SUBPIXELS;
    simd_i32 y_within = point->y - row * RASTER_SUBPIXELS;
    simd_i32 distance = simd_max(x_within, -x_within) + simd_max(y_within, -y_within);
    /* A point on the diamond counts as outside it, as on GPUs, so that a line between pixel edges draws just the pixels
     * between them. The nudge of §14.5.1 would move them all one to the left. */
    simd_i32 is_in_diamond = SIMD_IS(distance, <, HALF_PIXEL);
    simd_i32 next = RASTER_PIXEL_FROM(simd_select(line->is_y_major, point->y, point->x)) + line->runs_backward;
    return simd_select(is_in_diamond, simd_select(line->is_y_major, row, column), next);
}

UTIL_INLINE void measure(const raster_line_list *list, line_lanes *line) {
    line->start = load_end(list->ends[0]);
    line->end = load_end(list->ends[1]);
    line->dx = simd_to_float(line->end.x - line->start.x) * (1.0f / RASTER_SUBPIXELS);
    line->dy = simd_to_float(line->end.y - line->start.y) * (1.0f / RASTER_SUBPIXELS);
    line->is_y_major = SIMD_IS(simd_abs(line->dy), >, simd_abs(line->dx));
    line->runs_backward = SIMD_IS(simd_select_float(line->is_y_major, line->dy, line->dx), <, 0);
    line->first_pixel = first_pixel(line, &line->start);
    simd_i32 difference = first_pixel(line, &line->end) - line->first_pixel;
    line->pixel_count = simd_select(line->runs_backward, -difference, difference);
}

/* The line moved half of `across` each way. The corners must turn anticlockwise, which `swapped` lanes would not. */
UTIL_INLINE void widen(const line_lanes *line, simd_i32 across_x, simd_i32 across_y, simd_i32 swapped,
                       raster_group *group) {
    group->x[0] = simd_select(swapped, line->end.x, line->start.x) - (across_x >> 1);
    group->y[0] = simd_select(swapped, line->end.y, line->start.y) - (across_y >> 1);
    group->x[1] = simd_select(swapped, line->start.x, line->end.x) - (across_x >> 1);
    group->y[1] = simd_select(swapped, line->start.y, line->end.y) - (across_y >> 1);
    group->x[2] = across_x;
    group->y[2] = across_y;

    /* Both a sample and a stripe's last pixel can lie half a pixel beyond the corners. */
    simd_i32 zero = simd_int(0);
    group->bounds = (raster_lane_rect){
        RASTER_PIXEL_FROM(simd_min(group->x[0], group->x[1]) + simd_min(across_x, zero) - HALF_PIXEL),
        RASTER_PIXEL_FROM(simd_min(group->y[0], group->y[1]) + simd_min(across_y, zero) - HALF_PIXEL),
        RASTER_PIXEL_FROM(simd_max(group->x[0], group->x[1]) + simd_max(across_x, zero) + HALF_PIXEL + 1),
        RASTER_PIXEL_FROM(simd_max(group->y[0], group->y[1]) + simd_max(across_y, zero) + HALF_PIXEL + 1),
    };
}

/* Narrows the bounds to `count` pixels along the major axis, from step `first` on. */
UTIL_INLINE raster_lane_rect cut_to_steps(const line_lanes *line, raster_lane_rect bounds, simd_i32 first,
                                          simd_i32 count) {
    simd_i32 low = line->first_pixel + simd_select(line->runs_backward, 1 - first - count, first);
    return (raster_lane_rect){
        simd_select(line->is_y_major, bounds.x0, low),
        simd_select(line->is_y_major, low, bounds.y0),
        simd_select(line->is_y_major, bounds.x1, low + count),
        simd_select(line->is_y_major, low + count, bounds.y1),
    };
}

static void make_stripes(const raster_setup *setup, line_lanes *line, raster_group *group) {
    int32_t width = (int32_t)UTIL_CLAMP(setup->state->line_width + 0.5f, 1, RASTER_MAX_LINE_WIDTH) * RASTER_SUBPIXELS;
    widen(line, line->is_y_major & width, ~line->is_y_major & width, line->is_y_major ^ line->runs_backward, group);
    group->bounds = cut_to_steps(line, group->bounds, simd_int(0), line->pixel_count);
    group->kind = simd_int(RASTER_STRIPE);
    simd_f32 per_pixel = 1 / simd_select_float(line->is_y_major, line->dy, line->dx);
    line->t_dx = (simd_f32)((simd_i32)per_pixel & ~line->is_y_major);
    line->t_dy = (simd_f32)((simd_i32)per_pixel & line->is_y_major);
    line->normal_x = line->normal_y = simd_float(0);
}

static float rectangle_width(const raster_setup *setup) {
    return UTIL_CLAMP(setup->state->line_width, 0.125f, RASTER_MAX_LINE_WIDTH);
}

/* A smooth line reaches half a pixel farther each way, where it fades out. */
static void make_rectangles(const raster_setup *setup, line_lanes *line, raster_group *group) {
    simd_f32 squared_length = simd_max_float(line->dx * line->dx + line->dy * line->dy, simd_float(0x1p-20f));
    simd_f32 length = simd_sqrt(squared_length);
    line->t_dx = line->dx / squared_length;
    line->t_dy = line->dy / squared_length;
    line->normal_x = -line->dy / length;
    line->normal_y = line->dx / length;
    float width = (rectangle_width(setup) + (setup->key->kernel.antialias ? 1.0f : 0.0f)) * RASTER_SUBPIXELS;
    widen(line, simd_round(line->normal_x * width), simd_round(line->normal_y * width), simd_int(0), group);
    group->kind = simd_int(RASTER_PARALLELOGRAM);
}

UTIL_INLINE raster_plane_lanes along(const line_lanes *line, simd_f32 at_start, simd_f32 at_end) {
    return (raster_plane_lanes){at_start, (at_end - at_start) * line->t_dx, (at_end - at_start) * line->t_dy};
}

UTIL_INLINE raster_plane_lanes weight_along(const raster_line_list *list, const line_lanes *line, int which,
                                            simd_f32 end_nearness) {
    simd_f32 at_end = (simd_f32)simd_load(list->weights[1][which]) * end_nearness;
    return along(line, (simd_f32)simd_load(list->weights[0][which]), at_end);
}

static void store_records(raster_setup *setup, const raster_group *group, const raster_line_list *list,
                          const line_lanes *line) {
    simd_f32 end_nearness = line->end.inverse_w / line->start.inverse_w;
    raster_record_lanes record = {
        .x = line->start.x,
        .y = line->start.y,
        .z = along(line, line->start.z, line->end.z),
        .inverse_w = line->start.inverse_w,
        .nearness = along(line, simd_float(1), end_nearness),
        .weights = {weight_along(list, line, 0, end_nearness), weight_along(list, line, 1, end_nearness)},
        .is_back = simd_mask(list->back_faces),
        .radius = simd_float(setup->key->kernel.antialias ? rectangle_width(setup) / 2 : 0),
        .corners = {list->corners[0], list->corners[1], list->corners[2]},
        .primitives = list->primitives,
    };
    record.z.value += (simd_f32)simd_load(list->depth_offsets);
    if (setup->key->kernel.antialias)
        record.weights[1] = (raster_plane_lanes){simd_float(0), line->normal_x, line->normal_y};
    raster_store_records(setup, group, &record);
}

static bool stipple_draws(const raster_setup *setup, int32_t step) {
    uint32_t bit = (setup->stipple_counter + (uint32_t)step) / setup->state->line_stipple_factor % 16;
    return setup->state->line_stipple >> bit & 1;
}

/* Each dash is the line's own shape, with narrower bounds. */
static void bin_dashes(raster_setup *setup, const line_lanes *line, const raster_group *whole, uint32_t lane) {
    raster_group dash = *whole;
    for (int32_t first = 0, count = line->pixel_count[lane]; first < count; first++) {
        int32_t end = first;
        while (end < count && stipple_draws(setup, end))
            end++;
        if (end == first)
            continue;
        raster_lane_rect bounds = cut_to_steps(line, whole->bounds, simd_int(first), simd_int(end - first));
        dash.bounds = raster_intersect_lanes(bounds, setup->bounds);
        dash.alive = simd_bits(raster_lanes_not_empty(dash.bounds)) & 1u << lane;
        raster_reserve_group(setup);
        if (dash.alive)
            raster_bin_group(setup, &dash);
        first = end;
    }
}

static void bin_stippled(raster_setup *setup, const raster_line_list *list, const line_lanes *line,
                         const raster_group *group) {
    for (uint32_t lane = 0; lane < list->count; lane++) {
        if (list->stipple_restarts >> lane & 1)
            setup->stipple_counter = 0;
        if (group->alive >> lane & 1)
            bin_dashes(setup, line, group, lane);
        setup->stipple_counter += (uint32_t)UTIL_MAX(line->pixel_count[lane], 0);
    }
}

void raster_set_up_line_list(raster_setup *setup, raster_line_list *list) {
    if (!list->count)
        return;
    line_lanes line;
    raster_group group;
    measure(list, &line);
    if (setup->key->kernel.multisample || setup->key->kernel.antialias)
        make_rectangles(setup, &line, &group);
    else
        make_stripes(setup, &line, &group);
    raster_lane_rect whole = group.bounds;
    group.bounds = raster_intersect_lanes(whole, setup->bounds);
    simd_i32 has_length = SIMD_IS(line.dx, !=, 0) | SIMD_IS(line.dy, !=, 0);
    group.alive = simd_bits(has_length & raster_lanes_not_empty(group.bounds)) & ((1u << list->count) - 1);
    group.pixels = simd_to_float(line.pixel_count) * setup->state->line_width;
    group.provoking = list->corners[0];
    if (!setup->state->line_stipple_factor)
        raster_cover_small(setup, &group, &whole);

    raster_place_group(setup, &group);
    store_records(setup, &group, list, &line);
    if (setup->state->line_stipple_factor)
        bin_stippled(setup, list, &line, &group);
    else if (group.alive)
        raster_bin_group(setup, &group);
    list->stipple_restarts >>= list->count;
    list->count = list->back_faces = 0;
}

void raster_add_edge(raster_setup *setup, raster_line_list *list, const raster_source *source,
                     const raster_polygon *polygon, uint32_t from) {
    uint32_t lane = list->count++;
    uint32_t ends[2] = {from, from + 1 == polygon->count ? 0 : from + 1};
    for (int end = 0; end < 2; end++) {
        list->ends[end][lane] = polygon->window[ends[end]];
        list->weights[end][0][lane] = polygon->weights[ends[end]][0];
        list->weights[end][1][lane] = polygon->weights[ends[end]][1];
    }
    for (int corner = 0; corner < 3; corner++)
        list->corners[corner][lane] = source->corners[corner];
    list->primitives[lane] = source->primitive;
    list->depth_offsets[lane] = source->depth_offset;
    list->back_faces |= (uint32_t)source->is_back << lane;
    if (list->count == SIMD_LANES)
        raster_set_up_line_list(setup, list);
}

static void add_with_clipping(raster_setup *setup, raster_line_list *list, uint32_t primitive) {
    const raster_batch *batch = setup->batch;
    bool reversed = batch->line_end_provokes;
    uint32_t ends[2] = {batch->corners[0][primitive], batch->corners[1][primitive]};
    if (!batch->flags || !(batch->flags[primitive] & 1))
        raster_restart_stipple(list);
    raster_polygon line;
    raster_clip(setup, ends, 2, 0, &line);
    if (!line.count)
        return;
    for (int end = 0; reversed && end < 2; end++)
        line.weights[end][0] = 1 - line.weights[end][0];
    raster_source source = {primitive, {ends[reversed], ends[!reversed], ends[reversed]}};
    raster_add_edge(setup, list, &source, &line, 0);
}

static bool none_needs_clipping(const raster_setup *setup, uint32_t first) {
    int32_t least = 0;
    SIMD_UNROLL
    for (uint32_t index = 0; index < 2 * SIMD_LANES; index++)
        least = UTIL_MIN(least, setup->window[setup->batch->corners[index % 2][first + index / 2]].x);
    return least != RASTER_NEEDS_CLIPPING;
}

/* Fills an empty list with the eight lines from `first` on. */
static void add_whole_group(const raster_setup *setup, raster_line_list *list, uint32_t first) {
    const raster_batch *batch = setup->batch;
    bool reversed = batch->line_end_provokes;
    for (int end = 0; end < 2; end++) {
        SIMD_UNROLL
        for (uint32_t lane = 0; lane < SIMD_LANES; lane++)
            list->ends[end][lane] = setup->window[batch->corners[end][first + lane]];
        simd_store(list->weights[end][0], (simd_i32)simd_float(end != reversed));
        simd_store(list->weights[end][1], simd_int(0));
    }
    for (int corner = 0; corner < 3; corner++)
        simd_store(list->corners[corner], simd_load(batch->corners[(corner == 1) != reversed] + first));
    simd_store(list->primitives, SIMD_LANE_INDEX + (int32_t)first);
    list->count = SIMD_LANES;
}

void raster_setup_lines(raster_setup *setup) {
    uint32_t count = setup->batch->primitive_count;
    bool goes_one_by_one = setup->state->line_stipple_factor || setup->cull_distances;
    raster_line_list list = {0};
    for (uint32_t first = 0; !raster_stops_before(setup, first); first += SIMD_LANES) {
        uint32_t end = UTIL_MIN(first + SIMD_LANES, count);
        if (!goes_one_by_one && end == first + SIMD_LANES && none_needs_clipping(setup, first)) {
            raster_set_up_line_list(setup, &list);
            add_whole_group(setup, &list, first);
            raster_set_up_line_list(setup, &list);
            continue;
        }
        for (uint32_t primitive = first; primitive < end; primitive++)
            add_with_clipping(setup, &list, primitive);
    }
    raster_set_up_line_list(setup, &list);
    if (list.stipple_restarts) /* a strip has begun, but all its lines so far were clipped away */
        setup->stipple_counter = 0;
}
