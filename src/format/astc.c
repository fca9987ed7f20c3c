/* ASTC, low dynamic range (appendix C.2 of KHR_texture_compression_astc_hdr), decoded to 8 bits.
 * From the bottom of a block come its mode and the end points of up to four partitions; from the top, backward, comes
 * a grid of weights that is stretched over the texels. */
#include "format/codec.h"

enum {
    BLOCK_BITS = 128,
    MAX_WEIGHTS = 64,
    MIN_WEIGHT_BITS = 24,
    MAX_WEIGHT_BITS = 96,
    MAX_COLOR_VALUES = 18,
    MAX_PARTITIONS = 4,
    ALPHA = 3,
    NO_CHANNEL = 4,
};

static const uint8_t ERROR_COLOR[4] = {255, 0, 255, 255};

static uint32_t field(format_bits bits, uint32_t lowest, uint32_t count) {
    return (uint32_t)(bits >> lowest) & ((1u << count) - 1);
}

/* Integer sequences (C.2.12) */

/* Values below base * 2^bits, where the base is 1, 3 or 5. */
typedef struct {
    uint8_t base, bits;
} value_range;

/* Weights use the first twelve, and colours those from SMALLEST_COLOR_RANGE on. */
static const value_range RANGES[] = {{1, 1}, {3, 0}, {1, 2}, {5, 0}, {3, 1}, {1, 3}, {5, 1},
                                     {3, 2}, {1, 4}, {5, 2}, {3, 3}, {1, 5}, {5, 3}, {3, 4},
                                     {1, 6}, {5, 4}, {3, 5}, {1, 7}, {5, 5}, {3, 6}, {1, 8}};
enum { SMALLEST_COLOR_RANGE = 4 };

static uint32_t sequence_bits(value_range range, uint32_t count) {
    uint32_t digit_bits = range.base == 3 ? (8 * count + 4) / 5 : range.base == 5 ? (7 * count + 2) / 3 : 0;
    return count * range.bits + digit_bits;
}

/* 3 has no meaning as a digit, so the upper bit wins. */
static uint8_t lowest_trit(uint32_t two_bits) {
    return (uint8_t)UTIL_MIN(two_bits, 2);
}

static void unpack_trits(uint32_t packed, uint8_t digits[5]) {
    uint32_t rest = packed & 31, middle = packed >> 5 & 3, top = packed >> 7;
    digits[3] = (uint8_t)(middle == 3 ? top : middle);
    digits[4] = (uint8_t)(middle == 3 ? 2 : top);
    if ((packed >> 2 & 7) == 7) {
        rest = packed >> 5 << 2 | (packed & 3);
        digits[3] = digits[4] = 2;
    }
    uint32_t low = rest & 3, next = rest >> 2 & 3;
    digits[0] = lowest_trit(low == 3 ? next : low);
    digits[1] = (uint8_t)(low == 3 ? rest >> 4 : lowest_trit(next));
    digits[2] = (uint8_t)(low == 3 || next == 3 ? 2 : rest >> 4);
}

static void unpack_quints(uint32_t packed, uint8_t digits[5]) {
    uint32_t rest = packed & 31, top = packed >> 5;
    digits[2] = (uint8_t)top;
    if ((packed & 6) == 6 && top == 0) {
        digits[0] = digits[1] = 4;
        digits[2] = (uint8_t)(packed & 1 ? 4 : rest >> 3);
        return;
    }
    if ((packed & 6) == 6) {
        rest = (packed & 0x19) | (top ^ 3) << 1;
        digits[2] = 4;
    }
    digits[0] = (uint8_t)((rest & 7) == 5 ? rest >> 3 : rest & 7);
    digits[1] = (uint8_t)((rest & 7) == 5 ? 4 : rest >> 3);
}

/* Scales a value to `width` bits, 6 or 8 (C.2.13, C.2.17). Its lowest bit mirrors it; the others are spread out by a
 * pattern that, as a multiplication, is a fraction of 64. */
