/* spirv/memory.c: instructions that are GLSL statements. A result is a variable that is set in one place. A pointer is
 * the expression for what it points to, which stays right because its indices are such variables. */
#include "spirv/module.h"

#include <spirv/unified1/GLSL.std.450.h>

static const char *select_member(spirv_module *m, const spirv_type **type, const char *whole, uint64_t member) {
    const spirv_type *record = *type;
    if (member >= record->data.length)
        spirv_fail(m, "structure %%%u has no member %u", record->id, (uint32_t)member);
    *type = record->members[member];
    const char *name = spirv_builtin_member(m, record, member);
    return spirv_format(m, "%s%s%s", whole, *whole ? "." : "", name ? name : record->data.members[member].name);
}

/* A built-in variable that is an array over vertices has a gap for its first index. */
static const char *select_element(spirv_module *m, const spirv_type **type, const char *whole, const char *index) {
    if (!(*type)->element || (*type)->is_pointer)
        spirv_fail(m, "type %%%u cannot be indexed", (*type)->id);
    *type = (*type)->element;
    const char *gap = strstr(whole, "[]");
    if (gap)
        return spirv_format(m, "%.*s[%s%s", (int)(gap - whole), whole, index, gap + 1);
    return spirv_format(m, "%s[%s]", whole, index);
}

static const char *select_part(spirv_module *m, const spirv_type **type, const char *whole, uint32_t index) {
    return (*type)->members ? select_member(m, type, whole, index)
                            : select_element(m, type, whole, spirv_format(m, "%u", index));
}

const char *spirv_select_by_literals(spirv_module *m, const spirv_type *type, const char *whole,
                                     const spirv_instr *instr, uint32_t first) {
    for (uint32_t i = first; i < instr->count; i++)
        whole = select_part(m, &type, whole, instr->operands[i]);
    return whole;
}

/* GLSL cannot name the whole of a block, or of an array of them. */
static bool is_taken_apart(spirv_module *m, const spirv_type *type, const char *text) {
    while (type->data.kind == IR_KIND_ARRAY)
        type = type->element;
    return strstr(text, "[]") || spirv_is_decorated(m, type->id, SPIRV_WHOLE, SpvDecorationBlock) ||
           spirv_is_decorated(m, type->id, SPIRV_WHOLE, SpvDecorationBufferBlock);
}

void spirv_copy(spirv_module *m, spirv_text *text, const spirv_type *type, const char *to, const char *from) {
    if (!is_taken_apart(m, type, to) && !is_taken_apart(m, type, from)) {
        spirv_write(m, text, "%s = %s;\n", to, from);
        return;
    }
    for (uint32_t i = 0; i < type->data.length; i++) {
        const spirv_type *part = type, *same = type;
        const char *to_part = select_part(m, &part, to, i);
        spirv_copy(m, text, part, to_part, select_part(m, &same, from, i));
    }
}

static const spirv_id *pointer_at(spirv_module *m, const spirv_instr *instr, uint32_t index) {
    const spirv_id *pointer = spirv_value_at(m, instr, index);
    if (!pointer->type->is_pointer)
        spirv_fail(m, "%%%u is not a pointer", instr->operands[index]);
    return pointer;
}

static spirv_id *define_as(spirv_module *m, const spirv_instr *instr, const char *text) {
    const spirv_type *type = spirv_type_at(m, instr, 0);
    spirv_id *result = spirv_find(m, spirv_operand(m, instr, 1));
    result->type = type;
    result->text = text;
    return result;
}

const char *spirv_define_variable(spirv_module *m, const spirv_instr *instr) {
    spirv_id *result = spirv_find(m, spirv_operand(m, instr, 1));
    const spirv_type *type = spirv_type_at(m, instr, 0);
    const char *name = spirv_format(m, "v%u", instr->operands[1]);
    if (!result->is_declared)
        spirv_write(m, &m->locals, "%s;\n", spirv_declaration(m, type->is_pointer ? type->element : type, name));
    result->is_declared = true;
    return define_as(m, instr, name)->text;
}

static void assign(spirv_module *m, const spirv_instr *instr, const char *expression) {
    spirv_write(m, &m->body, "%s = %s;\n", spirv_define_variable(m, instr), expression);
}

