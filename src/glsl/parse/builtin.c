/* Makes built-in variables from their rows when a shader first names them, and checks their redeclarations. */
#include "glsl/builtin/variables.h"
#include "glsl/parse/parser.h"

static const glsl_word *word_for(const char *name) {
    size_t length = strlen(name);
    return glsl_find_word(name, length, glsl_hash_text(name, length));
}

int32_t glsl_limit(const glsl_parser *p, const char *name) {
    int32_t value = p->c->options->limit(p->c->options->context, name);
    return value ? value : word_for(name)->variables->length;
}

/* No shader can declare the name, so its symbol is outside every scope. */
static const glsl_type *structure_of(glsl_parser *p, const glsl_builtin_variable *row) {
    glsl_name *name = glsl_intern(p->c, row->text);
    if (name->symbol)
        return name->symbol->type;
    UTIL_VECTOR(ir_member) members = {0};
    for (const glsl_builtin_member_row *member = row->members; member->name; member++)
        *UTIL_PUSH(p->arena, &members) =
            (ir_member){glsl_intern(p->c, member->name)->text, member->type, glsl_no_qualifiers};
    name->symbol = UTIL_NEW(p->c->scratch, glsl_symbol, 1);
    name->symbol->kind = GLSL_SYMBOL_TYPE;
    return name->symbol->type = glsl_record_type(p->arena, IR_KIND_STRUCT, name->text, members.items, members.count);
}

const glsl_type *glsl_builtin_structure(glsl_parser *p, glsl_name *name) {
    if (strncmp(name->text, "gl_", 3) != 0)
        return NULL;
    for (const glsl_builtin_variable *row = glsl_builtin_variables; row->name; row++)
        if (row->flags & GLSL_BUILTIN_STRUCT && glsl_has(p->c, row->feature) && strcmp(row->text, name->text) == 0)
            return structure_of(p, row);
    return NULL;
}

static const glsl_type *row_type(glsl_parser *p, const glsl_builtin_variable *row) {
    const glsl_type *type = row->type;
    if (row->flags & GLSL_BUILTIN_BLOCK)
        return glsl_record_type(p->arena, IR_KIND_BLOCK, row->text, NULL, 0);
    if (row->flags & GLSL_BUILTIN_STRUCT)
        type = structure_of(p, row);
    if (row->flags & GLSL_BUILTIN_ARRAY)
        return glsl_array_type(p->arena, type, (uint32_t)(row->limit ? glsl_limit(p, row->limit) : row->length));
    return row->flags & GLSL_BUILTIN_UNSIZED ? glsl_array_type(p->arena, type, 0) : type;
}

static const uint64_t *constant_value(glsl_parser *p, const glsl_builtin_variable *row, glsl_position position) {
    uint64_t *values = UTIL_NEW(p->arena, uint64_t, row->type->rows);
    if (row->flags & GLSL_BUILTIN_LOCAL_SIZE && !glsl_layout_has(&p->unit->layout, GLSL_SLOT_LOCAL_SIZE_X))
        glsl_error(p->c, position, "`%s` is used before the local size is declared", row->name);
    for (uint32_t i = 0; i < row->type->rows; i++) {
        if (row->flags & GLSL_BUILTIN_LOCAL_SIZE)
            values[i] = (uint32_t)p->unit->layout.values[GLSL_SLOT_LOCAL_SIZE_X + i];
        else
            values[i] = (uint32_t)glsl_limit(p, row->name);
    }
    return values;
}

/* The bit that stands for a row in glsl_unit.per_vertex_members; those rows come first in the table. */
static uint32_t member_bit(const glsl_builtin_variable *row) {
    return row->flags & GLSL_BUILTIN_PER_VERTEX ? 1u << (row - glsl_builtin_variables) : 0;
}

static glsl_variable *find_instance(const glsl_parser *p, const glsl_builtin_variable *row, glsl_storage storage) {
    for (uint32_t i = 0; i < p->builtins.count; i++)
        if (p->builtins.items[i]->builtin == row && p->builtins.items[i]->storage == storage)
            return p->builtins.items[i];
    return NULL;
}

