/* engine/image.h: reference-counted texels: a whole mip chain in one allocation, with rows going upward.
 * Depth and stencil are always separate images; a packed depth-stencil object of the API owns one of each. */
#pragma once

#include "engine/engine.h"
#include "format/format.h"

typedef struct engine_image engine_image;

typedef struct {
    format_layout layout;
    uint32_t width, height;
    uint32_t slices; /* depth, or layers times cube faces. A 1D array's layers are slices, of height 1 */
    bool is_volume;  /* slices halve with each level */
    uint32_t levels;
    uint32_t samples; /* 1, 2, 4 or 8 */
} engine_image_desc;

/* Reads as zeros. NULL when memory runs out. */
engine_image *engine_image_create(const engine_image_desc *desc);
engine_image *engine_image_ref(engine_image *image);
void engine_image_unref(engine_image *image); /* takes NULL */
const engine_image_desc *engine_image_describe(const engine_image *image);

/* Notes that one of up to eight parts of a level is in use, and gives whether it ever was before. */
bool engine_image_claim(engine_image *image, uint32_t level, uint32_t part);

/* One level, from one slice on, seen through a layout of the image's texel size (with or without sRGB, say). */
typedef struct {
    engine_image *image; /* NULL where nothing is attached */
    format_layout layout;
    uint32_t level, first_slice;
} engine_surface;
