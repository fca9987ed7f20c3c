/* The stencil and depth tests (GL 4.6 §17.3.3, §17.3.4), for draws that raster/ cannot settle while it covers: those
 * that use the stencil, and those whose shader has a say in depth or coverage. */
#include "kernel/fragment_batch.h"

/* Neither is negative. */
static ir_value emit_compare(ir_builder *b, kernel_compare compare, ir_value x, ir_value y) {
    static ir_value (*const builders[])(ir_builder *, ir_value, ir_value) = {
        [KERNEL_LESS] = ir_slt,    [KERNEL_EQUAL] = ir_ieq,     [KERNEL_LESS_EQUAL] = ir_sle,
        [KERNEL_GREATER] = ir_sgt, [KERNEL_NOT_EQUAL] = ir_ine, [KERNEL_GREATER_EQUAL] = ir_sge,
    };
    if (compare == KERNEL_NEVER || compare == KERNEL_ALWAYS)
        return ir_bool(b, compare == KERNEL_ALWAYS);
    return builders[compare](b, x, y);
}

/* As the tile holds it. */
static ir_value emit_depth(const kernel_fragment_batch *batch, ir_value sample) {
    ir_builder *b = batch->b;
    ir_value written = batch->outputs[IR_OUTPUT_DEPTH];
    ir_value depth = written ? ir_bitcast(b, IR_F32, written) : kernel_emit_sample_depth(batch, sample);
    depth = kernel_emit_clamp_depth(batch, depth);
    if (batch->key->depth_bits == 32)
        return ir_bitcast(b, IR_I32, depth);
    return ir_f32_to_i32_rounded(b, ir_fmul(b, depth, ir_f32(b, kernel_depth_scale(batch->key->depth_bits))));
}

static ir_value emit_stencil_op(ir_builder *b, kernel_stencil_op op, ir_value stored, ir_value reference) {
    ir_value zero = ir_u32(b, 0);
    ir_value one = ir_u32(b, 1);
    ir_value most = ir_u32(b, UINT8_MAX);
    switch (op) {
    case KERNEL_STENCIL_ZERO:
        return zero;
    case KERNEL_STENCIL_REPLACE:
        return reference;
    case KERNEL_STENCIL_INCREMENT:
        return ir_smin(b, ir_iadd(b, stored, one), most);
    case KERNEL_STENCIL_DECREMENT:
        return ir_smax(b, ir_isub(b, stored, one), zero);
    case KERNEL_STENCIL_INVERT:
        return ir_inot(b, stored); /* here and below, the write mask removes the high bits */
    case KERNEL_STENCIL_INCREMENT_WRAP:
        return ir_iadd(b, stored, one);
    case KERNEL_STENCIL_DECREMENT_WRAP:
        return ir_isub(b, stored, one);
    default:
        return stored;
    }
}

typedef struct {
    ir_value passes, updated;
} stencil_result;

static ir_value load_face_field(const kernel_fragment_batch *batch, size_t offset, uint32_t face) {
    return ir_load_field(batch->b, IR_I32, batch->job, offset + face * sizeof(uint32_t));
}

static stencil_result emit_stencil_face(const kernel_fragment_batch *batch, uint32_t face, ir_value stored,
                                        ir_value depth_passes) {
    ir_builder *b = batch->b;
    const kernel_stencil_face *state = &batch->key->tests.stencil[face];
    ir_value reference = load_face_field(batch, offsetof(kernel_fragment_job, stencil_reference), face);
    ir_value read_mask = load_face_field(batch, offsetof(kernel_fragment_job, stencil_read_mask), face);
    ir_value write_mask = load_face_field(batch, offsetof(kernel_fragment_job, stencil_write_mask), face);
    if (batch->outputs[IR_OUTPUT_STENCIL])
        reference = ir_bitcast(b, IR_I32, batch->outputs[IR_OUTPUT_STENCIL]);

    ir_value masked_reference = ir_iand(b, reference, read_mask);
    ir_value passes = emit_compare(b, state->compare, masked_reference, ir_iand(b, stored, read_mask));
    ir_value on_fail = emit_stencil_op(b, state->on_fail, stored, reference);
    ir_value on_depth_fail = emit_stencil_op(b, state->on_depth_fail, stored, reference);
    ir_value on_pass = emit_stencil_op(b, state->on_pass, stored, reference);
    ir_value wanted = ir_select(b, passes, ir_select(b, depth_passes, on_pass, on_depth_fail), on_fail);
    ir_value changed_bits = ir_iand(b, ir_ixor(b, wanted, stored), write_mask);
    return (stencil_result){passes, ir_ixor(b, stored, changed_bits)};
}

static ir_value emit_stencil(const kernel_fragment_batch *batch, ir_value sample, ir_value covered,
                             ir_value depth_passes) {
    ir_builder *b = batch->b;
    ir_value stored = kernel_emit_load_plane(batch, KERNEL_STENCIL_PLANES, sample);
    stencil_result front = emit_stencil_face(batch, 0, stored, depth_passes);
    stencil_result back = emit_stencil_face(batch, 1, stored, depth_passes);
    ir_value is_front = kernel_emit_is_front(batch);
    if (kernel_stencil_writes(&batch->key->tests)) {
        ir_value updated = ir_select(b, is_front, front.updated, back.updated);
        kernel_emit_store_plane(batch, KERNEL_STENCIL_PLANES, sample, covered, updated);
    }
    return ir_select(b, is_front, front.passes, back.passes);
}

void kernel_emit_depth_stencil(const kernel_fragment_batch *batch) {
    ir_builder *b = batch->b;
    const kernel_depth_stencil *tests = &batch->key->tests;
    if (!tests->depth_test && !tests->stencil_test)
        return;

    kernel_sample_loop sample = kernel_begin_samples(batch);
    ir_value covered = kernel_emit_is_covered(batch, &sample);
    ir_value passes = ir_bool(b, true);
    ir_value depth = IR_NONE;
    if (tests->depth_test) {
        depth = emit_depth(batch, sample.index);
        ir_value stored = kernel_emit_load_plane(batch, KERNEL_DEPTH_PLANES, sample.index);
        passes = emit_compare(b, tests->depth_compare, depth, stored);
    }
    if (tests->stencil_test)
        passes = ir_iand(b, passes, emit_stencil(batch, sample.index, covered, passes));
    if (tests->depth_write)
        kernel_emit_store_plane(batch, KERNEL_DEPTH_PLANES, sample.index, ir_iand(b, covered, passes), depth);
    kernel_emit_reject(batch, ir_inot(b, passes), sample.bit);
    kernel_end_samples(batch, &sample);
}
