/* One texel of a compressed block, with the very bits that format/compression.h decodes it to. S3TC and RGTC take a few
 * vector instructions. The other schemes have many modes each, so those call the decoder, through a cache of blocks. */
#include "kernel/texture_stages.h"

#include "format/compression.h"
#include "jit/jit.h"
#include "util/thread_memory.h"

/* S3TC and RGTC. Both end points are held as the halves of a word, and mixed by a dot product. */

static ir_value in_both_halves(ir_builder *b, uint32_t value) {
    return ir_u32(b, value * 0x00010001);
}

/* Digit `index` of a table of hexadecimal ones. */
static ir_value look_up_digit(ir_builder *b, ir_value table, ir_value index) {
    ir_value shifted = ir_ushr(b, table, ir_shl(b, index, ir_u32(b, 2)));
    return ir_iand(b, shifted, ir_u32(b, 15));
}

/* The weights of the two end points, of which the second has `share` of `total`. */
static ir_value pair_weights(ir_builder *b, ir_value share, ir_value total) {
    ir_value rest = ir_isub(b, total, share);
    return ir_ior(b, rest, ir_shl(b, share, ir_u32(b, 16)));
}

/* Dividing by `total` is multiplying by this, closely enough for sums so small. */
static uint32_t q15_reciprocal(uint32_t total) {
    return ((1 << 15) + total - 1) / total;
}

static ir_value decode_color(ir_builder *b, format_compression compression, const ir_value half[2], ir_value texel) {
    enum { SIXTHS = 6, WIDENS_5_BITS = 33 << 3, WIDENS_6_BITS = 65 << 7 };
    ir_value ends = half[0];
    ir_value index = ir_ushr(b, half[1], ir_iadd(b, texel, texel));
    index = ir_iand(b, index, ir_u32(b, 3));
    ir_value has_four = ir_bool(b, true), zero = ir_u32(b, 0);
    if (compression == FORMAT_COMPRESSION_DXT1 || compression == FORMAT_COMPRESSION_DXT1_ALPHA) {
        ir_value first = kernel_emit_unsigned_field(b, ends, 0, 16);
        has_four = ir_sgt(b, first, kernel_emit_unsigned_field(b, ends, 16, 16));
    }
    ir_value of_four = ir_u32(b, 0x4260);
    ir_value share = look_up_digit(b, ir_select(b, has_four, of_four, ir_u32(b, 0x0360)), index);
    ir_value weights = pair_weights(b, share, ir_u32(b, SIXTHS));

    ir_value fields[3] = {ir_iand(b, ends, in_both_halves(b, 0xf800))};
    fields[1] = ir_iand(b, ends, in_both_halves(b, 0x07e0));
    fields[2] = ir_shl_16x2(b, ends, ir_u32(b, 11));
    ir_value color = ir_u32(b, compression == FORMAT_COMPRESSION_DXT1_ALPHA ? 0xff000000 : 0);
    for (uint32_t c = 0; c < 3; c++) {
        ir_value bytes = ir_umul_high_16x2(b, fields[c], in_both_halves(b, c == 1 ? WIDENS_6_BITS : WIDENS_5_BITS));
        ir_value sum = ir_dot_16x2(b, bytes, weights);
        ir_value mixed = ir_mul_q15_16x2(b, sum, ir_u32(b, q15_reciprocal(SIXTHS)));
        color = ir_ior(b, color, ir_shl(b, mixed, ir_u32(b, 8 * c)));
    }
    ir_value is_color = ir_ior(b, has_four, ir_ine(b, index, ir_u32(b, 3)));
    return ir_select(b, is_color, color, zero);
}

