/* Running out of memory in EGL, GLX and OSMesa. Each scenario stops at the first call that fails, and then clears up.
 */
#include "safety/trials.h"
#include "support/render.h"

#include "osmesa/osmesa.h"

#include <GL/glx.h>
#include <stdlib.h>
#include <string.h>
#include <wayland-egl.h>

enum { SIDE = 40, FRAMES = 3, ORANGE = 0xff3300 };

static outcome result;

__attribute__((constructor)) static void choose_the_failing_driver(void) {
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", VENDOR_FILE, true);
    setenv("__GLX_VENDOR_LIBRARY_NAME", "failing", true);
}

static void note_error(uint32_t error, uint32_t out_of_memory) {
    if (error == out_of_memory)
        result.ran_out = true;
    else if (error)
        result.other_error = error;
}

static bool egl_did(bool succeeded) {
    if (!succeeded)
        note_error(eglGetError(), EGL_BAD_ALLOC);
    return succeeded;
}

/* For a call that has no way to say why it gave nothing. */
static bool got(const void *answer) {
    result.ran_out |= !answer;
    return answer;
}

static void note_gl_errors(void) {
    glFinish();
    for (GLenum error; (error = glGetError());)
        note_error(error, GL_OUT_OF_MEMORY);
}

static void draw_orange(void) {
    glColor3ub(0xff, 0x33, 0);
    glRecti(-1, -1, 1, 1);
}

static bool reads_orange(void) {
    uint32_t pixel = 0;
    glReadPixels(1, 1, 1, 1, GL_BGRA, GL_UNSIGNED_BYTE, &pixel);
    return (pixel & 0xffffff) == ORANGE;
}

/* X11 */

static Display *x11;

static int note_x_error(Display *display, XErrorEvent *event) {
    note_error(event->error_code, BadAlloc);
    return 0;
}

static Window open_window(void) {
    x11 = XOpenDisplay(NULL);
    XSetErrorHandler(note_x_error);
    Window window = XCreateSimpleWindow(x11, DefaultRootWindow(x11), 0, 0, SIDE, SIDE, 0, 0, 0);
    XMapWindow(x11, window);
    XSync(x11, False);
    return window;
}

static bool shows_orange(Drawable drawable) {
    XImage *image = XGetImage(x11, drawable, 1, 1, 1, 1, AllPlanes, ZPixmap);
    bool is_orange = (XGetPixel(image, 0, 0) & 0xffffff) == ORANGE;
    XDestroyImage(image);
    return is_orange;
}

/* EGL */

static EGLDisplay display;
static EGLConfig config;
static EGLContext context;

static bool initialize(void) {
    if (eglInitialize(display, NULL, NULL))
        return true;
    note_error(eglGetError(), EGL_NOT_INITIALIZED);
    return false;
}

static bool begin_egl(EGLenum platform, void *native, EGLint surface_type) {
    result = (outcome){0};
    display = eglGetPlatformDisplay(platform, native, NULL);
    EGLint count, wishes[] = {EGL_SURFACE_TYPE, surface_type, EGL_RED_SIZE, 8, EGL_NONE};
    if (!egl_did(display) || !initialize() || !egl_did(eglBindAPI(EGL_OPENGL_API)) ||
        !egl_did(eglChooseConfig(display, wishes, &config, 1, &count)))
        return false;
    context = eglCreateContext(display, config, NULL, NULL);
    return egl_did(context);
}

static bool draw_on(EGLSurface surface) {
    if (!egl_did(surface) || !egl_did(eglMakeCurrent(display, surface, surface, context)))
        return false;
    eglSwapInterval(display, 0);
    bool is_right = true;
    for (int frame = 0; frame < FRAMES; frame++) {
        draw_orange();
        is_right &= reads_orange() && egl_did(eglSwapBuffers(display, surface));
    }
    return is_right;
}

static void end_egl(void) {
    if (eglGetCurrentContext())
        note_gl_errors();
    eglReleaseThread();
    eglTerminate(display);
}

static bool pass_an_image_to_another_context(void) {
    GLuint renderbuffer;
    glCreateRenderbuffers(1, &renderbuffer);
    glNamedRenderbufferStorage(renderbuffer, GL_RGBA8, SIDE, SIDE);
    note_gl_errors();
    if (result.ran_out)
        return false;
    EGLImage image =
        eglCreateImage(display, context, EGL_GL_RENDERBUFFER, (EGLClientBuffer)(uintptr_t)renderbuffer, NULL);
    EGLSync sync = egl_did(image) ? eglCreateSync(display, EGL_SYNC_FENCE, NULL) : NULL;
    if (!image || !egl_did(sync) || !egl_did(eglClientWaitSync(display, sync, 0, EGL_FOREVER)))
        return false;
    EGLContext other = eglCreateContext(display, config, context, NULL);
    if (!egl_did(other) || !egl_did(eglMakeCurrent(display, NULL, NULL, other)))
        return false;
    ((PFNGLEGLIMAGETARGETTEXTURE2DOESPROC)eglGetProcAddress("glEGLImageTargetTexture2DOES"))(GL_TEXTURE_2D, image);
    GLint width = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    return width == SIDE;
}

static outcome use_egl_headless(void) {
    const EGLint size[] = {EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE};
    bool is_right = begin_egl(EGL_PLATFORM_SURFACELESS_MESA, NULL, EGL_PBUFFER_BIT) &&
                    draw_on(eglCreatePbufferSurface(display, config, size)) && pass_an_image_to_another_context();
    end_egl();
    result.is_right = is_right;
    return result;
}

