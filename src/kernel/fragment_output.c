/* What becomes of a fragment shader's outputs: first their effect on coverage, then blending into the tile. */
#include "ir/math.h"
#include "kernel/blend.h"
#include "kernel/convert.h"
#include "kernel/fragment_batch.h"

/* A colour's missing components are (0, 0, 0, 1). */
static ir_value color_output(const kernel_fragment_batch *batch, uint32_t index, ir_type type) {
    ir_builder *b = batch->b;
    if (batch->outputs[index])
        return ir_bitcast(b, type, batch->outputs[index]);
    bool is_alpha = index % 4 == 3;
    return type == IR_F32 ? ir_f32(b, is_alpha) : ir_u32(b, is_alpha);
}

static uint32_t first_output(const kernel_fragment_batch *batch, uint32_t buffer) {
    return IR_OUTPUT_COLOR + (batch->key->broadcasts_color ? 0 : buffer * 4);
}

ir_value kernel_emit_fetch(const kernel_fragment_batch *batch, uint32_t output) {
    if (output >= IR_OUTPUT_SECOND_COLOR || !batch->key->color[output / 4].layout.size_bytes)
        return ir_u32(batch->b, 0);
    const kernel_color_target *target = &batch->key->color[output / 4];
    ir_value words[KERNEL_MAX_TEXEL_WORDS];
    ir_value rgba[4];
    for (uint32_t word = 0; word < kernel_texel_words(&target->layout); word++)
        words[word] = kernel_emit_load_plane(batch, target->planes + word, KERNEL_JOB_FIELD(batch, IR_I32, sample));
    kernel_emit_unpack(batch->b, &target->layout, words, rgba);
    return rgba[output % 4];
}

static void emit_round_point(const kernel_fragment_batch *batch) {
    ir_builder *b = batch->b;
    kernel_sample_loop sample = kernel_begin_samples(batch);
    ir_value inside = kernel_emit_distance_inside(batch, sample.index);
    kernel_emit_reject(batch, ir_flt(b, inside, ir_f32(b, 0)), sample.bit);
    kernel_end_samples(batch, &sample);
}

/* GL 4.6 §17.1: alpha is scaled by the share of the pixel that is covered, which we estimate from the rim's distance.
 */
static void emit_faded_rim(kernel_fragment_batch *batch) {
    ir_builder *b = batch->b;
    ir_value share = kernel_emit_covered_share(batch);
    ir_value is_empty = ir_feq(b, share, ir_f32(b, 0));
    kernel_emit_reject(batch, is_empty, ir_i32(b, -1));
    for (uint32_t buffer = 0; buffer < IR_MAX_DRAW_BUFFERS; buffer++) {
        uint32_t alpha = IR_OUTPUT_COLOR + buffer * 4 + 3;
        if (!format_is_integer(&batch->key->color[buffer].layout))
            batch->outputs[alpha] = ir_fmul(b, color_output(batch, alpha, IR_F32), share);
    }
}

/* GL 4.6 §17.3.1 leaves the pattern to us: as many of the first samples as alpha asks for. */
static void emit_alpha_to_coverage(const kernel_fragment_batch *batch) {
    ir_builder *b = batch->b;
    ir_value one = ir_u32(b, 1);
    ir_value alpha = ir_fsaturate(b, color_output(batch, IR_OUTPUT_COLOR + 3, IR_F32));
    ir_value count = ir_f32_to_i32_rounded(b, ir_fmul(b, alpha, ir_f32(b, batch->key->samples)));
    kernel_emit_keep(batch, ir_isub(b, ir_shl(b, one, count), one));
}

void kernel_emit_output_coverage(kernel_fragment_batch *batch) {
    const kernel_fragment_key *key = batch->key;
    if (key->antialias && key->multisample)
        emit_round_point(batch);
    else if (key->antialias)
        emit_faded_rim(batch);
    if (key->multisample && batch->outputs[IR_OUTPUT_SAMPLE_MASK])
        kernel_emit_keep(batch, ir_bitcast(batch->b, IR_I32, batch->outputs[IR_OUTPUT_SAMPLE_MASK]));
    if (key->alpha_to_coverage)
        emit_alpha_to_coverage(batch);
}

static kernel_blend_inputs blend_inputs(const kernel_fragment_batch *batch, uint32_t buffer) {
    ir_builder *b = batch->b;
    ir_type type = format_is_integer(&batch->key->color[buffer].layout) ? IR_I32 : IR_F32;
    kernel_blend_inputs inputs = {0};
    for (uint32_t channel = 0; channel < 4; channel++) {
        size_t constant = offsetof(kernel_fragment_job, blend_constant) + channel * sizeof(float);
        inputs.color[channel] = color_output(batch, first_output(batch, buffer) + channel, type);
        inputs.second_color[channel] = color_output(batch, IR_OUTPUT_SECOND_COLOR + channel, IR_F32);
        inputs.constant[channel] = ir_load_field(b, IR_F32, batch->job, constant);
    }
    if (batch->key->alpha_to_one && type == IR_F32)
        inputs.color[3] = inputs.second_color[3] = ir_f32(b, 1);
    return inputs;
}

static void emit_color(const kernel_fragment_batch *batch, uint32_t buffer) {
    const kernel_color_target *target = &batch->key->color[buffer];
    uint32_t word_count = kernel_texel_words(&target->layout);
    bool reads_target = kernel_blend_reads_target(&target->blend, &target->layout);
    kernel_blend_inputs inputs = blend_inputs(batch, buffer);
    ir_value stored[KERNEL_MAX_TEXEL_WORDS];
    ir_value words[KERNEL_MAX_TEXEL_WORDS];
    if (!reads_target)
        kernel_emit_blend(batch->b, &target->blend, &target->layout, &inputs, words);

    kernel_sample_loop sample = kernel_begin_samples(batch);
    if (reads_target) {
        for (uint32_t word = 0; word < word_count; word++)
            stored[word] = kernel_emit_load_plane(batch, target->planes + word, sample.index);
        inputs.stored = stored;
        kernel_emit_blend(batch->b, &target->blend, &target->layout, &inputs, words);
    }
    ir_value covered = kernel_emit_is_covered(batch, &sample);
    for (uint32_t word = 0; word < word_count; word++)
        kernel_emit_store_plane(batch, target->planes + word, sample.index, covered, words[word]);
    kernel_end_samples(batch, &sample);
}

void kernel_emit_output_colors(const kernel_fragment_batch *batch) {
    for (uint32_t buffer = 0; buffer < IR_MAX_DRAW_BUFFERS; buffer++)
        if (batch->key->color[buffer].blend.write_mask)
            emit_color(batch, buffer);
}