/* A byte. */
static ir_value decode_channel(ir_builder *b, bool is_signed, const ir_value half[2], ir_value texel) {
    ir_value (*field)(ir_builder *, ir_value, uint32_t, uint32_t) =
        is_signed ? kernel_emit_signed_field : kernel_emit_unsigned_field;
    ir_value first = field(b, half[0], 0, 8), second = field(b, half[0], 8, 8);
    ir_value has_eight = ir_sgt(b, first, second);
    ir_value lowest = ir_i32(b, is_signed ? -INT8_MAX : 0), highest = ir_i32(b, is_signed ? INT8_MAX : UINT8_MAX);
    if (is_signed) {
        first = kernel_emit_unsigned_field(b, ir_smax(b, first, lowest), 0, 16);
        second = ir_smax(b, second, lowest);
    }
    ir_value ends = ir_ior(b, first, ir_shl(b, second, ir_u32(b, 16)));

    ir_value lower_rows = ir_ushr(b, half[0], ir_u32(b, 16));
    lower_rows = ir_ior(b, lower_rows, ir_shl(b, half[1], ir_u32(b, 16)));
    ir_value upper_rows = ir_ushr(b, half[1], ir_u32(b, 8));
    ir_value indices = ir_select(b, ir_sgt(b, texel, ir_u32(b, 7)), upper_rows, lower_rows);
    ir_value within = ir_iand(b, texel, ir_u32(b, 7));
    ir_value index = ir_ushr(b, indices, ir_imul(b, within, ir_u32(b, 3)));
    index = ir_iand(b, index, ir_u32(b, 7));

    const ir_value shares[2] = {ir_u32(b, 0x65432170), ir_u32(b, 0x432150)}, totals[2] = {ir_u32(b, 7), ir_u32(b, 5)};
    const ir_value reciprocals[2] = {ir_u32(b, q15_reciprocal(7)), ir_u32(b, q15_reciprocal(5))};
    ir_value share = look_up_digit(b, ir_select(b, has_eight, shares[0], shares[1]), index);
    ir_value sum = ir_dot_16x2(b, ends, pair_weights(b, share, ir_select(b, has_eight, totals[0], totals[1])));
    ir_value mixed = ir_mul_q15_16x2(b, sum, ir_select(b, has_eight, reciprocals[0], reciprocals[1]));
    ir_value extreme = ir_select(b, ir_ieq(b, index, ir_u32(b, 6)), lowest, highest);
    ir_value is_mixed = ir_ior(b, has_eight, ir_slt(b, index, ir_u32(b, 6)));
    return kernel_emit_unsigned_field(b, ir_select(b, is_mixed, mixed, extreme), 0, 8);
}

static ir_value decode_plain_alpha(ir_builder *b, const ir_value half[2], ir_value texel) {
    ir_value digits = ir_select(b, ir_sgt(b, texel, ir_u32(b, 7)), half[1], half[0]);
    ir_value digit = look_up_digit(b, digits, texel); /* shift counts wrap */
    return ir_imul(b, digit, ir_u32(b, 0x11));
}

static ir_value decode_inline(ir_builder *b, const format_layout *blocks, ir_memory block, ir_value texel) {
    ir_value words[4];
    ir_load_vector(b, IR_I32, blocks->size_bytes / 4, block, words);
    bool is_signed = blocks->encoding == FORMAT_SNORM;
    if (blocks->size_bytes == 8)
        return blocks->compression == FORMAT_COMPRESSION_RGTC1 ? decode_channel(b, is_signed, words, texel)
                                                               : decode_color(b, blocks->compression, words, texel);
    ir_value first = blocks->compression == FORMAT_COMPRESSION_DXT3 ? decode_plain_alpha(b, words, texel)
                                                                    : decode_channel(b, is_signed, words, texel);
    if (blocks->compression == FORMAT_COMPRESSION_RGTC2)
        return ir_ior(b, first, ir_shl(b, decode_channel(b, is_signed, words + 2, texel), ir_u32(b, 8)));
    ir_value color = decode_color(b, blocks->compression, words + 2, texel);
    return ir_ior(b, color, ir_shl(b, first, ir_u32(b, 24)));
}

/* The other schemes */

enum {
    MAX_LANES = 32,
    CACHE_INDEX_BITS = 8,
    MAX_BLOCK_BYTES = 16,
    MAX_TEXELS_BYTES = FORMAT_MAX_BLOCK_SIZE * FORMAT_MAX_BLOCK_SIZE * 4
};

typedef struct {
    uint32_t blocks[MAX_LANES][MAX_BLOCK_BYTES / 4];
    uint32_t texels[MAX_LANES];                              /* each lane's place in its block, row by row */
    uint32_t words[FORMAT_MAX_DECODED_BYTES / 4][MAX_LANES]; /* the results */
    uint32_t active_lanes;
} decode_request;

/* Found by its bits and not its address, so it never goes stale. */
typedef struct {
    uint32_t block[MAX_BLOCK_BYTES / 4];
    format_layout layout;
    uint8_t texels[MAX_TEXELS_BYTES + FORMAT_MAX_DECODED_BYTES];
} decoded_block;

static pthread_key_t block_caches;

__attribute__((constructor)) static void create_thread_key(void) {
    pthread_key_create(&block_caches, free);
}