static outcome use_egl_on_x11(void) {
    Window window = open_window();
    Pixmap pixmap = XCreatePixmap(x11, window, SIDE, SIDE, DefaultDepth(x11, DefaultScreen(x11)));
    bool is_right = begin_egl(EGL_PLATFORM_X11_KHR, x11, EGL_WINDOW_BIT | EGL_PIXMAP_BIT) &&
                    draw_on(eglCreatePlatformWindowSurface(display, config, &window, NULL)) && shows_orange(window) &&
                    draw_on(eglCreatePlatformPixmapSurface(display, config, &pixmap, NULL)) &&
                    egl_did(eglWaitClient()) && shows_orange(pixmap);
    end_egl();
    XCloseDisplay(x11);
    result.is_right = is_right;
    return result;
}

static void bind_compositor(void *compositor, struct wl_registry *registry, uint32_t name, const char *interface,
                            uint32_t version) {
    if (strcmp(interface, wl_compositor_interface.name) == 0)
        *(void **)compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 4);
}

static outcome use_egl_on_wayland(void) {
    static const struct wl_registry_listener listener = {.global = bind_compositor};
    struct wl_display *wayland = wl_display_connect(NULL);
    struct wl_compositor *compositor = NULL;
    wl_registry_add_listener(wl_display_get_registry(wayland), &listener, &compositor);
    wl_display_roundtrip(wayland);
    struct wl_egl_window *window = wl_egl_window_create(wl_compositor_create_surface(compositor), SIDE, SIDE);
    bool is_right = begin_egl(EGL_PLATFORM_WAYLAND_KHR, wayland, EGL_WINDOW_BIT) &&
                    draw_on(eglCreatePlatformWindowSurface(display, config, window, NULL));
    end_egl();
    wl_egl_window_destroy(window);
    result.is_right = wl_display_roundtrip(wayland) >= 0 && is_right;
    wl_display_disconnect(wayland);
    return result;
}

/* GLX */

static bool draws_a_letter(void) {
    enum { LIST = 1 };
    glXUseXFont(XLoadFont(x11, "fixed"), 'M', 1, LIST);
    glClear(GL_COLOR_BUFFER_BIT);
    glWindowPos2i(4, 4);
    glCallList(LIST);
    uint8_t reds[SIDE * SIDE] = {0};
    glReadPixels(0, 0, SIDE, SIDE, GL_RED, GL_UNSIGNED_BYTE, reds);
    return memchr(reds, 0xff, sizeof reds);
}

static bool draw_with_glx(Window window, GLXFBConfig chosen, GLXContext glx) {
    if (!glXMakeCurrent(x11, window, glx))
        return false;
    for (int frame = 0; frame < FRAMES; frame++) {
        draw_orange();
        glXSwapBuffers(x11, window);
    }
    if (!shows_orange(window) || !draws_a_letter())
        return false;
    GLXPbuffer pbuffer =
        glXCreatePbuffer(x11, chosen, (int[]){GLX_PBUFFER_WIDTH, SIDE, GLX_PBUFFER_HEIGHT, SIDE, None});
    if (!pbuffer || !glXMakeCurrent(x11, pbuffer, glx))
        return false;
    draw_orange();
    return reads_orange();
}

static outcome use_glx(void) {
    result = (outcome){0};
    Window window = open_window();
    int count;
    GLXFBConfig *configs = glXChooseFBConfig(x11, DefaultScreen(x11), (int[]){GLX_DOUBLEBUFFER, True, None}, &count);
    GLXContext glx = got(configs) ? glXCreateNewContext(x11, configs[0], GLX_RGBA_TYPE, NULL, True) : NULL;
    result.is_right = glx && draw_with_glx(window, configs[0], glx);
    if (glXGetCurrentContext()) {
        note_gl_errors();
        glXMakeCurrent(x11, None, NULL);
    }
    XFree(configs);
    XCloseDisplay(x11);
    return result;
}

/* OSMesa */

void *smalti_find_entry_point(const char *name);
#define OSMESA(name) ((__typeof__(name) *)smalti_find_entry_point(#name))

static outcome use_osmesa(void) {
    result = (outcome){0};
    uint32_t pixels[SIDE * SIDE] = {0};
    OSMesaContext osmesa = OSMESA(OSMesaCreateContext)(OSMESA_BGRA, NULL);
    if (!got(osmesa))
        return result;
    result.ran_out = !OSMESA(OSMesaMakeCurrent)(osmesa, pixels, GL_UNSIGNED_BYTE, SIDE, SIDE);
    if (!result.ran_out) {
        OSMESA(glColor3ub)(0xff, 0x33, 0);
        OSMESA(glRecti)(-1, -1, 1, 1);
        OSMESA(glFinish)();
        GLint size[3];
        void *depths;
        OSMESA(OSMesaGetDepthBuffer)(osmesa, &size[0], &size[1], &size[2], &depths);
        result.is_right = got(depths) && (pixels[SIDE + 1] & 0xffffff) == ORANGE;
        note_error(OSMESA(glGetError)(), GL_OUT_OF_MEMORY);
    }
    OSMESA(OSMesaDestroyContext)(osmesa);
    return result;
}

TEST(memory_may_run_out_in_headless_egl) {
    fail_each_allocation(use_egl_headless, 0);
}

TEST(memory_may_run_out_in_egl_on_x11) {
    fail_each_allocation(use_egl_on_x11, 0);
}

TEST(memory_may_run_out_in_egl_on_wayland) {
    fail_each_allocation(use_egl_on_wayland, 0);
}

TEST(memory_may_run_out_in_glx) {
    fail_each_allocation(use_glx, 0);
}

TEST(memory_may_run_out_in_osmesa) {
    fail_each_allocation(use_osmesa, 0);
}
