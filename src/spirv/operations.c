/* spirv/operations.c: instructions that are GLSL expressions, as patterns.
 *
 * In a pattern, $0 to $3 are the operands and $n is a literal number. A letter before the digit converts the operand:
 * s to signed, u to unsigned, i to a scalar int. Its capital, or V for no conversion, also makes a scalar into a vector
 * of two, for the functions that take only vectors. With p, a product is written out, so that GLSL may fuse it. Every
 * result is converted to the instruction's type. */
#include "spirv/module.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <ctype.h>

static const char *const core[SpvOpEndStreamPrimitive + 1] = {
    [SpvOpCopyObject] = "$0",
    [SpvOpVectorExtractDynamic] = "$0[$i1]",
    [SpvOpTranspose] = "transpose($0)",
    [SpvOpConvertFToU] = "$0",
    [SpvOpConvertFToS] = "$0",
    [SpvOpConvertSToF] = "$s0",
    [SpvOpConvertUToF] = "$u0",
    [SpvOpUConvert] = "$u0",
    [SpvOpSConvert] = "$s0",
    [SpvOpFConvert] = "$0",
    [SpvOpSNegate] = "-$s0",
    [SpvOpFNegate] = "-$0",
    [SpvOpIAdd] = "$u0 + $u1",
    [SpvOpFAdd] = "$p0 + $p1",
    [SpvOpISub] = "$u0 - $u1",
    [SpvOpFSub] = "$p0 - $p1",
    [SpvOpIMul] = "$u0 * $u1",
    [SpvOpFMul] = "$0 * $1",
    [SpvOpUDiv] = "$u0 / $u1",
    [SpvOpSDiv] = "$s0 / $s1",
    [SpvOpFDiv] = "$0 / $1",
    [SpvOpUMod] = "$u0 % $u1",
    [SpvOpSRem] = "$s0 % $s1",
    [SpvOpSMod] = "$s0 % $s1 + $s1 * max(-sign($s0 % $s1) * sign($s1), 0)",
    [SpvOpFRem] = "$0 - $1 * trunc($0 / $1)",
    [SpvOpFMod] = "mod($0, $1)",
    [SpvOpVectorTimesScalar] = "$0 * $1",
    [SpvOpMatrixTimesScalar] = "$0 * $1",
    [SpvOpVectorTimesMatrix] = "$0 * $1",
    [SpvOpMatrixTimesVector] = "$0 * $1",
    [SpvOpMatrixTimesMatrix] = "$0 * $1",
    [SpvOpOuterProduct] = "outerProduct($0, $1)",
    [SpvOpDot] = "dot($0, $1)",
    [SpvOpAny] = "any($0)",
    [SpvOpAll] = "all($0)",
    [SpvOpIsNan] = "isnan($0)",
    [SpvOpIsInf] = "isinf($0)",
    [SpvOpLogicalEqual] = "equal($V0, $V1)",
    [SpvOpLogicalNotEqual] = "notEqual($V0, $V1)",
    [SpvOpLogicalOr] = "mix($1, $0, $0)",
    [SpvOpLogicalAnd] = "mix($0, $1, $0)",
    [SpvOpLogicalNot] = "not($V0)",
    [SpvOpSelect] = "mix($2, $1, $0)",
    [SpvOpIEqual] = "equal($U0, $U1)",
    [SpvOpINotEqual] = "notEqual($U0, $U1)",
    [SpvOpUGreaterThan] = "greaterThan($U0, $U1)",
    [SpvOpSGreaterThan] = "greaterThan($S0, $S1)",
    [SpvOpUGreaterThanEqual] = "greaterThanEqual($U0, $U1)",
    [SpvOpSGreaterThanEqual] = "greaterThanEqual($S0, $S1)",
    [SpvOpULessThan] = "lessThan($U0, $U1)",
    [SpvOpSLessThan] = "lessThan($S0, $S1)",
    [SpvOpULessThanEqual] = "lessThanEqual($U0, $U1)",
    [SpvOpSLessThanEqual] = "lessThanEqual($S0, $S1)",
    [SpvOpFOrdEqual] = "equal($V0, $V1)",
    [SpvOpFUnordEqual] = "equal(lessThan($V0, $V1), greaterThan($V0, $V1))",
    [SpvOpFOrdNotEqual] = "notEqual(lessThan($V0, $V1), greaterThan($V0, $V1))",
    [SpvOpFUnordNotEqual] = "notEqual($V0, $V1)",
    [SpvOpFOrdLessThan] = "lessThan($V0, $V1)",
    [SpvOpFUnordLessThan] = "not(greaterThanEqual($V0, $V1))",
    [SpvOpFOrdGreaterThan] = "greaterThan($V0, $V1)",
    [SpvOpFUnordGreaterThan] = "not(lessThanEqual($V0, $V1))",
    [SpvOpFOrdLessThanEqual] = "lessThanEqual($V0, $V1)",
    [SpvOpFUnordLessThanEqual] = "not(greaterThan($V0, $V1))",
    [SpvOpFOrdGreaterThanEqual] = "greaterThanEqual($V0, $V1)",
    [SpvOpFUnordGreaterThanEqual] = "not(lessThan($V0, $V1))",
    [SpvOpShiftRightLogical] = "$u0 >> $1",
    [SpvOpShiftRightArithmetic] = "$s0 >> $1",
    [SpvOpShiftLeftLogical] = "$u0 << $1",
    [SpvOpBitwiseOr] = "$u0 | $u1",
    [SpvOpBitwiseXor] = "$u0 ^ $u1",
    [SpvOpBitwiseAnd] = "$u0 & $u1",
    [SpvOpNot] = "~$0",
    [SpvOpBitFieldInsert] = "bitfieldInsert($u0, $u1, $i2, $i3)",
    [SpvOpBitFieldSExtract] = "bitfieldExtract($s0, $i1, $i2)",
    [SpvOpBitFieldUExtract] = "bitfieldExtract($u0, $i1, $i2)",
    [SpvOpBitReverse] = "bitfieldReverse($0)",
    [SpvOpBitCount] = "bitCount($0)",
    [SpvOpDPdx] = "dFdx($0)",
    [SpvOpDPdy] = "dFdy($0)",
    [SpvOpFwidth] = "fwidth($0)",
    [SpvOpDPdxFine] = "dFdxFine($0)",
    [SpvOpDPdyFine] = "dFdyFine($0)",
    [SpvOpFwidthFine] = "fwidthFine($0)",
    [SpvOpDPdxCoarse] = "dFdxCoarse($0)",
    [SpvOpDPdyCoarse] = "dFdyCoarse($0)",
    [SpvOpFwidthCoarse] = "fwidthCoarse($0)",
};

