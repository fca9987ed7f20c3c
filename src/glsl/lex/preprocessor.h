/* glsl/lex/preprocessor.h: GLSL 4.60 §3.3. The parser pulls tokens; directives are obeyed and macros expanded on the
 * way. directive.c reads the text, macro.c expands what it gives, and condition.c evaluates `#if`. */
#pragma once

#include "glsl/lex/lexer.h"

enum {
    GLSL_MAX_MACRO_DEPTH = 128, /* of calls within arguments, and of parentheses in a condition */
    GLSL_MAX_MACRO_PARAMETERS = 1024,
    GLSL_MAX_MACRO_TOKENS = 1 << 22, /* read or made by all expansions together */
};

typedef UTIL_VECTOR(glsl_token) glsl_tokens;

typedef enum { GLSL_MACRO_PLAIN, GLSL_MACRO_FUNCTION, GLSL_MACRO_LINE, GLSL_MACRO_FILE } glsl_macro_kind;

struct glsl_macro {
    glsl_macro_kind kind;
    bool predefined, expanding, pastes;
    uint32_t parameter_count;
    glsl_name **parameters;
    glsl_tokens body;
};

/* Tokens to be read before any more of the text. */
typedef struct {
    const glsl_token *next, *end;
    glsl_macro *macro;      /* whose expansion this is, or NULL */
    glsl_position position; /* of the macro's use, which its tokens report as theirs */
    bool sealed;            /* reading stops at its end */
} glsl_token_run;

typedef struct {
    glsl_position position;
    bool taken, had_else;
} glsl_conditional;

/* An included string that is being read. */
typedef struct {
    const char *path;
    glsl_position resume_at;
    uint32_t outer_conditionals;
} glsl_inclusion;

typedef struct {
    glsl_compiler *c;
    const char *cursor;
    bool at_line_start, in_condition;
    bool version_known, seen_code;
    UTIL_VECTOR(glsl_token_run) runs;
    UTIL_VECTOR(glsl_conditional) conditionals;
    UTIL_VECTOR(glsl_inclusion) inclusions;
    uint32_t depth, expanded_tokens;
} glsl_preprocessor;

/* Also reads `#version`, so the language is known on return. */
void glsl_preprocessor_start(glsl_preprocessor *pp, glsl_compiler *c);

/* The next token, with macros expanded. */
glsl_token glsl_preprocess(glsl_preprocessor *pp);

/* The next token of the text itself, after any directives. */
glsl_token glsl_read_text(glsl_preprocessor *pp);

/* NULL if there is none. An available extension's name is a macro from the first time that anyone asks. */
glsl_macro *glsl_find_macro(glsl_preprocessor *pp, glsl_name *name);
void glsl_predefine(glsl_preprocessor *pp, const char *name, glsl_macro_kind kind, uint32_t value);

/* `line` is what follows the directive's name, and ends with its newline. */
void glsl_define_macro(glsl_preprocessor *pp, const glsl_token *line);
void glsl_undefine_macro(glsl_preprocessor *pp, const glsl_token *line);

glsl_tokens glsl_expand_tokens(glsl_preprocessor *pp, const glsl_token *tokens, uint32_t count);

/* Evaluates the expression at `*cursor`, whose macros are already expanded, and moves past it. */
int64_t glsl_evaluate_condition(glsl_compiler *c, const glsl_token **cursor);

/* Reads "path" or <path> at the cursor. */
const char *glsl_read_path(glsl_preprocessor *pp, bool *is_quoted);
/* Finds the string and moves the cursor into it, to come back at its end. */
void glsl_enter_include(glsl_preprocessor *pp, glsl_position at, const char *name, bool is_quoted);

/* `#version` and `#extension`. */
void glsl_set_default_version(glsl_preprocessor *pp);
void glsl_set_version(glsl_preprocessor *pp, const glsl_token *line);
void glsl_set_extension(glsl_preprocessor *pp, const glsl_token *line);

void glsl_expect_line_end(glsl_compiler *c, const glsl_token *token);

static inline bool glsl_token_is_name(const glsl_token *token, const char *text) {
    return token->kind == GLSL_TOKEN_NAME && strcmp(token->name->text, text) == 0;
}
