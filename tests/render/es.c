/* Where OpenGL ES has rules or extensions of its own. */
#include "support/render.h"

enum { PACK_REVERSE_ROW_ORDER = 0x93A4, ETC1_RGB8 = 0x8D64 };

static GLuint bind_new_texture(GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    return texture;
}

/* As 0xAABBGGRR. OpenGL ES does not read these buffers as floats. */
static uint32_t first_pixel(void) {
    uint32_t pixel = 0;
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    return pixel;
}

TEST(es_refuses_the_names_that_only_desktop_gl_has) {
    render_begin(RENDER_ES, 4, 4);
    glBindBuffer(GL_QUERY_BUFFER, 0);
    EXPECT_ERROR(GL_INVALID_ENUM);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRROR_CLAMP_EXT);
    EXPECT_ERROR(GL_INVALID_ENUM);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA_SNORM, 1, 1, 0, GL_RGBA, GL_BYTE, NULL);
    EXPECT_ERROR(GL_INVALID_VALUE);
    GLint value;
    glGetFramebufferParameteriv(GL_FRAMEBUFFER, GL_SAMPLES, &value);
    EXPECT_ERROR(GL_INVALID_ENUM);
    GLuint query, result;
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT_NO_WAIT, &result);
    EXPECT_ERROR(GL_INVALID_ENUM);
}

TEST(es_binds_only_generated_names_as_vertex_buffers) {
    render_begin(RENDER_ES, 4, 4);
    GLuint array, buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindVertexBuffer(0, buffer, 0, 16);
    EXPECT_NO_ERROR();
    glBindVertexBuffer(0, buffer + 1, 0, 16);
    EXPECT_ERROR(GL_INVALID_OPERATION);
}

TEST(es_updates_an_unsized_level_from_any_type_that_could_have_made_it) {
    render_begin(RENDER_ES, 4, 4);
    render_framebuffer(1, 1, GL_RGBA8, GL_NONE, 0);
    GLuint texture = bind_new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, &(uint16_t){0x0F0F});
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    assert_int_equal(first_pixel(), 0xFF00FF00);
    EXPECT_NO_ERROR();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, &(uint16_t){0x0F0F});
    EXPECT_ERROR(GL_INVALID_OPERATION);
}

TEST(es_renders_to_signed_normalized_formats) {
    render_begin(RENDER_ES, 4, 4);
    render_framebuffer(1, 1, GL_RG8_SNORM, GL_NONE, 0);
    glClearColor(-1, 1, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    int8_t pixel[4];
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_BYTE, pixel);
    assert_memory_equal(pixel, ((int8_t[]){-127, 127, 0, 127}), 4);
}

TEST(es_encodes_srgb_until_it_is_told_not_to) {
    render_begin(RENDER_ES, 4, 4);
    render_framebuffer(1, 1, GL_SRGB8_ALPHA8, GL_NONE, 0);
    glClearColor(0.2f, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    assert_int_equal(first_pixel(), 0xFF000000 + 124);
    glDisable(GL_FRAMEBUFFER_SRGB);
    glClear(GL_COLOR_BUFFER_BIT);
    assert_int_equal(first_pixel(), 0xFF000000 + 51);
}

TEST(es_reads_rows_in_reverse_on_request) {
    render_begin(RENDER_ES, 1, 2);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 1, 1, 1);
    glClearColor(1, 1, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    uint32_t rows[2];
    glPixelStorei(PACK_REVERSE_ROW_ORDER, GL_TRUE);
    glReadPixels(0, 0, 1, 2, GL_RGBA, GL_UNSIGNED_BYTE, rows);
    assert_memory_equal(rows, ((uint32_t[]){UINT32_MAX, 0}), sizeof rows);
}

TEST(es_lists_etc1_among_its_compressed_formats) {
    render_begin(RENDER_ES, 4, 4);
    GLint count = 0, formats[128], found = 0;
    glGetIntegerv(GL_NUM_COMPRESSED_TEXTURE_FORMATS, &count);
    assert_in_range(count, 1, 128);
    glGetIntegerv(GL_COMPRESSED_TEXTURE_FORMATS, formats);
    for (GLint i = 0; i < count; i++)
        found += formats[i] == ETC1_RGB8;
    assert_int_equal(found, 1);
}
