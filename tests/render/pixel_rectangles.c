/* glDrawPixels, glCopyPixels, glBitmap and the pixel transfer operations. */
#include "support/render.h"

#include <stdlib.h>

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

enum { CANVAS = 96 };

static int random_below(unsigned *seed, int limit) {
    return rand_r(seed) % limit;
}

/* Draws one, perhaps through a list, and adds to `counts` where it should make fragments. */
static void draw_random_bitmap(unsigned *seed, uint8_t counts[CANVAS][CANVAS]) {
    enum { ROW_BYTES = 12 };
    uint8_t bits[40][ROW_BYTES];
    for (size_t i = 0; i < sizeof bits; i++) {
        int dense = random_below(seed, 256);
        bits[i / ROW_BYTES][i % ROW_BYTES] = (uint8_t)(dense & random_below(seed, 256));
    }
    int width = random_below(seed, 70), height = random_below(seed, 40), skipped = random_below(seed, 20);
    int x = random_below(seed, CANVAS + 40) - 40, y = random_below(seed, CANVAS + 20) - 20;
    bool lsb_first = random_below(seed, 2);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 8 * ROW_BYTES);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, skipped);
    glPixelStorei(GL_UNPACK_LSB_FIRST, lsb_first);
    glWindowPos2i(x + 3, y + 2);
    bool is_listed = random_below(seed, 4) == 0;
    if (is_listed)
        glNewList(1, GL_COMPILE);
    glBitmap(width, height, 3, 2, 0, 0, bits[0]);
    if (is_listed) {
        glEndList();
        glCallList(1);
    }
    for (int i = 0; i < width * height; i++) {
        int column = x + i % width, row = y + i / width, bit = skipped + i % width;
        if (column >= 0 && column < CANVAS && row >= 0 && row < CANVAS)
            counts[row][column] += bits[i / width][bit / 8] >> (lsb_first ? bit % 8 : 7 - bit % 8) & 1;
    }
}

TEST(random_bitmaps_make_one_fragment_for_each_bit_that_is_set) {
    static uint8_t counts[CANVAS][CANVAS], drawn[CANVAS][CANVAS];
    unsigned seed = 5;
    render_begin(RENDER_COMPATIBILITY, CANVAS, CANVAS);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glColor3ub(1, 0, 0);
    for (int i = 0; i < 400; i++)
        draw_random_bitmap(&seed, counts);
    glReadPixels(0, 0, CANVAS, CANVAS, GL_RED, GL_UNSIGNED_BYTE, drawn);
    assert_memory_equal(drawn, counts, sizeof counts);
}

static void draw_full_bitmap(int x, float red, float green) {
    static const uint8_t ones[8] = {255, 255, 255, 255, 255, 255, 255, 255};
    glColor3f(red, green, 0);
    glWindowPos2i(x, 0);
    glBitmap(8, 8, 0, 0, 0, 0, ones);
}

TEST(bitmaps_and_vertices_that_are_saved_up_keep_their_order_and_colours) {
    begin_cleared();
    draw_full_bitmap(0, 1, 0);
    draw_full_bitmap(2, 0, 1);
    glColor3f(0, 0, 1);
    glBegin(GL_TRIANGLES);
    glVertex2f(0, -1);
    glVertex2f(4, -1);
    glVertex2f(0, 4);
    glEnd();
    draw_full_bitmap(6, 1, 1);
    EXPECT_RECT(0, 0, 2, 8, 1, 0, 0, 1);
    EXPECT_RECT(2, 0, 2, 8, 0, 1, 0, 1);
    EXPECT_RECT(4, 0, 2, 8, 0, 0, 1, 1);
    EXPECT_RECT(6, 0, 2, 8, 1, 1, 0, 1);
}

TEST(bitmaps_count_as_samples_but_not_as_primitives_and_accumulation_as_neither) {
    const GLenum kinds[] = {GL_SAMPLES_PASSED, GL_PRIMITIVES_GENERATED};
    GLuint queries[2], results[2];
    begin_cleared();
    glGenQueries(2, queries);
    for (int i = 0; i < 2; i++)
        glBeginQuery(kinds[i], queries[i]);
    draw_full_bitmap(4, 1, 0);
    glAccum(GL_LOAD, 1);
    glAccum(GL_RETURN, 1);
    draw_full_bitmap(7, 1, 0);
    for (int i = 0; i < 2; i++) {
        glEndQuery(kinds[i]);
        glGetQueryObjectuiv(queries[i], GL_QUERY_RESULT, &results[i]);
    }
    assert_memory_equal(results, ((GLuint[]){40, 0}), sizeof results);
}

TEST(the_accumulation_buffer_can_be_scaled_up_and_biased_within_the_scissor) {
    begin_cleared();
    glClearAccum(0.1f, -0.1f, 0.2f, 0);
    glClear(GL_ACCUM_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 3, 8);
    glAccum(GL_MULT, 3);
    glAccum(GL_ADD, 0.4f);
    glDisable(GL_SCISSOR_TEST);
    glAccum(GL_RETURN, 1);
    EXPECT_RECT(0, 0, 3, 8, 0.7f, 0.1f, 1, 0.4f);
    EXPECT_RECT(3, 0, 5, 8, 0.1f, 0, 0.2f, 0);
}

TEST(pixel_commands_between_begin_and_end_are_compiled_and_fail_each_time_they_run) {
    for (int command = 0; command < 3; command++) {
        begin_cleared();
        glNewList(1, GL_COMPILE_AND_EXECUTE);
        glBegin(GL_POINTS);
        if (command == 0)
            glBitmap(1, 1, 0, 0, 0, 0, red_then_green);
        else if (command == 1)
            glDrawPixels(2, 1, GL_RGB, GL_UNSIGNED_BYTE, red_then_green);
        else
            glTexImage1D(GL_TEXTURE_1D, 0, GL_RGB, 2, 0, GL_RGB, GL_UNSIGNED_BYTE, red_then_green);
        glEnd();
        glEndList();
        EXPECT_ERROR(GL_INVALID_OPERATION);
        glCallList(1);
        EXPECT_ERROR(GL_INVALID_OPERATION);
    }
}
