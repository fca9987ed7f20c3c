/* gl/legacy/pixel_rectangle.h: which fragments a zoomed rectangle of pixels makes (GL 4.6 compatibility §18.1.3). */
#pragma once

#include "gl/legacy/pixel_quads.h"

typedef struct {
    gl_rectangle_kind kind;
    double origin[2], zoom[2]; /* pixel (i, j) starts at origin + zoom * (i, j) in the window */
    util_rect source;          /* the pixels that `image` holds; those that cannot be seen need not be there */
    gl_image image;
} gl_pixel_rectangle;

/* Shrinks `source` to the pixels that fall on the framebuffer. False if none do. */
bool gl_trim_pixel_rectangle(const gl_context *ctx, gl_pixel_rectangle *rectangle);

/* For a trimmed rectangle: true if drawing would do no more than store the pixels, perhaps upside down, in the one
 * colour buffer. It then shrinks `source` to those that would be stored, and gives their place; both may be empty. */
bool gl_pixel_rectangle_is_plain(const gl_context *ctx, gl_pixel_rectangle *rectangle, util_rect *place);

void gl_draw_pixel_rectangle(gl_call *call, const gl_pixel_rectangle *rectangle);
