/* ir/report_unset.c: follows what comes from variables that have not been given a value.
 *
 * Copying such a value is harmless, and common: a structure is returned half filled, or a vector is scaled before its
 * last component is set. So each value and variable gets a shadow, which holds a mark (ir/report.h) or zero, and a mark
 * is reported only where it decides a branch or leaves the invocation. Most shadows fold to zero. */
#include "ir/emit.h"
#include "ir/report.h"

enum { MAX_NAMES = (1 << (32 - IR_MARK_LINE_BITS)) - 1, LINE_MASK = (1 << IR_MARK_LINE_BITS) - 1 };

typedef struct {
    ir_copier copier;
    ir_stage stage;
    ir_value *shadows;   /* by instruction; IR_NONE for zero */
    ir_var *shadow_vars; /* by variable */
    ir_value names;
} tracker;

static bool is_unset(const ir_instr *instr) {
    return instr->op == IR_INTRINSIC && instr->intrinsic.op == IR_INTRINSIC_UNSET;
}

/* The mark of a name is kept as its shadow, from where it passes to the values that stand for that variable. */
static void mark_names(tracker *t) {
    ir_builder *b = t->copier.builder;
    const ir_function *function = t->copier.from;
    UTIL_VECTOR(char) names = {0};
    uint32_t count = 0;
    for (const ir_instr *instr = function->instrs; instr < function->instrs + function->count; instr++) {
        if (!is_unset(instr) || t->shadows[instr->sources[0]] || count == MAX_NAMES)
            continue;
        const ir_instr *name = &function->instrs[instr->sources[0]];
        for (size_t i = 0; i < name->data.size; i++)
            *UTIL_PUSH(b->arena, &names) = (char)name->data.bytes[i];
        t->shadows[instr->sources[0]] = ir_u32(b, ++count << IR_MARK_LINE_BITS);
    }
    t->names = count ? ir_constant_data(b, names.items, names.count) : IR_NONE;
}

static ir_value shadow_of(const tracker *t, ir_value value) {
    return t->shadows[value] ? t->shadows[value] : ir_u32(t->copier.builder, 0);
}

static ir_value merge(const tracker *t, ir_value shadow, ir_value source) {
    if (!shadow || !t->shadows[source])
        return shadow ? shadow : t->shadows[source];
    return ir_umax(t->copier.builder, shadow, t->shadows[source]);
}

static ir_value merge_sources(const tracker *t, const ir_instr *instr) {
    ir_value shadow = IR_NONE;
    for (uint32_t i = 0; i < instr->source_count; i++)
        shadow = merge(t, shadow, instr->sources[i]);
    return shadow;
}

static ir_value note_first_read(ir_builder *b, ir_value shadow) {
    ir_value has_no_line = ir_ieq(b, ir_iand(b, shadow, ir_u32(b, LINE_MASK)), ir_u32(b, 0));
    ir_value is_first = ir_iand(b, has_no_line, ir_ine(b, shadow, ir_u32(b, 0)));
    return ir_select(b, is_first, ir_ior(b, shadow, ir_u32(b, b->line & LINE_MASK)), shadow);
}

static ir_value track_variable(const tracker *t, const ir_instr *instr) {
    ir_builder *b = t->copier.builder;
    ir_var var = t->shadow_vars[instr->var];
    ir_value index = instr->source_count ? t->copier.values[instr->sources[0]] : IR_NONE;
    switch (instr->op) {
    case IR_GET:
        return note_first_read(b, ir_get(b, var));
    case IR_GET_ELEMENT:
        return merge(t, note_first_read(b, ir_get_element(b, var, index)), instr->sources[0]);
    case IR_SET:
        ir_set(b, var, shadow_of(t, instr->sources[0]));
        return IR_NONE;
    case IR_SET_ELEMENT:
        ir_set_element(b, var, index, merge(t, shadow_of(t, instr->sources[1]), instr->sources[0]));
        return IR_NONE;
    default:
        ir_append(b, &(ir_instr){.op = IR_CLEAR, .var = var});
        return IR_NONE;
    }
}

static ir_value track_select(const tracker *t, const ir_instr *instr) {
    ir_value if_true = shadow_of(t, instr->sources[0]), if_false = shadow_of(t, instr->sources[1]);
    ir_value chosen = ir_select(t->copier.builder, t->copier.values[instr->sources[2]], if_true, if_false);
    return merge(t, chosen, instr->sources[2]);
}

/* A mark with no line is that of an output which was never touched, and that is no read. */
static void report_use(const tracker *t, const ir_instr *instr) {
    ir_builder *b = t->copier.builder;
    ir_value shadow = merge_sources(t, instr);
    if (!shadow)
        return;
    bool is_output = instr->op == IR_INTRINSIC && instr->intrinsic.op == IR_INTRINSIC_STORE_OUTPUT;
    uint32_t index = is_output && t->stage == IR_STAGE_FRAGMENT ? instr->intrinsic.index : IR_ALWAYS;
    ir_value was_read = ir_ine(b, ir_iand(b, shadow, ir_u32(b, LINE_MASK)), ir_u32(b, 0));
    ir_emit_report_if(b, was_read, &(ir_report){IR_REPORT_UNSET, IR_READS, index, 1, t->names, 1, &shadow});
}

static void track(tracker *t, ir_value at) {
    const ir_instr *instr = &t->copier.from->instrs[at];
    bool is_report = instr->op == IR_INTRINSIC && instr->intrinsic.op == IR_INTRINSIC_REPORT;
    if (is_report || ir_ops[instr->op].flags & IR_EVERYWHERE)
        return;
    if (instr->op == IR_IF || ir_instr_has_side_effect(instr))
        report_use(t, instr);
    else if (ir_op_uses_var(instr->op))
        t->shadows[at] = track_variable(t, instr);
    else if (instr->op == IR_SELECT)
        t->shadows[at] = track_select(t, instr);
    else
        t->shadows[at] = merge_sources(t, instr);
}

static void copy_unless_unset(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results, void *data) {
    if (intrinsic->op == IR_INTRINSIC_UNSET)
        *results = ir_constant(b, intrinsic->type, 0);
    else
        ir_emit_intrinsic(b, intrinsic, results);
}

ir_function *ir_report_unset_values(util_arena *arena, const ir_function *function, ir_stage stage) {
    ir_builder *b = ir_builder_create(arena);
    tracker t = {ir_begin_copy(b, function, copy_unless_unset, NULL), stage, UTIL_NEW(arena, ir_value, function->count),
                 UTIL_NEW(arena, ir_var, function->var_count)};
    mark_names(&t);
    for (ir_var var = 1; var < function->var_count; var++) {
        ir_var_info info = function->vars[var];
        info.type = IR_I32;
        t.shadow_vars[var] = ir_declare_var(b, info);
    }
    for (ir_value at = 1; at < function->count; at++) {
        b->line = function->instrs[at].line;
        track(&t, at);
        ir_copy_any_instr(&t.copier, at);
    }
    return ir_builder_finish(b);
}
