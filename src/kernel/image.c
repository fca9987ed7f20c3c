#include "kernel/image.h"

#include "kernel/convert.h"
#include "kernel/stage.h"

#define IMAGE_FIELD(type, name) ir_load_field(b, type, image, offsetof(kernel_image, name))

enum { AXIS_X, AXIS_Y, AXIS_SLICE, AXIS_SAMPLE, AXIS_COUNT };

/* IR_NONE for an axis that the target lacks. */
static void find_coordinates(const ir_intrinsic *access, ir_value coordinates[AXIS_COUNT]) {
    const ir_value *given = &access->sources[IR_SOURCE_COORD];
    bool is_row_array = access->target == IR_TARGET_1D_ARRAY;
    coordinates[AXIS_X] = given[0];
    coordinates[AXIS_Y] = is_row_array ? IR_NONE : given[1];
    coordinates[AXIS_SLICE] = is_row_array ? given[1] : given[2];
    coordinates[AXIS_SAMPLE] = access->sources[IR_SOURCE_SAMPLE];
}

typedef struct {
    ir_memory memory; /* the first texel, for a lane that is outside */
    ir_value is_inside;
} texel_place;

static texel_place emit_find_texel(ir_builder *b, const kernel_texture_key *key, ir_value image,
                                   const ir_intrinsic *access) {
    ir_type type = key->is_huge ? IR_I64 : IR_I32;
    ir_value coordinates[AXIS_COUNT];
    find_coordinates(access, coordinates);
    ir_value inside = ir_bool(b, true);
    ir_value offset = ir_constant(b, type, 0);
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        if (coordinates[axis] == IR_NONE)
            continue;
        ir_value size = ir_load_field(b, IR_I32, image, offsetof(kernel_image, width) + axis * sizeof(uint32_t));
        ir_value step =
            axis == AXIS_X
                ? ir_constant(b, type, key->layout.size_bytes)
                : ir_load_field(b, type, image, offsetof(kernel_image, row_bytes) + (axis - 1) * sizeof(uint64_t));
        ir_value coordinate = ir_convert_unsigned(b, type, coordinates[axis]);
        inside = ir_iand(b, inside, ir_ult(b, coordinates[axis], size));
        offset = ir_iadd(b, offset, ir_imul(b, coordinate, step));
    }
    offset = ir_select(b, inside, offset, ir_constant(b, type, 0));
    return (texel_place){{IMAGE_FIELD(IR_PTR, texels), offset}, inside};
}

static void emit_load(ir_builder *b, const format_layout *layout, texel_place place, const ir_intrinsic *load,
                      ir_value *results) {
    ir_value words[KERNEL_MAX_TEXEL_WORDS], rgba[4];
    place.memory.access = IR_ACCESS_IN_BOUNDS;
    kernel_emit_load_texel(b, layout, place.memory, words);
    for (uint32_t i = 0; i < kernel_texel_words(layout); i++)
        words[i] = ir_select(b, place.is_inside, words[i], ir_u32(b, 0));
    kernel_emit_unpack(b, layout, words, rgba);
    for (uint32_t i = 0; i < load->result_count; i++)
        results[i] = ir_bitcast(b, load->type, rgba[i]);
}

static void emit_store(ir_builder *b, const format_layout *layout, texel_place place, const ir_intrinsic *store) {
    ir_value words[KERNEL_MAX_TEXEL_WORDS], rgba[4];
    for (uint32_t i = 0; i < 4; i++)
        rgba[i] = ir_bitcast(b, format_is_integer(layout) ? IR_I32 : IR_F32, store->sources[IR_SOURCE_VALUE + i]);
    kernel_emit_pack(b, layout, rgba, words);
    ir_begin_if(b, place.is_inside);
    kernel_emit_store_texel(b, layout, place.memory, words);
    ir_end_if(b);
}

static ir_value emit_atomic(ir_builder *b, texel_place place, const ir_intrinsic *atomic) {
    ir_var old = ir_new_var(b, IR_I32);
    ir_value value = ir_bitcast(b, IR_I32, atomic->sources[IR_SOURCE_VALUE]);
    ir_begin_if(b, place.is_inside);
    ir_set(b, old, ir_atomic(b, atomic->component, place.memory, value, atomic->sources[IR_SOURCE_VALUE + 1]));
    ir_end_if(b);
    return ir_bitcast(b, atomic->type, ir_get(b, old));
}

static void emit_size(ir_builder *b, ir_value image, const ir_intrinsic *query, ir_value *results) {
    ir_value sizes[3] = {IMAGE_FIELD(IR_I32, width), IMAGE_FIELD(IR_I32, height), IMAGE_FIELD(IR_I32, slices)};
    if (query->target == IR_TARGET_1D_ARRAY)
        sizes[1] = sizes[2];
    if (query->target == IR_TARGET_CUBE_ARRAY)
        sizes[2] = ir_udiv(b, sizes[2], ir_u32(b, 6));
    for (uint32_t i = 0; i < query->result_count; i++)
        results[i] = sizes[i % 3];
}

void kernel_emit_image(ir_builder *b, const kernel_texture_key *key, ir_value image, ir_value may_write,
                       const ir_intrinsic *intrinsic, ir_value *results) {
    kernel_emit_nothing(b, intrinsic, results);
    if (key->target != KERNEL_TARGET_IMAGE)
        return;
    if (intrinsic->mode == IR_IMAGE_SIZE) {
        emit_size(b, image, intrinsic, results);
        return;
    }
    if (intrinsic->mode == IR_IMAGE_SAMPLES) {
        results[0] = IMAGE_FIELD(IR_I32, samples);
        return;
    }
    texel_place place = emit_find_texel(b, key, image, intrinsic);
    if (intrinsic->mode == IR_IMAGE_LOAD) {
        emit_load(b, &key->layout, place, intrinsic, results);
        return;
    }
    place.is_inside = ir_iand(b, place.is_inside, may_write);
    if (intrinsic->mode == IR_IMAGE_STORE)
        emit_store(b, &key->layout, place, intrinsic);
    else if (key->layout.size_bytes == 4)
        results[0] = emit_atomic(b, place, intrinsic);
}
