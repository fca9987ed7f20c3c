/* glsl/parse/parser.h: recursive descent over GLSL 4.60 §9, checking each construct as it is read.
 * The files of this folder share what is declared here; it is grouped by the file that defines it. */
#pragma once

#include "glsl/ast.h"
#include "glsl/lex/preprocessor.h"

enum {
    GLSL_MAX_TOKENS = 1 << 21,        /* once macros are expanded */
    GLSL_MAX_NESTING = 1024,          /* of brackets and statements */
    GLSL_MAX_EXPRESSION_DEPTH = 2048, /* a chain such as a + b + c is as deep as it is long */
    GLSL_MAX_OVERLOADS = 1024,
    GLSL_MAX_ATOMIC_BINDINGS = 64,
    GLSL_MAX_COUNTERS = 8192,
};

typedef enum {
    GLSL_SYMBOL_VARIABLE,
    GLSL_SYMBOL_MEMBER,
    GLSL_SYMBOL_TYPE,
    GLSL_SYMBOL_FUNCTION,
    GLSL_SYMBOL_BLOCK,
    GLSL_SYMBOL_PRECISION,
} glsl_symbol_kind;

struct glsl_symbol {
    glsl_symbol_kind kind;
    glsl_name *name;
    uint32_t scope;
    glsl_symbol *shadowed, *previous;
    glsl_variable *variable; /* for a member, its block, which has no instance name */
    uint32_t member;
    uint8_t precision; /* the default for the type that `name` spells */
    const glsl_type *type;
    glsl_function *overloads;
};

#define GLSL_QUALIFIER(name) (UINT64_C(1) << GLSL_KEYWORD_##name)
#define GLSL_INTERPOLATION_WORDS (GLSL_QUALIFIER(SMOOTH) | GLSL_QUALIFIER(FLAT) | GLSL_QUALIFIER(NOPERSPECTIVE))
#define GLSL_AUXILIARY_WORDS (GLSL_QUALIFIER(CENTROID) | GLSL_QUALIFIER(SAMPLE) | GLSL_QUALIFIER(PATCH))
#define GLSL_PER_PRIMITIVE_WORDS (GLSL_QUALIFIER(PER_PRIMITIVE_NV) | GLSL_QUALIFIER(PER_PRIMITIVE_EXT))
#define GLSL_PER_VERTEX_WORDS (GLSL_QUALIFIER(PER_VERTEX_NV) | GLSL_QUALIFIER(PER_VERTEX_EXT))
#define GLSL_UNINTERPOLATED_WORDS (GLSL_QUALIFIER(FLAT) | GLSL_PER_PRIMITIVE_WORDS | GLSL_PER_VERTEX_WORDS)
#define GLSL_PRECISION_WORDS (GLSL_QUALIFIER(LOWP) | GLSL_QUALIFIER(MEDIUMP) | GLSL_QUALIFIER(HIGHP))
#define GLSL_MEMORY_WORDS \
    (GLSL_QUALIFIER(COHERENT) | GLSL_QUALIFIER(VOLATILE) | GLSL_QUALIFIER(RESTRICT) | GLSL_QUALIFIER(READONLY) | \
     GLSL_QUALIFIER(WRITEONLY))
#define GLSL_STORAGE_WORDS \
    (GLSL_QUALIFIER(CONST) | GLSL_QUALIFIER(IN) | GLSL_QUALIFIER(OUT) | GLSL_QUALIFIER(INOUT) | \
     GLSL_QUALIFIER(ATTRIBUTE) | GLSL_QUALIFIER(VARYING) | GLSL_QUALIFIER(UNIFORM) | GLSL_QUALIFIER(BUFFER) | \
     GLSL_QUALIFIER(SHARED) | GLSL_QUALIFIER(TASK_PAYLOAD))

/* What a declaration writes before its type. */
typedef struct {
    uint64_t words; /* a bit for each glsl_keyword */
    glsl_position position;
    glsl_layout layout;
    const char *const *subroutine_types;
    uint32_t subroutine_type_count;
} glsl_qualifier;

