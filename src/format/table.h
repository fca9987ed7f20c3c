/* format/table.h: the one table of image formats: how each sized internal format is stored, and what it can do.
 *
 * Uncompressed texels take 1, 2, 4, 8 or 16 bytes, so three-channel formats are padded. Luminance, alpha and intensity
 * are swizzles of one or two channels. A format with stencil keeps it in a second image, of format_stencil_layout. */
#pragma once

#include "format/format.h"

/* The layout's encoding tells signed from unsigned and sRGB from linear; its bits give the channels that a block
 * decodes to, and their precision. */
#define FORMAT_COMPRESSION_LIST(X) /* name, block width, block height, block bytes */ \
    X(NONE, 1, 1, 0) \
    X(RGTC1, 4, 4, 8) \
    X(RGTC2, 4, 4, 16) \
    X(DXT1, 4, 4, 8) \
    X(DXT1_ALPHA, 4, 4, 8) \
    X(DXT3, 4, 4, 16) \
    X(DXT5, 4, 4, 16) \
    X(BPTC, 4, 4, 16) \
    X(BPTC_UNSIGNED_FLOAT, 4, 4, 16) \
    X(BPTC_SIGNED_FLOAT, 4, 4, 16) \
    X(ETC2, 4, 4, 8) \
    X(ETC2_PUNCHTHROUGH, 4, 4, 8) \
    X(ETC2_EAC, 4, 4, 16) \
    X(EAC_R, 4, 4, 8) \
    X(EAC_RG, 4, 4, 16) \
    X(ASTC_4x4, 4, 4, 16) \
    X(ASTC_5x4, 5, 4, 16) \
    X(ASTC_5x5, 5, 5, 16) \
    X(ASTC_6x5, 6, 5, 16) \
    X(ASTC_6x6, 6, 6, 16) \
    X(ASTC_8x5, 8, 5, 16) \
    X(ASTC_8x6, 8, 6, 16) \
    X(ASTC_8x8, 8, 8, 16) \
    X(ASTC_10x5, 10, 5, 16) \
    X(ASTC_10x6, 10, 6, 16) \
    X(ASTC_10x8, 10, 8, 16) \
    X(ASTC_10x10, 10, 10, 16) \
    X(ASTC_12x10, 12, 10, 16) \
    X(ASTC_12x12, 12, 12, 16)

#define FORMAT_COMPRESSION_AS_ID(name, ...) FORMAT_COMPRESSION_##name,
typedef enum { FORMAT_COMPRESSION_LIST(FORMAT_COMPRESSION_AS_ID) FORMAT_COMPRESSION_COUNT } format_compression;

typedef struct {
    uint32_t width, height;
} format_block;

/* In texels; 1 by 1 for a layout that is not compressed. */
format_block format_block_of(const format_layout *layout);

uint32_t format_block_bytes(format_compression compression);

typedef enum {
    FORMAT_CAN_RENDER = 1 << 0,
    FORMAT_CAN_BUFFER = 1 << 1,    /* as a buffer texture */
    FORMAT_CAN_IMAGE = 1 << 2,     /* in an image unit */
    FORMAT_CAN_VIEW = 1 << 3,      /* shares a view class with the other formats of its size or compression */
    FORMAT_IS_LEGACY = 1 << 4,     /* absent from the core profile */
    FORMAT_IN_ES = 1 << 5,         /* OpenGL ES has it */
    FORMAT_RENDERS_IN_ES = 1 << 6, /* and can render to it */
} format_capability;

/* What a base format is made of. */
typedef enum {
    FORMAT_RED,
    FORMAT_GREEN,
    FORMAT_BLUE,
    FORMAT_ALPHA,
    FORMAT_LUMINANCE,
    FORMAT_INTENSITY,
    FORMAT_DEPTH,
    FORMAT_STENCIL,
} format_component;

typedef struct {
    uint16_t name, base;   /* GL's sized and base internal formats */
    uint16_t capabilities; /* format_capability */
    format_layout layout;  /* of colour or depth; no format where there is only stencil */
} format_info;

extern const format_layout format_stencil_layout;

/* NULL unless `name` is a sized or specific compressed internal format. */
const format_info *format_find(uint32_t name);

/* Every format, for listing them. */
const format_info *format_table(size_t *count);

/* The resolution that queries report; 0 for a component that the base format lacks. */
uint32_t format_component_bits(const format_info *format, format_component component);

/* Without the padding: the size by which GL groups formats for views and copies, and lays out buffer textures. */
uint32_t format_nominal_bytes(const format_info *format);

static inline bool format_has_depth(const format_info *format) {
    return format_component_bits(format, FORMAT_DEPTH) != 0;
}

static inline bool format_has_stencil(const format_info *format) {
    return format_component_bits(format, FORMAT_STENCIL) != 0;
}

static inline bool format_has_color(const format_info *format) {
    return !format_has_depth(format) && !format_has_stencil(format);
}

static inline bool format_is_compressed(const format_info *format) {
    return format->layout.compression != FORMAT_COMPRESSION_NONE;
}
