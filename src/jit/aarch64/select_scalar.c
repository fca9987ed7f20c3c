/* jit/aarch64/select_scalar.c: uniform integers, branches and calls. */
#include "jit/aarch64/instructions.h"

/* A comparison holds, and a minimum or maximum is its first source, on the condition. */
static const struct {
    uint8_t op, condition;
} choices[IR_OP_COUNT] = {
    [IR_IADD] = {A64_SCALAR_ADD},     [IR_ISUB] = {A64_SCALAR_SUB},         [IR_IMUL] = {A64_SCALAR_MUL},
    [IR_IAND] = {A64_SCALAR_AND},     [IR_IOR] = {A64_SCALAR_ORR},          [IR_IXOR] = {A64_SCALAR_EOR},
    [IR_SHL] = {A64_SCALAR_LSL},      [IR_USHR] = {A64_SCALAR_LSR},         [IR_SSHR] = {A64_SCALAR_ASR},
    [IR_FIND_LSB] = {A64_FIND_LSB},   [IR_SIGN_EXTEND] = {A64_SIGN_EXTEND}, [IR_TRUNCATE] = {A64_TRUNCATE},
    [IR_SELECT] = {A64_SELECT},       [IR_IEQ] = {A64_COMPARE, A64_EQ},     [IR_INE] = {A64_COMPARE, A64_NE},
    [IR_ULT] = {A64_COMPARE, A64_LO}, [IR_ULE] = {A64_COMPARE, A64_LS},     [IR_SLT] = {A64_COMPARE, A64_LT},
    [IR_SLE] = {A64_COMPARE, A64_LE}, [IR_UMIN] = {A64_PICK, A64_LO},       [IR_UMAX] = {A64_PICK, A64_HI},
    [IR_SMIN] = {A64_PICK, A64_LT},   [IR_SMAX] = {A64_PICK, A64_GT},
};

jit_reg jit_select_scalar_op(jit_program *p, ir_operation operation, const jit_reg sources[3]) {
    ir_op op = operation.op;
    bool is_wide = ir_type_is_wide(operation.source_type);
    if (op == IR_BITCAST || op == IR_ZERO_EXTEND)
        return sources[0];
    if (op == IR_UMUL_HIGH && !is_wide) {
        jit_reg product = jit_select_scalar_op(p, (ir_operation){IR_IMUL, IR_I64}, sources);
        return jit_select_scalar_op(p, (ir_operation){IR_USHR, IR_I64},
                                    (jit_reg[3]){product, jit_scalar_constant(p, 32)});
    }
    if (!choices[op].op)
        return 0;
    jit_instr *instr = jit_emit(p, choices[op].op, 0, 0);
    memcpy(instr->sources, sources, ir_ops[op].source_count * sizeof *sources);
    instr->immediate = choices[op].condition;
    instr->is_wide = is_wide;
    return jit_add_result(p, instr, JIT_SCALAR);
}

void jit_select_jump_if(jit_program *p, ir_operation comparison, const jit_reg sources[2], bool outcome, jit_label to) {
    jit_instr *branch = jit_emit(p, A64_BRANCH, sources[0], sources[1]);
    branch->immediate = choices[comparison.op].condition ^ !outcome;
    branch->is_wide = ir_type_is_wide(comparison.source_type);
    branch->label = to;
}

void jit_select_jump_if_any(jit_program *p, jit_reg mask, bool outcome, jit_label to) {
    jit_reg pairs = a64_unary(p, A64_UMOV, A64_64, a64_binary(p, A64_UMAXP, A64_32, mask, mask));
    jit_select_jump_if(p, (ir_operation){IR_INE, IR_I64}, (jit_reg[]){pairs, jit_scalar_constant(p, 0)}, outcome, to);
}

jit_reg jit_select_mask_bits(jit_program *p, jit_reg mask) {
    jit_reg bits = a64_binary(p, A64_AND, A64_8, mask, jit_vector_constant(p, (const uint32_t[]){1, 2, 4, 8}));
    return a64_unary(p, A64_UMOV, A64_32, a64_unary(p, A64_ADDV, A64_32, bits));
}

jit_vector jit_select_broadcast(jit_program *p, ir_type type, jit_reg scalar) {
    bool is_wide = ir_type_is_wide(type);
    jit_reg all = a64_unary(p, A64_DUP_SCALAR, is_wide ? A64_64 : A64_32, scalar);
    return (jit_vector){all, is_wide ? all : 0};
}

jit_reg jit_select_first_lane(jit_program *p, ir_type type, jit_vector vector) {
    return a64_unary(p, A64_UMOV, ir_type_is_wide(type) ? A64_64 : A64_32, vector.low);
}

jit_reg jit_select_frame_address(jit_program *p, int32_t offset) {
    return jit_emit_address(p, A64_FRAME_ADDRESS, offset);
}

jit_reg jit_select_data_address(jit_program *p, jit_reg data) {
    return jit_emit_address(p, A64_DATA_ADDRESS, (int32_t)p->regs.items[data].constant - 1);
}

void jit_select_call(jit_program *p, const jit_reg pointers[4]) {
    memcpy(jit_emit(p, A64_CALL, 0, 0)->sources, pointers, 4 * sizeof *pointers);
}

void jit_select_suspend(jit_program *p) {
    jit_emit(p, A64_SUSPEND, 0, 0);
}
