#include "support/render.h"

#include <pthread.h>
#include <string.h>

#define EXPECT_EGL_ERROR(call, error) \
    do { \
        assert_false(call); \
        assert_int_equal(eglGetError(), error); \
    } while (0)

static EGLint config_value(EGLConfig config, EGLint name) {
    EGLint value = -1;
    assert_true(eglGetConfigAttrib(render_display(), config, name, &value));
    return value;
}

static EGLContext create_context(EGLContext share) {
    return eglCreateContext(render_display(), EGL_NO_CONFIG_KHR, share, NULL);
}

static EGLBoolean make_current(EGLContext context) {
    return eglMakeCurrent(render_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

TEST(egl_device_and_default_displays_work_with_no_x_server) {
    EGLDeviceEXT device;
    EGLint count = 0;
    assert_true(((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count));
    assert_int_equal(count, 1);
    EGLDisplay displays[] = {eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL),
                             eglGetDisplay(EGL_DEFAULT_DISPLAY)};
    for (int i = 0; i < 2; i++) {
        EGLint major = 0, minor = 0;
        EXPECT_EGL_ERROR(eglQueryString(displays[i], EGL_VENDOR), EGL_NOT_INITIALIZED);
        assert_true(eglInitialize(displays[i], &major, &minor) && eglBindAPI(EGL_OPENGL_API));
        assert_int_equal(major * 10 + minor, 15);
        EGLContext context = eglCreateContext(displays[i], EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
        assert_true(eglMakeCurrent(displays[i], EGL_NO_SURFACE, EGL_NO_SURFACE, context));
        assert_memory_equal(glGetString(GL_RENDERER), "Smalti", 6);
        assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_UNDEFINED);
        assert_true(eglReleaseThread() && eglTerminate(displays[i]));
    }
}

TEST(egl_configs_come_deepest_in_colour_and_otherwise_smallest_first) {
    EGLConfig configs[100];
    EGLint count = 0, total = 0;
    const EGLint wishes[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RED_SIZE, 1, EGL_DEPTH_SIZE, 1, EGL_NONE};
    assert_true(eglChooseConfig(render_display(), wishes, NULL, -1, &total));
    assert_true(eglChooseConfig(render_display(), wishes, configs, 100, &count));
    assert_int_equal(count, total);
    assert_int_equal(config_value(configs[0], EGL_BUFFER_SIZE), 24);
    assert_int_equal(config_value(configs[0], EGL_DEPTH_SIZE), 16);
    assert_int_equal(config_value(configs[0], EGL_SAMPLES), 0);
    assert_int_equal(config_value(configs[count - 1], EGL_RED_SIZE), 5);
    for (int i = 0; i < count; i++)
        assert_true(config_value(configs[i], EGL_DEPTH_SIZE) >= 1);

    const EGLint by_id[] = {EGL_CONFIG_ID, config_value(configs[3], EGL_CONFIG_ID), EGL_RED_SIZE, 99, EGL_NONE};
    assert_true(eglChooseConfig(render_display(), by_id, configs, 100, &count));
    assert_int_equal(count, 1);
    assert_ptr_equal(configs[0], configs[3]);
}

TEST(egl_every_config_draws_to_a_pbuffer) {
    render_begin(RENDER_COMPATIBILITY, 1, 1);
    EGLConfig configs[100];
    EGLint count = 0;
    assert_true(eglGetConfigs(render_display(), configs, 100, &count));
    for (int i = 0; i < count; i++) {
        EGLSurface surface =
            eglCreatePbufferSurface(render_display(), configs[i], (EGLint[]){EGL_WIDTH, 5, EGL_HEIGHT, 3, EGL_NONE});
        assert_true(eglMakeCurrent(render_display(), surface, surface, eglGetCurrentContext()));
        GLint samples = -1;
        glGetIntegerv(GL_SAMPLES, &samples);
        assert_int_equal(samples, config_value(configs[i], EGL_SAMPLES));
        glClearColor(1, 0, 1, 0);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        EXPECT_RECT(0, 0, 5, 3, 1, 0, 1, config_value(configs[i], EGL_ALPHA_SIZE) ? 0 : 1);
        EXPECT_NO_ERROR();
    }
}

TEST(egl_bad_handles_and_attributes_are_errors) {
    render_begin(RENDER_CORE, 1, 1);
    EGLDisplay display = render_display();
    EGLConfig config;
    EGLint value;
    assert_true(eglGetConfigs(display, &config, 1, &value));
    EXPECT_EGL_ERROR(eglGetConfigAttrib(display, &value, EGL_RED_SIZE, &value), EGL_BAD_CONFIG);
    EXPECT_EGL_ERROR(eglGetConfigAttrib(display, config, EGL_WIDTH, &value), EGL_BAD_ATTRIBUTE);
    EXPECT_EGL_ERROR(eglDestroyContext(display, &value), EGL_BAD_CONTEXT);
    EXPECT_EGL_ERROR(eglDestroySurface(display, eglGetCurrentContext()), EGL_BAD_SURFACE);
    EXPECT_EGL_ERROR(eglCreateWindowSurface(display, config, 1, NULL), EGL_BAD_NATIVE_WINDOW);
    EXPECT_EGL_ERROR(eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, -1, EGL_NONE}), EGL_BAD_PARAMETER);
    EXPECT_EGL_ERROR(eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 1 << 30, EGL_NONE}), EGL_BAD_ALLOC);
    const EGLint no_such_version[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_CONTEXT_MINOR_VERSION, 13, EGL_NONE};
    EXPECT_EGL_ERROR(eglCreateContext(display, config, NULL, no_such_version), EGL_BAD_MATCH);
    EXPECT_EGL_ERROR(eglMakeCurrent(display, eglGetCurrentSurface(EGL_DRAW), NULL, eglGetCurrentContext()),
                     EGL_BAD_MATCH);
    EXPECT_RECT(0, 0, 1, 1, 0, 0, 0, 0); /* still current */
}

