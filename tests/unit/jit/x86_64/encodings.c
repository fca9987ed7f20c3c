/* Every vector instruction, with seeded operands, as Zydis reads it back. */
#include "jit/x86_64/instructions.h"
#include "support/test.h"

#include <Zydis/Zydis.h>

typedef struct {
    x86_op op;
    const char *mnemonic;
    x86_form form;
    uint32_t bits;
} row;

#define AS_ROW(name, mnemonic, form, bits, ...) {X86_##name, #mnemonic, X86_FORM_##form, bits},
static const row rows[] = {X86_VECTOR_LIST(AS_ROW)};

typedef struct {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} decoded;

static decoded encode_and_decode(const jit_instr *instr, const jit_operands *operands) {
    uint8_t bytes[256];
    jit_assembler assembler = {.bytes = bytes, .next = bytes, .end = bytes + sizeof bytes};
    jit_encode(&assembler, instr, operands);
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    decoded d;
    assert_true(ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes, sizeof bytes, &d.instruction, d.operands)));
    assert_int_equal(d.instruction.length, jit_assembler_size(&assembler));
    return d;
}

static jit_place random_register(uint64_t *seed) {
    return (jit_place){JIT_IN_REGISTER, JIT_VECTOR, JIT_FIRST_VECTOR_REGISTER + (int32_t)(test_random(seed) % 16)};
}

static jit_place random_scalar(uint64_t *seed) {
    uint32_t number = test_random(seed) % 16;
    return (jit_place){JIT_IN_REGISTER, JIT_SCALAR, JIT_SCALAR_REGISTERS >> number & 1 ? (int32_t)number : 12};
}

static int32_t random_displacement(uint64_t *seed) {
    static const int32_t displacements[] = {0, 4, 127, 128, -128, -129, 0x12345678};
    return displacements[test_random(seed) % UTIL_COUNT(displacements)];
}

static void assert_place(const ZydisDecodedOperand *operand, jit_place place) {
    if (place.kind == JIT_IN_REGISTER) {
        assert_int_equal(operand->type, ZYDIS_OPERAND_TYPE_REGISTER);
        assert_int_equal(ZydisRegisterGetId(operand->reg.value), place.at % 16);
    } else {
        assert_int_equal(operand->mem.base, ZYDIS_REGISTER_RBP);
        assert_int_equal(operand->mem.disp.value, place.at);
    }
}

static uint32_t count_sources(x86_form form) {
    return form == X86_FORM_BLENDING || form == X86_FORM_FUSED ? 3 : form < X86_FORM_BLENDING ? 2 : 1;
}

static decoded check_arithmetic(const row *r, uint64_t *seed) {
    uint32_t count = count_sources(r->form);
    jit_operands operands = {random_register(seed)};
    for (uint32_t i = 0; i < count; i++)
        operands.sources[i] = random_register(seed);
    if (r->form == X86_FORM_FUSED) /* overwriting the first factor, with the second in memory, is the 132 order */
        operands.sources[0] = operands.result;
    uint32_t in_memory = count > 1;
    if (r->form == X86_FORM_FUSED || (jit_target_ops[r->op].memory_sources >> in_memory & 1 && test_random(seed) % 2))
        operands.sources[in_memory] = (jit_place){JIT_IN_FRAME, JIT_VECTOR, random_displacement(seed)};

    decoded d = encode_and_decode(&(jit_instr){r->op, 1}, &operands);
    assert_place(&d.operands[0], operands.result);
    jit_place first = operands.sources[0];
    if (r->form == X86_FORM_COMMUTING && ZydisRegisterGetId(d.operands[1].reg.value) != first.at % 16) {
        operands.sources[0] = operands.sources[1];
        operands.sources[1] = first;
    }
    for (uint32_t i = r->form == X86_FORM_FUSED; i < count; i++)
        assert_place(&d.operands[r->form == X86_FORM_FUSED ? 3 - i : 1 + i], operands.sources[i]);
    return d;
}

static decoded check_access(const row *r, uint64_t *seed) {
    bool is_store = r->form >= X86_FORM_STORE;
    jit_operands operands = {.sources = {[JIT_BASE] = random_scalar(seed)}};
    if (!is_store)
        operands.result = random_register(seed);
    if (r->form != X86_FORM_LOAD)
        operands.sources[0] = random_register(seed);
    if (test_random(seed) % 2)
        operands.sources[JIT_INDEX] = random_scalar(seed);
    jit_instr instr = {r->op, 1, .displacement = random_displacement(seed), .result = !is_store};

    decoded d = encode_and_decode(&instr, &operands);
    const ZydisDecodedOperand *memory = &d.operands[is_store ? 0 : r->form == X86_FORM_LOAD ? 1 : 2];
    assert_int_equal(memory->type, ZYDIS_OPERAND_TYPE_MEMORY);
    assert_int_equal(ZydisRegisterGetId(memory->mem.base), operands.sources[JIT_BASE].at);
    assert_int_equal(ZydisRegisterGetId(memory->mem.index),
                     operands.sources[JIT_INDEX].kind ? operands.sources[JIT_INDEX].at : -1);
    assert_int_equal(memory->mem.disp.value, instr.displacement);
    if (!is_store)
        assert_place(&d.operands[0], operands.result);
    if (r->form != X86_FORM_LOAD)
        assert_place(&d.operands[1], operands.sources[0]);
    return d;
}

TEST(vector_instructions_decode_as_what_was_asked_for) {
    uint64_t seed = 1;
    for (const row *r = rows; r < rows + UTIL_COUNT(rows); r++) {
        for (uint32_t round = 0; round < 100 && r->form != X86_FORM_STORE_MASKED; round++) {
            decoded d = r->form < X86_FORM_LOAD ? check_arithmetic(r, &seed) : check_access(r, &seed);
            assert_string_equal(ZydisMnemonicGetString(d.instruction.mnemonic), r->mnemonic);
            assert_int_equal(d.instruction.avx.vector_length, r->bits);
        }
    }
}
