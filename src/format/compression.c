#include "format/codec.h"

static const struct {
    format_decoder *decode;
    format_encoder *encode;
} CODECS[FORMAT_COMPRESSION_COUNT] = {
    [FORMAT_COMPRESSION_RGTC1] = {format_decode_rgtc, format_encode_rgtc},
    [FORMAT_COMPRESSION_RGTC2] = {format_decode_rgtc, format_encode_rgtc},
    [FORMAT_COMPRESSION_DXT1] = {format_decode_s3tc, format_encode_s3tc},
    [FORMAT_COMPRESSION_DXT1_ALPHA] = {format_decode_s3tc, format_encode_s3tc},
    [FORMAT_COMPRESSION_DXT3] = {format_decode_s3tc, format_encode_s3tc},
    [FORMAT_COMPRESSION_DXT5] = {format_decode_s3tc, format_encode_s3tc},
};

enum { MAX_BLOCK_BYTES = FORMAT_MAX_BLOCK_SIZE * FORMAT_MAX_BLOCK_SIZE * FORMAT_MAX_DECODED_BYTES };

static uint32_t decoded_channel_bytes(const format_layout *compressed) {
    return compressed->bits[0] > 8 ? 2 : 1;
}

static uint32_t decoded_texel_bytes(const format_layout *compressed) {
    uint32_t channels = compressed->bits[2] ? 4 : compressed->bits[1] ? 2 : 1;
    return channels * decoded_channel_bytes(compressed);
}

format_layout format_decoded_layout(const format_layout *compressed) {
    format_layout layout = *compressed;
    layout.compression = FORMAT_COMPRESSION_NONE;
    layout.size_bytes = decoded_texel_bytes(compressed);
    for (uint32_t channel = 0; channel < 4 && compressed->bits[channel]; channel++) {
        layout.bits[channel] = decoded_channel_bytes(compressed) * 8;
        layout.shift[channel] = channel * layout.bits[channel];
    }
    return layout;
}

bool format_can_decode(format_compression compression) {
    return CODECS[compression].decode != NULL;
}

bool format_can_encode(format_compression compression) {
    return CODECS[compression].encode != NULL;
}

void format_decode_block(const format_layout *compressed, const uint8_t *block, uint8_t *texels, size_t row_bytes) {
    format_block size = format_block_of(compressed);
    size_t packed_row_bytes = (size_t)size.width * decoded_texel_bytes(compressed);
    _Alignas(16) uint8_t packed[MAX_BLOCK_BYTES];
    CODECS[compressed->compression].decode(compressed, block, packed);
    for (uint32_t y = 0; y < size.height; y++)
        memcpy(texels + y * row_bytes, packed + y * packed_row_bytes, packed_row_bytes);
}

void format_encode_block(const format_layout *compressed, uint8_t *block, const uint8_t *texels, size_t row_bytes) {
    format_block size = format_block_of(compressed);
    size_t packed_row_bytes = (size_t)size.width * decoded_texel_bytes(compressed);
    _Alignas(16) uint8_t packed[MAX_BLOCK_BYTES];
    for (uint32_t y = 0; y < size.height; y++)
        memcpy(packed + y * packed_row_bytes, texels + y * row_bytes, packed_row_bytes);
    CODECS[compressed->compression].encode(compressed, block, packed);
}
