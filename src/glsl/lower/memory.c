/* Loads and stores of the places that the pipeline owns. They hold dwords: a boolean is one, a 64-bit number two. */
#include "glsl/lower/lower.h"

enum { MAX_DWORDS = 8, MAX_RUN = 4 };

static const struct {
    uint8_t load, store, atomic;
} intrinsics[] = {
    [GLSL_PLACE_INPUT] = {IR_INTRINSIC_LOAD_INPUT},
    [GLSL_PLACE_OUTPUT] = {IR_INTRINSIC_LOAD_OUTPUT, IR_INTRINSIC_STORE_OUTPUT},
    [GLSL_PLACE_CONTROL] = {IR_INTRINSIC_LOAD_CONTROL, IR_INTRINSIC_STORE_CONTROL},
    [GLSL_PLACE_UNIFORM] = {IR_INTRINSIC_LOAD_CONSTANT},
    [GLSL_PLACE_UNIFORM_BLOCK] = {IR_INTRINSIC_LOAD_UNIFORM_BLOCK},
    [GLSL_PLACE_STORAGE] = {IR_INTRINSIC_LOAD_STORAGE, IR_INTRINSIC_STORE_STORAGE, IR_INTRINSIC_ATOMIC_STORAGE},
    [GLSL_PLACE_SHARED] = {IR_INTRINSIC_LOAD_SHARED, IR_INTRINSIC_STORE_SHARED, IR_INTRINSIC_ATOMIC_SHARED},
    [GLSL_PLACE_PAYLOAD] = {IR_INTRINSIC_LOAD_PAYLOAD, IR_INTRINSIC_STORE_PAYLOAD, IR_INTRINSIC_ATOMIC_PAYLOAD},
};

ir_intrinsic glsl_slot_intrinsic(const glsl_place *place, ir_intrinsic_op op, uint32_t offset_source) {
    ir_intrinsic intrinsic = {op, .variable = place->variable, .index = place->slot.constant};
    intrinsic.extent = (uint16_t)UTIL_MIN(place->slot_reach + 1, UINT16_MAX);
    intrinsic.sources[offset_source] = place->slot.dynamic;
    return intrinsic;
}

ir_intrinsic glsl_sampler_intrinsic(glsl_lowering *l, const glsl_place *place, ir_intrinsic_op op) {
    if (place->is_bound)
        return glsl_slot_intrinsic(place, op, IR_SOURCE_SAMPLER_OFFSET);
    ir_intrinsic intrinsic = {op, .index = IR_BY_HANDLE};
    intrinsic.sources[IR_SOURCE_SAMPLER_OFFSET] = ir_convert_unsigned(l->b, IR_I32, *glsl_load(l, place));
    return intrinsic;
}

static bool is_buffer(const glsl_place *place) {
    return place->kind >= GLSL_PLACE_UNIFORM_BLOCK;
}

/* The intrinsic for the dwords from byte `offset` on, short of its results or the values that it stores. */
static ir_intrinsic address(ir_builder *b, const glsl_place *place, ir_intrinsic_op op, uint32_t offset) {
    ir_intrinsic intrinsic = {op, .mode = place->mode, .variable = place->variable, .index = offset / sizeof(uint32_t)};
    if (is_buffer(place)) {
        intrinsic = glsl_slot_intrinsic(place, op, 1);
        intrinsic.sources[0] = glsl_emit_offset(b, offset, place->offset.dynamic);
        intrinsic.sources[IR_SOURCE_UNSIZED_ELEMENT] = place->unsized_element;
        intrinsic.sources[IR_SOURCE_UNSIZED_STRIDE] = place->unsized_stride;
    } else if (place->kind == GLSL_PLACE_UNIFORM) {
        intrinsic.index = offset;
        intrinsic.sources[0] = place->offset.dynamic;
    } else if (place->kind == GLSL_PLACE_CONTROL) {
        ir_value bytes = glsl_emit_offset(b, offset, place->offset.dynamic);
        intrinsic = (ir_intrinsic){op, .index = place->variable};
        intrinsic.sources[1] = place->vertex != IR_NONE ? place->vertex : ir_ushr(b, bytes, ir_u32(b, 2));
    } else {
        intrinsic.sources[place->kind == GLSL_PLACE_OUTPUT] = place->vertex;
        intrinsic.sources[2] = place->at_offset[1];
        intrinsic.sources[3] = place->at_sample;
        if (place->at_offset[0] != IR_NONE)
            intrinsic.sources[1] = place->at_offset[0];
    }
    intrinsic.type = place->type->kind == IR_KIND_FLOAT ? IR_F32 : IR_I32;
    return intrinsic;
}

