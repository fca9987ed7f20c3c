/* spirv/types.c: types and constants. */
#include "spirv/module.h"

#include "ir/ops.h"
#include "util/hash.h"

#include <inttypes.h>

enum { MAX_TYPE_WEIGHT = 1 << 12 };

const char *spirv_vector_name(spirv_module *m, ir_kind kind, uint32_t rows) {
    static const char *const names[IR_KIND_UINT64 + 1][2] = {
        {"void", ""},  {"bool", "b"},   {"int", "i"},       {"uint", "u"},
        {"float", ""}, {"double", "d"}, {"int64_t", "i64"}, {"uint64_t", "u64"},
    };
    if (kind > IR_KIND_UINT64)
        spirv_fail(m, "an operand is not a number");
    return rows > 1 ? spirv_format(m, "%svec%u", names[kind][1], rows) : names[kind][0];
}

const char *spirv_declaration(spirv_module *m, const spirv_type *type, const char *name) {
    spirv_type_name(m, type);
    return spirv_format(m, "%s %s%s", type->base_name, name, type->dimensions);
}

static void declare_structure(spirv_module *m, const spirv_type *type) {
    if (type->is_declared)
        return;
    ((spirv_type *)type)->is_declared = true;
    if (!spirv_claim_name(m, type->base_name))
        return;
    spirv_text members = {0};
    for (uint32_t i = 0; i < type->data.length; i++)
        spirv_write(m, &members, " %s;", spirv_declaration(m, type->members[i], type->data.members[i].name));
    spirv_write(m, &m->globals, "struct %s {%s };\n", type->base_name, spirv_text_of(&members));
}

const char *spirv_type_name(spirv_module *m, const spirv_type *type) {
    if (!type->base_name)
        spirv_fail(m, "type %%%u cannot be used as it is here", type->id);
    const spirv_type *innermost = type;
    while (innermost->data.kind == IR_KIND_ARRAY)
        innermost = innermost->element;
    if (innermost->members)
        declare_structure(m, innermost);
    return *type->dimensions ? spirv_format(m, "%s%s", type->base_name, type->dimensions) : type->base_name;
}

static void define_number(spirv_module *m, const spirv_instr *instr, spirv_type *type) {
    uint32_t width = instr->op == SpvOpTypeBool ? 32 : spirv_operand(m, instr, 1);
    if (width != 32 && width != 64)
        spirv_fail(m, "numbers of %u bits are not supported", width);
    if (instr->op == SpvOpTypeInt && spirv_operand(m, instr, 2))
        type->data.kind = width == 64 ? IR_KIND_INT64 : IR_KIND_INT;
    else if (instr->op == SpvOpTypeInt)
        type->data.kind = width == 64 ? IR_KIND_UINT64 : IR_KIND_UINT;
    else
        type->data.kind = instr->op == SpvOpTypeBool ? IR_KIND_BOOL : width == 64 ? IR_KIND_DOUBLE : IR_KIND_FLOAT;
    type->base_name = spirv_vector_name(m, type->data.kind, 1);
}

static void define_vector_or_matrix(spirv_module *m, const spirv_instr *instr, spirv_type *type) {
    const spirv_type *element = type->element = spirv_type_at(m, instr, 1);
    uint32_t count = spirv_operand(m, instr, 2);
    bool is_matrix = instr->op == SpvOpTypeMatrix;
    if (count < 2 || count > 4 || !spirv_is_basic(element) || element->data.columns > 1 ||
        (element->data.rows > 1) != is_matrix)
        spirv_fail(m, "type %%%u is not a vector or matrix of two to four elements", type->id);
    type->data = element->data;
    *(is_matrix ? &type->data.columns : &type->data.rows) = count;
    const char *prefix = element->data.kind == IR_KIND_DOUBLE ? "d" : "";
    type->base_name = is_matrix ? spirv_format(m, "%smat%ux%u", prefix, count, element->data.rows)
                                : spirv_vector_name(m, element->data.kind, count);
}

