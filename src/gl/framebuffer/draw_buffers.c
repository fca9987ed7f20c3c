/* gl/framebuffer/draw_buffers.c: choosing the colour buffers to draw to and to read (GL 4.6 §17.4.1, §18.2.1). */
#include "gl/context.h"
#include "gl/framebuffer/drawable.h"

static bool is_color_attachment(GLenum buffer) {
    return buffer >= GL_COLOR_ATTACHMENT0 && buffer <= GL_COLOR_ATTACHMENT31;
}

/* Whether or not the drawable has them. 0 if this API has no such buffer. */
static uint32_t window_slots(const gl_context *ctx, GLenum buffer) {
    if (gl_is_es(ctx))
        return buffer == GL_BACK ? 1u << GL_SLOT_BACK_LEFT : 0;
    if (buffer >= GL_FRONT_LEFT && buffer <= GL_BACK_RIGHT)
        return 1u << (buffer - GL_FRONT_LEFT);
    if (buffer - GL_AUX0 < GL_LIMIT_AUX_BUFFERS)
        return 1u << (GL_SLOT_AUX + buffer - GL_AUX0);
    switch (buffer) {
    case GL_FRONT:
        return GL_SLOTS_FRONT;
    case GL_BACK:
        return GL_SLOTS_BACK;
    case GL_LEFT:
        return GL_SLOTS_LEFT;
    case GL_RIGHT:
        return GL_SLOTS_RIGHT;
    case GL_FRONT_AND_BACK:
        return GL_SLOTS_FRONT | GL_SLOTS_BACK;
    default:
        return 0;
    }
}

uint32_t gl_buffer_slots(const gl_context *ctx, const gl_framebuffer *framebuffer, GLenum buffer) {
    if (buffer == GL_NONE)
        return 0;
    if (!gl_framebuffer_is_default(framebuffer)) {
        uint32_t index = buffer - GL_COLOR_ATTACHMENT0;
        return index < GL_LIMIT_COLOR_ATTACHMENTS ? 1u << index : 0;
    }
    uint32_t slots = window_slots(ctx, buffer), present = gl_drawable_slots(framebuffer->drawable);
    /* EGL calls a pbuffer's only buffer the back one, and programs use either name for it. */
    if (!(present & GL_SLOTS_BACK))
        slots |= (slots & GL_SLOTS_BACK) >> GL_SLOT_BACK_LEFT;
    return slots & present;
}

static bool validate_buffer(gl_call *call, const gl_framebuffer *framebuffer, GLenum buffer) {
    if (buffer == GL_NONE || gl_buffer_slots(call->ctx, framebuffer, buffer))
        return true;
    if (!is_color_attachment(buffer) && !window_slots(call->ctx, buffer))
        return gl_reject_enum(call, "colour buffer", buffer);
    return gl_reject(call, GL_INVALID_OPERATION, "framebuffer %u has no %s", framebuffer->object.name,
                     gl_enum_name(buffer));
}

static void choose_draw_buffers(gl_context *ctx, gl_framebuffer *framebuffer, GLsizei count, const GLenum *buffers) {
    for (GLsizei i = 0; i < GL_LIMIT_DRAW_BUFFERS; i++) {
        GLenum buffer = i < count ? buffers[i] : GL_NONE;
        if (framebuffer->draw_buffers[i] != buffer)
            gl_framebuffer_changed(ctx, framebuffer);
        framebuffer->draw_buffers[i] = buffer;
    }
}

static void draw_buffer(gl_call *call, gl_framebuffer *framebuffer, GLenum buffer) {
    if (framebuffer && validate_buffer(call, framebuffer, buffer))
        choose_draw_buffers(call->ctx, framebuffer, 1, &buffer);
}

