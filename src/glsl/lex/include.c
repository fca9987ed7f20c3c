/* `#include`, as ARB_shading_language_include has it: paths name strings in a tree that the application has built. */
#include "glsl/lex/preprocessor.h"

enum { MAX_INCLUDE_DEPTH = 64, MAX_INCLUDES = 1 << 16 };

static bool is_path_character(char byte) {
    return byte >= ' ' && byte <= '~' && !strchr("\"<>$'@\\`", byte);
}

bool glsl_normalize_path(char *path) {
    if (path[0] != '/')
        return false;
    for (const char *at = path; *at; at++)
        if (!is_path_character(*at) || (at[0] == '/' && at[1] == '/'))
            return false;
    size_t length = 0;
    for (const char *at = path; at[0] && at[1];) {
        size_t step = 1 + strcspn(at + 1, "/");
        if (step == 3 && strncmp(at, "/..", step) == 0) {
            const char *parent = memrchr(path, '/', length);
            length = parent ? (size_t)(parent - path) : 0;
        } else if (step != 2 || at[1] != '.') {
            memmove(path + length, at, step);
            length += step;
        }
        at += step;
    }
    path[length] = '\0';
    return true;
}

typedef struct {
    const char *path, *text; /* the text is NULL if there is none there */
    size_t length;
} named_string;

static named_string look_in(glsl_compiler *c, const char *folder, int folder_length, const char *name) {
    char *path =
        (char *)util_arena_format(c->scratch, "%.*s%s%s", folder_length, folder, name[0] == '/' ? "" : "/", name);
    named_string found = {path};
    if (c->options->find_named_string && glsl_normalize_path(path))
        found.text = c->options->find_named_string(c->options->named_strings, path, &found.length);
    return found;
}

static named_string search(glsl_preprocessor *pp, const char *name, bool is_quoted) {
    const glsl_options *options = pp->c->options;
    if (name[0] == '/')
        return look_in(pp->c, "", 0, name);
    named_string found = {0};
    if (is_quoted && pp->inclusions.count) {
        const char *includer = pp->inclusions.items[pp->inclusions.count - 1].path;
        found = look_in(pp->c, includer, (int)(strrchr(includer, '/') - includer), name);
    }
    for (uint32_t i = 0; !found.text && i < options->search_path_count; i++)
        found = look_in(pp->c, options->search_paths[i], (int)strlen(options->search_paths[i]), name);
    return found;
}

const char *glsl_read_path(glsl_preprocessor *pp, bool *is_quoted) {
    glsl_compiler *c = pp->c;
    const char *opening = pp->cursor + strspn(pp->cursor, " \t");
    *is_quoted = *opening == '"';
    size_t length = *is_quoted || *opening == '<' ? strcspn(opening + 1, "\">\n") : 0;
    if (!length || opening[1 + length] != (*is_quoted ? '"' : '>') || opening[length] == '/')
        glsl_error(c, (glsl_position)(opening - c->text.bytes), "expected a path in quotes or angle brackets");
    pp->cursor = opening + length + 2;
    return util_arena_string(c->scratch, opening + 1, length);
}

void glsl_enter_include(glsl_preprocessor *pp, glsl_position at, const char *name, bool is_quoted) {
    glsl_compiler *c = pp->c;
    named_string found = search(pp, name, is_quoted);
    if (!found.text)
        glsl_error(c, at, "there is no named string to include at this path");
    if (pp->inclusions.count == MAX_INCLUDE_DEPTH)
        glsl_error(c, at, "includes are nested more than %d deep", MAX_INCLUDE_DEPTH);
    glsl_inclusion inclusion = {found.path, (glsl_position)(pp->cursor - c->text.bytes), pp->conditionals.count};
    glsl_position start = c->text.length + 1;
    if (c->text.strings.count > MAX_INCLUDES ||
        !glsl_text_append(c->scratch, &c->text, found.path, found.text, found.length))
        glsl_error(c, at, "the shader includes more than %d strings or %d bytes", MAX_INCLUDES, GLSL_MAX_SOURCE_BYTES);
    *UTIL_PUSH(c->scratch, &pp->inclusions) = inclusion;
    pp->cursor = c->text.bytes + start;
}