static const char *const extended[GLSLstd450Count] = {
    [GLSLstd450Round] = "round($0)",
    [GLSLstd450RoundEven] = "roundEven($0)",
    [GLSLstd450Trunc] = "trunc($0)",
    [GLSLstd450FAbs] = "abs($0)",
    [GLSLstd450SAbs] = "abs($s0)",
    [GLSLstd450FSign] = "sign($0)",
    [GLSLstd450SSign] = "sign($s0)",
    [GLSLstd450Floor] = "floor($0)",
    [GLSLstd450Ceil] = "ceil($0)",
    [GLSLstd450Fract] = "fract($0)",
    [GLSLstd450Radians] = "radians($0)",
    [GLSLstd450Degrees] = "degrees($0)",
    [GLSLstd450Sin] = "sin($0)",
    [GLSLstd450Cos] = "cos($0)",
    [GLSLstd450Tan] = "tan($0)",
    [GLSLstd450Asin] = "asin($0)",
    [GLSLstd450Acos] = "acos($0)",
    [GLSLstd450Atan] = "atan($0)",
    [GLSLstd450Sinh] = "sinh($0)",
    [GLSLstd450Cosh] = "cosh($0)",
    [GLSLstd450Tanh] = "tanh($0)",
    [GLSLstd450Asinh] = "asinh($0)",
    [GLSLstd450Acosh] = "acosh($0)",
    [GLSLstd450Atanh] = "atanh($0)",
    [GLSLstd450Atan2] = "atan($0, $1)",
    [GLSLstd450Pow] = "pow($0, $1)",
    [GLSLstd450Exp] = "exp($0)",
    [GLSLstd450Log] = "log($0)",
    [GLSLstd450Exp2] = "exp2($0)",
    [GLSLstd450Log2] = "log2($0)",
    [GLSLstd450Sqrt] = "sqrt($0)",
    [GLSLstd450InverseSqrt] = "inversesqrt($0)",
    [GLSLstd450Determinant] = "determinant($0)",
    [GLSLstd450MatrixInverse] = "inverse($0)",
    [GLSLstd450Modf] = "modf($0, $1)",
    [GLSLstd450ModfStruct] = "$0 - trunc($0), trunc($0)",
    [GLSLstd450FMin] = "min($0, $1)",
    [GLSLstd450UMin] = "min($u0, $u1)",
    [GLSLstd450SMin] = "min($s0, $s1)",
    [GLSLstd450FMax] = "max($0, $1)",
    [GLSLstd450UMax] = "max($u0, $u1)",
    [GLSLstd450SMax] = "max($s0, $s1)",
    [GLSLstd450FClamp] = "clamp($0, $1, $2)",
    [GLSLstd450UClamp] = "clamp($u0, $u1, $u2)",
    [GLSLstd450SClamp] = "clamp($s0, $s1, $s2)",
    [GLSLstd450FMix] = "mix($0, $1, $2)",
    [GLSLstd450Step] = "step($0, $1)",
    [GLSLstd450SmoothStep] = "smoothstep($0, $1, $2)",
    [GLSLstd450Fma] = "fma($0, $1, $2)",
    [GLSLstd450Frexp] = "frexp($0, $1)",
    [GLSLstd450Ldexp] = "ldexp($0, $s1)",
    [GLSLstd450PackSnorm4x8] = "packSnorm4x8($0)",
    [GLSLstd450PackUnorm4x8] = "packUnorm4x8($0)",
    [GLSLstd450PackSnorm2x16] = "packSnorm2x16($0)",
    [GLSLstd450PackUnorm2x16] = "packUnorm2x16($0)",
    [GLSLstd450PackHalf2x16] = "packHalf2x16($0)",
    [GLSLstd450PackDouble2x32] = "packDouble2x32($u0)",
    [GLSLstd450UnpackSnorm2x16] = "unpackSnorm2x16($u0)",
    [GLSLstd450UnpackUnorm2x16] = "unpackUnorm2x16($u0)",
    [GLSLstd450UnpackHalf2x16] = "unpackHalf2x16($u0)",
    [GLSLstd450UnpackSnorm4x8] = "unpackSnorm4x8($u0)",
    [GLSLstd450UnpackUnorm4x8] = "unpackUnorm4x8($u0)",
    [GLSLstd450UnpackDouble2x32] = "unpackDouble2x32($0)",
    [GLSLstd450Length] = "length($0)",
    [GLSLstd450Distance] = "distance($0, $1)",
    [GLSLstd450Cross] = "cross($0, $1)",
    [GLSLstd450Normalize] = "normalize($0)",
    [GLSLstd450FaceForward] = "faceforward($0, $1, $2)",
    [GLSLstd450Reflect] = "reflect($0, $1)",
    [GLSLstd450Refract] = "refract($0, $1, $2)",
    [GLSLstd450FindILsb] = "findLSB($0)",
    [GLSLstd450FindSMsb] = "findMSB($s0)",
    [GLSLstd450FindUMsb] = "findMSB($u0)",
    [GLSLstd450InterpolateAtCentroid] = "interpolateAtCentroid($0)",
    [GLSLstd450InterpolateAtSample] = "interpolateAtSample($0, $i1)",
    [GLSLstd450InterpolateAtOffset] = "interpolateAtOffset($0, $1)",
    [GLSLstd450NMin] = "mix(min($0, $1), $0, isnan($1))",
    [GLSLstd450NMax] = "mix(max($0, $1), $0, isnan($1))",
    [GLSLstd450NClamp] = "mix(clamp($0, $1, $2), $1, isnan($0))",
};

