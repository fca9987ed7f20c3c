/* GLSL 4.60 §5.5 to §5.7: variables and their parts. Also notes how each variable is used, which sizes its arrays
 * and decides where lowering keeps it. */
#include "glsl/builtin/variables.h"
#include "glsl/parse/parser.h"

glsl_expression *glsl_make_variable(glsl_parser *p, glsl_variable *variable, glsl_position position) {
    const glsl_type *type = variable->type;
    if (variable->per_vertex)
        type = glsl_array_type(p->arena, type, variable->vertex_count);
    glsl_expression *e = glsl_new_expression(p, GLSL_EXPRESSION_VARIABLE, type, position, 0, NULL);
    e->variable = variable;
    e->is_constant = variable->constant != NULL;
    bool is_memory = variable->storage == GLSL_STORAGE_BUFFER || variable->storage == GLSL_STORAGE_SHARED;
    e->cost = is_memory ? GLSL_COSTLY : 0;
    variable->usage.named = true;
    return e;
}

static glsl_expression *make_member(glsl_parser *p, glsl_expression *base, uint32_t member, glsl_position position) {
    glsl_expression *e =
        glsl_new_expression(p, GLSL_EXPRESSION_MEMBER, base->type->members[member].type, position, 1, &base);
    e->member = member;
    return e;
}

glsl_expression *glsl_make_name(glsl_parser *p, const glsl_token *name) {
    const glsl_symbol *symbol = glsl_lookup_variable(p, name->name);
    glsl_variable *variable = symbol ? symbol->variable : glsl_builtin_named(p, name);
    if (!variable)
        glsl_error(p->c, name->position, symbol ? "`%s` is not a variable" : "`%s` is not declared", name->name->text);
    bool fetches = variable->builtin && variable->builtin->flags & GLSL_BUILTIN_FETCHED;
    if (fetches && !variable->noncoherent && !glsl_has(p->c, GLSL_COHERENT_FETCH))
        glsl_error(p->c, name->position, "`%s` must first be redeclared as `noncoherent`", variable->name);
    glsl_expression *e = glsl_make_variable(p, variable, name->position);
    return symbol && symbol->kind == GLSL_SYMBOL_MEMBER ? make_member(p, e, symbol->member, name->position) : e;
}

static bool is_vertex_array(const glsl_expression *e) {
    return e->kind == GLSL_EXPRESSION_VARIABLE && e->variable->per_vertex;
}

static bool is_block_member(const glsl_expression *e) {
    return e->kind == GLSL_EXPRESSION_MEMBER && e->operands[0]->type->kind == IR_KIND_BLOCK;
}

/* Where the highest index into the array `e` is kept, if it is one that can be sized by its use. */
static uint32_t *used_length_of(const glsl_expression *e) {
    if (is_vertex_array(e))
        return &e->variable->usage.vertices;
    if (e->kind == GLSL_EXPRESSION_VARIABLE || (e->kind == GLSL_EXPRESSION_INDEX && is_vertex_array(e->operands[0])))
        return &glsl_root_variable(e)->usage.length;
    return is_block_member(e) && glsl_root_variable(e) ? &glsl_root_variable(e)->usage.member_lengths[e->member] : NULL;
}

static void note_constant_index(glsl_parser *p, const glsl_expression *base, const glsl_expression *index) {
    int64_t value = glsl_constant_integer(p, index, "an index");
    int64_t count = glsl_element_count(base->type);
    const glsl_variable *root = glsl_root_variable(base);
    if (count == 0) {
        bool has_limit = root && root->builtin && root->builtin->limit && !is_vertex_array(base);
        count = has_limit ? glsl_limit(p, root->builtin->limit) : GLSL_MAX_TYPE_COMPONENTS;
    }
    if (value < 0 || value >= count)
        glsl_error(p->c, index->position, "the index %lld is outside %s", (long long)value, glsl_spell(p, base->type));
    uint32_t *used = glsl_is_array(base->type) ? used_length_of(base) : NULL;
    if (used)
        *used = UTIL_MAX(*used, (uint32_t)value + 1);
}

static bool needs_constant_index(const glsl_parser *p, const glsl_expression *base, const glsl_variable *root) {
    const glsl_type *element = ir_data_type_innermost(base->type);
    bool es = p->c->language.es, is_free = glsl_has(p->c, GLSL_GPU_SHADER5);
    if (glsl_is(element, GLSL_HANDLE_KINDS) && glsl_has(p->c, GLSL_BINDLESS))
        return false;
    if (element->kind == IR_KIND_SAMPLER)
        return !is_free && glsl_has(p->c, GLSL_V130);
    if (element->kind == IR_KIND_IMAGE)
        return es;
    if (element->kind == IR_KIND_BLOCK && root->storage == GLSL_STORAGE_UNIFORM)
        return !is_free;
    if (element->kind == IR_KIND_BLOCK && root->storage == GLSL_STORAGE_BUFFER)
        return es || !is_free;
    return glsl_has(p->c, GLSL_ES300) && p->c->stage == IR_STAGE_FRAGMENT && root->storage == GLSL_STORAGE_OUTPUT &&
           !root->builtin;
}

