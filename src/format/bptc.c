/* BPTC (the appendix of ARB_texture_compression_bptc). A block is a stream of bit fields whose layout its mode gives:
 * end points for up to three subsets of the texels, then for each texel an index between its subset's end points. */
#include "format/codec.h"

#include <stdlib.h>

enum { ALPHA = 3, MAX_END_POINTS = 6, WEIGHT_ONE = 64 };

typedef struct {
    uint32_t subsets; /* two bits for each texel */
    uint16_t anchors; /* a bit for each texel whose index is stored without its top bit, which is zero */
} partition;

static const partition TWO_SUBSETS[64] = {
    {0x50505050, 0x8001}, {0x40404040, 0x8001}, {0x54545454, 0x8001}, {0x54505040, 0x8001}, {0x50404000, 0x8001},
    {0x55545450, 0x8001}, {0x55545040, 0x8001}, {0x54504000, 0x8001}, {0x50400000, 0x8001}, {0x55555450, 0x8001},
    {0x55544000, 0x8001}, {0x54400000, 0x8001}, {0x55555440, 0x8001}, {0x55550000, 0x8001}, {0x55555500, 0x8001},
    {0x55000000, 0x8001}, {0x55150100, 0x8001}, {0x00004054, 0x0005}, {0x15010000, 0x0101}, {0x00405054, 0x0005},
    {0x00004050, 0x0005}, {0x15050100, 0x0101}, {0x05010000, 0x0101}, {0x40505054, 0x8001}, {0x00404050, 0x0005},
    {0x05010100, 0x0101}, {0x14141414, 0x0005}, {0x05141450, 0x0005}, {0x01155440, 0x0101}, {0x00555500, 0x0101},
    {0x15014054, 0x0005}, {0x05414150, 0x0005}, {0x44444444, 0x8001}, {0x55005500, 0x8001}, {0x11441144, 0x0041},
    {0x05055050, 0x0101}, {0x05500550, 0x0005}, {0x11114444, 0x0101}, {0x41144114, 0x8001}, {0x44111144, 0x8001},
    {0x15055054, 0x0005}, {0x01055040, 0x0101}, {0x05041050, 0x0005}, {0x05455150, 0x0005}, {0x14414114, 0x0005},
    {0x50050550, 0x8001}, {0x41411414, 0x8001}, {0x00141400, 0x0041}, {0x00041504, 0x0041}, {0x00105410, 0x0005},
    {0x10541000, 0x0041}, {0x04150400, 0x0101}, {0x50410514, 0x8001}, {0x41051450, 0x8001}, {0x05415014, 0x0005},
    {0x14054150, 0x0005}, {0x41050514, 0x8001}, {0x41505014, 0x8001}, {0x40011554, 0x8001}, {0x54150140, 0x8001},
    {0x50505500, 0x8001}, {0x00555050, 0x0005}, {0x15151010, 0x0005}, {0x54540404, 0x8001}};

static const partition THREE_SUBSETS[64] = {
    {0xaa685050, 0x8009}, {0x6a5a5040, 0x0109}, {0x5a5a4200, 0x8101}, {0x5450a0a8, 0x8009}, {0xa5a50000, 0x8101},
    {0xa0a05050, 0x8009}, {0x5555a0a0, 0x8009}, {0x5a5a5050, 0x8101}, {0xaa550000, 0x8101}, {0xaa555500, 0x8101},
    {0xaaaa5500, 0x8041}, {0x90909090, 0x8041}, {0x94949494, 0x8041}, {0xa4a4a4a4, 0x8021}, {0xa9a59450, 0x8009},
    {0x2a0a4250, 0x0109}, {0xa5945040, 0x8009}, {0x0a425054, 0x0109}, {0xa5a5a500, 0x8101}, {0x55a0a0a0, 0x8009},
    {0xa8a85454, 0x8009}, {0x6a6a4040, 0x0109}, {0xa4a45000, 0x8041}, {0x1a1a0500, 0x0501}, {0x0050a4a4, 0x0029},
    {0xaaa59090, 0x8101}, {0x14696914, 0x0141}, {0x69691400, 0x0441}, {0xa08585a0, 0x8101}, {0xaa821414, 0x8021},
    {0x50a4a450, 0x8401}, {0x6a5a0200, 0x8101}, {0xa9a58000, 0x8101}, {0x5090a0a8, 0x8009}, {0xa8a09050, 0x8009},
    {0x24242424, 0x0421}, {0x00aa5500, 0x0441}, {0x24924924, 0x0501}, {0x24499224, 0x0301}, {0x50a50a50, 0x8401},
    {0x500aa550, 0x8041}, {0xaaaa4444, 0x8009}, {0x66660000, 0x8101}, {0xa5a0a5a0, 0x8021}, {0x50a050a0, 0x8009},
    {0x69286928, 0x8041}, {0x44aaaa44, 0x8041}, {0x66666600, 0x8101}, {0xaa444444, 0x8009}, {0x54a854a8, 0x8009},
    {0x95809580, 0x8021}, {0x96969600, 0x8021}, {0xa85454a8, 0x8021}, {0x80959580, 0x8101}, {0xaa141414, 0x8021},
    {0x96960000, 0x8401}, {0xaaaa1414, 0x8021}, {0xa05050a0, 0x8401}, {0xa0a5a5a0, 0x8101}, {0x96000000, 0xa001},
    {0x40804080, 0x8009}, {0xa9a8a9a8, 0x9001}, {0xaaaaaa44, 0x8009}, {0x2a4a5254, 0x0109}};

