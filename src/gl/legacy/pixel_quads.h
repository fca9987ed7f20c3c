/* gl/legacy/pixel_quads.h: pixel rectangles, bitmaps and accumulation all come down to window-aligned quads, each
 * showing part of a texture. They are one ordinary draw, which borrows the context's engine state. */
#pragma once

#include "gl/legacy/pixel_shaders.h"
#include "gl/legacy/state.h"
#include "gl/pixel/image.h"

typedef struct {
    util_rect window;
    float pixels[4]; /* where the window's x0, y0, x1 and y1 lie in the texture, in texels */
    gl_vec4 color;
    float depth, distance;
} gl_pixel_quad;

typedef struct {
    gl_vec4 position, fog_and_pixel, color;
} gl_pixel_corner;

typedef struct {
    gl_rectangle_kind kind;
    const gl_pixel_corner *corners; /* four for each */
    uint32_t count;
    const gl_raster_position *raster; /* for the secondary colour and the texture coordinates, which they share */
    engine_texture textures[2];       /* the second is the depths that go with stencil indices */
} gl_pixel_quads;

/* Brings the drawing state up to date. False after an error, and if there is nothing to draw to. */
bool gl_prepare_pixel_rectangle(gl_call *call);

engine_texture gl_pixel_texture(const gl_image *image, gl_plane plane);
void gl_place_pixel_quad(const engine_framebuffer *framebuffer, const gl_pixel_quad *quad, gl_pixel_corner corners[4]);

/* With the engine state as it has been prepared. */
void gl_draw_pixel_quads(gl_call *call, const gl_pixel_quads *quads);

/* Draws a quad of scaled or summed pixels straight to `target`. It needs nothing prepared, and no query counts it.
 * The images have one size and one sample; `from` may be all zeros. */
void gl_draw_weighted_quad(gl_call *call, gl_rectangle_kind kind, const gl_pixel_quad *quad, const gl_image *from,
                           const gl_image *target, uint8_t write_mask);
