#include "ir/function.h"

bool ir_intrinsic_is_pure(ir_intrinsic_op op) {
#define AS_PURITY(name, pure) pure,
    static const bool purity[IR_INTRINSIC_COUNT] = {IR_INTRINSIC_LIST(AS_PURITY)};
    return purity[op];
}

uint32_t ir_instr_cost(const ir_instr *instr) {
    enum { TEXTURE_COST = 80, RESOURCE_COST = 8 };
    if (instr->op == IR_LOAD && instr->sources[1] && !(instr->memory.access & IR_ACCESS_STEPS_WITH_LANE))
        return ir_ops[IR_LOAD_VECTOR].cost;
    if (instr->op != IR_INTRINSIC)
        return ir_ops[instr->op].cost;
    switch (instr->intrinsic.op) {
    case IR_INTRINSIC_TEXTURE:
        return TEXTURE_COST;
    case IR_INTRINSIC_LOAD_CONSTANT:
        return 0;
    case IR_INTRINSIC_LOAD_INPUT:
    case IR_INTRINSIC_LOAD_SYSTEM_VALUE:
    case IR_INTRINSIC_LOAD_UNIFORM_BLOCK:
        return 2;
    default:
        return RESOURCE_COST;
    }
}

ir_intrinsic ir_instr_as_intrinsic(const ir_instr *instr) {
    ir_intrinsic intrinsic = {
        .op = instr->intrinsic.op,
        .type = instr->type,
        .result_count = instr->intrinsic.result_count,
        .mode = instr->intrinsic.mode,
        .target = instr->intrinsic.target,
        .component = instr->intrinsic.component,
        .extent = instr->intrinsic.extent,
        .variable = instr->intrinsic.variable,
        .index = instr->intrinsic.index,
    };
    for (uint32_t i = 0; i < instr->source_count; i++)
        intrinsic.sources[i] = instr->sources[i];
    return intrinsic;
}

void ir_visit_intrinsics(const ir_function *function, ir_intrinsic_visitor *visitor, void *data) {
    for (ir_value at = 1; at < function->count; at++) {
        if (function->instrs[at].op != IR_INTRINSIC)
            continue;
        ir_intrinsic intrinsic = ir_instr_as_intrinsic(&function->instrs[at]);
        visitor(&intrinsic, data);
    }
}

ir_function *ir_function_copy(util_arena *arena, const ir_function *function) {
    ir_function *copy = util_arena_copy(arena, function, sizeof *function);
    copy->instrs = util_arena_copy(arena, function->instrs, function->count * sizeof(ir_instr));
    copy->vars = util_arena_copy(arena, function->vars, function->var_count * sizeof(ir_var_info));

    size_t source_count = 0;
    for (ir_value at = 1; at < function->count; at++)
        source_count += function->instrs[at].source_count;
    ir_value *sources = UTIL_NEW(arena, ir_value, source_count);

    for (ir_instr *instr = copy->instrs; instr < copy->instrs + copy->count; instr++) {
        for (uint32_t i = 0; i < instr->source_count; i++)
            sources[i] = instr->sources[i];
        instr->sources = sources;
        sources += instr->source_count;
        if (instr->op == IR_DATA)
            instr->data.bytes = util_arena_copy(arena, instr->data.bytes, instr->data.size);
    }
    return copy;
}

ir_label *ir_find_parents(util_arena *arena, const ir_function *function) {
    ir_label *parents = UTIL_NEW(arena, ir_label, function->count);
    ir_label current = IR_NONE;
    for (ir_value at = 1; at < function->count; at++) {
        ir_op op = function->instrs[at].op;
        parents[at] = current;
        if (ir_op_begins_construct(op))
            current = at;
        else if (op == IR_END)
            current = parents[current];
    }
    return parents;
}
