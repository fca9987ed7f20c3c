#include "engine/queue.h"

#include "engine/counters.h"
#include "engine/draw.h"
#include "engine/pass.h"
#include "engine/snapshot.h"

#include <stdlib.h>

enum { MAX_SUBMITTED_TASKS = 128, MAX_UNCHECKED_BYTES = 128 << 10, FIRST_PATCH_YIELD = 2048 };

/* Two passes may be alive, each with two geometry tasks more than its budget. Were some of their blocks freed each
 * time, they would pile up in the malloc arenas of the threads that had made them. */
enum { CACHED_BUDGETS = 8 };

struct engine_fence {
    engine_tickets tickets;
};

engine_queue *engine_queue_create(void) {
    static _Atomic uint64_t last_id;
    engine_queue *queue = calloc(1, sizeof *queue);
    engine_snapshot *snapshot = calloc(1, sizeof *snapshot);
    if (!queue || !snapshot) {
        free(queue);
        free(snapshot);
        return NULL;
    }
    engine_pool_add_queue();
    queue->id = ++last_id;
    queue->snapshot = snapshot;
    queue->draw_count = queue->id << 40;
    kernel_init_budget(&queue->budget);
    queue->patch_yield = FIRST_PATCH_YIELD;
    STAILQ_INIT(&queue->submitted);
    STAILQ_INIT(&queue->spare);
    queue->thread_count = engine_thread_count();
    queue->pass_budget_bytes = (size_t)(4 + queue->thread_count) << 20;
    engine_block_cache_init(&queue->blocks, CACHED_BUDGETS * queue->pass_budget_bytes);
    return queue;
}

void engine_queue_destroy(engine_queue *queue) {
    engine_finish(queue);
    engine_drop_queries(queue);
    while (!STAILQ_EMPTY(&queue->spare)) {
        engine_task *task = STAILQ_FIRST(&queue->spare);
        STAILQ_REMOVE_HEAD(&queue->spare, link);
        free(task);
    }
    if (queue->uploads)
        engine_resource_unref(&queue->uploads->resource);
    engine_block_cache_destroy(&queue->blocks);
    free(queue->snapshot);
    free(queue);
    raster_pipeline_empty_cache();
    engine_pool_remove_queue();
}

void engine_flag_out_of_memory(engine_queue *queue) {
    queue->is_out_of_memory = true;
}

kernel_listener *engine_listener(engine_queue *queue) {
    return &queue->listener;
}

void engine_set_tag(engine_queue *queue, uint64_t tag) {
    queue->tag = tag;
    queue->stale |= ENGINE_CHANGED_RASTER;
}

bool engine_take_out_of_memory(engine_queue *queue) {
    bool was_out_of_memory = queue->is_out_of_memory;
    queue->is_out_of_memory = false;
    return was_out_of_memory;
}

bool engine_take_overrun(engine_queue *queue) {
    uint32_t noted = queue->noted_overruns;
    queue->noted_overruns = queue->budget.overruns;
    return queue->noted_overruns != noted;
}

void engine_stop_at_first_overrun(engine_queue *queue) {
    queue->budget.stops_for_good = true;
}

static void free_finished_tasks(engine_queue *queue) {
    engine_task *task;
    while ((task = STAILQ_FIRST(&queue->submitted)) && atomic_load_explicit(&task->work.done, memory_order_acquire)) {
        STAILQ_REMOVE_HEAD(&queue->submitted, link);
        queue->submitted_count--;
        queue->is_out_of_memory |= task->work.out_of_memory;
        engine_task_free(task);
    }
    if (!task)
        queue->unannounced_ns = 0;
}

static void wait_for(engine_queue *queue, engine_tickets goal) {
    engine_pool_wait(goal, ENGINE_FOREVER);
    free_finished_tasks(queue);
}

static engine_tickets all_submitted(const engine_queue *queue) {
    return (engine_tickets){.queue_id = queue->id, .last = queue->last_ticket};
}

void engine_queue_wait_for_ticket(engine_queue *queue, uint64_t ticket) {
    wait_for(queue, (engine_tickets){.queue_id = queue->id, .first = ticket, .last = ticket});
}

/* The newest task that holds much memory is left to run in the background, but not two of them. */
static bool holds_too_much(const engine_queue *queue) {
    size_t total = 0, largest = 0;
    const engine_task *task;
    STAILQ_FOREACH(task, &queue->submitted, link) {
        size_t size = engine_task_size(task);
        total += size;
        largest = UTIL_MAX(largest, size);
    }
    return total - largest > queue->pass_budget_bytes / 2;
}

static void wait_for_oldest(engine_queue *queue) {
    engine_queue_wait_for_ticket(queue, STAILQ_FIRST(&queue->submitted)->work.ticket);
}

static void bound_backlog(engine_queue *queue) {
    if (queue->submitted_count > MAX_SUBMITTED_TASKS) {
        const engine_task *task = STAILQ_FIRST(&queue->submitted);
        for (uint32_t i = 0; i < MAX_SUBMITTED_TASKS / 4; i++)
            task = STAILQ_NEXT(task, link);
        wait_for(queue, (engine_tickets){.queue_id = queue->id, .last = task->work.ticket});
    }
    if (queue->unchecked_bytes < MAX_UNCHECKED_BYTES)
        return;
    queue->unchecked_bytes = 0;
    while (holds_too_much(queue))
        wait_for_oldest(queue);
}

static void raise_to(_Atomic uint64_t *stamp, uint64_t ticket) {
    uint64_t seen = *stamp;
    while (seen < ticket && !atomic_compare_exchange_weak(stamp, &seen, ticket))
        continue;
}

