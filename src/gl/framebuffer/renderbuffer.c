/* gl/framebuffer/renderbuffer.c: renderbuffer objects. */
#include "gl/context.h"
#include "gl/framebuffer/drawable.h"
#include "gl/pixel/internal_format.h"

static void release_renderbuffer(gl_object *object) {
    gl_image_release(&((gl_renderbuffer *)object)->image);
}

gl_renderbuffer *gl_renderbuffer_create(GLuint name) {
    return gl_object_create(sizeof(gl_renderbuffer), name, release_renderbuffer);
}

static void *create_renderbuffer(gl_context *ctx, GLuint name) {
    return gl_renderbuffer_create(name);
}

gl_renderbuffer *gl_named_renderbuffer(gl_call *call, GLuint name) {
    return gl_find_object(call, &call->ctx->shared->renderbuffers, "renderbuffer", name);
}

static gl_renderbuffer *realize_renderbuffer(gl_call *call, GLuint name) {
    if (!name)
        return gl_named_renderbuffer(call, name);
    return gl_realize_object(call, &call->ctx->shared->renderbuffers, "renderbuffer", name, create_renderbuffer);
}

static bool validate_target(gl_call *call, GLenum target) {
    return target == GL_RENDERBUFFER || gl_reject_enum(call, "renderbuffer target", target);
}

gl_renderbuffer *gl_bound_renderbuffer(gl_call *call, GLenum target) {
    if (!validate_target(call, target))
        return NULL;
    if (!call->ctx->framebuffer.renderbuffer)
        gl_reject(call, GL_INVALID_OPERATION, "no renderbuffer is bound");
    return call->ctx->framebuffer.renderbuffer;
}

void gl_api_GenRenderbuffers(gl_call *call, GLsizei n, GLuint *renderbuffers) {
    gl_generate_names(call, &call->ctx->shared->renderbuffers, n, renderbuffers);
}

void gl_api_CreateRenderbuffers(gl_call *call, GLsizei n, GLuint *renderbuffers) {
    gl_create_objects(call, &call->ctx->shared->renderbuffers, n, renderbuffers, create_renderbuffer);
}

GLboolean gl_api_IsRenderbuffer(gl_call *call, GLuint renderbuffer) {
    return gl_names_find(&call->ctx->shared->renderbuffers, renderbuffer) != NULL;
}

static void unbind_renderbuffer(gl_context *ctx, void *renderbuffer) {
    if (ctx->framebuffer.renderbuffer == renderbuffer)
        gl_object_bind(&ctx->framebuffer.renderbuffer, NULL);
    gl_detach_from_bound_framebuffers(ctx, renderbuffer);
}

void gl_api_DeleteRenderbuffers(gl_call *call, GLsizei n, const GLuint *renderbuffers) {
    gl_delete_objects(call, &call->ctx->shared->renderbuffers, n, renderbuffers, unbind_renderbuffer);
}

void gl_api_BindRenderbuffer(gl_call *call, GLenum target, GLuint renderbuffer) {
    if (!validate_target(call, target))
        return;
    gl_renderbuffer *object = renderbuffer ? realize_renderbuffer(call, renderbuffer) : NULL;
    if (object || !renderbuffer)
        gl_object_bind(&call->ctx->framebuffer.renderbuffer, object);
}

void gl_api_BindRenderbufferEXT(gl_call *call, GLenum target, GLuint renderbuffer) {
    gl_api_BindRenderbuffer(call, target, renderbuffer);
}

static bool validate_storage(gl_call *call, GLsizei samples, GLenum internal_format, GLsizei width, GLsizei height) {
    if (!gl_choose_renderable_format(call->ctx, internal_format))
        return gl_reject_enum(call, "renderable format", internal_format);
    if (width < 0 || height < 0 || width > RASTER_MAX_SIZE || height > RASTER_MAX_SIZE)
        return gl_reject(call, GL_INVALID_VALUE, "size %d x %d is not between 0 and %d", width, height,
                         RASTER_MAX_SIZE);
    return gl_validate_not_negative(call, "sample count", samples) && gl_validate_samples(call, samples);
}

