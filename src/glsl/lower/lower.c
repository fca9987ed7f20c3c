/* A stage from end to end: a place for each global, the initializers, `main`, and then the outputs. */
#include "glsl/lower/lower.h"

#include "glsl/builtin/variables.h"
#include "ir/debug.h"

void glsl_give_up(glsl_lowering *l, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    l->problem = util_arena_vformat(l->arena, format, arguments);
    va_end(arguments);
    longjmp(l->on_error, 1);
}

void glsl_charge(glsl_lowering *l, uint32_t steps) {
    if (steps > GLSL_MAX_LOWERING_STEPS - l->steps)
        glsl_give_up(l, "%s more than %d operations",
                     l->linker ? "with every call inlined, the code has" : "the constant expressions take",
                     GLSL_MAX_LOWERING_STEPS);
    l->steps += steps;
}

void glsl_descend(glsl_lowering *l) {
    glsl_charge(l, 1);
    if (++l->depth > GLSL_MAX_INLINED_DEPTH)
        glsl_give_up(l, "with every call inlined, the code is nested more than %d deep", GLSL_MAX_INLINED_DEPTH);
}

ir_value *glsl_new_values(glsl_lowering *l, uint32_t count) {
    if (count > GLSL_MAX_VALUE_COMPONENTS)
        glsl_give_up(l, "a variable or value has %u components, and at most %d fit outside a buffer", count,
                     GLSL_MAX_VALUE_COMPONENTS);
    glsl_charge(l, count);
    return util_arena_alloc_uninitialized(l->arena, count * sizeof(ir_value));
}

