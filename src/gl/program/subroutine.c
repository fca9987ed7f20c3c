/* Which subroutines a context has chosen (GL 4.6 §7.10). The choice is forgotten whenever programs are bound. */
#include "gl/program/objects.h"

#include <stdlib.h>

void gl_forget_subroutines(gl_context *ctx) {
    if (ctx->program.chosen_stages)
        ctx->dirty |= GL_DIRTY_UNIFORMS;
    ctx->program.chosen_stages = 0;
}

void gl_fill_subroutines(const gl_context *ctx, const gl_executable *executable, ir_stage stage, uint32_t *indices) {
    const link_stage *linked = executable->linked.stages[stage];
    const gl_subroutine_choice *choice = &ctx->program.subroutines[stage];
    if ((ctx->program.chosen_stages >> stage & 1) && choice->shader_id == linked->shader->id) {
        memcpy(indices, choice->indices, linked->subroutine_location_count * sizeof *indices);
        return;
    }
    for (uint32_t i = 0; i < linked->subroutine_uniforms.count; i++) {
        const link_resource *uniform = &linked->subroutine_uniforms.items[i];
        for (uint32_t element = 0; element < uniform->array_size; element++)
            indices[uniform->location + element] = uniform->compatible[0];
    }
}

static const gl_executable *find_running(gl_call *call, GLenum type, ir_stage *stage) {
    if (!gl_find_stage(call->ctx, type, stage))
        gl_reject_enum(call, "shader type", type);
    else if (!gl_stage_program(call->ctx, *stage))
        gl_reject(call, GL_INVALID_OPERATION, "no %s shader is in use", ir_stage_name(*stage));
    else
        return gl_stage_program(call->ctx, *stage)->executable;
    return NULL;
}

static bool validate_choice(gl_call *call, const link_stage *linked, const link_resource *uniform, GLuint index) {
    if (!gl_validate_index(call, "subroutine", index, linked->subroutines.count))
        return false;
    for (uint32_t i = 0; i < uniform->compatible_count; i++) {
        if (uniform->compatible[i] == index)
            return true;
    }
    return gl_reject(call, GL_INVALID_OPERATION, "subroutine %u does not suit `%s`", index, uniform->name);
}

static bool validate_choices(gl_call *call, const link_stage *linked, GLsizei count, const GLuint *indices) {
    if ((uint32_t)count != linked->subroutine_location_count)
        return gl_reject(call, GL_INVALID_VALUE, "count is %d, but there are %u locations", count,
                         linked->subroutine_location_count);
    for (uint32_t i = 0; i < linked->subroutine_uniforms.count; i++) {
        const link_resource *uniform = &linked->subroutine_uniforms.items[i];
        for (uint32_t element = 0; element < uniform->array_size; element++) {
            if (!validate_choice(call, linked, uniform, indices[uniform->location + element]))
                return false;
        }
    }
    return true;
}

void gl_api_UniformSubroutinesuiv(gl_call *call, GLenum type, GLsizei count, const GLuint *indices) {
    gl_context *ctx = call->ctx;
    ir_stage stage;
    const gl_executable *executable = find_running(call, type, &stage);
    if (!executable || !validate_choices(call, executable->linked.stages[stage], count, indices) || !count)
        return;
    gl_subroutine_choice *choice = &ctx->program.subroutines[stage];
    if (!choice->indices && !(choice->indices = calloc(LINK_MAX_SUBROUTINE_LOCATIONS, sizeof *indices))) {
        gl_reject_memory(call);
        return;
    }
    memcpy(choice->indices, indices, (size_t)count * sizeof *indices);
    choice->shader_id = executable->linked.stages[stage]->shader->id;
    ctx->program.chosen_stages |= 1u << stage;
    ctx->dirty |= GL_DIRTY_UNIFORMS;
}