TEST(egl_shared_objects_outlive_the_context_that_made_them) {
    render_begin(RENDER_COMPATIBILITY, 1, 1);
    EGLContext first = eglGetCurrentContext(), sharing = create_context(first), stranger = create_context(NULL);
    GLuint buffer = render_buffer(GL_ARRAY_BUFFER, 4, "abc");
    assert_true(make_current(stranger) && eglDestroyContext(render_display(), first));
    assert_false(glIsBuffer(buffer));
    assert_true(make_current(sharing));
    char read[4];
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, 4, read);
    assert_string_equal(read, "abc");
}

TEST(egl_what_is_current_survives_termination) {
    render_begin(RENDER_CORE, 2, 2);
    assert_true(eglTerminate(eglGetCurrentDisplay()));
    glClearColor(0, 1, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    EXPECT_RECT(0, 0, 2, 2, 0, 1, 0, 1);
}

static void *error_of_taking(void *context) {
    eglBindAPI(EGL_OPENGL_API);
    make_current(context);
    intptr_t error = eglGetError();
    eglReleaseThread();
    return (void *)error;
}

static EGLint error_on_another_thread(EGLContext context) {
    pthread_t thread;
    void *error = NULL;
    assert_int_equal(pthread_create(&thread, NULL, error_of_taking, context), 0);
    pthread_join(thread, &error);
    return (EGLint)(intptr_t)error;
}

TEST(egl_a_context_is_current_on_one_thread_at_a_time) {
    render_begin(RENDER_CORE, 1, 1);
    EGLContext context = eglGetCurrentContext();
    assert_int_equal(error_on_another_thread(context), EGL_BAD_ACCESS);
    assert_true(make_current(EGL_NO_CONTEXT));
    assert_int_equal(error_on_another_thread(context), EGL_SUCCESS);
    assert_true(make_current(context));
}

TEST(egl_a_fence_is_signalled_once_waited_for_in_either_spelling) {
    render_begin(RENDER_CORE, 300, 300);
    EGLDisplay display = render_display();
    glClear(GL_COLOR_BUFFER_BIT);
    EGLSync sync = ((PFNEGLCREATESYNCKHRPROC)eglGetProcAddress("eglCreateSyncKHR"))(display, EGL_SYNC_FENCE, NULL);
    assert_int_equal(eglClientWaitSync(display, sync, 0, EGL_FOREVER), EGL_CONDITION_SATISFIED);
    EGLAttrib status = 0;
    assert_true(eglGetSyncAttrib(display, sync, EGL_SYNC_STATUS, &status));
    assert_int_equal(status, EGL_SIGNALED);
    assert_true(eglDestroySync(display, sync));
    EXPECT_EGL_ERROR(eglDestroySync(display, sync), EGL_BAD_PARAMETER);
}

TEST(egl_asking_for_es_1_still_finds_configs_for_desktop_gl) {
    EGLint count = 0;
    const EGLint wishes[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES_BIT, EGL_NONE};
    assert_true(eglChooseConfig(render_display(), wishes, NULL, 0, &count));
    assert_true(count > 0);
}

TEST(egl_an_image_carries_a_renderbuffer_to_an_unrelated_context) {
    render_begin(RENDER_CORE, 1, 1);
    render_framebuffer(3, 3, GL_RGBA8, GL_NONE, 0);
    glClearColor(0, 1, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glFinish();
    GLint name = 0;
    glGetIntegerv(GL_RENDERBUFFER_BINDING, &name);
    EGLDisplay display = render_display();
    EGLImage image = eglCreateImage(display, eglGetCurrentContext(), EGL_GL_RENDERBUFFER, (void *)(intptr_t)name, NULL);
    EXPECT_EGL_ERROR(eglCreateImage(display, eglGetCurrentContext(), EGL_GL_TEXTURE_2D, (void *)9, NULL),
                     EGL_BAD_PARAMETER);

    assert_true(eglBindAPI(EGL_OPENGL_ES_API));
    const EGLint es_3[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    assert_true(make_current(eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, es_3)));
    render_framebuffer(1, 1, GL_RGBA8, GL_NONE, 0);
    ((void (*)(GLenum, void *))eglGetProcAddress("glEGLImageTargetRenderbufferStorageOES"))(GL_RENDERBUFFER, image);
    assert_true(eglDestroyImage(display, image));
    EXPECT_EGL_ERROR(eglDestroyImage(display, image), EGL_BAD_PARAMETER);
    uint8_t corner[4];
    glReadPixels(2, 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, corner);
    assert_memory_equal(corner, "\0\xff\xff\xff", 4);
}
