/* gl/texture/border.h: texture borders (GL 4.6 compatibility §8.5).
 *
 * A level is stored without its border, so that nothing else needs to know of one. A level that has one also has a
 * *frame*: a second image, one texel larger all round. Commands that can reach the border work on the frame, and copy
 * its middle to or from the level. Sampling reads the frame only where it would have read the border colour. */
#pragma once

#include "gl/texture/commands.h"

/* Checks the border and takes it off `size`. */
bool gl_strip_border(gl_call *call, ir_texture_target target, const format_info *format, GLint border, gl_extent *size);

/* Gives a level that has just been defined a border. Returns the frame, or NULL after an error. */
const gl_image *gl_add_border(gl_call *call, gl_texture_ref ref, GLint level);
void gl_drop_border(gl_context *ctx, gl_texture *texture, uint32_t level, uint32_t face);
void gl_borders_destroy(gl_texture *texture);

/* NULL if the level has no border. */
const gl_image *gl_find_frame(gl_texture_ref ref, GLint level);

/* If the level has a border, replaces `*image` with its frame and moves `region` to match. */
void gl_include_border(gl_texture_ref ref, gl_texture_region *region, gl_image *image);

/* Call these before reading a box of such an image, and after writing one. They do nothing where there is no frame. */
void gl_fill_frame(gl_context *ctx, gl_texture_ref ref, GLint level, engine_box box);
void gl_frame_written(gl_context *ctx, gl_texture_ref ref, GLint level, engine_box box);

/* For engine_texture.borders: NULL unless all those levels have borders. The texture keeps the reference. */
engine_image *gl_gather_borders(gl_call *call, gl_texture *texture, uint32_t base, uint32_t count, gl_plane plane);
