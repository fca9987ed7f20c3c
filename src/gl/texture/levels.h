/* gl/texture/levels.h: where a texture's levels are stored, and whether they make a complete texture.
 *
 * The application specifies a mutable texture's levels one by one, in any order and of any size, but sampling needs
 * them in one mip chain. A new level goes into another level's chain if that has a place of its size and format, and
 * otherwise starts a chain. Whatever is still apart is gathered when the texture is used.
 * The faces of a level that agree in size and format always share a chain, as its six slices. */
#pragma once

#include "gl/texture/texture.h"

/* Between GL's sizes and an image's: a 1D array's height is its slices. */
gl_image gl_image_of_extent(ir_texture_target target, const format_info *format, GLenum internal_format,
                            gl_extent size);
gl_extent gl_extent_of_image(ir_texture_target target, const gl_image *image);

/* Of the level that is `steps` below `image`, with no planes. */
gl_image gl_minify_image(ir_texture_target target, const gl_image *image, uint32_t steps);
/* How many levels a full chain has, from `image` down. */
uint32_t gl_count_levels(ir_texture_target target, const gl_image *image);

/* These replace a level with one of the size and format of `shape`, or raise GL_OUT_OF_MEMORY. After the first, the
 * caller writes every texel; after the second, they are zeros. */
bool gl_define_level(gl_call *call, gl_texture *texture, uint32_t level, uint32_t face, const gl_image *shape);
bool gl_define_blank_level(gl_call *call, gl_texture *texture, uint32_t level, uint32_t face, const gl_image *shape);
/* Replaces all of them with `levels` levels of the chain that starts at `base`; that has no planes for a proxy. */
void gl_define_all_levels(gl_context *ctx, gl_texture *texture, const gl_image *base, uint32_t levels);
/* Gives a complete base level the levels below it, up to `last`, all in one chain. Their texels are undefined. */
bool gl_define_mipmaps(gl_call *call, gl_texture *texture, uint32_t base, uint32_t last);

/* A whole level, with a cube map's faces as slices. It has no format unless they all agree. */
gl_image gl_whole_level(const gl_texture *texture, uint32_t level);

gl_texture_levels gl_inspect_levels(const gl_texture *texture);
/* The same, and the complete levels are then in one chain. Nothing is complete if memory runs out. */
gl_texture_levels gl_gather_levels(gl_call *call, gl_texture *texture);
