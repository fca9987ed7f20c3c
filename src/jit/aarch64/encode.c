/* jit/aarch64/encode.c: vector instructions to words, and the way to the other parts of the encoder. */
#include "jit/aarch64/words.h"

typedef struct {
    a64_form form;
    uint32_t word;
} vector_encoding;

#define AS_ENCODING(name, mnemonic, form, word, latency) [A64_##name] = {A64_FORM_##form, word},
static const vector_encoding encodings[] = {A64_VECTOR_LIST(AS_ENCODING)};

#define VECTOR_AS_INFO(name, mnemonic, form, word, latency) [A64_##name] = {0, 0, latency},
#define SEQUENCE_AS_INFO(name, memory_sources, flags, latency) [A64_##name] = {flags, memory_sources, latency},
const jit_op_info jit_target_ops[] = {A64_VECTOR_LIST(VECTOR_AS_INFO) A64_SEQUENCE_LIST(SEQUENCE_AS_INFO)};

bool jit_target_is_supported(void) {
    return true;
}

static uint32_t size_fields(a64_form form, const jit_instr *instr) {
    enum { QUADWORD = 1 << 30 };
    a64_size size = a64_size_of(instr);
    switch (form) {
    case A64_FORM_INTEGER:
        return size << 22;
    case A64_FORM_FLOAT:
        return (size == A64_64) << 22;
    case A64_FORM_SHIFT_LEFT:
        return ((8 << size) + instr->displacement) << 16;
    case A64_FORM_SHIFT_RIGHT:
        return ((16 << size) - instr->displacement) << 16;
    case A64_FORM_ELEMENT:
        return (2 * a64_index_of(instr) + 1) << size << 16 | (size == A64_64 ? QUADWORD : 0);
    default:
        return 0;
    }
}

/* The sum replaces the addend. A variable that is also a factor has to wait for it. */
static void encode_fused(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    enum { FMLA = 0x4e20cc00, FMLS = 0x4ea0cc00 };
    jit_place addend = operands->sources[0], result = operands->result;
    int32_t x = operands->sources[1].at, y = operands->sources[2].at;
    bool is_in_place = addend.kind == JIT_IN_REGISTER && addend.at == result.at;
    jit_place sum = !is_in_place && (result.at == x || result.at == y) ? a64_register(A64_SPARE_VECTOR) : result;
    jit_encode_move(a, sum, addend);
    a64_put_registers(a, (instr->op == A64_FMLA ? FMLA : FMLS) | size_fields(A64_FORM_FLOAT, instr), sum.at, x, y);
    jit_encode_move(a, result, sum);
}

/* There is an instruction for overwriting each of the three sources. */
static void encode_blend(jit_assembler *a, const jit_operands *operands) {
    enum { BSL = 0x6e601c00, BIT = 0x6ea01c00, BIF = 0x6ee01c00 };
    int32_t result = operands->result.at;
    int32_t if_set = operands->sources[0].at, if_clear = operands->sources[1].at, mask = operands->sources[2].at;
    if (result == if_clear) {
        a64_put_registers(a, BIT, result, if_set, mask);
    } else if (result == if_set) {
        a64_put_registers(a, BIF, result, if_clear, mask);
    } else {
        jit_encode_move(a, operands->result, operands->sources[2]);
        a64_put_registers(a, BSL, result, if_set, if_clear);
    }
}

void jit_encode(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    if (instr->op < UTIL_COUNT(encodings)) {
        vector_encoding e = encodings[instr->op];
        uint32_t word = e.word | size_fields(e.form, instr);
        a64_put_registers(a, word, operands->result.at, operands->sources[0].at, operands->sources[1].at);
    } else if (instr->op == A64_FMLA || instr->op == A64_FMLS) {
        encode_fused(a, instr, operands);
    } else if (instr->op == A64_BLEND) {
        encode_blend(a, operands);
    } else if (jit_target_ops[instr->op].flags & (JIT_READS_MEMORY | JIT_WRITES_MEMORY)) {
        a64_encode_access(a, instr, operands);
    } else if (instr->op == A64_CALL) {
        a64_encode_call(a, operands);
    } else if (instr->op == A64_SUSPEND) {
        a64_encode_suspend(a);
    } else {
        a64_encode_scalar(a, instr, operands);
    }
}
