/* engine/piece.h: a recorded draw, and the pieces that it is cut into. One thread takes a piece through the geometry
 * stages, transform feedback and binning. All of this lives in the memory of the pass. */
#pragma once

#include "engine/assembly.h"
#include "engine/binner.h"
#include "engine/feedback.h"
#include "kernel/group.h"
#include "kernel/vertex.h"
#include "raster/raster.h"

typedef struct {
    const jit_code *code;
    ir_stage_info info;
    uint32_t record_bytes;
    bool has_side_effects, uses_streams;

    /* Of the mesh and control stages. */
    ir_slot_set record_slots, per_primitive_slots;
    kernel_group_shape group_shape;
    kernel_group_outputs group_outputs;
} engine_stage_code;

/* The compiled stages. */
typedef struct {
    raster_pipeline *raster;                            /* NULL if the rasteriser discards */
    const engine_stage_code *stages[IR_STAGE_FRAGMENT]; /* NULL where absent */
    ir_stage last_stage;
    uint32_t amplification; /* the most primitives that come of one, leaving tessellation aside */
    bool mixes_instances;
    bool wants_ids; /* some stage reads the ids that primitives are given when they are assembled */
} engine_pipeline;

/* The outputs of a draw's task groups, or one header that stands for the whole draw. */
typedef struct {
    uint8_t *bytes;
    uint32_t stride_bytes;
    uint32_t first_x; /* added to the ids of the mesh groups */
} engine_mesh_tasks;

typedef struct {
    uint32_t task, group;
} engine_mesh_cursor;

static inline const kernel_task_header *engine_task_header(const engine_mesh_tasks *tasks, size_t task) {
    return (const kernel_task_header *)(tasks->bytes + task * tasks->stride_bytes);
}

uint32_t engine_count_meshes(const kernel_task_header *task);

/* Everything but the call's own numbers. Consecutive draws share what did not change. */
typedef struct {
    const engine_pipeline *pipeline;
    const kernel_attribute *attributes;
    const kernel_resources *resources[IR_STAGE_FRAGMENT];
    const float *default_levels;
    const engine_capture *capture; /* or NULL, like the next */
    engine_counters *counters;
    kernel_watch watch;
    raster_draw raster; /* with no pipeline if the rasteriser discards */
} engine_draw_state;

struct engine_recorded_draw {
    const engine_draw_state *state;
    engine_elements elements;
    engine_mesh_tasks tasks;
    uint32_t first_vertex;
    uint32_t base_vertex, base_instance, draw_id;
    uint32_t *stipple_counter; /* as in a raster_batch. The pieces of a draw that has one run one after another */
};

/* Whether so many of the draw's primitives are few and plain enough to share a batch with those of other draws. */
static inline bool engine_can_join(const engine_recorded_draw *draw, uint64_t count) {
    const engine_draw_state *state = draw->state;
    return count <= ENGINE_MAX_JOINING_PRIMITIVES && state->pipeline->last_stage == IR_STAGE_VERTEX &&
           state->raster.pipeline && !state->capture && draw->elements.corner_count <= 3;
}

/* Whether they can be in one batch. One raster pipeline means one layout of records and one number of corners. */
static inline bool engine_draws_are_alike(const engine_recorded_draw *a, const engine_recorded_draw *b) {
    if (a->elements.first_vertex_provokes != b->elements.first_vertex_provokes ||
        engine_topology_has_flags(a->elements.topology) != engine_topology_has_flags(b->elements.topology))
        return false;
    return a->state == b->state || (a->state->pipeline->wants_ids == b->state->pipeline->wants_ids &&
                                    memcmp(&a->state->raster, &b->state->raster, sizeof(raster_draw)) == 0);
}

typedef struct engine_piece engine_piece;

/* The same primitives of one or more instances. */
struct engine_piece {
    const engine_recorded_draw *draw;
    union {
        engine_cursor cursor;
        engine_mesh_cursor mesh_cursor;
    };
    uint32_t primitive_count; /* or of patches or meshes */
    uint32_t first_instance, instance_count;
    union {
        uint32_t turn;          /* if the draw captures: its place among the pieces of its task that do */
        uint32_t amplification; /* otherwise: as it was guessed when the piece was recorded */
    };
    engine_piece *next; /* in its job */
};

/* A piece at work. */
typedef struct {
    engine_piece *piece;
    const engine_draw_state *state;
    engine_worker *worker;
    engine_binner *binner;
    _Atomic uint32_t *turn;
    bool has_passed_turn;
    bool captures_in_place;         /* the vertex kernel writes the feedback buffers itself */
    engine_reservation reservation; /* if the turn was passed before shading */
    uint32_t pending_batches;       /* not zero while some stage has more to hand on after the batch in hand */
} engine_piece_run;

/* Returns false when memory runs out. */
bool engine_run_piece(engine_piece_run *run);

/* The most primitives, of all instances together, that a piece may have. */
uint32_t engine_piece_limit(const engine_draw_state *state, const engine_elements *elements, uint32_t amplification);

/* About how many primitives come out for one that goes in. With a control shader, recent patches are the guide. */
uint32_t engine_amplification(const engine_queue *queue, const engine_draw_state *state);
void engine_note_patch_yield(engine_queue *queue, uint32_t primitives);
