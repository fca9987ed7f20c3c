/* Specifying, storing and reading back texture images. */
#include "support/render.h"

static GLuint new_texture(GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    return texture;
}

static void specify_flat_level(GLenum target, int level, int size, uint32_t color) {
    uint32_t texels[16 * 16];
    for (int i = 0; i < size * size; i++)
        texels[i] = color;
    glTexImage2D(target, level, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

static void draw_level(int level) {
    GLuint program =
        RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                       .fragment = GLSL(330, uniform sampler2D image; uniform float level; in vec2 uv;
                                                     out vec4 color;
                                                     void main() { color = textureLod(image, uv, level); }));
    glUniform1f(glGetUniformLocation(program, "level"), (float)level);
    render_quad();
}

TEST(levels_keep_their_texels_in_whatever_order_they_are_specified) {
    render_begin(RENDER_CORE, 4, 4);
    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        new_texture(GL_TEXTURE_2D);
        /* With no mipmap filter yet, each level gets storage of its own and all have to be gathered. */
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, round % 2 ? GL_NEAREST : GL_NEAREST_MIPMAP_NEAREST);
        for (int noise = 0; noise < 4; noise++)
            specify_flat_level(GL_TEXTURE_2D, (int)(test_random(&seed) % 5), 1 + (int)(test_random(&seed) % 16), 0);
        uint32_t first = test_random(&seed), step = 1 + test_random(&seed) % 4;
        for (uint32_t i = 0; i < 5; i++) {
            int level = (int)((first % 5 + i * step) % 5);
            specify_flat_level(GL_TEXTURE_2D, level, 16 >> level, 0xff000000 | (51u * (level + 1)));
        }
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
        for (int level = 0; level < 5; level++) {
            draw_level(level);
            EXPECT_RECT(0, 0, 4, 4, 0.2f * (float)(level + 1), 0, 0, 1);
        }
    }
    EXPECT_NO_ERROR();
}

TEST(a_texture_with_a_missing_level_samples_as_black_until_it_needs_no_mipmaps) {
    render_begin(RENDER_CORE, 4, 4);
    new_texture(GL_TEXTURE_2D);
    specify_flat_level(GL_TEXTURE_2D, 0, 4, 0x00ffffff);
    draw_level(0);
    EXPECT_PIXEL(1, 1, 0, 0, 0, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    render_quad();
    EXPECT_PIXEL(1, 1, 1, 1, 1, 0);
}

TEST(generating_mipmaps_for_an_attached_texture_leaves_it_attached) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint texture = new_texture(GL_TEXTURE_2D), framebuffer;
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    specify_flat_level(GL_TEXTURE_2D, 0, 4, 0xff0000ff);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = GLSL(330, out vec4 color; void main() { color = vec4(0, 1, 0, 1); }));
    render_rect(-1, -1, 0, 1, 0);
    glGenerateMipmap(GL_TEXTURE_2D);
    render_rect(0, -1, 1, 1, 0);
    EXPECT_RECT(0, 0, 4, 4, 0, 1, 0, 1);
    uint8_t smallest[4];
    glGetTexImage(GL_TEXTURE_2D, 2, GL_RGBA, GL_UNSIGNED_BYTE, smallest);
    assert_in_range(smallest[0], 127, 128);
    assert_in_range(smallest[1], 127, 128);
}

