/* ir/promote.c: SSA construction, as one walk that copies the function while tracking the value in each variable.
 *
 * Where ways meet, a cell that may differ between them gets a fresh variable, set on each way in and read once after
 * the meeting. These are set before we know that they are needed; dead-code removal drops those that were not. Knowing
 * the values, the walk also skips branches that are never taken, unrolls loops and flattens small IFs. */
#include "ir/emit.h"
#include "ir/passes.h"

/* Testing a mask and branching costs about this much, even before the branch is mispredicted. */
enum { MAX_FLATTENED_COST = 14 };

#define SEVERAL_VALUES UINT32_MAX

typedef enum {
    KEPT,
    DECIDED,   /* an IF with a constant condition: only one branch is copied */
    FLATTENED, /* an IF whose branches both run, with selects after them */
    UNROLLED,
} treatment;

typedef struct {
    ir_value before;     /* the cell's value on entry */
    ir_value merged;     /* its value on all the ways out so far, or SEVERAL_VALUES */
    ir_value default_at; /* the SET of `result` to `before`, ahead of the construct */
    bool needs_default;
    ir_var result, carried;
    ir_value next_distance; /* what `carried` holds on the next trip, if that is the distance from `before` */
} cell_state;

typedef struct {
    ir_label from, to;
    treatment treatment;
    const ir_construct_summary *summary;
    cell_state *cells;
    ir_value condition;
    bool end_is_reached;
} frame;

typedef struct {
    ir_copier copier;
    ir_builder *b;
    ir_summary summary;
    ir_value *current;  /* by cell; IR_NONE for zero */
    ir_var *arrays;     /* what each array that stays in memory has become */
    uint32_t *frame_of; /* by label */
    UTIL_VECTOR(frame) frames;
    bool is_reachable;
} promoter;

static ir_value read_cell(promoter *p, uint32_t cell) {
    ir_value value = p->current[cell];
    return value && ir_is_visible(p->b, value) ? value : ir_constant(p->b, p->summary.cell_types[cell], 0);
}

static bool is_undefined(const promoter *p, ir_value value) {
    return ir_instr_of(p->b, value)->op == IR_UNDEFINED;
}

static ir_var declare_for_cell(promoter *p, ir_var_kind kind, uint32_t cell) {
    return ir_declare_var(p->b, (ir_var_info){kind, p->summary.cell_types[cell], .length = 1});
}

static void copy_array_access(promoter *p, ir_value at) {
    const ir_instr *instr = &p->copier.from->instrs[at];
    if (!p->arrays[instr->var])
        p->arrays[instr->var] = ir_declare_var(p->b, p->copier.from->vars[instr->var]);
    ir_var array = p->arrays[instr->var];
    if (instr->op == IR_GET)
        p->copier.values[at] = ir_get_element(p->b, array, ir_u32(p->b, 0));
    else if (instr->op == IR_SET)
        ir_set_element(p->b, array, ir_u32(p->b, 0), p->copier.values[instr->sources[0]]);
    else
        ir_copy_var_access(&p->copier, at, array);
}

static void declare_demoted_variables(promoter *p) {
    const ir_function *from = p->copier.from;
    for (ir_var var = 1; var < from->var_count; var++) {
        if (!p->summary.is_demoted[var])
            continue;
        p->arrays[var] = ir_new_array(p->b, from->vars[var].type, from->vars[var].length);
        p->b->function.vars[p->arrays[var]].stays_in_memory = true;
    }
}

static void promote_access(promoter *p, ir_value at) {
    const ir_function *from = p->copier.from;
    const ir_instr *instr = &from->instrs[at];
    uint32_t cell = p->summary.first_cell[instr->var];
    if (cell == IR_IN_MEMORY) {
        copy_array_access(p, at);
        return;
    }
    if (instr->op == IR_GET_ELEMENT || instr->op == IR_SET_ELEMENT)
        cell += from->instrs[instr->sources[0]].immediate;

    if (instr->op == IR_CLEAR)
        memset(&p->current[cell], 0, from->vars[instr->var].length * sizeof(ir_value));
    else if (ir_op_writes_var(instr->op))
        p->current[cell] = p->copier.values[instr->sources[instr->source_count - 1]];
    else
        p->copier.values[at] = read_cell(p, cell);
}

/* Ways out that leave a cell as it was on entry share one SET, made before the construct. */
static void set_defaults(promoter *p, frame *f) {
    for (uint32_t i = 0; i < f->summary->read_later_count; i++) {
        ir_set(p->b, f->cells[i].result, f->cells[i].before);
        f->cells[i].default_at = ir_builder_size(p->b) - 1;
    }
}

static void take_way_out(promoter *p, frame *f) {
    if (!p->is_reachable)
        return;
    f->end_is_reached = true;
    for (uint32_t i = 0; i < f->summary->read_later_count; i++) {
        cell_state *cell = &f->cells[i];
        ir_value value = read_cell(p, f->summary->cells[i]);
        if (is_undefined(p, value))
            continue;
        if (value == cell->before && cell->default_at)
            cell->needs_default = true;
        else
            ir_set(p->b, cell->result, value);
        cell->merged = !cell->merged || cell->merged == value ? value : SEVERAL_VALUES;
    }
}

