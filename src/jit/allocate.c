/* jit/allocate.c: walks forward, knowing what each register holds. When none is free, the value that is needed last
 * gives way. A value in memory stays there for as long as instructions can take it from there.
 *
 * At a label, the way that falls through decides where values are, unless it is rare. Branches that disagree go by way
 * of a few moves, laid out after the function. At a loop's start the way in decides, and the way back has to follow. */
#include "jit/allocate.h"

enum { NO_REGISTER = -1 };

/* In a longer loop, a vector that is not changed or needed soon would lose its register and be loaded again for
 * nothing. */
enum { SHORT_LOOP_INSTRS = 96 };

typedef uint64_t register_set;

typedef struct {
    jit_reg holds[JIT_REGISTER_COUNT];
    register_set used;
    register_set dirty; /* those whose value is not in memory too */
} register_state;

typedef struct {
    uint32_t next_use;
    int32_t slot; /* zero until it needs one */
    int8_t place; /* its register, or NO_REGISTER */
    uint8_t file;
    bool keeps_slot; /* since a loop may write it again, or the slot is a variable's */
    uint32_t constant;
} value_state;

typedef struct {
    jit_place to, from;
} move;

typedef struct branch {
    struct branch *next; /* to the same label, or with a detour */
    register_state state;
    uint32_t at, end_of_branch;
    move *detour;
    uint32_t detour_length, destination;
} branch;

typedef struct {
    register_state state;
    uint32_t at, end, address;
} open_loop;

typedef struct {
    jit_program *p;
    jit_assembler *assembler;
    value_state *values;
    register_state state;
    register_set locked; /* by the present instruction */
    uint32_t at;
    bool is_reachable;
    branch **branches; /* by label */
    branch *detours;
    UTIL_VECTOR(open_loop) loops;
    UTIL_VECTOR(int32_t) free_slots[2];
    jit_allocation result;
} allocator;

static register_set only(uint32_t physical) {
    return (register_set)1 << physical;
}

static jit_place in_register(uint32_t physical) {
    return (jit_place){JIT_IN_REGISTER, physical >= JIT_FIRST_VECTOR_REGISTER, (int32_t)physical};
}

static int32_t take_slot(allocator *a, jit_file file) {
    __auto_type free = &a->free_slots[file];
    if (free->count == 0) {
        a->result.slot_bytes += JIT_VECTOR_BYTES;
        for (uint32_t within = 0; within < JIT_VECTOR_BYTES; within += file == JIT_VECTOR ? JIT_VECTOR_BYTES : 8)
            *UTIL_PUSH(a->p->arena, free) = (int32_t)(within - a->result.slot_bytes);
    }
    return free->items[--free->count];
}

/* A value that the innermost loop will carry can wait in the variable's own slot, once that is no longer read. */
static void choose_slot(allocator *a, jit_reg reg) {
    value_state *value = &a->values[reg];
    uint32_t carry = a->p->regs.items[reg].carried_at;
    value_state *variable = &a->values[a->p->instrs.items[carry].result];
    if (value->keeps_slot || carry <= a->at || carry > a->loops.items[a->loops.count - 1].end || variable->next_use) {
        value->slot = take_slot(a, value->file);
        return;
    }
    if (!variable->slot)
        variable->slot = take_slot(a, value->file);
    value->slot = variable->slot;
    value->keeps_slot = true;
}

UTIL_INLINE jit_place in_memory(allocator *a, jit_reg reg) {
    value_state *value = &a->values[reg];
    if (value->constant)
        return (jit_place){JIT_IN_CONSTANTS, value->file, (int32_t)value->constant - 1};
    if (!value->slot)
        choose_slot(a, reg);
    return (jit_place){JIT_IN_FRAME, value->file, value->slot};
}

static void emit_move(allocator *a, jit_place to, jit_place from) {
    a->result.store_count += to.kind != JIT_IN_REGISTER;
    a->result.load_count += from.kind != JIT_IN_REGISTER;
    jit_assembler_reserve(a->assembler);
    jit_encode_move(a->assembler, to, from);
}

static void hold(allocator *a, uint32_t physical, jit_reg reg) {
    a->state.holds[physical] = reg;
    a->state.used |= only(physical);
    a->values[reg].place = (int8_t)physical;
}