static glsl_variable *instantiate(glsl_parser *p, const glsl_builtin_variable *row, glsl_storage storage,
                                  bool per_vertex, glsl_position position) {
    uint32_t kept = p->unit->per_vertex_members[storage == GLSL_STORAGE_OUTPUT];
    if (kept && member_bit(row) & ~kept)
        glsl_error(p->c, position, "`%s` is left out of the redeclared block", row->name);
    glsl_variable *variable = find_instance(p, row, storage);
    if (variable)
        return variable;
    variable = glsl_new_variable(p, row->name, row_type(p, row), storage);
    variable->builtin = row;
    variable->position = position;
    variable->per_vertex = per_vertex;
    variable->qualifiers.patch = row->flags & GLSL_BUILTIN_PATCH;
    variable->qualifiers.per_primitive = row->flags & GLSL_BUILTIN_PER_PRIMITIVE;
    variable->qualifiers.interpolation = row->flags & GLSL_BUILTIN_FLAT     ? IR_INTERPOLATE_FLAT
                                         : row->flags & GLSL_BUILTIN_LINEAR ? IR_INTERPOLATE_LINEAR
                                                                            : IR_INTERPOLATE_SMOOTH;
    if (row->flags & (GLSL_BUILTIN_CONSTANT | GLSL_BUILTIN_LOCAL_SIZE)) {
        variable->constant = constant_value(p, row, position);
        variable->read_only = true;
    }
    if (row->flags & GLSL_BUILTIN_FETCHED) {
        instantiate(p, word_for(row->text)->variables, GLSL_STORAGE_OUTPUT, false, position)->usage.named = true;
        variable->read_only = true;
    }
    if (per_vertex)
        glsl_size_vertex_array(p, variable, position);
    *UTIL_PUSH(p->c->scratch, &p->builtins) = variable;
    return variable;
}

static const glsl_builtin_variable *row_for_stage(const glsl_parser *p, const glsl_word *word, bool needs_feature) {
    for (uint32_t i = 0; word && i < word->variable_count; i++) {
        const glsl_builtin_variable *row = &word->variables[i];
        if (row->stages >> p->c->stage & 1 && !(row->flags & GLSL_BUILTIN_MEMBER_ONLY) && row->feature != GLSL_NEVER &&
            (!needs_feature || glsl_has(p->c, row->feature)))
            return row;
    }
    return NULL;
}

glsl_variable *glsl_builtin_named(glsl_parser *p, const glsl_token *name) {
    const glsl_builtin_variable *row = row_for_stage(p, name->name->word, true);
    if (!row) {
        row = row_for_stage(p, name->name->word, false);
        if (row)
            glsl_refuse_feature(p->c, name->position, row->feature, glsl_describe_token(p->c, name));
        return NULL;
    }
    const glsl_builtin_variable *meant = row->flags & GLSL_BUILTIN_ALIAS ? word_for(row->text)->variables : row;
    return instantiate(p, meant, row->storage, row->flags & GLSL_BUILTIN_ARRAYED, name->position);
}

static const glsl_builtin_variable *member_row(const glsl_parser *p, const glsl_token *name, bool per_primitive) {
    const glsl_word *word = name->name->word;
    uint32_t flag = per_primitive ? GLSL_BUILTIN_PER_PRIMITIVE : GLSL_BUILTIN_PER_VERTEX;
    for (uint32_t i = 0; word && i < word->variable_count; i++)
        if (word->variables[i].flags & flag && glsl_has(p->c, word->variables[i].feature))
            return &word->variables[i];
    return NULL;
}

glsl_variable *glsl_builtin_member(glsl_parser *p, const glsl_variable *block, const glsl_token *name) {
    const glsl_builtin_variable *row = member_row(p, name, block->qualifiers.per_primitive);
    glsl_variable *member = row ? instantiate(p, row, block->storage, true, name->position) : NULL;
    if (member && !member->vertex_count)
        member->vertex_count = block->vertex_count;
    return member;
}

static void redeclare_type(glsl_parser *p, glsl_variable *variable, const glsl_type *type, glsl_position position) {
    bool leaves_size_out = glsl_is_unsized(type) && glsl_is_array(variable->type) && !variable->builtin->limit;
    if (leaves_size_out ? type->element == variable->type->element : glsl_same_type(variable->type, type))
        return;
    if (!glsl_is_unsized(variable->type) || !glsl_is_array(type) || type->element != variable->type->element)
        glsl_error(p->c, position, "`%s` is %s", variable->name, glsl_spell(p, variable->type));
    uint32_t limit = variable->builtin->limit ? (uint32_t)glsl_limit(p, variable->builtin->limit) : type->length;
    if (type->length < variable->usage.length || type->length > limit)
        glsl_error(p->c, position, "the size of `%s` must lie between %u and %u", variable->name,
                   variable->usage.length, limit);
    variable->type = type;
}

