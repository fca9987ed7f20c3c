/* engine/binner.h: takes the primitives of one job's pieces to the rasteriser. Small draws that differ only before it,
 * as in their matrices, are joined into one batch, and so fill the lanes of set-up and shading together.
 * Functions that return false have run out of memory. */
#pragma once

#include "engine/memory.h"
#include "engine/task.h"
#include "engine/vertex_list.h"
#include "kernel/outputs.h"
#include "raster/raster.h"

typedef struct engine_recorded_draw engine_recorded_draw;

typedef struct {
    kernel_outputs vertices;
    uint32_t vertex_count, record_bytes;
    engine_primitives primitives;
    bool is_in_order; /* each primitive's vertices follow those of the one before */
} engine_shaded;

typedef struct engine_postponed engine_postponed;

/* It has a chunk, or geometry that is to give some later, or neither. */
typedef struct engine_chunk_link {
    raster_chunk *chunk;
    engine_postponed *postponed;
    struct engine_chunk_link *next;
} engine_chunk_link;

typedef struct engine_joined_arrays engine_joined_arrays;

typedef struct {
    engine_worker *worker;
    engine_task *pass;
    const raster_framebuffer *framebuffer;
    engine_chunk_link *last_link; /* at first the empty head of the job's list */
    engine_region *own_memory;    /* for the chunks, or NULL if they go in the pass's */
    size_t allocated_bytes;       /* since it began on the latest chunk */

    const engine_recorded_draw *joined_draw; /* the first of those that are being joined, or NULL */
    engine_joined_arrays *arrays;
    engine_shaded joined;
} engine_binner;

bool engine_bin(engine_binner *binner, const engine_recorded_draw *draw, const engine_shaded *shaded,
                const engine_primitives *primitives);

/* Gives it the next place in the order of drawing. */
bool engine_bin_later(engine_binner *binner, engine_postponed *geometry);

enum { ENGINE_MAX_JOINING_PRIMITIVES = 256 };

/* Points `room` and `list` at the end of the joined batch, for up to `count` points, lines or triangles to be assembled
 * and shaded there. engine_join then adds what `room` has come to hold. */
bool engine_find_room_to_join(engine_binner *binner, const engine_recorded_draw *draw, uint32_t count,
                              engine_shaded *room, engine_vertex_list *list);

static inline void engine_join(engine_binner *binner, const engine_shaded *room) {
    binner->joined.vertex_count += room->vertex_count;
    binner->joined.primitives.count += room->primitives.count;
}

bool engine_flush_binner(engine_binner *binner);
