/* gl/legacy/pixel_shaders.h: the shaders that draw pixels from a texture. The vertex shader passes on the raster
 * position's data. The fragment shader is the one that a draw would run, rewritten to take what the pixels supply. */
#pragma once

#include "gl/call.h"
#include "gl/limits.h"

typedef enum {
    GL_RECTANGLE_COLOR,
    GL_RECTANGLE_DEPTH,
    GL_RECTANGLE_BITMAP, /* a buffer texture with a word for each row, which makes a fragment for each bit that is set
                          */
    GL_RECTANGLE_SCALED, /* from here on the program's shader and the tests are skipped; the masks still apply */
    GL_RECTANGLE_SUM,    /* the same, with what the buffer already holds added */
    GL_RECTANGLE_STENCIL,
    GL_RECTANGLE_DEPTH_STENCIL,
} gl_rectangle_kind;

/* Scaled and summed pixels come from colour buffer 1, which is quicker to read than a texture, and go to buffer 0. They
 * have no use for a colour, so its components hold these. */
enum { GL_WEIGHT_OF_PIXEL, GL_WEIGHT_OF_STORED, GL_WEIGHT_OF_ONE };

/* The vertex shader's attributes. The fog coordinate is a single value, so the pixel's coordinates ride with it. */
enum {
    GL_PIXEL_POSITION,
    GL_PIXEL_FOG_AND_PIXEL,
    GL_PIXEL_COLOR,
    GL_PIXEL_SECONDARY_COLOR,
    GL_PIXEL_TEX_COORD,
    GL_PIXEL_ATTRIBUTE_COUNT = GL_PIXEL_TEX_COORD + GL_LIMIT_TEXTURE_COORDS
};

typedef struct {
    const ir_linked_shader *original; /* NULL where there is no shading */
    gl_rectangle_kind kind;
    bool clamps;
    uint32_t texture; /* the first that the original leaves free */
} gl_pixel_shader_request;

/* The context keeps them until the next call at least. False after an error. */
bool gl_find_pixel_shaders(gl_call *call, const gl_pixel_shader_request *request, ir_linked_shader **vertex,
                           ir_linked_shader **fragment);

void gl_pixel_shaders_destroy(gl_context *ctx);
