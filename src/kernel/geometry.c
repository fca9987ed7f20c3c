#include "kernel/geometry.h"

typedef struct {
    const kernel_stage_desc *desc;
    kernel_resource_access resources;
    uint32_t corner_count;
    ir_value batch;
    ir_value first_invocation, invocation, primitive; /* within the batch; the first is the same across lanes */
    ir_var emitted_count, continues;
    ir_value outputs[IR_SLOT_COUNT];
} geometry_stage;

#define BATCH_FIELD(type, name) ir_load_field(b, type, stage->batch, offsetof(kernel_geometry_batch, name))

static uint32_t invocations_of(const ir_linked_shader *shader) {
    return UTIL_MAX(shader->info.invocations, 1);
}

static ir_value emit_of_primitive(ir_builder *b, const geometry_stage *stage, size_t field) {
    if (invocations_of(stage->desc->shader) == 1)
        return kernel_emit_load_lanes(b, stage->batch, field, stage->first_invocation);
    ir_value offset = ir_shl(b, stage->primitive, ir_u32(b, 2));
    return ir_load(b, IR_I32, (ir_memory){ir_load_field(b, IR_PTR, stage->batch, field), offset, 0, IR_ACCESS_TABLE});
}

/* A corner that the primitive lacks reads the first. */
static ir_value emit_vertex_at(ir_builder *b, const geometry_stage *stage, ir_value corner) {
    ir_value vertex = emit_of_primitive(b, stage, offsetof(kernel_geometry_batch, corners));
    for (uint32_t other = 1; other < stage->corner_count; other++) {
        size_t field = offsetof(kernel_geometry_batch, corners) + other * sizeof(uint32_t *);
        ir_value is_other = ir_ieq(b, corner, ir_u32(b, other));
        vertex = ir_select(b, is_other, emit_of_primitive(b, stage, field), vertex);
    }
    return vertex;
}

static ir_value emit_input(ir_builder *b, const geometry_stage *stage, const ir_intrinsic *load) {
    const ir_slot_set *inputs = &stage->desc->shader->usage.inputs;
    ir_value vertex = emit_vertex_at(b, stage, load->sources[0] == IR_NONE ? ir_u32(b, 0) : load->sources[0]);
    ir_value record = ir_imul(b, vertex, ir_u32(b, kernel_record_bytes(inputs)));
    return kernel_emit_record_input(b, inputs, BATCH_FIELD(IR_PTR, records), record, load);
}

/* The active lanes take the next free vertices, in the order of the lanes. */
static kernel_vertex_place emit_reserve_vertices(ir_builder *b, const geometry_stage *stage, uint32_t stream) {
    ir_memory vertex_count = {BATCH_FIELD(IR_PTR, vertex_count), IR_NONE, 0, IR_ACCESS_IN_BOUNDS};
    ir_value first = ir_load(b, IR_I32, vertex_count);
    ir_value active = ir_ballot(b, ir_bool(b, true));
    ir_store(b, vertex_count, ir_iadd(b, first, ir_bit_count(b, active)));
    ir_value lane = ir_lane_index(b);
    ir_value lower_lanes = ir_inot(b, ir_shl(b, ir_i32(b, -1), lane));
    ir_value rank = ir_bit_count(b, ir_iand(b, active, lower_lanes));
    return (kernel_vertex_place){ir_parameter(b, 1), first, rank, stream};
}

