/* ir/inline.c: copies one function into another through the builder, which folds it afresh in its new setting. */
#include "ir/emit.h"
#include "ir/passes.h"

enum { MAX_RESULTS = 16 };

static void map_results(ir_copier *copier, ir_value whole, const ir_value *results) {
    const ir_function *from = copier->from;
    for (ir_value at = whole + 1; at < from->count && from->instrs[at].op == IR_RESULT; at++)
        copier->values[at] = results[from->instrs[at].immediate];
}

static void copy_intrinsic(ir_copier *copier, ir_value at, const ir_value *sources) {
    const ir_instr *instr = &copier->from->instrs[at];
    ir_intrinsic intrinsic = ir_instr_as_intrinsic(instr);
    memcpy(intrinsic.sources, sources, instr->source_count * sizeof(ir_value));
    ir_value results[MAX_RESULTS] = {0};
    if (copier->handler)
        copier->handler(copier->builder, &intrinsic, results, copier->handler_data);
    else
        ir_emit_intrinsic(copier->builder, &intrinsic, results);
    map_results(copier, at, results);
}

static ir_value copy_access(ir_copier *copier, ir_value at, const ir_value *sources) {
    ir_builder *b = copier->builder;
    const ir_instr *instr = &copier->from->instrs[at];
    ir_memory_detail detail = instr->memory;
    ir_memory memory = {sources[0], sources[1], detail.displacement, detail.access, detail.usual_step_bytes};
    if (instr->op == IR_ATOMIC)
        return ir_atomic(b, detail.atomic_op, memory, sources[2], sources[3]);
    if (instr->op == IR_LOAD)
        return detail.size_bytes < 4 ? ir_load_narrow(b, detail.size_bytes, memory) : ir_load(b, instr->type, memory);

    if (instr->op == IR_LOAD_VECTOR) {
        ir_value results[4];
        ir_load_vector(b, instr->type, detail.count, memory, results);
        map_results(copier, at, results);
    } else if (detail.size_bytes == 4) {
        ir_store_vector(b, detail.count, memory, &sources[2]);
    } else {
        ir_store_narrow(b, detail.size_bytes, memory, sources[2]);
    }
    return IR_NONE;
}

static ir_value copy_other(ir_copier *copier, ir_value at, const ir_value *sources) {
    ir_builder *b = copier->builder;
    ir_instr instr = copier->from->instrs[at];
    switch (instr.op) {
    case IR_ANY:
        return ir_any(b, sources[0]);
    case IR_READ_FIRST_LANE:
        return ir_read_first_lane(b, sources[0]);
    case IR_READ_LANE:
        return ir_read_lane(b, sources[0], sources[1]);
    case IR_QUAD_SWIZZLE:
        return ir_quad_swizzle(b, sources[0], instr.immediate);
    case IR_LOAD:
    case IR_LOAD_VECTOR:
    case IR_STORE:
    case IR_ATOMIC:
        return copy_access(copier, at, sources);
    case IR_INTRINSIC:
        copy_intrinsic(copier, at, sources);
        return IR_NONE;
    default:
        instr.sources = sources;
        return ir_append(b, &instr);
    }
}

void ir_copy_instr(ir_copier *copier, ir_value at) {
    const ir_instr *instr = &copier->from->instrs[at];
    if (instr->op == IR_NOTHING || instr->op == IR_RESULT || ir_ops[instr->op].flags & IR_EVERYWHERE)
        return;
    ir_value sources[IR_MAX_SOURCES];
    sources[0] = sources[1] = sources[2] = sources[3] = IR_NONE;
    for (uint32_t i = 0; i < instr->source_count; i++)
        sources[i] = copier->values[instr->sources[i]];
    if (ir_op_is_arithmetic(instr->op))
        copier->values[at] = ir_emit_arithmetic(copier->builder, instr->op, instr->type, sources, instr->immediate);
    else
        copier->values[at] = copy_other(copier, at, sources);
}

