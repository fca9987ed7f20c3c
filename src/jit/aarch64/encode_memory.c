/* jit/aarch64/encode_memory.c: numbers, addresses, loads, stores and moves. */
#include "jit/aarch64/words.h"

enum { LOADS = 1 << 22, WHOLE_MASK = 0xf };

void a64_put_number(jit_assembler *a, uint32_t to, uint64_t bits) {
    enum { MOVN = 0x12800000, MOVZ = 0x52800000, MOVK = 0x72800000 };
    bool is_wide = bits > UINT32_MAX;
    uint64_t inverse = is_wide ? ~bits : ~bits & UINT32_MAX;
    if (inverse <= UINT16_MAX) {
        a64_put(a, MOVN | (is_wide ? A64_WIDE : 0) | (uint32_t)inverse << 5 | to);
        return;
    }
    uint32_t word = MOVZ;
    for (uint32_t half = bits ? __builtin_ctzll(bits) / 16 : 0; half < 4; half++) {
        uint16_t part = (uint16_t)(bits >> 16 * half);
        if (part || word == MOVZ)
            a64_put(a, word | A64_WIDE | half << 21 | (uint32_t)part << 5 | to);
        word = MOVK;
    }
}

/* Either register may be the stack pointer if the addend is below 16 MiB. `base` is not A64_OTHER_SPARE. */
void a64_put_sum(jit_assembler *a, uint32_t to, uint32_t base, int64_t addend) {
    enum { ADD_IMMEDIATE = 0x11000000, SUB_IMMEDIATE = 0x51000000, TIMES_4096 = 1 << 22 };
    uint64_t magnitude = addend < 0 ? -addend : addend;
    if (magnitude >> 24) {
        a64_put_number(a, A64_OTHER_SPARE, magnitude);
        a64_put_registers(a, (addend < 0 ? A64_WORD_SUB : A64_WORD_ADD) | A64_WIDE, to, base, A64_OTHER_SPARE);
        return;
    }
    uint32_t word = (addend < 0 ? SUB_IMMEDIATE : ADD_IMMEDIATE) | A64_WIDE;
    uint32_t high = (uint32_t)magnitude >> 12, low = magnitude & 0xfff;
    if (high)
        a64_put_registers(a, word | TIMES_4096 | high << 10, to, base, 0);
    if (low || !high)
        a64_put_registers(a, word | low << 10, to, high ? to : base, 0);
}

static int64_t distance_to_constant(jit_assembler *a, uint32_t index) {
    return -(int64_t)jit_assembler_place_constant(a, index) - jit_assembler_size(a);
}

void a64_put_constant_address(jit_assembler *a, uint32_t to, uint32_t index) {
    int64_t distance = distance_to_constant(a, index);
    a64_put(a, A64_WORD_ADR | (a64_is_near(distance) ? a64_near(distance) : 0) | to);
    if (!a64_is_near(distance))
        a64_put_sum(a, to, to, distance);
}

typedef struct {
    uint32_t base, index; /* A64_ZERO for no index */
    int32_t displacement;
} address;

static address in_frame(int32_t offset) {
    if (offset < 0)
        return (address){A64_SLOTS, A64_ZERO, offset + A64_SLOTS_BYTES};
    return (address){A64_FRAME, A64_ZERO, offset};
}

/* Each of these two leaves its sum in `spare`, if it needs one. */
static address without_index(jit_assembler *a, address at, uint32_t spare) {
    if (at.index == A64_ZERO)
        return at;
    a64_put_registers(a, A64_WORD_ADD | A64_WIDE, spare, at.base, at.index);
    return (address){spare, A64_ZERO, at.displacement};
}

static uint32_t in_one_register(jit_assembler *a, address at, uint32_t spare) {
    at = without_index(a, at, spare);
    if (!at.displacement)
        return at.base;
    a64_put_sum(a, spare, at.base, at.displacement);
    return spare;
}

/* An ldr or str. `direction` is LOADS or zero. */
static void put_transfer(jit_assembler *a, uint32_t direction, a64_size size, uint32_t reg, address at,
                         uint32_t spare) {
    enum { UNSCALED = 0x38000000, SCALED = 0x39000000, INDEXED = 0x38206800, VECTOR = 1 << 26, QUADWORD = 1 << 23 };
    uint32_t word = direction | (size == A64_128 ? QUADWORD : (uint32_t)size << 30);
    word |= reg >= JIT_FIRST_VECTOR_REGISTER ? VECTOR : 0;
    if (at.index != A64_ZERO && !at.displacement) {
        a64_put_registers(a, word | INDEXED, reg, at.base, at.index);
        return;
    }
    at = without_index(a, at, spare);
    uint32_t bytes = (uint32_t)at.displacement;
    if (bytes % (1u << size) == 0 && bytes >> size < 4096)
        a64_put_registers(a, word | SCALED | bytes >> size << 10, reg, at.base, 0);
    else if (at.displacement >= -256 && at.displacement < 256)
        a64_put_registers(a, word | UNSCALED | bytes % 512 << 12, reg, at.base, 0);
    else
        a64_put_registers(a, word | SCALED, reg, in_one_register(a, at, spare), 0);
}

/* An ld1 or st1 of one element. */
static void put_element(jit_assembler *a, uint32_t direction, a64_size size, uint32_t index, uint32_t reg,
                        uint32_t base) {
    enum { ONE_ELEMENT = 0x0d000000 };
    uint32_t byte = index << size;
    uint32_t fields = byte / 8 << 30 | UTIL_MIN(size, A64_32) << 14 | (byte % 8 + (size == A64_64)) << 10;
    a64_put_registers(a, ONE_ELEMENT | direction | fields, reg, base, 0);
}

