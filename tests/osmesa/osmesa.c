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

TEST(osmesa_writes_every_format_in_its_own_order) {
    const struct {
        GLenum format, type;
        size_t size_bytes;
        const void *pixel;
    } cases[] = {
        {OSMESA_RGBA, GL_UNSIGNED_BYTE, 4, (uint8_t[]){255, 51, 0, 102}},
        {OSMESA_BGRA, GL_UNSIGNED_BYTE, 4, (uint8_t[]){0, 51, 255, 102}},
        {OSMESA_ARGB, GL_UNSIGNED_BYTE, 4, (uint8_t[]){102, 255, 51, 0}},
        {OSMESA_RGB, GL_UNSIGNED_BYTE, 3, (uint8_t[]){255, 51, 0}},
        {OSMESA_BGR, GL_UNSIGNED_BYTE, 3, (uint8_t[]){0, 51, 255}},
        {OSMESA_RGB_565, GL_UNSIGNED_SHORT_5_6_5, 2, (uint16_t[]){31 << 11 | 13 << 5}},
        {OSMESA_RGBA, GL_UNSIGNED_SHORT, 8, (uint16_t[]){65535, 13107, 0, 26214}},
        {OSMESA_RGBA, GL_FLOAT, 16, (float[]){1, 0.2f, 0, 0.4f}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        _Alignas(float) uint8_t buffer[80], zeros[32] = {0};
        size_t size = cases[i].size_bytes;
        memset(buffer, 0xee, sizeof buffer);
        OSMesaContext context = draw_into(buffer, cases[i].format, cases[i].type);
        glFinish();
        assert_memory_equal(buffer + size, cases[i].pixel, size);
        assert_memory_equal(buffer + 2 * size, zeros, 2 * size);
        assert_int_equal(buffer[4 * size], 0xee);
        OSMesaDestroyContext(context);
    }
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
