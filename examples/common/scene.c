#include "common/scene.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <png.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static scene *scenes;
static const scene *current;
static int window_width, window_height;
static GLuint multisampled; /* stands in for a pbuffer's samples, which not every driver has */

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size_bytes) {
    void *memory = calloc(count, size_bytes);
    if (!memory)
        die("out of memory");
    return memory;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

float random_between(uint32_t *seed, float low, float high) {
    *seed = *seed * 747796405u + 2891336453u;
    uint32_t mixed = (*seed ^ (*seed >> 15)) * 2246822519u;
    return low + (high - low) * (float)((mixed ^ (mixed >> 13)) >> 8) * 0x1p-24f;
}

void scene_enrol(scene *added) {
    scene **link = &scenes;
    while (*link)
        link = &(*link)->next;
    *link = added;
}

const scene *scene_list(void) {
    return scenes;
}

const scene *scene_find(const char *name) {
    for (const scene *found = scenes; found; found = found->next)
        if (strcmp(found->name, name) == 0)
            return found;
    die("there is no scene called %s", name);
}

const scene *scene_current(void) {
    return current;
}

void scene_resize(int width, int height) {
    window_width = width;
    window_height = height;
}

void scene_bind_window(void) {
    glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
    glViewport(0, 0, window_width, window_height);
}

float scene_aspect(void) {
    return (float)window_width / (float)window_height;
}

static bool has_extension(const char *name) {
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (strcmp((const char *)glGetStringi(GL_EXTENSIONS, i), name) == 0)
            return true;
    return false;
}

static void report_error(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const GLchar *message,
                         const void *unused) {
    if (type == GL_DEBUG_TYPE_ERROR && source == GL_DEBUG_SOURCE_API)
        fprintf(stderr, "%s\n", message);
}

void scene_start(const scene *started) {
    if (started->extension && !has_extension(started->extension))
        die("%s lacks %s", glGetString(GL_RENDERER), started->extension);
    if (has_extension("GL_KHR_debug")) {
        glDebugMessageCallback(report_error, NULL);
        glEnable(GL_DEBUG_OUTPUT);
    }
    current = started;
    scene_resize(started->width, started->height);
    started->set_up();
    scene_check_errors();
}

void scene_check_errors(void) {
    GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        die("GL error 0x%04x", error);
}

void scene_draw(const scene *drawn, int frame) {
    scene_bind_window();
    drawn->draw(frame);
    if (!multisampled)
        return;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, window_width, window_height, 0, 0, window_width, window_height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

static void add_samples(const scene *opened, GLenum attachment, GLenum format) {
    if (!multisampled)
        glGenFramebuffers(1, &multisampled);
    glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, opened->samples, format, opened->width, opened->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static EGLContext create_context(EGLDisplay display, EGLConfig config, EGLenum api, int version) {
    const EGLint wishes[] = {EGL_CONTEXT_MAJOR_VERSION, version / 10, EGL_CONTEXT_MINOR_VERSION, version % 10,
                             EGL_NONE};
    return eglBindAPI(api) ? eglCreateContext(display, config, EGL_NO_CONTEXT, version ? wishes : NULL) : NULL;
}

void scene_open_headless(const scene *opened) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    const EGLint wishes[][2] = {{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT},
                                {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT},
                                {EGL_ALPHA_SIZE, 8},
                                {EGL_DEPTH_SIZE, 24},
                                {EGL_STENCIL_SIZE, opened->has_stencil ? 8 : 0},
                                {EGL_NONE}};
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, wishes[0], &config, 1, &count) || !count)
        die("EGL has no headless display with a suitable config");
    EGLContext context =
        opened->es_version ? create_context(display, config, EGL_OPENGL_ES_API, opened->es_version) : NULL;
    if (!context)
        context = create_context(display, config, EGL_OPENGL_API, opened->core_version);
    const EGLint size[] = {EGL_WIDTH, opened->width, EGL_HEIGHT, opened->height, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    if (!context || !surface || !eglMakeCurrent(display, surface, surface, context))
        die("EGL cannot make a context for %s", opened->name);
    if (opened->samples) {
        add_samples(opened, GL_COLOR_ATTACHMENT0, GL_RGBA8);
        add_samples(opened, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    }
}

uint8_t *scene_read_pixels(void) {
    uint8_t *pixels = allocate((size_t)window_width * window_height, 4);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glReadPixels(0, 0, window_width, window_height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    scene_check_errors();
    return pixels;
}

void scene_save_png(const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = window_width,
                       .height = window_height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    uint8_t *pixels = scene_read_pixels();
    for (size_t i = 0; i < (size_t)window_width * window_height; i++) /* ES cannot read RGB */
        memmove(pixels + 3 * i, pixels + 4 * i, 3);
    if (!png_image_write_to_file(&image, path, false, pixels, -3 * window_width, NULL))
        die("cannot write %s: %s", path, image.message);
    free(pixels);
}

mat4s camera_matrix(vec3s eye, vec3s target, float far) {
    mat4s projection = glms_perspective(glm_rad(45), scene_aspect(), far / 500, far);
    return glms_mat4_mul(projection, glms_lookat(eye, target, (vec3s){{0, 1, 0}}));
}
