/* format/format.h: how the bits of a texel, a client's pixel or a vertex attribute are laid out.
 * A layout is a small value with no padding, so that keys can hold it. Images take theirs from the one table in
 * format/table.h; the API layer composes those of client memory. Only kernel/convert.h interprets them. */
#pragma once

#include "util/base.h"

typedef enum {
    FORMAT_UNORM,
    FORMAT_SNORM,
    FORMAT_UINT,
    FORMAT_SINT,
    FORMAT_FLOAT,   /* of 64, 32 or 16 bits, or unsigned of 11 or 10 */
    FORMAT_SRGB,    /* 8-bit UNORM, with red, green and blue on the sRGB curve */
    FORMAT_USCALED, /* integers read as floats, like the next */
    FORMAT_SSCALED,
    FORMAT_FIXED, /* 16.16 */
    FORMAT_SHARED_EXPONENT,
} format_encoding;

typedef enum { FORMAT_X, FORMAT_Y, FORMAT_Z, FORMAT_W, FORMAT_ZERO, FORMAT_ONE } format_swizzle;

typedef struct {
    uint8_t size_bytes;  /* of a texel, or of a compressed block; 0 for "no format" */
    uint8_t encoding;    /* format_encoding */
    uint8_t compression; /* format_compression of format/table.h; 0 for none */
    uint8_t swap_bytes;  /* 2 or 4 if words of that size are stored in the other byte order, else 0 */
    uint8_t bits[4];     /* of channels X to W; 0 where absent. Depth and stencil are X */
    uint8_t shift[4];    /* from the lowest bit of the first byte */
    uint8_t swizzle[4];  /* where red, green, blue and alpha come from. A channel stores the first that names it */
} format_layout;

static inline bool format_is_integer(const format_layout *layout) {
    return layout->encoding == FORMAT_UINT || layout->encoding == FORMAT_SINT;
}

/* `count` channels of `bits` each, in RGBA order; what is missing reads as (0, 0, 0, 1). */
format_layout format_array_layout(format_encoding encoding, uint32_t bits, uint32_t count);

static inline bool format_equal(const format_layout *a, const format_layout *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

/* The same bits, with sRGB codes taken for linear ones. */
static inline format_layout format_without_srgb(const format_layout *layout) {
    format_layout raw = *layout;
    raw.encoding = raw.encoding == FORMAT_SRGB ? FORMAT_UNORM : raw.encoding;
    return raw;
}

/* At most four channels, each a byte that is linear from 0 to 1: such texels can be mixed without unpacking them. */
bool format_is_unorm8(const format_layout *layout);

/* Which of red (0) to alpha (3) is written to `channel`, or -1 if none is. */
int format_stored_component(const format_layout *layout, uint32_t channel);
uint32_t format_stored_components(const format_layout *layout); /* red is bit 0 */

enum { FORMAT_MAX_WORDS = 8 };

/* The bits of a texel that store `components` (red is bit 0), and of each of those only the bits in `bit_mask`. */
void format_texel_mask(const format_layout *layout, uint32_t components, uint32_t bit_mask,
                       uint32_t words[FORMAT_MAX_WORDS]);

/* Floats, or integers for an integer format. */
typedef union {
    float f[4];
    int32_t i[4];
    uint32_t u[4];
} format_color;
