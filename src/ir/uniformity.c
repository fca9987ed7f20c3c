/* ir/uniformity.c: finds what may differ between the lanes that are active together. Everything starts out uniform, and
 * the function is walked until nothing more turns out to vary. A loop's counter stays uniform though lanes leave at
 * different times, since what they take with them goes through a merged variable. */
#include "ir/passes.h"

/* Each walk carries variation once more round every loop. A longer chain is cut short by giving up on all of them. */
enum { MAX_WALKS = 16 };

typedef struct {
    const ir_function *function;
    const ir_label *parents;
    ir_uniformity result;
    ir_value *first_varying_leave; /* by construct */
    uint32_t *set_counts;          /* by variable */
    bool changed;
} analysis;

static bool varies(const analysis *a, ir_value value) {
    return a->result.flags[value] & IR_VARIES;
}

static void mark_construct(analysis *a, ir_label construct, ir_uniformity_flag flag) {
    a->changed |= !(a->result.flags[construct] & flag) && a->function->instrs[construct].op == IR_LOOP;
    a->result.flags[construct] |= flag;
}

/* Whether some lanes may be waiting in a construct that the LEAVE would jump out of. */
static bool leaves_lanes_behind(const analysis *a, ir_value leave) {
    const ir_instr *instrs = a->function->instrs;
    ir_value latest = leave;
    for (ir_label around = a->parents[leave]; around != instrs[leave].begin; around = a->parents[around]) {
        if (instrs[around].op == IR_LOOP)
            latest = instrs[around].end;
        if (a->result.flags[around] & IR_DIVERGES && a->first_varying_leave[around] < latest)
            return true;
    }
    return false;
}

static void visit_leave(analysis *a, ir_value leave) {
    if (varies(a, leave) || !leaves_lanes_behind(a, leave))
        return;
    ir_label target = a->function->instrs[leave].begin;
    a->result.flags[leave] |= IR_VARIES;
    mark_construct(a, target, IR_DIVERGES);
    if (!a->first_varying_leave[target] || leave < a->first_varying_leave[target])
        a->first_varying_leave[target] = leave;
    for (ir_label around = a->parents[leave]; around != target; around = a->parents[around])
        mark_construct(a, around, IR_LOSES_LANES);
}

static bool get_varies(analysis *a, ir_var var, ir_label last_ended) {
    if (a->function->vars[var].kind == IR_VAR_MERGED && a->result.flags[last_ended] & IR_DIVERGES)
        a->result.var_varies[var] |= a->set_counts[var] > 1 || a->function->instrs[last_ended].op != IR_IF;
    return a->result.var_varies[var];
}

static bool value_varies(const analysis *a, const ir_instr *instr) {
    if (instr->op == IR_LANE_INDEX || instr->op == IR_GET_ELEMENT || instr->op == IR_ATOMIC)
        return true;
    if (ir_op_is_load(instr->op))
        return instr->memory.access & (IR_ACCESS_STEPS_IN_QUAD | IR_ACCESS_STEPS_WITH_LANE) ||
               varies(a, instr->sources[1]);
    if (instr->op == IR_READ_LANE)
        return varies(a, instr->sources[0]) && varies(a, instr->sources[1]);
    if (ir_ops[instr->op].flags & IR_REDUCES)
        return false;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        if (varies(a, instr->sources[i]))
            return true;
    }
    return false;
}

static void walk(analysis *a) {
    ir_label last_ended = IR_NONE;
    for (ir_value at = 1; at < a->function->count; at++) {
        const ir_instr *instr = &a->function->instrs[at];
        switch (instr->op) {
        case IR_IF:
            a->result.flags[at] |= varies(a, instr->sources[0]) ? IR_DIVERGES : 0;
            break;
        case IR_END:
            last_ended = instr->begin;
            break;
        case IR_LEAVE:
            visit_leave(a, at);
            break;
        case IR_GET:
            a->result.flags[at] |= get_varies(a, instr->var, last_ended);
            break;
        case IR_SET:
            if (!varies(a, instr->sources[0]) || a->result.var_varies[instr->var])
                break;
            a->result.var_varies[instr->var] = true;
            a->changed |= a->function->vars[instr->var].kind == IR_VAR_CARRIED &&
                          a->function->instrs[a->parents[at]].op == IR_LOOP;
            break;
        default:
            a->result.flags[at] |= value_varies(a, instr);
        }
    }
}

ir_uniformity ir_find_uniformity(util_arena *arena, const ir_function *function, const ir_label *parents) {
    analysis a = {
        .function = function,
        .parents = parents,
        .result = {UTIL_NEW(arena, uint8_t, function->count), UTIL_NEW(arena, bool, function->var_count)},
        .first_varying_leave = UTIL_NEW(arena, ir_value, function->count),
        .set_counts = UTIL_NEW(arena, uint32_t, function->var_count),
        .changed = true,
    };
    for (ir_value at = 1; at < function->count; at++) {
        if (function->instrs[at].op == IR_SET)
            a.set_counts[function->instrs[at].var]++;
    }
    for (uint32_t walks = 0; a.changed; walks++) {
        if (walks == MAX_WALKS)
            memset(a.result.var_varies, true, function->var_count);
        a.changed = false;
        walk(&a);
    }
    return a.result;
}
