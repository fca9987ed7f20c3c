/* Work in flight holds a bounded amount of memory, however much is asked for between flushes. */
#include "process/guest.h"

#include <stdio.h>
#include <string.h>

enum { DRAWS = 200000, MOST_MEGABYTES = 48 };

static long peak_kilobytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    assert_non_null(status);
    long kilobytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0)
            kilobytes = strtol(line + 6, NULL, 10);
    fclose(status);
    return kilobytes;
}

/* AddressSanitizer would otherwise hold on to much that was freed. */
__attribute__((visibility("default"))) const char *__asan_default_options(void) {
    return "quarantine_size_mb=4";
}

static void expect_bounded(void (*draw)(int index), int count) {
    guest_begin_context(render_display(), EGL_NO_CONTEXT);
    guest_set_up(guest_create_objects(0));
    draw(0);
    glFinish();
    long before = peak_kilobytes();
    for (int i = 1; i <= count; i++)
        draw(i);
    assert_int_not_equal(guest_hash_picture(), 0);
    assert_in_range(peak_kilobytes() - before, 0, MOST_MEGABYTES << 10);
}

/* Each draw takes one of the ways in which a draw can come to hold memory. */
static void draw_small(int index) {
    static uint8_t vertices[4096] = {0, 0, 60, 0, 0, 60};
    static GLuint buffer, query;
    switch (index % 4) {
    case 0:
        glDeleteBuffers(1, &buffer);
        buffer = render_buffer(GL_ARRAY_BUFFER, sizeof vertices, vertices);
        glVertexAttribPointer(0, 2, GL_UNSIGNED_BYTE, GL_FALSE, 0, NULL);
        break;
    case 1:
        glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STREAM_DRAW);
        break;
    case 2:
        glBindBuffer(GL_ARRAY_BUFFER, 0);
        glVertexAttribPointer(0, 2, GL_UNSIGNED_BYTE, GL_FALSE, 2000, vertices);
        break;
    default:
        if (query)
            glEndQuery(GL_SAMPLES_PASSED);
        glBeginQuery(GL_SAMPLES_PASSED, query = 1);
    }
    glViewport(index % 50, index % 77, 192, 192);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

TEST(memory_is_bounded_over_200000_draws_with_no_flush) {
    IN_A_NEW_PROCESS;
    expect_bounded(draw_small, DRAWS);
}

static void draw_with_new_texture(int index) {
    static uint8_t texels[256][256][4] = {{{255, 255, 255, 255}}};
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 256 - index % 2, 256, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glDrawArrays(GL_TRIANGLES, 0, 30);
}

TEST(memory_is_bounded_when_each_draw_has_a_new_texture) {
    IN_A_NEW_PROCESS;
    expect_bounded(draw_with_new_texture, 1000);
}

/* Tasks have both written and read it before any draw does. */
static void draw_with_new_mipmaps(int index) {
    static uint8_t texels[512][512][4];
    memset(texels, 255 - index, sizeof texels);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 512 - index % 2, 512, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glDrawArrays(GL_TRIANGLES, 0, 30);
}

TEST(memory_is_bounded_when_each_draw_has_new_mipmaps) {
    IN_A_NEW_PROCESS_WITH_THREADS(1); /* an idle thread would end the pass in time */
    expect_bounded(draw_with_new_mipmaps, 200);
}

static void draw_to_new_target(int index) {
    GLint renderbuffer;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME,
                                          &renderbuffer);
    glNamedRenderbufferStorage(renderbuffer, GL_RGBA8, 900 - index % 2, 900);
    glDrawArrays(GL_TRIANGLES, 0, 30);
}

TEST(memory_is_bounded_when_each_draw_has_a_new_target) {
    IN_A_NEW_PROCESS_WITH_THREADS(1);
    expect_bounded(draw_to_new_target, 200);
}

