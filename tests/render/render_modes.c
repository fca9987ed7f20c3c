/* What feedback and selection modes report of polygons. */
#include "support/render.h"

static float reported[256];

/* Window coordinates are then the same as those given. */
static void begin_feedback(GLenum type) {
    render_begin(RENDER_COMPATIBILITY, 8, 8);
    glOrtho(0, 8, 0, 8, -1, 1);
    glFeedbackBuffer(256, type, reported);
    glRenderMode(GL_FEEDBACK);
}

static void expect_reported(const float *expected, int count) {
    assert_int_equal(glRenderMode(GL_RENDER), count);
    for (int i = 0; i < count; i++)
        assert_float_equal(reported[i], expected[i], 1e-4);
}

#define EXPECT_REPORTED(...) expect_reported((float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float))
#define DRAW(mode, ...) draw(mode, (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__}) / sizeof(int))

static void draw(GLenum mode, const int *coordinates, size_t count) {
    glBegin(mode);
    for (size_t i = 0; i < count; i += 2) {
        glColor3f((float)i / 8, 0, 0);
        glVertex2iv(&coordinates[i]);
    }
    glEnd();
}

TEST(quads_and_polygons_are_fed_back_whole) {
    begin_feedback(GL_2D);
    DRAW(GL_POLYGON, 1, 1, 3, 1, 4, 2, 3, 3, 1, 3);
    DRAW(GL_QUADS, 1, 1, 2, 1, 2, 2, 1, 2);
    DRAW(GL_QUAD_STRIP, 1, 1, 2, 1, 1, 2, 2, 2, 1, 3, 2, 3);
    EXPECT_REPORTED(GL_POLYGON_TOKEN, 5, 1, 1, 3, 1, 4, 2, 3, 3, 1, 3, GL_POLYGON_TOKEN, 4, 1, 1, 2, 1, 2, 2, 1, 2,
                    GL_POLYGON_TOKEN, 4, 1, 1, 2, 1, 2, 2, 1, 2, GL_POLYGON_TOKEN, 4, 1, 2, 2, 2, 2, 3, 1, 3);
}

TEST(a_clipped_quad_is_fed_back_as_one_polygon) {
    begin_feedback(GL_2D);
    DRAW(GL_QUADS, 4, 4, 7, 1, 10, 4, 7, 7);
    EXPECT_REPORTED(GL_POLYGON_TOKEN, 5, 4, 4, 7, 1, 8, 2, 8, 6, 7, 7);
}

TEST(a_restart_ends_the_polygon_that_is_fed_back) {
    begin_feedback(GL_2D);
    glVertexPointer(2, GL_INT, 0, (int[]){1, 1, 2, 1, 2, 2, 1, 2, 5, 5});
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawElements(GL_POLYGON, 8, GL_UNSIGNED_BYTE, (uint8_t[]){0, 1, 2, 3, 255, 1, 4, 3});
    EXPECT_REPORTED(GL_POLYGON_TOKEN, 4, 1, 1, 2, 1, 2, 2, 1, 2, GL_POLYGON_TOKEN, 3, 2, 1, 5, 5, 1, 2);
}

TEST(an_outline_is_fed_back_without_its_diagonal_or_its_hidden_edges) {
    begin_feedback(GL_2D);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glBegin(GL_QUADS);
    for (int i = 0; i < 4; i++) {
        glEdgeFlag(i != 1);
        glVertex2i(i == 1 || i == 2 ? 2 : 1, i < 2 ? 1 : 2);
    }
    glEnd();
    EXPECT_REPORTED(GL_LINE_RESET_TOKEN, 1, 1, 2, 1, GL_LINE_TOKEN, 2, 2, 1, 2, GL_LINE_TOKEN, 1, 2, 1, 1);
}

TEST(a_flat_polygon_is_fed_back_in_the_colour_of_its_provoking_vertex) {
    const struct {
        GLenum mode;
        float red;
    } cases[] = {{GL_POLYGON, 0}, {GL_QUADS, 0.75f}, {GL_QUAD_STRIP, 0.75f}};
    for (size_t i = 0; i < 3; i++) {
        begin_feedback(GL_3D_COLOR);
        glShadeModel(GL_FLAT);
        DRAW(cases[i].mode, 1, 1, 2, 1, 2, 2, 1, 2);
        assert_int_equal(glRenderMode(GL_RENDER), 2 + 4 * 7);
        for (int corner = 0; corner < 4; corner++)
            assert_float_equal(reported[2 + 7 * corner + 3], cases[i].red, 1e-6);
    }
}

TEST(corners_that_their_edge_flags_hide_are_not_selected) {
    GLuint hits[8];
    render_begin(RENDER_COMPATIBILITY, 8, 8);
    glSelectBuffer(8, hits);
    glRenderMode(GL_SELECT);
    glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
    glEdgeFlag(GL_FALSE);
    glRectf(-0.5f, -0.5f, 0.5f, 0.5f);
    assert_int_equal(glRenderMode(GL_RENDER), 0);
}
