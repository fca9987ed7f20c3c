#include "kernel/resources.h"

#include "kernel/checked_memory.h"

typedef struct {
    const kernel_resource_access *access;
    const ir_intrinsic *intrinsic;
    const kernel_texture_key *keys; /* of the textures or images; NULL for blocks */
    const kernel_texture_key *texture_key;
} request;

/* `index` is the binding's, and the same in every lane. */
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
        .is_constant = is_uniform || r->access->key->only_reads,
    };
    uint64_t known;
    if (is_uniform && ir_match_constant(b, index, &known))
        memory.sure_bytes = r->access->key->sure_dwords[known] * 4;
    if (r->intrinsic->op == IR_INTRINSIC_STORAGE_LENGTH)
        results[0] = kernel_emit_unsized_length(b, &memory, r->intrinsic);
    else
        kernel_emit_checked_access(b, &memory, r->intrinsic, results);
}

static void emit_texture_access(ir_builder *b, const request *r, ir_value index, ir_value *results) {
    ir_value texture = emit_element(b, r, offsetof(kernel_resources, textures), sizeof(kernel_texture), index);
    kernel_emit_texture(b, r->texture_key, texture, r->intrinsic, results);
}

static void emit_image_access(ir_builder *b, const request *r, ir_value index, ir_value *results) {
    ir_value image = emit_element(b, r, offsetof(kernel_resources, images), sizeof(kernel_image), index);
    kernel_emit_image(b, r->texture_key, image, r->access->may_write, r->intrinsic, results);
}

/* GLSL wants lanes to agree on which element of an array of bindings they use. Taking one element at a time until every
 * lane is served costs little when they do, and is right when they do not. */
static void emit_for_each_element(ir_builder *b, const request *r, binding_emitter *emit, ir_value offset,
                                  const ir_var *results) {
    ir_value values[4];
    ir_label loop = ir_begin_loop(b);
    ir_value chosen = ir_read_first_lane(b, offset);
    ir_begin_if(b, ir_ieq(b, offset, chosen));
    ir_value in_range = ir_umin(b, chosen, ir_u32(b, r->intrinsic->extent - 1));
    emit(b, r, ir_iadd(b, in_range, ir_u32(b, r->intrinsic->index)), values);
    for (uint32_t i = 0; i < r->intrinsic->result_count; i++)
        ir_set(b, results[i], ir_bitcast(b, r->intrinsic->type, values[i]));
    ir_leave(b, loop);
    ir_end_if(b);
    ir_end_loop(b);
}

/* Elements with equal keys share their code. */
static void emit_keyed_array(ir_builder *b, request *r, binding_emitter *emit, ir_value offset, const ir_var *results) {
    const kernel_texture_key *keys = &r->keys[r->intrinsic->index];
    uint32_t all = UINT32_MAX >> (32 - r->intrinsic->extent);
    for (uint32_t remaining = all; remaining;) {
        r->texture_key = &keys[__builtin_ctz(remaining)];
        uint32_t alike = 0;
        UTIL_FOR_EACH_BIT(element, remaining) {
            if (!memcmp(&keys[element], r->texture_key, sizeof *keys))
                alike |= 1u << element;
        }
        remaining &= ~alike;
        ir_value bit = ir_shl(b, ir_u32(b, 1), offset);
        ir_value member = ir_iand(b, bit, ir_u32(b, alike));
        ir_begin_if(b, alike == all ? ir_bool(b, true) : ir_ine(b, member, ir_u32(b, 0)));
        emit_for_each_element(b, r, emit, offset, results);
        ir_end_if(b);
    }
}

static void emit_binding(ir_builder *b, request *r, binding_emitter *emit, ir_value offset, ir_value *results) {
    const ir_intrinsic *intrinsic = r->intrinsic;
    uint64_t known = 0;
    if (offset == IR_NONE || intrinsic->extent <= 1 || ir_match_constant(b, offset, &known)) {
        uint32_t index = intrinsic->index + (known < intrinsic->extent ? known : 0);
        r->texture_key = r->keys ? &r->keys[index] : NULL;
        emit(b, r, ir_u32(b, index), results);
        return;
    }
    ir_var variables[4];
    for (uint32_t i = 0; i < intrinsic->result_count; i++)
        variables[i] = ir_new_var(b, intrinsic->type);
    if (r->keys)
        emit_keyed_array(b, r, emit, offset, variables);
    else
        emit_for_each_element(b, r, emit, offset, variables);
    for (uint32_t i = 0; i < intrinsic->result_count; i++)
        results[i] = ir_get(b, variables[i]);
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
        emit_binding(b, &r, emit_block_access, intrinsic->sources[1], results);
        return true;
    case IR_INTRINSIC_IMAGE:
        r.keys = access->key->textures + access->key->first_image;
        emit_binding(b, &r, emit_image_access, intrinsic->sources[IR_SOURCE_SAMPLER_OFFSET], results);
        return true;
    case IR_INTRINSIC_TEXTURE:
        r.keys = access->key->textures;
        emit_binding(b, &r, emit_texture_access, intrinsic->sources[IR_SOURCE_SAMPLER_OFFSET], results);
        return true;
    default:
        return false;
    }
}