static void define_image(spirv_module *m, const spirv_instr *instr, spirv_type *type) {
    static const struct {
        const char *name;
        uint8_t plain, arrayed;
    } dimensions[] = {
        [SpvDim1D] = {"1D", IR_TARGET_1D, IR_TARGET_1D_ARRAY},
        [SpvDim2D] = {"2D", IR_TARGET_2D, IR_TARGET_2D_ARRAY},
        [SpvDim3D] = {"3D", IR_TARGET_3D},
        [SpvDimCube] = {"Cube", IR_TARGET_CUBE, IR_TARGET_CUBE_ARRAY},
        [SpvDimRect] = {"2DRect", IR_TARGET_RECTANGLE},
        [SpvDimBuffer] = {"Buffer", IR_TARGET_BUFFER},
    };
    type->image_format = spirv_operand(m, instr, 7);
    const uint32_t *operands = instr->operands;
    if (operands[2] >= UTIL_COUNT(dimensions))
        spirv_fail(m, "images of dimensionality %u are not part of OpenGL", operands[2]);
    bool is_arrayed = operands[4], is_multisample = operands[5], is_storage = operands[6] == 2;
    ir_data_type *data = &type->data;
    data->kind = is_storage ? IR_KIND_IMAGE : IR_KIND_SAMPLER;
    data->sampled_kind = spirv_type_at(m, instr, 1)->data.kind;
    data->shadow = operands[3] == 1 && !is_storage;
    data->target = is_arrayed ? dimensions[operands[2]].arrayed : dimensions[operands[2]].plain;
    if (is_multisample)
        data->target = is_arrayed ? IR_TARGET_2D_MULTISAMPLE_ARRAY : IR_TARGET_2D_MULTISAMPLE;
    const char *prefix = data->sampled_kind == IR_KIND_INT ? "i" : data->sampled_kind == IR_KIND_UINT ? "u" : "";
    type->has_opaque = true;
    type->base_name =
        spirv_format(m, "%s%s%s%s%s%s", prefix, is_storage ? "image" : "sampler", dimensions[operands[2]].name,
                     is_multisample ? "MS" : "", is_arrayed ? "Array" : "", data->shadow ? "Shadow" : "");
}

static void absorb(spirv_module *m, spirv_type *type, const spirv_type *part) {
    if (!part->base_name || part->data.kind == IR_KIND_VOID)
        spirv_fail(m, "type %%%u holds something that is not data", type->id);
    type->has_opaque |= part->has_opaque;
    type->has_unsized |= part->has_unsized;
    type->weight += part->weight;
    if (type->weight > MAX_TYPE_WEIGHT)
        spirv_fail(m, "type %%%u has more than %d parts", type->id, MAX_TYPE_WEIGHT);
}

static void define_array(spirv_module *m, const spirv_instr *instr, spirv_type *type) {
    const spirv_type *element = type->element = spirv_type_at(m, instr, 1);
    absorb(m, type, element);
    type->data = (ir_data_type){IR_KIND_ARRAY, .element = &element->data};
    type->base_name = element->base_name;
    if (instr->op == SpvOpTypeRuntimeArray) {
        type->has_unsized = true;
        type->dimensions = spirv_format(m, "[]%s", element->dimensions);
        return;
    }
    const spirv_id *length = spirv_value_at(m, instr, 2);
    if (!length->is_known || length->bits == 0 || length->bits > INT32_MAX)
        spirv_fail(m, "the length of array %%%u is not a positive constant", type->id);
    type->data.length = (uint32_t)length->bits;
    type->dimensions = spirv_format(m, "[%u]%s", type->data.length, element->dimensions);
}

