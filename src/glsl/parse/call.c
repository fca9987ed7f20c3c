/* GLSL 4.60 §6.1: chooses among the overloads of a name, the shader's own and the built-in ones, and checks the call.
 */
#include "glsl/builtin/functions.h"
#include "glsl/parse/parser.h"

typedef struct {
    glsl_signature signature;
    const glsl_function *function;
    const glsl_builtin_function *builtin;
} candidate;

typedef struct {
    glsl_parser *p;
    glsl_arguments arguments;
    UTIL_VECTOR(candidate) inexact;
    candidate exact;
} search;

static bool is_available(const glsl_parser *p, const glsl_builtin_function *builtin) {
    return glsl_has(p->c, builtin->feature) && (!builtin->stages || builtin->stages >> p->c->stage & 1);
}

bool glsl_names_builtin_function(const glsl_parser *p, const glsl_name *name) {
    for (uint32_t i = 0; name->word && i < name->word->function_count; i++)
        if (is_available(p, &name->word->functions[i]))
            return true;
    return false;
}

/* True once an exact match is found, which ends the search. */
static bool consider(search *s, candidate next) {
    const glsl_language *language = &s->p->c->language;
    if (next.signature.count != s->arguments.count)
        return false;
    bool exact = true;
    for (uint32_t i = 0; i < s->arguments.count; i++) {
        const glsl_parameter *parameter = &next.signature.parameters[i];
        const glsl_type *given = s->arguments.items[i]->type;
        if (glsl_same_type(given, parameter->type))
            continue;
        exact = false;
        if ((parameter->in && !glsl_type_converts(language, given, parameter->type)) ||
            (parameter->out && !glsl_type_converts(language, parameter->type, given)))
            return false;
    }
    if (next.builtin)
        next.signature.parameters =
            util_arena_copy(s->p->c->scratch, next.signature.parameters, next.signature.count * sizeof(glsl_parameter));
    *(exact ? &s->exact : UTIL_PUSH(s->p->c->scratch, &s->inexact)) = next;
    return exact;
}

static bool consider_builtins(search *s, const glsl_word *word) {
    const glsl_type *types[GLSL_MAX_BUILTIN_PARAMETERS];
    if (s->arguments.count > GLSL_MAX_BUILTIN_PARAMETERS)
        return false;
    for (uint32_t i = 0; i < s->arguments.count; i++)
        types[i] = s->arguments.items[i]->type;
    glsl_call_site site = {&s->p->c->language, s->p->c->stage, s->arguments.count, types};
    for (const glsl_builtin_function *row = word->functions; row < word->functions + word->function_count; row++) {
        if (!is_available(s->p, row))
            continue;
        UTIL_FOR_EACH_BIT(kind, row->kinds) {
            glsl_parameter parameters[GLSL_MAX_BUILTIN_PARAMETERS];
            candidate next = {{.parameters = parameters}, .builtin = row};
            if (glsl_builtin_signature(row, kind, &site, &next.signature) && consider(s, next))
                return true;
        }
    }
    return false;
}

bool glsl_repeats_builtin_function(glsl_parser *p, const glsl_name *name, const glsl_signature *signature) {
    search s = {p};
    for (uint32_t i = 0; name->word && i < signature->count; i++)
        *UTIL_PUSH(p->c->scratch, &s.arguments) = glsl_make_literal(p, signature->parameters[i].type, 0, 0);
    return name->word && consider_builtins(&s, name->word);
}

/* Lower is better; 0 for conversions that are not ranked against others. */
static uint32_t conversion_rank(const glsl_parameter *parameter, const glsl_type *given) {
    ir_kind from = parameter->in ? given->kind : parameter->type->kind;
    ir_kind to = parameter->in ? parameter->type->kind : given->kind;
    if (from == to)
        return 1;
    if (to == IR_KIND_DOUBLE)
        return from == IR_KIND_FLOAT ? 2 : 4;
    return to == IR_KIND_FLOAT ? 3 : 0;
}

