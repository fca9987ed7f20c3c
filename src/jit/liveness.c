/* jit/liveness.c: one walk backwards. Branches only go forward, so outside loops a register is needed until the last
 * instruction in order that reads it. */
#include "jit/allocate.h"

typedef struct {
    uint32_t begin, end;
} loop;

typedef struct {
    uint32_t next_use;
    uint32_t carried_by; /* the JIT_LOOP whose JIT_CARRY writes it, while the walk is before that */
} reg_state;

typedef struct {
    jit_program *p;
    reg_state *regs;
    UTIL_VECTOR(loop) loops;
} walker;

/* The end of the outermost open loop that begins after `written`, or zero. */
static uint32_t end_of_loops_after(const walker *w, uint32_t written) {
    uint32_t end = 0;
    for (uint32_t depth = w->loops.count; depth-- > 0 && w->loops.items[depth].begin > written;)
        end = w->loops.items[depth].end;
    return end;
}

UTIL_INLINE uint32_t next_use(const walker *w, jit_reg reg) {
    const reg_state *state = &w->regs[reg];
    if (state->next_use || w->loops.count == 0)
        return state->next_use;
    const jit_reg_info *info = &w->p->regs.items[reg];
    return info->constant ? 0 : end_of_loops_after(w, UTIL_MAX(info->first_write, state->carried_by));
}

/* Each JIT_REPEAT's label becomes the place of its JIT_LOOP, and the other way round. */
static void find_loops_and_first_writes(walker *w) {
    jit_instr *instrs = w->p->instrs.items;
    for (uint32_t at = 1; at < w->p->instrs.count; at++) {
        jit_reg_info *result = &w->p->regs.items[instrs[at].result];
        result->first_write = result->first_write ? result->first_write : at;
        if (instrs[at].op == JIT_LOOP) {
            UTIL_PUSH(w->p->arena, &w->loops)->begin = at;
        } else if (instrs[at].op == JIT_REPEAT) {
            instrs[at].label = w->loops.items[--w->loops.count].begin;
            instrs[instrs[at].label].label = at;
        }
    }
}

jit_next_uses *jit_find_next_uses(jit_program *p) {
    walker w = {p, UTIL_NEW(p->arena, reg_state, p->regs.count)};
    jit_next_uses *all = util_arena_alloc_uninitialized(p->arena, p->instrs.count * sizeof *all);
    find_loops_and_first_writes(&w);
    for (uint32_t at = p->instrs.count; at-- > 1;) {
        jit_instr *instr = &p->instrs.items[at];
        if (instr->op == JIT_REPEAT)
            w.loops.items[w.loops.count++] = (loop){instr->label, at};
        else if (instr->op == JIT_LOOP)
            w.loops.count--;

        if (instr->result) {
            all[at].result = next_use(&w, instr->result);
            if (!all[at].result) {
                instr->op = JIT_NOTHING;
                continue;
            }
            if (instr->op == JIT_CARRY)
                w.regs[instr->result] = (reg_state){0, w.loops.items[w.loops.count - 1].begin};
        }
        JIT_FOR_EACH_SOURCE(i, instr) {
            all[at].sources[i] = next_use(&w, instr->sources[i]);
        }
        JIT_FOR_EACH_SOURCE(i, instr) {
            w.regs[instr->sources[i]].next_use = at;
        }
    }
    return all;
}
