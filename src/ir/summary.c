/* ir/summary.c: what ir_promote must know of a construct before it enters it. A cell is left out of a construct's list
 * if all its uses are inside, so the lists are about as long as the phis of pruned SSA would be. */
#include "ir/passes.h"

enum { MAX_PROMOTED_LENGTH = 1024 };

/* Every way out of a construct sets every one of its results, so with many of both, or deep nests, the code would grow
 * as the square of the source. Past this many SETs for each instruction, the dearest variables go through memory. */
enum { MAX_SETS_PER_INSTR = 4, MAX_SETS_PER_CELL = 32 };

typedef struct {
    ir_value first, last;
    ir_label listed_for;
} cell_uses;

typedef struct {
    ir_label label, loop; /* `loop` is the innermost one around it */
    uint32_t first_written;
    ir_construct_summary *summary;
} open_construct;

typedef struct {
    util_arena *arena;
    const ir_function *function;
    ir_summary summary;
    cell_uses *uses;
    UTIL_VECTOR(uint32_t) written;
    UTIL_VECTOR(open_construct) open;
} summarizer;

typedef enum { ARRAY_UNUSED, ARRAY_CONSTANT_INDICES, ARRAY_IN_MEMORY } array_use;

static uint8_t *classify_arrays(util_arena *arena, const ir_function *function) {
    uint8_t *uses = UTIL_NEW(arena, uint8_t, function->var_count);
    for (const ir_instr *instr = function->instrs; instr < function->instrs + function->count; instr++) {
        if (instr->op != IR_GET_ELEMENT && instr->op != IR_SET_ELEMENT)
            continue;
        bool is_constant = function->instrs[instr->sources[0]].op == IR_CONSTANT;
        bool is_short =
            function->vars[instr->var].length <= MAX_PROMOTED_LENGTH && !function->vars[instr->var].stays_in_memory;
        array_use use = is_constant && is_short ? ARRAY_CONSTANT_INDICES : ARRAY_IN_MEMORY;
        uses[instr->var] = UTIL_MAX(uses[instr->var], use);
    }
    return uses;
}

bool ir_has_promotable_array(util_arena *arena, const ir_function *function) {
    return memchr(classify_arrays(arena, function), ARRAY_CONSTANT_INDICES, function->var_count);
}

static void number_cells(summarizer *s) {
    const ir_function *function = s->function;
    ir_summary *summary = &s->summary;
    const uint8_t *array_uses = classify_arrays(s->arena, function);
    summary->first_cell = UTIL_NEW(s->arena, uint32_t, function->var_count);
    for (ir_var var = 0; var < function->var_count; var++) {
        bool in_memory = function->vars[var].kind == IR_VAR_ARRAY && array_uses[var] != ARRAY_CONSTANT_INDICES;
        in_memory |= summary->is_demoted[var];
        summary->first_cell[var] = in_memory ? IR_IN_MEMORY : summary->cell_count;
        summary->cell_count += in_memory ? 0 : function->vars[var].length;
    }
    summary->cell_types = UTIL_NEW(s->arena, uint8_t, summary->cell_count);
    for (ir_var var = 0; var < function->var_count; var++) {
        for (uint32_t i = 0; summary->first_cell[var] != IR_IN_MEMORY && i < function->vars[var].length; i++)
            summary->cell_types[summary->first_cell[var] + i] = function->vars[var].type;
    }
}

/* The cells that the instruction reads or writes are `*first` and those after it; returns how many. */
static uint32_t cells_touched(const summarizer *s, const ir_instr *instr, uint32_t *first) {
    if (!ir_op_uses_var(instr->op) || s->summary.first_cell[instr->var] == IR_IN_MEMORY)
        return 0;
    *first = s->summary.first_cell[instr->var];
    if (instr->op == IR_GET_ELEMENT || instr->op == IR_SET_ELEMENT)
        *first += s->function->instrs[instr->sources[0]].immediate;
    return instr->op == IR_CLEAR ? s->function->vars[instr->var].length : 1;
}

static void note_step(summarizer *s, const ir_instr *set) {
    const ir_instr *instrs = s->function->instrs;
    const ir_instr *sum = &instrs[set->sources[0]];
    if (s->function->vars[set->var].kind != IR_VAR_CARRIED || s->summary.is_demoted[set->var] || sum->op != IR_IADD ||
        sum->type != IR_I32)
        return;
    const ir_instr *counter = &instrs[sum->sources[0]], *step = &instrs[sum->sources[1]];
    if (counter->op == IR_GET && counter->var == set->var && step->op == IR_CONSTANT)
        s->summary.steps[s->summary.first_cell[set->var]] = step->immediate;
}

static void find_uses(summarizer *s) {
    s->uses = UTIL_NEW(s->arena, cell_uses, s->summary.cell_count);
    s->summary.steps = UTIL_NEW(s->arena, uint32_t, s->summary.cell_count);
    for (ir_value at = 1; at < s->function->count; at++) {
        if (s->function->instrs[at].op == IR_SET)
            note_step(s, &s->function->instrs[at]);
        uint32_t first = 0;
        uint32_t count = cells_touched(s, &s->function->instrs[at], &first);
        for (cell_uses *uses = s->uses + first; uses < s->uses + first + count; uses++) {
            uses->first = uses->first ? uses->first : at;
            uses->last = at;
        }
    }
}

