/* jit/aarch64/words.h: what the parts of the encoder share. */
#pragma once

#include "jit/aarch64/instructions.h"

/* The registers that are never allocated. x18 is the platform's. */
enum {
    A64_SPARE = 16, /* this and the next are free within one jit_instr */
    A64_OTHER_SPARE = 17,
    A64_FRAME = 27,
    A64_SLOTS = 28, /* A64_SLOTS_BYTES below the frame register, since only positive displacements reach far */
    A64_SAVED = 29, /* the frame pointer of the calling convention, at the caller's registers */
    A64_LINK = 30,  /* saved on entry, and so a third spare */
    A64_ZERO = 31,
    A64_STACK = 31,
    A64_SPARE_VECTOR = JIT_FIRST_VECTOR_REGISTER + 31,
};

enum { A64_SLOTS_BYTES = 32 << 10 };

#define A64_WIDE (1u << 31) /* makes an instruction on general registers one of 64 bits */

/* Instructions that more than one part writes. */
enum {
    A64_WORD_ADD = 0x0b000000,
    A64_WORD_SUB = 0x4b000000,
    A64_WORD_ORR = 0x2a000000,
    A64_WORD_CSEL = 0x1a800000,
    A64_WORD_COMPARE_IMMEDIATE = 0x7100001f,
    A64_WORD_BRANCH_IF = 0x54000000,
    A64_WORD_BRANCH = 0x14000000,
    A64_WORD_ADR = 0x10000000,
    A64_WORD_ZERO_VECTOR = 0x6f00e400,
};

static inline void a64_put(jit_assembler *a, uint32_t word) {
    memcpy(a->next, &word, sizeof word);
    a->next += sizeof word;
}

/* With the three register fields filled in, from registers of either kind. */
static inline void a64_put_registers(jit_assembler *a, uint32_t word, uint32_t d, uint32_t n, uint32_t m) {
    a64_put(a, word | m % 32 << 16 | n % 32 << 5 | d % 32);
}

/* The distance field of a conditional branch, a literal load or an adr. */
static inline uint32_t a64_near(int64_t distance_bytes) {
    return (uint32_t)(distance_bytes / 4 & 0x7ffff) << 5;
}

static inline bool a64_is_near(int64_t distance_bytes) {
    return distance_bytes >= -(1 << 20) && distance_bytes < 1 << 20;
}

static inline jit_place a64_register(uint32_t reg) {
    return (jit_place){JIT_IN_REGISTER, reg >= JIT_FIRST_VECTOR_REGISTER, (int32_t)reg};
}

static inline uint64_t a64_constant_bits(const jit_assembler *a, jit_place place) {
    uint64_t bits;
    memcpy(&bits, a->program->constants.items[place.at].bytes, sizeof bits);
    return bits;
}

/* jit/aarch64/encode_memory.c. These leave the flags alone. The first two may use A64_OTHER_SPARE. */
void a64_put_sum(jit_assembler *a, uint32_t to, uint32_t base, int64_t addend);
void a64_put_constant_address(jit_assembler *a, uint32_t to, uint32_t index);
void a64_put_number(jit_assembler *a, uint32_t to, uint64_t bits);
void a64_encode_access(jit_assembler *a, const jit_instr *instr, const jit_operands *operands);

/* jit/aarch64/encode_flow.c. `test` is a conditional branch, with no distance yet. */
void a64_put_branch(jit_assembler *a, uint32_t test);
void a64_encode_call(jit_assembler *a, const jit_operands *operands);
void a64_encode_suspend(jit_assembler *a);

/* jit/aarch64/encode_scalar.c. */
void a64_encode_scalar(jit_assembler *a, const jit_instr *instr, const jit_operands *operands);
