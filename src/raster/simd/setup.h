/* raster/simd/setup.h: what the steps of raster_bin share while they work on one batch.
 *
 * Every vertex is projected once. Points, lines and triangles then each become a kernel_primitive, which says how
 * values vary, and a raster_shape, which says what is covered; and they are entered in the bins of the tiles that they
 * touch. */
#pragma once

#include "raster/worker.h"
#include "util/simd.h"

/* Positions stay within this band, in pixels, so that edge functions fit 32 bits within a tile. */
enum { RASTER_GUARD_LOW = -4096, RASTER_GUARD_HIGH = RASTER_MAX_SIZE + 4096 };

/* A vertex that is outside a plane has RASTER_NEEDS_CLIPPING for x, and for y a bit for each such plane. */
typedef struct {
    int32_t x, y; /* subpixels */
    float z, inverse_w;
} raster_window_vertex;
#define RASTER_NEEDS_CLIPPING INT32_MIN

typedef enum {
    RASTER_PLANE_LEFT,
    RASTER_PLANE_RIGHT,
    RASTER_PLANE_BOTTOM,
    RASTER_PLANE_TOP,
    RASTER_PLANE_NEAR,
    RASTER_PLANE_FAR,
    RASTER_PLANE_EYE, /* w > 0, which the others leave open when depth is clamped */
    RASTER_PLANE_USER,
    RASTER_PLANE_COUNT = RASTER_PLANE_USER + IR_MAX_CLIP_DISTANCES,
} raster_plane;

typedef struct {
    raster_entry entry;
    uint32_t run;
} raster_unsorted_entry;

enum { RASTER_MAX_CLIPPED_VERTICES = 256 }; /* kept at a time */
#define RASTER_NO_FIELD UINT32_MAX

typedef struct {
    raster_worker *worker;
    const raster_draw *draw;
    const raster_batch *batch;
    const raster_state *state;
    const raster_pipeline_key *key;
    raster_allocator allocator;
    raster_chunk *chunk, *last_chunk;
    util_rect framebuffer_bounds;

    /* From normalised device coordinates to subpixels and depth. */
    float scale[3], offset[3];
    float low[2], high[2]; /* the normalised x and y beyond which a vertex is clipped */
    float min_depth, max_depth;
    uint32_t planes;          /* a bit for each raster_plane in force */
    util_rect bounds;         /* pixels that may be drawn */
    util_rect polygon_bounds; /* and those of them in the viewport, for what is not clipped to it */
    uint32_t tiles_across, tiles_per_layer, layers;
    uint32_t point_size_field, layer_field, edge_flag_field; /* byte offsets in a vertex record, or RASTER_NO_FIELD */
    uint32_t cull_distances;                                 /* a bit for each that is written */
    uint32_t stipple_counter;
    uint32_t hard_edges; /* of the smooth triangle in hand: bit c for the one from corner c */

    raster_window_vertex *window; /* the batch's vertices, and after them those that clipping makes */
    float (*weights)[4];          /* for the latter, how much of vertices 1 and 2 they are made of */
    uint8_t *primitives;
    raster_shape *shapes;
    raster_unsorted_entry *entries;
    raster_run *runs;
    uint32_t *run_of_tile; /* plus one; all zero between batches */
    uint32_t primitive_bytes, shape_count, entry_count, run_count;
    uint32_t packed_bin_bytes; /* of the batch's earlier chunks */
    uint32_t end;              /* the first primitive that is left for another call */
    util_rect touched;
    uint64_t pixels;
    simd_f32 small_pixels, small_quad_lanes; /* about what those not in spans take, in either packing; to be summed */
} raster_setup;

static inline uint32_t raster_field(const raster_setup *setup, uint32_t slot) {
    const ir_slot_set *slots = &setup->key->kernel.slots;
    return ir_slot_set_has(slots, slot) ? 4 * ir_slot_set_rank(slots, slot) : RASTER_NO_FIELD;
}

static inline float raster_read_field(const raster_setup *setup, uint32_t vertex, uint32_t field) {
    const uint8_t *record = (const uint8_t *)setup->batch->records + (size_t)vertex * setup->batch->record_bytes;
    return *(const float *)(record + field);
}

/* The first tile of the layer that a vertex names. One that does not exist is taken for layer 0. */
static inline uint32_t raster_layer_tile(const raster_setup *setup, uint32_t vertex) {
    if (UTIL_LIKELY(setup->layer_field == RASTER_NO_FIELD))
        return 0;
    uint32_t layer = util_float_bits(raster_read_field(setup, vertex, setup->layer_field));
    return layer < setup->layers ? layer * setup->tiles_per_layer : 0;
}

/* Whether front faces have a negative area in the window. Clip control flips the picture but not the faces. */
static inline bool raster_front_is_negative(const raster_state *state) {
    return state->front_is_clockwise != state->origin_upper_left;
}

static inline uint32_t raster_bin_bytes(const raster_setup *setup) {
    return setup->packed_bin_bytes + setup->entry_count * (uint32_t)sizeof(raster_entry) +
           setup->shape_count * (uint32_t)sizeof(raster_shape);
}

/* Whether set-up ends before this primitive, of which no part has been binned. */
static inline bool raster_stops_before(raster_setup *setup, uint32_t primitive) {
    enum { MOST_BIN_BYTES = 3 << 19 };
    if (UTIL_UNLIKELY(raster_bin_bytes(setup) > MOST_BIN_BYTES))
        setup->end = UTIL_MIN(setup->end, primitive);
    return primitive >= setup->end;
}

