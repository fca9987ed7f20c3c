/* engine/task.h: the unit of queued work, for the engine's own files. A task is a number of jobs that may run at once,
 * on any threads and in the pipeline's floating-point mode. It says what it reads and writes, and starts once the
 * earlier tasks that conflict with it are done.
 *
 * The recording thread creates a task, fills it in and submits it. If memory runs out on the way the task remembers,
 * and submitting drops it and flags the queue, so only a NULL that would be dereferenced needs checking. */
#pragma once

#include "engine/buffer.h"
#include "engine/image.h"
#include "kernel/cache.h"

typedef struct engine_task engine_task;
typedef struct engine_worker engine_worker;

/* Returns false when memory runs out. */
typedef bool engine_job(engine_worker *worker, void *data, uint32_t index);

typedef enum {
    ENGINE_READS = 1 << 0,
    ENGINE_WRITES = 1 << 1,
    ENGINE_SHADER_WRITES = 1 << 2, /* which need no order among draws until a barrier asks for one */
} engine_access;

/* The jobs' data is `data_bytes` of zeros. NULL, with the queue flagged, when memory runs out. */
engine_task *engine_task_create(engine_queue *queue, engine_job *job, size_t data_bytes);
void *engine_task_data(engine_task *task);

/* Aligned to 32 and not zeroed; it lasts as long as the task, like all that follows. NULL when memory runs out. */
void *engine_task_allocate(engine_task *task, size_t size);

/* Takes over the reference and gives the code. A NULL kernel counts as running out of memory. */
const jit_code *engine_task_keep_kernel(engine_task *task, kernel *k);

/* Gives the buffer's first byte. ENGINE_PADDING_BYTES before and after the buffer can be read. */
uint8_t *engine_task_use_buffer(engine_task *task, engine_buffer *buffer, engine_access access);
void engine_task_use_image(engine_task *task, engine_image *image, engine_access access);

/* `cost_ns` is a guess at the time that one thread needs for all the jobs; it decides how many are woken. */
void engine_task_submit(engine_task *task, uint32_t job_count, uint64_t cost_ns);

/* Submits, and works until the task is done, so its jobs may use the caller's memory. Cheap for a small task. */
void engine_task_run(engine_task *task, uint32_t job_count, uint64_t cost_ns);

/* For one job's use; what it held before is lost. Aligned to 64. NULL when memory runs out. */
void *engine_worker_scratch(engine_worker *worker, size_t size);

/* Whether no recorded work conflicts with the calling thread accessing the image itself. */
bool engine_image_is_idle(engine_queue *queue, engine_image *image, engine_access access);

/* False if the render condition says to skip a draw, clear or blit. Ask before creating the task. */
bool engine_condition_passes(engine_queue *queue);

void engine_flag_out_of_memory(engine_queue *queue);

enum { ENGINE_PADDING_BYTES = 64 };
