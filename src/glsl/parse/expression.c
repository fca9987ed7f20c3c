/* The grammar of expressions and initializers. What they mean is in operator.c, access.c, construct.c and call.c. */
#include "glsl/parse/parser.h"

static glsl_arguments parse_arguments(glsl_parser *p) {
    glsl_arguments arguments = {0};
    glsl_expect(p, GLSL_TOKEN_LEFT_PAREN);
    if (glsl_at(p, GLSL_TOKEN_TYPE) && p->token.name->word->type == GLSL_VOID)
        glsl_advance(p);
    else if (!glsl_at(p, GLSL_TOKEN_RIGHT_PAREN)) {
        do {
            glsl_expression *argument = glsl_parse_assignment(p);
            *UTIL_PUSH(p->c->scratch, &arguments) = argument;
        } while (glsl_accept(p, GLSL_TOKEN_COMMA));
    }
    glsl_expect(p, GLSL_TOKEN_RIGHT_PAREN);
    return arguments;
}

static glsl_expression *parse_number(glsl_parser *p) {
    glsl_number number = glsl_read_number(p->c, &p->token);
    glsl_position position = p->token.position;
    glsl_feature missing = glsl_type_missing_feature(GLSL_SCALAR(number.kind), &p->c->language);
    if (missing != GLSL_ALWAYS)
        glsl_refuse_feature(p->c, position, missing, "numbers with this suffix");
    glsl_advance(p);
    return glsl_make_literal(p, GLSL_SCALAR(number.kind), number.bits, position);
}

static glsl_expression *parse_selection(glsl_parser *p, glsl_expression *base);

/* A subroutine uniform is no value: it is indexed, and then called or measured. */
static glsl_expression *parse_subroutine_use(glsl_parser *p, glsl_expression *uniform) {
    while (glsl_is_array(uniform->type)) {
        if (glsl_accept(p, GLSL_TOKEN_DOT))
            return parse_selection(p, uniform);
        glsl_expect(p, GLSL_TOKEN_LEFT_BRACKET);
        uniform = glsl_make_index(p, uniform, glsl_parse_expression(p));
        glsl_expect(p, GLSL_TOKEN_RIGHT_BRACKET);
    }
    return glsl_make_subroutine_call(p, uniform, parse_arguments(p));
}

static glsl_expression *parse_primary(glsl_parser *p) {
    glsl_token token = p->token;
    if (p->pending_type || (glsl_at_type(p) && glsl_current_keyword(p) != GLSL_KEYWORD_STRUCT)) {
        const glsl_type *type = p->pending_type ? p->pending_type : glsl_parse_type(p);
        p->pending_type = NULL;
        return glsl_make_constructor(p, type, token.position, parse_arguments(p));
    }
    if (glsl_at(p, GLSL_TOKEN_NAME)) {
        const glsl_word *word = token.name->word;
        if (!token.name->symbol && word && (word->keyword || word->type))
            glsl_expected(p, "an expression");
        glsl_advance(p);
        if (!token.name->symbol && glsl_token_is_name(&token, "debugPrintfEXT"))
            return glsl_parse_print(p, token.position);
        const glsl_variable *variable = token.name->symbol ? token.name->symbol->variable : NULL;
        if (variable && glsl_is_subroutine(ir_data_type_innermost(variable->type)))
            return parse_subroutine_use(p, glsl_make_name(p, &token));
        return glsl_at(p, GLSL_TOKEN_LEFT_PAREN) ? glsl_make_call(p, &token, parse_arguments(p))
                                                 : glsl_make_name(p, &token);
    }
    if (glsl_at(p, GLSL_TOKEN_NUMBER))
        return parse_number(p);
    if (glsl_accept_keyword(p, GLSL_KEYWORD_TRUE))
        return glsl_make_literal(p, GLSL_BOOL, true, token.position);
    if (glsl_accept_keyword(p, GLSL_KEYWORD_FALSE))
        return glsl_make_literal(p, GLSL_BOOL, false, token.position);
    if (!glsl_accept(p, GLSL_TOKEN_LEFT_PAREN))
        glsl_expected(p, "an expression");
    glsl_expression *inner = glsl_parse_expression(p);
    glsl_expect(p, GLSL_TOKEN_RIGHT_PAREN);
    return inner;
}

