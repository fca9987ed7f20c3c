/* GLSL 4.60 §4.3.9: interface blocks. A block is one variable; its members carry the qualifiers that they inherit. */
#include "glsl/parse/parser.h"

enum { MAX_BLOCKS = 1024 };

typedef struct {
    const glsl_qualifier *qualifier;
    glsl_storage storage;
    glsl_token name;
    ir_qualifiers qualifiers;
    glsl_packing packing;
    glsl_member_declarations members;
} block;

static bool is_buffer_backed(const block *b) {
    return b->storage == GLSL_STORAGE_UNIFORM || b->storage == GLSL_STORAGE_BUFFER;
}

static ir_layout layout_of(const block *b) {
    return b->packing == GLSL_PACKING_STD430 ? IR_LAYOUT_STD430 : IR_LAYOUT_STD140;
}

static void qualify_buffer_block(glsl_parser *p, block *b) {
    const glsl_qualifier *q = b->qualifier;
    bool uniform = b->storage == GLSL_STORAGE_UNIFORM;
    if (uniform)
        glsl_require(p->c, b->name.position, GLSL_UNIFORM_BLOCKS, "uniform blocks");
    glsl_allow_only(p, q, GLSL_STORAGE_WORDS | (uniform ? 0 : GLSL_MEMORY_WORDS),
                    GLSL_SLOT(PACKING) | GLSL_SLOT(ROW_MAJOR) | GLSL_SLOT(BINDING) | GLSL_SLOT(ALIGN), "this block");
    glsl_layout layout = uniform ? p->uniform_defaults : p->buffer_defaults;
    glsl_layout_merge(&layout, &q->layout);
    b->packing = glsl_layout_get(&layout, GLSL_SLOT_PACKING, GLSL_PACKING_SHARED);
    b->qualifiers.row_major = glsl_layout_get(&layout, GLSL_SLOT_ROW_MAJOR, false);
    if (uniform && b->packing == GLSL_PACKING_STD430)
        glsl_error(p->c, q->position, "std430 is only for buffer blocks");
}

static void qualify_varying_block(glsl_parser *p, block *b) {
    const glsl_qualifier *q = b->qualifier;
    bool input = b->storage == GLSL_STORAGE_INPUT;
    bool carries_task = p->c->stage == IR_STAGE_TASK || (p->c->stage == IR_STAGE_MESH && input);
    glsl_require(p->c, b->name.position, GLSL_IO_BLOCKS, "input and output blocks");
    if (p->c->stage == (input ? IR_STAGE_VERTEX : IR_STAGE_FRAGMENT) || q->words & GLSL_QUALIFIER(VARYING) ||
        carries_task != b->qualifiers.per_task)
        glsl_error(p->c, q->position, "a %s shader cannot have this block", ir_stage_name(p->c->stage));
    uint64_t words = glsl_varying_words(p, b->storage) & ~(GLSL_INTERPOLATION_WORDS | GLSL_PRECISION_WORDS);
    uint64_t slots = carries_task ? GLSL_SLOT(PACKING) | GLSL_SLOT(ROW_MAJOR) : glsl_varying_slots(p, b->storage);
    glsl_allow_only(p, q, words, slots & ~GLSL_SLOT(COMPONENT), "this block");

    if (!input)
        glsl_apply_output_defaults(p, q, &b->qualifiers);
    if (carries_task)
        b->storage = GLSL_STORAGE_PAYLOAD;
}

