/* engine/snapshot.h: the state of the latest draw, as copied into the open pass. A draw copies only what changed. */
#pragma once

#include "engine/arrays.h"
#include "engine/pipeline.h"

struct engine_snapshot {
    engine_draw_state state;
    const engine_draw_state *copy; /* of that, in the pass */
    kernel_resources resources[IR_STAGE_COUNT];
    kernel_shader_key keys[IR_STAGE_COUNT];
    kernel_vertex_key vertex_key;
    uint64_t capture_hash; /* of the feedback's layout, or 0 */
    engine_pipeline_traits traits;
    uint32_t used_attributes;
    uint32_t client_attributes, streamed_attributes; /* of those: in the caller's memory, and in streamed buffers */
    uint32_t fleeting;                               /* engine_changes: what was copied for the latest draw alone */
    ir_topology topology;
    bool has_buffer_textures;
    const engine_storage *uploads, *indices; /* which the geometry task is known to use */
};

/* What a snapshot depends on besides the engine_state. */
typedef struct {
    ir_topology topology;
    bool mixes_instances;
    bool is_small; /* so that running it after the draws before it, on the same thread, delays nothing */
    engine_buffer *index_buffer;
    const engine_copied_arrays *copies;
} engine_draw_traits;

/* Notes `changes`, and finds which attributes a draw must copy before it takes the snapshot. */
void engine_note_changes(engine_queue *queue, const engine_state *state, uint32_t changes);

/* Leaves a pass open with a geometry task, both free of hazards for the draw. Returns false when memory runs out. */
bool engine_take_snapshot(engine_queue *queue, const engine_state *state, const engine_draw_traits *traits);
