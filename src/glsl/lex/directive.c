/* Reads the text line by line, obeying directives and skipping the groups that conditionals leave out. */
#include "glsl/lex/preprocessor.h"

static glsl_position cursor_position(const glsl_preprocessor *pp) {
    return (glsl_position)(pp->cursor - pp->c->text.bytes);
}

static glsl_token lex(glsl_preprocessor *pp) {
    return glsl_lex(pp->c, &pp->cursor, cursor_position(pp));
}

/* The rest of the line, with its newline. */
static glsl_tokens read_line(glsl_preprocessor *pp) {
    glsl_tokens line = {0};
    glsl_token token;
    do {
        token = lex(pp);
        if (token.kind == GLSL_TOKEN_END)
            token.kind = GLSL_TOKEN_NEWLINE;
        *UTIL_PUSH(pp->c->scratch, &line) = token;
    } while (token.kind != GLSL_TOKEN_NEWLINE);
    return line;
}

static void skip_line(glsl_preprocessor *pp, glsl_token token) {
    while (token.kind != GLSL_TOKEN_NEWLINE && token.kind != GLSL_TOKEN_END)
        token = lex(pp);
}

void glsl_expect_line_end(glsl_compiler *c, const glsl_token *token) {
    if (token->kind != GLSL_TOKEN_NEWLINE)
        glsl_error(c, token->position, "expected the end of the directive, not %s", glsl_describe_token(c, token));
}

static bool read_condition(glsl_preprocessor *pp) {
    glsl_tokens line = read_line(pp);
    pp->in_condition = true;
    const glsl_token *cursor = glsl_expand_tokens(pp, line.items, line.count).items;
    pp->in_condition = false;
    bool holds = glsl_evaluate_condition(pp->c, &cursor) != 0;
    glsl_expect_line_end(pp->c, cursor);
    return holds;
}

static bool read_is_defined(glsl_preprocessor *pp) {
    const glsl_token *line = read_line(pp).items;
    if (line->kind != GLSL_TOKEN_NAME)
        glsl_error(pp->c, line->position, "expected a macro's name, not %s", glsl_describe_token(pp->c, line));
    glsl_expect_line_end(pp->c, line + 1);
    return glsl_find_macro(pp, line->name) != NULL;
}

static bool opens_conditional(const glsl_token *name) {
    return glsl_token_is_name(name, "if") || glsl_token_is_name(name, "ifdef") || glsl_token_is_name(name, "ifndef");
}

static bool ends_group(const glsl_token *name) {
    return glsl_token_is_name(name, "elif") || glsl_token_is_name(name, "else") || glsl_token_is_name(name, "endif");
}

/* Obeys `#elif`, `#else` or `#endif`, and says whether the lines after it count. */
static bool end_group(glsl_preprocessor *pp, const glsl_token *name) {
    if (pp->conditionals.count == 0)
        glsl_error(pp->c, name->position, "`#%s` has no `#if`", name->name->text);
    glsl_conditional *open = &pp->conditionals.items[pp->conditionals.count - 1];
    if (glsl_token_is_name(name, "endif")) {
        glsl_expect_line_end(pp->c, read_line(pp).items);
        pp->conditionals.count--;
        return true;
    }
    if (open->had_else)
        glsl_error(pp->c, name->position, "`#%s` follows `#else`", name->name->text);
    bool counts = !open->taken;
    open->had_else = glsl_token_is_name(name, "else");
    if (open->had_else)
        glsl_expect_line_end(pp->c, read_line(pp).items);
    else if (counts)
        counts = read_condition(pp);
    else
        skip_line(pp, *name);
    open->taken |= counts;
    return counts;
}

static void skip_groups(glsl_preprocessor *pp) {
    uint32_t nesting = 0;
    for (glsl_token token = lex(pp); token.kind != GLSL_TOKEN_END; token = lex(pp)) {
        if (token.kind == GLSL_TOKEN_HASH) {
            token = lex(pp);
            if (nesting == 0 && ends_group(&token)) {
                if (end_group(pp, &token))
                    return;
                continue;
            }
            nesting += opens_conditional(&token) - glsl_token_is_name(&token, "endif");
        }
        skip_line(pp, token);
    }
}

static void open_conditional(glsl_preprocessor *pp, const glsl_token *name) {
    bool holds =
        glsl_token_is_name(name, "if") ? read_condition(pp) : read_is_defined(pp) == glsl_token_is_name(name, "ifdef");
    *UTIL_PUSH(pp->c->scratch, &pp->conditionals) = (glsl_conditional){name->position, holds};
    if (!holds)
        skip_groups(pp);
}

static void set_line(glsl_preprocessor *pp, const glsl_token *name) {
    glsl_compiler *c = pp->c;
    glsl_tokens line = read_line(pp);
    const glsl_token *cursor = glsl_expand_tokens(pp, line.items, line.count).items;
    glsl_location here = glsl_text_locate(&c->text, name->position);
    glsl_line_mark mark = {cursor_position(pp), .string = here.string, .path = here.path};
    /* Before GLSL 3.30 the number is that of the directive's own line. */
    bool names_next_line = c->language.es || c->language.version >= 330;
    mark.line = (int32_t)((uint64_t)glsl_evaluate_condition(c, &cursor) + !names_next_line);
    if ((cursor->kind == GLSL_TOKEN_STRAY || cursor->kind == GLSL_TOKEN_STRING) && cursor->text[0] == '"' &&
        glsl_has(c, GLSL_INCLUDE)) {
        bool is_quoted;
        pp->cursor = c->text.bytes + cursor->position;
        mark.path = glsl_read_path(pp, &is_quoted);
        cursor = read_line(pp).items;
    } else if (cursor->kind != GLSL_TOKEN_NEWLINE) {
        mark.string = (int32_t)glsl_evaluate_condition(c, &cursor);
        mark.path = NULL;
    }
    glsl_expect_line_end(c, cursor);
    glsl_text_mark(c->scratch, &c->text, mark);
}