static bool validate_listed_buffer(gl_call *call, const gl_framebuffer *framebuffer, GLsizei count, GLsizei index,
                                   GLenum buffer) {
    bool is_default = gl_framebuffer_is_default(framebuffer);
    if (buffer == GL_BACK && is_default && count != 1)
        return gl_reject(call, GL_INVALID_OPERATION, "GL_BACK must be the only draw buffer");
    if (buffer != GL_BACK && __builtin_popcount(window_slots(call->ctx, buffer)) > 1)
        return gl_reject(call, GL_INVALID_ENUM, "%s stands for several buffers", gl_enum_name(buffer));
    if (!validate_buffer(call, framebuffer, buffer))
        return false;
    if (gl_is_es(call->ctx) && !is_default && buffer != GL_NONE && buffer != GL_COLOR_ATTACHMENT0 + (GLenum)index)
        return gl_reject(call, GL_INVALID_OPERATION, "draw buffer %d cannot be %s", index, gl_enum_name(buffer));
    return true;
}

static bool validate_draw_buffers(gl_call *call, const gl_framebuffer *framebuffer, GLsizei count,
                                  const GLenum *buffers) {
    if (count < 0 || count > GL_LIMIT_DRAW_BUFFERS)
        return gl_reject(call, GL_INVALID_VALUE, "count %d is not between 0 and %d", count, GL_LIMIT_DRAW_BUFFERS);
    if (gl_is_es(call->ctx) && gl_framebuffer_is_default(framebuffer) && count != 1)
        return gl_reject(call, GL_INVALID_OPERATION, "the default framebuffer takes one draw buffer, not %d", count);
    uint32_t taken = 0;
    for (GLsizei i = 0; i < count; i++) {
        if (!validate_listed_buffer(call, framebuffer, count, i, buffers[i]))
            return false;
        uint32_t slots = gl_buffer_slots(call->ctx, framebuffer, buffers[i]);
        if (taken & slots)
            return gl_reject(call, GL_INVALID_OPERATION, "%s is listed twice", gl_enum_name(buffers[i]));
        taken |= slots;
    }
    return true;
}

static void draw_buffers(gl_call *call, gl_framebuffer *framebuffer, GLsizei count, const GLenum *buffers) {
    if (framebuffer && validate_draw_buffers(call, framebuffer, count, buffers))
        choose_draw_buffers(call->ctx, framebuffer, count, buffers);
}

static void read_buffer(gl_call *call, gl_framebuffer *framebuffer, GLenum buffer) {
    if (framebuffer && validate_buffer(call, framebuffer, buffer))
        framebuffer->read_buffer = buffer;
}

void gl_api_DrawBuffer(gl_call *call, GLenum buf) {
    draw_buffer(call, call->ctx->framebuffer.draw, buf);
}

void gl_api_DrawBuffers(gl_call *call, GLsizei n, const GLenum *bufs) {
    draw_buffers(call, call->ctx->framebuffer.draw, n, bufs);
}

void gl_api_ReadBuffer(gl_call *call, GLenum src) {
    read_buffer(call, call->ctx->framebuffer.read, src);
}

void gl_api_NamedFramebufferDrawBuffer(gl_call *call, GLuint framebuffer, GLenum buf) {
    draw_buffer(call, gl_named_framebuffer(call, framebuffer, GL_DRAW_FRAMEBUFFER), buf);
}

void gl_api_NamedFramebufferDrawBuffers(gl_call *call, GLuint framebuffer, GLsizei n, const GLenum *bufs) {
    draw_buffers(call, gl_named_framebuffer(call, framebuffer, GL_DRAW_FRAMEBUFFER), n, bufs);
}

void gl_api_NamedFramebufferReadBuffer(gl_call *call, GLuint framebuffer, GLenum src) {
    read_buffer(call, gl_named_framebuffer(call, framebuffer, GL_READ_FRAMEBUFFER), src);
}

void gl_api_FramebufferDrawBufferEXT(gl_call *call, GLuint framebuffer, GLenum mode) {
    draw_buffer(call, gl_named_framebuffer_ext(call, framebuffer, GL_DRAW_FRAMEBUFFER), mode);
}

void gl_api_FramebufferDrawBuffersEXT(gl_call *call, GLuint framebuffer, GLsizei n, const GLenum *bufs) {
    draw_buffers(call, gl_named_framebuffer_ext(call, framebuffer, GL_DRAW_FRAMEBUFFER), n, bufs);
}

void gl_api_FramebufferReadBufferEXT(gl_call *call, GLuint framebuffer, GLenum mode) {
    read_buffer(call, gl_named_framebuffer_ext(call, framebuffer, GL_READ_FRAMEBUFFER), mode);
}