/* `vertex` stands in for the first index, unless it is NULL. */
static const char *follow_chain(spirv_module *m, const spirv_instr *instr, const char *text, const char *vertex) {
    const spirv_type *type = pointer_at(m, instr, 2)->type->element;
    for (uint32_t i = 3; i < instr->count; i++) {
        const spirv_id *index = spirv_value_at(m, instr, i);
        const char *element = i == 3 && vertex ? vertex : index->text;
        text = type->members ? select_member(m, &type, text, index->bits) : select_element(m, &type, text, element);
    }
    return text;
}

static bool is_output_by_vertex(spirv_module *m, uint32_t id) {
    const spirv_id *variable = spirv_find(m, id);
    const spirv_type *array = variable->type->element;
    if (m->request->stage != IR_STAGE_TESS_CONTROL || variable->type->storage != SpvStorageClassOutput ||
        spirv_definition(m, id)->op != SpvOpVariable || array->data.kind != IR_KIND_ARRAY)
        return false;
    return !strstr(variable->text, "gl_TessLevel") && !spirv_is_decorated(m, id, SPIRV_WHOLE, SpvDecorationPatch) &&
           !spirv_is_decorated(m, array->element->id, 0, SpvDecorationPatch);
}

/* A control shader may write only its own vertex, and GLSL wants that spelled out. */
static void translate_access_chain(spirv_module *m, const spirv_instr *instr) {
    const spirv_id *base = pointer_at(m, instr, 2);
    const char *text = follow_chain(m, instr, base->text, NULL);
    const char *to_store = base->text_to_store ? follow_chain(m, instr, base->text_to_store, NULL) : NULL;
    if (is_output_by_vertex(m, instr->operands[2]))
        to_store = follow_chain(m, instr, base->text, "gl_InvocationID");
    spirv_id *result = define_as(m, instr, text);
    result->pointer_kind = base->pointer_kind;
    result->text_to_store = to_store;
}

static void translate_load(spirv_module *m, const spirv_instr *instr) {
    const spirv_type *type = spirv_type_at(m, instr, 0);
    const char *from = pointer_at(m, instr, 2)->text;
    if (type->has_opaque)
        define_as(m, instr, from);
    else if (spirv_is_basic(type))
        assign(m, instr, spirv_format(m, "%s(%s)", type->base_name, from));
    else
        spirv_copy(m, &m->body, type, spirv_define_variable(m, instr), from);
}

static void translate_store(spirv_module *m, const spirv_id *to, const char *from) {
    if (to->pointer_kind == SPIRV_SIGNED_BUILTIN && spirv_is_basic(to->type->element))
        from = spirv_format(m, "int(%s)", from);
    spirv_copy(m, &m->body, to->type->element, to->text_to_store ? to->text_to_store : to->text, from);
}

const char *spirv_atomic(spirv_module *m, const spirv_instr *instr) {
    static const struct {
        const char *name, *argument;
    } rows[SpvOpAtomicXor + 1] = {
        [SpvOpAtomicLoad] = {"Or", "0"},
        [SpvOpAtomicStore] = {"Exchange", "$3"},
        [SpvOpAtomicExchange] = {"Exchange", "$3"},
        [SpvOpAtomicCompareExchange] = {"CompSwap", "$4"},
        [SpvOpAtomicIIncrement] = {"Add", "1"},
        [SpvOpAtomicIDecrement] = {"Add", "-1"},
        [SpvOpAtomicIAdd] = {"Add", "$3"},
        [SpvOpAtomicISub] = {"Add", "-$3"},
        [SpvOpAtomicSMin] = {"Min", "$3"},
        [SpvOpAtomicUMin] = {"Min", "$3"},
        [SpvOpAtomicSMax] = {"Max", "$3"},
        [SpvOpAtomicUMax] = {"Max", "$3"},
        [SpvOpAtomicAnd] = {"And", "$3"},
        [SpvOpAtomicOr] = {"Or", "$3"},
        [SpvOpAtomicXor] = {"Xor", "$3"},
    };
    if (!rows[instr->op].name)
        spirv_fail(m, "the instruction with opcode %u is not supported", instr->op);
    uint32_t first = instr->op == SpvOpAtomicStore ? 0 : 2;
    const spirv_id *pointer = pointer_at(m, instr, first);
    const char *family = pointer->pointer_kind == SPIRV_TEXEL                     ? "imageAtomic"
                         : pointer->type->storage == SpvStorageClassAtomicCounter ? "atomicCounter"
                                                                                  : "atomic";
    const char *type = spirv_type_name(m, pointer->type->element);
    const char *expected = instr->op == SpvOpAtomicCompareExchange ? spirv_expand(m, ", $5", instr, first) : "";
    return spirv_format(m, "%s%s(%s%s, %s(%s))", family, rows[instr->op].name, pointer->text, expected, type,
                        spirv_expand(m, rows[instr->op].argument, instr, first));
}