UTIL_INLINE void release(allocator *a, uint32_t physical) {
    a->values[a->state.holds[physical]].place = NO_REGISTER;
    a->state.holds[physical] = 0;
    a->state.used &= ~only(physical);
    a->state.dirty &= ~only(physical);
}

static void clean(allocator *a, uint32_t physical) {
    if (a->state.dirty & only(physical))
        emit_move(a, in_memory(a, a->state.holds[physical]), in_register(physical));
    a->state.dirty &= ~only(physical);
}

/* A value that is in memory already costs no store, so it gives way sooner. */
static uint32_t choose_victim(const allocator *a, register_set candidates) {
    uint32_t victim = 0;
    uint64_t best = 0;
    UTIL_FOR_EACH_BIT(physical, candidates) {
        uint64_t distance = a->values[a->state.holds[physical]].next_use - a->at + UINT64_C(1);
        uint64_t score = a->state.dirty & only(physical) ? distance : 8 * distance;
        victim = score > best ? physical : victim;
        best = UTIL_MAX(best, score);
    }
    return victim;
}

static uint32_t take_register(allocator *a, jit_file file) {
    register_set candidates = (file == JIT_VECTOR ? JIT_VECTOR_REGISTERS : JIT_SCALAR_REGISTERS) & ~a->locked;
    if (candidates & ~a->state.used)
        return __builtin_ctzll(candidates & ~a->state.used);
    uint32_t victim = choose_victim(a, candidates);
    clean(a, victim);
    release(a, victim);
    return victim;
}

static void load(allocator *a, jit_reg reg) {
    uint32_t physical = take_register(a, a->values[reg].file);
    emit_move(a, in_register(physical), in_memory(a, reg));
    hold(a, physical, reg);
    a->locked |= only(physical);
}

UTIL_INLINE void note_use(allocator *a, jit_reg reg, uint32_t next_use) {
    value_state *value = &a->values[reg];
    value->next_use = next_use;
    if (next_use)
        return;
    if (value->place != NO_REGISTER)
        release(a, value->place);
    if (value->slot && !value->keeps_slot) {
        *UTIL_PUSH(a->p->arena, &a->free_slots[value->file]) = value->slot;
        value->slot = 0;
    }
}

UTIL_INLINE void define(allocator *a, jit_reg reg, uint32_t physical, uint32_t next_use) {
    if (a->values[reg].place != NO_REGISTER)
        release(a, a->values[reg].place);
    hold(a, physical, reg);
    a->state.dirty |= only(physical);
    a->values[reg].next_use = next_use;
}

static void allocate_move(allocator *a, const jit_instr *instr, const jit_next_uses *uses) {
    jit_reg source = instr->sources[0];
    int32_t from = (int32_t)a->values[source].place;
    int32_t to = (int32_t)a->values[instr->result].place;
    if (source == instr->result) {
        a->values[source].next_use = uses->result;
        return;
    }
    bool is_stored = a->values[source].slot && a->values[source].slot == a->values[instr->result].slot &&
                     (from == NO_REGISTER || !(a->state.dirty & only(from)));
    if (is_stored && from == NO_REGISTER) {
        note_use(a, source, uses->sources[0]);
        a->values[instr->result].next_use = uses->result;
        return;
    }
    if (from != NO_REGISTER && !uses->sources[0]) {
        to = from;
    } else {
        a->locked = from != NO_REGISTER ? only(from) : 0;
        if (to == NO_REGISTER)
            to = (int32_t)take_register(a, a->values[source].file);
        emit_move(a, in_register(to), from != NO_REGISTER ? in_register(from) : in_memory(a, source));
    }
    note_use(a, source, uses->sources[0]);
    define(a, instr->result, to, uses->result);
    a->state.dirty &= is_stored ? ~only(to) : ~(register_set)0;
}

static bool is_dying(const jit_instr *instr, const jit_next_uses *uses, uint32_t source) {
    return !uses->sources[source] || instr->sources[source] == instr->result;
}

/* Locks the sources that are in registers, and returns a bit for each of the others. */
static uint32_t lock_sources(allocator *a, const jit_instr *instr, const jit_next_uses *uses, bool *one_is_dying) {
    uint32_t missing = 0;
    a->locked = 0;
    JIT_FOR_EACH_SOURCE(i, instr) {
        int32_t physical = (int32_t)a->values[instr->sources[i]].place;
        if (physical == NO_REGISTER) {
            missing |= 1u << i;
        } else {
            a->locked |= only(physical);
            *one_is_dying |= is_dying(instr, uses, i);
        }
    }
    return missing;
}

