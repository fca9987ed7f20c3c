/* What each kind of draw feeds the vertex shader, seen through transform feedback. */
#include "support/render.h"

enum { CAPTURED_BYTES = 4096 };

static GLuint written_query;

static void begin_capture(render_profile profile, const char *vertex_shader) {
    render_begin(profile, 4, 4);
    RENDER_PROGRAM(.vertex = vertex_shader, .feedback = {"result"});
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                     render_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, CAPTURED_BYTES, NULL));
    glEnable(GL_RASTERIZER_DISCARD);
    glGenQueries(1, &written_query);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, written_query);
    glBeginTransformFeedback(GL_POINTS);
}

static void expect_captured(const float *expected, size_t count, size_t components) {
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    GLuint written = 0;
    glGetQueryObjectuiv(written_query, GL_QUERY_RESULT, &written);
    EXPECT_NO_ERROR();
    assert_int_equal(written * components, count);
    float found[CAPTURED_BYTES / sizeof(float)];
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof found, found);
    for (size_t i = 0; i < count; i++)
        assert_float_equal(found[i], expected[i], 1e-6);
}

#define EXPECT_CAPTURED(components, ...) \
    expect_captured((const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / sizeof(float), components)

static const char pass_vector[] = GLSL(330, in vec4 position; out vec4 result; void main() { result = position; });
static const char sum_of_two[] = GLSL(
    330, in float position; layout(location = 1) in float other; out float result;
    void main() { result = position + other; });

static GLuint float_array(GLuint attribute, const float *values, size_t count) {
    GLuint buffer = render_buffer(GL_ARRAY_BUFFER, count * sizeof *values, values);
    glVertexAttribPointer(attribute, 1, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(attribute);
    return buffer;
}

static const float counting[] = {0, 1, 2, 3, 4, 5, 6, 7};

static void draw_one(GLint size, GLenum type, GLboolean normalized, const void *bytes) {
    glVertexAttribPointer(0, size, type, normalized, 0, bytes);
    glDrawArrays(GL_POINTS, 0, 1);
}

TEST(each_attribute_format_is_converted_and_padded) {
    begin_capture(RENDER_COMPATIBILITY, pass_vector);
    glEnableVertexAttribArray(0);
    draw_one(2, GL_BYTE, GL_TRUE, (int8_t[]){127, -128});
    draw_one(3, GL_UNSIGNED_SHORT, GL_FALSE, (uint16_t[]){1, 2, 65535});
    draw_one(GL_BGRA, GL_UNSIGNED_BYTE, GL_TRUE, (uint8_t[]){255, 0, 51, 102});
    draw_one(1, GL_HALF_FLOAT, GL_FALSE, (uint16_t[]){0xC100});
    draw_one(2, GL_DOUBLE, GL_FALSE, (double[]){0.25, -8});
    draw_one(4, GL_INT_2_10_10_10_REV, GL_FALSE, (uint32_t[]){5 | 1023U << 10 | 511U << 20 | 2U << 30});
    EXPECT_CAPTURED(4, 1, -1, 0, 1, 1, 2, 65535, 1, 0.2f, 0, 1, 0.4f, -2.5f, 0, 0, 1, 0.25f, -8, 0, 1, 5, -1, 511, -2);
}

TEST(an_array_that_is_off_gives_the_current_value_at_each_draw) {
    begin_capture(RENDER_CORE, sum_of_two);
    float_array(0, counting, 8);
    glVertexAttrib1f(1, 10);
    glDrawArrays(GL_POINTS, 1, 2);
    glVertexAttrib4Nub(1, 51, 0, 0, 0);
    glDrawArrays(GL_POINTS, 1, 1);
    glVertexAttribP1ui(1, GL_INT_2_10_10_10_REV, GL_FALSE, 1020);
    glDrawArrays(GL_POINTS, 1, 1);
    EXPECT_CAPTURED(1, 11, 12, 1.2f, -3);
}

TEST(a_divisor_steps_with_instances_from_the_base_instance) {
    begin_capture(RENDER_CORE, sum_of_two);
    float_array(0, counting, 8);
    float_array(1, (float[]){100, 200, 300}, 3);
    glVertexAttribDivisor(1, 2);
    glDrawArraysInstancedBaseInstance(GL_POINTS, 3, 2, 3, 1);
    EXPECT_CAPTURED(1, 203, 204, 203, 204, 303, 304);
}

TEST(the_restart_index_is_compared_before_the_base_vertex_is_added) {
    begin_capture(RENDER_CORE, sum_of_two);
    float_array(0, counting, 8);
    render_buffer(GL_ELEMENT_ARRAY_BUFFER, 4, (uint8_t[]){0, 2, 3, 1});
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(2);
    glDrawElementsBaseVertex(GL_POINTS, 4, GL_UNSIGNED_BYTE, NULL, 2);
    glPrimitiveRestartIndex(0x102);
    glDrawElements(GL_POINTS, 1, GL_UNSIGNED_BYTE, (void *)1);
    EXPECT_CAPTURED(1, 2, 5, 3, 2);
}

TEST(queued_draws_keep_the_bytes_of_a_buffer_that_is_filled_again) {
    begin_capture(RENDER_CORE, sum_of_two);
    GLuint buffer = float_array(0, (float[]){1}, 1);
    glDrawArrays(GL_POINTS, 0, 1);
    glBufferData(GL_ARRAY_BUFFER, sizeof(float), NULL, GL_STREAM_DRAW);
    *(float *)glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof(float), GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT) = 2;
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glDrawArrays(GL_POINTS, 0, 1);
    glBufferData(GL_ARRAY_BUFFER, sizeof counting, counting, GL_STREAM_DRAW);
    glDrawArrays(GL_POINTS, 3, 1);
    glBufferData(GL_ARRAY_BUFFER, sizeof counting, counting, GL_STREAM_DRAW);
    *(float *)glMapBufferRange(GL_ARRAY_BUFFER, 4, sizeof(float), GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT) = 9;
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glDrawArrays(GL_POINTS, 1, 2);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof(float), (float[]){4});
    glDrawArrays(GL_POINTS, 0, 1);
    glDeleteBuffers(1, &buffer);
    EXPECT_CAPTURED(1, 1, 2, 3, 9, 2, 4);
}

