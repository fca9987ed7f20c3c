/* The lives of objects: what new storage holds, views, labels, and names that threads share. */
#include "support/render.h"

#include <pthread.h>
#include <string.h>

static const uint8_t zeros[256];

static void expect_blank_level(GLint level, GLenum format, GLenum type, size_t size_bytes) {
    uint8_t found[sizeof zeros];
    memset(found, 0xEE, sizeof found);
    glGetTexImage(GL_TEXTURE_2D, level, format, type, found);
    assert_memory_equal(found, zeros, size_bytes);
}

TEST(a_level_that_is_specified_again_shows_nothing_of_the_old) {
    render_begin(RENDER_CORE, 4, 4);
    uint8_t old[sizeof zeros];
    memset(old, 0x3A, sizeof old);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, old);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    expect_blank_level(0, GL_RGBA, GL_UNSIGNED_BYTE, 256);

    glTexImage2D(GL_TEXTURE_2D, 1, GL_R8, 1, 1, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL); /* back in its old place */
    expect_blank_level(1, GL_RGBA, GL_UNSIGNED_BYTE, 64);

    glCopyTexImage2D(GL_TEXTURE_2D, 2, GL_RGBA8, -5, 0, 2, 2, 0);
    expect_blank_level(2, GL_RGBA, GL_UNSIGNED_BYTE, 16);

    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, 4, 4, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, old);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, 4, 4, 0, GL_DEPTH_COMPONENT, GL_FLOAT, zeros);
    expect_blank_level(0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, 64);

    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RG_RGTC2, 8, 8, 0, 64, old);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RG_RGTC2, 8, 8, 0, 64, NULL);
    expect_blank_level(0, GL_RG, GL_UNSIGNED_BYTE, 128);
    glGetCompressedTexImage(GL_TEXTURE_2D, 0, old);
    assert_memory_equal(old, zeros, 64);
    EXPECT_NO_ERROR();
}

TEST(a_buffer_that_is_specified_again_shows_nothing_of_the_old) {
    render_begin(RENDER_CORE, 4, 4);
    uint8_t bytes[sizeof zeros];
    for (int round = 0; round < 4; round++) {
        memset(bytes, 0x3A, sizeof bytes);
        GLuint buffer = render_buffer(GL_ARRAY_BUFFER, sizeof bytes, bytes);
        if (round & 1) { /* its memory is then free for the next */
            glDeleteBuffers(1, &buffer);
            render_buffer(GL_ARRAY_BUFFER, 0, NULL);
        }
        if (round & 2)
            glBufferStorage(GL_ARRAY_BUFFER, sizeof bytes, NULL, 0);
        else
            glBufferData(GL_ARRAY_BUFFER, sizeof bytes, NULL, GL_STREAM_DRAW);
        glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof bytes, bytes);
        assert_memory_equal(bytes, zeros, sizeof bytes);
    }
}

static float first_red(GLuint texture, GLint level) {
    float reds[16];
    glGetTextureImage(texture, level, GL_RED, GL_FLOAT, sizeof reds, reds);
    return reds[0];
}

TEST(a_view_decodes_compressed_blocks_with_its_own_sign) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint original, view;
    glCreateTextures(GL_TEXTURE_2D, 1, &original);
    glTextureStorage2D(original, 2, GL_COMPRESSED_RED_RGTC1, 8, 8);
    glCompressedTextureSubImage2D(original, 1, 0, 0, 4, 4, GL_COMPRESSED_RED_RGTC1, 8, (uint8_t[8]){0xC0, 0xC0});
    glGenTextures(1, &view);
    glTextureView(view, GL_TEXTURE_2D, original, GL_COMPRESSED_SIGNED_RED_RGTC1, 1, 1, 0, 1);
    assert_float_equal(first_red(original, 1), 192 / 255.0f, 1e-3f);
    assert_float_equal(first_red(view, 0), -64 / 127.0f, 1e-3f);

    glCompressedTextureSubImage2D(original, 1, 0, 0, 4, 4, GL_COMPRESSED_RED_RGTC1, 8, (uint8_t[8]){0x7F, 0x7F});
    assert_float_equal(first_red(view, 0), 1, 1e-3f);
    glCompressedTextureSubImage2D(view, 0, 0, 0, 4, 4, GL_COMPRESSED_SIGNED_RED_RGTC1, 8, (uint8_t[8]){0xFF, 0xFF});
    assert_float_equal(first_red(original, 1), 1, 1e-3f);
    assert_float_equal(first_red(view, 0), -1 / 127.0f, 1e-3f);
    EXPECT_NO_ERROR();
}

