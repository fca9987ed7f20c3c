/* raster/simd/edge.h: the edge functions that decide coverage, exactly, in integers. */
#pragma once

#include "raster/chunk.h"

enum { RASTER_MAX_EDGES = 4 };

/* A position p, in subpixels, is inside when a * p.x + b * p.y + c is not negative. */
typedef struct {
    int32_t a, b;
    int64_t c;
} raster_edge;

/* GL 4.6 §14.6.1: a sample on an edge between two triangles belongs to just one; which is our choice. (a, b) is the
 * inward normal. This is 0 if a > 0, or a == 0 and b > 0, and otherwise -1. The neighbour has (-a, -b), so exactly one
 * side keeps the sample. It works on lanes too. */
#define RASTER_TIE_BIAS(a, b) (((a) + (((b)-1) >> 31)) >> 31)

/* The inside is on the left. */
UTIL_INLINE raster_edge raster_edge_through(int32_t x, int32_t y, int32_t dx, int32_t dy) {
    int32_t a = -dy;
    int32_t b = dx;
    return (raster_edge){a, b, RASTER_TIE_BIAS(a, b) - (int64_t)a * x - (int64_t)b * y};
}

/* Calls `edge(x, y, dx, dy)` for each edge of a shape with these corners. They may be lanes. */
#define RASTER_FOR_EACH_EDGE(edge, kind, x, y) \
    do { \
        if ((kind) != RASTER_BOX) \
            edge((x)[0], (y)[0], (x)[1] - (x)[0], (y)[1] - (y)[0]); \
        if (UTIL_LIKELY((kind) == RASTER_TRIANGLE)) { \
            edge((x)[1], (y)[1], (x)[2] - (x)[1], (y)[2] - (y)[1]); \
            edge((x)[2], (y)[2], (x)[0] - (x)[2], (y)[0] - (y)[2]); \
        } else if ((kind) != RASTER_BOX) { \
            edge((x)[1] + (x)[2], (y)[1] + (y)[2], (x)[0] - (x)[1], (y)[0] - (y)[1]); \
        } \
        if ((kind) == RASTER_PARALLELOGRAM) { \
            edge((x)[1], (y)[1], (x)[2], (y)[2]); \
            edge((x)[0] + (x)[2], (y)[0] + (y)[2], -(x)[2], -(y)[2]); \
        } \
    } while (0)

/* Gives how many it has. */
UTIL_INLINE int raster_shape_edges(const raster_shape *shape, raster_kind kind, raster_edge edges[RASTER_MAX_EDGES]) {
    int count = 0;
#define RASTER_ADD_EDGE(x, y, dx, dy) edges[count++] = raster_edge_through(x, y, dx, dy)
    RASTER_FOR_EACH_EDGE(RASTER_ADD_EDGE, kind, shape->x, shape->y);
    return count;
}

/* At a pixel's centre. */
UTIL_INLINE int64_t raster_edge_at(raster_edge edge, int32_t x, int32_t y) {
    return ((int64_t)edge.a * x + (int64_t)edge.b * y) * RASTER_SUBPIXELS + edge.c;
}
