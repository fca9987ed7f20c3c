/* Records a mesh draw. Its task shader runs first, as a dispatch, so that the meshes can be cut into even pieces. */
#include "engine/dispatch.h"
#include "engine/recording.h"

enum { MAX_PAYLOADS_BYTES = 1 << 20 };

static uint64_t count_all_meshes(const engine_mesh_tasks *tasks, uint32_t task_count) {
    uint64_t total = 0;
    for (uint32_t task = 0; task < task_count; task++)
        total += engine_count_meshes(engine_task_header(tasks, task));
    return total;
}

static void skip_meshes(const engine_mesh_tasks *tasks, engine_mesh_cursor *cursor, uint32_t count) {
    for (;;) {
        uint32_t left = engine_count_meshes(engine_task_header(tasks, cursor->task)) - cursor->group;
        if (count <= left) {
            cursor->group += count;
            return;
        }
        count -= left;
        *cursor = (engine_mesh_cursor){cursor->task + 1};
    }
}

/* `storage` holds `task_count` headers and their payloads. */
static bool add_meshes(engine_recording *r, engine_storage *storage, uint32_t task_count) {
    r->copies.storage = storage;
    r->draw.tasks.bytes = storage->bytes;
    uint64_t left = count_all_meshes(&r->draw.tasks, task_count);
    if (!left)
        return true;
    if (!engine_record_state(r))
        return false;
    uint32_t piece_size = engine_choose_piece_size(r, left);
    engine_piece piece = {.instance_count = 1};
    for (; left; left -= piece.primitive_count) {
        piece.primitive_count = UTIL_MIN(left, piece_size);
        if (!engine_record_piece(r, &piece))
            return false;
        skip_meshes(&r->draw.tasks, &piece.mesh_cursor, piece.primitive_count);
    }
    return true;
}

static bool draw_without_tasks(engine_recording *r, const engine_dispatch_desc *launch, size_t header_bytes) {
    engine_storage *storage = engine_storage_create(header_bytes);
    if (!storage)
        return false;
    memset(storage->bytes, 0, header_bytes);
    memcpy(storage->bytes, &launch->grid, sizeof launch->grid);
    r->draw.tasks.first_x = launch->first_x;
    bool succeeded = add_meshes(r, storage, 1);
    engine_resource_unref(&storage->resource);
    return succeeded;
}

static bool draw_tasks(engine_recording *r, engine_dispatch_desc *tasks) {
    /* Lanes with no group of their own may read the outputs of the wave's missing groups. */
    tasks->outputs = engine_storage_create((tasks->group_count + IR_SUBGROUP_SIZE) * r->draw.tasks.stride_bytes +
                                           r->state->stages[IR_STAGE_MESH].shader->info.payload_bytes);
    if (!tasks->outputs)
        return false;
    memset(tasks->outputs->bytes, 0, tasks->outputs->resource.size_bytes);
    bool succeeded = engine_queue_dispatch(r->queue, tasks);
    engine_wait_for_resource(r->queue, &tasks->outputs->resource, ENGINE_READS);
    succeeded = succeeded && add_meshes(r, tasks->outputs, tasks->group_count);
    engine_resource_unref(&tasks->outputs->resource);
    return succeeded;
}

static bool draw_with_tasks(engine_recording *r, engine_dispatch_desc *tasks) {
    tasks->output_bytes = kernel_lay_out_group(tasks->stage->shader, &(ir_slot_set){0}).size_bytes;
    r->draw.tasks.stride_bytes = tasks->output_bytes;
    uint64_t total = engine_count_groups(&tasks->grid);
    kernel_watch watch = engine_watch(r->queue);
    for (; tasks->first_group < total && !kernel_is_abandoned(&watch); tasks->first_group += tasks->group_count) {
        tasks->group_count = UTIL_MIN(total - tasks->first_group, MAX_PAYLOADS_BYTES / tasks->output_bytes + 1);
        if (!draw_tasks(r, tasks))
            return false;
    }
    return true;
}

void engine_draw_mesh(engine_queue *queue, const engine_state *state, uint32_t changes, const engine_mesh_call *call) {
    engine_note_changes(queue, state, changes);
    const ir_linked_shader *mesh = state->stages[IR_STAGE_MESH].shader;
    if (!mesh || !engine_condition_passes(queue))
        return;
    engine_recording r;
    engine_begin_recording(&r, queue, state);
    r.draw.draw_id = call->draw_id;
    engine_dispatch_desc launch = {&state->stages[IR_STAGE_TASK], .first_x = call->first_task,
                                   .draw_id = call->draw_id};
    memcpy(launch.grid.group_counts, call->groups, sizeof call->groups);
    bool succeeded = launch.stage->shader
                         ? draw_with_tasks(&r, &launch)
                         : draw_without_tasks(&r, &launch, sizeof(kernel_task_header) + mesh->info.payload_bytes);
    if (!succeeded)
        engine_flag_out_of_memory(queue);
}