static void note_dynamic_index(glsl_parser *p, const glsl_expression *base, const glsl_expression *index) {
    glsl_variable *root = glsl_root_variable(base);
    if (!root || glsl_is_vector(base->type))
        return;
    if (is_vertex_array(base) &&
        (root->vertex_count || p->c->stage != IR_STAGE_GEOMETRY || glsl_has(p->c, GLSL_GEOMETRY_SHADER4)))
        return;
    root->usage.indexed_dynamically = true;
    if (!glsl_is_array(base->type))
        return;
    bool is_sized_by_layout = root->builtin && root->builtin->flags & GLSL_BUILTIN_CONTROL;
    /* The last array in a buffer takes its size from the buffer, and linking checks that any other has one. */
    bool is_in_buffer = is_block_member(base) && root->storage == GLSL_STORAGE_BUFFER;
    if (glsl_is_unsized(base->type) && !is_in_buffer && !is_sized_by_layout)
        glsl_error(p->c, index->position, "an array with no declared size takes only constant indices");
    if (needs_constant_index(p, base, root))
        glsl_error(p->c, index->position, "in this version, %s takes only constant indices", glsl_spell(p, base->type));
    uint32_t *used = used_length_of(base);
    if (used)
        *used = glsl_is_unsized(base->type) ? GLSL_ANY_INDEX : base->type->length;
}

glsl_expression *glsl_make_index(glsl_parser *p, glsl_expression *base, glsl_expression *index) {
    if (!glsl_is_array(base->type) && !glsl_is_matrix(base->type) && !glsl_is_vector(base->type))
        glsl_error(p->c, index->position, "%s cannot be indexed", glsl_spell(p, base->type));
    if (index->type != GLSL_INT && index->type != GLSL_UINT)
        glsl_error(p->c, index->position, "an index must be an integer, not %s", glsl_spell(p, index->type));
    glsl_check_readable(p, index);
    if (index->is_constant)
        note_constant_index(p, base, index);
    else
        note_dynamic_index(p, base, index);
    glsl_expression *pair[] = {base, index};
    glsl_expression *e =
        glsl_new_expression(p, GLSL_EXPRESSION_INDEX, glsl_element_type(base->type), base->position, 2, pair);
    if (!index->is_constant)
        e->cost = GLSL_COSTLY;
    return e;
}

static glsl_expression *make_swizzle(glsl_parser *p, glsl_expression *base, const glsl_token *name) {
    static const char letters[] = "xyzwrgbastpq";
    const char *text = name->name->text, *first = strchr(letters, text[0]);
    uint8_t swizzle[4] = {0};
    for (uint32_t i = 0; text[i]; i++) {
        const char *letter = strchr(letters, text[i]);
        if (i == 4 || !letter || (letter - letters) / 4 != (first - letters) / 4 ||
            (letter - letters) % 4 >= base->type->rows)
            glsl_error(p->c, name->position, "`%s` does not select components of %s", text, base->type->name);
        swizzle[i] = (uint8_t)((letter - letters) % 4);
    }
    const glsl_type *type = GLSL_VECTOR(base->type->kind, name->name->length);
    glsl_expression *e = glsl_new_expression(p, GLSL_EXPRESSION_SWIZZLE, type, base->position, 1, &base);
    memcpy(e->swizzle, swizzle, sizeof swizzle);
    return e;
}

/* Each member of gl_in[] and its like is a variable of its own, so gl_in[i].gl_Position becomes gl_Position[i]. */
static glsl_expression *make_builtin_member(glsl_parser *p, glsl_expression *element, const glsl_token *name) {
    const glsl_variable *block = glsl_root_variable(element);
    glsl_variable *member =
        block && element->kind == GLSL_EXPRESSION_INDEX ? glsl_builtin_member(p, block, name) : NULL;
    if (!member)
        glsl_error(p->c, name->position, "%s has no member `%s`", element->type->name, name->name->text);
    return glsl_make_index(p, glsl_make_variable(p, member, element->position), element->operands[1]);
}

glsl_expression *glsl_make_field(glsl_parser *p, glsl_expression *base, const glsl_token *name) {
    const glsl_type *type = base->type;
    if (glsl_is_vector(type) || (glsl_is_scalar(type) && glsl_has(p->c, GLSL_PACK_420)))
        return make_swizzle(p, base, name);
    if (type->kind == IR_KIND_BLOCK && type->length == 0)
        return make_builtin_member(p, base, name);
    for (uint32_t i = 0; ir_data_type_is_record(type) && i < type->length; i++)
        if (type->members[i].name == name->name->text)
            return make_member(p, base, i, base->position);
    glsl_error(p->c, name->position, "%s has no member `%s`", glsl_spell(p, type), name->name->text);
}

