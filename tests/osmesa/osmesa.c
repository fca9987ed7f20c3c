#include "osmesa/osmesa.h"

#include "support/test.h"

#include <string.h>

/* Two pixels wide and high: the bottom row is (255, 51, 0, 102), and the top row zeros. */
static OSMesaContext draw_into(void *buffer, GLenum format, GLenum type) {
    OSMesaContext context = OSMesaCreateContext(format, NULL);
    assert_true(OSMesaMakeCurrent(context, buffer, type, 2, 2));
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 2, 1);
    glClearColor(1, 0.2f, 0, 0.4f);
    glClear(GL_COLOR_BUFFER_BIT);
    return context;
}

static void expect_bottom_row(GLenum format, GLenum type, const void *pixel, size_t size) {
    _Alignas(float) uint8_t buffer[80], zeros[32] = {0};
    memset(buffer, 0xee, sizeof buffer);
    OSMesaContext context = draw_into(buffer, format, type);
    glFinish();
    assert_memory_equal(buffer, pixel, size);
    assert_memory_equal(buffer + size, pixel, size);
    assert_memory_equal(buffer + 2 * size, zeros, 2 * size);
    assert_int_equal(buffer[4 * size], 0xee);
    OSMesaDestroyContext(context);
}

TEST(osmesa_writes_every_format_in_its_own_order_and_in_every_type) {
    const struct {
        GLenum format;
        size_t count;
        uint8_t bytes[4];
    } formats[] = {
        {OSMESA_RGBA, 4, {255, 51, 0, 102}}, {OSMESA_BGRA, 4, {0, 51, 255, 102}}, {OSMESA_ARGB, 4, {102, 255, 51, 0}},
        {OSMESA_RGB, 3, {255, 51, 0}},       {OSMESA_BGR, 3, {0, 51, 255}},
    };
    for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++) {
        uint16_t shorts[4];
        float floats[4];
        for (size_t c = 0; c < 4; c++) {
            shorts[c] = formats[i].bytes[c] * 257;
            floats[c] = (float)formats[i].bytes[c] / 255;
        }
        expect_bottom_row(formats[i].format, GL_UNSIGNED_BYTE, formats[i].bytes, formats[i].count);
        expect_bottom_row(formats[i].format, GL_UNSIGNED_SHORT, shorts, formats[i].count * sizeof *shorts);
        expect_bottom_row(formats[i].format, GL_FLOAT, floats, formats[i].count * sizeof *floats);
    }
    expect_bottom_row(OSMESA_RGB_565, GL_UNSIGNED_SHORT_5_6_5, &(uint16_t){31 << 11 | 13 << 5}, 2);
}

static GLint get_integer(GLenum name) {
    GLint value = -1;
    glGetIntegerv(name, &value);
    return value;
}

TEST(osmesa_buffers_have_the_precision_and_range_of_their_type) {
    float buffer[16];
    const struct {
        GLenum format, type;
        GLint bits, alpha_bits;
        float red;
    } cases[] = {{OSMESA_RGBA, GL_UNSIGNED_SHORT, 16, 16, 1},
                 {OSMESA_BGR, GL_UNSIGNED_SHORT, 16, 0, 1},
                 {OSMESA_RGBA, GL_FLOAT, 32, 32, 2},
                 {OSMESA_RGB, GL_FLOAT, 32, 0, 2}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        OSMesaContext context = draw_into(buffer, cases[i].format, cases[i].type);
        assert_int_equal(get_integer(GL_RED_BITS), cases[i].bits);
        assert_int_equal(get_integer(GL_ALPHA_BITS), cases[i].alpha_bits);
        glEnable(GL_BLEND);
        glBlendFunc(GL_ONE, GL_ONE);
        glRectf(-1, -1, 1, 1);
        float red;
        glReadPixels(0, 0, 1, 1, GL_RED, GL_FLOAT, &red);
        assert_float_equal(red, cases[i].red, 0);
        OSMesaDestroyContext(context);
    }
}

