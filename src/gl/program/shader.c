/* Shader objects, and the naming and deletion that they share with programs. */
#include "gl/program/objects.h"

#include <stdlib.h>

static const struct {
    GLenum type;
    uint32_t version, es_version; /* from which it is core; 0 for never */
    const char *extension;
} stages[IR_STAGE_COUNT] = {
    [IR_STAGE_VERTEX] = {GL_VERTEX_SHADER, 20, 20},
    [IR_STAGE_TESS_CONTROL] = {GL_TESS_CONTROL_SHADER, 40, 32, "GL_ARB_tessellation_shader"},
    [IR_STAGE_TESS_EVALUATION] = {GL_TESS_EVALUATION_SHADER, 40, 32, "GL_ARB_tessellation_shader"},
    [IR_STAGE_GEOMETRY] = {GL_GEOMETRY_SHADER, 32, 32},
    [IR_STAGE_TASK] = {GL_TASK_SHADER_NV, 0, 0, "GL_NV_mesh_shader"},
    [IR_STAGE_MESH] = {GL_MESH_SHADER_NV, 0, 0, "GL_NV_mesh_shader"},
    [IR_STAGE_FRAGMENT] = {GL_FRAGMENT_SHADER, 20, 20},
    [IR_STAGE_COMPUTE] = {GL_COMPUTE_SHADER, 43, 31, "GL_ARB_compute_shader"},
};

GLenum gl_stage_enum(ir_stage stage) {
    return stages[stage].type;
}

bool gl_find_stage(const gl_context *ctx, GLenum type, ir_stage *stage) {
    for (*stage = 0; *stage < IR_STAGE_COUNT; ++*stage) {
        if (stages[*stage].type != type)
            continue;
        uint32_t since = gl_is_es(ctx) ? stages[*stage].es_version : stages[*stage].version;
        const char *extension = stages[*stage].extension;
        return (since && ctx->version >= since) || (extension && gl_has_extension(ctx, extension));
    }
    return false;
}

bool gl_program_is_shader(const gl_object *object) {
    return ((const gl_shader_object *)object)->is_shader;
}

void gl_set_log(char **log, const char *text) {
    free(*log);
    *log = text ? strdup(text) : NULL;
}

static void *find_object(gl_call *call, GLuint name, bool is_shader) {
    static const char *const nouns[2] = {"program", "shader"};
    gl_shader_object *object = gl_names_find(&call->ctx->shared->programs, name);
    if (object && object->is_shader == is_shader)
        return object;
    if (object)
        gl_reject(call, GL_INVALID_OPERATION, "%u is a %s, not a %s", name, nouns[!is_shader], nouns[is_shader]);
    else
        gl_reject(call, GL_INVALID_VALUE, "there is no %s %u", nouns[is_shader], name);
    return NULL;
}

gl_shader *gl_find_shader(gl_call *call, GLuint name) {
    return find_object(call, name, true);
}

gl_program *gl_find_program(gl_call *call, GLuint name) {
    return find_object(call, name, false);
}

void *gl_shader_object_create(gl_call *call, size_t size_bytes, void (*release)(gl_object *object)) {
    gl_names *names = &call->ctx->shared->programs;
    GLuint name = gl_names_reserve(names, 1);
    gl_shader_object *object = name ? gl_object_create(size_bytes, name, release) : NULL;
    if (!object || !gl_names_insert(names, object)) {
        gl_reject_memory(call);
        return NULL;
    }
    object->users = 1;
    return object;
}

static void drop_user(gl_context *ctx, gl_shader_object *object) {
    if (atomic_fetch_sub(&object->users, 1) != 1 || !ctx)
        return;
    if (!object->is_shader) {
        gl_program *program = (gl_program *)object;
        while (program->shader_count)
            gl_shader_object_use(ctx, &program->shaders[--program->shader_count], NULL);
    }
    gl_names_remove(&ctx->shared->programs, object->object.name);
}

void gl_shader_object_delete(gl_context *ctx, gl_shader_object *object) {
    if (!object || object->delete_pending)
        return;
    object->delete_pending = true;
    drop_user(ctx, object);
}

void gl_shader_object_use(gl_context *ctx, void *binding, void *object) {
    gl_shader_object *previous = *(gl_shader_object **)binding;
    if (previous == object)
        return;
    if (object)
        atomic_fetch_add(&((gl_shader_object *)object)->users, 1);
    if (previous)
        drop_user(ctx, previous);
    gl_object_bind(binding, object);
}