static void emit_emit_vertex(ir_builder *b, geometry_stage *stage, uint32_t stream) {
    ir_value max_vertices = ir_u32(b, stage->desc->shader->info.max_vertices);
    ir_value count = ir_get(b, stage->emitted_count);
    ir_begin_if(b, ir_ult(b, count, max_vertices));
    kernel_vertex_place place = emit_reserve_vertices(b, stage, stream);
    kernel_emit_store_vertex(b, &stage->desc->output, &place, stage->outputs);

    ir_value vertex = ir_iadd(b, place.first, place.index);
    ir_value continues = ir_get(b, stage->continues);
    ir_value marks = ir_ior(b, continues, ir_u32(b, stream << KERNEL_EMITTED_STREAM_SHIFT));
    ir_value entry = ir_iadd(b, ir_imul(b, stage->invocation, max_vertices), count);
    ir_value offset = ir_shl(b, entry, ir_u32(b, 2));
    ir_memory to = {BATCH_FIELD(IR_PTR, emitted), offset};
    ir_store(b, to, ir_ior(b, vertex, marks));
    ir_set(b, stage->emitted_count, ir_iadd(b, count, ir_u32(b, 1)));
    ir_set(b, stage->continues, ir_u32(b, KERNEL_EMITTED_CONTINUES));
    ir_end_if(b);
    memset(stage->outputs, 0, sizeof stage->outputs);
}

static ir_value emit_system_value(ir_builder *b, const geometry_stage *stage, ir_system_value which) {
    if (which == IR_SYSTEM_PRIMITIVE_ID)
        return emit_of_primitive(b, stage, offsetof(kernel_geometry_batch, primitive_ids));
    if (which == IR_SYSTEM_INVOCATION_ID)
        return ir_urem(b, stage->invocation, ir_u32(b, invocations_of(stage->desc->shader)));
    return ir_u32(b, 0);
}

static void handle_intrinsic(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results, void *data) {
    geometry_stage *stage = data;
    switch (intrinsic->op) {
    case IR_INTRINSIC_LOAD_INPUT:
        results[0] = emit_input(b, stage, intrinsic);
        break;
    case IR_INTRINSIC_STORE_OUTPUT:
        stage->outputs[intrinsic->index] = intrinsic->sources[0];
        break;
    case IR_INTRINSIC_LOAD_SYSTEM_VALUE:
        results[0] = emit_system_value(b, stage, intrinsic->index);
        break;
    case IR_INTRINSIC_EMIT_VERTEX:
        emit_emit_vertex(b, stage, intrinsic->index % IR_MAX_STREAMS);
        break;
    case IR_INTRINSIC_END_PRIMITIVE:
        ir_set(b, stage->continues, ir_u32(b, 0));
        break;
    default:
        kernel_emit_other(b, &stage->resources, intrinsic, results);
    }
}

static void emit_geometry_kernel(ir_builder *b, const void *key, const void *data) {
    const kernel_stage_desc *desc = data;
    geometry_stage *stage = &(geometry_stage){desc, .batch = ir_parameter(b, 0)};
    stage->corner_count = kernel_topology_corners(desc->shader->info.input_topology);
    ir_value resources = BATCH_FIELD(IR_PTR, resources);
    stage->resources = (kernel_resource_access){desc->shader_key, resources, ir_bool(b, true)};
    ir_value count = BATCH_FIELD(IR_I32, invocation_count);

    kernel_loop loop = kernel_begin_loop(b, count, KERNEL_LANES);
    stage->first_invocation = loop.index;
    stage->invocation = ir_iadd(b, loop.index, ir_lane_index(b));
    stage->primitive = ir_udiv(b, stage->invocation, ir_u32(b, invocations_of(desc->shader)));
    stage->emitted_count = ir_new_var(b, IR_I32);
    stage->continues = ir_new_var(b, IR_I32);
    ir_begin_if(b, ir_ult(b, stage->invocation, count));
    kernel_emit_shader(b, desc->shader, resources, handle_intrinsic, stage);
    ir_end_if(b);

    ir_value offset = ir_shl(b, loop.index, ir_u32(b, 2));
    ir_memory to = {BATCH_FIELD(IR_PTR, emitted_counts), offset, 0, IR_ACCESS_EXCLUSIVE | IR_ACCESS_STEPS_WITH_LANE};
    ir_store(b, to, ir_get(b, stage->emitted_count));
    kernel_end_loop(b, &loop);
}

kernel *kernel_get_geometry(const kernel_stage_desc *stage) {
    static const kernel_recipe recipe = {"geometry", KERNEL_LANES, emit_geometry_kernel};
    return kernel_get_stage(&recipe, stage, NULL, 0);
}
