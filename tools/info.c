/* `smalti info`, which the command runs with the driver selected. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define GL_FUNCTION(type, name) ((type)eglGetProcAddress(name))
#define LIMIT(name) \
    { #name, name }

static const struct {
    const char *label;
    GLenum name;
} limits[] = {
    LIMIT(GL_MAX_TEXTURE_SIZE),
    LIMIT(GL_MAX_3D_TEXTURE_SIZE),
    LIMIT(GL_MAX_ARRAY_TEXTURE_LAYERS),
    LIMIT(GL_MAX_TEXTURE_BUFFER_SIZE),
    LIMIT(GL_MAX_TEXTURE_IMAGE_UNITS),
    LIMIT(GL_MAX_RENDERBUFFER_SIZE),
    LIMIT(GL_MAX_DRAW_BUFFERS),
    LIMIT(GL_MAX_SAMPLES),
    LIMIT(GL_MAX_VERTEX_ATTRIBS),
    LIMIT(GL_MAX_VERTEX_UNIFORM_COMPONENTS),
    LIMIT(GL_MAX_VERTEX_OUTPUT_COMPONENTS),
    LIMIT(GL_MAX_GEOMETRY_OUTPUT_VERTICES),
    LIMIT(GL_MAX_TRANSFORM_FEEDBACK_BUFFERS),
    LIMIT(GL_MAX_UNIFORM_BLOCK_SIZE),
    LIMIT(GL_MAX_SHADER_STORAGE_BLOCK_SIZE),
    LIMIT(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
    LIMIT(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE),
    LIMIT(GL_MAX_MESH_OUTPUT_VERTICES_NV),
    LIMIT(GL_MAX_MESH_OUTPUT_PRIMITIVES_NV),
};

static const char *gl_string(GLenum name) {
    return (const char *)GL_FUNCTION(PFNGLGETSTRINGPROC, "glGetString")(name);
}

/* Leaves the context current, and returns whether there is one. */
static bool print_version(EGLDisplay display, const char *label, EGLenum api, const EGLint *attributes) {
    EGLContext context = eglBindAPI(api) ? eglCreateContext(display, EGL_NO_CONFIG_KHR, NULL, attributes) : NULL;
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        return false;
    eglDestroyContext(display, context);
    printf("%-16s %s, GLSL %s\n", label, gl_string(GL_VERSION), gl_string(GL_SHADING_LANGUAGE_VERSION));
    return true;
}

static void print_limits(void) {
    for (size_t i = 0; i < sizeof limits / sizeof limits[0]; i++) {
        GLint64 value = 0;
        GL_FUNCTION(PFNGLGETINTEGER64VPROC, "glGetInteger64v")(limits[i].name, &value);
        if (GL_FUNCTION(PFNGLGETERRORPROC, "glGetError")() == GL_NO_ERROR)
            printf("%-40s %lld\n", limits[i].label, (long long)value);
    }
}

static void print_extensions(bool list) {
    GLint count = 0;
    GL_FUNCTION(PFNGLGETINTEGERVPROC, "glGetIntegerv")(GL_NUM_EXTENSIONS, &count);
    printf("%-40s %d\n", "GL_NUM_EXTENSIONS", count);
    for (GLint i = 0; list && i < count; i++)
        puts((const char *)GL_FUNCTION(PFNGLGETSTRINGIPROC, "glGetStringi")(GL_EXTENSIONS, i));
}

/* The only argument there can be is --extensions. */
int main(int argc, char **argv) {
    void *driver = dlopen("libsmalti.so.0", RTLD_LAZY);
    struct link_map *library;
    if (!driver || dlinfo(driver, RTLD_DI_LINKMAP, &library) != 0) {
        fprintf(stderr, "smalti: %s\n", dlerror());
        return EXIT_FAILURE;
    }
    const char *(*instruction_set)(void) = dlsym(driver, "smalti_instruction_set");
    uint32_t (*thread_count)(void) = dlsym(driver, "smalti_thread_count");

    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
    const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
    eglInitialize(display, NULL, NULL);
    print_version(display, "OpenGL ES", EGL_OPENGL_ES_API, es);
    print_version(display, "Compatibility", EGL_OPENGL_API, NULL);
    if (!print_version(display, "Core", EGL_OPENGL_API, core)) {
        fprintf(stderr, "smalti: cannot make a context: EGL error 0x%x\n", eglGetError());
        return EXIT_FAILURE;
    }
    printf("%-16s %s\n", "EGL", eglQueryString(display, EGL_VERSION));
    printf("%-16s %s\n", "Renderer", gl_string(GL_RENDERER));
    printf("%-16s %s\n", "Instruction set", instruction_set());
    printf("%-16s %u\n", "Threads", thread_count());
    printf("%-16s %s\n\n", "Library", library->l_name);
    print_limits();
    print_extensions(argc > 1);
    eglReleaseThread();
    eglTerminate(display);
    return EXIT_SUCCESS;
}