static void merge_ways_out(promoter *p, const frame *f) {
    p->is_reachable = f->end_is_reached;
    for (uint32_t i = 0; i < f->summary->read_later_count; i++) {
        const cell_state *state = &f->cells[i];
        uint32_t cell = f->summary->cells[i];
        if (state->default_at && !state->needs_default)
            p->b->function.instrs[state->default_at] = (ir_instr){IR_NOTHING};
        if (!state->merged)
            p->current[cell] = ir_undefined(p->b, p->summary.cell_types[cell]);
        else if (state->merged != SEVERAL_VALUES && ir_is_visible(p->b, state->merged))
            p->current[cell] = state->merged;
        else
            p->current[cell] = ir_get(p->b, state->result);
    }
}

/* A counter that starts at, say, an invocation's ID differs between lanes, but how far it has come does not. */
static bool is_carried_as_distance(const promoter *p, const frame *f, uint32_t i) {
    return p->summary.steps[f->summary->cells[i]] && ir_instr_of(p->b, f->cells[i].before)->op != IR_CONSTANT;
}

static void begin_loop(promoter *p, frame *f) {
    ir_builder *b = p->b;
    const uint32_t *cells = f->summary->cells;
    for (uint32_t i = 0; i < f->summary->count; i++) {
        f->cells[i].carried = declare_for_cell(p, IR_VAR_CARRIED, cells[i]);
        ir_set(b, f->cells[i].carried, is_carried_as_distance(p, f, i) ? ir_u32(b, 0) : f->cells[i].before);
    }
    f->to = ir_begin_loop(b);
    for (uint32_t i = 0; i < f->summary->count; i++)
        p->current[cells[i]] = ir_get(b, f->cells[i].carried);
    for (uint32_t i = 0; i < f->summary->count; i++) {
        if (!is_carried_as_distance(p, f, i))
            continue;
        f->cells[i].next_distance = ir_iadd(b, p->current[cells[i]], ir_u32(b, p->summary.steps[cells[i]]));
        p->current[cells[i]] = ir_iadd(b, p->current[cells[i]], f->cells[i].before);
    }
}

static void end_loop(promoter *p, const frame *f) {
    for (uint32_t i = 0; i < f->summary->count && p->is_reachable; i++) {
        const cell_state *cell = &f->cells[i];
        ir_set(p->b, cell->carried, cell->next_distance ? cell->next_distance : read_cell(p, f->summary->cells[i]));
    }
    ir_end_loop(p->b);
}

/* Whoever tests the lanes together means to branch. */
static bool asks_about_all_lanes(const promoter *p, ir_value condition) {
    const ir_instr *instr = ir_instr_of(p->b, condition);
    return ir_instr_of(p->b, instr->op == IR_IXOR ? instr->sources[0] : condition)->op == IR_ANY;
}

static treatment choose_treatment(const promoter *p, const frame *f) {
    const ir_function *from = p->copier.from;
    if (from->instrs[f->from].op == IR_LOOP)
        return !p->summary.demotes && ir_is_worth_unrolling(from, f->from) ? UNROLLED : KEPT;
    if (ir_instr_of(p->b, f->condition)->op == IR_CONSTANT)
        return DECIDED;
    if (from->instrs[f->from].is_rare || asks_about_all_lanes(p, f->condition))
        return KEPT;
    return f->summary->is_harmless && f->summary->cost <= MAX_FLATTENED_COST ? FLATTENED : KEPT;
}

/* These three return where the walk goes on. */
static ir_value begin_construct(promoter *p, ir_label label) {
    const ir_instr *instr = &p->copier.from->instrs[label];
    p->frame_of[label] = p->frames.count;
    frame *f = UTIL_PUSH(p->b->arena, &p->frames);
    *f = (frame){.from = label, .summary = p->summary.constructs[label]};
    f->condition = instr->op == IR_IF ? p->copier.values[instr->sources[0]] : IR_NONE;
    f->treatment = choose_treatment(p, f);
    if (f->treatment == DECIDED) {
        bool is_taken = ir_instr_of(p->b, f->condition)->immediate;
        return is_taken ? label + 1 : UTIL_MIN(instr->otherwise + 1, instr->end);
    }

    f->cells = UTIL_NEW(p->b->arena, cell_state, f->summary->count);
    for (uint32_t i = 0; i < f->summary->count; i++)
        f->cells[i].before = read_cell(p, f->summary->cells[i]);
    if (f->treatment == FLATTENED)
        return label + 1;
    for (uint32_t i = 0; i < f->summary->read_later_count; i++)
        f->cells[i].result = declare_for_cell(p, IR_VAR_MERGED, f->summary->cells[i]);

    if (instr->op == IR_LOOP && f->treatment == KEPT) {
        begin_loop(p, f);
        return label + 1;
    }
    set_defaults(p, f);
    if (instr->op == IR_IF)
        (instr->is_rare ? ir_begin_rare_if : ir_begin_if)(p->b, f->condition);
    else
        f->to = ir_begin_block(p->b);
    return label + 1;
}

