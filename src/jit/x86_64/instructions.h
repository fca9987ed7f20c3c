/* jit/x86_64/instructions.h: the instructions that selection can choose, with their encodings (Intel SDM volume 2). */
#pragma once

#include "jit/select.h"

/* How an instruction's result r and sources a, b and c fill the fields reg, vvvv and r/m. */
#define X86_FORM_LIST(X)        /* name, sources that may be in memory, jit_op_flag bits */ \
    X(BINARY, 2, 0)             /* r, a, b */ \
    X(COMMUTING, 3, 0)          /* the same, either way round */ \
    X(BINARY_WITH_BYTE, 2, 0)   /* r, a, b, immediate */ \
    X(COMPARING, 3, 0)          /* the same, either way round, with the predicate mirrored */ \
    X(BLENDING, 2, 0)           /* r, a, b, c */ \
    X(FUSED, 7, JIT_OVERWRITES) /* a * b + c, by whichever of three opcodes suits the registers */ \
    X(UNARY, 1, 0)              /* r, a */ \
    X(UNARY_WITH_BYTE, 1, 0)    /* r, a, immediate */ \
    X(FROM_REGISTER, 0, 0)      /* r, a */ \
    X(TO_RM, 0, 0)              /* r/m is r, and reg is a */ \
    X(TO_RM_WITH_BYTE, 0, 0) \
    X(SHIFT_RIGHT, 0, 0) /* vvvv is r, r/m is a, and reg tells the three apart */ \
    X(SHIFT_SIGNED, 0, 0) \
    X(SHIFT_LEFT, 0, 0) \
    X(LOAD, 0, JIT_READS_MEMORY)                /* r, address */ \
    X(LOAD_INTO, 0, JIT_READS_MEMORY)           /* r, a, address */ \
    X(LOAD_INTO_WITH_BYTE, 0, JIT_READS_MEMORY) /* r, a, address, immediate */ \
    X(STORE, 0, JIT_WRITES_MEMORY)              /* address, a */ \
    X(STORE_WITH_BYTE, 0, JIT_WRITES_MEMORY)    /* address, a, immediate */ \
    X(STORE_MASKED, 0, JIT_WRITES_MEMORY)       /* address, b, a */

