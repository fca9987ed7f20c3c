/* A multisampled target stores agreeing samples once, unless a shader has read it. Both must give the same bytes. */
#include "support/render.h"

#include <stdlib.h>

enum { WIDTH = 150, HEIGHT = 75, COMMANDS = 40 };

static float random_unit(unsigned *seed) {
    return (float)rand_r(seed) / (float)RAND_MAX;
}

static GLuint texture_target(GLenum format, int samples, GLuint *texture) {
    GLuint framebuffer;
    glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, texture);
    glTextureStorage2DMultisample(*texture, samples, format, WIDTH, HEIGHT, GL_TRUE);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, *texture, 0);
    return framebuffer;
}

/* Draws a weighted sum of its samples, in which each one counts differently. */
static void read_samples(GLuint texture, float *pixels) {
    render_framebuffer(WIDTH, HEIGHT, GL_RGBA32F, GL_NONE, 0);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = GLSL(450 core, uniform sampler2DMS source; out vec4 color; void main() {
                       color = vec4(0);
                       for (int i = 0; i < textureSamples(source); i++)
                           color += texelFetch(source, ivec2(gl_FragCoord), i) * (i + 1);
                   }));
    glBindTextureUnit(0, texture);
    render_quad();
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_FLOAT, pixels);
}

static void run_random_command(unsigned *seed, GLuint framebuffer, GLuint other) {
    float values[4];
    for (int i = 0; i < 4; i++)
        values[i] = random_unit(seed);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    int choice = rand_r(seed) % 12;
    if (choice == 0) {
        glClearBufferfv(GL_COLOR, 0, values);
    } else if (choice == 1) {
        glBlitNamedFramebuffer(framebuffer, other, 0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT,
                               GL_NEAREST);
        glBlitNamedFramebuffer(other, framebuffer, 9, 3, 99, 40, 9, 3, 99, 40, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    } else if (choice < 5) {
        glFinish();
    } else {
        glUniform4fv(0, 1, values);
        float x = 2.5f * random_unit(seed) - 1.5f;
        float y = 2.5f * random_unit(seed) - 1.5f;
        render_rect(x, y, x + 3 * values[0], y + values[1], 0);
    }
}

typedef struct {
    float resolved[WIDTH * HEIGHT * 4], samples[WIDTH * HEIGHT * 4];
} outcome;

static void draw_at_random(GLenum format, int samples, unsigned seed, bool is_read_first, outcome *result) {
    GLuint texture;
    GLuint framebuffer = texture_target(format, samples, &texture);
    if (is_read_first)
        read_samples(texture, result->samples);
    GLuint other = render_framebuffer(WIDTH, HEIGHT, format, GL_NONE, samples);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = GLSL(450 core, layout(location = 0) uniform vec4 paint; in vec2 uv; out vec4 color;
                                    void main() { color = paint * uv.x; }));
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int command = 0; command < COMMANDS; command++)
        run_random_command(&seed, framebuffer, other);
    glDisable(GL_BLEND);

    GLuint resolved = render_framebuffer(WIDTH, HEIGHT, format, GL_NONE, 0);
    glBlitNamedFramebuffer(framebuffer, resolved, 0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT,
                           GL_NEAREST);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_FLOAT, result->resolved);
    read_samples(texture, result->samples);
}

TEST(storing_agreeing_samples_once_changes_no_byte) {
    static const GLenum formats[] = {GL_RGBA8, GL_R8, GL_RGBA16F, GL_RGBA32F};
    static outcome compressed, plain;
    static const outcome empty;
    render_begin(RENDER_CORE, 1, 1);
    for (unsigned seed = 0; seed < 16; seed++) {
        int samples = 2 << seed / 4;
        draw_at_random(formats[seed % 4], samples, seed, false, &compressed);
        draw_at_random(formats[seed % 4], samples, seed, true, &plain);
        assert_memory_equal(&compressed, &plain, sizeof plain);
        assert_memory_not_equal(&compressed, &empty, sizeof empty);
    }
    EXPECT_NO_ERROR();
}
