/* ir/numbering.c: finds the instruction that a new one repeats, so that the value is computed once.
 *
 * Equal instructions have the same newest source, which was most often made a moment ago. So each value lists the first
 * few instructions that it is the newest source of, and a search stays in the cache however long the function is. A
 * hash table has the rest: those with no source, and the later users of a value that has many. */
#include "ir/emit.h"

enum { MAX_LISTED_USERS = 6, FIRST_TABLE_SIZE = 256 };

static uint32_t hash_instr(const ir_instr *instr) {
    const uint64_t multiplier = 0x9e3779b97f4a7c15;
    uint64_t hash = (instr->details[0] ^ instr->details[0] >> 29) + instr->details[1] * 31;
    hash = (hash * 2053 + (uint64_t)instr->op * 8 + instr->type) * multiplier;
    for (uint32_t i = 0; i < instr->source_count; i++)
        hash = (hash + instr->sources[i]) * multiplier;
    return (uint32_t)(hash >> 32);
}

static bool instrs_are_equal(const ir_instr *a, const ir_instr *b) {
    if (a->op != b->op || a->type != b->type || a->source_count != b->source_count)
        return false;
    for (uint32_t i = 0; i < a->source_count; i++) {
        if (a->sources[i] != b->sources[i])
            return false;
    }
    return a->details[0] == b->details[0] && a->details[1] == b->details[1];
}

static void grow_table(ir_builder *b) {
    const ir_numbered_value *old = b->numbered;
    uint32_t old_size = b->numbered_size;
    b->numbered_size = old ? 4 * old_size : FIRST_TABLE_SIZE;
    b->numbered = UTIL_NEW(b->arena, ir_numbered_value, b->numbered_size);
    uint32_t mask = b->numbered_size - 1;
    for (uint32_t i = 0; i < old_size; i++) {
        if (!old[i].value)
            continue;
        uint32_t slot = old[i].hash & mask;
        while (b->numbered[slot].value)
            slot = (slot + 1) & mask;
        b->numbered[slot] = old[i];
    }
}

static ir_value intern_in_table(ir_builder *b, const ir_instr *instr) {
    if (UTIL_UNLIKELY(b->numbered_count >= b->numbered_size / 4 * 3))
        grow_table(b);
    uint32_t hash = hash_instr(instr);
    for (uint32_t slot = hash;; slot++) {
        ir_numbered_value *entry = &b->numbered[slot & (b->numbered_size - 1)];
        if (!entry->value)
            b->numbered_count++;
        else if (entry->hash != hash || !instrs_are_equal(ir_instr_of(b, entry->value), instr))
            continue;
        else if (ir_is_visible(b, entry->value))
            return entry->value;
        *entry = (ir_numbered_value){hash, ir_append(b, instr)};
        return entry->value;
    }
}

static ir_value newest_source(const ir_instr *instr) {
    ir_value newest = IR_NONE;
    for (uint32_t i = 0; i < instr->source_count; i++)
        newest = UTIL_MAX(newest, instr->sources[i]);
    return newest;
}

ir_value ir_intern(ir_builder *b, const ir_instr *instr) {
    ir_value source = newest_source(instr);
    if (!source)
        return intern_in_table(b, instr);
    uint32_t listed = 0;
    for (ir_value user = b->users[source].first; user; user = b->users[user].next, listed++) {
        if (instrs_are_equal(ir_instr_of(b, user), instr) && ir_is_visible(b, user))
            return user;
    }
    if (listed == MAX_LISTED_USERS)
        return intern_in_table(b, instr);
    ir_value value = ir_append(b, instr);
    b->users[value].next = b->users[source].first;
    b->users[source].first = value;
    return value;
}