static partition find_partition(uint32_t subsets, uint32_t number) {
    if (subsets == 1)
        return (partition){0, 1};
    return subsets == 2 ? TWO_SUBSETS[number] : THREE_SUBSETS[number];
}

static uint32_t subset_of(partition p, uint32_t texel) {
    return p.subsets >> 2 * texel & 3;
}

/* Reads each texel's index, and gives the second end point's weight in 64ths. */
static void take_weights(format_bits *bits, partition p, uint32_t index_bits, uint8_t weights[FORMAT_BLOCK_TEXELS]) {
    static const uint8_t WEIGHTS[3][16] = {
        {0, 21, 43, 64}, {0, 9, 18, 27, 37, 46, 55, 64}, {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64}};
    for (uint32_t i = 0; i < FORMAT_BLOCK_TEXELS; i++)
        weights[i] = WEIGHTS[index_bits - 2][format_take_bits(bits, index_bits - (p.anchors >> i & 1))];
}

static int32_t interpolate(int32_t first, int32_t second, int32_t weight) {
    return (first * (WEIGHT_ONE - weight) + second * weight + WEIGHT_ONE / 2) >> 6;
}

/* Fixed point */

typedef struct {
    uint8_t subsets, partition_bits, rotation_bits, selector_bits;
    uint8_t color_bits, alpha_bits;
    uint8_t ends_per_low_bit; /* how many end points share one more bit below all their channels; 0 for no such bit */
    uint8_t index_bits[2];
} fixed_mode;

static const fixed_mode FIXED_MODES[8] = {
    {3, 4, 0, 0, 4, 0, 1, {3}}, {2, 6, 0, 0, 6, 0, 2, {3}},    {3, 6, 0, 0, 5, 0, 0, {2}},
    {2, 6, 0, 0, 7, 0, 1, {2}}, {1, 0, 2, 1, 5, 6, 0, {2, 3}}, {1, 0, 2, 0, 7, 8, 0, {2, 2}},
    {1, 0, 0, 0, 7, 7, 1, {4}}, {2, 6, 0, 0, 5, 5, 1, {2}},
};

static void take_fixed_ends(format_bits *bits, const fixed_mode *mode, int32_t ends[MAX_END_POINTS][4]) {
    uint32_t count = 2u * mode->subsets;
    const uint32_t widths[4] = {mode->color_bits, mode->color_bits, mode->color_bits, mode->alpha_bits};
    for (uint32_t c = 0; c < 4; c++)
        for (uint32_t end = 0; end < count; end++)
            ends[end][c] = (int32_t)format_take_bits(bits, widths[c]);
    uint32_t low_width = mode->ends_per_low_bit != 0, low_bit = 0;
    for (uint32_t end = 0; end < count; end++) {
        if (low_width && end % mode->ends_per_low_bit == 0)
            low_bit = format_take_bits(bits, 1);
        for (uint32_t c = 0; c < 4; c++) {
            uint32_t value = (uint32_t)ends[end][c] << low_width | low_bit;
            ends[end][c] = widths[c] ? (int32_t)format_widen(value, widths[c] + low_width, 8) : UINT8_MAX;
        }
    }
}

