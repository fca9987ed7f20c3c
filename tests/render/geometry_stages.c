/* The geometry stages on draws large enough to be cut into many pieces, against values worked out here. */
#include "support/render.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static GLuint capture_buffer(size_t size_bytes) {
    GLuint buffer = render_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, size_bytes, NULL);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    return buffer;
}

static GLuint begin_capture(GLenum mode) {
    GLuint query;
    glGenQueries(1, &query);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(mode);
    return query;
}

static const void *end_capture(GLuint query, GLuint expected_primitives) {
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    GLuint written;
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &written);
    EXPECT_NO_ERROR();
    assert_int_equal(written, expected_primitives);
    return glMapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, GL_READ_ONLY);
}

static const char ids_shader[] = GLSL(330 core, flat out ivec2 ids; void main() {
    ids = ivec2(gl_VertexID, gl_InstanceID);
    gl_Position = vec4(0);
});

TEST(feedback_keeps_the_order_of_instances_of_every_size) {
    static const int sizes[][2] = {{1, 5000}, {7, 3000}, {97, 300}, {20001, 3}};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++) {
        int count = sizes[i][0], instances = sizes[i][1];
        render_begin(RENDER_CORE, 4, 4);
        RENDER_PROGRAM(.vertex = ids_shader, .feedback = {"ids"});
        capture_buffer((size_t)count * instances * 8);
        GLuint query = begin_capture(GL_POINTS);
        glDrawArraysInstanced(GL_POINTS, 5, count, instances);
        const int(*ids)[2] = end_capture(query, count * instances);
        for (int vertex = 0; vertex < count * instances; vertex++)
            assert_true(ids[vertex][0] == 5 + vertex % count && ids[vertex][1] == vertex / count);
    }
}

TEST(long_strips_restart_and_keep_their_winding_across_pieces) {
    enum { COUNT = 60000, RESTART = 0xffff };
    static uint16_t indices[COUNT];
    static int expected[3 * COUNT];
    uint64_t seed = 1;
    int *end = expected;
    for (int i = 0, length = 0; i < COUNT; i++) {
        indices[i] = test_random(&seed) % (i < COUNT / 2 ? 9 : 9000) ? test_random(&seed) % RESTART : RESTART;
        length = indices[i] == RESTART ? 0 : length + 1;
        if (length < 3)
            continue;
        *end++ = indices[length % 2 ? i - 2 : i - 1];
        *end++ = indices[length % 2 ? i - 1 : i - 2];
        *end++ = indices[i];
    }
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.vertex = ids_shader, .feedback = {"ids"});
    render_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    capture_buffer(sizeof expected * 2);
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(RESTART);
    GLuint query = begin_capture(GL_TRIANGLES);
    glDrawElementsBaseVertex(GL_TRIANGLE_STRIP, COUNT, GL_UNSIGNED_SHORT, NULL, 3);
    const int(*ids)[2] = end_capture(query, (end - expected) / 3);
    for (int i = 0; i < end - expected; i++)
        assert_int_equal(ids[i][0], expected[i] + 3);
}

TEST(a_geometry_shader_emits_in_order_up_to_its_limit_and_the_end_of_the_buffer) {
    enum { COUNT = 50000, ROOM = 70001 };
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.vertex = ids_shader, .feedback = {"value"},
                   .geometry = GLSL(330 core, layout(points) in; layout(points, max_vertices = 3) out;
                                    flat in ivec2 ids[]; flat out int value; void main() {
                                        for (int i = 0; i < ids[0].x % 5; i++) {
                                            value = gl_PrimitiveIDIn * 4 + i;
                                            EmitVertex();
                                        }
                                    }));
    capture_buffer(ROOM * sizeof(int));
    GLuint query = begin_capture(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, COUNT);
    const int *values = end_capture(query, ROOM);
    for (int point = 0, written = 0; written < ROOM; point++)
        for (int i = 0; i < point % 5 && i < 3 && written < ROOM; i++)
            assert_int_equal(values[written++], point * 4 + i);
}

static const char copy_shader[] = GLSL(330 core, layout(location = 0) in float given; out float value; void main() {
    value = given + 1.0;
    gl_Position = vec4(0);
});

static void read_floats_from(GLuint buffer) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