/* The prefix is NP, 66, F3 or F2 and the map 0F, 0F38 or 0F3A. Latencies are in cycles of Zen 3. */
#define X86_VECTOR_LIST(X) /* name, mnemonic, form, bits, prefix, map, opcode, W, latency */ \
    X(ADDPS, vaddps, COMMUTING, 256, NP, 0F, 0x58, 0, 3) \
    X(ADDPD, vaddpd, COMMUTING, 256, 66, 0F, 0x58, 0, 3) \
    X(SUBPS, vsubps, BINARY, 256, NP, 0F, 0x5c, 0, 3) \
    X(SUBPD, vsubpd, BINARY, 256, 66, 0F, 0x5c, 0, 3) \
    X(MULPS, vmulps, COMMUTING, 256, NP, 0F, 0x59, 0, 3) \
    X(MULPD, vmulpd, COMMUTING, 256, 66, 0F, 0x59, 0, 3) \
    X(DIVPS, vdivps, BINARY, 256, NP, 0F, 0x5e, 0, 11) \
    X(DIVPD, vdivpd, BINARY, 256, 66, 0F, 0x5e, 0, 13) \
    X(MINPS, vminps, BINARY, 256, NP, 0F, 0x5d, 0, 1) \
    X(MINPD, vminpd, BINARY, 256, 66, 0F, 0x5d, 0, 1) \
    X(MAXPS, vmaxps, BINARY, 256, NP, 0F, 0x5f, 0, 1) \
    X(MAXPD, vmaxpd, BINARY, 256, 66, 0F, 0x5f, 0, 1) \
    X(SQRTPS, vsqrtps, UNARY, 256, NP, 0F, 0x51, 0, 14) \
    X(SQRTPD, vsqrtpd, UNARY, 256, 66, 0F, 0x51, 0, 20) \
    X(ROUNDPS, vroundps, UNARY_WITH_BYTE, 256, 66, 0F3A, 0x08, 0, 3) \
    X(ROUNDPD, vroundpd, UNARY_WITH_BYTE, 256, 66, 0F3A, 0x09, 0, 3) \
    X(CMPPS, vcmpps, COMPARING, 256, NP, 0F, 0xc2, 0, 1) \
    X(CMPPD, vcmppd, COMPARING, 256, 66, 0F, 0xc2, 0, 1) \
    X(FMADDPS, vfmadd132ps, FUSED, 256, 66, 0F38, 0x98, 0, 4) \
    X(FMADDPD, vfmadd132pd, FUSED, 256, 66, 0F38, 0x98, 1, 4) \
    X(FMSUBPS, vfmsub132ps, FUSED, 256, 66, 0F38, 0x9a, 0, 4) \
    X(FMSUBPD, vfmsub132pd, FUSED, 256, 66, 0F38, 0x9a, 1, 4) \
    X(FNMADDPS, vfnmadd132ps, FUSED, 256, 66, 0F38, 0x9c, 0, 4) \
    X(FNMADDPD, vfnmadd132pd, FUSED, 256, 66, 0F38, 0x9c, 1, 4) \
    X(FNMSUBPS, vfnmsub132ps, FUSED, 256, 66, 0F38, 0x9e, 0, 4) \
    X(FNMSUBPD, vfnmsub132pd, FUSED, 256, 66, 0F38, 0x9e, 1, 4) \
    X(ANDPS, vandps, COMMUTING, 256, NP, 0F, 0x54, 0, 1) \
    X(ANDNPS, vandnps, BINARY, 256, NP, 0F, 0x55, 0, 1) \
    X(XORPS, vxorps, COMMUTING, 256, NP, 0F, 0x57, 0, 1) \
    X(BLENDVPS, vblendvps, BLENDING, 256, 66, 0F3A, 0x4a, 0, 1) \
    X(BLENDVPS128, vblendvps, BLENDING, 128, 66, 0F3A, 0x4a, 0, 1) \
    X(PAND, vpand, COMMUTING, 256, 66, 0F, 0xdb, 0, 1) \
    X(PANDN, vpandn, BINARY, 256, 66, 0F, 0xdf, 0, 1) \
    X(POR, vpor, COMMUTING, 256, 66, 0F, 0xeb, 0, 1) \
    X(PXOR, vpxor, COMMUTING, 256, 66, 0F, 0xef, 0, 1) \
    X(PADDB, vpaddb, COMMUTING, 256, 66, 0F, 0xfc, 0, 1) \
    X(PADDUSB, vpaddusb, COMMUTING, 256, 66, 0F, 0xdc, 0, 1) \
    X(PADDUSW, vpaddusw, COMMUTING, 256, 66, 0F, 0xdd, 0, 1) \
    X(PADDW, vpaddw, COMMUTING, 256, 66, 0F, 0xfd, 0, 1) \
    X(PADDD, vpaddd, COMMUTING, 256, 66, 0F, 0xfe, 0, 1) \
    X(PADDQ, vpaddq, COMMUTING, 256, 66, 0F, 0xd4, 0, 1) \
    X(PSUBW, vpsubw, BINARY, 256, 66, 0F, 0xf9, 0, 1) \
    X(PSUBD, vpsubd, BINARY, 256, 66, 0F, 0xfa, 0, 1) \
    X(PSUBQ, vpsubq, BINARY, 256, 66, 0F, 0xfb, 0, 1) \
    X(PMULLW, vpmullw, COMMUTING, 256, 66, 0F, 0xd5, 0, 3) \
    X(PMULHUW, vpmulhuw, COMMUTING, 256, 66, 0F, 0xe4, 0, 3) \
    X(PMULHRSW, vpmulhrsw, COMMUTING, 256, 66, 0F38, 0x0b, 0, 3) \
    X(PMADDWD, vpmaddwd, COMMUTING, 256, 66, 0F, 0xf5, 0, 3) \
    X(PMADDUBSW, vpmaddubsw, BINARY, 256, 66, 0F38, 0x04, 0, 3) \
    X(PMULLD, vpmulld, COMMUTING, 256, 66, 0F38, 0x40, 0, 3) \
    X(PMULUDQ, vpmuludq, COMMUTING, 256, 66, 0F, 0xf4, 0, 3) \
    X(PMULDQ, vpmuldq, COMMUTING, 256, 66, 0F38, 0x28, 0, 3) \
    X(PABSD, vpabsd, UNARY, 256, 66, 0F38, 0x1e, 0, 1) \
    X(PMINUD, vpminud, COMMUTING, 256, 66, 0F38, 0x3b, 0, 1) \
    X(PMAXUD, vpmaxud, COMMUTING, 256, 66, 0F38, 0x3f, 0, 1) \
    X(PMINSD, vpminsd, COMMUTING, 256, 66, 0F38, 0x39, 0, 1) \
    X(PMAXSD, vpmaxsd, COMMUTING, 256, 66, 0F38, 0x3d, 0, 1) \
    X(PCMPEQD, vpcmpeqd, COMMUTING, 256, 66, 0F, 0x76, 0, 1) \
    X(PCMPEQQ, vpcmpeqq, COMMUTING, 256, 66, 0F38, 0x29, 0, 1) \
    X(PCMPGTD, vpcmpgtd, BINARY, 256, 66, 0F, 0x66, 0, 1) \
    X(PCMPGTQ, vpcmpgtq, BINARY, 256, 66, 0F38, 0x37, 0, 1) \
    X(PSLLW, vpsllw, SHIFT_LEFT, 256, 66, 0F, 0x71, 0, 1) \
    X(PSRLW, vpsrlw, SHIFT_RIGHT, 256, 66, 0F, 0x71, 0, 1) \
    X(PSRAW, vpsraw, SHIFT_SIGNED, 256, 66, 0F, 0x71, 0, 1) \
    X(PSLLD, vpslld, SHIFT_LEFT, 256, 66, 0F, 0x72, 0, 1) \
    X(PSRLD, vpsrld, SHIFT_RIGHT, 256, 66, 0F, 0x72, 0, 1) \
    X(PSRAD, vpsrad, SHIFT_SIGNED, 256, 66, 0F, 0x72, 0, 1) \
    X(PSLLQ, vpsllq, SHIFT_LEFT, 256, 66, 0F, 0x73, 0, 1) \
    X(PSRLQ, vpsrlq, SHIFT_RIGHT, 256, 66, 0F, 0x73, 0, 1) \
    X(PSLLVD, vpsllvd, BINARY, 256, 66, 0F38, 0x47, 0, 1) \
    X(PSRLVD, vpsrlvd, BINARY, 256, 66, 0F38, 0x45, 0, 1) \
    X(PSRAVD, vpsravd, BINARY, 256, 66, 0F38, 0x46, 0, 1) \
    X(PSLLVQ, vpsllvq, BINARY, 256, 66, 0F38, 0x47, 1, 1) \
    X(PSRLVQ, vpsrlvq, BINARY, 256, 66, 0F38, 0x45, 1, 1) \
    X(PSHUFB, vpshufb, BINARY, 256, 66, 0F38, 0x00, 0, 1) \
    X(PSHUFD, vpshufd, UNARY_WITH_BYTE, 256, 66, 0F, 0x70, 0, 1) \
    X(SHUFPS, vshufps, BINARY_WITH_BYTE, 256, NP, 0F, 0xc6, 0, 1) \
    X(PBLENDD, vpblendd, BINARY_WITH_BYTE, 256, 66, 0F3A, 0x02, 0, 1) \
    X(UNPCKLPS, vunpcklps, BINARY, 256, NP, 0F, 0x14, 0, 1) \
    X(UNPCKHPS, vunpckhps, BINARY, 256, NP, 0F, 0x15, 0, 1) \
    X(UNPCKLPD, vunpcklpd, BINARY, 256, 66, 0F, 0x14, 0, 1) \
    X(UNPCKHPD, vunpckhpd, BINARY, 256, 66, 0F, 0x15, 0, 1) \
    X(PERMQ, vpermq, UNARY_WITH_BYTE, 256, 66, 0F3A, 0x00, 1, 5) \
    X(PERM2F128, vperm2f128, BINARY_WITH_BYTE, 256, 66, 0F3A, 0x06, 0, 3) \
    X(INSERTF128, vinsertf128, BINARY_WITH_BYTE, 256, 66, 0F3A, 0x18, 0, 1) \
    X(EXTRACTF128, vextractf128, TO_RM_WITH_BYTE, 256, 66, 0F3A, 0x19, 0, 3) \
    X(PBROADCASTD, vpbroadcastd, UNARY, 256, 66, 0F38, 0x58, 0, 1) \
    X(PBROADCASTQ, vpbroadcastq, UNARY, 256, 66, 0F38, 0x59, 0, 1) \
    X(PMOVZXWD, vpmovzxwd, UNARY, 256, 66, 0F38, 0x33, 0, 5) \
    X(CVTDQ2PS, vcvtdq2ps, UNARY, 256, NP, 0F, 0x5b, 0, 3) \
    X(CVTPS2DQ, vcvtps2dq, UNARY, 256, 66, 0F, 0x5b, 0, 3) \
    X(CVTTPS2DQ, vcvttps2dq, UNARY, 256, F3, 0F, 0x5b, 0, 3) \
    X(CVTPS2PD, vcvtps2pd, UNARY, 256, NP, 0F, 0x5a, 0, 5) \
    X(CVTPD2PS, vcvtpd2ps, UNARY, 256, 66, 0F, 0x5a, 0, 5) \
    X(CVTDQ2PD, vcvtdq2pd, UNARY, 256, F3, 0F, 0xe6, 0, 5) \
    X(CVTTPD2DQ, vcvttpd2dq, UNARY, 256, 66, 0F, 0xe6, 0, 3) \
    X(CVTPH2PS, vcvtph2ps, UNARY, 256, 66, 0F38, 0x13, 0, 5) \
    X(CVTPS2PH, vcvtps2ph, TO_RM_WITH_BYTE, 256, 66, 0F3A, 0x1d, 0, 5) \
    X(MOVMSKPS, vmovmskps, FROM_REGISTER, 256, NP, 0F, 0x50, 0, 3) \
    X(MOVD_FROM_SCALAR, vmovd, FROM_REGISTER, 128, 66, 0F, 0x6e, 0, 3) \
    X(MOVQ_FROM_SCALAR, vmovq, FROM_REGISTER, 128, 66, 0F, 0x6e, 1, 3) \
    X(MOVD_TO_SCALAR, vmovd, TO_RM, 128, 66, 0F, 0x7e, 0, 3) \
    X(MOVQ_TO_SCALAR, vmovq, TO_RM, 128, 66, 0F, 0x7e, 1, 3) \
    X(PEXTRQ, vpextrq, TO_RM_WITH_BYTE, 128, 66, 0F3A, 0x16, 1, 4) \
    X(LOAD_256, vmovups, LOAD, 256, NP, 0F, 0x10, 0, 8) \
    X(LOAD_128, vmovups, LOAD, 128, NP, 0F, 0x10, 0, 8) \
    X(LOAD_64, vmovq, LOAD, 128, F3, 0F, 0x7e, 0, 8) \
    X(LOAD_32, vmovd, LOAD, 128, 66, 0F, 0x6e, 0, 8) \
    X(LOAD_SPLAT_32, vbroadcastss, LOAD, 256, 66, 0F38, 0x18, 0, 8) \
    X(LOAD_SPLAT_64, vbroadcastsd, LOAD, 256, 66, 0F38, 0x19, 0, 8) \
    X(LOAD_EXTENDED_8, vpmovzxbd, LOAD, 256, 66, 0F38, 0x31, 0, 8) \
    X(LOAD_EXTENDED_16, vpmovzxwd, LOAD, 256, 66, 0F38, 0x33, 0, 8) \
    X(LOAD_MASKED, vmaskmovps, LOAD_INTO, 256, 66, 0F38, 0x2c, 0, 8) \
    X(INSERT_8, vpinsrb, LOAD_INTO_WITH_BYTE, 128, 66, 0F3A, 0x20, 0, 2) \
    X(INSERT_16, vpinsrw, LOAD_INTO_WITH_BYTE, 128, 66, 0F, 0xc4, 0, 2) \
    X(INSERT_32, vinsertps, LOAD_INTO_WITH_BYTE, 128, 66, 0F3A, 0x21, 0, 2) \
    X(INSERT_64, vmovhps, LOAD_INTO, 128, NP, 0F, 0x16, 0, 2) \
    X(INSERT_128, vinsertf128, LOAD_INTO_WITH_BYTE, 256, 66, 0F3A, 0x18, 0, 2) \
    X(STORE_256, vmovups, STORE, 256, NP, 0F, 0x11, 0, 1) \
    X(STORE_128, vmovups, STORE, 128, NP, 0F, 0x11, 0, 1) \
    X(STORE_64, vmovlps, STORE, 128, NP, 0F, 0x13, 0, 1) \
    X(STORE_32, vmovd, STORE, 128, 66, 0F, 0x7e, 0, 1) \
    X(STORE_HIGH_64, vmovhps, STORE, 128, NP, 0F, 0x17, 0, 1) \
    X(EXTRACT_8, vpextrb, STORE_WITH_BYTE, 128, 66, 0F3A, 0x14, 0, 1) \
    X(EXTRACT_16, vpextrw, STORE_WITH_BYTE, 128, 66, 0F3A, 0x15, 0, 1) \
    X(EXTRACT_32, vextractps, STORE_WITH_BYTE, 128, 66, 0F3A, 0x17, 0, 1) \
    X(EXTRACT_128, vextractf128, STORE_WITH_BYTE, 256, 66, 0F3A, 0x19, 0, 1) \
    X(STORE_MASKED, vmaskmovps, STORE_MASKED, 256, 66, 0F38, 0x2e, 0, 1)

