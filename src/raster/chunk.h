/* raster/chunk.h: what binning leaves for the tiles. It has one writer, and is read-only once binned.
 *
 * Positions are in subpixels (1/256 of a pixel) from the centre of pixel (0, 0), so that centres are multiples of 256.
 */
#pragma once

#include "raster/pipeline.h"

enum { RASTER_SUBPIXELS = 1 << RASTER_SUBPIXEL_BITS, RASTER_TILE_BITS = 6 };
_Static_assert(1 << RASTER_TILE_BITS == (int)KERNEL_TILE_SIZE && (int)RASTER_TILE_SIZE == (int)KERNEL_TILE_SIZE,
               "raster/ and kernel/ mean the same tiles");

typedef enum {
    RASTER_WINDOW,        /* two by two quads of a small primitive, covered during set-up */
    RASTER_TRIANGLE,      /* three corners, anticlockwise */
    RASTER_BOX,           /* only its bounds: a point */
    RASTER_STRIPE,        /* between the edge from corner 0 to 1 and its copy moved by corner 2: a line */
    RASTER_PARALLELOGRAM, /* a stripe that is closed at both ends: a multisampled or smooth line or point */
    RASTER_KIND_MASK = 7,
    RASTER_IN_SPANS = 8, /* a flag: large enough to be shaded on its own */
} raster_kind;

/* What a primitive covers. Two rows of 16 bytes. For a multisampled window, they hold its coverage for each sample. */
typedef struct {
    int32_t x[3];
    uint16_t x0, y0; /* with x1 and y1, the half-open bounds in pixels, within the scissor */
    int32_t y[3];
    uint16_t x1, y1;
} raster_shape;

/* One primitive in one tile. */
typedef struct {
    uint32_t primitive; /* the byte offset of its kernel_primitive, with a raster_kind in the low four bits */
    union {
        uint32_t shape; /* an index */
        struct {
            uint8_t x, y;      /* in the tile; even */
            uint16_t coverage; /* four bits a quad, row by row. With multisampling, a shape's index instead */
        } window;
    };
} raster_entry;

enum { RASTER_ENTRY_FLAGS = 15 };

/* A chunk's entries for one tile, in order. */
typedef struct {
    uint32_t tile; /* by layer, row and column */
    uint32_t first, count;
} raster_run;

struct raster_chunk {
    const raster_chunk *next; /* a batch makes several only where its viewports clamp depth differently */
    const raster_draw *draw;
    float min_depth, max_depth;
    const uint8_t *primitives, *vertices;
    const raster_shape *shapes;
    const raster_entry *entries;
    const raster_run *runs;
    uint32_t run_count;
    uint32_t primitive_bytes, record_bytes;
    kernel_packing small_packing; /* for primitives too small for spans */
    util_rect bounds;
    uint64_t pixels;
};

static inline uint32_t raster_tiles_across(uint32_t pixels) {
    return (pixels + RASTER_TILE_SIZE - 1) >> RASTER_TILE_BITS;
}
