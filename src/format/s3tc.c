/* S3TC and RGTC (Khronos Data Format Specification 1.3, chapters 18 and 19). A block is one or two 64-bit halves, each
 * with two end points and, for every texel, an index into a palette that lies between them. */
#include "format/codec.h"

enum { HALF_BYTES = 8, ALPHA = 3 };

/* One channel: RGTC, and the alpha of DXT5 */

static int channel_value(uint8_t byte, bool is_signed) {
    return is_signed ? UTIL_MAX((int8_t)byte, -INT8_MAX) : byte;
}

static int between(int first, int second, int step, int steps) {
    int sum = first * (steps - step) + second * step;
    return (sum + (sum < 0 ? -steps : steps) / 2) / steps;
}

static void channel_palette(uint64_t half, bool is_signed, int palette[8]) {
    uint8_t first_byte = (uint8_t)half, second_byte = (uint8_t)(half >> 8);
    int first = palette[0] = channel_value(first_byte, is_signed);
    int second = palette[1] = channel_value(second_byte, is_signed);
    if (is_signed ? (int8_t)first_byte > (int8_t)second_byte : first > second) {
        for (int step = 1; step < 7; step++)
            palette[1 + step] = between(first, second, step, 7);
        return;
    }
    for (int step = 1; step < 5; step++)
        palette[1 + step] = between(first, second, step, 5);
    palette[6] = is_signed ? -INT8_MAX : 0;
    palette[7] = is_signed ? INT8_MAX : UINT8_MAX;
}

static void decode_channel(uint64_t half, bool is_signed, uint8_t *values, size_t stride) {
    int palette[8];
    channel_palette(half, is_signed, palette);
    for (uint32_t i = 0; i < FORMAT_BLOCK_TEXELS; i++)
        values[i * stride] = (uint8_t)palette[half >> (16 + 3 * i) & 7];
}

static uint64_t encode_channel(bool is_signed, const uint8_t *values, size_t stride) {
    int lowest = INT32_MAX, highest = INT32_MIN;
    for (uint32_t i = 0; i < FORMAT_BLOCK_TEXELS; i++) {
        int value = channel_value(values[i * stride], is_signed);
        lowest = UTIL_MIN(lowest, value);
        highest = UTIL_MAX(highest, value);
    }
    static const uint8_t INDEX_OF_STEP[8] = {0, 2, 3, 4, 5, 6, 7, 1};
    uint64_t half = (uint8_t)highest | (uint64_t)(uint8_t)lowest << 8;
    int range = highest - lowest;
    for (uint32_t i = 0; range && i < FORMAT_BLOCK_TEXELS; i++) {
        int step = ((highest - channel_value(values[i * stride], is_signed)) * 7 + range / 2) / range;
        half |= (uint64_t)INDEX_OF_STEP[step] << (16 + 3 * i);
    }
    return half;
}

void format_decode_rgtc(const format_layout *layout, const uint8_t *block, uint8_t *texels) {
    size_t channels = layout->size_bytes / HALF_BYTES;
    for (size_t c = 0; c < channels; c++)
        decode_channel(format_load_u64(block + c * HALF_BYTES), layout->encoding == FORMAT_SNORM, texels + c, channels);
}

void format_encode_rgtc(const format_layout *layout, uint8_t *block, const uint8_t *texels) {
    size_t channels = layout->size_bytes / HALF_BYTES;
    for (size_t c = 0; c < channels; c++)
        format_store_u64(block + c * HALF_BYTES,
                         encode_channel(layout->encoding == FORMAT_SNORM, texels + c, channels));
}

/* Colour */

typedef uint8_t rgba8[4];

static void expand_565(uint32_t packed, rgba8 color) {
    color[0] = (uint8_t)format_widen(packed >> 11, 5, 8);
    color[1] = (uint8_t)format_widen(packed >> 5 & 63, 6, 8);
    color[2] = (uint8_t)format_widen(packed & 31, 5, 8);
    color[ALPHA] = UINT8_MAX;
}

static uint32_t pack_565(const int32_t *color) {
    uint32_t red = (color[0] * 31 + 127) / 255, green = (color[1] * 63 + 127) / 255, blue = (color[2] * 31 + 127) / 255;
    return red << 11 | green << 5 | blue;
}

