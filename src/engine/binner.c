#include "engine/binner.h"

#include "engine/queue.h"
#include "engine/worker.h"

enum { SMALL = 256, CAPACITY = 1024, PADDING = 8, MAX_RECORD_BYTES = 128 }; /* in vertices, and in primitives */

struct engine_joined_batch {
    float positions[CAPACITY + PADDING][4];
    uint32_t corners[3][CAPACITY + PADDING];
    uint32_t ids[CAPACITY + PADDING];
    uint8_t flags[CAPACITY + PADDING];
    _Alignas(32) uint8_t records[(CAPACITY + PADDING) * MAX_RECORD_BYTES];
};

static void *allocate_in_pass(void *pass, size_t size) {
    return engine_task_allocate_in_job(pass, size);
}

static bool bin_now(engine_binner *binner, const raster_draw *draw, const raster_batch *batch) {
    raster_worker *worker = engine_worker_raster(binner->worker);
    raster_chunk *chunk = NULL;
    raster_allocator allocator = {allocate_in_pass, binner->pass};
    if (!worker || !raster_bin(worker, binner->framebuffer, draw, batch, allocator, &chunk))
        return false;
    if (!chunk)
        return true;
    if (binner->last_link->chunk) {
        engine_chunk_link *link = allocate_in_pass(binner->pass, sizeof *link);
        if (!link)
            return false;
        binner->last_link = binner->last_link->next = link;
    }
    *binner->last_link = (engine_chunk_link){chunk};
    return true;
}

bool engine_flush_binner(engine_binner *binner) {
    const raster_draw *draw = binner->held_draw;
    if (!draw)
        return true;
    binner->held_draw = NULL;
    for (uint32_t corner = 0; corner < 3; corner++)
        memset(binner->joined->corners[corner] + binner->held.primitive_count, 0, PADDING * sizeof(uint32_t));
    return bin_now(binner, draw, &binner->held);
}

static bool are_alike(const raster_draw *a, const raster_draw *b) {
    return b && memcmp(a, b, sizeof *a) == 0;
}

static bool is_small(const raster_batch *batch) {
    return batch->vertex_count <= SMALL && batch->primitive_count <= SMALL && batch->record_bytes <= MAX_RECORD_BYTES;
}

static bool can_join(const raster_batch *held, const raster_batch *batch) {
    return is_small(batch) && held->vertex_count + batch->vertex_count <= CAPACITY &&
           held->primitive_count + batch->primitive_count <= CAPACITY && held->record_bytes == batch->record_bytes &&
           held->line_end_provokes == batch->line_end_provokes && !held->flags == !batch->flags &&
           !held->primitive_ids == !batch->primitive_ids;
}

static bool begin_holding(engine_binner *binner, const raster_draw *draw, const raster_batch *like) {
    engine_joined_batch *joined = engine_worker_area(binner->worker, ENGINE_AREA_JOINED, sizeof *joined);
    if (!joined)
        return false;
    binner->joined = joined;
    binner->held_draw = draw;
    binner->held = (raster_batch){
        .positions = joined->positions,
        .records = joined->records,
        .record_bytes = like->record_bytes,
        .line_end_provokes = like->line_end_provokes,
        .primitive_ids = like->primitive_ids ? joined->ids : NULL,
        .flags = like->flags ? joined->flags : NULL,
    };
    for (uint32_t corner = 0; corner < 3; corner++)
        binner->held.corners[corner] = like->corners[corner] ? joined->corners[corner] : NULL;
    return true;
}

static void hold(engine_binner *binner, const raster_batch *batch) {
    engine_joined_batch *joined = binner->joined;
    size_t vertex = binner->held.vertex_count, primitive = binner->held.primitive_count;
    memcpy(joined->positions + vertex, batch->positions, batch->vertex_count * sizeof *batch->positions);
    memcpy(joined->records + vertex * batch->record_bytes, batch->records,
           (size_t)batch->vertex_count * batch->record_bytes);
    for (uint32_t corner = 0; corner < 3 && batch->corners[corner]; corner++)
        for (uint32_t i = 0; i < batch->primitive_count; i++)
            joined->corners[corner][primitive + i] = batch->corners[corner][i] + vertex;
    if (batch->primitive_ids)
        memcpy(joined->ids + primitive, batch->primitive_ids, batch->primitive_count * sizeof *joined->ids);
    if (batch->flags)
        memcpy(joined->flags + primitive, batch->flags, batch->primitive_count);
    binner->held.vertex_count += batch->vertex_count;
    binner->held.primitive_count += batch->primitive_count;
}

bool engine_bin(engine_binner *binner, const raster_draw *draw, const raster_batch *batch,
                const raster_draw *next_draw) {
    if (!are_alike(draw, binner->held_draw) || !can_join(&binner->held, batch)) {
        if (!engine_flush_binner(binner))
            return false;
        if (!is_small(batch) || !are_alike(draw, next_draw))
            return bin_now(binner, draw, batch);
        if (!begin_holding(binner, draw, batch))
            return false;
    }
    hold(binner, batch);
    return true;
}