TEST(pixel_storage_picks_out_a_box_and_touches_nothing_else) {
    render_begin(RENDER_CORE, 1, 1);
    new_texture(GL_TEXTURE_3D);
    uint64_t seed = 2;
    for (int round = 0; round < 40; round++) {
        int size[3], skip[3], alignment = 1 << test_random(&seed) % 4;
        for (int axis = 0; axis < 3; axis++) {
            size[axis] = 1 + (int)(test_random(&seed) % 5);
            skip[axis] = (int)(test_random(&seed) % 3);
        }
        const GLenum names[][2] = {
            {GL_UNPACK_SKIP_PIXELS, GL_PACK_SKIP_PIXELS},   {GL_UNPACK_SKIP_ROWS, GL_PACK_SKIP_ROWS},
            {GL_UNPACK_SKIP_IMAGES, GL_PACK_SKIP_IMAGES},   {GL_UNPACK_ROW_LENGTH, GL_PACK_ROW_LENGTH},
            {GL_UNPACK_IMAGE_HEIGHT, GL_PACK_IMAGE_HEIGHT}, {GL_UNPACK_ALIGNMENT, GL_PACK_ALIGNMENT}};
        const int values[] = {skip[0], skip[1], skip[2], 7, 8, alignment};
        for (int i = 0; i < 12; i++)
            glPixelStorei(names[i / 2][i % 2], values[i / 2]);

        uint8_t given[24 * 8 * 7], expected[sizeof given] = {0}, read[sizeof given] = {0};
        int row_bytes = (21 + alignment - 1) / alignment * alignment;
        for (int i = 0; i < (int)sizeof given; i++) {
            const int at[] = {i % row_bytes / 3, i / row_bytes % 8, i / row_bytes / 8};
            bool inside = true;
            for (int axis = 0; axis < 3; axis++)
                inside &= at[axis] >= skip[axis] && at[axis] < skip[axis] + size[axis];
            given[i] = (uint8_t)test_random(&seed);
            expected[i] = inside ? given[i] : 0;
        }
        glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB8, size[0], size[1], size[2], 0, GL_BGR, GL_UNSIGNED_BYTE, given);
        glGetTexImage(GL_TEXTURE_3D, 0, GL_BGR, GL_UNSIGNED_BYTE, read);
        assert_memory_equal(read, expected, sizeof read);
    }
    EXPECT_NO_ERROR();
}

TEST(pixels_past_the_end_of_their_buffer_are_refused_however_large_the_strides) {
    render_begin(RENDER_CORE, 1, 1);
    new_texture(GL_TEXTURE_3D);
    render_buffer(GL_PIXEL_UNPACK_BUFFER, 32, NULL);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, 2, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    EXPECT_NO_ERROR();
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, 2, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, (void *)1);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 1 << 30); /* the skipped bytes are 2^64, which would wrap to 0 */
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, 1 << 30);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, 4);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    glTexSubImage3D(GL_TEXTURE_3D, 0, INT32_MAX, 0, 0, 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    EXPECT_ERROR(GL_INVALID_VALUE);
}

TEST(depth_and_stencil_come_back_packed_as_they_went_in) {
    render_begin(RENDER_CORE, 1, 1);
    new_texture(GL_TEXTURE_2D);
    uint64_t seed = 3;
    uint32_t given[64], read[64];
    for (int i = 0; i < 64; i++)
        given[i] = test_random(&seed);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, 8, 8, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, given);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, read);
    assert_memory_equal(read, given, sizeof read);
}

TEST(a_proxy_says_whether_a_size_can_be_had) {
    render_begin(RENDER_CORE, 1, 1);
    GLint limit, width;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_R8, limit, 1, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glGetTexLevelParameteriv(GL_PROXY_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    assert_int_equal(width, limit);
    glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_R8, limit + 1, 1, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glGetTexLevelParameteriv(GL_PROXY_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    assert_int_equal(width, 0);
    EXPECT_NO_ERROR();
}

TEST(a_view_shares_texels_with_its_original_and_outlives_it) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint original = new_texture(GL_TEXTURE_2D_ARRAY), view;
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 3, GL_R32UI, 4, 4, 5);
    glGenTextures(1, &view);
    glTextureView(view, GL_TEXTURE_2D, original, GL_RGBA8, 1, 2, 3, 1);
    uint32_t green = 0xff00ff00;
    glClearTexSubImage(original, 1, 0, 0, 3, 2, 2, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, &green);
    glDeleteTextures(1, &original);
    glBindTexture(GL_TEXTURE_2D, view);
    draw_level(0);
    EXPECT_RECT(0, 0, 4, 4, 0, 1, 0, 1);
    EXPECT_NO_ERROR();
}

TEST(blocks_copied_from_an_integer_texture_are_sampled_and_read_back) {
    render_begin(RENDER_CORE, 4, 4);
    const uint8_t block[8] = {51, 51};
    GLuint bits = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RG32UI, 1, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RG_INTEGER, GL_UNSIGNED_INT, block);
    GLuint compressed = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RED_RGTC1, 4, 4);
    glCopyImageSubData(bits, GL_TEXTURE_2D, 0, 0, 0, 0, compressed, GL_TEXTURE_2D, 0, 0, 0, 0, 1, 1, 1);
    draw_level(0);
    EXPECT_RECT(0, 0, 4, 4, 0.2f, 0, 0, 1);
    uint8_t read[8];
    glGetCompressedTexImage(GL_TEXTURE_2D, 0, read);
    assert_memory_equal(read, block, sizeof read);
    EXPECT_NO_ERROR();
}