TEST(an_array_with_nothing_behind_it_reads_zeros) {
    begin_capture(RENDER_CORE, sum_of_two);
    float_array(0, counting, 8);
    GLuint deleted = float_array(1, counting, 8);
    glVertexAttribPointer(1, 1, GL_FLOAT, GL_FALSE, 0, (void *)4);
    glDeleteBuffers(1, &deleted);
    glDrawArrays(GL_POINTS, 7, 2);
    EXPECT_CAPTURED(1, 7, 0);
}

TEST(indirect_draws_stop_at_the_count_in_the_parameter_buffer) {
    begin_capture(RENDER_CORE, sum_of_two);
    float_array(0, counting, 8);
    render_buffer(GL_ELEMENT_ARRAY_BUFFER, 6, (uint16_t[]){2, 1, 0});
    const uint32_t commands[][6] = {{2, 1, 1, 4, 0}, {1, 2, 0, 0, 0}, {3, 1, 0, 0, 0}};
    render_buffer(GL_DRAW_INDIRECT_BUFFER, sizeof commands, commands);
    render_buffer(GL_PARAMETER_BUFFER, 8, (uint32_t[]){0, 2});
    glMultiDrawElementsIndirectCount(GL_POINTS, GL_UNSIGNED_SHORT, NULL, 4, 3, sizeof commands[0]);
    glMultiDrawElementsIndirect(GL_POINTS, GL_UNSIGNED_SHORT, NULL, 4, sizeof commands[0]);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    EXPECT_CAPTURED(1, 5, 4, 2, 2);
}

TEST(paused_feedback_captures_nothing_and_takes_any_primitive) {
    begin_capture(RENDER_CORE, sum_of_two);
    float_array(0, counting, 8);
    glDrawArrays(GL_POINTS, 1, 1);
    glDrawArrays(GL_LINES, 2, 2);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    glPauseTransformFeedback();
    glDrawArrays(GL_LINES, 2, 2);
    glResumeTransformFeedback();
    glDrawArrays(GL_POINTS, 5, 1);
    EXPECT_CAPTURED(1, 1, 5);
}

TEST(drawing_from_a_mapped_buffer_is_refused) {
    begin_capture(RENDER_CORE, sum_of_two);
    float_array(0, counting, 8);
    glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY);
    glDrawArrays(GL_POINTS, 1, 1);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glDrawArrays(GL_POINTS, 2, 1);
    EXPECT_CAPTURED(1, 2);
}

TEST(an_occlusion_query_counts_samples_and_decides_conditional_rendering) {
    render_begin(RENDER_CORE, 20, 10);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = GLSL(330, out vec4 color; void main() { color = vec4(1); }));
    GLuint queries[2];
    glGenQueries(2, queries);
    glBeginQuery(GL_SAMPLES_PASSED, queries[0]);
    render_rect(-1, -1, 0, 1, 0);
    glEndQuery(GL_SAMPLES_PASSED);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[1]);
    glEndQuery(GL_ANY_SAMPLES_PASSED);

    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < 2; i++) {
        glBeginConditionalRender(queries[i], GL_QUERY_WAIT);
        render_rect((float)i - 1, -1, (float)i, 1, 0);
        glEndConditionalRender();
    }
    EXPECT_RECT(0, 0, 10, 10, 1, 1, 1, 1);
    EXPECT_RECT(10, 0, 10, 10, 0, 0, 0, 0);
    GLuint samples = 0;
    glGetQueryObjectuiv(queries[0], GL_QUERY_RESULT, &samples);
    assert_int_equal(samples, 100);
    EXPECT_NO_ERROR();
}
