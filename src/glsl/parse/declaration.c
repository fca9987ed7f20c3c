/* Declarations, from the whole unit down to one variable. */
#include "glsl/builtin/variables.h"
#include "glsl/parse/parser.h"

/* GLSL 4.60 §4.1.9: an array with no size may be declared again with one. NULL if this is not that. */
static glsl_variable *resize_array(glsl_parser *p, const glsl_token *name, const glsl_type *type,
                                   glsl_storage storage) {
    const glsl_symbol *symbol = name->name->symbol;
    if (!symbol || symbol->kind != GLSL_SYMBOL_VARIABLE || symbol->scope != p->scope || !glsl_is_array(type) ||
        p->c->language.es)
        return NULL;
    glsl_variable *earlier = symbol->variable;
    bool open = earlier->per_vertex ? earlier->vertex_count == 0 : glsl_is_unsized(earlier->type);
    if (!open || earlier->storage != storage ||
        !glsl_same_type(earlier->per_vertex ? earlier->type : earlier->type->element, type->element))
        return NULL;
    uint32_t used = earlier->per_vertex ? earlier->usage.vertices : earlier->usage.length;
    if (type->length && used > type->length)
        glsl_error(p->c, name->position, "`%s` is already indexed at %u", earlier->name, used - 1);
    earlier->type = type;
    if (earlier->per_vertex)
        glsl_split_vertex_array(p, earlier);
    return earlier;
}

static void check_initializer(glsl_parser *p, const glsl_qualifier *q, glsl_storage storage,
                              const glsl_expression *value) {
    bool is_const = q->words & GLSL_QUALIFIER(CONST);
    if (storage == GLSL_STORAGE_UNIFORM)
        glsl_require(p->c, value->position, GLSL_UNIFORM_INITIALIZERS, "initializers for uniforms");
    else if (storage != GLSL_STORAGE_LOCAL && storage != GLSL_STORAGE_GLOBAL)
        glsl_error(p->c, value->position, "a variable of this kind cannot have an initializer");
    uint32_t refused_kinds =
        storage == GLSL_STORAGE_UNIFORM ? GLSL_OPAQUE_KINDS : glsl_uniform_only_kinds(&p->c->language);
    if (glsl_contains(value->type, refused_kinds) || q->words & GLSL_QUALIFIER(SUBROUTINE))
        glsl_error(p->c, value->position, "%s cannot have an initializer", glsl_spell(p, value->type));
    if (glsl_is_array(value->type))
        glsl_require(p->c, value->position, GLSL_V120, "initializers for arrays");
    bool must_be_constant = storage == GLSL_STORAGE_LOCAL ? is_const && !glsl_has(p->c, GLSL_PACK_420)
                                                          : is_const || storage == GLSL_STORAGE_UNIFORM ||
                                                                !glsl_has(p->c, GLSL_VARIABLE_INITIALIZERS);
    if (must_be_constant && !value->is_constant)
        glsl_error(p->c, value->position, "this initializer must be a constant expression");
}

static void check_size_is_known(glsl_parser *p, const glsl_variable *variable) {
    const glsl_type *type = variable->type;
    bool inner_unsized = glsl_is_array(type) && glsl_contents_of(type->element).unsized;
    if (inner_unsized || (glsl_is_unsized(type) && (p->c->language.es || variable->storage == GLSL_STORAGE_SHARED)))
        glsl_error(p->c, variable->position, "the array `%s` needs a size", variable->name);
}

static void initialize(glsl_parser *p, glsl_variable *variable, glsl_expression *value,
                       glsl_statement_list *statements) {
    if (value && value->is_constant && variable->read_only && variable->storage != GLSL_STORAGE_UNIFORM) {
        variable->constant = variable->initial_value = glsl_constant_value(p, value);
        if (variable->storage != GLSL_STORAGE_LOCAL || !glsl_contains(variable->type, GLSL_KIND(ARRAY)))
            return;
    }
    if (variable->storage == GLSL_STORAGE_LOCAL) {
        glsl_statement *statement = glsl_add_statement(p, statements, GLSL_STATEMENT_DECLARATION);
        statement->variable = variable;
        statement->expression = value;
    } else if (value) {
        variable->initializer = value;
        variable->initial_value = value->is_constant ? glsl_constant_value(p, value) : NULL;
    }
}

