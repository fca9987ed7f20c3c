/* jit/coalesce.c: a variable that starts as a copy takes over the register that it copies, if that is not needed once
 * the variable changes. So state that a branch seldom updates, such as the nearest hit, costs nothing while it does
 * not.
 */
#include "jit/passes.h"

typedef struct {
    uint32_t begin, end;
} loop;

/* Places in the program. Within a loop that began after the register got its value, a read counts as being at the
 * loop's end, and a write as being at its start too. */
typedef struct {
    uint32_t made;                                  /* its first write, or the start of the loop that carries it */
    uint32_t first_write, second_write, last_write; /* all but the second leave out its JIT_CARRY */
    uint32_t last_read;
    jit_reg becomes;
} history;

typedef struct {
    uint32_t at, end_of_loop;
} copy;

typedef struct {
    jit_program *p;
    history *regs;
    UTIL_VECTOR(loop) loops;
    UTIL_VECTOR(copy) copies;
} coalescer;

static void find_carried(coalescer *c) {
    for (uint32_t at = c->p->instrs.count; at-- > 1;) {
        const jit_instr *instr = &c->p->instrs.items[at];
        if (instr->op == JIT_REPEAT)
            *UTIL_PUSH(c->p->arena, &c->loops) = (loop){instr->label, at};
        else if (instr->op == JIT_LOOP)
            c->loops.count--;
        else if (instr->op == JIT_CARRY)
            c->regs[instr->result].made = c->loops.items[c->loops.count - 1].begin;
    }
}

/* The outermost open loop that began after `since`, or failing that just the place `at`. */
static loop loop_after(const coalescer *c, uint32_t since, uint32_t at) {
    loop found = {at, at};
    for (uint32_t depth = c->loops.count; depth-- > 0 && c->loops.items[depth].begin > since;)
        found = c->loops.items[depth];
    return found;
}

static void note_write(coalescer *c, const jit_instr *instr, uint32_t at) {
    history *h = &c->regs[instr->result];
    bool is_first = !h->first_write;
    if (is_first) {
        h->first_write = at;
        h->made = h->made ? h->made : at;
        h->second_write = UINT32_MAX;
    } else {
        h->second_write = UTIL_MIN(h->second_write, loop_after(c, h->first_write, at).begin);
    }
    if (instr->op != JIT_CARRY)
        h->last_write = at;
    if (instr->op == JIT_CARRY || (instr->op == JIT_MOVE && is_first && c->p->regs.items[instr->result].is_variable))
        *UTIL_PUSH(c->p->arena, &c->copies) =
            (copy){at, c->loops.count ? c->loops.items[c->loops.count - 1].end : UINT32_MAX};
}

static void find_histories(coalescer *c) {
    for (uint32_t at = 1; at < c->p->instrs.count; at++) {
        const jit_instr *instr = &c->p->instrs.items[at];
        if (instr->op == JIT_LOOP)
            *UTIL_PUSH(c->p->arena, &c->loops) = (loop){at, instr->label};
        else if (instr->op == JIT_REPEAT)
            c->loops.count--;
        JIT_FOR_EACH_SOURCE(i, instr) {
            history *h = &c->regs[instr->sources[i]];
            h->last_read = UTIL_MAX(h->last_read, loop_after(c, h->made, at).end);
        }
        if (instr->result)
            note_write(c, instr, at);
    }
}

static jit_reg final_name(const coalescer *c, jit_reg reg) {
    return c->regs[reg].becomes ? c->regs[reg].becomes : reg;
}

/* A value that leaves a loop keeps its copy, or it would be live for the rest of each trip. */
static void try_to_take_over(coalescer *c, copy move) {
    jit_instr *instr = &c->p->instrs.items[move.at];
    jit_reg source = final_name(c, instr->sources[0]);
    history *old = &c->regs[source], *new = &c->regs[instr->result];
    if (c->p->regs.items[source].constant || old->last_write > move.at || old->last_read > new->second_write ||
        new->last_read > move.end_of_loop || !new->last_read)
        return;
    new->becomes = source;
    old->last_read = UTIL_MAX(old->last_read, new->last_read);
    old->last_write = UTIL_MAX(new->made, new->last_write);
    c->p->regs.items[source].is_variable = true;
    *instr = (jit_instr){JIT_NOTHING};
}

/* A variable is carried by way of a copy, which is not needed if the two have become one. */
static void try_to_carry_in_place(coalescer *c, jit_instr *carry) {
    jit_reg temporary = carry->sources[0];
    const jit_instr *made = &c->p->instrs.items[c->regs[temporary].first_write];
    if (made->op == JIT_MOVE && !c->p->regs.items[temporary].is_variable &&
        final_name(c, made->sources[0]) == final_name(c, carry->result))
        carry->sources[0] = carry->result;
}

void jit_coalesce(jit_program *p) {
    coalescer c = {p, jit_new_reg_table(p, sizeof(history))};
    jit_pair_loops(p);
    find_carried(&c);
    find_histories(&c);
    for (const copy *move = c.copies.items; move < c.copies.items + c.copies.count; move++) {
        if (p->instrs.items[move->at].op == JIT_MOVE)
            try_to_take_over(&c, *move);
        else
            try_to_carry_in_place(&c, &p->instrs.items[move->at]);
    }
    for (jit_instr *instr = p->instrs.items + 1; instr < p->instrs.items + p->instrs.count; instr++) {
        instr->result = final_name(&c, instr->result);
        JIT_FOR_EACH_SOURCE(i, instr) {
            instr->sources[i] = final_name(&c, instr->sources[i]);
        }
    }
}