/* No other thread runs the first draw's pass, and tasks are freed in order. */
static void upload_after_a_draw(int index) {
    static uint8_t texels[512][512][4];
    if (index == 1) {
        glDrawArrays(GL_TRIANGLES, 0, 30);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 512 - index % 2, 512, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

TEST(memory_is_bounded_when_uploads_overtake_a_draw) {
    IN_A_NEW_PROCESS_WITH_THREADS(1);
    expect_bounded(upload_after_a_draw, 200);
}

/* Each triangle covers a pixel, so all of them are kept until their tiles are drawn. */
static void draw_huge(int index) {
    if (!index)
        RENDER_PROGRAM(.vertex = GLSL(330, void main() {
                           vec2 pixel = vec2(gl_VertexID / 3 % 192, gl_VertexID / 576 % 192);
                           vec2 corner = 1.3 * vec2(gl_VertexID % 3 == 1, gl_VertexID % 3 == 2);
                           gl_Position = vec4((pixel + corner) / 96.0 - 1.0, 0, 1);
                       }),
                       .fragment = GLSL(330, out vec4 color; void main() { color = vec4(1); }));
    glDisable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, index ? 3 * 10000000 : 3);
}

TEST(memory_is_bounded_over_a_draw_of_ten_million_triangles) {
    IN_A_NEW_PROCESS;
    expect_bounded(draw_huge, 1);
}

static void draw_immediate(int index) {
    glUseProgram(0);
    glBegin(GL_TRIANGLES);
    for (int i = 0; i < (index ? 3000000 : 3); i++)
        glVertex2f(i % 3 == 1 ? 0.02f : 0, i % 3 == 2 ? 0.02f : 0);
    glEnd();
}

TEST(memory_is_bounded_over_a_million_triangles_in_one_begin) {
    IN_A_NEW_PROCESS;
    expect_bounded(draw_immediate, 1);
}

/* After many patches of two triangles, a few thousand that each become 8,192, with a pixel apiece. */
static void draw_leaping_patches(int index) {
    if (!index)
        RENDER_PROGRAM(.vertex = GLSL(400, out float level; void main() { level = gl_VertexID < 50000 ? 1 : 64; }),
                       .control = GLSL(400, layout(vertices = 1) out; in float level[]; void main() {
                           gl_TessLevelOuter = float[](level[0], level[0], level[0], level[0]);
                           gl_TessLevelInner = float[](level[0], level[0]);
                       }),
                       .evaluation = GLSL(400, layout(quads) in; void main() {
                           float side = gl_TessLevelInner[0] / 40;
                           gl_Position = vec4(gl_TessCoord.xy * side - 1, 0, 1);
                       }),
                       .fragment = GLSL(400, out vec4 color; void main() { color = vec4(1); }));
    glDisable(GL_BLEND);
    glPatchParameteri(GL_PATCH_VERTICES, 1);
    glDrawArrays(GL_PATCHES, 0, index ? 50000 + 1250 : 50000);
}

TEST(memory_is_bounded_when_tessellation_leaps_to_ten_million_triangles) {
    IN_A_NEW_PROCESS;
    expect_bounded(draw_leaping_patches, 1);
}

/* Each primitive crosses 256 tiles, in a framebuffer so low that drawing it is quick. */
static void draw_wide(int index, GLenum mode, int vertex_count) {
    if (!index) {
        render_framebuffer(16384, 1, GL_RGBA8, 0, 0);
        RENDER_PROGRAM(
                .vertex = GLSL(330, void main() { gl_Position = vec4(gl_VertexID % 2 * 2 - 1, gl_VertexID % 3 * 0.9 - 0.9, 0, 1);
                       }),
                    .fragment = GLSL(330, out vec4 color; void main() { color = vec4(1); }));
    }
    glDisable(GL_BLEND);
    glDrawArrays(mode, 0, index ? vertex_count : 3);
}

static void draw_wide_triangles(int index) {
    draw_wide(index, GL_TRIANGLE_STRIP, 40000);
}

TEST(memory_is_bounded_when_triangles_each_cross_many_tiles) {
    IN_A_NEW_PROCESS;
    expect_bounded(draw_wide_triangles, 1);
}

static void draw_dashes(int index) {
    glEnable(GL_LINE_STIPPLE);
    glLineStipple(1, 0x5555);
    draw_wide(index, GL_LINES, 500);
}

TEST(memory_is_bounded_when_lines_have_two_million_dashes) {
    IN_A_NEW_PROCESS;
    expect_bounded(draw_dashes, 1);
}
