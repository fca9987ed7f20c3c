/* gl/framebuffer/state.h: the bound framebuffers, and what the rest of the context needs to know of them. */
#pragma once

#include "gl/limits.h"
#include "gl/object.h"

enum { GL_LIMIT_COLOR_ATTACHMENTS = 8 };

typedef struct gl_framebuffer gl_framebuffer;
typedef struct gl_renderbuffer gl_renderbuffer;

typedef struct {
    gl_framebuffer *draw, *read;                 /* never NULL */
    gl_framebuffer *default_draw, *default_read; /* what name 0 stands for: the context's two drawables */
    gl_renderbuffer *renderbuffer;
    format_color accumulation_clear;
    bool front_is_stale; /* the front buffer may have been drawn to since it was last shown */
} gl_framebuffer_state;

bool gl_framebuffer_state_init(gl_context *ctx);
void gl_framebuffer_state_destroy(gl_context *ctx);
bool gl_framebuffer_update(gl_call *call);

void gl_framebuffer_make_current(gl_context *ctx, gl_drawable *draw, gl_drawable *read); /* either may be NULL */
bool gl_framebuffer_drawable_size(gl_context *ctx, uint32_t size[2]);                    /* false with no drawable */
void gl_framebuffer_check_size(gl_context *ctx);                                         /* asks the window system */
void gl_framebuffer_flush_front(gl_context *ctx);

/* Whether the draw framebuffer has no floating-point colour buffer, which is what GL_FIXED_ONLY asks about.
 * It holds until GL_DIRTY_FRAMEBUFFER is next set. */
bool gl_framebuffer_is_fixed_point(gl_context *ctx);