static bool converts_better(uint32_t rank, uint32_t other) {
    return rank && (other ? rank < other : rank <= 2);
}

/* Among built-ins that are otherwise tied, the table's order decides: min(1, 2u) takes uint rather than float. */
static bool is_better(const search *s, const candidate *a, const candidate *b) {
    bool better_somewhere = a->builtin && b->builtin && a < b;
    for (uint32_t i = 0; i < s->arguments.count; i++) {
        uint32_t rank_a = conversion_rank(&a->signature.parameters[i], s->arguments.items[i]->type);
        uint32_t rank_b = conversion_rank(&b->signature.parameters[i], s->arguments.items[i]->type);
        if (converts_better(rank_b, rank_a))
            return false;
        better_somewhere |= converts_better(rank_a, rank_b);
    }
    return better_somewhere;
}

/* NULL if there is none, or no single best. */
static const candidate *best_inexact(const search *s) {
    if (s->inexact.count == 0)
        return NULL;
    const candidate *best = s->inexact.items, *end = best + s->inexact.count;
    for (const candidate *other = best + 1; other < end; other++)
        if (is_better(s, other, best) || (other->builtin && !is_better(s, best, other) && best->function))
            best = other;
    bool ranks = glsl_has(s->p->c, GLSL_UNSIGNED_CONVERSIONS) || glsl_has(s->p->c, GLSL_DOUBLES);
    for (const candidate *other = s->inexact.items; other < end; other++)
        if (other != best && (other->function || best->function) && !(ranks && is_better(s, best, other)))
            return NULL;
    return best;
}

static _Noreturn void refuse_call(const search *s, const glsl_token *name, const glsl_symbol *symbol) {
    glsl_compiler *c = s->p->c;
    const glsl_word *word = name->name->word;
    if (!symbol && (!word || !word->function_count))
        glsl_error(c, name->position, "the function `%s` is not declared", name->name->text);
    if (!symbol && !glsl_names_builtin_function(s->p, name->name)) {
        glsl_require(c, name->position, word->functions->feature, glsl_describe_token(c, name));
        glsl_error(c, name->position, "a %s shader cannot call `%s`", ir_stage_name(c->stage), name->name->text);
    }
    const char *types = "";
    for (uint32_t i = 0; i < UTIL_MIN(s->arguments.count, 32); i++)
        types = util_arena_format(c->scratch, "%s%s%s", types, i ? ", " : "",
                                  glsl_spell(s->p, s->arguments.items[i]->type));
    glsl_error(c, name->position, "%s function matches `%s(%s)`", s->inexact.count ? "more than one" : "no",
               name->name->text, types);
}

static glsl_expression *pass_argument(glsl_parser *p, const candidate *callee, uint32_t index,
                                      glsl_expression *argument) {
    const glsl_parameter *parameter = &callee->signature.parameters[index];
    if (parameter->out)
        glsl_mark_assigned(p, argument);
    if (callee->builtin && parameter->constant && !argument->is_constant)
        glsl_error(p->c, argument->position, "this argument of `%s` must be a constant expression",
                   callee->builtin->name);
    /* The core versions let a call drop `restrict`, and ARB_shader_image_load_store does not. */
    uint8_t may_drop = p->c->language.es || p->c->language.version >= 420 ? IR_RESTRICT : 0;
    if (glsl_contains(argument->type, GLSL_KIND(IMAGE)) &&
        glsl_memory_qualifiers_of(argument) & ~parameter->memory & ~may_drop)
        glsl_error(p->c, argument->position, "the image has a memory qualifier that this call would drop");
    return parameter->in ? glsl_coerce(p, argument, parameter->type, "this argument") : argument;
}

