/* One shader over the whole screen: long, branchy or loop-heavy, with three patterns and a volume to read. */
#include "kit.h"

BENCH_SHADERS("effects");

static void set_up(void) {
    float lights[64][2][4]; /* a place and a reach, then a colour */
    uint32_t seed = 9;
    for (int i = 0; i < COUNT_OF(lights) * 8; i++)
        lights[i / 8][i / 4 % 2][i % 4] = random_between(&seed, 0, 1);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer_create(GL_UNIFORM_BUFFER, sizeof lights, lights));
    glActiveTexture(GL_TEXTURE3);
    GLuint volume;
    glGenTextures(1, &volume);
    glBindTexture(GL_TEXTURE_3D, volume);
    fill_layers(GL_TEXTURE_3D, scene_current()->es_version ? GL_RGBA8 : GL_R16, 96, 96);
    bind_patterns(3, 512);
    program_create(shaders, variant());
}

static void draw(int frame) {
    glUniform1f(uniform("time"), angle_of(frame));
    draw_full_screen();
}

#define SMALL SIZED(640, 360)
#define EFFECT(title, size, shader) BENCH(SHADING, title, set_up, draw, size, CORE, .variant = "screen.vert " shader)
EFFECT("noise-clouds", SMALL, "clouds.frag")
EFFECT("cellular-noise", HD, "cells.frag")
EFFECT("transcendentals", HD, "waves.frag")
EFFECT("mandelbrot", HD, "mandelbrot.frag")
EFFECT("mandelbrot-double", SMALL, "mandelbrot_double.frag")
EFFECT("many-lights", SMALL, "lights.frag")
EFFECT("material-switch", HD, "materials.frag")
EFFECT("median-filter", SMALL, "median.frag")
EFFECT("ambient-occlusion", SMALL, "occlusion.frag")
EFFECT("edge-smoothing", HD, "edges.frag")
EFFECT("parallax", SMALL, "parallax.frag")
EFFECT("volume", SMALL, "volume.frag")
EFFECT("path-tracer", SIZED(320, 180), "paths.frag")
BENCH(SHADING, "es-rounded-panels", set_up, draw, HD, .es_version = 30, .variant = "es_screen.vert panels.frag")
