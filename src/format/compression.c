#include "format/codec.h"

typedef struct {
    format_decoder *decode;
    format_encoder *encode;
} codec;

static codec find_codec(format_compression compression) {
    switch (compression) {
    case FORMAT_COMPRESSION_NONE:
        return (codec){NULL};
    case FORMAT_COMPRESSION_RGTC1:
    case FORMAT_COMPRESSION_RGTC2:
        return (codec){format_decode_rgtc, format_encode_rgtc};
    case FORMAT_COMPRESSION_DXT1:
    case FORMAT_COMPRESSION_DXT1_ALPHA:
    case FORMAT_COMPRESSION_DXT3:
    case FORMAT_COMPRESSION_DXT5:
        return (codec){format_decode_s3tc, format_encode_s3tc};
    case FORMAT_COMPRESSION_BPTC:
        return (codec){format_decode_bptc, format_encode_bptc};
    case FORMAT_COMPRESSION_BPTC_UNSIGNED_FLOAT:
    case FORMAT_COMPRESSION_BPTC_SIGNED_FLOAT:
        return (codec){format_decode_bptc_float, format_encode_bptc_float};
    case FORMAT_COMPRESSION_ETC2:
    case FORMAT_COMPRESSION_ETC2_PUNCHTHROUGH:
    case FORMAT_COMPRESSION_ETC2_EAC:
        return (codec){format_decode_etc2};
    case FORMAT_COMPRESSION_EAC_R:
    case FORMAT_COMPRESSION_EAC_RG:
        return (codec){format_decode_eac};
    default:
        return (codec){format_decode_astc};
    }
}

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

bool format_can_encode(format_compression compression) {
    return find_codec(compression).encode != NULL;
}

void format_decode_block(const format_layout *compressed, const uint8_t *block, uint8_t *texels, size_t row_bytes) {
    format_block size = format_block_of(compressed);
    size_t packed_row_bytes = (size_t)size.width * decoded_texel_bytes(compressed);
    _Alignas(16) uint8_t packed[MAX_BLOCK_BYTES];
    find_codec(compressed->compression).decode(compressed, block, packed);
    for (uint32_t y = 0; y < size.height; y++)
        memcpy(texels + y * row_bytes, packed + y * packed_row_bytes, packed_row_bytes);
}

void format_encode_block(const format_layout *compressed, uint8_t *block, const uint8_t *texels, size_t row_bytes) {
    format_block size = format_block_of(compressed);
    size_t packed_row_bytes = (size_t)size.width * decoded_texel_bytes(compressed);
    _Alignas(16) uint8_t packed[MAX_BLOCK_BYTES];
    for (uint32_t y = 0; y < size.height; y++)
        memcpy(packed + y * packed_row_bytes, texels + y * row_bytes, packed_row_bytes);
    find_codec(compressed->compression).encode(compressed, block, packed);
}

static const int32_t *farthest_point(const format_points *points, uint32_t candidates, const int32_t *from) {
    const int32_t *farthest = from;
    int64_t distance = 0;
    UTIL_FOR_EACH_BIT(i, candidates) {
        int64_t candidate_distance = format_squared_distance(points->at[i], from);
        if (candidate_distance > distance) {
            distance = candidate_distance;
            farthest = points->at[i];
        }
    }
    return farthest;
}

void format_find_extremes(const format_points *points, uint32_t candidates, const int32_t *ends[2]) {
    ends[0] = farthest_point(points, candidates, points->at[candidates ? __builtin_ctz(candidates) : 0]);
    ends[1] = farthest_point(points, candidates, ends[0]);
}
