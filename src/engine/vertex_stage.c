/* The first stage of a piece: assemble one instance's primitives, list their vertices, and shade every instance's. */
#include "engine/stages.h"
#include "util/profile.h"

static bool is_list_in_order(const engine_elements *elements) {
    return !elements->indices && (elements->topology == IR_POINTS || elements->topology == IR_LINES ||
                                  elements->topology == IR_TRIANGLES || elements->topology == IR_PATCHES);
}

static void carve_lists(engine_carver *carver, const engine_piece_run *run, engine_primitives *primitives,
                        engine_vertex_list *list) {
    const engine_elements *elements = &run->piece->draw->elements;
    size_t room = (size_t)run->piece->primitive_count * run->piece->instance_count + ENGINE_PRIMITIVE_PADDING;
    list->table = engine_carve(carver, ENGINE_VERTEX_TABLE_SIZE * sizeof *list->table);
    list->indices = engine_carve(carver, engine_vertex_list_limit(room * elements->corner_count) * sizeof(uint32_t));
    for (uint32_t corner = 0; corner < elements->corner_count; corner++)
        primitives->corners[corner] = engine_carve(carver, room * sizeof(uint32_t));
    primitives->ids = run->state->pipeline->wants_ids ? engine_carve(carver, room * sizeof(uint32_t)) : NULL;
    primitives->flags = engine_topology_has_flags(elements->topology) ? engine_carve(carver, room) : NULL;
}

static bool make_room_for_lists(const engine_piece_run *run, engine_primitives *primitives, engine_vertex_list *list) {
    engine_carver carver = {0};
    carve_lists(&carver, run, primitives, list);
    carver = (engine_carver){engine_worker_area(run->worker, ENGINE_AREA_ASSEMBLY, carver.size)};
    carve_lists(&carver, run, primitives, list);
    list->first_place = 0;
    return carver.bytes;
}

UTIL_INLINE void assemble_instance(const engine_piece_run *run, engine_shaded *out, engine_vertex_list *list) {
    const engine_elements *elements = &run->piece->draw->elements;
    const engine_pipeline *pipeline = run->state->pipeline;
    engine_primitives *primitives = &out->primitives;
    engine_cursor cursor = run->piece->cursor;
    primitives->count = run->piece->primitive_count;
    primitives->corner_count = elements->corner_count;
    out->is_in_order = is_list_in_order(elements);
    if (out->is_in_order) {
        list->count = primitives->count * primitives->corner_count;
        engine_count_up(list->indices, list->count, cursor.primitive * primitives->corner_count, 1);
        for (uint32_t corner = 0; corner < primitives->corner_count; corner++)
            engine_count_up(primitives->corners[corner], primitives->count, list->first_place + corner,
                            primitives->corner_count);
        if (primitives->ids)
            engine_count_up(primitives->ids, primitives->count, cursor.primitive, 1);
        return;
    }
    engine_assemble(elements, cursor, primitives);
    if (primitives->corner_count > 3 && elements->topology != IR_PATCHES && pipeline->last_stage == IR_STAGE_VERTEX)
        engine_drop_adjacency(primitives);
    bool would_show = pipeline->stages[IR_STAGE_VERTEX]->has_side_effects ||
                      engine_find_total(run->state->counters, ENGINE_QUERY_VERTEX_INVOCATIONS);
    list->allows_unused = !would_show && run->piece->instance_count == 1;
    engine_list_vertices(list, primitives);
}

static void repeat_primitives(engine_primitives *primitives, uint32_t instance_count, uint32_t vertex_count) {
    for (uint32_t corner = 0; corner < primitives->corner_count; corner++)
        engine_repeat(primitives->corners[corner], primitives->count, instance_count, vertex_count);
    if (primitives->ids)
        engine_repeat(primitives->ids, primitives->count, instance_count, 0);
    for (size_t instance = 1; primitives->flags && instance < instance_count; instance++)
        memcpy(primitives->flags + instance * primitives->count, primitives->flags, primitives->count);
    primitives->count *= instance_count;
}

UTIL_INLINE void assemble(const engine_piece_run *run, engine_shaded *out, engine_vertex_list *list) {
    assemble_instance(run, out, list);
    if (run->piece->instance_count > 1)
        repeat_primitives(&out->primitives, run->piece->instance_count, list->count);
    out->vertex_count = list->count * run->piece->instance_count;
    engine_count(run, ENGINE_QUERY_PRIMITIVES_SUBMITTED, out->primitives.count);
    engine_count(run, ENGINE_QUERY_VERTEX_INVOCATIONS, out->vertex_count);
}

