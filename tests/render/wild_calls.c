/* Random sequences of calls, with numbers from the edges of their ranges. Each may be refused, but none may crash or
 * write outside the buffers that it was given. */
#include "support/render.h"

#include <string.h>

enum { NAMES = 4, GUARDED_BYTES = 256 };

static uint64_t seed;

#define PICK(...) ((const int64_t[]){__VA_ARGS__}[test_random(&seed) % (sizeof((int64_t[]){__VA_ARGS__}) / 8)])

static GLintptr wild_offset(void) {
    return PICK(0, 0, 0, 0, 1, 4, 16, 64, 1020, 1024, -4, INT32_MAX, INT64_C(1) << 32, INT64_MAX - 3, INT64_MIN);
}

static GLint wild_int(void) {
    return (GLint)PICK(0, 0, 1, 2, 3, 100, -1, INT32_MAX, INT32_MIN);
}

static GLsizei small_count(void) {
    return (GLsizei)PICK(0, 1, 3, 4, 7, 300, -1);
}

static GLuint any_name(void) {
    return test_random(&seed) % NAMES;
}

static GLenum any_target(void) {
    return PICK(GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_UNIFORM_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER,
                GL_SHADER_STORAGE_BUFFER);
}

static void change_a_buffer(void) {
    static uint32_t noise[1024];
    noise[test_random(&seed) % 256] = test_random(&seed) >> test_random(&seed) % 32;
    switch (test_random(&seed) % 9) {
    case 0:
        glBindBuffer(any_target(), any_name());
        break;
    case 1:
    case 2:
        glNamedBufferDataEXT(any_name(), PICK(0, 1, 100, 1024, 1024, 4096), noise, GL_STREAM_DRAW);
        break;
    case 3:
        glBufferSubData(any_target(), wild_offset(), PICK(0, 4, 1024, -1), noise);
        break;
    case 4:
        glCopyBufferSubData(any_target(), any_target(), wild_offset(), wild_offset(), wild_offset());
        break;
    case 5:
        glBindBufferRange(any_target(), 0, any_name(), wild_offset(), wild_offset());
        break;
    case 6:
        glBindBufferBase(any_target(), 0, any_name());
        break;
    case 7:
        glMapBufferRange(any_target(), wild_offset(), wild_offset(), test_random(&seed) % 64);
        glUnmapBuffer(any_target());
        break;
    default:
        glDeleteBuffers(test_random(&seed) % 2, (GLuint[]){any_name()});
    }
}

static void change_an_array(void) {
    GLuint index = test_random(&seed) % 2;
    glBindVertexBuffer(index, any_name(), wild_offset(), (GLsizei)PICK(0, 1, 16, 2048, -1));
    glVertexAttribFormat(index, (GLint)PICK(1, 3, 4), PICK(GL_FLOAT, GL_BYTE, GL_DOUBLE), GL_FALSE, PICK(0, 3, 2047));
    glVertexBindingDivisor(index, PICK(0, 0, 1, UINT32_MAX));
    glEnableVertexAttribArray(index);
}

static void draw(void) {
    GLenum mode = PICK(GL_POINTS, GL_LINE_LOOP, GL_TRIANGLES, GL_TRIANGLES, GL_TRIANGLE_FAN, GL_POLYGON, GL_PATCHES);
    GLint elements = 0;
    glGetIntegerv(GL_ELEMENT_ARRAY_BUFFER_BINDING, &elements);
    if (elements && test_random(&seed) % 2)
        glDrawElementsInstancedBaseVertexBaseInstance(mode, small_count(), PICK(GL_UNSIGNED_BYTE, GL_UNSIGNED_INT),
                                                      (const void *)wild_offset(), (GLsizei)PICK(1, 2), wild_int(),
                                                      wild_int());
    else
        glDrawArraysInstancedBaseInstance(mode, wild_int(), small_count(), (GLsizei)PICK(1, 2), wild_int());
}

static void change_the_rest(void) {
    glViewport(wild_int(), wild_int(), wild_int(), wild_int());
    glScissor(wild_int(), wild_int(), wild_int(), wild_int());
    if (test_random(&seed) % 2)
        glBeginTransformFeedback(GL_TRIANGLES);
    else
        glEndTransformFeedback();
}

TEST(wild_buffer_and_draw_calls_stay_inside_their_objects) {
    render_begin(RENDER_COMPATIBILITY, 16, 16);
    RENDER_PROGRAM(.vertex = GLSL(
                       430, in vec4 position; layout(location = 1) in vec4 other; out vec4 result;
                       uniform Block { vec4 shifts[8]; }; buffer Store { vec4 stored[]; }; void main() {
                           result = gl_Position = position + shifts[gl_VertexID];
                           stored[int(other.x)] = other;
                       }),
                   .fragment = GLSL(430, out vec4 color; void main() { color = vec4(1); }), .feedback = {"result"});
    uint8_t pattern[GUARDED_BYTES], found[GUARDED_BYTES];
    memset(pattern, 0x5A, sizeof pattern);
    glNamedBufferDataEXT(NAMES, sizeof pattern, pattern, GL_STATIC_DRAW);
    glEnable(GL_SCISSOR_TEST);

    static void (*const actions[])(void) = {
        change_a_buffer, change_a_buffer, change_a_buffer, change_an_array, draw, draw, change_the_rest};
    int accepted = 0;
    seed = 3;
    for (int step = 0; step < 20000; step++) {
        actions[test_random(&seed) % (sizeof actions / sizeof actions[0])]();
        accepted += glGetError() == GL_NO_ERROR;
    }
    glGetNamedBufferSubData(NAMES, 0, sizeof found, found);
    assert_memory_equal(found, pattern, sizeof found);
    assert_true(accepted > 4000);
}

TEST(a_draw_follows_storage_that_a_sharing_context_has_replaced) {
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = GLSL(330, uniform Block { vec4 tint; }; out vec4 color; void main() { color = tint; }));
    GLuint buffer = render_buffer(GL_UNIFORM_BUFFER, 16, (float[]){1, 0, 0, 1});
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    render_quad();

    EGLDisplay display = render_display();
    EGLContext first = eglGetCurrentContext();
    EGLSurface surface = eglGetCurrentSurface(EGL_DRAW);
    EGLContext second = eglCreateContext(display, EGL_NO_CONFIG_KHR, first, NULL);
    assert_true(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, second));
    glNamedBufferData(buffer, 32, (float[8]){0, 1, 0, 1}, GL_STATIC_DRAW);
    glDeleteBuffers(1, &buffer);
    assert_true(eglMakeCurrent(display, surface, surface, first));
    eglDestroyContext(display, second);
    render_quad();
    EXPECT_PIXEL(1, 1, 0, 1, 0, 1);
    EXPECT_NO_ERROR();
}
