/* gl/texture/region.h: the checks that the commands which specify, change or read a level have in common. */
#pragma once

#include "gl/texture/commands.h"

bool gl_validate_extent(gl_call *call, gl_extent size);

/* Whether `target` can have images of this format: depth is never a volume, and blocks need two dimensions. */
bool gl_target_takes_format(ir_texture_target target, const format_info *format);
bool gl_validate_target_takes_format(gl_call *call, ir_texture_target target, const format_info *format);

/* Checks the size that a level is about to get. For a proxy, a size that cannot be had is no error: this empties the
 * level, or the whole texture if `level` is negative, and returns false. */
bool gl_validate_level_shape(gl_call *call, gl_texture_ref ref, GLint level, const gl_image *shape);

bool gl_validate_mutable(gl_call *call, gl_texture_ref ref);

/* In storage.c. The second gives the texture `levels` levels of the chain that starts at `base`, for good. */
bool gl_validate_can_become_immutable(gl_call *call, gl_texture_ref ref);
void gl_make_immutable(gl_context *ctx, gl_texture *texture, const gl_image *base, uint32_t levels);

/* If the region is within one face of a cube map, names that face, so that the others need not have been specified. */
gl_texture_ref gl_narrow_to_face(gl_texture_ref ref, gl_texture_region *region);

/* The level's image: one face, or all six for a cube map named directly. GL_INVALID_OPERATION if it has none. */
bool gl_find_level(gl_call *call, gl_texture_ref ref, GLint level, gl_image *image);

/* Raises `outside_error` unless the region is inside the image. */
bool gl_validate_region(gl_call *call, ir_texture_target target, const gl_image *image, const gl_texture_region *region,
                        GLenum outside_error, engine_box *box);
/* Raises `error` if the box cuts through the blocks of a compressed image. */
bool gl_validate_whole_blocks(gl_call *call, const gl_image *image, engine_box box, GLenum error);

static inline bool gl_box_is_empty(engine_box box) {
    return box.width == 0 || box.height == 0 || box.slices == 0;
}

/* Call after changing a level's texels: GL_GENERATE_MIPMAP may want the others made from it. */
void gl_level_written(gl_call *call, gl_texture *texture, GLint level);
