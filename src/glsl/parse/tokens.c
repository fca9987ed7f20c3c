/* The parser's view of the token stream, in which names that are keywords or types in this language are marked so. */
#include "glsl/parse/parser.h"

static glsl_feature missing_feature(const glsl_compiler *c, const glsl_word *word) {
    if (!glsl_has(c, word->feature))
        return word->feature;
    return word->type ? glsl_type_missing_feature(word->type, &c->language) : GLSL_ALWAYS;
}

static glsl_token read_token(glsl_parser *p) {
    glsl_compiler *c = p->c;
    glsl_token token = glsl_preprocess(&p->preprocessor);
    if (++p->token_count > GLSL_MAX_TOKENS)
        glsl_error(c, token.position, "a shader may have at most %d tokens", GLSL_MAX_TOKENS);
    const glsl_word *word = token.kind == GLSL_TOKEN_NAME ? token.name->word : NULL;
    if (!word)
        return token;
    bool has_meaning = word->keyword || word->type;
    glsl_feature missing = missing_feature(c, word);
    uint32_t reserved_from = c->language.es ? word->reserved_from_es : word->reserved_from;
    if (word->feature == GLSL_LAYOUT && !has_meaning && missing == GLSL_ALWAYS)
        return token;
    if (has_meaning && missing == GLSL_ALWAYS) {
        token.kind = word->keyword ? GLSL_TOKEN_KEYWORD : GLSL_TOKEN_TYPE;
    } else if (reserved_from && c->language.version >= reserved_from) {
        if (has_meaning)
            glsl_refuse_feature(c, token.position, missing, glsl_describe_token(c, &token));
        glsl_error(c, token.position, "`%s` is a reserved word", word->text);
    }
    return token;
}

void glsl_advance(glsl_parser *p) {
    p->token = p->has_lookahead ? p->lookahead : read_token(p);
    p->has_lookahead = false;
}

const glsl_token *glsl_peek(glsl_parser *p) {
    if (!p->has_lookahead)
        p->lookahead = read_token(p);
    p->has_lookahead = true;
    return &p->lookahead;
}

/* A word of a later version is the likely cause of whatever goes wrong at it, so the message says that instead. */
void glsl_expected(glsl_parser *p, const char *what) {
    const char *found = glsl_describe_token(p->c, &p->token);
    const glsl_word *word = glsl_at(p, GLSL_TOKEN_NAME) && !p->token.name->symbol ? p->token.name->word : NULL;
    if (word && (word->keyword || word->type))
        glsl_refuse_feature(p->c, p->token.position, missing_feature(p->c, word), found);
    glsl_error(p->c, p->token.position, "expected %s, not %s", what, found);
}

void glsl_expect(glsl_parser *p, glsl_token_kind kind) {
    if (!glsl_accept(p, kind))
        glsl_expected(p, util_arena_format(p->c->scratch, "`%s`", glsl_punctuator_spelling(kind)));
}

glsl_token glsl_expect_name(glsl_parser *p) {
    glsl_token name = p->token;
    if (!glsl_accept(p, GLSL_TOKEN_NAME))
        glsl_expected(p, "a name");
    return name;
}

void glsl_nest(glsl_parser *p) {
    if (++p->nesting > GLSL_MAX_NESTING)
        glsl_error(p->c, p->token.position, "this is nested more than %d deep", GLSL_MAX_NESTING);
}