static glsl_expression *parse_selection(glsl_parser *p, glsl_expression *base) {
    glsl_token name = glsl_expect_name(p);
    if (!glsl_at(p, GLSL_TOKEN_LEFT_PAREN))
        return glsl_make_field(p, base, &name);
    if (!glsl_token_is_name(&name, "length"))
        glsl_error(p->c, name.position, "`%s` is not a method; the only one is `length`", name.name->text);
    if (parse_arguments(p).count)
        glsl_error(p->c, name.position, "`length` takes no arguments");
    return glsl_make_length(p, base, name.position);
}

static glsl_expression *parse_postfix(glsl_parser *p) {
    glsl_expression *e = parse_primary(p);
    for (;;) {
        glsl_token op = p->token;
        if (glsl_accept(p, GLSL_TOKEN_DOT)) {
            e = parse_selection(p, e);
        } else if (glsl_accept(p, GLSL_TOKEN_LEFT_BRACKET)) {
            e = glsl_make_index(p, e, glsl_parse_expression(p));
            glsl_expect(p, GLSL_TOKEN_RIGHT_BRACKET);
        } else if (glsl_accept(p, GLSL_TOKEN_INCREMENT) || glsl_accept(p, GLSL_TOKEN_DECREMENT)) {
            e = glsl_make_increment(p, &op, e, true);
        } else {
            return e;
        }
    }
}

static glsl_expression *parse_unary(glsl_parser *p) {
    glsl_token op = p->token;
    bool increments = op.kind == GLSL_TOKEN_INCREMENT || op.kind == GLSL_TOKEN_DECREMENT;
    if (!increments && op.kind != GLSL_TOKEN_PLUS && op.kind != GLSL_TOKEN_MINUS && op.kind != GLSL_TOKEN_BANG &&
        op.kind != GLSL_TOKEN_TILDE)
        return parse_postfix(p);
    glsl_nest(p);
    glsl_advance(p);
    glsl_expression *operand = parse_unary(p);
    p->nesting--;
    return increments ? glsl_make_increment(p, &op, operand, false) : glsl_make_unary(p, &op, operand);
}

static glsl_expression *parse_binary(glsl_parser *p, uint32_t lowest_precedence) {
    glsl_expression *left = parse_unary(p);
    for (;;) {
        glsl_token op = p->token;
        uint32_t precedence = glsl_binary_precedence(op.kind);
        if (precedence < lowest_precedence)
            return left;
        glsl_advance(p);
        left = glsl_make_binary(p, &op, left, parse_binary(p, precedence + 1));
    }
}

glsl_expression *glsl_parse_conditional(glsl_parser *p) {
    glsl_nest(p);
    glsl_expression *e = parse_binary(p, 1);
    if (glsl_accept(p, GLSL_TOKEN_QUESTION)) {
        glsl_expression *if_true = glsl_parse_expression(p);
        glsl_expect(p, GLSL_TOKEN_COLON);
        e = glsl_make_conditional(p, e, if_true, glsl_parse_assignment(p));
    }
    p->nesting--;
    return e;
}

/* The operator that an assignment applies: ASSIGN for `=`, and END for what is no assignment. */
static const uint8_t assignment_operators[GLSL_TOKEN_KIND_COUNT] = {
    [GLSL_TOKEN_ASSIGN] = GLSL_TOKEN_ASSIGN,          [GLSL_TOKEN_ADD_ASSIGN] = GLSL_TOKEN_PLUS,
    [GLSL_TOKEN_SUBTRACT_ASSIGN] = GLSL_TOKEN_MINUS,  [GLSL_TOKEN_MULTIPLY_ASSIGN] = GLSL_TOKEN_STAR,
    [GLSL_TOKEN_DIVIDE_ASSIGN] = GLSL_TOKEN_SLASH,    [GLSL_TOKEN_MODULO_ASSIGN] = GLSL_TOKEN_PERCENT,
    [GLSL_TOKEN_LEFT_ASSIGN] = GLSL_TOKEN_SHIFT_LEFT, [GLSL_TOKEN_RIGHT_ASSIGN] = GLSL_TOKEN_SHIFT_RIGHT,
    [GLSL_TOKEN_AND_ASSIGN] = GLSL_TOKEN_AMPERSAND,   [GLSL_TOKEN_XOR_ASSIGN] = GLSL_TOKEN_CARET,
    [GLSL_TOKEN_OR_ASSIGN] = GLSL_TOKEN_BAR,
};

