/* jit/aarch64/instructions.h: the instructions that selection can choose, with their encodings (Arm Architecture
 * Reference Manual, C4). All are in ARMv8.0. */
#pragma once

#include "jit/select.h"

/* The logarithm of an element's bytes. */
typedef enum { A64_8, A64_16, A64_32, A64_64, A64_128 } a64_size;

/* An instruction's `immediate` holds its size, and which element it means if it means one. */
static inline uint8_t a64_element(a64_size size, uint32_t index) {
    return (uint8_t)(index << 3 | size);
}

static inline a64_size a64_size_of(const jit_instr *instr) {
    return instr->immediate & 7;
}

static inline uint32_t a64_index_of(const jit_instr *instr) {
    return instr->immediate >> 3;
}

/* Where the size goes. A shift's count is its `displacement`. */
typedef enum {
    A64_FORM_BITWISE,
    A64_FORM_INTEGER,
    A64_FORM_FLOAT,
    A64_FORM_SHIFT_LEFT,
    A64_FORM_SHIFT_RIGHT,
    A64_FORM_ELEMENT,
} a64_form;

/* Each is one word. The size is the smaller of the two where an integer changes width, and the larger where a float
 * does. Latencies are the cycles that Arm gives for Neoverse N1, rounded. */
#define A64_VECTOR_LIST(X) /* name, mnemonic, form, word, latency */ \
    X(AND, and, BITWISE, 0x4e201c00, 2) \
    X(BIC, bic, BITWISE, 0x4e601c00, 2) \
    X(ORR, orr, BITWISE, 0x4ea01c00, 2) \
    X(EOR, eor, BITWISE, 0x6e201c00, 2) \
    X(NOT, mvn, BITWISE, 0x6e205800, 2) \
    X(CNT, cnt, BITWISE, 0x4e205800, 2) \
    X(RBIT, rbit, BITWISE, 0x6e605800, 2) \
    X(REV32, rev32, BITWISE, 0x6e200800, 2) \
    X(TBL, tbl, BITWISE, 0x4e000000, 2) \
    X(ADD, add, INTEGER, 0x4e208400, 2) \
    X(SUB, sub, INTEGER, 0x6e208400, 2) \
    X(MUL, mul, INTEGER, 0x4e209c00, 5) \
    X(UQADD, uqadd, INTEGER, 0x6e200c00, 2) \
    X(SQRDMULH, sqrdmulh, INTEGER, 0x6e20b400, 5) \
    X(SMULL, smull, INTEGER, 0x0e20c000, 4) \
    X(SMULL2, smull2, INTEGER, 0x4e20c000, 4) \
    X(UMULL, umull, INTEGER, 0x2e20c000, 4) \
    X(UMULL2, umull2, INTEGER, 0x6e20c000, 4) \
    X(SMAX, smax, INTEGER, 0x4e206400, 2) \
    X(SMIN, smin, INTEGER, 0x4e206c00, 2) \
    X(UMAX, umax, INTEGER, 0x6e206400, 2) \
    X(UMIN, umin, INTEGER, 0x6e206c00, 2) \
    X(CMEQ, cmeq, INTEGER, 0x6e208c00, 2) \
    X(CMGT, cmgt, INTEGER, 0x4e203400, 2) \
    X(CMGE, cmge, INTEGER, 0x4e203c00, 2) \
    X(CMHI, cmhi, INTEGER, 0x6e203400, 2) \
    X(CMHS, cmhs, INTEGER, 0x6e203c00, 2) \
    X(SSHL, sshl, INTEGER, 0x4e204400, 2) \
    X(USHL, ushl, INTEGER, 0x6e204400, 2) \
    X(ABS, abs, INTEGER, 0x4e20b800, 2) \
    X(NEG, neg, INTEGER, 0x6e20b800, 2) \
    X(CLZ, clz, INTEGER, 0x6e204800, 2) \
    X(ADDP, addp, INTEGER, 0x4e20bc00, 2) \
    X(UMAXP, umaxp, INTEGER, 0x6e20a400, 2) \
    X(UADDLP, uaddlp, INTEGER, 0x6e202800, 2) \
    X(ADDV, addv, INTEGER, 0x4e31b800, 3) \
    X(SQXTN, sqxtn, INTEGER, 0x0e214800, 4) \
    X(UQXTN, uqxtn, INTEGER, 0x2e214800, 4) \
    X(REV64, rev64, INTEGER, 0x4e200800, 2) \
    X(UZP1, uzp1, INTEGER, 0x4e001800, 2) \
    X(UZP2, uzp2, INTEGER, 0x4e005800, 2) \
    X(TRN1, trn1, INTEGER, 0x4e002800, 2) \
    X(TRN2, trn2, INTEGER, 0x4e006800, 2) \
    X(ZIP1, zip1, INTEGER, 0x4e003800, 2) \
    X(ZIP2, zip2, INTEGER, 0x4e007800, 2) \
    X(FADD, fadd, FLOAT, 0x4e20d400, 2) \
    X(FSUB, fsub, FLOAT, 0x4ea0d400, 2) \
    X(FMUL, fmul, FLOAT, 0x6e20dc00, 3) \
    X(FDIV, fdiv, FLOAT, 0x6e20fc00, 10) \
    X(FMAXNM, fmaxnm, FLOAT, 0x4e20c400, 2) \
    X(FMINNM, fminnm, FLOAT, 0x4ea0c400, 2) \
    X(FCMEQ, fcmeq, FLOAT, 0x4e20e400, 2) \
    X(FCMGE, fcmge, FLOAT, 0x6e20e400, 2) \
    X(FCMGT, fcmgt, FLOAT, 0x6ea0e400, 2) \
    X(FACGT, facgt, FLOAT, 0x6ea0ec00, 2) \
    X(FABS, fabs, FLOAT, 0x4ea0f800, 2) \
    X(FNEG, fneg, FLOAT, 0x6ea0f800, 2) \
    X(FSQRT, fsqrt, FLOAT, 0x6ea1f800, 10) \
    X(FRINTN, frintn, FLOAT, 0x4e218800, 4) \
    X(FRINTM, frintm, FLOAT, 0x4e219800, 4) \
    X(FRINTP, frintp, FLOAT, 0x4ea18800, 4) \
    X(FRINTZ, frintz, FLOAT, 0x4ea19800, 4) \
    X(FCVTNS, fcvtns, FLOAT, 0x4e21a800, 4) \
    X(FCVTZS, fcvtzs, FLOAT, 0x4ea1b800, 4) \
    X(FCVTZU, fcvtzu, FLOAT, 0x6ea1b800, 4) \
    X(SCVTF, scvtf, FLOAT, 0x4e21d800, 4) \
    X(UCVTF, ucvtf, FLOAT, 0x6e21d800, 4) \
    X(FCVTN, fcvtn, FLOAT, 0x0e216800, 4) \
    X(FCVTL, fcvtl, FLOAT, 0x0e217800, 4) \
    X(FCVTL2, fcvtl2, FLOAT, 0x4e217800, 4) \
    X(SHL, shl, SHIFT_LEFT, 0x4f005400, 2) \
    X(USHR, ushr, SHIFT_RIGHT, 0x6f000400, 2) \
    X(SSHR, sshr, SHIFT_RIGHT, 0x4f000400, 2) \
    X(DUP, dup, ELEMENT, 0x4e000400, 2) \
    X(DUP_SCALAR, dup, ELEMENT, 0x4e000c00, 3) \
    X(UMOV, umov, ELEMENT, 0x0e003c00, 2)

