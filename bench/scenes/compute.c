/* Work groups: a matrix product tiled through shared memory, whose picture is a sample of the result; and meshes. */
#include "kit.h"

#include <EGL/egl.h>

BENCH_SHADERS("compute");

enum { SIZE = 512, TILE = 16 };
static GLuint product_program, show_program;

static void set_up(void) {
    size_t count = (size_t)SIZE * SIZE;
    float *values = allocate(count, sizeof *values);
    uint32_t seed = 3;
    for (GLuint binding = 0; binding < 3; binding++) {
        for (size_t i = 0; i < count; i++)
            values[i] = random_between(&seed, -1, 1);
        GLuint buffer = buffer_create(GL_SHADER_STORAGE_BUFFER, count * sizeof *values, values);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
    }
    free(values);
    show_program = program_create(shaders, "screen.vert show.frag");
    glUniform1ui(uniform("size"), SIZE);
    product_program = program_create(shaders, "product.comp");
    glUniform1ui(uniform("size"), SIZE);
}

static void draw(int frame) {
    glUseProgram(product_program);
    glDispatchCompute(SIZE / TILE, SIZE / TILE, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    glUseProgram(show_program);
    draw_full_screen();
}

SCENE(product, "matrix-product", 64, 64, .core_version = 43, .kind = SCENE_COMPUTE, .set_up = set_up, .draw = draw)

/* A quad from each of 57,600 mesh work groups that have a single invocation. */
static void set_up_tiles(void) {
    program_create(shaders, "tiles.mesh tiles.frag");
}

static void draw_tiles(int frame) {
    void (*draw_mesh_tasks)(GLuint, GLuint, GLuint) = (void *)eglGetProcAddress("glDrawMeshTasksEXT");
    glClear(GL_COLOR_BUFFER_BIT);
    draw_mesh_tasks(320, 180, 1);
}

SCENE(tiles, "mesh-groups-of-one", 1280, 720, .core_version = 45, .extension = "GL_EXT_mesh_shader",
      .kind = SCENE_GEOMETRY, .set_up = set_up_tiles, .draw = draw_tiles)
