#include "glsl/lower/lower.h"

static ir_var *create_variables(ir_builder *b, const glsl_type *type, ir_var *variables) {
    if (glsl_is(type, GLSL_AGGREGATE_KINDS)) {
        for (uint32_t i = 0; glsl_components(type) && i < type->length; i++)
            variables = create_variables(b, glsl_is_array(type) ? type->element : type->members[i].type, variables);
        return variables;
    }
    for (uint32_t i = 0; i < glsl_components(type); i++)
        *variables++ = ir_new_var(b, glsl_ir_type(type->kind));
    return variables;
}

/* The element type of one of a place's two arrays. */
static ir_type array_type(bool wide) {
    return wide ? IR_I64 : IR_I32;
}

void glsl_place_allocate(glsl_lowering *l, const glsl_type *type, bool indexed_dynamically, glsl_place *place) {
    uint32_t count = glsl_components(type);
    ir_var *variables = glsl_new_values(l, count);
    *place = (glsl_place){type, GLSL_PLACE_VARIABLES, .variables = variables};
    if (!indexed_dynamically || !count || !glsl_contains(type, GLSL_KIND(ARRAY))) {
        create_variables(l->b, type, variables);
        return;
    }
    l->array_components += count;
    if (l->array_components > GLSL_MAX_ARRAY_COMPONENTS)
        glsl_give_up(l, "with every call inlined, the arrays that are indexed at run time have more than %d components",
                     GLSL_MAX_ARRAY_COMPONENTS);
    place->kind = GLSL_PLACE_ARRAYS;
    for (uint32_t wide = 0; wide < 2; wide++)
        if (glsl_contains(type, wide ? GLSL_64_BIT_KINDS : GLSL_BASIC_KINDS & ~GLSL_64_BIT_KINDS))
            place->arrays[wide] = ir_new_array(l->b, array_type(wide), count);
}

void glsl_place_constant(glsl_lowering *l, const glsl_type *type, const uint64_t *bits, bool indexed_dynamically,
                         glsl_place *place) {
    *place = (glsl_place){type, GLSL_PLACE_CONSTANT, .table = {bits}};
    if (!indexed_dynamically || !glsl_contains(type, GLSL_KIND(ARRAY)))
        return;
    glsl_charge(l, glsl_components(type));
    place->table.address = ir_constant_data(l->b, bits, glsl_components(type) * sizeof(uint64_t));
}

/* How many of a variable's opaque values or blocks come with each value of `type`. */
static uint32_t slots_in(const glsl_place *place, const glsl_type *type) {
    glsl_contents contents = glsl_contents_of(type);
    if (contents.kinds & GLSL_KIND(BLOCK))
        return ir_data_type_element_count(type);
    return place->is_bound ? contents.opaques : 0;
}

static bool is_array_of_buffers(const glsl_place *place) {
    return (place->kind == GLSL_PLACE_UNIFORM_BLOCK || place->kind == GLSL_PLACE_STORAGE) &&
           glsl_contains(place->type, GLSL_KIND(BLOCK));
}

static const uint32_t *member_offsets(glsl_lowering *l, const glsl_place *place) {
    const glsl_type *record = place->type;
    const glsl_member_offsets **chain = &l->member_offsets[(uintptr_t)record % GLSL_OFFSET_CHAINS];
    for (const glsl_member_offsets *known = *chain; known; known = known->next)
        if (known->record == record && known->layout == place->layout && known->row_major == place->row_major)
            return known->offsets;
    glsl_member_offsets *made = util_arena_alloc(l->arena, sizeof *made + record->length * sizeof(uint32_t));
    *made = (glsl_member_offsets){*chain, record, place->layout, place->row_major};
    for (uint32_t i = 0, end = 0; i < record->length; i++) {
        bool row_major = ir_member_is_row_major(record, i, place->row_major);
        made->offsets[i] = ir_layout_place_member(record, i, place->layout, place->row_major, end);
        end = made->offsets[i] + ir_layout_size(record->members[i].type, place->layout, row_major);
    }
    *chain = made;
    return made->offsets;
}

