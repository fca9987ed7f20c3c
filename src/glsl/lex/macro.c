/* Defines and expands macros, by the rules of C++. */
#include "glsl/lex/preprocessor.h"

static glsl_token number_token(glsl_compiler *c, int64_t value, glsl_position position) {
    const char *text = util_arena_format(c->scratch, "%u", (uint32_t)value);
    return (glsl_token){GLSL_TOKEN_NUMBER, .length = (uint16_t)strlen(text), .position = position, .text = text};
}

void glsl_predefine(glsl_preprocessor *pp, const char *name, glsl_macro_kind kind, uint32_t value) {
    glsl_macro *macro = UTIL_NEW(pp->c->scratch, glsl_macro, 1);
    glsl_token token = {GLSL_TOKEN_NUMBER, .length = 1, .text = "1"};
    if (value != 1)
        token = number_token(pp->c, value, 0);
    *macro = (glsl_macro){kind, .predefined = true, .body = {util_arena_copy(pp->c->scratch, &token, sizeof token), 1}};
    glsl_intern(pp->c, name)->macro = macro;
}

glsl_macro *glsl_find_macro(glsl_preprocessor *pp, glsl_name *name) {
    const glsl_extension *extension = name->word ? name->word->extension : NULL;
    if (extension && !name->macro && glsl_extension_is_available(extension, &pp->c->language, pp->c->options))
        glsl_predefine(pp, name->text, GLSL_MACRO_PLAIN, 1);
    return name->macro;
}

static glsl_name *changeable_name(glsl_preprocessor *pp, const glsl_token *token) {
    if (token->kind != GLSL_TOKEN_NAME)
        glsl_error(pp->c, token->position, "expected a macro's name, not %s", glsl_describe_token(pp->c, token));
    if (glsl_token_is_name(token, "defined"))
        glsl_error(pp->c, token->position, "`defined` cannot be a macro");
    const glsl_macro *macro = token->name->macro;
    if (macro && macro->predefined && (pp->c->language.es || token->name->text[0] == '_'))
        glsl_error(pp->c, token->position, "the predefined macro `%s` cannot be changed", token->name->text);
    return token->name;
}

static const glsl_token *read_parameters(glsl_compiler *c, glsl_macro *macro, const glsl_token *token) {
    UTIL_VECTOR(glsl_name *) names = {0};
    for (; token->kind != GLSL_TOKEN_RIGHT_PAREN; token++) {
        if (names.count && token++->kind != GLSL_TOKEN_COMMA)
            glsl_error(c, token[-1].position, "expected `,` or `)` after a macro's parameter");
        if (token->kind != GLSL_TOKEN_NAME)
            glsl_error(c, token->position, "expected a parameter's name, not %s", glsl_describe_token(c, token));
        if (token->name->parameter)
            glsl_error(c, token->position, "the macro already has a parameter `%s`", token->name->text);
        if (names.count == GLSL_MAX_MACRO_PARAMETERS)
            glsl_error(c, token->position, "a macro may have at most %d parameters", GLSL_MAX_MACRO_PARAMETERS);
        *UTIL_PUSH(c->scratch, &names) = token->name;
        token->name->parameter = (uint16_t)names.count;
    }
    macro->kind = GLSL_MACRO_FUNCTION;
    macro->parameters = names.items;
    macro->parameter_count = names.count;
    return token + 1;
}

static void read_body(glsl_compiler *c, glsl_macro *macro, const glsl_token *token) {
    for (; token->kind != GLSL_TOKEN_NEWLINE; token++) {
        glsl_token *copy = UTIL_PUSH(c->scratch, &macro->body);
        *copy = *token;
        copy->follows_space &= macro->body.count > 1;
        if (token->kind == GLSL_TOKEN_NAME && token->name->parameter) {
            copy->kind = GLSL_TOKEN_PARAMETER;
            copy->length = token->name->parameter - 1;
        }
        if (token->kind == GLSL_TOKEN_PASTE && (macro->body.count == 1 || token[1].kind == GLSL_TOKEN_NEWLINE))
            glsl_error(c, token->position, "`##` needs a token on each side");
        if (token->kind == GLSL_TOKEN_HASH)
            glsl_error(c, token->position, "GLSL has no strings, so a macro cannot use `#`");
        macro->pastes |= token->kind == GLSL_TOKEN_PASTE;
    }
    for (uint32_t i = 0; i < macro->parameter_count; i++)
        macro->parameters[i]->parameter = 0;
}

static bool same_macro(glsl_compiler *c, const glsl_macro *a, const glsl_macro *b) {
    if (a->kind != b->kind || a->parameter_count != b->parameter_count || a->body.count != b->body.count)
        return false;
    for (uint32_t i = 0; i < a->parameter_count; i++)
        if (a->parameters[i] != b->parameters[i])
            return false;
    for (uint32_t i = 0; i < a->body.count; i++) {
        const glsl_token *x = &a->body.items[i], *y = &b->body.items[i];
        if (x->kind != y->kind || x->length != y->length)
            return false;
        if (strcmp(glsl_token_spelling(c, x), glsl_token_spelling(c, y)) != 0)
            return false;
    }
    return true;
}