static uint32_t without_lowest(uint32_t bits) {
    return bits & (bits - 1);
}

/* A vector that an instruction could read from memory is loaded even so if it is soon read again, as a constant is by
 * the next part, and a register can be had for less. */
static bool is_worth_loading(const allocator *a, jit_reg reg, uint32_t next_use) {
    enum { SOON = 16, LATE_ENOUGH_TO_STORE = 40 };
    if (!next_use || next_use - a->at > SOON || a->values[reg].file != JIT_VECTOR)
        return false;
    register_set candidates = JIT_VECTOR_REGISTERS & ~a->locked;
    if (candidates & ~a->state.used)
        return true;
    uint32_t victim = choose_victim(a, candidates);
    uint32_t distance = a->values[a->state.holds[victim]].next_use - a->at;
    return distance > (a->state.dirty & only(victim) ? LATE_ENOUGH_TO_STORE : 2 * (next_use - a->at));
}

static void load_sources(allocator *a, const jit_instr *instr, const jit_next_uses *uses) {
    jit_op_info info = jit_target_ops[instr->op];
    bool one_is_dying = false;
    uint32_t missing = lock_sources(a, instr, uses, &one_is_dying);
    uint32_t may_stay = missing & info.memory_sources;
    bool two_may_stay = info.flags & JIT_OVERWRITES && !one_is_dying;
    while (!(info.flags & JIT_ANY_MEMORY) && without_lowest(two_may_stay ? without_lowest(may_stay) : may_stay)) {
        two_may_stay &= !is_dying(instr, uses, __builtin_ctz(may_stay));
        may_stay = without_lowest(may_stay);
    }
    UTIL_FOR_EACH_BIT(i, missing & ~may_stay) {
        if (a->values[instr->sources[i]].place == NO_REGISTER)
            load(a, instr->sources[i]);
    }
    UTIL_FOR_EACH_BIT(i, may_stay) {
        jit_reg reg = instr->sources[i];
        if (a->values[reg].place == NO_REGISTER && is_worth_loading(a, reg, uses->sources[i]))
            load(a, reg);
    }
}

static void spill_everything(allocator *a) {
    UTIL_FOR_EACH_BIT(physical, a->state.used) {
        clean(a, physical);
        release(a, physical);
    }
}

static void note_branch(allocator *a, jit_label label) {
    branch *b = util_arena_alloc_uninitialized(a->p->arena, sizeof *b);
    *b = (branch){a->branches[label], a->state, a->at, jit_assembler_size(a->assembler)};
    a->branches[label] = b;
}

/* A dying source's register is best: a variable stays where it is, and some instructions overwrite a source. */
static uint32_t choose_result_register(allocator *a, const jit_instr *instr, const jit_next_uses *uses) {
    const value_state *result = &a->values[instr->result];
    if (result->place != NO_REGISTER)
        return result->place;
    JIT_FOR_EACH_SOURCE(i, instr) {
        const value_state *source = &a->values[instr->sources[i]];
        if (source->place != NO_REGISTER && source->file == result->file && !uses->sources[i])
            return source->place;
        if (jit_target_ops[instr->op].flags & JIT_ACCUMULATES)
            return take_register(a, result->file);
    }
    return take_register(a, result->file);
}

static void allocate_target_instr(allocator *a, const jit_instr *instr, const jit_next_uses *uses) {
    uint32_t flags = jit_target_ops[instr->op].flags;
    if (flags & JIT_CLOBBERS)
        spill_everything(a);
    else
        load_sources(a, instr, uses);

    jit_operands operands = {0};
    if (instr->result)
        operands.result = in_register(choose_result_register(a, instr, uses));
    JIT_FOR_EACH_SOURCE(i, instr) {
        const value_state *source = &a->values[instr->sources[i]];
        bool is_held = source->place != NO_REGISTER;
        operands.sources[i] = is_held ? in_register(source->place) : in_memory(a, instr->sources[i]);
    }
    jit_assembler_reserve(a->assembler);
    jit_encode(a->assembler, instr, &operands);
    a->result.instr_count++;

    JIT_FOR_EACH_SOURCE(i, instr) {
        note_use(a, instr->sources[i], uses->sources[i]);
    }
    if (instr->result)
        define(a, instr->result, operands.result.at, uses->result);
    if (flags & JIT_BRANCHES)
        note_branch(a, instr->label);
}

