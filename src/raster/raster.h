/* raster/raster.h: from shaded primitives to pixels, in two parallel phases that the engine schedules.
 *
 * 1. raster_bin clips, culls and sets up one batch of primitives and sorts them into tiles, giving a chunk.
 * 2. Once a pass's chunks are all there, raster_plan_create lists them by tile, and raster_render_tile draws one tile.
 *
 * A tile takes its primitives in the order of the chunks and one worker draws it, so blending is ordered without
 * locks. This layer starts no threads. Callers have set the floating-point mode. */
#pragma once

#include "kernel/resources.h"
#include "raster/state.h"

enum { RASTER_TILE_SIZE = 64, RASTER_MAX_BATCH_PRIMITIVES = 8192, RASTER_MAX_BATCH_VERTICES = 32768 };

/* What memory leaves out of a tile of a surface. All zero if it holds every sample of every pixel. */
typedef struct {
    bool is_clear; /* everything: each sample is the clear value */
    uint32_t
        agreeing_rows; /* a bit for each row of quads that has only its first sample stored, the others being equal */
} raster_tile_state;

/* Rows go upward, start on 32 bytes and are padded to 8 pixels; the height is padded to 2. Each sample has a plane.
 * Colour has 1, 2, 4, 8 or 16 bytes a pixel; depth is a 16- or 24-bit UNORM at bit 0, or a float; stencil a byte.
 */
typedef struct {
    uint8_t *pixels; /* NULL where nothing is attached */
    format_layout layout;
    uint32_t width, height; /* at least the framebuffer's */
    uint32_t row_bytes;
    size_t layer_bytes, sample_bytes;
    raster_tile_state *tile_states; /* by layer, row and column of this surface; or NULL if all are stored */
    bool compresses;                /* rows whose samples agree may be stored once */
    uint32_t clear_words[4];
} raster_surface;

typedef struct {
    uint32_t width, height, layers;
    uint32_t samples; /* 1, 2, 4, 8 or 16 */
    raster_surface color[IR_MAX_DRAW_BUFFERS], depth, stencil;
} raster_framebuffer;

/* The fragment kernels for one combination of shader, formats and state; compiled when a tile first needs them. */
typedef struct raster_pipeline raster_pipeline;

typedef struct {
    const raster_framebuffer *framebuffer; /* only its formats and sample count matter */
    const raster_state *state;
    ir_linked_shader *fragment_shader; /* or NULL */
    const kernel_shader_key *shader_key;
    const ir_slot_set *written; /* the outputs of the last geometry stage */
    uint32_t primitive_size;    /* 1, 2 or 3 vertices */
    bool counts_invocations;    /* then no invocation is saved, as if the shader had side effects */
} raster_pipeline_desc;

/* A cached look-up that gives a reference; NULL when memory runs out. */
raster_pipeline *raster_pipeline_get(const raster_pipeline_desc *desc);
/* The cache keeps shaders, and so their code, alive. Emptying it costs a live shader no compiling. */
void raster_pipeline_empty_cache(void);
raster_pipeline *raster_pipeline_ref(raster_pipeline *pipeline);
void raster_pipeline_unref(raster_pipeline *pipeline); /* takes NULL */

/* The slots that a batch's vertex records hold, in order of rank. The position is among them only if a shader reads it.
 */
const ir_slot_set *raster_pipeline_slots(const raster_pipeline *pipeline);

/* It and all that it points to stay unchanged until the pass's tiles are drawn. */
typedef struct {
    raster_pipeline *pipeline;
    const raster_state *state;
    const kernel_resources *resources;
    _Atomic uint64_t *samples_passed, *invocations; /* or NULL */
    uint64_t tag;                                   /* see util/profile.h */
} raster_draw;

/* What every geometry stage hands over. It is copied, so it can live in a worker's scratch memory. */
typedef struct {
    const float (*positions)[4]; /* clip space; 8 more can be read */
    const void *records;
    uint32_t record_bytes; /* between records: a multiple of 4, and at least the pipeline's slots */
    uint32_t vertex_count;
    /* corners[c][p] is vertex c of primitive p; 8 more can be read. A triangle is rotated so
     * that its provoking vertex is corner 0; a line keeps its direction. */
    const uint32_t *corners[3];
    uint32_t primitive_count;
    bool line_end_provokes;
    uint32_t first_primitive_id;
    const uint32_t *primitive_ids; /* NULL if they count up from first_primitive_id */
    /* Per primitive, or NULL for all zero. Triangles: bit c hides the edge from corner c, which lies inside a polygon.
     * Lines: bit 0 says that it continues a strip, and with that the stipple. */
    const uint8_t *flags;
    uint32_t stipple_counter; /* where a strip that goes on from earlier primitives has got to */
} raster_batch;

/* Scratch memory for one thread, grown on demand. */
typedef struct raster_worker raster_worker;
raster_worker *raster_worker_create(void);
void raster_worker_destroy(raster_worker *worker);

typedef struct raster_chunk raster_chunk;

/* Gives memory aligned to 32 that lasts until the pass's tiles are drawn, or NULL. */
typedef struct {
    void *(*allocate)(void *owner, size_t size);
    void *owner;
} raster_allocator;

/* Takes primitives from the front of `batch`: RASTER_MAX_BATCH_PRIMITIVES, or fewer if their bins come to a megabyte or
 * two. `*chunk` is NULL if none of those is left to draw. Returns false when memory runs out.
 * Of `framebuffer`, only the size, layers and samples are read. */
bool raster_bin(raster_worker *worker, const raster_framebuffer *framebuffer, const raster_draw *draw,
                raster_batch *batch, raster_allocator allocator, raster_chunk **chunk);

/* About how many pixels the chunk covers, for deciding whether other threads are worth waking. */
uint64_t raster_chunk_pixels(const raster_chunk *chunk);

typedef struct raster_plan raster_plan;

/* `chunks` are in API order, and may include NULLs. NULL when memory runs out. */
raster_plan *raster_plan_create(const raster_framebuffer *framebuffer, raster_chunk *const *chunks, size_t chunk_count);
void raster_plan_destroy(raster_plan *plan);
uint32_t raster_plan_tile_count(const raster_plan *plan); /* only tiles with something to draw */

/* Any tiles may run at once. Returns false when memory runs out. */
bool raster_render_tile(raster_worker *worker, const raster_plan *plan, uint32_t index);
