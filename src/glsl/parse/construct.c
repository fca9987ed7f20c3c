/* GLSL 4.60 §5.4: constructors. */
#include "glsl/parse/parser.h"

static void check_basic(glsl_parser *p, const glsl_type *type, glsl_position position, glsl_arguments arguments) {
    uint32_t wanted = glsl_components(type), given = 0;
    for (uint32_t i = 0; i < arguments.count; i++) {
        const glsl_expression *argument = arguments.items[i];
        glsl_check_readable(p, argument);
        if (!glsl_is(argument->type, GLSL_BASIC_KINDS))
            glsl_error(p->c, argument->position, "%s cannot be made from %s", type->name,
                       glsl_spell(p, argument->type));
        if (given >= wanted)
            glsl_error(p->c, argument->position, "%s is complete before this argument", type->name);
        if (glsl_is_matrix(type) && glsl_is_matrix(argument->type)) {
            glsl_require(p->c, argument->position, GLSL_V120_OR_ES, "matrices made from matrices");
            if (arguments.count > 1)
                glsl_error(p->c, argument->position, "a matrix made from a matrix takes no other argument");
            return;
        }
        given += glsl_components(argument->type);
    }
    if (given != 1 && given < wanted)
        glsl_error(p->c, position, "%s needs %u components, not %u", type->name, wanted, given);
}

static bool holds_handle_bits(const glsl_type *type) {
    return type == GLSL_VECTOR(IR_KIND_UINT, 2) || type == GLSL_SCALAR(IR_KIND_UINT64);
}

/* ARB_bindless_texture: a sampler or image converts to and from its 64 bits. */
static void check_handle_conversion(glsl_parser *p, const glsl_type *type, glsl_position position,
                                    glsl_arguments arguments) {
    const glsl_type *given = arguments.items[0]->type;
    glsl_check_readable(p, arguments.items[0]);
    if (arguments.count > 1 || !(given == type || holds_handle_bits(given) || holds_handle_bits(type)))
        glsl_error(p->c, position, "a sampler or image converts only to and from one uvec2 or uint64_t");
}

/* An array constructor may leave its sizes to its arguments. */
static const glsl_type *sized_by(glsl_parser *p, const glsl_type *type, const glsl_type *example, uint32_t length) {
    const glsl_type *element = type->element;
    if (glsl_is_array(element) && glsl_is_array(example))
        element = sized_by(p, element, example->element, example->length);
    return glsl_array_type(p->arena, element, type->length ? type->length : length);
}

glsl_expression *glsl_make_constructor(glsl_parser *p, const glsl_type *type, glsl_position position,
                                       glsl_arguments arguments) {
    if (glsl_contains(type, glsl_uniform_only_kinds(&p->c->language) | GLSL_KIND(VOID)))
        glsl_error(p->c, position, "%s cannot be constructed", glsl_spell(p, type));
    if (arguments.count == 0)
        glsl_error(p->c, position, "the constructor of %s needs arguments", glsl_spell(p, type));
    if (glsl_is_array(type))
        type = glsl_checked_type(p, sized_by(p, type, arguments.items[0]->type, arguments.count), position);

    if (glsl_is(type, GLSL_HANDLE_KINDS) || (glsl_is(type, GLSL_BASIC_KINDS) && glsl_has(p->c, GLSL_BINDLESS) &&
                                             glsl_is(arguments.items[0]->type, GLSL_HANDLE_KINDS))) {
        check_handle_conversion(p, type, position, arguments);
    } else if (glsl_is(type, GLSL_BASIC_KINDS)) {
        check_basic(p, type, position, arguments);
    } else {
        if (arguments.count != type->length)
            glsl_error(p->c, position, "%s takes %u arguments, not %u", glsl_spell(p, type), type->length,
                       arguments.count);
        for (uint32_t i = 0; i < arguments.count; i++) {
            const glsl_type *part = glsl_is_array(type) ? type->element : type->members[i].type;
            arguments.items[i] = glsl_coerce(p, arguments.items[i], part, "this argument");
        }
    }
    return glsl_new_expression(p, GLSL_EXPRESSION_CONSTRUCT, type, position, arguments.count, arguments.items);
}
