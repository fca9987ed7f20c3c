/* glsl/ast.h: a compiled unit. The parser checks as it builds, so every tree is well typed, with implicit conversions
 * written out and calls resolved to one overload. Linking and lowering only read it. */
#pragma once

#include "glsl/layout.h"
#include "glsl/lex/lexer.h"

typedef struct glsl_expression glsl_expression;
typedef struct glsl_statement glsl_statement;
typedef struct glsl_function glsl_function;

typedef enum {
    GLSL_STORAGE_LOCAL, /* parameters too */
    GLSL_STORAGE_GLOBAL,
    GLSL_STORAGE_INPUT,
    GLSL_STORAGE_OUTPUT,
    GLSL_STORAGE_UNIFORM,
    GLSL_STORAGE_BUFFER,
    GLSL_STORAGE_SHARED,
    GLSL_STORAGE_PAYLOAD,
    GLSL_STORAGE_SYSTEM,
} glsl_storage;

enum { GLSL_ANY_INDEX = INT32_MAX }; /* as a used length: indexed at run time while it had no size */

/* How a variable is used anywhere in the source, dead code included. */
typedef struct {
    bool named, assigned, indexed_dynamically;
    uint32_t length, vertices; /* one past the highest constant index into it, and into its array over vertices */
    uint32_t *member_lengths;  /* the same for each member of a block */
} glsl_usage;

typedef struct {
    const char *name;      /* "" for a block with no instance name */
    const glsl_type *type; /* without the array over vertices */
    glsl_storage storage;
    ir_qualifiers qualifiers;
    glsl_packing packing;
    uint32_t index; /* among its function's locals, or the unit's globals */
    glsl_position position;
    bool read_only, per_vertex, bindable, redeclared;
    bool per_view;                /* an array over a mesh's one view, which the interface shows as its element */
    const bool *per_view_members; /* the same for each member of a block, or NULL */
    bool fetched;                 /* an `inout` output, which starts as what the framebuffer holds */
    bool noncoherent;
    uint32_t vertex_count; /* of a per-vertex variable; 0 until it is known */
    glsl_usage usage;
    const uint64_t *constant;           /* the bits of each component, for a constant */
    const uint64_t *initial_value;      /* the same, for a global with a constant initializer */
    const glsl_expression *initializer; /* of a global */
    const glsl_builtin_variable *builtin;
} glsl_variable;

typedef enum {
    GLSL_EXPRESSION_LITERAL,
    GLSL_EXPRESSION_VARIABLE,
    GLSL_EXPRESSION_MEMBER,
    GLSL_EXPRESSION_INDEX,
    GLSL_EXPRESSION_SWIZZLE,
    GLSL_EXPRESSION_UNARY,
    GLSL_EXPRESSION_BINARY,
    GLSL_EXPRESSION_LOGICAL, /* `&&` and `||` */
    GLSL_EXPRESSION_CONDITIONAL,
    GLSL_EXPRESSION_ASSIGN,  /* `op` is ASSIGN, or the binary operator of a compound assignment */
    GLSL_EXPRESSION_POSTFIX, /* a compound assignment that gives the old value */
    GLSL_EXPRESSION_SEQUENCE,
    GLSL_EXPRESSION_CONSTRUCT, /* conversions too */
    GLSL_EXPRESSION_CALL,
    GLSL_EXPRESSION_SUBROUTINE, /* a call through the uniform that is its last operand */
    GLSL_EXPRESSION_BUILTIN,
    GLSL_EXPRESSION_LENGTH, /* of an array that is sized at link or run time */
    GLSL_EXPRESSION_PRINT,
} glsl_expression_kind;

struct glsl_expression {
    uint8_t kind; /* glsl_expression_kind */
    uint8_t op;   /* glsl_token_kind */
    bool is_constant;
    uint8_t cost; /* roughly in vector instructions; GLSL_COSTLY for what must not run unless it is asked for */
    uint16_t depth;
    glsl_position position;
    uint32_t operand_count;
    const glsl_type *type;
    union {
        uint64_t bits;
        glsl_variable *variable;
        uint32_t member;
        uint8_t swizzle[4];
        const glsl_function *function;
        const glsl_builtin_function *builtin;
        const char *format;
    };
    glsl_expression *operands[];
};

