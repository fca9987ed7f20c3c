/* Made-up contents for textures. Blocks are written here because each driver's own encoder would give other ones. */
#include "kit.h"

#include <string.h>

static uint8_t zigzag(int phase) {
    return (uint8_t)abs(phase % 510 - 255);
}

static void paint(uint8_t color[4], int x, int y, int width, int height, int seed) {
    int across = 1020 * x / width, up = 1020 * y / height;
    color[0] = zigzag(across + 40 * seed + zigzag(2 * up) / 4);
    color[1] = (across / 128 + up / 128) % 2 ? 190 : 70;
    color[2] = zigzag(up + 9 * seed);
    color[3] = zigzag(across + up);
}

uint8_t *picture_create(int width, int height, int seed) {
    uint8_t *pixels = allocate((size_t)width * height, 4);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            paint(pixels + 4 * ((size_t)y * width + x), x, y, width, height, seed);
    return pixels;
}

/* In each format, a block is a colour and a darker one, and `noise` chooses between them. */
static void encode_dxt1(uint8_t *block, const uint8_t color[4], uint32_t noise) {
    uint32_t dark = (color[0] / 9 << 11) | (color[1] / 5 << 5) | color[2] / 9;
    uint32_t words[] = {(dark + 0x1082) | dark << 16, noise};
    memcpy(block, words, sizeof words);
}

static void encode_etc2(uint8_t *block, const uint8_t color[4], uint32_t noise) {
    for (int channel = 0; channel < 3; channel++)
        block[channel] = color[channel] & 0xf8;
    block[3] = 2 | (noise & 1); /* differential, and flipped or not */
    memcpy(block + 4, &noise, sizeof noise);
}

static void encode_bptc(uint8_t *block, const uint8_t color[4], uint32_t noise) {
    uint64_t words[] = {1 << 6, noise * 0x9e3779b97f4a7c15u}; /* mode 6 */
    for (int channel = 0; channel < 4; channel++) {
        uint64_t dark = color[channel] * 7 / 16;
        words[0] |= (dark | (dark + 8) << 7) << (7 + 14 * channel);
    }
    memcpy(block, words, sizeof words);
}

void *blocks_create(GLenum format, int side, int *size_bytes) {
    bool is_bptc = format == GL_COMPRESSED_RGBA_BPTC_UNORM;
    void (*encode)(uint8_t *, const uint8_t *, uint32_t) = is_bptc                             ? encode_bptc
                                                           : format == GL_COMPRESSED_RGB8_ETC2 ? encode_etc2
                                                                                               : encode_dxt1;
    int across = (side + 3) / 4, block_bytes = is_bptc ? 16 : 8;
    *size_bytes = across * across * block_bytes;
    uint8_t *blocks = allocate(*size_bytes, 1);
    uint32_t seed = 1;
    for (int i = 0; i < across * across; i++) {
        uint8_t color[4];
        paint(color, i % across, i / across, across, across, 0);
        random_between(&seed, 0, 1);
        encode(blocks + i * block_bytes, color, seed);
    }
    return blocks;
}

void fill_layers(GLenum binding, GLenum format, int side, int layers) {
    glTexStorage3D(binding, 1, format, side, side, layers);
    glTexParameteri(binding, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (int layer = 0; layer < layers; layer++) {
        uint8_t *pixels = picture_create(side, side, layer / (1 + layers / 32));
        glTexSubImage3D(binding, 0, 0, 0, layer, side, side, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        free(pixels);
    }
}