static void obey_include(glsl_preprocessor *pp, const glsl_token *name) {
    glsl_require(pp->c, name->position, GLSL_INCLUDE, "`#include`");
    bool is_quoted;
    const char *path = glsl_read_path(pp, &is_quoted);
    glsl_expect_line_end(pp->c, read_line(pp).items);
    glsl_enter_include(pp, name->position, path, is_quoted);
}

/* At the end of the text, or of an included string. Returns whether there is more to read. */
static bool leave_string(glsl_preprocessor *pp) {
    const glsl_inclusion *inclusion = pp->inclusions.count ? &pp->inclusions.items[--pp->inclusions.count] : NULL;
    if (pp->conditionals.count > (inclusion ? inclusion->outer_conditionals : 0))
        glsl_error(pp->c, pp->conditionals.items[pp->conditionals.count - 1].position, "`#endif` is missing");
    if (inclusion)
        pp->cursor = pp->c->text.bytes + inclusion->resume_at;
    return inclusion != NULL;
}

static void obey_pragma(glsl_preprocessor *pp, const glsl_token *line) {
    glsl_compiler *c = pp->c;
    if (c->in_function && !c->language.es &&
        (glsl_token_is_name(line, "debug") || glsl_token_is_name(line, "optimize")))
        glsl_error(c, line->position, "this pragma belongs outside functions");
    if (!glsl_token_is_name(&line[0], "STDGL") || !glsl_token_is_name(&line[1], "invariant") ||
        line[2].kind != GLSL_TOKEN_LEFT_PAREN || !glsl_token_is_name(&line[3], "all"))
        return;
    if (c->stage == IR_STAGE_FRAGMENT && glsl_has(c, GLSL_ES300))
        glsl_error(c, line->position, "a fragment shader cannot make everything invariant");
    c->all_invariant = glsl_has(c, GLSL_V120_OR_ES);
}

static _Noreturn void obey_error(glsl_preprocessor *pp, const glsl_token *name) {
    char *message = util_arena_string(pp->c->scratch, pp->cursor, strcspn(pp->cursor, "\n"));
    for (char *at = message; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = ' ';
    glsl_error(pp->c, name->position, "#error%s", message);
}

static void obey_directive(glsl_preprocessor *pp) {
    glsl_token name = lex(pp);
    if (name.kind == GLSL_TOKEN_NEWLINE)
        return;
    if (opens_conditional(&name)) {
        open_conditional(pp, &name);
    } else if (ends_group(&name)) {
        if (!end_group(pp, &name))
            skip_groups(pp);
    } else if (glsl_token_is_name(&name, "define")) {
        glsl_define_macro(pp, read_line(pp).items);
    } else if (glsl_token_is_name(&name, "undef")) {
        glsl_undefine_macro(pp, read_line(pp).items);
    } else if (glsl_token_is_name(&name, "version")) {
        glsl_set_version(pp, read_line(pp).items);
    } else if (glsl_token_is_name(&name, "extension")) {
        glsl_set_extension(pp, read_line(pp).items);
    } else if (glsl_token_is_name(&name, "line")) {
        set_line(pp, &name);
    } else if (glsl_token_is_name(&name, "include")) {
        obey_include(pp, &name);
    } else if (glsl_token_is_name(&name, "pragma")) {
        obey_pragma(pp, read_line(pp).items);
    } else if (glsl_token_is_name(&name, "error")) {
        obey_error(pp, &name);
    } else {
        glsl_error(pp->c, name.position, "%s is not a directive", glsl_describe_token(pp->c, &name));
    }
}

glsl_token glsl_read_text(glsl_preprocessor *pp) {
    for (;;) {
        glsl_token token = lex(pp);
        if (token.kind == GLSL_TOKEN_NEWLINE) {
            pp->at_line_start = true;
        } else if (token.kind == GLSL_TOKEN_HASH && pp->at_line_start) {
            obey_directive(pp);
        } else if (token.kind == GLSL_TOKEN_END) {
            if (leave_string(pp))
                continue;
            token.position = cursor_position(pp) - 1;
            return token;
        } else {
            pp->at_line_start = false;
            pp->seen_code = true;
            return token;
        }
    }
}

void glsl_preprocessor_start(glsl_preprocessor *pp, glsl_compiler *c) {
    *pp = (glsl_preprocessor){c, c->text.bytes, .at_line_start = true};
    glsl_token token = lex(pp);
    while (token.kind == GLSL_TOKEN_NEWLINE)
        token = lex(pp);
    glsl_token name = lex(pp);
    if (token.kind == GLSL_TOKEN_HASH && glsl_token_is_name(&name, "version")) {
        glsl_set_version(pp, read_line(pp).items);
        return;
    }
    pp->cursor = c->text.bytes;
    glsl_set_default_version(pp);
}
