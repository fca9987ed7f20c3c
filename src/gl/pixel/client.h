/* gl/pixel/client.h: finding pixels in the application's memory, or in its pixel buffer, as glPixelStore says. */
#pragma once

#include "engine/transfer.h"
#include "gl/pixel/layout.h"
#include "gl/pixel/state.h"

typedef enum { GL_UNPACKING, GL_PACKING } gl_pixel_direction;

typedef struct {
    GLsizei width, height, depth;
} gl_extent;

/* The application's side of a transfer, as the call gave it. */
typedef struct {
    gl_pixel_direction direction;
    uint32_t dimensions; /* of the command: only with three do the image height and skipped images count */
    gl_extent size;      /* not negative */
    const void *pointer;
    bool has_limit; /* as the robust commands do */
    GLsizei limit_bytes;
    bool ignores_storage; /* glPixelStore does not apply */
} gl_pixel_request;

typedef struct {
    gl_pixel_layout layout;
    uint32_t width, height, slices; /* all 0 when there is nothing to move */
    engine_buffer *buffer;
    uint8_t *first; /* the first pixel: an address, or an offset in `buffer` */
    ptrdiff_t row_bytes, slice_bytes;
    size_t span_bytes;  /* from the first pixel to the end of the last */
    uint32_t first_bit; /* for GL_BITMAP, like the next */
    bool lsb_first;
} gl_client_pixels;

/* Raises GL_INVALID_OPERATION if the pixels would reach outside their buffer or the limit. */
bool gl_locate_pixels(gl_call *call, const gl_pixel_layout *layout, const gl_pixel_request *request,
                      gl_client_pixels *out);

/* The same for the blocks of a compressed format. */
bool gl_locate_blocks(gl_call *call, const format_info *format, const gl_pixel_request *request, gl_client_pixels *out);

/* Of a compressed image with no gaps. */
uint64_t gl_compressed_bytes(const format_info *format, gl_extent size);

/* Keeps only the pixels in `rect` of each slice. */
void gl_crop_pixels(gl_client_pixels *pixels, util_rect rect);

void gl_flip_pixels(gl_client_pixels *pixels); /* upside down */

/* For a 1D array, whose layers are the application's rows. */
void gl_rows_to_slices(gl_client_pixels *pixels);

engine_pixels gl_engine_pixels(const gl_client_pixels *pixels, gl_plane plane);

/* The same pixels, at an address even if they are in a buffer, until gl_unmap_pixels is given the original. */
gl_client_pixels gl_map_pixels(gl_context *ctx, const gl_client_pixels *pixels, gl_pixel_direction direction);
void gl_unmap_pixels(const gl_client_pixels *pixels);