typedef struct {
    move moves[4 * JIT_REGISTER_COUNT];
    uint32_t count;
} move_list;

static int32_t find_in(const register_state *state, jit_reg reg) {
    UTIL_FOR_EACH_BIT(physical, state->used) {
        if (state->holds[physical] == reg)
            return (int32_t)physical;
    }
    return NO_REGISTER;
}

/* `sources` has, for each register in `pending`, the one whose value it must get. A cycle goes through the frame. */
static void order_register_moves(move_list *list, register_set pending, const uint8_t *sources) {
    while (pending) {
        register_set still_read = 0;
        UTIL_FOR_EACH_BIT(to, pending) {
            still_read |= only(sources[to]);
        }
        UTIL_FOR_EACH_BIT(to, pending & ~still_read) {
            list->moves[list->count++] = (move){in_register(to), in_register(sources[to])};
        }
        if (pending & ~still_read) {
            pending &= still_read;
            continue;
        }
        uint32_t first = __builtin_ctzll(pending), to = first;
        jit_place swap = {JIT_IN_FRAME, in_register(first).file, JIT_FRAME_SWAP};
        list->moves[list->count++] = (move){swap, in_register(first)};
        for (; sources[to] != first; to = sources[to]) {
            list->moves[list->count++] = (move){in_register(to), in_register(sources[to])};
            pending &= ~only(to);
        }
        list->moves[list->count++] = (move){in_register(to), swap};
        pending &= ~only(to);
    }
}

/* Only values first written before `written_before` exist on this way. */
static void reconcile(allocator *a, const register_state *from, const register_state *to, uint32_t written_before,
                      move_list *list) {
    uint8_t sources[JIT_REGISTER_COUNT];
    register_set moved = 0, found = 0;
    list->count = 0;
    UTIL_FOR_EACH_BIT(physical, from->used) {
        jit_reg reg = from->holds[physical];
        int32_t wanted = to->holds[physical] == reg ? (int32_t)physical : find_in(to, reg);
        bool is_needed = a->values[reg].next_use >= a->at && a->p->regs.items[reg].first_write < written_before;
        bool stays_dirty = wanted != NO_REGISTER && to->dirty & only(wanted);
        if (from->dirty & only(physical) && is_needed && !stays_dirty)
            list->moves[list->count++] = (move){in_memory(a, reg), in_register(physical)};
        if (wanted == NO_REGISTER)
            continue;
        sources[wanted] = physical;
        found |= only(wanted);
        moved |= wanted != (int32_t)physical ? only(wanted) : 0;
    }
    order_register_moves(list, moved, sources);
    UTIL_FOR_EACH_BIT(physical, to->used & ~found) {
        jit_reg reg = to->holds[physical];
        if (a->values[reg].constant || a->p->regs.items[reg].first_write < written_before)
            list->moves[list->count++] = (move){in_register(physical), in_memory(a, reg)};
    }
}

static void adopt_state(allocator *a, const register_state *state) {
    UTIL_FOR_EACH_BIT(physical, a->state.used) {
        release(a, physical);
    }
    UTIL_FOR_EACH_BIT(physical, state->used) {
        hold(a, physical, state->holds[physical]);
    }
    a->state.dirty = state->dirty;
}

static void emit_jump(allocator *a) {
    jit_assembler_reserve(a->assembler);
    jit_encode_jump(a->assembler);
    a->is_reachable = false;
}

static void release_unneeded(allocator *a) {
    UTIL_FOR_EACH_BIT(physical, a->state.used) {
        const value_state *value = &a->values[a->state.holds[physical]];
        if (value->next_use < a->at || value->constant)
            release(a, physical);
    }
}

/* The first branch to the label is the one that skips the most. */
static void follow_first_branch(allocator *a, const branch *b) {
    while (b->next)
        b = b->next;
    register_state falling_through = a->state;
    adopt_state(a, &b->state);
    release_unneeded(a);
    move_list list;
    reconcile(a, &falling_through, &a->state, a->at, &list);
    for (uint32_t i = 0; i < list.count; i++)
        emit_move(a, list.moves[i].to, list.moves[i].from);
}

