#include "engine/transfer_rows.h"

#include "format/compression.h"
#include "raster/raster.h"
#include "util/simd_bytes.h"

enum {
    BAND_TEXELS = 32768,
    MAX_TEXEL_BYTES = 16,
    MAX_SOURCE_BYTES = 2 * MAX_TEXEL_BYTES,
    SHUFFLE_BYTES = 16,
    STAGED_BLOCKS = 16, /* decoded or encoded at a time */
    STAGED_ROW_BYTES = STAGED_BLOCKS * FORMAT_MAX_BLOCK_SIZE * FORMAT_MAX_DECODED_BYTES,
};

engine_bands engine_cut_into_bands(uint32_t width, uint32_t height, uint32_t slices, uint32_t row_multiple) {
    uint32_t band_height = (uint32_t)util_align_up(util_div_up(BAND_TEXELS, width), row_multiple);
    return (engine_bands){width, height, slices, band_height, (uint32_t)util_div_up(height, band_height)};
}

engine_band engine_band_of_job(const engine_bands *bands, uint32_t index) {
    uint32_t first_row = index % bands->bands_per_slice * bands->band_height;
    uint32_t end_row = UTIL_MIN(first_row + bands->band_height, bands->height);
    return (engine_band){index / bands->bands_per_slice, first_row, end_row};
}

/* Copying */

/* Rows of one to two pieces, as glyphs and tiles have, take less time than a call to memmove would. */
UTIL_INLINE void copy_short_rows(uint8_t *to, ptrdiff_t to_step, const uint8_t *from, ptrdiff_t from_step,
                                 size_t size_bytes, uint32_t row_count, size_t piece_bytes) {
    size_t last = size_bytes - piece_bytes;
    for (ptrdiff_t row = 0; row < row_count; row++) {
        simd_bytes head, tail;
        memcpy(&head, from + row * from_step, piece_bytes);
        memcpy(&tail, from + row * from_step + last, piece_bytes);
        memcpy(to + row * to_step, &head, piece_bytes);
        memcpy(to + row * to_step + last, &tail, piece_bytes);
    }
}

void engine_copy_rows(uint8_t *to, ptrdiff_t to_step, const uint8_t *from, ptrdiff_t from_step, size_t size_bytes,
                      uint32_t row_count) {
    if (to_step == (ptrdiff_t)size_bytes && from_step == to_step)
        memmove(to, from, size_bytes * row_count);
    else if (size_bytes >= 16 && size_bytes <= 32)
        copy_short_rows(to, to_step, from, from_step, size_bytes, row_count, 16);
    else if (size_bytes >= 8 && size_bytes <= 16)
        copy_short_rows(to, to_step, from, from_step, size_bytes, row_count, 8);
    else
        for (ptrdiff_t row = 0; row < row_count; row++)
            memmove(to + row * to_step, from + row * from_step, size_bytes);
}

/* Rearranging bytes */

static uint32_t code_of_one(format_encoding encoding, uint32_t bits) {
    switch (encoding) {
    case FORMAT_UNORM:
    case FORMAT_SRGB:
        return UINT32_MAX;
    case FORMAT_SNORM:
        return UINT32_MAX >> (33 - bits);
    case FORMAT_FLOAT:
        return bits == 16 ? 0x3c00 : 0x3f800000;
    default:
        return 1;
    }
}

static uint32_t byte_position(const format_layout *layout, uint32_t channel, uint32_t byte) {
    return (layout->shift[channel] / 8u + byte) ^ (layout->swap_bytes ? layout->swap_bytes - 1u : 0);
}

static bool channel_is_whole_bytes(const format_layout *layout, uint32_t channel) {
    return layout->bits[channel] % 8 == 0 && layout->shift[channel] % 8 == 0;
}

/* Fills in the bytes of one channel of the first texel, if moving bytes gives its value. */
static bool shuffle_channel(const format_layout *to, const format_layout *from, uint32_t channel,
                            engine_byte_shuffle *shuffle) {
    int component = format_stored_component(to, channel);
    uint32_t source = component < 0 ? FORMAT_ONE : from->swizzle[component];
    uint32_t bits = to->bits[channel];
    bool is_constant = source > FORMAT_W;
    if (!channel_is_whole_bytes(to, channel))
        return false;
    if (!is_constant && (from->bits[source] != bits || !channel_is_whole_bytes(from, source)))
        return false;
    if (!is_constant && to->encoding == FORMAT_SRGB && (component == 3) != (format_stored_component(from, source) == 3))
        return false;
    for (uint32_t byte = 0; byte < bits / 8; byte++) {
        uint32_t position = byte_position(to, channel, byte);
        if (!is_constant)
            shuffle->sources[position] = (uint8_t)byte_position(from, source, byte);
        else if (source == FORMAT_ONE)
            shuffle->constants[position] = (uint8_t)(code_of_one(to->encoding, bits) >> 8 * byte);
    }
    return true;
}

