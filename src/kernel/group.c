#include "kernel/group.h"

#include "kernel/checked_memory.h"

enum { MOST_WIDE_INSTRUCTIONS = 1000 };

/* A load may reach past the variables. */
static uint32_t shared_plane_bytes(const ir_linked_shader *shader) {
    return util_align_up(shader->info.shared_bytes + 16, 32);
}

kernel_group_shape kernel_shape_group(const ir_linked_shader *shader) {
    const ir_stage_info *info = &shader->info;
    uint32_t size =
        UTIL_MAX(info->local_size[0], 1) * UTIL_MAX(info->local_size[1], 1) * UTIL_MAX(info->local_size[2], 1);
    if (info->stage == IR_STAGE_TESS_CONTROL)
        size = UTIL_MAX(info->max_vertices, 1);
    bool saves_suspending = shader->usage.has_barriers && size > KERNEL_LANES && size <= IR_SUBGROUP_SIZE;
    /* Twice the lanes halve the suspensions and hide the latency of loads, but a long shader runs out of registers. */
    bool likes_wide = info->stage == IR_STAGE_COMPUTE && size % IR_SUBGROUP_SIZE == 0 &&
                      shader->usage.instruction_count < MOST_WIDE_INSTRUCTIONS;
    uint32_t lanes = info->uses_subgroups || saves_suspending || likes_wide ? IR_SUBGROUP_SIZE : KERNEL_LANES;
    bool shares_waves = !info->uses_subgroups && size <= lanes / 2;
    return (kernel_group_shape){
        .invocations = size,
        .lanes = lanes,
        .waves_per_group = util_div_up(size, lanes),
        .groups_per_wave = shares_waves ? lanes / size : 1,
        .shared_bytes = shared_plane_bytes(shader) * (shader->usage.flags_shared_writes ? 2 : 1),
        .suspends = shader->usage.has_barriers && size > lanes,
        .stage = info->stage,
    };
}

static bool is_position(uint32_t slot) {
    return slot - IR_SLOT_POSITION < 4;
}

/* Outputs that are kept only because the shader may read them back. */
static ir_slot_set private_slots(const ir_linked_shader *shader, const ir_slot_set *record_slots) {
    ir_slot_set slots;
    for (uint32_t word = 0; word < UTIL_COUNT(slots.words); word++)
        slots.words[word] = shader->usage.outputs.words[word] & ~record_slots->words[word];
    slots.words[0] &= ~(UINT64_C(0xf) << IR_SLOT_POSITION);
    return slots;
}

static void count_outputs(const ir_linked_shader *shader, kernel_group_outputs *layout) {
    const ir_stage_info *info = &shader->info;
    uint32_t *counts = layout->control_counts;
    if (info->stage == IR_STAGE_TASK) {
        counts[IR_CONTROL_TASK_COUNT] = 3;
    } else if (info->stage == IR_STAGE_TESS_CONTROL) {
        counts[IR_CONTROL_OUTER_LEVEL] = 4;
        counts[IR_CONTROL_INNER_LEVEL] = 2;
        layout->element_counts[IR_PER_VERTEX] = info->max_vertices;
        layout->element_counts[IR_PER_PRIMITIVE] = 1;
    } else if (info->stage == IR_STAGE_MESH) {
        counts[IR_CONTROL_VERTEX_COUNT] = counts[IR_CONTROL_PRIMITIVE_COUNT] = 1;
        counts[IR_CONTROL_PRIMITIVE_INDEX] = info->max_primitives * kernel_topology_corners(info->output_topology);
        if (shader->usage.controls >> IR_CONTROL_CULL_PRIMITIVE & 1)
            counts[IR_CONTROL_CULL_PRIMITIVE] = info->max_primitives;
        layout->element_counts[IR_PER_VERTEX] = info->max_vertices;
        if (kernel_record_bytes(&shader->usage.per_primitive_outputs))
            layout->element_counts[IR_PER_PRIMITIVE] = info->max_primitives;
    }
}

