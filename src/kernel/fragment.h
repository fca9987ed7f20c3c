/* kernel/fragment.h: the kernel that shades a list of fragments within one tile, and the memory that it shares with
 * raster/: the tile, the list, and the primitives' records. */
#pragma once

#include "kernel/cache.h"
#include "kernel/resources.h"

/* A tile is planes of one dword per pixel: for depth, for stencil and for each word of each colour, a plane per sample.
 * Pixels go quad by quad, in rows of quads, so that a quad or a run of quads is one vector. Depth is the stored
 * integer, or the bits of a float that is not negative: either way it compares as an integer. */
enum {
    KERNEL_TILE_SIZE = 64,
    KERNEL_QUAD_ROW_PIXELS = 2 * KERNEL_TILE_SIZE,
    /* Vectors may run past the last row. The odd size also keeps the planes out of each other's cache sets. */
    KERNEL_PLANE_PIXELS = KERNEL_TILE_SIZE * KERNEL_TILE_SIZE + KERNEL_QUAD_ROW_PIXELS + 16,
    KERNEL_PLANE_BYTES = KERNEL_PLANE_PIXELS * 4,
    /* These count in groups of a plane per sample. */
    KERNEL_DEPTH_PLANES = 0,
    KERNEL_STENCIL_PLANES = 1,
    KERNEL_COLOR_PLANES = 2,
};

/* A fragment is one dword: from the lowest bit, a bit for each covered sample, x, y, and the pixel's place in a plane.
 * With 16 samples there is no room for x and y, and they are worked out from the place. */
enum { KERNEL_FRAGMENT_X_SHIFT = 8, KERNEL_FRAGMENT_Y_SHIFT = 14, KERNEL_FRAGMENT_PIXEL_SHIFT = 20 };

static inline uint32_t kernel_coverage_bits(uint32_t samples) {
    return (1u << samples) - 1;
}

/* What a batch of fragments is made of. No sample is covered twice in a batch that reads the tile. */
typedef enum {
    KERNEL_PIXELS,     /* any pixels of any primitives, all covered; the last may be repeated to fill the batch */
    KERNEL_QUADS,      /* any quads of any primitives */
    KERNEL_SPANS,      /* four quads side by side; one primitive for the whole list */
    KERNEL_WIDE_SPANS, /* eight, in twice the lanes, which hide the latency of a short shader's fetches and divisions */
    KERNEL_PACKING_COUNT,
} kernel_packing;

enum { KERNEL_WIDE_LANES = 2 * KERNEL_LANES };

static inline bool kernel_packs_spans(kernel_packing packing) {
    return packing == KERNEL_SPANS || packing == KERNEL_WIDE_SPANS;
}

static inline uint32_t kernel_packing_lanes(kernel_packing packing) {
    return packing == KERNEL_WIDE_SPANS ? KERNEL_WIDE_LANES : KERNEL_LANES;
}

/* How values vary over a primitive. Each is a plane: its value at the origin, plus its slopes times the distance from
 * there. "Nearness" is the origin's w over a fragment's, so it starts at 1. The weights are those of vertices 1 and 2
 * of the primitive before clipping, times the nearness; so clipping never needs to interpolate varyings. A point's
 * weights are its point coordinate, and a smooth line's second is the distance from it. It is written in rows of 16
 * bytes, and ends after the last row that a pipeline needs. */
typedef struct {
    float z, z_dx, z_dy;
    float inverse_w; /* at the origin */

    float x, y;                /* the origin, in pixels from the centre of pixel (0, 0) */
    uint16_t vertex0, is_back; /* vertex 0 provokes */
    uint16_t vertex1, vertex2;

    float nearness_dx, nearness_dy;
    float weight1, weight2;

    float weight1_dx, weight1_dy, weight2_dx, weight2_dy;

    float w1, w2; /* of the vertices, over the origin's: they turn the weights into screen-linear ones */
    uint32_t id;
    float radius; /* half a point's size or a line's width. A corner's is negative if t runs downward */
    /* In its place, a smooth triangle has a bit for each edge that does not fade, being inside a polygon. */
} kernel_primitive;

enum { KERNEL_DEPTH_ROWS = 2, KERNEL_SHADING_ROWS = 4, KERNEL_ALL_ROWS = 5, KERNEL_ROW_BYTES = 16 };

typedef struct {
    format_layout layout; /* no format if it is neither read nor written */
    kernel_blend blend;
    uint16_t planes;
} kernel_color_target;

typedef struct {
    uint8_t packing;
    uint8_t samples;
    uint8_t primitive_size;
    uint8_t depth_bits; /* 16, 24, or 32 for a float */
    bool multisample;   /* samples have positions of their own */
    bool per_sample;    /* it is run once for each sample */
    bool rejects;       /* it may reject samples, so it is the one to count them */
    bool tests_early;   /* `tests` come before the shader */
    bool alpha_to_coverage, alpha_to_one;
    bool antialias; /* points and lines fade at their rims; with multisampling, points are round */
    bool broadcasts_color;
    bool last_vertex_provokes;  /* set only for a shader that numbers the vertices */
    kernel_depth_stencil tests; /* those that raster/ leaves to the kernel */
    kernel_color_target color[IR_MAX_DRAW_BUFFERS];
    ir_slot_set slots; /* what a vertex record holds */
    kernel_shader_key shader;
} kernel_fragment_key;

/* The kernel's first parameter. The second is a counter of samples passed for each lane, which it adds to if it
 * rejects.
 */
typedef struct {
    const uint32_t *fragments;
    const uint32_t *primitive_offsets; /* a byte offset into `primitives` for each fragment; not read for spans */
    const uint8_t *primitives;
    const uint8_t *vertices;
    uint8_t *tile;
    const kernel_resources *resources;
    const float (*sample_offsets)[2]; /* from the pixel's centre */
    uint32_t count;                   /* whole batches, and not zero */
    uint32_t sample;                  /* when run per sample */
    float tile_x, tile_y;
    float framebuffer_height;
    float min_depth, max_depth;
    uint32_t stencil_reference[2], stencil_read_mask[2], stencil_write_mask[2];
    float blend_constant[4];
} kernel_fragment_job;

static inline size_t kernel_fragment_key_bytes(const kernel_fragment_key *key) {
    return offsetof(kernel_fragment_key, shader) + kernel_shader_key_bytes(&key->shader);
}

/* What a depth in [0, 1] is multiplied by before it is rounded to a fixed-point format. */
static inline float kernel_depth_scale(uint32_t depth_bits) {
    return (float)((UINT64_C(1) << depth_bits) - 1);
}

static inline bool kernel_stencil_writes(const kernel_depth_stencil *tests) {
    bool writes = false;
    for (int face = 0; face < 2; face++)
        writes |= tests->stencil[face].on_fail || tests->stencil[face].on_depth_fail || tests->stencil[face].on_pass;
    return writes;
}

/* `shader` is NULL if there is nothing to do but test. */
kernel *kernel_get_fragment(const kernel_fragment_key *key, const ir_linked_shader *shader);
