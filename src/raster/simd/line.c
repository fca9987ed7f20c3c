/* Line set-up (GL 4.6 §14.5). A plain line is a stripe along its major axis, cut to the pixels that the diamond-exit
 * rule gives; a multisampled or smooth one is a rectangle. */
#include "raster/simd/setup.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    int32_t start[2], end[2]; /* subpixels */
    uint32_t primitive;       /* the record's offset */
    uint32_t layer_tile;
} segment;

typedef struct {
    const raster_window_vertex *window;
    const float *weights;
} line_end;

/* Values vary with t, which is 0 at the start and 1 at the end, and has these slopes. */
static kernel_primitive make_record(line_end start, line_end end, const float t_slopes[2]) {
    float start_w = start.window->inverse_w;
    float end_w = end.window->inverse_w;
    float z_rise = end.window->z - start.window->z;
    float weight1_rise = end.weights[0] * end_w - start.weights[0] * start_w;
    float weight2_rise = end.weights[1] * end_w - start.weights[1] * start_w;
    return (kernel_primitive){
        .x = (float)start.window->x / RASTER_SUBPIXELS,
        .y = (float)start.window->y / RASTER_SUBPIXELS,
        .z = start.window->z,
        .z_dx = z_rise * t_slopes[0],
        .z_dy = z_rise * t_slopes[1],
        .inverse_w = start_w,
        .inverse_w_dx = (end_w - start_w) * t_slopes[0],
        .inverse_w_dy = (end_w - start_w) * t_slopes[1],
        .weight1 = start.weights[0] * start_w,
        .weight1_dx = weight1_rise * t_slopes[0],
        .weight1_dy = weight1_rise * t_slopes[1],
        .weight2 = start.weights[1] * start_w,
        .weight2_dx = weight2_rise * t_slopes[0],
        .weight2_dy = weight2_rise * t_slopes[1],
    };
}

/* The line moved half of `across` each way, with its corners in anticlockwise order. */
static raster_shape widen(const int32_t start[2], const int32_t end[2], const int32_t across[2]) {
    int64_t turn = (int64_t)(end[0] - start[0]) * across[1] - (int64_t)(end[1] - start[1]) * across[0];
    const int32_t *from = turn > 0 ? start : end;
    const int32_t *to = turn > 0 ? end : start;
    return (raster_shape){
        .x = {from[0] - across[0] / 2, to[0] - across[0] / 2, across[0]},
        .y = {from[1] - across[1] / 2, to[1] - across[1] / 2, across[1]},
    };
}

static void axis_bounds(const int32_t corners[3], int32_t *low, int32_t *high) {
    *low = RASTER_PIXEL_FROM(UTIL_MIN(corners[0], corners[1]) + UTIL_MIN(corners[2], 0)) - 1;
    *high = RASTER_PIXEL_FROM(UTIL_MAX(corners[0], corners[1]) + UTIL_MAX(corners[2], 0)) + 1;
}

static util_rect shape_bounds(const raster_shape *shape) {
    util_rect bounds;
    axis_bounds(shape->x, &bounds.x0, &bounds.x1);
    axis_bounds(shape->y, &bounds.y0, &bounds.y1);
    return bounds;
}

/* Finds the next run of steps that the stipple draws, from `*first` on and below `count`. Returns its length. */
static int32_t next_dash(const raster_setup *setup, int32_t *first, int32_t count) {
    uint32_t factor = setup->state->line_stipple_factor;
    if (!factor)
        return count - *first;
    int32_t length = 0;
    for (int32_t step = *first; step < count; step++) {
        if (setup->state->line_stipple >> ((setup->stipple_counter + (uint32_t)step) / factor % 16) & 1)
            length++;
        else if (length)
            break;
        else
            *first = step + 1;
    }
    return length;
}

/* The pixel along `axis` at which a line that starts at `point` begins; one that ends there stops short of it.
 * That is the pixel whose diamond holds the point, or else the next one in the line's direction. */
static int32_t first_pixel(const int32_t point[2], int axis, int32_t direction) {
    enum { HALF = RASTER_SUBPIXELS / 2 };
    int32_t nearest[2];
    int32_t within[2];
    for (int each = 0; each < 2; each++) {
        nearest[each] = (point[each] + HALF - 1) >> RASTER_SUBPIXEL_BITS;
        within[each] = point[each] - nearest[each] * RASTER_SUBPIXELS;
    }
    /* §14.5.1 breaks ties by nudging the line a little to the left, and less still downward. */
    int32_t distance = abs(within[0]) + abs(within[1]);
    if (distance < HALF || (distance == HALF && within[0] > 0))
        return nearest[axis];
    return RASTER_PIXEL_FROM(point[axis]) - (direction < 0);
}

