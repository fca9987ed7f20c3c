/* jit/lower_variables.c: carried and merged variables. A GET is the variable's own registers, which nothing changes
 * while it is in use. A SET is a move, and a blend only where other lanes may have got to the merge first. */
#include "jit/lower.h"

static bool is_in_scalar(const jit_lowering *l, ir_var var) {
    return !l->uniformity.var_varies[var] && !ir_type_is_float(l->function->vars[var].type);
}

static uint32_t count_parts(const jit_lowering *l, ir_var var) {
    return is_in_scalar(l, var) ? 0 : l->uniformity.var_varies[var] ? l->parts : 1;
}

static void create_registers(jit_lowering *l, ir_var var) {
    jit_var *v = &l->vars[var];
    if (is_in_scalar(l, var))
        v->scalar = jit_new_variable(l->p, JIT_SCALAR);
    for (uint32_t part = 0; part < count_parts(l, var); part++) {
        v->parts[part].low = jit_new_variable(l->p, JIT_VECTOR);
        if (ir_type_is_wide(l->function->vars[var].type))
            v->parts[part].high = jit_new_variable(l->p, JIT_VECTOR);
    }
}

/* An array's CLEAR comes first, and may write inactive lanes if nothing that they hold can be used again. */
static void note_array_use(jit_lowering *l, ir_value at, ir_label parent) {
    jit_var *array = &l->vars[l->instrs[at].var];
    const ir_instr *region = &l->instrs[parent];
    array->outlives_its_region |= l->instrs[at].op == IR_CLEAR && array->end_of_region;
    if (l->instrs[at].op == IR_CLEAR && !array->end_of_region)
        array->end_of_region = !parent ? l->function->count : at < region->otherwise ? region->otherwise : region->end;
    array->outlives_its_region |= at > array->end_of_region;
}

void jit_prepare_variables(jit_lowering *l, const ir_label *parents) {
    l->vars = UTIL_NEW(l->p->arena, jit_var, l->function->var_count);
    ir_label last_ended = IR_NONE;
    for (ir_value at = 1; at < l->function->count; at++) {
        const ir_instr *instr = &l->instrs[at];
        if (instr->op == IR_END)
            last_ended = instr->begin;
        if (ir_op_uses_var(instr->op) && l->function->vars[instr->var].kind == IR_VAR_ARRAY)
            note_array_use(l, at, parents[at]);
        if (instr->op != IR_GET)
            continue;
        create_registers(l, instr->var);
        if (l->function->vars[instr->var].kind == IR_VAR_MERGED)
            l->vars[instr->var].merges = last_ended;
    }
}

static void move_vector(jit_lowering *l, jit_vector to, jit_vector from) {
    jit_emit_move(l->p, to.low, from.low);
    if (to.high)
        jit_emit_move(l->p, to.high, from.high);
}

/* Lanes that never reach a SET still hold something that a load may use as its offset, so it must not be garbage. */
void jit_prepare_merges(jit_lowering *l, ir_label construct) {
    for (ir_value at = l->instrs[construct].end + 1; at < l->function->count; at++) {
        const ir_instr *instr = &l->instrs[at];
        if (ir_ops[instr->op].flags & IR_EVERYWHERE)
            continue;
        if (instr->op != IR_GET)
            break;
        jit_var *v = &l->vars[instr->var];
        if (v->merges != construct || v->holds_lanes)
            continue;
        jit_reg zero = jit_splat32(l->p, 0);
        if (v->scalar)
            jit_emit_move(l->p, v->scalar, jit_scalar_constant(l->p, 0));
        for (uint32_t part = 0; part < count_parts(l, instr->var); part++)
            move_vector(l, v->parts[part], (jit_vector){zero, zero});
    }
}

void jit_lower_get(jit_lowering *l, ir_value at) {
    const jit_var *v = &l->vars[l->instrs[at].var];
    if (!jit_varies(l, at))
        jit_define_uniform(l, at, v->scalar, v->parts[0]);
    for (uint32_t part = 0; jit_varies(l, at) && part < l->parts; part++)
        jit_define_part(l, at, part, v->parts[part]);
}

static bool is_in_loop_within(const jit_lowering *l, ir_label construct) {
    for (uint32_t depth = l->depth_of[construct]; depth < l->constructs.count; depth++) {
        if (l->instrs[l->constructs.items[depth].label].op == IR_LOOP)
            return true;
    }
    return false;
}

static bool needs_blend(const jit_lowering *l, ir_value set) {
    ir_var var = l->instrs[set].var;
    const jit_var *v = &l->vars[var];
    if (!l->mask.parts[0] || !l->uniformity.var_varies[var] || set < v->merges ||
        !(l->uniformity.flags[v->merges] & IR_DIVERGES))
        return false;
    return v->holds_lanes || is_in_loop_within(l, v->merges);
}

static void lower_one_set(jit_lowering *l, ir_value at) {
    const ir_instr *set = &l->instrs[at];
    jit_var *v = &l->vars[set->var];
    ir_operation select = {IR_SELECT, l->function->vars[set->var].type};
    bool blends = needs_blend(l, at);
    if (v->scalar)
        jit_emit_move(l->p, v->scalar, jit_scalar_of(l, set->sources[0]));
    for (uint32_t part = 0; part < count_parts(l, set->var); part++) {
        jit_vector value = jit_vector_of(l, set->sources[0], part);
        if (blends) {
            value = jit_select_vector_op(l->p, select, (jit_vector[]){value, v->parts[part], {l->mask.parts[part]}});
            jit_emit_update(l->p, v->parts[part].high ? v->parts[part].high : v->parts[part].low,
                            value.high ? value.high : value.low);
            if (value.high)
                jit_emit_move(l->p, v->parts[part].low, value.low);
        } else {
            move_vector(l, v->parts[part], value);
        }
    }
    v->holds_lanes = true;
}

/* The SETs that end a loop's body all read the values of the trip that is ending, though some may be variables that
 * another of them writes. */
static void make_moves_parallel(jit_program *p, uint32_t first) {
    uint32_t count = p->instrs.count - first;
    jit_instr *moves = util_arena_copy(p->arena, &p->instrs.items[first], count * sizeof(jit_instr));
    p->instrs.count = first;
    for (jit_instr *move = moves; move < moves + count; move++) {
        jit_reg_info source = p->regs.items[move->sources[0]];
        if (source.is_variable && move->sources[0] != move->result)
            move->sources[0] = jit_add_result(p, jit_emit(p, JIT_MOVE, move->sources[0], 0), source.file);
    }
    for (jit_instr *move = moves; move < moves + count; move++) {
        if (move->sources[0] != move->result)
            jit_emit(p, JIT_CARRY, move->sources[0], 0)->result = move->result;
    }
}

static bool is_carry(const jit_lowering *l, ir_value at) {
    const ir_instr *instr = &l->instrs[at];
    return instr->op == IR_SET && l->function->vars[instr->var].kind == IR_VAR_CARRIED &&
           l->vars[instr->var].holds_lanes;
}

uint32_t jit_lower_set(jit_lowering *l, ir_value at) {
    if (!is_carry(l, at)) {
        lower_one_set(l, at);
        return 1;
    }
    const ir_value *sets = &l->schedule.order[l->schedule.position[at]];
    uint32_t first_move = l->p->instrs.count;
    uint32_t count = 0;
    while (is_carry(l, sets[count]))
        lower_one_set(l, sets[count++]);
    make_moves_parallel(l->p, first_move);
    return count;
}