/* The first pixel whose centre is at or beyond a position. Works on lanes too. */
#define RASTER_PIXEL_FROM(subpixels) (((subpixels) + (RASTER_SUBPIXELS - 1)) >> RASTER_SUBPIXEL_BITS)

/* project.c */
void raster_project(raster_setup *setup, uint32_t first_vertex, uint32_t end_vertex) SIMD_VARIANT(raster_project);
/* For what clipping has made. Both arrays are padded to a multiple of SIMD_LANES. */
void raster_project_clipped(const raster_setup *setup, const float (*positions)[4], uint32_t count,
                            raster_window_vertex *window) SIMD_VARIANT(raster_project_clipped);
/* Whether one cull distance is negative at all the corners. */
bool raster_is_culled_by_distance(const raster_setup *setup, const uint32_t *corners, uint32_t count)
    SIMD_VARIANT(raster_is_culled_by_distance);

/* clip.c */
enum { RASTER_MAX_POLYGON = 24 }; /* three corners and one for each plane, padded */

typedef struct {
    raster_window_vertex window[RASTER_MAX_POLYGON];
    float weights[RASTER_MAX_POLYGON][2];
    uint32_t hidden_edges; /* bit n for the edge from vertex n */
    uint32_t count;        /* 0 if nothing is left */
} raster_polygon;

/* Of a line's two vertices, or a triangle's three. */
void raster_clip(const raster_setup *setup, const uint32_t *corners, uint32_t count, uint32_t hidden_edges,
                 raster_polygon *polygon) SIMD_VARIANT(raster_clip);

/* smooth.c */
void raster_fill_smooth_polygon(raster_setup *setup, uint32_t primitive, const raster_polygon *polygon)
    SIMD_VARIANT(raster_fill_smooth_polygon);

/* The primitive that an edge or a corner belongs to. */
typedef struct {
    uint32_t primitive;
    uint32_t corners[3]; /* the provoking one first */
    bool is_back;
    float depth_offset;
} raster_source;

/* Lines that wait to be set up together. It starts zeroed. */
typedef struct {
    raster_window_vertex ends[2][SIMD_LANES];
    float weights[2][2][SIMD_LANES]; /* by end, then vertex 1 or 2 */
    uint32_t corners[3][SIMD_LANES], primitives[SIMD_LANES];
    float depth_offsets[SIMD_LANES];
    uint32_t back_faces, stipple_restarts; /* a bit for each line */
    uint32_t count;
} raster_line_list;

/* With the next line to be added. */
static inline void raster_restart_stipple(raster_line_list *list) {
    list->stipple_restarts |= 1u << list->count;
}

/* triangle.c, line.c, point.c, outline.c */
void raster_setup_triangles(raster_setup *setup) SIMD_VARIANT(raster_setup_triangles);
void raster_setup_lines(raster_setup *setup) SIMD_VARIANT(raster_setup_lines);
void raster_setup_points(raster_setup *setup) SIMD_VARIANT(raster_setup_points);
void raster_setup_outlines(raster_setup *setup) SIMD_VARIANT(raster_setup_outlines);
void raster_fill_polygon(raster_setup *setup, uint32_t primitive, const raster_polygon *polygon)
    SIMD_VARIANT(raster_fill_polygon);
void raster_add_edge(raster_setup *setup, raster_line_list *list, const raster_source *source,
                     const raster_polygon *polygon, uint32_t from) SIMD_VARIANT(raster_add_edge);
void raster_set_up_line_list(raster_setup *setup, raster_line_list *list) SIMD_VARIANT(raster_set_up_line_list);
void raster_setup_corner(raster_setup *setup, const raster_source *source, const raster_polygon *polygon, uint32_t at)
    SIMD_VARIANT(raster_setup_corner);
/* Polygon offset (GL 4.6 §14.6.5). */
simd_f32 raster_depth_offset(const raster_setup *setup, simd_f32 z_dx, simd_f32 z_dy, simd_f32 largest_z)
    SIMD_VARIANT(raster_depth_offset);

/* bin.c */

/* Makes room for a group of primitives, their shapes and their windows. */
void raster_reserve_group(raster_setup *setup) SIMD_VARIANT(raster_reserve_group);
/* For a stored shape that spans several tiles. */
void raster_bin_across_tiles(raster_setup *setup, raster_entry entry, uint32_t layer_tile)
    SIMD_VARIANT(raster_bin_across_tiles);
/* Moves what has been binned into a chunk, after any that the batch has made before. */
void raster_pack_chunk(raster_setup *setup) SIMD_VARIANT(raster_pack_chunk);

/* batch.c */
raster_chunk *raster_bin_batch(raster_worker *worker, const raster_framebuffer *framebuffer, const raster_draw *draw,
                               raster_batch *batch, raster_allocator allocator) SIMD_VARIANT(raster_bin_batch);

/* There is room for it. */
UTIL_INLINE void raster_bin_in_tile(raster_setup *setup, raster_entry entry, uint32_t tile) {
    uint32_t run = setup->run_of_tile[tile];
    if (UTIL_UNLIKELY(!run)) {
        setup->runs[setup->run_count] = (raster_run){.tile = tile};
        run = setup->run_of_tile[tile] = ++setup->run_count;
    }
    setup->runs[run - 1].count++;
    setup->entries[setup->entry_count++] = (raster_unsorted_entry){entry, run - 1};
}
