/* GL_EXT_debug_printf: string literals, and the one call that takes them. */
#include "glsl/parse/parser.h"
#include "ir/report.h"

#include <stdlib.h>

enum { MAX_STRING_BYTES = 1024 }; /* each message that a draw holds back has a copy */

/* `*cursor` is just past the backslash. */
static char read_escape(glsl_parser *p, const char **cursor) {
    static const char letters[] = "'\"?\\abfnrtv", meanings[] = "'\"?\\\a\b\f\n\r\t\v";
    const char *at = *cursor, *letter = strchr(letters, *at);
    if (letter) {
        ++*cursor;
        return meanings[letter - letters];
    }
    bool is_hexadecimal = *at == 'x';
    at += is_hexadecimal;
    size_t digits = is_hexadecimal ? strspn(at, "0123456789abcdefABCDEF") : UTIL_MIN(strspn(at, "01234567"), 3);
    if (!digits)
        glsl_error(p->c, p->token.position, "this string has a backslash that begins no escape sequence");
    *cursor = at + digits;
    return (char)strtoul(util_arena_string(p->c->scratch, at, digits), NULL, is_hexadecimal ? 16 : 8);
}

static const char *parse_string(glsl_parser *p) {
    if (!glsl_at(p, GLSL_TOKEN_STRING))
        glsl_expected(p, "a string");
    if (p->token.length - 2 > MAX_STRING_BYTES)
        glsl_error(p->c, p->token.position, "a string may have at most %d characters", MAX_STRING_BYTES);
    char *text = util_arena_alloc(p->arena, p->token.length), *end = text;
    for (const char *at = p->token.text + 1; at < p->token.text + p->token.length - 1; end++) {
        *end = *at++;
        if (*end == '\\')
            *end = read_escape(p, &at);
    }
    glsl_advance(p);
    return text;
}

glsl_expression *glsl_parse_print(glsl_parser *p, glsl_position position) {
    glsl_require(p->c, position, GLSL_DEBUG_PRINTF, "`debugPrintfEXT`");
    glsl_expect(p, GLSL_TOKEN_LEFT_PAREN);
    const char *format = parse_string(p);
    glsl_arguments arguments = {0};
    uint32_t dwords = 0;
    while (glsl_accept(p, GLSL_TOKEN_COMMA)) {
        glsl_expression *argument = glsl_parse_assignment(p);
        if (!glsl_is(argument->type, GLSL_BASIC_KINDS))
            glsl_error(p->c, argument->position, "only scalars, vectors and matrices can be printed");
        dwords += glsl_components(argument->type) << ir_kind_is_64_bit(argument->type->kind);
        if (dwords > IR_MAX_REPORT_VALUES)
            glsl_error(p->c, argument->position, "one call can print at most %d components of 32 bits",
                       IR_MAX_REPORT_VALUES);
        *UTIL_PUSH(p->c->scratch, &arguments) = argument;
    }
    glsl_expect(p, GLSL_TOKEN_RIGHT_PAREN);
    glsl_expression *e =
        glsl_new_expression(p, GLSL_EXPRESSION_PRINT, GLSL_VOID, position, arguments.count, arguments.items);
    e->format = format;
    return e;
}
