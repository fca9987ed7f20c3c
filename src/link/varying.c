/* Matches each stage's outputs with the next one's inputs, and gives them slots. Slots are dwords, so varyings pack
 * with no waste. Where the other stage is in another program, slots follow from the declarations alone. */
#include "link/linker.h"

#include <stdlib.h>

enum { MAX_LOCATIONS = LINK_MAX_VARYING_COMPONENTS / 4 };

static bool is_block(const ir_variable *variable) {
    return ir_data_type_innermost(variable->type)->kind == IR_KIND_BLOCK;
}

static bool is_generic(const link_variable *variable) {
    return !link_is_built_in(link_variable_name(variable->declared)) && !variable->declared->qualifiers.per_task;
}

static bool are_counterparts(const ir_variable *output, const ir_variable *input) {
    if (is_block(output) != is_block(input))
        return false;
    const ir_qualifiers *out = &output->qualifiers, *in = &input->qualifiers;
    if (in->location >= 0 && (out->location >= 0 || !is_block(input)))
        return out->location == in->location && UTIL_MAX(out->component, 0) == UTIL_MAX(in->component, 0);
    return strcmp(link_variable_name(output), link_variable_name(input)) == 0;
}

static link_variable *find_output(link_unit *producer, const ir_variable *input) {
    LINK_FOR_EACH_VARIABLE(output, producer, IR_MODE_OUTPUT) {
        if (are_counterparts(output->declared, input))
            return output;
    }
    return NULL;
}

/* Returns what differs, or NULL. Later versions of the language let the reading stage decide. */
static const char *compare_qualifiers(const link_linker *linker, const ir_qualifiers *out, const ir_qualifiers *in) {
    const uint8_t kinds = IR_INTERPOLATE_FLAT | IR_INTERPOLATE_LINEAR;
    if (out->patch != in->patch)
        return "being per patch";
    if (out->per_primitive != in->per_primitive)
        return "being per primitive";
    if ((out->interpolation & kinds) != (in->interpolation & kinds) && !in->per_primitive &&
        (linker->es || linker->version < 440))
        return "interpolation";
    if (((out->interpolation ^ in->interpolation) & IR_INTERPOLATE_SAMPLE) && !linker->es && linker->version < 430)
        return "being per sample";
    if (out->invariant != in->invariant && linker->version < (linker->es ? 300 : 420))
        return "invariance";
    return NULL;
}

static const char *compare_members(const link_linker *linker, const ir_data_type *out, const ir_data_type *in) {
    for (uint32_t i = 0; i < out->length; i++) {
        const ir_qualifiers *written = &out->members[i].qualifiers, *read = &in->members[i].qualifiers;
        if (written->location != read->location || UTIL_MAX(written->component, 0) != UTIL_MAX(read->component, 0))
            return "the location of a member";
        const char *difference = compare_qualifiers(linker, written, read);
        if (difference)
            return difference;
    }
    return NULL;
}

/* GL 4.6 §7.4.1: structures and blocks match by their members, whatever they are called. */
static bool types_match(const ir_data_type *out, const ir_data_type *in) {
    if (out->kind == IR_KIND_ARRAY && in->kind == IR_KIND_ARRAY)
        return out->length == in->length && types_match(out->element, in->element);
    ir_data_type renamed = *in;
    if (ir_data_type_is_record(in))
        renamed.name = out->name;
    return ir_data_type_equal(out, &renamed);
}

static void check_match(link_linker *linker, const link_unit *producer, const ir_variable *output,
                        const ir_variable *input) {
    const char *name = link_variable_name(input);
    const char *writer = ir_stage_name(producer->stage), *reader = ir_stage_name(producer[1].stage);
    if (!types_match(output->type, input->type) && is_block(input))
        link_fail(linker, "block `%s` is not declared alike in the %s and %s shaders", name, writer, reader);
    if (!types_match(output->type, input->type))
        link_fail(linker, "`%s` is %s in the %s shader but %s in the %s shader", name,
                  link_type_name(linker, output->type), writer, link_type_name(linker, input->type), reader);
    ir_qualifiers written = output->qualifiers;
    written.invariant |= producer->shader->all_invariant && input->qualifiers.invariant;
    const char *difference = is_block(input) ? compare_members(linker, ir_data_type_innermost(output->type),
                                                               ir_data_type_innermost(input->type))
                                             : compare_qualifiers(linker, &written, &input->qualifiers);
    if (difference)
        link_fail(linker, "`%s` differs in %s between the %s and %s shaders", name, difference, writer, reader);
}

