#include "kernel/resources.h"

#include "ir/routine.h"
#include "kernel/checked_memory.h"
#include "kernel/routine.h"

/* Once a kernel has this many instructions, which is some 30 mipmapped lookups, any more of those are calls. */
enum { INLINING_BUDGET = 8192 };

typedef struct {
    const kernel_resource_access *access;
    const ir_intrinsic *intrinsic;
    const kernel_texture_key *key; /* of a texture or image */
} request;

/* `index` is the binding's, or a handle, and the same in every lane. */
typedef void binding_emitter(ir_builder *b, const request *r, ir_value index, ir_value *results);

static ir_value emit_element(ir_builder *b, const request *r, size_t array_field, size_t element_bytes,
                             ir_value index) {
    ir_value array = ir_load_field(b, IR_PTR, r->access->resources, array_field);
    return ir_pointer_add(b, array, ir_imul(b, index, ir_u32(b, element_bytes)));
}

static void emit_block_access(ir_builder *b, const request *r, ir_value index, ir_value *results) {
    bool is_uniform = r->intrinsic->op == IR_INTRINSIC_LOAD_UNIFORM_BLOCK;
    size_t field = is_uniform ? offsetof(kernel_resources, uniform_blocks) : offsetof(kernel_resources, storage_blocks);
    ir_value block = emit_element(b, r, field, sizeof(kernel_buffer), index);
    ir_type offset_type = r->access->key->has_huge_blocks ? IR_I64 : IR_I32;
    kernel_checked_memory memory = {
        .bytes = ir_load_field(b, IR_PTR, block, offsetof(kernel_buffer, bytes)),
        .size_bytes = ir_load_field(b, offset_type, block, offsetof(kernel_buffer, size_bytes)),
        .zeros_offset = ir_load_field(b, offset_type, block, offsetof(kernel_buffer, zeros_offset)),
        .may_write = r->access->may_write,
        .is_constant = is_uniform || !r->access->key->changing_blocks,
    };
    uint64_t known;
    bool is_known = ir_match_constant(b, index, &known);
    memory.is_constant |= is_known && !(r->access->key->changing_blocks >> known & 1);
    if (is_uniform && is_known)
        memory.sure_bytes = r->access->key->sure_dwords[known] * 4;
    if (r->intrinsic->op == IR_INTRINSIC_STORAGE_LENGTH)
        results[0] = kernel_emit_unsized_length(b, &memory, r->intrinsic);
    else
        kernel_emit_checked_access(b, &memory, r->intrinsic, results);
}

static ir_value emit_texture(ir_builder *b, const request *r, ir_value index) {
    return emit_element(b, r, offsetof(kernel_resources, textures), sizeof(kernel_texture), index);
}

static ir_value emit_image(ir_builder *b, const request *r, ir_value index) {
    return emit_element(b, r, offsetof(kernel_resources, images), sizeof(kernel_image), index);
}

static void emit_texture_access(ir_builder *b, const request *r, ir_value index, ir_value *results) {
    kernel_emit_texture(b, r->key, emit_texture(b, r, index), r->intrinsic, results);
}

static void emit_image_access(ir_builder *b, const request *r, ir_value index, ir_value *results) {
    kernel_emit_image(b, r->key, emit_image(b, r, index), r->access->may_write, r->intrinsic, results);
}

static void emit_routine_access(ir_builder *b, const request *r, ir_value index, ir_value *results) {
    ir_value descriptor = r->intrinsic->op == IR_INTRINSIC_IMAGE ? emit_image(b, r, index) : emit_texture(b, r, index);
    kernel_emit_routine_call(b, descriptor, r->access->may_write, r->intrinsic, results);
}

static void emit_handle_access(ir_builder *b, const request *r, ir_value handle, ir_value *results) {
    ir_value kind = ir_ushr(b, handle, ir_u32(b, util_log2(IR_HANDLE_BIT)));
    ir_value table = emit_element(b, r, offsetof(kernel_resources, descriptors), sizeof(kernel_descriptor_table), kind);
    ir_value of_unit = ir_iadd(b, handle, handle);
    of_unit = ir_iadd(b, of_unit, ir_u32(b, r->intrinsic->op == IR_INTRINSIC_IMAGE));
    ir_value of_handle = ir_iand(b, handle, ir_u32(b, ~IR_HANDLE_BIT));
    ir_value index = ir_select(b, ir_ieq(b, kind, ir_u32(b, 0)), of_unit, of_handle);
    index = ir_umin(b, index, ir_load_field(b, IR_I32, table, offsetof(kernel_descriptor_table, count)));

    ir_value entries = ir_load_field(b, IR_PTR, table, offsetof(kernel_descriptor_table, entries));
    ir_value offset = ir_imul(b, index, ir_u32(b, sizeof(void *)));
    ir_value descriptor = ir_load(b, IR_PTR, (ir_memory){entries, offset, 0, IR_ACCESS_TABLE});
    kernel_emit_routine_call(b, descriptor, r->access->may_write, r->intrinsic, results);
}

