/* kernel/checked_memory.h: loads, stores and atomics at offsets that a shader chose: in blocks and in shared memory.
 * A lane whose access does not lie wholly inside reads zero and stores nothing. */
#pragma once

#include "ir/intrinsic.h"

typedef struct {
    ir_value bytes;      /* 16 can be read past the end, whatever the size */
    ir_value size_bytes; /* an i64 where offsets need to be, like zeros_offset; otherwise below 2 GiB */
    ir_value may_write;
    uint32_t sure_bytes;   /* the size is known to be at least this */
    ir_value zeros_offset; /* of 16 bytes of zeros, or IR_NONE */
    ir_value lane_start;   /* added to offsets once they are checked, or IR_NONE */
    bool is_constant;
    bool is_private; /* no other thread touches it, so atomics need no lock */
} kernel_checked_memory;

/* `intrinsic` is a load, store or atomic with the sources of the storage ones. */
void kernel_emit_checked_access(ir_builder *b, const kernel_checked_memory *memory, const ir_intrinsic *intrinsic,
                                ir_value *results);
ir_value kernel_emit_unsized_length(ir_builder *b, const kernel_checked_memory *memory, const ir_intrinsic *query);
