/* GLSL 4.60 §5.8 and §5.9: the types that operators take and give. */
#include "glsl/lower/lower.h"
#include "glsl/parse/parser.h"

static uint32_t own_cost(glsl_expression_kind kind, const glsl_type *type) {
    switch (kind) {
    case GLSL_EXPRESSION_ASSIGN:
    case GLSL_EXPRESSION_POSTFIX:
    case GLSL_EXPRESSION_CALL:
    case GLSL_EXPRESSION_SUBROUTINE:
    case GLSL_EXPRESSION_PRINT:
        return GLSL_COSTLY;
    case GLSL_EXPRESSION_UNARY:
    case GLSL_EXPRESSION_BINARY:
    case GLSL_EXPRESSION_LOGICAL:
    case GLSL_EXPRESSION_CONDITIONAL:
        return glsl_components(type);
    default:
        return 0;
    }
}

glsl_expression *glsl_new_expression(glsl_parser *p, glsl_expression_kind kind, const glsl_type *type,
                                     glsl_position position, uint32_t count, glsl_expression *const *operands) {
    glsl_expression *e = util_arena_alloc(p->arena, sizeof *e + count * sizeof(glsl_expression *));
    uint32_t cost = own_cost(kind, type), depth = 0;
    bool is_constant = cost != GLSL_COSTLY || kind == GLSL_EXPRESSION_CONDITIONAL;
    for (uint32_t i = 0; i < count; i++) {
        e->operands[i] = operands[i];
        is_constant &= operands[i]->is_constant;
        cost = UTIL_MIN(cost + operands[i]->cost, GLSL_COSTLY);
        depth = UTIL_MAX(depth, operands[i]->depth);
    }
    if (depth == GLSL_MAX_EXPRESSION_DEPTH)
        glsl_error(p->c, position, "this expression is more than %d operators deep", GLSL_MAX_EXPRESSION_DEPTH);
    e->kind = kind;
    e->is_constant = is_constant;
    e->cost = is_constant ? 0 : (uint8_t)cost;
    e->depth = (uint16_t)(depth + 1);
    e->position = position;
    e->operand_count = count;
    e->type = type;
    return e;
}

glsl_expression *glsl_make_literal(glsl_parser *p, const glsl_type *type, uint64_t bits, glsl_position position) {
    glsl_expression *e = glsl_new_expression(p, GLSL_EXPRESSION_LITERAL, type, position, 0, NULL);
    e->bits = bits;
    return e;
}

const uint64_t *glsl_constant_value(glsl_parser *p, const glsl_expression *e) {
    if (e->kind == GLSL_EXPRESSION_LITERAL)
        return &e->bits;
    if (e->kind == GLSL_EXPRESSION_VARIABLE)
        return e->variable->constant;
    if (!p->folder)
        p->folder = ir_builder_create(p->c->scratch);
    const char *problem = NULL;
    const uint64_t *bits = glsl_evaluate(p->folder, p->arena, e, &p->folding_steps, &problem);
    if (!bits)
        glsl_error(p->c, e->position, "%s", problem);
    return bits;
}

int64_t glsl_constant_integer(glsl_parser *p, const glsl_expression *e, const char *purpose) {
    if (!e->is_constant || (e->type != GLSL_INT && e->type != GLSL_UINT))
        glsl_error(p->c, e->position, "%s must be a constant integer", purpose);
    uint64_t bits = *glsl_constant_value(p, e);
    return e->type == GLSL_INT ? (int64_t)(int32_t)bits : (int64_t)(uint32_t)bits;
}

static glsl_expression *construct_as(glsl_parser *p, glsl_expression *e, ir_kind kind) {
    if (e->type->kind == kind)
        return e;
    return glsl_new_expression(p, GLSL_EXPRESSION_CONSTRUCT, glsl_with_kind(e->type, kind), e->position, 1, &e);
}

static glsl_expression *convert(glsl_parser *p, glsl_expression *e, ir_kind kind) {
    if (e->type->kind != kind && !glsl_has(p->c, GLSL_V120_OR_ES))
        glsl_warn(p->c, e->position, "implicit conversions belong to GLSL 1.20 and later");
    return construct_as(p, e, kind);
}

glsl_expression *glsl_coerce(glsl_parser *p, glsl_expression *e, const glsl_type *type, const char *purpose) {
    glsl_check_readable(p, e);
    if (!glsl_type_converts(&p->c->language, e->type, type))
        glsl_error(p->c, e->position, "%s must be %s, not %s", purpose, glsl_spell(p, type), glsl_spell(p, e->type));
    return convert(p, e, type->kind);
}