static const decoded_block *find_block(decoded_block *cache, const format_layout *layout, uint32_t texel_bytes,
                                       const uint32_t *block) {
    uint32_t hash = (block[0] + 3 * block[1] + 5 * block[2] + 7 * block[3]) * 0x9e3779b1;
    decoded_block *entry = &cache[hash >> (32 - CACHE_INDEX_BITS)];
    if (memcmp(entry->block, block, sizeof entry->block) != 0 || !format_equal(&entry->layout, layout)) {
        memcpy(entry->block, block, sizeof entry->block);
        entry->layout = *layout;
        format_decode_block(layout, (const uint8_t *)block, entry->texels,
                            (size_t)format_block_of(layout).width * texel_bytes);
    }
    return entry;
}

static void decode_lanes(const format_layout *layout, decode_request *request) {
    decoded_block *cache = util_thread_memory(block_caches, sizeof *cache << CACHE_INDEX_BITS);
    memset(request->words, 0, sizeof request->words);
    if (!cache) {
        jit_note_dropped_run();
        return;
    }
    uint32_t texel_bytes = format_decoded_layout(layout).size_bytes;
    UTIL_FOR_EACH_BIT(lane, request->active_lanes) {
        const decoded_block *decoded = find_block(cache, layout, texel_bytes, request->blocks[lane]);
        const uint8_t *texel = decoded->texels + (size_t)request->texels[lane] * texel_bytes;
        for (size_t i = 0; i < UTIL_COUNT(request->words); i++)
            memcpy(&request->words[i][lane], texel + 4 * i, sizeof(uint32_t));
    }
}

static ir_memory request_row(ir_value request, size_t offset) {
    return (ir_memory){request, IR_NONE, offset,
                       IR_ACCESS_STEPS_WITH_LANE | IR_ACCESS_IN_BOUNDS | IR_ACCESS_EVERY_LANE};
}

static void decode_by_call(const kernel_lookup *lookup, const format_layout *blocks, ir_memory block, ir_value texel,
                           ir_value *words) {
    ir_builder *b = lookup->b;
    ir_value request = ir_scratch(b, sizeof(decode_request)), zero = ir_u32(b, 0), bits[4] = {zero, zero, zero, zero};
    ir_load_vector(b, IR_I32, blocks->size_bytes / 4, block, bits);
    ir_store_vector(b, 4, request_row(request, offsetof(decode_request, blocks)), bits);
    ir_store(b, request_row(request, offsetof(decode_request, texels)), texel);
    ir_value active = ir_ballot(b, ir_bool(b, true));
    ir_store(b, (ir_memory){request, IR_NONE, offsetof(decode_request, active_lanes), IR_ACCESS_EXCLUSIVE}, active);
    ir_value layout = ir_constant_data(b, blocks, sizeof *blocks);
    ir_call(b, ir_address(b, decode_lanes), layout, request, IR_NONE);
    for (uint32_t i = 0; i < kernel_texel_words(&lookup->key->layout); i++)
        words[i] =
            ir_load(b, IR_I32, request_row(request, offsetof(decode_request, words) + i * sizeof(uint32_t[MAX_LANES])));
}

void kernel_emit_texel_of_block(const kernel_lookup *lookup, const kernel_lane_level *level, const ir_value index[3],
                                ir_value *words) {
    ir_builder *b = lookup->b;
    format_layout blocks = format_without_srgb(&lookup->key->layout);
    blocks.compression = lookup->key->compression;
    blocks.size_bytes = format_block_bytes(blocks.compression);
    format_block size = format_block_of(&blocks);
    ir_value sizes[2] = {ir_u32(b, size.width), ir_u32(b, size.height)};
    ir_value block_index[3] = {IR_NONE, IR_NONE, index[2]}, texel = ir_u32(b, 0);
    for (uint32_t axis = 0; axis < 2 && index[axis] != IR_NONE; axis++) {
        block_index[axis] = ir_udiv(b, index[axis], sizes[axis]);
        ir_value within = ir_urem(b, index[axis], sizes[axis]);
        texel = ir_iadd(b, texel, axis ? ir_imul(b, within, sizes[0]) : within);
    }
    ir_memory block = kernel_emit_texel_place(lookup, level, block_index, blocks.size_bytes);
    if (kernel_decodes_inline(&blocks))
        words[0] = decode_inline(b, &blocks, block, texel);
    else
        decode_by_call(lookup, &blocks, block, texel, words);
}
