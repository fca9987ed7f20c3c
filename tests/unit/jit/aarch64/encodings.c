/* Instructions as Capstone reads them back. */
#include "jit/aarch64/words.h"
#include "support/test.h"

#include <capstone/capstone.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t words[64];

static jit_assembler make_assembler(void) {
    return (jit_assembler){.bytes = (uint8_t *)words, .next = (uint8_t *)words, .end = (uint8_t *)words + sizeof words};
}

/* One instruction after another, with "; " between. */
static const char *disassemble(const jit_assembler *a) {
    static char text[2048];
    csh capstone;
    cs_insn *instructions;
    assert_int_equal(cs_open(CS_ARCH_ARM64, CS_MODE_ARM, &capstone), CS_ERR_OK);
    size_t count = cs_disasm(capstone, a->bytes, jit_assembler_size(a), 0, 0, &instructions), length = 0;
    assert_int_equal(4 * count, jit_assembler_size(a));
    for (const cs_insn *i = instructions; i < instructions + count; i++)
        length += snprintf(text + length, sizeof text - length, "%s%s%s%s", length ? "; " : "", i->mnemonic,
                           *i->op_str ? " " : "", i->op_str);
    cs_free(instructions, count);
    cs_close(&capstone);
    return text;
}

static const char *encode(jit_instr instr, jit_operands operands) {
    jit_assembler a = make_assembler();
    jit_encode(&a, &instr, &operands);
    return disassemble(&a);
}

static jit_place x(uint32_t number) {
    return a64_register(number);
}

static jit_place v(uint32_t number) {
    return a64_register(JIT_FIRST_VECTOR_REGISTER + number);
}

typedef struct {
    a64_op op;
    const char *mnemonic;
} row;

#define AS_ROW(name, mnemonic, ...) {A64_##name, #mnemonic},
static const row rows[] = {A64_VECTOR_LIST(AS_ROW)};

TEST(vector_instructions_decode_as_what_was_asked_for) {
    uint64_t seed = 1;
    for (const row *r = rows; r < rows + UTIL_COUNT(rows); r++) {
        uint32_t result = test_random(&seed) % 31, source = 1 + test_random(&seed) % 30;
        jit_instr instr = {r->op, A64_32, .displacement = 1};
        char mnemonic[16], first[16], second[16];
        const char *text = encode(instr, (jit_operands){v(result), {v(source)}});
        assert_int_equal(sscanf(text, "%15s %15s {%15s", mnemonic, first, second) == 3 ||
                             sscanf(text, "%15s %15s %15s", mnemonic, first, second) == 3,
                         true);
        assert_string_equal(mnemonic, r->op == A64_UMOV ? "mov" : r->mnemonic);
        assert_int_equal(strtol(first + 1, NULL, 10), result);
        assert_int_equal(strtol(second + 1, NULL, 10), source);
    }
}

static const char *load(a64_size size, jit_place result, jit_place index, int32_t displacement) {
    jit_instr instr = {A64_LOAD, size, .displacement = displacement, .result = 1};
    return encode(instr, (jit_operands){result, {[JIT_BASE] = x(1), [JIT_INDEX] = index}});
}

TEST(every_displacement_is_reached) {
    const jit_place none = {0};
    assert_string_equal(load(A64_128, v(3), x(2), 0), "ldr q3, [x1, x2]");
    assert_string_equal(load(A64_128, v(3), none, 0xfff0), "ldr q3, [x1, #0xfff0]");
    assert_string_equal(load(A64_128, v(3), none, 0x10000), "add x16, x1, #0x10, lsl #12; ldr q3, [x16]");
    assert_string_equal(load(A64_32, x(3), none, -0x100), "ldur w3, [x1, #-0x100]");
    assert_string_equal(load(A64_16, x(3), none, 0x101), "add x16, x1, #0x101; ldrh w3, [x16]");
    assert_string_equal(load(A64_64, v(3), x(2), -0x12345),
                        "add x16, x1, x2; sub x16, x16, #0x12, lsl #12; sub x16, x16, #0x345; ldr d3, [x16]");
    assert_string_equal(load(A64_8, x(3), none, 0x12345678),
                        "movz x17, #0x5678; movk x17, #0x1234, lsl #16; add x16, x1, x17; ldrb w3, [x16]");
}

static const char *branch(jit_instr instr, uint32_t destination) {
    jit_assembler a = make_assembler();
    jit_encode(&a, &instr, &(jit_operands){.sources = {x(1), x(2)}});
    jit_encode_patch(&a, jit_assembler_size(&a), destination);
    return disassemble(&a);
}

TEST(a_branch_beyond_its_reach_goes_by_way_of_a_jump) {
    jit_instr if_less = {A64_BRANCH, A64_LT};
    assert_string_equal(branch(if_less, 0x100000), "cmp w1, w2; b.lt #0x100000; nop");
    assert_string_equal(branch(if_less, 0x100004), "cmp w1, w2; b.ge #0xc; b #0x100004");
}

TEST(a_constant_beyond_the_reach_of_a_literal_is_addressed) {
    util_arena arena = {0};
    jit_program p;
    jit_program_init(&p, &arena, 16);
    jit_splat32(&p, 1);
    const char *expected[] = {"ldr q3, #0xfffffffffff00000",
                              "adr x16, #0; sub x16, x16, #0x100, lsl #12; sub x16, x16, #0x10; ldr q3, [x16]"};
    for (uint32_t is_far = 0; is_far < 2; is_far++) {
        jit_assembler a = make_assembler();
        a.program = &p;
        a.constant_distances = (uint32_t[]){0x100000 + 16 * is_far};
        jit_encode_move(&a, v(3), (jit_place){JIT_IN_CONSTANTS, JIT_VECTOR, 0});
        assert_string_equal(disassemble(&a), expected[is_far]);
    }
    util_arena_free(&arena);
}

TEST(returning_restores_what_the_caller_keeps) {
    jit_assembler a = make_assembler();
    jit_encode_return(&a);
    assert_string_equal(disassemble(&a),
                        "mov sp, x29; ldp x29, x30, [sp]; ldp x19, x20, [sp, #0x10]; ldp x21, x22, [sp, #0x20]; "
                        "ldp x23, x24, [sp, #0x30]; ldp x25, x26, [sp, #0x40]; ldp x27, x28, [sp, #0x50]; "
                        "ldp d8, d9, [sp, #0x60]; ldp d10, d11, [sp, #0x70]; ldp d12, d13, [sp, #0x80]; "
                        "ldp d14, d15, [sp, #0x90]; add sp, sp, #0xa0; movz x0, #0; ret");
}
