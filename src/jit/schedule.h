/* jit/schedule.h: the order in which an optimised function's instructions are lowered. */
#pragma once

#include "ir/passes.h"

typedef struct {
    ir_value *order; /* without what is IR_EVERYWHERE */
    uint32_t count;
    uint32_t *position; /* by instruction: where it is in `order` */
    uint32_t *last_use; /* likewise, the position of the last that reads it */
} jit_schedule;

jit_schedule jit_make_schedule(util_arena *arena, const ir_function *function, const ir_label *parents,
                               const ir_uniformity *uniformity);

/* An address that should be uniform, and is not known to be, is taken from the first active lane. */
static inline bool jit_depends_on_mask(const ir_uniformity *uniformity, const ir_instr *instr) {
    if (!ir_op_is_load(instr->op))
        return false;
    ir_value offset = instr->memory.access & IR_ACCESS_STEPS_WITH_LANE ? instr->sources[1] : IR_NONE;
    return (uniformity->flags[instr->sources[0]] | uniformity->flags[offset]) & IR_VARIES;
}
