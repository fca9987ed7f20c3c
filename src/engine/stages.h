/* engine/stages.h: what the geometry stages of a piece hand to one another. Functions that return false have run out
 * of memory. */
#pragma once

#include "engine/piece.h"
#include "engine/worker.h"

typedef struct {
    kernel_outputs vertices;
    uint32_t vertex_count, record_bytes;
    engine_primitives primitives;
    bool is_in_order; /* each primitive's vertices follow those of the one before */
} engine_shaded;

bool engine_run_vertex_stage(engine_piece_run *run, engine_shaded *out);
bool engine_run_geometry_stage(engine_piece_run *run, const engine_shaded *in);

/* Room in a worker's area for `count` vertices of the stage. */
bool engine_make_room_for_vertices(engine_piece_run *run, ir_stage stage, engine_area area, uint32_t count,
                                   engine_shaded *out);
uint32_t engine_vertex_bytes(const engine_draw_state *state, ir_stage stage);

/* Makes what lies just past the primitives harmless to read. */
void engine_pad_primitives(const engine_primitives *primitives);

/* The end of the geometry stages: counts, captures and bins the primitives of each stream. */
bool engine_deliver(engine_piece_run *run, const engine_shaded *shaded, const engine_primitives *streams,
                    uint32_t stream_count);