static void set_storage(gl_call *call, gl_renderbuffer *renderbuffer, GLsizei samples, GLenum internal_format,
                        GLsizei width, GLsizei height) {
    if (!renderbuffer || !validate_storage(call, samples, internal_format, width, height))
        return;
    gl_image image = {.format = gl_choose_renderable_format(call->ctx, internal_format),
                      .internal_format = internal_format,
                      .width = width,
                      .height = height,
                      .slices = 1,
                      .samples = gl_round_samples(samples),
                      .fixed_sample_locations = true};
    if (!gl_image_allocate(&image, (gl_chain_shape){.levels = 1, .slices = 1})) {
        gl_reject_memory(call);
        return;
    }
    gl_image_release(&renderbuffer->image);
    renderbuffer->image = image;
    gl_shared_changed(call->ctx, GL_DIRTY_FRAMEBUFFER);
}

void gl_api_RenderbufferStorage(gl_call *call, GLenum target, GLenum internalformat, GLsizei width, GLsizei height) {
    set_storage(call, gl_bound_renderbuffer(call, target), 0, internalformat, width, height);
}

void gl_api_RenderbufferStorageMultisample(gl_call *call, GLenum target, GLsizei samples, GLenum internalformat,
                                           GLsizei width, GLsizei height) {
    set_storage(call, gl_bound_renderbuffer(call, target), samples, internalformat, width, height);
}

void gl_api_NamedRenderbufferStorage(gl_call *call, GLuint renderbuffer, GLenum internalformat, GLsizei width,
                                     GLsizei height) {
    set_storage(call, gl_named_renderbuffer(call, renderbuffer), 0, internalformat, width, height);
}

void gl_api_NamedRenderbufferStorageMultisample(gl_call *call, GLuint renderbuffer, GLsizei samples,
                                                GLenum internalformat, GLsizei width, GLsizei height) {
    set_storage(call, gl_named_renderbuffer(call, renderbuffer), samples, internalformat, width, height);
}

void gl_api_NamedRenderbufferStorageEXT(gl_call *call, GLuint renderbuffer, GLenum internalformat, GLsizei width,
                                        GLsizei height) {
    set_storage(call, realize_renderbuffer(call, renderbuffer), 0, internalformat, width, height);
}

void gl_api_NamedRenderbufferStorageMultisampleEXT(gl_call *call, GLuint renderbuffer, GLsizei samples,
                                                   GLenum internalformat, GLsizei width, GLsizei height) {
    set_storage(call, realize_renderbuffer(call, renderbuffer), samples, internalformat, width, height);
}

static void get_parameter(gl_call *call, const gl_renderbuffer *renderbuffer, GLenum name, GLint *out) {
    if (!renderbuffer)
        return;
    const gl_image *image = &renderbuffer->image;
    GLenum initial_format = gl_is_es(call->ctx) ? GL_RGBA4 : GL_RGBA;
    if (name == GL_RENDERBUFFER_WIDTH)
        *out = (GLint)image->width;
    else if (name == GL_RENDERBUFFER_HEIGHT)
        *out = (GLint)image->height;
    else if (name == GL_RENDERBUFFER_SAMPLES)
        *out = (GLint)image->samples;
    else if (name == GL_RENDERBUFFER_INTERNAL_FORMAT)
        *out = (GLint)(image->format ? image->internal_format : initial_format);
    else if (name >= GL_RENDERBUFFER_RED_SIZE && name <= GL_RENDERBUFFER_STENCIL_SIZE)
        *out = gl_attachment_bits(image, name - GL_RENDERBUFFER_RED_SIZE);
    else
        gl_reject_enum(call, "renderbuffer parameter", name);
}

void gl_api_GetRenderbufferParameteriv(gl_call *call, GLenum target, GLenum pname, GLint *params) {
    get_parameter(call, gl_bound_renderbuffer(call, target), pname, params);
}

void gl_api_GetNamedRenderbufferParameteriv(gl_call *call, GLuint renderbuffer, GLenum pname, GLint *params) {
    get_parameter(call, gl_named_renderbuffer(call, renderbuffer), pname, params);
}

void gl_api_GetNamedRenderbufferParameterivEXT(gl_call *call, GLuint renderbuffer, GLenum pname, GLint *params) {
    get_parameter(call, realize_renderbuffer(call, renderbuffer), pname, params);
}
