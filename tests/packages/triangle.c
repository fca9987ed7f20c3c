/* A user's program, in C that is also C++. It prints the renderer, and the colour in the middle of a triangle. */
#ifdef WITH_OSMESA
#include <GL/osmesa.h>
#else
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#endif
#include <stdio.h>

enum { SIZE = 16 };

#ifdef WITH_OSMESA
static int make_context(void) {
    static GLubyte buffer[SIZE][SIZE][4];
    OSMESAproc clear = OSMesaGetProcAddress("glClear");
    return clear && OSMesaMakeCurrent(OSMesaCreateContext(OSMESA_RGBA, NULL), buffer, GL_UNSIGNED_BYTE, SIZE, SIZE);
}
#else
/* On the first device, as MuJoCo and VTK do. */
static int make_context(void) {
    const EGLint wishes[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_RED_SIZE, 8,
                             EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE};
    PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT device;
    EGLConfig config;
    EGLint count = 0;
    if (!query_devices || !query_devices(1, &device, &count) || !count)
        return 0;
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglChooseConfig(display, wishes, &config, 1, &count))
        return 0;
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    return eglBindAPI(EGL_OPENGL_API) &&
           eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, NULL));
}
#endif

int main(void) {
    if (!make_context())
        return 1;
    glColor3ub(255, 128, 0);
    glBegin(GL_TRIANGLES);
    glVertex2f(-1, -1);
    glVertex2f(1, -1);
    glVertex2f(0, 1);
    glEnd();
    GLubyte pixel[4];
    glReadPixels(SIZE / 2, SIZE / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    printf("%s draws %d %d %d\n", (const char *)glGetString(GL_RENDERER), pixel[0], pixel[1], pixel[2]);
    return 0;
}
