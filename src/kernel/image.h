/* kernel/image.h: image loads, stores and atomics (GL 4.6 §8.26). Outside the image, or with none bound, a load gives
 * zeros and the others do nothing. */
#pragma once

#include "kernel/texture.h"

/* Read by generated code. */
typedef struct {
    kernel_texture_key key; /* first, for kernel/routine.h. Only the layout, the target and is_huge count */
    uint8_t *texels;
    uint32_t width, height, slices, samples;
    uint64_t row_bytes, slice_bytes, sample_bytes;
} kernel_image;

/* `image` points to a kernel_image. */
void kernel_emit_image(ir_builder *b, const kernel_texture_key *key, ir_value image, ir_value may_write,
                       const ir_intrinsic *intrinsic, ir_value *results);