/* Named for its members, so that every stage calls it the same. */
static void define_structure(spirv_module *m, const spirv_instr *instr, spirv_type *type) {
    uint32_t count = instr->count - 1;
    ir_member *members = UTIL_NEW(&m->arena, ir_member, count);
    type->members = UTIL_NEW(&m->arena, const spirv_type *, count);
    spirv_text shape = {0};
    for (uint32_t i = 0; i < count; i++) {
        const spirv_type *member = type->members[i] = spirv_type_at(m, instr, 1 + i);
        absorb(m, type, member);
        members[i] = (ir_member){spirv_format(m, "m%u", i), &member->data};
        spirv_write(m, &shape, "%s%s;", member->base_name, member->dimensions);
    }
    type->data = (ir_data_type){IR_KIND_STRUCT, .length = count, .members = members};
    type->base_name = spirv_format(m, "S%016" PRIx64, util_hash(spirv_text_of(&shape), shape.count));
}

void spirv_define_type(spirv_module *m, const spirv_instr *instr) {
    spirv_type *type = UTIL_NEW(&m->arena, spirv_type, 1);
    *type = (spirv_type){instr->operands[0], {.rows = 1, .columns = 1}, .dimensions = "", .weight = 1};
    switch (instr->op) {
    case SpvOpTypeVoid:
        type->base_name = "void";
        break;
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        define_number(m, instr, type);
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        define_vector_or_matrix(m, instr, type);
        break;
    case SpvOpTypeImage:
        define_image(m, instr, type);
        break;
    case SpvOpTypeSampledImage:
        *type = *spirv_type_at(m, instr, 1);
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        define_array(m, instr, type);
        break;
    case SpvOpTypeStruct:
        define_structure(m, instr, type);
        break;
    case SpvOpTypePointer:
        type->is_pointer = true;
        type->element = spirv_type_at(m, instr, 2);
        type->storage = instr->operands[1];
        break;
    default:
        break;
    }
    spirv_find(m, instr->operands[0])->type = type;
}

const char *spirv_construct(spirv_module *m, const spirv_type *type, const spirv_instr *instr, uint32_t first) {
    spirv_text text = {0};
    spirv_write(m, &text, "%s(", spirv_type_name(m, type));
    for (uint32_t i = first; i < instr->count; i++)
        spirv_write(m, &text, "%s%s", i > first ? ", " : "", spirv_value_at(m, instr, i)->text);
    spirv_write(m, &text, ")");
    return text.items;
}

/* Floats are given by their bits, which keeps infinities and NaNs. */
static const char *literal(spirv_module *m, const spirv_type *type, uint64_t bits) {
    if (!spirv_is_basic(type) || type->element)
        spirv_fail(m, "a constant of type %%%u is not a scalar", type->id);
    switch (type->data.kind) {
    case IR_KIND_BOOL:
        return bits ? "true" : "false";
    case IR_KIND_FLOAT:
        return spirv_format(m, "uintBitsToFloat(0x%xu)", (uint32_t)bits);
    case IR_KIND_DOUBLE:
        return spirv_format(m, "packDouble2x32(uvec2(0x%xu, 0x%xu))", (uint32_t)bits, (uint32_t)(bits >> 32));
    default:
        return spirv_format(m, "%s(%" PRIu64 "u%s)", type->base_name, bits,
                            ir_kind_is_64_bit(type->data.kind) ? "l" : "");
    }
}

static uint64_t scalar_bits(spirv_module *m, const spirv_instr *instr, const spirv_type *type) {
    int64_t spec_id = spirv_decoration_of(m, instr->operands[1], SPIRV_WHOLE, SpvDecorationSpecId);
    for (uint32_t i = m->request->constant_count; i-- > 0;) {
        if (m->request->constant_ids[i] == spec_id)
            return m->request->constant_values[i];
    }
    if (instr->op != SpvOpConstant && instr->op != SpvOpSpecConstant)
        return instr->op == SpvOpConstantTrue || instr->op == SpvOpSpecConstantTrue;
    uint64_t high = ir_kind_is_64_bit(type->data.kind) ? spirv_operand(m, instr, 3) : 0;
    return high << 32 | spirv_operand(m, instr, 2);
}