static void pad_with_last(uint32_t *numbers, uint32_t count) {
    uint32_t last = numbers[count - 1];
    for (uint32_t i = 0; i < KERNEL_LANES; i++)
        numbers[count + i] = last;
}

static kernel_vertex_batch begin_batch(const engine_piece_run *run, const engine_vertex_list *list) {
    const engine_recorded_draw *draw = run->piece->draw;
    return (kernel_vertex_batch){
        .resources = run->state->resources[IR_STAGE_VERTEX],
        .attributes = run->state->attributes,
        .indices = list->indices,
        .count = list->count,
        .instance = run->piece->first_instance,
        .first_vertex = draw->first_vertex,
        .base_vertex = draw->base_vertex,
        .base_instance = draw->base_instance,
        .draw_id = draw->draw_id,
    };
}

/* Small instances share the lanes. */
static bool shade_instances_together(const engine_piece_run *run, const engine_vertex_list *list, engine_shaded *out) {
    size_t size = (out->vertex_count + KERNEL_LANES) * sizeof(uint32_t);
    uint32_t *instances = engine_worker_area(run->worker, ENGINE_AREA_INSTANCES, size);
    if (!instances)
        return false;
    engine_count_up(instances, list->count, run->piece->first_instance, 0);
    engine_repeat(instances, list->count, run->piece->instance_count, 1);
    engine_repeat(list->indices, list->count, run->piece->instance_count, 0);
    pad_with_last(instances, out->vertex_count);
    pad_with_last(list->indices, out->vertex_count);
    kernel_vertex_batch batch = begin_batch(run, list);
    batch.instances = instances;
    batch.count = out->vertex_count;
    jit_run(run->state->pipeline->stages[IR_STAGE_VERTEX]->code, &batch, &out->vertices);
    return !engine_is_abandoned(run);
}

/* Each instance's vertices overwrite the padding of the one before. */
static void shade_instances_in_turn(const engine_piece_run *run, const engine_vertex_list *list, engine_shaded *out) {
    pad_with_last(list->indices, list->count);
    kernel_vertex_batch batch = begin_batch(run, list);
    const jit_code *code = run->state->pipeline->stages[IR_STAGE_VERTEX]->code;
    jit_run(code, &batch, &out->vertices);
    for (size_t i = 1; i < run->piece->instance_count && !engine_is_abandoned(run); i++) {
        kernel_outputs to = engine_outputs_from(run, out, i * list->count);
        batch.instance++;
        jit_run(code, &batch, &to);
    }
}

static bool shade(const engine_piece_run *run, const engine_vertex_list *list, engine_shaded *out) {
    UTIL_CHARGE_TO_PART(IR_STAGE_VERTEX);
    if (run->state->pipeline->mixes_instances)
        return shade_instances_together(run, list, out);
    shade_instances_in_turn(run, list, out);
    return !engine_is_abandoned(run);
}

bool engine_run_vertex_stage(engine_piece_run *run, engine_shaded *out) {
    engine_vertex_list list;
    if (!make_room_for_lists(run, &out->primitives, &list))
        return false;
    assemble(run, out, &list);
    engine_pad_primitives(&out->primitives);
    if (!engine_make_room_for_vertices(run, IR_STAGE_VERTEX, ENGINE_AREA_VERTICES, out->vertex_count, out))
        return false;
    if (run->state->capture && run->state->pipeline->last_stage == IR_STAGE_VERTEX)
        engine_reserve_early(run, out);
    return shade(run, &list, out);
}

bool engine_run_joining_piece(engine_piece_run *run) {
    const engine_piece *piece = run->piece;
    engine_shaded room;
    engine_vertex_list list;
    if (!engine_find_room_to_join(run->binner, piece->draw, piece->primitive_count * piece->instance_count, &room,
                                  &list))
        return false;
    assemble(run, &room, &list);
    if (!shade(run, &list, &room))
        return false;
    engine_join(run->binner, &room);
    if (run->state->counters)
        engine_count_primitives(run, &run->binner->joined, &room.primitives, 1);
    return true;
}
