/* Values across a primitive, against the specification's equations worked out in doubles. */
#include "support/render.h"

#include <math.h>

enum { SIZE = 96 };

typedef struct {
    float position[4];
} corner;

/* The three channels are one varying, 1 at vertex 1 and 3 at vertex 2, interpolated both ways, and then 1 / w. */
static void begin(void) {
    render_begin(RENDER_CORE, SIZE, SIZE);
    render_framebuffer(SIZE, SIZE, GL_RGBA32F, GL_NONE, 0);
    RENDER_PROGRAM(.vertex = "#version 330 core\n"
                             "in vec4 position; out float corrected; noperspective out float linear;\n"
                             "void main() {\n"
                             "    gl_Position = position;\n"
                             "    corrected = linear = float[](0.0, 1.0, 3.0)[gl_VertexID];\n"
                             "}\n",
                   .fragment = "#version 330 core\n"
                               "in float corrected; noperspective in float linear; out vec4 color;\n"
                               "void main() { color = vec4(corrected, linear, gl_FragCoord.w, 1.0); }\n");
    glEnableVertexAttribArray(0);
}

/* The weights, each over its vertex's w, that place the triangle's point at (x, y): Cramer's rule on x, y and w. */
static void solve_weights(const corner corners[3], double x, double y, double weights[3]) {
    double determinant = 0;
    for (int index = 0; index < 3; index++) {
        const float *p = corners[(index + 1) % 3].position;
        const float *q = corners[(index + 2) % 3].position;
        double across[3] = {(double)p[1] * q[3] - (double)p[3] * q[1], (double)p[3] * q[0] - (double)p[0] * q[3],
                            (double)p[0] * q[1] - (double)p[1] * q[0]};
        weights[index] = across[0] * x + across[1] * y + across[2];
        determinant += across[2] * corners[index].position[3];
    }
    for (int index = 0; index < 3; index++)
        weights[index] /= determinant;
}

/* Gives how many pixels were drawn. */
static int check_triangle(const corner corners[3], double tolerance) {
    static float pixels[SIZE][SIZE][4];
    render_buffer(GL_ARRAY_BUFFER, 3 * sizeof *corners, corners);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_FLOAT, pixels);

    int drawn = 0;
    for (int y = 0; y < SIZE; y++) {
        for (int x = 0; x < SIZE; x++) {
            if (pixels[y][x][3] == 0)
                continue;
            double weights[3];
            solve_weights(corners, (x + 0.5) * 2 / SIZE - 1, (y + 0.5) * 2 / SIZE - 1, weights);
            double inverse_w = weights[0] + weights[1] + weights[2];
            double linear = weights[1] * corners[1].position[3] + 3 * weights[2] * corners[2].position[3];
            assert_true(fabs(pixels[y][x][0] - (weights[1] + 3 * weights[2]) / inverse_w) < tolerance);
            assert_true(fabs(pixels[y][x][1] - linear) < tolerance);
            assert_true(fabs(pixels[y][x][2] - inverse_w) < tolerance);
            drawn++;
        }
    }
    return drawn;
}

TEST(interpolation_follows_perspective_at_every_size) {
    begin();
    uint64_t seed = 7;
    for (int round = 0; round < 30; round++) {
        float radius = round % 3 == 0 ? 0.1f : round % 3 == 1 ? 0.5f : 5;
        corner corners[3];
        for (int index = 0; index < 3; index++) {
            float angle = 2.1f * (float)index + test_random_between(&seed, 0, 0.5f);
            float w = test_random_between(&seed, 1, 3);
            corners[index] = (corner){{radius * cosf(angle) * w, radius * sinf(angle) * w, 0, w}};
        }
        assert_true(check_triangle(corners, 0.01) > 10);
    }
}

TEST(interpolation_is_unchanged_by_clipping) {
    begin();
    const corner behind_the_eye[3] = {{{-3, -2, 2, 3}}, {{3, -1, 1, 2}}, {{0.2f, 1.5f, -2, -0.5f}}};
    const corner past_the_far_plane[3] = {{{-4, -3, 9, 4}}, {{1, -1, 0, 1}}, {{0, 2, 0, 2}}};
    assert_true(check_triangle(behind_the_eye, 0.002) > 1000);
    assert_true(check_triangle(past_the_far_plane, 0.002) > 1000);
}