void glsl_place_member(glsl_lowering *l, glsl_place *place, uint32_t member) {
    const glsl_type *record = place->type;
    if (glsl_place_counts_bytes(place))
        place->offset.constant += member_offsets(l, place)[member];
    else
        place->offset.constant += glsl_member_start(record, member);
    for (uint32_t i = 0; glsl_contains(record, GLSL_OPAQUE_KINDS) && i < member; i++)
        place->slot.constant += slots_in(place, record->members[i].type);
    if (place->layout != IR_LAYOUT_TIGHT)
        place->row_major = ir_member_is_row_major(record, member, place->row_major);
    if (record->kind == IR_KIND_BLOCK && place->interpolates)
        place->mode |= record->members[member].qualifiers.interpolation;
    place->type = record->members[member].type;
}

static uint32_t component_stride(const glsl_place *place) {
    if (!glsl_place_counts_bytes(place))
        return 1;
    if (place->row_stride)
        return place->row_stride;
    return ir_kind_is_64_bit(place->type->kind) ? 8 : 4;
}

uint32_t glsl_place_component_offset(const glsl_place *place, uint32_t i) {
    return place->offset.constant + (place->swizzled ? place->swizzle[i] : i) * component_stride(place);
}

typedef struct {
    uint32_t offset, slot;
} strides;

/* Narrows the place to its first element, and says how far apart the elements are. */
static strides enter(glsl_place *place) {
    const glsl_type *type = place->type, *element = glsl_element_type(type);
    strides apart = {glsl_components(element), glsl_is_array(type) ? slots_in(place, element) : 0};
    if (glsl_is_vector(type)) {
        apart.offset = component_stride(place);
    } else if (is_array_of_buffers(place)) {
        apart.offset = 0;
    } else if (glsl_place_counts_bytes(place) && glsl_is_array(type)) {
        apart.offset = ir_layout_array_stride(type, place->layout, place->row_major);
    } else if (glsl_place_counts_bytes(place)) {
        uint32_t matrix_stride = ir_layout_matrix_stride(type, place->layout, place->row_major);
        apart.offset = place->row_major ? component_stride(place) : matrix_stride;
        place->row_stride = place->row_major ? matrix_stride : 0;
    }
    place->type = element;
    place->swizzled = false;
    return apart;
}

void glsl_place_element(glsl_place *place, uint32_t index) {
    if (place->swizzled)
        index = place->swizzle[index];
    strides apart = enter(place);
    place->offset.constant += index * apart.offset;
    place->slot.constant += index * apart.slot;
}

void glsl_place_swizzle(glsl_place *place, const uint8_t *swizzle, uint32_t count) {
    uint8_t composed[4] = {0};
    for (uint32_t i = 0; i < count; i++)
        composed[i] = place->swizzled ? place->swizzle[swizzle[i]] : swizzle[i];
    memcpy(place->swizzle, composed, sizeof composed);
    place->swizzled = true;
    place->type = GLSL_VECTOR(place->type->kind, count);
}

ir_value glsl_emit_offset(ir_builder *b, uint32_t constant, ir_value dynamic) {
    return dynamic == IR_NONE ? ir_u32(b, constant) : ir_iadd(b, dynamic, ir_u32(b, constant));
}

static void add_scaled(ir_builder *b, glsl_offset *offset, ir_value index, uint32_t stride) {
    if (stride == 0)
        return;
    ir_value scaled = ir_imul(b, index, ir_u32(b, stride));
    offset->dynamic = offset->dynamic == IR_NONE ? scaled : ir_iadd(b, offset->dynamic, scaled);
}

/* An index into a swizzle, as an index into the vector under it; `*count` becomes how far that can reach. */
static ir_value unswizzle(ir_builder *b, const glsl_place *place, ir_value index, uint32_t *count) {
    ir_value component = ir_u32(b, place->swizzle[0]);
    *count = place->swizzle[0] + 1u;
    for (uint32_t i = 1; i < place->type->rows; i++) {
        ir_value is_this = ir_ieq(b, index, ir_u32(b, i));
        component = ir_select(b, is_this, ir_u32(b, place->swizzle[i]), component);
        *count = UTIL_MAX(*count, place->swizzle[i] + 1u);
    }
    return component;
}