static engine_byte_shuffle find_shuffle(const format_layout *to, const format_layout *from) {
    engine_byte_shuffle shuffle = {0};
    memset(shuffle.sources, SIMD_ZERO_BYTE, sizeof shuffle.sources);
    if (to->encoding != from->encoding || !simd_can_look_up_bytes())
        return shuffle;
    for (uint32_t channel = 0; channel < 4; channel++)
        if (to->bits[channel] && !shuffle_channel(to, from, channel, &shuffle))
            return shuffle;
    shuffle.texels = SHUFFLE_BYTES / UTIL_MAX(to->size_bytes, from->size_bytes);
    for (uint32_t byte = to->size_bytes; byte < shuffle.texels * to->size_bytes; byte++) {
        uint8_t previous = shuffle.sources[byte - to->size_bytes];
        shuffle.sources[byte] = previous == SIMD_ZERO_BYTE ? previous : previous + from->size_bytes;
        shuffle.constants[byte] = shuffle.constants[byte - to->size_bytes];
    }
    return shuffle;
}

/* A group is moved as a whole vector, so the last ones, where that would pass the row's end, go byte by byte. */
SIMD_LOOKS_UP_BYTES static void shuffle_row(const engine_conversion *conversion, uint8_t *to, const uint8_t *from,
                                            uint32_t width) {
    const engine_byte_shuffle *shuffle = &conversion->shuffle;
    size_t to_bytes = conversion->key.to.size_bytes, from_bytes = conversion->key.from.size_bytes;
    size_t smaller = UTIL_MIN(to_bytes, from_bytes), group = shuffle->texels;
    simd_bytes sources = *(const simd_bytes *)shuffle->sources;
    simd_bytes constants = *(const simd_bytes *)shuffle->constants;
    size_t fewest = util_div_up(SHUFFLE_BYTES, smaller);
    size_t groups = width >= fewest ? (width - fewest) / group + 1 : 0;
#pragma GCC unroll 4
    for (size_t n = 0; n < groups; n++) {
        *(simd_bytes *)to = simd_look_up_bytes(*(const simd_bytes *)from, sources) | constants;
        to += group * to_bytes;
        from += group * from_bytes;
    }
    for (size_t left = width - groups * group; left; left--, to += to_bytes, from += from_bytes) {
        for (size_t byte = 0; byte < to_bytes; byte++) {
            uint8_t source = shuffle->sources[byte];
            to[byte] = source == SIMD_ZERO_BYTE ? shuffle->constants[byte] : from[source];
        }
    }
}

/* Kernels */

/* Runs on copies, since the kernel touches a whole group. */
static void run_on_short_row(const jit_code *code, kernel_texel_run run, uint32_t from_bytes, uint8_t *to,
                             uint32_t to_bytes, uint32_t width) {
    _Alignas(32) uint8_t from_copy[KERNEL_MAX_SAMPLES][KERNEL_LANES * MAX_SOURCE_BYTES], to_copy[sizeof from_copy[0]];
    for (uint32_t sample = 0; sample < run.samples; sample++)
        memcpy(from_copy[sample], (const uint8_t *)run.from + sample * run.sample_bytes, (size_t)width * from_bytes);
    if (run.samples) {
        run.from = from_copy;
        run.sample_bytes = sizeof from_copy[0];
    }
    memcpy(to_copy, to, (size_t)width * to_bytes);
    run.count = KERNEL_LANES;
    jit_run(code, &run, to_copy);
    memcpy(to, to_copy, (size_t)width * to_bytes);
}

void engine_run_row_kernel(const jit_code *code, kernel_texel_run run, uint32_t from_bytes, uint8_t *to,
                           uint32_t to_bytes, uint32_t width) {
    if (width < KERNEL_LANES) {
        run_on_short_row(code, run, from_bytes, to, to_bytes, width);
        return;
    }
    run.count = width - width % KERNEL_LANES;
    jit_run(code, &run, to);
    if (run.count == width)
        return;
    /* The last group overlaps the one before. */
    run.first = width - KERNEL_LANES;
    run.count = KERNEL_LANES;
    run.from = (const uint8_t *)run.from + (size_t)run.first * from_bytes;
    jit_run(code, &run, to + (size_t)run.first * to_bytes);
}

