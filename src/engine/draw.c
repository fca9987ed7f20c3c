/* Records a draw: settles its numbers, copies what it reads of the caller's memory, and cuts it into pieces. */
#include "engine/recording.h"

enum {
    MAX_MIXED_ELEMENTS = 96, /* instances up to this size share lanes */
    MAX_SMALL_ELEMENTS = 512,
    MAX_STREAMED_ELEMENTS = 4096, /* more are not worth searching for the range of their vertices */
};

/* Waiting here costs little: the thread works meanwhile, and the draw can then be cut up like any other. */
static void read_feedback_count(engine_queue *queue, engine_draw_call *call) {
    engine_wait_for_resource(queue, &call->count_from->resource, ENGINE_READS);
    call->count = UTIL_MIN(call->count_from->written[call->count_stream], UINT32_MAX);
}

/* Indices past the end of their buffer are left out. */
static void find_indices(const engine_queue *queue, engine_elements *elements, const engine_draw_call *call) {
    size_t first_byte = (size_t)call->first * call->index_bytes;
    if (!call->index_buffer) {
        elements->indices = call->indices ? (const uint8_t *)call->indices + first_byte : NULL;
        elements->count = call->indices ? elements->count : 0;
        return;
    }
    engine_buffer_range range = engine_trim_range((engine_buffer_range){call->index_buffer, (uintptr_t)call->indices});
    range = engine_trim_range((engine_buffer_range){range.buffer, range.offset_bytes + first_byte, SIZE_MAX});
    elements->indices = engine_buffer_storage(queue, range.buffer, ENGINE_READS)->bytes + range.offset_bytes;
    elements->count = UTIL_MIN(elements->count, range.size_bytes >> util_log2(call->index_bytes));
}

static void describe_draw(engine_recording *r, const engine_draw_call *call) {
    engine_recorded_draw *draw = &r->draw;
    draw->elements = (engine_elements){
        .count = call->count,
        .restart_index = call->restart_index,
        .index_bytes = call->index_bytes,
        .topology = call->topology,
        .corner_count = call->topology == IR_PATCHES ? UTIL_CLAMP(call->patch_vertices, 1, IR_MAX_PATCH_VERTICES)
                                                     : kernel_topology_corners(call->topology),
        .restarts = call->restarts && call->index_bytes && call->topology != IR_PATCHES,
        .first_vertex_provokes = r->state->first_vertex_provokes,
    };
    draw->base_vertex = call->index_bytes ? call->base_vertex : 0;
    draw->first_vertex = call->index_bytes ? (uint32_t)call->base_vertex : call->first;
    draw->base_instance = call->base_instance;
    draw->draw_id = call->draw_id;
    if (call->index_bytes)
        find_indices(r->queue, &draw->elements, call);
}

static bool copies_vertices(const engine_state *state, uint32_t copied) {
    UTIL_FOR_EACH_BIT(i, copied) {
        if (state->attributes[i].stride_bytes)
            return true;
    }
    return false;
}

/* Recording reads the indices to find restarts, and the range of the vertices to copy. */
static void await_indices(const engine_recording *r) {
    const engine_snapshot *snapshot = r->queue->snapshot;
    engine_buffer *indices = r->traits.index_buffer;
    if (indices && (r->draw.elements.restarts ||
                    copies_vertices(r->state, snapshot->client_attributes | snapshot->streamed_attributes)))
        engine_wait_for_resource(r->queue, &engine_buffer_storage(r->queue, indices, ENGINE_READS)->resource,
                                 ENGINE_READS);
}

static bool copy_arrays(engine_recording *r, const engine_draw_call *call) {
    engine_array_request request = {
        .attributes = r->state->attributes,
        .client = r->queue->snapshot->client_attributes,
        .streamed = r->queue->snapshot->streamed_attributes,
        .index_buffer = r->traits.index_buffer,
        .first_vertex = r->draw.first_vertex,
        .base_instance = call->base_instance,
        .instance_count = call->instance_count,
    };
    bool may_copy_indices = call->index_bytes && (!call->index_buffer || engine_buffer_is_streamed(call->index_buffer));
    if (!request.client && !request.streamed && !may_copy_indices)
        return true;
    if (!engine_copy_arrays(r->queue, &request, &r->draw.elements, &r->copies))
        return false;
    r->queue->snapshot->streamed_attributes &= r->copies.attributes;
    if (r->copies.has_indices)
        r->traits.index_buffer = NULL;
    return true;
}

