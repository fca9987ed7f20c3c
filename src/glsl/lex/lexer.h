/* glsl/lex/lexer.h: cuts text into preprocessing tokens, and reads the value of a number. */
#pragma once

#include "glsl/compiler.h"

/* Longer spellings come before their prefixes. */
#define GLSL_PUNCTUATOR_LIST(X) /* name, spelling, how tightly it binds as a binary operator */ \
    X(LEFT_PAREN, "(", 0) \
    X(RIGHT_PAREN, ")", 0) \
    X(LEFT_BRACKET, "[", 0) \
    X(RIGHT_BRACKET, "]", 0) \
    X(LEFT_BRACE, "{", 0) \
    X(RIGHT_BRACE, "}", 0) \
    X(DOT, ".", 0) \
    X(COMMA, ",", 0) \
    X(COLON, ":", 0) \
    X(SEMICOLON, ";", 0) \
    X(QUESTION, "?", 0) \
    X(TILDE, "~", 0) \
    X(PASTE, "##", 0) \
    X(HASH, "#", 0) \
    X(INCREMENT, "++", 0) \
    X(ADD_ASSIGN, "+=", 0) \
    X(PLUS, "+", 10) \
    X(DECREMENT, "--", 0) \
    X(SUBTRACT_ASSIGN, "-=", 0) \
    X(MINUS, "-", 10) \
    X(MULTIPLY_ASSIGN, "*=", 0) \
    X(STAR, "*", 11) \
    X(DIVIDE_ASSIGN, "/=", 0) \
    X(SLASH, "/", 11) \
    X(MODULO_ASSIGN, "%=", 0) \
    X(PERCENT, "%", 11) \
    X(LEFT_ASSIGN, "<<=", 0) \
    X(SHIFT_LEFT, "<<", 9) \
    X(LESS_EQUAL, "<=", 8) \
    X(LESS, "<", 8) \
    X(RIGHT_ASSIGN, ">>=", 0) \
    X(SHIFT_RIGHT, ">>", 9) \
    X(GREATER_EQUAL, ">=", 8) \
    X(GREATER, ">", 8) \
    X(EQUAL, "==", 7) \
    X(ASSIGN, "=", 0) \
    X(NOT_EQUAL, "!=", 7) \
    X(BANG, "!", 0) \
    X(AND, "&&", 3) \
    X(AND_ASSIGN, "&=", 0) \
    X(AMPERSAND, "&", 6) \
    X(XOR, "^^", 2) \
    X(XOR_ASSIGN, "^=", 0) \
    X(CARET, "^", 5) \
    X(OR, "||", 1) \
    X(OR_ASSIGN, "|=", 0) \
    X(BAR, "|", 4)

#define GLSL_PUNCTUATOR_AS_ID(name, ...) GLSL_TOKEN_##name,
typedef enum {
    GLSL_TOKEN_END,
    GLSL_TOKEN_NEWLINE,
    GLSL_TOKEN_NAME,
    GLSL_TOKEN_NUMBER,
    GLSL_TOKEN_STRING,    /* with its quotes; only under GL_EXT_debug_printf */
    GLSL_TOKEN_STRAY,     /* a byte that is no part of the language */
    GLSL_TOKEN_PARAMETER, /* in a macro's body */
    GLSL_TOKEN_KEYWORD,   /* the parser makes these two of names */
    GLSL_TOKEN_TYPE,
    GLSL_PUNCTUATOR_LIST(GLSL_PUNCTUATOR_AS_ID) GLSL_TOKEN_KIND_COUNT,
} glsl_token_kind;

typedef struct {
    uint8_t kind; /* glsl_token_kind */
    bool follows_space : 1;
    bool never_expands : 1; /* it named a macro within that macro's own expansion */
    uint16_t length;        /* of `text`; a parameter's number */
    glsl_position position;
    union {
        glsl_name *name;
        const char *text; /* of a number, a string or a stray byte */
    };
} glsl_token;

/* Reads the token at `*cursor`, in text that ends with a NUL, and moves past it. Errors are reported at `origin`
 * plus the distance moved, as is the token's position. */
glsl_token glsl_lex(glsl_compiler *c, const char **cursor, glsl_position origin);

const char *glsl_punctuator_spelling(glsl_token_kind kind);
uint32_t glsl_binary_precedence(glsl_token_kind kind); /* 0 for what is no binary operator */

/* Lives in the scratch arena, or longer. */
const char *glsl_token_spelling(glsl_compiler *c, const glsl_token *token);
const char *glsl_describe_token(glsl_compiler *c, const glsl_token *token); /* for a message */

typedef struct {
    ir_kind kind;
    uint64_t bits;
} glsl_number;

glsl_number glsl_read_number(glsl_compiler *c, const glsl_token *token);