static void require_integers(glsl_parser *p, const glsl_token *op) {
    if (!glsl_has(p->c, GLSL_INTEGERS))
        glsl_refuse_feature(p->c, op->position, GLSL_INTEGERS, glsl_describe_token(p->c, op));
}

static _Noreturn void refuse_operand(glsl_parser *p, const glsl_token *op, const glsl_expression *operand) {
    glsl_error(p->c, op->position, "%s cannot be applied to %s", glsl_describe_token(p->c, op),
               glsl_spell(p, operand->type));
}

glsl_expression *glsl_make_unary(glsl_parser *p, const glsl_token *op, glsl_expression *operand) {
    glsl_check_readable(p, operand);
    if (op->kind == GLSL_TOKEN_TILDE)
        require_integers(p, op);
    uint32_t kinds = op->kind == GLSL_TOKEN_TILDE ? GLSL_INTEGER_KINDS : GLSL_NUMBER_KINDS;
    if (op->kind == GLSL_TOKEN_BANG ? operand->type != GLSL_BOOL : !glsl_is(operand->type, kinds))
        refuse_operand(p, op, operand);
    glsl_expression *e = glsl_new_expression(p, GLSL_EXPRESSION_UNARY, operand->type, op->position, 1, &operand);
    e->op = op->kind;
    return e;
}

glsl_expression *glsl_make_increment(glsl_parser *p, const glsl_token *op, glsl_expression *target, bool postfix) {
    if (!glsl_is(target->type, GLSL_NUMBER_KINDS))
        refuse_operand(p, op, target);
    glsl_check_readable(p, target);
    glsl_mark_assigned(p, target);
    glsl_expression *operands[] = {
        target, construct_as(p, glsl_make_literal(p, GLSL_INT, 1, op->position), target->type->kind)};
    glsl_expression *e = glsl_new_expression(p, postfix ? GLSL_EXPRESSION_POSTFIX : GLSL_EXPRESSION_ASSIGN,
                                             target->type, op->position, 2, operands);
    e->op = op->kind == GLSL_TOKEN_INCREMENT ? GLSL_TOKEN_PLUS : GLSL_TOKEN_MINUS;
    return e;
}

/* Converts whichever of two operands can take the other's kind. */
static bool unify_kinds(glsl_parser *p, glsl_expression **pair) {
    for (uint32_t i = 0; i < 2; i++) {
        if (glsl_kind_converts(&p->c->language, pair[1 - i]->type->kind, pair[i]->type->kind)) {
            pair[1 - i] = convert(p, pair[1 - i], pair[i]->type->kind);
            return true;
        }
    }
    return false;
}

static const glsl_type *componentwise_type(glsl_parser *p, glsl_expression **pair, uint32_t kinds) {
    if (!glsl_is(pair[0]->type, kinds) || !glsl_is(pair[1]->type, kinds) || !unify_kinds(p, pair))
        return NULL;
    if (glsl_is_scalar(pair[0]->type))
        return pair[1]->type;
    return glsl_is_scalar(pair[1]->type) || pair[0]->type == pair[1]->type ? pair[0]->type : NULL;
}

static const glsl_type *product_type(glsl_parser *p, glsl_expression **pair) {
    const glsl_type *left = pair[0]->type, *right = pair[1]->type;
    if (!glsl_is_matrix_product(left, right))
        return componentwise_type(p, pair, GLSL_NUMBER_KINDS);
    if (!unify_kinds(p, pair))
        return NULL;
    ir_kind kind = pair[0]->type->kind;
    if (glsl_is_vector(left))
        return left->rows == right->rows ? GLSL_VECTOR(kind, right->columns) : NULL;
    return left->columns == right->rows ? GLSL_MATRIX(kind, right->columns, left->rows) : NULL;
}

static const glsl_type *shift_type(const glsl_type *left, const glsl_type *right) {
    bool integers = glsl_is(left, GLSL_INTEGER_KINDS) && glsl_is(right, GLSL_INTEGER_KINDS);
    return integers && (right->rows == 1 || right->rows == left->rows) ? left : NULL;
}

/* For what treats a value as a whole: comparing, assigning and selecting. */
static void check_whole_value(glsl_parser *p, glsl_position position, const glsl_type *type) {
    if (glsl_contains(type, glsl_uniform_only_kinds(&p->c->language) | GLSL_KIND(BLOCK)))
        glsl_error(p->c, position, "%s cannot be an operand", glsl_spell(p, type));
    if (glsl_is_array(type) || (p->c->language.es && glsl_contains(type, GLSL_KIND(ARRAY))))
        glsl_require(p->c, position, GLSL_V120, "operations on whole arrays");
}