/* Each is a few words, on sources a, b and c. In an op that compares, `immediate` is a condition. */
#define A64_SEQUENCE_LIST(X)       /* name, sources that may be in memory, jit_op_flag bits, latency */ \
    X(FMLA, 1, JIT_ACCUMULATES, 4) /* a + b * c */ \
    X(FMLS, 1, JIT_ACCUMULATES, 4) \
    X(BLEND, 0, 0, 2)               /* a where c is set, otherwise b */ \
    X(LOAD, 0, JIT_READS_MEMORY, 6) /* to a register of either kind, whose other bits become zero */ \
    X(LOAD_SPLAT, 0, JIT_READS_MEMORY, 7) \
    X(LOAD_ELEMENT, 0, JIT_READS_MEMORY, 2) /* into a */ \
    X(LOAD_MASKED, 0, JIT_READS_MEMORY, 6)  /* the dwords that have a bit in b */ \
    X(STORE, 0, JIT_WRITES_MEMORY, 1) \
    X(STORE_ELEMENT, 0, JIT_WRITES_MEMORY, 1) \
    X(STORE_MASKED, 0, JIT_WRITES_MEMORY, 1) \
    X(SCALAR_ADD, 3, JIT_ANY_MEMORY, 1) \
    X(SCALAR_SUB, 3, JIT_ANY_MEMORY, 1) \
    X(SCALAR_AND, 3, JIT_ANY_MEMORY, 1) \
    X(SCALAR_ORR, 3, JIT_ANY_MEMORY, 1) \
    X(SCALAR_EOR, 3, JIT_ANY_MEMORY, 1) \
    X(SCALAR_MUL, 3, JIT_ANY_MEMORY, 3) \
    X(SCALAR_LSL, 3, JIT_ANY_MEMORY, 1) \
    X(SCALAR_LSR, 3, JIT_ANY_MEMORY, 1) \
    X(SCALAR_ASR, 3, JIT_ANY_MEMORY, 1) \
    X(FIND_LSB, 0, 0, 3) \
    X(SIGN_EXTEND, 0, 0, 1) \
    X(TRUNCATE, 0, 0, 1) \
    X(COMPARE, 3, JIT_ANY_MEMORY, 2) /* all ones or zero */ \
    X(PICK, 0, 0, 2)                 /* a if it compares so with b, otherwise b */ \
    X(SELECT, 0, 0, 2)               /* a if c is not zero, otherwise b */ \
    X(FRAME_ADDRESS, 0, 0, 1) \
    X(DATA_ADDRESS, 0, 0, 1) /* of the constant whose index is the displacement */ \
    X(BRANCH, 3, JIT_ANY_MEMORY | JIT_BRANCHES, 1) \
    X(CALL, 0, JIT_CLOBBERS, 1) \
    X(SUSPEND, 0, JIT_CLOBBERS, 1)

