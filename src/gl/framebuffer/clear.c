/* gl/framebuffer/clear.c: clearing and invalidating a framebuffer's buffers (GL 4.6 §17.4.3, §17.4.4). */
#include "gl/context.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/legacy/accumulation.h"

typedef struct {
    gl_call *call;
    gl_framebuffer *framebuffer;
    util_rect rect;
} clearing;

/* False if there is nothing to do. */
static bool begin_clearing(gl_call *call, gl_framebuffer *framebuffer, clearing *out) {
    gl_framebuffer_shape shape;
    if (!gl_validate_framebuffer(call, framebuffer, &shape))
        return false;
    *out = (clearing){call, framebuffer, gl_writable_rect(call->ctx, &shape)};
    return !call->ctx->transform.rasterizer_discard && !util_rect_is_empty(out->rect);
}

static void clear_surface(const clearing *job, engine_surface surface, uint32_t slices, engine_clear_value value) {
    util_rect rect = job->rect;
    engine_box box = {rect.x0, rect.y0, 0, rect.x1 - rect.x0, rect.y1 - rect.y0, slices};
    if (surface.image && value.channel_mask && value.bit_mask)
        engine_clear(job->call->ctx->queue, &surface, box, &value);
}

static void clear_color(const clearing *job, uint32_t draw_buffer, format_color color) {
    const gl_context *ctx = job->call->ctx;
    engine_clear_value value = {color, gl_color_write_mask(&ctx->color.buffers[draw_buffer]), UINT32_MAX};
    UTIL_FOR_EACH_BIT(slot, gl_buffer_slots(ctx, job->framebuffer, job->framebuffer->draw_buffers[draw_buffer])) {
        gl_image image = gl_draw_image(job->call, job->framebuffer, slot);
        clear_surface(job, gl_image_drawn_surface(ctx, &image, GL_PLANE_MAIN), image.slices, value);
    }
}

static void clear_depth(const clearing *job, float depth) {
    gl_image image = gl_framebuffer_image(job->call, job->framebuffer, GL_SLOT_DEPTH);
    engine_clear_value value = {{.f = {UTIL_CLAMP(depth, 0.0f, 1.0f)}}, job->call->ctx->depth.write, UINT32_MAX};
    clear_surface(job, gl_image_surface(&image, GL_PLANE_MAIN), image.slices, value);
}

static void clear_stencil(const clearing *job, GLint stencil) {
    gl_image image = gl_framebuffer_image(job->call, job->framebuffer, GL_SLOT_STENCIL);
    uint32_t write_mask = job->call->ctx->stencil.faces[0].write_mask & UINT8_MAX;
    engine_clear_value value = {{.u = {stencil & UINT8_MAX}}, 1, write_mask == UINT8_MAX ? UINT32_MAX : write_mask};
    clear_surface(job, gl_image_surface(&image, GL_PLANE_STENCIL), image.slices, value);
}

void gl_api_Clear(gl_call *call, GLbitfield mask) {
    gl_context *ctx = call->ctx;
    GLbitfield known = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT |
                       (gl_is_compatibility(ctx) ? GL_ACCUM_BUFFER_BIT : 0);
    if (mask & ~known) {
        gl_reject(call, GL_INVALID_VALUE, "mask has the unknown bits 0x%x", mask & ~known);
        return;
    }
    clearing job;
    if (!begin_clearing(call, ctx->framebuffer.draw, &job))
        return;
    for (uint32_t i = 0; i < GL_LIMIT_DRAW_BUFFERS && mask & GL_COLOR_BUFFER_BIT; i++)
        clear_color(&job, i, ctx->color.clear);
    if (mask & GL_DEPTH_BUFFER_BIT)
        clear_depth(&job, ctx->depth.clear);
    if (mask & GL_STENCIL_BUFFER_BIT)
        clear_stencil(&job, ctx->stencil.clear);
    if (mask & GL_ACCUM_BUFFER_BIT)
        gl_clear_accumulation(call, job.rect);
}

/* Each type of value can clear colour, and `other`. */
static void clear_buffer(gl_call *call, gl_framebuffer *framebuffer, GLenum buffer, GLint draw_buffer, GLenum other,
                         const void *value) {
    if (!framebuffer)
        return;
    if (buffer != GL_COLOR && buffer != other) {
        gl_reject_enum(call, "buffer for this type of value", buffer);
        return;
    }
    clearing job;
    if (!gl_validate_index(call, "draw buffer", draw_buffer, buffer == GL_COLOR ? GL_LIMIT_DRAW_BUFFERS : 1) ||
        !begin_clearing(call, framebuffer, &job))
        return;
    if (buffer == GL_DEPTH)
        clear_depth(&job, *(const float *)value);
    else if (buffer == GL_STENCIL)
        clear_stencil(&job, *(const GLint *)value);
    else
        clear_color(&job, draw_buffer, *(const format_color *)value);
}

static void clear_depth_stencil(gl_call *call, gl_framebuffer *framebuffer, GLenum buffer, GLint draw_buffer,
                                float depth, GLint stencil) {
    if (!framebuffer)
        return;
    if (buffer != GL_DEPTH_STENCIL) {
        gl_reject_enum(call, "buffer for a depth and a stencil value", buffer);
        return;
    }
    clearing job;
    if (!gl_validate_index(call, "draw buffer", draw_buffer, 1) || !begin_clearing(call, framebuffer, &job))
        return;
    clear_depth(&job, depth);
    clear_stencil(&job, stencil);
}

