/* Primitives that cross many tiles are binned in several goes, some only while their pass is drawn. Under a narrow
 * scissor the same ones are binned at once, and must give the same bits there. */
#include "support/render.h"

enum { WIDTH = 16384, HEIGHT = 2, SEEN_X = 5000, SEEN_WIDTH = 16 };

static void begin(const char *geometry) {
    render_begin(RENDER_COMPATIBILITY, 1, 1);
    render_framebuffer(WIDTH, HEIGHT, GL_RGBA32F, 0, 0);
    /* Ends alternate between left and right. Depths beyond 1 have some primitives clipped, and a few clipped away. */
    RENDER_PROGRAM(.vertex = GLSL(410, layout(location = 0) out float shade; void main() {
                       shade = fract(gl_VertexID * 0.6180339);
                       float x = (gl_VertexID % 2 * 2 - 1) * (0.9 + shade / 10);
                       gl_Position = vec4(x, cos(gl_VertexID), 1.3 * sin(gl_VertexID * 0.7), 1);
                   }),
                   .geometry = geometry,
                   .fragment = GLSL(410, layout(location = 0) in float shade; out vec4 color; void main() {
                       color = vec4(shade, gl_FragCoord.z, 1, 0.0001);
                   }));
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA); /* every primitive counts, and so does their order */
}

static void expect_same_under_scissor(GLenum mode, int vertex_count) {
    float pictures[2][HEIGHT * SEEN_WIDTH][4];
    glScissor(SEEN_X, 0, SEEN_WIDTH, HEIGHT);
    for (int i = 0; i < 2; i++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(mode, 0, vertex_count);
        glReadPixels(SEEN_X, 0, SEEN_WIDTH, HEIGHT, GL_RGBA, GL_FLOAT, pictures[i]);
        glEnable(GL_SCISSOR_TEST);
    }
    assert_true(pictures[0][0][2] > 10);
    assert_memory_equal(pictures[0], pictures[1], sizeof pictures[0]);
}

TEST(many_wide_triangles_are_each_drawn_once_and_in_order) {
    begin(NULL);
    expect_same_under_scissor(GL_TRIANGLE_STRIP, 30000);
}

TEST(many_wide_outlines_are_each_drawn_once_and_in_order) {
    begin(NULL);
    glPolygonMode(GL_FRONT, GL_LINE);
    expect_same_under_scissor(GL_TRIANGLES, 45000);
}

TEST(many_wide_triangles_keep_their_order_across_viewports) {
    begin(GLSL(410, layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
               layout(location = 0) in float given[]; layout(location = 0) out float shade; void main() {
                   for (int i = 0; i < 3; i++) {
                       gl_ViewportIndex = gl_PrimitiveIDIn / 5 % 2;
                       gl_Position = gl_in[i].gl_Position;
                       shade = given[i];
                       EmitVertex();
                   }
               }));
    glEnable(GL_DEPTH_CLAMP);
    glDepthRangeIndexed(1, 0.25, 0.5);
    expect_same_under_scissor(GL_TRIANGLE_STRIP, 10000);
}

TEST(the_stipple_runs_on_along_a_strip_of_very_many_dashes) {
    begin(NULL);
    glEnable(GL_LINE_STIPPLE);
    glLineStipple(7, 0x5555);
    expect_same_under_scissor(GL_LINE_STRIP, 1000);
}
