/* GLSL 4.60 §6.2 to §6.4: statements. */
#include "glsl/parse/parser.h"

#include <stdlib.h>

static void parse_statement(glsl_parser *p, glsl_statement_list *list);

glsl_statement *glsl_add_statement(glsl_parser *p, glsl_statement_list *list, glsl_statement_kind kind) {
    glsl_statement *statement = UTIL_NEW(p->arena, glsl_statement, 1);
    statement->kind = kind;
    statement->position = p->token.position;
    statement->line = (uint32_t)glsl_text_locate(&p->c->text, p->token.position).line;
    *(list->last ? &list->last->next : &list->first) = statement;
    return list->last = statement;
}

/* Up to the closing brace, in the scope that is open. */
static glsl_statement *parse_braces(glsl_parser *p) {
    glsl_statement_list list = {0};
    glsl_expect(p, GLSL_TOKEN_LEFT_BRACE);
    while (!glsl_at(p, GLSL_TOKEN_RIGHT_BRACE))
        parse_statement(p, &list);
    return list.first;
}

static glsl_statement *parse_substatement(glsl_parser *p) {
    glsl_statement_list list = {0};
    if (glsl_at(p, GLSL_TOKEN_LEFT_BRACE)) {
        list.first = parse_braces(p);
        glsl_advance(p);
    } else {
        parse_statement(p, &list);
    }
    return list.first;
}

static glsl_statement *parse_scoped_substatement(glsl_parser *p) {
    glsl_open_scope(p);
    glsl_statement *statements = parse_substatement(p);
    glsl_close_scope(p);
    return statements;
}

glsl_statement *glsl_parse_function_body(glsl_parser *p) {
    p->return_count = 0;
    p->c->in_function = true;
    glsl_statement *body = parse_braces(p), *last = body;
    if (p->return_count == 0 && p->function->signature.result != GLSL_VOID)
        glsl_error(p->c, p->token.position, "`%s` never returns a value", p->function->name);
    p->c->in_function = false;
    glsl_advance(p);
    while (last && last->next)
        last = last->next;
    p->function->returns_early = p->return_count > (last && last->kind == GLSL_STATEMENT_RETURN);
    return body;
}

static glsl_expression *parse_test(glsl_parser *p) {
    return glsl_coerce(p, glsl_parse_expression(p), GLSL_BOOL, "the condition");
}

static glsl_expression *parse_parenthesised_test(glsl_parser *p) {
    glsl_expect(p, GLSL_TOKEN_LEFT_PAREN);
    glsl_expression *test = parse_test(p);
    glsl_expect(p, GLSL_TOKEN_RIGHT_PAREN);
    return test;
}

static void parse_if(glsl_parser *p, glsl_statement *statement) {
    statement->expression = parse_parenthesised_test(p);
    statement->body = parse_scoped_substatement(p);
    if (glsl_accept_keyword(p, GLSL_KEYWORD_ELSE))
        statement->after = parse_scoped_substatement(p);
}

/* A loop's condition may declare the variable that it tests. */
static void parse_loop_condition(glsl_parser *p, glsl_statement *loop) {
    if (!glsl_at_qualifier(p) && !(glsl_at_type(p) && glsl_peek(p)->kind == GLSL_TOKEN_NAME)) {
        loop->expression = parse_test(p);
        return;
    }
    glsl_qualifier qualifier;
    glsl_parse_qualifier(p, &qualifier);
    const glsl_type *type = glsl_parse_type(p);
    glsl_token name = glsl_expect_name(p);
    if (!glsl_at(p, GLSL_TOKEN_ASSIGN))
        glsl_expected(p, "`=`");
    glsl_statement_list list = {0};
    glsl_variable *variable = glsl_parse_declarator(p, &qualifier, type, &name, &list);
    loop->before = list.first;
    loop->expression = glsl_coerce(p, glsl_make_variable(p, variable, name.position), GLSL_BOOL, "the condition");
}

static void parse_loop_body(glsl_parser *p, glsl_statement *loop) {
    glsl_statement *outer = p->loop;
    p->loop = loop;
    p->breakable_depth++;
    /* The body shares the scope of what the loop declares, unless it has braces in a version before GLSL 1.30. */
    bool shares_scope =
        !loop->tests_last && (p->c->language.es || glsl_has(p->c, GLSL_V130) || !glsl_at(p, GLSL_TOKEN_LEFT_BRACE));
    loop->body = shares_scope ? parse_substatement(p) : parse_scoped_substatement(p);
    p->breakable_depth--;
    p->loop = outer;
}