kernel_group_outputs kernel_lay_out_group(const ir_linked_shader *shader, const ir_slot_set *record_slots) {
    kernel_group_outputs layout = {0};
    count_outputs(shader, &layout);
    uint32_t size = 0;
    for (uint32_t control = 0; control < IR_CONTROL_COUNT; control++) {
        layout.controls[control] = size;
        size += layout.control_counts[control] * 4;
    }
    size = util_align_up(size, 16);
    ir_slot_set others = private_slots(shader, record_slots);
    layout.element_bytes =
        KERNEL_ELEMENT_RECORD_OFFSET + kernel_record_bytes(record_slots) + kernel_record_bytes(&others);
    for (uint32_t rate = IR_PER_VERTEX; rate <= IR_PER_PRIMITIVE; rate++) {
        layout.elements[rate] = size;
        size += layout.element_counts[rate] * layout.element_bytes;
    }
    if (shader->info.stage == IR_STAGE_TASK)
        size += shader->info.payload_bytes;
    layout.size_bytes = util_align_up(size, 16);
    return layout;
}

typedef struct {
    const kernel_stage_desc *desc;
    kernel_group_shape shape;
    kernel_group_outputs layout;
    kernel_resource_access resources;
    ir_value batch;
    ir_value group;         /* within the batch */
    ir_value group_in_wave; /* IR_NONE if it has the wave to itself */
    ir_value wave_start;    /* the local index of lane 0, in that case */
    ir_value local_index;
} group_stage;

#define BATCH_FIELD(type, name) ir_load_field(b, type, stage->batch, offsetof(kernel_group_batch, name))

static ir_value emit_group_field(ir_builder *b, const group_stage *stage, size_t field) {
    ir_value offset = ir_imul(b, stage->group, ir_u32(b, sizeof(kernel_group)));
    return ir_load(b, IR_I32, (ir_memory){BATCH_FIELD(IR_PTR, groups), offset, field, IR_ACCESS_TABLE});
}

/* Memory that is private to the lane's group: `size_bytes` of it, from `start` on. */
static kernel_checked_memory group_memory(ir_builder *b, const group_stage *stage, ir_value bytes, ir_value start,
                                          uint32_t size_bytes) {
    kernel_checked_memory memory = {bytes, ir_u32(b, size_bytes), ir_bool(b, true), .is_private = true};
    if (stage->group_in_wave == IR_NONE)
        memory.bytes = ir_pointer_add(b, bytes, start);
    else
        memory.lane_start = start;
    return memory;
}

static kernel_checked_memory output_memory(ir_builder *b, const group_stage *stage, uint32_t offset, uint32_t size) {
    ir_value start = ir_imul(b, stage->group, ir_u32(b, stage->layout.size_bytes));
    ir_value outputs = BATCH_FIELD(IR_PTR, outputs);
    return group_memory(b, stage, ir_pointer_add(b, outputs, ir_u32(b, offset)), start, size);
}

static void emit_shared_access(ir_builder *b, const group_stage *stage, const ir_intrinsic *access, ir_value *results) {
    ir_value slot = stage->group_in_wave == IR_NONE ? ir_u32(b, 0) : stage->group_in_wave;
    ir_value start = ir_imul(b, slot, ir_u32(b, stage->shape.shared_bytes));
    ir_value plane = ir_u32(b, access->index == IR_SHARED_FLAGS ? shared_plane_bytes(stage->desc->shader) : 0);
    ir_value bytes = ir_pointer_add(b, BATCH_FIELD(IR_PTR, shared), plane);
    kernel_checked_memory memory = group_memory(b, stage, bytes, start, stage->desc->shader->info.shared_bytes);
    kernel_emit_checked_access(b, &memory, access, results);
}

static void emit_payload_access(ir_builder *b, const group_stage *stage, const ir_intrinsic *access,
                                ir_value *results) {
    const ir_stage_info *info = &stage->desc->shader->info;
    kernel_checked_memory memory = output_memory(b, stage, sizeof(kernel_task_header), info->payload_bytes);
    if (info->stage != IR_STAGE_TASK) {
        ir_value payloads = BATCH_FIELD(IR_PTR, payloads);
        ir_value start = emit_group_field(b, stage, offsetof(kernel_group, payload_offset));
        payloads = ir_pointer_add(b, payloads, ir_u32(b, sizeof(kernel_task_header)));
        memory = group_memory(b, stage, payloads, start, info->payload_bytes);
        memory.may_write = ir_bool(b, false);
        memory.is_constant = true;
    }
    kernel_emit_checked_access(b, &memory, access, results);
}

