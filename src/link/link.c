#include "link/linker.h"

#define STAGE_BIT(name) (1u << IR_STAGE_##name)

enum { MAX_WARNINGS = 32, MAX_DECLARED_VARYINGS = 2048 };

void link_fail(link_linker *linker, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    linker->error = util_arena_vformat(linker->scratch, format, arguments);
    va_end(arguments);
    longjmp(linker->on_error, 1);
}

void link_warn(link_linker *linker, const char *format, ...) {
    if (++linker->warning_count > MAX_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = util_arena_vformat(linker->scratch, format, arguments);
    va_end(arguments);
    link_program *program = linker->program;
    program->warnings =
        util_arena_format(&program->memory, "%swarning: %s\n", program->warnings ? program->warnings : "", message);
}

static void widen(link_range *range, uint32_t first, uint32_t count) {
    range->first = range->end ? UTIL_MIN(range->first, first) : first;
    range->end = UTIL_MAX(range->end, first + count);
}

static void note_use(const ir_intrinsic *intrinsic, void *data) {
    link_unit *unit = data;
    link_use use = link_use_of(intrinsic);
    if (use == LINK_USES_NOTHING)
        return;
    link_variable *variable = &unit->variables[intrinsic->variable];
    variable->used = true;
    if (use == LINK_USES_CONSTANT)
        variable->last_offset = intrinsic->sources[0] ? UINT32_MAX : UTIL_MAX(variable->last_offset, intrinsic->index);
    variable->read_back |= intrinsic->op == IR_INTRINSIC_LOAD_OUTPUT;
    if (use == LINK_USES_BINDING && !link_is_counter(variable->declared))
        widen(&variable->bindings, intrinsic->index, UTIL_MAX(intrinsic->extent, 1));
    if (use == LINK_USES_IMAGE)
        widen(&variable->images, intrinsic->index, UTIL_MAX(intrinsic->extent, 1));
}

static void add_unit(link_linker *linker, ir_stage stage, const ir_shader *shader) {
    link_unit *unit = &linker->units[linker->unit_count++];
    unit->stage = stage;
    unit->shader = shader;
    unit->linked = linker->program->stages[stage] = UTIL_NEW(&linker->program->memory, link_stage, 1);
    unit->variable_count = shader->variable_count;
    unit->variables = UTIL_NEW(linker->scratch, link_variable, shader->variable_count);
    for (uint32_t i = 0; i < shader->variable_count; i++) {
        const ir_variable *declared = &shader->variables[i];
        unit->variables[i].declared = declared;
        unit->variables[i].is_attribute = stage == IR_STAGE_VERTEX && declared->mode == IR_MODE_INPUT;
        unit->variables[i].location = declared->qualifiers.location;
        unit->variables[i].index = UTIL_MAX(declared->qualifiers.index, 0);
    }
    ir_visit_intrinsics(shader->function, note_use, unit);
    linker->program->stage_mask |= 1u << stage;
}

static void check_languages(link_linker *linker) {
    const ir_shader *first = linker->units[0].shader;
    linker->es = first->es;
    LINK_FOR_EACH_UNIT(unit, linker) {
        if (unit->shader->es != first->es)
            link_fail(linker, "the program mixes GLSL ES and desktop GLSL shaders");
        if (first->es && unit->shader->language_version != first->language_version)
            link_fail(linker, "the program mixes versions %u and %u of GLSL ES", first->language_version,
                      unit->shader->language_version);
        linker->version = UTIL_MAX(linker->version, unit->shader->language_version);
    }
}

/* GL 4.6 §7.3. */
static void check_stages(link_linker *linker) {
    const uint32_t after_vertex = STAGE_BIT(TESS_CONTROL) | STAGE_BIT(TESS_EVALUATION) | STAGE_BIT(GEOMETRY);
    uint32_t mask = linker->program->stage_mask;
    if ((mask & STAGE_BIT(COMPUTE)) && mask != STAGE_BIT(COMPUTE))
        link_fail(linker, "a compute shader cannot be linked with shaders of another stage");
    if ((mask & (STAGE_BIT(TASK) | STAGE_BIT(MESH))) && (mask & (STAGE_BIT(VERTEX) | after_vertex)))
        link_fail(linker, "task and mesh shaders cannot be linked with vertex, tessellation or geometry shaders");
    if (linker->request->separable)
        return;
    if ((mask & after_vertex) && !(mask & STAGE_BIT(VERTEX)))
        link_fail(linker, "the %s shader needs a vertex shader", ir_stage_name(linker->units[0].stage));
    if ((mask & STAGE_BIT(TESS_CONTROL)) && !(mask & STAGE_BIT(TESS_EVALUATION)))
        link_fail(linker, "the tessellation control shader needs a tessellation evaluation shader");
    if (linker->es && (mask & STAGE_BIT(TESS_EVALUATION)) && !(mask & STAGE_BIT(TESS_CONTROL)))
        link_fail(linker, "in OpenGL ES, the tessellation evaluation shader needs a tessellation control shader");
    if ((mask & STAGE_BIT(TASK)) && !(mask & STAGE_BIT(MESH)))
        link_fail(linker, "the task shader needs a mesh shader");
}

/* GLSL 1.30 §7.1. Where outputs are captured instead, a position would have no use, and programs leave it out. */
static void check_position_is_written(link_linker *linker, link_unit *unit) {
    const link_request *request = linker->request;
    if (unit->stage != IR_STAGE_VERTEX || linker->es || linker->version >= 140)
        return;
    LINK_FOR_EACH_VARIABLE(output, unit, IR_MODE_OUTPUT) {
        if (output->declared->assigned && strcmp(output->declared->name, "gl_Position") == 0)
            return;
    }
    if (!request->captured.count && !request->kept.count)
        link_fail(linker, "the vertex shader does not write gl_Position");
    link_warn(linker, "the vertex shader does not write gl_Position");
}

static void check_limit(link_linker *linker, const link_unit *unit, const char *what, uint64_t amount, uint32_t limit) {
    if (amount > limit)
        link_fail(linker, "the %s shader has %llu %s; the limit is %u", ir_stage_name(unit->stage),
                  (unsigned long long)amount, what, limit);
}

static void check_declared_varyings(link_linker *linker, const link_unit *unit) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < unit->variable_count; i++)
        count += unit->shader->variables[i].mode == IR_MODE_INPUT || unit->shader->variables[i].mode == IR_MODE_OUTPUT;
    check_limit(linker, unit, "declarations of inputs and outputs", count, MAX_DECLARED_VARYINGS);
}

