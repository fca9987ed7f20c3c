/* ir/dead_code.c: keeps what side effects depend on, and nothing else. A construct is needed if something in it is,
 * and then so are the LEAVEs that name it; a variable's SETs are needed if one of its GETs is. A loop that may never
 * end is needed too, so that it is reported and not passed over. */
#include "ir/passes.h"

typedef struct {
    const ir_function *function;
    const ir_label *parents;
    ir_value *new_index; /* while marking, nonzero for what is needed */
    ir_value sweep;      /* goes from the last instruction to the first */
    ir_value *pending;   /* what was marked after the sweep had passed it */
    uint32_t pending_count;
    /* Lists, through `next`, of each variable's writes and of each construct's LEAVEs (headed at the construct). */
    ir_value *next, *writes;
} marker;

static void mark(marker *m, ir_value value) {
    if (m->new_index[value])
        return;
    m->new_index[value] = 1;
    if (value >= m->sweep)
        m->pending[m->pending_count++] = value;
}

static void mark_list(marker *m, ir_value first) {
    for (ir_value at = first; at; at = m->next[at])
        mark(m, at);
}

static void mark_what_it_needs(marker *m, ir_value at) {
    const ir_instr *instr = &m->function->instrs[at];
    for (uint32_t i = 0; i < instr->source_count; i++)
        mark(m, instr->sources[i]);
    if (!(ir_ops[instr->op].flags & IR_EVERYWHERE))
        mark(m, m->parents[at]);
    if (ir_op_begins_construct(instr->op)) {
        mark(m, instr->otherwise);
        mark(m, instr->end);
        mark_list(m, m->next[at]);
    } else if (instr->op == IR_GET || instr->op == IR_GET_ELEMENT) {
        mark_list(m, m->writes[instr->var]);
        m->writes[instr->var] = IR_NONE;
    }
}

static void mark_needed(marker *m) {
    m->new_index[IR_NONE] = 1;
    for (ir_value at = 1; at < m->function->count; at++) {
        const ir_instr *instr = &m->function->instrs[at];
        ir_value *list = ir_op_writes_var(instr->op) ? &m->writes[instr->var]
                         : instr->op == IR_LEAVE     ? &m->next[instr->begin]
                                                     : NULL;
        if (list) {
            m->next[at] = *list;
            *list = at;
        } else if (ir_instr_has_side_effect(instr) ||
                   (instr->op == IR_LOOP && ir_count_trips(m->function, at) == IR_UNKNOWN_TRIPS)) {
            mark(m, at);
        }
    }
    while (--m->sweep) {
        if (m->new_index[m->sweep])
            mark_what_it_needs(m, m->sweep);
        while (m->pending_count)
            mark_what_it_needs(m, m->pending[--m->pending_count]);
    }
    m->new_index[IR_NONE] = IR_NONE;
}

static void renumber_control(ir_function *function, ir_value at, const ir_value *new_index) {
    ir_instr *instr = &function->instrs[at];
    if (ir_op_begins_construct(instr->op)) {
        instr->otherwise = IR_NONE;
        return;
    }
    instr->begin = new_index[instr->begin];
    if (instr->op == IR_LEAVE)
        return;
    ir_instr *begin = &function->instrs[instr->begin];
    begin->otherwise = begin->otherwise ? begin->otherwise : at;
    begin->end = at;
}

static void compact(ir_function *function, ir_value *new_index) {
    uint32_t count = 1;
    for (ir_value at = 1; at < function->count; at++) {
        if (!new_index[at])
            continue;
        ir_instr instr = function->instrs[at];
        if (instr.op == IR_END && function->instrs[count - 1].op == IR_ELSE)
            function->instrs[new_index[instr.begin]].otherwise = --count;
        ir_value *sources = (ir_value *)instr.sources;
        for (uint32_t i = 0; i < instr.source_count; i++)
            sources[i] = new_index[sources[i]];
        new_index[at] = count;
        function->instrs[count] = instr;
        if (ir_ops[instr.op].flags & IR_CONTROL)
            renumber_control(function, count, new_index);
        count++;
    }
    function->count = count;
}

static void compact_vars(util_arena *arena, ir_function *function) {
    ir_var *new_var = UTIL_NEW(arena, ir_var, function->var_count);
    ir_var_info *vars = UTIL_NEW(arena, ir_var_info, function->var_count);
    uint32_t count = 1;
    for (ir_instr *instr = function->instrs; instr < function->instrs + function->count; instr++) {
        if (!ir_op_uses_var(instr->op))
            continue;
        if (!new_var[instr->var]) {
            vars[count] = function->vars[instr->var];
            new_var[instr->var] = count++;
        }
        instr->var = new_var[instr->var];
    }
    function->vars = vars;
    function->var_count = count;
}

void ir_remove_dead_code(util_arena *arena, ir_function *function) {
    marker m = {
        .function = function,
        .parents = ir_find_parents(arena, function),
        .new_index = UTIL_NEW(arena, ir_value, function->count),
        .sweep = function->count,
        .pending = util_arena_alloc_uninitialized(arena, function->count * sizeof(ir_value)),
        .next = UTIL_NEW(arena, ir_value, function->count),
        .writes = UTIL_NEW(arena, ir_value, function->var_count),
    };
    mark_needed(&m);
    compact(function, m.new_index);
    compact_vars(arena, function);
}
