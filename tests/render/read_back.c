/* Reading and resolving a target that is partly drawn and partly just flagged as clear. */
#include "support/render.h"

#include <string.h>

enum { WIDTH = 300, HEIGHT = 200 };

static bool is_drawn(int x, int y) {
    return x >= 75 && x < 150 && y >= 100 && y < 150;
}

static GLuint draw_on_cleared_target(int samples) {
    GLuint framebuffer = render_framebuffer(WIDTH, HEIGHT, GL_RGBA8, GL_NONE, samples);
    glClearColor(0.2f, 0.4f, 0.6f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = GLSL(330 core, out vec4 color; void main() { color = vec4(1, 0, 0, 1); }));
    render_rect(-0.5f, 0, 0, 0.5f, 0);
    return framebuffer;
}

static void expect_picture(int left, int bottom, bool is_flipped) {
    static uint8_t pixels[HEIGHT * WIDTH][3];
    int width = WIDTH - left, height = HEIGHT - bottom;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(left, bottom, width, height, GL_BGR, GL_UNSIGNED_BYTE, pixels);
    for (int i = 0; i < width * height; i++) {
        int x = left + i % width, y = bottom + i / width;
        static const uint8_t colors[2][3] = {{153, 102, 51}, {0, 0, 255}};
        assert_memory_equal(pixels[i], colors[is_drawn(x, is_flipped ? HEIGHT - 1 - y : y)], 3);
    }
    EXPECT_NO_ERROR();
}

TEST(read_back_gives_the_clear_colour_of_tiles_that_were_never_drawn) {
    render_begin(RENDER_CORE, 1, 1);
    draw_on_cleared_target(0);
    expect_picture(0, 0, false);
    expect_picture(61, 37, false);
}

TEST(read_back_after_a_flipped_resolve_gives_drawn_and_cleared_tiles_alike) {
    render_begin(RENDER_CORE, 1, 1);
    GLuint source = draw_on_cleared_target(4);
    GLuint target = render_framebuffer(WIDTH, HEIGHT, GL_RGBA8, GL_NONE, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    glBlitFramebuffer(0, HEIGHT, WIDTH, 0, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target);
    expect_picture(0, 0, true);
}

TEST(pixels_that_are_scaled_or_summed_come_through_in_all_their_rows) {
    static uint8_t colors[HEIGHT][WIDTH][4], luminance[HEIGHT][WIDTH];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        memcpy(colors[i / WIDTH][i % WIDTH], (uint8_t[]){i / WIDTH / 2, i % 41, 7, 255}, 4);
    render_begin(RENDER_COMPATIBILITY, WIDTH, HEIGHT);
    glWindowPos2i(0, 0);
    glPixelTransferf(GL_RED_SCALE, 2);
    glDrawPixels(WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, colors);
    glPixelTransferf(GL_RED_SCALE, 1);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_LUMINANCE, GL_UNSIGNED_BYTE, luminance);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_int_equal(luminance[i / WIDTH][i % WIDTH], i / WIDTH / 2 * 2 + i % 41 + 7);
    EXPECT_NO_ERROR();
}
