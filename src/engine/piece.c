#include "engine/stages.h"
#include "engine/vertex_list.h"

#include <sched.h>

/* What a piece's vertices may take of a worker's memory at worst; shared vertices make it several times less. */
enum { PIECE_BYTES = 2 << 20 };

static const engine_feedback_layout *capture_layout(const engine_draw_state *state, ir_stage stage) {
    return state->capture && stage == state->pipeline->last_stage ? &state->capture->feedback->layout : NULL;
}

uint32_t engine_vertex_bytes(const engine_draw_state *state, ir_stage stage) {
    uint32_t size = 16 + state->pipeline->stages[stage].record_bytes;
    const engine_feedback_layout *layout = capture_layout(state, stage);
    for (uint32_t buffer = 0; layout && buffer < ENGINE_MAX_FEEDBACK_BUFFERS; buffer++)
        size += layout->stride_dwords[buffer] * 4;
    return size;
}

uint32_t engine_piece_limit(const engine_draw_state *state, const engine_elements *elements) {
    uint32_t vertices = PIECE_BYTES / engine_vertex_bytes(state, IR_STAGE_VERTEX);
    vertices = UTIL_MIN(vertices, RASTER_MAX_BATCH_VERTICES - engine_vertex_list_limit(0));
    uint32_t limit = UTIL_MIN(vertices / elements->corner_count, RASTER_MAX_BATCH_PRIMITIVES);
    const engine_stage_code *geometry = &state->pipeline->stages[IR_STAGE_GEOMETRY];
    if (geometry->code) {
        uint32_t emitted = PIECE_BYTES / 2 / engine_vertex_bytes(state, IR_STAGE_GEOMETRY);
        uint32_t max_vertices = UTIL_MAX(geometry->info.max_vertices, 1);
        uint32_t invocations = UTIL_MAX(UTIL_MIN(emitted, RASTER_MAX_BATCH_PRIMITIVES) / max_vertices, KERNEL_LANES);
        limit = UTIL_MIN(limit, invocations / UTIL_MAX(geometry->info.invocations, 1));
    }
    return limit > KERNEL_LANES ? limit / KERNEL_LANES * KERNEL_LANES : UTIL_MAX(limit, 1);
}

bool engine_make_room_for_vertices(engine_piece_run *run, ir_stage stage, engine_area area, uint32_t count,
                                   engine_shaded *out) {
    const engine_feedback_layout *layout = capture_layout(run->state, stage);
    size_t room = count + ENGINE_PRIMITIVE_PADDING;
    size_t size = room * engine_vertex_bytes(run->state, stage) + sizeof(kernel_outputs) / sizeof(void *) * 64;
    engine_carver carver = {engine_worker_area(run->worker, area, size)};
    out->record_bytes = run->state->pipeline->stages[stage].record_bytes;
    out->vertices.positions = engine_carve(&carver, room * sizeof *out->vertices.positions);
    out->vertices.records = engine_carve(&carver, room * out->record_bytes);
    for (uint32_t buffer = 0; buffer < ENGINE_MAX_FEEDBACK_BUFFERS; buffer++)
        out->vertices.captures[buffer] = layout ? engine_carve(&carver, room * layout->stride_dwords[buffer] * 4) : NULL;
    return carver.bytes;
}

void engine_pad_primitives(const engine_primitives *primitives) {
    for (uint32_t corner = 0; corner < primitives->corner_count; corner++)
        memset(primitives->corners[corner] + primitives->count, 0, ENGINE_PRIMITIVE_PADDING * sizeof(uint32_t));
}

/* Jobs start in order, so the piece before is running already and the wait is short. */
static void wait_for_turn(const engine_piece_run *run) {
    for (uint32_t spins = 0; atomic_load_explicit(run->turn, memory_order_acquire) != run->piece->turn; spins++) {
        if (spins < 2000)
            __builtin_ia32_pause();
        else
            sched_yield();
    }
}