TEST(a_draw_sees_what_feedback_wrote_just_before_with_no_barrier) {
    enum { COUNT = 30000, STEPS = 20 };
    static float zeros[COUNT];
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.vertex = copy_shader, .feedback = {"value"});
    GLuint buffers[2] = {render_buffer(GL_ARRAY_BUFFER, sizeof zeros, zeros), capture_buffer(sizeof zeros)};
    glEnable(GL_RASTERIZER_DISCARD);
    for (int step = 0; step < STEPS; step++) {
        read_floats_from(buffers[step % 2]);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[1 - step % 2]);
        glBeginTransformFeedback(GL_POINTS);
        glDrawArrays(GL_POINTS, 0, COUNT);
        glEndTransformFeedback();
    }
    const float *values = glMapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, GL_READ_ONLY);
    for (int i = 0; i < COUNT; i++)
        assert_true(values[i] == STEPS);
}

TEST(a_draw_sees_what_feedback_wrote_to_an_array_that_stayed_bound) {
    enum { COUNT = 2048, STEPS = 30 };
    static float zeros[COUNT * (STEPS + 1)];
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.vertex = copy_shader, .feedback = {"value"});
    GLuint buffer = render_buffer(GL_ARRAY_BUFFER, sizeof zeros, zeros);
    read_floats_from(buffer);
    glEnable(GL_RASTERIZER_DISCARD);
    for (int step = 0; step < STEPS; step++) {
        GLsizeiptr size = COUNT * sizeof(float);
        glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer, (step + 1) * size, size);
        glBeginTransformFeedback(GL_POINTS);
        glDrawArrays(GL_POINTS, step * COUNT, COUNT);
        glEndTransformFeedback();
    }
    const float *values = glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY);
    for (int i = 0; i < COUNT * (STEPS + 1); i++)
        assert_int_equal((int)values[i], i / COUNT);
}

TEST(each_draw_sees_the_buffer_as_it_was_whether_writes_rename_or_queue) {
    static const float zeros[1 << 18];
    for (size_t size = 16; size <= sizeof zeros; size *= 256) {
        render_begin(RENDER_CORE, 4, 4);
        RENDER_PROGRAM(.vertex = copy_shader, .feedback = {"value"});
        read_floats_from(render_buffer(GL_ARRAY_BUFFER, size, zeros));
        capture_buffer(500 * sizeof(float));
        GLuint query = begin_capture(GL_POINTS);
        for (int i = 0; i < 500; i++) {
            glBufferSubData(GL_ARRAY_BUFFER, 4, 4, &(float){(float)i});
            glDrawArrays(GL_POINTS, 1, 1);
        }
        const float *values = end_capture(query, 500);
        for (int i = 0; i < 500; i++)
            assert_true(values[i] == (float)i + 1);
    }
}

TEST(vertices_outside_their_buffer_read_as_zero) {
    static const uint32_t indices[] = {1, 2, 0x7fffffff, 0xfffffffe, 0x40000001, 0};
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.vertex = copy_shader, .feedback = {"value"});
    read_floats_from(render_buffer(GL_ARRAY_BUFFER, 11, (float[]){10, 20, 30}));
    render_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    capture_buffer(1000);
    GLuint query = begin_capture(GL_POINTS);
    glDrawElements(GL_POINTS, 100, GL_UNSIGNED_INT, NULL);
    assert_memory_equal(end_capture(query, 6), ((float[]){21, 1, 1, 1, 1, 11}), sizeof indices);
}

/* Blending makes the picture depend on the order of primitives, and there are enough to end the pass several times. */
static uint64_t hash_of_busy_scene(void) {
    enum { SIZE = 200 };
    static uint32_t pixels[SIZE * SIZE];
    render_begin(RENDER_CORE, SIZE, SIZE);
    RENDER_PROGRAM(.vertex = GLSL(330 core, out vec4 shade; void main() {
                       float turn = float(gl_VertexID / 3 + 977 * gl_InstanceID);
                       shade = fract(turn * vec4(0.113, 0.0171, 0.0037, 0.71));
                       vec2 corner = vec2(gl_VertexID % 3 == 1, gl_VertexID % 3 == 2);
                       gl_Position = vec4(2.0 * shade.yz - 1.0 + 0.03 * corner, 0, 1);
                   }),
                   .fragment = GLSL(330 core, in vec4 shade; out vec4 color; void main() { color = shade; }));
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 150000, 3);
    for (int i = 0; i < 2000; i++)
        glDrawArraysInstanced(GL_TRIANGLES, 3 * i, 3 + 3 * (i % 7), 1 + i % 3);
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof pixels / sizeof pixels[0]; i++)
        hash = (hash ^ pixels[i]) * 0x100000001b3;
    return hash;
}

