#include "engine/dispatch.h"
#include "engine/stages.h"
#include "engine/tessellator.h"
#include "util/spin.h"

#include <sched.h>

/* What a piece's vertices may take of a worker's memory at worst; shared vertices make it several times less. */
enum { PIECE_BYTES = 2 << 20 };

enum { SPINS_BEFORE_YIELDING = 2000, LOWEST_PATCH_YIELD = 32 };

static const engine_feedback_layout *capture_layout(const engine_draw_state *state, ir_stage stage) {
    return state->capture && stage == state->pipeline->last_stage ? &state->capture->feedback->layout : NULL;
}

static uint32_t vertex_bytes(const engine_draw_state *state, ir_stage stage) {
    uint32_t size = 16 + state->pipeline->stages[stage]->record_bytes;
    const engine_feedback_layout *layout = capture_layout(state, stage);
    for (uint32_t buffer = 0; layout && buffer < ENGINE_MAX_FEEDBACK_BUFFERS; buffer++)
        size += layout->stride_dwords[buffer] * 4;
    return size;
}

uint32_t engine_geometry_batch_limit(const engine_draw_state *state) {
    const ir_stage_info *info = &state->pipeline->stages[IR_STAGE_GEOMETRY]->info;
    uint32_t emitted = UTIL_MIN(PIECE_BYTES / 2 / vertex_bytes(state, IR_STAGE_GEOMETRY), RASTER_MAX_BATCH_PRIMITIVES);
    uint32_t invocations = UTIL_MAX(emitted / UTIL_MAX(info->max_vertices, 1), KERNEL_LANES);
    return UTIL_MAX(invocations / UTIL_MAX(info->invocations, 1), 1);
}

uint32_t engine_piece_limit(const engine_draw_state *state, const engine_elements *elements, uint32_t amplification) {
    const engine_stage_code *const *stages = state->pipeline->stages;
    const engine_stage_code *mesh = stages[IR_STAGE_MESH], *control = stages[IR_STAGE_TESS_CONTROL];
    uint32_t vertices = PIECE_BYTES / vertex_bytes(state, mesh ? IR_STAGE_MESH : IR_STAGE_VERTEX);
    vertices = UTIL_MIN(vertices, RASTER_MAX_BATCH_VERTICES - engine_vertex_list_limit(0));
    uint32_t limit =
        vertices / (mesh ? mesh->info.max_vertices + mesh->info.max_primitives + 1 : elements->corner_count);
    uint32_t fewest = mesh || stages[IR_STAGE_TESS_EVALUATION] ? 1 : KERNEL_LANES;
    limit = UTIL_MIN(limit, UTIL_MAX(RASTER_MAX_BATCH_PRIMITIVES / amplification, fewest));
    if (control)
        limit = UTIL_MIN(limit, PIECE_BYTES / 4 / control->group_outputs.size_bytes);
    return limit > KERNEL_LANES ? limit / KERNEL_LANES * KERNEL_LANES : UTIL_MAX(limit, 1);
}

uint32_t engine_amplification(const engine_queue *queue, const engine_draw_state *state) {
    const engine_pipeline *pipeline = state->pipeline;
    if (!pipeline->stages[IR_STAGE_TESS_EVALUATION])
        return pipeline->amplification;
    if (pipeline->stages[IR_STAGE_TESS_CONTROL])
        return pipeline->amplification * queue->patch_yield;
    uint32_t most = engine_most_patch_primitives(state->default_levels);
    return pipeline->amplification * UTIL_MAX(most, LOWEST_PATCH_YIELD);
}

/* It rises at once and falls slowly, since too low a guess lets a pass outgrow its budget. */
void engine_note_patch_yield(engine_queue *queue, uint32_t primitives) {
    uint32_t known = atomic_load_explicit(&queue->patch_yield, memory_order_relaxed);
    uint32_t yield = UTIL_MAX(UTIL_MAX(primitives, LOWEST_PATCH_YIELD), known - known / 8);
    atomic_store_explicit(&queue->patch_yield, yield, memory_order_relaxed);
}

uint32_t engine_count_meshes(const kernel_task_header *task) {
    uint64_t count = engine_count_groups(task);
    return count <= ENGINE_MAX_MESH_GROUPS ? count : 0;
}

bool engine_make_room_for_vertices(engine_piece_run *run, ir_stage stage, engine_area area, uint32_t count,
                                   engine_shaded *out) {
    const engine_feedback_layout *layout = capture_layout(run->state, stage);
    size_t room = count + ENGINE_PRIMITIVE_PADDING;
    size_t size = room * vertex_bytes(run->state, stage) + sizeof(kernel_outputs) / sizeof(void *) * 64;
    engine_carver carver = {engine_worker_area(run->worker, area, size)};
    out->record_bytes = run->state->pipeline->stages[stage]->record_bytes;
    out->vertices.positions = engine_carve(&carver, room * sizeof *out->vertices.positions);
    out->vertices.records = engine_carve(&carver, room * out->record_bytes);
    for (uint32_t buffer = 0; buffer < ENGINE_MAX_FEEDBACK_BUFFERS; buffer++)
        out->vertices.captures[buffer] =
            layout ? engine_carve(&carver, room * layout->stride_dwords[buffer] * 4) : NULL;
    return carver.bytes;
}