static const char *convert(spirv_module *m, const spirv_id *value, char conversion) {
    const ir_data_type *data = &value->type->data;
    bool is_wide = ir_kind_is_64_bit(data->kind);
    ir_kind kind = data->kind;
    if (conversion == 'p')
        return value->product ? value->product : value->text;
    if (conversion == 'i')
        return spirv_format(m, "int(%s)", value->text);
    if (tolower(conversion) == 's')
        kind = is_wide ? IR_KIND_INT64 : IR_KIND_INT;
    else if (tolower(conversion) == 'u')
        kind = is_wide ? IR_KIND_UINT64 : IR_KIND_UINT;
    uint32_t rows = isupper(conversion) ? UTIL_MAX(data->rows, 2) : data->rows;
    return spirv_format(m, "%s(%s)", spirv_vector_name(m, kind, rows), value->text);
}

const char *spirv_expand(spirv_module *m, const char *pattern, const spirv_instr *instr, uint32_t first) {
    spirv_text text = {0};
    for (const char *mark; (mark = strchr(pattern, '$')); pattern = mark + 2) {
        spirv_write(m, &text, "%.*s", (int)(mark - pattern), pattern);
        if (mark[1] == 'n') {
            spirv_write(m, &text, "%u", spirv_operand(m, instr, first));
        } else if (isdigit(mark[1])) {
            spirv_write(m, &text, "%s", spirv_value_at(m, instr, first + mark[1] - '0')->text);
        } else {
            spirv_write(m, &text, "%s", convert(m, spirv_value_at(m, instr, first + mark[2] - '0'), mark[1]));
            mark++;
        }
    }
    spirv_write(m, &text, "%s", pattern);
    return text.items;
}

