#include "kernel/vertex.h"

#include "kernel/convert.h"

typedef struct {
    kernel_stage_desc stage;
    const kernel_vertex_key *key;
} vertex_desc;

typedef struct {
    const kernel_vertex_key *key;
    uint32_t attributes;
    kernel_resource_access resources;
    ir_value batch, vertex_id, instance;
    ir_value outputs[IR_SLOT_COUNT];
} vertex_stage;

#define BATCH_FIELD(type, name) ir_load_field(b, type, stage->batch, offsetof(kernel_vertex_batch, name))
#define ATTRIBUTE_FIELD(type, name) ir_load_field(b, type, attribute, offsetof(kernel_attribute, name))

uint32_t kernel_vertex_attributes(const ir_linked_shader *shader) {
    uint32_t attributes = 0;
    for (uint32_t word = 0; word < IR_MAX_ATTRIBUTES * 4 / 64; word++) {
        UTIL_FOR_EACH_BIT(bit, shader->usage.inputs.words[word]) {
            attributes |= 1u << (word * 16 + bit / 4);
        }
    }
    return attributes;
}

static ir_value emit_element(ir_builder *b, const vertex_stage *stage, ir_value attribute, kernel_attribute_rate rate) {
    if (rate == KERNEL_RATE_VERTEX)
        return stage->vertex_id;
    ir_value step = stage->instance;
    if (rate == KERNEL_RATE_DIVIDED_INSTANCE)
        step = ir_udiv(b, step, ATTRIBUTE_FIELD(IR_I32, divisor));
    return ir_iadd(b, step, BATCH_FIELD(IR_I32, base_instance));
}

static ir_value emit_offset(ir_builder *b, const vertex_stage *stage, ir_value attribute,
                            const kernel_attribute_key *key) {
    if (key->rate == KERNEL_RATE_CONSTANT)
        return IR_NONE;
    ir_type type = key->is_huge ? IR_I64 : IR_I32;
    ir_value element = emit_element(b, stage, attribute, key->rate);
    ir_value index = ir_isub(b, element, ATTRIBUTE_FIELD(IR_I32, first));
    ir_value inside = ir_ult(b, index, ATTRIBUTE_FIELD(IR_I32, count));
    ir_value stride = ir_convert_unsigned(b, type, ATTRIBUTE_FIELD(IR_I32, stride_bytes));
    ir_value offset = ir_imul(b, ir_convert_unsigned(b, type, index), stride);
    return ir_select(b, inside, offset, ATTRIBUTE_FIELD(type, zeros_offset));
}

/* Emitted wherever a component is read; the builder shares the repeats. */
static void emit_fetch(ir_builder *b, const vertex_stage *stage, uint32_t number, ir_value components[4]) {
    uint32_t rank = __builtin_popcount(stage->attributes & ((1u << number) - 1));
    const kernel_attribute_key *key = &stage->key->attributes[rank];
    ir_value attributes = BATCH_FIELD(IR_PTR, attributes);
    ir_value attribute = ir_pointer_add(b, attributes, ir_u32(b, rank * sizeof(kernel_attribute)));
    ir_value offset = emit_offset(b, stage, attribute, key);
    ir_memory from = {ATTRIBUTE_FIELD(IR_PTR, bytes), offset, 0, IR_ACCESS_TABLE};
    ir_value words[KERNEL_MAX_TEXEL_WORDS];
    if (key->layout.size_bytes == 12) /* buffers are padded, and four dwords load faster than three */
        ir_load_vector(b, IR_I32, 4, from, words);
    else
        kernel_emit_load_texel(b, &key->layout, from, words);
    kernel_emit_unpack(b, &key->layout, words, components);
}

static ir_value emit_system_value(ir_builder *b, const vertex_stage *stage, ir_system_value which) {
    switch (which) {
    case IR_SYSTEM_VERTEX_ID:
        return stage->vertex_id;
    case IR_SYSTEM_INSTANCE_ID:
        return stage->instance;
    case IR_SYSTEM_BASE_VERTEX:
        return BATCH_FIELD(IR_I32, base_vertex);
    case IR_SYSTEM_BASE_INSTANCE:
        return BATCH_FIELD(IR_I32, base_instance);
    case IR_SYSTEM_DRAW_ID:
        return BATCH_FIELD(IR_I32, draw_id);
    default:
        return ir_u32(b, 0);
    }
}

static void handle_intrinsic(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results, void *data) {
    vertex_stage *stage = data;
    ir_value components[4];
    switch (intrinsic->op) {
    case IR_INTRINSIC_LOAD_INPUT:
        emit_fetch(b, stage, intrinsic->index / 4, components);
        results[0] = ir_bitcast(b, intrinsic->type, components[intrinsic->index % 4]);
        break;
    case IR_INTRINSIC_STORE_OUTPUT:
        stage->outputs[intrinsic->index] = intrinsic->sources[0];
        break;
    case IR_INTRINSIC_LOAD_SYSTEM_VALUE:
        results[0] = emit_system_value(b, stage, intrinsic->index);
        break;
    default:
        kernel_emit_other(b, &stage->resources, intrinsic, results);
    }
}

static void emit_vertex_kernel(ir_builder *b, const void *key, const void *data) {
    const vertex_desc *desc = data;
    const ir_linked_shader *shader = desc->stage.shader;
    vertex_stage *stage = &(vertex_stage){desc->key, kernel_vertex_attributes(shader), .batch = ir_parameter(b, 0)};
    ir_value count = BATCH_FIELD(IR_I32, count);

    kernel_loop loop = kernel_begin_loop(b, count, KERNEL_LANES);
    ir_value index = kernel_emit_load_lanes(b, stage->batch, offsetof(kernel_vertex_batch, indices), loop.index);
    stage->vertex_id = ir_iadd(b, index, BATCH_FIELD(IR_I32, first_vertex));
    stage->instance = BATCH_FIELD(IR_I32, instance);
    if (desc->key->mixes_instances)
        stage->instance = kernel_emit_load_lanes(b, stage->batch, offsetof(kernel_vertex_batch, instances), loop.index);
    ir_value resources = BATCH_FIELD(IR_PTR, resources);
    stage->resources = (kernel_resource_access){desc->stage.shader_key, resources, ir_bool(b, true)};
    kernel_begin_vertices(b, shader, loop.index, count);
    kernel_emit_shader(b, shader, resources, handle_intrinsic, stage);
    kernel_end_vertices(b, &desc->stage, loop.index, stage->outputs);
    kernel_end_loop(b, &loop);
}

kernel *kernel_get_vertex(const kernel_stage_desc *stage, const kernel_vertex_key *key) {
    static const kernel_recipe recipe = {"vertex", KERNEL_LANES, emit_vertex_kernel};
    vertex_desc desc = {*stage, key};
    return kernel_get_stage(&recipe, &desc.stage, key, kernel_vertex_key_bytes(key));
}
