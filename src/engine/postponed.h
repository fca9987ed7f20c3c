/* engine/postponed.h: patches whose tessellation waits until their pass is being drawn.
 *
 * How much goes into a pass is decided by a guess at what patches will yield, before any control shader has run. When
 * the levels leap, keeping all the triangles would take a hundred times the pass's budget. So a piece that outruns its
 * guess in a full pass keeps just the control shader's outputs, and the tiles task deals with those a few at a time. */
#pragma once

#include "engine/piece.h"

struct engine_postponed {
    engine_piece *piece;
    uint32_t count;
    uint32_t *ids;
    uint8_t *control_outputs;
};

/* Returns false when memory runs out. */
bool engine_run_postponed(engine_binner *binner, const engine_postponed *patches);