void glsl_define_macro(glsl_preprocessor *pp, const glsl_token *line) {
    glsl_compiler *c = pp->c;
    glsl_name *name = changeable_name(pp, line);
    if (strncmp(name->text, "GL_", 3) == 0)
        glsl_error(c, line->position, "macro names that begin with `GL_` are reserved");
    glsl_macro *macro = UTIL_NEW(c->scratch, glsl_macro, 1);
    const glsl_token *body = line + 1;
    if (body->kind == GLSL_TOKEN_LEFT_PAREN && !body->follows_space)
        body = read_parameters(c, macro, body + 1);
    read_body(c, macro, body);
    if (name->macro && !same_macro(c, name->macro, macro))
        glsl_error(c, line->position, "the macro `%s` is already defined as something else", name->text);
    name->macro = macro;
}

void glsl_undefine_macro(glsl_preprocessor *pp, const glsl_token *line) {
    glsl_name *name = changeable_name(pp, line);
    if (strncmp(name->text, "GL_", 3) == 0 && pp->c->language.es)
        glsl_error(pp->c, line->position, "macro names that begin with `GL_` are reserved");
    glsl_expect_line_end(pp->c, line + 1);
    name->macro = NULL;
    if (name->word && name->word->extension)
        name->word = NULL;
}

static void charge(glsl_preprocessor *pp, glsl_position position, uint32_t token_count) {
    pp->expanded_tokens += token_count;
    if (pp->expanded_tokens > GLSL_MAX_MACRO_TOKENS)
        glsl_error(pp->c, position, "macros expand to more than %d tokens", GLSL_MAX_MACRO_TOKENS);
}

static void push_run(glsl_preprocessor *pp, glsl_token_run run) {
    *UTIL_PUSH(pp->c->scratch, &pp->runs) = run;
    if (run.macro)
        run.macro->expanding = true;
}

static glsl_token read_unexpanded(glsl_preprocessor *pp) {
    while (pp->runs.count) {
        glsl_token_run *run = &pp->runs.items[pp->runs.count - 1];
        if (run->next < run->end) {
            glsl_token token = *run->next++;
            if (run->macro)
                token.position = run->position;
            if (token.kind == GLSL_TOKEN_NAME && token.name->macro && token.name->macro->expanding)
                token.never_expands = true;
            charge(pp, token.position, 1);
            return token;
        }
        if (run->sealed)
            return (glsl_token){GLSL_TOKEN_END, .position = run->position};
        if (run->macro)
            run->macro->expanding = false;
        pp->runs.count--;
    }
    return glsl_read_text(pp);
}

static void put_back(glsl_preprocessor *pp, glsl_token token) {
    if (token.kind == GLSL_TOKEN_END)
        return;
    const glsl_token *copy = util_arena_copy(pp->c->scratch, &token, sizeof token);
    push_run(pp, (glsl_token_run){copy, copy + 1});
}

typedef struct {
    glsl_tokens written, expanded;
    bool is_expanded;
} argument;

static argument *read_arguments(glsl_preprocessor *pp, const glsl_token *use, const glsl_macro *macro) {
    glsl_compiler *c = pp->c;
    uint32_t capacity = UTIL_MAX(macro->parameter_count, 1), count = 1, nesting = 0;
    argument *arguments = UTIL_NEW(c->scratch, argument, capacity);
    for (;;) {
        glsl_token token = read_unexpanded(pp);
        if (token.kind == GLSL_TOKEN_END || token.kind == GLSL_TOKEN_NEWLINE)
            glsl_error(c, use->position, "the arguments of the macro `%s` are never closed", use->name->text);
        if (token.kind == GLSL_TOKEN_RIGHT_PAREN && nesting == 0)
            break;
        nesting += (token.kind == GLSL_TOKEN_LEFT_PAREN) - (token.kind == GLSL_TOKEN_RIGHT_PAREN);
        if (token.kind == GLSL_TOKEN_COMMA && nesting == 0)
            count++;
        else if (count <= capacity)
            *UTIL_PUSH(c->scratch, &arguments[count - 1].written) = token;
    }
    if (count == 1 && macro->parameter_count == 0 && arguments[0].written.count == 0)
        count = 0;
    if (count != macro->parameter_count)
        glsl_error(c, use->position, "the macro `%s` takes %u arguments, not %u", use->name->text,
                   macro->parameter_count, count);
    return arguments;
}

static glsl_token paste(glsl_preprocessor *pp, const glsl_token *left, const glsl_token *right,
                        glsl_position position) {
    glsl_compiler *c = pp->c;
    const char *text =
        util_arena_format(c->scratch, "%s%s", glsl_token_spelling(c, left), glsl_token_spelling(c, right));
    const char *cursor = text;
    charge(pp, position, (uint32_t)strlen(text) / 4);
    glsl_token token = {GLSL_TOKEN_END};
    if (text[0] != '/' || text[1] == '=')
        token = glsl_lex(c, &cursor, position);
    if (*cursor)
        glsl_error(c, position, "pasting %s and %s does not make one token", glsl_describe_token(c, left),
                   glsl_describe_token(c, right));
    return token;
}