static void pass_turn(engine_piece_run *run) {
    atomic_store_explicit(run->turn, run->piece->turn + 1, memory_order_release);
    run->has_passed_turn = true;
}

static void capture_streams(engine_piece_run *run, const engine_shaded *shaded, const engine_primitives *streams,
                            uint32_t stream_count) {
    const engine_capture *capture = run->state->capture;
    engine_reservation reservations[IR_MAX_STREAMS];
    wait_for_turn(run);
    for (uint32_t stream = 0; stream < stream_count; stream++)
        reservations[stream] = engine_reserve_feedback(capture->feedback, stream, streams[stream].count,
                                                       streams[stream].corner_count, run->state->counters);
    pass_turn(run);
    for (uint32_t stream = 0; stream < stream_count; stream++)
        engine_write_feedback(capture, stream, reservations[stream], &shaded->vertices,
                              shaded->is_in_order ? NULL : streams[stream].corners, streams[stream].corner_count);
}

static void *allocate_chunk(void *pass, size_t size) {
    return engine_task_allocate_in_job(pass, size);
}

static bool bin_batch(engine_piece_run *run, const raster_batch *batch) {
    raster_worker *worker = engine_worker_raster(run->worker);
    raster_chunk *chunk = NULL;
    raster_allocator allocator = {allocate_chunk, run->pass};
    if (!worker || !raster_bin(worker, run->framebuffer, &run->state->raster, batch, allocator, &chunk))
        return false;
    if (!chunk)
        return true;
    engine_chunk_link *link = run->last_chunk ? allocate_chunk(run->pass, sizeof *link) : &run->piece->chunks;
    if (!link)
        return false;
    *link = (engine_chunk_link){chunk};
    if (run->last_chunk)
        run->last_chunk->next = link;
    run->last_chunk = link;
    return true;
}

static bool bin_primitives(engine_piece_run *run, const engine_shaded *shaded, const engine_primitives *primitives) {
    bool last_provokes = !run->piece->draw->elements.first_vertex_provokes;
    uint32_t rotation = primitives->corner_count == 3 && last_provokes;
    for (uint32_t first = 0; first < primitives->count; first += RASTER_MAX_BATCH_PRIMITIVES) {
        raster_batch batch = {
            .positions = shaded->vertices.positions,
            .records = shaded->vertices.records,
            .record_bytes = shaded->record_bytes,
            .vertex_count = shaded->vertex_count,
            .primitive_count = UTIL_MIN(primitives->count - first, RASTER_MAX_BATCH_PRIMITIVES),
            .line_end_provokes = last_provokes,
            .primitive_ids = primitives->ids ? primitives->ids + first : NULL,
            .flags = primitives->flags ? primitives->flags + first : NULL,
        };
        for (uint32_t corner = 0; corner < primitives->corner_count; corner++)
            batch.corners[(corner + rotation) % 3] = primitives->corners[corner] + first;
        if (!bin_batch(run, &batch))
            return false;
    }
    return true;
}

bool engine_deliver(engine_piece_run *run, const engine_shaded *shaded, const engine_primitives *streams,
                    uint32_t stream_count) {
    for (uint32_t stream = 0; run->state->counters && stream < stream_count; stream++)
        run->state->counters->generated[stream] += streams[stream].count;
    if (run->state->capture)
        capture_streams(run, shaded, streams, stream_count);
    return !run->state->raster.pipeline || bin_primitives(run, shaded, &streams[0]);
}

static bool run_stages(engine_piece_run *run) {
    engine_shaded shaded;
    if (!engine_run_vertex_stage(run, &shaded))
        return false;
    if (run->state->pipeline->stages[IR_STAGE_GEOMETRY].code)
        return engine_run_geometry_stage(run, &shaded);
    return engine_deliver(run, &shaded, &shaded.primitives, 1);
}

bool engine_run_piece(engine_piece_run *run) {
    bool succeeded = run_stages(run);
    if (run->state->capture && !run->has_passed_turn) {
        wait_for_turn(run);
        pass_turn(run);
    }
    return succeeded;
}