static void list_in_pool(engine_task *task) {
    engine_work *work = &task->work;
    work->after.last = UTIL_MAX(work->after.last, task->queue->barrier_ticket);
    for (const engine_use *use = task->uses; use < task->uses + task->use_capacity; use++)
        if (use->resource)
            engine_resource_add_conflicts(use->resource, use->access, &work->after);
    engine_pool_submit(work);
    for (const engine_use *use = task->uses; use < task->uses + task->use_capacity; use++)
        if (use->resource)
            raise_to(engine_access_writes(use->access) ? &use->resource->last_write : &use->resource->last_read,
                     work->ticket);
}

static void deal_shares(engine_task *task, uint32_t job_count) {
    uint32_t thread_count = task->queue->thread_count;
    void *memory = engine_task_allocate(task, engine_shares_size(thread_count));
    task->work.shares = memory ? engine_deal_shares(memory, thread_count, job_count) : NULL;
}

static uint64_t enqueue(engine_task *task, uint32_t job_count, uint64_t cost_ns) {
    engine_queue *queue = task->queue;
    if (!task->starts_in_order && queue->thread_count > 1 && job_count > queue->thread_count &&
        cost_ns >= ENGINE_WORTH_WAKING_NS)
        deal_shares(task, job_count);
    if (task->is_incomplete) {
        engine_flag_out_of_memory(queue);
        wait_for(queue, all_submitted(queue)); /* they may be using a pass's memory */
        engine_task_free(task);
        return 0;
    }
    queue->unchecked_bytes += engine_task_size(task);
    task->work.job_count = job_count;
    task->work.cost_ns = task->cost_ns = cost_ns;
    list_in_pool(task);
    STAILQ_INSERT_TAIL(&queue->submitted, task, link);
    queue->submitted_count++;
    queue->last_ticket = task->work.ticket;
    return queue->last_ticket;
}

uint64_t engine_queue_push(engine_task *task, uint32_t job_count, uint64_t cost_ns) {
    engine_queue *queue = task->queue;
    free_finished_tasks(queue);
    uint64_t ticket = enqueue(task, job_count, cost_ns);
    queue->unannounced_ns += cost_ns;
    if (queue->unannounced_ns >= ENGINE_WORTH_WAKING_NS && engine_pool_wake())
        queue->unannounced_ns = 0;
    bound_backlog(queue);
    return ticket;
}

static void make_way_for(engine_task *task) {
    for (const engine_use *use = task->uses; use < task->uses + task->use_capacity; use++)
        if (use->resource)
            engine_pass_make_way(task->queue, use->resource, use->access);
}

void engine_task_submit(engine_task *task, uint32_t job_count, uint64_t cost_ns) {
    make_way_for(task);
    engine_queue_push(task, job_count, cost_ns);
}

void engine_task_run(engine_task *task, uint32_t job_count, uint64_t cost_ns) {
    engine_queue *queue = task->queue;
    make_way_for(task);
    engine_queue_wait_for_ticket(queue, enqueue(task, job_count, cost_ns));
    bound_backlog(queue); /* it is not freed before the tasks that it overtook */
}

bool engine_resource_is_idle(engine_queue *queue, engine_resource *resource, engine_access access) {
    if (atomic_load_explicit(&resource->references, memory_order_acquire) == 1) /* so no task has it */
        return engine_pool_is_done((engine_tickets){.queue_id = queue->id, .last = resource->last_write});
    if (engine_pass_conflict(queue, resource, access) != ENGINE_NO_CONFLICT)
        return false;
    engine_tickets conflicts = {.queue_id = queue->id};
    engine_resource_add_conflicts(resource, access, &conflicts);
    return engine_pool_is_done(conflicts);
}

void engine_wait_for_resource(engine_queue *queue, engine_resource *resource, engine_access access) {
    engine_pass_make_way(queue, resource, access);
    engine_tickets conflicts = {.queue_id = queue->id};
    engine_resource_add_conflicts(resource, access, &conflicts);
    if (conflicts.last || conflicts.last_of_any)
        wait_for(queue, conflicts);
}

void engine_finish(engine_queue *queue) {
    engine_pass_end(queue);
    if (queue->submitted_count)
        wait_for(queue, all_submitted(queue));
}

/* A tiny frame is quickest done here. */
void engine_flush(engine_queue *queue) {
    engine_pass_end(queue);
    free_finished_tasks(queue);
    uint64_t cost_ns = 0;
    const engine_task *task;
    STAILQ_FOREACH(task, &queue->submitted, link) {
        cost_ns += task->cost_ns;
    }
    if (queue->submitted_count && (cost_ns < ENGINE_WORTH_WAKING_NS || !engine_pool_wake()))
        wait_for(queue, all_submitted(queue));
    queue->unannounced_ns = 0;
}

void engine_barrier(engine_queue *queue) {
    engine_pass_end(queue); /* from here on, the hazards between tasks keep the order */
}

engine_fence *engine_fence_create(engine_queue *queue) {
    engine_flush(queue);
    engine_fence *fence = malloc(sizeof *fence);
    if (fence)
        fence->tickets = all_submitted(queue);
    return fence;
}

bool engine_fence_wait(engine_fence *fence, uint64_t timeout_ns) {
    if (!timeout_ns)
        return engine_pool_is_done(fence->tickets);
    uint64_t deadline_ns;
    if (__builtin_add_overflow(engine_time_ns(), timeout_ns, &deadline_ns))
        deadline_ns = ENGINE_FOREVER;
    return engine_pool_wait(fence->tickets, deadline_ns);
}

void engine_fence_destroy(engine_fence *fence) {
    free(fence);
}
