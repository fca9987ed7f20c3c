#include "kernel/evaluation.h"

typedef struct {
    const ir_linked_shader *shader;
    kernel_resource_access resources;
    ir_value patch, first_point;
    ir_value outputs[IR_SLOT_COUNT];
} evaluation_stage;

#define PATCH_FIELD(type, name) ir_load_field(b, type, stage->patch, offsetof(kernel_patch, name))

/* `index` is clamped to the array. */
static ir_value emit_patch_element(ir_builder *b, const evaluation_stage *stage, size_t field, ir_value index,
                                   ir_value count) {
    ir_value last = ir_isub(b, count, ir_u32(b, 1));
    ir_value clamped = index == IR_NONE ? ir_u32(b, 0) : ir_umin(b, index, last);
    ir_value offset = ir_shl(b, clamped, ir_u32(b, 2));
    return ir_load(b, IR_I32, (ir_memory){stage->patch, offset, field, IR_ACCESS_TABLE});
}

static ir_value emit_input(ir_builder *b, const evaluation_stage *stage, const ir_intrinsic *load) {
    ir_value record = PATCH_FIELD(IR_I32, patch_record);
    if (load->mode != IR_PER_PRIMITIVE)
        record = emit_patch_element(b, stage, offsetof(kernel_patch, vertex_records), load->sources[0],
                                    ir_u32(b, IR_MAX_PATCH_VERTICES));
    return kernel_emit_record_input(b, &stage->shader->usage.inputs, PATCH_FIELD(IR_PTR, records), record, load);
}

static ir_value emit_level(ir_builder *b, const evaluation_stage *stage, const ir_intrinsic *load) {
    bool is_inner = load->index == IR_CONTROL_INNER_LEVEL;
    size_t field = is_inner ? offsetof(kernel_patch, levels[4]) : offsetof(kernel_patch, levels);
    ir_value level = emit_patch_element(b, stage, field, load->sources[1], ir_u32(b, is_inner ? 2 : 4));
    return ir_bitcast(b, load->type, level);
}

/* The tessellator's coordinates have few enough bits for the third to be exact. */
static void emit_coordinates(ir_builder *b, const evaluation_stage *stage, ir_value coordinates[3]) {
    for (uint32_t axis = 0; axis < 2; axis++) {
        size_t field = axis ? offsetof(kernel_patch, v) : offsetof(kernel_patch, u);
        coordinates[axis] = ir_bitcast(b, IR_F32, kernel_emit_load_lanes(b, stage->patch, field, stage->first_point));
    }
    ir_value rest = ir_fsub(b, ir_f32(b, 1), coordinates[0]);
    bool is_barycentric = stage->shader->info.input_topology == IR_TRIANGLES;
    coordinates[2] = is_barycentric ? ir_fsub(b, rest, coordinates[1]) : ir_f32(b, 0);
}

static void emit_system_value(ir_builder *b, const evaluation_stage *stage, const ir_intrinsic *load,
                              ir_value *results) {
    ir_value values[3] = {ir_u32(b, 0), ir_u32(b, 0), ir_u32(b, 0)};
    if (load->index == IR_SYSTEM_TESS_COORD)
        emit_coordinates(b, stage, values);
    else if (load->index == IR_SYSTEM_PRIMITIVE_ID)
        values[0] = PATCH_FIELD(IR_I32, primitive_id);
    else if (load->index == IR_SYSTEM_PATCH_VERTICES)
        values[0] = PATCH_FIELD(IR_I32, vertex_count);
    for (uint32_t i = 0; i < load->result_count; i++)
        results[i] = values[i % 3];
}

static void handle_intrinsic(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results, void *data) {
    evaluation_stage *stage = data;
    switch (intrinsic->op) {
    case IR_INTRINSIC_LOAD_INPUT:
        results[0] = emit_input(b, stage, intrinsic);
        break;
    case IR_INTRINSIC_LOAD_CONTROL:
        results[0] = emit_level(b, stage, intrinsic);
        break;
    case IR_INTRINSIC_STORE_OUTPUT:
        stage->outputs[intrinsic->index] = intrinsic->sources[0];
        break;
    case IR_INTRINSIC_LOAD_SYSTEM_VALUE:
        emit_system_value(b, stage, intrinsic, results);
        break;
    default:
        kernel_emit_other(b, &stage->resources, intrinsic, results);
    }
}

static void emit_evaluation_kernel(ir_builder *b, const void *key, const void *data) {
    const kernel_stage_desc *desc = data;
    evaluation_stage *stage = &(evaluation_stage){desc->shader, .patch = ir_parameter(b, 0)};
    ir_value resources = PATCH_FIELD(IR_PTR, resources);
    stage->resources = (kernel_resource_access){desc->shader_key, resources, ir_bool(b, true)};
    ir_value count = PATCH_FIELD(IR_I32, point_count);

    kernel_loop loop = kernel_begin_loop(b, count, KERNEL_LANES);
    stage->first_point = loop.index;
    kernel_begin_vertices(b, desc->shader, loop.index, count);
    kernel_emit_shader(b, desc->shader, resources, handle_intrinsic, stage);
    kernel_end_vertices(b, desc, loop.index, stage->outputs);
    kernel_end_loop(b, &loop);
}

kernel *kernel_get_evaluation(const kernel_stage_desc *stage) {
    static const kernel_recipe recipe = {"evaluation", KERNEL_LANES, emit_evaluation_kernel};
    return kernel_get_stage(&recipe, stage, NULL, 0);
}
