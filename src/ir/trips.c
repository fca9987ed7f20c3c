/* ir/trips.c: finds loops that are worth unrolling, by running the part of them that is known at compile time. */
#include "ir/passes.h"
#include "util/hash.h"

enum {
    MAX_TRIPS = 32,
    MAX_BODY_INSTRS = 384,
    MAX_STEPS = 4096,
    MAX_CARRIED = 64,
    HASH_COUNT = 1024,
    /* Beyond these a loop's own cost is nothing beside its body's, and copies only lengthen the compile. */
    MAX_UNROLLED_COST = 256,
    MAX_TRIP_COST = 40,
    /* What an inner loop computes from its own counter alone can leave the outer one. */
    MAX_INNER_COST = 384,
    /* Indices that become constant take arrays out of memory and need no checks, and trips that differ only by their
     * counters often have work in common. */
    MAX_COST_WITH_GAINS = 1024,
    /* A longer function runs only as fast as it can be fetched, so there a loop is faster than its copies. */
    MAX_INSTRS_IN_CACHE = 1500,
};

typedef enum {
    VARIES_BY_TRIP,
    FOLLOWS_COUNTERS, /* comes only from known values and from those made before the loop; its bits are a hash of how */
    KNOWN,
} knowledge;

typedef struct {
    knowledge kind;
    uint64_t bits;
} known_value;

typedef struct {
    const ir_function *function;
    ir_label loop;
    ir_var carried[MAX_CARRIED];
    known_value carried_values[MAX_CARRIED];
    uint32_t carried_count;
    known_value values[MAX_BODY_INSTRS];
    uint32_t steps;
    uint32_t cost, saved_cost;   /* of the code as it would be written out, and of what that would fold or share */
    uint32_t hashes[HASH_COUNT]; /* of values that follow the counters; a later one may take an earlier one's place */
    bool indexes_by_counter;
} simulation;

static known_value value_of(const simulation *s, ir_value value) {
    const ir_instr *instr = &s->function->instrs[value];
    if (instr->op == IR_CONSTANT)
        return (known_value){KNOWN, instr->immediate};
    return value > s->loop ? s->values[value - s->loop] : (known_value){FOLLOWS_COUNTERS, (uint64_t)value << 40};
}

static known_value *find_carried(simulation *s, ir_var var) {
    for (uint32_t i = 0; i < s->carried_count; i++) {
        if (s->carried[i] == var)
            return &s->carried_values[i];
    }
    return NULL;
}

static void set_carried(simulation *s, const ir_instr *set) {
    known_value value = value_of(s, set->sources[0]), *carried = find_carried(s, set->var);
    if (!carried && value.kind == KNOWN && s->carried_count < MAX_CARRIED) {
        s->carried[s->carried_count] = set->var;
        carried = &s->carried_values[s->carried_count++];
    }
    if (carried)
        *carried = value.kind == KNOWN ? value : (known_value){VARIES_BY_TRIP};
}

static bool sets_carried(const simulation *s, const ir_instr *instr) {
    return instr->op == IR_SET && s->function->vars[instr->var].kind == IR_VAR_CARRIED;
}

static void find_initial_values(simulation *s) {
    for (const ir_instr *instr = &s->function->instrs[s->loop - 1];; instr--) {
        if (sets_carried(s, instr))
            set_carried(s, instr);
        else if (instr->op != IR_CONSTANT)
            return;
    }
}

static known_value evaluate(const simulation *s, const ir_instr *instr) {
    uint64_t bits[3] = {0};
    knowledge least = KNOWN;
    for (uint32_t i = 0; i < instr->source_count; i++) {
        known_value source = value_of(s, instr->sources[i]);
        least = UTIL_MIN(least, source.kind);
        bits[i] = source.bits;
    }
    if (least == KNOWN)
        return (known_value){KNOWN, ir_evaluate_constant(ir_operation_of(s->function, instr), bits)};
    return (known_value){least, least == FOLLOWS_COUNTERS ? util_hash(bits, sizeof bits) + instr->op : 0};
}

static bool is_repeated(simulation *s, known_value value) {
    if (value.kind != FOLLOWS_COUNTERS)
        return false;
    uint32_t *place = &s->hashes[value.bits % HASH_COUNT], before = *place;
    *place = (uint32_t)(value.bits >> 32);
    return *place == before;
}

static bool surely_leaves(const simulation *s, const ir_instr *instr, ir_label loop) {
    if (instr->op == IR_IF) {
        known_value condition = value_of(s, instr->sources[0]);
        if (condition.kind != KNOWN || (!condition.bits && instr->otherwise == instr->end))
            return false;
        instr = &s->function->instrs[(condition.bits ? instr->otherwise : instr->end) - 1];
    }
    return instr->op == IR_LEAVE && instr->begin <= loop;
}