/* Each is a few instructions on general registers, with rax to spare. `immediate` is a condition code or a size. */
#define X86_SCALAR_LIST(X) /* name, sources that may be in memory, jit_op_flag bits */ \
    X(ADD, 3, JIT_ANY_MEMORY) \
    X(SUB, 3, JIT_ANY_MEMORY) \
    X(AND, 3, JIT_ANY_MEMORY) \
    X(OR, 3, JIT_ANY_MEMORY) \
    X(XOR, 3, JIT_ANY_MEMORY) \
    X(IMUL, 3, JIT_ANY_MEMORY) \
    X(SHL, 3, JIT_ANY_MEMORY) \
    X(SHR, 3, JIT_ANY_MEMORY) \
    X(SAR, 3, JIT_ANY_MEMORY) \
    X(POPCNT, 0, 0) \
    X(FIND_LSB, 0, 0) \
    X(SIGN_EXTEND, 0, 0) \
    X(TRUNCATE, 0, 0) \
    X(COMPARE, 3, JIT_ANY_MEMORY) /* all ones or zero */ \
    X(PICK, 3, JIT_ANY_MEMORY)    /* a if it compares so with b, otherwise b */ \
    X(SELECT, 3, JIT_ANY_MEMORY)  /* a if c is not zero, otherwise b */ \
    X(LOAD_SCALAR, 0, JIT_READS_MEMORY) \
    X(STORE_SCALAR, 0, JIT_WRITES_MEMORY) \
    X(FRAME_ADDRESS, 0, 0) \
    X(DATA_ADDRESS, 0, 0) /* of the constant whose index is the displacement */ \
    X(BRANCH, 3, JIT_ANY_MEMORY | JIT_BRANCHES) \
    X(BRANCH_ON_MASK, 0, JIT_BRANCHES) /* as its sign bits compare with zero */ \
    X(CALL, 0, JIT_CLOBBERS) \
    X(SUSPEND, 0, JIT_CLOBBERS)

