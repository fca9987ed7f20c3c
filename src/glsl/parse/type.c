/* GLSL 4.60 §4.1.8 and §4.1.9: type specifiers, structures and array sizes. */
#include "glsl/parse/parser.h"

static const glsl_type *named_type(glsl_parser *p) {
    if (glsl_at(p, GLSL_TOKEN_TYPE))
        return p->token.name->word->type;
    if (!glsl_at(p, GLSL_TOKEN_NAME))
        return NULL;
    glsl_name *name = p->token.name;
    if (name->symbol)
        return name->symbol->type;
    return name->word ? NULL : glsl_builtin_structure(p, name);
}

bool glsl_at_type(glsl_parser *p) {
    return named_type(p) || glsl_current_keyword(p) == GLSL_KEYWORD_STRUCT ||
           glsl_current_keyword(p) == GLSL_KEYWORD_UNSIGNED;
}

const glsl_type *glsl_checked_type(glsl_parser *p, const glsl_type *type, glsl_position position) {
    glsl_contents contents = glsl_contents_of(type);
    if (contents.depth > GLSL_MAX_TYPE_DEPTH)
        glsl_error(p->c, position, "arrays and structures may be nested at most %d deep", GLSL_MAX_TYPE_DEPTH);
    if (contents.members > GLSL_MAX_TYPE_MEMBERS)
        glsl_error(p->c, position, "a type may have at most %d members in all", GLSL_MAX_TYPE_MEMBERS);
    if (contents.leaves > GLSL_MAX_TYPE_COMPONENTS)
        glsl_error(p->c, position, "a type may have at most %d components in all", GLSL_MAX_TYPE_COMPONENTS);
    return type;
}

static uint32_t parse_array_size(glsl_parser *p) {
    if (glsl_accept(p, GLSL_TOKEN_RIGHT_BRACKET))
        return 0;
    const glsl_expression *e = glsl_parse_conditional(p);
    if (e->kind == GLSL_EXPRESSION_VARIABLE && e->variable->builtin &&
        strcmp(e->variable->name, "gl_VerticesIn") == 0) {
        /* It is known only at link time, which is when inputs are sized anyway. Locals get the most that it can be. */
        glsl_expect(p, GLSL_TOKEN_RIGHT_BRACKET);
        return p->scope ? glsl_primitive_vertices(IR_TRIANGLES_ADJACENCY) : 0;
    }
    if (e->kind == GLSL_EXPRESSION_SEQUENCE && !p->c->language.es)
        glsl_error(p->c, e->position, "an array's size cannot be a sequence");
    int64_t size = glsl_constant_integer(p, e, "an array's size");
    if (size <= 0)
        glsl_error(p->c, e->position, "an array's size must be positive, not %lld", (long long)size);
    glsl_expect(p, GLSL_TOKEN_RIGHT_BRACKET);
    return (uint32_t)size;
}

const glsl_type *glsl_parse_dimensions(glsl_parser *p, const glsl_type *element) {
    glsl_position position = p->token.position;
    if (!glsl_accept(p, GLSL_TOKEN_LEFT_BRACKET))
        return element;
    glsl_nest(p);
    uint32_t size = parse_array_size(p);
    element = glsl_parse_dimensions(p, element);
    p->nesting--;
    if (element == GLSL_VOID)
        glsl_error(p->c, position, "there are no arrays of void");
    if (glsl_is_array(element) && !glsl_has(p->c, GLSL_GEOMETRY_SHADER4))
        glsl_require(p->c, position, GLSL_ARRAYS_OF_ARRAYS, "arrays of arrays");
    return glsl_checked_type(p, glsl_array_type(p->arena, element, size), position);
}

