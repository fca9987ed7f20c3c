/* jit/schedule.c: moves what does not change in a loop to just before it. */
#include "jit/schedule.h"

typedef struct {
    const ir_function *function;
    const ir_label *parents;
    const ir_uniformity *uniformity;
    /* The instruction that each is placed ahead of: itself, or a LOOP. */
    ir_value *anchor;
    UTIL_VECTOR(ir_label) loops;
} scheduler;

static bool varies(const scheduler *s, ir_value value) {
    return s->uniformity->flags[value] & IR_VARIES;
}

static ir_value find_anchor(const scheduler *s, ir_value at) {
    const ir_instr *instrs = s->function->instrs;
    const ir_instr *instr = &instrs[at];
    if (instr->op == IR_RESULT)
        return s->anchor[instr->sources[0]] == instr->sources[0] ? at : s->anchor[instr->sources[0]];
    if (!ir_instr_is_movable(instr) || jit_depends_on_mask(s->uniformity, instr))
        return at;
    /* A branch may be rare, so only what is cheap is computed in case it is taken. */
    if (varies(s, at) && instrs[s->parents[at]].op == IR_IF &&
        (ir_instr_cost(instr) > 1 || instrs[s->parents[at]].is_rare))
        return at;

    ir_value latest = IR_NONE;
    for (uint32_t i = 0; i < instr->source_count; i++)
        latest = UTIL_MAX(latest, s->anchor[instr->sources[i]]);
    ir_value anchor = at;
    for (uint32_t depth = s->loops.count; depth-- > 0 && s->loops.items[depth] >= latest;)
        anchor = s->loops.items[depth];
    return anchor;
}

jit_schedule jit_make_schedule(util_arena *arena, const ir_function *function, const ir_label *parents,
                               const ir_uniformity *uniformity) {
    scheduler s = {function, parents, uniformity, UTIL_NEW(arena, ir_value, function->count)};
    uint32_t *hoisted_count = UTIL_NEW(arena, uint32_t, function->count);
    for (ir_value at = 1; at < function->count; at++) {
        const ir_instr *instr = &function->instrs[at];
        if (ir_ops[instr->op].flags & IR_EVERYWHERE)
            continue;
        s.anchor[at] = find_anchor(&s, at);
        hoisted_count[s.anchor[at]] += s.anchor[at] != at;
        if (instr->op == IR_LOOP)
            *UTIL_PUSH(arena, &s.loops) = at;
        else if (instr->op == IR_END && function->instrs[instr->begin].op == IR_LOOP)
            s.loops.count--;
    }

    jit_schedule schedule = {UTIL_NEW(arena, ir_value, function->count), 0, UTIL_NEW(arena, uint32_t, function->count)};
    for (ir_value at = 1; at < function->count; at++) {
        if (!s.anchor[at])
            continue;
        if (s.anchor[at] == at) {
            schedule.position[at] = schedule.count + hoisted_count[at];
            schedule.count = schedule.position[at] + 1;
        } else {
            schedule.position[at] = schedule.position[s.anchor[at]] - hoisted_count[s.anchor[at]]--;
        }
        schedule.order[schedule.position[at]] = at;
    }
    schedule.last_use = UTIL_NEW(arena, uint32_t, function->count);
    for (uint32_t position = 0; position < schedule.count; position++) {
        const ir_instr *instr = &function->instrs[schedule.order[position]];
        for (uint32_t i = 0; i < instr->source_count; i++)
            schedule.last_use[instr->sources[i]] = position;
    }
    return schedule;
}
