/* gl/legacy/pixel_rectangle.h: a rectangle of pixels as fragments (GL 4.6 compatibility §18.1.3).
 *
 * The pixels are a texture on a window-aligned quad. Its vertex shader passes on the raster position's data, and its
 * fragment shader is the one that a draw would run, rewritten to take from the texture what the pixels supply. */
#pragma once

#include "gl/pixel/image.h"

typedef enum {
    GL_RECTANGLE_COLOR,
    GL_RECTANGLE_DEPTH,
    GL_RECTANGLE_BITMAP,  /* a stencil image, which makes fragments only where it is not zero */
    GL_RECTANGLE_STENCIL, /* this and the next skip the shader and the tests, and are written under the masks */
    GL_RECTANGLE_DEPTH_STENCIL,
} gl_rectangle_kind;

typedef struct {
    gl_rectangle_kind kind;
    double origin[2], zoom[2]; /* pixel (i, j) starts at origin + zoom * (i, j) in the window */
    util_rect source;          /* the pixels that `image` holds; those that cannot be seen need not be there */
    gl_image image;
} gl_pixel_rectangle;

/* Brings the drawing state up to date. False after an error, and if there is nothing to draw to. */
bool gl_prepare_pixel_rectangle(gl_call *call);

/* Shrinks `source` to the pixels that fall on the framebuffer. False if none do. */
bool gl_trim_pixel_rectangle(const gl_context *ctx, gl_pixel_rectangle *rectangle);

/* For a trimmed rectangle: true if drawing would do no more than store the pixels, perhaps upside down, in the one
 * colour buffer. It then shrinks `source` to those that would be stored, and gives their place; both may be empty. */
bool gl_pixel_rectangle_is_plain(const gl_context *ctx, gl_pixel_rectangle *rectangle, util_rect *place);

void gl_draw_pixel_rectangle(gl_call *call, const gl_pixel_rectangle *rectangle);

void gl_pixel_shaders_destroy(gl_context *ctx);
