/* GLSL 4.60 §4.2. Each name points at its innermost declaration, so looking one up is a load. */
#include "glsl/parse/parser.h"

enum { MAX_ES_NAME_BYTES = 1024 };

void glsl_open_scope(glsl_parser *p) {
    p->scope++;
}

void glsl_close_scope(glsl_parser *p) {
    for (; p->newest_symbol && p->newest_symbol->scope == p->scope; p->newest_symbol = p->newest_symbol->previous)
        p->newest_symbol->name->symbol = p->newest_symbol->shadowed;
    p->scope--;
}

glsl_symbol *glsl_push_symbol(glsl_parser *p, glsl_name *name, glsl_symbol_kind kind) {
    glsl_symbol *symbol = UTIL_NEW(p->c->scratch, glsl_symbol, 1);
    *symbol = (glsl_symbol){kind, name, p->scope, name->symbol, p->newest_symbol};
    return name->symbol = p->newest_symbol = symbol;
}

/* GLSL 1.10 keeps functions and variables apart; later, either hides the other. */
static glsl_symbol *lookup_skipping(const glsl_parser *p, const glsl_name *name, glsl_symbol_kind other) {
    glsl_symbol *symbol = name->symbol;
    while (symbol && symbol->kind == other && !glsl_has(p->c, GLSL_V120_OR_ES))
        symbol = symbol->shadowed;
    return symbol;
}

glsl_symbol *glsl_lookup_function(const glsl_parser *p, const glsl_name *name) {
    return lookup_skipping(p, name, GLSL_SYMBOL_VARIABLE);
}

glsl_symbol *glsl_lookup_variable(const glsl_parser *p, const glsl_name *name) {
    return lookup_skipping(p, name, GLSL_SYMBOL_FUNCTION);
}

void glsl_check_name(glsl_parser *p, const glsl_token *name) {
    if (strncmp(name->name->text, "gl_", 3) == 0)
        glsl_error(p->c, name->position, "`%s` cannot be declared: names that begin with `gl_` are reserved",
                   name->name->text);
    if (name->name->length > MAX_ES_NAME_BYTES && glsl_has(p->c, GLSL_ES300))
        glsl_error(p->c, name->position, "a name in GLSL ES has at most %d characters", MAX_ES_NAME_BYTES);
}

glsl_symbol *glsl_declare(glsl_parser *p, const glsl_token *name, glsl_symbol_kind kind) {
    glsl_check_name(p, name);
    const glsl_symbol *earlier = name->name->symbol;
    if (kind == GLSL_SYMBOL_FUNCTION)
        earlier = glsl_lookup_function(p, name->name);
    else if (kind == GLSL_SYMBOL_VARIABLE)
        earlier = glsl_lookup_variable(p, name->name);
    if (earlier && earlier->scope == p->scope)
        glsl_error(p->c, name->position, "`%s` is already declared in this scope", name->name->text);
    return glsl_push_symbol(p, name->name, kind);
}

glsl_variable *glsl_new_variable(glsl_parser *p, const char *name, const glsl_type *type, glsl_storage storage) {
    glsl_variable *variable = UTIL_NEW(p->arena, glsl_variable, 1);
    variable->name = name;
    variable->type = type;
    variable->storage = storage;
    variable->qualifiers = glsl_no_qualifiers;
    variable->position = p->token.position;
    variable->read_only =
        storage == GLSL_STORAGE_INPUT || storage == GLSL_STORAGE_UNIFORM || storage == GLSL_STORAGE_SYSTEM;
    if (storage == GLSL_STORAGE_LOCAL) {
        variable->index = p->function->local_count++;
    } else {
        variable->index = p->unit->globals.count;
        *UTIL_PUSH(p->arena, &p->unit->globals) = variable;
    }
    return variable;
}