TEST(both_label_extensions_name_the_same_label) {
    render_begin(RENDER_CORE, 4, 4);
    PFNGLLABELOBJECTEXTPROC label_object = (PFNGLLABELOBJECTEXTPROC)eglGetProcAddress("glLabelObjectEXT");
    GLuint buffer = render_buffer(GL_ARRAY_BUFFER, 0, NULL);
    char label[16];
    label_object(GL_BUFFER_OBJECT_EXT, buffer, 0, "vertices");
    glGetObjectLabel(GL_BUFFER, buffer, sizeof label, NULL, label);
    assert_string_equal(label, "vertices");
    label_object(GL_TEXTURE, buffer, 0, "vertices");
    EXPECT_ERROR(GL_INVALID_OPERATION);
}

TEST(an_egl_image_becomes_the_immutable_storage_of_a_texture) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint textures[2];
    glCreateTextures(GL_TEXTURE_2D, 2, textures);
    glTextureStorage2D(textures[0], 1, GL_R8, 1, 1);
    EGLImage image = eglCreateImage(render_display(), eglGetCurrentContext(), EGL_GL_TEXTURE_2D,
                                    (EGLClientBuffer)(uintptr_t)textures[0], NULL);
    PFNGLEGLIMAGETARGETTEXTURESTORAGEEXTPROC use_image =
        (PFNGLEGLIMAGETARGETTEXTURESTORAGEEXTPROC)eglGetProcAddress("glEGLImageTargetTextureStorageEXT");
    use_image(textures[1], image, NULL);
    glClearTexImage(textures[0], 0, GL_RED, GL_FLOAT, &(float){1});
    assert_float_equal(first_red(textures[1], 0), 1, 0);
    EXPECT_NO_ERROR();
    use_image(textures[1], image, NULL);
    EXPECT_ERROR(GL_INVALID_OPERATION);
}

TEST(a_no_error_context_refuses_bad_calls_in_silence) {
    render_begin(RENDER_CORE, 4, 4);
    EGLContext context = eglCreateContext(render_display(), EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_TRUE, EGL_NONE});
    assert_true(eglMakeCurrent(render_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    glDepthFunc(GL_RED);
    EXPECT_NO_ERROR();
    GLint func = 0;
    glGetIntegerv(GL_DEPTH_FUNC, &func);
    assert_int_equal(func, GL_LESS);
    render_buffer(GL_ARRAY_BUFFER, PTRDIFF_MAX, NULL);
    EXPECT_ERROR(GL_OUT_OF_MEMORY);
}

typedef struct {
    EGLDisplay display;
    EGLContext context;
    int faults;
} contender;

static void *bind_and_delete(void *argument) {
    enum { NAME = 7, ROUNDS = 40000 };
    contender *self = argument;
    eglBindAPI(EGL_OPENGL_API);
    self->faults = !eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->context);
    for (int round = 0; round < ROUNDS; round++) {
        GLint names[2] = {0};
        glBindTexture(GL_TEXTURE_2D, NAME);
        glBindRenderbuffer(GL_RENDERBUFFER, NAME);
        glGetIntegerv(GL_TEXTURE_BINDING_2D, &names[0]);
        glGetIntegerv(GL_RENDERBUFFER_BINDING, &names[1]);
        self->faults += names[0] != NAME || names[1] != NAME || glGetError();
        glBindTexture(GL_TEXTURE_2D, 0);
        glBindRenderbuffer(GL_RENDERBUFFER, 0);
        glDeleteTextures(1, &(GLuint){NAME});
        glDeleteRenderbuffers(1, &(GLuint){NAME});
    }
    eglReleaseThread();
    return NULL;
}

TEST(threads_may_bind_a_name_while_others_delete_it) {
    enum { THREADS = 4 };
    render_begin(RENDER_COMPATIBILITY, 4, 4);
    contender contenders[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        contenders[i] = (contender){
            render_display(), eglCreateContext(render_display(), EGL_NO_CONFIG_KHR, eglGetCurrentContext(), NULL)};
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, bind_and_delete, &contenders[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(contenders[i].faults, 0);
}
