/* gl/pixel/staging.h: pixels unpacked to plain floats or integers, for the rare transfers that are more than a change
 * of layout: bitmaps, colour indices, summed luminance and the pixel transfer operations. */
#pragma once

#include "gl/pixel/client.h"

typedef struct {
    gl_value_kind values;
    uint32_t width, height, slices;
    void *data; /* with no gaps */
} gl_staging;

gl_value_kind gl_values_of(gl_pixel_kind kind, gl_plane plane);
bool gl_needs_staging(const gl_context *ctx, const gl_pixel_layout *layout, gl_plane plane,
                      gl_pixel_direction direction);

/* These two raise GL_OUT_OF_MEMORY and leave nothing to destroy when they fail. The first turns colour indices into
 * colours. */
bool gl_stage_client_pixels(gl_call *call, const gl_client_pixels *from, gl_plane plane, gl_staging *out);
bool gl_stage_surface(gl_call *call, gl_value_kind values, const engine_surface *from, engine_box box, gl_staging *out);
void gl_staging_destroy(gl_staging *staging); /* takes all zeros */

static inline size_t gl_staging_count(const gl_staging *staging) {
    return (size_t)staging->width * staging->height * staging->slices;
}

engine_pixels gl_staging_pixels(const gl_staging *staging);

/* Makes the values ready to store in an image: applies the pixel transfer operations, and masks stencil indices. */
void gl_finish_staging(gl_context *ctx, gl_staging *staging);

/* Puts red + green + blue in red. */
void gl_sum_luminance(gl_staging *staging, bool clamp);

/* May change the staged values. */
void gl_unstage_client_pixels(gl_call *call, const gl_client_pixels *to, gl_plane plane, gl_staging *from, bool clamp);