void ir_copy_everywhere_instrs(ir_copier *copier) {
    ir_builder *b = copier->builder;
    b->function.lanes_form_rows |= copier->from->lanes_form_rows;
    for (ir_value at = 1; at < copier->from->count; at++) {
        const ir_instr *instr = &copier->from->instrs[at];
        if (instr->op == IR_DATA)
            copier->values[at] = ir_constant_data(b, instr->data.bytes, instr->data.size);
        else if (instr->op == IR_SCRATCH && !instr->scratch.is_shared)
            copier->values[at] = ir_append(b, instr);
        else if (ir_ops[instr->op].flags & IR_EVERYWHERE)
            copier->values[at] = ir_intern(b, instr);
    }
}

void ir_copy_var_access(ir_copier *copier, ir_value at, ir_var var) {
    ir_builder *b = copier->builder;
    const ir_instr *instr = &copier->from->instrs[at];
    ir_value *values = copier->values;
    if (instr->op == IR_GET)
        values[at] = ir_get(b, var);
    else if (instr->op == IR_SET)
        ir_set(b, var, values[instr->sources[0]]);
    else if (instr->op == IR_GET_ELEMENT)
        values[at] = ir_get_element(b, var, values[instr->sources[0]]);
    else if (instr->op == IR_SET_ELEMENT)
        ir_set_element(b, var, values[instr->sources[0]], values[instr->sources[1]]);
    else
        ir_append(b, &(ir_instr){.op = IR_CLEAR, .var = var});
}

static void copy_control(ir_copier *copier, ir_value at) {
    ir_builder *b = copier->builder;
    const ir_instr *instr = &copier->from->instrs[at];
    if (instr->op == IR_IF)
        (instr->is_rare ? ir_begin_rare_if : ir_begin_if)(b, copier->values[instr->sources[0]]);
    else if (instr->op == IR_ELSE)
        ir_begin_else(b);
    else if (instr->op == IR_BLOCK)
        copier->values[at] = ir_begin_block(b);
    else if (instr->op == IR_LOOP)
        copier->values[at] = ir_begin_loop(b);
    else if (instr->op == IR_LEAVE)
        ir_leave(b, copier->values[instr->begin]);
    else if (copier->from->instrs[instr->begin].op == IR_IF)
        ir_end_if(b);
    else if (copier->from->instrs[instr->begin].op == IR_BLOCK)
        ir_end_block(b);
    else
        ir_end_loop(b);
}

ir_copier ir_begin_copy(ir_builder *b, const ir_function *from, ir_intrinsic_handler *handler, void *data) {
    ir_copier copier = {b, from, UTIL_NEW(b->arena, ir_value, from->count), handler, data, b->function.var_count};
    ir_expect_instrs(b, from->count);
    for (ir_var var = 0; var < from->var_count; var++)
        ir_declare_var(b, from->vars[var]);
    ir_copy_everywhere_instrs(&copier);
    return copier;
}

void ir_copy_any_instr(ir_copier *copier, ir_value at) {
    const ir_instr *instr = &copier->from->instrs[at];
    copier->builder->line = instr->line;
    if (ir_op_uses_var(instr->op))
        ir_copy_var_access(copier, at, copier->first_var + instr->var);
    else if (ir_ops[instr->op].flags & IR_CONTROL)
        copy_control(copier, at);
    else
        ir_copy_instr(copier, at);
}

void ir_inline(ir_builder *b, const ir_function *function, ir_intrinsic_handler *handler, void *data) {
    ir_inline_observed(b, function, handler, data, NULL);
}

void ir_inline_observed(ir_builder *b, const ir_function *function, ir_intrinsic_handler *handler, void *data,
                        const ir_observer *observer) {
    ir_copier copier = ir_begin_copy(b, function, handler, data);
    uint32_t line = b->line;
    for (ir_value at = 1; at < function->count; at++) {
        bool is_observed = observer && ir_ops[function->instrs[at].op].flags & IR_CONTROL;
        if (is_observed)
            observer->before(at, observer->data);
        ir_copy_any_instr(&copier, at);
        if (is_observed)
            observer->after(at, observer->data);
    }
    b->line = line;
}