/* One dword of each element of an array in the group's outputs. */
typedef struct {
    uint32_t offset, step, count;
} output_array;

static void emit_output_access(ir_builder *b, const group_stage *stage, output_array array, const ir_intrinsic *access,
                               ir_value *results) {
    ir_value element = access->sources[1] == IR_NONE ? ir_u32(b, 0) : access->sources[1];
    ir_value inside = ir_ult(b, element, ir_u32(b, array.count));
    kernel_checked_memory memory = output_memory(b, stage, array.offset, 0);
    if (access->result_count)
        element = ir_select(b, inside, element, ir_u32(b, 0));
    ir_memory at = {memory.bytes, ir_imul(b, element, ir_u32(b, array.step))};
    if (memory.lane_start != IR_NONE)
        at.offset = ir_iadd(b, at.offset, memory.lane_start);
    if (access->result_count) {
        at.access = IR_ACCESS_IN_BOUNDS;
        ir_value value = ir_load(b, access->type, at);
        results[0] = ir_select(b, inside, value, ir_constant(b, access->type, 0));
        return;
    }
    ir_begin_if(b, inside);
    ir_store(b, at, access->sources[0]);
    ir_end_if(b);
}

static void emit_control_access(ir_builder *b, const group_stage *stage, const ir_intrinsic *access,
                                ir_value *results) {
    output_array array = {stage->layout.controls[access->index], 4, stage->layout.control_counts[access->index]};
    emit_output_access(b, stage, array, access, results);
}

/* A position that is also in the record is in both places. */
static void emit_slot_access(ir_builder *b, const group_stage *stage, const ir_intrinsic *access, ir_value *results) {
    const kernel_output_key *key = &stage->desc->output.key;
    uint32_t slot = access->index;
    uint32_t rate = access->mode == IR_PER_PRIMITIVE;
    output_array array = {stage->layout.elements[rate], stage->layout.element_bytes,
                          stage->layout.element_counts[rate]};
    uint32_t record = array.offset + KERNEL_ELEMENT_RECORD_OFFSET;
    if (is_position(slot)) {
        array.offset += (slot - IR_SLOT_POSITION) * 4;
        emit_output_access(b, stage, array, access, results);
    }
    if (ir_slot_set_has(&key->record_slots, slot)) {
        array.offset = record + ir_slot_set_rank(&key->record_slots, slot) * 4;
        emit_output_access(b, stage, array, access, results);
    } else if (!is_position(slot)) {
        ir_slot_set others = private_slots(stage->desc->shader, &key->record_slots);
        array.offset = record + key->record_bytes + ir_slot_set_rank(&others, slot) * 4;
        emit_output_access(b, stage, array, access, results);
    }
}

static ir_value emit_patch_input(ir_builder *b, const group_stage *stage, const ir_intrinsic *load) {
    ir_value last = ir_isub(b, BATCH_FIELD(IR_I32, corner_count), ir_u32(b, 1));
    ir_value corner = load->sources[0] == IR_NONE ? ir_u32(b, 0) : ir_umin(b, load->sources[0], last);
    ir_value entry = ir_iadd(b, ir_imul(b, corner, BATCH_FIELD(IR_I32, corner_step)), stage->group);
    ir_value offset = ir_shl(b, entry, ir_u32(b, 2));
    ir_value vertex = ir_load(b, IR_I32, (ir_memory){BATCH_FIELD(IR_PTR, corners), offset, 0, IR_ACCESS_TABLE});
    const ir_slot_set *inputs = &stage->desc->shader->usage.inputs;
    ir_value record = ir_imul(b, vertex, ir_u32(b, kernel_record_bytes(inputs)));
    return kernel_emit_record_input(b, inputs, BATCH_FIELD(IR_PTR, records), record, load);
}