TEST(a_context_sees_a_level_that_a_sharing_one_replaced) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint texture = new_texture(GL_TEXTURE_2D);
    specify_flat_level(GL_TEXTURE_2D, 0, 1, 0xff0000ff);
    draw_level(0);
    EXPECT_PIXEL(0, 0, 1, 0, 0, 1);

    EGLContext first = eglGetCurrentContext();
    EGLSurface surface = eglGetCurrentSurface(EGL_DRAW);
    EGLContext second = eglCreateContext(render_display(), EGL_NO_CONFIG_KHR, first, NULL);
    assert_true(eglMakeCurrent(render_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, second));
    glBindTexture(GL_TEXTURE_2D, texture);
    specify_flat_level(GL_TEXTURE_2D, 0, 2, 0xff00ff00);
    glGenerateMipmap(GL_TEXTURE_2D);
    glFinish();
    eglMakeCurrent(render_display(), surface, surface, first);
    eglDestroyContext(render_display(), second);

    glBindTexture(GL_TEXTURE_2D, texture);
    render_quad();
    EXPECT_PIXEL(0, 0, 0, 1, 0, 1);
}

/* Memory is committed only where it is touched, so this costs a few pages. */
TEST(the_far_corner_of_the_largest_texture_can_be_written_and_sampled) {
    render_begin(RENDER_CORE, 2, 2);
    new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA32F, 16384, 16384);
    if (glGetError() == GL_OUT_OF_MEMORY)
        skip();
    glTexSubImage2D(GL_TEXTURE_2D, 0, 16383, 16383, 1, 1, GL_RGBA, GL_FLOAT, (float[]){1, 0, 0, 0});
    glTexSubImage2D(GL_TEXTURE_2D, 1, 8191, 8191, 1, 1, GL_RGBA, GL_FLOAT, (float[]){0, 0.5f, 0, 1});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = GLSL(330, uniform sampler2D image; out vec4 color; void main() { color = texelFetch(image, ivec2(16383), 0) + textureLod(image, vec2(1), 1.0);
                   }));
    render_quad();
    EXPECT_PIXEL(0, 0, 1, 0.5f, 0, 1);
}

TEST(es_takes_only_the_pixel_types_that_suit_a_format) {
    render_begin(RENDER_ES, 2, 2);
    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_FLOAT, NULL);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB565, 0, 0, 1, 1, 0);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 1, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, NULL);
    GLint green_bits;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_GREEN_SIZE, &green_bits);
    assert_int_equal(green_bits, 6);
    EXPECT_NO_ERROR();
}

TEST(textures_share_an_egl_image_until_one_is_specified_again) {
    render_begin(RENDER_CORE, 2, 2);
    PFNGLEGLIMAGETARGETTEXTURE2DOESPROC take_image =
        (PFNGLEGLIMAGETARGETTEXTURE2DOESPROC)eglGetProcAddress("glEGLImageTargetTexture2DOES");
    GLuint source = new_texture(GL_TEXTURE_2D);
    specify_flat_level(GL_TEXTURE_2D, 0, 1, 0xff0000ff);
    EGLImage image = eglCreateImage(render_display(), eglGetCurrentContext(), EGL_GL_TEXTURE_2D,
                                    (EGLClientBuffer)(uintptr_t)source, NULL);
    GLuint sibling = new_texture(GL_TEXTURE_2D);
    take_image(GL_TEXTURE_2D, image);
    assert_true(eglDestroyImage(render_display(), image));
    take_image(GL_TEXTURE_2D, image);
    EXPECT_ERROR(GL_INVALID_VALUE);

    glTextureSubImage2D(source, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &(uint32_t){0xff00ff00});
    glBindTexture(GL_TEXTURE_2D, source);
    specify_flat_level(GL_TEXTURE_2D, 0, 1, 0xffff0000);
    glBindTexture(GL_TEXTURE_2D, sibling);
    draw_level(0);
    EXPECT_PIXEL(0, 0, 0, 1, 0, 1);
    EXPECT_NO_ERROR();
}
