#include "jit/machine.h"

#include "util/hash.h"

#include <assert.h>

enum { MAX_FRAME_BYTES = 1 << 30 };

void jit_program_init(jit_program *p, util_arena *arena, uint32_t expected_instrs) {
    *p = (jit_program){.arena = arena, .frame_bytes = JIT_FRAME_FIXED_BYTES};
    p->instrs.items = util_arena_alloc_uninitialized(arena, expected_instrs * sizeof(jit_instr));
    p->regs.items = util_arena_alloc_uninitialized(arena, expected_instrs * sizeof(jit_reg_info));
    p->instrs.capacity = p->regs.capacity = expected_instrs;
    jit_emit(p, JIT_NOTHING, 0, 0);
    jit_new_reg(p, JIT_SCALAR);
}

void jit_emit_label(jit_program *p, jit_label label, bool ends_rare_code) {
    jit_instr *instr = jit_emit(p, JIT_LABEL, 0, 0);
    instr->label = label;
    instr->immediate = ends_rare_code;
    memset(p->splits, 0, sizeof p->splits);
}

void jit_emit_loop(jit_program *p) {
    jit_emit(p, JIT_LOOP, 0, 0);
    memset(p->splits, 0, sizeof p->splits);
}

void *jit_new_reg_table(jit_program *p, size_t item_bytes) {
    assert(item_bytes <= JIT_MAX_REG_TABLE_ITEM_BYTES);
    if (!p->reg_table)
        p->reg_table = util_arena_alloc_uninitialized(p->arena, (size_t)p->regs.count * JIT_MAX_REG_TABLE_ITEM_BYTES);
    return memset(p->reg_table, 0, p->regs.count * item_bytes);
}

/* While a loop is open, its label is the place of the one around it. */
void jit_pair_loops(jit_program *p) {
    jit_instr *instrs = p->instrs.items;
    for (uint32_t at = 1, open = 0; at < p->instrs.count; at++) {
        if (instrs[at].op == JIT_LOOP) {
            instrs[at].label = open;
            open = at;
        } else if (instrs[at].op == JIT_REPEAT) {
            instrs[at].label = open;
            open = instrs[open].label;
            instrs[instrs[at].label].label = at;
        }
    }
}

jit_split_vector *jit_find_split(jit_program *p, jit_reg vector) {
    jit_split_vector *found = p->splits;
    for (jit_split_vector *split = p->splits; split < p->splits + UTIL_COUNT(p->splits); split++) {
        if (found->vector != vector && (split->vector == vector || split->last_used < found->last_used))
            found = split;
    }
    if (found->vector != vector)
        *found = (jit_split_vector){vector};
    found->last_used = p->instrs.count;
    return found;
}

jit_reg jit_new_variable(jit_program *p, jit_file file) {
    jit_reg reg = jit_new_reg(p, file);
    p->regs.items[reg].is_variable = true;
    return reg;
}

void jit_emit_move(jit_program *p, jit_reg variable, jit_reg value) {
    jit_emit(p, JIT_MOVE, value, 0)->result = variable;
}

jit_reg jit_emit_address(jit_program *p, uint32_t op, int32_t displacement) {
    jit_instr *instr = jit_emit(p, op, 0, 0);
    instr->displacement = displacement;
    return jit_add_result(p, instr, JIT_SCALAR);
}

int32_t jit_reserve_frame(jit_program *p, uint64_t size_bytes) {
    if (size_bytes > MAX_FRAME_BYTES - p->frame_bytes)
        longjmp(p->arena->on_exhausted, 1);
    uint32_t offset = p->frame_bytes;
    p->frame_bytes += util_align_up(size_bytes, JIT_FRAME_REGISTER_ALIGNMENT);
    return (int32_t)offset;
}

static uint32_t *find_constant(const jit_program *p, const void *bytes, uint32_t size) {
    for (uint64_t slot = util_hash(bytes, size);; slot++) {
        uint32_t *entry = &p->constant_table[slot & p->constant_table_mask];
        if (!*entry)
            return entry;
        const jit_constant *constant = &p->constants.items[*entry - 1];
        if (constant->size == size && memcmp(constant->bytes, bytes, size) == 0)
            return entry;
    }
}

static void grow_constant_table(jit_program *p) {
    p->constant_table_mask = p->constant_table_mask * 4 + 255;
    p->constant_table_mask = (2u << util_log2(p->constant_table_mask)) - 1;
    p->constant_table = UTIL_NEW(p->arena, uint32_t, p->constant_table_mask + 1);
    for (uint32_t i = 0; i < p->constants.count; i++)
        *find_constant(p, p->constants.items[i].bytes, p->constants.items[i].size) = i + 1;
}

static jit_reg intern_constant(jit_program *p, const void *bytes, uint32_t size) {
    if (p->constants.count >= p->constant_table_mask / 2)
        grow_constant_table(p);
    uint32_t *entry = find_constant(p, bytes, size);
    if (!*entry) {
        jit_reg reg = jit_new_reg(p, size == JIT_VECTOR_BYTES ? JIT_VECTOR : JIT_SCALAR);
        *UTIL_PUSH(p->arena, &p->constants) = (jit_constant){util_arena_copy(p->arena, bytes, size), size, reg};
        *entry = p->regs.items[reg].constant = p->constants.count;
    }
    return p->constants.items[*entry - 1].reg;
}

jit_reg jit_scalar_constant(jit_program *p, uint64_t bits) {
    return intern_constant(p, &bits, sizeof bits);
}

jit_reg jit_vector_constant(jit_program *p, const void *bytes) {
    return intern_constant(p, bytes, JIT_VECTOR_BYTES);
}

jit_reg jit_splat64(jit_program *p, uint64_t bits) {
    uint64_t words[JIT_VECTOR_BYTES / 8];
    for (uint32_t i = 0; i < UTIL_COUNT(words); i++)
        words[i] = bits;
    return jit_vector_constant(p, words);
}

jit_reg jit_splat32(jit_program *p, uint32_t bits) {
    return jit_splat64(p, (uint64_t)bits << 32 | bits);
}

jit_reg jit_data_constant(jit_program *p, const void *bytes, size_t size) {
    if (size > MAX_FRAME_BYTES)
        longjmp(p->arena->on_exhausted, 1);
    return intern_constant(p, bytes, (uint32_t)size);
}

bool jit_match_constant(const jit_program *p, jit_reg reg, uint64_t *bits) {
    if (!p->regs.items[reg].constant)
        return false;
    const jit_constant *constant = &p->constants.items[p->regs.items[reg].constant - 1];
    memcpy(bits, constant->bytes, sizeof *bits);
    return memcmp(constant->bytes, constant->bytes + 8, constant->size - 8) == 0;
}

void jit_emit_update(jit_program *p, jit_reg variable, jit_reg value) {
    jit_instr *last = &p->instrs.items[p->instrs.count - 1];
    bool reads_variable = last->sources[0] == variable || last->sources[1] == variable;
    if (last->result == value && !p->regs.items[value].is_variable && reads_variable)
        last->result = variable;
    else
        jit_emit_move(p, variable, value);
}