const uint64_t *glsl_match_constants(const ir_builder *b, util_arena *arena, const ir_value *values, uint32_t count) {
    uint64_t *bits = UTIL_NEW(arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        if (!ir_match_constant(b, values[i], &bits[i]))
            return NULL;
    return bits;
}

static bool fold(glsl_lowering *l, const glsl_expression *e, const uint64_t **bits, util_arena *arena) {
    if (setjmp(l->on_error))
        return false;
    *bits = glsl_match_constants(l->b, arena, glsl_lower_value(l, e), glsl_components(e->type));
    if (!*bits)
        glsl_give_up(l, "this expression is not constant");
    return true;
}

const uint64_t *glsl_evaluate(ir_builder *b, util_arena *arena, const glsl_expression *e, uint32_t *steps,
                              const char **problem) {
    glsl_lowering l = {b, ir_builder_arena(b), .steps = *steps, .fuses = true};
    const uint64_t *bits = NULL;
    bool folded = fold(&l, e, &bits, arena);
    *steps = l.steps;
    *problem = l.problem;
    return folded ? bits : NULL;
}

/* Shared and payload variables lie one after another, in the order of their declarations. */
static glsl_place place_in_group_memory(glsl_lowering *l, const glsl_variable *variable) {
    ir_stage_info *info = &l->linker->shader->info;
    bool shared = variable->storage == GLSL_STORAGE_SHARED;
    uint32_t *used_bytes = shared ? &info->shared_bytes : &info->payload_bytes;
    uint32_t offset =
        (uint32_t)util_align_up(*used_bytes, ir_layout_alignment(variable->type, IR_LAYOUT_STD430, false));
    *used_bytes = UTIL_MIN(offset + ir_layout_size(variable->type, IR_LAYOUT_STD430, false), IR_LAYOUT_MAX_BYTES);
    return (glsl_place){variable->type, shared ? GLSL_PLACE_SHARED : GLSL_PLACE_PAYLOAD, IR_LAYOUT_STD430,
                        .offset = {offset}, .name = variable->name};
}

static glsl_place place_in_interface(glsl_lowering *l, const glsl_global *global) {
    static const uint8_t kinds[] = {
        [IR_MODE_INPUT] = GLSL_PLACE_INPUT,           [IR_MODE_OUTPUT] = GLSL_PLACE_OUTPUT,
        [IR_MODE_UNIFORM] = GLSL_PLACE_UNIFORM,       [IR_MODE_UNIFORM_BLOCK] = GLSL_PLACE_UNIFORM_BLOCK,
        [IR_MODE_STORAGE_BLOCK] = GLSL_PLACE_STORAGE,
    };
    const ir_variable *variable = &l->linker->shader->variables[global->interface_index];
    glsl_place place = {global->variable.type, kinds[variable->mode], variable->layout,
                        .variable = (uint32_t)global->interface_index};
    place.is_bound = variable->mode == IR_MODE_UNIFORM && !variable->qualifiers.bindless;
    place.interpolates = l->linker->stage == IR_STAGE_FRAGMENT && variable->mode == IR_MODE_INPUT;
    if (place.interpolates)
        place.mode = variable->qualifiers.interpolation;
    else if (variable->qualifiers.patch || variable->qualifiers.per_primitive)
        place.mode = IR_PER_PRIMITIVE;
    return place;
}

static bool is_private_output(const glsl_lowering *l, const glsl_variable *variable) {
    return variable->storage == GLSL_STORAGE_OUTPUT && !glsl_is_memory(l->linker->stage, variable);
}

static void place_global(glsl_lowering *l, const glsl_global *global, glsl_place *place) {
    const glsl_variable *variable = &global->variable;
    if (variable->storage == GLSL_STORAGE_SHARED || variable->storage == GLSL_STORAGE_PAYLOAD) {
        *place = place_in_group_memory(l, variable);
    } else if (variable->builtin && variable->builtin->flags & GLSL_BUILTIN_CONTROL) {
        *place = (glsl_place){variable->type, GLSL_PLACE_CONTROL, .variable = variable->builtin->system};
    } else if (variable->builtin && variable->builtin->flags & GLSL_BUILTIN_FETCHED) {
        *place = place_in_interface(l, glsl_find_builtin(l->linker, variable->builtin->text, GLSL_STORAGE_OUTPUT));
    } else if (global->interface_index != IR_UNSET && !is_private_output(l, variable)) {
        *place = place_in_interface(l, global);
    } else if (variable->initial_value && !variable->usage.assigned) {
        glsl_place_constant(l, variable->type, variable->initial_value, variable->usage.indexed_dynamically, place);
    } else if ((variable->usage.named || variable->initializer) && variable->storage != GLSL_STORAGE_SYSTEM) {
        glsl_place_allocate(l, variable->type, variable->usage.indexed_dynamically, place);
        glsl_mark_unset(l, place, variable->name);
        if (is_private_output(l, variable) && variable->usage.assigned)
            place->written = util_arena_alloc(l->arena, sizeof(glsl_written) + glsl_components(variable->type));
        if (variable->fetched) {
            glsl_place target = place_in_interface(l, global);
            glsl_store(l, place, glsl_load(l, &target));
        }
    }
    if (variable->per_vertex) {
        place->type = glsl_array_type(l->arena, variable->type, variable->vertex_count);
        place->awaits_vertex = true;
    }
}

/* A vector that is written in part is stored whole. */
static void store_written_parts(glsl_lowering *l, const glsl_place *from, const glsl_place *to) {
    for (uint32_t i = 0; i < glsl_place_part_count(from); i++) {
        glsl_place from_part = glsl_place_part(l, from, i), to_part = glsl_place_part(l, to, i);
        store_written_parts(l, &from_part, &to_part);
    }
    if (glsl_place_part_count(from))
        return;
    /* A vertex may be emitted, in a loop, above the statement that writes it. */
    if (from->written->all || l->linker->stage == IR_STAGE_GEOMETRY ||
        memchr(from->written->components + from->offset.constant, true, from->type->rows))
        glsl_store(l, to, glsl_load(l, from));
}

/* No line of the source does this, and so it does not count as reading them. */
void glsl_store_outputs(glsl_lowering *l) {
    uint32_t line = ir_source_line(l->b);
    ir_set_source_line(l->b, 0);
    glsl_charge(l, l->linker->globals.count);
    for (uint32_t i = 0; i < l->linker->globals.count; i++) {
        if (!l->globals[i].written)
            continue;
        glsl_place output = place_in_interface(l, &l->linker->globals.items[i]);
        store_written_parts(l, &l->globals[i], &output);
    }
    ir_set_source_line(l->b, line);
}

static bool lower_main(glsl_lowering *l) {
    if (setjmp(l->on_error))
        return false;
    const glsl_linker *linker = l->linker;
    for (uint32_t i = 0; i < linker->globals.count; i++)
        place_global(l, &linker->globals.items[i], &l->globals[i]);
    l->discarded = ir_new_var(l->b, IR_BOOL);
    l->demoted = ir_new_var(l->b, IR_BOOL);
    if (linker->stage == IR_STAGE_TASK)
        l->end_of_main = ir_begin_block(l->b);
    for (uint32_t i = 0; i < linker->globals.count; i++) {
        const glsl_global *global = &linker->globals.items[i];
        if (!global->variable.initializer || global->variable.storage != GLSL_STORAGE_GLOBAL ||
            l->globals[i].kind == GLSL_PLACE_CONSTANT)
            continue;
        glsl_frame frame = {global->unit};
        l->frame = &frame;
        glsl_store(l, &l->globals[i], glsl_lower_value(l, global->variable.initializer));
        l->frame = NULL;
    }

    glsl_lower_body(l, linker->main, UTIL_NEW(l->arena, glsl_place, linker->main.function->local_count));
    if (linker->stage == IR_STAGE_TASK)
        ir_end_block(l->b);
    if (linker->stage != IR_STAGE_GEOMETRY)
        glsl_store_outputs(l);
    return true;
}

void glsl_lower_stage(glsl_linker *linker) {
    glsl_lowering l = {ir_builder_create(linker->arena), linker->arena, .fuses = !linker->has_precise,
                       .checks = ir_debug_is_on(IR_DEBUG_CHECK), .linker = linker};
    l.globals = UTIL_NEW(l.arena, glsl_place, linker->globals.count);
    if (!lower_main(&l))
        glsl_link_error(linker, "%s", l.problem);
    linker->shader->function = ir_builder_finish(l.b);
}