/* GLSL 1.30 §4.3.7: a colour that is redeclared on one side must be redeclared alike on the other. */
static void check_color(link_linker *linker, link_unit *producer, const link_variable *input) {
    uint32_t slot = input->slots[0];
    if (!input->declared->statically_used || (slot != LINK_SLOT_COLOR && slot != LINK_SLOT_COLOR + 4))
        return;
    LINK_FOR_EACH_VARIABLE(output, producer, IR_MODE_OUTPUT) {
        if (!output->slots || !output->declared->assigned)
            continue;
        if (output->slots[0] != slot && output->slots[0] != slot - LINK_SLOT_COLOR + LINK_SLOT_BACK_COLOR)
            continue;
        const ir_qualifiers *out = &output->declared->qualifiers, *in = &input->declared->qualifiers;
        bool differs = out->has_interpolation != in->has_interpolation || out->interpolation != in->interpolation;
        if (differs && linker->version < 440)
            link_fail(linker, "`%s` and `%s` differ in interpolation", output->declared->name, input->declared->name);
    }
}

static void take_slots(link_unit *unit, const link_variable *variable) {
    for (uint32_t i = 0, count = link_variable_dwords(variable); i < count; i++)
        ir_slot_set_add(&unit->taken_outputs, variable->slots[i]);
}

/* A control shader has per-patch outputs too, so it also takes the compatibility profile's slots if it can. */
static uint32_t first_generic_slot(const link_linker *linker, link_unit *unit) {
    if (unit->stage != IR_STAGE_TESS_CONTROL || linker->request->separable)
        return IR_SLOT_GENERIC;
    LINK_FOR_EACH_VARIABLE(output, unit, IR_MODE_OUTPUT) {
        if (!is_generic(output) && output->slots && output->slots[0] >= IR_SLOT_RESERVED)
            return IR_SLOT_GENERIC;
    }
    return IR_SLOT_RESERVED;
}

static void place_in_free_slots(link_linker *linker, link_unit *unit, link_variable *variable) {
    uint32_t first = first_generic_slot(linker, unit);
    uint32_t dwords = link_variable_dwords(variable), run = 0, slot = first;
    for (; slot < IR_SLOT_COUNT && run < dwords; slot++)
        run = ir_slot_set_has(&unit->taken_outputs, slot) ? 0 : run + 1;
    /* Per-patch varyings come on top of the limit, and have the slots that are left. */
    bool has_patches = unit->stage == IR_STAGE_TESS_CONTROL || unit->stage == IR_STAGE_TESS_EVALUATION;
    int limit = has_patches ? IR_SLOT_COUNT - (int)first : LINK_MAX_VARYING_COMPONENTS;
    if (run < dwords || ir_slot_set_rank(&unit->taken_outputs, IR_SLOT_COUNT) + dwords > (uint32_t)limit)
        link_fail(linker, "with `%s`, the %s shader has more than %d components of varyings",
                  link_variable_name(variable->declared), ir_stage_name(unit->stage), limit);
    link_place_in_row(linker, variable, slot - dwords);
    take_slots(unit, variable);
}

void link_keep_output(link_linker *linker, link_unit *unit, link_variable *output) {
    if (!output->slots)
        place_in_free_slots(linker, unit, output);

    for (uint32_t i = 0, count = link_variable_dwords(output); i < count; i++)
        ir_slot_set_add(&unit->kept_outputs, output->slots[i]);
}

static void connect_input(link_linker *linker, link_unit *producer, link_variable *input) {
    const ir_variable *declared = input->declared;
    link_variable *output = find_output(producer, declared);
    if (output)
        check_match(linker, producer, output->declared, declared);
    /* GLSL 1.20 §4.3.6 also wants it written; later versions leave its value undefined. */
    bool must_be_written = !linker->es && linker->version <= 120;
    if (declared->statically_used && (!output || (must_be_written && !output->declared->assigned)))
        link_fail(linker, "the %s shader reads `%s`, which the %s shader does not write",
                  ir_stage_name(producer[1].stage), link_variable_name(declared), ir_stage_name(producer->stage));
    if (!output || !input->used)
        return;
    if (output->declared->qualifiers.stream > 0)
        link_fail(linker, "the fragment shader reads `%s`, but only stream 0 is rasterised",
                  link_variable_name(declared));
    if (!output->slots)
        place_in_free_slots(linker, producer, output);
    input->slots = output->slots;
}