glsl_expression *glsl_parse_assignment(glsl_parser *p) {
    glsl_expression *target = glsl_parse_conditional(p);
    glsl_token op = p->token;
    op.kind = assignment_operators[op.kind];
    if (op.kind == GLSL_TOKEN_END)
        return target;
    glsl_nest(p);
    glsl_advance(p);
    glsl_expression *value = glsl_parse_assignment(p);
    p->nesting--;
    return glsl_make_assignment(p, &op, target, value);
}

glsl_expression *glsl_parse_expression(glsl_parser *p) {
    glsl_expression *e = glsl_parse_assignment(p);
    while (glsl_accept(p, GLSL_TOKEN_COMMA)) {
        glsl_expression *pair[] = {e, glsl_parse_assignment(p)};
        e = glsl_new_expression(p, GLSL_EXPRESSION_SEQUENCE, pair[1]->type, e->position, 2, pair);
        e->is_constant &= !glsl_has(p->c, GLSL_ES300) && p->c->language.version < 430;
    }
    return e;
}

/* `declared` with each of its missing sizes taken from `given`. */
static const glsl_type *complete_sizes(glsl_parser *p, const glsl_type *declared, const glsl_type *given) {
    if (!glsl_is_array(declared) || !glsl_is_array(given) || !glsl_contents_of(declared).unsized)
        return declared;
    const glsl_type *element = complete_sizes(p, declared->element, given->element);
    return glsl_array_type(p->arena, element, declared->length ? declared->length : given->length);
}

/* GLSL 4.60 §4.1.11: braces stand for the constructor of the type that is wanted. */
static glsl_expression *parse_braces(glsl_parser *p, const glsl_type *type) {
    glsl_position position = p->token.position;
    glsl_require(p->c, position, GLSL_PACK_420, "initializer lists");
    bool is_record = type->kind == IR_KIND_STRUCT;
    if (!is_record && !glsl_is_array(type) && !glsl_is_vector(type) && !glsl_is_matrix(type))
        glsl_error(p->c, position, "%s cannot be initialized from a list", glsl_spell(p, type));
    uint32_t wanted = is_record ? type->length : glsl_element_count(type);
    glsl_arguments items = {0};
    glsl_advance(p);
    do {
        if (items.count && glsl_at(p, GLSL_TOKEN_RIGHT_BRACE))
            break;
        if (wanted && items.count == wanted)
            glsl_error(p->c, p->token.position, "%s takes only %u initializers", glsl_spell(p, type), wanted);
        glsl_expression *item =
            glsl_parse_initializer(p, is_record ? type->members[items.count].type : glsl_element_type(type));
        *UTIL_PUSH(p->c->scratch, &items) = item;
    } while (glsl_accept(p, GLSL_TOKEN_COMMA));
    glsl_expect(p, GLSL_TOKEN_RIGHT_BRACE);
    if (items.count < wanted)
        glsl_error(p->c, position, "%s takes %u initializers, not %u", glsl_spell(p, type), wanted, items.count);
    return glsl_make_constructor(p, type, position, items);
}

glsl_expression *glsl_parse_initializer(glsl_parser *p, const glsl_type *type) {
    if (glsl_at(p, GLSL_TOKEN_LEFT_BRACE))
        return parse_braces(p, type);
    glsl_expression *value = glsl_parse_assignment(p);
    return glsl_coerce(p, value, complete_sizes(p, type, value->type), "the initializer");
}
