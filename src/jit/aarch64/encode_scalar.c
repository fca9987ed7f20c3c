/* jit/aarch64/encode_scalar.c: arithmetic and comparisons on general registers. */
#include "jit/aarch64/words.h"

enum { IMMEDIATE_LIMIT = 4096, WIDE_BITFIELD = 1 << 22 };

static uint32_t width_bit(const jit_instr *instr) {
    return instr->is_wide ? A64_WIDE : 0;
}

static uint32_t in_register(jit_assembler *a, jit_place place, uint32_t spare) {
    if (place.kind == JIT_IN_REGISTER)
        return place.at;
    jit_encode_move(a, a64_register(spare), place);
    return spare;
}

/* The fields of a bitfield move or a logical immediate. */
static uint32_t bit_fields(const jit_instr *instr, uint32_t rotation, uint32_t last_bit) {
    return (instr->is_wide ? WIDE_BITFIELD : 0) | rotation % (instr->is_wide ? 64 : 32) << 16 | last_bit << 10;
}

/* Of the patterns that logical instructions can hold, we use only a single run of ones. */
static uint32_t with_run_of_ones(const jit_instr *instr, uint32_t word, uint64_t bits) {
    uint32_t width = instr->is_wide ? 64 : 32, count = __builtin_popcountll(bits);
    if (count == 0 || count == width || !util_is_pow2((bits >> __builtin_ctzll(bits)) + 1))
        return 0;
    return word | bit_fields(instr, width - __builtin_ctzll(bits), count - 1);
}

/* The instruction with its second source as part of it, or zero if that does not fit. */
static uint32_t with_immediate(const jit_instr *instr, uint64_t bits) {
    enum { ADD = 0x11000000, SUB = 0x51000000, AND = 0x12000000, ORR = 0x32000000, EOR = 0x52000000 };
    enum { SBFM = 0x13000000, UBFM = 0x53000000 };
    uint32_t width = instr->is_wide ? 64 : 32, count = bits % width;
    switch (instr->op) {
    case A64_SCALAR_ADD:
    case A64_SCALAR_SUB:
        return bits < IMMEDIATE_LIMIT ? (instr->op == A64_SCALAR_ADD ? ADD : SUB) | (uint32_t)bits << 10 : 0;
    case A64_SCALAR_AND:
        return with_run_of_ones(instr, AND, bits);
    case A64_SCALAR_ORR:
        return with_run_of_ones(instr, ORR, bits);
    case A64_SCALAR_EOR:
        return with_run_of_ones(instr, EOR, bits);
    case A64_SCALAR_LSL:
        return UBFM | bit_fields(instr, width - count, width - 1 - count);
    case A64_SCALAR_LSR:
        return UBFM | bit_fields(instr, count, width - 1);
    case A64_SCALAR_ASR:
        return SBFM | bit_fields(instr, count, width - 1);
    default:
        return 0;
    }
}

static bool match_constant(const jit_assembler *a, const jit_instr *instr, jit_place place, uint64_t *bits) {
    if (place.kind != JIT_IN_CONSTANTS)
        return false;
    *bits = a64_constant_bits(a, place) & (instr->is_wide ? UINT64_MAX : UINT32_MAX);
    return true;
}

static void encode_arithmetic(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    static const uint32_t words[] = {
        [A64_SCALAR_ADD] = A64_WORD_ADD, [A64_SCALAR_SUB] = A64_WORD_SUB, [A64_SCALAR_AND] = 0x0a000000,
        [A64_SCALAR_ORR] = A64_WORD_ORR, [A64_SCALAR_EOR] = 0x4a000000,   [A64_SCALAR_MUL] = 0x1b007c00,
        [A64_SCALAR_LSL] = 0x1ac02000,   [A64_SCALAR_LSR] = 0x1ac02400,   [A64_SCALAR_ASR] = 0x1ac02800,
    };
    uint32_t x = in_register(a, operands->sources[0], A64_SPARE);
    uint64_t bits;
    uint32_t word = match_constant(a, instr, operands->sources[1], &bits) ? with_immediate(instr, bits) : 0;
    uint32_t y = word ? 0 : in_register(a, operands->sources[1], A64_LINK);
    a64_put_registers(a, (word ? word : words[instr->op]) | width_bit(instr), operands->result.at, x, y);
}

static void put_comparison(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    enum { COMPARE = 0x6b00001f };
    uint32_t x = in_register(a, operands->sources[0], A64_SPARE);
    uint64_t bits;
    if (match_constant(a, instr, operands->sources[1], &bits) && bits < IMMEDIATE_LIMIT)
        a64_put_registers(a, A64_WORD_COMPARE_IMMEDIATE | width_bit(instr) | (uint32_t)bits << 10, 0, x, 0);
    else
        a64_put_registers(a, COMPARE | width_bit(instr), 0, x, in_register(a, operands->sources[1], A64_LINK));
}

static void encode_branch(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    enum { IF_ZERO = 0x34000000, IF_NOT_ZERO = 0x35000000 };
    a64_condition condition = instr->immediate;
    uint64_t bits;
    if ((condition == A64_EQ || condition == A64_NE) && match_constant(a, instr, operands->sources[1], &bits) &&
        !bits) {
        uint32_t x = in_register(a, operands->sources[0], A64_SPARE);
        a64_put_branch(a, (condition == A64_EQ ? IF_ZERO : IF_NOT_ZERO) | width_bit(instr) | x);
        return;
    }
    put_comparison(a, instr, operands);
    a64_put_branch(a, A64_WORD_BRANCH_IF | condition);
}

void a64_encode_scalar(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    enum { RBIT = 0x5ac00000, CLZ = 0x5ac01000, CSINV = 0x5a800000, SXTW = 0x13407c00 };
    uint32_t result = operands->result.at, x = operands->sources[0].at, y = operands->sources[1].at;
    uint32_t wide = width_bit(instr);
    switch (instr->op) {
    case A64_FIND_LSB:
        a64_put_registers(a, A64_WORD_COMPARE_IMMEDIATE | wide, 0, x, 0);
        a64_put_registers(a, RBIT | wide, result, x, 0);
        a64_put_registers(a, CLZ | wide, result, result, 0);
        a64_put_registers(a, CSINV | wide | A64_NE << 12, result, result, A64_ZERO);
        break;
    case A64_SIGN_EXTEND:
        a64_put_registers(a, SXTW | A64_WIDE, result, x, 0);
        break;
    case A64_TRUNCATE:
        a64_put_registers(a, A64_WORD_ORR, result, A64_ZERO, x);
        break;
    case A64_COMPARE:
        put_comparison(a, instr, operands);
        a64_put_registers(a, CSINV | (instr->immediate ^ 1) << 12, result, A64_ZERO, A64_ZERO);
        break;
    case A64_PICK:
        put_comparison(a, instr, operands);
        a64_put_registers(a, A64_WORD_CSEL | A64_WIDE | instr->immediate << 12, result, x, y);
        break;
    case A64_SELECT:
        a64_put_registers(a, A64_WORD_COMPARE_IMMEDIATE, 0, operands->sources[2].at, 0);
        a64_put_registers(a, A64_WORD_CSEL | A64_WIDE | A64_NE << 12, result, x, y);
        break;
    case A64_FRAME_ADDRESS:
        a64_put_sum(a, result, A64_FRAME, instr->displacement);
        break;
    case A64_DATA_ADDRESS:
        a64_put_constant_address(a, result, instr->displacement);
        break;
    case A64_BRANCH:
        encode_branch(a, instr, operands);
        break;
    default:
        encode_arithmetic(a, instr, operands);
    }
}