static uint8_t widen_value(value_range range, uint32_t digit, uint32_t low, uint32_t width) {
    typedef struct {
        uint8_t step;
        uint16_t spread;
    } scaling;
    static const scaling COLORS[2][6] = {
        {{204, 0}, {93, 0x116 * 64}, {44, 0x85 * 64}, {22, 0x41 * 64}, {11, 0x20 * 64 + 16}, {5, 0x10 * 64 + 4}},
        {{113, 0}, {54, 0x10c * 64}, {26, 0x82 * 64 + 32}, {13, 0x40 * 64 + 32}, {6, 0x20 * 64 + 8}}};
    static const scaling WEIGHTS[2][3] = {{{50, 0}, {23, 0x45 * 64}, {11, 0x21 * 64}}, {{28, 0}, {13, 0x42 * 64}}};
    if (range.base == 1)
        return (uint8_t)format_widen(low, range.bits, width);
    if (range.bits == 0)
        return (uint8_t)((digit * 63 + range.base / 2) / (range.base - 1));
    scaling scale = width == 8 ? COLORS[range.base == 5][range.bits - 1] : WEIGHTS[range.base == 5][range.bits - 1];
    uint32_t mirror = low & 1 ? (2u << width) - 1 : 0;
    uint32_t scaled = (digit * scale.step + (low >> 1) * scale.spread / 64) ^ mirror;
    return (uint8_t)((mirror & 1u << (width - 1)) | scaled >> 2);
}

/* Five trits or three quints share some bits, which are dealt out between the values' own. */
static void decode_sequence(format_bits bits, value_range range, uint32_t count, uint32_t width, uint8_t *values) {
    static const uint8_t SHARED_BITS[3][5] = {{0}, {2, 2, 1, 2, 1}, {3, 2, 2}};
    const uint8_t *shared_bits = SHARED_BITS[range.base / 2];
    uint32_t group = range.base == 5 ? 3 : 5;
    bits &= ((format_bits)1 << sequence_bits(range, count)) - 1;
    for (uint32_t first = 0; first < count; first += group) {
        uint32_t lows[5], packed = 0, filled = 0;
        for (uint32_t i = 0; i < group; i++) {
            lows[i] = format_take_bits(&bits, range.bits);
            packed |= format_take_bits(&bits, shared_bits[i]) << filled;
            filled += shared_bits[i];
        }
        uint8_t digits[5] = {0};
        if (range.base == 3)
            unpack_trits(packed, digits);
        if (range.base == 5)
            unpack_quints(packed, digits);
        for (uint32_t i = 0; i < group && first + i < count; i++)
            values[first + i] = widen_value(range, digits[i], lows[i], width);
    }
}

/* Weights */

typedef struct {
    uint32_t width, height, planes;
    value_range range;
    uint32_t size_bits;
    /* With room after them for the neighbours that an edge reads and gives no weight. */
    uint8_t weights[MAX_WEIGHTS + 2 * (FORMAT_MAX_BLOCK_SIZE + 1)];
} weight_grid;

/* Table C.2.8. A size of zero is a reserved mode. */
static format_block grid_size(uint32_t mode) {
    uint32_t a = mode >> 5 & 3, b = mode >> 7 & 3;
    if (mode & 3) {
        const format_block sizes[4] = {{b + 4, a + 2},
                                       {b + 8, a + 2},
                                       {a + 2, b + 8},
                                       b & 2 ? (format_block){b, a + 2} : (format_block){a + 2, b + 6}};
        return sizes[mode >> 2 & 3];
    }
    static const format_block FIXED[4] = {{6, 10}, {10, 6}};
    const format_block sizes[4] = {{12, a + 2}, {a + 2, 12}, {a + 6, (mode >> 9) + 6}, FIXED[a]};
    return mode & 15 ? sizes[b] : (format_block){0};
}

static format_bits reverse_bits(format_bits bits) {
    const format_bits EACH_BYTE = ~(format_bits)0 / 255;
    bits = (bits >> 1 & EACH_BYTE * 0x55) | (bits & EACH_BYTE * 0x55) << 1;
    bits = (bits >> 2 & EACH_BYTE * 0x33) | (bits & EACH_BYTE * 0x33) << 2;
    bits = (bits >> 4 & EACH_BYTE * 0x0f) | (bits & EACH_BYTE * 0x0f) << 4;
    return (format_bits)__builtin_bswap64((uint64_t)bits) << 64 | __builtin_bswap64((uint64_t)(bits >> 64));
}

