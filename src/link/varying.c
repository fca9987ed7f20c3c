/* Matches each stage's outputs with the next one's inputs, and gives them slots. Slots are dwords, so varyings pack
 * with no waste. Where the other stage is in another program, slots follow from the declarations alone. */
#include "link/linker.h"

#include <stdlib.h>

enum { MAX_LOCATIONS = LINK_MAX_VARYING_COMPONENTS / 4, UNSMOOTH = IR_INTERPOLATE_FLAT | IR_INTERPOLATE_LINEAR };

bool link_is_generic(const link_variable *variable) {
    return !link_is_built_in(link_variable_name(variable->declared)) && !variable->declared->qualifiers.per_task;
}

static bool are_counterparts(const ir_variable *output, const ir_variable *input) {
    if (link_is_block(output) != link_is_block(input))
        return false;
    const ir_qualifiers *out = &output->qualifiers, *in = &input->qualifiers;
    if (in->location >= 0 && (out->location >= 0 || !link_is_block(input)))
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
    if (out->patch != in->patch)
        return "being per patch";
    if (out->per_primitive != in->per_primitive)
        return "being per primitive";
    if (((out->interpolation ^ in->interpolation) & UNSMOOTH) && !in->per_primitive && !in->per_vertex &&
        (linker->es || linker->version < 440))
        return "interpolation";
    if (((out->interpolation ^ in->interpolation) & IR_INTERPOLATE_SAMPLE) && !in->per_vertex && !linker->es &&
        linker->version < 430)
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
    if (!types_match(output->type, input->type) && link_is_block(input))
        link_fail(linker, "block `%s` is not declared alike in the %s and %s shaders", name, writer, reader);
    if (!types_match(output->type, input->type))
        link_fail(linker, "`%s` is %s in the %s shader but %s in the %s shader", name,
                  link_type_name(linker, output->type), writer, link_type_name(linker, input->type), reader);
    ir_qualifiers written = output->qualifiers;
    written.invariant |= producer->shader->all_invariant && input->qualifiers.invariant;
    const char *difference = link_is_block(input) ? compare_members(linker, ir_data_type_innermost(output->type),
                                                                    ir_data_type_innermost(input->type))
                                                  : compare_qualifiers(linker, &written, &input->qualifiers);
    if (difference)
        link_fail(linker, "`%s` differs in %s between the %s and %s shaders", name, difference, writer, reader);
    bool is_smooth_once = written.has_interpolation != input->qualifiers.has_interpolation &&
                          !((written.interpolation | input->qualifiers.interpolation) & UNSMOOTH);
    if (is_smooth_once && !linker->es && linker->version < 440)
        link_warn(linker, "`%s` is declared `smooth` in only one of the %s and %s shaders", name, writer, reader);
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

static ir_slot_set *taken_slots(link_unit *unit, const link_variable *variable) {
    return &unit->taken_outputs[variable->declared->qualifiers.patch ? IR_PER_PRIMITIVE : IR_PER_VERTEX];
}

static void take_slots(link_unit *unit, const link_variable *variable) {
    for (uint32_t i = 0, count = link_variable_dwords(variable); i < count; i++)
        ir_slot_set_add(taken_slots(unit, variable), variable->slots[i]);
}

static void place_in_free_slots(link_linker *linker, link_unit *unit, link_variable *variable) {
    const ir_slot_set *taken = taken_slots(unit, variable);
    uint32_t dwords = link_variable_dwords(variable), run = 0, slot = IR_SLOT_GENERIC;
    for (; slot < IR_SLOT_COUNT && run < dwords; slot++)
        run = ir_slot_set_has(taken, slot) ? 0 : run + 1;
    bool is_patch = variable->declared->qualifiers.patch;
    uint32_t limit = is_patch ? LINK_MAX_PATCH_COMPONENTS : LINK_MAX_VARYING_COMPONENTS;
    if (run < dwords || ir_slot_set_rank(taken, IR_SLOT_COUNT) + dwords > limit)
        link_fail(linker, "with `%s`, the %s shader has more than %u components of %svaryings",
                  link_variable_name(variable->declared), ir_stage_name(unit->stage), limit,
                  is_patch ? "per-patch " : "");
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

/* GLSL ES 1.00 §4.6.4: what the rasteriser makes of an output is invariant only if the output is. */
static void check_derived_invariance(link_linker *linker, link_unit *producer, const ir_variable *input) {
    const char *name = strcmp(input->name, "gl_FragCoord") == 0 ? "gl_Position" : "gl_PointSize";
    const link_variable *output =
        find_output(producer, &(ir_variable){name, input->type, .qualifiers.location = IR_UNSET});
    if (!producer->shader->all_invariant && !(output && output->declared->qualifiers.invariant))
        link_fail(linker, "%s is invariant, but %s is not", input->name, name);
}

static void connect_stages(link_linker *linker, link_unit *producer) {
    link_unit *consumer = producer + 1;
    LINK_FOR_EACH_VARIABLE(input, consumer, IR_MODE_SYSTEM_INPUT) {
        if (linker->es && input->declared->qualifiers.invariant)
            check_derived_invariance(linker, producer, input->declared);
    }
    LINK_FOR_EACH_VARIABLE(input, consumer, IR_MODE_INPUT) {
        if (link_is_generic(input))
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
        if (link_is_generic(variable) && link_has_location(variable->declared)) {
            link_place_at_location(linker, variable, IR_SLOT_GENERIC, MAX_LOCATIONS);
            take_slots(unit, variable);
        } else if (link_is_generic(variable)) {
            unplaced[count++] = variable;
        }
    }
    qsort(unplaced, count, sizeof(link_variable *), compare_names);
    for (uint32_t i = 0; i < count; i++)
        place_in_free_slots(linker, unit, unplaced[i]);
    if (mode == IR_MODE_INPUT)
        memset(unit->taken_outputs, 0, sizeof unit->taken_outputs);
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
        /* Older versions of glslang give an output that is only captured a location that another has. */
        if (!unit->shader->is_spirv || !is_last || linker->request->separable)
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
