/* The fragment kernel's access to the samples of a tile. */
#include "kernel/fragment_batch.h"

kernel_sample_loop kernel_begin_samples(const kernel_fragment_batch *batch) {
    ir_builder *b = batch->b;
    kernel_sample_loop sample = {.index = ir_u32(b, 0)};
    if (batch->key->samples > 1) {
        sample.counter = ir_new_var(b, IR_I32);
        ir_set(b, sample.counter, sample.index);
        sample.loop = ir_begin_loop(b);
        sample.index = ir_get(b, sample.counter);
    }
    sample.bit = ir_shl(b, ir_u32(b, 1), sample.index);
    return sample;
}

void kernel_end_samples(const kernel_fragment_batch *batch, const kernel_sample_loop *sample) {
    ir_builder *b = batch->b;
    if (batch->key->samples == 1)
        return;
    ir_value next = ir_iadd(b, sample->index, ir_u32(b, 1));
    ir_set(b, sample->counter, next);
    ir_leave_if(b, ir_ieq(b, next, ir_u32(b, batch->key->samples)), sample->loop);
    ir_end_loop(b);
}

ir_value kernel_emit_is_covered(const kernel_fragment_batch *batch, const kernel_sample_loop *sample) {
    ir_builder *b = batch->b;
    ir_value coverage = ir_get(b, batch->coverage);
    if (batch->key->samples > 1)
        coverage = ir_iand(b, coverage, sample->bit);
    return ir_ieq(b, coverage, sample->bit);
}

void kernel_emit_keep(const kernel_fragment_batch *batch, ir_value sample_bits) {
    ir_builder *b = batch->b;
    ir_set(b, batch->coverage, ir_iand(b, ir_get(b, batch->coverage), sample_bits));
}

void kernel_emit_reject(const kernel_fragment_batch *batch, ir_value condition, ir_value sample_bits) {
    ir_builder *b = batch->b;
    ir_value others = ir_inot(b, sample_bits);
    kernel_emit_keep(batch, ir_select(b, condition, others, ir_i32(b, -1)));
}

void kernel_emit_sample_offset(const kernel_fragment_batch *batch, ir_value sample, ir_value offset[2]) {
    ir_builder *b = batch->b;
    ir_memory from = {.base = KERNEL_JOB_FIELD(batch, IR_PTR, sample_offsets), .access = IR_ACCESS_TABLE};
    from.offset = ir_shl(b, sample, ir_u32(b, 3));
    ir_load_vector(b, IR_F32, 2, from, offset);
}

static ir_memory plane_memory(const kernel_fragment_batch *batch, uint32_t planes, ir_value sample) {
    static const uint32_t steps[KERNEL_PACKING_COUNT] = {
        [KERNEL_QUADS] = IR_ACCESS_STEPS_IN_QUAD,
        [KERNEL_SPANS] = IR_ACCESS_STEPS_WITH_LANE,
        [KERNEL_WIDE_SPANS] = IR_ACCESS_STEPS_WITH_LANE,
    };
    ir_builder *b = batch->b;
    ir_value base = KERNEL_JOB_FIELD(batch, IR_PTR, tile);
    if (batch->key->samples > 1)
        base = ir_pointer_add(b, base, ir_imul(b, sample, ir_u32(b, KERNEL_PLANE_BYTES)));
    return (ir_memory){
        .base = base,
        .offset = batch->pixel_offset,
        .displacement = planes * batch->key->samples * KERNEL_PLANE_BYTES,
        .access = IR_ACCESS_IN_BOUNDS | IR_ACCESS_EXCLUSIVE | steps[batch->key->packing],
    };
}

ir_value kernel_emit_load_plane(const kernel_fragment_batch *batch, uint32_t planes, ir_value sample) {
    return ir_load(batch->b, IR_I32, plane_memory(batch, planes, sample));
}

void kernel_emit_store_plane(const kernel_fragment_batch *batch, uint32_t planes, ir_value sample, ir_value condition,
                             ir_value value) {
    ir_builder *b = batch->b;
    ir_memory to = plane_memory(batch, planes, sample);
    if (kernel_packs_spans(batch->key->packing)) {
        /* Only a span is sure to hold no pixel twice, so that it can write back what it read. */
        ir_store(b, to, ir_select(b, condition, value, ir_load(b, IR_I32, to)));
        return;
    }
    ir_begin_if(b, condition);
    ir_store(b, to, value);
    ir_end_if(b);
}
