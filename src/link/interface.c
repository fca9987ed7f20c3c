/* What a program shows at its two ends: the inputs of its first stage and the outputs of its last. */
#include "link/linker.h"

#include "util/hash.h"

typedef struct {
    const link_unit *unit;
    const link_variable *variable;
    link_interface interface;
} listing;

static void list_leaf(link_walk *walk, const link_leaf *leaf) {
    const listing *of = walk->data;
    const ir_variable *declared = of->variable->declared;
    link_leaf named = *leaf;
    bool is_vertex_array = declared->per_vertex && declared->type == leaf->type && !link_is_built_in(leaf->name);
    if (declared->per_vertex && link_is_built_in(leaf->name))
        named.name = util_arena_format(walk->linker->scratch, "gl_PerVertex.%s", leaf->name);
    if (is_vertex_array) {
        named.is_array = true;
        named.array_size = declared->vertex_count;
    }
    link_resource *resource = link_add_leaf(walk->linker, of->interface, &named);
    resource->stages = 1u << of->unit->stage;
    resource->location = leaf->location;
    resource->location_stride = is_vertex_array ? 0 : link_locations_per_element(leaf->type, walk->is_attribute);
    resource->component = UTIL_MAX(leaf->qualifiers->component, 0);
    resource->patch = leaf->qualifiers->patch;
    if (of->interface == LINK_OUTPUT && of->unit->stage == IR_STAGE_FRAGMENT && leaf->location >= 0)
        resource->index = of->variable->index;
}

/* GL 4.6 §7.3.1.1: the members of an array of blocks are listed once, with no subscript after the block's name. */
static void list_variable(link_linker *linker, const link_unit *unit, link_variable variable,
                          link_interface interface) {
    ir_variable declared = *variable.declared;
    if (link_is_block(&declared))
        declared.type = ir_data_type_innermost(declared.type);
    variable.declared = &declared;
    link_walk walk = {.linker = linker, .visit = list_leaf, .data = &(listing){unit, &variable, interface}};
    link_walk_varying(&walk, &variable);
}

static void list_variables(link_linker *linker, link_unit *unit, link_interface interface) {
    LINK_FOR_EACH_VARIABLE(variable, unit, interface == LINK_INPUT ? IR_MODE_INPUT : IR_MODE_OUTPUT) {
        if (variable->used)
            list_variable(linker, unit, *variable, interface);
    }
    LINK_FOR_EACH_VARIABLE(variable, unit, interface == LINK_INPUT ? IR_MODE_SYSTEM_INPUT : IR_MODE_SYSTEM_OUTPUT) {
        if (variable->declared->statically_used)
            list_variable(linker, unit, *variable, interface);
    }
}

/* Of all that an exact match compares, but for the names of structures, which may differ. */
static uint64_t digest_of(const char *name, const ir_data_type *type, const ir_qualifiers *qualifiers) {
    const ir_data_type *inner = ir_data_type_innermost(type);
    uint64_t facts[] = {util_hash(name, strlen(name)),
                        inner->kind,
                        inner->rows,
                        inner->columns,
                        qualifiers->precision,
                        qualifiers->patch,
                        qualifiers->location,
                        qualifiers->interpolation & IR_INTERPOLATE_FLAT};
    uint64_t digest = util_hash(facts, sizeof facts);
    for (; type != inner; type = type->element)
        digest = util_hash((uint64_t[]){digest, type->length}, 2 * sizeof digest);
    for (uint32_t i = 0; ir_data_type_is_record(inner) && i < inner->length; i++) {
        const ir_member *member = &inner->members[i];
        uint64_t of_member = digest_of(member->name, member->type, &member->qualifiers);
        digest = util_hash((uint64_t[]){digest, of_member}, 2 * sizeof digest);
    }
    return digest;
}

/* A sum, since the order of the declarations does not count. */
static uint64_t digest_variables(const link_unit *unit, ir_mode mode) {
    uint64_t sum = 0;
    LINK_FOR_EACH_VARIABLE(variable, unit, mode) {
        const ir_variable *declared = variable->declared;
        const char *name = variable->location >= 0 && !link_is_block(declared) ? "" : link_variable_name(declared);
        if (link_is_generic(variable))
            sum += digest_of(name, declared->type, &declared->qualifiers);
    }
    return sum;
}

void link_list_interfaces(link_linker *linker) {
    if (!linker->unit_count)
        return;
    link_unit *first = linker->units, *last = &linker->units[linker->unit_count - 1];
    list_variables(linker, first, LINK_INPUT);
    list_variables(linker, last, LINK_OUTPUT);
    if (linker->request->separable && linker->es) {
        linker->program->input_digest = digest_variables(first, IR_MODE_INPUT);
        linker->program->output_digest = digest_variables(last, IR_MODE_OUTPUT);
    }
}