/* Conversions */

static format_layout plain_layout(const format_layout *layout) {
    return layout->compression ? format_decoded_layout(layout) : *layout;
}

/* Whole blocks are copied as if each were a texel. */
static void treat_blocks_as_texels(engine_conversion *conversion, uint32_t *width, uint32_t *height) {
    format_block block = format_block_of(&conversion->to.layout);
    *width = (uint32_t)util_div_up(*width, block.width);
    *height = (uint32_t)util_div_up(*height, block.height);
    conversion->to.layout = format_array_layout(FORMAT_UINT, 32, conversion->to.layout.size_bytes / 4);
    conversion->from.layout = conversion->to.layout;
}

bool engine_prepare_conversion(engine_conversion *conversion, uint32_t width, uint32_t height, uint32_t slices,
                               kernel **k) {
    const format_layout *to = &conversion->to.layout, *from = &conversion->from.layout;
    if (to->compression && to->compression == from->compression)
        treat_blocks_as_texels(conversion, &width, &height);
    uint32_t block_height = format_block_of(to->compression ? to : from).height;
    conversion->bands = engine_cut_into_bands(width, height, slices, block_height);
    if (conversion->overlaps)
        conversion->bands = engine_one_band(width, height, slices);
    conversion->planes = UTIL_MAX(conversion->planes, 1);

    bool is_in_range = from->encoding == FORMAT_UNORM || from->encoding == FORMAT_SRGB || format_is_integer(from);
    kernel_conversion_key *key = &conversion->key;
    *key = (kernel_conversion_key){plain_layout(to),
                                   plain_layout(from),
                                   UTIL_MAX(conversion->averaged_samples, 1),
                                   conversion->averages_pairs,
                                   conversion->clamp && !is_in_range,
                                   conversion->keep_other_bits};
    *k = NULL;
    if (key->samples == 1 && !key->pairs && !key->clamp && !key->keep_other_bits) {
        if (format_equal(&key->to, &key->from))
            return true;
        conversion->shuffle = find_shuffle(&key->to, &key->from);
        if (conversion->shuffle.texels)
            return true;
    }
    *k = kernel_get_conversion(key);
    conversion->code = *k ? kernel_code(*k) : NULL;
    return *k != NULL;
}

uint64_t engine_conversion_cost_ns(const engine_conversion *conversion) {
    enum { BYTES_PER_NS = 16, DECODE_NS = 3, ENCODE_NS = 20 };
    const kernel_conversion_key *key = &conversion->key;
    uint64_t texels = engine_band_texels(&conversion->bands) * conversion->planes;
    uint64_t cost_ns = texels * (key->to.size_bytes + kernel_source_bytes(key) * key->samples) / BYTES_PER_NS;
    if (conversion->from.layout.compression)
        cost_ns += texels * DECODE_NS;
    if (conversion->to.layout.compression)
        cost_ns += texels * ENCODE_NS;
    return cost_ns;
}

static void convert_row(const engine_conversion *conversion, uint8_t *to, const uint8_t *from, uint32_t width) {
    const kernel_conversion_key *key = &conversion->key;
    if (conversion->code) {
        kernel_texel_run run = {from, conversion->from.sample_bytes, key->samples};
        engine_run_row_kernel(conversion->code, run, kernel_source_bytes(key), to, key->to.size_bytes, width);
    } else if (conversion->shuffle.texels) {
        shuffle_row(conversion, to, from, width);
    } else {
        memmove(to, from, (size_t)width * key->to.size_bytes);
    }
}

/* A few blocks side by side, and the part of them that lies inside the box. */
typedef struct {
    uint32_t x, y, slice;
    uint32_t width, height;
    format_block block;
} block_run;

static uint8_t *first_block(const engine_rows *rows, block_run run) {
    uint8_t *row = engine_row_at(rows, run.y / run.block.height, run.slice, 0);
    return row + (size_t)(run.x / run.block.width) * rows->layout.size_bytes;
}

static uint8_t *first_texel(const engine_rows *rows, block_run run, uint32_t row) {
    return engine_row_at(rows, run.y + row, run.slice, 0) + (size_t)run.x * rows->layout.size_bytes;
}

