/* GLSL 4.60 §4.1.3 and §4.1.4: the value and type of a literal. */
#include "glsl/lex/lexer.h"

#include <locale.h>
#include <stdlib.h>

typedef struct {
    glsl_compiler *c;
    const glsl_token *token;
    const char *at, *end;
} reader;

static _Noreturn void refuse(const reader *r, const char *problem) {
    glsl_error(r->c, r->token->position, "`%.*s` %s", r->token->length, r->token->text, problem);
}

static bool has_suffix(const reader *r, const char *lower, const char *upper) {
    size_t length = strlen(lower);
    return (size_t)(r->end - r->at) == length && (!memcmp(r->at, lower, length) || !memcmp(r->at, upper, length));
}

static uint32_t digit_value(char byte) {
    if (byte >= '0' && byte <= '9')
        return (uint32_t)(byte - '0');
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'f' ? (uint32_t)((byte | 0x20) - 'a' + 10) : UINT32_MAX;
}

/* Appends the digits to `*value`, and returns how many there were. */
static uint32_t read_digits(reader *r, uint32_t base, uint64_t *value, bool *overflowed) {
    const char *start = r->at;
    for (; r->at < r->end && digit_value(*r->at) < base; r->at++) {
        *overflowed |= __builtin_mul_overflow(*value, base, value);
        *overflowed |= __builtin_add_overflow(*value, digit_value(*r->at), value);
    }
    return (uint32_t)(r->at - start);
}

static glsl_number read_integer(reader *r, uint32_t base) {
    glsl_number number = {IR_KIND_INT};
    bool overflowed = false;
    if (!read_digits(r, base, &number.bits, &overflowed))
        refuse(r, "is not a number");
    if (has_suffix(r, "u", "U"))
        number.kind = IR_KIND_UINT;
    else if (has_suffix(r, "l", "L"))
        number.kind = IR_KIND_INT64;
    else if (has_suffix(r, "ul", "UL"))
        number.kind = IR_KIND_UINT64;
    else if (r->at != r->end)
        refuse(r, "is not a number");

    bool wide = ir_kind_is_64_bit(number.kind);
    if (overflowed || (!wide && number.bits > UINT32_MAX)) {
        if (glsl_has(r->c, GLSL_V130))
            refuse(r, wide ? "does not fit in 64 bits" : "does not fit in 32 bits");
        glsl_warn(r->c, r->token->position, "this number does not fit in 32 bits");
        number.bits = (uint32_t)number.bits;
    }
    return number;
}

/* The host program's locale may write a comma for the point. Asking for the C locale allocates nothing. */
static glsl_number convert_slowly(const reader *r, ir_kind kind) {
    const char *text = glsl_token_spelling(r->c, r->token);
    locale_t locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!locale)
        longjmp(r->c->scratch->on_exhausted, 1);
    glsl_number number = {kind};
    if (kind == IR_KIND_FLOAT) {
        number.bits = util_float_bits(strtof_l(text, NULL, locale));
    } else {
        double value = strtod_l(text, NULL, locale);
        memcpy(&number.bits, &value, sizeof value);
    }
    freelocale(locale);
    return number;
}

static bool accept(reader *r, char lower) {
    bool found = r->at < r->end && (*r->at == lower || (lower >= 'a' && *r->at == lower - 0x20));
    r->at += found;
    return found;
}

static glsl_number read_float(reader *r) {
    static const float powers_of_ten[] = {1e0f, 1e1f, 1e2f, 1e3f, 1e4f, 1e5f, 1e6f, 1e7f, 1e8f, 1e9f, 1e10f};
    uint64_t digits = 0, exponent = 0;
    bool overflowed = false;
    read_digits(r, 10, &digits, &overflowed);
    uint32_t decimals = accept(r, '.') ? read_digits(r, 10, &digits, &overflowed) : 0;
    if (accept(r, 'e')) {
        if (!accept(r, '+'))
            accept(r, '-');
        if (!read_digits(r, 10, &exponent, &overflowed))
            refuse(r, "has no digits in its exponent");
    }
    if (has_suffix(r, "lf", "LF"))
        return convert_slowly(r, IR_KIND_DOUBLE);
    if (r->at != r->end && !has_suffix(r, "f", "F"))
        refuse(r, "is not a number");
    if (r->at != r->end && r->c->language.es)
        glsl_require(r->c, r->token->position, GLSL_V120, "the suffix `f`");
    else if (r->at != r->end && !glsl_has(r->c, GLSL_V120))
        glsl_warn(r->c, r->token->position, "the suffix `f` belongs to GLSL 1.20 and later");

    /* Where both operands are exact floats, one division rounds correctly. */
    if (overflowed || exponent || digits >> 24 || decimals >= UTIL_COUNT(powers_of_ten))
        return convert_slowly(r, IR_KIND_FLOAT);
    return (glsl_number){IR_KIND_FLOAT, util_float_bits((float)digits / powers_of_ten[decimals])};
}

glsl_number glsl_read_number(glsl_compiler *c, const glsl_token *token) {
    reader r = {c, token, token->text, token->text + token->length};
    if (token->length > 1 && r.at[0] == '0' && (r.at[1] | 0x20) == 'x') {
        r.at += 2;
        return read_integer(&r, 16);
    }
    const char *after_digits = r.at;
    while (after_digits < r.end && digit_value(*after_digits) < 10)
        after_digits++;
    if (after_digits < r.end && (*after_digits == '.' || (*after_digits | 0x20) == 'e'))
        return read_float(&r);
    return read_integer(&r, *r.at == '0' ? 8 : 10);
}
