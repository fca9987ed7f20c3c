/* Clipping one line or triangle (GL 4.6 §13.7). Few need it: the guard band spares nearly all that cross the viewport's
 * sides. A new vertex gets no varyings, only the weights of the original ones. */
#include "raster/simd/setup.h"

#include <math.h>

/* All of it is linear along an edge. */
typedef union {
    struct {
        float position[4];
        float weights[2];
        float distances[IR_MAX_CLIP_DISTANCES];
    };
    float values[6 + IR_MAX_CLIP_DISTANCES];
} clip_vertex;

typedef struct {
    clip_vertex vertices[RASTER_MAX_POLYGON];
    uint32_t hidden_edges;
    uint32_t count;
} clip_polygon;

static double distance_to(const raster_setup *setup, const clip_vertex *vertex, raster_plane plane) {
    const float *position = vertex->position;
    double w = position[3];
    switch (plane) {
    case RASTER_PLANE_LEFT:
    case RASTER_PLANE_BOTTOM:
        return position[plane / 2] - w * setup->low[plane / 2];
    case RASTER_PLANE_RIGHT:
    case RASTER_PLANE_TOP:
        return w * setup->high[plane / 2] - position[plane / 2];
    case RASTER_PLANE_NEAR:
        return position[2] + (setup->state->depth_zero_to_one ? 0 : w);
    case RASTER_PLANE_FAR:
        return w - position[2];
    case RASTER_PLANE_EYE:
        return w - 0x1p-60;
    default:
        return vertex->distances[plane - RASTER_PLANE_USER];
    }
}

/* Always from the inside outward, so that two triangles cut their common edge at the same place. */
static clip_vertex cut(const clip_vertex *inside, double inside_by, const clip_vertex *outside, double outside_by) {
    double t = inside_by / (inside_by - outside_by);
    clip_vertex vertex;
    for (size_t index = 0; index < UTIL_COUNT(vertex.values); index++) {
        double from = inside->values[index];
        vertex.values[index] = (float)(from + t * (outside->values[index] - from));
    }
    return vertex;
}

static void append(clip_polygon *polygon, clip_vertex vertex, bool hides_edge) {
    /* Rounding can make a sliver cross a plane more than twice. */
    if (polygon->count == RASTER_MAX_POLYGON)
        return;
    polygon->hidden_edges |= (uint32_t)hides_edge << polygon->count;
    polygon->vertices[polygon->count++] = vertex;
}

/* A line is not closed: its last vertex starts no edge. */
static void clip_to_plane(const raster_setup *setup, raster_plane plane, bool is_closed, const clip_polygon *from,
                          clip_polygon *to) {
    to->count = to->hidden_edges = 0;
    for (uint32_t index = 0; index < from->count; index++) {
        bool is_last = index + 1 == from->count;
        const clip_vertex *start = &from->vertices[index];
        const clip_vertex *end = &from->vertices[is_last ? 0 : index + 1];
        double start_by = distance_to(setup, start, plane);
        double end_by = distance_to(setup, end, plane);
        bool is_hidden = from->hidden_edges >> index & 1;
        if (start_by >= 0)
            append(to, *start, is_hidden);
        if ((start_by >= 0) == (end_by >= 0) || (is_last && !is_closed))
            continue;
        if (start_by >= 0)
            append(to, cut(start, start_by, end, end_by), plane < RASTER_PLANE_USER);
        else
            append(to, cut(end, end_by, start, start_by), is_hidden);
    }
}

static bool load_vertex(const raster_setup *setup, uint32_t index, uint32_t corner, clip_vertex *vertex) {
    *vertex = (clip_vertex){.weights = {corner == 1, corner == 2}};
    memcpy(vertex->position, setup->batch->positions[index], sizeof vertex->position);
    UTIL_FOR_EACH_BIT(plane, setup->planes >> RASTER_PLANE_USER) {
        vertex->distances[plane] = raster_read_field(setup, index, raster_field(setup, IR_SLOT_CLIP_DISTANCE + plane));
    }
    bool is_finite = true;
    for (size_t value = 0; value < UTIL_COUNT(vertex->values); value++)
        is_finite &= isfinite(vertex->values[value]);
    return is_finite;
}

static void project_polygon(const raster_setup *setup, const clip_polygon *clipped, raster_polygon *polygon) {
    float positions[RASTER_MAX_POLYGON][4] = {0};
    for (uint32_t index = 0; index < clipped->count; index++) {
        if (!(clipped->vertices[index].position[3] > 0))
            return;
        memcpy(positions[index], clipped->vertices[index].position, sizeof positions[index]);
        memcpy(polygon->weights[index], clipped->vertices[index].weights, sizeof polygon->weights[index]);
    }
    raster_project_clipped(setup, positions, clipped->count, polygon->window);
    polygon->hidden_edges = clipped->hidden_edges;
    polygon->count = clipped->count;
}

static void clip_to_planes(const raster_setup *setup, const uint32_t *corners, uint32_t count, uint32_t planes,
                           raster_polygon *polygon) {
    clip_polygon buffers[2];
    clip_polygon *current = &buffers[0];
    current->count = count;
    current->hidden_edges = polygon->hidden_edges;
    for (uint32_t corner = 0; corner < count; corner++)
        if (!load_vertex(setup, corners[corner], corner, &current->vertices[corner]))
            return;
    UTIL_FOR_EACH_BIT(plane, planes) {
        clip_polygon *next = &buffers[current == &buffers[0]];
        clip_to_plane(setup, (raster_plane)plane, count == 3, current, next);
        current = next;
    }
    if (current->count >= count)
        project_polygon(setup, current, polygon);
}

void raster_clip(const raster_setup *setup, const uint32_t *corners, uint32_t count, uint32_t hidden_edges,
                 raster_polygon *polygon) {
    uint32_t outside_any = 0;
    uint32_t outside_all = UINT32_MAX;
    for (uint32_t corner = 0; corner < count; corner++) {
        raster_window_vertex vertex = setup->window[corners[corner]];
        uint32_t outside = vertex.x == RASTER_NEEDS_CLIPPING ? (uint32_t)vertex.y : 0;
        outside_any |= outside;
        outside_all &= outside;
        polygon->window[corner] = vertex;
        polygon->weights[corner][0] = corner == 1;
        polygon->weights[corner][1] = corner == 2;
    }
    polygon->hidden_edges = hidden_edges;
    polygon->count = 0;
    if (outside_all || (setup->cull_distances && raster_is_culled_by_distance(setup, corners, count)))
        return;
    if (outside_any)
        clip_to_planes(setup, corners, count, outside_any, polygon);
    else
        polygon->count = count;
}
