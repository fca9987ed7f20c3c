/* gl/pixel/internal_format.h: which format of the table an application's internal format gets, in each API. */
#pragma once

#include "gl/pixel/layout.h"

/* NULL unless `name` is a sized or specific compressed format of this context's API. */
const format_info *gl_find_sized_format(const gl_context *ctx, GLenum name);

/* The same, but base formats and generic compressed ones get our choice of size. */
const format_info *gl_choose_format(const gl_context *ctx, GLenum name);

/* For pixels that the call supplies. In OpenGL ES, their type gives an unsized format its size. */
const format_info *gl_choose_format_for(const gl_context *ctx, GLenum name, const gl_pixel_layout *pixels);

/* For a renderbuffer or a multisample texture. */
const format_info *gl_choose_renderable_format(const gl_context *ctx, GLenum name);

bool gl_is_generic_compressed_format(GLenum name);
/* False for the formats that take only data which is already compressed. */
bool gl_can_compress_to(const format_info *format);
bool gl_can_render(const gl_context *ctx, const format_info *format);

/* GL_INVALID_OPERATION unless these pixels may be stored in an image of this format (GL 4.6 §8.5, ES 3.2 table 8.2). */
bool gl_validate_pixels_suit(gl_call *call, const gl_pixel_layout *pixels, const format_info *format);

/* GL_UNSIGNED_NORMALIZED, GL_FLOAT and so on. */
GLenum gl_component_type(const format_layout *layout);

/* NULL unless buffer textures can have this format. `layout` gets its layout there, which has no padding. */
const format_info *gl_find_buffer_format(const gl_context *ctx, GLenum name, format_layout *layout);

/* Whether textures of the two formats can be views of each other (GL 4.6 table 8.22). */
bool gl_formats_share_view_class(const format_info *a, const format_info *b);
