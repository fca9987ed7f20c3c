/* gl/framebuffer/framebuffer.h: framebuffers, the application's and the window system's alike, and their images. */
#pragma once

#include "gl/framebuffer/state.h"
#include "gl/texture/texture.h"

/* Where an image is attached. The first eight are colour attachments, or the buffers of a drawable. */
typedef enum {
    GL_SLOT_FRONT_LEFT,
    GL_SLOT_FRONT_RIGHT,
    GL_SLOT_BACK_LEFT,
    GL_SLOT_BACK_RIGHT,
    GL_SLOT_AUX,
    GL_SLOT_DEPTH = GL_LIMIT_COLOR_ATTACHMENTS,
    GL_SLOT_STENCIL,
    GL_SLOT_ACCUMULATION,
    GL_SLOT_COUNT,
} gl_slot;

enum {
    GL_SLOTS_FRONT = 1 << GL_SLOT_FRONT_LEFT | 1 << GL_SLOT_FRONT_RIGHT,
    GL_SLOTS_BACK = 1 << GL_SLOT_BACK_LEFT | 1 << GL_SLOT_BACK_RIGHT,
    GL_SLOTS_LEFT = 1 << GL_SLOT_FRONT_LEFT | 1 << GL_SLOT_BACK_LEFT,
    GL_SLOTS_RIGHT = 1 << GL_SLOT_FRONT_RIGHT | 1 << GL_SLOT_BACK_RIGHT,
    GL_LIMIT_AUX_BUFFERS = GL_SLOT_DEPTH - GL_SLOT_AUX,
};

struct gl_renderbuffer {
    gl_object object;
    gl_image image;
};

/* At most one of the objects is there. */
typedef struct {
    gl_renderbuffer *renderbuffer;
    gl_texture *texture;
    uint32_t level, face, layer;
    bool layered;
} gl_attachment;

/* Samples are 0 unless it is multisampled; layers are 0 unless it is layered. */
typedef struct {
    uint32_t width, height, layers, samples;
} gl_framebuffer_shape;

struct gl_framebuffer {
    gl_object object; /* a default framebuffer's name is 0 */
    gl_attachment attachments[GL_SLOT_COUNT];
    GLenum draw_buffers[GL_LIMIT_DRAW_BUFFERS], read_buffer;

    gl_framebuffer_shape shape_if_empty; /* with nothing attached */
    bool fixed_sample_locations_if_empty;

    /* A default framebuffer attaches its drawable's buffers as they are needed, and drops them when the stamp changes.
     */
    gl_drawable *drawable;
    uint32_t drawable_stamp;
    gl_framebuffer_shape drawable_shape;
};

static inline bool gl_framebuffer_is_default(const gl_framebuffer *framebuffer) {
    return framebuffer->object.name == 0;
}

/* These raise an error and return NULL if there is none. */
gl_framebuffer *gl_bound_framebuffer(gl_call *call, GLenum target);
/* Name 0 is the default framebuffer of `target`. The second makes the object if need be, as EXT commands do. */
gl_framebuffer *gl_named_framebuffer(gl_call *call, GLuint name, GLenum target);
gl_framebuffer *gl_named_framebuffer_ext(gl_call *call, GLuint name, GLenum target);
gl_renderbuffer *gl_bound_renderbuffer(gl_call *call, GLenum target);
gl_renderbuffer *gl_named_renderbuffer(gl_call *call, GLuint name);

void gl_framebuffer_changed(gl_context *ctx, const gl_framebuffer *framebuffer);
void gl_attach(gl_framebuffer *framebuffer, gl_slot slot, gl_attachment attachment);
void gl_detach_from_bound_framebuffers(gl_context *ctx, const void *object);

/* Just the attached layer, unless it is layered. It has no format if there is none. */
gl_image gl_attachment_image(const gl_attachment *attachment);
gl_image gl_framebuffer_image(gl_call *call, gl_framebuffer *framebuffer, gl_slot slot);

/* What glCheckFramebufferStatus returns. `shape` is all zeros unless it is complete. */
GLenum gl_framebuffer_status(gl_context *ctx, gl_framebuffer *framebuffer, gl_framebuffer_shape *shape);
/* Raises GL_INVALID_FRAMEBUFFER_OPERATION, with the reason, unless it is complete. */
bool gl_validate_framebuffer(gl_call *call, gl_framebuffer *framebuffer, gl_framebuffer_shape *shape);

/* A bit for each slot that a draw or read buffer such as GL_BACK stands for. */
uint32_t gl_buffer_slots(const gl_context *ctx, const gl_framebuffer *framebuffer, GLenum buffer);
gl_image gl_read_buffer_image(gl_call *call, gl_framebuffer *framebuffer);

/* For an image that is about to be written, so that a front buffer will be shown. */
gl_image gl_draw_image(gl_call *call, gl_framebuffer *framebuffer, gl_slot slot);

/* The part of the framebuffer that the scissor test lets clears and blits write. */
util_rect gl_writable_rect(const gl_context *ctx, const gl_framebuffer_shape *shape);

/* Of red, green, blue, alpha, depth or stencil, in the order of GL's queries. Luminance and intensity count as red. */
GLint gl_attachment_bits(const gl_image *image, uint32_t component);

/* A bit for each slot that an attachment name such as GL_DEPTH_STENCIL_ATTACHMENT stands for; 0 after an error. */
uint32_t gl_parse_attachment(gl_call *call, GLenum attachment);
