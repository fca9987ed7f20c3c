/* jit/lower_control.c: branches where all lanes agree, and masks where they may not. A block or loop that lanes leave
 * one by one keeps those that remain in variables; every other mask is computed from the one around it. */
#include "jit/lower.h"

/* A region that costs no more than this is cheaper to run for nothing than to test and skip. */
enum { MAX_UNGUARDED_COST = 10 };

static bool may_run_with_no_lanes(const jit_lowering *l, ir_value at) {
    const ir_instr *instr = &l->instrs[at];
    switch (instr->op) {
    case IR_LEAVE:
        return jit_varies(l, at);
    case IR_LOOP:
        return false;
    case IR_GET:
    case IR_SET:
    case IR_RESULT:
        return true;
    case IR_STORE:
        return instr->memory.access & IR_ACCESS_EXCLUSIVE && !jit_varies(l, instr->sources[0]) &&
               instr->memory.access & IR_ACCESS_STEPS_IN_QUAD;
    default:
        return ir_ops[instr->op].flags & IR_CONTROL ||
               (ir_instr_is_movable(instr) && !jit_depends_on_mask(&l->uniformity, instr));
    }
}

static uint32_t cost_when_masked(const jit_lowering *l, ir_value at) {
    enum { BLEND_AND_SPILL_COST = 3 };
    const ir_instr *instr = &l->instrs[at];
    bool leaves_loop = instr->op == IR_SET && l->instrs[l->vars[instr->var].merges].op == IR_LOOP;
    return leaves_loop ? BLEND_AND_SPILL_COST : ir_instr_cost(instr);
}

void jit_prepare_control(jit_lowering *l) {
    util_arena *arena = l->p->arena;
    l->depth_of = UTIL_NEW(arena, uint32_t, l->function->count);
    l->cost_before = UTIL_NEW(arena, uint32_t, l->schedule.count + 1);
    for (uint32_t position = 0; position < l->schedule.count; position++) {
        ir_value at = l->schedule.order[position];
        uint32_t cost = may_run_with_no_lanes(l, at) ? cost_when_masked(l, at) : MAX_UNGUARDED_COST + 1;
        l->cost_before[position + 1] = l->cost_before[position] + cost;
    }
    *UTIL_PUSH(arena, &l->constructs) = (jit_construct){0};
}

static jit_construct *innermost(const jit_lowering *l) {
    return &l->constructs.items[l->constructs.count - 1];
}

static bool has_flag(const jit_lowering *l, ir_label construct, uint32_t flags) {
    return l->uniformity.flags[construct] & flags;
}

static void emit_jump(jit_lowering *l, jit_label label) {
    jit_emit(l->p, JIT_JUMP, 0, 0)->label = label;
}

static jit_vector invert(jit_lowering *l, jit_vector condition) {
    return jit_vector_op(l, IR_IXOR, IR_BOOL, condition, (jit_vector){jit_splat32(l->p, UINT32_MAX)});
}

static jit_reg narrow(jit_lowering *l, jit_reg mask, jit_vector condition) {
    return mask ? jit_vector_op(l, IR_IAND, IR_BOOL, (jit_vector){mask}, condition).low : condition.low;
}

static jit_mask mask_where(jit_lowering *l, jit_mask within, ir_value condition, bool outcome) {
    for (uint32_t part = 0; part < l->parts; part++) {
        jit_vector lanes = jit_vector_of(l, condition, part);
        within.parts[part] = narrow(l, within.parts[part], outcome ? lanes : invert(l, lanes));
    }
    return within;
}

static jit_reg unite(jit_lowering *l, const jit_mask *mask) {
    jit_vector all = {mask->parts[0]};
    for (uint32_t part = 1; part < l->parts; part++)
        all = jit_vector_op(l, IR_IOR, IR_BOOL, all, (jit_vector){mask->parts[part]});
    return all.low;
}

jit_reg jit_active_union(jit_lowering *l, ir_value condition) {
    jit_mask mask = mask_where(l, l->mask, condition, true);
    return unite(l, &mask);
}

jit_reg jit_active_bits(jit_lowering *l, ir_value condition) {
    jit_mask mask = condition ? mask_where(l, l->mask, condition, true) : l->mask;
    if (!mask.parts[0])
        return jit_scalar_constant(l->p, UINT32_MAX >> (32 - l->lanes));
    jit_reg bits = jit_select_mask_bits(l->p, mask.parts[0]);
    for (uint32_t part = 1; part < l->parts; part++) {
        jit_reg more = jit_select_mask_bits(l->p, mask.parts[part]);
        more = jit_scalar_op(l, IR_SHL, IR_I32, more, (uint64_t)part * JIT_VECTOR_LANES);
        bits = jit_select_scalar_op(l->p, (ir_operation){IR_IOR, IR_I32}, (jit_reg[3]){bits, more});
    }
    return bits;
}