static const glsl_type *binary_type(glsl_parser *p, const glsl_token *op, glsl_expression **pair) {
    switch (op->kind) {
    case GLSL_TOKEN_STAR:
        return product_type(p, pair);
    case GLSL_TOKEN_PLUS:
    case GLSL_TOKEN_MINUS:
    case GLSL_TOKEN_SLASH:
        return componentwise_type(p, pair, GLSL_NUMBER_KINDS);
    case GLSL_TOKEN_PERCENT:
    case GLSL_TOKEN_AMPERSAND:
    case GLSL_TOKEN_CARET:
    case GLSL_TOKEN_BAR:
        require_integers(p, op);
        return componentwise_type(p, pair, GLSL_INTEGER_KINDS);
    case GLSL_TOKEN_SHIFT_LEFT:
    case GLSL_TOKEN_SHIFT_RIGHT:
        require_integers(p, op);
        return shift_type(pair[0]->type, pair[1]->type);
    case GLSL_TOKEN_EQUAL:
    case GLSL_TOKEN_NOT_EQUAL:
        check_whole_value(p, op->position, pair[0]->type);
        if (glsl_contains(pair[0]->type, GLSL_HANDLE_KINDS))
            return NULL;
        return unify_kinds(p, pair) && glsl_same_type(pair[0]->type, pair[1]->type) ? GLSL_BOOL : NULL;
    case GLSL_TOKEN_AND:
    case GLSL_TOKEN_OR:
    case GLSL_TOKEN_XOR:
        return pair[0]->type == GLSL_BOOL && pair[1]->type == GLSL_BOOL ? GLSL_BOOL : NULL;
    default: {
        const glsl_type *compared = componentwise_type(p, pair, GLSL_NUMBER_KINDS);
        return compared && glsl_is_scalar(compared) ? GLSL_BOOL : NULL;
    }
    }
}

glsl_expression *glsl_make_binary(glsl_parser *p, const glsl_token *op, glsl_expression *left, glsl_expression *right) {
    glsl_check_readable(p, left);
    glsl_check_readable(p, right);
    glsl_expression *pair[] = {left, right};
    const glsl_type *type = binary_type(p, op, pair);
    if (!type)
        glsl_error(p->c, op->position, "%s cannot be applied to %s and %s", glsl_describe_token(p->c, op),
                   glsl_spell(p, left->type), glsl_spell(p, right->type));
    bool logical = op->kind == GLSL_TOKEN_AND || op->kind == GLSL_TOKEN_OR;
    glsl_expression *e =
        glsl_new_expression(p, logical ? GLSL_EXPRESSION_LOGICAL : GLSL_EXPRESSION_BINARY, type, op->position, 2, pair);
    e->op = op->kind;
    return e;
}

glsl_expression *glsl_make_assignment(glsl_parser *p, const glsl_token *op, glsl_expression *target,
                                      glsl_expression *value) {
    glsl_mark_assigned(p, target);
    check_whole_value(p, op->position, target->type);
    if (op->kind == GLSL_TOKEN_ASSIGN) {
        value = glsl_coerce(p, value, target->type, "the value assigned");
    } else {
        const glsl_expression *result = glsl_make_binary(p, op, target, value);
        if (result->type != target->type)
            glsl_error(p->c, op->position, "the result is %s, which cannot be assigned to %s",
                       glsl_spell(p, result->type), glsl_spell(p, target->type));
        value = result->operands[1];
    }
    glsl_expression *pair[] = {target, value};
    glsl_expression *e = glsl_new_expression(p, GLSL_EXPRESSION_ASSIGN, target->type, op->position, 2, pair);
    e->op = op->kind;
    return e;
}

glsl_expression *glsl_make_conditional(glsl_parser *p, glsl_expression *condition, glsl_expression *if_true,
                                       glsl_expression *if_false) {
    glsl_expression *operands[] = {glsl_coerce(p, condition, GLSL_BOOL, "the condition"), if_true, if_false};
    if (if_true->type != GLSL_VOID || if_false->type != GLSL_VOID) {
        glsl_check_readable(p, if_true);
        glsl_check_readable(p, if_false);
    }
    if (!unify_kinds(p, operands + 1) || !glsl_same_type(operands[1]->type, operands[2]->type))
        glsl_error(p->c, if_false->position, "the two sides of `:` are %s and %s", glsl_spell(p, if_true->type),
                   glsl_spell(p, if_false->type));
    check_whole_value(p, if_true->position, if_true->type);
    return glsl_new_expression(p, GLSL_EXPRESSION_CONDITIONAL, operands[1]->type, condition->position, 3, operands);
}