kernel_outputs engine_outputs_from(const engine_piece_run *run, const engine_shaded *shaded, size_t first_vertex) {
    kernel_outputs outputs = shaded->vertices;
    outputs.positions += first_vertex;
    outputs.records += first_vertex * shaded->record_bytes;
    for (uint32_t buffer = 0; buffer < ENGINE_MAX_FEEDBACK_BUFFERS && outputs.captures[buffer]; buffer++)
        outputs.captures[buffer] += first_vertex * run->state->capture->feedback->layout.stride_dwords[buffer] * 4;
    return outputs;
}

bool engine_make_room_for_primitives(engine_piece_run *run, engine_area area, uint32_t count, engine_primitives *out) {
    size_t size = util_align_up((count + ENGINE_PRIMITIVE_PADDING) * sizeof(uint32_t), 64);
    engine_carver carver = {engine_worker_area(run->worker, area, size * (out->corner_count + 1))};
    for (uint32_t corner = 0; corner < out->corner_count; corner++)
        out->corners[corner] = engine_carve(&carver, size);
    out->ids = run->state->pipeline->wants_ids ? engine_carve(&carver, size) : NULL;
    return carver.bytes;
}

void engine_pad_primitives(const engine_primitives *primitives) {
    for (uint32_t corner = 0; corner < primitives->corner_count; corner++)
        memset(primitives->corners[corner] + primitives->count, 0, KERNEL_LANES * sizeof(uint32_t));
}

/* Jobs start in order, so the piece before is running already and the wait is short. */
static void wait_for_turn(const engine_piece_run *run) {
    for (uint32_t spins = 0; atomic_load_explicit(run->turn, memory_order_acquire) != run->piece->turn; spins++) {
        if (spins < SPINS_BEFORE_YIELDING)
            util_spin_pause();
        else
            sched_yield();
    }
}

static void pass_turn(engine_piece_run *run) {
    atomic_store_explicit(run->turn, run->piece->turn + 1, memory_order_release);
    run->has_passed_turn = true;
}

static void reserve_streams(engine_piece_run *run, const engine_primitives *streams, uint32_t stream_count,
                            engine_reservation *reservations) {
    wait_for_turn(run);
    for (uint32_t stream = 0; stream < stream_count; stream++)
        reservations[stream] = engine_reserve_feedback(run->state->capture->feedback, stream, streams[stream].count,
                                                       streams[stream].corner_count, run->state->counters);
    if (!run->pending_batches)
        pass_turn(run);
}

/* In place, there must be no padding lanes, as they would write into the next piece's room. */
void engine_reserve_early(engine_piece_run *run, engine_shaded *shaded) {
    reserve_streams(run, &shaded->primitives, 1, &run->reservation);
    uint32_t batch = shaded->vertex_count / (run->state->pipeline->mixes_instances ? 1 : run->piece->instance_count);
    run->captures_in_place = shaded->is_in_order && batch % KERNEL_LANES == 0 &&
                             run->reservation.primitive_count == shaded->primitives.count &&
                             engine_aim_at_feedback(run->state->capture, run->reservation, &shaded->vertices);
}

static void capture_streams(engine_piece_run *run, const engine_shaded *shaded, const engine_primitives *streams,
                            uint32_t stream_count) {
    engine_reservation reservations[IR_MAX_STREAMS] = {run->reservation};
    if (!run->has_passed_turn)
        reserve_streams(run, streams, stream_count, reservations);
    for (uint32_t stream = 0; stream < stream_count && !run->captures_in_place; stream++)
        engine_write_feedback(run->state->capture, stream, reservations[stream], &shaded->vertices,
                              shaded->is_in_order ? NULL : streams[stream].corners, streams[stream].corner_count);
}

bool engine_deliver(engine_piece_run *run, const engine_shaded *shaded, const engine_primitives *streams,
                    uint32_t stream_count) {
    if (run->state->counters)
        engine_count_primitives(run, shaded, streams, stream_count);
    if (run->state->capture)
        capture_streams(run, shaded, streams, stream_count);
    return !run->state->raster.pipeline || engine_bin(run->binner, run->piece->draw, shaded, &streams[0]);
}

bool engine_run_after(engine_piece_run *run, ir_stage stage, const engine_shaded *shaded) {
    const engine_stage_code *const *stages = run->state->pipeline->stages;
    if (stage == run->state->pipeline->last_stage)
        return engine_deliver(run, shaded, &shaded->primitives, 1);
    if (stage == IR_STAGE_VERTEX && (stages[IR_STAGE_TESS_CONTROL] || stages[IR_STAGE_TESS_EVALUATION]))
        return engine_run_tessellation_stage(run, shaded);
    return engine_run_geometry_stage(run, shaded);
}

static bool run_stages(engine_piece_run *run) {
    if (engine_is_abandoned(run))
        return false;
    if (run->state->pipeline->stages[IR_STAGE_MESH])
        return engine_run_mesh_stage(run);
    engine_shaded shaded;
    return engine_run_vertex_stage(run, &shaded) && engine_run_after(run, IR_STAGE_VERTEX, &shaded);
}

bool engine_run_piece(engine_piece_run *run) {
    const engine_piece *piece = run->piece;
    if (engine_can_join(piece->draw, (uint64_t)piece->primitive_count * piece->instance_count))
        return engine_run_joining_piece(run) || engine_is_abandoned(run);
    bool succeeded = run_stages(run);
    if (run->state->capture && !run->has_passed_turn) {
        wait_for_turn(run);
        pass_turn(run);
    }
    return succeeded || engine_is_abandoned(run);
}
