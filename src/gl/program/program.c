/* Program objects: attaching shaders, what to tell the linker, linking and use. */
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

static void release_program(gl_object *object) {
    gl_program *program = (gl_program *)object;
    for (uint32_t i = 0; i < program->shader_count; i++)
        gl_shader_object_use(NULL, &program->shaders[i], NULL);
    free(program->shaders);
    gl_object_unref(program->executable);
    gl_name_list_clear(&program->attributes);
    gl_name_list_clear(&program->outputs);
    gl_name_list_clear(&program->captured);
    gl_name_list_clear(&program->kept);
    free(program->base.log);
}

GLuint gl_api_CreateProgram(gl_call *call) {
    gl_program *program = gl_shader_object_create(call, sizeof *program, release_program);
    if (!program)
        return 0;
    program->feedback_mode = GL_INTERLEAVED_ATTRIBS;
    program->geometry_input = GL_TRIANGLES;
    program->geometry_output = GL_TRIANGLE_STRIP;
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

static bool validate_parameter(gl_call *call, GLenum pname, GLint value) {
    bool is_valid;
    switch (pname) {
    case GL_PROGRAM_SEPARABLE:
    case GL_PROGRAM_BINARY_RETRIEVABLE_HINT:
        is_valid = value == GL_TRUE || value == GL_FALSE;
        break;
    case GL_GEOMETRY_VERTICES_OUT_EXT:
        is_valid = value >= 0 && value <= GL_LIMIT_GEOMETRY_VERTICES;
        break;
    case GL_GEOMETRY_INPUT_TYPE_EXT:
        is_valid = value == GL_POINTS || value == GL_LINES || value == GL_TRIANGLES || value == GL_LINES_ADJACENCY ||
                   value == GL_TRIANGLES_ADJACENCY;
        break;
    case GL_GEOMETRY_OUTPUT_TYPE_EXT:
        is_valid = value == GL_POINTS || value == GL_LINE_STRIP || value == GL_TRIANGLE_STRIP;
        break;
    default:
        return gl_reject_enum(call, "program parameter", pname);
    }
    return is_valid || gl_reject(call, GL_INVALID_VALUE, "%d is no value for %s", value, gl_enum_name(pname));
}

void gl_api_ProgramParameteri(gl_call *call, GLuint name, GLenum pname, GLint value) {
    gl_program *program = gl_find_program(call, name);
    if (!program || !validate_parameter(call, pname, value))
        return;
    if (pname == GL_PROGRAM_SEPARABLE)
        program->separable = value;
    else if (pname == GL_PROGRAM_BINARY_RETRIEVABLE_HINT)
        program->binary_hint = value;
    else if (pname == GL_GEOMETRY_VERTICES_OUT_EXT)
        program->geometry_vertices = value;
    else if (pname == GL_GEOMETRY_INPUT_TYPE_EXT)
        program->geometry_input = (GLenum)value;
    else
        program->geometry_output = (GLenum)value;
}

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

static glsl_status link_shaders(gl_program *program, gl_executable **executable) {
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

void gl_api_LinkProgram(gl_call *call, GLuint name) {
    gl_context *ctx = call->ctx;
    gl_program *program = gl_find_program(call, name);
    if (!program)
        return;
    if (gl_feedback_uses_program(ctx, program)) {
        gl_reject(call, GL_INVALID_OPERATION, "active transform feedback is using program %u", name);
        return;
    }
    gl_executable *executable = NULL;
    const char *problem = check_shaders(ctx, program);
    gl_set_log(&program->base.log, problem);
    if (!problem && link_shaders(program, &executable) == GLSL_NO_MEMORY)
        gl_reject_memory(call);
    program->linked = executable != NULL;
    program->validated = false;
    if (executable) {
        gl_object_unref(program->executable);
        program->executable = executable;
        executable->binary_hint = program->binary_hint;
        gl_shared_changed(ctx, GL_DIRTY_PROGRAM);
    } else if (program->base.log) {
        gl_debug_send(ctx, &(gl_debug_message){GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_ERROR,
                                               GL_DEBUG_SEVERITY_HIGH, name, program->base.log});
    }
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

/* There are no binary formats: linking from source is about as fast as loading would be. */
void gl_api_GetProgramBinary(gl_call *call, GLuint name, GLsizei capacity, GLsizei *length, GLenum *format,
                             void *binary) {
    if (!gl_validate_not_negative(call, "bufSize", capacity) || !gl_find_linked_program(call, name))
        return;
    if (length)
        *length = 0;
    gl_reject(call, GL_INVALID_OPERATION, "GL_NUM_PROGRAM_BINARY_FORMATS is 0");
}

void gl_api_ProgramBinary(gl_call *call, GLuint name, GLenum format, const void *binary, GLsizei length) {
    gl_program *program = gl_find_program(call, name);
    if (!program || !gl_validate_not_negative(call, "length", length))
        return;
    program->linked = false;
    gl_set_log(&program->base.log, "error: the binary is not in a format that this driver has\n");
    gl_reject_enum(call, "program binary format", format);
}
