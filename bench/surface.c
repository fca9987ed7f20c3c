#include "surface.h"

#include "osmesa/osmesa.h"

#include <GLFW/glfw3.h>

/* These are null except in the program that links libOSMesa. */
#pragma weak OSMesaCreateContextExt
#pragma weak OSMesaMakeCurrent

static GLFWwindow *window;
static void *memory;

static void open_window(const scene *opened) {
    if (!glfwInit())
        die("%s needs an X server", opened->name);
    glfwWindowHint(GLFW_CONTEXT_CREATION_API,
                   opened->surface == ON_EGL_WINDOW ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
    if (opened->core_version) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, opened->core_version / 10);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, opened->core_version % 10);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    }
    window = glfwCreateWindow(opened->width, opened->height, opened->name, NULL, NULL);
    if (!window)
        die("cannot open a window for %s", opened->name);
    glfwMakeContextCurrent(window);
    glfwSwapInterval(0);
}

static void open_memory(const scene *opened) {
    memory = allocate((size_t)opened->width * opened->height, 4);
    if (!OSMesaMakeCurrent) {
        scene_open_headless(opened);
        return;
    }
    static OSMesaContext context;
    context = OSMesaCreateContextExt(OSMESA_RGBA, 24, 0, 0, NULL);
    if (!OSMesaMakeCurrent(context, memory, GL_UNSIGNED_BYTE, opened->width, opened->height))
        die("OSMesa cannot make a context for %s", opened->name);
}

void surface_open(const scene *opened) {
    if (opened->surface == ON_PBUFFER)
        scene_open_headless(opened);
    else if (opened->surface == ON_OSMESA)
        open_memory(opened);
    else
        open_window(opened);
}

void surface_present(const scene *presented) {
    if (window)
        glfwSwapBuffers(window);
    else if (memory && !OSMesaMakeCurrent)
        glReadPixels(0, 0, presented->width, presented->height, GL_RGBA, GL_UNSIGNED_BYTE, memory);
}