enum { GLSL_COSTLY = UINT8_MAX };

typedef enum {
    GLSL_STATEMENT_EXPRESSION,
    GLSL_STATEMENT_DECLARATION,
    GLSL_STATEMENT_BLOCK,
    GLSL_STATEMENT_IF,
    GLSL_STATEMENT_LOOP,
    GLSL_STATEMENT_SWITCH,
    GLSL_STATEMENT_CASE, /* only ever directly in a switch's body; `default` has no expression */
    GLSL_STATEMENT_BREAK,
    GLSL_STATEMENT_CONTINUE,
    GLSL_STATEMENT_RETURN,
    GLSL_STATEMENT_DISCARD,
    GLSL_STATEMENT_DEMOTE,
} glsl_statement_kind;

/* A loop runs `before`, leaves unless `expression` holds, then runs `body` and `after`. */
struct glsl_statement {
    glsl_statement_kind kind;
    bool continues;  /* a loop has a `continue` of its own */
    bool tests_last; /* do-while */
    glsl_position position;
    uint32_t line;
    glsl_expression *expression;
    glsl_variable *variable;
    glsl_statement *before, *body, *after; /* an if's `after` is its else */
    glsl_statement *next;
};

typedef struct {
    const glsl_type *type;
    bool in, out;
    bool constant; /* `const`; for a built-in, the argument must be a constant expression */
    uint8_t memory;
} glsl_parameter;

typedef struct {
    const glsl_type *result;
    uint32_t count;
    glsl_parameter *parameters;
    uint8_t precision; /* of the result */
} glsl_signature;

struct glsl_function {
    const char *name;
    glsl_signature signature;
    uint32_t index; /* among the unit's functions */
    bool prototyped, defined, returns_early;
    glsl_variable **parameters;
    uint32_t local_count;
    glsl_statement *body;
    UTIL_VECTOR(const glsl_function *) callees;
    UTIL_VECTOR(const char *) called_types; /* of the subroutine uniforms that it calls through */
    glsl_function *next_overload;
    ir_subroutine subroutine; /* has no name unless the function is one */
};

/* The two interfaces of a stage. */
typedef enum { GLSL_IN, GLSL_OUT } glsl_direction;

struct glsl_unit {
    util_arena arena;
    ir_stage stage;
    glsl_language language;
    UTIL_VECTOR(glsl_variable *) globals;
    UTIL_VECTOR(glsl_function *) functions;
    glsl_layout layout;                  /* what it declares about the stage */
    uint32_t per_vertex_members[2];      /* by glsl_direction: a bit for each that a redeclared gl_PerVertex keeps */
    int32_t xfb_strides[IR_MAX_STREAMS]; /* by buffer; IR_UNSET where none is declared */
    bool has_precise, all_invariant;
    bool is_spirv; /* its text was made from a module, so its names mean nothing */
};

/* The variable that an l-value is part of, or NULL. */
static inline glsl_variable *glsl_root_variable(const glsl_expression *e) {
    while (e->kind == GLSL_EXPRESSION_MEMBER || e->kind == GLSL_EXPRESSION_INDEX || e->kind == GLSL_EXPRESSION_SWIZZLE)
        e = e->operands[0];
    return e->kind == GLSL_EXPRESSION_VARIABLE ? e->variable : NULL;
}

static inline bool glsl_is_block(const glsl_variable *variable) {
    return ir_data_type_innermost(variable->type)->kind == IR_KIND_BLOCK;
}

/* Whether other invocations see what is written to the variable, which may be NULL. */
static inline bool glsl_is_memory(ir_stage stage, const glsl_variable *variable) {
    if (variable && variable->storage == GLSL_STORAGE_OUTPUT)
        return stage == IR_STAGE_TESS_CONTROL || stage == IR_STAGE_TASK || stage == IR_STAGE_MESH;
    return variable && (variable->storage == GLSL_STORAGE_BUFFER || variable->storage == GLSL_STORAGE_SHARED ||
                        variable->storage == GLSL_STORAGE_PAYLOAD);
}