static bool is_intrinsic(const ir_instr *instr, ir_intrinsic_op op) {
    return instr->op == IR_INTRINSIC && instr->intrinsic.op == op;
}

static bool is_indexed_by_counter(const simulation *s, const ir_instr *instr) {
    bool is_indexed = instr->op == IR_GET_ELEMENT || instr->op == IR_SET_ELEMENT ||
                      is_intrinsic(instr, IR_INTRINSIC_LOAD_CONSTANT) ||
                      is_intrinsic(instr, IR_INTRINSIC_LOAD_UNIFORM_BLOCK);
    return is_indexed && instr->source_count && instr->sources[0] > s->loop &&
           s->values[instr->sources[0] - s->loop].kind == KNOWN;
}

static void run_instr(simulation *s, ir_value at) {
    const ir_instr *instr = &s->function->instrs[at];
    known_value *value = &s->values[at - s->loop], before = *value;
    const known_value *carried = instr->op == IR_GET ? find_carried(s, instr->var) : NULL;
    if (ir_op_is_arithmetic(instr->op))
        *value = evaluate(s, instr);
    else if (carried)
        *value = *carried;
    else if (sets_carried(s, instr))
        set_carried(s, instr);

    bool is_indexed = is_indexed_by_counter(s, instr);
    s->indexes_by_counter |= is_indexed || is_intrinsic(instr, IR_INTRINSIC_LOAD_SHARED);
    if (value->kind == FOLLOWS_COUNTERS && value->bits == before.bits)
        return; /* it would be hoisted anyway */
    bool is_decided = instr->op == IR_IF && value_of(s, instr->sources[0]).kind == KNOWN;
    bool is_saved = value->kind == KNOWN || is_indexed || is_decided || is_repeated(s, *value);
    *(is_saved ? &s->saved_cost : &s->cost) += ir_instr_cost(instr);
}

/* Returns how many whole trips it takes at most, or more than MAX_TRIPS. */
static uint32_t run_loop(simulation *s, ir_label loop) {
    const ir_instr *instrs = s->function->instrs;
    for (uint32_t trips = 0; trips <= MAX_TRIPS && s->steps < MAX_STEPS; trips++) {
        uint32_t depth = 0;
        for (ir_value at = loop + 1; at < instrs[loop].end; at++, s->steps++) {
            if (depth == 0 && surely_leaves(s, &instrs[at], loop))
                return trips;
            if (instrs[at].op != IR_LOOP) {
                depth += ir_op_begins_construct(instrs[at].op) - (instrs[at].op == IR_END);
                run_instr(s, at);
            } else if (run_loop(s, at) <= MAX_TRIPS) {
                at = instrs[at].end;
            } else {
                return UINT32_MAX;
            }
        }
        if (trips && s->cost > MAX_COST_WITH_GAINS)
            break;
    }
    return UINT32_MAX;
}

/* As in a walk over the rows and columns of a neighbourhood. */
static bool ends_another_loop(const ir_function *function, ir_label loop) {
    enum { NEAR = 32 };
    ir_value end = function->instrs[loop].end;
    for (ir_value at = end + 1; at < function->count && at <= end + NEAR; at++) {
        const ir_instr *instr = &function->instrs[at];
        if (ir_ops[instr->op].flags & IR_CONTROL)
            return instr->op == IR_END && function->instrs[instr->begin].op == IR_LOOP;
    }
    return false;
}

static uint32_t cost_worth_paying(const simulation *s, uint32_t trips) {
    bool is_short = s->function->count <= MAX_INSTRS_IN_CACHE;
    if (trips == 0 || (trips == 1 && is_short))
        return UINT32_MAX;
    if (s->indexes_by_counter || (is_short && s->saved_cost * 4 >= s->cost))
        return MAX_COST_WITH_GAINS;
    if (is_short && ends_another_loop(s->function, s->loop))
        return MAX_INNER_COST;
    return UTIL_MIN(trips * MAX_TRIP_COST, MAX_UNROLLED_COST);
}

bool ir_is_worth_unrolling(const ir_function *function, ir_label loop) {
    if (function->instrs[loop].end - loop >= MAX_BODY_INSTRS)
        return false;
    simulation s = {.function = function, .loop = loop};
    find_initial_values(&s);
    uint32_t trips = run_loop(&s, loop);
    return trips <= MAX_TRIPS && s.cost <= cost_worth_paying(&s, trips);
}
