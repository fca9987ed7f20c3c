/* Statements as structured control flow. Each function here says whether every lane has left by its end. */
#include "glsl/lower/lower.h"

static bool lower_list(glsl_lowering *l, const glsl_statement *first, const glsl_statement *end);

/* A local that is never assigned after its declaration is just a name for its values, or a table of constants. */
void glsl_bind_local(glsl_lowering *l, const glsl_variable *variable, const ir_value *values, glsl_place *place) {
    const glsl_type *type = variable->type;
    bool needs_addresses = variable->usage.indexed_dynamically && glsl_contains(type, GLSL_KIND(ARRAY));
    if (values && !variable->usage.assigned && !needs_addresses) {
        *place = (glsl_place){type, GLSL_PLACE_VALUES, .values = values};
        return;
    }
    const uint64_t *bits = values && !variable->usage.assigned
                               ? glsl_match_constants(l->b, l->arena, values, glsl_components(type))
                               : NULL;
    if (bits) {
        glsl_place_constant(l, type, bits, true, place);
        return;
    }
    if (glsl_is_unsized(type))
        type = glsl_array_type(l->arena, type->element, UTIL_MAX(variable->usage.length, 1));
    glsl_place_allocate(l, type, needs_addresses, place);
    if (values)
        glsl_store(l, place, values);
    else
        glsl_mark_unset(l, place, variable->name);
}

static bool lower_declaration(glsl_lowering *l, const glsl_statement *s) {
    const ir_value *values = s->expression ? glsl_lower_value(l, s->expression) : NULL;
    glsl_place *place = &l->frame->locals[s->variable->index];
    if (!place->pinned)
        glsl_bind_local(l, s->variable, values, place);
    else if (values && !s->variable->constant)
        glsl_store(l, place, values);
    return false;
}

static bool lower_if(glsl_lowering *l, const glsl_statement *s) {
    ir_value condition = *glsl_lower_value(l, s->expression);
    uint64_t known;
    if (ir_match_constant(l->b, condition, &known))
        return lower_list(l, known ? s->body : s->after, NULL);
    ir_begin_if(l->b, condition);
    lower_list(l, s->body, NULL);
    if (s->after) {
        ir_begin_else(l->b);
        lower_list(l, s->after, NULL);
    }
    ir_end_if(l->b);
    return false;
}

static void leave_unless(glsl_lowering *l, const glsl_expression *condition, ir_label loop) {
    if (condition)
        ir_leave_if(l->b, ir_inot(l->b, *glsl_lower_value(l, condition)), loop);
}

/* Whether the loop steps the variable that it tests by a constant, and so ends whatever its lane holds. */
static bool is_counted(const glsl_statement *loop) {
    const glsl_expression *test = loop->expression, *step = loop->after ? loop->after->expression : NULL;
    if (!test || !step || test->kind != GLSL_EXPRESSION_BINARY || test->op == GLSL_TOKEN_NOT_EQUAL ||
        (step->kind != GLSL_EXPRESSION_ASSIGN && step->kind != GLSL_EXPRESSION_POSTFIX))
        return false;
    return (step->op == GLSL_TOKEN_PLUS || step->op == GLSL_TOKEN_MINUS) && step->operands[1]->is_constant &&
           glsl_root_variable(step->operands[0]) == glsl_root_variable(test->operands[0]);
}

static bool lower_loop(glsl_lowering *l, const glsl_statement *s) {
    glsl_frame *frame = l->frame;
    ir_label outer_break = frame->break_label, outer_continue = frame->continue_label;
    ir_label loop = frame->break_label = ir_begin_loop(l->b);
    if (l->loop_depth++ == 0)
        l->outermost_loop = loop;
    if (l->may_have_discarded && !is_counted(s))
        ir_leave_if(l->b, ir_get(l->b, l->discarded), loop);
    lower_list(l, s->before, NULL);
    if (!s->tests_last)
        leave_unless(l, s->expression, loop);
    if (s->continues)
        frame->continue_label = ir_begin_block(l->b);
    bool left = lower_list(l, s->body, NULL);
    if (s->continues)
        ir_end_block(l->b);
    if (s->continues || !left) {
        lower_list(l, s->after, NULL);
        ir_set_source_line(l->b, s->line);
        if (s->tests_last)
            leave_unless(l, s->expression, loop);
    }
    ir_end_loop(l->b);
    l->loop_depth--;
    frame->break_label = outer_break;
    frame->continue_label = outer_continue;
    return false;
}

static ir_value matches(glsl_lowering *l, const glsl_statement *label, ir_value selector) {
    return ir_ieq(l->b, selector, *glsl_lower_value(l, label->expression));
}

static ir_value matches_no_case(glsl_lowering *l, const glsl_statement *body, ir_value selector) {
    ir_value any = ir_bool(l->b, false);
    for (const glsl_statement *s = body; s; s = s->next)
        if (s->kind == GLSL_STATEMENT_CASE && s->expression)
            any = ir_ior(l->b, any, matches(l, s, selector));
    return ir_inot(l->b, any);
}