static const char *extract(spirv_module *m, const spirv_instr *instr) {
    const spirv_id *whole = spirv_value_at(m, instr, 2);
    return spirv_select_by_literals(m, whole->type, whole->text, instr, 3);
}

static const char *shuffle(spirv_module *m, const spirv_instr *instr) {
    const spirv_id *first = spirv_value_at(m, instr, 2), *second = spirv_value_at(m, instr, 3);
    spirv_text text = {0};
    for (uint32_t i = 4; i < instr->count; i++) {
        uint32_t index = instr->operands[i] == UINT32_MAX ? 0 : instr->operands[i], rows = first->type->data.rows;
        spirv_write(m, &text, "%s%s[%u]", i > 4 ? ", " : "", index < rows ? first->text : second->text,
                    index < rows ? index : index - rows);
    }
    return spirv_text_of(&text);
}

/* By way of unsigned dwords. */
static const char *bitcast(spirv_module *m, const spirv_type *to, const spirv_id *value) {
    static const char *const to_dwords[IR_KIND_BLOCK + 1] = {
        [IR_KIND_INT] = "uint(",
        [IR_KIND_UINT] = "(",
        [IR_KIND_FLOAT] = "floatBitsToUint(",
        [IR_KIND_DOUBLE] = "unpackDouble2x32(",
        [IR_KIND_INT64] = "unpackInt2x32(",
        [IR_KIND_UINT64] = "unpackUint2x32(",
    };
    const ir_data_type *from = &value->type->data;
    const char *dwords[8] = {0};
    uint32_t per_source = 1 + ir_kind_is_64_bit(from->kind), per_result = 1 + ir_kind_is_64_bit(to->data.kind);
    if (!to_dwords[from->kind] || from->rows * per_source != to->data.rows * per_result)
        spirv_fail(m, "a bitcast is not between numbers of one size");
    for (uint32_t i = 0; i < from->rows * per_source; i++) {
        dwords[i] = spirv_format(m, "uint(%s%s.%c).%c)", to_dwords[from->kind], value->text, "xyzw"[i / per_source],
                                 "xy"[i % per_source]);
    }
    const char *function = to->data.kind == IR_KIND_FLOAT    ? "uintBitsToFloat"
                           : to->data.kind == IR_KIND_DOUBLE ? "packDouble2x32"
                           : per_result == 2                 ? "packUint2x32"
                                                             : "";
    spirv_text text = {0};
    for (size_t i = 0; i < to->data.rows; i++) {
        const char *bits =
            per_result == 1 ? dwords[i] : spirv_format(m, "uvec2(%s, %s)", dwords[2 * i], dwords[2 * i + 1]);
        spirv_write(m, &text, "%s%s(%s)", i ? ", " : "", function, bits);
    }
    return spirv_text_of(&text);
}