glsl_expression *glsl_make_length(glsl_parser *p, glsl_expression *base, glsl_position position) {
    if (!glsl_is_array(base->type) && !glsl_is_matrix(base->type) && !glsl_is_vector(base->type))
        glsl_error(p->c, position, "%s has no length", glsl_spell(p, base->type));
    if (glsl_is_array(base->type))
        glsl_require(p->c, position, GLSL_V120, "the method `length`");
    else
        glsl_require(p->c, position, GLSL_VECTOR_LENGTH, "the length of a vector or matrix");
    if (glsl_is_unsized(base->type)) {
        if (!glsl_has(p->c, GLSL_STORAGE_BLOCKS) && !(is_vertex_array(base) && glsl_has(p->c, GLSL_GEOMETRY_SHADER4)))
            glsl_error(p->c, position, "this array has no declared size");
        glsl_expression *e = glsl_new_expression(p, GLSL_EXPRESSION_LENGTH, GLSL_INT, position, 1, &base);
        e->is_constant = false;
        return e;
    }
    glsl_expression *pair[] = {base, glsl_make_literal(p, GLSL_INT, glsl_element_count(base->type), position)};
    if (base->is_constant || glsl_root_variable(base))
        return pair[1];
    return glsl_new_expression(p, GLSL_EXPRESSION_SEQUENCE, GLSL_INT, position, 2, pair);
}

uint8_t glsl_memory_qualifiers_of(const glsl_expression *e) {
    for (; e->kind != GLSL_EXPRESSION_VARIABLE; e = e->operands[0]) {
        if (is_block_member(e))
            return e->operands[0]->type->members[e->member].qualifiers.memory;
        if (e->kind != GLSL_EXPRESSION_MEMBER && e->kind != GLSL_EXPRESSION_INDEX && e->kind != GLSL_EXPRESSION_SWIZZLE)
            return 0;
    }
    return e->variable->qualifiers.memory;
}

static void check_sized(glsl_parser *p, const glsl_expression *e) {
    if (!glsl_is(e->type, GLSL_AGGREGATE_KINDS))
        return;
    if (glsl_contents_of(e->type).unsized)
        glsl_error(p->c, e->position, "an array with no declared size cannot be used whole");
    uint32_t *used = glsl_is_array(e->type) ? used_length_of(e) : NULL;
    if (used)
        *used = e->type->length;
}

void glsl_check_readable(glsl_parser *p, const glsl_expression *e) {
    if (e->type == GLSL_VOID)
        glsl_error(p->c, e->position, "this expression has no value");
    check_sized(p, e);
    if (glsl_has(p->c, GLSL_MEMORY_QUALIFIERS) && glsl_memory_qualifiers_of(e) & IR_WRITE_ONLY &&
        !glsl_contains(e->type, GLSL_KIND(IMAGE)))
        glsl_error(p->c, e->position, "what is declared `writeonly` cannot be read");
}

static void check_written_part(glsl_parser *p, const glsl_expression *e) {
    for (uint32_t i = 0; e->kind == GLSL_EXPRESSION_SWIZZLE && i < e->type->rows; i++)
        if (memchr(e->swizzle, e->swizzle[i], i))
            glsl_error(p->c, e->position, "a swizzle that repeats a component cannot be assigned to");
    if (p->c->stage == IR_STAGE_TESS_CONTROL && e->kind == GLSL_EXPRESSION_INDEX && is_vertex_array(e->operands[0])) {
        const glsl_expression *index = e->operands[1];
        if (index->kind != GLSL_EXPRESSION_VARIABLE || strcmp(index->variable->name, "gl_InvocationID") != 0)
            glsl_error(p->c, index->position, "a control shader writes only the vertex `gl_InvocationID`");
    }
}

void glsl_mark_assigned(glsl_parser *p, const glsl_expression *target) {
    glsl_variable *root = glsl_root_variable(target);
    if (!root)
        glsl_error(p->c, target->position, "this expression cannot be assigned to");
    bool qualifies_texels = glsl_contains(target->type, GLSL_KIND(IMAGE)) && root->storage != GLSL_STORAGE_BUFFER;
    if (root->read_only || (glsl_memory_qualifiers_of(target) & IR_READ_ONLY && !qualifies_texels))
        glsl_error(p->c, target->position, "`%s` is read-only", *root->name ? root->name : root->type->name);
    check_sized(p, target);
    for (const glsl_expression *e = target; e->kind != GLSL_EXPRESSION_VARIABLE; e = e->operands[0])
        check_written_part(p, e);
    root->usage.assigned = true;
}