static bool has_addresses(const glsl_place *place) {
    if (place->kind == GLSL_PLACE_CONSTANT)
        return place->table.address != IR_NONE;
    return place->kind == GLSL_PLACE_ARRAYS || place->kind >= GLSL_PLACE_CONTROL;
}

void glsl_place_index(glsl_lowering *l, glsl_place *place, ir_value index) {
    ir_builder *b = l->b;
    uint32_t count = glsl_element_count(place->type);
    uint64_t known;
    if (place->awaits_vertex) {
        place->awaits_vertex = false;
        place->vertex = place->kind == GLSL_PLACE_INPUT ? ir_umin(b, index, ir_u32(b, count - 1)) : index;
        place->type = place->type->element;
        return;
    }
    if (!count && place->kind == GLSL_PLACE_STORAGE) {
        uint32_t stride = enter(place).offset;
        add_scaled(b, &place->offset, index, stride);
        place->unsized_element = index;
        place->unsized_stride = ir_u32(b, stride);
        return;
    }
    if (ir_match_constant(b, index, &known)) {
        glsl_place_element(place, count ? UTIL_MIN((uint32_t)known, count - 1) : (uint32_t)known);
        return;
    }
    if (place->swizzled)
        index = unswizzle(b, place, index, &count);
    strides apart = enter(place);
    if (apart.slot) {
        add_scaled(b, &place->slot, ir_umin(b, index, ir_u32(b, count - 1)), apart.slot);
        place->slot_reach += (count - 1) * apart.slot;
    }
    /* Other memory checks its own bounds. */
    if (place->kind == GLSL_PLACE_CONSTANT || place->kind == GLSL_PLACE_UNIFORM)
        index = ir_umin(b, index, ir_u32(b, count - 1));
    if (has_addresses(place)) {
        add_scaled(b, &place->offset, index, apart.offset);
    } else {
        glsl_choice *choice = UTIL_NEW(l->arena, glsl_choice, 1);
        *choice = (glsl_choice){index, count, apart.offset, place->choices};
        place->choices = choice;
    }
}

static ir_value load_from_table(glsl_lowering *l, const glsl_place *place, uint32_t offset) {
    ir_builder *b = l->b;
    ir_kind kind = place->type->kind;
    if (place->offset.dynamic == IR_NONE) {
        uint64_t bits = place->table.bits[offset];
        return kind == IR_KIND_BOOL ? ir_bool(b, bits != 0) : ir_constant(b, glsl_ir_type(kind), bits);
    }
    ir_value bytes = ir_imul(b, place->offset.dynamic, ir_u32(b, sizeof(uint64_t)));
    ir_memory from = {place->table.address, bytes, offset * (uint32_t)sizeof(uint64_t), IR_ACCESS_TABLE};
    if (kind == IR_KIND_BOOL)
        return glsl_emit_convert(b, IR_KIND_BOOL, IR_KIND_INT, ir_load(b, IR_I32, from));
    return ir_load(b, glsl_ir_type(kind), from);
}

static ir_value load_component(glsl_lowering *l, const glsl_place *place, uint32_t offset) {
    ir_builder *b = l->b;
    ir_kind kind = place->type->kind;
    if (place->kind == GLSL_PLACE_VALUES)
        return place->values[offset];
    if (place->kind == GLSL_PLACE_VARIABLES)
        return ir_get(b, place->variables[offset]);
    if (place->kind == GLSL_PLACE_CONSTANT)
        return load_from_table(l, place, offset);
    ir_value bits =
        ir_get_element(b, place->arrays[ir_kind_is_64_bit(kind)], glsl_emit_offset(b, offset, place->offset.dynamic));
    return kind == IR_KIND_BOOL ? glsl_emit_convert(b, kind, IR_KIND_INT, bits)
                                : ir_bitcast(b, glsl_ir_type(kind), bits);
}