static bool is_integer_comparison(ir_op op) {
    return op == IR_IEQ || op == IR_INE || op == IR_ULT || op == IR_ULE || op == IR_SLT || op == IR_SLE;
}

static bool is_inversion(const jit_lowering *l, const ir_instr *instr) {
    return instr->op == IR_IXOR && l->instrs[instr->sources[1]].op == IR_CONSTANT;
}

/* Whether the mask is still what it was when `value` was computed. */
static bool is_in_this_run(const jit_lowering *l, ir_value value, ir_value user) {
    if (user - value > 8)
        return false;
    for (ir_value at = value; at < user; at++) {
        if (ir_ops[l->instrs[at].op].flags & IR_CONTROL)
            return false;
    }
    return true;
}

void jit_jump_on_uniform(jit_lowering *l, ir_value branch, bool outcome, jit_label to) {
    ir_value condition = l->instrs[branch].sources[0];
    if (is_inversion(l, &l->instrs[condition])) {
        condition = l->instrs[condition].sources[0];
        outcome = !outcome;
    }
    const ir_instr *instr = &l->instrs[condition];
    if (instr->op == IR_ANY && is_in_this_run(l, condition, branch)) {
        jit_select_jump_if_any(l->p, jit_active_union(l, instr->sources[0]), outcome, to);
    } else if (is_integer_comparison(instr->op)) {
        jit_reg x = jit_scalar_of(l, instr->sources[0]);
        jit_reg y = jit_scalar_of(l, instr->sources[1]);
        jit_select_jump_if(l->p, ir_operation_of(l->function, instr), (jit_reg[]){x, y}, outcome, to);
    } else {
        jit_reg x = jit_scalar_of(l, condition);
        jit_reg zero = jit_scalar_constant(l->p, 0);
        jit_select_jump_if(l->p, (ir_operation){IR_INE, IR_I32}, (jit_reg[]){x, zero}, outcome, to);
    }
}

/* Skips from after `at` to the end of the innermost region if the mask is empty, unless that is not worth a test. */
static void guard_rest_of_region(jit_lowering *l, ir_value at) {
    const jit_construct *construct = innermost(l);
    const ir_instr *begin = &l->instrs[construct->label];
    ir_value end = at < begin->otherwise ? begin->otherwise : begin->end;
    uint32_t cost = l->cost_before[l->schedule.position[end]] - l->cost_before[l->schedule.position[at] + 1];
    if (cost > MAX_UNGUARDED_COST || begin->op == IR_LOOP)
        jit_select_jump_if_any(l->p, unite(l, &l->mask), false, construct->region_end);
}

static jit_construct *open_construct(jit_lowering *l, ir_label label) {
    if (has_flag(l, label, IR_DIVERGES))
        jit_prepare_merges(l, label);
    l->depth_of[label] = l->constructs.count;
    jit_construct construct = {.label = label, .on_entry = l->mask, .end = jit_new_label(l->p)};
    construct.region_end = construct.end;
    construct.breakable = l->instrs[label].op == IR_IF ? innermost(l)->breakable : l->constructs.count;
    *UTIL_PUSH(l->p->arena, &l->constructs) = construct;
    return innermost(l);
}

static jit_label end_of_target(const jit_lowering *l, ir_value leave) {
    return l->constructs.items[l->depth_of[l->instrs[leave].begin]].end;
}

static uint32_t lower_if(jit_lowering *l, ir_label label) {
    const ir_instr *instr = &l->instrs[label];
    bool only_leaves = instr->end == label + 2 && l->instrs[label + 1].op == IR_LEAVE;
    if (only_leaves && !jit_varies(l, label + 1)) {
        jit_jump_on_uniform(l, label, true, end_of_target(l, label + 1));
        return 3;
    }
    jit_construct *construct = open_construct(l, label);
    if (instr->otherwise != instr->end)
        construct->region_end = jit_new_label(l->p);
    if (has_flag(l, label, IR_DIVERGES)) {
        l->mask = mask_where(l, l->mask, instr->sources[0], true);
        guard_rest_of_region(l, label);
    } else {
        jit_jump_on_uniform(l, label, false, construct->region_end);
        construct->otherwise = construct->region_end;
        construct->region_end = construct->end;
    }
    return 1;
}

