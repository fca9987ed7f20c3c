/* glDrawPixels, glCopyPixels, glBitmap and the pixel transfer operations. */
#include "support/render.h"

static void begin_cleared(void) {
    render_begin(RENDER_COMPATIBILITY, 8, 8);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static const uint8_t red_then_green[] = {255, 0, 0, 0, 255, 0};

TEST(zoomed_pixels_ignore_the_viewport_and_the_polygon_state) {
    begin_cleared();
    glViewport(0, 0, 1, 1);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glCullFace(GL_FRONT_AND_BACK);
    glEnable(GL_CULL_FACE);
    glWindowPos2i(7, 1);
    glPixelZoom(-3, 2);
    glDrawPixels(2, 1, GL_RGB, GL_UNSIGNED_BYTE, red_then_green);
    EXPECT_RECT(4, 1, 3, 2, 1, 0, 0, 1);
    EXPECT_RECT(1, 1, 3, 2, 0, 1, 0, 1);
    EXPECT_RECT(0, 3, 8, 5, 0, 0, 0, 0);
    EXPECT_RECT(7, 0, 1, 8, 0, 0, 0, 0);
    EXPECT_NO_ERROR();
}

TEST(drawn_pixels_pass_through_the_fragment_shader_and_leave_later_draws_alone) {
    begin_cleared();
    RENDER_PROGRAM(.fragment = GLSL(110, void main() { gl_FragColor = gl_Color.gbra; }));
    glWindowPos2i(0, 0);
    glDrawPixels(2, 1, GL_RGB, GL_UNSIGNED_BYTE, red_then_green);
    glColor3f(0, 0, 1);
    glRectf(-1, 0, 1, 1);
    EXPECT_PIXEL(0, 0, 0, 0, 1, 1);
    EXPECT_PIXEL(1, 0, 1, 0, 0, 1);
    EXPECT_RECT(0, 4, 8, 4, 0, 1, 0, 1);
}

TEST(a_copy_that_overlaps_its_source_is_scaled_and_biased_once) {
    begin_cleared();
    glWindowPos2i(0, 0);
    glDrawPixels(2, 1, GL_RGB, GL_UNSIGNED_BYTE, red_then_green);
    glPixelTransferf(GL_RED_SCALE, 0.5f);
    glPixelTransferf(GL_BLUE_BIAS, 0.25f);
    glWindowPos2i(1, 0);
    glCopyPixels(0, 0, 2, 1, GL_COLOR);
    glPixelTransferf(GL_RED_SCALE, 1);
    glPixelTransferf(GL_BLUE_BIAS, 0);
    EXPECT_PIXEL(1, 0, 0.5f, 0, 0.25f, 1);
    EXPECT_PIXEL(2, 0, 0, 1, 0.25f, 1);
}

TEST(stencil_indices_are_shifted_and_written_under_the_mask_alone) {
    begin_cleared();
    glStencilMask(0x3f);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_NEVER, 0, 0);
    glPixelTransferi(GL_INDEX_SHIFT, 1);
    glWindowPos2i(2, 2);
    glDrawPixels(1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_SHORT, &(uint16_t){0x1235});
    glPixelTransferi(GL_INDEX_SHIFT, 0);
    uint8_t stencil;
    glReadPixels(2, 2, 1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, &stencil);
    assert_int_equal(stencil, 0x2a);
    EXPECT_PIXEL(2, 2, 0, 0, 0, 0);
}

TEST(a_listed_bitmap_keeps_its_bits_and_storage_and_moves_the_raster_position) {
    begin_cleared();
    uint8_t bits = 0x0a;
    glPixelStorei(GL_UNPACK_LSB_FIRST, GL_TRUE);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    glNewList(1, GL_COMPILE);
    glBitmap(3, 1, 0, 0, 4, 0, &bits);
    glEndList();
    bits = 0;
    glPixelStorei(GL_UNPACK_LSB_FIRST, GL_FALSE);
    glColor3f(1, 1, 0);
    glWindowPos2i(0, 3);
    glCallLists(2, GL_UNSIGNED_BYTE, "\1\1");
    for (int x = 0; x < 8; x++) {
        float lit = x % 2 ? 0 : 1;
        EXPECT_PIXEL(x, 3, lit, lit, 0, lit);
    }
    EXPECT_NO_ERROR();
}

TEST(luminance_is_the_sum_when_read_from_a_framebuffer_and_red_when_read_from_a_texture) {
    begin_cleared();
    glClearColor(0.2f, 0.2f, 0.4f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    uint8_t luminance[4];
    glReadPixels(0, 0, 1, 1, GL_LUMINANCE, GL_UNSIGNED_BYTE, luminance);
    assert_int_equal(luminance[0], 204);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 0, 0, 1, 1, 0);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, luminance);
    assert_int_equal(luminance[0], 51);
}

TEST(the_accumulation_buffer_averages_pictures_and_returns_them_under_the_colour_mask) {
    begin_cleared();
    for (int i = 0; i < 4; i++) {
        glClearColor(i == 0, i < 3, i == 3, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glAccum(i ? GL_ACCUM : GL_LOAD, 0.25f);
    }
    glColorMask(GL_TRUE, GL_TRUE, GL_FALSE, GL_TRUE);
    glAccum(GL_RETURN, 1);
    EXPECT_RECT(0, 0, 8, 8, 0.25f, 0.75f, 1, 1);
    EXPECT_NO_ERROR();
}

static void draw_and_copy(uint64_t seed, uint32_t picture[64]) {
    uint32_t pixels[6 * 5];
    for (int i = 0; i < 6 * 5; i++)
        pixels[i] = test_random(&seed);
    glDisable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor((int)(test_random(&seed) % 3), (int)(test_random(&seed) % 3), 7, 7);
    glPixelZoom(1, test_random(&seed) % 2 ? 1 : -1);
    for (int step = 0; step < 2; step++) {
        float x = (float)(test_random(&seed) % 48) / 4 - 3, y = (float)(test_random(&seed) % 48) / 4 - 2;
        glWindowPos2f(x, y);
        if (step == 0)
            glDrawPixels(6, 5, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        else
            glCopyPixels((int)(test_random(&seed) % 8) - 1, (int)(test_random(&seed) % 8) - 1, 3, 4, GL_COLOR);
    }
    glReadPixels(0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, picture);
}

TEST(pixels_land_alike_whether_they_are_stored_or_drawn_as_fragments) {
    begin_cleared();
    glDepthFunc(GL_ALWAYS);
    for (uint64_t seed = 0; seed < 300; seed++) {
        uint32_t stored[64], drawn[64];
        glDisable(GL_DEPTH_TEST);
        draw_and_copy(seed, stored);
        glEnable(GL_DEPTH_TEST);
        draw_and_copy(seed, drawn);
        assert_memory_equal(stored, drawn, sizeof stored);
    }
    EXPECT_NO_ERROR();
}

TEST(listed_pixels_go_on_top_of_the_vertices_given_before_the_list_was_called) {
    begin_cleared();
    glWindowPos2i(0, 0);
    glNewList(1, GL_COMPILE);
    glDrawPixels(2, 1, GL_RGB, GL_UNSIGNED_BYTE, red_then_green);
    glEndList();
    glRectf(-1, -1, 1, 1);
    glCallList(1);
    EXPECT_PIXEL(0, 0, 1, 0, 0, 1);
    glBegin(GL_POINTS);
    glCallList(1);
    glEnd();
    EXPECT_ERROR(GL_INVALID_OPERATION);
}