#define X86_AS_ID(name, ...) X86_##name,
typedef enum {
    X86_BEFORE_FIRST = JIT_FIRST_TARGET_OP - 1,
    X86_VECTOR_LIST(X86_AS_ID) X86_SCALAR_LIST(X86_AS_ID) X86_OP_COUNT,
} x86_op;

#define X86_AS_FORM(name, ...) X86_FORM_##name,
typedef enum { X86_FORM_LIST(X86_AS_FORM) X86_FORM_NONE } x86_form;

/* Flipping the lowest bit inverts one. */
typedef enum {
    X86_BELOW = 0x2,
    X86_EQUAL = 0x4,
    X86_NOT_EQUAL = 0x5,
    X86_BELOW_OR_EQUAL = 0x6,
    X86_ABOVE = 0x7,
    X86_LESS = 0xc,
    X86_LESS_OR_EQUAL = 0xe,
    X86_GREATER = 0xf,
} x86_condition;

/* The predicates of vcmpps. */
typedef enum {
    X86_FLOAT_EQUAL = 0x00,
    X86_FLOAT_LESS = 0x01,
    X86_FLOAT_LESS_OR_EQUAL = 0x02,
    X86_FLOAT_NOT_EQUAL = 0x04,
    X86_FLOAT_GREATER_OR_EQUAL = 0x0d,
    X86_FLOAT_GREATER = 0x0e,
} x86_predicate;

