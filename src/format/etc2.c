/* ETC2 and EAC (Khronos Data Format Specification 1.3, chapter 22). A block is one or two big-endian 64-bit halves,
 * whose texels are numbered down each column in turn. */
#include "format/codec.h"

#include <stdlib.h>

enum { HALF_BYTES = 8, ALPHA = 3, TRANSPARENT_INDEX = 2 };

typedef uint8_t rgba8[4];

static uint64_t load_half(const uint8_t *bytes) {
    return __builtin_bswap64(format_load_u64(bytes));
}

static int field(uint64_t half, uint32_t highest, uint32_t lowest) {
    return (int)(half >> lowest & ((1u << (highest - lowest + 1)) - 1));
}

static uint32_t in_column_order(uint32_t texel) {
    return texel % 4 * 4 + texel / 4;
}

/* Colour */

typedef struct {
    int rgb[3];
} color;

static color widen_color(int red, int green, int blue, uint32_t red_blue_bits, uint32_t green_bits) {
    return (color){{(int)format_widen(red, red_blue_bits, 8), (int)format_widen(green, green_bits, 8),
                    (int)format_widen(blue, red_blue_bits, 8)}};
}

static void brighten(color base, int amount, rgba8 result) {
    for (uint32_t c = 0; c < 3; c++)
        result[c] = (uint8_t)UTIL_CLAMP(base.rgb[c] + amount, 0, UINT8_MAX);
    result[ALPHA] = UINT8_MAX;
}