typedef struct {
    glsl_statement *first, *last;
} glsl_statement_list;

typedef struct {
    glsl_compiler *c;
    util_arena *arena;
    glsl_unit *unit;
    glsl_preprocessor preprocessor;
    glsl_token token, lookahead;
    bool has_lookahead;
    bool declares_subroutine;      /* while the type of a `subroutine uniform` is read */
    const glsl_type *pending_type; /* read as if it began a declaration, but it begins a constructor */
    uint32_t nesting, token_count;

    glsl_symbol *newest_symbol;
    uint32_t scope; /* 0 is global */
    UTIL_VECTOR(glsl_variable *) builtins;
    UTIL_VECTOR(glsl_variable *) blocks;
    UTIL_VECTOR(const glsl_variable *) counters;

    glsl_function *function;
    glsl_statement *loop;
    uint32_t breakable_depth, branch_depth, return_count;
    uint32_t interlock_calls;

    glsl_layout uniform_defaults, buffer_defaults, output_defaults;
    uint32_t first_vertex_counts[2]; /* by glsl_direction: the size that arrays over vertices have declared */
    uint32_t atomic_offsets[GLSL_MAX_ATOMIC_BINDINGS]; /* where the next counter of each binding goes */
    ir_builder *folder;                                /* evaluates constant expressions */
    uint32_t folding_steps;
} glsl_parser;

void glsl_parse_unit(glsl_compiler *c, glsl_unit *unit);

/* tokens.c */
void glsl_advance(glsl_parser *p);
const glsl_token *glsl_peek(glsl_parser *p);
_Noreturn void glsl_expected(glsl_parser *p, const char *what);
void glsl_expect(glsl_parser *p, glsl_token_kind kind);
glsl_token glsl_expect_name(glsl_parser *p);
void glsl_nest(glsl_parser *p); /* the caller lowers `nesting` again */

static inline bool glsl_at(const glsl_parser *p, glsl_token_kind kind) {
    return p->token.kind == kind;
}

static inline glsl_keyword glsl_current_keyword(const glsl_parser *p) {
    return glsl_at(p, GLSL_TOKEN_KEYWORD) ? p->token.name->word->keyword : GLSL_NOT_A_KEYWORD;
}

static inline bool glsl_accept(glsl_parser *p, glsl_token_kind kind) {
    bool found = glsl_at(p, kind);
    if (found)
        glsl_advance(p);
    return found;
}

static inline bool glsl_accept_keyword(glsl_parser *p, glsl_keyword keyword) {
    return glsl_current_keyword(p) == keyword && glsl_accept(p, GLSL_TOKEN_KEYWORD);
}

static inline const char *glsl_spell(const glsl_parser *p, const glsl_type *type) {
    return glsl_type_name(p->c->scratch, type);
}

/* scope.c */
void glsl_open_scope(glsl_parser *p);
void glsl_close_scope(glsl_parser *p);
glsl_symbol *glsl_push_symbol(glsl_parser *p, glsl_name *name, glsl_symbol_kind kind);
glsl_symbol *glsl_declare(glsl_parser *p, const glsl_token *name, glsl_symbol_kind kind); /* checks the name first */
void glsl_check_name(glsl_parser *p, const glsl_token *name);
glsl_symbol *glsl_lookup_function(const glsl_parser *p, const glsl_name *name); /* or what hides it */
glsl_symbol *glsl_lookup_variable(const glsl_parser *p, const glsl_name *name); /* likewise */
glsl_variable *glsl_new_variable(glsl_parser *p, const char *name, const glsl_type *type, glsl_storage storage);

/* expression.c */
glsl_expression *glsl_parse_expression(glsl_parser *p);
glsl_expression *glsl_parse_assignment(glsl_parser *p);
glsl_expression *glsl_parse_conditional(glsl_parser *p);
glsl_expression *glsl_parse_initializer(glsl_parser *p, const glsl_type *type); /* gives an unsized type its size */

/* operator.c */
glsl_expression *glsl_new_expression(glsl_parser *p, glsl_expression_kind kind, const glsl_type *type,
                                     glsl_position position, uint32_t count, glsl_expression *const *operands);
