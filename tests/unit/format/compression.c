#include "format/compression.h"

#include "support/test.h"
#include "util/hash.h"

#include <GL/gl.h>
#include <GL/glext.h>
#include <stdlib.h>

static void decode(GLenum format, const uint8_t *block, uint8_t *texels) {
    const format_layout *layout = &format_find(format)->layout;
    format_decode_block(layout, block, texels,
                        (size_t)format_block_of(layout).width * format_decoded_layout(layout).size_bytes);
}

TEST(rgtc_has_eight_steps_or_six_and_the_extremes) {
    /* The first eight texels take the eight indices in turn. */
    uint8_t block[8] = {210, 70, 0x88, 0xc6, 0xfa}, texels[16];
    decode(GL_COMPRESSED_RED_RGTC1, block, texels);
    assert_memory_equal(texels, ((uint8_t[]){210, 70, 190, 170, 150, 130, 110, 90}), 8);
    block[0] = (uint8_t)-128;
    block[1] = 123;
    decode(GL_COMPRESSED_SIGNED_RED_RGTC1, block, texels);
    assert_memory_equal(texels, ((int8_t[]){-127, 123, -77, -27, 23, 73, -127, 127}), 8);
}

TEST(only_dxt1_has_a_transparent_index) {
    /* Blue, then red, in ascending order; the first row takes the four indices in turn. */
    const uint8_t block[16] = {255, 255, 0, 0, 0, 0, 0, 0, 0x1f, 0x00, 0x00, 0xf8, 0xe4};
    uint8_t texels[64];
    decode(GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, block + 8, texels);
    assert_memory_equal(texels, ((uint8_t[]){0, 0, 255, 255, 255, 0, 0, 255, 128, 0, 128, 255, 0, 0, 0, 0}), 16);
    decode(GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, block, texels);
    assert_memory_equal(texels, ((uint8_t[]){0, 0, 255, 255, 255, 0, 0, 255, 85, 0, 170, 255, 170, 0, 85, 255}), 16);
}

/* On random blocks these decoders were found to agree with llvmpipe 26.2 bit for bit, but for ASTC blocks of one colour
 * with their reserved bits clear, which the specification calls errors. The hashes keep them as they were. */
TEST(random_blocks_decode_to_known_texels) {
    static const struct {
        GLenum format;
        uint32_t hash;
    } cases[] = {
        {GL_COMPRESSED_RGBA_BPTC_UNORM, 0x6408db16},       {GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, 0x4f3f3fd9},
        {GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT, 0xcda8a66d}, {GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, 0xed5dcbbd},
        {GL_COMPRESSED_RGBA8_ETC2_EAC, 0x6f614887},        {GL_COMPRESSED_R11_EAC, 0x58326f0c},
        {GL_COMPRESSED_SIGNED_RG11_EAC, 0xeaf4ee65},       {GL_COMPRESSED_RGBA_ASTC_4x4_KHR, 0xa5422aa2},
        {GL_COMPRESSED_RGBA_ASTC_8x5_KHR, 0x76ddf6eb},     {GL_COMPRESSED_RGBA_ASTC_12x12_KHR, 0x1b14739b},
    };
    for (size_t i = 0; i < UTIL_COUNT(cases); i++) {
        uint64_t seed = i;
        uint32_t hash = 0;
        for (int round = 0; round < 10000; round++) {
            uint8_t block[16], texels[FORMAT_MAX_BLOCK_SIZE * FORMAT_MAX_BLOCK_SIZE * 4] = {0};
            for (size_t byte = 0; byte < sizeof block; byte++)
                block[byte] = (uint8_t)test_random(&seed);
            decode(cases[i].format, block, texels);
            hash = hash * 31 + (uint32_t)util_hash(texels, sizeof texels);
        }
        assert_int_equal(hash, cases[i].hash);
    }
}

TEST(float_bptc_encodes_a_ramp_of_either_sign_closely) {
    const format_layout *layout = &format_find(GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT)->layout;
    uint16_t source[16][4] = {{0}}, result[16][4];
    for (uint16_t i = 0; i < 16; i++) {
        source[i][0] = 0x3c00 + 40 * i;
        source[i][1] = 0xb800 - 20 * i;
    }
    uint8_t block[16];
    format_encode_block(layout, block, (uint8_t *)source, sizeof source / 4);
    format_decode_block(layout, block, (uint8_t *)result, sizeof result / 4);
    for (uint32_t i = 0; i < 16; i++)
        for (uint32_t c = 0; c < 3; c++)
            assert_in_range(abs(result[i][c] - source[i][c]), 0, 40);
}