void format_decode_bptc(const format_layout *layout, const uint8_t *block, uint8_t *texels) {
    if (!block[0]) {
        memset(texels, 0, (size_t)4 * FORMAT_BLOCK_TEXELS);
        return;
    }
    uint32_t number = __builtin_ctz(block[0]);
    const fixed_mode *mode = &FIXED_MODES[number];
    format_bits bits = format_load_bits(block) >> (number + 1);
    partition p = find_partition(mode->subsets, format_take_bits(&bits, mode->partition_bits));
    uint32_t rotation = format_take_bits(&bits, mode->rotation_bits);
    uint32_t color_set = format_take_bits(&bits, mode->selector_bits);
    uint32_t alpha_set = mode->index_bits[1] ? !color_set : 0;
    int32_t ends[MAX_END_POINTS][4] = {{0}};
    take_fixed_ends(&bits, mode, ends);
    uint8_t weights[2][FORMAT_BLOCK_TEXELS] = {{0}};
    for (uint32_t set = 0; set < 2 && mode->index_bits[set]; set++)
        take_weights(&bits, p, mode->index_bits[set], weights[set]);

    for (uint32_t i = 0; i < FORMAT_BLOCK_TEXELS; i++, texels += 4) {
        size_t first = (size_t)2 * subset_of(p, i);
        for (uint32_t c = 0; c < 4; c++)
            texels[c] = (uint8_t)interpolate(ends[first][c], ends[first + 1][c],
                                             weights[c == ALPHA ? alpha_set : color_set][i]);
        if (rotation) {
            uint8_t alpha = texels[ALPHA];
            texels[ALPHA] = texels[rotation - 1];
            texels[rotation - 1] = alpha;
        }
    }
}

/* Floats */

enum { END_OF_FIELDS, R0, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3, FIELD_NAMES };

/* The next bits of the block are bits `first` to `last` of one channel of one end point. */
typedef struct {
    uint8_t name, first, last;
} float_field;

typedef struct {
    uint8_t end_bits; /* 0 for a reserved mode */
    bool has_deltas;  /* the other end points are stored as differences from the first */
    uint8_t other_bits[3];
    float_field fields[24];
} float_mode;

// clang-format off
static const float_mode FLOAT_MODES[32] = {
    [0] = {10, true, {5, 5, 5}, {
        {G2, 4, 4}, {B2, 4, 4}, {B3, 4, 4}, {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3},
        {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4},
        {B3, 3, 3}}},
    [1] = {7, true, {6, 6, 6}, {
        {G2, 5, 5}, {G3, 4, 4}, {G3, 5, 5}, {R0, 0, 6}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 0, 6}, {B2, 5, 5},
        {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 6}, {B3, 3, 3}, {B3, 5, 5}, {B3, 4, 4}, {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 5},
        {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 5}, {R3, 0, 5}}},
    [2] = {11, true, {5, 4, 4}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 4}, {R0, 10, 10}, {G2, 0, 3}, {G1, 0, 3}, {G0, 10, 10}, {B3, 0, 0},
        {G3, 0, 3}, {B1, 0, 3}, {B0, 10, 10}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [6] = {11, true, {4, 5, 4}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 10, 10}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {G0, 10, 10},
        {G3, 0, 3}, {B1, 0, 3}, {B0, 10, 10}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 3}, {B3, 0, 0}, {B3, 2, 2}, {R3, 0, 3},
        {G2, 4, 4}, {B3, 3, 3}}},
    [10] = {11, true, {4, 4, 5}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 10, 10}, {B2, 4, 4}, {G2, 0, 3}, {G1, 0, 3}, {G0, 10, 10},
        {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B0, 10, 10}, {B2, 0, 3}, {R2, 0, 3}, {B3, 1, 1}, {B3, 2, 2}, {R3, 0, 3},
        {B3, 4, 4}, {B3, 3, 3}}},
    [14] = {9, true, {5, 5, 5}, {
        {R0, 0, 8}, {B2, 4, 4}, {G0, 0, 8}, {G2, 4, 4}, {B0, 0, 8}, {B3, 4, 4}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3},
        {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4},
        {B3, 3, 3}}},
    [18] = {8, true, {6, 5, 5}, {
        {R0, 0, 7}, {G3, 4, 4}, {B2, 4, 4}, {G0, 0, 7}, {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 7}, {B3, 3, 3}, {B3, 4, 4},
        {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 5},
        {R3, 0, 5}}},
    [22] = {8, true, {5, 6, 5}, {
        {R0, 0, 7}, {B3, 0, 0}, {B2, 4, 4}, {G0, 0, 7}, {G2, 5, 5}, {G2, 4, 4}, {B0, 0, 7}, {G3, 5, 5}, {B3, 4, 4},
        {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3}, {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4},
        {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [26] = {8, true, {5, 5, 6}, {
        {R0, 0, 7}, {B3, 1, 1}, {B2, 4, 4}, {G0, 0, 7}, {B2, 5, 5}, {G2, 4, 4}, {B0, 0, 7}, {B3, 5, 5}, {B3, 4, 4},
        {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 4},
        {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    [30] = {6, false, {6, 6, 6}, {
        {R0, 0, 5}, {G3, 4, 4}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4}, {G0, 0, 5}, {G2, 5, 5}, {B2, 5, 5}, {B3, 2, 2},
        {G2, 4, 4}, {B0, 0, 5}, {G3, 5, 5}, {B3, 3, 3}, {B3, 5, 5}, {B3, 4, 4}, {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 5},
        {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 5}, {R3, 0, 5}}},
    [3] = {10, false, {10, 10, 10}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 9}, {G1, 0, 9}, {B1, 0, 9}}},
    [7] = {11, true, {9, 9, 9}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 8}, {R0, 10, 10}, {G1, 0, 8}, {G0, 10, 10}, {B1, 0, 8},
        {B0, 10, 10}}},
    [11] = {12, true, {8, 8, 8}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 7}, {R0, 11, 10}, {G1, 0, 7}, {G0, 11, 10}, {B1, 0, 7},
        {B0, 11, 10}}},
    [15] = {16, true, {4, 4, 4}, {
        {R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 15, 10}, {G1, 0, 3}, {G0, 15, 10}, {B1, 0, 3},
        {B0, 15, 10}}},
};
// clang-format on

