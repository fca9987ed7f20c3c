#include "support/render.h"

TEST(a_clear_fills_the_pbuffer) {
    render_begin(RENDER_CORE, 70, 70);
    glClearColor(0.25f, 0.5f, 0.75f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    EXPECT_RECT(0, 0, 70, 70, 0.25f, 0.5f, 0.75f, 1);
    EXPECT_NO_ERROR();
}

TEST(a_rectangle_covers_only_its_own_pixels) {
    render_begin(RENDER_CORE, 8, 8);
    render_framebuffer(100, 100, GL_RGBA8, GL_NONE, 0);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = GLSL(330, in vec2 uv; out vec4 color; void main() { color = vec4(uv, 1, 1); }));
    glClear(GL_COLOR_BUFFER_BIT);
    render_rect(-1, -1, 0, 1, 0);
    EXPECT_PIXEL(49, 19, 0.495f, 0.195f, 1, 1);
    EXPECT_RECT(50, 0, 50, 100, 0, 0, 0, 0);
    EXPECT_NO_ERROR();
}
