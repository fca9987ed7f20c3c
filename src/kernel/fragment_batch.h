/* kernel/fragment_batch.h: what the parts of the fragment kernel share while they emit the work on one batch. */
#pragma once

#include "kernel/fragment.h"

typedef struct {
    ir_builder *b;
    const kernel_fragment_key *key;
    const ir_linked_shader *shader;
    ir_value job;

    /* Floats whose exact sums are the pixel's column and row in the framebuffer. `origin` is the same for all batches.
     */
    ir_value origin[2], from_origin[2];
    ir_value primitive_offset; /* IR_NONE for spans */
    ir_value pixel_offset;     /* bytes into a plane; for spans, of the first lane */
    ir_value rasterized;       /* the samples that the primitive covers, a bit each */
    ir_value passed_early;     /* those of them that were left when the shader started */
    ir_var coverage;           /* those of them that have not been rejected */

    ir_value outputs[IR_OUTPUT_COUNT]; /* IR_NONE where the shader gave none */
} kernel_fragment_batch;

#define KERNEL_JOB_FIELD(batch, type, field) \
    ir_load_field((batch)->b, type, (batch)->job, offsetof(kernel_fragment_job, field))

/* fragment_tile.c: reaching the tile. */

/* What is emitted between these runs once for each sample. */
typedef struct {
    ir_value index, bit;
    ir_var counter;
    ir_label loop;
} kernel_sample_loop;
kernel_sample_loop kernel_begin_samples(const kernel_fragment_batch *batch);
void kernel_end_samples(const kernel_fragment_batch *batch, const kernel_sample_loop *sample);

ir_value kernel_emit_is_covered(const kernel_fragment_batch *batch, const kernel_sample_loop *sample);
void kernel_emit_reject(const kernel_fragment_batch *batch, ir_value condition, ir_value sample_bits);
void kernel_emit_keep(const kernel_fragment_batch *batch, ir_value sample_bits);
void kernel_emit_sample_offset(const kernel_fragment_batch *batch, ir_value sample, ir_value offset[2]);

ir_value kernel_emit_load_plane(const kernel_fragment_batch *batch, uint32_t planes, ir_value sample);
void kernel_emit_store_plane(const kernel_fragment_batch *batch, uint32_t planes, ir_value sample, ir_value condition,
                             ir_value value);

/* interpolate.c: the primitive's values at the fragment. */
ir_value kernel_emit_input(const kernel_fragment_batch *batch, const ir_intrinsic *load);
void kernel_emit_fragment_system_value(const kernel_fragment_batch *batch, ir_system_value which, ir_value *results);
ir_value kernel_emit_is_front(const kernel_fragment_batch *batch);
ir_value kernel_emit_sample_depth(const kernel_fragment_batch *batch, ir_value sample); /* not clamped */
ir_value kernel_emit_clamp_depth(const kernel_fragment_batch *batch, ir_value depth);
/* In pixels, from a point's or a line's rim inward. `sample` is IR_NONE for the pixel's centre. */
ir_value kernel_emit_distance_inside(const kernel_fragment_batch *batch, ir_value sample);
/* About how much of the pixel a smooth primitive covers, from 0 to 1. */
ir_value kernel_emit_covered_share(const kernel_fragment_batch *batch);

/* depth_stencil.c: rejects the samples that fail, and updates the tile. */
void kernel_emit_depth_stencil(const kernel_fragment_batch *batch);

/* fragment_output.c: what the shader's outputs do to the coverage, and then to the tile's colours. */
/* What the target holds for a colour output. */
ir_value kernel_emit_fetch(const kernel_fragment_batch *batch, uint32_t output);
void kernel_emit_output_coverage(kernel_fragment_batch *batch);
void kernel_emit_output_colors(const kernel_fragment_batch *batch);