static uint32_t list_dwords(const glsl_place *place, uint32_t *offsets) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < place->type->rows; i++) {
        offsets[count++] = glsl_place_component_offset(place, i);
        if (ir_kind_is_64_bit(place->type->kind))
            offsets[count++] = glsl_place_component_offset(place, i) + sizeof(uint32_t);
    }
    return count;
}

/* How many of the dwords one intrinsic can move. */
static uint32_t run_length(const glsl_place *place, const uint32_t *offsets, uint32_t count) {
    uint32_t length = 1;
    while (is_buffer(place) && length < UTIL_MIN(count, MAX_RUN) &&
           offsets[length] == offsets[0] + length * sizeof(uint32_t))
        length++;
    return length;
}

void glsl_load_memory(glsl_lowering *l, const glsl_place *place, ir_value *values) {
    ir_builder *b = l->b;
    ir_kind kind = place->type->kind;
    uint32_t offsets[MAX_DWORDS] = {0}, count = list_dwords(place, offsets);
    ir_value dwords[MAX_DWORDS] = {0};
    for (uint32_t done = 0; done < count;) {
        ir_intrinsic load = address(b, place, intrinsics[place->kind].load, offsets[done]);
        load.result_count = (uint8_t)run_length(place, offsets + done, count - done);
        ir_emit_intrinsic(b, &load, dwords + done);
        if (place->kind == GLSL_PLACE_SHARED)
            glsl_check_shared_read(l, place, &load, dwords + done);
        done += load.result_count;
    }
    for (size_t i = 0; i < place->type->rows; i++) {
        if (ir_kind_is_64_bit(kind))
            values[i] = glsl_emit_join(b, glsl_ir_type(kind), dwords[2 * i], dwords[2 * i + 1]);
        else
            values[i] = kind == IR_KIND_BOOL ? glsl_emit_convert(b, kind, IR_KIND_INT, dwords[i]) : dwords[i];
    }
}

void glsl_store_memory(glsl_lowering *l, const glsl_place *place, const ir_value *values) {
    ir_builder *b = l->b;
    ir_kind kind = place->type->kind;
    uint32_t offsets[MAX_DWORDS] = {0}, count = list_dwords(place, offsets);
    ir_value dwords[MAX_DWORDS] = {0};
    for (size_t i = 0; i < place->type->rows; i++) {
        if (ir_kind_is_64_bit(kind))
            glsl_emit_split(b, values[i], &dwords[2 * i]);
        else
            dwords[i] = kind == IR_KIND_BOOL ? glsl_emit_convert(b, IR_KIND_INT, kind, values[i]) : values[i];
    }
    for (uint32_t done = 0; done < count;) {
        ir_intrinsic store = address(b, place, intrinsics[place->kind].store, offsets[done]);
        uint32_t length = run_length(place, offsets + done, count - done);
        memcpy(store.sources + (is_buffer(place) ? 2 : 0), dwords + done, length * sizeof(ir_value));
        ir_emit_intrinsic(b, &store, NULL);
        if (place->kind == GLSL_PLACE_SHARED)
            glsl_note_shared_write(l, &store, length);
        done += length;
    }
}

ir_value glsl_emit_atomic(glsl_lowering *l, const glsl_place *place, ir_atomic_op op, ir_value value,
                          ir_value expected) {
    if (!is_buffer(place))
        glsl_give_up(l, "an atomic function needs a buffer or shared variable");
    ir_intrinsic atomic = address(l->b, place, intrinsics[place->kind].atomic, glsl_place_component_offset(place, 0));
    atomic.mode = op;
    atomic.type = IR_I32;
    atomic.result_count = 1;
    atomic.sources[2] = value;
    atomic.sources[3] = expected;
    ir_value old;
    ir_emit_intrinsic(l->b, &atomic, &old);
    if (place->kind != GLSL_PLACE_SHARED)
        return old;
    glsl_check_shared_read(l, place, &atomic, &old);
    if (op == IR_ATOMIC_EXCHANGE) /* what any other leaves there depends on what it found */
        glsl_note_shared_write(l, &atomic, 1);
    return old;
}

ir_value glsl_emit_array_length(glsl_lowering *l, const glsl_place *place) {
    ir_builder *b = l->b;
    if (place->type->length || place->kind != GLSL_PLACE_STORAGE)
        return ir_u32(b, place->type->length);
    ir_intrinsic query = glsl_slot_intrinsic(place, IR_INTRINSIC_STORAGE_LENGTH, 1);
    query.type = IR_I32;
    query.result_count = 1;
    query.sources[0] = ir_u32(b, place->offset.constant);
    query.sources[IR_SOURCE_UNSIZED_STRIDE] =
        ir_u32(b, ir_layout_array_stride(place->type, place->layout, place->row_major));
    ir_value length;
    ir_emit_intrinsic(b, &query, &length);
    return length;
}