/* The number of threads is fixed for a process, so the test runs itself again, with the hash to expect. */
TEST(any_number_of_threads_gives_the_same_bytes) {
    char hash[32];
    snprintf(hash, sizeof hash, "%llx", (unsigned long long)hash_of_busy_scene());
    assert_string_not_equal(hash, "0");
    const char *expected = getenv("SMALTI_TEST_EXPECTED_HASH");
    if (expected) {
        assert_string_equal(hash, expected);
        return;
    }
    static const char *const counts[] = {"1", "3", "16"};
    for (size_t i = 0; i < sizeof counts / sizeof counts[0]; i++) {
        char threads[32], expectation[64];
        snprintf(threads, sizeof threads, "SMALTI_THREADS=%s", counts[i]);
        snprintf(expectation, sizeof expectation, "SMALTI_TEST_EXPECTED_HASH=%s", hash);
        test_run_again(__func__, (const char *[]){threads, expectation, NULL});
    }
}

/* A patch of level n has n * (n + 1) points as isolines; the geometry shader doubles each, over several batches. */
TEST(tessellated_patches_pass_through_a_geometry_shader_in_order) {
    enum { PATCHES = 150 };
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.vertex = ids_shader, .feedback = {"value"},
                   .control = GLSL(400, layout(vertices = 20) out; flat in ivec2 ids[]; out int own[]; patch out int sum;
                                   void main() {
                                       own[gl_InvocationID] = ids[gl_InvocationID % gl_PatchVerticesIn].x;
                                       barrier();
                                       sum = own[0] + own[19];
                                       gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_PrimitiveID % 65;
                                   }),
                   .evaluation = GLSL(400, layout(isolines, point_mode) in; patch in int sum; out int passed;
                                      void main() { passed = sum; }),
                   .geometry = GLSL(400, layout(points, invocations = 2) in; layout(points, max_vertices = 9) out;
                                    in int passed[]; flat out int value; void main() {
                                        value = 2 * passed[0] + gl_InvocationID;
                                        EmitVertex();
                                    }));
    int total = 0;
    for (int patch = 0; patch < PATCHES; patch++)
        total += 2 * (patch % 65) * (patch % 65 + 1);
    capture_buffer(total * sizeof(int));
    glPatchParameteri(GL_PATCH_VERTICES, 2);
    GLuint query = begin_capture(GL_POINTS);
    glDrawArrays(GL_PATCHES, 0, 2 * PATCHES + 1);
    const int *values = end_capture(query, total);
    for (int patch = 0; patch < PATCHES; patch++)
        for (int i = 0; i < 2 * (patch % 65) * (patch % 65 + 1); i++)
            assert_int_equal(*values++, 2 * (4 * patch + 1) + i % 2);
}

TEST(a_uniform_block_bound_too_short_reads_zero_past_its_end) {
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.vertex = GLSL(420, layout(std140, binding = 0) uniform Block { vec4 rows[3]; }; out vec2 value;
                                  void main() { value = vec2(rows[2].x, rows[gl_VertexID].y); }),
                                              .feedback = {"value"});
    GLuint block = render_buffer(GL_UNIFORM_BUFFER, 48, (float[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
    capture_buffer(1000);
    GLuint query = begin_capture(GL_POINTS);
    for (GLsizeiptr size = 48; size >= 32; size -= 16) {
        glBindBufferRange(GL_UNIFORM_BUFFER, 0, block, 0, size);
        glDrawArrays(GL_POINTS, 1, 3);
    }
    assert_memory_equal(end_capture(query, 6), ((float[]){9, 6, 9, 10, 9, 0, 0, 6, 0, 0, 0, 0}), 48);
}