static ir_value begin_else(promoter *p, frame *f) {
    const ir_instr *instr = &p->copier.from->instrs[f->from];
    if (f->treatment == DECIDED)
        return instr->end;
    if (f->treatment == KEPT) {
        take_way_out(p, f);
        ir_begin_else(p->b);
    }
    for (uint32_t i = 0; i < f->summary->count; i++) {
        if (f->treatment == FLATTENED)
            f->cells[i].merged = read_cell(p, f->summary->cells[i]);
        p->current[f->summary->cells[i]] = f->cells[i].before;
    }
    p->is_reachable = true;
    return instr->otherwise + 1;
}

static void end_if(promoter *p, frame *f) {
    const ir_instr *instr = &p->copier.from->instrs[f->from];
    if (instr->otherwise == instr->end)
        begin_else(p, f);
    if (f->treatment == KEPT) {
        take_way_out(p, f);
        ir_end_if(p->b);
    }
    for (uint32_t i = 0; f->treatment == FLATTENED && i < f->summary->read_later_count; i++) {
        uint32_t cell = f->summary->cells[i];
        p->current[cell] = ir_select(p->b, f->condition, f->cells[i].merged, read_cell(p, cell));
    }
}

static ir_value end_construct(promoter *p, frame *f) {
    const ir_instr *instr = &p->copier.from->instrs[f->from];
    if (f->treatment == UNROLLED && p->is_reachable)
        return f->from + 1;
    if (instr->op == IR_IF) {
        end_if(p, f);
    } else if (instr->op == IR_LOOP && f->treatment == KEPT) {
        end_loop(p, f);
    } else {
        take_way_out(p, f);
        ir_end_block(p->b);
    }
    if (f->treatment == KEPT || f->treatment == UNROLLED)
        merge_ways_out(p, f);
    p->frames.count--;
    return instr->end + 1;
}

/* Whether nothing but the ends of regions lies between a LEAVE and the end of its block, as after a last `return`. */
static bool is_redundant_leave(const promoter *p, ir_value at) {
    enum { MAX_STEPS = 16 };
    const ir_instr *instrs = p->copier.from->instrs;
    ir_label target = instrs[at].begin;
    for (uint32_t step = 0; step < MAX_STEPS; step++) {
        const ir_instr *next = &instrs[at + 1];
        if ((next->op != IR_ELSE && next->op != IR_END) || instrs[next->begin].op == IR_LOOP)
            return false;
        if (next->begin == target)
            return true;
        at = instrs[next->begin].end;
    }
    return false;
}

static void leave(promoter *p, ir_value at) {
    if (is_redundant_leave(p, at))
        return;
    frame *target = &p->frames.items[p->frame_of[p->copier.from->instrs[at].begin]];
    take_way_out(p, target);
    ir_leave(p->b, target->to);
    p->is_reachable = false;
}

static ir_value step(promoter *p, ir_value at) {
    const ir_instr *instr = &p->copier.from->instrs[at];
    p->b->line = instr->line;
    if (ir_op_uses_var(instr->op))
        promote_access(p, at);
    else if (!(ir_ops[instr->op].flags & IR_CONTROL))
        ir_copy_instr(&p->copier, at);
    else if (instr->op == IR_LEAVE)
        leave(p, at);
    else if (instr->op == IR_ELSE)
        return begin_else(p, &p->frames.items[p->frames.count - 1]);
    else if (instr->op == IR_END)
        return end_construct(p, &p->frames.items[p->frames.count - 1]);
    else
        return begin_construct(p, at);
    return at + 1;
}

static ir_value end_of_region(const promoter *p, ir_value at) {
    if (p->frames.count == 0)
        return p->copier.from->count;
    const ir_instr *begin = &p->copier.from->instrs[p->frames.items[p->frames.count - 1].from];
    return at <= begin->otherwise ? begin->otherwise : begin->end;
}

ir_function *ir_promote(util_arena *arena, const ir_function *function) {
    ir_builder *b = ir_builder_create_sized(arena, function->count + function->count / 8);
    promoter p = {
        .copier = {b, function, UTIL_NEW(arena, ir_value, function->count)},
        .b = b,
        .summary = ir_summarize(arena, function),
        .arrays = UTIL_NEW(arena, ir_var, function->var_count),
        .frame_of = UTIL_NEW(arena, uint32_t, function->count),
        .is_reachable = true,
    };
    p.current = UTIL_NEW(arena, ir_value, p.summary.cell_count);
    ir_copy_everywhere_instrs(&p.copier);
    declare_demoted_variables(&p);
    for (ir_value at = 1; at < function->count;) {
        at = step(&p, at);
        if (!p.is_reachable)
            at = end_of_region(&p, at);
    }
    return ir_builder_finish(b);
}