static void load_vector_constant(jit_assembler *a, uint32_t reg, uint32_t index) {
    enum { ALL_ONES = 0x6f07e7e0 };
    const uint32_t load_literal = 0x9c000000;
    uint64_t bits;
    if (jit_match_constant(a->program, a->program->constants.items[index].reg, &bits) && (!bits || !~bits)) {
        a64_put_registers(a, bits ? ALL_ONES : A64_WORD_ZERO_VECTOR, reg, 0, 0);
    } else if (a64_is_near(distance_to_constant(a, index))) {
        a64_put_registers(a, load_literal | a64_near(distance_to_constant(a, index)), reg, 0, 0);
    } else {
        a64_put_constant_address(a, A64_SPARE, index);
        put_transfer(a, LOADS, A64_128, reg, (address){A64_SPARE, A64_ZERO}, A64_SPARE);
    }
}

/* A load of a general register disturbs no other but A64_OTHER_SPARE. */
void jit_encode_move(jit_assembler *a, jit_place to, jit_place from) {
    enum { ORR_VECTOR = 0x4ea01c00 };
    bool is_vector = to.file == JIT_VECTOR;
    a64_size size = is_vector ? A64_128 : A64_64;
    if (to.kind == JIT_IN_FRAME)
        put_transfer(a, 0, size, from.at, in_frame(to.at), A64_SPARE);
    else if (from.kind == JIT_IN_FRAME)
        put_transfer(a, LOADS, size, to.at, in_frame(from.at), is_vector ? A64_SPARE : to.at);
    else if (from.kind == JIT_IN_CONSTANTS && is_vector)
        load_vector_constant(a, to.at, from.at);
    else if (from.kind == JIT_IN_CONSTANTS)
        a64_put_number(a, to.at, a64_constant_bits(a, from));
    else if (to.at != from.at && is_vector)
        a64_put_registers(a, ORR_VECTOR, to.at, from.at, from.at);
    else if (to.at != from.at)
        a64_put_registers(a, A64_WORD_ORR | A64_WIDE, to.at, A64_ZERO, from.at);
}

/* A guarded access that must not happen goes to the frame's zeros or to its spare room, which no branch can
 * mispredict. */
static address put_guard(jit_assembler *a, const jit_instr *instr, const jit_operands *operands, address at) {
    enum { TEST_ONE_BIT = 0x72000000 };
    uint32_t wanted = in_one_register(a, at, A64_SPARE);
    uint32_t otherwise =
        in_one_register(a, in_frame(instr->result ? JIT_FRAME_ZEROS : JIT_FRAME_SWAP), A64_OTHER_SPARE);
    uint32_t rotation = 32 - util_log2(instr->guard);
    a64_put_registers(a, TEST_ONE_BIT, A64_ZERO, operands->sources[2].at, rotation);
    a64_put_registers(a, A64_WORD_CSEL | A64_WIDE | A64_NE << 12, A64_SPARE, wanted, otherwise);
    return (address){A64_SPARE, A64_ZERO};
}

/* All four dwords at once if the mask is whole, and otherwise one by one. */
static void put_masked(jit_assembler *a, uint32_t direction, uint32_t reg, uint32_t base, uint32_t mask_bits) {
    enum { BRANCH_IF_BIT_CLEAR = 0x36000000, WORDS_PER_LANE = 3 };
    a64_put_registers(a, A64_WORD_COMPARE_IMMEDIATE | WHOLE_MASK << 10, 0, mask_bits, 0);
    a64_put(a, A64_WORD_BRANCH_IF | a64_near(12) | A64_NE);
    put_transfer(a, direction, A64_128, reg, (address){base, A64_ZERO}, A64_SPARE);
    a64_put(a, A64_WORD_BRANCH | (1 + (direction == LOADS) + 4 * WORDS_PER_LANE));
    if (direction == LOADS)
        a64_put_registers(a, A64_WORD_ZERO_VECTOR, reg, 0, 0);
    for (uint32_t lane = 0; lane < 4; lane++) {
        a64_put(a, BRANCH_IF_BIT_CLEAR | lane << 19 | WORDS_PER_LANE << 5 | mask_bits);
        a64_put_sum(a, A64_OTHER_SPARE, base, 4 * (int64_t)lane);
        put_element(a, direction, A64_32, lane, reg, A64_OTHER_SPARE);
    }
}

void a64_encode_access(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    enum { LOAD_AND_REPLICATE = 0x4d40c000 };
    jit_place base = operands->sources[JIT_BASE], index = operands->sources[JIT_INDEX];
    address at = {base.kind ? base.at : A64_FRAME, index.kind ? index.at : A64_ZERO, instr->displacement};
    if (instr->guard)
        at = put_guard(a, instr, operands, at);
    uint32_t direction = instr->result ? LOADS : 0;
    uint32_t reg = instr->result ? operands->result.at : operands->sources[0].at;
    a64_size size = a64_size_of(instr);
    if (instr->op == A64_LOAD || instr->op == A64_STORE) {
        put_transfer(a, direction, size, reg, at, A64_SPARE);
        return;
    }
    uint32_t pointer = in_one_register(a, at, A64_SPARE);
    if (instr->op == A64_LOAD_ELEMENT)
        jit_encode_move(a, operands->result, operands->sources[0]);
    if (instr->op == A64_LOAD_SPLAT)
        a64_put_registers(a, LOAD_AND_REPLICATE | size << 10, reg, pointer, 0);
    else if (instr->op == A64_LOAD_MASKED || instr->op == A64_STORE_MASKED)
        put_masked(a, direction, reg, pointer, operands->sources[1].at);
    else
        put_element(a, direction, size, a64_index_of(instr), reg, pointer);
}