TEST(osmesa_makes_each_profile_and_a_core_one_refuses_what_was_removed) {
    const struct {
        int profile, major, minor;
        GLint mask;
    } cases[] = {{OSMESA_COMPAT_PROFILE, 2, 1, GL_CONTEXT_COMPATIBILITY_PROFILE_BIT},
                 {OSMESA_COMPAT_PROFILE, 4, 6, GL_CONTEXT_COMPATIBILITY_PROFILE_BIT},
                 {OSMESA_CORE_PROFILE, 1, 0, GL_CONTEXT_CORE_PROFILE_BIT},
                 {OSMESA_CORE_PROFILE, 3, 1, GL_CONTEXT_CORE_PROFILE_BIT},
                 {OSMESA_CORE_PROFILE, 4, 6, GL_CONTEXT_CORE_PROFILE_BIT}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        uint32_t buffer[4];
        const int attributes[] = {OSMESA_PROFILE,
                                  cases[i].profile,
                                  OSMESA_CONTEXT_MAJOR_VERSION,
                                  cases[i].major,
                                  OSMESA_CONTEXT_MINOR_VERSION,
                                  cases[i].minor,
                                  0};
        OSMesaContext context = OSMesaCreateContextAttribs(attributes, NULL);
        assert_true(OSMesaMakeCurrent(context, buffer, GL_UNSIGNED_BYTE, 2, 2));
        assert_int_equal(get_integer(GL_CONTEXT_PROFILE_MASK), cases[i].mask);
        assert_int_equal(get_integer(GL_MAJOR_VERSION) * 10 + get_integer(GL_MINOR_VERSION), 46);
        glLineWidth(2); /* which is deprecated, but was never removed */
        assert_int_equal(glGetError(), GL_NO_ERROR);
        glLoadIdentity();
        assert_int_equal(glGetError(), cases[i].profile == OSMESA_CORE_PROFILE ? GL_INVALID_OPERATION : GL_NO_ERROR);
        OSMesaDestroyContext(context);
    }
    assert_null(OSMesaCreateContextAttribs((int[]){OSMESA_CONTEXT_MAJOR_VERSION, 5, 0}, NULL));
}

TEST(osmesa_follows_a_buffer_that_changes_its_size_and_type) {
    uint32_t small[4];
    uint16_t large[3][5][4];
    OSMesaContext context = draw_into(small, OSMESA_RGBA, GL_UNSIGNED_BYTE);
    assert_true(OSMesaMakeCurrent(context, large, GL_UNSIGNED_SHORT, 5, 3));
    glDisable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT);
    glFinish();
    assert_memory_equal(large[2][4], ((uint16_t[]){65535, 13107, 0, 26214}), sizeof large[2][4]);
    OSMesaDestroyContext(context);
}

TEST(osmesa_contexts_share_objects_when_asked_to) {
    uint32_t buffer[4];
    OSMesaContext first = draw_into(buffer, OSMESA_RGBA, GL_UNSIGNED_BYTE);
    GLuint list = glGenLists(1);
    OSMesaContext others[] = {OSMesaCreateContext(OSMESA_BGRA, NULL), OSMesaCreateContext(OSMESA_BGRA, first)};
    for (int shares = 0; shares < 2; shares++) {
        assert_true(OSMesaMakeCurrent(others[shares], buffer, GL_UNSIGNED_BYTE, 2, 2));
        assert_int_equal(glIsList(list), shares);
        OSMesaDestroyContext(others[shares]);
    }
    OSMesaDestroyContext(first);
}

TEST(osmesa_rows_can_be_longer_and_run_downward) {
    uint32_t buffer[6] = {1, 1, 1, 1, 1, 1};
    OSMesaContext context = draw_into(buffer, OSMESA_BGRA, GL_UNSIGNED_BYTE);
    OSMesaPixelStore(OSMESA_ROW_LENGTH, 3);
    OSMesaPixelStore(OSMESA_Y_UP, 0);
    glFlush();
    assert_memory_equal(buffer, ((uint32_t[]){0, 0, 1, 0x66ff3300, 0x66ff3300, 1}), sizeof buffer);
    OSMesaDestroyContext(context);
}

TEST(osmesa_gives_the_depth_buffer) {
    uint32_t buffer[4];
    OSMesaContext context = draw_into(buffer, OSMESA_RGBA, GL_UNSIGNED_BYTE);
    glClear(GL_DEPTH_BUFFER_BIT);
    GLint width, height, value_bytes;
    void *depths;
    assert_true(OSMesaGetDepthBuffer(context, &width, &height, &value_bytes, &depths));
    assert_int_equal(width * height * value_bytes, 16);
    assert_int_equal(((uint32_t *)depths)[1], UINT32_MAX);
    OSMesaDestroyContext(context);
}

TEST(osmesa_binds_unbinds_and_refuses_what_makes_no_sense) {
    uint32_t buffer[4];
    assert_null(OSMesaCreateContext(GL_COLOR_INDEX, NULL));
    assert_null(OSMesaCreateContextAttribs((int[]){-5, 1, 0}, NULL));
    const int core[] = {
        OSMESA_PROFILE, OSMESA_CORE_PROFILE, OSMESA_CONTEXT_MAJOR_VERSION, 3, OSMESA_CONTEXT_MINOR_VERSION, 3, 0};
    OSMesaContext context = OSMesaCreateContextAttribs(core, NULL);
    assert_false(OSMesaMakeCurrent(context, buffer, GL_UNSIGNED_SHORT_5_6_5, 2, 2));
    assert_false(OSMesaMakeCurrent(context, buffer, GL_UNSIGNED_BYTE, 0, 2));
    assert_true(OSMesaMakeCurrent(context, buffer, GL_UNSIGNED_BYTE, 2, 2));
    assert_ptr_equal(OSMesaGetCurrentContext(), context);
    assert_memory_equal(glGetString(GL_RENDERER), "Smalti", 6);
    assert_true(OSMesaMakeCurrent(NULL, NULL, 0, 0, 0));
    assert_null(OSMesaGetCurrentContext());
    OSMesaDestroyContext(context);
}