static bool read_grid(format_bits bits, format_block block, weight_grid *grid) {
    uint32_t mode = field(bits, 0, 11);
    format_block size = grid_size(mode);
    if (!size.width || size.width > block.width || size.height > block.height)
        return false;
    uint32_t flags = (mode & 0x183) == 0x100 ? 0 : mode >> 9; /* one layout needs these two bits for its size */
    uint32_t precision = (mode & 3 ? mode & 3 : mode >> 2 & 3) << 1 | (mode >> 4 & 1);
    *grid = (weight_grid){size.width, size.height, 1 + flags / 2, RANGES[precision - 2 + 6 * (flags & 1)]};
    uint32_t count = grid->width * grid->height * grid->planes;
    grid->size_bits = sequence_bits(grid->range, count);
    if (count > MAX_WEIGHTS || grid->size_bits < MIN_WEIGHT_BITS || grid->size_bits > MAX_WEIGHT_BITS)
        return false;
    decode_sequence(reverse_bits(bits), grid->range, count, 6, grid->weights);
    for (uint32_t i = 0; i < count; i++)
        grid->weights[i] += grid->weights[i] > 32;
    return true;
}

/* C.2.18: where each texel along one side falls in the grid, in sixteenths. */
static void stretch_grid(uint32_t block_size, uint32_t grid_size, uint32_t *positions) {
    uint32_t step = (1024 + block_size / 2) / (block_size - 1);
    for (uint32_t i = 0; i < block_size; i++)
        positions[i] = (step * i * (grid_size - 1) + 32) >> 6;
}

static uint32_t weight_at(const weight_grid *grid, uint32_t plane, uint32_t s, uint32_t t) {
    size_t right = grid->planes, down = right * grid->width;
    const uint8_t *corner = grid->weights + t / 16 * down + s / 16 * right + plane;
    s %= 16;
    t %= 16;
    uint32_t both = (s * t + 8) >> 4;
    return (corner[0] * (16 - s - t + both) + corner[right] * (s - both) + corner[down] * (t - both) +
            corner[down + right] * both + 8) >>
           4;
}

/* End points (C.2.14) */

typedef struct {
    uint32_t count, seed;
    uint32_t second_plane_channel; /* or NO_CHANNEL */
    int ends[MAX_PARTITIONS][2][4];
} partitioning;

static uint32_t value_count(uint32_t end_mode) {
    return end_mode / 4 * 2 + 2;
}

/* Each pair is a base, and a signed offset that also carries the base's top bit. Gives the sum of the colour offsets.
 */
static int apply_offsets(int *values, uint32_t count) {
    int sum = 0;
    for (uint32_t i = 0; i < count; i += 2) {
        int offset = format_sign_extend(values[i + 1] >> 1 & 63, 6);
        values[i] = values[i] >> 1 | (values[i + 1] & 0x80);
        values[i + 1] = values[i] + offset;
        sum += i < 6 ? offset : 0;
    }
    return sum;
}

static void set_color(int *end, int red, int green, int blue, int alpha) {
    const int rgba[4] = {red, green, blue, alpha};
    for (uint32_t c = 0; c < 4; c++)
        end[c] = UTIL_CLAMP(rgba[c], 0, UINT8_MAX);
}

/* End points stored in descending order have red and green pulled toward blue, for precision near grey. */
static void set_color_ends(const int v[8], bool is_descending, int ends[2][4]) {
    for (uint32_t i = 0; i < 2; i++) {
        if (is_descending)
            set_color(ends[1 - i], (v[i] + v[4 + i]) >> 1, (v[2 + i] + v[4 + i]) >> 1, v[4 + i], v[6 + i]);
        else
            set_color(ends[i], v[i], v[2 + i], v[4 + i], v[6 + i]);
    }
}