static ir_qualifiers qualify_buffer_member(glsl_parser *p, const block *b, const glsl_member_declaration *member) {
    const glsl_qualifier *q = &member->qualifier;
    uint64_t words =
        GLSL_STORAGE_WORDS | GLSL_PRECISION_WORDS | (b->storage == GLSL_STORAGE_BUFFER ? GLSL_MEMORY_WORDS : 0);
    glsl_qualifier_set more = glsl_handle_qualifiers(p, q, member->type);
    glsl_allow_only(p, q, words | more.words, GLSL_SLOT(ROW_MAJOR) | GLSL_SLOT(OFFSET) | GLSL_SLOT(ALIGN) | more.slots,
                    "this member");
    ir_qualifiers result = glsl_resolve_qualifier(q);
    result.row_major = glsl_layout_get(&q->layout, GLSL_SLOT_ROW_MAJOR, b->qualifiers.row_major);
    result.align = glsl_layout_get(&q->layout, GLSL_SLOT_ALIGN, b->qualifiers.align);
    result.memory |= b->qualifiers.memory;
    if (result.offset != IR_UNSET || result.align != IR_UNSET) {
        glsl_require(p->c, q->position, GLSL_ENHANCED_LAYOUTS, "offsets on members");
        if (b->packing < GLSL_PACKING_STD140)
            glsl_error(p->c, q->position, "offset and align are only for std140 and std430 blocks");
    }
    if (result.align != IR_UNSET && !util_is_pow2((uint32_t)result.align))
        glsl_error(p->c, q->position, "align must be a power of two");
    return result;
}

static int32_t inherit(glsl_parser *p, const glsl_qualifier *q, glsl_layout_slot slot, int32_t of_block) {
    if (glsl_layout_get(&q->layout, slot, UTIL_MAX(of_block, 0)) != UTIL_MAX(of_block, 0))
        glsl_error(p->c, q->position, "a member's %s must be that of its block", glsl_layout_slot_name(slot));
    return glsl_layout_get(&q->layout, slot, of_block);
}

static ir_qualifiers qualify_varying_member(glsl_parser *p, const block *b, const glsl_member_declaration *member) {
    glsl_qualifier q = member->qualifier;
    if (q.words & GLSL_PER_VERTEX_WORDS & ~b->qualifier->words)
        glsl_error(p->c, q.position, "only a whole block can be read per vertex");
    q.words |= b->qualifier->words & ~GLSL_QUALIFIER(LAYOUT);
    if (b->storage == GLSL_STORAGE_PAYLOAD)
        return glsl_resolve_qualifier(&q);
    glsl_check_varying(p, &q, b->storage, member->type);
    if (glsl_layout_has(&q.layout, GLSL_SLOT_LOCATION) && !p->c->language.es)
        glsl_require(p->c, q.position, GLSL_ENHANCED_LAYOUTS, "locations on members");
    ir_qualifiers result = glsl_resolve_qualifier(&q);
    result.stream = inherit(p, &q, GLSL_SLOT_STREAM, b->qualifiers.stream);
    result.xfb_buffer = inherit(p, &q, GLSL_SLOT_XFB_BUFFER, b->qualifiers.xfb_buffer);
    if (b->storage == GLSL_STORAGE_OUTPUT)
        glsl_apply_output_defaults(p, &q, &result);
    return result;
}

static bool is_per_view(const glsl_parser *p, const block *b, uint32_t index) {
    return glsl_is_per_view(p, b->qualifier) || glsl_is_per_view(p, &b->members.items[index].qualifier);
}

static ir_member make_member(glsl_parser *p, const block *b, uint32_t index) {
    const glsl_member_declaration *member = &b->members.items[index];
    const glsl_type *type = member->type;
    glsl_position position = member->name.position;
    glsl_check_name(p, &member->name);
    if (is_per_view(p, b, index))
        type = glsl_size_view_array(p, &member->qualifier, type);
    if (member->qualifier.words & GLSL_STORAGE_WORDS & ~b->qualifier->words)
        glsl_error(p->c, position, "a member's storage qualifier must be that of its block");
    if (glsl_contains(type, glsl_uniform_only_kinds(&p->c->language)))
        glsl_error(p->c, position, "a block cannot hold %s", glsl_spell(p, type));
    bool may_be_unsized = !p->c->language.es || (b->storage == GLSL_STORAGE_BUFFER && index + 1 == b->members.count);
    if (glsl_is_array(type) && glsl_contents_of(may_be_unsized ? type->element : type).unsized)
        glsl_error(p->c, position, "the array `%s` needs a size", member->name.name->text);
    ir_member result = {member->name.name->text, type,
                        is_buffer_backed(b) ? qualify_buffer_member(p, b, member)
                                            : qualify_varying_member(p, b, member)};
    result.qualifiers.precision = glsl_resolve_precision(p, &member->qualifier, type);
    return result;
}