/* Each half of the block has a colour, which its texels brighten or darken. */
static void shaded_palette(color base, int table, bool is_opaque, rgba8 palette[4]) {
    static const uint8_t STEPS[8][2] = {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    brighten(base, is_opaque ? STEPS[table][0] : 0, palette[0]);
    brighten(base, STEPS[table][1], palette[1]);
    brighten(base, -STEPS[table][0], palette[2]);
    brighten(base, -STEPS[table][1], palette[3]);
}

static const uint8_t DISTANCES[8] = {3, 6, 11, 16, 23, 32, 41, 64};

static void t_palette(uint64_t half, rgba8 palette[4]) {
    int red = field(half, 60, 59) << 2 | field(half, 57, 56);
    color lone = widen_color(red, field(half, 55, 52), field(half, 51, 48), 4, 4);
    color spread = widen_color(field(half, 47, 44), field(half, 43, 40), field(half, 39, 36), 4, 4);
    int distance = DISTANCES[field(half, 35, 34) << 1 | field(half, 32, 32)];
    brighten(lone, 0, palette[0]);
    for (int i = 1; i < 4; i++)
        brighten(spread, (2 - i) * distance, palette[i]);
}

static void h_palette(uint64_t half, rgba8 palette[4]) {
    int red = field(half, 62, 59), green = field(half, 58, 56) << 1 | field(half, 52, 52);
    int blue = field(half, 51, 51) << 3 | field(half, 49, 47);
    color bases[2] = {widen_color(red, green, blue, 4, 4),
                      widen_color(field(half, 46, 43), field(half, 42, 39), field(half, 38, 35), 4, 4)};
    bool is_descending = (red << 8 | green << 4 | blue) >= field(half, 46, 35); /* the order is one more bit */
    int distance = DISTANCES[field(half, 34, 34) << 2 | field(half, 32, 32) << 1 | is_descending];
    for (int i = 0; i < 4; i++)
        brighten(bases[i / 2], i % 2 ? -distance : distance, palette[i]);
}

static void decode_plane(uint64_t half, uint8_t *texels) {
    int green = field(half, 56, 56) << 6 | field(half, 54, 49);
    int blue = field(half, 48, 48) << 5 | field(half, 44, 43) << 3 | field(half, 41, 39);
    color origin = widen_color(field(half, 62, 57), green, blue, 6, 7);
    color right =
        widen_color(field(half, 38, 34) << 1 | field(half, 32, 32), field(half, 31, 25), field(half, 24, 19), 6, 7);
    color below = widen_color(field(half, 18, 13), field(half, 12, 6), field(half, 5, 0), 6, 7);
    for (int i = 0; i < FORMAT_BLOCK_TEXELS; i++, texels += 4) {
        int x = i % 4, y = i / 4;
        color mixed;
        for (uint32_t c = 0; c < 3; c++)
            mixed.rgb[c] = (x * right.rgb[c] + y * below.rgb[c] + (4 - x - y) * origin.rgb[c] + 2) >> 2;
        brighten(mixed, 0, texels);
    }
}

/* The modes that ETC2 added to ETC1 are marked by a difference that overflows its channel. */
typedef enum { MODE_T, MODE_H, MODE_PLANAR, MODE_SHADED } color_mode;

static color_mode find_bases(uint64_t half, bool is_differential, color bases[2]) {
    uint32_t bits = is_differential ? 5 : 4;
    for (uint32_t c = 0; c < 3; c++) {
        int byte = field(half, 63 - 8 * c, 56 - 8 * c), first = byte >> (8 - bits);
        int second = is_differential ? first + format_sign_extend(byte & 7, 3) : byte & 15;
        if (second < 0 || second > 31)
            return (color_mode)c;
        bases[0].rgb[c] = (int)format_widen(first, bits, 8);
        bases[1].rgb[c] = (int)format_widen(second, bits, 8);
    }
    return MODE_SHADED;
}

static void decode_color(uint64_t half, bool has_holes, uint8_t *texels) {
    bool flag = field(half, 33, 33), is_opaque = flag || !has_holes;
    color bases[2];
    color_mode mode = find_bases(half, flag || has_holes, bases);
    if (mode == MODE_PLANAR) {
        decode_plane(half, texels);
        return;
    }
    rgba8 palettes[2][4];
    for (uint32_t side = 0; side < 2; side++) {
        if (mode == MODE_SHADED)
            shaded_palette(bases[side], field(half, 39 - 3 * side, 37 - 3 * side), is_opaque, palettes[side]);
        else if (mode == MODE_T)
            t_palette(half, palettes[side]);
        else
            h_palette(half, palettes[side]);
        if (!is_opaque)
            memset(palettes[side][TRANSPARENT_INDEX], 0, sizeof(rgba8));
    }
    bool is_stacked = field(half, 32, 32);
    for (uint32_t i = 0; i < FORMAT_BLOCK_TEXELS; i++, texels += 4) {
        uint32_t bit = in_column_order(i), side = (is_stacked ? i : bit) / 8;
        memcpy(texels, palettes[side][(half >> (16 + bit) & 1) << 1 | (half >> bit & 1)], sizeof(rgba8));
    }
}

/* EAC: one channel */

static int eac_modifier(uint64_t half, uint32_t texel) {
    static const uint8_t UPWARD[16][4] = {{2, 5, 8, 14}, {2, 6, 9, 12}, {1, 4, 7, 12}, {1, 3, 5, 12},
                                          {2, 5, 7, 11}, {2, 6, 8, 10}, {3, 6, 7, 10}, {2, 4, 7, 10},
                                          {1, 5, 7, 9},  {1, 4, 7, 9},  {1, 3, 7, 9},  {1, 4, 6, 9},
                                          {2, 3, 6, 9},  {0, 1, 2, 9},  {3, 5, 7, 8},  {2, 4, 6, 8}};
    uint32_t lowest = 45 - 3 * in_column_order(texel);
    int index = field(half, lowest + 2, lowest), upward = UPWARD[field(half, 51, 48)][index % 4];
    return index >= 4 ? upward : -1 - upward;
}

void format_decode_etc2(const format_layout *layout, const uint8_t *block, uint8_t *texels) {
    bool has_holes = layout->compression == FORMAT_COMPRESSION_ETC2_PUNCHTHROUGH;
    decode_color(load_half(block + layout->size_bytes - HALF_BYTES), has_holes, texels);
    if (layout->compression != FORMAT_COMPRESSION_ETC2_EAC)
        return;
    uint64_t half = load_half(block);
    for (uint32_t i = 0; i < FORMAT_BLOCK_TEXELS; i++) {
        int alpha = field(half, 63, 56) + eac_modifier(half, i) * field(half, 55, 52);
        texels[4 * i + ALPHA] = (uint8_t)UTIL_CLAMP(alpha, 0, UINT8_MAX);
    }
}

/* Eleven bits, widened to sixteen. */
static uint16_t eac_value(uint64_t half, uint32_t texel, bool is_signed) {
    int base = field(half, 63, 56);
    int change = eac_modifier(half, texel) * UTIL_MAX(8 * field(half, 55, 52), 1);
    if (!is_signed)
        return (uint16_t)format_widen(UTIL_CLAMP(8 * base + 4 + change, 0, 2047), 11, 16);
    int value = 8 * UTIL_MAX((int8_t)base, -INT8_MAX) + change;
    int magnitude = (int)format_widen(UTIL_MIN(abs(value), 1023), 10, 15);
    return (uint16_t)(value < 0 ? -magnitude : magnitude);
}

void format_decode_eac(const format_layout *layout, const uint8_t *block, uint8_t *texels) {
    size_t channels = layout->size_bytes / HALF_BYTES;
    for (size_t c = 0; c < channels; c++) {
        uint64_t half = load_half(block + c * HALF_BYTES);
        for (uint32_t i = 0; i < FORMAT_BLOCK_TEXELS; i++) {
            uint16_t value = eac_value(half, i, layout->encoding == FORMAT_SNORM);
            memcpy(texels + (i * channels + c) * sizeof value, &value, sizeof value);
        }
    }
}
