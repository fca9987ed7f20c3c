/* format/codec.h: the codecs behind format/compression.h. Each works on one block's texels, packed row after row. */
#pragma once

#include "format/compression.h"

enum { FORMAT_BLOCK_TEXELS = 16, FORMAT_ALL_TEXELS = 0xffff }; /* for every scheme but ASTC */

typedef void format_decoder(const format_layout *layout, const uint8_t *block, uint8_t *texels);
typedef void format_encoder(const format_layout *layout, uint8_t *block, const uint8_t *texels);

format_decoder format_decode_rgtc, format_decode_s3tc, format_decode_bptc, format_decode_bptc_float;
format_decoder format_decode_etc2, format_decode_eac, format_decode_astc;
format_encoder format_encode_rgtc, format_encode_s3tc, format_encode_bptc, format_encode_bptc_float;

static inline uint64_t format_load_u64(const uint8_t *bytes) {
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline void format_store_u64(uint8_t *bytes, uint64_t value) {
    memcpy(bytes, &value, sizeof value);
}

/* A block of 16 bytes, read from its lowest bit on. */
typedef unsigned __int128 format_bits;

static inline format_bits format_load_bits(const uint8_t *block) {
    format_bits bits;
    memcpy(&bits, block, sizeof bits);
    return bits;
}

static inline uint32_t format_take_bits(format_bits *bits, uint32_t count) {
    uint32_t taken = (uint32_t)*bits & ((1u << count) - 1);
    *bits >>= count;
    return taken;
}

static inline int32_t format_sign_extend(int32_t value, uint32_t bits) {
    int32_t sign = 1 << (bits - 1);
    return (value ^ sign) - sign;
}

/* Fills the new low bits with copies of the value, so that the largest stays the largest. */
static inline uint32_t format_widen(uint32_t value, uint32_t from_bits, uint32_t to_bits) {
    uint32_t wide = value << (to_bits - from_bits);
    for (uint32_t filled = from_bits; filled < to_bits; filled *= 2)
        wide |= wide >> filled;
    return wide;
}

/* A block's texels, as an encoder sees them. Channels that do not count are zero. */
typedef struct {
    int32_t at[FORMAT_BLOCK_TEXELS][4];
} format_points;

static inline int64_t format_squared_distance(const int32_t *a, const int32_t *b) {
    int64_t sum = 0;
    for (uint32_t c = 0; c < 4; c++)
        sum += (int64_t)(a[c] - b[c]) * (a[c] - b[c]);
    return sum;
}

/* Two of the `candidates` (a bit for each texel) that lie far apart, to serve as end points. */
void format_find_extremes(const format_points *points, uint32_t candidates, const int32_t *ends[2]);
