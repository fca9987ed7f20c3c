/* Framebuffers: completeness, several draw buffers, clears, blits and reading pixels. */
#include "support/render.h"

static void attach_renderbuffer(GLenum attachment, GLenum format, int size, int samples) {
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size, size);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static void clear_to(float red, float green, float blue) {
    glClearColor(red, green, blue, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

TEST(an_incomplete_framebuffer_says_why_and_refuses_commands) {
    render_begin(RENDER_CORE, 1, 1);
    render_framebuffer(4, 4, GL_RGBA8, GL_NONE, 0);
    attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_RGBA8, 4, 0);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 4, 4);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE);
    glClear(GL_COLOR_BUFFER_BIT);
    EXPECT_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, 2, 2);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
}

TEST(outputs_go_to_buffers_of_mixed_formats_and_skip_gaps) {
    render_begin(RENDER_CORE, 1, 1);
    render_framebuffer(4, 4, GL_RGBA8, GL_NONE, 0);
    attach_renderbuffer(GL_COLOR_ATTACHMENT1, GL_R32I, 4, 0);
    attach_renderbuffer(GL_COLOR_ATTACHMENT7, GL_RG16F, 4, 0);
    clear_to(0, 0, 1);
    glDrawBuffers(3, (GLenum[]){GL_COLOR_ATTACHMENT7, GL_NONE, GL_COLOR_ATTACHMENT1});
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = GLSL(330, layout(location = 0) out vec2 far; layout(location = 1) out vec4 lost;
                                    layout(location = 2) out int id; void main() {
                                        far = vec2(-3, 1024);
                                        lost = vec4(1);
                                        id = -123456789;
                                    }));
    render_quad();
    EXPECT_RECT(0, 0, 4, 4, 0, 0, 1, 1);
    glReadBuffer(GL_COLOR_ATTACHMENT7);
    EXPECT_RECT(0, 0, 4, 4, -3, 1024, 0, 1);
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    GLint id = 0;
    glReadPixels(3, 3, 1, 1, GL_RED, GL_FLOAT, &id);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    glReadPixels(3, 3, 1, 1, GL_RED_INTEGER, GL_INT, &id);
    assert_int_equal(id, -123456789);
}

TEST(a_scaled_blit_reaches_every_draw_buffer) {
    render_begin(RENDER_CORE, 2, 1);
    clear_to(1, 0, 0);
    glEnable(GL_SCISSOR_TEST);
    glScissor(1, 0, 1, 1);
    clear_to(0, 1, 0);
    glDisable(GL_SCISSOR_TEST);
    GLuint framebuffer = render_framebuffer(8, 8, GL_RGBA8, GL_NONE, 0);
    attach_renderbuffer(GL_COLOR_ATTACHMENT1, GL_RGBA32F, 8, 0);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, 2, 1, 8, 0, 0, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    for (GLenum buffer = GL_COLOR_ATTACHMENT0; buffer <= GL_COLOR_ATTACHMENT1; buffer++) {
        glReadBuffer(buffer);
        EXPECT_RECT(0, 0, 4, 8, 0, 1, 0, 1);
        EXPECT_RECT(4, 0, 4, 8, 1, 0, 0, 1);
    }
    EXPECT_NO_ERROR();
}

TEST(each_auxiliary_buffer_holds_its_own_picture) {
    render_begin(RENDER_COMPATIBILITY, 4, 4);
    clear_to(0, 0, 1);
    for (int i = 0; i < 4; i++) {
        glDrawBuffer(GL_AUX0 + i);
        clear_to(0.2f * (float)(i + 1), 0, 0);
    }
    EXPECT_RECT(0, 0, 4, 4, 0, 0, 1, 1);
    for (int i = 0; i < 4; i++) {
        glReadBuffer(GL_AUX0 + i);
        EXPECT_RECT(0, 0, 4, 4, 0.2f * (float)(i + 1), 0, 0, 1);
    }
    EXPECT_NO_ERROR();
    glDrawBuffer(GL_FRONT_RIGHT);
    EXPECT_ERROR(GL_INVALID_OPERATION);
}

TEST(reading_past_the_edges_leaves_those_pixels_alone) {
    render_begin(RENDER_CORE, 2, 2);
    clear_to(1, 1, 1);
    uint8_t pixels[4][4] = {0};
    const uint8_t expected[4][4] = {{0}, {0, 255, 255}, {0, 255, 255}};
    glReadPixels(-1, -1, 4, 4, GL_RED, GL_UNSIGNED_BYTE, pixels);
    glReadPixels(INT32_MAX, INT32_MIN, 4, 4, GL_RED, GL_UNSIGNED_BYTE, pixels);
    assert_memory_equal(pixels, expected, sizeof pixels);
    EXPECT_NO_ERROR();
}

TEST(a_multisampled_object_is_read_only_after_a_resolve) {
    render_begin(RENDER_CORE, 4, 4);
    render_framebuffer(4, 4, GL_RGBA8, GL_NONE, 3);
    GLint samples, pixel;
    glGetIntegerv(GL_SAMPLES, &samples);
    assert_int_equal(samples, 4);
    clear_to(0, 1, 0);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, 4, 4, 0, 0, 4, 4, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    EXPECT_RECT(0, 0, 4, 4, 0, 1, 0, 1);
}

TEST(colours_are_encoded_as_srgb_only_when_that_is_on) {
    render_begin(RENDER_CORE, 1, 1);
    render_framebuffer(4, 4, GL_SRGB8_ALPHA8, GL_NONE, 0);
    clear_to(0.5f, 0, 1);
    EXPECT_PIXEL(0, 0, 0.5f, 0, 1, 1);
    glEnable(GL_FRAMEBUFFER_SRGB);
    clear_to(0.5f, 0, 1);
    glDisable(GL_FRAMEBUFFER_SRGB);
    EXPECT_PIXEL(0, 0, 0.7354f, 0, 1, 1);
}
