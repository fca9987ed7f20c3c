/* Smooth polygons (GL 4.6 §14.6.3). The polygon grows by half a pixel to take in the pixels that its edges cross, while
 * its planes stay as they were. The fragment kernel then finds how far inside each edge a pixel lies. */
#include "raster/simd/setup.h"

#include <math.h>

/* What is linear in the window. */
enum { Z, INVERSE_W, WEIGHT1, WEIGHT2, VALUE_COUNT };
typedef double linear_values __attribute__((vector_size(VALUE_COUNT * sizeof(double))));

typedef struct {
    linear_values per_x, per_y; /* for a subpixel */
    double doubled_area;
} polygon_slopes;

static void load_values(const raster_polygon *polygon, uint32_t index, linear_values *values) {
    double inverse_w = polygon->window[index].inverse_w;
    *values = (linear_values){polygon->window[index].z, inverse_w, polygon->weights[index][0] * inverse_w,
                              polygon->weights[index][1] * inverse_w};
}

/* By Green's theorem, from a walk around the edges. */
static void find_slopes(const raster_polygon *polygon, polygon_slopes *slopes) {
    *slopes = (polygon_slopes){0};
    for (uint32_t index = 0; index < polygon->count; index++) {
        uint32_t next = (index + 1) % polygon->count;
        const raster_window_vertex *a = &polygon->window[index], *b = &polygon->window[next];
        linear_values at_a, at_b;
        load_values(polygon, index, &at_a);
        load_values(polygon, next, &at_b);
        slopes->per_x += (at_a + at_b) * (double)(b->y - a->y);
        slopes->per_y -= (at_a + at_b) * (double)(b->x - a->x);
        slopes->doubled_area += (double)(a->x + b->x) * (b->y - a->y);
    }
    slopes->per_x /= slopes->doubled_area;
    slopes->per_y /= slopes->doubled_area;
}

/* False if the planes do not reach that far: beside a sliver seen edge on, w may turn negative. */
static bool add_moved_corner(const raster_polygon *polygon, const polygon_slopes *slopes, uint32_t index, int32_t dx,
                             int32_t dy, raster_polygon *grown) {
    linear_values values;
    load_values(polygon, index, &values);
    values += slopes->per_x * (double)dx + slopes->per_y * (double)dy;
    if (!(values[INVERSE_W] > 0))
        return false;
    const raster_window_vertex *corner = &polygon->window[index];
    grown->window[grown->count] =
        (raster_window_vertex){corner->x + dx, corner->y + dy, (float)values[Z], (float)values[INVERSE_W]};
    grown->weights[grown->count][0] = (float)(values[WEIGHT1] / values[INVERSE_W]);
    grown->weights[grown->count++][1] = (float)(values[WEIGHT2] / values[INVERSE_W]);
    return true;
}

/* Each edge that shows moves outward, which bevels the corners. */
static bool grow(const raster_polygon *polygon, raster_polygon *grown) {
    polygon_slopes slopes;
    find_slopes(polygon, &slopes);
    if (slopes.doubled_area == 0 || 2 * polygon->count > RASTER_MAX_POLYGON)
        return false;
    grown->count = 0;
    for (uint32_t index = 0; index < polygon->count; index++) {
        uint32_t next = (index + 1) % polygon->count;
        double x = polygon->window[next].x - polygon->window[index].x;
        double y = polygon->window[next].y - polygon->window[index].y;
        bool stays = (polygon->hidden_edges >> index & 1) || (x == 0 && y == 0);
        double scale = stays ? 0 : copysign(0.5 * RASTER_SUBPIXELS, slopes.doubled_area) / sqrt(x * x + y * y);
        int32_t dx = (int32_t)(y * scale), dy = (int32_t)(-x * scale);
        if (!add_moved_corner(polygon, &slopes, index, dx, dy, grown) ||
            !add_moved_corner(polygon, &slopes, next, dx, dy, grown))
            return false;
    }
    return true;
}

void raster_fill_smooth_polygon(raster_setup *setup, uint32_t primitive, const raster_polygon *polygon) {
    raster_polygon grown;
    raster_fill_polygon(setup, primitive, grow(polygon, &grown) ? &grown : polygon);
}
