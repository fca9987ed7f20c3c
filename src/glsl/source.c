#include "glsl/source.h"

enum { EXCERPT_REACH = 80 };

static bool is_ordinary(char byte) {
    return (uint8_t)byte > '\r' && (uint8_t)byte != 0xef;
}

typedef struct {
    util_arena *arena;
    glsl_text *text;
    char *bytes;
    uint32_t length;
    bool after_return;
} cleaner;

static void end_line(cleaner *c) {
    glsl_position line_start = c->text->line_starts.items[c->text->line_starts.count - 1];
    if (c->length > line_start && c->bytes[c->length - 1] == '\\')
        c->length--;
    else
        c->bytes[c->length++] = '\n';
    *UTIL_PUSH(c->arena, &c->text->line_starts) = c->length;
}

static void append_string(cleaner *c, const char *at, const char *end) {
    while (at < end) {
        const char *run = at;
        while (at < end && is_ordinary(*at))
            at++;
        memcpy(c->bytes + c->length, run, (size_t)(at - run));
        c->length += (uint32_t)(at - run);
        c->after_return &= at == run;
        if (at == end)
            break;

        char byte = *at++;
        if (byte == '\xef' && end - at >= 2 && at[0] == '\xbb' && at[1] == '\xbf')
            at += 2;
        else if (byte == '\r' || (byte == '\n' && !c->after_return))
            end_line(c);
        else if (byte != '\n' && byte != '\0')
            c->bytes[c->length++] = byte;
        if (byte != '\0')
            c->after_return = byte == '\r';
    }
}

static void finish_text(cleaner *c) {
    c->bytes[c->length++] = '\n';
    c->bytes[c->length] = '\0';
    c->text->bytes = c->bytes;
    c->text->length = c->length;
}

bool glsl_text_create(util_arena *arena, const glsl_source *source, glsl_text *text) {
    size_t total = 0;
    for (uint32_t i = 0; i < source->count; i++) {
        if (source->lengths[i] > GLSL_MAX_SOURCE_BYTES - total)
            return false;
        total += source->lengths[i];
    }
    cleaner c = {arena, text, util_arena_alloc(arena, total + sizeof "\n")};
    *UTIL_PUSH(arena, &text->line_starts) = 0;
    *UTIL_PUSH(arena, &text->strings) = (glsl_line_mark){0, 1, 0};
    for (uint32_t i = 0; i < source->count; i++) {
        if (i > 0)
            *UTIL_PUSH(arena, &text->strings) = (glsl_line_mark){c.length, 1, (int32_t)i};
        if (source->lengths[i])
            append_string(&c, source->strings[i], source->strings[i] + source->lengths[i]);
    }
    finish_text(&c);
    return true;
}

bool glsl_text_append(util_arena *arena, glsl_text *text, const char *path, const char *string, size_t length) {
    cleaner c = {arena, text, (char *)text->bytes, text->length + 1};
    size_t needed = c.length + length + sizeof "\n";
    if (needed > GLSL_MAX_SOURCE_BYTES)
        return false;
    if (needed > text->capacity) {
        text->capacity = (uint32_t)(2 * needed);
        c.bytes = memcpy(util_arena_alloc(arena, text->capacity), text->bytes, c.length);
    }
    *UTIL_PUSH(arena, &text->line_starts) = c.length;
    *UTIL_PUSH(arena, &text->strings) = (glsl_line_mark){c.length, 1, 0, path};
    append_string(&c, string, string + length);
    finish_text(&c);
    return true;
}

void glsl_text_mark(util_arena *arena, glsl_text *text, glsl_line_mark mark) {
    glsl_line_mark *place = UTIL_PUSH(arena, &text->directives);
    for (; place > text->directives.items && place[-1].position > mark.position; place--)
        place[0] = place[-1];
    *place = mark;
}

/* How many of the items, which are sorted and each begin with a position, lie at or before `position`. */
static uint32_t count_up_to(const void *items, uint32_t count, size_t item_bytes, glsl_position position) {
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (*(const glsl_position *)((const char *)items + middle * item_bytes) <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t physical_line(const glsl_text *text, glsl_position position) {
    return count_up_to(text->line_starts.items, text->line_starts.count, sizeof(glsl_position), position) - 1;
}

static const glsl_line_mark *last_mark(const glsl_line_marks *marks, glsl_position position) {
    uint32_t count = count_up_to(marks->items, marks->count, sizeof(glsl_line_mark), position);
    return count ? &marks->items[count - 1] : NULL;
}

glsl_location glsl_text_locate(const glsl_text *text, glsl_position position) {
    const glsl_line_mark *mark = last_mark(&text->strings, position);
    const glsl_line_mark *directive = last_mark(&text->directives, position);
    if (directive && directive->position >= mark->position)
        mark = directive;
    uint32_t line = physical_line(text, position);
    uint32_t lines_since_mark = line - physical_line(text, mark->position);
    return (glsl_location){mark->string, (int32_t)((uint32_t)mark->line + lines_since_mark),
                           position - text->line_starts.items[line] + 1, mark->path};
}

const char *glsl_text_excerpt(util_arena *arena, const glsl_text *text, glsl_position position) {
    glsl_position start = text->line_starts.items[physical_line(text, position)];
    if (position - start > EXCERPT_REACH)
        start = position - EXCERPT_REACH;
    glsl_position end = position;
    while (end < text->length && end - position < EXCERPT_REACH && text->bytes[end] != '\n')
        end++;

    /* The log is plain ASCII whatever the source holds, so that it decodes in any encoding and the caret lines up. */
    char *line = util_arena_string(arena, text->bytes + start, end - start);
    for (char *at = line; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = *at == '\t' ? ' ' : '?';
    return util_arena_format(arena, "%s\n%*s^\n", line, (int)(position - start), "");
}