glsl_expression *glsl_make_literal(glsl_parser *p, const glsl_type *type, uint64_t bits, glsl_position position);
glsl_expression *glsl_make_unary(glsl_parser *p, const glsl_token *op, glsl_expression *operand);
glsl_expression *glsl_make_increment(glsl_parser *p, const glsl_token *op, glsl_expression *target, bool postfix);
glsl_expression *glsl_make_binary(glsl_parser *p, const glsl_token *op, glsl_expression *left, glsl_expression *right);
glsl_expression *glsl_make_assignment(glsl_parser *p, const glsl_token *op, glsl_expression *target,
                                      glsl_expression *value);
glsl_expression *glsl_make_conditional(glsl_parser *p, glsl_expression *condition, glsl_expression *if_true,
                                       glsl_expression *if_false);
glsl_expression *glsl_coerce(glsl_parser *p, glsl_expression *e, const glsl_type *type, const char *purpose);
const uint64_t *glsl_constant_value(glsl_parser *p, const glsl_expression *e);
int64_t glsl_constant_integer(glsl_parser *p, const glsl_expression *e, const char *purpose);

/* access.c */
glsl_expression *glsl_make_variable(glsl_parser *p, glsl_variable *variable, glsl_position position);
glsl_expression *glsl_make_name(glsl_parser *p, const glsl_token *name);
glsl_expression *glsl_make_index(glsl_parser *p, glsl_expression *base, glsl_expression *index);
glsl_expression *glsl_make_field(glsl_parser *p, glsl_expression *base, const glsl_token *name);
glsl_expression *glsl_make_length(glsl_parser *p, glsl_expression *base, glsl_position position);
uint8_t glsl_memory_qualifiers_of(const glsl_expression *e);
void glsl_check_readable(glsl_parser *p, const glsl_expression *e);
void glsl_mark_assigned(glsl_parser *p, const glsl_expression *target);

/* construct.c and call.c */
typedef UTIL_VECTOR(glsl_expression *) glsl_arguments;
glsl_expression *glsl_make_constructor(glsl_parser *p, const glsl_type *type, glsl_position position,
                                       glsl_arguments arguments);
glsl_expression *glsl_parse_print(glsl_parser *p, glsl_position position); /* after the name debugPrintfEXT */
glsl_expression *glsl_make_call(glsl_parser *p, const glsl_token *name, glsl_arguments arguments);
glsl_expression *glsl_make_subroutine_call(glsl_parser *p, glsl_expression *uniform, glsl_arguments arguments);
bool glsl_repeats_builtin_function(glsl_parser *p, const glsl_name *name, const glsl_signature *signature);
bool glsl_names_builtin_function(const glsl_parser *p, const glsl_name *name);

/* qualifier.c */
bool glsl_at_qualifier(const glsl_parser *p);
void glsl_parse_qualifier(glsl_parser *p, glsl_qualifier *q);
void glsl_allow_only(glsl_parser *p, const glsl_qualifier *q, uint64_t words, uint64_t slots, const char *subject);
ir_qualifiers glsl_resolve_qualifier(const glsl_qualifier *q);
uint8_t glsl_resolve_precision(glsl_parser *p, const glsl_qualifier *q, const glsl_type *type);
void glsl_parse_default_precision(glsl_parser *p);
extern const ir_qualifiers glsl_no_qualifiers;

/* type.c */
bool glsl_at_type(glsl_parser *p);
const glsl_type *glsl_parse_type(glsl_parser *p);
const glsl_type *glsl_parse_dimensions(glsl_parser *p, const glsl_type *element);
const glsl_type *glsl_checked_type(glsl_parser *p, const glsl_type *type, glsl_position position);

typedef struct {
    glsl_token name;
    const glsl_type *type;
    glsl_qualifier qualifier;
} glsl_member_declaration;
typedef UTIL_VECTOR(glsl_member_declaration) glsl_member_declarations;
glsl_member_declarations glsl_parse_members(glsl_parser *p);