static void lower_else(jit_lowering *l, ir_value at) {
    jit_construct *construct = innermost(l);
    l->mask = construct->on_entry;
    if (!has_flag(l, construct->label, IR_DIVERGES)) {
        emit_jump(l, construct->end);
        jit_emit_label(l->p, construct->otherwise, false);
        return;
    }
    jit_emit_label(l->p, construct->region_end, l->instrs[construct->label].is_rare);
    construct->region_end = construct->end;
    l->mask = mask_where(l, l->mask, l->instrs[construct->label].sources[0], false);
    guard_rest_of_region(l, at);
}

static void lower_block_or_loop(jit_lowering *l, ir_label label) {
    jit_construct *construct = open_construct(l, label);
    bool loses_lanes = has_flag(l, label, IR_DIVERGES | IR_LOSES_LANES);
    for (uint32_t part = 0; loses_lanes && part < l->parts; part++) {
        jit_reg entering = l->mask.parts[part] ? l->mask.parts[part] : jit_splat32(l->p, UINT32_MAX);
        construct->remaining.parts[part] = jit_new_variable(l->p, JIT_VECTOR);
        jit_emit_move(l->p, construct->remaining.parts[part], entering);
    }
    if (loses_lanes && (l->mask.parts[0] || l->instrs[label].op == IR_LOOP))
        l->mask = construct->remaining;
    if (l->instrs[label].op == IR_LOOP)
        jit_emit_loop(l->p);
}

/* Of the lanes in `remaining`, those that a LEAVE takes. It may have others too, if that saves narrowing it. */
static jit_vector leaving_lanes(jit_lowering *l, ir_value leave, jit_reg remaining, uint32_t part) {
    const ir_instr *around = &l->instrs[innermost(l)->label];
    if (leave == innermost(l)->label + 1 && around->op == IR_IF && innermost(l)->on_entry.parts[part] == remaining)
        return jit_vector_of(l, around->sources[0], part);
    return l->mask.parts[part] ? (jit_vector){l->mask.parts[part]} : jit_splat(l, UINT32_MAX);
}

/* From the outside in, because the mask may be the innermost of the variables that change. */
static void lower_leave(jit_lowering *l, ir_value at) {
    if (!jit_varies(l, at)) {
        emit_jump(l, end_of_target(l, at));
        return;
    }
    for (uint32_t depth = l->depth_of[l->instrs[at].begin]; depth < l->constructs.count; depth++) {
        const jit_mask *remaining = &l->constructs.items[depth].remaining;
        for (uint32_t part = 0; remaining->parts[0] && part < l->parts; part++) {
            jit_vector leaving = leaving_lanes(l, at, remaining->parts[part], part);
            jit_reg staying = narrow(l, remaining->parts[part], invert(l, leaving));
            jit_emit_update(l->p, remaining->parts[part], staying);
        }
    }
}

/* Most trips of a loop lose no lane. */
static bool is_rare(const jit_lowering *l, ir_label label) {
    const ir_instr *begin = &l->instrs[label], *last = &l->instrs[begin->otherwise - 1];
    return begin->op == IR_IF && (begin->is_rare || (last->op == IR_LEAVE && l->instrs[last->begin].op == IR_LOOP));
}

static void lower_end(jit_lowering *l, ir_value at) {
    jit_construct construct = l->constructs.items[--l->constructs.count];
    if (l->instrs[construct.label].op == IR_LOOP) {
        if (l->instrs[at - 1].op == IR_LEAVE)
            emit_jump(l, construct.end);
        jit_emit(l->p, JIT_REPEAT, 0, 0);
    }
    const ir_instr *begin = &l->instrs[construct.label];
    jit_emit_label(l->p, construct.end, begin->otherwise == at && is_rare(l, construct.label));
    l->mask = construct.on_entry;
    if (!has_flag(l, construct.label, IR_LOSES_LANES))
        return;

    const jit_mask *remaining = &l->constructs.items[innermost(l)->breakable].remaining;
    for (uint32_t part = 0; part < l->parts; part++) {
        if (l->mask.parts[part] != remaining->parts[part])
            l->mask.parts[part] = narrow(l, l->mask.parts[part], (jit_vector){remaining->parts[part]});
    }
    guard_rest_of_region(l, at);
}

uint32_t jit_lower_control(jit_lowering *l, ir_value at) {
    switch (l->instrs[at].op) {
    case IR_IF:
        return lower_if(l, at);
    case IR_ELSE:
        lower_else(l, at);
        break;
    case IR_LEAVE:
        lower_leave(l, at);
        break;
    case IR_END:
        lower_end(l, at);
        break;
    default:
        lower_block_or_loop(l, at);
    }
    return 1;
}
