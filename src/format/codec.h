/* format/codec.h: the codecs behind format/compression.h. Each works on one block's texels, packed row after row. */
#pragma once

#include "format/compression.h"

enum { FORMAT_BLOCK_TEXELS = 16 };

typedef void format_decoder(const format_layout *layout, const uint8_t *block, uint8_t *texels);
typedef void format_encoder(const format_layout *layout, uint8_t *block, const uint8_t *texels);

format_decoder format_decode_rgtc, format_decode_s3tc;
format_encoder format_encode_rgtc, format_encode_s3tc;

static inline uint64_t format_load_u64(const uint8_t *bytes) {
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline void format_store_u64(uint8_t *bytes, uint64_t value) {
    memcpy(bytes, &value, sizeof value);
}