static void take_float_fields(format_bits *bits, const float_mode *mode, int32_t values[FIELD_NAMES]) {
    for (const float_field *field = mode->fields; field->name != END_OF_FIELDS; field++) {
        if (field->first <= field->last)
            values[field->name] |= (int32_t)(format_take_bits(bits, field->last - field->first + 1) << field->first);
        for (uint32_t bit = field->first; field->first > field->last && bit >= field->last; bit--)
            values[field->name] |= (int32_t)(format_take_bits(bits, 1) << bit);
    }
}

/* To 16 bits, with the largest value staying the largest. */
static int32_t widen_float_end(int32_t value, uint32_t bits, bool is_signed) {
    if (bits >= 16 || value == 0)
        return value;
    int32_t magnitude = abs(value);
    bool is_largest = magnitude >= (1 << (bits - is_signed)) - 1;
    magnitude = is_largest ? UINT16_MAX >> is_signed : ((magnitude << 15) + 0x4000) >> (bits - 1);
    return value < 0 ? -magnitude : magnitude;
}

static int32_t float_end(const float_mode *mode, const int32_t values[FIELD_NAMES], uint32_t end, uint32_t c,
                         bool is_signed) {
    int32_t value = values[R0 + 3 * end + c];
    if (end > 0 && mode->has_deltas)
        value = (values[R0 + c] + format_sign_extend(value, mode->other_bits[c])) & ((1 << mode->end_bits) - 1);
    return widen_float_end(is_signed ? format_sign_extend(value, mode->end_bits) : value, mode->end_bits, is_signed);
}

/* Scaling by 31/32 keeps the result short of a half's infinity. */
static uint16_t to_half(int32_t value, bool is_signed) {
    return (uint16_t)((value < 0 ? 0x8000 : 0) | abs(value) * 31 >> (is_signed ? 5 : 6));
}

void format_decode_bptc_float(const format_layout *layout, const uint8_t *block, uint8_t *texels) {
    bool is_signed = layout->compression == FORMAT_COMPRESSION_BPTC_SIGNED_FLOAT;
    format_bits bits = format_load_bits(block);
    uint32_t number = format_take_bits(&bits, block[0] & 2 ? 5 : 2);
    const float_mode *mode = &FLOAT_MODES[number];
    uint16_t halves[FORMAT_BLOCK_TEXELS][4] = {{0}};
    if (mode->end_bits) {
        int32_t values[FIELD_NAMES] = {0}, ends[4][3];
        take_float_fields(&bits, mode, values);
        uint32_t subsets = (number & 3) == 3 ? 1 : 2;
        partition p = find_partition(subsets, format_take_bits(&bits, subsets == 2 ? 5 : 0));
        uint8_t weights[FORMAT_BLOCK_TEXELS];
        take_weights(&bits, p, subsets == 2 ? 3 : 4, weights);
        for (uint32_t end = 0; end < 4; end++)
            for (uint32_t c = 0; c < 3; c++)
                ends[end][c] = float_end(mode, values, end, c, is_signed);
        for (uint32_t i = 0; i < FORMAT_BLOCK_TEXELS; i++) {
            size_t first = (size_t)2 * subset_of(p, i);
            for (uint32_t c = 0; c < 3; c++)
                halves[i][c] = to_half(interpolate(ends[first][c], ends[first + 1][c], weights[i]), is_signed);
        }
    }
    memcpy(texels, halves, sizeof halves);
}