/* GLSL evaluates these too, but an array's length and a work group's size are needed here. */
static void evaluate_integers(spirv_module *m, const spirv_instr *instr, spirv_id *result) {
    static const uint8_t ops[SpvOpBitwiseAnd + 1] = {
        [SpvOpIAdd] = IR_IADD,
        [SpvOpISub] = IR_ISUB,
        [SpvOpIMul] = IR_IMUL,
        [SpvOpUDiv] = IR_UDIV,
        [SpvOpSDiv] = IR_SDIV,
        [SpvOpUMod] = IR_UREM,
        [SpvOpSRem] = IR_SREM,
        [SpvOpShiftLeftLogical] = IR_SHL,
        [SpvOpShiftRightLogical] = IR_USHR,
        [SpvOpShiftRightArithmetic] = IR_SSHR,
        [SpvOpBitwiseOr] = IR_IOR,
        [SpvOpBitwiseXor] = IR_IXOR,
        [SpvOpBitwiseAnd] = IR_IAND,
    };
    if (instr->op >= UTIL_COUNT(ops) || !ops[instr->op])
        return;
    const spirv_id *x = spirv_value_at(m, instr, 2), *y = spirv_value_at(m, instr, 3);
    ir_operation operation = {ops[instr->op], ir_kind_is_64_bit(result->type->data.kind) ? IR_I64 : IR_I32};
    result->is_known = x->is_known && y->is_known;
    result->bits = ir_evaluate_constant(operation, (uint64_t[3]){x->bits, y->bits});
}

/* The instruction that OpSpecConstantOp stands for. */
static spirv_instr unwrap(spirv_module *m, const spirv_instr *instr) {
    SpvOp op = spirv_operand(m, instr, 2);
    uint32_t *operands = util_arena_copy(&m->arena, instr->operands, instr->count * sizeof(uint32_t));
    memmove(operands + 1, operands, 2 * sizeof(uint32_t));
    return (spirv_instr){op, instr->count - 1, operands + 1};
}

void spirv_define_constant(spirv_module *m, const spirv_instr *instr) {
    const spirv_type *type = spirv_type_at(m, instr, 0);
    spirv_id value = *spirv_find(m, spirv_operand(m, instr, 1));
    const char *name = spirv_format(m, "c%u", instr->operands[1]), *expression = NULL;
    value.type = type;
    value.text = name;
    if (instr->op == SpvOpConstantComposite || instr->op == SpvOpSpecConstantComposite) {
        expression = spirv_construct(m, type, instr, 2);
    } else if (instr->op == SpvOpSpecConstantOp) {
        spirv_instr inner = unwrap(m, instr);
        expression = spirv_expression(m, &inner);
        evaluate_integers(m, &inner, &value);
    } else if (instr->op != SpvOpConstantNull && instr->op != SpvOpUndef) {
        value.is_known = true;
        value.bits = scalar_bits(m, instr, type);
        value.text = literal(m, type, value.bits);
    } else if (spirv_is_basic(type)) {
        value.is_known = !type->element;
        value.text = spirv_format(m, "%s(0)", type->base_name);
    } else { /* our variables start as zero */
        spirv_write(m, &m->globals, "%s;\n", spirv_declaration(m, type, name));
        value.is_declared = true;
    }
    for (uint32_t i = 2; expression && instr->op != SpvOpSpecConstantOp && i < instr->count; i++)
        value.is_declared |= spirv_value_at(m, instr, i)->is_declared;
    if (expression)
        spirv_write(m, &m->globals, "%s%s = %s;\n", value.is_declared ? "" : "const ", spirv_declaration(m, type, name),
                    expression);
    *spirv_find(m, instr->operands[1]) = value;
}