/* gl_FragCoord and gl_FragDepth: the layout belongs to the stage, and every redeclaration gives the same one. */
static void redeclare_layout(glsl_parser *p, glsl_variable *variable, const glsl_qualifier *q, uint64_t slots) {
    glsl_allow_only(p, q, GLSL_STORAGE_WORDS | GLSL_PRECISION_WORDS, slots, variable->name);
    if (variable->usage.named && !variable->redeclared)
        glsl_error(p->c, q->position, "`%s` must be redeclared before it is used", variable->name);
    glsl_layout layout = {0};
    UTIL_FOR_EACH_BIT(slot, slots)
    glsl_layout_put(&layout, slot, glsl_layout_get(&q->layout, slot, 0));
    if (glsl_layout_merge(&p->unit->layout, &layout))
        glsl_error(p->c, q->position, "`%s` was redeclared differently before", variable->name);
}

static void adopt_qualifiers(glsl_parser *p, glsl_variable *variable, const glsl_qualifier *q) {
    ir_qualifiers given = glsl_resolve_qualifier(q);
    given.invariant |= variable->qualifiers.invariant;
    given.per_primitive = variable->qualifiers.per_primitive;
    if (given.per_vertex)
        glsl_error(p->c, q->position, "the built-in `%s` cannot be read per vertex", variable->name);
    variable->qualifiers = given;
    if (variable->storage == GLSL_STORAGE_OUTPUT)
        glsl_apply_output_defaults(p, q, &variable->qualifiers);
}

void glsl_redeclare_builtin(glsl_parser *p, glsl_variable *variable, const glsl_qualifier *q, const glsl_type *type,
                            glsl_position position) {
    const glsl_builtin_variable *row = variable->builtin;
    glsl_storage storage = glsl_storage_of(p, q);
    bool is_array = row->flags & GLSL_BUILTIN_UNSIZED;
    bool same_storage = storage == (variable->storage == GLSL_STORAGE_SYSTEM ? GLSL_STORAGE_INPUT : variable->storage);
    if (!same_storage || p->unit->per_vertex_members[GLSL_OUT] & member_bit(row))
        glsl_error(p->c, position, "`%s` cannot be redeclared this way", variable->name);
    redeclare_type(p, variable, variable->per_vertex && glsl_is_array(type) ? type->element : type, position);

    if (strcmp(row->name, "gl_FragCoord") == 0 && glsl_has(p->c, GLSL_COORD_CONVENTIONS)) {
        redeclare_layout(p, variable, q, GLSL_SLOT(ORIGIN_UPPER_LEFT) | GLSL_SLOT(PIXEL_CENTER_INTEGER));
    } else if (strcmp(row->name, "gl_FragDepth") == 0 && glsl_has(p->c, GLSL_CONSERVATIVE_DEPTH)) {
        redeclare_layout(p, variable, q, GLSL_SLOT(DEPTH));
    } else if (strncmp(row->name, "gl_SampleMask", strlen("gl_SampleMask")) == 0) {
        glsl_allow_only(p, q, GLSL_STORAGE_WORDS | GLSL_PRECISION_WORDS, 0, variable->name);
    } else if (row->flags & GLSL_BUILTIN_FETCHED) {
        glsl_allow_only(p, q, GLSL_PRECISION_WORDS, GLSL_SLOT(NONCOHERENT), variable->name);
        variable->noncoherent = glsl_layout_has(&q->layout, GLSL_SLOT_NONCOHERENT);
    } else if (is_array || (row->flags & GLSL_BUILTIN_COLOR && glsl_has(p->c, GLSL_FLAT)) ||
               (row->flags & GLSL_BUILTIN_PER_VERTEX && glsl_has(p->c, GLSL_VARYING_LOCATION) &&
                !variable->usage.named)) {
        glsl_allow_only(p, q, glsl_varying_words(p, variable->storage),
                        glsl_varying_slots(p, variable->storage) & ~(GLSL_SLOT(LOCATION) | GLSL_SLOT(COMPONENT)),
                        variable->name);
        adopt_qualifiers(p, variable, q);
    } else {
        glsl_error(p->c, position, "the built-in `%s` cannot be redeclared", variable->name);
    }
    variable->redeclared = true;
}

