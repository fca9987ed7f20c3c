#include "engine/dispatch.h"

#include "engine/bindings.h"
#include "engine/groups.h"
#include "engine/worker.h"

enum { JOBS_PER_THREAD = 32, MAX_BATCH_GROUPS = 512, SHORTEST_JOB_NS = 5000 };

/* A guess, which only decides how work is cut up and whether threads are woken. */
static uint64_t guess_cost_ns(const ir_usage *usage, uint64_t invocations) {
    enum { INSTRUCTIONS_PER_NS = 32, USUAL_TRIPS = 32 };
    uint64_t each_ns =
        (1 + usage->instruction_count / INSTRUCTIONS_PER_NS) * (uint64_t)(usage->has_loops ? USUAL_TRIPS : 1);
    return UTIL_MIN(invocations, UINT32_MAX) * each_ns;
}

typedef struct {
    engine_dispatch_desc desc; /* without its stage */
    const jit_code *code;
    kernel_group_shape shape;
    kernel_resources resources;
    uint64_t groups_per_job;
} dispatch;

static bool run_batch(engine_worker *worker, dispatch *d, uint64_t first, uint32_t count) {
    kernel_group *groups = engine_worker_scratch(worker, engine_group_room(count) * sizeof *groups);
    if (!groups)
        return false;
    engine_list_groups(groups, count, &d->desc.grid, d->desc.first_group + first);
    kernel_group_batch batch = {&d->resources, groups, count, d->desc.draw_id, (uint8_t *)&d->desc.grid};
    batch.outputs = d->desc.outputs ? d->desc.outputs->bytes + first * d->desc.output_bytes : NULL;
    for (size_t i = 0; batch.outputs && i < count; i++) {
        groups[i].id[0] += d->desc.first_x;
        *(kernel_task_header *)(batch.outputs + i * d->desc.output_bytes) = (kernel_task_header){{0, 1, 1}};
    }
    return engine_run_groups(worker, d->code, &d->shape, &batch);
}

static bool run_dispatch_job(engine_worker *worker, void *data, uint32_t index) {
    dispatch *d = data;
    uint64_t first = index * d->groups_per_job;
    uint64_t end = UTIL_MIN(first + d->groups_per_job, d->desc.group_count);
    for (; first < end; first += MAX_BATCH_GROUPS)
        if (!run_batch(worker, d, first, UTIL_MIN(end - first, MAX_BATCH_GROUPS)))
            return kernel_is_abandoned(&d->resources.watch);
    return true;
}

/* A hazard with the open pass submits that, and the bindings are taken afresh. */
static void bind(engine_task *task, const engine_stage *stage, dispatch *d) {
    kernel_shader_key key = {0};
    engine_binder binder;
    do {
        binder = (engine_binder){task->queue, task, task};
        engine_bind_stage(&binder, stage, ENGINE_CHANGED_ALL, &d->resources, &key);
        engine_pass_resolve(task->queue, binder.conflict);
    } while (binder.conflict);
    if (!task->is_incomplete)
        d->code = engine_task_keep_kernel(task, kernel_get_group(&(kernel_stage_desc){stage->shader, &key}));
}

bool engine_queue_dispatch(engine_queue *queue, const engine_dispatch_desc *desc) {
    engine_task *task = engine_task_create(queue, run_dispatch_job, sizeof(dispatch));
    if (!task)
        return false;
    dispatch *d = engine_task_data(task);
    d->desc = *desc;
    d->shape = kernel_shape_group(desc->stage->shader);
    bind(task, desc->stage, d);
    if (desc->outputs)
        engine_task_use(task, &desc->outputs->resource, ENGINE_WRITES);

    uint64_t invocations = desc->group_count * d->shape.invocations;
    uint64_t cost_ns = guess_cost_ns(&desc->stage->shader->usage, invocations);
    size_t job_count = UTIL_CLAMP(cost_ns / SHORTEST_JOB_NS, 1, (size_t)JOBS_PER_THREAD * queue->thread_count);
    d->groups_per_job = util_align_up(util_div_up(desc->group_count, job_count), d->shape.groups_per_wave);
    task->starts_in_order = desc->stage->shader->usage.has_loops; /* programs count on it, to spin on earlier groups */
    bool is_complete = !task->is_incomplete;
    engine_task_submit(task, util_div_up(desc->group_count, d->groups_per_job), cost_ns);

    bool is_compute = desc->stage->shader->info.stage == IR_STAGE_COMPUTE;
    engine_add_to_queries(queue, is_compute ? ENGINE_QUERY_COMPUTE_INVOCATIONS : ENGINE_QUERY_TASK_INVOCATIONS,
                          invocations);
    return is_complete;
}

uint64_t engine_count_groups(const kernel_task_header *grid) {
    for (uint32_t axis = 0; axis < 3; axis++)
        if (grid->group_counts[axis] > ENGINE_MAX_GROUPS_ON_AXIS)
            return 0;
    uint64_t count;
    uint64_t plane = (uint64_t)grid->group_counts[0] * grid->group_counts[1];
    return __builtin_mul_overflow(plane, grid->group_counts[2], &count) || count > INT64_MAX ? 0 : count;
}

void engine_dispatch(engine_queue *queue, const engine_state *state, uint32_t changes, const uint32_t groups[3],
                     engine_buffer_range indirect) {
    queue->stale |= changes;
    queue->draw_count++;
    engine_dispatch_desc desc = {&state->stages[IR_STAGE_COMPUTE]};
    if (!desc.stage->shader || !engine_condition_passes(queue))
        return;
    if (!indirect.buffer)
        memcpy(desc.grid.group_counts, groups, sizeof desc.grid.group_counts);
    else if (!engine_read_buffer(queue, indirect, desc.grid.group_counts, sizeof desc.grid.group_counts))
        return;
    desc.group_count = engine_count_groups(&desc.grid);
    if (desc.group_count)
        engine_queue_dispatch(queue, &desc);
}
