/* Texels and bytes on their way in, out and across, in the formats that programs hold them in. */
#include "kit.h"

typedef struct {
    GLenum stored, channels, type;
} layout;

static int width, height, blocks_bytes;
static target held, other;
static void *pixels;
static GLuint buffers[2];

/* `held` gets a picture, and `pixels` the same one in the scene's layout. */
static void set_up(void) {
    const layout *own = variant();
    width = 4 * amount(480);
    height = 4 * amount(270);
    other = target_create(own->stored, width, height);
    held = target_create(own->stored, width, height);
    uint8_t *picture = picture_create(width, height, 1);
    bool is_depth = own->channels == GL_DEPTH_COMPONENT;
    glTextureSubImage2D(held.texture, 0, 0, 0, width, height, is_depth ? GL_DEPTH_COMPONENT : GL_RGBA,
                        is_depth ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE, picture);
    free(picture);
    pixels = allocate((size_t)width * height, sizeof(float[4]));
    glReadPixels(0, 0, width, height, own->channels, own->type, pixels);
}

static void upload(int frame) {
    const layout *own = variant();
    glTextureSubImage2D(other.texture, 0, 0, 0, width, height, own->channels, own->type, pixels);
    show_texture(other.texture);
}

static void make_texture(int frame) {
    const layout *own = variant();
    GLuint texture = texture_target(GL_RGBA8, 1, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)own->stored, width, height, 0, own->channels, own->type, pixels);
    show_texture(texture);
    glDeleteTextures(1, &texture);
}

/* A glyph cache or a tile map. */
static void upload_patches(int frame) {
    const layout *own = variant();
    enum { SIDE = 24 };
    int across = width / SIDE;
    for (int i = 0; i < across * (height / SIDE); i++) {
        const uint8_t *patch = (const uint8_t *)pixels + i % 64 * 16;
        glTextureSubImage2D(other.texture, 0, i % across * SIDE, i / across * SIDE, SIDE, SIDE, own->channels,
                            own->type, patch);
    }
    show_texture(other.texture);
}

/* What was read is shown from a strip of it. */
static void show_strip(const void *source) {
    const layout *own = variant();
    glTextureSubImage2D(other.texture, 0, 0, 0, width, height / 16, own->channels, own->type, source);
    show_texture(other.texture);
}

static void set_up_reading(void) {
    const layout *own = variant();
    set_up();
    other = target_create(own->stored, width, height / 16);
    buffers[0] = buffer_create(GL_COPY_READ_BUFFER, (size_t)width * height * 4, NULL);
}

static void read_back(int frame) {
    const layout *own = variant();
    target_bind(&held);
    glReadPixels(0, 0, width, height, own->channels, own->type, pixels);
    show_strip(pixels);
}

static void read_through_buffer(int frame) {
    const layout *own = variant();
    target_bind(&held);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffers[0]);
    glReadPixels(0, 0, width, height, own->channels, own->type, NULL);
    show_strip(glMapBuffer(GL_PIXEL_PACK_BUFFER, GL_READ_ONLY));
    glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

static void copy_to_texture(int frame) {
    target_bind(&held);
    glCopyTextureSubImage2D(other.texture, 0, 0, 0, 0, 0, width, height);
    show_texture(other.texture);
}

static void set_up_mipmaps(void) {
    const layout *own = variant();
    set_up();
    other.texture = texture_storage(own->stored, 6, width, height);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, own->channels, own->type, pixels);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MIN_LOD, 3);
}

static void make_mipmaps(int frame) {
    glGenerateTextureMipmap(other.texture);
    show_texture(other.texture);
}

static void set_up_buffers(void) {
    set_up_reading();
    buffers[1] = buffer_create(GL_COPY_WRITE_BUFFER, (size_t)width * height * 4, NULL);
}

static void stage_through_buffers(int frame) {
    GLsizeiptr size_bytes = (GLsizeiptr)width * height * 4;
    glBufferSubData(GL_COPY_READ_BUFFER, 0, size_bytes, pixels);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size_bytes);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffers[1]);
    show_strip(NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

#define MOVING(title, set_up_with, draw_with, ...) \
    BENCH(TRANSFER, title, set_up_with, draw_with, THUMBNAIL, CORE, VARIANT(layout, __VA_ARGS__))
MOVING("upload-rgb", set_up, upload, GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE)
MOVING("upload-float-to-half", set_up, upload, GL_RGBA16F, GL_RGBA, GL_FLOAT)
MOVING("upload-patches", set_up, upload_patches, GL_R8, GL_RED, GL_UNSIGNED_BYTE)
MOVING("new-texture", set_up, make_texture, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE)
MOVING("read-depth", set_up_reading, read_back, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_FLOAT)
MOVING("read-float", set_up_reading, read_back, GL_RGBA32F, GL_RGBA, GL_FLOAT)
MOVING("read-through-buffer", set_up_reading, read_through_buffer, GL_RGBA8, GL_BGRA, GL_UNSIGNED_BYTE)
MOVING("copy-to-texture", set_up, copy_to_texture, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE)
MOVING("mipmaps-srgb", set_up_mipmaps, make_mipmaps, GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE)
MOVING("buffer-staging", set_up_buffers, stage_through_buffers, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE)

/* A streamed tile or a video frame: compressed, and drawn once. */
static void set_up_blocks(void) {
    width = amount(2048);
    held.texture = texture_storage(GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 1, width, width);
    pixels = blocks_create(GL_COMPRESSED_RGB_S3TC_DXT1_EXT, width, &blocks_bytes);
}

static void upload_blocks(int frame) {
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, width, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, blocks_bytes,
                              pixels);
    show_texture(held.texture);
}

BENCH(TRANSFER, "upload-compressed", set_up_blocks, upload_blocks, SIZED(320, 180), CORE)
