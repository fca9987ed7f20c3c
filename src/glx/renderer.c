/* GLX_MESA_query_renderer, by which browsers and Wine learn that they are on a software driver. */
#include "glx/glx.h"

#include <stdio.h>
#include <unistd.h>

static void split_version(gl_profile profile, unsigned int *value) {
    value[0] = gl_max_version(profile) / 10;
    value[1] = gl_max_version(profile) % 10;
}

Bool glXQueryCurrentRendererIntegerMESA(int attribute, unsigned int *value) {
    switch (attribute) {
    case GLX_RENDERER_VENDOR_ID_MESA:
    case GLX_RENDERER_DEVICE_ID_MESA:
        *value = UINT32_MAX; /* no PCI device */
        return True;
    case GLX_RENDERER_VERSION_MESA:
        return sscanf(SMALTI_VERSION, "%u.%u.%u", value, value + 1, value + 2) == 3;
    case GLX_RENDERER_ACCELERATED_MESA:
        *value = False;
        return True;
    case GLX_RENDERER_UNIFIED_MEMORY_ARCHITECTURE_MESA:
        *value = True;
        return True;
    case GLX_RENDERER_VIDEO_MEMORY_MESA:
        *value = (unsigned int)((uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) >> 20);
        return True;
    case GLX_RENDERER_PREFERRED_PROFILE_MESA:
        *value = GLX_CONTEXT_CORE_PROFILE_BIT_ARB;
        return True;
    case GLX_RENDERER_OPENGL_CORE_PROFILE_VERSION_MESA:
        split_version(GL_PROFILE_CORE, value);
        return True;
    case GLX_RENDERER_OPENGL_COMPATIBILITY_PROFILE_VERSION_MESA:
        split_version(GL_PROFILE_COMPATIBILITY, value);
        return True;
    case GLX_RENDERER_OPENGL_ES2_PROFILE_VERSION_MESA:
        split_version(GL_PROFILE_ES, value);
        return True;
    case GLX_RENDERER_OPENGL_ES_PROFILE_VERSION_MESA:
        value[0] = value[1] = 0;
        return True;
    default:
        return False;
    }
}

const char *glXQueryCurrentRendererStringMESA(int attribute) {
    if (attribute == GLX_RENDERER_VENDOR_ID_MESA)
        return GL_VENDOR_NAME;
    return attribute == GLX_RENDERER_DEVICE_ID_MESA ? GL_RENDERER_NAME : NULL;
}

Bool glXQueryRendererIntegerMESA(Display *dpy, int screen, int renderer, int attribute, unsigned int *value) {
    return renderer == 0 && glXQueryCurrentRendererIntegerMESA(attribute, value);
}

const char *glXQueryRendererStringMESA(Display *dpy, int screen, int renderer, int attribute) {
    return renderer == 0 ? glXQueryCurrentRendererStringMESA(attribute) : NULL;
}
