/* Subroutines. Their uniforms belong to one stage, and are an array of indices by location after its other constants.
 */
#include "link/linker.h"

static void list_functions(link_linker *linker, link_unit *unit) {
    link_resources *functions = &unit->linked->subroutines;
    const ir_shader *shader = unit->shader;
    for (const ir_subroutine *each = shader->subroutines; each != shader->subroutines + shader->subroutine_count;
         each++) {
        if ((uint32_t)each->index >= LINK_MAX_SUBROUTINES)
            link_fail(linker, "subroutine `%s` has index %d; there are %d", each->name, each->index,
                      LINK_MAX_SUBROUTINES);
        while (functions->count <= (uint32_t)each->index)
            *UTIL_PUSH(&linker->program->memory, functions) = link_new_resource(linker, "");
        if (*functions->items[each->index].name)
            link_fail(linker, "two subroutines have index %d", each->index);
        functions->items[each->index] = link_new_resource(linker, each->name);
    }
}

static void list_compatible(link_linker *linker, const ir_shader *shader, const char *type_name,
                            link_resource *uniform) {
    uint32_t *indices = UTIL_NEW(&linker->program->memory, uint32_t, shader->subroutine_count);
    for (const ir_subroutine *each = shader->subroutines; each != shader->subroutines + shader->subroutine_count;
         each++) {
        bool is_compatible = false;
        for (uint32_t i = 0; i < each->type_count; i++)
            is_compatible |= strcmp(each->types[i], type_name) == 0;
        if (is_compatible)
            indices[uniform->compatible_count++] = (uint32_t)each->index;
    }
    uniform->compatible = indices;
}

static void list_uniform(link_walk *walk, const link_leaf *leaf) {
    link_linker *linker = walk->linker;
    const link_unit *unit = walk->data;
    const char *name = leaf->is_array ? util_arena_format(linker->scratch, "%s[0]", leaf->name) : leaf->name;
    link_resource uniform = link_new_resource(linker, name);
    uniform.stages = 1u << unit->stage;
    uniform.is_array = leaf->is_array;
    uniform.array_size = leaf->array_size;
    uniform.location = leaf->location;
    uniform.location_stride = 1;
    list_compatible(linker, unit->shader, leaf->type->name, &uniform);
    if (!uniform.compatible_count)
        link_fail(linker, "no function suits subroutine uniform `%s`", leaf->name);
    *UTIL_PUSH(&linker->program->memory, &unit->linked->subroutine_uniforms) = uniform;
}

static uint32_t first_free(const bool *taken, uint32_t count) {
    uint32_t end = 0, run = 0;
    for (; run < count && end < LINK_MAX_SUBROUTINE_LOCATIONS; end++)
        run = taken[end] ? 0 : run + 1;
    return run < count ? LINK_MAX_SUBROUTINE_LOCATIONS : end - count;
}

static void place_uniform(link_linker *linker, link_unit *unit, link_variable *variable, bool *taken) {
    const ir_variable *declared = variable->declared;
    link_stage *stage = unit->linked;
    uint32_t count = ir_data_type_element_count(declared->type);
    uint32_t first = variable->location >= 0 ? (uint32_t)variable->location : first_free(taken, count);
    if ((uint64_t)first + count > LINK_MAX_SUBROUTINE_LOCATIONS)
        link_fail(linker, "`%s` does not fit in the %d subroutine locations", declared->name,
                  LINK_MAX_SUBROUTINE_LOCATIONS);
    if (memchr(taken + first, true, count))
        link_fail(linker, "subroutine uniform `%s` overlaps another", declared->name);
    memset(taken + first, true, count);
    variable->constant_offset = stage->subroutine_offset + 4 * first;
    stage->subroutine_location_count = UTIL_MAX(stage->subroutine_location_count, first + count);

    link_walk walk = {linker, IR_LAYOUT_TIGHT, .next_location = (int32_t)first, .visit = list_uniform, .data = unit};
    link_walk_type(&walk, declared->name, declared->type, &declared->qualifiers);
}

void link_place_subroutines(link_linker *linker, link_unit *unit) {
    bool taken[LINK_MAX_SUBROUTINE_LOCATIONS] = {0};
    list_functions(linker, unit);
    unit->linked->subroutine_offset = unit->constant_bytes;
    for (int has_location = 1; has_location >= 0; has_location--) {
        LINK_FOR_EACH_VARIABLE(variable, unit, IR_MODE_UNIFORM) {
            if (variable->declared->subroutine && (variable->location >= 0) == has_location)
                place_uniform(linker, unit, variable, taken);
        }
    }
    unit->constant_bytes += 4 * unit->linked->subroutine_location_count;
}