static void decode_blocks(const engine_conversion *conversion, block_run run) {
    const engine_rows *from = &conversion->from;
    size_t texel_bytes = conversion->key.from.size_bytes;
    uint8_t staged[FORMAT_MAX_BLOCK_SIZE][STAGED_ROW_BYTES];
    const uint8_t *block = first_block(from, run);
    for (uint32_t x = 0; x < run.width; x += run.block.width, block += from->layout.size_bytes)
        format_decode_block(&from->layout, block, (uint8_t *)staged + x * texel_bytes, STAGED_ROW_BYTES);
    for (uint32_t row = 0; row < run.height; row++)
        convert_row(conversion, first_texel(&conversion->to, run, row), staged[row], run.width);
}

/* What a block has beyond the box repeats the box's edge, so that it does not disturb the end points. */
static void encode_blocks(const engine_conversion *conversion, block_run run) {
    const engine_rows *to = &conversion->to;
    size_t texel_bytes = conversion->key.to.size_bytes;
    uint8_t staged[FORMAT_MAX_BLOCK_SIZE][STAGED_ROW_BYTES];
    for (uint32_t row = 0; row < run.block.height; row++) {
        const uint8_t *texels = first_texel(&conversion->from, run, UTIL_MIN(row, run.height - 1));
        convert_row(conversion, staged[row], texels, run.width);
        for (uint32_t x = run.width; x % run.block.width; x++)
            memcpy(staged[row] + x * texel_bytes, staged[row] + (x - 1) * texel_bytes, texel_bytes);
    }
    uint8_t *block = first_block(to, run);
    for (uint32_t x = 0; x < run.width; x += run.block.width, block += to->layout.size_bytes)
        format_encode_block(&to->layout, block, (uint8_t *)staged + x * texel_bytes, STAGED_ROW_BYTES);
}

static void convert_band_of_blocks(const engine_conversion *conversion, engine_band band) {
    bool encodes = conversion->to.layout.compression;
    format_block block = format_block_of(encodes ? &conversion->to.layout : &conversion->from.layout);
    uint32_t width = conversion->bands.width, run_width = STAGED_BLOCKS * block.width;
    for (uint32_t y = band.first_row; y < band.end_row; y += block.height) {
        for (uint32_t x = 0; x < width; x += run_width) {
            block_run run = {
                x, y, band.slice, UTIL_MIN(width - x, run_width), UTIL_MIN(band.end_row - y, block.height), block};
            if (encodes)
                encode_blocks(conversion, run);
            else
                decode_blocks(conversion, run);
        }
    }
}

/* Cleared and compressed tiles */

typedef uint8_t tile_row[RASTER_TILE_SIZE * MAX_TEXEL_BYTES];

/* For texels whose samples are all the one at `from`. */
static void convert_agreeing(const engine_conversion *conversion, uint8_t *to, const uint8_t *from, uint32_t width) {
    const kernel_conversion_key *key = &conversion->key;
    bool averages_exactly = format_is_unorm8(&key->from) && format_equal(&key->to, &key->from);
    if (averages_exactly && !key->keep_other_bits) {
        memcpy(to, from, (size_t)width * key->to.size_bytes);
    } else if (conversion->code) {
        kernel_texel_run run = {from, 0, key->samples};
        engine_run_row_kernel(conversion->code, run, key->from.size_bytes, to, key->to.size_bytes, width);
    } else {
        convert_row(conversion, to, from, width);
    }
}

/* What a row of a cleared tile converts to. */
static void convert_clear_value(const engine_conversion *conversion, tile_row converted) {
    convert_agreeing(conversion, converted, (const uint8_t *)conversion->from_level->clear_words, 1);
    size_t row_bytes = (size_t)RASTER_TILE_SIZE * conversion->key.to.size_bytes;
    for (size_t filled = conversion->key.to.size_bytes; filled < row_bytes; filled *= 2)
        memcpy(converted + filled, converted, filled);
}

typedef enum { ROW_STORED, ROW_AGREES, ROW_CLEAR } row_kind;

static row_kind kind_of_row(raster_tile_state state, uint32_t y) {
    if (state.is_clear)
        return ROW_CLEAR;
    return state.agreeing_rows >> y % RASTER_TILE_SIZE / 2 & 1 ? ROW_AGREES : ROW_STORED;
}