static void check_barrier(glsl_parser *p, const glsl_expression *call) {
    if ((p->c->stage == IR_STAGE_TESS_CONTROL || p->c->stage == IR_STAGE_FRAGMENT) &&
        (strcmp(p->function->name, "main") != 0 || p->branch_depth || p->return_count))
        glsl_error(p->c, call->position,
                   "this shader calls `%s` only in `main`, outside branches and before any `return`",
                   call->builtin->name);
}

static void check_interlock(glsl_parser *p, const glsl_expression *call) {
    if (p->interlock_calls++ != call->builtin->mode)
        glsl_error(p->c, call->position, "a shader begins its interlock once, and then ends it once");
}

static void check_interpolant(glsl_parser *p, const glsl_expression *argument) {
    const glsl_variable *root = glsl_root_variable(argument);
    bool swizzles = argument->kind == GLSL_EXPRESSION_SWIZZLE && p->c->language.version < 440;
    if (!root || root->storage != GLSL_STORAGE_INPUT || swizzles)
        glsl_error(p->c, argument->position, "only an input can be interpolated");
    if (root->per_vertex)
        glsl_error(p->c, argument->position, "what is read per vertex cannot be interpolated");
    for (const glsl_expression *e = argument; p->c->language.es && e->operand_count; e = e->operands[0])
        if (e->kind == GLSL_EXPRESSION_MEMBER && e->operands[0]->type->kind == IR_KIND_STRUCT)
            glsl_error(p->c, argument->position, "GLSL ES cannot interpolate a member of a structure");
}

/* GLSL ES 3.20 §8.12. A parameter has no format, so it passes. */
static void check_atomic_format(glsl_parser *p, const glsl_expression *image) {
    const glsl_variable *root = glsl_root_variable(image);
    const glsl_layout_word *format = root ? glsl_layout_word_for(GLSL_SLOT_FORMAT, root->qualifiers.format) : NULL;
    if (p->c->language.es && format && strncmp(format->name, "r32", 3) != 0)
        glsl_error(p->c, image->position, "an atomic function cannot work on the format %s", format->name);
}

static void check_range(glsl_parser *p, const glsl_expression *argument, int32_t low, int32_t high) {
    const uint64_t *values = glsl_constant_value(p, argument);
    for (uint32_t i = 0; i < glsl_components(argument->type); i++)
        if ((int32_t)values[i] < low || (int32_t)values[i] > high)
            glsl_error(p->c, argument->position, "this argument must lie between %d and %d", low, high);
}

static void check_builtin_call(glsl_parser *p, const glsl_expression *call) {
    const glsl_expression *first = call->operand_count ? call->operands[0] : NULL;
    glsl_builtin_check check = call->builtin->check;
    if (check == GLSL_CHECK_BARRIER && p->function)
        check_barrier(p, call);
    if (check == GLSL_CHECK_BARRIER && p->c->stage == IR_STAGE_FRAGMENT)
        check_interlock(p, call);
    if (!first)
        return;
    if (check == GLSL_CHECK_INTERPOLANT)
        check_interpolant(p, first);
    if (check == GLSL_CHECK_ATOMIC_FORMAT)
        check_atomic_format(p, first);
    if (check == GLSL_CHECK_MEMORY && !glsl_is_memory(p->c->stage, glsl_root_variable(first)))
        glsl_error(p->c, first->position, "an atomic function needs a buffer or shared variable");
    if (glsl_gathers_component(call))
        check_range(p, call->operands[call->operand_count - 1], 0, 3);
}

/* Written as the product that it stands for, so that a shader which spells that out gets the same bits. */
static glsl_expression *make_ftransform(glsl_parser *p, glsl_position position) {
    glsl_token matrix = {GLSL_TOKEN_NAME, .position = position,
                         .name = glsl_intern(p->c, "gl_ModelViewProjectionMatrix")};
    glsl_token vertex = {GLSL_TOKEN_NAME, .position = position, .name = glsl_intern(p->c, "gl_Vertex")};
    glsl_expression *left = glsl_make_name(p, &matrix);
    return glsl_make_binary(p, &(glsl_token){GLSL_TOKEN_STAR, .position = position}, left, glsl_make_name(p, &vertex));
}

