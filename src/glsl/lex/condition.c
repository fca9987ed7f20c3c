/* The integer expressions of `#if`, `#elif` and `#line`. */
#include "glsl/lex/preprocessor.h"

typedef struct {
    glsl_compiler *c;
    const glsl_token *token;
    uint32_t depth;
    bool skipped; /* within the operand of `&&` or `||` that does not count */
} evaluator;

static int64_t evaluate_binary(evaluator *e, uint32_t lowest_precedence);

static int64_t evaluate_operand(evaluator *e, const glsl_token *token) {
    if (token->kind == GLSL_TOKEN_NAME) {
        if (e->c->language.es && !e->skipped)
            glsl_error(e->c, token->position, "`%s` is not a macro", token->name->text);
        return 0;
    }
    if (token->kind == GLSL_TOKEN_NUMBER) {
        glsl_number number = glsl_read_number(e->c, token);
        if (glsl_is(GLSL_SCALAR(number.kind), GLSL_INTEGER_KINDS))
            return (int64_t)number.bits;
    }
    glsl_error(e->c, token->position, "expected an integer, not %s", glsl_describe_token(e->c, token));
}

static int64_t evaluate_unary(evaluator *e) {
    const glsl_token *token = e->token++;
    if (++e->depth > GLSL_MAX_MACRO_DEPTH)
        glsl_error(e->c, token->position, "this expression is nested more than %d deep", GLSL_MAX_MACRO_DEPTH);
    int64_t value;
    switch (token->kind) {
    case GLSL_TOKEN_PLUS:
        value = evaluate_unary(e);
        break;
    case GLSL_TOKEN_MINUS:
        value = (int64_t)(0 - (uint64_t)evaluate_unary(e));
        break;
    case GLSL_TOKEN_TILDE:
        value = ~evaluate_unary(e);
        break;
    case GLSL_TOKEN_BANG:
        value = !evaluate_unary(e);
        break;
    case GLSL_TOKEN_LEFT_PAREN:
        value = evaluate_binary(e, 1);
        if (e->token->kind != GLSL_TOKEN_RIGHT_PAREN)
            glsl_error(e->c, e->token->position, "expected `)`, not %s", glsl_describe_token(e->c, e->token));
        e->token++;
        break;
    default:
        value = evaluate_operand(e, token);
    }
    e->depth--;
    return value;
}

static int64_t divide(const evaluator *e, const glsl_token *op, int64_t x, int64_t y) {
    if (y == 0 && !e->skipped)
        glsl_error(e->c, op->position, "division by zero");
    if (y == 0 || y == -1)
        return op->kind == GLSL_TOKEN_SLASH ? (int64_t)(0 - (uint64_t)x) : 0;
    return op->kind == GLSL_TOKEN_SLASH ? x / y : x % y;
}

static int64_t apply(const evaluator *e, const glsl_token *op, int64_t x, int64_t y) {
    switch (op->kind) {
    case GLSL_TOKEN_STAR:
        return (int64_t)((uint64_t)x * (uint64_t)y);
    case GLSL_TOKEN_SLASH:
    case GLSL_TOKEN_PERCENT:
        return divide(e, op, x, y);
    case GLSL_TOKEN_PLUS:
        return (int64_t)((uint64_t)x + (uint64_t)y);
    case GLSL_TOKEN_MINUS:
        return (int64_t)((uint64_t)x - (uint64_t)y);
    case GLSL_TOKEN_SHIFT_LEFT:
        return (int64_t)((uint64_t)x << (y & 63));
    case GLSL_TOKEN_SHIFT_RIGHT:
        return x >> (y & 63);
    case GLSL_TOKEN_LESS:
        return x < y;
    case GLSL_TOKEN_LESS_EQUAL:
        return x <= y;
    case GLSL_TOKEN_GREATER:
        return x > y;
    case GLSL_TOKEN_GREATER_EQUAL:
        return x >= y;
    case GLSL_TOKEN_EQUAL:
        return x == y;
    case GLSL_TOKEN_NOT_EQUAL:
        return x != y;
    case GLSL_TOKEN_AMPERSAND:
        return x & y;
    case GLSL_TOKEN_CARET:
        return x ^ y;
    case GLSL_TOKEN_BAR:
        return x | y;
    case GLSL_TOKEN_AND:
        return x && y;
    case GLSL_TOKEN_OR:
        return x || y;
    default:
        glsl_error(e->c, op->position, "the preprocessor has no operator %s", glsl_describe_token(e->c, op));
    }
}

static int64_t evaluate_binary(evaluator *e, uint32_t lowest_precedence) {
    int64_t left = evaluate_unary(e);
    while (glsl_binary_precedence(e->token->kind) >= lowest_precedence) {
        const glsl_token *op = e->token++;
        bool was_skipped = e->skipped;
        e->skipped |= (op->kind == GLSL_TOKEN_AND && !left) || (op->kind == GLSL_TOKEN_OR && left);
        int64_t right = evaluate_binary(e, glsl_binary_precedence(op->kind) + 1);
        e->skipped = was_skipped;
        left = apply(e, op, left, right);
    }
    return left;
}

int64_t glsl_evaluate_condition(glsl_compiler *c, const glsl_token **cursor) {
    evaluator e = {c, *cursor};
    int64_t value = evaluate_binary(&e, 1);
    *cursor = e.token;
    return value;
}
