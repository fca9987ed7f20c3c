/* A ground and a sky in perspective, so that each texture is magnified near by and minified far off. */
#include "kit.h"

BENCH_SHADERS("texturing");

typedef struct {
    GLenum format;
    int side;
    GLint filter, wrap;
    float anisotropy;
    bool is_compressed;
} plain_texture;

static void upload_blocks(GLenum format, int side) {
    for (int level = 0; side; level++, side /= 2) {
        int size_bytes;
        void *blocks = blocks_create(format, side, &size_bytes);
        glCompressedTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, side, side, format, size_bytes, blocks);
        free(blocks);
    }
}

static void upload_pixels(int side) {
    uint8_t *pixels = picture_create(side, side, 0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    free(pixels);
}

static void set_up_plain(void) {
    const plain_texture *own = variant();
    int side = amount(own->side);
    texture_storage(own->format, 1 + (int)log2(side), side, side);
    if (own->is_compressed)
        upload_blocks(own->format, side);
    else
        upload_pixels(side);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, own->filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    own->filter == GL_NEAREST_MIPMAP_NEAREST ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, own->wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, own->wrap);
    if (own->anisotropy > 1)
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, own->anisotropy);
    program_create(shaders, "ground.vert plain.frag");
}

static void draw(int frame) {
    glUniform1f(uniform("angle"), angle_of(frame));
    for (int side = -1; side <= 1; side += 2) {
        glUniform1f(uniform("side"), (float)side);
        draw_full_screen();
    }
}

#define TRILINEAR GL_LINEAR_MIPMAP_LINEAR
#define PLAIN(title, context, ...) \
    BENCH(FILL, title, set_up_plain, draw, FULL_HD, context, VARIANT(plain_texture, __VA_ARGS__))
PLAIN("texture-nearest", CORE, GL_RGBA8, 256, GL_NEAREST_MIPMAP_NEAREST, GL_REPEAT)
PLAIN("texture-odd-mirrored", CORE, GL_RGB8, 1000, TRILINEAR, GL_MIRRORED_REPEAT)
PLAIN("texture-r8-border", CORE, GL_R8, 2048, GL_LINEAR_MIPMAP_NEAREST, GL_CLAMP_TO_BORDER)
PLAIN("texture-srgb", CORE, GL_SRGB8_ALPHA8, 1024, TRILINEAR, GL_REPEAT)
PLAIN("texture-half", CORE, GL_RGBA16F, 1024, TRILINEAR, GL_REPEAT)
PLAIN("texture-float", CORE, GL_RGBA32F, 600, GL_LINEAR, GL_CLAMP_TO_EDGE)
PLAIN("texture-anisotropic", CORE, GL_RGBA8, 1024, TRILINEAR, GL_REPEAT, .anisotropy = 16)
PLAIN("texture-dxt1", CORE, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 2048, TRILINEAR, GL_REPEAT, .is_compressed = true)
PLAIN("texture-bptc", CORE, GL_COMPRESSED_RGBA_BPTC_UNORM, 512, GL_LINEAR_MIPMAP_NEAREST, GL_REPEAT,
      .is_compressed = true)
PLAIN("es-texture-etc2", .es_version = 30, GL_COMPRESSED_RGB8_ETC2, 1024, TRILINEAR, GL_REPEAT, .is_compressed = true)

typedef struct {
    GLenum binding;
    int side, layers;
    const char *program;
} layered_texture;

static void set_up_layered(void) {
    const layered_texture *own = variant();
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(own->binding, texture);
    fill_layers(own->binding, GL_RGBA8, own->side, own->layers);
    program_create(shaders, own->program);
}

#define LAYERED(kind, title, size, ...) \
    BENCH(kind, title, set_up_layered, draw, size, CORE, VARIANT(layered_texture, __VA_ARGS__))
LAYERED(FILL, "texture-3d", FULL_HD, GL_TEXTURE_3D, 128, 128, "ground.vert solid.frag")
LAYERED(FILL, "texture-array", FULL_HD, GL_TEXTURE_2D_ARRAY, 256, 16, "ground.vert tiles.frag")

static void set_up_cube(void) {
    enum { SIDE = 512 };
    for (int face = 0; face < 6; face++) {
        uint8_t *pixels = picture_create(SIDE, SIDE, face);
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     pixels);
        free(pixels);
    }
    glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, TRILINEAR);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    program_create(shaders, "ground.vert mirror.frag");
}

BENCH(FILL, "texture-cube", set_up_cube, draw, FULL_HD, CORE)

static void set_up_shadow(void) {
    enum { SIDE = 1024 };
    uint8_t *depths = picture_create(SIDE, SIDE, 0); /* alpha is the high byte */
    texture_storage(GL_DEPTH_COMPONENT24, 1, SIDE, SIDE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, depths);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    free(depths);
    program_create(shaders, "ground.vert shadow.frag");
}

BENCH(FILL, "texture-shadow", set_up_shadow, draw, HD, CORE)
