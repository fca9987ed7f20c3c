/* EGL on Wayland. The compositor's screen is as large as the window, and is read back as a screenshot. */
#include <wayland-egl.h>

#include "fullscreen-shell.h"
#include "support/render.h"

#include <glob.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 64, HEIGHT = 48 };

static struct {
    struct wl_display *wayland;
    struct wl_registry *registry;
    struct wl_compositor *compositor;
    struct zwp_fullscreen_shell_v1 *shell;
    struct wl_surface *wl_surface;
    struct wl_egl_window *window;
    EGLDisplay display;
    EGLConfig config;
    EGLSurface surface;
} app;

static void on_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface,
                      uint32_t version) {
    if (strcmp(interface, wl_compositor_interface.name) == 0)
        app.compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 4);
    if (strcmp(interface, zwp_fullscreen_shell_v1_interface.name) == 0)
        app.shell = wl_registry_bind(registry, name, &zwp_fullscreen_shell_v1_interface, 1);
}

static void open_window(void) {
    static const struct wl_registry_listener registry_listener = {.global = on_global};
    app.wayland = wl_display_connect(NULL);
    assert_non_null(app.wayland);
    app.registry = wl_display_get_registry(app.wayland);
    wl_registry_add_listener(app.registry, &registry_listener, NULL);
    wl_display_roundtrip(app.wayland);
    app.wl_surface = wl_compositor_create_surface(app.compositor);
    zwp_fullscreen_shell_v1_present_surface(app.shell, app.wl_surface, ZWP_FULLSCREEN_SHELL_V1_PRESENT_METHOD_CENTER,
                                            NULL);
    app.window = wl_egl_window_create(app.wl_surface, WIDTH, HEIGHT);
}

static void begin(EGLint samples) {
    open_window();
    app.display = eglGetPlatformDisplay(EGL_PLATFORM_WAYLAND_KHR, app.wayland, NULL);
    assert_true(eglInitialize(app.display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    EGLint count = 0, wishes[] = {EGL_ALPHA_SIZE, 8, EGL_SAMPLES, samples, EGL_NONE};
    assert_true(eglChooseConfig(app.display, wishes, &app.config, 1, &count) && count);
    app.surface = eglCreateWindowSurface(app.display, app.config, app.window, NULL);
    EGLContext context = eglCreateContext(app.display, app.config, NULL, NULL);
    assert_true(eglMakeCurrent(app.display, app.surface, app.surface, context));
}

static void end(void) {
    assert_true(eglTerminate(app.display));
    if (app.window)
        wl_egl_window_destroy(app.window);
    wl_surface_destroy(app.wl_surface);
    zwp_fullscreen_shell_v1_release(app.shell);
    wl_compositor_destroy(app.compositor);
    wl_registry_destroy(app.registry);
    assert_true(wl_display_roundtrip(app.wayland) >= 0); /* so there was no protocol error */
    wl_display_disconnect(app.wayland);
    assert_true(eglReleaseThread());
}

static void fill(const EGLint rect[4], uint32_t rgb, float alpha) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(rect[0], rect[1], rect[2], rect[3]);
    glClearColor((float)(rgb >> 16) / 255, (float)(rgb >> 8 & 255) / 255, (float)(rgb & 255) / 255, alpha);
    glClear(GL_COLOR_BUFFER_BIT);
}

static const EGLint whole[4] = {0, 0, WIDTH, HEIGHT};

static void expect_screen_shows_buffer(void) {
    uint8_t drawn[HEIGHT][WIDTH][3], shown[HEIGHT][WIDTH][3];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGB, GL_UNSIGNED_BYTE, drawn);
    wl_display_roundtrip(app.wayland);
    assert_int_equal(system("weston-screenshooter"), 0);
    glob_t files;
    assert_int_equal(glob("*.png", 0, NULL, &files), 0);
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, files.gl_pathv[0]));
    assert_true(image.width == WIDTH && image.height == HEIGHT);
    image.format = PNG_FORMAT_RGB;
    assert_true(png_image_finish_read(&image, NULL, shown, -3 * WIDTH, NULL));
    unlink(files.gl_pathv[0]);
    globfree(&files);
    assert_memory_equal(shown, drawn, sizeof shown);
}

