/* What GLX keeps for each X connection; strings and errors. */
#include "glx/glx.h"

#include <stdlib.h>

static const char extensions[] =
    "GLX_ARB_context_flush_control GLX_ARB_create_context GLX_ARB_create_context_no_error "
    "GLX_ARB_create_context_profile GLX_ARB_create_context_robustness GLX_ARB_framebuffer_sRGB "
    "GLX_ARB_get_proc_address GLX_ARB_multisample GLX_EXT_buffer_age GLX_EXT_create_context_es2_profile "
    "GLX_EXT_create_context_es_profile GLX_EXT_framebuffer_sRGB GLX_EXT_no_config_context GLX_EXT_swap_control "
    "GLX_EXT_visual_info GLX_EXT_visual_rating GLX_MESA_query_renderer GLX_MESA_swap_control GLX_SGI_swap_control ";

static glx_display *displays;

static int close_display(Display *x11, XExtCodes *codes) {
    WINSYS_LOCK_SCOPE();
    glx_display **link = &displays;
    while ((*link)->x11 != x11)
        link = &(*link)->next;
    glx_display *display = *link;
    *link = display->next;
    if (winsys_list_find(&display->contexts, winsys_get_current()->context))
        winsys_make_current(NULL, NULL, NULL);
    for (winsys_object *object = display->drawables.first; object; object = object->next)
        winsys_surface_disconnect((winsys_surface *)object);
    winsys_list_clear(&display->contexts);
    winsys_list_clear(&display->drawables);
    free(display);
    return 0;
}

glx_display *glx_find_display(Display *x11) {
    glx_display *display = displays;
    while (display && display->x11 != x11)
        display = display->next;
    if (display || !winsys_x11_load())
        return display;
    display = calloc(1, sizeof *display + sizeof(glx_config) * WINSYS_CONFIG_COUNT * ScreenCount(x11));
    XExtCodes *codes = display ? winsys_x11.XAddExtension(x11) : NULL;
    if (!codes) {
        free(display);
        return NULL;
    }
    winsys_x11.XESetCloseDisplay(x11, codes->extension, close_display);
    display->x11 = x11;
    display->connection = winsys_x11.XGetXCBConnection(x11);
    int first_event;
    winsys_x11.XQueryExtension(x11, GLX_EXTENSION_NAME, &display->major_opcode, &first_event, &display->first_error);
    for (int screen = 0; screen < ScreenCount(x11); screen++)
        glx_add_configs(display, screen);
    display->next = displays;
    displays = display;
    return display;
}

glx_drawable *glx_find_foreign_drawable(const glx_display *display, GLXDrawable id) {
    for (const glx_display *other = displays; other; other = other->next) {
        bool is_same_server = strcmp(DisplayString(other->x11), DisplayString(display->x11)) == 0;
        glx_drawable *drawable = is_same_server ? glx_find_drawable(other, id) : NULL;
        if (drawable && drawable->id != drawable->native)
            return drawable;
    }
    return NULL;
}

static void raise_error(const glx_display *display, int code, int opcode, XID resource) {
    Display *x11 = display->x11;
    /* Earlier errors come first, and the sequence number is then one that Xlib has seen. */
    winsys_x11.XSync(x11, False);
    LockDisplay(x11);
    xError error = {
        .type = X_Error,
        .errorCode = code,
        .sequenceNumber = x11->request,
        .resourceID = resource,
        .minorCode = opcode,
        .majorCode = display->major_opcode,
    };
    winsys_x11._XError(x11, &error);
    UnlockDisplay(x11);
}

void glx_raise_core_error(Display *x11, int error, int opcode, XID resource) {
    const glx_display *display = glx_find_display(x11);
    if (display)
        raise_error(display, error, opcode, resource);
}

void glx_raise_error(Display *x11, int glx_error, int opcode, XID resource) {
    const glx_display *display = glx_find_display(x11);
    if (display)
        raise_error(display, display->first_error + glx_error, opcode, resource);
}

const char *glXGetClientString(Display *dpy, int name) {
    switch (name) {
    case GLX_VENDOR:
        return "Smalti";
    case GLX_VERSION:
        return "1.4";
    case GLX_EXTENSIONS:
        return extensions;
    default:
        return NULL;
    }
}

const char *glXQueryServerString(Display *dpy, int screen, int name) {
    return glXGetClientString(dpy, name);
}

const char *glXQueryExtensionsString(Display *dpy, int screen) {
    return glXGetClientString(dpy, GLX_EXTENSIONS);
}