/* Where a wave lies within one row, only x differs between lanes, and it steps with them. */
static void emit_local_id(ir_builder *b, const group_stage *stage, ir_value id[3]) {
    const uint32_t *size = stage->desc->shader->info.local_size;
    uint32_t width = UTIL_MAX(size[0], 1), height = UTIL_MAX(size[1], 1), depth = UTIL_MAX(size[2], 1);
    bool is_in_row = stage->group_in_wave == IR_NONE && (width % stage->shape.lanes == 0 || height * depth == 1);
    ir_value index = is_in_row ? stage->wave_start : stage->local_index;
    ir_value row = height * depth == 1 ? ir_u32(b, 0) : ir_udiv(b, index, ir_u32(b, width));
    id[0] = height * depth == 1 ? index : ir_urem(b, index, ir_u32(b, width));
    if (is_in_row)
        id[0] = ir_iadd(b, id[0], ir_lane_index(b));
    id[1] = depth == 1 ? row : ir_urem(b, row, ir_u32(b, height));
    id[2] = depth == 1 ? ir_u32(b, 0) : ir_udiv(b, row, ir_u32(b, height));
}

static void emit_system_value(ir_builder *b, const group_stage *stage, const ir_intrinsic *load, ir_value *results) {
    ir_value values[3] = {ir_u32(b, 0), ir_u32(b, 0), ir_u32(b, 0)};
    ir_value header = emit_group_field(b, stage, offsetof(kernel_group, payload_offset));
    switch (load->index) {
    case IR_SYSTEM_LOCAL_INVOCATION_ID:
        emit_local_id(b, stage, values);
        break;
    case IR_SYSTEM_WORK_GROUP_ID:
    case IR_SYSTEM_PRIMITIVE_ID:
        for (uint32_t axis = 0; axis < 3; axis++)
            values[axis] = emit_group_field(b, stage, offsetof(kernel_group, id) + axis * sizeof(uint32_t));
        break;
    case IR_SYSTEM_WORK_GROUP_COUNT:
        ir_load_vector(b, IR_I32, 3, (ir_memory){BATCH_FIELD(IR_PTR, payloads), header, 0, IR_ACCESS_TABLE}, values);
        break;
    case IR_SYSTEM_INVOCATION_ID:
        values[0] = stage->local_index;
        break;
    case IR_SYSTEM_PATCH_VERTICES:
        values[0] = BATCH_FIELD(IR_I32, corner_count);
        break;
    case IR_SYSTEM_DRAW_ID:
        values[0] = BATCH_FIELD(IR_I32, draw_id);
        break;
    default:
        break;
    }
    for (uint32_t i = 0; i < load->result_count; i++)
        results[i] = values[i % 3];
}

static void handle_intrinsic(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results, void *data) {
    const group_stage *stage = data;
    switch (intrinsic->op) {
    case IR_INTRINSIC_LOAD_SHARED:
    case IR_INTRINSIC_STORE_SHARED:
    case IR_INTRINSIC_ATOMIC_SHARED:
        emit_shared_access(b, stage, intrinsic, results);
        break;
    case IR_INTRINSIC_LOAD_PAYLOAD:
    case IR_INTRINSIC_STORE_PAYLOAD:
    case IR_INTRINSIC_ATOMIC_PAYLOAD:
        emit_payload_access(b, stage, intrinsic, results);
        break;
    case IR_INTRINSIC_LOAD_CONTROL:
    case IR_INTRINSIC_STORE_CONTROL:
        emit_control_access(b, stage, intrinsic, results);
        break;
    case IR_INTRINSIC_LOAD_OUTPUT:
    case IR_INTRINSIC_STORE_OUTPUT:
        emit_slot_access(b, stage, intrinsic, results);
        break;
    case IR_INTRINSIC_LOAD_INPUT:
        results[0] = emit_patch_input(b, stage, intrinsic);
        break;
    case IR_INTRINSIC_LOAD_SYSTEM_VALUE:
        emit_system_value(b, stage, intrinsic, results);
        break;
    case IR_INTRINSIC_BARRIER:
        if (stage->shape.suspends)
            ir_suspend(b);
        break;
    default:
        kernel_emit_other(b, &stage->resources, intrinsic, results);
    }
}