/* Gives how many entries are colours. Only DXT1 can have three, and then the fourth is black or transparent. */
static uint32_t color_palette(format_compression compression, uint32_t end_points, rgba8 palette[4]) {
    uint32_t first = end_points & 0xffff, second = end_points >> 16;
    expand_565(first, palette[0]);
    expand_565(second, palette[1]);
    bool has_four = first > second || compression == FORMAT_COMPRESSION_DXT3 || compression == FORMAT_COMPRESSION_DXT5;
    for (uint32_t c = 0; c < 4; c++) {
        palette[2][c] = (uint8_t)(has_four ? between(palette[0][c], palette[1][c], 1, 3)
                                           : between(palette[0][c], palette[1][c], 1, 2));
        palette[3][c] = (uint8_t)(has_four ? between(palette[0][c], palette[1][c], 2, 3) : 0);
    }
    if (compression == FORMAT_COMPRESSION_DXT1)
        palette[3][ALPHA] = UINT8_MAX;
    return has_four ? 4 : 3;
}

void format_decode_s3tc(const format_layout *layout, const uint8_t *block, uint8_t *texels) {
    uint64_t alpha = format_load_u64(block);
    uint64_t color = format_load_u64(block + layout->size_bytes - HALF_BYTES);
    rgba8 palette[4];
    color_palette(layout->compression, (uint32_t)color, palette);
    for (size_t i = 0; i < FORMAT_BLOCK_TEXELS; i++)
        memcpy(texels + 4 * i, palette[color >> (32 + 2 * i) & 3], 4);

    if (layout->compression == FORMAT_COMPRESSION_DXT5)
        decode_channel(alpha, false, texels + ALPHA, 4);
    if (layout->compression == FORMAT_COMPRESSION_DXT3)
        for (size_t i = 0; i < FORMAT_BLOCK_TEXELS; i++)
            texels[4 * i + ALPHA] = (uint8_t)((alpha >> 4 * i & 15) * 17);
}

static uint32_t nearest_entry(rgba8 palette[4], uint32_t count, const int32_t *point) {
    uint32_t nearest = 0;
    int64_t least = INT64_MAX;
    for (uint32_t entry = 0; entry < count; entry++) {
        const int32_t color[4] = {palette[entry][0], palette[entry][1], palette[entry][2]};
        int64_t distance = format_squared_distance(color, point);
        nearest = distance < least ? entry : nearest;
        least = UTIL_MIN(distance, least);
    }
    return nearest;
}

static uint64_t encode_color(format_compression compression, const uint8_t *texels) {
    enum { TRANSPARENT = 3 };
    format_points points = {{{0}}};
    uint32_t opaque = 0;
    for (uint32_t i = 0; i < FORMAT_BLOCK_TEXELS; i++, texels += 4) {
        for (uint32_t c = 0; c < 3; c++)
            points.at[i][c] = texels[c];
        opaque |= (uint32_t)(compression != FORMAT_COMPRESSION_DXT1_ALPHA || texels[ALPHA] >= 128) << i;
    }
    const int32_t *ends[2];
    format_find_extremes(&points, opaque, ends);
    uint32_t a = pack_565(ends[0]), b = pack_565(ends[1]);
    uint32_t low = UTIL_MIN(a, b), high = UTIL_MAX(a, b);
    uint64_t half = opaque == FORMAT_ALL_TEXELS ? high | low << 16 : low | high << 16;

    rgba8 palette[4];
    uint32_t count = color_palette(compression, (uint32_t)half, palette);
    for (size_t i = 0; i < FORMAT_BLOCK_TEXELS; i++) {
        uint64_t entry = opaque >> i & 1 ? nearest_entry(palette, count, points.at[i]) : TRANSPARENT;
        half |= entry << (32 + 2 * i);
    }
    return half;
}

void format_encode_s3tc(const format_layout *layout, uint8_t *block, const uint8_t *texels) {
    format_store_u64(block + layout->size_bytes - HALF_BYTES, encode_color(layout->compression, texels));
    if (layout->compression == FORMAT_COMPRESSION_DXT5)
        format_store_u64(block, encode_channel(false, texels + ALPHA, 4));
    if (layout->compression == FORMAT_COMPRESSION_DXT3) {
        uint64_t alpha = 0;
        for (size_t i = 0; i < FORMAT_BLOCK_TEXELS; i++)
            alpha |= (uint64_t)((texels[4 * i + ALPHA] + 8) / 17) << 4 * i;
        format_store_u64(block, alpha);
    }
}
