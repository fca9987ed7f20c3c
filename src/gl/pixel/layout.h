/* gl/pixel/layout.h: a pixel format and type, as the layouts that the engine converts from and to. */
#pragma once

#include "format/table.h"
#include "gl/call.h"

/* Stencil is always stored apart from colour or depth. */
typedef enum { GL_PLANE_MAIN, GL_PLANE_STENCIL, GL_PLANE_COUNT } gl_plane;

typedef enum {
    GL_PIXELS_COLOR,
    GL_PIXELS_INTEGER,
    GL_PIXELS_COLOR_INDEX,
    GL_PIXELS_DEPTH,
    GL_PIXELS_STENCIL,
    GL_PIXELS_DEPTH_STENCIL,
} gl_pixel_kind;

typedef struct {
    GLenum format, type;
    gl_pixel_kind kind;
    uint32_t pixel_bytes;                  /* 0 for GL_BITMAP */
    uint32_t element_bytes;                /* the size of the GL type */
    format_layout layouts[GL_PLANE_COUNT]; /* no format for a plane that the pixels lack, or for GL_BITMAP */
} gl_pixel_layout;

/* Raises the errors of GL 4.6 §8.4.4 for an unknown format or type, or a pair that does not go together. */
bool gl_parse_pixel_layout(gl_call *call, GLenum format, GLenum type, gl_pixel_layout *out);
bool gl_pixel_layout_exists(const gl_context *ctx, GLenum format, GLenum type); /* raises none */

bool gl_is_integer_pixel_format(GLenum format);

static inline bool gl_pixels_have_plane(gl_pixel_kind kind, gl_plane plane) {
    if (plane == GL_PLANE_STENCIL)
        return kind == GL_PIXELS_STENCIL || kind == GL_PIXELS_DEPTH_STENCIL;
    return kind != GL_PIXELS_STENCIL;
}

/* The kind of pixels that hold all of an image of this format. */
gl_pixel_kind gl_pixel_kind_of(const format_info *format);

/* The format and type that match `format` most closely, and lose nothing of it. */
void gl_natural_pixel_format(const format_info *format, GLenum *pixel_format, GLenum *type);
