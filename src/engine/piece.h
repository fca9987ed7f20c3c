/* engine/piece.h: a recorded draw, and the pieces that it is cut into. One thread takes a piece through the geometry
 * stages, transform feedback and binning. All of this lives in the memory of the pass. */
#pragma once

#include "engine/assembly.h"
#include "engine/feedback.h"
#include "kernel/vertex.h"
#include "raster/raster.h"

typedef struct {
    const jit_code *code; /* NULL for a stage that is absent */
    ir_stage_info info;
    uint32_t record_bytes;
    bool reads_primitive_id, has_side_effects, uses_streams;
} engine_stage_code;

/* The compiled geometry stages. */
typedef struct {
    engine_stage_code stages[IR_STAGE_FRAGMENT];
    ir_stage last_stage;
    uint32_t amplification; /* about how many primitives come out for one that goes in */
    bool mixes_instances;
    bool rasterizes_primitive_id; /* the fragment shader reads it, and no stage writes it */
} engine_pipeline;

/* Everything but the call's own numbers. Consecutive draws share what did not change. */
typedef struct {
    const engine_pipeline *pipeline;
    const kernel_attribute *attributes;
    const kernel_resources *resources[IR_STAGE_FRAGMENT];
    const engine_capture *capture; /* or NULL, like the next */
    engine_counters *counters;
    raster_draw raster; /* with no pipeline if the rasteriser discards */
} engine_draw_state;

typedef struct {
    engine_draw_state state;
    engine_elements elements;
    uint32_t first_vertex;
    uint32_t base_vertex, base_instance, draw_id;
} engine_recorded_draw;

typedef struct engine_chunk_link {
    raster_chunk *chunk; /* or NULL */
    struct engine_chunk_link *next;
} engine_chunk_link;

typedef struct engine_piece engine_piece;

/* The same primitives of one or more instances. */
struct engine_piece {
    const engine_recorded_draw *draw;
    engine_cursor cursor;
    uint32_t primitive_count;
    uint32_t first_instance, instance_count;
    uint32_t turn; /* if the draw captures: its place among the pieces of its task that do */
    engine_piece *next;
    engine_chunk_link chunks; /* what binning gave, in order */
};

/* A piece at work. */
typedef struct {
    engine_piece *piece;
    const engine_draw_state *state;
    engine_worker *worker;
    const raster_framebuffer *framebuffer;
    engine_task *pass;
    _Atomic uint32_t *turn;
    bool has_passed_turn;
    engine_chunk_link *last_chunk;
} engine_piece_run;

/* Returns false when memory runs out. */
bool engine_run_piece(engine_piece_run *run);

/* The most primitives, of all instances together, that a piece may have. */
uint32_t engine_piece_limit(const engine_draw_state *state, const engine_elements *elements);