static void decode_ends(uint32_t mode, const uint8_t *values, int ends[2][4]) {
    enum {
        GREY,
        GREY_RISING,
        GREY_ALPHA = 4,
        GREY_ALPHA_OFFSET,
        SCALED,
        RGB = 8,
        RGB_OFFSET,
        SCALED_ALPHA,
        RGBA = 12,
        RGBA_OFFSET
    };
    int v[8];
    for (uint32_t i = 0; i < 8; i++)
        v[i] = i < value_count(mode) ? values[i] : UINT8_MAX;
    if (mode == GREY_RISING) {
        v[0] = v[0] >> 2 | (v[1] & 0xc0);
        v[1] = v[0] + (v[1] & 0x3f);
    }
    if (mode == GREY_ALPHA_OFFSET)
        apply_offsets(v, value_count(mode));

    switch (mode) {
    case GREY:
    case GREY_RISING:
    case GREY_ALPHA:
    case GREY_ALPHA_OFFSET:
        for (uint32_t i = 0; i < 2; i++)
            set_color(ends[i], v[i], v[i], v[i], v[2 + i]);
        break;
    case SCALED:
    case SCALED_ALPHA:
        set_color(ends[0], v[0] * v[3] >> 8, v[1] * v[3] >> 8, v[2] * v[3] >> 8, v[4]);
        set_color(ends[1], v[0], v[1], v[2], v[5]);
        break;
    case RGB:
    case RGBA:
        set_color_ends(v, v[1] + v[3] + v[5] < v[0] + v[2] + v[4], ends);
        break;
    case RGB_OFFSET:
    case RGBA_OFFSET:
        set_color_ends(v, apply_offsets(v, value_count(mode)) < 0, ends);
        break;
    default: /* high dynamic range */
        for (uint32_t i = 0; i < 2; i++)
            set_color(ends[i], ERROR_COLOR[0], ERROR_COLOR[1], ERROR_COLOR[2], ERROR_COLOR[ALPHA]);
    }
}

/* C.2.11. What does not fit in the header lies just below `*top`, which moves down past it. */
static void read_end_modes(format_bits bits, uint32_t count, uint32_t *top, uint32_t modes[MAX_PARTITIONS]) {
    uint32_t lower_class = field(bits, 23, 2);
    if (count == 1 || lower_class == 0) {
        for (uint32_t i = 0; i < count; i++)
            modes[i] = field(bits, count == 1 ? 13 : 25, 4);
        return;
    }
    uint32_t extra_bits = 3 * count - 4;
    *top -= extra_bits;
    uint32_t packed = field(bits, 25, 4) | field(bits, *top, extra_bits) << 4;
    for (uint32_t i = 0; i < count; i++)
        modes[i] = (lower_class - 1 + (packed >> i & 1)) * 4 + (packed >> (count + 2 * i) & 3);
}

static bool read_partitions(format_bits bits, const weight_grid *grid, partitioning *p) {
    *p = (partitioning){field(bits, 11, 2) + 1, field(bits, 13, 10), NO_CHANNEL};
    uint32_t bottom = p->count == 1 ? 17 : 29, top = BLOCK_BITS - grid->size_bits;
    uint32_t modes[MAX_PARTITIONS] = {0}, total = 0;
    read_end_modes(bits, p->count, &top, modes);
    if (grid->planes == 2) {
        top -= 2;
        p->second_plane_channel = field(bits, top, 2);
    }
    for (uint32_t i = 0; i < p->count; i++)
        total += value_count(modes[i]);

    /* The values have the widest range that fits in what is left. */
    uint32_t range = UTIL_COUNT(RANGES) - 1;
    while (range >= SMALLEST_COLOR_RANGE && bottom + sequence_bits(RANGES[range], total) > top)
        range--;
    if (range < SMALLEST_COLOR_RANGE || total > MAX_COLOR_VALUES || (grid->planes == 2 && p->count == MAX_PARTITIONS))
        return false;
    uint8_t values[MAX_COLOR_VALUES] = {0};
    decode_sequence(bits >> bottom, RANGES[range], total, 8, values);
    for (uint32_t i = 0, first = 0; i < p->count; first += value_count(modes[i++]))
        decode_ends(modes[i], values + first, p->ends[i]);
    return true;
}

/* Partitions (C.2.21): each has a sawtooth across the block, and a texel belongs to the highest. */

typedef struct {
    uint32_t slope[2], phase;
} sawtooth;

static uint32_t scramble(uint32_t value) {
    value ^= value >> 15;
    value *= 0xeede0891;
    value ^= value >> 5;
    value *= 0x10001;
    value ^= value >> 7;
    value ^= value >> 3;
    value ^= value << 6;
    return value ^ value >> 17;
}