/* GLSL wants lanes to agree on which binding or handle they use. Taking one at a time until every lane is served costs
 * little when they do, and is right when they do not. */
static void emit_for_each_choice(ir_builder *b, const request *r, binding_emitter *emit, ir_value choice,
                                 ir_value *results) {
    const ir_intrinsic *intrinsic = r->intrinsic;
    ir_var variables[4];
    for (uint32_t i = 0; i < intrinsic->result_count; i++)
        variables[i] = ir_new_var(b, intrinsic->type);
    ir_value chosen, values[4];
    ir_label each = ir_begin_each_value(b, choice, &chosen);
    if (!ir_intrinsic_takes_handle(intrinsic)) {
        ir_value in_range = ir_umin(b, chosen, ir_u32(b, intrinsic->extent - 1));
        chosen = ir_iadd(b, in_range, ir_u32(b, intrinsic->index));
    }
    emit(b, r, chosen, values);
    for (uint32_t i = 0; i < intrinsic->result_count; i++)
        ir_set(b, variables[i], ir_bitcast(b, intrinsic->type, values[i]));
    ir_end_each_value(b, each);
    for (uint32_t i = 0; i < intrinsic->result_count; i++)
        results[i] = ir_get(b, variables[i]);
}

/* False, giving the index of the one binding that the intrinsic can reach, unless `offset` chooses among several. */
static bool chooses_at_run_time(ir_builder *b, const ir_intrinsic *intrinsic, ir_value offset, uint32_t *index) {
    uint64_t known = 0;
    bool chooses = offset != IR_NONE && intrinsic->extent > 1 && !ir_match_constant(b, offset, &known);
    *index = intrinsic->index + (known < intrinsic->extent ? known : 0);
    return chooses;
}

static void emit_block(ir_builder *b, const request *r, ir_value *results) {
    uint32_t index;
    if (chooses_at_run_time(b, r->intrinsic, r->intrinsic->sources[1], &index))
        emit_for_each_choice(b, r, emit_block_access, r->intrinsic->sources[1], results);
    else
        emit_block_access(b, r, ir_u32(b, index), results);
}

static bool keys_are_equal(const kernel_texture_key *keys, uint32_t count) {
    return memcmp(keys, keys + 1, (count - 1) * sizeof *keys) == 0;
}

static void emit_sampler(ir_builder *b, request *r, ir_value *results) {
    const ir_intrinsic *intrinsic = r->intrinsic;
    ir_value offset = intrinsic->sources[IR_SOURCE_SAMPLER_OFFSET];
    if (ir_intrinsic_takes_handle(intrinsic)) {
        emit_for_each_choice(b, r, emit_handle_access, offset, results);
        return;
    }
    const kernel_shader_key *shader = r->access->key;
    bool is_image = intrinsic->op == IR_INTRINSIC_IMAGE;
    uint32_t index;
    bool chooses = chooses_at_run_time(b, intrinsic, offset, &index);
    r->key = &shader->textures[index + (is_image ? shader->first_image : 0)];

    binding_emitter *emit = is_image ? emit_image_access : emit_texture_access;
    bool is_costly = !is_image && kernel_texture_needs_lod(r->key) && ir_builder_size(b) > INLINING_BUDGET;
    if (is_costly || (chooses && !keys_are_equal(r->key, intrinsic->extent)))
        emit = emit_routine_access;
    if (chooses)
        emit_for_each_choice(b, r, emit, offset, results);
    else
        emit(b, r, ir_u32(b, index), results);
}

static void emit_constant(ir_builder *b, const request *r, ir_value *results) {
    const ir_intrinsic *intrinsic = r->intrinsic;
    ir_value constants = ir_load_field(b, IR_PTR, r->access->resources, offsetof(kernel_resources, constants));
    ir_memory from = {constants, intrinsic->sources[0], intrinsic->index, IR_ACCESS_TABLE};
    ir_load_vector(b, intrinsic->type, intrinsic->result_count, from, results);
}

bool kernel_emit_resource(ir_builder *b, const kernel_resource_access *access, const ir_intrinsic *intrinsic,
                          ir_value *results) {
    request r = {access, intrinsic};
    switch (intrinsic->op) {
    case IR_INTRINSIC_LOAD_CONSTANT:
        emit_constant(b, &r, results);
        return true;
    case IR_INTRINSIC_LOAD_UNIFORM_BLOCK:
    case IR_INTRINSIC_LOAD_STORAGE:
    case IR_INTRINSIC_STORE_STORAGE:
    case IR_INTRINSIC_ATOMIC_STORAGE:
    case IR_INTRINSIC_STORAGE_LENGTH:
        emit_block(b, &r, results);
        return true;
    case IR_INTRINSIC_IMAGE:
    case IR_INTRINSIC_TEXTURE:
        emit_sampler(b, &r, results);
        return true;
    default:
        return false;
    }
}
