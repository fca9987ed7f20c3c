/* NV_ and EXT_fragment_shader_barycentric. */
#include "support/render.h"

#include <stdio.h>

/* Red says whether interpolating by hand agrees with the rasteriser. The other channels are the vertices' numbers. */
static void use_program(const char *suffix, const float (*positions)[4], size_t count) {
    char fragment[1024];
    snprintf(fragment, sizeof fragment,
             "#version 450\n#extension GL_%s_fragment_shader_barycentric : require\n"
             "pervertex%s in int id[]; pervertex%s in Raw { float value; } raw[];\n"
             "in float curved; noperspective in float straight; uniform int last; out vec4 color;\n"
             "void main() { vec3 values = vec3(raw[0].value, raw[1].value, raw[2].value);\n"
             "vec2 by_hand = values * mat2x3(gl_BaryCoord%s, gl_BaryCoordNoPersp%s);\n"
             "color = vec4(distance(by_hand, vec2(curved, straight)) < 1e-3, vec3(id[0], id[1], id[last]) / 4); }",
             suffix, suffix, suffix, suffix, suffix);
    render_begin(RENDER_CORE, 32, 32);
    GLuint program = RENDER_PROGRAM("#version 450\nin vec4 position; out int id; out Raw { float value; };\n"
                                    "out float curved; out float straight;\n"
                                    "void main() { id = gl_VertexID; value = curved = straight = 1 + id * id;\n"
                                    "gl_Position = vec4(position.xy * position.w, 0, position.w); }",
                                    .fragment = fragment);
    glUniform1i(glGetUniformLocation(program, "last"), 2);
    render_buffer(GL_ARRAY_BUFFER, count * sizeof *positions, positions);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

#define EXPECT_VERTICES(x, y, first, second, third) \
    EXPECT_PIXEL(x, y, 1, (first) / 4.0f, (second) / 4.0f, (third) / 4.0f)

TEST(a_strips_vertices_are_numbered_by_the_provoking_convention_whichever_way_it_faces) {
    for (int mirror = -1; mirror <= 1; mirror += 2) {
        const float side = (float)mirror;
        const float corners[4][4] = {{-side, -1, 0, 1}, {side, -1, 0, 2}, {-side, 1, 0, 3}, {side, 1, 0, 5}};
        use_program(mirror > 0 ? "NV" : "EXT", corners, 4);
        int near = mirror > 0 ? 5 : 26, far = 31 - near;
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        EXPECT_VERTICES(near, 9, 0, 1, 2);
        EXPECT_VERTICES(far, 20, 2, 1, 3);
        glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        EXPECT_VERTICES(near, 9, 0, 1, 2);
        EXPECT_VERTICES(far, 20, 1, 3, 2);
    }
}

TEST(a_clipped_triangle_keeps_the_vertices_that_it_was_given) {
    use_program("NV", (const float[][4]){{-1, -1, 0, 1}, {3000, -1, 0, 2}, {-1, 3, 0, 4}}, 3);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    EXPECT_RECT(0, 0, 32, 32, 1, 0, 0.25f, 0.5f);
}

TEST(lines_and_points_have_weights_for_just_the_vertices_that_they_have) {
    use_program("NV", (const float[][4]){{-1, 1 / 32.0f, 0, 1}, {1, 1 / 32.0f, 0, 3}, {1 / 32.0f, -31 / 32.0f, 0, 1}},
                3);
    for (int first = 0; first < 2; first++) {
        glProvokingVertex(first ? GL_FIRST_VERTEX_CONVENTION : GL_LAST_VERTEX_CONVENTION);
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_LINES, 0, 2);
        glDrawArrays(GL_POINTS, 2, 1);
        EXPECT_VERTICES(9, 16, 0, 1, 1);
        EXPECT_VERTICES(16, 0, 2, 2, 2);
    }
}
