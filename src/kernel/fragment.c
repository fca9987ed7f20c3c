/* The fragment kernel: one loop over batches, each taken through the per-fragment operations in GL's order. */
#include "kernel/fragment_batch.h"

static ir_value emit_is_alive(const kernel_fragment_batch *batch) {
    ir_value coverage = ir_get(batch->b, batch->coverage);
    return ir_ine(batch->b, coverage, ir_u32(batch->b, 0));
}

static void emit_intrinsic(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results, void *data) {
    kernel_fragment_batch *batch = data;
    switch (intrinsic->op) {
    case IR_INTRINSIC_LOAD_INPUT:
        results[0] = ir_bitcast(b, intrinsic->type, kernel_emit_input(batch, intrinsic));
        break;
    case IR_INTRINSIC_STORE_OUTPUT:
        batch->outputs[intrinsic->index] = intrinsic->sources[0];
        break;
    case IR_INTRINSIC_LOAD_OUTPUT:
        results[0] = ir_bitcast(b, intrinsic->type, kernel_emit_fetch(batch, intrinsic->index));
        break;
    case IR_INTRINSIC_LOAD_SYSTEM_VALUE:
        kernel_emit_fragment_system_value(batch, intrinsic->index, results);
        break;
    case IR_INTRINSIC_DISCARD:
        ir_set(b, batch->coverage, ir_u32(b, 0));
        break;
    default: {
        kernel_resource_access access = {.key = &batch->key->shader};
        access.resources = KERNEL_JOB_FIELD(batch, IR_PTR, resources);
        access.may_write = batch->shader->usage.has_side_effects ? emit_is_alive(batch) : ir_bool(b, false);
        kernel_emit_resource(b, &access, intrinsic, results);
    }
    }
}

static ir_value emit_bits(ir_builder *b, ir_value word, uint32_t shift, uint32_t mask) {
    ir_value shifted = ir_ushr(b, word, ir_u32(b, shift));
    return ir_iand(b, shifted, ir_u32(b, mask));
}

/* Axis 0 is x. */
static ir_value emit_coordinate(const kernel_fragment_batch *batch, ir_value fragment, uint32_t axis) {
    ir_builder *b = batch->b;
    uint32_t shift = axis ? KERNEL_FRAGMENT_Y_SHIFT : KERNEL_FRAGMENT_X_SHIFT;
    ir_value within_tile = emit_bits(b, fragment, shift, KERNEL_TILE_SIZE - 1);
    if (batch->key->samples > KERNEL_FRAGMENT_X_SHIFT) {
        ir_value of_quad = emit_bits(b, fragment, KERNEL_FRAGMENT_PIXEL_SHIFT + (axis ? 6 : 1), KERNEL_TILE_SIZE - 2);
        within_tile = ir_ior(b, of_quad, emit_bits(b, fragment, KERNEL_FRAGMENT_PIXEL_SHIFT + axis, 1));
    }
    return ir_convert_signed(b, IR_F32, within_tile);
}

static bool has_stand_ins(const kernel_fragment_batch *batch) {
    return batch->shader && batch->shader->usage.may_run_long;
}

/* The tile's corner; for spans, moved by each lane's place in the span. */
static ir_value emit_origin(const kernel_fragment_batch *batch, uint32_t axis) {
    ir_builder *b = batch->b;
    ir_value corner = axis ? KERNEL_JOB_FIELD(batch, IR_F32, tile_y) : KERNEL_JOB_FIELD(batch, IR_F32, tile_x);
    if (!kernel_packs_spans(batch->key->packing) || has_stand_ins(batch))
        return corner;
    ir_value lane = ir_lane_index(b);
    ir_value place = ir_ushr(b, ir_iand(b, lane, ir_u32(b, 1u << axis)), ir_u32(b, axis));
    if (axis == 0)
        place = ir_ior(b, place, emit_bits(b, lane, 1, ~1u));
    return ir_fadd(b, corner, ir_convert_signed(b, IR_F32, place));
}

static ir_value emit_rasterized(const kernel_fragment_batch *batch, ir_value fragment) {
    ir_builder *b = batch->b;
    const kernel_fragment_key *key = batch->key;
    if (key->per_sample) {
        ir_value sample = KERNEL_JOB_FIELD(batch, IR_I32, sample);
        return ir_iand(b, fragment, ir_shl(b, ir_u32(b, 1), sample));
    }
    /* A repeated pixel only stores the same colour again, unless it is counted or has side effects. */
    bool has_side_effects = batch->shader && batch->shader->usage.has_side_effects;
    if (key->packing == KERNEL_PIXELS && !key->rejects && !has_side_effects)
        return ir_u32(b, 1);
    return ir_iand(b, fragment, ir_u32(b, kernel_coverage_bits(key->samples)));
}

/* Outside its primitive a shader's loops might not end. So a lane that nothing needs repeats the work of another: in
 * its quad, or where a span has whole quads to spare, in the first that is needed. */