static void store_component(glsl_lowering *l, const glsl_place *place, uint32_t offset, ir_value value) {
    ir_builder *b = l->b;
    ir_kind kind = place->type->kind;
    if (place->written) {
        place->written->components[offset] = true;
        place->written->all |= place->offset.dynamic != IR_NONE;
    }
    if (place->kind == GLSL_PLACE_VARIABLES) {
        ir_set(b, place->variables[offset], value);
        return;
    }
    bool wide = ir_kind_is_64_bit(kind);
    ir_value bits =
        kind == IR_KIND_BOOL ? glsl_emit_convert(b, IR_KIND_INT, kind, value) : ir_bitcast(b, array_type(wide), value);
    ir_set_element(b, place->arrays[wide], glsl_emit_offset(b, offset, place->offset.dynamic), bits);
}

uint32_t glsl_place_part_count(const glsl_place *place) {
    if (glsl_is(place->type, GLSL_AGGREGATE_KINDS))
        return place->type->length;
    return place->type->columns > 1 ? place->type->columns : 0;
}

glsl_place glsl_place_part(glsl_lowering *l, const glsl_place *place, uint32_t i) {
    glsl_place part = *place;
    if (ir_data_type_is_record(place->type))
        glsl_place_member(l, &part, i);
    else if (place->awaits_vertex)
        glsl_place_index(l, &part, ir_u32(l->b, i));
    else
        glsl_place_element(&part, i);
    return part;
}

static glsl_place chosen(const glsl_place *place, uint32_t i) {
    glsl_place one = *place;
    one.choices = place->choices->next;
    one.offset.constant += i * place->choices->stride;
    return one;
}

static void load_into(glsl_lowering *l, const glsl_place *place, ir_value *values);

static void load_choice(glsl_lowering *l, const glsl_place *place, ir_value *values) {
    uint32_t count = glsl_components(place->type);
    glsl_place first = chosen(place, 0);
    load_into(l, &first, values);
    for (uint32_t i = 1; i < place->choices->count; i++) {
        glsl_place one = chosen(place, i);
        const ir_value *candidate = glsl_load(l, &one);
        ir_value is_this = ir_ieq(l->b, place->choices->index, ir_u32(l->b, i));
        glsl_charge(l, count);
        for (uint32_t c = 0; c < count; c++)
            values[c] = ir_select(l->b, is_this, candidate[c], values[c]);
    }
}

static void load_into(glsl_lowering *l, const glsl_place *place, ir_value *values) {
    if (glsl_components(place->type) == 0)
        return;
    if (place->choices) {
        load_choice(l, place, values);
    } else if (glsl_place_part_count(place)) {
        for (uint32_t i = 0; i < glsl_place_part_count(place); i++) {
            glsl_place part = glsl_place_part(l, place, i);
            load_into(l, &part, values);
            values += glsl_components(part.type);
        }
    } else if (glsl_place_counts_bytes(place)) {
        glsl_load_memory(l, place, values);
    } else {
        for (uint32_t i = 0; i < place->type->rows; i++)
            values[i] = load_component(l, place, glsl_place_component_offset(place, i));
    }
}

const ir_value *glsl_load(glsl_lowering *l, const glsl_place *place) {
    if (place->kind == GLSL_PLACE_VALUES && !place->choices && !place->swizzled)
        return place->values + place->offset.constant;
    ir_value *values = glsl_new_values(l, glsl_components(place->type));
    load_into(l, place, values);
    return values;
}

void glsl_store(glsl_lowering *l, const glsl_place *place, const ir_value *values) {
    glsl_charge(l, place->type->rows + 1u);
    if (place->choices) {
        for (uint32_t i = 0; i < place->choices->count; i++) {
            glsl_place one = chosen(place, i);
            ir_begin_if(l->b, ir_ieq(l->b, place->choices->index, ir_u32(l->b, i)));
            glsl_store(l, &one, values);
            ir_end_if(l->b);
        }
    } else if (glsl_place_part_count(place)) {
        for (uint32_t i = 0; i < glsl_place_part_count(place); i++) {
            glsl_place part = glsl_place_part(l, place, i);
            glsl_store(l, &part, values);
            values += glsl_components(part.type);
        }
    } else if (glsl_place_counts_bytes(place)) {
        glsl_store_memory(l, place, values);
    } else {
        for (uint32_t i = 0; i < glsl_components(place->type); i++)
            store_component(l, place, glsl_place_component_offset(place, i), values[i]);
    }
}