/* GLSL 4.60 §4.4.5: an offset is aligned for its type, and past the member before. */
static void check_offsets(glsl_parser *p, const block *b, const glsl_type *type) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < type->length; i++) {
        const ir_member *member = &type->members[i];
        bool row_major = member->qualifiers.row_major;
        uint32_t offset = (uint32_t)member->qualifiers.offset;
        if (member->qualifiers.offset != IR_UNSET &&
            (offset < end || offset % ir_layout_alignment(member->type, layout_of(b), row_major)))
            glsl_error(p->c, b->members.items[i].name.position, "at offset %u, `%s` %s", offset, member->name,
                       offset < end ? "overlaps the member before it" : "is not aligned");
        end = ir_layout_place_member(type, i, layout_of(b), row_major, end) +
              ir_layout_size(member->type, layout_of(b), row_major);
    }
}

static void check_locations(glsl_parser *p, const block *b, const glsl_type *type) {
    uint32_t located = 0;
    for (uint32_t i = 0; i < type->length; i++)
        located += type->members[i].qualifiers.location != IR_UNSET;
    if (located && located < type->length && b->qualifiers.location == IR_UNSET)
        glsl_error(p->c, b->name.position, "in a block with no location, either all members have one or none does");
    if (b->qualifiers.xfb_offset != IR_UNSET &&
        b->qualifiers.xfb_offset % (glsl_contains(type, GLSL_64_BIT_KINDS) ? 8 : 4))
        glsl_error(p->c, b->name.position, "this block cannot have the xfb_offset %d", b->qualifiers.xfb_offset);
}

static const glsl_type *make_type(glsl_parser *p, const block *b) {
    ir_member *members = UTIL_NEW(p->arena, ir_member, b->members.count);
    bool has_offsets = false;
    for (uint32_t i = 0; i < b->members.count; i++) {
        members[i] = make_member(p, b, i);
        has_offsets |= members[i].qualifiers.offset != IR_UNSET;
    }
    const glsl_type *type = glsl_record_type(p->arena, IR_KIND_BLOCK, b->name.name->text, members, b->members.count);
    glsl_checked_type(p, type, b->name.position);
    if (has_offsets)
        check_offsets(p, b, type);
    check_locations(p, b, type);
    return type;
}

static void check_name_is_new(glsl_parser *p, const block *b) {
    glsl_check_name(p, &b->name);
    if (b->name.name->symbol && b->name.name->symbol->kind != GLSL_SYMBOL_BLOCK)
        glsl_error(p->c, b->name.position, "`%s` is already declared", b->name.name->text);
    if (p->blocks.count == MAX_BLOCKS)
        glsl_error(p->c, b->name.position, "a shader may declare at most %d blocks", MAX_BLOCKS);
    for (uint32_t i = 0; i < p->blocks.count; i++)
        if (p->blocks.items[i]->storage == b->storage && p->blocks.items[i]->type->name == b->name.name->text)
            glsl_error(p->c, b->name.position, "the block `%s` is already declared", b->name.name->text);
}