void gl_api_GetUniformSubroutineuiv(gl_call *call, GLenum type, GLint location, GLuint *index) {
    ir_stage stage;
    const gl_executable *executable = find_running(call, type, &stage);
    if (!executable || !gl_validate_index(call, "location", (uint32_t)location,
                                          executable->linked.stages[stage]->subroutine_location_count))
        return;
    uint32_t indices[LINK_MAX_SUBROUTINE_LOCATIONS] = {0};
    gl_fill_subroutines(call->ctx, executable, stage, indices);
    *index = indices[location];
}

/* 0 after an error. */
static GLenum interface_of(gl_call *call, GLenum type, bool of_uniforms) {
    ir_stage stage;
    if (!gl_find_stage(call->ctx, type, &stage))
        return gl_reject_enum(call, "shader type", type);
    return gl_subroutine_interfaces[stage][of_uniforms];
}

GLint gl_api_GetSubroutineUniformLocation(gl_call *call, GLuint program, GLenum type, const GLchar *name) {
    GLenum interface = interface_of(call, type, true);
    return interface ? gl_api_GetProgramResourceLocation(call, program, interface, name) : -1;
}

GLuint gl_api_GetSubroutineIndex(gl_call *call, GLuint program, GLenum type, const GLchar *name) {
    GLenum interface = interface_of(call, type, false);
    return interface ? gl_api_GetProgramResourceIndex(call, program, interface, name) : GL_INVALID_INDEX;
}

void gl_api_GetActiveSubroutineName(gl_call *call, GLuint program, GLenum type, GLuint index, GLsizei capacity,
                                    GLsizei *length, GLchar *name) {
    GLenum interface = interface_of(call, type, false);
    if (interface)
        gl_api_GetProgramResourceName(call, program, interface, index, capacity, length, name);
}

void gl_api_GetActiveSubroutineUniformName(gl_call *call, GLuint program, GLenum type, GLuint index, GLsizei capacity,
                                           GLsizei *length, GLchar *name) {
    GLenum interface = interface_of(call, type, true);
    if (interface)
        gl_api_GetProgramResourceName(call, program, interface, index, capacity, length, name);
}

void gl_api_GetActiveSubroutineUniformiv(gl_call *call, GLuint program, GLenum type, GLuint index, GLenum pname,
                                         GLint *values) {
    GLenum interface = interface_of(call, type, true);
    GLenum property = pname == GL_UNIFORM_SIZE          ? GL_ARRAY_SIZE
                      : pname == GL_UNIFORM_NAME_LENGTH ? GL_NAME_LENGTH
                                                        : pname;
    if (interface && property == pname && pname != GL_NUM_COMPATIBLE_SUBROUTINES && pname != GL_COMPATIBLE_SUBROUTINES)
        gl_reject_enum(call, "subroutine uniform parameter", pname);
    else if (interface)
        gl_api_GetProgramResourceiv(call, program, interface, index, 1, &property, INT32_MAX, NULL, values);
}

void gl_api_GetProgramStageiv(gl_call *call, GLuint name, GLenum type, GLenum pname, GLint *value) {
    static const link_stage absent;
    ir_stage stage;
    if (!gl_find_stage(call->ctx, type, &stage)) {
        gl_reject_enum(call, "shader type", type);
        return;
    }
    const gl_program *program = gl_find_program(call, name);
    if (!program)
        return;
    const link_stage *linked = gl_program_reflection(program)->stages[stage];
    if (!linked)
        linked = &absent;
    if (pname == GL_ACTIVE_SUBROUTINES)
        *value = (GLint)linked->subroutines.count;
    else if (pname == GL_ACTIVE_SUBROUTINE_MAX_LENGTH)
        *value = gl_longest_name(&linked->subroutines);
    else if (pname == GL_ACTIVE_SUBROUTINE_UNIFORMS)
        *value = (GLint)linked->subroutine_uniforms.count;
    else if (pname == GL_ACTIVE_SUBROUTINE_UNIFORM_MAX_LENGTH)
        *value = gl_longest_name(&linked->subroutine_uniforms);
    else if (pname == GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS)
        *value = (GLint)linked->subroutine_location_count;
    else
        gl_reject_enum(call, "stage parameter", pname);
}
