/* A fixed number of frames on a fixed clock, with no window system. */
#include "run.h"
#include "sketch.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <errno.h>
#include <limits.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { FRAMES_PER_SECOND = 60, BAR_WIDTH = 40 };

/* A device is the one headless platform that every vendor has. */
static bool make_context(void) {
    PFNEGLQUERYDEVICESEXTPROC query_devices = (void *)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT device;
    EGLint count = 0;
    if (!query_devices || !query_devices(1, &device, &count) || !count)
        return false;
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return false;
    static const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION,
        4,
        EGL_CONTEXT_MINOR_VERSION,
        5,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
        EGL_NONE,
    };
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static void write_bytes(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

static bool save_png(lua_State *L, const char *path) {
    uint8_t *pixels = malloc((size_t)play_host.width * play_host.height * 3);
    FILE *file = pixels ? fopen(path, "wb") : NULL;
    bool is_saved = false;
    if (file) {
        play_read_screen(L);
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glReadPixels(0, 0, play_host.width, play_host.height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
        stbi_flip_vertically_on_write(true);
        is_saved = stbi_write_png_to_func(write_bytes, file, play_host.width, play_host.height, 3, pixels, 0);
        is_saved &= !ferror(file);
        is_saved &= fclose(file) == 0;
    }
    if (!is_saved)
        fprintf(stderr, "smalti play: cannot write %s: %s\n", path, strerror(errno));
    free(pixels);
    return is_saved;
}

/* With a run of # in the file's name, every frame is saved, under its number. Otherwise only the last is. */
static bool save_frame(lua_State *L, const play_request *request, int frame) {
    const char *marks = request->png ? strchr(basename(request->png), '#') : NULL;
    if (!marks)
        return !request->png || frame + 1 < request->frames || save_png(L, request->png);
    char path[PATH_MAX + 16];
    int digits = (int)strspn(marks, "#");
    snprintf(path, sizeof path, "%.*s%0*d%s", (int)(marks - request->png), request->png, digits, frame, marks + digits);
    return save_png(L, path);
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

typedef struct {
    double start, next_update;
    bool is_shown;
} progress;

/* A terminal's bar is redrawn in place. A log gets a line now and then. */
static void show_progress(progress *p, int done, int total) {
    double now = seconds_now();
    if (done == total ? !p->is_shown : now < p->next_update)
        return;
    bool is_terminal = isatty(STDERR_FILENO);
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '#', (size_t)done * BAR_WIDTH / total);
    fprintf(stderr, "%s[%-*s] %d/%d frames, %.0f s left %s", is_terminal ? "\r" : "", BAR_WIDTH, bar, done, total,
            (now - p->start) / done * (total - done), is_terminal && done < total ? "" : "\n");
    p->is_shown = true;
    p->next_update = now + (is_terminal ? 0.1 : 5);
}

int play_headless(const play_request *request) {
    if (!make_context()) {
        fputs("smalti play: EGL gives no context of OpenGL 4.5 with the compatibility profile\n", stderr);
        return EXIT_FAILURE;
    }
    play_listen_to_gl();
    lua_State *L = play_start_sketch(request->name);
    bool succeeded = L != NULL;
    progress p = {seconds_now(), seconds_now() + 1};
    for (int frame = 0; succeeded && frame < request->frames; frame++) {
        play_clock clock = {(double)frame / FRAMES_PER_SECOND, 1.0 / FRAMES_PER_SECOND};
        succeeded = play_run_frame(L, clock) && save_frame(L, request, frame);
        glFinish();
        if (succeeded)
            show_progress(&p, frame + 1, request->frames);
    }
    play_end_sketch(L);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