static void arrive_at_label(allocator *a, jit_label label, bool ends_rare_code) {
    if (!a->branches[label])
        return;
    if (!a->is_reachable)
        adopt_state(a, &a->branches[label]->state);
    else if (ends_rare_code)
        follow_first_branch(a, a->branches[label]);
    a->is_reachable = true;
    release_unneeded(a);
    uint32_t here = jit_assembler_size(a->assembler);
    for (branch *b = a->branches[label], *next; b; b = next) {
        next = b->next;
        move_list list;
        reconcile(a, &b->state, &a->state, b->at, &list);
        if (list.count == 0) {
            jit_encode_patch(a->assembler, b->end_of_branch, here);
            continue;
        }
        b->detour = util_arena_copy(a->p->arena, list.moves, list.count * sizeof(move));
        b->detour_length = list.count;
        b->destination = here;
        b->next = a->detours;
        a->detours = b;
    }
}

static void emit_moves_and_jump(allocator *a, const move *moves, uint32_t count, uint32_t destination) {
    for (uint32_t i = 0; i < count; i++)
        emit_move(a, moves[i].to, moves[i].from);
    emit_jump(a);
    jit_encode_patch(a->assembler, jit_assembler_size(a->assembler), destination);
}

/* What the loop cannot change is stored once, here, so that giving up its register in the loop costs no store. */
static void enter_loop(allocator *a, uint32_t end) {
    UTIL_FOR_EACH_BIT(physical, a->state.used) {
        const value_state *value = &a->values[a->state.holds[physical]];
        bool is_variable = a->p->regs.items[a->state.holds[physical]].is_variable;
        uint32_t needed_until = is_variable ? value->next_use : end;
        bool would_stay = value->file == JIT_SCALAR || needed_until - a->at <= SHORT_LOOP_INSTRS;
        bool is_used_in_loop = value->next_use < end && !value->constant && would_stay;
        if (is_variable && is_used_in_loop)
            a->state.dirty |= only(physical);
        else
            clean(a, physical);
        if (!is_used_in_loop)
            release(a, physical);
    }
    *UTIL_PUSH(a->p->arena, &a->loops) = (open_loop){a->state, a->at, end, jit_assembler_size(a->assembler)};
}

static void repeat_loop(allocator *a) {
    const open_loop *loop = &a->loops.items[--a->loops.count];
    if (!a->is_reachable)
        return;
    move_list list;
    reconcile(a, &a->state, &loop->state, loop->at, &list);
    emit_moves_and_jump(a, list.moves, list.count, loop->address);
}

static void allocate_instr(allocator *a, const jit_instr *instr, const jit_next_uses *uses) {
    switch (instr->op) {
    case JIT_NOTHING:
        break;
    case JIT_MOVE:
    case JIT_CARRY:
        allocate_move(a, instr, uses);
        break;
    case JIT_LABEL:
        arrive_at_label(a, instr->label, instr->immediate);
        break;
    case JIT_JUMP:
        if (a->is_reachable) {
            emit_jump(a);
            note_branch(a, instr->label);
        }
        break;
    case JIT_LOOP:
        enter_loop(a, instr->label);
        break;
    case JIT_REPEAT:
        repeat_loop(a);
        break;
    default:
        allocate_target_instr(a, instr, uses);
    }
}

jit_allocation jit_allocate_and_encode(jit_program *p, jit_assembler *assembler) {
    const jit_next_uses *uses = jit_find_next_uses(p);
    allocator a = {
        .p = p,
        .assembler = assembler,
        .values = jit_new_reg_table(p, sizeof(value_state)),
        .branches = UTIL_NEW(p->arena, branch *, p->label_count),
        .is_reachable = true,
    };
    for (jit_reg reg = 0; reg < p->regs.count; reg++) {
        const jit_reg_info *info = &p->regs.items[reg];
        a.values[reg] = (value_state){0, 0, NO_REGISTER, info->file, info->is_variable, info->constant};
    }
    for (a.at = 1; a.at < p->instrs.count; a.at++)
        allocate_instr(&a, &p->instrs.items[a.at], &uses[a.at]);
    jit_assembler_reserve(assembler);
    jit_encode_return(assembler);

    for (const branch *b = a.detours; b; b = b->next) {
        jit_encode_patch(assembler, b->end_of_branch, jit_assembler_size(assembler));
        emit_moves_and_jump(&a, b->detour, b->detour_length, b->destination);
    }
    a.result.slot_bytes = util_align_up(a.result.slot_bytes, JIT_FRAME_REGISTER_ALIGNMENT);
    return a.result;
}
