#include "engine/recording.h"

enum {
    SMALLEST_PIECE = 512, /* primitives; a smaller one costs more in set-up and repeated vertices than it gains */
    PIECES_PER_THREAD = 4,
};

void engine_begin_recording(engine_recording *r, engine_queue *queue, const engine_state *state) {
    queue->draw_count++;
    r->queue = queue;
    r->state = state;
    r->traits = (engine_draw_traits){.copies = &r->copies};
    r->draw.elements = (engine_elements){.first_vertex_provokes = state->first_vertex_provokes};
    r->draw.tasks = (engine_mesh_tasks){0};
    r->draw.stipple_counter = NULL;
    r->recorded = NULL;
    r->copies.storage = NULL;
    r->copies.attributes = 0;
}

bool engine_record_state(engine_recording *r) {
    if (!engine_take_snapshot(r->queue, r->state, &r->traits))
        return false;
    r->recorded = engine_task_allocate(r->queue->pass->tiles, sizeof *r->recorded);
    if (!r->recorded)
        return false;
    r->draw.state = r->queue->snapshot->copy;
    *r->recorded = r->draw;
    return true;
}

bool engine_record_piece(engine_recording *r, engine_piece *piece) {
    if (!r->recorded && !engine_record_state(r))
        return false;
    piece->draw = r->recorded;
    if (!engine_pass_add_piece(r->queue, piece))
        r->recorded = NULL;
    return true;
}

/* As large as can be while every thread gets a few, since a vertex on the border of two pieces is shaded twice. */
uint32_t engine_choose_piece_size(const engine_recording *r, uint64_t total) {
    const engine_elements *elements = &r->draw.elements;
    uint32_t amplification = engine_amplification(r->queue, r->draw.state);
    if (total * amplification <= KERNEL_LANES || engine_can_join(&r->draw, total))
        return total ? total : 1;
    uint32_t limit = engine_piece_limit(r->draw.state, elements, amplification);
    bool is_stippled = elements->corner_count == 2 && r->state->raster.line_stipple_factor; /* it runs along a strip */
    bool counts_vertices = engine_find_total(r->draw.state->counters, ENGINE_QUERY_VERTEX_INVOCATIONS);
    if (r->queue->thread_count == 1 || is_stippled || counts_vertices) /* they must not depend on the threads */
        return limit;
    uint64_t share = UTIL_MAX(total / PIECES_PER_THREAD / r->queue->thread_count, SMALLEST_PIECE / amplification);
    return UTIL_MIN(share >= KERNEL_LANES / 2 ? util_align_up(share + 1, KERNEL_LANES) : share + 1, limit);
}
