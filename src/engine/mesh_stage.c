/* Runs a piece's mesh work groups, and gathers their sound primitives into one batch. */
#include "engine/groups.h"
#include "engine/stages.h"

enum { OUTPUT_BYTES_AT_ONCE = 8 << 10 };

typedef struct {
    const engine_stage_code *stage;
    const kernel_group_outputs *layout;
    engine_shaded out;
    uint32_t per_primitive_count;
    uint16_t per_primitive_offsets[IR_SLOT_COUNT]; /* within a record */
} gathering;

static uint32_t *control_of(const kernel_group_outputs *layout, uint8_t *outputs, ir_control control) {
    return (uint32_t *)(outputs + layout->controls[control]);
}

static void list_groups(const engine_piece *piece, kernel_group *groups) {
    const engine_mesh_tasks *tasks = &piece->draw->tasks;
    engine_mesh_cursor cursor = piece->mesh_cursor;
    for (uint32_t listed = 0; listed < piece->primitive_count; cursor = (engine_mesh_cursor){cursor.task + 1}) {
        const kernel_task_header *header = engine_task_header(tasks, cursor.task);
        uint32_t count = UTIL_MIN(engine_count_meshes(header) - cursor.group, piece->primitive_count - listed);
        if (count)
            engine_list_groups(groups + listed, count, header, cursor.group);
        for (; count; count--, listed++) {
            groups[listed].id[0] += tasks->first_x;
            groups[listed].payload_offset = cursor.task * tasks->stride_bytes;
        }
    }
}

static void reset_controls(const engine_stage_code *stage, uint8_t *outputs) {
    const kernel_group_outputs *layout = &stage->group_outputs;
    *control_of(layout, outputs, IR_CONTROL_VERTEX_COUNT) = stage->info.max_vertices;
    *control_of(layout, outputs, IR_CONTROL_PRIMITIVE_COUNT) = 0;
    if (layout->control_counts[IR_CONTROL_CULL_PRIMITIVE])
        memset(control_of(layout, outputs, IR_CONTROL_CULL_PRIMITIVE), 0,
               stage->info.max_primitives * sizeof(uint32_t));
}

UTIL_INLINE uint8_t *append_vertex(gathering *g, const uint8_t *element) {
    size_t vertex = g->out.vertex_count++;
    uint8_t *record = g->out.vertices.records + vertex * g->out.record_bytes;
    memcpy(g->out.vertices.positions[vertex], element, sizeof *g->out.vertices.positions);
    for (size_t offset = 0; offset < g->out.record_bytes; offset += 16) /* both sides have room to spare */
        memcpy(record + offset, element + KERNEL_ELEMENT_RECORD_OFFSET + offset, 16);
    return record;
}

/* The rasteriser knows only vertices, so a primitive's own values go in a copy of the one that provokes it. */
static uint32_t append_provoking_vertex(gathering *g, const uint8_t *outputs, uint32_t vertex, uint32_t primitive) {
    const kernel_group_outputs *layout = g->layout;
    const uint8_t *own = outputs + layout->elements[IR_PER_PRIMITIVE] + (size_t)primitive * layout->element_bytes;
    uint8_t *record =
        append_vertex(g, outputs + layout->elements[IR_PER_VERTEX] + (size_t)vertex * layout->element_bytes);
    for (uint32_t i = 0; i < g->per_primitive_count; i++)
        memcpy(record + g->per_primitive_offsets[i], own + KERNEL_ELEMENT_RECORD_OFFSET + g->per_primitive_offsets[i],
               4);
    return g->out.vertex_count - 1;
}

/* A primitive with an index out of range is dropped. */
UTIL_INLINE void gather_primitives(gathering *g, uint8_t *outputs, uint32_t first_vertex, uint32_t corner_count,
                                   bool last_provokes) {
    const kernel_group_outputs *layout = g->layout;
    engine_primitives *out = &g->out.primitives;
    uint32_t vertex_count = g->out.vertex_count - first_vertex;
    uint32_t count = UTIL_MIN(*control_of(layout, outputs, IR_CONTROL_PRIMITIVE_COUNT), g->stage->info.max_primitives);
    const uint32_t *indices = control_of(layout, outputs, IR_CONTROL_PRIMITIVE_INDEX);
    const uint32_t *culled = layout->control_counts[IR_CONTROL_CULL_PRIMITIVE]
                                 ? control_of(layout, outputs, IR_CONTROL_CULL_PRIMITIVE)
                                 : NULL;
    uint32_t provoking = last_provokes ? corner_count - 1 : 0;
    size_t kept = out->count;
    for (uint32_t primitive = 0; primitive < count; primitive++, indices += corner_count) {
        uint32_t highest = 0;
#pragma GCC unroll 3
        for (uint32_t corner = 0; corner < corner_count; corner++) {
            highest = UTIL_MAX(highest, indices[corner]);
            out->corners[corner][kept] = first_vertex + indices[corner];
        }
        bool is_kept = highest < vertex_count && !(culled && culled[primitive]);
        if (g->per_primitive_count && is_kept)
            out->corners[provoking][kept] = append_provoking_vertex(g, outputs, indices[provoking], primitive);
        kept += is_kept;
    }
    out->count = kept;
}