static EGLint query(EGLint name) {
    EGLint value = -1;
    assert_true(eglQuerySurface(app.display, app.surface, name, &value));
    return value;
}

TEST(wayland_shows_a_frame_upright) {
    for (EGLint samples = 0; samples <= 4; samples += 4) {
        begin(samples);
        fill(whole, 0x0000ff, 1);
        fill((EGLint[]){3, 0, 20, 7}, 0xff3300, 1);
        assert_true(eglSwapBuffers(app.display, app.surface));
        EXPECT_PIXEL(3, 0, 1, 0.2f, 0, 1);
        expect_screen_shows_buffer();
        end();
    }
}

TEST(wayland_damage_adds_up_in_every_buffer) {
    begin(0);
    PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap = (void *)eglGetProcAddress("eglSwapBuffersWithDamageKHR");
    assert_int_equal(query(EGL_BUFFER_AGE_EXT), 0);
    fill(whole, 0x204060, 1);
    assert_true(eglSwapBuffers(app.display, app.surface));
    uint64_t seed = 5;
    for (int frame = 1; frame <= 60; frame++) {
        assert_int_equal(query(EGL_BUFFER_AGE_EXT), 1);
        assert_true(eglSwapInterval(app.display, frame > 50));
        EGLint rect[4] = {(EGLint)(test_random(&seed) % 70) - 6, (EGLint)(test_random(&seed) % 54) - 6, 9, 7};
        fill(rect, test_random(&seed) >> 8, 1);
        assert_true(swap(app.display, app.surface, rect, 1));
        if (frame % 20 == 0)
            expect_screen_shows_buffer();
    }
    end();
}

TEST(wayland_the_next_frame_has_the_new_size) {
    begin(0);
    const int sizes[][2] = {{17, 9}, {40, 33}, {WIDTH, HEIGHT}};
    for (int i = 0; i < 3; i++) {
        int width, height;
        wl_egl_window_resize(app.window, sizes[i][0], sizes[i][1], 0, 0);
        fill(whole, 0x10ff10 + i, 1);
        assert_true(eglSwapBuffers(app.display, app.surface));
        wl_egl_window_get_attached_size(app.window, &width, &height);
        assert_true(width == sizes[i][0] && height == sizes[i][1] && query(EGL_WIDTH) == width);
    }
    expect_screen_shows_buffer();
    end();
}

TEST(wayland_a_window_has_one_surface_and_may_go_first) {
    begin(0);
    assert_null(eglCreatePlatformWindowSurface(app.display, app.config, app.window, NULL));
    assert_int_equal(eglGetError(), EGL_BAD_ALLOC);
    assert_null(eglCreatePlatformPixmapSurface(app.display, app.config, app.window, NULL));
    assert_int_equal(eglGetError(), EGL_BAD_PARAMETER);
    wl_egl_window_destroy(app.window);
    app.window = NULL;
    fill(whole, 0xff0000, 1);
    assert_true(eglSwapBuffers(app.display, app.surface));
    EXPECT_PIXEL(1, 1, 1, 0, 0, 1);
    end();
}

TEST(wayland_the_default_display_connects_by_itself) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_WAYLAND_KHR, EGL_DEFAULT_DISPLAY, NULL);
    assert_true(eglInitialize(display, NULL, NULL) && eglTerminate(display));
    setenv("WAYLAND_DISPLAY", "absent", true);
    assert_false(eglInitialize(display, NULL, NULL));
    assert_int_equal(eglGetError(), EGL_NOT_INITIALIZED);
    setenv("WAYLAND_DISPLAY", "weston", true);
}
