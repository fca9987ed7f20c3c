/* Textures at the limits of size. Only a few of their pages are ever touched. */
#include "support/render.h"

#include <stdio.h>
#include <unistd.h>

static long resident_megabytes(void) {
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(file);
    assert_int_equal(fscanf(file, "%*d %ld", &pages), 1); /* NOLINT(cert-err34-c) */
    fclose(file);
    return pages * sysconf(_SC_PAGESIZE) >> 20;
}

static GLuint linear_texture(GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    return texture;
}

static const float RED[4] = {1, 0, 0, 1}, GREEN[4] = {0, 1, 0, 1};

TEST(the_largest_volume_is_sampled_written_and_drawn_to_at_its_far_corner) {
    test_skip_if_emulated("the emulator's own page tables would count as resident");
    render_begin(RENDER_CORE, 4, 4);
    long before = resident_megabytes();
    GLuint texture = linear_texture(GL_TEXTURE_3D);
    glTexStorage3D(GL_TEXTURE_3D, 2, GL_RGBA8, 4096, 4096, 4096);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 4095, 4095, 4094, 1, 1, 1, GL_RGBA, GL_FLOAT, RED);
    glTexSubImage3D(GL_TEXTURE_3D, 1, 2047, 2047, 2047, 1, 1, 1, GL_RGBA, GL_FLOAT, GREEN);
    EXPECT_NO_ERROR();

    glBindImageTexture(0, texture, 0, GL_TRUE, 0, GL_WRITE_ONLY, GL_RGBA8);
    RENDER_PROGRAM(.compute =
                       GLSL(
                       430 core, layout(local_size_x = 1) in; layout(rgba8) writeonly uniform image3D volume;
                       void main() { imageStore(volume, ivec3(4095), vec4(0, 0, 1, 1)); }));
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);

    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = GLSL(
                       330 core, uniform sampler3D volume; out vec4 color; void main() {
                           vec3 at = vec3(4095.5, 4095.5, 4095) / 4096;
                           color = gl_FragCoord.x < 2 ? textureLod(volume, at, 0)
                                                      : texelFetch(volume, ivec3(2047), int(gl_FragCoord.x) / 2);
                       }));
    render_quad();
    EXPECT_RECT(0, 0, 2, 4, 0.5f, 0, 0.5f, 1);
    EXPECT_RECT(2, 0, 2, 4, 0, 1, 0, 1);

    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 4000);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = GLSL(330 core, out vec4 color; void main() { color = vec4(1, 1, 0, 1); }));
    glViewport(4092, 4092, 4, 4);
    render_quad();
    float texel[4];
    glGetTextureSubImage(texture, 0, 4095, 4095, 4000, 1, 1, 1, GL_RGBA, GL_FLOAT, sizeof texel, texel);
    assert_memory_equal(texel, ((float[]){1, 1, 0, 1}), sizeof texel);
    EXPECT_NO_ERROR();
    assert_in_range(resident_megabytes() - before + 1000, 0, 1100);
}

TEST(the_largest_flat_texture_of_floats_is_filtered_past_4_gib) {
    render_begin(RENDER_CORE, 4, 4);
    linear_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 15, GL_RGBA32F, 16384, 16384);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 16383, 16382, 1, 1, GL_RGBA, GL_FLOAT, RED);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 16383, 16383, 1, 1, GL_RGBA, GL_FLOAT, GREEN);
    glTexSubImage2D(GL_TEXTURE_2D, 14, 0, 0, 1, 1, GL_RGBA, GL_FLOAT, GREEN);
    RENDER_PROGRAM(
            .vertex = render_quad_vertex_shader,
            .fragment = GLSL(
                       330 core, uniform sampler2D picture; out vec4 color; void main() { color = textureLod(picture, vec2(16383.5, 16383) / 16384, gl_FragCoord.x < 2 ? 0 : 14);
                       }));
    render_quad();
    EXPECT_RECT(0, 0, 2, 4, 0.5f, 0.5f, 0, 1);
    EXPECT_RECT(2, 0, 2, 4, 0, 1, 0, 1);
}

TEST(zeros_uploaded_to_a_huge_texture_commit_nothing_but_still_overwrite) {
    enum { SIDE = 2048, SLICES = 8, FIRST = 200 };
    test_skip_if_emulated("the emulator's own page tables would count as resident");
    render_begin(RENDER_CORE, 4, 4);
    GLuint texture = linear_texture(GL_TEXTURE_3D);
    glTexStorage3D(GL_TEXTURE_3D, 1, GL_R32F, SIDE, SIDE, 256);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 300, 0, FIRST, 1, 1, 1, GL_RGBA, GL_FLOAT, RED);
    static uint8_t slice[SIDE][SIDE];
    slice[0][301] = 255;
    long before = resident_megabytes();
    for (int i = 0; i < SLICES; i++)
        glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, FIRST + i, SIDE, SIDE, 1, GL_RED, GL_UNSIGNED_BYTE, slice);
    float reds[2];
    glGetTextureSubImage(texture, 0, 300, 0, FIRST, 2, 1, 1, GL_RED, GL_FLOAT, sizeof reds, reds);
    assert_memory_equal(reds, ((float[]){0, 1}), sizeof reds);
    assert_true(resident_megabytes() < before + 64); /* of 128 */
}

TEST(a_blank_face_is_zeroed_only_if_its_place_was_used_before) {
    test_skip_if_emulated("the emulator's own page tables would count as resident");
    render_begin(RENDER_CORE, 4, 4);
    long before = resident_megabytes();
    GLuint texture = linear_texture(GL_TEXTURE_CUBE_MAP);
    for (GLenum face = 0; face < 6; face++)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, 8192, 8192, 0, GL_RGBA, GL_FLOAT, NULL);
    glTexSubImage2D(GL_TEXTURE_CUBE_MAP_NEGATIVE_X, 0, 0, 0, 1, 1, GL_RGBA, GL_FLOAT, RED);
    glFinish();
    assert_true(resident_megabytes() < before + 512); /* of 1,536 */

    for (GLsizei side = 1; side <= 8192; side *= 8192)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_NEGATIVE_X, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_FLOAT, NULL);
    float red = 1;
    glGetTextureSubImage(texture, 0, 0, 0, 1, 1, 1, 1, GL_RED, GL_FLOAT, sizeof red, &red);
    EXPECT_NO_ERROR();
    assert_true(red == 0);
}

TEST(filling_more_than_the_machine_has_is_refused) {
    test_skip_if_emulated("the emulator takes gigabytes of page tables to map a terabyte");
    render_begin(RENDER_CORE, 4, 4);
    GLuint texture = linear_texture(GL_TEXTURE_3D);
    glTexStorage3D(GL_TEXTURE_3D, 1, GL_RGBA32F, 4096, 4096, 4096);
    EXPECT_NO_ERROR();
    if ((uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 40)
        skip();
    glClearTexImage(texture, 0, GL_RGBA, GL_FLOAT, RED);
    glFinish();
    EXPECT_ERROR(GL_OUT_OF_MEMORY);
}