static void gather_group(gathering *g, uint8_t *outputs, bool last_provokes) {
    const kernel_group_outputs *layout = g->layout;
    if (!*control_of(layout, outputs, IR_CONTROL_PRIMITIVE_COUNT))
        return;
    uint32_t first_vertex = g->out.vertex_count;
    uint32_t vertex_count =
        UTIL_MIN(*control_of(layout, outputs, IR_CONTROL_VERTEX_COUNT), g->stage->info.max_vertices);
    for (size_t vertex = 0; vertex < vertex_count; vertex++)
        append_vertex(g, outputs + layout->elements[IR_PER_VERTEX] + vertex * layout->element_bytes);
    if (g->out.primitives.corner_count == 3)
        gather_primitives(g, outputs, first_vertex, 3, last_provokes);
    else
        gather_primitives(g, outputs, first_vertex, g->out.primitives.corner_count, last_provokes);
}

static bool begin_gathering(engine_piece_run *run, gathering *g) {
    const ir_stage_info *info = &g->stage->info;
    uint32_t group_count = run->piece->primitive_count;
    for (uint32_t word = 0; word < IR_SLOT_COUNT / 64; word++) {
        UTIL_FOR_EACH_BIT(bit, g->stage->per_primitive_slots.words[word] & g->stage->record_slots.words[word]) {
            g->per_primitive_offsets[g->per_primitive_count++] =
                ir_slot_set_rank(&g->stage->record_slots, word * 64 + bit) * 4;
        }
    }
    g->out.primitives.corner_count = kernel_topology_corners(info->output_topology);
    return engine_make_room_for_primitives(run, ENGINE_AREA_ASSEMBLY, group_count * info->max_primitives,
                                           &g->out.primitives) &&
           engine_make_room_for_vertices(run, IR_STAGE_MESH, ENGINE_AREA_VERTICES,
                                         group_count * (info->max_vertices + info->max_primitives), &g->out);
}

/* A few waves at a time, so that their outputs are still in the first-level cache when they are gathered. */
bool engine_run_mesh_stage(engine_piece_run *run) {
    const engine_recorded_draw *draw = run->piece->draw;
    const engine_stage_code *stage = run->state->pipeline->stages[IR_STAGE_MESH];
    uint32_t total = run->piece->primitive_count;
    size_t size = stage->group_outputs.size_bytes;
    uint32_t step = util_align_up(util_div_up(OUTPUT_BYTES_AT_ONCE, size), stage->group_shape.groups_per_wave);
    gathering g = {stage, &stage->group_outputs};
    kernel_group *groups = engine_worker_scratch(run->worker, engine_group_room(total) * sizeof *groups);
    uint8_t *outputs = engine_worker_area(run->worker, ENGINE_AREA_GROUP_OUTPUTS, (step + 2) * size);
    if (!groups || !outputs || !begin_gathering(run, &g))
        return false;
    list_groups(run->piece, groups);
    memset(outputs, 0, UTIL_MIN(step, total) * size); /* what a shader leaves unwritten must not be another draw's */

    for (uint32_t first = 0; first < total; first += step) {
        kernel_group_batch batch = {run->state->resources[IR_STAGE_MESH],
                                    groups + first,
                                    UTIL_MIN(step, total - first),
                                    draw->draw_id,
                                    draw->tasks.bytes,
                                    .outputs = outputs};
        for (size_t group = 0; group < batch.group_count; group++)
            reset_controls(stage, outputs + group * size);
        if (!engine_run_groups(run->worker, stage->code, &stage->group_shape, &batch))
            return false;
        for (size_t group = 0; group < batch.group_count; group++)
            gather_group(&g, outputs + group * size, !draw->elements.first_vertex_provokes);
    }
    engine_count(run, ENGINE_QUERY_MESH_INVOCATIONS, (uint64_t)total * stage->group_shape.invocations);
    engine_count(run, ENGINE_QUERY_MESH_PRIMITIVES, g.out.primitives.count);
    engine_pad_primitives(&g.out.primitives);
    return engine_deliver(run, &g.out, &g.out.primitives, 1);
}
