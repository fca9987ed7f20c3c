/* engine/queue.h: the inside of a queue and of its tasks, for the engine's own files.
 *
 * Most commands become a task at once. Draws gather instead in the open pass (engine/pass.h), which is submitted when
 * it is full or when something conflicts with it. The recording thread frees the tasks that are done. */
#pragma once

#include "engine/memory.h"
#include "engine/query.h"
#include "engine/resource.h"
#include "kernel/budget.h"
#include "kernel/report.h"

typedef struct {
    engine_resource *resource; /* NULL in an empty slot */
    uint32_t access;
} engine_use;

typedef struct engine_kept engine_kept;

enum { ENGINE_INLINE_USES = 16, ENGINE_INLINE_BYTES = 3 << 10 };

struct engine_task {
    engine_work work;
    engine_queue *queue;
    STAILQ_ENTRY(engine_task) link;
    uint64_t serial;      /* unlike its address, never used again */
    uint64_t cost_ns;     /* as submitted */
    bool is_incomplete;   /* memory ran out while it was recorded */
    bool starts_in_order; /* its jobs may wait for earlier ones; otherwise each thread gets a share of them */

    engine_use *uses; /* a hash set, at most half full */
    uint32_t use_count, use_capacity;
    size_t fresh_bytes; /* of resources that no older task used: their owner may well have dropped them since */
    engine_kept *kept;
    struct engine_bound_handles *handles; /* the resident ones that it last took on, or NULL */

    engine_region memory;                  /* for the recording thread */
    _Alignas(64) engine_region job_memory; /* for jobs, under `job_lock` */
    pthread_mutex_t job_lock;

    _Alignas(64) engine_use inline_uses[ENGINE_INLINE_USES];
    _Alignas(ENGINE_ALIGNMENT) uint8_t inline_bytes[ENGINE_INLINE_BYTES];
};

/* Changes that arise inside the engine, beside the caller's engine_changes. */
enum {
    ENGINE_CHANGED_BUFFER_STORAGE = 1 << 16,
    ENGINE_CHANGED_QUERIES = 1 << 17,
    ENGINE_CHANGED_GEOMETRY_TASK = 1 << 18,
    ENGINE_CHANGED_PASS = 1 << 19,
};

typedef struct engine_pass engine_pass;
typedef struct engine_snapshot engine_snapshot;

struct engine_queue {
    uint64_t id, last_ticket;
    STAILQ_HEAD(, engine_task) submitted, spare;
    uint32_t submitted_count;
    size_t unchecked_bytes;  /* of the tasks submitted since their total was last looked at */
    uint64_t unannounced_ns; /* the cost of tasks that no other thread has been told of */
    uint64_t barrier_ticket; /* every later task waits for it */
    uint32_t thread_count;
    size_t pass_budget_bytes; /* a pass is drawn at this size, while it is still in the last-level cache */
    engine_block_cache blocks;
    bool is_out_of_memory;
    kernel_budget budget;
    uint64_t draw_count; /* with dispatches, from a start of this queue's own */
    uint32_t noted_overruns;

    engine_pass *pass;            /* or NULL */
    uint64_t geometry_ticket;     /* of the last geometry task that was submitted for being full */
    _Atomic uint32_t patch_yield; /* about how many primitives a patch has lately been tessellated into */
    engine_snapshot *snapshot;
    uint32_t stale; /* engine_changes that the next draw must assume, whatever its caller says */

    engine_storage *uploads; /* where client arrays are being copied to, or NULL */
    size_t upload_bytes;

    LIST_HEAD(, engine_query) active_queries;
    uint32_t ignored_queries; /* a bit for each engine_query_kind */
    engine_query *condition;
    bool condition_is_inverted;

    uint64_t tag;
    kernel_listener listener;
};

/* For the draw or dispatch that is being recorded. */
static inline kernel_watch engine_watch(engine_queue *queue) {
    return (kernel_watch){&queue->budget, queue->draw_count};
}

void engine_task_use(engine_task *task, engine_resource *resource, engine_access access);
uint32_t engine_task_access(const engine_task *task, const engine_resource *resource); /* 0 if it is not used */

/* Calls `release` with the object once the task is done, or at once if memory runs out. Returns false then. */
bool engine_task_keep(engine_task *task, void *object, void (*release)(void *object));

/* Like engine_task_allocate, but for any thread, until the task is done. */
void *engine_task_allocate_in_job(engine_task *task, size_t size);

static inline size_t engine_task_size(const engine_task *task) {
    return atomic_load_explicit(&task->memory.size_bytes, memory_order_relaxed) +
           atomic_load_explicit(&task->job_memory.size_bytes, memory_order_relaxed) + task->fresh_bytes;
}

/* Gives the task's memory and references back. The pool has not got it, or is done with it. */
void engine_task_free(engine_task *task);

/* Like engine_task_submit, but without a look at the open pass. Gives the ticket, or 0 if the task was dropped. */
uint64_t engine_queue_push(engine_task *task, uint32_t job_count, uint64_t cost_ns);
void engine_queue_wait_for_ticket(engine_queue *queue, uint64_t ticket);

bool engine_resource_is_idle(engine_queue *queue, engine_resource *resource, engine_access access);
void engine_wait_for_resource(engine_queue *queue, engine_resource *resource, engine_access access);
