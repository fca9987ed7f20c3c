#include "glsl/compiler.h"

enum { FIRST_BUCKET_BITS = 8 };

static glsl_name **bucket_of(const glsl_compiler *c, uint32_t hash) {
    return &c->buckets[hash * 0x9e3779b1 >> (32 - c->bucket_bits)];
}

static void file_name(glsl_compiler *c, glsl_name *name) {
    glsl_name **bucket = bucket_of(c, name->hash);
    name->next = *bucket;
    *bucket = name;
}

static void grow_buckets(glsl_compiler *c) {
    glsl_name **old = c->buckets;
    size_t old_count = old ? (size_t)1 << c->bucket_bits : 0;
    c->bucket_bits = old ? c->bucket_bits + 2 : FIRST_BUCKET_BITS;
    c->buckets = UTIL_NEW(c->scratch, glsl_name *, (size_t)1 << c->bucket_bits);
    for (size_t i = 0; i < old_count; i++) {
        for (glsl_name *name = old[i], *next; name; name = next) {
            next = name->next;
            file_name(c, name);
        }
    }
}

glsl_name *glsl_intern_hashed(glsl_compiler *c, const char *text, uint32_t length, uint32_t hash) {
    if (!c->buckets || c->name_count >> c->bucket_bits)
        grow_buckets(c);
    for (glsl_name *name = *bucket_of(c, hash); name; name = name->next)
        if (name->hash == hash && name->length == length && memcmp(name->text, text, length) == 0)
            return name;

    glsl_name *name = UTIL_NEW(c->scratch, glsl_name, 1);
    name->word = glsl_find_word(text, length, hash);
    name->text = name->word ? name->word->text : util_arena_string(c->arena, text, length);
    name->length = length;
    name->hash = hash;
    file_name(c, name);
    c->name_count++;
    return name;
}

glsl_name *glsl_intern(glsl_compiler *c, const char *text) {
    size_t length = strlen(text);
    return glsl_intern_hashed(c, text, (uint32_t)length, glsl_hash_text(text, length));
}

static void add_to_log(glsl_compiler *c, glsl_position at, const char *severity, const char *message) {
    glsl_location where = glsl_text_locate(&c->text, at);
    const char *string = where.path ? where.path : util_arena_format(c->scratch, "%d", where.string);
    c->log = util_arena_format(c->scratch, "%s%s:%d(%u): %s: %s\n%s", c->log ? c->log : "", string, where.line,
                               where.column, severity, message, glsl_text_excerpt(c->scratch, &c->text, at));
}

void glsl_error(glsl_compiler *c, glsl_position at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = util_arena_vformat(c->scratch, format, arguments);
    va_end(arguments);
    add_to_log(c, at, "error", message);
    longjmp(c->on_error, 1);
}

void glsl_warn(glsl_compiler *c, glsl_position at, const char *format, ...) {
    if (c->warning_count == GLSL_MAX_WARNINGS)
        return;
    c->warning_count++;
    va_list arguments;
    va_start(arguments, format);
    const char *message = util_arena_vformat(c->scratch, format, arguments);
    va_end(arguments);
    add_to_log(c, at, "warning", message);
}

void glsl_refuse_feature(glsl_compiler *c, glsl_position at, glsl_feature feature, const char *what) {
    const glsl_language *language = &c->language;
    const char *remedy = glsl_describe_feature(c->scratch, feature, language->es);
    glsl_error(c, at, "GLSL %s%u.%02u does not have %s%s%s", language->es ? "ES " : "", language->version / 100,
               language->version % 100, what, *remedy ? "; use " : "", remedy);
}
