#include "engine/queue.h"
#include "engine/stages.h"

enum {
    JOINED_PRIMITIVES = 2048,
    JOINED_VERTICES = 3072,
    PADDING = ENGINE_PRIMITIVE_PADDING,
    LISTED_VERTICES = 3 * ENGINE_MAX_JOINING_PRIMITIVES + ENGINE_SPARE_VERTICES,
};

struct engine_joined_arrays {
    float positions[JOINED_VERTICES + PADDING][4];
    uint32_t corners[3][JOINED_PRIMITIVES + PADDING];
    uint32_t ids[JOINED_PRIMITIVES + PADDING];
    uint8_t flags[JOINED_PRIMITIVES + PADDING];
    uint32_t indices[LISTED_VERTICES + PADDING];
    uint16_t table[ENGINE_VERTEX_TABLE_SIZE];
    _Alignas(64) uint8_t records[];
};

static void *allocate_in_pass(void *owner, size_t size) {
    const engine_binner *binner = owner;
    if (binner->own_memory)
        return engine_region_allocate(binner->own_memory, &binner->pass->queue->blocks, size);
    return engine_worker_allocate_in_task(binner->worker, binner->pass, size);
}

static bool append_link(engine_binner *binner, engine_chunk_link contents) {
    if (binner->last_link->chunk || binner->last_link->postponed) {
        engine_chunk_link *link = allocate_in_pass(binner, sizeof *link);
        if (!link)
            return false;
        binner->last_link = binner->last_link->next = link;
    }
    *binner->last_link = contents;
    return true;
}

static bool bin_batch(engine_binner *binner, const raster_draw *draw, const raster_batch *batch) {
    raster_worker *worker = engine_worker_raster(binner->worker);
    raster_chunk *chunk = NULL;
    if (!worker ||
        !raster_bin(worker, binner->framebuffer, draw, batch, (raster_allocator){allocate_in_pass, binner}, &chunk))
        return false;
    return !chunk || append_link(binner, (engine_chunk_link){chunk});
}

static bool bin_primitives(engine_binner *binner, const engine_recorded_draw *draw, const engine_shaded *shaded,
                           const engine_primitives *primitives) {
    bool last_provokes = !draw->elements.first_vertex_provokes;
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
            .stipple_counter = draw->stipple_counter,
        };
        for (uint32_t corner = 0; corner < primitives->corner_count; corner++)
            batch.corners[(corner + rotation) % 3] = primitives->corners[corner] + first;
        if (!bin_batch(binner, &draw->state->raster, &batch))
            return false;
    }
    return true;
}

bool engine_flush_binner(engine_binner *binner) {
    const engine_recorded_draw *draw = binner->joined_draw;
    if (!draw)
        return true;
    binner->joined_draw = NULL;
    engine_pad_primitives(&binner->joined.primitives);
    return bin_primitives(binner, draw, &binner->joined, &binner->joined.primitives);
}

bool engine_bin(engine_binner *binner, const engine_recorded_draw *draw, const engine_shaded *shaded,
                const engine_primitives *primitives) {
    return engine_flush_binner(binner) && bin_primitives(binner, draw, shaded, primitives);
}

bool engine_bin_later(engine_binner *binner, engine_postponed *patches) {
    return engine_flush_binner(binner) && append_link(binner, (engine_chunk_link){.postponed = patches});
}

static bool can_join(const engine_binner *binner, const engine_recorded_draw *draw, uint32_t count) {
    const engine_shaded *joined = &binner->joined;
    return binner->joined_draw && joined->primitives.count + count <= JOINED_PRIMITIVES &&
           joined->vertex_count + engine_vertex_list_limit(3 * count) <= JOINED_VERTICES &&
           engine_draws_are_alike(binner->joined_draw, draw);
}

/* Points `to` past that many vertices and primitives. */
static void point_into(engine_shaded *to, engine_joined_arrays *arrays, const engine_recorded_draw *draw,
                       size_t vertex_count, size_t primitive_count) {
    const engine_pipeline *pipeline = draw->state->pipeline;
    to->record_bytes = pipeline->stages[IR_STAGE_VERTEX]->record_bytes;
    to->vertices =
        (kernel_outputs){arrays->positions + vertex_count, arrays->records + vertex_count * to->record_bytes};
    for (uint32_t corner = 0; corner < 3; corner++)
        to->primitives.corners[corner] = arrays->corners[corner] + primitive_count;
    to->primitives.ids = pipeline->wants_ids ? arrays->ids + primitive_count : NULL;
    to->primitives.flags = engine_topology_has_flags(draw->elements.topology) ? arrays->flags + primitive_count : NULL;
    to->primitives.corner_count = draw->elements.corner_count;
    to->vertex_count = to->primitives.count = 0;
}

static bool begin_joining(engine_binner *binner, const engine_recorded_draw *draw) {
    size_t record_bytes = draw->state->pipeline->stages[IR_STAGE_VERTEX]->record_bytes;
    size_t size = sizeof(engine_joined_arrays) + (JOINED_VERTICES + PADDING) * record_bytes;
    binner->arrays = engine_worker_area(binner->worker, ENGINE_AREA_JOINED, size);
    if (!binner->arrays)
        return false;
    binner->joined_draw = draw;
    point_into(&binner->joined, binner->arrays, draw, 0, 0);
    return true;
}

bool engine_find_room_to_join(engine_binner *binner, const engine_recorded_draw *draw, uint32_t count,
                              engine_shaded *room, engine_vertex_list *list) {
    if (!can_join(binner, draw, count) && !(engine_flush_binner(binner) && begin_joining(binner, draw)))
        return false;
    point_into(room, binner->arrays, draw, binner->joined.vertex_count, binner->joined.primitives.count);
    list->indices = binner->arrays->indices;
    list->table = binner->arrays->table;
    list->first_place = binner->joined.vertex_count;
    return true;
}