static void translate_texel_pointer(spirv_module *m, const spirv_instr *instr) {
    const spirv_id *image = pointer_at(m, instr, 2), *coordinate = spirv_value_at(m, instr, 3);
    const char *arguments = spirv_texel_arguments(m, image->type->element, image->text, coordinate->text,
                                                  spirv_value_at(m, instr, 4)->text);
    define_as(m, instr, arguments)->pointer_kind = SPIRV_TEXEL;
}

static void translate_insert(spirv_module *m, const spirv_instr *instr) {
    bool is_dynamic = instr->op == SpvOpVectorInsertDynamic;
    const spirv_id *whole = spirv_value_at(m, instr, is_dynamic ? 2 : 3);
    const char *part = spirv_value_at(m, instr, is_dynamic ? 3 : 2)->text;
    assign(m, instr, whole->text);
    const char *name = spirv_define_variable(m, instr);
    const char *to = is_dynamic ? spirv_format(m, "%s[%s]", name, spirv_value_at(m, instr, 4)->text)
                                : spirv_select_by_literals(m, whole->type, name, instr, 4);
    spirv_write(m, &m->body, "%s = %s;\n", to, part);
}

/* The result is a pair, whose members `call` leaves in variables named `first` and `second`. */
static void translate_pair(spirv_module *m, const spirv_instr *instr, const char *first, const char *second,
                           const char *call, uint32_t first_operand) {
    const spirv_type *type = spirv_type_at(m, instr, 0);
    if (!type->members || type->data.length != 2)
        spirv_fail(m, "the result of an instruction with opcode %u is not a pair", instr->op);
    uint32_t rows = type->members[0]->data.rows;
    bool is_signed = instr->op == SpvOpSMulExtended || instr->op == SpvOpExtInst;
    const char *integers = spirv_vector_name(m, is_signed ? IR_KIND_INT : IR_KIND_UINT, rows);
    const char *statement = spirv_expand(m, call, instr, first_operand);
    const char *low = spirv_type_name(m, type->members[0]), *high = spirv_type_name(m, type->members[1]);
    spirv_write(m, &m->body, "{ %s %s; %s %s; %s;\n", instr->op == SpvOpExtInst ? low : integers, first, integers,
                second, statement);
    assign(m, instr, spirv_format(m, "%s(%s(%s), %s(%s))", spirv_type_name(m, type), low, first, high, second));
    spirv_write(m, &m->body, "}\n");
}

static void translate_call(spirv_module *m, const spirv_instr *instr) {
    spirv_need_function(m, spirv_operand(m, instr, 2));
    spirv_text call = {0};
    spirv_write(m, &call, "f%u(", instr->operands[2]);
    for (uint32_t i = 3; i < instr->count; i++)
        spirv_write(m, &call, "%s%s", i > 3 ? ", " : "", spirv_value_at(m, instr, i)->text);
    spirv_write(m, &call, ")");
    if (spirv_type_at(m, instr, 0)->data.kind == IR_KIND_VOID)
        spirv_write(m, &m->body, "%s;\n", call.items);
    else
        assign(m, instr, call.items);
}

static void translate_array_length(spirv_module *m, const spirv_instr *instr) {
    const spirv_id *block = pointer_at(m, instr, 2);
    const char *array = spirv_select_by_literals(m, block->type->element, block->text, instr, 3);
    assign(m, instr, spirv_format(m, "%s(%s.length())", spirv_type_name(m, spirv_type_at(m, instr, 0)), array));
}

static bool may_be_fused(spirv_module *m, const spirv_instr *instr) {
    return !spirv_is_decorated(m, instr->operands[1], SPIRV_WHOLE, SpvDecorationNoContraction);
}

