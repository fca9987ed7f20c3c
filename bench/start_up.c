/* The smallest useful program: it makes a context, draws a triangle and reads a pixel. It prints a line at once, so
 * that whoever started it can stop a clock; then it idles for the milliseconds in its argument, and prints what it
 * used. It links nothing but libglvnd, so that its start-up and its memory are the driver's. */
#define GL_GLEXT_PROTOTYPES
#include "usage.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIZE = 256 };

static bool open_context(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    const EGLint wishes[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_ALPHA_SIZE, 8,
                             EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, wishes, &config, 1, &count) || !count)
        return false;
    eglBindAPI(EGL_OPENGL_API);
    EGLSurface surface =
        eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE});
    return eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, NULL));
}

static void attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static bool draw_green_triangle(void) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER,
           "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID - 1, gl_VertexID % 2 * 2 - 1, 0, 1); }");
    attach(program, GL_FRAGMENT_SHADER, "#version 330\nout vec4 color; void main() { color = vec4(0, 1, 0, 1); }");
    glLinkProgram(program);
    glUseProgram(program);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    GLubyte pixel[4] = {0};
    glReadPixels(SIZE / 2, SIZE / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    return pixel[0] == 0 && pixel[1] == 255;
}

int main(int argc, char **argv) {
    if (!open_context() || !draw_green_triangle()) {
        fputs("the triangle was not drawn\n", stderr);
        return EXIT_FAILURE;
    }
    puts((const char *)glGetString(GL_RENDERER));
    fflush(stdout);
    double cpu_start = cpu_seconds();
    usleep(argc > 1 ? 1000 * atoi(argv[1]) : 0);
    double idle_cpu = cpu_seconds() - cpu_start;
    printf("{\"idle_cpu_ms\": %g, \"peak_mb\": %g}\n", idle_cpu * 1000, peak_megabytes());
    return EXIT_SUCCESS;
}
