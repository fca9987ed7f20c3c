/* spirv/control.c: functions, and structured control flow as statements. A block is written wherever it is branched
 * to, so a loop's continue construct and a case that is fallen into may be written more than once. */
#include "spirv/module.h"

enum { MAX_NESTING = 200 };

typedef struct construct {
    struct construct *outer;
    SpvOp op; /* OpLoopMerge, OpSelectionMerge or OpSwitch */
    uint32_t header, merge, depth;
    bool passes_on_break; /* a switch that a loop is left from */
} construct;

static void write_blocks(spirv_module *m, uint32_t label, construct *around);

static const spirv_instr *next_instr(spirv_module *m, const spirv_instr *instr) {
    if (instr + 1 == m->instrs.items + m->instrs.count)
        spirv_fail(m, "the module ends within a function");
    return instr + 1;
}

static const spirv_instr *start_of_block(spirv_module *m, uint32_t label) {
    const spirv_instr *instr = spirv_definition(m, label);
    if (instr->op != SpvOpLabel)
        spirv_fail(m, "%%%u is not a label", label);
    return next_instr(m, instr);
}

static bool ends_block(SpvOp op) {
    return (op >= SpvOpLoopMerge && op <= SpvOpUnreachable) || op == SpvOpTerminateInvocation;
}

/* Each phi has a second variable that the ways in set, so that they all read the values of before. */
static void set_phis(spirv_module *m, uint32_t from, uint32_t to) {
    for (const spirv_instr *instr = start_of_block(m, to); !ends_block(instr->op); instr = next_instr(m, instr)) {
        if (instr->op != SpvOpPhi && instr->op != SpvOpLine && instr->op != SpvOpNoLine)
            return;
        if (instr->op == SpvOpPhi && !spirv_find(m, instr->operands[1])->is_declared) {
            const char *name = spirv_format(m, "next_%s", spirv_define_variable(m, instr));
            spirv_write(m, &m->locals, "%s;\n", spirv_declaration(m, spirv_type_at(m, instr, 0), name));
        }
        for (uint32_t i = 2; instr->op == SpvOpPhi && i + 1 < instr->count; i += 2) {
            if (instr->operands[i + 1] == from)
                spirv_write(m, &m->body, "next_v%u = %s;\n", instr->operands[1], spirv_value_at(m, instr, i)->text);
        }
    }
}

static construct *innermost_loop(construct *around) {
    while (around && around->op != SpvOpLoopMerge)
        around = around->outer;
    return around;
}

static construct *innermost_breakable(construct *around) {
    while (around && around->op == SpvOpSelectionMerge)
        around = around->outer;
    return around;
}

static void write_loop_exit(spirv_module *m, construct *around) {
    construct *breakable = innermost_breakable(around);
    if (breakable->op == SpvOpSwitch) {
        breakable->passes_on_break = true;
        spirv_write(m, &m->body, "leaving%u = true;\n", breakable->depth);
    }
    spirv_write(m, &m->body, "break;\n");
}

static bool is_jump(uint32_t to, construct *around) {
    const construct *loop = innermost_loop(around), *breakable = innermost_breakable(around);
    return (loop && (to == loop->merge || to == loop->header)) || (breakable && to == breakable->merge);
}

/* Returns the block to go on with, or zero if the branch ends the innermost construct's way. */
static uint32_t write_branch(spirv_module *m, uint32_t from, uint32_t to, construct *around) {
    const construct *loop = innermost_loop(around);
    set_phis(m, from, to);
    if (loop && to == loop->merge)
        write_loop_exit(m, around);
    else if (is_jump(to, around))
        spirv_write(m, &m->body, loop && to == loop->header ? "continue;\n" : "break;\n");
    else if (!around || to != around->merge)
        return to;
    return 0;
}

static void write_way(spirv_module *m, uint32_t from, uint32_t to, construct *around) {
    if (++m->nesting > MAX_NESTING)
        spirv_fail(m, "control flow is nested more than %d deep", MAX_NESTING);
    write_blocks(m, write_branch(m, from, to, around), around);
    m->nesting--;
}