static void parse_member_line(glsl_parser *p, glsl_member_declarations *members) {
    glsl_qualifier qualifier;
    glsl_parse_qualifier(p, &qualifier);
    if (glsl_current_keyword(p) == GLSL_KEYWORD_STRUCT && glsl_has(p->c, GLSL_V120_OR_ES))
        glsl_error(p->c, p->token.position, "a structure cannot be defined inside a structure or block");
    const glsl_type *base = glsl_parse_type(p);
    if (base == GLSL_VOID)
        glsl_error(p->c, qualifier.position, "a member cannot be void");
    do {
        glsl_token name = glsl_expect_name(p);
        const glsl_type *type = glsl_parse_dimensions(p, base);
        *UTIL_PUSH(p->c->scratch, members) = (glsl_member_declaration){name, type, qualifier};
    } while (glsl_accept(p, GLSL_TOKEN_COMMA));
    glsl_expect(p, GLSL_TOKEN_SEMICOLON);
}

glsl_member_declarations glsl_parse_members(glsl_parser *p) {
    glsl_member_declarations members = {0};
    glsl_nest(p);
    glsl_expect(p, GLSL_TOKEN_LEFT_BRACE);
    do
        parse_member_line(p, &members);
    while (!glsl_accept(p, GLSL_TOKEN_RIGHT_BRACE));
    p->nesting--;

    uint32_t mark = ++p->c->last_mark;
    for (uint32_t i = 0; i < members.count; i++) {
        const glsl_token *name = &members.items[i].name;
        if (name->name->mark == mark)
            glsl_error(p->c, name->position, "there is already a member `%s`", name->name->text);
        name->name->mark = mark;
    }
    return members;
}

static const glsl_type *parse_structure(glsl_parser *p) {
    glsl_token name = p->token;
    bool named = glsl_accept(p, GLSL_TOKEN_NAME);
    glsl_member_declarations declared = glsl_parse_members(p);
    ir_member *members = UTIL_NEW(p->arena, ir_member, declared.count);
    for (uint32_t i = 0; i < declared.count; i++) {
        const glsl_member_declaration *member = &declared.items[i];
        glsl_check_name(p, &member->name);
        glsl_qualifier_set more = glsl_handle_qualifiers(p, &member->qualifier, member->type);
        glsl_allow_only(p, &member->qualifier, GLSL_PRECISION_WORDS | GLSL_QUALIFIER(PRECISE) | more.words, more.slots,
                        "a structure's member");
        if (glsl_contents_of(member->type).unsized)
            glsl_error(p->c, member->name.position, "an array in a structure needs a size");
        if (glsl_contains(member->type, GLSL_KIND(ATOMIC_COUNTER)))
            glsl_error(p->c, member->name.position, "a structure cannot hold an atomic counter");
        members[i] = (ir_member){member->name.name->text, member->type, glsl_resolve_qualifier(&member->qualifier)};
        members[i].qualifiers.precision = glsl_resolve_precision(p, &member->qualifier, member->type);
    }
    const glsl_type *type =
        glsl_record_type(p->arena, IR_KIND_STRUCT, named ? name.name->text : "", members, declared.count);
    if (named)
        glsl_declare(p, &name, GLSL_SYMBOL_TYPE)->type = type;
    return glsl_checked_type(p, type, name.position);
}

const glsl_type *glsl_parse_type(glsl_parser *p) {
    const glsl_type *type = named_type(p);
    if (type) {
        glsl_advance(p);
    } else if (glsl_accept_keyword(p, GLSL_KEYWORD_STRUCT)) {
        type = parse_structure(p);
    } else if (glsl_accept_keyword(p, GLSL_KEYWORD_UNSIGNED) && named_type(p) == GLSL_INT) {
        type = GLSL_UINT;
        glsl_advance(p);
    } else {
        glsl_expected(p, "a type");
    }
    if (glsl_is_subroutine(type) && !p->declares_subroutine)
        glsl_error(p->c, p->token.position, "only a subroutine uniform can be `%s`", type->name);
    if (glsl_at(p, GLSL_TOKEN_LEFT_BRACKET) && !p->c->language.es)
        glsl_require(p->c, p->token.position, GLSL_V120, "array types");
    return glsl_parse_dimensions(p, type);
}
