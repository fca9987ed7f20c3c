/* engine/transfer.h: moving texels without drawing: uploads, read-back, clears, blits and mip chains.
 * Values pass through RGBA floats, or integers where both sides are integer; equal layouts copy their bits. */
#pragma once

#include "engine/buffer.h"
#include "engine/image.h"

/* Slices count from the surface's first. For a compressed format this is still in texels, and starts on a block. */
typedef struct {
    uint32_t x, y, slice;
    uint32_t width, height, slices;
} engine_box;

uint64_t engine_box_bytes(engine_box box, const format_layout *layout);

/* Texels outside any image: in the caller's memory, or in a buffer at offset `pointer`. */
typedef struct {
    engine_buffer *buffer;
    void *pointer;
    format_layout layout;
    ptrdiff_t row_bytes, slice_bytes; /* a negative row step flips the picture */
    bool keep_other_bits;             /* when written: bits outside the layout's channels stay, as for depth-stencil */
    bool clamp;                       /* floats are clamped to [0, 1] on the way */
    bool first_sample_only;           /* when written from several samples: they are not averaged, as for depth */
} engine_pixels;

/* Both are done with the caller's memory when they return. Reading decompresses if the layouts ask for it. */
void engine_write_image(engine_queue *queue, const engine_surface *to, engine_box box, const engine_pixels *from);
void engine_read_image(engine_queue *queue, const engine_pixels *to, const engine_surface *from, engine_box box);

/* Between two separate pieces of the caller's memory, at once; it compresses or decompresses too. False if memory runs
 * out. */
bool engine_convert_pixels(const engine_pixels *to, const engine_pixels *from, uint32_t width, uint32_t height,
                           uint32_t slices);

typedef struct {
    format_color value;   /* depth is f[0] and stencil u[0] */
    uint8_t channel_mask; /* red is bit 0 */
    uint32_t bit_mask;    /* of each channel: the stencil write mask, or all ones */
    bool unconditional;   /* not subject to the render condition */
} engine_clear_value;

/* Clearing a whole level only sets a flag for each tile. */
void engine_clear(engine_queue *queue, const engine_surface *surface, engine_box box, const engine_clear_value *value);
/* With a texel in the surface's layout, whatever the render condition. The box is not empty. */
void engine_clear_to_texel(engine_queue *queue, const engine_surface *surface, engine_box box,
                           const uint32_t words[FORMAT_MAX_WORDS]);

/* Rectangles are as glBlitFramebuffer has them: reversed to flip, and possibly outside their surfaces.
 * They may overlap in one surface if the blit only moves texels. Samples are copied between equal counts, replicated
 * from one, and averaged to one unless `first_sample_only`. */
typedef struct {
    engine_surface to, from;
    util_rect to_rect, from_rect;
    util_rect scissor;
    bool linear, first_sample_only;
    bool unconditional; /* not subject to the render condition */
} engine_blit_desc;

void engine_blit(engine_queue *queue, const engine_blit_desc *blit);

/* The same box of both. One may be compressed. */
void engine_convert_image(engine_queue *queue, const engine_surface *to, const engine_surface *from, engine_box box);

/* Bits as they are, between layouts of one texel or block size. */
void engine_copy_image(engine_queue *queue, const engine_surface *to, engine_box to_box, const engine_surface *from,
                       engine_box from_box);

/* Fills the levels after base->level, up to and including `last_level`. */
void engine_generate_mipmaps(engine_queue *queue, const engine_surface *base, uint32_t last_level, uint32_t slices);
