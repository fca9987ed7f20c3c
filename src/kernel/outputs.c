#include "kernel/outputs.h"

typedef struct {
    size_t field; /* of kernel_outputs */
    uint32_t stride_bytes;
    uint32_t dword_count;
    const ir_value *dwords; /* IR_NONE in a gap */
} output_array;

static ir_value value_or_zero(ir_builder *b, ir_value value) {
    return value == IR_NONE ? ir_u32(b, 0) : ir_bitcast(b, IR_I32, value);
}

static void emit_store_element(ir_builder *b, const kernel_vertex_place *place, output_array array) {
    ir_value stride = ir_u32(b, array.stride_bytes);
    ir_value start = ir_load_field(b, IR_PTR, place->outputs, array.field);
    ir_memory to = {ir_pointer_add(b, start, ir_imul(b, place->first, stride))};
    if (place->index != IR_NONE) {
        to.offset = ir_imul(b, place->index, stride);
    } else if (array.dword_count * 4 == array.stride_bytes && array.dword_count <= 4) {
        to.access = IR_ACCESS_EXCLUSIVE | IR_ACCESS_STEPS_WITH_LANE;
    } else {
        to.offset = ir_imul(b, ir_lane_index(b), stride);
        to.access = IR_ACCESS_EXCLUSIVE;
    }
    for (uint32_t first = 0; first < array.dword_count; first += 4) {
        ir_value group[4];
        uint32_t count = UTIL_MIN(4, array.dword_count - first);
        bool is_gap = true;
        for (uint32_t i = 0; i < count; i++) {
            is_gap &= array.dwords[first + i] == IR_NONE;
            group[i] = value_or_zero(b, array.dwords[first + i]);
        }
        to.displacement = first * 4;
        if (!is_gap)
            ir_store_vector(b, count, to, group);
    }
}

static void emit_store_captures(ir_builder *b, const kernel_capture_layout *layout, uint32_t buffer,
                                const kernel_vertex_place *place, const ir_value *values) {
    uint32_t stride = layout->stride_dwords[buffer];
    ir_value *dwords = UTIL_NEW(ir_builder_arena(b), ir_value, stride);
    for (uint32_t i = 0; i < layout->count; i++)
        if (layout->captures[i].buffer == buffer && layout->captures[i].offset_dwords < stride)
            dwords[layout->captures[i].offset_dwords] = value_or_zero(b, values[layout->captures[i].slot]);
    size_t field = offsetof(kernel_outputs, captures) + buffer * sizeof(uint8_t *);
    emit_store_element(b, place, (output_array){field, stride * 4, stride, dwords});
}

static void emit_store_record(ir_builder *b, const kernel_output_key *key, const kernel_vertex_place *place,
                              const ir_value *values) {
    ir_value dwords[IR_SLOT_COUNT];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < IR_SLOT_COUNT; slot++)
        if (ir_slot_set_has(&key->record_slots, slot))
            dwords[count++] = value_or_zero(b, values[slot]);
    emit_store_element(b, place, (output_array){offsetof(kernel_outputs, records), key->record_bytes, count, dwords});
}

void kernel_emit_store_vertex(ir_builder *b, const kernel_output_layout *layout, const kernel_vertex_place *place,
                              const ir_value values[IR_SLOT_COUNT]) {
    if (place->stream == 0 && layout->key.has_positions) {
        ir_value position[4];
        for (uint32_t i = 0; i < 4; i++)
            position[i] = value_or_zero(b, values[IR_SLOT_POSITION + i]);
        emit_store_element(b, place, (output_array){offsetof(kernel_outputs, positions), 16, 4, position});
    }
    if (place->stream == 0 && layout->key.record_bytes)
        emit_store_record(b, &layout->key, place, values);
    for (uint32_t buffer = 0; layout->capture && buffer < KERNEL_MAX_CAPTURE_BUFFERS; buffer++)
        if (layout->capture->stride_dwords[buffer] && layout->capture->stream[buffer] == place->stream)
            emit_store_captures(b, layout->capture, buffer, place, values);
}
