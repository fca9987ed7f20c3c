#include "examples/example.h"

#include "deferred.c" // NOLINT(bugprone-suspicious-include)

static void *read_target(int target, GLenum format, GLenum type, size_t pixel_bytes) {
    void *pixels = allocate((size_t)WIDTH * HEIGHT, pixel_bytes);
    glReadBuffer(GL_COLOR_ATTACHMENT0 + target);
    glReadPixels(0, 0, WIDTH, HEIGHT, format, type, pixels);
    EXPECT_NO_ERROR();
    return pixels;
}

/* A position projects back to its own pixel, and lies on the ground or in the grid cell that the id names. */
TEST(deferred_targets_agree_with_the_camera_and_each_other) {
    example_start("deferred");
    vec3s eye = {{4, 8, 9.5f}};
    draw_geometry(eye);
    mat4s camera = camera_matrix(eye, (vec3s){{0, 0.35f, 0}}, 100);
    GLuint *ids = read_target(ID, GL_RED_INTEGER, GL_UNSIGNED_INT, sizeof(GLuint));
    vec3s *places = read_target(POSITION, GL_RGB, GL_FLOAT, sizeof(vec3s));
    vec3s *normals = read_target(NORMAL, GL_RGB, GL_FLOAT, sizeof(vec3s));
    for (int i = 0; i < WIDTH * HEIGHT * 3 / 4; i += 7) {
        vec3s window = glms_project(places[i], camera, (vec4s){{0, 0, WIDTH, HEIGHT}});
        assert_float_equal(window.x, (float)(i % WIDTH) + 0.5f, 1);
        assert_float_equal(window.y, floorf((float)i / WIDTH) + 0.5f, 1);
        assert_float_equal(glms_vec3_norm(glms_vec3_subs(normals[i], 0.5f)), 0.5f, 0.002f);
        if (ids[i])
            assert_int_equal(ids[i],
                             1 + lroundf((places[i].x - 0.35f) / 2.4f + 5) + 11 * lroundf(places[i].z / 2.4f + 5));
        else
            assert_float_equal(places[i].y, 0, 1e-3);
    }
    assert_int_equal(ids[WIDTH * (HEIGHT / 2) + WIDTH / 2], OBJECTS / 2 + 1);
    free(ids);
    free(places);
    free(normals);
}
