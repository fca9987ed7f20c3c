/* gl/pixel/state.h: how pixels lie in the application's memory: the state that glPixelStore sets. */
#pragma once

#include "gl/legacy/pixel_transfer.h"
#include "gl/state_table.h"

typedef struct {
    bool swap_bytes, lsb_first;
    bool invert; /* rows go downward (MESA_pack_invert) */
    int32_t row_length, image_height;
    int32_t skip_pixels, skip_rows, skip_images;
    int32_t alignment;
    int32_t block_width, block_height, block_depth, block_bytes; /* of compressed images */
} gl_pixel_store;

typedef struct {
    gl_pixel_store pack, unpack;
    gl_pixel_transfer_state transfer;
    struct gl_pixel_shaders *shaders; /* made when pixels are first drawn */
} gl_pixel_state;

bool gl_pixel_state_init(gl_context *ctx);
void gl_pixel_state_destroy(gl_context *ctx);

/* The row of pixel state called `name` whose field lies from `begin` up to `end`, or GL_INVALID_ENUM and NULL. */
const gl_state_row *gl_find_pixel_parameter(gl_call *call, GLenum name, const void *begin, const void *end);

/* One texel of a buffer texture's format, from one pixel of the application's, or zeros if `data` is NULL.
 * Raises the errors of GL 4.6 §6.2.1. */
bool gl_pack_buffer_texel(gl_call *call, GLenum internal_format, GLenum format, GLenum type, const void *data,
                          uint8_t texel[16], uint32_t *texel_bytes);