/* Gives which lanes have an invocation. */
static ir_value emit_place_lanes(ir_builder *b, group_stage *stage, ir_value wave) {
    const kernel_group_shape *shape = &stage->shape;
    ir_value lane = ir_lane_index(b);
    ir_value size = ir_u32(b, shape->invocations);
    if (shape->groups_per_wave == 1) {
        ir_value waves = ir_u32(b, shape->waves_per_group);
        ir_value wave_in_group = ir_urem(b, wave, waves);
        stage->group = ir_udiv(b, wave, waves);
        stage->wave_start = ir_imul(b, wave_in_group, ir_u32(b, shape->lanes));
        stage->local_index = ir_iadd(b, stage->wave_start, lane);
        return shape->invocations % shape->lanes ? ir_ult(b, stage->local_index, size) : ir_bool(b, true);
    }
    ir_value groups = ir_u32(b, shape->groups_per_wave);
    stage->group_in_wave = ir_udiv(b, lane, size);
    stage->group = ir_iadd(b, ir_imul(b, wave, groups), stage->group_in_wave);
    stage->local_index = ir_urem(b, lane, size);
    ir_value is_whole = ir_ult(b, stage->group_in_wave, groups);
    ir_value exists = ir_ult(b, stage->group, BATCH_FIELD(IR_I32, group_count));
    return ir_iand(b, is_whole, exists);
}

/* The memory is the worker's, and holds what the last group left there, which may have been another context's. */
static void emit_clear_shared(ir_builder *b, const group_stage *stage) {
    const kernel_group_shape *shape = &stage->shape;
    ir_value bytes = BATCH_FIELD(IR_PTR, shared);
    ir_begin_if(b, shape->waves_per_group > 1 ? ir_ieq(b, stage->wave_start, ir_u32(b, 0)) : ir_bool(b, true));
    ir_value size = ir_u32(b, shape->shared_bytes * shape->groups_per_wave);
    kernel_loop loop = kernel_begin_loop(b, size, shape->lanes * sizeof(uint32_t));
    ir_store(b, (ir_memory){bytes, loop.index, 0, IR_ACCESS_EXCLUSIVE | IR_ACCESS_STEPS_WITH_LANE}, ir_u32(b, 0));
    kernel_end_loop(b, &loop);
    ir_end_if(b);
}

static void emit_group_kernel(ir_builder *b, const void *key, const void *data) {
    const kernel_stage_desc *desc = data;
    group_stage *stage = &(group_stage){desc, kernel_shape_group(desc->shader), .batch = ir_parameter(b, 0)};
    stage->layout = kernel_lay_out_group(desc->shader, &desc->output.key.record_slots);
    ir_value resources = BATCH_FIELD(IR_PTR, resources);
    stage->resources = (kernel_resource_access){desc->shader_key, resources, ir_bool(b, true)};
    ir_value waves = ir_parameter(b, 1);
    ir_value wave = ir_load_field(b, IR_I32, waves, offsetof(kernel_waves, first));

    kernel_loop loop = {0};
    if (!stage->shape.suspends) {
        loop = kernel_begin_loop(b, ir_load_field(b, IR_I32, waves, offsetof(kernel_waves, count)), 1);
        wave = ir_iadd(b, wave, loop.index);
    }
    ir_value has_invocation = emit_place_lanes(b, stage, wave);
    if (desc->shader->info.shared_bytes)
        emit_clear_shared(b, stage);
    ir_begin_if(b, has_invocation);
    kernel_emit_shader(b, desc->shader, resources, handle_intrinsic, stage);
    ir_end_if(b);
    if (!stage->shape.suspends)
        kernel_end_loop(b, &loop);
}

kernel *kernel_get_group(const kernel_stage_desc *stage) {
    static const kernel_recipe narrow = {"group", KERNEL_LANES, emit_group_kernel};
    static const kernel_recipe wide = {"group", IR_SUBGROUP_SIZE, emit_group_kernel};
    return kernel_get_stage(kernel_shape_group(stage->shader).lanes == KERNEL_LANES ? &narrow : &wide, stage, NULL, 0);
}