static void declare_instance(glsl_parser *p, const block *b, const glsl_token *instance, const glsl_type *type) {
    glsl_variable *variable = glsl_new_variable(p, instance ? instance->name->text : "", type, b->storage);
    variable->position = instance ? instance->position : b->name.position;
    variable->qualifiers = b->qualifiers;
    variable->packing = b->packing;
    variable->read_only |= b->storage == GLSL_STORAGE_PAYLOAD && p->c->stage == IR_STAGE_MESH;
    variable->usage.member_lengths = UTIL_NEW(p->arena, uint32_t, b->members.count);
    bool *per_view = UTIL_NEW(p->arena, bool, b->members.count);
    for (uint32_t i = 0; i < b->members.count; i++) {
        per_view[i] = is_per_view(p, b, i);
        if (per_view[i])
            variable->per_view_members = per_view;
    }
    *UTIL_PUSH(p->c->scratch, &p->blocks) = variable;
    if (is_buffer_backed(b))
        glsl_check_binding(p, b->qualifier, type,
                           b->storage == GLSL_STORAGE_UNIFORM ? "gl_MaxUniformBufferBindings"
                                                              : "gl_MaxShaderStorageBufferBindings");
    else
        glsl_split_vertex_array(p, variable);
    if (glsl_is_array(variable->type) &&
        (glsl_is_unsized(variable->type->element) ||
         ((p->c->language.es || is_buffer_backed(b)) && glsl_is_unsized(variable->type))))
        glsl_error(p->c, variable->position, "this array of blocks needs a size");
    if (p->c->language.es && glsl_is_array(variable->type) && glsl_is_array(variable->type->element))
        glsl_error(p->c, variable->position, "GLSL ES has no arrays of arrays of blocks");
    if (glsl_is_array(variable->type) && variable->type->element->kind == IR_KIND_BLOCK &&
        b->qualifiers.location == IR_UNSET && variable->type->element->members->qualifiers.location != IR_UNSET)
        glsl_error(p->c, variable->position, "the members of an array of blocks cannot have locations");
    if (instance)
        glsl_declare(p, instance, GLSL_SYMBOL_VARIABLE)->variable = variable;
    for (uint32_t i = 0; !instance && i < b->members.count; i++) {
        glsl_symbol *symbol = glsl_declare(p, &b->members.items[i].name, GLSL_SYMBOL_MEMBER);
        symbol->variable = variable;
        symbol->member = i;
    }
}

void glsl_parse_block(glsl_parser *p, const glsl_qualifier *q) {
    block b = {q, glsl_storage_of(p, q), glsl_expect_name(p), glsl_resolve_qualifier(q)};
    if (is_buffer_backed(&b))
        qualify_buffer_block(p, &b);
    else if (b.storage == GLSL_STORAGE_INPUT || b.storage == GLSL_STORAGE_OUTPUT)
        qualify_varying_block(p, &b);
    else
        glsl_error(p->c, q->position, "a block is `in`, `out`, `uniform` or `buffer`");
    b.members = glsl_parse_members(p);

    glsl_token name = p->token;
    const glsl_token *instance = glsl_accept(p, GLSL_TOKEN_NAME) ? &name : NULL;
    if (instance)
        glsl_require(p->c, name.position, GLSL_INSTANCE_NAMES, "instance names for blocks");
    if (!is_buffer_backed(&b) && strncmp(b.name.name->text, "gl_", 3) == 0) {
        const glsl_type *shape = instance ? glsl_parse_dimensions(p, GLSL_INT) : GLSL_INT;
        if (instance && glsl_contents_of(shape).depth != 1)
            glsl_error(p->c, name.position, "`%s` is an array of one dimension", name.name->text);
        glsl_redeclare_builtin_block(p, q, &b.name, b.members, instance, shape->length);
    } else {
        check_name_is_new(p, &b);
        const glsl_type *type = make_type(p, &b);
        declare_instance(p, &b, instance, instance ? glsl_parse_dimensions(p, type) : type);
        if (!b.name.name->symbol)
            glsl_push_symbol(p, b.name.name, GLSL_SYMBOL_BLOCK);
    }
    glsl_expect(p, GLSL_TOKEN_SEMICOLON);
}

/* EXT_bindable_uniform: the uniform becomes the one member of a block of its own name. */
void glsl_wrap_bindable(glsl_parser *p, glsl_variable *variable, glsl_symbol *symbol) {
    ir_member *member = UTIL_NEW(p->arena, ir_member, 1);
    *member = (ir_member){variable->name, variable->type, glsl_no_qualifiers};
    variable->type = glsl_record_type(p->arena, IR_KIND_BLOCK, variable->name, member, 1);
    variable->name = "";
    variable->bindable = true;
    variable->packing = GLSL_PACKING_STD140;
    variable->usage.member_lengths = UTIL_NEW(p->arena, uint32_t, 1);
    symbol->kind = GLSL_SYMBOL_MEMBER;
}
