/* engine/binner.h: takes the primitives of one job's pieces to the rasteriser. Small draws that differ only before it,
 * as in their matrices, are joined into one batch, and so fill the lanes of set-up and shading together.
 * Functions that return false have run out of memory. */
#pragma once

#include "engine/task.h"
#include "raster/raster.h"

typedef struct engine_chunk_link {
    raster_chunk *chunk; /* or NULL */
    struct engine_chunk_link *next;
} engine_chunk_link;

typedef struct engine_joined_batch engine_joined_batch;

typedef struct {
    engine_worker *worker;
    engine_task *pass;
    const raster_framebuffer *framebuffer;
    engine_chunk_link *last_link; /* at first the empty head of the job's list */

    const raster_draw *held_draw; /* of the primitives that are held back, or NULL */
    raster_batch held;
    engine_joined_batch *joined;
} engine_binner;

/* `next_draw` is that of the primitives to come, or NULL; it tells whether these are worth holding back. */
bool engine_bin(engine_binner *binner, const raster_draw *draw, const raster_batch *batch,
                const raster_draw *next_draw);
bool engine_flush_binner(engine_binner *binner);
