/* kernel/routine.h: texture and image accesses that are not inlined. A bindless handle's key is not known when a kernel
 * is compiled, and inlining is not worth it for a mixed array or a huge shader. Such an access calls a routine, which
 * is compiled when it is first run, from the same code and so with the same bits, and is shared between all kernels. */
#pragma once

#include "kernel/image.h"

/* `descriptor` points to a kernel_texture or a kernel_image, and may be the wrong one of the two. */
void kernel_emit_routine_call(ir_builder *b, ir_value descriptor, ir_value may_write, const ir_intrinsic *access,
                              ir_value *results);
