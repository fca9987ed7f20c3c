/* Pipeline statistics queries, against counts worked out here. */
#include "support/render.h"

static const char flat_shader[] = GLSL(330 core, out vec4 color; void main() { color = vec4(1); });

static GLuint query;

static void begin_counting(GLenum target) {
    glGenQueries(1, &query);
    glBeginQuery(target, query);
}

static GLuint end_counting(GLenum target) {
    GLuint count;
    glEndQuery(target);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
    EXPECT_NO_ERROR();
    return count;
}

#define EXPECT_COUNT(target, expected, ...) \
    do { \
        begin_counting(target); \
        __VA_ARGS__; \
        assert_int_equal(end_counting(target), expected); \
    } while (0)

TEST(statistics_leave_out_restarts_and_vertices_that_no_index_names) {
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader, .fragment = flat_shader);
    const uint8_t indices[] = {0, 2, 4, 6, 255, 6, 2, 9, 255};
    render_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    EXPECT_COUNT(GL_VERTICES_SUBMITTED, 2 * 7, glDrawElementsInstanced(GL_TRIANGLE_STRIP, 9, GL_UNSIGNED_BYTE, 0, 2));
    EXPECT_COUNT(GL_PRIMITIVES_SUBMITTED, 3, glDrawElements(GL_TRIANGLE_STRIP, 9, GL_UNSIGNED_BYTE, 0));
    EXPECT_COUNT(GL_VERTEX_SHADER_INVOCATIONS, 5, glDrawElements(GL_TRIANGLE_STRIP, 9, GL_UNSIGNED_BYTE, 0));
}

TEST(statistics_of_clipping_drop_only_what_is_outside_a_plane) {
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.vertex = GLSL(
                       330 core, in vec4 position; void main() {
                           gl_Position = position;
                           gl_ClipDistance[0] = position.y;
                       }),
                   .fragment = flat_shader);
    EXPECT_COUNT(GL_CLIPPING_INPUT_PRIMITIVES, 2, render_rect(2, 0, 3, 1, 0));
    EXPECT_COUNT(GL_CLIPPING_OUTPUT_PRIMITIVES, 0, render_rect(2, 0, 3, 1, 0));
    EXPECT_COUNT(GL_CLIPPING_OUTPUT_PRIMITIVES, 0, render_rect(0, 0, 1, 1, 2));
    EXPECT_COUNT(GL_CLIPPING_OUTPUT_PRIMITIVES, 2, render_rect(0.5f, -1, 3, -0.5f, 0));
    glEnable(GL_CLIP_DISTANCE0);
    glEnable(GL_DEPTH_CLAMP);
    glEnable(GL_CULL_FACE);
    EXPECT_COUNT(GL_CLIPPING_OUTPUT_PRIMITIVES, 0, render_rect(0.5f, -1, 3, -0.5f, 0));
    EXPECT_COUNT(GL_CLIPPING_OUTPUT_PRIMITIVES, 2, render_rect(1, 0, 0, 1, 2));
}

TEST(statistics_count_each_run_of_the_fragment_shader) {
    enum { SIZE = 100, PIXELS = SIZE * SIZE };
    render_begin(RENDER_CORE, 4, 4);
    render_framebuffer(SIZE, SIZE, GL_RGBA8, GL_NONE, 0);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader, .fragment = flat_shader);
    EXPECT_COUNT(GL_FRAGMENT_SHADER_INVOCATIONS, 2 * PIXELS, render_quad(), render_quad());
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader, .fragment = GLSL(330 core, void main() { discard; }));
    EXPECT_COUNT(GL_FRAGMENT_SHADER_INVOCATIONS, PIXELS, render_quad());

    render_framebuffer(SIZE, SIZE, GL_RGBA8, GL_NONE, 4);
    EXPECT_COUNT(GL_FRAGMENT_SHADER_INVOCATIONS, PIXELS, render_rect(-1, -1, 5, 5, 0));
    glEnable(GL_SAMPLE_SHADING);
    glMinSampleShading(1);
    EXPECT_COUNT(GL_FRAGMENT_SHADER_INVOCATIONS, 4 * PIXELS, render_quad());
}
