/* Places inputs and outputs whose slots follow from a name or a location: built-ins, attributes and colour outputs. */
#include "link/linker.h"

enum { MAX_LOCATIONS = 64 };

uint32_t link_variable_dwords(const link_variable *variable) {
    return ir_layout_size(variable->declared->type, IR_LAYOUT_TIGHT, false) / 4;
}

bool link_has_location(const ir_variable *variable) {
    const ir_data_type *type = ir_data_type_innermost(variable->type);
    return variable->qualifiers.location >= 0 ||
           (type->kind == IR_KIND_BLOCK && type->length && type->members[0].qualifiers.location >= 0);
}

void link_place_in_row(link_linker *linker, link_variable *variable, uint32_t first_slot) {
    uint32_t dwords = link_variable_dwords(variable);
    variable->slots = UTIL_NEW(linker->scratch, uint8_t, dwords);
    for (uint32_t i = 0; i < dwords; i++)
        variable->slots[i] = (uint8_t)(first_slot + i);
}

typedef struct {
    uint32_t limit;
    uint8_t *components; /* 4 * location + component, for each dword */
    uint64_t locations;
} placement;

/* GLSL 4.60 §4.4.1: each element, and each column of a matrix, starts a new location. */
static void place_leaf(link_walk *walk, const link_leaf *leaf) {
    placement *placed = walk->data;
    if (leaf->location < 0 || (uint32_t)walk->next_location > placed->limit)
        link_fail(walk->linker, "`%s` at location %d does not fit in the %u locations that there are", leaf->name,
                  leaf->location, placed->limit);
    uint32_t columns = leaf->type->columns;
    uint32_t column_dwords = link_type_dwords(leaf->type) / columns;
    uint32_t column_locations = link_locations_per_element(leaf->type, walk->is_attribute) / columns;
    uint8_t *next = placed->components + leaf->offset / 4;
    for (uint32_t column = 0; column < leaf->array_size * columns; column++) {
        uint32_t first = 4 * (leaf->location + column * column_locations) + UTIL_MAX(leaf->qualifiers->component, 0);
        for (uint32_t i = 0; i < column_dwords; i++) {
            uint32_t component = first + (walk->is_attribute ? i % 4 : i); /* see place_upper_halves */
            *next++ = (uint8_t)component;
            placed->locations |= UINT64_C(1) << (component / 4);
        }
    }
}

uint64_t link_place_at_location(link_linker *linker, link_variable *variable, uint32_t base, uint32_t location_limit) {
    uint32_t dwords = link_variable_dwords(variable);
    if (dwords > 8 * location_limit)
        link_fail(linker, "`%s` does not fit in %u locations", link_variable_name(variable->declared), location_limit);
    placement placed = {location_limit, UTIL_NEW(linker->scratch, uint8_t, dwords)};
    link_walk walk = {.linker = linker, .visit = place_leaf, .data = &placed};
    link_walk_varying(&walk, variable);
    for (uint32_t i = 0; i < dwords; i++)
        placed.components[i] += base;
    variable->slots = placed.components;
    return placed.locations;
}

typedef struct {
    const char *name;
    uint8_t components;
    bool is_float, is_64_bit, patch;
    uint8_t interpolation;
} occupant;

typedef struct {
    const link_variable *variable;
    occupant occupants[2][MAX_LOCATIONS]; /* by index */
} occupancy;

/* GLSL 4.60 §4.4.1: variables share a location only in separate components, of one kind and one interpolation. */
static void occupy_leaf(link_walk *walk, const link_leaf *leaf) {
    occupancy *all = walk->data;
    ir_kind kind = leaf->type->kind;
    occupant new = {leaf->name,
                    0,
                    kind == IR_KIND_FLOAT || kind == IR_KIND_DOUBLE,
                    ir_kind_is_64_bit(kind),
                    leaf->qualifiers->patch,
                    leaf->qualifiers->interpolation};
    const uint8_t *components = all->variable->slots + leaf->offset / 4;
    for (uint32_t i = 0; i < leaf->array_size * link_type_dwords(leaf->type); i++) {
        uint32_t location = components[i] / 4, bit = 1u << components[i] % 4;
        occupant *old = &all->occupants[all->variable->index > 0][location];
        if (old->components & bit)
            link_fail(walk->linker, "`%s` and `%s` overlap at location %u", old->name, new.name, location);
        if (old->name && (old->is_float != new.is_float || old->is_64_bit != new.is_64_bit || old->patch != new.patch ||
                          old->interpolation != new.interpolation))
            link_fail(walk->linker, "`%s` and `%s` share location %u but differ in type or interpolation", old->name,
                      new.name, location);
        new.components = (uint8_t)(old->components | bit);
        *old = new;
    }
}

