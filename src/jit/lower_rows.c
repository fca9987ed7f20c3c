/* jit/lower_rows.c: loads whose offsets often turn out to step evenly, as when pixels sample a picture of
 * their own size. One test of all the lanes picks between plain loads and gathers. */
#include "jit/lower.h"

typedef struct {
    jit_vector parts[JIT_MAX_PARTS][4];
} load_values;

enum { MAX_LOADS = 4 };

bool jit_may_load_row(const jit_lowering *l, ir_value at) {
    const ir_instr *load = &l->instrs[at];
    if (!l->function->lanes_form_rows || !ir_op_is_load(load->op) || !load->memory.usual_step_bytes)
        return false;
    return load->memory.access == IR_ACCESS_TABLE && load->memory.size_bytes == 4 && jit_varies(l, load->sources[1]) &&
           l->instrs[load->sources[1]].type == IR_I32 && !jit_varies(l, load->sources[0]) &&
           !l->instrs[l->constructs.items[l->constructs.count - 1].label].is_rare;
}

/* Gives the offsets of the two rows' first pixels. */
static void jump_unless_in_rows(jit_lowering *l, const ir_instr *load, jit_label gather, jit_reg starts[2]) {
    jit_program *p = l->p;
    jit_vector first_part = jit_vector_of(l, load->sources[1], 0), all_agree = {0};
    jit_vector left =
        jit_select_repeat_first_quad(p, jit_select_quad_swizzle(p, IR_I32, first_part, IR_QUAD(0, 0, 2, 2)));
    for (uint32_t part = 0; part < l->parts; part++) {
        uint32_t steps[JIT_VECTOR_LANES];
        for (uint32_t lane = 0; lane < JIT_VECTOR_LANES; lane++)
            steps[lane] = jit_column_of_lane(part * JIT_VECTOR_LANES + lane) * load->memory.usual_step_bytes;
        jit_vector expected = jit_vector_op(l, IR_IADD, IR_I32, left, (jit_vector){jit_vector_constant(p, steps)});
        jit_vector agree = jit_vector_op(l, IR_IEQ, IR_I32, jit_vector_of(l, load->sources[1], part), expected);
        all_agree = part ? jit_vector_op(l, IR_IAND, IR_BOOL, all_agree, agree) : agree;
    }
    jit_select_jump_if_any(p, jit_vector_op(l, IR_IXOR, IR_BOOL, all_agree, jit_splat(l, UINT32_MAX)).low, true,
                           gather);
    starts[0] = jit_select_first_lane(p, IR_I32, first_part);
    starts[1] = jit_select_first_lane(p, IR_I32, jit_select_quad_swizzle(p, IR_I32, first_part, IR_QUAD(2, 2, 2, 2)));
}

static void load_rows(jit_lowering *l, ir_value at, const jit_reg starts[2], uint32_t part, jit_vector *values) {
    const ir_instr *load = &l->instrs[at];
    jit_access access = {jit_scalar_of(l, load->sources[0]), starts[0], .second_row = starts[1],
                         .detail = load->memory};
    access.step_bytes = load->memory.usual_step_bytes;
    access.detail.displacement += jit_column_of_lane(part * JIT_VECTOR_LANES) * access.step_bytes;
    jit_select_load(l->p, &access, jit_wanted_values(l, at), values);
}

static void load_either_way(jit_lowering *l, ir_value at, const jit_reg *starts, uint32_t part,
                            load_values *variables) {
    jit_vector values[4] = {0};
    if (starts)
        load_rows(l, at, starts, part, values);
    else
        jit_load_part(l, at, part, values);
    UTIL_FOR_EACH_BIT(i, jit_wanted_values(l, at)) {
        jit_vector *variable = &variables->parts[part][i];
        variable->low = variable->low ? variable->low : jit_new_variable(l->p, JIT_VECTOR);
        jit_emit_move(l->p, variable->low, values[i].low);
    }
}

/* By gathers if there are no `starts`. A part's loads go together, since they share its lanes' offsets. */
static void load_all(jit_lowering *l, const ir_value *loads, uint32_t count, const jit_reg *starts,
                     load_values *variables) {
    for (uint32_t part = 0; part < l->parts; part++) {
        for (uint32_t i = 0; i < count; i++)
            load_either_way(l, loads[i], starts, part, &variables[i]);
    }
}

uint32_t jit_lower_row_loads(jit_lowering *l, uint32_t position) {
    const ir_instr *first = &l->instrs[l->schedule.order[position]];
    ir_value loads[MAX_LOADS];
    uint32_t count = 0, end = position;
    for (; end < l->schedule.count; end++) {
        ir_value at = l->schedule.order[end];
        const ir_instr *instr = &l->instrs[at];
        if (instr->op == IR_RESULT)
            continue;
        if (count == MAX_LOADS || !jit_may_load_row(l, at) || instr->sources[1] != first->sources[1] ||
            instr->memory.usual_step_bytes != first->memory.usual_step_bytes)
            break;
        loads[count++] = at;
    }

    load_values variables[MAX_LOADS] = {0};
    jit_label gather = jit_new_label(l->p), done = jit_new_label(l->p);
    jit_reg starts[2];
    jump_unless_in_rows(l, first, gather, starts);
    load_all(l, loads, count, starts, variables);
    jit_emit(l->p, JIT_JUMP, 0, 0)->label = done;
    jit_emit_label(l->p, gather, false);
    load_all(l, loads, count, NULL, variables);
    jit_emit_label(l->p, done, false);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t part = 0; part < l->parts; part++)
            jit_define_loaded(l, loads[i], part, variables[i].parts[part]);
    }
    return end - position;
}