static void add_stripe(raster_setup *setup, const segment *line, int major) {
    int32_t direction = line->end[major] > line->start[major] ? 1 : -1;
    int32_t origin = first_pixel(line->start, major, direction);
    int32_t count = (first_pixel(line->end, major, direction) - origin) * direction;
    int32_t across[2] = {0};
    across[!major] =
        (int32_t)fminf(fmaxf(setup->state->line_width + 0.5f, 1), RASTER_MAX_LINE_WIDTH) * RASTER_SUBPIXELS;
    raster_shape shape = widen(line->start, line->end, across);
    util_rect bounds = shape_bounds(&shape);

    for (int32_t first = 0, length; (length = next_dash(setup, &first, count)) > 0; first += length) {
        int32_t low = direction > 0 ? origin + first : origin - first - length + 1;
        *(major ? &bounds.y0 : &bounds.x0) = low;
        *(major ? &bounds.y1 : &bounds.x1) = low + length;
        raster_add_shape(setup, line->primitive | RASTER_STRIPE, line->layer_tile, shape, bounds);
    }
    setup->stipple_counter += (uint32_t)UTIL_MAX(count, 0);
}

static void point_along(const segment *line, double share, int32_t point[2]) {
    for (int axis = 0; axis < 2; axis++)
        point[axis] = line->start[axis] + (int32_t)lrint((line->end[axis] - line->start[axis]) * fmin(share, 1));
}

static void add_rectangle(raster_setup *setup, const segment *line, const float normal[2], float width, float length) {
    int32_t across[2];
    for (int axis = 0; axis < 2; axis++)
        across[axis] = (int32_t)lrintf(normal[axis] * width * RASTER_SUBPIXELS);
    int32_t count = (int32_t)ceilf(length);
    for (int32_t first = 0, steps; (steps = next_dash(setup, &first, count)) > 0; first += steps) {
        int32_t start[2];
        int32_t end[2];
        point_along(line, first / (double)length, start);
        point_along(line, (first + steps) / (double)length, end);
        raster_shape shape = widen(start, end, across);
        raster_add_shape(setup, line->primitive | RASTER_PARALLELOGRAM, line->layer_tile, shape, shape_bounds(&shape));
    }
    setup->stipple_counter += (uint32_t)count;
}

void raster_setup_edge(raster_setup *setup, const raster_source *source, const raster_polygon *polygon, uint32_t from) {
    const kernel_fragment_key *key = &setup->key->kernel;
    uint32_t to = (from + 1) % polygon->count;
    line_end start = {&polygon->window[from], polygon->weights[from]};
    line_end end = {&polygon->window[to], polygon->weights[to]};
    segment line = {{start.window->x, start.window->y}, {end.window->x, end.window->y}};
    line.layer_tile = raster_layer_tile(setup, source->corners[0]);
    float delta[2] = {(float)(line.end[0] - line.start[0]) / RASTER_SUBPIXELS,
                      (float)(line.end[1] - line.start[1]) / RASTER_SUBPIXELS};
    if (delta[0] == 0 && delta[1] == 0)
        return;

    if (!key->multisample && !key->antialias) {
        int major = fabsf(delta[1]) > fabsf(delta[0]);
        float t_slopes[2] = {0};
        t_slopes[major] = 1 / delta[major];
        line.primitive = raster_add_primitive(setup, source, make_record(start, end, t_slopes));
        add_stripe(setup, &line, major);
        return;
    }
    float squared_length = delta[0] * delta[0] + delta[1] * delta[1];
    float length = sqrtf(squared_length);
    float normal[2] = {-delta[1] / length, delta[0] / length};
    float width = fminf(fmaxf(setup->state->line_width, 0.125f), RASTER_MAX_LINE_WIDTH);
    kernel_primitive record = make_record(start, end, (float[]){delta[0] / squared_length, delta[1] / squared_length});
    if (key->antialias) {
        record.weight2_dx = normal[0];
        record.weight2_dy = normal[1];
        record.radius = width / 2;
    }
    line.primitive = raster_add_primitive(setup, source, record);
    add_rectangle(setup, &line, normal, key->antialias ? width + 1 : width, length);
}

void raster_setup_lines(raster_setup *setup) {
    const raster_batch *batch = setup->batch;
    bool reversed = batch->line_end_provokes;
    for (uint32_t primitive = 0; primitive < batch->primitive_count; primitive++) {
        uint32_t ends[2] = {batch->corners[0][primitive], batch->corners[1][primitive]};
        if (!batch->flags || !(batch->flags[primitive] & 1))
            setup->stipple_counter = 0;
        raster_polygon line;
        raster_clip(setup, ends, 2, 0, &line);
        if (!line.count)
            continue;
        for (int end = 0; reversed && end < 2; end++)
            line.weights[end][0] = 1 - line.weights[end][0];
        raster_source source = {primitive, {ends[reversed], ends[!reversed], ends[reversed]}};
        raster_setup_edge(setup, &source, &line, 0);
    }
}