static const char *round_to_half(spirv_module *m, const spirv_id *value) {
    spirv_text text = {0};
    for (uint32_t i = 0; i < value->type->data.rows; i++) {
        const char *x = spirv_format(m, "%s.%c", value->text, "xyzw"[i]);
        spirv_write(m, &text, "%sabs(%s) < exp2(-14.0) ? %s * 0.0 : unpackHalf2x16(packHalf2x16(vec2(%s))).x",
                    i ? ", " : "", x, x, x);
    }
    return spirv_text_of(&text);
}

static const char *find_pattern(spirv_module *m, const spirv_instr *instr) {
    switch (instr->op) {
    case SpvOpSelect:
        return spirv_value_at(m, instr, 2)->type->data.rows > 1 ? core[instr->op] : "$0 ? $1 : $2";
    case SpvOpCopyLogical:
        return "$0";
    case SpvOpSubgroupAllKHR:
        return "allInvocations($0)";
    case SpvOpSubgroupAnyKHR:
        return "anyInvocation($0)";
    case SpvOpSubgroupAllEqualKHR:
        return "allInvocationsEqual($0)";
    case SpvOpSubgroupBallotKHR:
        return "unpackUint2x32(ballotARB($0)), 0, 0";
    case SpvOpSubgroupFirstInvocationKHR:
        return "readFirstInvocationARB($0)";
    case SpvOpSubgroupReadInvocationKHR:
        return "readInvocationARB($0, $u1)";
    default:
        if (instr->op >= UTIL_COUNT(core) || !core[instr->op])
            spirv_fail(m, "the instruction with opcode %u is not supported", instr->op);
        return core[instr->op];
    }
}

static const char *call_extended(spirv_module *m, const spirv_instr *instr) {
    uint32_t number = spirv_operand(m, instr, 3);
    if (instr->operands[2] != m->glsl_instructions || number >= UTIL_COUNT(extended) || !extended[number])
        spirv_fail(m, "extended instruction %u of set %%%u is not supported", number, instr->operands[2]);
    return spirv_expand(m, extended[number], instr, 4);
}

static const char *unconverted(spirv_module *m, const spirv_instr *instr, const spirv_type *type) {
    switch (instr->op) {
    case SpvOpCompositeExtract:
        return extract(m, instr);
    case SpvOpVectorShuffle:
        return shuffle(m, instr);
    case SpvOpBitcast:
        return bitcast(m, type, spirv_value_at(m, instr, 2));
    case SpvOpQuantizeToF16:
        return round_to_half(m, spirv_value_at(m, instr, 2));
    case SpvOpExtInst:
        return call_extended(m, instr);
    default:
        if (instr->op >= SpvOpAtomicLoad && instr->op <= SpvOpAtomicXor)
            return spirv_atomic(m, instr);
        if (instr->op >= SpvOpImageSampleImplicitLod && instr->op <= SpvOpImageQuerySamples)
            return spirv_image_expression(m, instr);
        return spirv_expand(m, find_pattern(m, instr), instr, 2);
    }
}

const char *spirv_expression(spirv_module *m, const spirv_instr *instr) {
    const spirv_type *type = spirv_type_at(m, instr, 0);
    if (instr->op == SpvOpCompositeConstruct)
        return spirv_construct(m, type, instr, 2);
    const char *text = unconverted(m, instr, type);
    bool is_constructed = spirv_is_basic(type) || instr->op == SpvOpExtInst;
    return spirv_format(m, "%s(%s)", is_constructed ? spirv_type_name(m, type) : "", text);
}