typedef struct {
    uint32_t row, slice, plane;
} row_place;

static void convert_row_by_tiles(const engine_conversion *conversion, uint8_t *to, row_place place,
                                 const tile_row cleared) {
    const engine_level *level = conversion->from_level;
    engine_box corner = conversion->from_corner;
    uint32_t y = conversion->from.row_bytes < 0 ? corner.y - place.row : corner.y + place.row;
    const raster_tile_state *states = engine_tile_row(level, corner.slice + place.slice, y / RASTER_TILE_SIZE);
    const uint8_t *first_sample = engine_row_at(&conversion->from, place.row, place.slice, 0);

    for (uint32_t x = corner.x, end = x + conversion->bands.width; x < end;) {
        uint32_t column = x / RASTER_TILE_SIZE;
        row_kind kind = kind_of_row(states[column++], y);
        while (kind != ROW_CLEAR && column * RASTER_TILE_SIZE < end && kind_of_row(states[column], y) == kind)
            column++;
        uint32_t width = UTIL_MIN(column * RASTER_TILE_SIZE, end) - x;
        if (kind == ROW_CLEAR)
            memcpy(to, cleared, (size_t)width * conversion->key.to.size_bytes);
        else if (kind == ROW_AGREES)
            convert_agreeing(conversion, to, first_sample, width);
        else
            convert_row(conversion, to, first_sample + place.plane * conversion->from.sample_bytes, width);
        x += width;
        to += (size_t)width * conversion->key.to.size_bytes;
        first_sample += (size_t)width * conversion->key.from.size_bytes;
    }
}

static bool is_plain_copy(const engine_conversion *conversion) {
    return !conversion->code && !conversion->shuffle.texels && !conversion->from_level && conversion->planes == 1;
}

static void copy_band(const engine_conversion *conversion, engine_band band) {
    uint8_t *to = engine_row_at(&conversion->to, band.first_row, band.slice, 0);
    const uint8_t *from = engine_row_at(&conversion->from, band.first_row, band.slice, 0);
    size_t size_bytes = (size_t)conversion->bands.width * conversion->key.to.size_bytes;
    engine_copy_rows(to, conversion->to.row_bytes, from, conversion->from.row_bytes, size_bytes,
                     band.end_row - band.first_row);
}

/* Reading a page that was never written commits nothing. */
static void convert_row_sparingly(const engine_conversion *conversion, uint8_t *to, const uint8_t *from) {
    enum { STAGED_BYTES = 4096 };
    static const uint8_t zeros[STAGED_BYTES];
    uint8_t staged[STAGED_BYTES];
    size_t to_bytes = conversion->key.to.size_bytes;
    uint32_t step = STAGED_BYTES / to_bytes;
    for (size_t x = 0; x < conversion->bands.width; x += step) {
        uint32_t width = UTIL_MIN(step, conversion->bands.width - x);
        size_t size = width * to_bytes;
        convert_row(conversion, staged, from + x * conversion->key.from.size_bytes, width);
        if (memcmp(staged, zeros, size) != 0 || memcmp(to + x * to_bytes, zeros, size) != 0)
            memcpy(to + x * to_bytes, staged, size);
    }
}

bool engine_conversion_job(engine_worker *worker, void *data, uint32_t index) {
    const engine_conversion *conversion = data;
    engine_band band = engine_band_of_job(&conversion->bands, index);
    if (conversion->to.layout.compression || conversion->from.layout.compression) {
        convert_band_of_blocks(conversion, band);
        return true;
    }
    if (is_plain_copy(conversion) && !conversion->spares_pages) {
        copy_band(conversion, band);
        return true;
    }
    tile_row cleared;
    if (conversion->from_level)
        convert_clear_value(conversion, cleared);
    for (uint32_t plane = 0; plane < conversion->planes; plane++) {
        for (uint32_t row = band.first_row; row < band.end_row; row++) {
            uint8_t *to = engine_row_at(&conversion->to, row, band.slice, plane);
            row_place from = {row, band.slice, conversion->replicates ? 0 : plane};
            if (conversion->from_level)
                convert_row_by_tiles(conversion, to, from, cleared);
            else if (conversion->spares_pages)
                convert_row_sparingly(conversion, to, engine_row_at(&conversion->from, row, band.slice, from.plane));
            else
                convert_row(conversion, to, engine_row_at(&conversion->from, row, band.slice, from.plane),
                            conversion->bands.width);
        }
    }
    return true;
}