/* Where one way only jumps, the other goes on unnested. */
static uint32_t write_conditional(spirv_module *m, uint32_t from, const spirv_instr *branch, construct *around) {
    uint32_t if_true = spirv_operand(m, branch, 1), if_false = spirv_operand(m, branch, 2);
    bool swaps = is_jump(if_false, around);
    spirv_write(m, &m->body, "if (%s%s) {\n", swaps ? "!" : "", spirv_value_at(m, branch, 0)->text);
    write_way(m, from, swaps ? if_false : if_true, around);
    if (swaps || is_jump(if_true, around)) {
        spirv_write(m, &m->body, "}\n");
        return write_branch(m, from, swaps ? if_true : if_false, around);
    }
    spirv_write(m, &m->body, "} else {\n");
    write_way(m, from, if_false, around);
    spirv_write(m, &m->body, "}\n");
    return 0;
}

static void write_switch(spirv_module *m, uint32_t from, const spirv_instr *branch, construct *own) {
    const spirv_id *selector = spirv_value_at(m, branch, 0);
    if (ir_kind_is_64_bit(selector->type->data.kind))
        spirv_fail(m, "a switch on a 64-bit number is not supported");
    spirv_write(m, &m->body, "{ bool leaving%u = false;\nswitch (uint(%s)) {\n", own->depth, selector->text);
    for (uint32_t i = 2; i + 1 < branch->count; i += 2) {
        spirv_write(m, &m->body, "case %uu:\n", branch->operands[i]);
        if (i + 3 >= branch->count || branch->operands[i + 3] != branch->operands[i + 1])
            write_way(m, from, branch->operands[i + 1], own);
    }
    spirv_write(m, &m->body, "default:\n");
    write_way(m, from, spirv_operand(m, branch, 1), own);
    spirv_write(m, &m->body, "break;\n}\n");
    if (own->passes_on_break) {
        spirv_write(m, &m->body, "if (leaving%u) {\n", own->depth);
        write_loop_exit(m, own->outer);
        spirv_write(m, &m->body, "}\n");
    }
    spirv_write(m, &m->body, "}\n");
}

static uint32_t write_terminator(spirv_module *m, uint32_t label, const spirv_instr *instr, construct *around) {
    switch (instr->op) {
    case SpvOpBranch:
        return write_branch(m, label, spirv_operand(m, instr, 0), around);
    case SpvOpBranchConditional:
        return write_conditional(m, label, instr, around);
    case SpvOpKill:
    case SpvOpTerminateInvocation:
        spirv_write(m, &m->body, "discard;\n");
        break;
    case SpvOpReturnValue:
        spirv_write(m, &m->body, "return %s;\n", spirv_value_at(m, instr, 0)->text);
        return 0;
    case SpvOpReturn:
        spirv_write(m, &m->body, "return;\n");
        return 0;
    case SpvOpUnreachable:
        break;
    default:
        spirv_fail(m, "block %%%u does not end as structured control flow must", label);
    }
    /* What follows a discard runs as a helper, and must still come to an end. */
    spirv_write(m, &m->body, innermost_breakable(around) ? "break;\n" : "\n");
    return 0;
}

/* Returns the instruction that ends it: a merge, or else a terminator. */
static const spirv_instr *write_instrs(spirv_module *m, uint32_t label) {
    const spirv_instr *instr = start_of_block(m, label);
    spirv_write(m, &m->body, "// %u\n", label);
    for (; !ends_block(instr->op); instr = next_instr(m, instr)) {
        if (instr->op == SpvOpPhi)
            spirv_write(m, &m->body, "v%u = next_v%u;\n", instr->operands[1], instr->operands[1]);
        else
            spirv_translate_instr(m, instr);
    }
    return instr;
}

static const spirv_instr *end_of_block(spirv_module *m, uint32_t label) {
    const spirv_instr *instr = start_of_block(m, label);
    while (!ends_block(instr->op))
        instr = next_instr(m, instr);
    return instr;
}

