/* Program objects: attaching shaders, what to tell the linker, and use. */
#include "gl/program/objects.h"

#include <stdlib.h>

gl_program *gl_find_linked_program(gl_call *call, GLuint name) {
    gl_program *program = gl_find_program(call, name);
    if (!program || program->linked)
        return program;
    gl_reject(call, GL_INVALID_OPERATION, "program %u is not linked", name);
    return NULL;
}

const link_program *gl_program_reflection(const gl_program *program) {
    static const link_program nothing;
    return program->linked ? &program->executable->linked : &nothing;
}

bool gl_name_list_add(gl_name_list *list, const char *name, uint32_t location, uint32_t index) {
    link_binding *items = realloc(list->items, (list->count + 1) * sizeof *items);
    if (!items)
        return false;
    list->items = items;
    items[list->count] = (link_binding){strdup(name), location, index};
    return items[list->count].name && ++list->count;
}

void gl_name_list_clear(gl_name_list *list) {
    for (uint32_t i = 0; i < list->count; i++)
        free((char *)list->items[i].name);
    free(list->items);
    *list = (gl_name_list){0};
}

void gl_program_init(gl_program *program) {
    program->feedback_mode = GL_INTERLEAVED_ATTRIBS;
    program->geometry_input = GL_TRIANGLES;
    program->geometry_output = GL_TRIANGLE_STRIP;
}

void gl_program_clear_settings(gl_program *program) {
    gl_name_list_clear(&program->attributes);
    gl_name_list_clear(&program->outputs);
    gl_name_list_clear(&program->captured);
    gl_name_list_clear(&program->kept);
    gl_set_log(&program->base.log, NULL);
}

static void release_program(gl_object *object) {
    gl_program *program = (gl_program *)object;
    for (uint32_t i = 0; i < program->shader_count; i++)
        gl_shader_object_use(NULL, &program->shaders[i], NULL);
    free(program->shaders);
    gl_object_unref(program->executable);
    gl_program_clear_settings(program);
}

GLuint gl_api_CreateProgram(gl_call *call) {
    gl_program *program = gl_shader_object_create(call, sizeof *program, release_program);
    if (!program)
        return 0;
    gl_program_init(program);
    return program->base.object.name;
}

void gl_api_DeleteProgram(gl_call *call, GLuint name) {
    if (name)
        gl_shader_object_delete(call->ctx, (gl_shader_object *)gl_find_program(call, name));
}

GLboolean gl_api_IsProgram(gl_call *call, GLuint name) {
    const gl_shader_object *object = gl_names_find(&call->ctx->shared->programs, name);
    return object && !object->is_shader;
}

static bool validate_attach(gl_call *call, const gl_program *program, const gl_shader *shader) {
    for (uint32_t i = 0; i < program->shader_count; i++) {
        if (program->shaders[i] == shader)
            return gl_reject(call, GL_INVALID_OPERATION, "shader %u is already attached", gl_object_name(shader));
        if (gl_is_es(call->ctx) && program->shaders[i]->stage == shader->stage)
            return gl_reject(call, GL_INVALID_OPERATION, "a %s shader is already attached",
                             ir_stage_name(shader->stage));
    }
    return true;
}

void gl_api_AttachShader(gl_call *call, GLuint program_name, GLuint shader_name) {
    gl_program *program = gl_find_program(call, program_name);
    gl_shader *shader = program ? gl_find_shader(call, shader_name) : NULL;
    if (!shader || !validate_attach(call, program, shader))
        return;
    gl_shader **shaders = realloc(program->shaders, (program->shader_count + 1) * sizeof(gl_shader *));
    if (!shaders) {
        gl_reject_memory(call);
        return;
    }
    program->shaders = shaders;
    shaders[program->shader_count] = NULL;
    gl_shader_object_use(call->ctx, &shaders[program->shader_count++], shader);
}

