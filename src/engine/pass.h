/* engine/pass.h: a run of draws to one framebuffer.
 *
 * Their pieces gather in geometry tasks, each submitted as soon as it is full, so shading and binning overlap with
 * recording. One last task draws the tiles. It owns the pass's memory, and everything that the fragment stage uses. */
#pragma once

#include "engine/piece.h"

typedef struct engine_geometry_job engine_geometry_job;
typedef struct engine_known_pipeline engine_known_pipeline;

/* Consecutive pieces, for one thread. */
struct engine_geometry_job {
    engine_piece *first, *last;
    engine_chunk_link chunks; /* what binning gave, in order */
    engine_geometry_job *next;
};

enum { ENGINE_KNOWN_PIPELINES = 128 };

struct engine_pass {
    engine_task *tiles;
    engine_task *geometry; /* the one being filled, or NULL */

    bool has_framebuffer; /* not while every draw has been discarded before the rasteriser */
    engine_framebuffer attachments;
    raster_framebuffer framebuffer;
    raster_plan *plan;

    engine_geometry_job *first_job, **job_link;
    uint64_t geometry_ns;                                /* a guess at what all the pieces cost */
    uint64_t began_ns, looked_ns, next_look_geometry_ns; /* for seeing now and then whether other threads are idle */
    engine_counters *counters;
    engine_known_pipeline *known_pipelines[ENGINE_KNOWN_PIPELINES];
    size_t fresh_attachment_bytes;   /* left out of the task's until the pass ends, since ending it early frees none */
    _Atomic size_t unforeseen_bytes; /* by which its chunks have outgrown what their counts of primitives suggest */
};

/* engine/pass_tiles.c: the last task, whose data is an engine_pass of zeros. NULL when memory runs out. */
engine_task *engine_create_tiles_task(engine_queue *queue);

/* Gives the open pass, with a geometry task, beginning either if need be. NULL when memory runs out. */
engine_pass *engine_pass_open(engine_queue *queue);
void engine_pass_attach(engine_pass *pass, const engine_framebuffer *framebuffer);

/* Copies the piece. Returns false if that left the pass without a geometry task, or ended it. */
bool engine_pass_add_piece(engine_queue *queue, const engine_piece *piece);
bool engine_pass_has_open_pieces(const engine_pass *pass);

/* Has the open geometry task, which has pieces, run them and those to come one after another. That resolves a hazard
 * between small draws for less than a task costs. Returns false if it has too many for that. */
bool engine_pass_keep_in_order(engine_pass *pass);

/* Both do nothing if nothing is open. */
void engine_pass_submit_geometry(engine_queue *queue);
void engine_pass_end(engine_queue *queue);

/* What of the open pass must be submitted before the resource can be accessed so. */
typedef enum { ENGINE_NO_CONFLICT, ENGINE_GEOMETRY_CONFLICT, ENGINE_TILES_CONFLICT } engine_conflict;

engine_conflict engine_pass_conflict(const engine_queue *queue, const engine_resource *resource, uint32_t access);
void engine_pass_resolve(engine_queue *queue, engine_conflict conflict);

static inline void engine_pass_make_way(engine_queue *queue, const engine_resource *resource, uint32_t access) {
    if (queue->pass)
        engine_pass_resolve(queue, engine_pass_conflict(queue, resource, access));
}
