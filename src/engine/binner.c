#include "engine/pass.h"
#include "engine/postponed.h"
#include "engine/stages.h"
#include "util/profile.h"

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
    engine_binner *binner = owner;
    binner->allocated_bytes += size;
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

/* What is left of a batch. */
typedef struct {
    engine_postponed postponed;
    const engine_recorded_draw *draw;
    raster_batch batch;
} unbinned_batch;

static _Atomic size_t *unforeseen_bytes(const engine_binner *binner) {
    return &((engine_pass *)engine_task_data(binner->pass))->unforeseen_bytes;
}

static void note_chunk_size(const engine_binner *binner, const raster_batch *batch, size_t primitive_count) {
    enum { USUAL_CHUNK_BYTES = 512, USUAL_PRIMITIVE_BYTES = 160 };
    size_t vertex_bytes = (size_t)batch->vertex_count * batch->record_bytes;
    size_t usual = USUAL_CHUNK_BYTES + primitive_count * USUAL_PRIMITIVE_BYTES + vertex_bytes;
    if (binner->allocated_bytes > usual)
        *unforeseen_bytes(binner) += binner->allocated_bytes - usual;
}

/* A pass of small primitives may be overfull too, but then they would take about as much room unbinned. */
static bool should_postpone_batch(const engine_binner *binner) {
    return engine_is_overfull(binner) && *unforeseen_bytes(binner) > binner->pass->queue->pass_budget_bytes;
}

static bool bin_some(engine_binner *binner, const engine_recorded_draw *draw, raster_batch *batch) {
    raster_worker *worker = engine_worker_raster(binner->worker);
    raster_allocator allocator = {allocate_in_pass, binner};
    raster_chunk *chunk = NULL;
    uint32_t count_before = batch->primitive_count;
    binner->allocated_bytes = 0;
    if (!worker || !raster_bin(worker, binner->framebuffer, &draw->state->raster, batch, allocator, &chunk))
        return false;
    note_chunk_size(binner, batch, count_before - batch->primitive_count);
    if (draw->stipple_counter)
        *draw->stipple_counter = batch->stipple_counter;
    return !chunk || append_link(binner, (engine_chunk_link){chunk});
}

static bool bin_postponed(engine_binner *binner, engine_postponed *geometry) {
    unbinned_batch *rest = (unbinned_batch *)geometry;
    UTIL_CHARGE_TO(rest->draw->state->raster.tag, UTIL_PART_SET_UP);
    bool succeeded = bin_some(binner, rest->draw, &rest->batch);
    geometry->is_all_binned = !rest->batch.primitive_count;
    return succeeded;
}

void *engine_keep_in_pass(const engine_binner *binner, const void *bytes, size_t size, size_t padding_bytes,
                          bool *succeeded) {
    if (!bytes)
        return NULL;
    void *copy = engine_worker_allocate_in_task(binner->worker, binner->pass, size + padding_bytes);
    *succeeded &= copy != NULL;
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static const void *keep_array(const engine_binner *binner, const void *items, size_t count, size_t item_bytes,
                              bool *succeeded) {
    return engine_keep_in_pass(binner, items, count * item_bytes, PADDING * item_bytes, succeeded);
}

static bool postpone_batch(engine_binner *binner, const engine_recorded_draw *draw, raster_batch batch) {
    size_t vertices = batch.vertex_count, primitives = batch.primitive_count;
    bool succeeded = true;
    batch.positions = keep_array(binner, batch.positions, vertices, sizeof *batch.positions, &succeeded);
    batch.records = keep_array(binner, batch.records, vertices, batch.record_bytes, &succeeded);
    for (uint32_t corner = 0; corner < 3; corner++)
        batch.corners[corner] = keep_array(binner, batch.corners[corner], primitives, sizeof(uint32_t), &succeeded);
    batch.primitive_ids = keep_array(binner, batch.primitive_ids, primitives, sizeof(uint32_t), &succeeded);
    batch.flags = keep_array(binner, batch.flags, primitives, sizeof *batch.flags, &succeeded);
    unbinned_batch rest = {{bin_postponed}, draw, batch};
    engine_postponed *kept = engine_keep_in_pass(binner, &rest, sizeof rest, 0, &succeeded);
    return succeeded && append_link(binner, (engine_chunk_link){.postponed = kept});
}

static bool bin_primitives(engine_binner *binner, const engine_recorded_draw *draw, const engine_shaded *shaded,
                           const engine_primitives *primitives) {
    bool last_provokes = !draw->elements.first_vertex_provokes;
    uint32_t rotation = primitives->corner_count == 3 && last_provokes;
    raster_batch batch = {
        .positions = shaded->vertices.positions,
        .records = shaded->vertices.records,
        .record_bytes = shaded->record_bytes,
        .vertex_count = shaded->vertex_count,
        .primitive_count = primitives->count,
        .line_end_provokes = last_provokes,
        .primitive_ids = primitives->ids,
        .flags = primitives->flags,
        .stipple_counter = draw->stipple_counter ? *draw->stipple_counter : 0,
    };
    for (uint32_t corner = 0; corner < primitives->corner_count; corner++)
        batch.corners[(corner + rotation) % 3] = primitives->corners[corner];
    while (batch.primitive_count) {
        if (UTIL_UNLIKELY(should_postpone_batch(binner)))
            return postpone_batch(binner, draw, batch);
        if (!bin_some(binner, draw, &batch))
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

bool engine_bin_later(engine_binner *binner, engine_postponed *geometry) {
    return engine_flush_binner(binner) && append_link(binner, (engine_chunk_link){.postponed = geometry});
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
