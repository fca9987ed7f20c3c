/* jit/reorder.c: a processor looks only a few dozen instructions ahead for work, while one pow() is a chain of a
 * hundred cycles. So each instruction is given a turn, by a clock that runs as a busy processor's would: its own place,
 * or if its sources would be far from ready by then, a later one. Sorting by turns slides each chain over those after
 * it, and otherwise keeps the order of the source, which is the one that needs few registers. */
#include "jit/passes.h"

/* In ticks, each the time that one instruction takes to issue. */
enum {
    TICKS_PER_CYCLE = 3,
    LOOKAHEAD = 12 * TICKS_PER_CYCLE, /* a wait this long is left to the processor */
    MAX_DELAY = 128 * TICKS_PER_CYCLE /* beyond this the clock waits too, or ever more values would be live */
};

typedef struct {
    uint32_t ready;
    uint32_t turn;      /* of the last instruction to write it */
    uint32_t last_read; /* the latest turn to read or write it */
} reg_times;

typedef struct {
    reg_times *regs;
    uint32_t clock;
    uint32_t last_turn, last_write, last_access;
} timetable;

static bool is_barrier(const jit_instr *instr) {
    return (instr->op > JIT_MOVE && instr->op < JIT_FIRST_TARGET_OP) ||
           jit_target_ops[instr->op].flags & (JIT_BRANCHES | JIT_CLOBBERS);
}

static uint32_t keep_memory_in_order(timetable *t, uint32_t flags, uint32_t turn) {
    if (flags & JIT_WRITES_MEMORY)
        turn = t->last_write = UTIL_MAX(turn, t->last_access);
    turn = UTIL_MAX(turn, t->last_write);
    t->last_access = UTIL_MAX(turn, t->last_access);
    return turn;
}

static uint32_t take_turn(timetable *t, const jit_instr *instr) {
    jit_op_info info = jit_target_ops[instr->op];
    t->clock = is_barrier(instr) ? t->last_turn : t->clock + 1;
    uint32_t start = t->clock, turn = UTIL_MAX(t->clock, t->regs[instr->result].last_read);
    JIT_FOR_EACH_SOURCE(i, instr) {
        start = UTIL_MAX(start, t->regs[instr->sources[i]].ready);
        turn = UTIL_MAX(turn, t->regs[instr->sources[i]].turn);
    }
    if (start > turn + LOOKAHEAD && !is_barrier(instr))
        turn = start - LOOKAHEAD;
    if (info.flags & (JIT_READS_MEMORY | JIT_WRITES_MEMORY))
        turn = keep_memory_in_order(t, info.flags, turn);

    JIT_FOR_EACH_SOURCE(i, instr) {
        t->regs[instr->sources[i]].last_read = UTIL_MAX(turn, t->regs[instr->sources[i]].last_read);
    }
    if (instr->result)
        t->regs[instr->result] = (reg_times){start + info.latency * TICKS_PER_CYCLE, turn, turn};
    if (turn > t->clock + MAX_DELAY)
        t->clock = turn - MAX_DELAY;
    t->last_turn = UTIL_MAX(t->last_turn, turn);
    return turn;
}

void jit_reorder(jit_program *p) {
    uint32_t count = p->instrs.count;
    const jit_instr *instrs = p->instrs.items;
    timetable t = {jit_new_reg_table(p, sizeof(reg_times))};
    uint32_t *cycles = util_arena_alloc_uninitialized(p->arena, p->instrs.count * sizeof *cycles);
    for (uint32_t at = 1; at < p->instrs.count; at++) {
        cycles[at] = take_turn(&t, &instrs[at]) / TICKS_PER_CYCLE;
    }

    /* A counting sort, which keeps the order of equal turns. */
    uint32_t *next_place = UTIL_NEW(p->arena, uint32_t, t.last_turn / TICKS_PER_CYCLE + 2);
    for (uint32_t at = 1; at < p->instrs.count; at++) {
        next_place[cycles[at] + 1]++;
    }
    next_place[0] = 1;
    for (uint32_t cycle = 1; cycle <= t.last_turn / TICKS_PER_CYCLE; cycle++)
        next_place[cycle] += next_place[cycle - 1];
    jit_instr *sorted = util_arena_alloc_uninitialized(p->arena, count * sizeof *sorted);
    sorted[0] = instrs[0];
    for (uint32_t at = 1; at < p->instrs.count; at++) {
        sorted[next_place[cycles[at]]++] = instrs[at];
    }
    p->old_instrs = p->instrs.items;
    p->instrs.items = sorted;
    p->instrs.count = p->instrs.capacity = count;
}