glsl_variable *glsl_parse_declarator(glsl_parser *p, const glsl_qualifier *q, const glsl_type *base,
                                     const glsl_token *name, glsl_statement_list *statements) {
    const glsl_type *type = glsl_parse_dimensions(p, base);
    glsl_storage storage = glsl_storage_of(p, q);
    if (type == GLSL_VOID)
        glsl_error(p->c, name->position, "the variable `%s` cannot be void", name->name->text);
    glsl_variable *variable = p->scope == 0 ? glsl_builtin_named(p, name) : NULL;
    if (variable) {
        glsl_redeclare_builtin(p, variable, q, type, name->position);
        return variable;
    }

    glsl_expression *value = NULL;
    if (glsl_accept(p, GLSL_TOKEN_ASSIGN)) {
        value = glsl_parse_initializer(p, type);
        type = value->type;
        check_initializer(p, q, storage, value);
    } else if (q->words & GLSL_QUALIFIER(CONST)) {
        glsl_error(p->c, name->position, "the constant `%s` needs an initializer", name->name->text);
    }
    variable = resize_array(p, name, type, storage);
    if (!variable) {
        variable = glsl_new_variable(p, name->name->text, type, storage);
        variable->position = name->position;
        glsl_symbol *symbol = glsl_declare(p, name, GLSL_SYMBOL_VARIABLE);
        symbol->variable = variable;
        glsl_qualify_variable(p, q, variable);
        check_size_is_known(p, variable);
        if (q->words & GLSL_QUALIFIER(BINDABLE))
            glsl_wrap_bindable(p, variable, symbol);
    }
    initialize(p, variable, value, statements);
    return variable;
}

/* `invariant name;` and `precise name;` */
static void requalify(glsl_parser *p, const glsl_qualifier *q) {
    glsl_allow_only(p, q, GLSL_QUALIFIER(INVARIANT) | GLSL_QUALIFIER(PRECISE), 0,
                    "a variable that is already declared");
    do {
        glsl_token name = glsl_expect_name(p);
        const glsl_symbol *symbol = glsl_lookup_variable(p, name.name);
        glsl_variable *variable = symbol ? symbol->variable : glsl_builtin_named(p, &name);
        if (!variable)
            glsl_error(p->c, name.position, "`%s` is not a declared variable", name.name->text);
        if (variable->usage.named || (p->scope && (!symbol || symbol->scope != p->scope)))
            glsl_error(p->c, name.position, "`%s` must be qualified in its own scope, before it is used",
                       name.name->text);
        if (!(q->words & GLSL_QUALIFIER(INVARIANT)))
            continue;
        bool is_input =
            variable->storage == GLSL_STORAGE_SYSTEM && p->c->stage == IR_STAGE_FRAGMENT && variable->type != GLSL_BOOL;
        if (!(glsl_varying_words(p, is_input ? GLSL_STORAGE_INPUT : variable->storage) & GLSL_QUALIFIER(INVARIANT)))
            glsl_error(p->c, name.position, "`%s` does not pass between stages, so it cannot be invariant",
                       name.name->text);
        variable->qualifiers.invariant = true;
    } while (glsl_accept(p, GLSL_TOKEN_COMMA));
    glsl_expect(p, GLSL_TOKEN_SEMICOLON);
}

/* A type with no variable: a structure's definition, or the next offset of an atomic counter binding. */
static void declare_nothing(glsl_parser *p, const glsl_qualifier *q, const glsl_type *type) {
    if (type->kind == IR_KIND_ATOMIC_COUNTER && glsl_layout_has(&q->layout, GLSL_SLOT_OFFSET)) {
        glsl_check_binding(p, q, type, "gl_MaxAtomicCounterBindings");
        p->atomic_offsets[glsl_layout_get(&q->layout, GLSL_SLOT_BINDING, 0) % GLSL_MAX_ATOMIC_BINDINGS] =
            (uint32_t)q->layout.values[GLSL_SLOT_OFFSET];
    }
    if (glsl_is_unsized(type) && p->c->language.es)
        glsl_error(p->c, q->position, "this array needs a size");
    if (q->words & GLSL_PRECISION_WORDS)
        glsl_resolve_precision(p, q, type);
}

/* Declarations that have qualifiers but no type. */
static bool parse_untyped_declaration(glsl_parser *p, const glsl_qualifier *q) {
    if (glsl_at(p, GLSL_TOKEN_NAME) && glsl_peek(p)->kind == GLSL_TOKEN_LEFT_BRACE) {
        glsl_parse_block(p, q);
    } else if (glsl_at(p, GLSL_TOKEN_NAME) && !glsl_at_type(p) && glsl_peek(p)->kind != GLSL_TOKEN_NAME) {
        requalify(p, q);
    } else if (p->scope == 0 && glsl_accept(p, GLSL_TOKEN_SEMICOLON)) {
        glsl_declare_stage_layout(p, q);
    } else {
        return false;
    }
    return true;
}

