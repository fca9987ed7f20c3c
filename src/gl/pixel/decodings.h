/* gl/pixel/decodings.h: the decoded copies of a compressed image, which are what shaders sample. There is one, until a
 * view reads the same blocks as signed for unsigned, or the like; from then on every write decodes them twice. */
#pragma once

#include "gl/pixel/image.h"

/* An object that starts with the image's own main plane. NULL when memory runs out. */
gl_decodings *gl_decodings_create(const gl_image *image);

/* Sees the image's bits as another format of its view class. It adds no reference. False when memory runs out. */
bool gl_reinterpret_image(gl_context *ctx, gl_image *image, const format_info *format);

/* Call after writing to a compressed image's blocks. gl_write_image does so itself. */
void gl_decode_blocks(gl_context *ctx, const gl_image *image, engine_box box);
