/* jit/x86_64/encode.c: instructions to bytes, under the System V calling convention. */
#include "jit/x86_64/instructions.h"

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R12 = 12, R13, R14, R15, NO_INDEX = RSP };
enum { PREFIX_NP, PREFIX_66, PREFIX_F3, PREFIX_F2 };
enum { MAP_0F = 1, MAP_0F38, MAP_0F3A };
enum { SAVED_STACK_POINTER = JIT_FRAME_FOR_TARGET, RESUME_ADDRESS = JIT_FRAME_FOR_TARGET + 8, PAGE_BYTES = 4096 };

/* Opcodes of instructions without a VEX prefix. Those above 0xff begin with 0x0f. */
enum {
    OPCODE_MOVSXD = 0x63,
    OPCODE_IMUL_IMMEDIATE = 0x69,
    OPCODE_SHORT_BRANCH = 0x70,
    OPCODE_GROUP1_32 = 0x81,
    OPCODE_GROUP1_8 = 0x83,
    OPCODE_TEST = 0x85,
    OPCODE_STORE_8 = 0x88,
    OPCODE_STORE = 0x89,
    OPCODE_LOAD = 0x8b,
    OPCODE_LEA = 0x8d,
    OPCODE_SHIFT_IMMEDIATE = 0xc1,
    OPCODE_GROUP3_8 = 0xf6,
    OPCODE_GROUP3 = 0xf7,
    OPCODE_GROUP5 = 0xff,
    OPCODE_CMOV = 0x0f40,
    OPCODE_SETCC = 0x0f90,
    OPCODE_IMUL = 0x0faf,
    OPCODE_MOVZX_8 = 0x0fb6,
    OPCODE_MOVZX_16 = 0x0fb7,
    OPCODE_POPCNT = 0x0fb8,
    OPCODE_BSF = 0x0fbc,
};

/* What the reg field selects within a group. */
enum { GROUP1_ADD = 0, GROUP1_OR = 1, GROUP1_AND = 4, GROUP1_SUB = 5, GROUP1_XOR = 6, GROUP1_CMP = 7 };
enum { GROUP3_TEST = 0, GROUP3_NEG = 3, GROUP5_CALL = 2, GROUP5_JUMP = 4, SHIFT_SHL = 4, SHIFT_SHR = 5, SHIFT_SAR = 7 };

typedef struct {
    _Alignas(8) uint8_t form;
    uint8_t is_256, prefix, map, opcode, w;
} vector_encoding;

