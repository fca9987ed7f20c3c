#include "glsl/lex/lexer.h"

#define PUNCTUATOR_AS_ROW(name, ...) [GLSL_TOKEN_##name] = {__VA_ARGS__},
static const struct {
    char spelling[4];
    uint8_t precedence;
} punctuators[GLSL_TOKEN_KIND_COUNT] = {GLSL_PUNCTUATOR_LIST(PUNCTUATOR_AS_ROW)};

/* The first punctuator to try, by its first byte. */
static const uint8_t first_punctuator[256] = {
    ['('] = GLSL_TOKEN_LEFT_PAREN,
    [')'] = GLSL_TOKEN_RIGHT_PAREN,
    ['['] = GLSL_TOKEN_LEFT_BRACKET,
    [']'] = GLSL_TOKEN_RIGHT_BRACKET,
    ['{'] = GLSL_TOKEN_LEFT_BRACE,
    ['}'] = GLSL_TOKEN_RIGHT_BRACE,
    ['.'] = GLSL_TOKEN_DOT,
    [','] = GLSL_TOKEN_COMMA,
    [':'] = GLSL_TOKEN_COLON,
    [';'] = GLSL_TOKEN_SEMICOLON,
    ['?'] = GLSL_TOKEN_QUESTION,
    ['~'] = GLSL_TOKEN_TILDE,
    ['#'] = GLSL_TOKEN_PASTE,
    ['+'] = GLSL_TOKEN_INCREMENT,
    ['-'] = GLSL_TOKEN_DECREMENT,
    ['/'] = GLSL_TOKEN_DIVIDE_ASSIGN,
    ['*'] = GLSL_TOKEN_MULTIPLY_ASSIGN,
    ['%'] = GLSL_TOKEN_MODULO_ASSIGN,
    ['<'] = GLSL_TOKEN_LEFT_ASSIGN,
    ['>'] = GLSL_TOKEN_RIGHT_ASSIGN,
    ['='] = GLSL_TOKEN_EQUAL,
    ['!'] = GLSL_TOKEN_NOT_EQUAL,
    ['&'] = GLSL_TOKEN_AND,
    ['^'] = GLSL_TOKEN_XOR,
    ['|'] = GLSL_TOKEN_OR,
};

enum { SPACE = 1, LETTER = 2, DIGIT = 4 };
static const uint8_t classes[256] = {
    [' '] = SPACE,  ['\t'] = SPACE,         ['\v'] = SPACE,         ['\f'] = SPACE,
    ['_'] = LETTER, ['a' ... 'z'] = LETTER, ['A' ... 'Z'] = LETTER, ['0' ... '9'] = DIGIT,
};

static bool is(char byte, uint8_t wanted) {
    return classes[(uint8_t)byte] & wanted;
}

/* NULL if a comment is left open. */
static const char *skip_space(const char *at) {
    for (;;) {
        while (is(*at, SPACE))
            at++;
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            return at;
        if (at[1] == '/')
            return strchrnul(at, '\n');
        at = strstr(at + 2, "*/");
        if (!at)
            return NULL;
        at += 2;
    }
}

static const char *skip_number(const char *at) {
    bool hexadecimal = at[0] == '0' && (at[1] | 0x20) == 'x';
    for (at++;; at++) {
        bool exponent_sign = (*at == '+' || *at == '-') && (at[-1] | 0x20) == 'e' && !hexadecimal;
        if (!is(*at, LETTER | DIGIT) && *at != '.' && !exponent_sign)
            return at;
    }
}

/* NULL if it is left open. */
static const char *skip_string(const char *at) {
    for (at++; *at && *at != '\n' && *at != '"'; at++)
        at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
    return *at == '"' ? at + 1 : NULL;
}

static const char *skip_punctuator(const char *at, uint8_t *kind) {
    for (;; ++*kind) {
        const char *spelling = punctuators[*kind].spelling;
        if (!spelling[1])
            return at + 1;
        if (spelling[1] == at[1] && !spelling[2])
            return at + 2;
        if (spelling[1] == at[1] && spelling[2] == at[2])
            return at + 3;
    }
}

glsl_token glsl_lex(glsl_compiler *c, const char **cursor, glsl_position origin) {
    const char *start = skip_space(*cursor);
    if (!start)
        glsl_error(c, origin + (glsl_position)strspn(*cursor, " \t"), "this comment is never closed");
    glsl_token token = {.follows_space = start != *cursor, .position = origin + (glsl_position)(start - *cursor)};
    const char *end = start;
    uint32_t hash = 0;
    token.text = start;
    if (is(*start, LETTER)) {
        token.kind = GLSL_TOKEN_NAME;
        while (is(*end, LETTER | DIGIT))
            hash = glsl_hash_byte(hash, *end++);
    } else if (is(*start, DIGIT) || (*start == '.' && is(start[1], DIGIT))) {
        token.kind = GLSL_TOKEN_NUMBER;
        end = skip_number(start);
    } else if (first_punctuator[(uint8_t)*start]) {
        token.kind = first_punctuator[(uint8_t)*start];
        end = skip_punctuator(start, &token.kind);
    } else if (*start == '"' && glsl_has(c, GLSL_DEBUG_PRINTF) && skip_string(start)) {
        token.kind = GLSL_TOKEN_STRING;
        end = skip_string(start);
    } else if (*start) {
        token.kind = *end++ == '\n' ? GLSL_TOKEN_NEWLINE : GLSL_TOKEN_STRAY;
    }
    if (end - start > GLSL_MAX_NAME_BYTES)
        glsl_error(c, token.position, "%s may have at most %d characters",
                   token.kind == GLSL_TOKEN_STRING ? "a string" : "a name or number", GLSL_MAX_NAME_BYTES);
    token.length = (uint16_t)(end - start);
    if (token.kind == GLSL_TOKEN_NAME)
        token.name = glsl_intern_hashed(c, start, token.length, hash);
    *cursor = end;
    return token;
}

const char *glsl_punctuator_spelling(glsl_token_kind kind) {
    return punctuators[kind].spelling;
}

uint32_t glsl_binary_precedence(glsl_token_kind kind) {
    return punctuators[kind].precedence;
}

const char *glsl_token_spelling(glsl_compiler *c, const glsl_token *token) {
    switch (token->kind) {
    case GLSL_TOKEN_NAME:
    case GLSL_TOKEN_KEYWORD:
    case GLSL_TOKEN_TYPE:
        return token->name->text;
    case GLSL_TOKEN_NUMBER:
    case GLSL_TOKEN_STRING:
    case GLSL_TOKEN_STRAY:
        return util_arena_string(c->scratch, token->text, token->length);
    default:
        return punctuators[token->kind].spelling;
    }
}

const char *glsl_describe_token(glsl_compiler *c, const glsl_token *token) {
    if (token->kind == GLSL_TOKEN_END)
        return "the end of the text";
    if (token->kind == GLSL_TOKEN_NEWLINE)
        return "the end of the line";
    if (token->kind == GLSL_TOKEN_STRAY && (*token->text < ' ' || *token->text > '~'))
        return util_arena_format(c->scratch, "the byte 0x%02x", (uint8_t)*token->text);
    return util_arena_format(c->scratch, "`%s`", glsl_token_spelling(c, token));
}