/* For selection. A 64-bit value has lanes 0, 1, 4 and 5 in its low register and 2, 3, 6 and 7 in its high one, which is
 * what interleaving two registers of 32-bit lanes gives. */
static inline jit_reg x86_with_byte(jit_program *p, x86_op op, jit_reg a, jit_reg b, uint8_t immediate) {
    jit_instr *instr = jit_emit(p, op, a, b);
    instr->immediate = immediate;
    return jit_add_result(p, instr, JIT_VECTOR);
}

static inline jit_reg x86_ternary(jit_program *p, x86_op op, jit_reg a, jit_reg b, jit_reg c) {
    jit_instr *instr = jit_emit(p, op, a, b);
    instr->sources[2] = c;
    return jit_add_result(p, instr, JIT_VECTOR);
}

static inline jit_reg x86_binary(jit_program *p, x86_op op, jit_reg a, jit_reg b) {
    return x86_with_byte(p, op, a, b, 0);
}

static inline jit_reg x86_unary(jit_program *p, x86_op op, jit_reg a, uint8_t immediate) {
    return x86_with_byte(p, op, a, 0, immediate);
}

static inline jit_vector x86_interleave(jit_program *p, jit_reg even, jit_reg odd) {
    jit_reg low = x86_binary(p, X86_UNPCKLPS, even, odd);
    return (jit_vector){low, x86_binary(p, X86_UNPCKHPS, even, odd)};
}

/* The low (0) or high (1) dword of each 64-bit lane. */
static inline jit_reg x86_deinterleave(jit_program *p, jit_vector wide, uint32_t dword) {
    return x86_with_byte(p, X86_SHUFPS, wide.low, wide.high, dword ? IR_QUAD(1, 3, 1, 3) : IR_QUAD(0, 2, 0, 2));
}

/* vpshufb with the same 16 choices in both halves. */
jit_reg x86_shuffle_bytes(jit_program *p, jit_reg x, const uint8_t choices[16]);
