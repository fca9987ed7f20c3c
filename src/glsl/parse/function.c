/* GLSL 4.60 §6.1: prototypes and definitions. */
#include "glsl/builtin/functions.h"
#include "glsl/parse/parser.h"

typedef struct {
    UTIL_VECTOR(glsl_parameter) parameters;
    UTIL_VECTOR(glsl_token) names; /* of kind NAME where the parameter has one */
} parameter_list;

static glsl_parameter qualify_parameter(glsl_parser *p, const glsl_qualifier *q, const glsl_type *type) {
    uint64_t words = GLSL_QUALIFIER(CONST) | GLSL_QUALIFIER(IN) | GLSL_QUALIFIER(OUT) | GLSL_QUALIFIER(INOUT) |
                     GLSL_QUALIFIER(PRECISE) | GLSL_PRECISION_WORDS;
    glsl_allow_only(p, q, words | (glsl_contains(type, GLSL_KIND(IMAGE)) ? GLSL_MEMORY_WORDS : 0),
                    glsl_handle_qualifiers(p, q, type).slots, "this parameter");
    glsl_resolve_precision(p, q, type);
    uint64_t direction = q->words & (GLSL_QUALIFIER(IN) | GLSL_QUALIFIER(OUT) | GLSL_QUALIFIER(INOUT));
    glsl_parameter parameter = {type, .in = direction != GLSL_QUALIFIER(OUT), .out = direction & ~GLSL_QUALIFIER(IN),
                                .constant = q->words & GLSL_QUALIFIER(CONST),
                                .memory = q->words & GLSL_MEMORY_WORDS ? glsl_resolve_qualifier(q).memory : 0};
    if (direction && !util_is_pow2(direction))
        glsl_error(p->c, q->position, "a parameter is one of `in`, `out` and `inout`");
    if (parameter.out && (parameter.constant || glsl_contains(type, glsl_uniform_only_kinds(&p->c->language))))
        glsl_error(p->c, q->position, "a constant or opaque parameter cannot be `out` or `inout`");
    if (parameter.out && glsl_is_array(type))
        glsl_require(p->c, q->position, GLSL_V120_OR_ES, "arrays as `out` parameters");
    if (type == GLSL_VOID || glsl_contents_of(type).unsized)
        glsl_error(p->c, q->position, "a parameter cannot be %s", glsl_spell(p, type));
    return parameter;
}

static parameter_list parse_parameters(glsl_parser *p) {
    parameter_list list = {0};
    glsl_expect(p, GLSL_TOKEN_LEFT_PAREN);
    if (glsl_at(p, GLSL_TOKEN_TYPE) && p->token.name->word->type == GLSL_VOID &&
        glsl_peek(p)->kind == GLSL_TOKEN_RIGHT_PAREN)
        glsl_advance(p);
    while (!glsl_accept(p, GLSL_TOKEN_RIGHT_PAREN)) {
        if (list.parameters.count)
            glsl_expect(p, GLSL_TOKEN_COMMA);
        glsl_qualifier q;
        glsl_parse_qualifier(p, &q);
        const glsl_type *type = glsl_parse_type(p);
        *UTIL_PUSH(p->c->scratch, &list.names) = p->token;
        if (glsl_accept(p, GLSL_TOKEN_NAME))
            type = glsl_parse_dimensions(p, type);
        *UTIL_PUSH(p->arena, &list.parameters) = qualify_parameter(p, &q, type);
    }
    return list;
}

bool glsl_same_parameter_types(const glsl_signature *a, const glsl_signature *b) {
    bool same = a->count == b->count;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = glsl_same_type(a->parameters[i].type, b->parameters[i].type);
    return same;
}

void glsl_check_agreement(glsl_parser *p, const glsl_token *name, const glsl_signature *earlier,
                          const glsl_signature *now) {
    if (!glsl_same_type(earlier->result, now->result))
        glsl_error(p->c, name->position, "`%s` was declared to return %s", name->name->text,
                   glsl_spell(p, earlier->result));
    if (earlier->precision != now->precision)
        glsl_error(p->c, name->position, "`%s` was declared with another precision", name->name->text);
    for (uint32_t i = 0; i < now->count; i++) {
        const glsl_parameter *a = &earlier->parameters[i], *b = &now->parameters[i];
        if (a->in != b->in || a->out != b->out || a->constant != b->constant || a->memory != b->memory)
            glsl_error(p->c, name->position, "parameter %u of `%s` was declared with other qualifiers", i + 1,
                       name->name->text);
    }
}

