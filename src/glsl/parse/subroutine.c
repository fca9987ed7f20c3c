/* GLSL 4.60 §6.1.2: subroutines. A subroutine type is a uint under its own name, and its uniforms hold the index of a
 * function. The type's prototype is a function that is never defined. */
#include "glsl/parse/parser.h"

/* The type comes first, so that a subroutine uniform's type leads back here. */
typedef struct {
    glsl_type type;
    glsl_function prototype;
} subroutine_type;

void glsl_parse_subroutine_types(glsl_parser *p, glsl_qualifier *q) {
    UTIL_VECTOR(const char *) names = {0};
    do {
        glsl_token name = glsl_expect_name(p);
        if (!name.name->symbol || !name.name->symbol->type || !glsl_is_subroutine(name.name->symbol->type))
            glsl_error(p->c, name.position, "`%s` is not a subroutine type", name.name->text);
        *UTIL_PUSH(p->arena, &names) = name.name->text;
    } while (glsl_accept(p, GLSL_TOKEN_COMMA));
    glsl_expect(p, GLSL_TOKEN_RIGHT_PAREN);
    q->subroutine_types = names.items;
    q->subroutine_type_count = names.count;
}

void glsl_declare_subroutine_type(glsl_parser *p, const glsl_token *name, const glsl_signature *signature) {
    subroutine_type *declared = UTIL_NEW(p->arena, subroutine_type, 1);
    declared->type = (glsl_type){IR_KIND_UINT, name->name->text, 1, 1};
    declared->prototype = (glsl_function){name->name->text, *signature};
    glsl_declare(p, name, GLSL_SYMBOL_TYPE)->type = &declared->type;
    glsl_expect(p, GLSL_TOKEN_SEMICOLON);
}

const glsl_function *glsl_subroutine_prototype(const glsl_type *type) {
    return &((const subroutine_type *)type)->prototype;
}

void glsl_associate_subroutine(glsl_parser *p, const glsl_qualifier *q, const glsl_token *name,
                               glsl_function *function) {
    const glsl_signature *own = &function->signature;
    if (!glsl_at(p, GLSL_TOKEN_LEFT_BRACE))
        glsl_expected(p, "the body of the subroutine");
    for (uint32_t i = 0; i < q->subroutine_type_count; i++) {
        const glsl_signature *wanted =
            &glsl_subroutine_prototype(glsl_intern(p->c, q->subroutine_types[i])->symbol->type)->signature;
        if (!glsl_same_parameter_types(wanted, own))
            glsl_error(p->c, name->position, "`%s` does not take the parameters of `%s`", function->name,
                       q->subroutine_types[i]);
        glsl_check_agreement(p, name, wanted, own);
    }
    function->subroutine = (ir_subroutine){function->name, glsl_layout_get(&q->layout, GLSL_SLOT_INDEX, IR_UNSET),
                                           q->subroutine_type_count, q->subroutine_types};
    if (function->subroutine.index != IR_UNSET)
        glsl_require(p->c, q->position, GLSL_UNIFORM_LOCATION, "indices for subroutines");
    if (function->subroutine.index >= IR_MAX_SUBROUTINES)
        glsl_error(p->c, q->position, "a subroutine's index must be below %d", IR_MAX_SUBROUTINES);
}
