/* A compressed texture is sampled from its blocks at first and from a decoded copy later, which must not show. */
#include "support/render.h"

enum { WIDTH = 240, HEIGHT = 120, LEVELS = 2, VIEW = 32, VIEW_FLOATS = VIEW * VIEW * 4 };

typedef struct {
    GLenum name;
    int block_width, block_height, block_bytes;
    GLenum decoded; /* a format that holds its texels exactly */
} compressed_format;

static const compressed_format formats[] = {
    {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 4, 4, 8, GL_RGB8},
    {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, 4, 4, 8, GL_RGBA8},
    {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, 4, 4, 16, GL_RGBA8},
    {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, 4, 4, 16, GL_SRGB8_ALPHA8},
    {GL_COMPRESSED_RED_RGTC1, 4, 4, 8, GL_R8},
    {GL_COMPRESSED_RG_RGTC2, 4, 4, 16, GL_RG8},
    {GL_COMPRESSED_SIGNED_RG_RGTC2, 4, 4, 16, GL_RG8_SNORM},
    {GL_COMPRESSED_RGBA_BPTC_UNORM, 4, 4, 16, GL_RGBA8},
    {GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT, 4, 4, 16, GL_RGB16F},
    {GL_COMPRESSED_RGB8_ETC2, 4, 4, 8, GL_RGB8},
    {GL_COMPRESSED_R11_EAC, 4, 4, 8, GL_R16},
    {GL_COMPRESSED_SIGNED_RG11_EAC, 4, 4, 16, GL_RG16_SNORM},
    {GL_COMPRESSED_RGBA_ASTC_10x6_KHR, 10, 6, 16, GL_RGBA8},
};

static GLuint create_texture(GLenum format, int layers) {
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &texture);
    glTextureStorage3D(texture, LEVELS, format, WIDTH, HEIGHT, layers);
    return texture;
}

static void write_random_blocks(GLuint texture, const compressed_format *format, int level, int width, int height,
                                uint64_t *seed) {
    static uint32_t words[WIDTH * HEIGHT / 4];
    int size_bytes = width / format->block_width * (height / format->block_height) * format->block_bytes;
    for (int i = 0; i < size_bytes / 4; i++)
        words[i] = test_random(seed);
    glCompressedTextureSubImage3D(texture, level, 0, 0, 1, width, height, 1, format->name, size_bytes, words);
}

static void draw_and_read(GLuint texture, float *pixels) {
    glBindTextureUnit(0, texture);
    render_quad();
    glReadPixels(0, 0, VIEW, VIEW, GL_RGBA, GL_FLOAT, pixels);
}

static void expect_like_its_texels(GLuint texture, const compressed_format *format, int draws) {
    static float texels[WIDTH * HEIGHT * 4], expected[VIEW_FLOATS], actual[VIEW_FLOATS];
    GLuint plain = create_texture(format->decoded, 2);
    for (int level = 0; level < LEVELS; level++) {
        int width = WIDTH >> level, height = HEIGHT >> level;
        glGetTextureSubImage(texture, level, 0, 0, 1, width, height, 1, GL_RGBA, GL_FLOAT, sizeof texels, texels);
        glTextureSubImage3D(plain, level, 0, 0, 1, width, height, 1, GL_RGBA, GL_FLOAT, texels);
    }
    draw_and_read(plain, expected);
    glDeleteTextures(1, &plain);
    for (int i = 0; i < draws; i++) {
        draw_and_read(texture, actual);
        assert_memory_equal(actual, expected, sizeof expected);
    }
}

static void check_format(const compressed_format *format, uint64_t *seed) {
    GLuint texture = create_texture(format->name, 8); /* too large to be decoded for its first draw */
    for (int level = 0; level < LEVELS; level++)
        write_random_blocks(texture, format, level, WIDTH >> level, HEIGHT >> level, seed);
    expect_like_its_texels(texture, format, 9);
    write_random_blocks(texture, format, 0, 60, 60, seed);
    expect_like_its_texels(texture, format, 1);
    write_random_blocks(texture, format, 0, WIDTH, HEIGHT, seed);
    expect_like_its_texels(texture, format, 1);
    glDeleteTextures(1, &texture);
}

static void bind_sampler(GLint min_filter, GLint mag_filter, GLint wrap, GLint anisotropy) {
    GLuint sampler;
    glCreateSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, min_filter);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, mag_filter);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap);
    glSamplerParameteri(sampler, GL_TEXTURE_MAX_ANISOTROPY, anisotropy);
    glSamplerParameterfv(sampler, GL_TEXTURE_BORDER_COLOR, (float[]){0.3f, 0.6f, 0.1f, 0.8f});
    glBindSampler(0, sampler);
}

static void check_every_format(void) {
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        check_format(&formats[i], &seed);
}

/* The picture runs from magnified to minified, and over the edges. */
TEST(blocks_and_their_decoded_copy_sample_like_plain_texels) {
    render_begin(RENDER_CORE, 1, 1);
    render_framebuffer(VIEW, VIEW, GL_RGBA32F, GL_NONE, 0);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment =
                       GLSL(330 core, uniform sampler2DArray s; in vec2 uv; out vec4 color;
                                    void main() { color = texture(s, vec3(uv * uv * uv * vec2(1.1, 2.1) - 0.017, 1)); }));
    bind_sampler(GL_LINEAR, GL_LINEAR, GL_REPEAT, 1);
    check_every_format();
    bind_sampler(GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST, GL_MIRRORED_REPEAT, 1);
    check_every_format();
    bind_sampler(GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_CLAMP_TO_BORDER, 1);
    check_every_format();
    bind_sampler(GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE, 4);
    check_every_format();
    EXPECT_NO_ERROR();
}