/* GLSL 4.60 §7.1.7. A separable program has to redeclare the block; any other may leave it alone on both sides. */
static void check_per_vertex_block(link_linker *linker, const link_unit *producer) {
    const ir_shader *writer = producer->shader, *reader = producer[1].shader;
    uint32_t written = writer->per_vertex_members[1], read = reader->per_vertex_members[0];
    if (linker->es || UTIL_MIN(writer->language_version, reader->language_version) < 150)
        return;
    if (written != read || (linker->request->separable && !written))
        link_fail(linker, "the %s and %s shaders must both redeclare gl_PerVertex, with the same members",
                  ir_stage_name(producer->stage), ir_stage_name(producer[1].stage));
}

static void connect_stages(link_linker *linker, link_unit *producer) {
    link_unit *consumer = producer + 1;
    LINK_FOR_EACH_VARIABLE(input, consumer, IR_MODE_INPUT) {
        if (is_generic(input))
            connect_input(linker, producer, input);
        else if (input->slots && consumer->stage == IR_STAGE_FRAGMENT)
            check_color(linker, producer, input);
        else if (input->declared->per_vertex && input->declared->statically_used)
            check_per_vertex_block(linker, producer);
    }
}

static int compare_names(const void *a, const void *b) {
    const link_variable *const *x = a, *const *y = b;
    return strcmp(link_variable_name((*x)->declared), link_variable_name((*y)->declared));
}

/* GL 4.6 §7.4.1: variables with locations always meet; the others only if both sides declare the same ones. */
static void place_outer_interface(link_linker *linker, link_unit *unit, ir_mode mode) {
    link_variable **unplaced = UTIL_NEW(linker->scratch, link_variable *, unit->variable_count);
    uint32_t count = 0;
    LINK_FOR_EACH_VARIABLE(variable, unit, mode) {
        if (is_generic(variable) && link_has_location(variable->declared)) {
            link_place_at_location(linker, variable, IR_SLOT_GENERIC, MAX_LOCATIONS);
            take_slots(unit, variable);
        } else if (is_generic(variable)) {
            unplaced[count++] = variable;
        }
    }
    qsort(unplaced, count, sizeof(link_variable *), compare_names);
    for (uint32_t i = 0; i < count; i++)
        place_in_free_slots(linker, unit, unplaced[i]);
    if (mode == IR_MODE_INPUT)
        unit->taken_outputs = (ir_slot_set){0};
}

static void check_output_total(link_linker *linker, link_unit *unit) {
    uint64_t dwords = 0;
    LINK_FOR_EACH_VARIABLE(output, unit, IR_MODE_OUTPUT) {
        if (output->used)
            dwords += link_variable_dwords(output);
    }
    if (dwords * unit->shader->info.max_vertices > LINK_MAX_TOTAL_OUTPUT_COMPONENTS)
        link_fail(linker, "%u vertices of %u components are more than the %d that a geometry shader may write",
                  unit->shader->info.max_vertices, (uint32_t)dwords, LINK_MAX_TOTAL_OUTPUT_COMPONENTS);
}

void link_place_varyings(link_linker *linker) {
    LINK_FOR_EACH_UNIT(unit, linker) {
        bool is_first = unit == linker->units, is_last = unit == linker->units + linker->unit_count - 1;
        if (unit->stage != IR_STAGE_VERTEX) {
            link_check_overlaps(linker, unit, IR_MODE_INPUT, MAX_LOCATIONS);
            if (is_first)
                place_outer_interface(linker, unit, IR_MODE_INPUT);
        }
        if (unit->stage >= IR_STAGE_FRAGMENT)
            continue;
        link_check_overlaps(linker, unit, IR_MODE_OUTPUT, MAX_LOCATIONS);
        if (unit->stage == IR_STAGE_GEOMETRY)
            check_output_total(linker, unit);
        if (!is_last)
            connect_stages(linker, unit);
        else if (linker->request->separable)
            place_outer_interface(linker, unit, IR_MODE_OUTPUT);
        LINK_FOR_EACH_VARIABLE(output, unit, IR_MODE_OUTPUT) {
            if (output->read_back)
                link_keep_output(linker, unit, output);
        }
    }
}

typedef struct {
    const link_unit *unit;
    const link_variable *variable;
} listing;

