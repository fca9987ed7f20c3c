/* jit/x86_64/select_scalar.c: uniform integers, branches and calls. */
#include "jit/x86_64/instructions.h"

static jit_reg emit(jit_program *p, x86_op op, bool is_wide, jit_reg a, jit_reg b) {
    jit_instr *instr = jit_emit(p, op, a, b);
    instr->is_wide = is_wide;
    return jit_add_result(p, instr, JIT_SCALAR);
}

/* For a comparison, when it holds; for a minimum or maximum, when the first source is the answer. */
static const uint8_t conditions[IR_OP_COUNT] = {
    [IR_IEQ] = X86_EQUAL, [IR_INE] = X86_NOT_EQUAL,     [IR_ULT] = X86_BELOW,  [IR_ULE] = X86_BELOW_OR_EQUAL,
    [IR_SLT] = X86_LESS,  [IR_SLE] = X86_LESS_OR_EQUAL, [IR_UMIN] = X86_BELOW, [IR_UMAX] = X86_ABOVE,
    [IR_SMIN] = X86_LESS, [IR_SMAX] = X86_GREATER,
};

jit_reg jit_select_scalar_op(jit_program *p, ir_operation operation, const jit_reg sources[3]) {
    static const uint8_t direct[IR_OP_COUNT] = {
        [IR_IADD] = X86_ADD,
        [IR_ISUB] = X86_SUB,
        [IR_IMUL] = X86_IMUL,
        [IR_IAND] = X86_AND,
        [IR_IOR] = X86_OR,
        [IR_IXOR] = X86_XOR,
        [IR_SHL] = X86_SHL,
        [IR_USHR] = X86_SHR,
        [IR_SSHR] = X86_SAR,
        [IR_BIT_COUNT] = X86_POPCNT,
        [IR_FIND_LSB] = X86_FIND_LSB,
        [IR_SIGN_EXTEND] = X86_SIGN_EXTEND,
        [IR_TRUNCATE] = X86_TRUNCATE,
        [IR_SELECT] = X86_SELECT,
    };
    ir_op op = operation.op;
    bool is_wide = ir_type_is_wide(operation.source_type);
    if (op == IR_BITCAST || op == IR_ZERO_EXTEND)
        return sources[0];
    if (op == IR_UMUL_HIGH && !is_wide) {
        jit_reg product = emit(p, X86_IMUL, true, sources[0], sources[1]);
        return emit(p, X86_SHR, true, product, jit_scalar_constant(p, 32));
    }
    if (!direct[op] && !conditions[op])
        return 0;
    x86_op chosen = direct[op] ? direct[op] : ir_ops[op].result_type == IR_BOOL ? X86_COMPARE : X86_PICK;
    jit_instr *instr = jit_emit(p, chosen, sources[0], ir_ops[op].source_count > 1 ? sources[1] : 0);
    instr->sources[2] = sources[2];
    instr->immediate = conditions[op];
    instr->is_wide = is_wide;
    return jit_add_result(p, instr, JIT_SCALAR);
}

void jit_select_jump_if(jit_program *p, ir_operation comparison, const jit_reg sources[2], bool outcome, jit_label to) {
    jit_instr *branch = jit_emit(p, X86_BRANCH, sources[0], sources[1]);
    branch->immediate = conditions[comparison.op] ^ !outcome;
    branch->is_wide = ir_type_is_wide(comparison.source_type);
    branch->label = to;
}

void jit_select_jump_if_any(jit_program *p, jit_reg mask, bool outcome, jit_label to) {
    jit_instr *branch = jit_emit(p, X86_BRANCH_ON_MASK, mask, 0);
    branch->immediate = outcome ? X86_NOT_EQUAL : X86_EQUAL;
    branch->label = to;
}

jit_reg jit_select_mask_bits(jit_program *p, jit_reg mask) {
    return emit(p, X86_MOVMSKPS, false, mask, 0);
}

jit_vector jit_select_broadcast(jit_program *p, ir_type type, jit_reg scalar) {
    bool is_wide = ir_type_is_wide(type);
    jit_reg first = x86_unary(p, is_wide ? X86_MOVQ_FROM_SCALAR : X86_MOVD_FROM_SCALAR, scalar, 0);
    jit_reg all = x86_unary(p, is_wide ? X86_PBROADCASTQ : X86_PBROADCASTD, first, 0);
    return (jit_vector){all, is_wide ? all : 0};
}

jit_reg jit_select_first_lane(jit_program *p, ir_type type, jit_vector vector) {
    return emit(p, ir_type_is_wide(type) ? X86_MOVQ_TO_SCALAR : X86_MOVD_TO_SCALAR, false, vector.low, 0);
}

jit_reg jit_select_frame_address(jit_program *p, int32_t offset) {
    return jit_emit_address(p, X86_FRAME_ADDRESS, offset);
}

jit_reg jit_select_data_address(jit_program *p, jit_reg data) {
    return jit_emit_address(p, X86_DATA_ADDRESS, (int32_t)p->regs.items[data].constant - 1);
}

void jit_select_call(jit_program *p, const jit_reg pointers[4]) {
    jit_instr *call = jit_emit(p, X86_CALL, pointers[1], pointers[2]);
    call->sources[2] = pointers[3];
    call->sources[JIT_BASE] = pointers[0];
}

void jit_select_suspend(jit_program *p) {
    jit_emit(p, X86_SUSPEND, 0, 0);
}