/* declaration.c. Where a statement may be an expression, false means that it is one. */
bool glsl_parse_declaration(glsl_parser *p, glsl_statement_list *statements);
glsl_variable *glsl_parse_declarator(glsl_parser *p, const glsl_qualifier *q, const glsl_type *base,
                                     const glsl_token *name, glsl_statement_list *statements);

/* storage.c */
glsl_storage glsl_storage_of(glsl_parser *p, const glsl_qualifier *q);
uint64_t glsl_varying_words(const glsl_parser *p, glsl_storage storage);
uint64_t glsl_varying_slots(const glsl_parser *p, glsl_storage storage);
void glsl_check_varying(glsl_parser *p, const glsl_qualifier *q, glsl_storage storage, const glsl_type *type);
void glsl_check_binding(glsl_parser *p, const glsl_qualifier *q, const glsl_type *type, const char *limit);

typedef struct {
    uint64_t words, slots;
} glsl_qualifier_set;

/* What ARB_bindless_texture lets an image have where it is no uniform. It checks the format. */
glsl_qualifier_set glsl_handle_qualifiers(glsl_parser *p, const glsl_qualifier *q, const glsl_type *type);
void glsl_apply_output_defaults(glsl_parser *p, const glsl_qualifier *q, ir_qualifiers *qualifiers);
void glsl_qualify_variable(glsl_parser *p, const glsl_qualifier *q, glsl_variable *variable);

/* stage.c */
void glsl_declare_stage_layout(glsl_parser *p, const glsl_qualifier *q);
void glsl_declare_xfb_stride(glsl_parser *p, glsl_position position, int32_t buffer, int32_t stride);
bool glsl_is_per_view(const glsl_parser *p, const glsl_qualifier *q);
const glsl_type *glsl_size_view_array(glsl_parser *p, const glsl_qualifier *q, const glsl_type *type);
void glsl_split_vertex_array(glsl_parser *p, glsl_variable *variable);
void glsl_size_vertex_array(glsl_parser *p, glsl_variable *variable, glsl_position position);

/* block.c, function.c and statement.c */
void glsl_parse_block(glsl_parser *p, const glsl_qualifier *q);
void glsl_wrap_bindable(glsl_parser *p, glsl_variable *variable, glsl_symbol *symbol);
void glsl_parse_function(glsl_parser *p, const glsl_qualifier *q, const glsl_type *result, const glsl_token *name);
bool glsl_same_parameter_types(const glsl_signature *a, const glsl_signature *b);
void glsl_check_agreement(glsl_parser *p, const glsl_token *name, const glsl_signature *earlier,
                          const glsl_signature *now);
glsl_statement *glsl_parse_function_body(glsl_parser *p);
glsl_statement *glsl_add_statement(glsl_parser *p, glsl_statement_list *list, glsl_statement_kind kind);

/* subroutine.c */
void glsl_parse_subroutine_types(glsl_parser *p, glsl_qualifier *q);
void glsl_declare_subroutine_type(glsl_parser *p, const glsl_token *name, const glsl_signature *signature);
void glsl_associate_subroutine(glsl_parser *p, const glsl_qualifier *q, const glsl_token *name,
                               glsl_function *function);
const glsl_function *glsl_subroutine_prototype(const glsl_type *type);

/* builtin.c. A built-in variable is made when it is first named; these give NULL if the name is not one. */
glsl_variable *glsl_builtin_named(glsl_parser *p, const glsl_token *name);
glsl_variable *glsl_builtin_member(glsl_parser *p, const glsl_variable *block, const glsl_token *name);
void glsl_redeclare_builtin(glsl_parser *p, glsl_variable *variable, const glsl_qualifier *q, const glsl_type *type,
                            glsl_position position);
void glsl_redeclare_builtin_block(glsl_parser *p, const glsl_qualifier *q, const glsl_token *block,
                                  glsl_member_declarations members, const glsl_token *instance, uint32_t length);
const glsl_type *glsl_builtin_structure(glsl_parser *p, glsl_name *name);
int32_t glsl_limit(const glsl_parser *p, const char *name);