static void check_work_group(link_linker *linker, const link_unit *unit) {
    const ir_stage_info *info = &unit->shader->info;
    uint64_t plane = UTIL_MIN((uint64_t)info->local_size[0] * info->local_size[1], UINT32_MAX);
    check_limit(linker, unit, "invocations in a work group", plane * info->local_size[2], LINK_MAX_GROUP_INVOCATIONS);
    check_limit(linker, unit, "bytes of shared variables", info->shared_bytes, LINK_MAX_SHARED_BYTES);
    check_limit(linker, unit, "bytes of task payload", info->payload_bytes, LINK_MAX_PAYLOAD_BYTES);
    if (unit->stage == IR_STAGE_MESH) {
        check_limit(linker, unit, "vertices", info->max_vertices, LINK_MAX_MESH_VERTICES);
        check_limit(linker, unit, "primitives", info->max_primitives, LINK_MAX_MESH_PRIMITIVES);
    }
}

/* The stage whose outputs are captured and rasterised, or NULL. */
static link_unit *last_vertex_unit(link_linker *linker) {
    link_unit *last = NULL;
    LINK_FOR_EACH_UNIT(unit, linker) {
        if (unit->stage <= IR_STAGE_GEOMETRY && unit->stage != IR_STAGE_TESS_CONTROL)
            last = unit;
    }
    return last;
}

/* GL 4.6 §7.3.1.1: a module's variables need have no names, and ours were made up. */
static void forget_names(link_program *program) {
    for (link_interface interface = 0; interface < LINK_INTERFACE_COUNT; interface++) {
        for (uint32_t i = 0; i < program->resources[interface].count; i++)
            program->resources[interface].items[i].name = "";
    }
}

static void run_steps(link_linker *linker) {
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (linker->request->shaders[stage])
            add_unit(linker, stage, linker->request->shaders[stage]);
    }
    if (linker->unit_count) {
        check_languages(linker);
        check_stages(linker);
        linker->program->version = linker->version;
    }
    LINK_FOR_EACH_UNIT(unit, linker) {
        check_work_group(linker, unit);
        check_declared_varyings(linker, unit);
        link_place_built_ins(linker, unit);
        if (unit->stage == IR_STAGE_VERTEX)
            link_place_attributes(linker, unit);
        if (unit->stage == IR_STAGE_FRAGMENT)
            link_place_fragment_outputs(linker, unit);
    }
    link_place_varyings(linker);
    link_unit *last = last_vertex_unit(linker);
    if (last) {
        check_position_is_written(linker, last);
        link_place_feedback(linker, last);
    } else if (linker->request->captured.count) {
        link_fail(linker, "transform feedback needs a vertex, tessellation evaluation or geometry shader");
    }
    link_place_uniforms(linker);
    link_place_counters(linker);
    link_place_blocks(linker);
    link_assign_uniform_locations(linker);
    link_rewrite_stages(linker);
    link_list_interfaces(linker);
    if (linker->unit_count && linker->units[0].shader->is_spirv)
        forget_names(linker->program);
}

const char *link_build(link_program *program, const link_request *request, util_arena *scratch) {
    link_linker *linker = UTIL_NEW(scratch, link_linker, 1);
    linker->request = request;
    linker->program = program;
    linker->scratch = scratch;
    if (setjmp(program->memory.on_exhausted))
        longjmp(scratch->on_exhausted, 1);
    if (!setjmp(linker->on_error))
        run_steps(linker);
    return linker->error;
}

void link_program_free(link_program *program) {
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (program->stages[stage])
            ir_linked_shader_unref(program->stages[stage]->shader);
    }
    util_arena_free(&program->memory);
    memset(program, 0, sizeof *program);
}