static ir_value emit_stand_ins(const kernel_fragment_batch *batch, ir_value fragment) {
    ir_builder *b = batch->b;
    ir_value is_needed = emit_is_alive(batch);
    static const uint8_t neighbours[] = {IR_QUAD(1, 0, 3, 2), IR_QUAD(2, 3, 0, 1)};
    for (uint32_t i = 0; i < 2 && batch->key->packing != KERNEL_PIXELS; i++) {
        if (!batch->shader->usage.uses_quads)
            fragment = ir_select(b, is_needed, fragment, ir_quad_swizzle(b, fragment, neighbours[i]));
        is_needed = ir_ior(b, is_needed, ir_quad_swizzle(b, is_needed, neighbours[i]));
    }
    if (!kernel_packs_spans(batch->key->packing))
        return fragment;
    ir_var chosen = ir_new_var(b, IR_I32);
    ir_set(b, chosen, fragment);
    ir_begin_rare_if(b, ir_any(b, ir_inot(b, is_needed)));
    ir_value first_needed = ir_find_lsb(b, ir_ballot(b, is_needed));
    ir_value lane = ir_ior(b, first_needed, ir_iand(b, ir_lane_index(b), ir_u32(b, 3)));
    ir_set(b, chosen, ir_select(b, is_needed, fragment, ir_read_lane(b, fragment, lane)));
    ir_end_if(b);
    return ir_get(b, chosen);
}

static void emit_load_batch(kernel_fragment_batch *batch, ir_value list_offset) {
    ir_builder *b = batch->b;
    ir_memory list = {KERNEL_JOB_FIELD(batch, IR_PTR, fragments), list_offset, 0, IR_ACCESS_TABLE};
    ir_value first_fragment = ir_load(b, IR_I32, list);
    list.access |= IR_ACCESS_STEPS_WITH_LANE;
    ir_value fragment = ir_load(b, IR_I32, list);

    batch->rasterized = emit_rasterized(batch, fragment);
    ir_set(b, batch->coverage, batch->rasterized);

    bool is_span = kernel_packs_spans(batch->key->packing);
    ir_value located = is_span ? first_fragment : fragment;
    ir_value shaded = has_stand_ins(batch) ? emit_stand_ins(batch, fragment) : located;
    for (uint32_t axis = 0; axis < 2; axis++) {
        batch->origin[axis] = emit_origin(batch, axis);
        batch->from_origin[axis] = emit_coordinate(batch, shaded, axis);
    }
    batch->pixel_offset = emit_bits(b, located, KERNEL_FRAGMENT_PIXEL_SHIFT - 2, ~3u);
    if (!is_span) {
        list.base = KERNEL_JOB_FIELD(batch, IR_PTR, primitive_offsets);
        batch->primitive_offset = ir_load(b, IR_I32, list);
    }
}

static void emit_count(const kernel_fragment_batch *batch) {
    ir_builder *b = batch->b;
    ir_memory counters = {ir_parameter(b, 1), IR_NONE, 0, IR_ACCESS_EXCLUSIVE | IR_ACCESS_STEPS_WITH_LANE};
    ir_value passed = ir_get(b, batch->coverage);
    if (batch->key->samples > 1)
        passed = ir_bit_count(b, passed);
    ir_store(b, counters, ir_iadd(b, ir_load(b, IR_I32, counters), passed));
}

static void emit_batch(kernel_fragment_batch *batch) {
    ir_builder *b = batch->b;
    const kernel_fragment_key *key = batch->key;
    ir_label done = ir_begin_block(b);
    if (key->tests_early && key->rejects) {
        kernel_emit_depth_stencil(batch);
        ir_leave_if(b, ir_inot(b, ir_any(b, emit_is_alive(batch))), done);
    }
    batch->passed_early = ir_get(b, batch->coverage);
    /* GL 4.6 §14.9.4: a shader that asks for early tests has its samples counted before it can discard them. */
    bool counts_early = batch->shader && batch->shader->info.early_fragment_tests;
    if (key->rejects && counts_early)
        emit_count(batch);
    if (batch->shader)
        kernel_emit_shader(b, batch->shader, KERNEL_JOB_FIELD(batch, IR_PTR, resources), emit_intrinsic, batch);
    kernel_emit_output_coverage(batch);
    if (!key->tests_early)
        kernel_emit_depth_stencil(batch);
    if (key->rejects && !counts_early)
        emit_count(batch);
    kernel_emit_output_colors(batch);
    ir_end_block(b);
}

static void emit_kernel(ir_builder *b, const void *key, const void *shader) {
    kernel_fragment_batch batch = {.b = b, .key = key, .shader = shader, .job = ir_parameter(b, 0)};
    if (kernel_packs_spans(batch.key->packing))
        ir_expect_rows(b);
    batch.coverage = ir_new_var(b, IR_I32);
    ir_value count = KERNEL_JOB_FIELD(&batch, IR_I32, count);
    ir_value list_bytes = ir_shl(b, count, ir_u32(b, 2));
    ir_var cursor = ir_new_var(b, IR_I32);

    ir_label loop = ir_begin_loop(b);
    ir_value list_offset = ir_get(b, cursor);
    emit_load_batch(&batch, list_offset);
    emit_batch(&batch);
    ir_value next = ir_iadd(b, list_offset, ir_u32(b, kernel_packing_lanes(batch.key->packing) * sizeof(uint32_t)));
    ir_set(b, cursor, next);
    ir_leave_if(b, ir_uge(b, next, list_bytes), loop);
    ir_end_loop(b);
}

kernel *kernel_get_fragment(const kernel_fragment_key *key, const ir_linked_shader *shader) {
    static const kernel_recipe recipes[KERNEL_PACKING_COUNT] = {
        [KERNEL_PIXELS] = {"fragment_pixels", KERNEL_LANES, emit_kernel},
        [KERNEL_QUADS] = {"fragment_quads", KERNEL_LANES, emit_kernel},
        [KERNEL_SPANS] = {"fragment_spans", KERNEL_LANES, emit_kernel},
        [KERNEL_WIDE_SPANS] = {"fragment_wide_spans", KERNEL_WIDE_LANES, emit_kernel},
    };
    return kernel_get_for_shader(&recipes[key->packing], key, kernel_fragment_key_bytes(key), shader, shader);
}
