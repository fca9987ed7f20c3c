/* ir/trips.c: finds loops that are worth unrolling, by running the part of them that is known at compile time. */
#include "ir/passes.h"

enum {
    MAX_TRIPS = 32,
    MAX_BODY_INSTRS = 256,
    MAX_CARRIED = 64,
    /* Beyond this a loop's own cost is nothing beside its body's, and copies only lengthen the compile. */
    MAX_UNROLLED_COST = 256,
    /* Indices that become constant take arrays out of memory let uniforms be loaded ahead, and need no checks. */
    MAX_UNROLLED_COST_WITH_INDEXING = 768,
};

typedef struct {
    bool is_known;
    uint64_t bits;
} known_value;

typedef struct {
    const ir_function *function;
    ir_label loop;
    ir_var carried[MAX_CARRIED];
    known_value carried_values[MAX_CARRIED];
    uint32_t carried_count;
    known_value values[MAX_BODY_INSTRS];
    bool indexes_by_counter;
} simulation;

static known_value value_of(const simulation *s, ir_value value) {
    const ir_instr *instr = &s->function->instrs[value];
    if (instr->op == IR_CONSTANT)
        return (known_value){true, instr->immediate};
    return value > s->loop ? s->values[value - s->loop] : (known_value){false};
}

static known_value *find_carried(simulation *s, ir_var var) {
    for (uint32_t i = 0; i < s->carried_count; i++) {
        if (s->carried[i] == var)
            return &s->carried_values[i];
    }
    return NULL;
}

static void find_initial_values(simulation *s) {
    const ir_function *function = s->function;
    for (ir_value at = s->loop - 1; at > 0 && s->carried_count < MAX_CARRIED; at--) {
        const ir_instr *instr = &function->instrs[at];
        if (instr->op == IR_CONSTANT)
            continue;
        if (instr->op != IR_SET || function->vars[instr->var].kind != IR_VAR_CARRIED)
            break;
        s->carried[s->carried_count] = instr->var;
        s->carried_values[s->carried_count++] = value_of(s, instr->sources[0]);
    }
}

static known_value evaluate(const simulation *s, const ir_instr *instr) {
    uint64_t bits[3] = {0};
    for (uint32_t i = 0; i < instr->source_count; i++) {
        known_value source = value_of(s, instr->sources[i]);
        if (!source.is_known)
            return source;
        bits[i] = source.bits;
    }
    return (known_value){true, ir_evaluate_constant(ir_operation_of(s->function, instr), bits)};
}

static bool surely_leaves(const simulation *s, const ir_instr *instr) {
    if (instr->op == IR_IF) {
        known_value condition = value_of(s, instr->sources[0]);
        if (!condition.is_known || (!condition.bits && instr->otherwise == instr->end))
            return false;
        instr = &s->function->instrs[(condition.bits ? instr->otherwise : instr->end) - 1];
    }
    return instr->op == IR_LEAVE && instr->begin <= s->loop;
}

static void note_indexing(simulation *s, const ir_instr *instr) {
    bool is_element = instr->op == IR_GET_ELEMENT || instr->op == IR_SET_ELEMENT;
    bool is_uniform_load = instr->op == IR_INTRINSIC && (instr->intrinsic.op == IR_INTRINSIC_LOAD_CONSTANT ||
                                                         instr->intrinsic.op == IR_INTRINSIC_LOAD_UNIFORM_BLOCK);
    if ((is_element || is_uniform_load) && instr->source_count && instr->sources[0] > s->loop)
        s->indexes_by_counter |= s->values[instr->sources[0] - s->loop].is_known;
    s->indexes_by_counter |= instr->op == IR_INTRINSIC && instr->intrinsic.op == IR_INTRINSIC_LOAD_SHARED;
}

/* Returns whether every lane has left the loop by the end of this trip. */
static bool run_trip(simulation *s) {
    const ir_instr *instrs = s->function->instrs;
    uint32_t depth = 0;
    for (ir_value at = s->loop + 1; at < instrs[s->loop].end; at++) {
        const ir_instr *instr = &instrs[at];
        if (depth == 0 && surely_leaves(s, instr))
            return true;
        depth += ir_op_begins_construct(instr->op) - (instr->op == IR_END);
        note_indexing(s, instr);

        known_value *carried = instr->op == IR_GET || instr->op == IR_SET ? find_carried(s, instr->var) : NULL;
        if (ir_op_is_arithmetic(instr->op))
            s->values[at - s->loop] = evaluate(s, instr);
        else if (carried && instr->op == IR_GET)
            s->values[at - s->loop] = *carried;
        else if (carried)
            *carried = depth == 0 ? value_of(s, instr->sources[0]) : (known_value){false};
    }
    return false;
}

bool ir_is_worth_unrolling(const ir_function *function, ir_label loop) {
    const ir_instr *instrs = function->instrs;
    if (instrs[loop].end - loop >= MAX_BODY_INSTRS)
        return false;
    uint32_t cost = 1;
    for (ir_value at = loop + 1; at < instrs[loop].end; at++) {
        if (instrs[at].op == IR_LOOP)
            return false;
        cost += ir_instr_cost(&instrs[at]);
    }

    simulation s = {.function = function, .loop = loop};
    find_initial_values(&s);
    for (uint32_t trips = 0; trips <= MAX_TRIPS; trips++) {
        if (trips > 1 && trips * cost > (s.indexes_by_counter ? MAX_UNROLLED_COST_WITH_INDEXING : MAX_UNROLLED_COST))
            return false;
        if (run_trip(&s))
            return true;
    }
    return false;
}
