/* Takes variables apart into the leaves that the API names (GL 4.6 §7.3.1.1), and finds them again. */
#include "link/linker.h"

#include "util/hash.h"

enum { MAX_RESOURCES = 1 << 17, MAX_NAME_BYTES = 32 << 20, MAX_SUBSCRIPT_DIGITS = 9 };

const char *link_variable_name(const ir_variable *variable) {
    const ir_data_type *type = ir_data_type_innermost(variable->type);
    return type->kind == IR_KIND_BLOCK ? type->name : variable->name;
}

const char *link_type_name(link_linker *linker, const ir_data_type *type) {
    const char *name = ir_data_type_innermost(type)->name;
    for (; type->kind == IR_KIND_ARRAY; type = type->element)
        name = util_arena_format(linker->scratch, "%s[%u]", name, type->length);
    return name;
}

uint32_t link_locations_per_element(const ir_data_type *basic, bool is_attribute) {
    return basic->columns * (ir_kind_is_64_bit(basic->kind) && basic->rows > 2 && !is_attribute ? 2 : 1);
}

static bool is_aggregate(const ir_data_type *type) {
    return type->kind == IR_KIND_ARRAY || ir_data_type_is_record(type);
}

static void walk_within(link_walk *walk, link_leaf at, const ir_data_type *type, bool is_top_level);

static void walk_members(link_walk *walk, const link_leaf *at, const ir_data_type *record) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < record->length; i++) {
        const ir_member *member = &record->members[i];
        uint32_t offset = ir_layout_place_member(record, i, walk->layout, at->row_major, end);
        link_leaf inner = *at;
        inner.name =
            *at->name ? util_arena_format(walk->linker->scratch, "%s.%s", at->name, member->name) : member->name;
        inner.offset += offset;
        inner.row_major = ir_member_is_row_major(record, i, at->row_major);
        if (record->kind == IR_KIND_BLOCK) {
            inner.qualifiers = &member->qualifiers;
            if (member->qualifiers.location >= 0)
                walk->next_location = member->qualifiers.location;
        }
        walk_within(walk, inner, member->type, record->kind == IR_KIND_BLOCK);
        end = offset + ir_layout_size(member->type, walk->layout, inner.row_major);
    }
}

static void walk_elements(link_walk *walk, const link_leaf *at, const ir_data_type *array, bool is_top_level) {
    uint32_t stride = ir_layout_array_stride(array, walk->layout, at->row_major);
    link_leaf inner = *at;
    uint32_t count = array->length;
    if (is_top_level && walk->first_of_top_level) {
        inner.top_level_size = array->length;
        inner.top_level_stride = stride;
        count = 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        inner.name = util_arena_format(walk->linker->scratch, "%s[%u]", at->name, i);
        inner.offset = at->offset + i * stride;
        walk_within(walk, inner, array->element, false);
    }
}

static void walk_within(link_walk *walk, link_leaf at, const ir_data_type *type, bool is_top_level) {
    walk->linker->name_bytes += strlen(at.name) + 1;
    if (walk->linker->name_bytes > MAX_NAME_BYTES)
        link_fail(walk->linker,
                  "with every array and structure taken apart, the variables' names take more than %d MiB",
                  MAX_NAME_BYTES >> 20);
    if (ir_data_type_is_record(type)) {
        walk_members(walk, &at, type);
        return;
    }
    at.is_array = type->kind == IR_KIND_ARRAY;
    if (at.is_array && is_aggregate(type->element)) {
        walk_elements(walk, &at, type, is_top_level);
        return;
    }
    at.type = at.is_array ? type->element : type;
    at.array_size = at.is_array ? type->length : 1;
    at.array_stride = at.is_array ? ir_layout_array_stride(type, walk->layout, at.row_major) : 0;
    at.location = walk->next_location;
    if (at.location >= 0) {
        uint64_t next =
            (uint64_t)at.location + (uint64_t)at.array_size * link_locations_per_element(at.type, walk->is_attribute);
        walk->next_location = (int32_t)UTIL_MIN(next, INT32_MAX);
    }
    walk->visit(walk, &at);
}

void link_walk_type(link_walk *walk, const char *name, const ir_data_type *type, const ir_qualifiers *qualifiers) {
    walk_within(walk, (link_leaf){.name = name, .qualifiers = qualifiers, .top_level_size = 1}, type, false);
}

