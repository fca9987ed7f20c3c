/* Scenes whose cost is all in their pixels. */
#include "kit.h"

BENCH_SHADERS("fill");

enum { LAYERS = 6 };
static GLuint textures[3];

static void set_up_layers(GLint filter) {
    for (uint32_t i = 0; i < 3; i++) {
        textures[i] = texture_pattern(1024, i);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    }
    program_create(shaders, "layer.vert layer.frag");
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static void set_up_bilinear(void) {
    set_up_layers(GL_LINEAR);
}

static void set_up_trilinear(void) {
    set_up_layers(GL_LINEAR_MIPMAP_LINEAR);
}

/* Each layer is turned and scaled differently: some are magnified, and some minified. */
static void draw_layers(int frame) {
    glClear(GL_COLOR_BUFFER_BIT);
    for (int layer = 0; layer < LAYERS; layer++) {
        float angle = 0.13f * (float)layer + 0.01f * (float)(frame % 4), scale = 0.3f + 0.13f * (float)layer;
        glBindTexture(GL_TEXTURE_2D, textures[layer % 3]);
        glUniform2f(uniform("turn"), scale * cosf(angle), scale * sinf(angle));
        draw_full_screen();
    }
}

SCENE(layers, "layers", 1920, 1080, .core_version = 33, .kind = SCENE_FILL, .set_up = set_up_bilinear,
      .draw = draw_layers)
SCENE(trilinear, "layers-trilinear", 1920, 1080, .core_version = 33, .kind = SCENE_FILL, .set_up = set_up_trilinear,
      .draw = draw_layers)

static void set_up_raymarch(void) {
    program_create(shaders, "layer.vert raymarch.frag");
    glUniform2f(uniform("turn"), 1, 0);
}

static void draw_raymarch(int frame) {
    glUniform1f(uniform("time"), 0.6f + 0.01f * (float)(frame % 4));
    draw_full_screen();
}

SCENE(raymarch, "raymarch", 640, 360, .core_version = 33, .kind = SCENE_SHADING, .set_up = set_up_raymarch,
      .draw = draw_raymarch)