void gl_api_DetachShader(gl_call *call, GLuint program_name, GLuint shader_name) {
    gl_program *program = gl_find_program(call, program_name);
    gl_shader *shader = program ? gl_find_shader(call, shader_name) : NULL;
    if (!shader)
        return;
    for (uint32_t i = 0; i < program->shader_count; i++) {
        if (program->shaders[i] != shader)
            continue;
        gl_shader_object_use(call->ctx, &program->shaders[i], NULL);
        memmove(&program->shaders[i], &program->shaders[i + 1], (--program->shader_count - i) * sizeof(gl_shader *));
        return;
    }
    gl_reject(call, GL_INVALID_OPERATION, "shader %u is not attached to program %u", shader_name, program_name);
}

void gl_api_GetAttachedShaders(gl_call *call, GLuint name, GLsizei capacity, GLsizei *count, GLuint *shaders) {
    const gl_program *program = gl_find_program(call, name);
    if (!program || !gl_validate_not_negative(call, "maxCount", capacity))
        return;
    uint32_t written = UTIL_MIN(program->shader_count, (uint32_t)capacity);
    for (uint32_t i = 0; i < written; i++)
        shaders[i] = gl_object_name(program->shaders[i]);
    if (count)
        *count = (GLsizei)written;
}

static void bind_name(gl_call *call, gl_name_list *list, const char *name, uint32_t location, uint32_t index) {
    if (!name)
        return;
    if (strncmp(name, "gl_", 3) == 0) {
        gl_reject(call, GL_INVALID_OPERATION, "`%s` is built in, and cannot be given a location", name);
        return;
    }
    for (link_binding *binding = list->items; binding != list->items + list->count; binding++) {
        if (strcmp(binding->name, name) == 0) {
            *binding = (link_binding){binding->name, location, index};
            return;
        }
    }
    if (!gl_name_list_add(list, name, location, index))
        gl_reject_memory(call);
}

void gl_api_BindAttribLocation(gl_call *call, GLuint program_name, GLuint index, const GLchar *name) {
    gl_program *program = gl_find_program(call, program_name);
    if (program && gl_validate_index(call, "attribute", index, GL_LIMIT_VERTEX_ATTRIBS))
        bind_name(call, &program->attributes, name, index, 0);
}

void gl_api_BindFragDataLocationIndexed(gl_call *call, GLuint program_name, GLuint color, GLuint index,
                                        const GLchar *name) {
    gl_program *program = gl_find_program(call, program_name);
    uint32_t limit = index ? GL_LIMIT_DUAL_SOURCE_DRAW_BUFFERS : GL_LIMIT_DRAW_BUFFERS;
    if (program && gl_validate_index(call, "index", index, 2) && gl_validate_index(call, "colour", color, limit))
        bind_name(call, &program->outputs, name, color, index);
}

void gl_api_BindFragDataLocation(gl_call *call, GLuint program, GLuint color, const GLchar *name) {
    gl_api_BindFragDataLocationIndexed(call, program, color, 0, name);
}

bool gl_set_program_parameter(gl_program *program, GLenum pname, GLint value) {
    bool is_boolean = value == GL_TRUE || value == GL_FALSE;
    bool is_input = value == GL_POINTS || value == GL_LINES || value == GL_TRIANGLES || value == GL_LINES_ADJACENCY ||
                    value == GL_TRIANGLES_ADJACENCY;
    bool is_output = value == GL_POINTS || value == GL_LINE_STRIP || value == GL_TRIANGLE_STRIP;
    bool is_mode = value == GL_INTERLEAVED_ATTRIBS || value == GL_SEPARATE_ATTRIBS;
    if (pname == GL_PROGRAM_SEPARABLE && is_boolean)
        program->separable = value;
    else if (pname == GL_PROGRAM_BINARY_RETRIEVABLE_HINT && is_boolean)
        program->binary_hint = value;
    else if (pname == GL_GEOMETRY_VERTICES_OUT_EXT && value >= 0 && value <= GL_LIMIT_GEOMETRY_VERTICES)
        program->geometry_vertices = value;
    else if (pname == GL_GEOMETRY_INPUT_TYPE_EXT && is_input)
        program->geometry_input = (GLenum)value;
    else if (pname == GL_GEOMETRY_OUTPUT_TYPE_EXT && is_output)
        program->geometry_output = (GLenum)value;
    else if (pname == GL_TRANSFORM_FEEDBACK_BUFFER_MODE && is_mode)
        program->feedback_mode = (GLenum)value;
    else
        return false;
    return true;
}

