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

static void release_shader(gl_object *object) {
    gl_shader *shader = (gl_shader *)object;
    if (shader->unit)
        glsl_unit_destroy(shader->unit);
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

static bool validate_strings(gl_call *call, GLsizei count, const GLchar *const *strings) {
    if (!gl_validate_not_negative(call, "count", count))
        return false;
    if (count && !strings)
        return gl_reject(call, GL_INVALID_VALUE, "the array of strings is NULL");
    for (GLsizei i = 0; i < count; i++) {
        if (!strings[i])
            return gl_reject(call, GL_INVALID_OPERATION, "string %d is NULL", i);
    }
    return true;
}

void gl_api_ShaderSource(gl_call *call, GLuint name, GLsizei count, const GLchar *const *strings,
                         const GLint *given_lengths) {
    gl_shader *shader = gl_find_shader(call, name);
    if (!shader || !validate_strings(call, count, strings))
        return;
    size_t *lengths = calloc((size_t)count + 1, sizeof *lengths), total = 0;
    for (GLsizei i = 0; lengths && i < count; i++) {
        bool has_length = given_lengths && given_lengths[i] >= 0;
        lengths[i] = has_length ? strnlen(strings[i], (size_t)given_lengths[i]) : strlen(strings[i]);
        total += lengths[i];
    }
    char *source = lengths ? malloc(total + 1) : NULL, *end = source;
    if (!source) {
        free(lengths);
        gl_reject_memory(call);
        return;
    }
    for (GLsizei i = 0; i < count; i++)
        end = mempcpy(end, strings[i], lengths[i]);
    *end = '\0';
    free(shader->source);
    free(shader->lengths);
    if (shader->binary && shader->unit) {
        glsl_unit_destroy(shader->unit);
        shader->unit = NULL;
    }
    gl_shader_drop_binary(shader);
    shader->source = source;
    shader->lengths = lengths;
    shader->string_count = (uint32_t)count;
}

static const char *find_named_string(const void *ctx, const char *path, size_t *length) {
    return gl_named_strings_find(&((const gl_context *)ctx)->shared->named_strings, path, length);
}

static glsl_status compile(const gl_context *ctx, gl_shader *shader, char *const *paths, uint32_t path_count) {
    const char **strings = calloc(shader->string_count + 1, sizeof *strings);
    if (!strings)
        return GLSL_NO_MEMORY;
    strings[0] = shader->source;
    for (uint32_t i = 1; i < shader->string_count; i++)
        strings[i] = strings[i - 1] + shader->lengths[i - 1];
    glsl_source source = {shader->string_count, strings, shader->lengths};
    glsl_options options = gl_compiler_options(ctx);
    options.find_named_string = find_named_string;
    options.search_paths = paths;
    options.search_path_count = path_count;
    glsl_unit *unit = NULL;
    pthread_rwlock_rdlock(&ctx->shared->named_strings.lock);
    glsl_status status = glsl_compile(shader->stage, &source, &options, &unit, &shader->base.log);
    pthread_rwlock_unlock(&ctx->shared->named_strings.lock);
    shader->unit = status == GLSL_OK ? unit : NULL;
    free(strings);
    return status;
}

static void compile_named(gl_call *call, GLuint name, char *const *paths, uint32_t path_count) {
    gl_shader *shader = gl_find_shader(call, name);
    if (!shader)
        return;
    if (shader->binary) {
        gl_reject(call, GL_INVALID_OPERATION, "shader %u holds SPIR-V, which glSpecializeShader compiles", name);
        return;
    }
    if (shader->unit)
        glsl_unit_destroy(shader->unit);
    shader->unit = NULL;
    gl_set_log(&shader->base.log, shader->source ? NULL : "error: the shader has no source\n");
    if (shader->source && compile(call->ctx, shader, paths, path_count) == GLSL_NO_MEMORY)
        gl_reject_memory(call);
    else if (!shader->unit && shader->base.log)
        gl_debug_send(call->ctx, &(gl_debug_message){GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_ERROR,
                                                     GL_DEBUG_SEVERITY_HIGH, name, shader->base.log});
}

void gl_api_CompileShader(gl_call *call, GLuint name) {
    compile_named(call, name, NULL, 0);
}

void gl_api_CompileShaderIncludeARB(gl_call *call, GLuint name, GLsizei count, const GLchar *const *given,
                                    const GLint *lengths) {
    if (!gl_validate_not_negative(call, "count", count) ||
        !gl_find_object(call, &call->ctx->shared->programs, "shader", name))
        return;
    char **paths = (char **)calloc((size_t)count + 1, sizeof *paths);
    if (!paths) {
        gl_reject_memory(call);
        return;
    }
    GLsizei copied = 0;
    for (; copied < count; copied++) {
        paths[copied] = gl_copy_search_path(call, lengths ? lengths[copied] : -1, given ? given[copied] : NULL);
        if (!paths[copied])
            break;
    }
    if (copied == count)
        compile_named(call, name, paths, count);
    for (GLsizei i = 0; i < copied; i++)
        free(paths[i]);
    free((void *)paths);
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