static void parse_simple_statement(glsl_parser *p, glsl_statement_list *list) {
    if (glsl_accept(p, GLSL_TOKEN_SEMICOLON) || glsl_parse_declaration(p, list))
        return;
    glsl_statement *statement = glsl_add_statement(p, list, GLSL_STATEMENT_EXPRESSION);
    statement->expression = glsl_parse_expression(p);
    glsl_expect(p, GLSL_TOKEN_SEMICOLON);
}

static void parse_for(glsl_parser *p, glsl_statement *block) {
    glsl_statement_list list = {0}, step = {0};
    glsl_open_scope(p);
    glsl_expect(p, GLSL_TOKEN_LEFT_PAREN);
    parse_simple_statement(p, &list);
    glsl_statement *loop = glsl_add_statement(p, &list, GLSL_STATEMENT_LOOP);
    if (!glsl_at(p, GLSL_TOKEN_SEMICOLON))
        parse_loop_condition(p, loop);
    glsl_expect(p, GLSL_TOKEN_SEMICOLON);
    if (!glsl_at(p, GLSL_TOKEN_RIGHT_PAREN)) {
        loop->after = glsl_add_statement(p, &step, GLSL_STATEMENT_EXPRESSION);
        loop->after->expression = glsl_parse_expression(p);
    }
    glsl_expect(p, GLSL_TOKEN_RIGHT_PAREN);
    parse_loop_body(p, loop);
    glsl_close_scope(p);
    block->body = list.first;
}

static void parse_while(glsl_parser *p, glsl_statement *loop) {
    glsl_open_scope(p);
    glsl_expect(p, GLSL_TOKEN_LEFT_PAREN);
    parse_loop_condition(p, loop);
    glsl_expect(p, GLSL_TOKEN_RIGHT_PAREN);
    parse_loop_body(p, loop);
    glsl_close_scope(p);
}

static void parse_do(glsl_parser *p, glsl_statement *loop) {
    loop->tests_last = true;
    parse_loop_body(p, loop);
    if (!glsl_accept_keyword(p, GLSL_KEYWORD_WHILE))
        glsl_expected(p, "`while`");
    loop->expression = parse_parenthesised_test(p);
    glsl_expect(p, GLSL_TOKEN_SEMICOLON);
}

typedef struct {
    int64_t value; /* -1 for `default` */
    glsl_position position;
} label;

static label parse_label(glsl_parser *p, const glsl_type *selector, glsl_statement_list *list) {
    glsl_statement *statement = glsl_add_statement(p, list, GLSL_STATEMENT_CASE);
    label result = {-1, statement->position};
    if (!glsl_accept_keyword(p, GLSL_KEYWORD_DEFAULT)) {
        glsl_advance(p);
        const glsl_expression *e = glsl_parse_expression(p);
        result.value = (uint32_t)glsl_constant_integer(p, e, "a case label");
        if (e->type != selector && !glsl_has(p->c, GLSL_UNSIGNED_CONVERSIONS))
            glsl_error(p->c, e->position, "the label is %s but the switch is on %s", e->type->name, selector->name);
        statement->expression = glsl_make_literal(p, selector, (uint64_t)result.value, e->position);
    }
    glsl_expect(p, GLSL_TOKEN_COLON);
    return result;
}