void gl_report_failure(gl_call *call, const gl_shader_object *object, glsl_status status) {
    if (status == GLSL_NO_MEMORY)
        gl_reject_memory(call);
    else if (object->log)
        gl_debug_send(call->ctx, &(gl_debug_message){GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_ERROR,
                                                     GL_DEBUG_SEVERITY_HIGH, object->object.name, object->log});
}

void gl_shader_drop_unit(gl_shader *shader) {
    glsl_unit_destroy(shader->unit);
    shader->unit = NULL;
    gl_recipe_clear(&shader->recipe);
}

static void release_shader(gl_object *object) {
    gl_shader *shader = (gl_shader *)object;
    gl_shader_drop_unit(shader);
    free(shader->source);
    free(shader->lengths);
    free(shader->base.log);
    gl_shader_drop_binary(shader);
}

GLuint gl_api_CreateShader(gl_call *call, GLenum type) {
    ir_stage stage;
    if (!gl_find_stage(call->ctx, type, &stage))
        return gl_reject_enum(call, "shader type", type);
    gl_shader *shader = gl_shader_object_create(call, sizeof *shader, release_shader);
    if (!shader)
        return 0;
    shader->base.is_shader = true;
    shader->stage = stage;
    return shader->base.object.name;
}

void gl_api_DeleteShader(gl_call *call, GLuint name) {
    if (name)
        gl_shader_object_delete(call->ctx, (gl_shader_object *)gl_find_shader(call, name));
}

GLboolean gl_api_IsShader(gl_call *call, GLuint name) {
    const gl_shader_object *object = gl_names_find(&call->ctx->shared->programs, name);
    return object && object->is_shader;
}

void gl_api_GetShaderiv(gl_call *call, GLuint name, GLenum pname, GLint *value) {
    const gl_shader *shader = gl_find_shader(call, name);
    if (!shader)
        return;
    switch (pname) {
    case GL_SHADER_TYPE:
        *value = (GLint)gl_stage_enum(shader->stage);
        break;
    case GL_DELETE_STATUS:
        *value = shader->base.delete_pending;
        break;
    case GL_COMPILE_STATUS:
        *value = shader->unit != NULL;
        break;
    case GL_SPIR_V_BINARY:
        *value = shader->binary != NULL;
        break;
    case GL_COMPLETION_STATUS_KHR:
        *value = GL_TRUE;
        break;
    case GL_INFO_LOG_LENGTH:
        *value = gl_string_size(shader->base.log);
        break;
    case GL_SHADER_SOURCE_LENGTH:
        *value = shader->source ? (GLint)strlen(shader->source) + 1 : 0;
        break;
    default:
        gl_reject_enum(call, "shader parameter", pname);
    }
}

void gl_return_text(gl_call *call, const char *text, GLsizei capacity, GLsizei *length, GLchar *to) {
    if (gl_validate_not_negative(call, "bufSize", capacity))
        gl_copy_string(text ? text : "", capacity, length, to);
}

void gl_api_GetShaderInfoLog(gl_call *call, GLuint name, GLsizei capacity, GLsizei *length, GLchar *log) {
    const gl_shader *shader = gl_find_shader(call, name);
    if (shader)
        gl_return_text(call, shader->base.log, capacity, length, log);
}

void gl_api_GetShaderSource(gl_call *call, GLuint name, GLsizei capacity, GLsizei *length, GLchar *source) {
    const gl_shader *shader = gl_find_shader(call, name);
    if (shader)
        gl_return_text(call, shader->source, capacity, length, source);
}

/* Every precision is computed in 32 bits. */
void gl_api_GetShaderPrecisionFormat(gl_call *call, GLenum type, GLenum kind, GLint *range, GLint *precision) {
    if (type != GL_VERTEX_SHADER && type != GL_FRAGMENT_SHADER) {
        gl_reject_enum(call, "shader type", type);
    } else if (kind < GL_LOW_FLOAT || kind > GL_HIGH_INT) {
        gl_reject_enum(call, "precision", kind);
    } else {
        bool is_float = kind <= GL_HIGH_FLOAT;
        range[0] = is_float ? 127 : 31;
        range[1] = is_float ? 127 : 30;
        *precision = is_float ? 23 : 0;
    }
}

void gl_api_MaxShaderCompilerThreadsKHR(gl_call *call, GLuint count) {
    call->ctx->program.compiler_threads = count;
}

void gl_api_ReleaseShaderCompiler(gl_call *call) {
    /* The compiler holds nothing between calls. */
}