static glsl_expression *make_builtin_call(glsl_parser *p, const candidate *callee, glsl_position position,
                                          glsl_arguments arguments) {
    const glsl_builtin_function *builtin = callee->builtin;
    if (builtin->check == GLSL_CHECK_FTRANSFORM)
        return make_ftransform(p, position);
    glsl_expression *e = glsl_new_expression(p, GLSL_EXPRESSION_BUILTIN, callee->signature.result, position,
                                             arguments.count, arguments.items);
    e->builtin = builtin;
    e->is_constant &= builtin->cost != GLSL_COSTLY && glsl_has(p->c, GLSL_V120_OR_ES);
    uint32_t width = arguments.count ? glsl_components(arguments.items[0]->type) : 0;
    e->cost = (uint8_t)UTIL_MIN(e->cost + builtin->cost * UTIL_MAX(width, 1), GLSL_COSTLY);
    if (!glsl_has(p->c, GLSL_INTEGERS) && builtin->feature == GLSL_INTEGER_BOUNDS)
        glsl_warn(p->c, position, "`%s` of integers belongs to GLSL 1.30 and later", builtin->name);
    check_builtin_call(p, e);
    return e;
}

glsl_expression *glsl_make_call(glsl_parser *p, const glsl_token *name, glsl_arguments arguments) {
    const glsl_symbol *symbol = glsl_lookup_function(p, name->name);
    if (symbol && symbol->kind != GLSL_SYMBOL_FUNCTION)
        glsl_error(p->c, name->position, "`%s` is not a function here", name->name->text);
    search s = {p, arguments};
    bool found = false;
    for (const glsl_function *f = symbol ? symbol->overloads : NULL; f && !found; f = f->next_overload)
        found = consider(&s, (candidate){f->signature, f});
    /* Before GLSL 1.30, declaring a function hides every built-in of its name. */
    bool hides_builtins = symbol && !p->c->language.es && !glsl_has(p->c, GLSL_V130);
    if (!found && !hides_builtins && name->name->word)
        found = consider_builtins(&s, name->name->word);
    const candidate *callee = found ? &s.exact : best_inexact(&s);
    if (!callee)
        refuse_call(&s, name, symbol);

    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.items[i] = pass_argument(p, callee, i, arguments.items[i]);
    if (callee->builtin)
        return make_builtin_call(p, callee, name->position, arguments);
    glsl_expression *e = glsl_new_expression(p, GLSL_EXPRESSION_CALL, callee->signature.result, name->position,
                                             arguments.count, arguments.items);
    e->function = callee->function;
    if (p->function)
        *UTIL_PUSH(p->arena, &p->function->callees) = callee->function;
    return e;
}

glsl_expression *glsl_make_subroutine_call(glsl_parser *p, glsl_expression *uniform, glsl_arguments arguments) {
    const glsl_function *prototype = glsl_subroutine_prototype(uniform->type);
    candidate callee = {prototype->signature, prototype};
    search s = {p, arguments};
    if (!consider(&s, callee) && !s.inexact.count)
        glsl_error(p->c, uniform->position, "these arguments do not suit the subroutine type `%s`", prototype->name);
    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.items[i] = pass_argument(p, &callee, i, arguments.items[i]);
    *UTIL_PUSH(p->c->scratch, &arguments) = uniform;
    glsl_expression *e = glsl_new_expression(p, GLSL_EXPRESSION_SUBROUTINE, prototype->signature.result,
                                             uniform->position, arguments.count, arguments.items);
    e->function = prototype;
    if (p->function)
        *UTIL_PUSH(p->arena, &p->function->called_types) = prototype->name;
    return e;
}
