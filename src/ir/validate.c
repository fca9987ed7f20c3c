/* ir/validate.c: checks that values are used where they exist and with the right types. */
#include "ir/function.h"

typedef struct {
    const ir_function *function;
    const ir_label *parents;
} validator;

static ir_type source_type(const validator *v, const ir_instr *instr, uint32_t index) {
    return v->function->instrs[instr->sources[index]].type;
}

static bool is_in_scope(const validator *v, ir_value value, ir_value user) {
    const ir_instr *instrs = v->function->instrs;
    if (value == IR_NONE || ir_ops[instrs[value].op].flags & IR_EVERYWHERE)
        return true;
    const ir_instr *parent = &instrs[v->parents[value]];
    if (v->parents[value] == IR_NONE)
        return value < user;
    return value < user && user < (value < parent->otherwise ? parent->otherwise : parent->end);
}

static bool takes_floats(ir_op op) {
    const char *name = ir_ops[op].name;
    return name[0] == 'F' && op != IR_FIND_LSB && op != IR_FIND_UMSB;
}

static const char *check_arithmetic(const validator *v, const ir_instr *instr) {
    for (uint32_t i = 0; i < instr->source_count; i++) {
        if (source_type(v, instr, i) == IR_VOID)
            return "a source has no value";
    }
    ir_type first = source_type(v, instr, 0);
    if (instr->op == IR_BITCAST)
        return first != IR_BOOL && ir_type_bytes(first) == ir_type_bytes(instr->type) ? NULL : "the sizes differ";
    if (instr->source_count > 1 && source_type(v, instr, 1) != first && instr->type != IR_PTR)
        return "the sources' types differ";
    if (instr->op == IR_SELECT)
        return source_type(v, instr, 2) == IR_BOOL ? NULL : "the condition is not a boolean";
    if (instr->source_count > 2 && source_type(v, instr, 2) != first)
        return "the sources' types differ";
    return takes_floats(instr->op) == ir_type_is_float(first) ? NULL : "the op does not take this type";
}

static const char *check_access(const validator *v, const ir_instr *instr) {
    ir_type offset = source_type(v, instr, 1);
    if (source_type(v, instr, 0) != IR_PTR)
        return "the base is not a pointer";
    if (instr->sources[1] && offset != IR_I32 && offset != IR_I64)
        return "the offset is not an integer";
    for (uint32_t i = 2; instr->op == IR_STORE && i < instr->source_count; i++) {
        if (source_type(v, instr, i) == IR_VOID)
            return "a source has no value";
    }
    return NULL;
}

static const char *check_var(const validator *v, const ir_instr *instr) {
    if (instr->var == 0 || instr->var >= v->function->var_count)
        return "there is no such variable";
    ir_var_info var = v->function->vars[instr->var];
    if ((var.kind == IR_VAR_ARRAY) == (instr->op == IR_GET || instr->op == IR_SET))
        return "an array and a variable are mixed up";
    if ((instr->op == IR_GET_ELEMENT || instr->op == IR_SET_ELEMENT) && source_type(v, instr, 0) != IR_I32)
        return "the index is not an i32";
    if ((instr->op == IR_SET || instr->op == IR_SET_ELEMENT) &&
        source_type(v, instr, instr->source_count - 1) != var.type)
        return "the value is not of the variable's type";
    return NULL;
}

static const char *check_instr(const validator *v, ir_value at) {
    const ir_instr *instr = &v->function->instrs[at];
    for (uint32_t i = 0; i < instr->source_count; i++) {
        if (instr->sources[i] >= v->function->count || !is_in_scope(v, instr->sources[i], at))
            return "a source is used outside the region that made it";
    }
    if (ir_op_is_arithmetic(instr->op))
        return check_arithmetic(v, instr);
    if (ir_op_uses_var(instr->op))
        return check_var(v, instr);
    if (ir_op_is_load(instr->op) || instr->op == IR_STORE || instr->op == IR_ATOMIC)
        return check_access(v, instr);
    if (instr->op == IR_IF || instr->op == IR_ANY || instr->op == IR_BALLOT)
        return source_type(v, instr, 0) == IR_BOOL ? NULL : "the condition is not a boolean";
    if (instr->op == IR_LEAVE) {
        const ir_instr *target = &v->function->instrs[instr->begin];
        bool encloses = (target->op == IR_BLOCK || target->op == IR_LOOP) && instr->begin < at && at < target->end;
        return encloses ? NULL : "the label is not that of an enclosing block or loop";
    }
    return NULL;
}

const char *ir_validate(util_arena *arena, const ir_function *function) {
    validator v = {function, ir_find_parents(arena, function)};
    for (ir_value at = 1; at < function->count; at++) {
        const char *fault = check_instr(&v, at);
        if (fault)
            return util_arena_format(arena, "%%%u, %s: %s", at, ir_ops[function->instrs[at].op].name, fault);
    }
    return NULL;
}
