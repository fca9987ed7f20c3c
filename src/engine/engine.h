/* engine/engine.h: the queue, through which the API layer has work done.
 *
 * A queue belongs to one context, and one thread records into it at a time. Commands take effect in the order recorded:
 * the engine finds the hazards, keeps alive whatever a command uses, and copies what it is given by pointer before
 * returning. Buffers and images may be shared between queues.
 *
 * To follow a draw: draw.c cuts it into pieces, snapshot.c copies its state, pass.c gathers the pieces into tasks,
 * pool.c runs those, piece.c takes one piece through the stages, and binner.c hands the result to raster/. */
#pragma once

#include "util/base.h"

typedef struct engine_queue engine_queue;
typedef struct engine_fence engine_fence;

engine_queue *engine_queue_create(void);
void engine_queue_destroy(engine_queue *queue); /* finishes first */
void engine_flush(engine_queue *queue);         /* what is recorded will complete with no further call */
void engine_finish(engine_queue *queue);

/* Marks the end of a frame for SMALTI_DEBUG=serial. */
void engine_report_frame(void);

/* True, once, if a command was dropped for lack of memory. */
bool engine_take_out_of_memory(engine_queue *queue);

/* True, once, if a draw or dispatch was abandoned because a shader spent its budget (kernel/budget.h). */
bool engine_take_overrun(engine_queue *queue);
/* For a new queue whose work is of no use after that: no later shader gets to run long. */
void engine_stop_at_first_overrun(engine_queue *queue);

/* Later commands see what shaders wrote before, and what they drew. */
void engine_barrier(engine_queue *queue);

/* Flushes. Any thread may wait on the fence, even after the queue is gone. NULL when memory runs out. */
engine_fence *engine_fence_create(engine_queue *queue);
bool engine_fence_wait(engine_fence *fence, uint64_t timeout_ns);
void engine_fence_destroy(engine_fence *fence);

/* Of threads that run jobs, the one that waits included. */
enum { ENGINE_MAX_THREADS = 256 };
uint32_t engine_thread_count(void);
