#include "examples/example.h"

#include "meshlets.c" // NOLINT(bugprone-suspicious-include)

enum { WIDTH = 1280, HEIGHT = 720 };

TEST(the_mesh_triangle_is_an_even_mix_at_its_centroid) {
    scene_draw(example_start("mesh-triangle"), 0);
    float third = sqrtf(1 / 3.0f);
    EXPECT_PIXEL(WIDTH / 2, (int)((1 - 0.27f) * HEIGHT / 2), third, third, third, 1);
    EXPECT_RECT(0, 0, 290, HEIGHT, 0.08f, 0.09f, 0.12f, 1);
}

static float *read_depths(void) {
    float *depths = allocate((size_t)WIDTH * HEIGHT, sizeof *depths);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    return depths;
}

TEST(culled_meshlets_leave_the_depths_that_the_whole_model_does) {
    scene_draw(example_start("meshlets"), 0);
    float *from_meshlets = read_depths();
    RENDER_PROGRAM(.vertex = GLSL(330, in vec4 position; uniform mat4 camera; void main() { gl_Position = camera * position; }),
                                  .fragment = GLSL(330, void main() {}));
    mesh model = mesh_upload(mesh_knot(250, 2000));
    begin_frame(0);
    mesh_draw(&model, 1);
    float *from_vertices = read_depths();
    int covered = 0, different = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        covered += from_vertices[i] < 1;
        different += fabsf(from_meshlets[i] - from_vertices[i]) > 1e-5f;
    }
    assert_in_range(covered, WIDTH * HEIGHT / 5, WIDTH * HEIGHT);
    assert_int_equal(different, 0);
    free(from_meshlets);
    free(from_vertices);
}
