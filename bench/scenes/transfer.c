/* Moving pixels without shading them, as video players, user interfaces and data generators do. */
#include "kit.h"

enum { WIDTH = 1920, HEIGHT = 1080 };
static uint8_t (*pixels)[4];
static GLuint source_framebuffer;

static void set_up(void) {
    pixels = allocate((size_t)WIDTH * HEIGHT, 4);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH, y = i / WIDTH;
        pixels[i][0] = (uint8_t)(x / 8);
        pixels[i][1] = (uint8_t)((x / 60 + y / 60) % 2 ? 200 : 60);
        pixels[i][2] = (uint8_t)(y / 5);
        pixels[i][3] = 255;
    }
    GLuint texture = texture_target(GL_RGBA8, WIDTH, HEIGHT);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glGenFramebuffers(1, &source_framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source_framebuffer);
    glFramebufferTexture(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
}

static void show(int width, int height, GLenum filter) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source_framebuffer);
    glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, width, height, GL_COLOR_BUFFER_BIT, filter);
}

static void upload(int frame) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
    show(128, 72, GL_NEAREST);
}

static void read_back(int frame) {
    show(128, 72, GL_NEAREST);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGB, GL_UNSIGNED_BYTE, pixels);
}

static void scale(int frame) {
    show(1280, 720, GL_LINEAR);
}

static void make_mipmaps(int frame) {
    glGenerateMipmap(GL_TEXTURE_2D);
    show(128, 72, GL_NEAREST);
}

SCENE(upload, "upload-bgra", 128, 72, .core_version = 33, .kind = SCENE_TRANSFER, .set_up = set_up, .draw = upload)
SCENE(read_back, "read-rgb", 128, 72, .core_version = 33, .kind = SCENE_TRANSFER, .set_up = set_up, .draw = read_back)
SCENE(scale, "blit-scaled", 1280, 720, .core_version = 33, .kind = SCENE_TRANSFER, .set_up = set_up, .draw = scale)
SCENE(mipmaps, "mipmaps", 128, 72, .core_version = 33, .kind = SCENE_TRANSFER, .set_up = set_up, .draw = make_mipmaps)
