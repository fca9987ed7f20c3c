/* The labels that KHR_debug and EXT_debug_label let an application give its objects. */
#include "gl/context.h"
#include "gl/sync.h"

#include <stdlib.h>

static gl_names *names_of(gl_context *ctx, GLenum identifier) {
    switch (identifier) {
    case GL_BUFFER:
        return &ctx->shared->buffers;
    case GL_SHADER:
    case GL_PROGRAM:
        return &ctx->shared->programs;
    case GL_TEXTURE:
        return &ctx->shared->textures;
    case GL_SAMPLER:
        return &ctx->shared->samplers;
    case GL_RENDERBUFFER:
        return &ctx->shared->renderbuffers;
    case GL_DISPLAY_LIST:
        return gl_is_compatibility(ctx) ? &ctx->shared->lists : NULL;
    case GL_VERTEX_ARRAY:
        return &ctx->vertex_arrays;
    case GL_FRAMEBUFFER:
        return &ctx->framebuffers;
    case GL_QUERY:
        return &ctx->queries;
    case GL_TRANSFORM_FEEDBACK:
        return &ctx->feedbacks;
    case GL_PROGRAM_PIPELINE:
        return &ctx->pipelines;
    default:
        return NULL;
    }
}

static gl_object *find_labelled(gl_call *call, GLenum identifier, GLuint name, GLenum missing_error) {
    gl_names *names = names_of(call->ctx, identifier);
    if (!names) {
        gl_reject_enum(call, "kind of object", identifier);
        return NULL;
    }
    gl_object *object = gl_names_find(names, name);
    if (object && names == &call->ctx->shared->programs && gl_program_is_shader(object) != (identifier == GL_SHADER))
        object = NULL;
    if (!object)
        gl_reject(call, missing_error, "there is no %s %u", gl_enum_name(identifier), name);
    return object;
}

static void set_label(gl_call *call, gl_object *object, GLsizei length, const GLchar *label) {
    if (!object)
        return;
    char *copy = NULL;
    if (label) {
        size_t size = length < 0 ? strlen(label) : (size_t)length;
        if (size >= GL_LIMIT_LABEL_LENGTH) {
            gl_reject(call, GL_INVALID_VALUE, "a label of %zu characters does not fit GL_MAX_LABEL_LENGTH", size);
            return;
        }
        copy = strndup(label, size);
        if (!copy) {
            gl_reject_memory(call);
            return;
        }
    }
    free(object->label);
    object->label = copy;
}

static void get_label(gl_call *call, const gl_object *object, GLsizei capacity, GLsizei *length, GLchar *label) {
    if (!object || !gl_validate_not_negative(call, "buffer size", capacity))
        return;
    const char *text = object->label ? object->label : "";
    if (label && capacity)
        gl_copy_string(text, capacity, length, label);
    else if (length)
        *length = (GLsizei)strlen(text);
}

void gl_api_ObjectLabel(gl_call *call, GLenum identifier, GLuint name, GLsizei length, const GLchar *label) {
    set_label(call, find_labelled(call, identifier, name, GL_INVALID_VALUE), length, label);
}

void gl_api_GetObjectLabel(gl_call *call, GLenum identifier, GLuint name, GLsizei capacity, GLsizei *length,
                           GLchar *label) {
    get_label(call, find_labelled(call, identifier, name, GL_INVALID_VALUE), capacity, length, label);
}

void gl_api_ObjectPtrLabel(gl_call *call, const void *sync, GLsizei length, const GLchar *label) {
    set_label(call, gl_find_sync(call, sync), length, label);
}

void gl_api_GetObjectPtrLabel(gl_call *call, const void *sync, GLsizei capacity, GLsizei *length, GLchar *label) {
    get_label(call, gl_find_sync(call, sync), capacity, length, label);
}

static gl_object *find_labelled_ext(gl_call *call, GLenum type, GLuint name) {
    static const GLenum renamed[][2] = {
        {GL_BUFFER_OBJECT_EXT, GL_BUFFER},   {GL_SHADER_OBJECT_EXT, GL_SHADER},
        {GL_PROGRAM_OBJECT_EXT, GL_PROGRAM}, {GL_VERTEX_ARRAY_OBJECT_EXT, GL_VERTEX_ARRAY},
        {GL_QUERY_OBJECT_EXT, GL_QUERY},     {GL_PROGRAM_PIPELINE_OBJECT_EXT, GL_PROGRAM_PIPELINE},
    };
    for (size_t i = 0; i < UTIL_COUNT(renamed); i++)
        type = type == renamed[i][0] ? renamed[i][1] : type;
    return find_labelled(call, type, name, GL_INVALID_OPERATION);
}

void gl_api_LabelObjectEXT(gl_call *call, GLenum type, GLuint name, GLsizei length, const GLchar *label) {
    if (gl_validate_not_negative(call, "length", length))
        set_label(call, find_labelled_ext(call, type, name), length ? length : -1, label);
}

void gl_api_GetObjectLabelEXT(gl_call *call, GLenum type, GLuint name, GLsizei capacity, GLsizei *length,
                              GLchar *label) {
    get_label(call, find_labelled_ext(call, type, name), capacity, length, label);
}
