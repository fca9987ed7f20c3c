#include "kernel/stage.h"

kernel *kernel_get_stage(const kernel_recipe *recipe, const kernel_stage_desc *stage, const void *key,
                         size_t key_bytes) {
    uint8_t whole[sizeof(kernel_output_key) + sizeof(kernel_shader_key) + KERNEL_MAX_STAGE_KEY_BYTES];
    uint8_t *end = mempcpy(whole, &stage->output.key, sizeof stage->output.key);
    end = mempcpy(end, stage->shader_key, kernel_shader_key_bytes(stage->shader_key));
    if (key_bytes)
        end = mempcpy(end, key, key_bytes);
    return kernel_get_for_shader(recipe, whole, end - whole, stage, stage->shader);
}

kernel_loop kernel_begin_loop(ir_builder *b, ir_value end, uint32_t step) {
    ir_var counter = ir_new_var(b, IR_I32);
    ir_label label = ir_begin_loop(b);
    ir_value index = ir_get(b, counter);
    ir_leave_if(b, ir_uge(b, index, end), label);
    return (kernel_loop){index, counter, step};
}

void kernel_end_loop(ir_builder *b, const kernel_loop *loop) {
    ir_set(b, loop->counter, ir_iadd(b, loop->index, ir_u32(b, loop->step)));
    ir_end_loop(b);
}

ir_value kernel_emit_load_lanes(ir_builder *b, ir_value base, size_t field, ir_value first) {
    ir_value array = ir_load_field(b, IR_PTR, base, field);
    ir_value offset = ir_shl(b, first, ir_u32(b, 2));
    return ir_load(b, IR_I32, (ir_memory){array, offset, 0, IR_ACCESS_TABLE | IR_ACCESS_STEPS_WITH_LANE});
}

void kernel_emit_other(ir_builder *b, const kernel_resource_access *resources, const ir_intrinsic *intrinsic,
                       ir_value *results) {
    if (!kernel_emit_resource(b, resources, intrinsic, results))
        kernel_emit_nothing(b, intrinsic, results);
}

void kernel_emit_nothing(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results) {
    for (uint32_t i = 0; i < intrinsic->result_count; i++)
        results[i] = ir_constant(b, intrinsic->type, 0);
}

uint32_t kernel_topology_corners(ir_topology topology) {
    switch (topology) {
    case IR_POINTS:
        return 1;
    case IR_LINES:
    case IR_LINE_LOOP:
    case IR_LINE_STRIP:
        return 2;
    case IR_LINES_ADJACENCY:
    case IR_LINE_STRIP_ADJACENCY:
        return 4;
    case IR_TRIANGLES_ADJACENCY:
    case IR_TRIANGLE_STRIP_ADJACENCY:
        return 6;
    default:
        return 3;
    }
}

/* Padding lanes repeat a vertex, which does no harm unless other invocations could notice. */
static bool masks_padding(const ir_linked_shader *shader) {
    return shader->usage.has_side_effects || shader->info.uses_subgroups;
}

void kernel_begin_vertices(ir_builder *b, const ir_linked_shader *shader, ir_value first, ir_value count) {
    if (masks_padding(shader))
        ir_begin_if(b, ir_ult(b, ir_iadd(b, first, ir_lane_index(b)), count));
}

void kernel_end_vertices(ir_builder *b, const kernel_stage_desc *stage, ir_value first, const ir_value *values) {
    kernel_vertex_place place = {ir_parameter(b, 1), first};
    kernel_emit_store_vertex(b, &stage->output, &place, values);
    if (masks_padding(stage->shader))
        ir_end_if(b);
}

/* Four dwords are loaded at a time, and the builder shares the load among their readers. */
ir_value kernel_emit_record_input(ir_builder *b, const ir_slot_set *slots, ir_value records, ir_value offset,
                                  const ir_intrinsic *load) {
    uint32_t rank = ir_slot_set_rank(slots, load->index);
    ir_value dwords[4];
    ir_load_vector(b, IR_I32, 4, (ir_memory){records, offset, rank / 4 * 16, IR_ACCESS_TABLE}, dwords);
    return ir_bitcast(b, load->type, dwords[rank % 4]);
}