/* A case runs for the lanes that match it or fall into it; those that break have left the block by then. */
static bool lower_switch(glsl_lowering *l, const glsl_statement *s) {
    ir_builder *b = l->b;
    ir_value selector = *glsl_lower_value(l, s->expression), entered = ir_bool(b, false);
    for (const glsl_statement *inner = s->body; inner; inner = inner->next) {
        if (inner->kind == GLSL_STATEMENT_DECLARATION) {
            const ir_value *values = inner->variable->constant ? glsl_lower_value(l, inner->expression) : NULL;
            glsl_bind_local(l, inner->variable, values, &l->frame->locals[inner->variable->index]);
            l->frame->locals[inner->variable->index].pinned = true;
        }
    }
    ir_label outer_break = l->frame->break_label;
    l->frame->break_label = ir_begin_block(b);
    for (const glsl_statement *label = s->body, *end; label; label = end) {
        entered =
            ir_ior(b, entered, label->expression ? matches(l, label, selector) : matches_no_case(l, s->body, selector));
        for (end = label->next; end && end->kind != GLSL_STATEMENT_CASE;)
            end = end->next;
        if (end == label->next)
            continue;
        ir_begin_if(b, entered);
        bool left = lower_list(l, label->next, end);
        ir_end_if(b);
        if (left)
            entered = ir_bool(b, false);
    }
    ir_end_block(b);
    l->frame->break_label = outer_break;
    return false;
}

static bool lower_return(glsl_lowering *l, const glsl_statement *s) {
    const ir_value *values = s->expression ? glsl_lower_value(l, s->expression) : NULL;
    glsl_frame *frame = l->frame;
    if (!frame->returns_early) {
        frame->values = values;
        return true;
    }
    if (values)
        glsl_store(l, &frame->result, values);
    ir_leave(l->b, frame->exit);
    return true;
}

static bool lower_demote(glsl_lowering *l) {
    ir_emit_intrinsic(l->b, &(ir_intrinsic){IR_INTRINSIC_DISCARD}, NULL);
    ir_set(l->b, l->demoted, ir_bool(l->b, true));
    return false;
}

/* The lane goes on as a helper, for derivatives, but stays out of any loop that it might never leave. */
static bool lower_discard(glsl_lowering *l) {
    lower_demote(l);
    ir_set(l->b, l->discarded, ir_bool(l->b, true));
    l->may_have_discarded = true;
    if (l->loop_depth)
        ir_leave(l->b, l->outermost_loop);
    return l->loop_depth != 0;
}

static bool lower_statement(glsl_lowering *l, const glsl_statement *s) {
    glsl_charge(l, 1);
    ir_set_source_line(l->b, s->line);
    switch (s->kind) {
    case GLSL_STATEMENT_EXPRESSION:
        glsl_lower_value(l, s->expression);
        return false;
    case GLSL_STATEMENT_DECLARATION:
        return lower_declaration(l, s);
    case GLSL_STATEMENT_IF:
        return lower_if(l, s);
    case GLSL_STATEMENT_LOOP:
        return lower_loop(l, s);
    case GLSL_STATEMENT_SWITCH:
        return lower_switch(l, s);
    case GLSL_STATEMENT_BREAK:
        ir_leave(l->b, l->frame->break_label);
        return true;
    case GLSL_STATEMENT_CONTINUE:
        ir_leave(l->b, l->frame->continue_label);
        return true;
    case GLSL_STATEMENT_RETURN:
        return lower_return(l, s);
    case GLSL_STATEMENT_DISCARD:
        return lower_discard(l);
    case GLSL_STATEMENT_DEMOTE:
        return lower_demote(l);
    default:
        return lower_list(l, s->body, NULL);
    }
}

static bool lower_list(glsl_lowering *l, const glsl_statement *first, const glsl_statement *end) {
    bool left = false;
    glsl_descend(l);
    for (const glsl_statement *s = first; s != end && !left; s = s->next)
        left = lower_statement(l, s);
    l->depth--;
    return left;
}

static void allocate_result(glsl_lowering *l, const glsl_function *function, glsl_place *result) {
    glsl_place_allocate(l, function->signature.result, false, result);
    glsl_mark_unset(l, result, function->name);
}

const ir_value *glsl_lower_body(glsl_lowering *l, glsl_definition definition, glsl_place *locals) {
    const glsl_function *function = definition.function;
    glsl_frame frame = {definition.unit, locals, function->returns_early}, *caller = l->frame;
    uint32_t callers_line = ir_source_line(l->b);
    l->frame = &frame;
    if (frame.returns_early) {
        allocate_result(l, function, &frame.result);
        frame.exit = ir_begin_block(l->b);
    }
    lower_list(l, function->body, NULL);
    if (frame.returns_early)
        ir_end_block(l->b);
    else if (!frame.values)
        allocate_result(l, function, &frame.result);
    l->frame = caller;
    ir_set_source_line(l->b, callers_line);
    return frame.values ? frame.values : glsl_load(l, &frame.result);
}