/* An argument beside `##` goes in as written, and any other after its own macros are expanded. */
static glsl_tokens replacement_of(glsl_preprocessor *pp, glsl_token *token, argument *arguments, bool beside_paste) {
    if (token->kind != GLSL_TOKEN_PARAMETER || !arguments)
        return (glsl_tokens){token, 1};
    argument *given = &arguments[token->length];
    if (beside_paste)
        return given->written;
    if (!given->is_expanded)
        given->expanded = glsl_expand_tokens(pp, given->written.items, given->written.count);
    given->is_expanded = true;
    return given->expanded;
}

static glsl_tokens substitute(glsl_preprocessor *pp, const glsl_macro *macro, argument *arguments,
                              glsl_position position) {
    glsl_tokens result = {0};
    bool left_is_empty = true;
    for (uint32_t i = 0; i < macro->body.count; i++) {
        glsl_token *token = &macro->body.items[i];
        if (token->kind == GLSL_TOKEN_PASTE)
            continue;
        bool after_paste = i > 0 && token[-1].kind == GLSL_TOKEN_PASTE;
        bool before_paste = i + 1 < macro->body.count && token[1].kind == GLSL_TOKEN_PASTE;
        glsl_tokens piece = replacement_of(pp, token, arguments, after_paste || before_paste);
        charge(pp, position, piece.count + 1);
        for (uint32_t j = 0; j < piece.count; j++) {
            if (j == 0 && after_paste && !left_is_empty)
                result.items[result.count - 1] = paste(pp, &result.items[result.count - 1], piece.items, position);
            else
                *UTIL_PUSH(pp->c->scratch, &result) = piece.items[j];
        }
        left_is_empty = piece.count == 0 && (!after_paste || left_is_empty);
    }
    return result;
}

/* False if the name of a function-like macro has no arguments after it, and so stands for itself. */
static bool begin_expansion(glsl_preprocessor *pp, const glsl_token *use, glsl_macro *macro) {
    argument *arguments = NULL;
    if (macro->kind == GLSL_MACRO_FUNCTION) {
        glsl_token next = read_unexpanded(pp);
        if (next.kind != GLSL_TOKEN_LEFT_PAREN) {
            put_back(pp, next);
            return false;
        }
        arguments = read_arguments(pp, use, macro);
    }
    glsl_tokens body = arguments || macro->pastes ? substitute(pp, macro, arguments, use->position) : macro->body;
    if (body.count)
        push_run(pp, (glsl_token_run){body.items, body.items + body.count, macro, use->position});
    return true;
}

static glsl_token read_defined(glsl_preprocessor *pp, glsl_position position) {
    glsl_token operand = read_unexpanded(pp);
    bool parenthesised = operand.kind == GLSL_TOKEN_LEFT_PAREN;
    if (parenthesised)
        operand = read_unexpanded(pp);
    if (operand.kind != GLSL_TOKEN_NAME || (parenthesised && read_unexpanded(pp).kind != GLSL_TOKEN_RIGHT_PAREN))
        glsl_error(pp->c, position, "`defined` takes one name");
    const char *text = glsl_find_macro(pp, operand.name) ? "1" : "0";
    return (glsl_token){GLSL_TOKEN_NUMBER, .length = 1, .position = position, .text = text};
}

glsl_token glsl_preprocess(glsl_preprocessor *pp) {
    for (;;) {
        glsl_token token = read_unexpanded(pp);
        if (token.kind != GLSL_TOKEN_NAME || token.never_expands)
            return token;
        if (pp->in_condition && glsl_token_is_name(&token, "defined"))
            return read_defined(pp, token.position);
        glsl_macro *macro = glsl_find_macro(pp, token.name);
        if (!macro)
            return token;
        if (macro->kind == GLSL_MACRO_LINE || macro->kind == GLSL_MACRO_FILE) {
            glsl_location where = glsl_text_locate(&pp->c->text, token.position);
            return number_token(pp->c, macro->kind == GLSL_MACRO_LINE ? where.line : where.string, token.position);
        }
        if (!begin_expansion(pp, &token, macro))
            return token;
    }
}

glsl_tokens glsl_expand_tokens(glsl_preprocessor *pp, const glsl_token *tokens, uint32_t count) {
    glsl_tokens result = {0};
    if (count == 0)
        return result;
    if (++pp->depth > GLSL_MAX_MACRO_DEPTH)
        glsl_error(pp->c, tokens->position, "macro calls are nested more than %d deep", GLSL_MAX_MACRO_DEPTH);
    push_run(pp, (glsl_token_run){tokens, tokens + count, NULL, tokens[count - 1].position, .sealed = true});
    for (glsl_token token = glsl_preprocess(pp); token.kind != GLSL_TOKEN_END; token = glsl_preprocess(pp))
        *UTIL_PUSH(pp->c->scratch, &result) = token;
    pp->runs.count--;
    pp->depth--;
    return result;
}