static void translate_expression(spirv_module *m, const spirv_instr *instr) {
    const spirv_type *type = spirv_type_at(m, instr, 0);
    spirv_operand(m, instr, 1);
    if (instr->op == SpvOpExtInst && m->print_instructions && spirv_operand(m, instr, 2) == m->print_instructions) {
        spirv_translate_print(m, instr);
        return;
    }
    if (instr->op == SpvOpExtInst && spirv_operand(m, instr, 2) != m->glsl_instructions &&
        type->data.kind == IR_KIND_VOID)
        return; /* debugging information */
    if (instr->op == SpvOpExtInst && spirv_operand(m, instr, 3) == GLSLstd450FrexpStruct) {
        translate_pair(m, instr, "fraction", "exponent", "fraction = frexp($0, exponent)", 4);
    } else if (type->is_pointer || type->has_opaque) {
        const spirv_id *source = spirv_value_at(m, instr, 2);
        bool is_part = instr->op == SpvOpCompositeExtract;
        if (!is_part && instr->op != SpvOpCopyObject && instr->op != SpvOpImage)
            spirv_fail(m, "OpenGL has no use for the instruction with opcode %u on a pointer or image", instr->op);
        define_as(m, instr, is_part ? spirv_expression(m, instr) : source->text)->pointer_kind = source->pointer_kind;
    } else if ((instr->op == SpvOpFAdd || instr->op == SpvOpFSub) && !may_be_fused(m, instr)) {
        assign(m, instr, spirv_expand(m, instr->op == SpvOpFAdd ? "$0 + $1" : "$0 - $1", instr, 2));
    } else {
        assign(m, instr, spirv_expression(m, instr));
    }
    if ((instr->op == SpvOpFMul || instr->op == SpvOpVectorTimesScalar) && may_be_fused(m, instr))
        spirv_find(m, instr->operands[1])->product = spirv_expand(m, "$0 * $1", instr, 2);
}

static const char *statement_pattern(SpvOp op) {
    switch (op) {
    case SpvOpEmitVertex:
        return "EmitVertex()";
    case SpvOpEndPrimitive:
        return "EndPrimitive()";
    case SpvOpEmitStreamVertex:
        return "EmitStreamVertex($i0)";
    case SpvOpEndStreamPrimitive:
        return "EndStreamPrimitive($i0)";
    case SpvOpControlBarrier:
        return "barrier()";
    case SpvOpMemoryBarrier:
        return "memoryBarrier()";
    case SpvOpNop:
    case SpvOpLine:
    case SpvOpNoLine:
        return "";
    default:
        return NULL;
    }
}

void spirv_translate_instr(spirv_module *m, const spirv_instr *instr) {
    const char *pattern = statement_pattern(instr->op);
    if (pattern) {
        spirv_write(m, &m->body, "%s;\n", spirv_expand(m, pattern, instr, 0));
        return;
    }
    switch (instr->op) {
    case SpvOpVariable:
    case SpvOpUndef:
        spirv_define_variable(m, instr);
        if (instr->count > 3)
            assign(m, instr, spirv_value_at(m, instr, 3)->text);
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        translate_access_chain(m, instr);
        break;
    case SpvOpLoad:
        translate_load(m, instr);
        break;
    case SpvOpStore:
    case SpvOpCopyMemory:
        translate_store(m, pointer_at(m, instr, 0), spirv_value_at(m, instr, 1)->text);
        break;
    case SpvOpAtomicStore:
        spirv_write(m, &m->body, "%s;\n", spirv_atomic(m, instr));
        break;
    case SpvOpImageWrite:
        spirv_write(m, &m->body, "%s;\n", spirv_image_expression(m, instr));
        break;
    case SpvOpImageTexelPointer:
        translate_texel_pointer(m, instr);
        break;
    case SpvOpCompositeInsert:
    case SpvOpVectorInsertDynamic:
        translate_insert(m, instr);
        break;
    case SpvOpIAddCarry:
        translate_pair(m, instr, "sum", "carry", "sum = uaddCarry($u0, $u1, carry)", 2);
        break;
    case SpvOpISubBorrow:
        translate_pair(m, instr, "difference", "borrow", "difference = usubBorrow($u0, $u1, borrow)", 2);
        break;
    case SpvOpUMulExtended:
        translate_pair(m, instr, "low", "high", "umulExtended($u0, $u1, high, low)", 2);
        break;
    case SpvOpSMulExtended:
        translate_pair(m, instr, "low", "high", "imulExtended($s0, $s1, high, low)", 2);
        break;
    case SpvOpFunctionCall:
        translate_call(m, instr);
        break;
    case SpvOpArrayLength:
        translate_array_length(m, instr);
        break;
    default:
        translate_expression(m, instr);
    }
}