static void make_sawteeth(const partitioning *p, format_block block, sawtooth teeth[MAX_PARTITIONS]) {
    uint32_t random = scramble(p->seed + (p->count - 1) * 1024);
    const uint32_t shifts[2] = {p->count == 3 ? 6 : 5, p->seed & 2 ? 4 : 5};
    uint32_t stride = block.width * block.height < 31 ? 2 : 1;
    for (uint32_t i = 0; i < p->count; i++) {
        teeth[i].phase = random >> (14 - 4 * i);
        for (uint32_t axis = 0; axis < 2; axis++) {
            uint32_t root = random >> (8 * i + 4 * axis) & 15;
            teeth[i].slope[axis] = stride * (root * root >> shifts[axis ^ (p->seed & 1)]);
        }
    }
}

static uint32_t partition_at(const sawtooth *teeth, uint32_t count, uint32_t x, uint32_t y) {
    uint32_t best = 0, best_height = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t height = (teeth[i].slope[0] * x + teeth[i].slope[1] * y + teeth[i].phase) & 63;
        best = height > best_height ? i : best;
        best_height = UTIL_MAX(height, best_height);
    }
    return best;
}

/* Blocks */

/* C.2.19: end points are mixed at 16 bits. */
static uint8_t mix_ends(int first, int second, int weight, bool is_srgb) {
    int mixed = first * (64 - weight) + second * weight;
    return (uint8_t)(((is_srgb ? mixed * 256 + 128 * 64 : mixed * 257) + 32) >> 14);
}

static void fill_texels(const format_layout *layout, const weight_grid *grid, const partitioning *p, uint8_t *texels) {
    format_block block = format_block_of(layout);
    uint32_t columns[FORMAT_MAX_BLOCK_SIZE], rows[FORMAT_MAX_BLOCK_SIZE];
    stretch_grid(block.width, grid->width, columns);
    stretch_grid(block.height, grid->height, rows);
    sawtooth teeth[MAX_PARTITIONS];
    make_sawteeth(p, block, teeth);
    for (uint32_t y = 0; y < block.height; y++) {
        for (uint32_t x = 0; x < block.width; x++, texels += 4) {
            const int(*ends)[4] = p->ends[partition_at(teeth, p->count, x, y)];
            uint32_t weights[2] = {0};
            for (uint32_t plane = 0; plane < grid->planes; plane++)
                weights[plane] = weight_at(grid, plane, columns[x], rows[y]);
            for (uint32_t c = 0; c < 4; c++)
                texels[c] = mix_ends(ends[0][c], ends[1][c], (int)weights[c == p->second_plane_channel],
                                     layout->encoding == FORMAT_SRGB && c != ALPHA);
        }
    }
}

/* C.2.23: a block of one colour. The extent that it also states must be sensible, or absent. */
static bool is_constant_block(format_bits bits) {
    enum { LOW_RANGE_HEADER = 0xdfc, COORD_BITS = 13, NO_COORD = (1 << COORD_BITS) - 1 };
    if (format_take_bits(&bits, 12) != LOW_RANGE_HEADER)
        return false;
    bool is_absent = true, is_ordered = true;
    for (uint32_t axis = 0; axis < 2; axis++) {
        uint32_t low = format_take_bits(&bits, COORD_BITS), high = format_take_bits(&bits, COORD_BITS);
        is_absent &= low == NO_COORD && high == NO_COORD;
        is_ordered &= low < high;
    }
    return is_absent || is_ordered;
}

void format_decode_astc(const format_layout *layout, const uint8_t *block, uint8_t *texels) {
    format_bits bits = format_load_bits(block);
    format_block size = format_block_of(layout);
    weight_grid grid;
    partitioning p;
    if (read_grid(bits, size, &grid) && read_partitions(bits, &grid, &p)) {
        fill_texels(layout, &grid, &p, texels);
        return;
    }
    const uint8_t constant[4] = {block[9], block[11], block[13], block[15]};
    const uint8_t *color = is_constant_block(bits) ? constant : ERROR_COLOR;
    for (size_t i = 0; i < (size_t)size.width * size.height; i++)
        memcpy(texels + 4 * i, color, 4);
}