void link_walk_varying(link_walk *walk, const link_variable *variable) {
    const ir_variable *declared = variable->declared;
    const char *name = link_variable_name(declared);
    if (link_variable_dwords(variable) > MAX_RESOURCES)
        link_fail(walk->linker, "`%s` is too large for an input or output", name);
    walk->layout = IR_LAYOUT_TIGHT;
    walk->is_attribute = variable->is_attribute;
    walk->next_location = variable->location;
    link_walk_type(walk, *declared->name ? name : "", declared->type, &declared->qualifiers);
}

/* Leaves out a last "[0]", so that an array hashes alike with and without it. */
static uint32_t hash_name(const char *name, size_t length) {
    if (length > 3 && memcmp(name + length - 3, "[0]", 3) == 0)
        length -= 3;
    return (uint32_t)util_hash(name, length);
}

link_resource link_new_resource(link_linker *linker, const char *name) {
    size_t length = strlen(name);
    return (link_resource){
        .name = util_arena_string(&linker->program->memory, name, length),
        .name_hash = hash_name(name, length),
        .array_size = 1,
        .location = IR_UNSET,
        .index = IR_UNSET,
        .buffer = IR_UNSET,
        .offset = IR_UNSET,
        .array_stride = IR_UNSET,
        .matrix_stride = IR_UNSET,
    };
}

link_resource *link_add_resource(link_linker *linker, link_interface interface, const char *name) {
    link_program *program = linker->program;
    if (program->resources[interface].count == MAX_RESOURCES)
        link_fail(linker, "the program has more than %d variables of one kind", MAX_RESOURCES);
    link_resource *resource = UTIL_PUSH(&program->memory, &program->resources[interface]);
    *resource = link_new_resource(linker, name);
    return resource;
}

link_resource *link_add_leaf(link_linker *linker, link_interface interface, const link_leaf *leaf) {
    const char *name = leaf->is_array ? util_arena_format(linker->scratch, "%s[0]", leaf->name) : leaf->name;
    link_resource *resource = link_add_resource(linker, interface, name);
    resource->type = ir_data_type_copy(&linker->program->memory, leaf->type);
    resource->is_array = leaf->is_array;
    resource->array_size = leaf->array_size;
    resource->location_stride = 1;
    return resource;
}

size_t link_split_subscript(const char *name, uint32_t *element) {
    size_t length = strlen(name);
    const char *open = strrchr(name, '[');
    *element = 0;
    if (!open || open == name || name[length - 1] != ']')
        return length;
    size_t digits = strspn(open + 1, "0123456789");
    bool fills_brackets = open + 1 + digits == name + length - 1;
    if (!fills_brackets || digits == 0 || digits > MAX_SUBSCRIPT_DIGITS || (digits > 1 && open[1] == '0'))
        return length;
    for (size_t i = 1; i <= digits; i++)
        *element = *element * 10 + (uint32_t)(open[i] - '0');
    return (size_t)(open - name);
}

static bool is_named(const link_resource *resource, const char *name, size_t length, const char *suffix) {
    return strncmp(resource->name, name, length) == 0 && strcmp(resource->name + length, suffix) == 0;
}

uint32_t link_find_resource(const link_resources *resources, const char *name, uint32_t *element) {
    uint32_t subscript;
    size_t length = strlen(name), base_length = link_split_subscript(name, &subscript);
    uint32_t exact_hash = hash_name(name, length);
    uint32_t whole_hash = (uint32_t)util_hash(name, length), base_hash = (uint32_t)util_hash(name, base_length);
    for (uint32_t i = 0; length && i < resources->count; i++) {
        const link_resource *resource = &resources->items[i];
        *element = 0;
        if (resource->name_hash == exact_hash && is_named(resource, name, length, ""))
            return i;
        if (resource->name_hash == whole_hash && is_named(resource, name, length, "[0]"))
            return i;
        *element = subscript;
        if (resource->name_hash == base_hash && resource->is_array && is_named(resource, name, base_length, "[0]"))
            return subscript < resource->array_size ? i : LINK_NO_RESOURCE;
    }
    return LINK_NO_RESOURCE;
}