#define AS_ENCODING(name, mnemonic, form, bits, prefix, map, opcode, w, latency) \
    [X86_##name] = {X86_FORM_##form, (bits) == 256, PREFIX_##prefix, MAP_##map, opcode, w},
static const vector_encoding encodings[] = {X86_VECTOR_LIST(AS_ENCODING)};

#define AS_FORM_FACTS(name, memory_sources, flags) MEMORY_OF_##name = (memory_sources), FLAGS_OF_##name = (flags),
enum { X86_FORM_LIST(AS_FORM_FACTS) };
#define VECTOR_AS_INFO(name, mnemonic, form, bits, prefix, map, opcode, w, latency) \
    [X86_##name] = {FLAGS_OF_##form, MEMORY_OF_##form, latency},
#define SCALAR_AS_INFO(name, memory_sources, flags) [X86_##name] = {flags, memory_sources, 1},
const jit_op_info jit_target_ops[] = {X86_VECTOR_LIST(VECTOR_AS_INFO) X86_SCALAR_LIST(SCALAR_AS_INFO)};

bool jit_target_is_supported(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}

/* An r/m operand. */
typedef struct {
    enum __attribute__((packed)) { DIRECT, INDIRECT, BEFORE_CODE } kind;
    uint8_t base, index;
    int32_t displacement;
} operand;

static operand direct(uint32_t reg) {
    return (operand){DIRECT, reg % 16, NO_INDEX};
}

static operand indirect(uint32_t base, int32_t displacement) {
    return (operand){INDIRECT, base, NO_INDEX, displacement};
}

static bool is_register(jit_place place) {
    return place.kind == JIT_IN_REGISTER;
}

UTIL_INLINE operand operand_at(jit_assembler *a, jit_place place) {
    if (is_register(place))
        return direct(place.at);
    if (place.kind == JIT_IN_FRAME)
        return indirect(RBP, place.at);
    return (operand){BEFORE_CODE, RBP, NO_INDEX, (int32_t)jit_assembler_place_constant(a, place.at)};
}

static void put(jit_assembler *a, uint32_t byte) {
    *a->next++ = (uint8_t)byte;
}

static void put32(jit_assembler *a, uint32_t word) {
    memcpy(a->next, &word, sizeof word);
    a->next += sizeof word;
}

/* `bytes_after` is the size of the immediate, which an address relative to the instruction's end must allow for. */
UTIL_INLINE void put_modrm(jit_assembler *a, uint32_t reg, operand rm, uint32_t bytes_after) {
    uint32_t field = reg % 8 << 3;
    if (rm.kind == DIRECT) {
        put(a, 0xc0 | field | rm.base % 8);
        return;
    }
    if (rm.kind == BEFORE_CODE) {
        put(a, field | RBP);
        put32(a, -(rm.displacement + jit_assembler_size(a) + 4 + bytes_after));
        return;
    }
    bool has_sib = rm.index != NO_INDEX || rm.base % 8 == RSP;
    uint32_t mode = rm.displacement == 0 && rm.base % 8 != RBP ? 0 : rm.displacement == (int8_t)rm.displacement ? 1 : 2;
    put(a, mode << 6 | field | (has_sib ? RSP : rm.base % 8));
    if (has_sib)
        put(a, rm.index % 8 << 3 | rm.base % 8);
    if (mode == 1)
        put(a, rm.displacement);
    else if (mode == 2)
        put32(a, rm.displacement);
}

static uint32_t extension_bits(uint32_t reg, operand rm) {
    return (reg >> 3 & 1) << 2 | (rm.index >> 3) << 1 | rm.base >> 3;
}

static void put_vex(jit_assembler *a, vector_encoding e, uint32_t reg, uint32_t vvvv, operand rm,
                    uint32_t bytes_after) {
    uint32_t extensions = extension_bits(reg, rm);
    uint32_t last = (~vvvv & 15) << 3 | e.is_256 << 2 | e.prefix;
    if (e.map == MAP_0F && !e.w && extensions % 4 == 0) {
        put(a, 0xc5);
        put(a, (extensions ? 0 : 0x80) | last);
    } else {
        put(a, 0xc4);
        put(a, (~extensions & 7) << 5 | e.map);
        put(a, e.w << 7 | last);
    }
    put(a, e.opcode);
    put_modrm(a, reg, rm, bytes_after);
}

static void put_vex_with_byte(jit_assembler *a, vector_encoding e, uint32_t reg, uint32_t vvvv, operand rm,
                              uint8_t byte) {
    put_vex(a, e, reg, vvvv, rm, 1);
    put(a, byte);
}

static void put_plain_with_room(jit_assembler *a, uint32_t opcode, bool is_wide, uint32_t reg, operand rm,
                                uint32_t room) {
    uint32_t rex = is_wide << 3 | extension_bits(reg, rm);
    if (rex || opcode == OPCODE_STORE_8 || opcode == OPCODE_GROUP3_8)
        put(a, 0x40 | rex);
    if (opcode > 0xff)
        put(a, opcode >> 8);
    put(a, opcode);
    put_modrm(a, reg, rm, room);
}

static void put_plain(jit_assembler *a, uint32_t opcode, bool is_wide, uint32_t reg, operand rm) {
    put_plain_with_room(a, opcode, is_wide, reg, rm, 0);
}

static void put_group1(jit_assembler *a, uint32_t which, bool is_wide, operand rm, int32_t immediate) {
    bool is_short = immediate == (int8_t)immediate;
    put_plain_with_room(a, is_short ? OPCODE_GROUP1_8 : OPCODE_GROUP1_32, is_wide, which, rm, is_short ? 1 : 4);
    if (is_short)
        put(a, immediate);
    else
        put32(a, immediate);
}

static uint64_t constant_bits(const jit_assembler *a, jit_place place) {
    uint64_t bits;
    memcpy(&bits, a->program->constants.items[place.at].bytes, sizeof bits);
    return bits;
}

static bool match_immediate(const jit_assembler *a, jit_place place, bool is_wide, int32_t *immediate) {
    if (place.kind != JIT_IN_CONSTANTS)
        return false;
    *immediate = (int32_t)constant_bits(a, place);
    return !is_wide || (int64_t)constant_bits(a, place) == *immediate;
}

/* Leaves the flags alone. */
static void load_scalar(jit_assembler *a, uint32_t reg, jit_place from) {
    if (from.kind != JIT_IN_CONSTANTS) {
        if (!is_register(from) || from.at != (int32_t)reg)
            put_plain(a, OPCODE_LOAD, true, reg, operand_at(a, from));
        return;
    }
    uint64_t bits = constant_bits(a, from);
    if (bits > UINT32_MAX || reg >= 8)
        put(a, 0x40 | (bits > UINT32_MAX) << 3 | reg >> 3);
    put(a, 0xb8 | reg % 8);
    put32(a, (uint32_t)bits);
    if (bits > UINT32_MAX)
        put32(a, bits >> 32);
}

static void load_vector(jit_assembler *a, uint32_t reg, jit_place from) {
    uint64_t bits = 1;
    bool is_splat = from.kind == JIT_IN_CONSTANTS &&
                    jit_match_constant(a->program, a->program->constants.items[from.at].reg, &bits);
    if (is_splat && (bits == 0 || bits == UINT64_MAX))
        put_vex(a, encodings[bits ? X86_PCMPEQD : X86_XORPS], reg, reg, direct(reg), 0);
    else
        put_vex(a, encodings[X86_LOAD_256], reg, 0, operand_at(a, from), 0);
}

void jit_encode_move(jit_assembler *a, jit_place to, jit_place from) {
    if (to.file == JIT_VECTOR && is_register(to))
        load_vector(a, to.at, from);
    else if (to.file == JIT_VECTOR)
        put_vex(a, encodings[X86_STORE_256], from.at, 0, operand_at(a, to), 0);
    else if (is_register(to))
        load_scalar(a, to.at, from);
    else
        put_plain(a, OPCODE_STORE, true, from.at, operand_at(a, to));
}

/* A guarded access that must not happen goes to the frame's zeros or to spare stack, which no branch can mispredict. */
static operand put_address(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    jit_place base = operands->sources[JIT_BASE], index = operands->sources[JIT_INDEX];
    operand address = indirect(base.kind ? base.at : RBP, instr->displacement);
    if (index.kind)
        address.index = index.at;
    if (!instr->guard)
        return address;
    put_plain(a, OPCODE_LEA, true, RAX, address);
    put_plain(a, OPCODE_GROUP3_8, false, GROUP3_TEST, direct(operands->sources[2].at));
    put(a, instr->guard);
    put_plain(a, OPCODE_CMOV | X86_EQUAL, true, RAX, direct(instr->result ? RBP : RSP));
    return indirect(RAX, 0);
}

/* The three opcodes are named for the order in which they multiply and add their operands. */
static void put_fused(jit_assembler *a, vector_encoding e, const jit_operands *operands) {
    enum { ORDER_132 = 0x00, ORDER_213 = 0x10, ORDER_231 = 0x20 };
    jit_place x = operands->sources[0], y = operands->sources[1], z = operands->sources[2], r = operands->result;
    if (!is_register(x) || (is_register(y) && y.at == r.at)) {
        x = operands->sources[1];
        y = operands->sources[0];
    }
    bool overwrites_x = is_register(x) && x.at == r.at;
    if (!overwrites_x && !(is_register(z) && z.at == r.at)) {
        overwrites_x = !is_register(x);
        load_vector(a, r.at, overwrites_x ? x : z);
    }
    jit_place second = !overwrites_x ? x : is_register(y) ? y : z;
    jit_place third = !overwrites_x ? y : is_register(y) ? z : y;
    e.opcode += !overwrites_x ? ORDER_231 : is_register(y) ? ORDER_213 : ORDER_132;
    put_vex(a, e, r.at, second.at, operand_at(a, third), 0);
}

static uint8_t mirror_predicate(uint8_t predicate) {
    bool is_symmetric = predicate == X86_FLOAT_EQUAL || predicate == X86_FLOAT_NOT_EQUAL;
    return is_symmetric ? predicate : X86_FLOAT_LESS + X86_FLOAT_GREATER - predicate;
}

static uint8_t *begin_short_branch(jit_assembler *a, uint32_t opcode) {
    put(a, opcode);
    put(a, 0);
    return a->next;
}

static void end_short_branch(jit_assembler *a, uint8_t *after_branch) {
    after_branch[-1] = (uint8_t)(a->next - after_branch);
}

/* vmaskmovps takes dozens of cycles on AMD's processors, so it is kept for masks that need it. */
static void put_masked_store(jit_assembler *a, operand address, uint32_t value, uint32_t mask) {
    enum { OPCODE_SHORT_JUMP = 0xeb };
    put_vex(a, encodings[X86_MOVMSKPS], RAX, 0, direct(mask), 0);
    put_group1(a, GROUP1_CMP, false, direct(RAX), 0xff);
    uint8_t *if_whole = begin_short_branch(a, OPCODE_SHORT_BRANCH | X86_EQUAL);
    put_vex(a, encodings[X86_STORE_MASKED], value, mask, address, 0);
    uint8_t *done = begin_short_branch(a, OPCODE_SHORT_JUMP);
    end_short_branch(a, if_whole);
    put_vex(a, encodings[X86_STORE_256], value, 0, address, 0);
    end_short_branch(a, done);
}

static void encode_access(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    vector_encoding e = encodings[instr->op];
    operand address = put_address(a, instr, operands);
    uint32_t source = operands->sources[0].at;
    uint32_t reg = instr->result ? (uint32_t)operands->result.at : source;
    uint32_t vvvv = instr->result ? source : 0;
    if (e.form == X86_FORM_STORE_MASKED)
        put_masked_store(a, address, source, operands->sources[1].at);
    else if (e.form == X86_FORM_LOAD_INTO_WITH_BYTE || e.form == X86_FORM_STORE_WITH_BYTE)
        put_vex_with_byte(a, e, reg, vvvv, address, instr->immediate);
    else
        put_vex(a, e, reg, vvvv, address, 0);
}

static void encode_vector(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    vector_encoding e = encodings[instr->op];
    uint32_t r = operands->result.at;
    /* One of the first eight registers as r/m saves a byte, and long code runs only as fast as it is fetched. */
    jit_place x = operands->sources[0], y = operands->sources[1];
    bool swaps = !is_register(x) || (e.form == X86_FORM_COMMUTING && is_register(y) && x.at < y.at);
    jit_place first = operands->sources[swaps], second = operands->sources[!swaps];
    switch (e.form) {
    case X86_FORM_BINARY:
    case X86_FORM_COMMUTING:
        put_vex(a, e, r, first.at, operand_at(a, second), 0);
        break;
    case X86_FORM_BINARY_WITH_BYTE:
    case X86_FORM_COMPARING:
        put_vex_with_byte(a, e, r, first.at, operand_at(a, second),
                          swaps ? mirror_predicate(instr->immediate) : instr->immediate);
        break;
    case X86_FORM_BLENDING:
        put_vex_with_byte(a, e, r, first.at, operand_at(a, second), operands->sources[2].at % 16 << 4);
        break;
    case X86_FORM_FUSED:
        put_fused(a, e, operands);
        break;
    case X86_FORM_UNARY:
    case X86_FORM_FROM_REGISTER:
        put_vex(a, e, r, 0, operand_at(a, x), 0);
        break;
    case X86_FORM_UNARY_WITH_BYTE:
        put_vex_with_byte(a, e, r, 0, operand_at(a, x), instr->immediate);
        break;
    case X86_FORM_TO_RM:
        put_vex(a, e, x.at, 0, direct(r), 0);
        break;
    case X86_FORM_TO_RM_WITH_BYTE:
        put_vex_with_byte(a, e, x.at, 0, direct(r), instr->immediate);
        break;
    case X86_FORM_SHIFT_RIGHT:
        put_vex_with_byte(a, e, 2, r, direct(x.at), instr->immediate);
        break;
    case X86_FORM_SHIFT_SIGNED:
        put_vex_with_byte(a, e, 4, r, direct(x.at), instr->immediate);
        break;
    case X86_FORM_SHIFT_LEFT:
        put_vex_with_byte(a, e, 6, r, direct(x.at), instr->immediate);
        break;
    default:
        encode_access(a, instr, operands);
    }
}

static void put_arithmetic(jit_assembler *a, uint32_t which, bool is_wide, uint32_t reg, jit_place y) {
    int32_t immediate;
    if (match_immediate(a, y, is_wide, &immediate))
        put_group1(a, which, is_wide, direct(reg), immediate);
    else
        put_plain(a, which << 3 | 3, is_wide, reg, operand_at(a, y));
}

static void put_shift(jit_assembler *a, const jit_instr *instr, uint32_t reg, jit_place count) {
    uint32_t which = instr->op == X86_SHL ? SHIFT_SHL : instr->op == X86_SHR ? SHIFT_SHR : SHIFT_SAR;
    if (count.kind == JIT_IN_CONSTANTS) {
        put_plain(a, OPCODE_SHIFT_IMMEDIATE, instr->is_wide, which, direct(reg));
        put(a, constant_bits(a, count) % (instr->is_wide ? 64 : 32));
        return;
    }
    if (!is_register(count))
        load_scalar(a, RAX, count);
    uint8_t prefix = instr->op == X86_SHL ? PREFIX_66 : instr->op == X86_SHR ? PREFIX_F2 : PREFIX_F3;
    vector_encoding shiftx = {.prefix = prefix, .map = MAP_0F38, .opcode = 0xf7, .w = instr->is_wide};
    put_vex(a, shiftx, reg, is_register(count) ? count.at : RAX, direct(reg), 0);
}

static void copy_register(jit_assembler *a, uint32_t to, uint32_t from) {
    load_scalar(a, to, (jit_place){JIT_IN_REGISTER, JIT_SCALAR, (int32_t)from});
}

static void encode_two_address(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    static const uint8_t group1[] = {[X86_ADD] = GROUP1_ADD,
                                     [X86_SUB] = GROUP1_SUB,
                                     [X86_AND] = GROUP1_AND,
                                     [X86_OR] = GROUP1_OR,
                                     [X86_XOR] = GROUP1_XOR};
    jit_place x = operands->sources[0], y = operands->sources[1];
    uint32_t reg = is_register(y) && y.at == operands->result.at ? RAX : operands->result.at;
    int32_t immediate;
    load_scalar(a, reg, x);
    if (instr->op == X86_SHL || instr->op == X86_SHR || instr->op == X86_SAR) {
        put_shift(a, instr, reg, y);
    } else if (instr->op != X86_IMUL) {
        put_arithmetic(a, group1[instr->op], instr->is_wide, reg, y);
    } else if (match_immediate(a, y, instr->is_wide, &immediate)) {
        put_plain(a, OPCODE_IMUL_IMMEDIATE, instr->is_wide, reg, direct(reg));
        put32(a, immediate);
    } else {
        put_plain(a, OPCODE_IMUL, instr->is_wide, reg, operand_at(a, y));
    }
    copy_register(a, operands->result.at, reg);
}

static void put_comparison(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    jit_place x = operands->sources[0];
    if (!is_register(x))
        load_scalar(a, RAX, x);
    put_arithmetic(a, GROUP1_CMP, instr->is_wide, is_register(x) ? x.at : RAX, operands->sources[1]);
}

static void put_conditional_move(jit_assembler *a, x86_condition condition, const jit_operands *operands) {
    load_scalar(a, RAX, operands->sources[1]);
    put_plain(a, OPCODE_CMOV | condition, true, RAX, operand_at(a, operands->sources[0]));
    copy_register(a, operands->result.at, RAX);
}

static void put_branch(jit_assembler *a, x86_condition condition) {
    put(a, 0x0f);
    put(a, 0x80 | condition);
    put32(a, 0);
}

static void put_vzeroupper(jit_assembler *a) {
    put(a, 0xc5);
    put(a, 0xf8);
    put(a, 0x77);
}

static void encode_call(jit_assembler *a, const jit_operands *operands) {
    load_scalar(a, RAX, operands->sources[JIT_BASE]);
    load_scalar(a, RDI, operands->sources[0]);
    load_scalar(a, RSI, operands->sources[1]);
    load_scalar(a, RDX, operands->sources[2]);
    put_vzeroupper(a);
    put_plain(a, OPCODE_GROUP5, false, GROUP5_CALL, direct(RAX));
}

static const uint8_t callee_saved[] = {RBX, RBP, R12, R13, R14, R15};

static void put_with_register(jit_assembler *a, uint32_t opcode, uint32_t reg) {
    if (reg >= 8)
        put(a, 0x41);
    put(a, opcode | reg % 8);
}

static void put_return(jit_assembler *a, bool is_suspended) {
    enum { OPCODE_POP = 0x58, OPCODE_MOV_IMMEDIATE = 0xb8, OPCODE_RET = 0xc3 };
    put_plain(a, OPCODE_LOAD, true, RSP, indirect(RBP, SAVED_STACK_POINTER));
    for (uint32_t i = UTIL_COUNT(callee_saved); i-- > 0;)
        put_with_register(a, OPCODE_POP, callee_saved[i]);
    put_with_register(a, OPCODE_MOV_IMMEDIATE, RAX);
    put32(a, is_suspended);
    put_vzeroupper(a);
    put(a, OPCODE_RET);
}

void jit_encode_return(jit_assembler *a) {
    put_return(a, false);
}

static void encode_suspend(jit_assembler *a) {
    put_plain(a, OPCODE_LEA, true, RAX, (operand){BEFORE_CODE, RBP, NO_INDEX});
    uint32_t end_of_lea = jit_assembler_size(a);
    put_plain(a, OPCODE_STORE, true, RAX, indirect(RBP, RESUME_ADDRESS));
    put_return(a, true);
    jit_encode_patch(a, end_of_lea, jit_assembler_size(a));
}

static void encode_scalar_access(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    operand address = put_address(a, instr, operands);
    uint32_t size = instr->immediate;
    if (instr->op == X86_LOAD_SCALAR) {
        uint32_t opcode = size == 1 ? OPCODE_MOVZX_8 : size == 2 ? OPCODE_MOVZX_16 : OPCODE_LOAD;
        put_plain(a, opcode, size == 8, operands->result.at, address);
        return;
    }
    if (size == 2)
        put(a, 0x66);
    put_plain(a, size == 1 ? OPCODE_STORE_8 : OPCODE_STORE, size == 8, operands->sources[0].at, address);
}

static void encode_scalar(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    uint32_t r = operands->result.at;
    operand x = direct(operands->sources[0].at);
    switch (instr->op) {
    case X86_POPCNT:
        put(a, 0xf3);
        put_plain(a, OPCODE_POPCNT, instr->is_wide, r, x);
        break;
    case X86_FIND_LSB:
        put_group1(a, GROUP1_OR, true, direct(RAX), -1);
        put(a, 0xf3); /* makes it tzcnt, which sets the carry flag for zero */
        put_plain(a, OPCODE_BSF, instr->is_wide, r, x);
        put_plain(a, OPCODE_CMOV | X86_BELOW, instr->is_wide, r, direct(RAX));
        break;
    case X86_SIGN_EXTEND:
        put_plain(a, OPCODE_MOVSXD, true, r, x);
        break;
    case X86_TRUNCATE:
        put_plain(a, OPCODE_LOAD, false, r, x);
        break;
    case X86_COMPARE:
        put_comparison(a, instr, operands);
        put_plain(a, OPCODE_SETCC | instr->immediate, false, 0, direct(RAX));
        put_plain(a, OPCODE_MOVZX_8, false, r, direct(RAX));
        put_plain(a, OPCODE_GROUP3, false, GROUP3_NEG, direct(r));
        break;
    case X86_PICK:
        put_comparison(a, instr, operands);
        put_conditional_move(a, instr->immediate, operands);
        break;
    case X86_SELECT:
        put_plain(a, OPCODE_TEST, false, operands->sources[2].at, direct(operands->sources[2].at));
        put_conditional_move(a, X86_NOT_EQUAL, operands);
        break;
    case X86_LOAD_SCALAR:
    case X86_STORE_SCALAR:
        encode_scalar_access(a, instr, operands);
        break;
    case X86_FRAME_ADDRESS:
        put_plain(a, OPCODE_LEA, true, r, indirect(RBP, instr->displacement));
        break;
    case X86_DATA_ADDRESS:
        put_plain(a, OPCODE_LEA, true, r, operand_at(a, (jit_place){JIT_IN_CONSTANTS, .at = instr->displacement}));
        break;
    case X86_BRANCH:
        put_comparison(a, instr, operands);
        put_branch(a, instr->immediate);
        break;
    case X86_BRANCH_ON_MASK:
        put_vex(a, encodings[X86_MOVMSKPS], RAX, 0, x, 0);
        put_plain(a, OPCODE_TEST, false, RAX, direct(RAX));
        put_branch(a, instr->immediate);
        break;
    case X86_CALL:
        encode_call(a, operands);
        break;
    case X86_SUSPEND:
        encode_suspend(a);
        break;
    default:
        encode_two_address(a, instr, operands);
    }
}

void jit_encode(jit_assembler *a, const jit_instr *instr, const jit_operands *operands) {
    if (instr->op < UTIL_COUNT(encodings))
        encode_vector(a, instr, operands);
    else
        encode_scalar(a, instr, operands);
}

void jit_encode_jump(jit_assembler *a) {
    put(a, 0xe9);
    put32(a, 0);
}

void jit_encode_patch(jit_assembler *a, uint32_t end_of_branch, uint32_t destination) {
    uint32_t distance = destination - end_of_branch;
    memcpy(a->bytes + end_of_branch - sizeof distance, &distance, sizeof distance);
}

/* The stack is touched a page at a time, so as not to step over its guard. Its lowest bytes take guarded stores. */
void jit_encode_entry(jit_assembler *a, jit_entry entry) {
    enum { OPCODE_PUSH = 0x50 };
    for (uint32_t i = 0; i < UTIL_COUNT(callee_saved); i++)
        put_with_register(a, OPCODE_PUSH, callee_saved[i]);
    copy_register(a, RAX, RSP);
    put_group1(a, GROUP1_AND, true, direct(RSP), -JIT_VECTOR_BYTES);
    uint32_t stack_bytes = JIT_VECTOR_BYTES + entry.bytes_below + entry.bytes_above;
    for (; stack_bytes > PAGE_BYTES; stack_bytes -= PAGE_BYTES) {
        put_group1(a, GROUP1_SUB, true, direct(RSP), PAGE_BYTES);
        put_plain(a, OPCODE_STORE, true, RAX, indirect(RSP, 0));
    }
    put_group1(a, GROUP1_SUB, true, direct(RSP), (int32_t)stack_bytes);
    operand frame =
        entry.bytes_above ? indirect(RSP, (int32_t)(JIT_VECTOR_BYTES + entry.bytes_below)) : indirect(RCX, 0);
    put_plain(a, OPCODE_LEA, true, RBP, frame);

    put_plain(a, OPCODE_STORE, true, RAX, indirect(RBP, SAVED_STACK_POINTER));
    if (entry.resumes) {
        put_plain(a, OPCODE_GROUP5, false, GROUP5_JUMP, indirect(RBP, RESUME_ADDRESS));
        return;
    }
    put_plain(a, OPCODE_STORE, true, RSI, indirect(RBP, JIT_FRAME_PARAMETERS));
    put_plain(a, OPCODE_STORE, true, RDX, indirect(RBP, JIT_FRAME_PARAMETERS + 8));
    put_vex(a, encodings[X86_XORPS], 0, 0, direct(0), 0);
    put_vex(a, encodings[X86_STORE_256], 0, 0, indirect(RBP, JIT_FRAME_ZEROS), 0);
    jit_encode_jump(a);
    jit_encode_patch(a, jit_assembler_size(a), 0);
}
