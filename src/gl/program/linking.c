/* glLinkProgram: from a program's shaders and settings to its executable, and the recipe for that. */
#include "gl/program/objects.h"

#include <stdlib.h>

/* Returns why these shaders cannot make a program in this API, or NULL. */
static const char *check_shaders(const gl_context *ctx, const gl_program *program) {
    uint32_t stages = 0;
    for (uint32_t i = 0; i < program->shader_count; i++) {
        if (!program->shaders[i]->unit)
            return "error: an attached shader has not been compiled, or failed to compile\n";
        if (!program->shaders[i]->binary != !program->shaders[0]->binary)
            return "error: SPIR-V and GLSL shaders cannot be linked together\n";
        stages |= 1u << program->shaders[i]->stage;
    }
    if (!stages && !gl_is_compatibility(ctx))
        return "error: no shader is attached\n";
    const uint32_t both = 1u << IR_STAGE_VERTEX | 1u << IR_STAGE_FRAGMENT;
    if (gl_is_es(ctx) && !program->separable && stages != 1u << IR_STAGE_COMPUTE && (stages & both) != both)
        return "error: OpenGL ES needs both a vertex and a fragment shader\n";
    return NULL;
}

glsl_status gl_link_shaders(const gl_context *ctx, gl_program *program, gl_executable **executable) {
    const char *problem = check_shaders(ctx, program);
    gl_set_log(&program->base.log, problem);
    if (problem)
        return GLSL_REJECTED;
    const glsl_unit **units = calloc(program->shader_count + 1, sizeof(glsl_unit *)), **next = units;
    if (!units)
        return GLSL_NO_MEMORY;
    ir_stage_info geometry = {
        .input_topology = (ir_topology)program->geometry_input,
        .output_topology = (ir_topology)program->geometry_output,
        .max_vertices = (uint32_t)program->geometry_vertices,
    };
    gl_link_job job = {.geometry = &geometry};
    job.request = (link_request){
        .program = program->base.object.name,
        .separable = program->separable,
        .attributes = {program->attributes.items, program->attributes.count},
        .outputs = {program->outputs.items, program->outputs.count},
        .captured = {program->captured.items, program->captured.count},
        .kept = {program->kept.items, program->kept.count},
        .capture_separately = program->feedback_mode == GL_SEPARATE_ATTRIBS,
    };
    for (ir_stage stage = 0; stage < IR_STAGE_COUNT; stage++) {
        job.units[stage] = next;
        for (uint32_t i = 0; i < program->shader_count; i++) {
            if (program->shaders[i]->stage == stage)
                *next++ = program->shaders[i]->unit;
        }
        job.unit_counts[stage] = (uint32_t)(next - job.units[stage]);
    }
    glsl_status status = gl_executable_create(&job, executable, &program->base.log);
    free(units);
    return status;
}

static void add_names(gl_recipe *recipe, gl_step_kind kind, const gl_name_list *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        const link_binding *each = &list->items[i];
        gl_recipe_add(recipe, (gl_step){kind, {each->location, each->index}, strlen(each->name), each->name});
    }
}

static void write_recipe(const gl_program *program, gl_recipe *recipe) {
    const uint32_t parameters[][2] = {
        {GL_PROGRAM_SEPARABLE, program->separable},
        {GL_TRANSFORM_FEEDBACK_BUFFER_MODE, program->feedback_mode},
        {GL_GEOMETRY_VERTICES_OUT_EXT, (uint32_t)program->geometry_vertices},
        {GL_GEOMETRY_INPUT_TYPE_EXT, program->geometry_input},
        {GL_GEOMETRY_OUTPUT_TYPE_EXT, program->geometry_output},
    };
    for (size_t i = 0; i < UTIL_COUNT(parameters); i++)
        gl_recipe_add(recipe, (gl_step){GL_STEP_PARAMETER, {parameters[i][0], parameters[i][1]}});
    add_names(recipe, GL_STEP_ATTRIBUTE, &program->attributes);
    add_names(recipe, GL_STEP_OUTPUT, &program->outputs);
    add_names(recipe, GL_STEP_CAPTURED, &program->captured);
    add_names(recipe, GL_STEP_KEPT, &program->kept);
    for (uint32_t i = 0; i < program->shader_count; i++)
        gl_recipe_append(recipe, &program->shaders[i]->recipe);
}

gl_program *gl_find_program_to_link(gl_call *call, GLuint name) {
    gl_program *program = gl_find_program(call, name);
    if (!program || !gl_feedback_uses_program(call->ctx, program))
        return program;
    gl_reject(call, GL_INVALID_OPERATION, "active transform feedback is using program %u", name);
    return NULL;
}

void gl_finish_link(gl_call *call, gl_program *program, glsl_status status, gl_executable *executable) {
    if (status == GLSL_OK && executable->recipe.is_incomplete) {
        gl_object_unref(executable);
        status = GLSL_NO_MEMORY;
    }
    program->linked = status == GLSL_OK;
    program->validated = false;
    if (status == GLSL_OK) {
        gl_object_unref(program->executable);
        program->executable = executable;
        executable->binary_hint = program->binary_hint;
        gl_shared_changed(call->ctx, GL_DIRTY_PROGRAM);
    } else {
        gl_report_failure(call, &program->base, status);
    }
}

void gl_api_LinkProgram(gl_call *call, GLuint name) {
    gl_program *program = gl_find_program_to_link(call, name);
    if (!program)
        return;
    gl_executable *executable = NULL;
    glsl_status status = gl_link_shaders(call->ctx, program, &executable);
    if (status == GLSL_OK)
        write_recipe(program, &executable->recipe);
    gl_finish_link(call, program, status, executable);
}