void link_check_overlaps(link_linker *linker, link_unit *unit, ir_mode mode, uint32_t location_limit) {
    occupancy *all = NULL;
    LINK_FOR_EACH_VARIABLE(variable, unit, mode) {
        if (variable->location < 0 && !link_has_location(variable->declared))
            continue;
        if (!all)
            all = UTIL_NEW(linker->scratch, occupancy, 1);
        link_variable trial = *variable;
        link_place_at_location(linker, &trial, 0, location_limit);
        all->variable = &trial;
        link_walk walk = {.linker = linker, .visit = occupy_leaf, .data = all};
        link_walk_varying(&walk, &trial);
    }
}

typedef struct {
    const char *name;
    uint8_t slot, max_dwords;
} built_in;

#define TEX_COORD_ATTRIBUTE(unit) \
    { "gl_MultiTexCoord" #unit, 4 * (LINK_ATTRIBUTE_TEX_COORD + (unit)), 4 }

static const built_in built_in_attributes[] = {
    {"gl_Vertex", 4 * LINK_ATTRIBUTE_POSITION, 4},
    {"gl_Normal", 4 * LINK_ATTRIBUTE_NORMAL, 3},
    {"gl_Color", 4 * LINK_ATTRIBUTE_COLOR, 4},
    {"gl_SecondaryColor", 4 * LINK_ATTRIBUTE_SECONDARY_COLOR, 4},
    {"gl_FogCoord", 4 * LINK_ATTRIBUTE_FOG_COORD, 1},
    TEX_COORD_ATTRIBUTE(0),
    TEX_COORD_ATTRIBUTE(1),
    TEX_COORD_ATTRIBUTE(2),
    TEX_COORD_ATTRIBUTE(3),
    TEX_COORD_ATTRIBUTE(4),
    TEX_COORD_ATTRIBUTE(5),
    TEX_COORD_ATTRIBUTE(6),
    TEX_COORD_ATTRIBUTE(7),
    {NULL},
};

static const built_in built_in_varyings[] = {
    {"gl_Position", IR_SLOT_POSITION, 4},
    {"gl_PointSize", IR_SLOT_POINT_SIZE, 1},
    {"gl_Layer", IR_SLOT_LAYER, 1},
    {"gl_ViewportIndex", IR_SLOT_VIEWPORT, 1},
    {"gl_PrimitiveID", IR_SLOT_PRIMITIVE_ID, 1},
    {"gl_ClipDistance", IR_SLOT_CLIP_DISTANCE, IR_MAX_CLIP_DISTANCES},
    {"gl_CullDistance", IR_SLOT_CULL_DISTANCE, IR_MAX_CLIP_DISTANCES},
    {"gl_BaryCoordNV", IR_SLOT_BARYCENTRIC, 3},
    {"gl_BaryCoordEXT", IR_SLOT_BARYCENTRIC, 3},
    {"gl_BaryCoordNoPerspNV", IR_SLOT_BARYCENTRIC, 3},
    {"gl_BaryCoordNoPerspEXT", IR_SLOT_BARYCENTRIC, 3},
    {"gl_BoundingBox", IR_SLOT_RESERVED, 8}, /* per patch, and only its own stage reads it */
    {"gl_ClipVertex", LINK_SLOT_CLIP_VERTEX, 4},
    {"gl_Color", LINK_SLOT_COLOR, 4},
    {"gl_FrontColor", LINK_SLOT_COLOR, 4},
    {"gl_SecondaryColor", LINK_SLOT_COLOR + 4, 4},
    {"gl_FrontSecondaryColor", LINK_SLOT_COLOR + 4, 4},
    {"gl_BackColor", LINK_SLOT_BACK_COLOR, 4},
    {"gl_BackSecondaryColor", LINK_SLOT_BACK_COLOR + 4, 4},
    {"gl_FogFragCoord", LINK_SLOT_FOG_COORD, 1},
    {"gl_TexCoord", LINK_SLOT_TEX_COORD, LINK_SLOT_END - LINK_SLOT_TEX_COORD},
    {NULL},
};

static const built_in built_in_fragment_outputs[] = {
    {"gl_FragColor", IR_OUTPUT_COLOR, 4},
    {"gl_FragData", IR_OUTPUT_COLOR, 4 * IR_MAX_DRAW_BUFFERS},
    {"gl_SecondaryFragColorEXT", IR_OUTPUT_SECOND_COLOR, 4},
    {"gl_SecondaryFragDataEXT", IR_OUTPUT_SECOND_COLOR, 4},
    {"gl_FragDepth", IR_OUTPUT_DEPTH, 1},
    {"gl_SampleMask", IR_OUTPUT_SAMPLE_MASK, 1},
    {"gl_FragStencilRefARB", IR_OUTPUT_STENCIL, 1},
    {NULL},
};

static void place_built_in(link_linker *linker, link_variable *variable, const built_in *table) {
    const char *name = variable->declared->name;
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    if (!table->name && variable->used)
        link_fail(linker, "`%s` is not supported", name);
    if (!table->name)
        return;
    if (link_variable_dwords(variable) > table->max_dwords)
        link_fail(linker, "`%s` is declared as %s, which is too large", name,
                  link_type_name(linker, variable->declared->type));
    link_place_in_row(linker, variable, table->slot);
}

static void note_unqualified_color(link_unit *unit, const link_variable *input) {
    if (!input->slots || input->declared->qualifiers.has_interpolation)
        return;
    if (input->slots[0] == LINK_SLOT_COLOR)
        unit->linked->unqualified_colors |= 1;
    if (input->slots[0] == LINK_SLOT_COLOR + 4)
        unit->linked->unqualified_colors |= 2;
}

static void check_distance_count(link_linker *linker, link_unit *unit) {
    uint32_t count = 0;
    LINK_FOR_EACH_VARIABLE(output, unit, IR_MODE_OUTPUT) {
        if (output->slots && (output->slots[0] == IR_SLOT_CLIP_DISTANCE || output->slots[0] == IR_SLOT_CULL_DISTANCE))
            count += link_variable_dwords(output);
    }
    if (count > IR_MAX_CLIP_DISTANCES)
        link_fail(linker, "the %s shader has %u clip and cull distances; the limit is %d", ir_stage_name(unit->stage),
                  count, IR_MAX_CLIP_DISTANCES);
}

void link_place_built_ins(link_linker *linker, link_unit *unit) {
    bool is_fragment = unit->stage == IR_STAGE_FRAGMENT;
    LINK_FOR_EACH_VARIABLE(input, unit, IR_MODE_INPUT) {
        if (!link_is_built_in(input->declared->name))
            continue;
        place_built_in(linker, input, unit->stage == IR_STAGE_VERTEX ? built_in_attributes : built_in_varyings);
        if (is_fragment)
            note_unqualified_color(unit, input);
    }
    LINK_FOR_EACH_VARIABLE(output, unit, IR_MODE_OUTPUT) {
        if (link_is_built_in(output->declared->name))
            place_built_in(linker, output, is_fragment ? built_in_fragment_outputs : built_in_varyings);
    }
    if (!is_fragment)
        check_distance_count(linker, unit);
}

/* The shader's own location comes before the application's. An array may be bound as "a" or as "a[0]". */
static void apply_binding(link_variable *variable, const link_bindings *bindings) {
    const char *name = variable->declared->name;
    size_t length = strlen(name);
    bool is_array = variable->declared->type->kind == IR_KIND_ARRAY;
    for (uint32_t i = 0; i < bindings->count && variable->location < 0; i++) {
        const link_binding *binding = &bindings->items[i];
        if (strncmp(binding->name, name, length) != 0)
            continue;
        if (!binding->name[length] || (is_array && strcmp(binding->name + length, "[0]") == 0)) {
            variable->location = (int32_t)binding->location;
            variable->index = (int32_t)binding->index;
        }
    }
}

static uint64_t count_locations(const link_variable *variable) {
    const ir_data_type *type = variable->declared->type;
    return (uint64_t)ir_data_type_element_count(type) *
           link_locations_per_element(ir_data_type_innermost(type), variable->is_attribute);
}

/* Of those with no slots yet. Placing the largest first leaves no gaps that are too small. */
static link_variable *largest_unplaced(link_unit *unit, ir_mode mode) {
    link_variable *largest = NULL;
    LINK_FOR_EACH_VARIABLE(variable, unit, mode) {
        bool wants_place = !link_is_built_in(variable->declared->name) && (variable->used || mode == IR_MODE_OUTPUT);
        if (wants_place && !variable->slots && (!largest || count_locations(variable) > count_locations(largest)))
            largest = variable;
    }
    return largest;
}

static void place_the_rest(link_linker *linker, link_unit *unit, ir_mode mode, uint64_t taken, uint32_t limit) {
    for (link_variable *variable; (variable = largest_unplaced(unit, mode));) {
        uint64_t count = count_locations(variable);
        uint32_t first = 0;
        while (first + count <= limit && (taken >> first & ((UINT64_C(1) << count) - 1)))
            first++;
        if (first + count > limit)
            link_fail(linker, "there is no room for `%s` in the %u locations of %s shader %s", variable->declared->name,
                      limit, ir_stage_name(unit->stage), mode == IR_MODE_INPUT ? "inputs" : "outputs");
        variable->location = (int32_t)first;
        taken |= link_place_at_location(linker, variable, 0, limit);
    }
}

/* An attribute has room for two doubles, so the rest of a wider vector goes to one that is not in use. */
static void place_upper_halves(link_linker *linker, link_variable *input, uint32_t *in_use) {
    const ir_data_type *type = ir_data_type_innermost(input->declared->type);
    uint32_t column_dwords = link_type_dwords(type) / type->columns;
    for (uint32_t first = 0; column_dwords > 4 && first < link_variable_dwords(input); first += column_dwords) {
        if (*in_use == UINT32_MAX)
            link_fail(linker, "with `%s`, the vertex shader has too many inputs", input->declared->name);
        uint32_t lent = __builtin_ctz(~*in_use);
        *in_use |= 1u << lent;
        linker->program->upper_halves |= 1u << lent;
        linker->program->lower_halves[lent] = input->slots[first] / 4;
        for (uint32_t i = 4; i < column_dwords; i++)
            input->slots[first + i] = (uint8_t)(4 * lent + i - 4);
    }
}

static void place_wide_attributes(link_linker *linker, link_unit *unit) {
    uint32_t in_use = 1u << LINK_ATTRIBUTE_EDGE_FLAG; /* the API layer may come to read it */
    LINK_FOR_EACH_VARIABLE(input, unit, IR_MODE_INPUT) {
        for (uint32_t i = 0, count = input->used ? link_variable_dwords(input) : 0; i < count; i++)
            in_use |= 1u << input->slots[i] / 4;
    }
    LINK_FOR_EACH_VARIABLE(input, unit, IR_MODE_INPUT) {
        if (input->used)
            place_upper_halves(linker, input, &in_use);
    }
}

void link_place_attributes(link_linker *linker, link_unit *unit) {
    uint64_t taken = 0;
    LINK_FOR_EACH_VARIABLE(input, unit, IR_MODE_INPUT) {
        if (link_is_built_in(input->declared->name)) {
            if (input->used && input->slots[0] == 4 * LINK_ATTRIBUTE_POSITION)
                taken |= 1; /* attribute 0 stands in for the position */
            continue;
        }
        if (input->used || linker->es)
            apply_binding(input, &linker->request->attributes);
        if (input->location >= 0)
            taken |= link_place_at_location(linker, input, 0, LINK_MAX_ATTRIBUTES);
    }
    if (linker->es && linker->version >= 300) /* elsewhere, attributes may alias */
        link_check_overlaps(linker, unit, IR_MODE_INPUT, LINK_MAX_ATTRIBUTES);
    place_the_rest(linker, unit, IR_MODE_INPUT, taken, LINK_MAX_ATTRIBUTES);
    place_wide_attributes(linker, unit);
}

/* GLSL ES 3.20 §4.4.2 makes this an error, but EXT_blend_func_extended lets the API give the locations. */
static void check_outputs_have_locations(link_linker *linker, link_unit *unit) {
    uint32_t count = 0;
    const char *unplaced = NULL;
    LINK_FOR_EACH_VARIABLE(output, unit, IR_MODE_OUTPUT) {
        count += link_is_generic(output);
        if (link_is_generic(output) && output->location < 0)
            unplaced = output->declared->name;
    }
    if (count > 1 && unplaced)
        link_warn(linker, "`%s` should have a location, since the fragment shader has more than one output", unplaced);
}

void link_place_fragment_outputs(link_linker *linker, link_unit *unit) {
    uint64_t taken = 0;
    LINK_FOR_EACH_VARIABLE(output, unit, IR_MODE_OUTPUT) {
        if (link_is_built_in(output->declared->name))
            continue;
        apply_binding(output, &linker->request->outputs);
        if (output->location >= 0 && output->index > 0)
            link_place_at_location(linker, output, IR_OUTPUT_SECOND_COLOR, 1);
        else if (output->location >= 0)
            taken |= link_place_at_location(linker, output, IR_OUTPUT_COLOR, IR_MAX_DRAW_BUFFERS);
    }
    if (linker->es && !linker->request->outputs.count) /* an application that binds some leaves the rest to us */
        check_outputs_have_locations(linker, unit);
    link_check_overlaps(linker, unit, IR_MODE_OUTPUT, IR_MAX_DRAW_BUFFERS);
    place_the_rest(linker, unit, IR_MODE_OUTPUT, taken, IR_MAX_DRAW_BUFFERS);
}
