/* jit/liveness.c: one walk backwards. Branches only go forward, so outside loops a register is needed until the last
 * instruction in order that reads it. */
#include "jit/allocate.h"
#include "jit/passes.h"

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

static void note_carry(walker *w, const jit_instr *carry, uint32_t at) {
    uint32_t loop_begin = w->loops.items[w->loops.count - 1].begin;
    jit_reg_info *source = &w->p->regs.items[carry->sources[0]];
    w->regs[carry->result] = (reg_state){0, loop_begin};
    if (source->first_write > loop_begin)
        source->carried_at = at;
}

void jit_remove_unused(jit_program *p) {
    bool *used = jit_new_reg_table(p, sizeof(bool));
    jit_instr *end = p->instrs.items + p->instrs.count, *kept = end;
    for (const jit_instr *instr = end - 1; instr >= p->instrs.items; instr--) {
        if (instr->result && !used[instr->result] && !p->regs.items[instr->result].is_variable)
            continue;
        JIT_FOR_EACH_SOURCE(i, instr) {
            used[instr->sources[i]] = true;
        }
        *--kept = *instr;
    }
    p->instrs.items = kept;
    p->instrs.count = p->instrs.capacity = end - kept;
}

static void find_first_writes(jit_program *p) {
    for (uint32_t at = p->instrs.count; at-- > 1;)
        p->regs.items[p->instrs.items[at].result].first_write = at;
}

jit_next_uses *jit_find_next_uses(jit_program *p) {
    walker w = {p, jit_new_reg_table(p, sizeof(reg_state))};
    _Static_assert(sizeof(jit_next_uses) <= sizeof(jit_instr), "they take the place of instructions");
    jit_next_uses *all = (void *)p->old_instrs;
    jit_pair_loops(p);
    find_first_writes(p);
    for (uint32_t at = p->instrs.count; at-- > 1;) {
        jit_instr *instr = &p->instrs.items[at];
        if (instr->op == JIT_REPEAT)
            *UTIL_PUSH(p->arena, &w.loops) = (loop){instr->label, at};
        else if (instr->op == JIT_LOOP)
            w.loops.count--;

        if (instr->result) {
            all[at].result = next_use(&w, instr->result);
            if (!all[at].result) {
                instr->op = JIT_NOTHING;
                continue;
            }
            if (instr->op == JIT_CARRY)
                note_carry(&w, instr, at);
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