static bool is_parameter(const gl_context *ctx, GLenum pname) {
    bool is_of_geometry = pname >= GL_GEOMETRY_VERTICES_OUT_EXT && pname <= GL_GEOMETRY_OUTPUT_TYPE_EXT;
    return pname == GL_PROGRAM_SEPARABLE || pname == GL_PROGRAM_BINARY_RETRIEVABLE_HINT ||
           (is_of_geometry && gl_is_compatibility(ctx));
}

void gl_api_ProgramParameteri(gl_call *call, GLuint name, GLenum pname, GLint value) {
    gl_program *program = gl_find_program(call, name);
    if (program && !is_parameter(call->ctx, pname))
        gl_reject_enum(call, "program parameter", pname);
    else if (program && !gl_set_program_parameter(program, pname, value))
        gl_reject(call, GL_INVALID_VALUE, "%d is no value for %s", value, gl_enum_name(pname));
}

void gl_api_UseProgram(gl_call *call, GLuint name) {
    gl_context *ctx = call->ctx;
    if (gl_feedback_is_capturing(ctx)) {
        gl_reject(call, GL_INVALID_OPERATION, "transform feedback is active and not paused");
        return;
    }
    gl_program *program = name ? gl_find_linked_program(call, name) : NULL;
    if (name && !program)
        return;
    /* GL 4.6 §5.3.3: binding again is how a context comes to see uniforms that another has set. */
    if (program != ctx->program.current || ctx->shared->references > 1)
        ctx->dirty |= GL_DIRTY_PROGRAM;
    gl_shader_object_use(ctx, &ctx->program.current, program);
    gl_forget_subroutines(ctx);
}

void gl_api_ValidateProgram(gl_call *call, GLuint name) {
    gl_program *program = gl_find_program(call, name);
    if (!program)
        return;
    gl_executable *executables[IR_STAGE_COUNT] = {0};
    UTIL_FOR_EACH_BIT(stage, gl_program_reflection(program)->stage_mask) {
        executables[stage] = program->executable;
    }
    const char *problem = program->linked ? gl_check_samplers(executables) : "the program is not linked";
    program->validated = !problem;
    if (program->linked || !program->base.log) /* why linking failed says more */
        gl_set_log(&program->base.log, problem);
}

GLuint gl_api_CreateShaderProgramv(gl_call *call, GLenum type, GLsizei count, const GLchar *const *strings) {
    GLuint shader_name = gl_validate_not_negative(call, "count", count) ? gl_api_CreateShader(call, type) : 0;
    if (!shader_name)
        return 0;
    gl_api_ShaderSource(call, shader_name, count, strings, NULL);
    gl_api_CompileShader(call, shader_name);
    GLuint name = gl_api_CreateProgram(call);
    if (name) {
        const gl_shader *shader = gl_find_shader(call, shader_name);
        gl_program *program = gl_find_program(call, name);
        program->separable = true;
        if (shader->unit) {
            gl_api_AttachShader(call, name, shader_name);
            gl_api_LinkProgram(call, name);
            gl_api_DetachShader(call, name, shader_name);
        }
        if (!program->base.log)
            gl_set_log(&program->base.log, shader->base.log);
    }
    gl_api_DeleteShader(call, shader_name);
    return name;
}