static int compare_labels(const void *first, const void *second) {
    const label *a = first, *b = second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static void parse_switch_body(glsl_parser *p, glsl_statement *statement) {
    glsl_statement_list list = {0};
    UTIL_VECTOR(label) labels = {0};
    bool at_label = false;
    while (!glsl_at(p, GLSL_TOKEN_RIGHT_BRACE)) {
        at_label = glsl_current_keyword(p) == GLSL_KEYWORD_CASE || glsl_current_keyword(p) == GLSL_KEYWORD_DEFAULT;
        if (at_label) {
            label next = parse_label(p, statement->expression->type, &list);
            *UTIL_PUSH(p->c->scratch, &labels) = next;
            continue;
        }
        if (labels.count == 0)
            glsl_expected(p, "`case` or `default`");
        parse_statement(p, &list);
    }
    if (at_label)
        glsl_expected(p, "a statement after the label");
    if (labels.count > 1)
        qsort(labels.items, labels.count, sizeof(label), compare_labels);
    for (uint32_t i = 1; i < labels.count; i++)
        if (labels.items[i].value == labels.items[i - 1].value)
            glsl_error(p->c, labels.items[i].position, "the switch already has this label");
    statement->body = list.first;
}

static void parse_switch(glsl_parser *p, glsl_statement *statement) {
    glsl_expect(p, GLSL_TOKEN_LEFT_PAREN);
    glsl_expression *selector = statement->expression = glsl_parse_expression(p);
    if (selector->type != GLSL_INT && selector->type != GLSL_UINT)
        glsl_error(p->c, selector->position, "a switch needs an integer, not %s", glsl_spell(p, selector->type));
    glsl_expect(p, GLSL_TOKEN_RIGHT_PAREN);
    glsl_expect(p, GLSL_TOKEN_LEFT_BRACE);
    glsl_open_scope(p);
    p->breakable_depth++;
    parse_switch_body(p, statement);
    p->breakable_depth--;
    glsl_close_scope(p);
    glsl_advance(p);
}

static void parse_return(glsl_parser *p, glsl_statement *statement) {
    const glsl_type *result = p->function->signature.result;
    p->return_count++;
    if (glsl_at(p, GLSL_TOKEN_SEMICOLON) != (result == GLSL_VOID))
        glsl_error(p->c, statement->position, "`%s` returns %s", p->function->name,
                   result == GLSL_VOID ? "no value" : glsl_spell(p, result));
    if (result == GLSL_VOID)
        return;
    glsl_expression *value = glsl_parse_expression(p);
    statement->expression = glsl_coerce(p, value, result, "the value returned");
    if (statement->expression != value)
        glsl_require(p->c, value->position, GLSL_PACK_420, "implicit conversion of a returned value");
}

static void parse_jump(glsl_parser *p, glsl_statement *statement) {
    if (statement->kind == GLSL_STATEMENT_BREAK && !p->breakable_depth)
        glsl_error(p->c, statement->position, "`break` is outside any loop or switch");
    bool discards = statement->kind == GLSL_STATEMENT_DISCARD;
    if ((discards || statement->kind == GLSL_STATEMENT_DEMOTE) && p->c->stage != IR_STAGE_FRAGMENT)
        glsl_error(p->c, statement->position, "only a fragment shader can `%s`", discards ? "discard" : "demote");
    if (statement->kind == GLSL_STATEMENT_CONTINUE) {
        if (!p->loop)
            glsl_error(p->c, statement->position, "`continue` is outside any loop");
        p->loop->continues = true;
    }
    if (statement->kind == GLSL_STATEMENT_RETURN)
        parse_return(p, statement);
    glsl_expect(p, GLSL_TOKEN_SEMICOLON);
}

static const struct {
    void (*parse)(glsl_parser *p, glsl_statement *statement);
    glsl_statement_kind kind;
} keyword_statements[GLSL_KEYWORD_COUNT] = {
    [GLSL_KEYWORD_IF] = {parse_if, GLSL_STATEMENT_IF},
    [GLSL_KEYWORD_FOR] = {parse_for, GLSL_STATEMENT_BLOCK},
    [GLSL_KEYWORD_WHILE] = {parse_while, GLSL_STATEMENT_LOOP},
    [GLSL_KEYWORD_DO] = {parse_do, GLSL_STATEMENT_LOOP},
    [GLSL_KEYWORD_SWITCH] = {parse_switch, GLSL_STATEMENT_SWITCH},
    [GLSL_KEYWORD_BREAK] = {parse_jump, GLSL_STATEMENT_BREAK},
    [GLSL_KEYWORD_CONTINUE] = {parse_jump, GLSL_STATEMENT_CONTINUE},
    [GLSL_KEYWORD_RETURN] = {parse_jump, GLSL_STATEMENT_RETURN},
    [GLSL_KEYWORD_DISCARD] = {parse_jump, GLSL_STATEMENT_DISCARD},
    [GLSL_KEYWORD_DEMOTE] = {parse_jump, GLSL_STATEMENT_DEMOTE},
};

static void parse_statement(glsl_parser *p, glsl_statement_list *list) {
    glsl_keyword keyword = glsl_current_keyword(p);
    glsl_nest(p);
    if (keyword_statements[keyword].parse) {
        glsl_statement *statement = glsl_add_statement(p, list, keyword_statements[keyword].kind);
        glsl_advance(p);
        p->branch_depth++;
        keyword_statements[keyword].parse(p, statement);
        p->branch_depth--;
    } else if (glsl_at(p, GLSL_TOKEN_LEFT_BRACE)) {
        glsl_statement *block = glsl_add_statement(p, list, GLSL_STATEMENT_BLOCK);
        block->body = parse_scoped_substatement(p);
    } else {
        parse_simple_statement(p, list);
    }
    p->nesting--;
}
