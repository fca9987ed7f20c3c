/* Polygon modes (GL 4.6 §14.6.4): triangles that are drawn as their edges or their corners. Smooth ones
 * come this way too, as they are also taken one at a time. */
#include "raster/simd/setup.h"

#include <math.h>

/* Newell's method: the polygon's normal in the space of subpixels and depth. Its z is twice the area. */
static void find_normal(const raster_polygon *polygon, double normal[3]) {
    normal[0] = normal[1] = normal[2] = 0;
    for (uint32_t index = 0; index < polygon->count; index++) {
        const raster_window_vertex *a = &polygon->window[index];
        const raster_window_vertex *b = &polygon->window[(index + 1) % polygon->count];
        normal[0] += (a->y - b->y) * ((double)a->z + b->z);
        normal[1] += ((double)a->z - b->z) * (a->x + b->x);
        normal[2] += (double)(a->x - b->x) * (a->y + b->y);
    }
}

static float depth_offset(const raster_setup *setup, const raster_polygon *polygon, const double normal[3]) {
    double scale = normal[2] != 0 ? RASTER_SUBPIXELS / normal[2] : 0;
    float largest_z = 0;
    for (uint32_t index = 0; index < polygon->count; index++)
        largest_z = fmaxf(largest_z, polygon->window[index].z);
    simd_f32 z_dx = simd_float((float)(normal[0] * scale));
    simd_f32 z_dy = simd_float((float)(normal[1] * scale));
    return raster_depth_offset(setup, z_dx, z_dy, simd_float(largest_z))[0];
}

static uint32_t hidden_edges(const raster_setup *setup, const raster_source *source) {
    uint32_t hidden = setup->batch->flags ? setup->batch->flags[source->primitive] : 0;
    for (int corner = 0; corner < 3 && setup->edge_flag_field != RASTER_NO_FIELD; corner++)
        hidden |= (uint32_t)(raster_read_field(setup, source->corners[corner], setup->edge_flag_field) == 0) << corner;
    return hidden;
}

static void draw_polygon(raster_setup *setup, raster_line_list *lines, raster_source *source,
                         const raster_polygon *polygon) {
    const raster_state *state = setup->state;
    double normal[3];
    find_normal(polygon, normal);
    source->is_back = (normal[2] < 0) != raster_front_is_negative(state);
    if (state->cull_faces & (source->is_back ? RASTER_BACK : RASTER_FRONT))
        return;
    raster_polygon_mode mode = state->polygon_mode[source->is_back];
    if (mode != RASTER_OUTLINE) /* the lines that wait come first */
        raster_set_up_line_list(setup, lines);
    if (setup->key->kernel.antialias) {
        setup->hard_edges = hidden_edges(setup, source);
        raster_fill_smooth_polygon(setup, source->primitive, polygon);
        return;
    }
    if (mode == RASTER_FILL) {
        raster_fill_polygon(setup, source->primitive, polygon);
        return;
    }
    if (state->offset_modes >> mode & 1)
        source->depth_offset = depth_offset(setup, polygon, normal);
    raster_restart_stipple(lines);
    for (uint32_t index = 0; index < polygon->count; index++) {
        if (polygon->hidden_edges >> index & 1)
            continue;
        if (mode == RASTER_OUTLINE)
            raster_add_edge(setup, lines, source, polygon, index);
        else
            raster_setup_corner(setup, source, polygon, index);
    }
}

void raster_setup_outlines(raster_setup *setup) {
    const uint32_t *const *corners = setup->batch->corners;
    raster_line_list lines = {0};
    for (uint32_t primitive = 0; !raster_stops_before(setup, primitive); primitive++) {
        raster_source source = {primitive, {corners[0][primitive], corners[1][primitive], corners[2][primitive]}};
        raster_polygon polygon;
        raster_clip(setup, source.corners, 3, hidden_edges(setup, &source), &polygon);
        if (polygon.count)
            draw_polygon(setup, &lines, &source, &polygon);
    }
    raster_set_up_line_list(setup, &lines);
}