/* Returns the merge block. */
static uint32_t write_construct(spirv_module *m, uint32_t label, const spirv_instr *merge, construct *around) {
    const spirv_instr *branch = next_instr(m, merge);
    construct own = {around, branch->op == SpvOpSwitch ? SpvOpSwitch : merge->op, label, spirv_operand(m, merge, 0)};
    if (++m->nesting > MAX_NESTING)
        spirv_fail(m, "control flow is nested more than %d deep", MAX_NESTING);
    own.depth = m->nesting;
    if (own.op == SpvOpLoopMerge)
        spirv_write(m, &m->body, "while (true) {\n");
    write_instrs(m, label);
    if (own.op == SpvOpSwitch)
        write_switch(m, label, branch, &own);
    else
        write_blocks(m, write_terminator(m, label, branch, &own), &own);
    if (own.op == SpvOpLoopMerge)
        spirv_write(m, &m->body, "}\n");
    m->nesting--;
    return own.merge;
}

static void write_blocks(spirv_module *m, uint32_t label, construct *around) {
    for (uint32_t steps = 0; label; steps++) {
        if (steps > m->instrs.count)
            spirv_fail(m, "block %%%u is in a cycle that has no OpLoopMerge", label);
        const spirv_instr *end = end_of_block(m, label);
        if (end->op == SpvOpLoopMerge || end->op == SpvOpSelectionMerge)
            label = write_construct(m, label, end, around);
        else
            label = write_terminator(m, label, write_instrs(m, label), around);
    }
}

void spirv_need_function(spirv_module *m, uint32_t id) {
    if (spirv_definition(m, id)->op != SpvOpFunction)
        spirv_fail(m, "%%%u is not a function", id);
    if (!spirv_find(m, id)->is_declared)
        *UTIL_PUSH(&m->arena, &m->functions) = id;
    spirv_find(m, id)->is_declared = true;
}

static const char *declare_parameter(spirv_module *m, const spirv_instr *instr) {
    spirv_id *parameter = spirv_find(m, instr->operands[1]);
    const spirv_type *type = parameter->type = spirv_type_at(m, instr, 0);
    parameter->text = spirv_format(m, "v%u", instr->operands[1]);
    if (!type->is_pointer)
        return spirv_declaration(m, type, parameter->text);
    if (type->storage == SpvStorageClassAtomicCounter)
        return spirv_format(m, "atomic_uint %s%s", parameter->text, type->element->dimensions);
    bool is_copied_back = type->storage != SpvStorageClassUniformConstant && type->storage != SpvStorageClassInput;
    return spirv_format(m, "%s%s", is_copied_back ? "inout " : "",
                        spirv_declaration(m, type->element, parameter->text));
}

void spirv_translate_function(spirv_module *m, uint32_t id, spirv_text *prototypes, spirv_text *definitions) {
    const spirv_instr *instr = spirv_definition(m, id);
    const spirv_type *result = spirv_type_at(m, instr, 0);
    spirv_text signature = {0};
    spirv_write(m, &signature, "%s f%u(", spirv_type_name(m, result), id);
    const char *separator = "";
    for (instr = next_instr(m, instr); instr->op != SpvOpLabel; instr = next_instr(m, instr)) {
        if (instr->op != SpvOpFunctionParameter)
            continue;
        spirv_write(m, &signature, "%s%s", separator, declare_parameter(m, instr));
        separator = ", ";
    }
    m->locals = m->body = (spirv_text){0};
    write_blocks(m, instr->operands[0], NULL);
    if (id == m->entry_point) {
        spirv_write(m, definitions, "void main() {\n%s%s%s}\n", spirv_text_of(&m->locals),
                    spirv_text_of(&m->initializers), spirv_text_of(&m->body));
        return;
    }
    spirv_write(m, prototypes, "%s);\n", signature.items);
    spirv_write(m, definitions, "%s) {\n%s%s}\n", signature.items, spirv_text_of(&m->locals), spirv_text_of(&m->body));
}