static void list_leaf(link_walk *walk, const link_leaf *leaf) {
    const listing *of = walk->data;
    bool is_input = of->variable->declared->mode == IR_MODE_INPUT;
    link_leaf named = *leaf;
    if (of->variable->declared->per_vertex && link_is_built_in(leaf->name))
        named.name = util_arena_format(walk->linker->scratch, "gl_PerVertex.%s", leaf->name);
    else if (of->variable->declared->per_vertex && of->variable->declared->type == leaf->type)
        named.name = util_arena_format(walk->linker->scratch, "%s[0]", leaf->name);
    link_resource *resource = link_add_leaf(walk->linker, is_input ? LINK_INPUT : LINK_OUTPUT, &named);
    resource->stages = 1u << of->unit->stage;
    resource->location = leaf->location;
    resource->location_stride = link_locations_per_element(leaf->type, walk->is_attribute);
    resource->component = UTIL_MAX(leaf->qualifiers->component, 0);
    resource->patch = leaf->qualifiers->patch;
    if (!is_input && of->unit->stage == IR_STAGE_FRAGMENT && leaf->location >= 0)
        resource->index = of->variable->index;
}

static void list_variables(link_linker *linker, link_unit *unit, ir_mode mode) {
    LINK_FOR_EACH_VARIABLE(variable, unit, mode) {
        if (!variable->used)
            continue;
        listing of = {unit, variable};
        link_walk walk = {.linker = linker, .visit = list_leaf, .data = &of};
        link_walk_varying(&walk, variable);
    }
}

#define BASIC_TYPE(type_name, basic_kind, row_count) \
    { .kind = IR_KIND_##basic_kind, .name = (type_name), .rows = (row_count), .columns = 1 }

static const struct {
    const char *name;
    ir_data_type type;
} system_values[IR_SYSTEM_VALUE_COUNT] = {
    [IR_SYSTEM_VERTEX_ID] = {"gl_VertexID", BASIC_TYPE("int", INT, 1)},
    [IR_SYSTEM_INSTANCE_ID] = {"gl_InstanceID", BASIC_TYPE("int", INT, 1)},
    [IR_SYSTEM_BASE_VERTEX] = {"gl_BaseVertex", BASIC_TYPE("int", INT, 1)},
    [IR_SYSTEM_BASE_INSTANCE] = {"gl_BaseInstance", BASIC_TYPE("int", INT, 1)},
    [IR_SYSTEM_DRAW_ID] = {"gl_DrawID", BASIC_TYPE("int", INT, 1)},
    [IR_SYSTEM_PRIMITIVE_ID] = {"gl_PrimitiveID", BASIC_TYPE("int", INT, 1)},
    [IR_SYSTEM_INVOCATION_ID] = {"gl_InvocationID", BASIC_TYPE("int", INT, 1)},
    [IR_SYSTEM_FRAG_COORD] = {"gl_FragCoord", BASIC_TYPE("vec4", FLOAT, 4)},
    [IR_SYSTEM_FRONT_FACING] = {"gl_FrontFacing", BASIC_TYPE("bool", BOOL, 1)},
    [IR_SYSTEM_POINT_COORD] = {"gl_PointCoord", BASIC_TYPE("vec2", FLOAT, 2)},
    [IR_SYSTEM_SAMPLE_ID] = {"gl_SampleID", BASIC_TYPE("int", INT, 1)},
    [IR_SYSTEM_SAMPLE_POSITION] = {"gl_SamplePosition", BASIC_TYPE("vec2", FLOAT, 2)},
    [IR_SYSTEM_HELPER_INVOCATION] = {"gl_HelperInvocation", BASIC_TYPE("bool", BOOL, 1)},
    [IR_SYSTEM_LOCAL_INVOCATION_ID] = {"gl_LocalInvocationID", BASIC_TYPE("uvec3", UINT, 3)},
    [IR_SYSTEM_WORK_GROUP_ID] = {"gl_WorkGroupID", BASIC_TYPE("uvec3", UINT, 3)},
    [IR_SYSTEM_WORK_GROUP_COUNT] = {"gl_NumWorkGroups", BASIC_TYPE("uvec3", UINT, 3)},
};

void link_list_interfaces(link_linker *linker) {
    if (!linker->unit_count)
        return;
    link_unit *first = linker->units;
    list_variables(linker, first, IR_MODE_INPUT);
    list_variables(linker, &linker->units[linker->unit_count - 1], IR_MODE_OUTPUT);
    UTIL_FOR_EACH_BIT(value, first->linked->shader->usage.system_values) {
        if (!system_values[value].name)
            continue;
        bool is_renamed = value == IR_SYSTEM_PRIMITIVE_ID && first->stage == IR_STAGE_GEOMETRY;
        link_resource *resource =
            link_add_resource(linker, LINK_INPUT, is_renamed ? "gl_PrimitiveIDIn" : system_values[value].name);
        resource->type = &system_values[value].type;
        resource->stages = 1u << first->stage;
    }
}
