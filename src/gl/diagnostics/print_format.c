/* Spells out a debugPrintfEXT format. It is read here as data: the C library gets only a conversion that we have put
 * together from known flags and bounded numbers, and a value of the type that this needs. Whatever is not understood,
 * or has no argument, is printed as it stands. */
#include "gl/diagnostics/watch.h"

#include "util/fp_mode.h"

#include <locale.h>

enum { MAX_WIDTH = 99 };

static const char known_flags[] = "-+ #0", integer_letters[] = "diuoxX", float_letters[] = "aAeEfFgG";

typedef struct {
    uint32_t flags; /* a bit for each of known_flags */
    int width, precision;
    char letter;
} conversion;

static int read_number(const char **cursor) {
    int number = 0;
    for (; **cursor >= '0' && **cursor <= '9'; ++*cursor)
        number = UTIL_MIN(number * 10 + (**cursor - '0'), MAX_WIDTH);
    return number;
}

/* `at` is just past the percent sign. Returns where the conversion ends, or NULL. The argument's own type says how many
 * components it has and how wide they are, so `v3` and `l` are passed over. */
static const char *read_conversion(const char *at, conversion *c) {
    *c = (conversion){.precision = -1};
    for (; *at && strchr(known_flags, *at); at++)
        c->flags |= 1u << (strchr(known_flags, *at) - known_flags);
    c->width = read_number(&at);
    if (*at == '.') {
        at++;
        c->precision = read_number(&at);
    }
    if (at[0] == 'v' && at[1] >= '2' && at[1] <= '4')
        at += 2;
    at += UTIL_MIN(strspn(at, "l"), 2);
    c->letter = *at;
    return *at && (strchr(integer_letters, *at) || strchr(float_letters, *at)) ? at + 1 : NULL;
}

static void spell_conversion(char *spelling, uint32_t flags, const char *size, char letter) {
    *spelling++ = '%';
    UTIL_FOR_EACH_BIT(i, flags) {
        *spelling++ = known_flags[i];
    }
    spelling = stpcpy(stpcpy(spelling, "*.*"), size);
    spelling[0] = letter;
    spelling[1] = '\0';
}

static double as_double(ir_kind kind, uint64_t bits) {
    double wide;
    memcpy(&wide, &bits, sizeof wide);
    if (kind == IR_KIND_FLOAT || kind == IR_KIND_DOUBLE)
        return kind == IR_KIND_FLOAT ? util_bits_float((uint32_t)bits) : wide;
    if (kind == IR_KIND_INT || kind == IR_KIND_INT64)
        return kind == IR_KIND_INT ? (int32_t)bits : (double)(int64_t)bits;
    return (double)bits;
}

/* A float shows its bits under %x or %o, and its value under any other letter. */
static void write_component(FILE *file, conversion c, ir_kind kind, uint64_t bits) {
    char spelling[16];
    bool is_float = kind == IR_KIND_FLOAT || kind == IR_KIND_DOUBLE;
    if (is_float && strchr("diu", c.letter))
        c.letter = 'g';
    if (strchr(float_letters, c.letter)) {
        double value = as_double(kind, bits);
        spell_conversion(spelling, c.flags, "", c.letter);
        fprintf(file, spelling, c.width, c.precision, value == value ? value : __builtin_nan(""));
        return;
    }
    if (kind == IR_KIND_INT && strchr("di", c.letter))
        bits = (uint64_t)(int32_t)bits;
    spell_conversion(spelling, c.flags, "ll", c.letter);
    fprintf(file, spelling, c.width, c.precision, (unsigned long long)bits);
}

static const uint32_t *write_argument(FILE *file, conversion c, char argument, const uint32_t *dwords) {
    ir_kind kind = ir_printed_kind(argument);
    for (uint32_t i = 0; i < ir_printed_components(argument); i++) {
        uint64_t bits = *dwords++;
        if (ir_kind_is_64_bit(kind))
            bits |= (uint64_t)*dwords++ << 32;
        fputs(i ? ", " : "", file);
        write_component(file, c, kind, bits);
    }
    return dwords;
}

static void write_format(FILE *file, const char *signature, const char *at, const uint32_t *dwords) {
    while (*at) {
        conversion c;
        const char *end = *at == '%' && *signature ? read_conversion(at + 1, &c) : NULL;
        size_t plain = strcspn(at, "%\n\t");
        if (end) {
            dwords = write_argument(file, c, *signature++, dwords);
            at = end;
        } else if (plain) {
            gl_write_text(file, at, plain);
            at += plain;
        } else {
            fputc(*at, file);
            at += at[0] == '%' && at[1] == '%' ? 2 : 1;
        }
    }
}

void gl_format_message(FILE *file, const char *signature, const char *format, const uint32_t *dwords) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), previous = uselocale(plain);
    util_fp_mode mode = util_fp_mode_enter();
    write_format(file, signature, format, dwords);
    util_fp_mode_leave(mode);
    uselocale(previous);
    if (plain)
        freelocale(plain);
}