static bool validate_invalidated(gl_call *call, const gl_framebuffer *framebuffer, GLenum attachment) {
    if (!gl_framebuffer_is_default(framebuffer))
        return gl_parse_attachment(call, attachment);
    bool is_generic = attachment == GL_COLOR || attachment == GL_DEPTH || attachment == GL_STENCIL;
    bool is_specific = attachment >= GL_FRONT_LEFT && attachment <= GL_BACK_RIGHT;
    bool is_legacy = attachment == GL_ACCUM || attachment - GL_AUX0 < GL_LIMIT_AUX_BUFFERS;
    if (is_generic || (is_specific && !gl_is_es(call->ctx)) || (is_legacy && gl_is_compatibility(call->ctx)))
        return true;
    return gl_reject_enum(call, "buffer of the default framebuffer", attachment);
}

/* Invalidated pixels may hold anything, and keeping what they had costs nothing in main memory. */
static void invalidate(gl_call *call, const gl_framebuffer *framebuffer, GLsizei count, const GLenum *attachments,
                       GLsizei width, GLsizei height) {
    bool valid = framebuffer && gl_validate_not_negative(call, "count", count) &&
                 gl_validate_not_negative(call, "width", width) && gl_validate_not_negative(call, "height", height);
    for (GLsizei i = 0; valid && i < count; i++)
        valid = validate_invalidated(call, framebuffer, attachments[i]);
}

void gl_api_ClearBufferfv(gl_call *call, GLenum buffer, GLint drawbuffer, const GLfloat *value) {
    clear_buffer(call, call->ctx->framebuffer.draw, buffer, drawbuffer, GL_DEPTH, value);
}

void gl_api_ClearBufferiv(gl_call *call, GLenum buffer, GLint drawbuffer, const GLint *value) {
    clear_buffer(call, call->ctx->framebuffer.draw, buffer, drawbuffer, GL_STENCIL, value);
}

void gl_api_ClearBufferuiv(gl_call *call, GLenum buffer, GLint drawbuffer, const GLuint *value) {
    clear_buffer(call, call->ctx->framebuffer.draw, buffer, drawbuffer, GL_COLOR, value);
}

void gl_api_ClearBufferfi(gl_call *call, GLenum buffer, GLint drawbuffer, GLfloat depth, GLint stencil) {
    clear_depth_stencil(call, call->ctx->framebuffer.draw, buffer, drawbuffer, depth, stencil);
}

void gl_api_ClearNamedFramebufferfv(gl_call *call, GLuint framebuffer, GLenum buffer, GLint drawbuffer,
                                    const GLfloat *value) {
    clear_buffer(call, gl_named_framebuffer(call, framebuffer, GL_DRAW_FRAMEBUFFER), buffer, drawbuffer, GL_DEPTH,
                 value);
}

void gl_api_ClearNamedFramebufferiv(gl_call *call, GLuint framebuffer, GLenum buffer, GLint drawbuffer,
                                    const GLint *value) {
    clear_buffer(call, gl_named_framebuffer(call, framebuffer, GL_DRAW_FRAMEBUFFER), buffer, drawbuffer, GL_STENCIL,
                 value);
}

void gl_api_ClearNamedFramebufferuiv(gl_call *call, GLuint framebuffer, GLenum buffer, GLint drawbuffer,
                                     const GLuint *value) {
    clear_buffer(call, gl_named_framebuffer(call, framebuffer, GL_DRAW_FRAMEBUFFER), buffer, drawbuffer, GL_COLOR,
                 value);
}

void gl_api_ClearNamedFramebufferfi(gl_call *call, GLuint framebuffer, GLenum buffer, GLint drawbuffer, GLfloat depth,
                                    GLint stencil) {
    clear_depth_stencil(call, gl_named_framebuffer(call, framebuffer, GL_DRAW_FRAMEBUFFER), buffer, drawbuffer, depth,
                        stencil);
}

void gl_api_InvalidateFramebuffer(gl_call *call, GLenum target, GLsizei numAttachments, const GLenum *attachments) {
    invalidate(call, gl_bound_framebuffer(call, target), numAttachments, attachments, 0, 0);
}

void gl_api_InvalidateSubFramebuffer(gl_call *call, GLenum target, GLsizei numAttachments, const GLenum *attachments,
                                     GLint x, GLint y, GLsizei width, GLsizei height) {
    invalidate(call, gl_bound_framebuffer(call, target), numAttachments, attachments, width, height);
}

void gl_api_DiscardFramebufferEXT(gl_call *call, GLenum target, GLsizei numAttachments, const GLenum *attachments) {
    invalidate(call, gl_bound_framebuffer(call, target), numAttachments, attachments, 0, 0);
}

void gl_api_InvalidateNamedFramebufferData(gl_call *call, GLuint framebuffer, GLsizei numAttachments,
                                           const GLenum *attachments) {
    invalidate(call, gl_named_framebuffer(call, framebuffer, GL_DRAW_FRAMEBUFFER), numAttachments, attachments, 0, 0);
}

void gl_api_InvalidateNamedFramebufferSubData(gl_call *call, GLuint framebuffer, GLsizei numAttachments,
                                              const GLenum *attachments, GLint x, GLint y, GLsizei width,
                                              GLsizei height) {
    invalidate(call, gl_named_framebuffer(call, framebuffer, GL_DRAW_FRAMEBUFFER), numAttachments, attachments, width,
               height);
}
