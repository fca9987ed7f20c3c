/* Tessellation of few large patches and of many small ones, and compute shaders on images and atomics. */
#include "kit.h"

BENCH_SHADERS("stages");

enum { IMAGE_SIZE = 1024 };
static int side_patches, group_count;
static GLuint work_program, show_program;

static void set_up_terrain(int side, float detail) {
    program_create(shaders, "corner.vert terrain.tesc terrain.tese terrain.frag");
    side_patches = side;
    glUniform1i(uniform("side"), side);
    glUniform1f(uniform("detail"), detail);
    uniform_mat4("camera", camera_matrix((vec3s){{0, 1.1f, 1.9f}}, GLMS_VEC3_ZERO, 20));
    vertex_array_create();
    glPatchParameteri(GL_PATCH_VERTICES, 4);
    glEnable(GL_DEPTH_TEST);
}

static void set_up_large_patches(void) {
    set_up_terrain(16, 30);
}

static void set_up_small_patches(void) {
    set_up_terrain(128, 3);
}

static void draw_terrain(int frame) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (int row = 0; row < side_patches; row++) /* llvmpipe garbles a draw that yields more than 65,535 vertices */
        glDrawArrays(GL_PATCHES, 4 * side_patches * row, 4 * side_patches);
}

SCENE(large, "tessellation", 1280, 720, .core_version = 43, .kind = SCENE_GEOMETRY, .set_up = set_up_large_patches,
      .draw = draw_terrain)
SCENE(small, "tessellation-small", 1280, 720, .core_version = 43, .kind = SCENE_GEOMETRY,
      .set_up = set_up_small_patches, .draw = draw_terrain)

static void set_up_images(const char *work, const char *show, int group_size) {
    glBindImageTexture(0, texture_pattern(IMAGE_SIZE, 1), 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    glBindImageTexture(1, texture_target(GL_RGBA8, IMAGE_SIZE, IMAGE_SIZE), 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer_create(GL_SHADER_STORAGE_BUFFER, 256 * sizeof(GLuint), NULL));
    work_program = program_create(shaders, work);
    show_program = program_create(shaders, show);
    group_count = IMAGE_SIZE / group_size;
}

static void set_up_blur(void) {
    set_up_images("blur.comp", "screen.vert image.frag", 8);
}

static void set_up_histogram(void) {
    set_up_images("histogram.comp", "screen.vert bars.frag", 16);
}

static void draw_images(int frame) {
    glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    glUseProgram(work_program);
    glDispatchCompute(group_count, group_count, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glUseProgram(show_program);
    draw_full_screen();
}

SCENE(blur, "image-blur", 128, 128, .core_version = 43, .kind = SCENE_COMPUTE, .set_up = set_up_blur,
      .draw = draw_images)
SCENE(histogram, "histogram", 128, 128, .core_version = 43, .kind = SCENE_COMPUTE, .set_up = set_up_histogram,
      .draw = draw_images)
