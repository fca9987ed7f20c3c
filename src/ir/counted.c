/* ir/counted.c: recognises loops that step an integer towards a bound, and so end. */
#include "ir/passes.h"

#include <stdlib.h>

typedef struct {
    const ir_function *function;
    ir_label loop;
} loop_view;

/* The source of the SET of `var` among those that lie just before `at`, or IR_NONE. */
static ir_value set_before(const ir_function *function, ir_value at, ir_var var) {
    const ir_instr *instr = &function->instrs[at - 1];
    for (; instr->op == IR_SET || ir_ops[instr->op].flags & IR_EVERYWHERE; instr--) {
        if (instr->op == IR_SET && instr->var == var)
            return instr->sources[0];
    }
    return IR_NONE;
}

/* What each trip adds to `value`, if that is a constant; otherwise zero. */
static int32_t find_step(loop_view l, ir_value value) {
    const ir_instr *instrs = l.function->instrs;
    if (instrs[value].op == IR_IADD)
        value = instrs[instrs[value].sources[0]].op == IR_GET ? instrs[value].sources[0] : instrs[value].sources[1];
    if (instrs[value].op != IR_GET || instrs[value].type != IR_I32 || value < l.loop)
        return 0;
    const ir_instr *next = &instrs[set_before(l.function, instrs[l.loop].end, instrs[value].var)];
    bool steps = next->op == IR_IADD && next->sources[0] == value && instrs[next->sources[1]].op == IR_CONSTANT;
    return steps ? (int32_t)instrs[next->sources[1]].immediate : 0;
}

/* With numbers this small, and none negative where that would count as huge, the counter cannot step over its bound. */
static uint64_t trips_to_bound(loop_view l, ir_value counter, ir_value bound, int64_t step, bool is_unsigned) {
    enum { SMALL = 1 << 29 };
    const ir_instr *instrs = l.function->instrs;
    ir_value start = instrs[counter].op == IR_GET ? set_before(l.function, l.loop, instrs[counter].var) : IR_NONE;
    if (instrs[start].op != IR_CONSTANT || instrs[bound].op != IR_CONSTANT)
        return IR_COUNTED_TRIPS;
    int64_t from = (int32_t)instrs[start].immediate, to = (int32_t)instrs[bound].immediate;
    if (llabs(from) > SMALL || llabs(to) > SMALL || llabs(step) > SMALL ||
        (is_unsigned && UTIL_MIN(from, UTIL_MIN(to, to + step)) < 0))
        return IR_COUNTED_TRIPS;
    return llabs(to - from) / llabs(step) + 2;
}

/* How many trips begin, at most, before `condition` is `outcome`. */
static uint64_t trips_until(loop_view l, ir_value condition, bool outcome, uint32_t depth) {
    enum { MAX_DEPTH = 6 };
    const ir_instr *instr = &l.function->instrs[condition];
    if (depth == MAX_DEPTH)
        return IR_UNKNOWN_TRIPS;
    if (instr->op == IR_IXOR && l.function->instrs[instr->sources[1]].op == IR_CONSTANT)
        return trips_until(l, instr->sources[0], !outcome, depth + 1);
    if (instr->op == (outcome ? IR_IOR : IR_IAND)) {
        uint64_t first = trips_until(l, instr->sources[0], outcome, depth + 1);
        uint64_t second = trips_until(l, instr->sources[1], outcome, depth + 1);
        return UTIL_MIN(first, second);
    }
    bool is_unsigned = instr->op == IR_ULT || instr->op == IR_ULE;
    for (uint32_t side = 0; side < 2 && (is_unsigned || instr->op == IR_SLT || instr->op == IR_SLE); side++) {
        int32_t step = find_step(l, instr->sources[side]);
        if (side == outcome ? step > 0 : step < 0)
            return trips_to_bound(l, instr->sources[side], instr->sources[!side], step, is_unsigned);
    }
    return IR_UNKNOWN_TRIPS;
}

uint64_t ir_count_trips(const ir_function *function, ir_label loop) {
    const ir_instr *instrs = function->instrs;
    uint64_t fewest = IR_UNKNOWN_TRIPS;
    for (ir_value at = loop + 1; at < instrs[loop].end; at++) {
        const ir_instr *instr = &instrs[at];
        if (instr->op == IR_LEAVE)
            return 1;
        if (instr->op == IR_IF && instrs[instr->otherwise - 1].op == IR_LEAVE) {
            uint64_t trips = trips_until((loop_view){function, loop}, instr->sources[0], true, 0);
            fewest = UTIL_MIN(fewest, trips);
        }
        if (ir_op_begins_construct(instr->op))
            at = instr->end;
    }
    return fewest;
}

bool ir_may_cost_more_than(const ir_function *function, uint32_t limit) {
    enum { MAX_NESTING = 32 }; /* each level doubles the count at least */
    uint64_t runs[MAX_NESTING] = {1}, total = 0;
    uint32_t depth = 0;
    for (ir_value at = 1; at < function->count && total <= limit; at++) {
        const ir_instr *instr = &function->instrs[at];
        if (instr->op == IR_LOOP) {
            uint64_t trips = ir_count_trips(function, at);
            if (trips > limit / runs[depth] || depth + 1 == MAX_NESTING)
                return true;
            runs[depth + 1] = runs[depth] * trips;
            depth++;
        } else if (instr->op == IR_END && function->instrs[instr->begin].op == IR_LOOP) {
            depth--;
        }
        total += depth ? runs[depth] * ir_instr_cost(instr) : 0;
    }
    return total > limit;
}
