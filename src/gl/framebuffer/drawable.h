/* gl/framebuffer/drawable.h: what a default framebuffer needs from its drawable. gl/gl.h has the window system's side.
 * Contexts on several threads may use one drawable, and each holds references to the buffers that it is using. */
#pragma once

#include "gl/framebuffer/framebuffer.h"

const gl_visual *gl_drawable_visual(const gl_drawable *drawable);
uint32_t gl_drawable_slots(const gl_drawable *drawable); /* a bit for each buffer that it has; takes NULL */

void gl_set_drawable(gl_context *ctx, gl_framebuffer *framebuffer, gl_drawable *drawable);

/* Drops what the framebuffer has attached if the drawable was resized or swapped since. */
void gl_follow_drawable(gl_context *ctx, gl_framebuffer *framebuffer);

/* Attaches a buffer, making it if this is its first use. May raise GL_OUT_OF_MEMORY. */
void gl_attach_drawable_buffer(gl_call *call, gl_framebuffer *framebuffer, gl_slot slot);

gl_renderbuffer *gl_renderbuffer_create(GLuint name); /* NULL when memory runs out */