#define A64_AS_ID(name, ...) A64_##name,
typedef enum {
    A64_BEFORE_FIRST = JIT_FIRST_TARGET_OP - 1,
    A64_VECTOR_LIST(A64_AS_ID) A64_SEQUENCE_LIST(A64_AS_ID) A64_OP_COUNT,
} a64_op;

/* Flipping the lowest bit inverts one. */
typedef enum {
    A64_EQ = 0x0,
    A64_NE = 0x1,
    A64_LO = 0x3,
    A64_HI = 0x8,
    A64_LS = 0x9,
    A64_LT = 0xb,
    A64_GT = 0xc,
    A64_LE = 0xd,
} a64_condition;

/* For selection. A 64-bit value has lanes 0 and 1 in its low register, and 2 and 3 in its high one. */
static inline jit_reg a64_binary(jit_program *p, a64_op op, uint8_t size, jit_reg a, jit_reg b) {
    jit_instr *instr = jit_emit(p, op, a, b);
    instr->immediate = size;
    return jit_add_result(p, instr, op == A64_UMOV ? JIT_SCALAR : JIT_VECTOR);
}

static inline jit_reg a64_unary(jit_program *p, a64_op op, uint8_t size, jit_reg a) {
    return a64_binary(p, op, size, a, 0);
}

static inline jit_reg a64_ternary(jit_program *p, a64_op op, a64_size size, const jit_reg sources[3]) {
    jit_reg result = a64_binary(p, op, size, sources[0], sources[1]);
    p->instrs.items[p->instrs.count - 1].sources[2] = sources[2];
    return result;
}

static inline jit_vector a64_interleave(jit_program *p, jit_reg even, jit_reg odd) {
    jit_reg low = a64_binary(p, A64_ZIP1, A64_32, even, odd);
    return (jit_vector){low, a64_binary(p, A64_ZIP2, A64_32, even, odd)};
}

/* The low (0) or high (1) dword of each 64-bit lane. */
static inline jit_reg a64_deinterleave(jit_program *p, jit_vector wide, uint32_t dword) {
    return a64_binary(p, dword ? A64_UZP2 : A64_UZP1, A64_32, wide.low, wide.high);
}

/* The first four elements of `size`, each zero-extended to a dword; and the other way round. */
static inline jit_reg a64_spread(jit_program *p, a64_size size, jit_reg x) {
    for (; size < A64_32; size++)
        x = a64_binary(p, A64_ZIP1, size, x, jit_splat32(p, 0));
    return x;
}

static inline jit_reg a64_pack(jit_program *p, a64_size size, jit_reg x) {
    for (a64_size step = A64_32; step > size; step--)
        x = a64_binary(p, A64_UZP1, step - 1, x, x);
    return x;
}