static glsl_function *declare_function(glsl_parser *p, const glsl_token *name, const glsl_signature *signature) {
    glsl_symbol *symbol = glsl_lookup_function(p, name->name);
    if (!symbol || symbol->kind != GLSL_SYMBOL_FUNCTION)
        symbol = glsl_declare(p, name, GLSL_SYMBOL_FUNCTION);
    uint32_t overload_count = 0;
    for (glsl_function *earlier = symbol->overloads; earlier; earlier = earlier->next_overload, overload_count++) {
        if (glsl_same_parameter_types(&earlier->signature, signature)) {
            glsl_check_agreement(p, name, &earlier->signature, signature);
            return earlier;
        }
    }
    if (overload_count == GLSL_MAX_OVERLOADS)
        glsl_error(p->c, name->position, "a function may have at most %d overloads", GLSL_MAX_OVERLOADS);
    glsl_function *function = UTIL_NEW(p->arena, glsl_function, 1);
    *function =
        (glsl_function){name->name->text, *signature, p->unit->functions.count, .next_overload = symbol->overloads};
    *UTIL_PUSH(p->arena, &p->unit->functions) = function;
    return symbol->overloads = function;
}

static void check_prototype(glsl_parser *p, const glsl_qualifier *q, const glsl_token *name,
                            const glsl_signature *signature) {
    const glsl_type *result = signature->result;
    glsl_allow_only(p, q, GLSL_PRECISION_WORDS | GLSL_QUALIFIER(PRECISE) | GLSL_QUALIFIER(SUBROUTINE),
                    q->subroutine_type_count ? GLSL_SLOT(INDEX) : 0, "a function");
    if (glsl_contains(result, glsl_uniform_only_kinds(&p->c->language)) || glsl_contents_of(result).unsized)
        glsl_error(p->c, name->position, "a function cannot return %s", glsl_spell(p, result));
    if (glsl_is_array(result) || (p->c->language.es && glsl_contains(result, GLSL_KIND(ARRAY))))
        glsl_require(p->c, name->position, GLSL_V120, "functions that return arrays");
    if (p->scope && (glsl_has(p->c, GLSL_V120_OR_ES) || glsl_at(p, GLSL_TOKEN_LEFT_BRACE)))
        glsl_error(p->c, name->position, "a function cannot be declared inside another");
    if (glsl_token_is_name(name, "main") && (result != GLSL_VOID || signature->count))
        glsl_error(p->c, name->position, "`main` takes no parameters and returns void");
    if (glsl_has(p->c, GLSL_ES300) && glsl_names_builtin_function(p, name->name))
        glsl_error(p->c, name->position, "the built-in function `%s` cannot be redefined or overloaded",
                   name->name->text);
    if (glsl_has(p->c, GLSL_ES100) && glsl_repeats_builtin_function(p, name->name, signature))
        glsl_error(p->c, name->position, "the built-in function `%s` can be overloaded, but not redefined",
                   name->name->text);
}

static void define_function(glsl_parser *p, glsl_function *function, const parameter_list *list) {
    p->function = function;
    function->defined = true;
    function->parameters = UTIL_NEW(p->arena, glsl_variable *, list->parameters.count);
    glsl_open_scope(p);
    for (uint32_t i = 0; i < list->parameters.count; i++) {
        const glsl_parameter *parameter = &list->parameters.items[i];
        const glsl_token *name = &list->names.items[i];
        if (name->kind != GLSL_TOKEN_NAME)
            glsl_error(p->c, name->position, "a parameter in a definition needs a name");
        glsl_variable *variable = glsl_new_variable(p, name->name->text, parameter->type, GLSL_STORAGE_LOCAL);
        variable->read_only = parameter->constant;
        variable->qualifiers.memory = parameter->memory;
        variable->qualifiers.bindless = glsl_has(p->c, GLSL_BINDLESS);
        function->parameters[i] = variable;
        glsl_declare(p, name, GLSL_SYMBOL_VARIABLE)->variable = variable;
    }
    /* GLSL ES 1.00 alone gives the body a scope within that of the parameters. */
    if (glsl_has(p->c, GLSL_ES100))
        glsl_open_scope(p);
    function->body = glsl_parse_function_body(p);
    while (p->scope)
        glsl_close_scope(p);
    p->function = NULL;
}

void glsl_parse_function(glsl_parser *p, const glsl_qualifier *q, const glsl_type *result, const glsl_token *name) {
    parameter_list list = parse_parameters(p);
    glsl_signature signature = {result, list.parameters.count, list.parameters.items,
                                glsl_resolve_precision(p, q, result)};
    check_prototype(p, q, name, &signature);
    if (q->words & GLSL_QUALIFIER(SUBROUTINE) && !q->subroutine_type_count) {
        glsl_declare_subroutine_type(p, name, &signature);
        return;
    }
    glsl_function *function = declare_function(p, name, &signature);
    if (q->subroutine_type_count)
        glsl_associate_subroutine(p, q, name, function);
    if (glsl_at(p, GLSL_TOKEN_SEMICOLON) && function->prototyped && glsl_has(p->c, GLSL_ES100))
        glsl_error(p->c, name->position, "`%s` is already declared with these parameters", function->name);
    function->prototyped |= glsl_at(p, GLSL_TOKEN_SEMICOLON);
    if (glsl_accept(p, GLSL_TOKEN_SEMICOLON))
        return;
    if (function->defined)
        glsl_error(p->c, name->position, "`%s` is already defined with these parameters", function->name);
    define_function(p, function, &list);
}