/* The variable that stands for an arrayed built-in block; NULL for the blocks that have no instance name. */
static glsl_variable *redeclared_instance(glsl_parser *p, glsl_storage storage, const glsl_token *block,
                                          const glsl_token *instance) {
    glsl_variable *variable = instance ? glsl_builtin_named(p, instance) : NULL;
    bool is_arrayed = p->c->stage == IR_STAGE_TESS_CONTROL || p->c->stage == IR_STAGE_MESH ||
                      (storage == GLSL_STORAGE_INPUT && p->c->stage != IR_STAGE_FRAGMENT);
    const char *unnamed = p->c->stage == IR_STAGE_FRAGMENT ? "gl_PerFragment" : "gl_PerVertex";
    bool exists = is_arrayed
                      ? variable && variable->storage == storage && strcmp(variable->type->name, block->name->text) == 0
                      : !instance && glsl_token_is_name(block, unnamed);
    if (!exists)
        glsl_error(p->c, block->position, "this shader has no built-in block `%s` with this instance name",
                   block->name->text);
    return variable;
}

static glsl_variable *redeclared_member(glsl_parser *p, const glsl_variable *instance, const glsl_token *name) {
    glsl_variable *member = instance ? glsl_builtin_member(p, instance, name) : glsl_builtin_named(p, name);
    glsl_storage wanted = p->c->stage == IR_STAGE_FRAGMENT ? GLSL_STORAGE_INPUT : GLSL_STORAGE_OUTPUT;
    bool belongs =
        member &&
        (instance || (member->storage == wanted && (member_bit(member->builtin) || p->c->stage != IR_STAGE_GEOMETRY)));
    if (!belongs)
        glsl_error(p->c, name->position, "the built-in block has no member `%s`", name->name->text);
    return member;
}

void glsl_redeclare_builtin_block(glsl_parser *p, const glsl_qualifier *q, const glsl_token *block,
                                  glsl_member_declarations members, const glsl_token *instance, uint32_t length) {
    glsl_storage storage = glsl_storage_of(p, q);
    glsl_variable *array = redeclared_instance(p, storage, block, instance);
    bool per_primitive = array && array->qualifiers.per_primitive;
    for (uint32_t i = 0; i < p->builtins.count; i++) {
        const glsl_variable *earlier = p->builtins.items[i];
        bool belongs =
            earlier == array || (earlier->storage == storage && member_bit(earlier->builtin) && !per_primitive);
        if (belongs && (earlier->usage.named || earlier->redeclared))
            glsl_error(p->c, block->position, "`%s` must be redeclared once, before it is used", block->name->text);
    }
    if (array && length) {
        array->vertex_count = length;
        glsl_size_vertex_array(p, array, instance->position);
    }

    int32_t next_offset = glsl_layout_get(&q->layout, GLSL_SLOT_XFB_OFFSET, 0);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < members.count; i++) {
        glsl_member_declaration *declared = &members.items[i];
        glsl_variable *member = redeclared_member(p, array, &declared->name);
        redeclare_type(p, member, declared->type, declared->name.position);
        glsl_allow_only(p, &declared->qualifier, glsl_varying_words(p, storage), glsl_varying_slots(p, storage),
                        member->name);
        glsl_qualifier merged = {q->words | declared->qualifier.words, declared->qualifier.position, q->layout};
        /* The block's xfb_offset is that of its first member, and the rest follow. */
        if (glsl_layout_has(&q->layout, GLSL_SLOT_XFB_OFFSET))
            merged.layout.values[GLSL_SLOT_XFB_OFFSET] = next_offset;
        glsl_layout_merge(&merged.layout, &declared->qualifier.layout);
        adopt_qualifiers(p, member, &merged);
        next_offset =
            (int32_t)UTIL_MIN(member->qualifiers.xfb_offset + INT64_C(4) * glsl_components(member->type), INT32_MAX);
        member->redeclared = true;
        kept |= member_bit(member->builtin);
    }
    p->unit->per_vertex_members[storage == GLSL_STORAGE_OUTPUT] |= kept;
}