/* Encoding uses only the modes with one subset and 4-bit indices, which suit smooth blocks. */

typedef struct {
    format_bits bits;
    uint32_t count;
} bit_writer;

static void put_bits(bit_writer *writer, uint32_t value, uint32_t count) {
    writer->bits |= (format_bits)(value & ((1u << count) - 1)) << writer->count;
    writer->count += count;
}

/* Finds end points, and indices between them, with the first texel's in the lower half as an anchor's must be. */
static void fit_line(const format_points *points, const int32_t *ends[2], uint8_t indices[FORMAT_BLOCK_TEXELS]) {
    enum { LAST_INDEX = 15 };
    format_find_extremes(points, FORMAT_ALL_TEXELS, ends);
    if (format_squared_distance(points->at[0], ends[0]) > format_squared_distance(points->at[0], ends[1])) {
        const int32_t *nearer = ends[1];
        ends[1] = ends[0];
        ends[0] = nearer;
    }
    int64_t length = format_squared_distance(ends[0], ends[1]);
    for (uint32_t i = 0; i < FORMAT_BLOCK_TEXELS; i++) {
        int64_t along = 0;
        for (uint32_t c = 0; c < 4; c++)
            along += (int64_t)(points->at[i][c] - ends[0][c]) * (ends[1][c] - ends[0][c]);
        int64_t index = length ? (along * LAST_INDEX + length / 2) / length : 0;
        indices[i] = (uint8_t)UTIL_CLAMP(index, 0, i ? LAST_INDEX : LAST_INDEX / 2);
    }
}

static void finish_block(bit_writer *writer, const uint8_t indices[FORMAT_BLOCK_TEXELS], uint8_t *block) {
    for (uint32_t i = 0; i < FORMAT_BLOCK_TEXELS; i++)
        put_bits(writer, indices[i], i ? 4 : 3);
    memcpy(block, &writer->bits, sizeof writer->bits);
}

void format_encode_bptc(const format_layout *layout, uint8_t *block, const uint8_t *texels) {
    enum { MODE = 6 };
    format_points points;
    for (uint32_t i = 0; i < 4 * FORMAT_BLOCK_TEXELS; i++)
        points.at[i / 4][i % 4] = texels[i];
    const int32_t *ends[2];
    uint8_t indices[FORMAT_BLOCK_TEXELS];
    fit_line(&points, ends, indices);

    bit_writer writer = {0};
    put_bits(&writer, 1 << MODE, MODE + 1);
    for (uint32_t c = 0; c < 4; c++)
        for (uint32_t end = 0; end < 2; end++)
            put_bits(&writer, (uint32_t)ends[end][c] >> 1, 7);
    for (uint32_t end = 0; end < 2; end++)
        put_bits(&writer, (uint32_t)ends[end][ALPHA], 1); /* so that opaque stays opaque */
    finish_block(&writer, indices, block);
}

/* The inverse of to_half. */
static int32_t from_half(uint16_t half, bool is_signed) {
    enum { LARGEST_FINITE = 0x7bff };
    int32_t magnitude = (UTIL_MIN(half & 0x7fff, LARGEST_FINITE) << (is_signed ? 5 : 6)) / 31;
    if (half >> 15)
        return is_signed ? -magnitude : 0;
    return magnitude;
}

void format_encode_bptc_float(const format_layout *layout, uint8_t *block, const uint8_t *texels) {
    enum { MODE = 3, END_BITS = 10 };
    bool is_signed = layout->compression == FORMAT_COMPRESSION_BPTC_SIGNED_FLOAT;
    uint16_t halves[FORMAT_BLOCK_TEXELS][4];
    memcpy(halves, texels, sizeof halves);
    format_points points = {{{0}}};
    for (uint32_t i = 0; i < FORMAT_BLOCK_TEXELS; i++)
        for (uint32_t c = 0; c < 3; c++)
            points.at[i][c] = from_half(halves[i][c], is_signed);
    const int32_t *ends[2];
    uint8_t indices[FORMAT_BLOCK_TEXELS];
    fit_line(&points, ends, indices);

    bit_writer writer = {0};
    put_bits(&writer, MODE, 5);
    for (uint32_t end = 0; end < 2; end++)
        for (uint32_t c = 0; c < 3; c++)
            put_bits(&writer, (uint32_t)(ends[end][c] / (1 << (16 - END_BITS))), END_BITS);
    finish_block(&writer, indices, block);
}