bool glsl_parse_declaration(glsl_parser *p, glsl_statement_list *statements) {
    if (glsl_accept_keyword(p, GLSL_KEYWORD_PRECISION)) {
        glsl_parse_default_precision(p);
        return true;
    }
    glsl_qualifier q;
    glsl_parse_qualifier(p, &q);
    if (q.words && parse_untyped_declaration(p, &q))
        return true;
    bool may_be_expression = !q.words && p->scope && glsl_current_keyword(p) != GLSL_KEYWORD_STRUCT;
    if (may_be_expression && !glsl_at_type(p))
        return false;
    uint64_t subroutine_uniform = GLSL_QUALIFIER(SUBROUTINE) | GLSL_QUALIFIER(UNIFORM);
    p->declares_subroutine = (q.words & subroutine_uniform) == subroutine_uniform;
    const glsl_type *type = glsl_parse_type(p);
    p->declares_subroutine = false;
    if (may_be_expression && glsl_at(p, GLSL_TOKEN_LEFT_PAREN)) {
        p->pending_type = type;
        return false;
    }
    if (glsl_accept(p, GLSL_TOKEN_SEMICOLON)) {
        declare_nothing(p, &q, type);
        return true;
    }

    glsl_token name = glsl_expect_name(p);
    if (glsl_at(p, GLSL_TOKEN_LEFT_PAREN)) {
        glsl_parse_function(p, &q, type, &name);
        return true;
    }
    glsl_parse_declarator(p, &q, type, &name, statements);
    while (glsl_accept(p, GLSL_TOKEN_COMMA)) {
        name = glsl_expect_name(p);
        glsl_parse_declarator(p, &q, type, &name, statements);
    }
    glsl_expect(p, GLSL_TOKEN_SEMICOLON);
    return true;
}

static const glsl_variable *assigned_global(const glsl_parser *p, const char *name) {
    for (uint32_t i = 0; i < p->builtins.count; i++)
        if (p->builtins.items[i]->usage.assigned && strcmp(p->builtins.items[i]->name, name) == 0)
            return p->builtins.items[i];
    return NULL;
}

/* GLSL 1.30 §7.2: a fragment shader writes its colours in one of three ways. */
static void check_fragment_outputs(glsl_parser *p) {
    const glsl_variable *color = assigned_global(p, "gl_FragColor"), *data = assigned_global(p, "gl_FragData");
    if (color && data)
        glsl_error(p->c, data->position, "a shader cannot write both gl_FragColor and gl_FragData");
    for (uint32_t i = 0; (color || data) && i < p->unit->globals.count; i++) {
        const glsl_variable *output = p->unit->globals.items[i];
        if (output->storage == GLSL_STORAGE_OUTPUT && output->usage.assigned && !output->builtin)
            glsl_error(p->c, output->position, "a shader cannot write both `%s` and %s", output->name,
                       (color ? color : data)->name);
    }
}

static void check_early_tests(glsl_parser *p) {
    const glsl_variable *depth = assigned_global(p, "gl_FragDepth");
    if (depth && p->c->language.es && glsl_layout_has(&p->unit->layout, GLSL_SLOT_EARLY_FRAGMENT_TESTS))
        glsl_error(p->c, depth->position, "a shader with early fragment tests cannot write gl_FragDepth");
}

static void check_stage_exists(glsl_compiler *c) {
    if (c->stage == IR_STAGE_COMPUTE)
        glsl_require(c, 0, GLSL_COMPUTE, "compute shaders");
    if (c->language.es && c->stage == IR_STAGE_GEOMETRY)
        glsl_require(c, 0, GLSL_GEOMETRY, "geometry shaders");
    if (c->language.es && (c->stage == IR_STAGE_TESS_CONTROL || c->stage == IR_STAGE_TESS_EVALUATION))
        glsl_require(c, 0, GLSL_TESSELLATION, "tessellation shaders");
}

void glsl_parse_unit(glsl_compiler *c, glsl_unit *unit) {
    glsl_parser *p = UTIL_NEW(c->scratch, glsl_parser, 1);
    p->c = c;
    p->arena = c->arena;
    p->unit = unit;
    for (uint32_t i = 0; i < UTIL_COUNT(unit->xfb_strides); i++)
        unit->xfb_strides[i] = IR_UNSET;
    glsl_preprocessor_start(&p->preprocessor, c);
    glsl_advance(p);
    while (!glsl_at(p, GLSL_TOKEN_END))
        if (!glsl_accept(p, GLSL_TOKEN_SEMICOLON))
            glsl_parse_declaration(p, NULL);

    if (c->stage == IR_STAGE_FRAGMENT)
        check_fragment_outputs(p);
    check_early_tests(p);
    check_stage_exists(c);
    unit->stage = c->stage;
    unit->language = c->language;
    unit->all_invariant = c->all_invariant;
}
