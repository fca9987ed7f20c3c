/* A matrix product, tiled through shared memory. The picture shows a sample of the result. */
#include "common/scene.h"

SHADER_FILE(shaders, "bench/scenes/compute.glsl");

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

SCENE(product, "matrix-product", 64, 64, .core_version = 43, .set_up = set_up, .draw = draw)
