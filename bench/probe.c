/* Measures a program that we did not write. libglvnd loads this as its EGL and GLX vendor, and it passes everything on
 * to the real driver, however the program found its functions. It notes the renderer when a context becomes current,
 * times the swaps, and saves one frame. harness/clients/client.py sets the PROBE_ variables. */
#include "usage.h"

#include <dlfcn.h>
#include <glvnd/libeglabi.h>
#include <glvnd/libglxabi.h>
#include <png.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EXPORT __attribute__((visibility("default")))

/* Calls one of the driver's own functions. `find` is its way of looking them up. */
#define DRIVER(find, name) ((__typeof__(name) *)(find)(#name))
typedef void *find_function(const char *name);
static find_function *find_egl, *find_glx;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static long number_setting(const char *name) {
    return getenv(name) ? atol(getenv(name)) : -1;
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void note_renderer(find_function *find) {
    static bool is_noted;
    pthread_mutex_lock(&lock);
    const GLubyte *renderer = is_noted ? NULL : DRIVER(find, glGetString)(GL_RENDERER);
    FILE *file = renderer ? fopen(getenv("PROBE_RENDERER"), "w") : NULL;
    if (file) {
        fprintf(file, "%s\n%s\n", renderer, DRIVER(find, glGetString)(GL_VERSION));
        fclose(file);
        is_noted = true;
    }
    pthread_mutex_unlock(&lock);
}

/* The program is stopped after this frame, so its state need not be put back. */
static void save_picture(find_function *find, int width, int height) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    uint8_t *pixels = malloc((size_t)width * height * 4);
    ((PFNGLBINDFRAMEBUFFERPROC)find("glBindFramebuffer"))(GL_FRAMEBUFFER, 0);
    ((PFNGLBINDBUFFERPROC)find("glBindBuffer"))(GL_PIXEL_PACK_BUFFER, 0);
    DRIVER(find, glPixelStorei)(GL_PACK_ALIGNMENT, 4);
    DRIVER(find, glReadPixels)(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (size_t i = 0; i < (size_t)width * height; i++)
        pixels[4 * i + 3] = 255; /* a window is opaque whatever its alpha */
    png_image_write_to_file(&image, getenv("PROBE_PICTURE"), 0, pixels, -4 * width, NULL);
    free(pixels);
}

static struct {
    long count; /* of the swaps so far */
    double first_ms, last_swap_ms, cpu_start_ms, cpu_ms;
    double *times;
} swaps;

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The harness stops the program as soon as the file exists, so it appears whole. */
static void write_figures(long frames, double peak_mb) {
    char draft[4096];
    snprintf(draft, sizeof draft, "%s.draft", getenv("PROBE_FIGURES"));
    FILE *file = fopen(draft, "w");
    if (!file)
        return;
    qsort(swaps.times, frames, sizeof *swaps.times, compare_doubles);
    fprintf(file, "{\"wall_ms\": %g, \"cpu_ms\": %g, \"first_ms\": %g, \"peak_mb\": %g}\n", swaps.times[frames / 2],
            swaps.cpu_ms / (double)frames, swaps.first_ms, peak_mb);
    fclose(file);
    rename(draft, getenv("PROBE_FIGURES"));
}

static bool is_picture_next(void) {
    pthread_mutex_lock(&lock);
    bool is_next = swaps.count == number_setting("PROBE_SKIPPED") + number_setting("PROBE_FRAMES");
    pthread_mutex_unlock(&lock);
    return is_next;
}

static void finish(find_function *find, int width, int height) {
    double peak_mb = peak_megabytes();
    save_picture(find, width, height);
    write_figures(number_setting("PROBE_FRAMES"), peak_mb);
}

static void count_swap(void) {
    long frames = number_setting("PROBE_FRAMES"), skipped = number_setting("PROBE_SKIPPED");
    double now = now_ms();
    if (frames < 0)
        return;
    pthread_mutex_lock(&lock);
    if (swaps.count == 0) {
        swaps.first_ms = now - atof(getenv("PROBE_START")) * 1e3;
        swaps.times = calloc(frames, sizeof *swaps.times);
    }
    long timed = swaps.count++ - skipped;
    if (timed == -1)
        swaps.cpu_start_ms = cpu_seconds() * 1e3;
    if (timed >= 0 && timed < frames)
        swaps.times[timed] = now - swaps.last_swap_ms;
    if (timed == frames - 1)
        swaps.cpu_ms = cpu_seconds() * 1e3 - swaps.cpu_start_ms;
    swaps.last_swap_ms = now;
    pthread_mutex_unlock(&lock);
}

static void before_egl_swap(EGLDisplay display, EGLSurface surface) {
    if (!is_picture_next())
        return;
    EGLint width = 0, height = 0;
    DRIVER(find_egl, eglQuerySurface)(display, surface, EGL_WIDTH, &width);
    DRIVER(find_egl, eglQuerySurface)(display, surface, EGL_HEIGHT, &height);
    finish(find_egl, width, height);
}

static EGLBoolean egl_swap(EGLDisplay display, EGLSurface surface) {
    before_egl_swap(display, surface);
    EGLBoolean result = DRIVER(find_egl, eglSwapBuffers)(display, surface);
    count_swap();
    return result;
}

static EGLBoolean egl_swap_with_damage(EGLDisplay display, EGLSurface surface, const EGLint *rectangles, EGLint count) {
    before_egl_swap(display, surface);
    PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap = find_egl("eglSwapBuffersWithDamageKHR");
    EGLBoolean result = swap(display, surface, rectangles, count);
    count_swap();
    return result;
}

static EGLBoolean egl_make_current(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context) {
    EGLBoolean result = DRIVER(find_egl, eglMakeCurrent)(display, draw, read, context);
    if (result && context)
        note_renderer(find_egl);
    return result;
}

static void glx_swap(Display *display, GLXDrawable drawable) {
    if (is_picture_next()) {
        unsigned width = 0, height = 0;
        DRIVER(find_glx, glXQueryDrawable)(display, drawable, GLX_WIDTH, &width);
        DRIVER(find_glx, glXQueryDrawable)(display, drawable, GLX_HEIGHT, &height);
        finish(find_glx, (int)width, (int)height);
    }
    DRIVER(find_glx, glXSwapBuffers)(display, drawable);
    count_swap();
}

static Bool glx_make_context_current(Display *display, GLXDrawable draw, GLXDrawable read, GLXContext context) {
    Bool result = DRIVER(find_glx, glXMakeContextCurrent)(display, draw, read, context);
    if (result && context)
        note_renderer(find_glx);
    return result;
}

static Bool glx_make_current(Display *display, GLXDrawable drawable, GLXContext context) {
    return glx_make_context_current(display, drawable, drawable, context);
}

static void *find_wrapped(find_function *find, const char *name) {
    static const struct {
        const char *name;
        void *function;
    } wrappers[] = {
        {"eglSwapBuffers", egl_swap},
        {"eglSwapBuffersWithDamageKHR", egl_swap_with_damage},
        {"eglSwapBuffersWithDamageEXT", egl_swap_with_damage},
        {"eglMakeCurrent", egl_make_current},
        {"glXSwapBuffers", glx_swap},
        {"glXMakeCurrent", glx_make_current},
        {"glXMakeContextCurrent", glx_make_context_current},
    };
    void *function = find(name);
    for (size_t i = 0; function && i < sizeof wrappers / sizeof *wrappers; i++)
        if (strcmp(name, wrappers[i].name) == 0)
            return wrappers[i].function;
    return function;
}

static void *find_wrapped_egl(const char *name) {
    return find_wrapped(find_egl, name);
}

static void *find_wrapped_glx(const GLubyte *name) {
    return find_wrapped(find_glx, (const char *)name);
}

static void *driver_symbol(const char *setting, const char *name) {
    void *driver = dlopen(getenv(setting), RTLD_LAZY);
    return driver ? dlsym(driver, name) : NULL;
}

EXPORT EGLBoolean __egl_Main(uint32_t version, const __EGLapiExports *exports, __EGLvendorInfo *vendor,
                             __EGLapiImports *imports) {
    __PFNEGLMAINPROC driver_main = driver_symbol("PROBE_EGL_DRIVER", "__egl_Main");
    if (!driver_main || !driver_main(version, exports, vendor, imports))
        return EGL_FALSE;
    find_egl = imports->getProcAddress;
    imports->getProcAddress = find_wrapped_egl;
    return EGL_TRUE;
}

EXPORT Bool __glx_Main(uint32_t version, const __GLXapiExports *exports, __GLXvendorInfo *vendor,
                       __GLXapiImports *imports) {
    __PFNGLXMAINPROC driver_main = driver_symbol("PROBE_GLX_DRIVER", "__glx_Main");
    if (!driver_main || !driver_main(version, exports, vendor, imports))
        return False;
    find_glx = (find_function *)imports->getProcAddress;
    imports->getProcAddress = find_wrapped_glx;
    return True;
}
