/* engine/stages.h: what the geometry stages of a piece hand to one another. Functions that return false have run out
 * of memory, or found the draw abandoned. */
#pragma once

#include "engine/piece.h"
#include "engine/vertex_list.h"
#include "engine/worker.h"
#include "util/profile.h"

bool engine_run_vertex_stage(engine_piece_run *run, engine_shaded *out);

/* For a piece that engine_can_join: shades it straight into the binner's batch. */
bool engine_run_joining_piece(engine_piece_run *run);

/* These hand on what they make, in one batch or several. */
bool engine_run_tessellation_stage(engine_piece_run *run, const engine_shaded *in);
bool engine_run_geometry_stage(engine_piece_run *run, const engine_shaded *in);
bool engine_run_mesh_stage(engine_piece_run *run);

/* Gives what `stage` made to whatever comes next. */
bool engine_run_after(engine_piece_run *run, ir_stage stage, const engine_shaded *shaded);

/* The most primitives that the geometry shader may be given at once. */
uint32_t engine_geometry_batch_limit(const engine_draw_state *state);

/* Asked after running a kernel, whose outputs are unwritten if so. */
static inline bool engine_is_abandoned(const engine_piece_run *run) {
    return kernel_is_abandoned(&run->state->watch);
}

static inline void engine_count(const engine_piece_run *run, engine_query_kind statistic, uint64_t count) {
    _Atomic uint64_t *total = engine_find_total(run->state->counters, statistic);
    if (total)
        *total += count;
}

/* Room in a worker's area for `count` vertices of the stage. */
bool engine_make_room_for_vertices(engine_piece_run *run, ir_stage stage, engine_area area, uint32_t count,
                                   engine_shaded *out);
kernel_outputs engine_outputs_from(const engine_piece_run *run, const engine_shaded *shaded, size_t first_vertex);

/* Likewise for primitives of out->corner_count corners, with ids if they are wanted. */
bool engine_make_room_for_primitives(engine_piece_run *run, engine_area area, uint32_t count, engine_primitives *out);

/* Where the vertex stage is the last, the count of primitives is known before shading, so no piece need wait for
 * another's shader. If it can, this points the outputs straight into the feedback buffers. */
void engine_reserve_early(engine_piece_run *run, engine_shaded *shaded);

/* Makes what lies just past the primitives harmless to read. */
void engine_pad_primitives(const engine_primitives *primitives);

/* Adds what leaves the last stage to the draw's counters, which it has. */
void engine_count_primitives(const engine_piece_run *run, const engine_shaded *shaded, const engine_primitives *streams,
                             uint32_t stream_count);

/* The end of the geometry stages: counts, captures and bins the primitives of each stream. */
bool engine_deliver(engine_piece_run *run, const engine_shaded *shaded, const engine_primitives *streams,
                    uint32_t stream_count);

/* As jit_run, for the code of `stage`. */
static inline void engine_run_stage(ir_stage stage, const jit_code *code, const void *first, void *second) {
    UTIL_CHARGE_TO_PART(stage);
    jit_run(code, first, second);
}
