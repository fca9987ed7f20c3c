/* kernel/blend.h: IR for blending, logic ops and write masks (GL 4.6 §17.3.6, §17.3.9, §17.4.2). */
#pragma once

#include "ir/builder.h"
#include "kernel/state.h"

typedef struct {
    ir_value color[4];        /* the shader's, not clamped, of the type that kernel_emit_pack wants */
    ir_value second_color[4]; /* f32, like the next */
    ir_value constant[4];
    const ir_value *stored; /* the target's words; may be NULL unless kernel_blend_reads_target */
} kernel_blend_inputs;

/* Drops what has no effect on `layout`, so that equal behaviour gives equal keys. */
kernel_blend kernel_blend_normalize(const kernel_blend *blend, const format_layout *layout);
bool kernel_blend_reads_target(const kernel_blend *normalized, const format_layout *layout);

/* Gives the words to store. */
void kernel_emit_blend(ir_builder *b, const kernel_blend *normalized, const format_layout *layout,
                       const kernel_blend_inputs *inputs, ir_value *words);

/* One component of an advanced equation's result, for kernel_emit_blend. */
ir_value kernel_emit_advanced_blend(ir_builder *b, kernel_blend_op op, const ir_value source[4],
                                    const ir_value target[4], uint32_t component);