static bool add_whole_instances(engine_recording *r, engine_piece *piece, uint32_t instance_count,
                                uint32_t piece_size) {
    uint32_t step = piece_size / piece->primitive_count;
    for (uint32_t left = instance_count; left; left -= piece->instance_count) {
        piece->first_instance = instance_count - left;
        piece->instance_count = UTIL_MIN(left, step);
        if (!engine_record_piece(r, piece))
            return false;
    }
    return true;
}

/* A geometry shader's strips each begin the pattern again. */
static bool is_stippled_strip(const engine_recording *r) {
    ir_topology topology = r->draw.elements.topology;
    return r->state->raster.line_stipple_factor && !r->draw.state->pipeline->stages[IR_STAGE_GEOMETRY] &&
           (topology == IR_LINE_STRIP || topology == IR_LINE_LOOP || topology == IR_LINE_STRIP_ADJACENCY);
}

/* The pattern goes on from where the piece before left it. So long a stippled strip is rare, and simply waits. */
static bool run_stippled_piece(engine_recording *r, engine_piece *piece, uint32_t *stipple_counter) {
    r->draw.stipple_counter = stipple_counter;
    r->recorded = NULL;
    bool succeeded = engine_record_piece(r, piece);
    engine_finish(r->queue);
    return succeeded;
}

static bool add_pieces(engine_recording *r, uint32_t instance_count) {
    const engine_elements *elements = &r->draw.elements;
    engine_piece piece = {.cursor = engine_first_primitive(elements),
                          .primitive_count = engine_primitives_at_most(elements),
                          .instance_count = instance_count};
    uint64_t total = (uint64_t)piece.primitive_count * instance_count;
    uint32_t piece_size = engine_choose_piece_size(r, total);
    if (total && total <= piece_size && !elements->restarts)
        return engine_record_piece(r, &piece);

    piece.instance_count = 1;
    engine_cursor first = piece.cursor, next = first;
    piece.primitive_count = engine_skip_primitives(elements, &next, piece_size + 1);
    if (piece.primitive_count <= piece_size)
        return !piece.primitive_count || add_whole_instances(r, &piece, instance_count, piece_size);

    uint32_t stipple_counter = 0;
    bool is_stippled = is_stippled_strip(r);
    for (; piece.first_instance < instance_count; piece.first_instance++) {
        piece.cursor = next = first;
        for (; (piece.primitive_count = engine_skip_primitives(elements, &next, piece_size)); piece.cursor = next)
            if (!(is_stippled ? run_stippled_piece(r, &piece, &stipple_counter) : engine_record_piece(r, &piece)))
                return false;
    }
    return true;
}

void engine_draw(engine_queue *queue, const engine_state *state, uint32_t changes, const engine_draw_call *given) {
    engine_note_changes(queue, state, changes);
    engine_draw_call call = *given;
    if (!state->stages[IR_STAGE_VERTEX].shader || !engine_condition_passes(queue))
        return;
    if (call.count_from)
        read_feedback_count(queue, &call);

    engine_recording r;
    engine_begin_recording(&r, queue, state);
    r.traits.topology = call.topology;
    r.traits.mixes_instances = call.instance_count > 1 && call.count <= MAX_MIXED_ELEMENTS;
    r.traits.is_small = (uint64_t)call.count * call.instance_count <= MAX_SMALL_ELEMENTS;
    r.traits.index_buffer = call.index_bytes ? call.index_buffer : NULL;
    describe_draw(&r, &call);
    if (call.count > MAX_STREAMED_ELEMENTS)
        queue->snapshot->streamed_attributes = 0;
    await_indices(&r);
    if (engine_has_active_query(queue, ENGINE_QUERY_VERTICES_SUBMITTED))
        engine_add_to_queries(queue, ENGINE_QUERY_VERTICES_SUBMITTED,
                              (uint64_t)engine_count_vertices(&r.draw.elements) * call.instance_count);
    if (r.draw.elements.count < r.draw.elements.corner_count || !call.instance_count)
        return;
    if (!copy_arrays(&r, &call) || !engine_record_state(&r) || !add_pieces(&r, call.instance_count))
        engine_flag_out_of_memory(queue);
}
