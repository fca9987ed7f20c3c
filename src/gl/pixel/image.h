/* gl/pixel/image.h: an array of pixels that GL owns: one level of a texture, or a renderbuffer. */
#pragma once

#include "gl/pixel/client.h"

/* A view of engine images, which other levels and other textures may share. Copying one adds no reference. */
typedef struct {
    const format_info *format;      /* NULL until the image is specified */
    GLenum internal_format;         /* as the application gave it */
    uint32_t width, height, slices; /* as the engine counts them: a 1D array's layers are slices */
    uint32_t samples;               /* 0 unless multisampled */
    bool fixed_sample_locations;
    engine_image *planes[GL_PLANE_COUNT]; /* NULL for a plane that the format lacks, and if there are no pixels */
    uint32_t level, first_slice;          /* where it lies in them */
} gl_image;

/* What the planes hold beside the image. */
typedef struct {
    uint32_t levels, slices;
    bool is_volume;
} gl_chain_shape;

static inline bool gl_image_is_empty(const gl_image *image) {
    return image->width == 0 || image->height == 0 || image->slices == 0;
}

static inline engine_box gl_image_box(const gl_image *image) {
    return (engine_box){.width = image->width, .height = image->height, .slices = image->slices};
}

/* Whether one level of this size is within what we are prepared to allocate. */
bool gl_image_fits_memory(const gl_image *image);
/* Whether the machine could also hold all its texels with room to spare, which is what a proxy asks. */
bool gl_image_can_be_filled(const gl_image *image);

/* Gives an image that has no planes new ones, with itself as their level 0. False when memory runs out. */
bool gl_image_allocate(gl_image *image, gl_chain_shape chain);
void gl_image_retain(const gl_image *image);
void gl_image_release(gl_image *image); /* it is then unspecified */

/* The next count that we have, or 0 for 0. */
uint32_t gl_round_samples(uint32_t samples);
bool gl_validate_samples(gl_call *call, uint32_t samples);

/* With no image for a plane that is absent. The raw one takes sRGB values for linear ones, as pixel transfers do. */
engine_surface gl_image_surface(const gl_image *image, gl_plane plane);
engine_surface gl_image_raw_surface(const gl_image *image, gl_plane plane);
/* As drawing sees it: with sRGB conversion only if that is on. */
engine_surface gl_image_drawn_surface(const gl_context *ctx, const gl_image *image, gl_plane plane);

/* These move each plane that the pixels and the image both have, through the pixel transfer operations. `box` is
 * inside the image and has the size of the pixels. */
void gl_write_image(gl_call *call, const gl_image *image, engine_box box, const gl_client_pixels *from);

/* Makes every texel read as zeros, as those of new storage do. False when memory runs out. */
bool gl_zero_image(gl_context *ctx, const gl_image *image);

typedef struct {
    bool clamp;          /* colours, to [0, 1] */
    bool sum_luminance;  /* luminance is red + green + blue, not just red */
    bool apply_transfer; /* the pixel transfer operations */
} gl_read_rules;

void gl_read_image(gl_call *call, const gl_client_pixels *to, const gl_image *image, engine_box box,
                   gl_read_rules rules);

/* The bits of each plane, between images of one texel or block size. */
void gl_copy_image(gl_context *ctx, const gl_image *to, engine_box to_box, const gl_image *from, engine_box from_box);

/* A new image, with one sample for each pixel of `rect`. Raises GL_OUT_OF_MEMORY on failure. */
bool gl_resolve_image(gl_call *call, const gl_image *image, util_rect rect, gl_image *out);