static void begin_construct(summarizer *s, ir_label label) {
    open_construct outer = s->open.items[s->open.count - 1];
    ir_construct_summary *summary = UTIL_NEW(s->arena, ir_construct_summary, 1);
    summary->is_harmless = s->function->instrs[label].op == IR_IF;
    s->summary.constructs[label] = summary;
    ir_label loop = s->function->instrs[outer.label].op == IR_LOOP ? outer.label : outer.loop;
    *UTIL_PUSH(s->arena, &s->open) = (open_construct){label, loop, s->written.count, summary};
}

/* What the construct wrote stays in `written`, without repeats and locals, for the construct around it. */
static void end_construct(summarizer *s, ir_value end) {
    open_construct open = s->open.items[--s->open.count];
    ir_construct_summary *summary = open.summary;
    uint32_t *cells = s->written.items + open.first_written;
    for (uint32_t i = 0; i < s->written.count - open.first_written; i++) {
        uint32_t cell = cells[i];
        cell_uses *uses = &s->uses[cell];
        if (uses->listed_for == open.label || (uses->first > open.label && uses->last < end))
            continue;
        uses->listed_for = open.label;
        cells[summary->count++] = cell;
        if (uses->last > end || uses->first < open.loop) {
            cells[summary->count - 1] = cells[summary->read_later_count];
            cells[summary->read_later_count++] = cell;
        }
    }
    s->written.count = open.first_written + summary->count;
    summary->cells = util_arena_copy(s->arena, cells, summary->count * sizeof *cells);

    ir_construct_summary *outer = s->open.items[s->open.count - 1].summary;
    outer->cost += summary->cost + summary->read_later_count;
    outer->is_harmless &= summary->is_harmless;
}

static bool is_harmless(const ir_instr *instr) {
    if (instr->op == IR_INTRINSIC)
        return ir_intrinsic_is_pure(instr->intrinsic.op);
    return ir_instr_is_movable(instr) || instr->op == IR_NOTHING || instr->op == IR_RESULT || instr->op == IR_ELSE;
}

static void note_instr(summarizer *s, const ir_instr *instr) {
    ir_construct_summary *summary = s->open.items[s->open.count - 1].summary;
    uint32_t first = 0;
    uint32_t count = cells_touched(s, instr, &first);
    if (instr->op == IR_LEAVE)
        s->summary.constructs[instr->begin]->leave_count++;
    if (count == 0) {
        summary->cost += instr->op == IR_ELSE ? 0 : ir_instr_cost(instr);
        summary->is_harmless &= is_harmless(instr);
    }
    for (uint32_t i = 0; i < count && ir_op_writes_var(instr->op) && s->open.count > 1; i++)
        *UTIL_PUSH(s->arena, &s->written) = first + i;
}

static ir_summary summarize(util_arena *arena, const ir_function *function, bool *is_demoted) {
    summarizer s = {.arena = arena, .function = function, .summary.is_demoted = is_demoted};
    number_cells(&s);
    find_uses(&s);
    s.summary.constructs = UTIL_NEW(arena, ir_construct_summary *, function->count);
    s.written.items = util_arena_grow(arena, NULL, &s.written.capacity, sizeof(uint32_t));
    ir_construct_summary whole = {0};
    *UTIL_PUSH(arena, &s.open) = (open_construct){.summary = &whole};

    for (ir_value at = 1; at < function->count; at++) {
        const ir_instr *instr = &function->instrs[at];
        if (ir_op_begins_construct(instr->op))
            begin_construct(&s, at);
        else if (instr->op == IR_END)
            end_construct(&s, at);
        else
            note_instr(&s, instr);
    }
    return s.summary;
}

static uint64_t count_sets(const ir_function *function, const ir_summary *summary, uint64_t *by_cell) {
    uint64_t total = 0;
    for (ir_label label = 1; label < function->count; label++) {
        const ir_construct_summary *construct = summary->constructs[label];
        for (uint32_t i = 0; construct && i < construct->read_later_count; i++) {
            by_cell[construct->cells[i]] += construct->leave_count + 1;
            total += construct->leave_count + 1;
        }
    }
    return total;
}

static bool demote_costly_variables(util_arena *arena, const ir_function *function, const ir_summary *summary) {
    enum { ALWAYS_AFFORDABLE = 8192 };
    uint64_t *sets = UTIL_NEW(arena, uint64_t, summary->cell_count);
    if (count_sets(function, summary, sets) <= (uint64_t)MAX_SETS_PER_INSTR * function->count + ALWAYS_AFFORDABLE)
        return false;
    for (ir_var var = 0; var < function->var_count; var++) {
        for (uint32_t i = 0; summary->first_cell[var] != IR_IN_MEMORY && i < function->vars[var].length; i++)
            summary->is_demoted[var] |= sets[summary->first_cell[var] + i] > MAX_SETS_PER_CELL;
    }
    return true;
}

ir_summary ir_summarize(util_arena *arena, const ir_function *function) {
    bool *is_demoted = UTIL_NEW(arena, bool, function->var_count);
    ir_summary summary = summarize(arena, function, is_demoted);
    if (demote_costly_variables(arena, function, &summary)) {
        summary = summarize(arena, function, is_demoted);
        summary.demotes = true;
    }
    return summary;
}
