/* engine/recording.h: one draw on its way into the open pass, whatever its primitives come from.
 * Functions that return false have run out of memory. */
#pragma once

#include "engine/snapshot.h"

typedef struct {
    engine_queue *queue;
    const engine_state *state;
    engine_draw_traits traits;
    engine_recorded_draw draw;
    engine_recorded_draw *recorded; /* its copy in the open pass, or NULL if a snapshot is due */
    engine_copied_arrays copies;
} engine_recording;

void engine_begin_recording(engine_recording *r, engine_queue *queue, const engine_state *state);
bool engine_record_state(engine_recording *r);

/* The pass may end under a long draw, which then takes its snapshot again. */
bool engine_record_piece(engine_recording *r, engine_piece *piece);

/* For `total` primitives, patches or meshes. The state has been recorded. */
uint32_t engine_choose_piece_size(const engine_recording *r, uint64_t total);
