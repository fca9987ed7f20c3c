/* Windows, pixmaps and pbuffers; swapping them. */
#include "glx/glx.h"

#include <GL/glxproto.h>
#include <errno.h>
#include <stdlib.h>

glx_drawable *glx_find_drawable(const glx_display *display, GLXDrawable id) {
    winsys_object *object = display ? display->drawables.first : NULL;
    while (object && ((glx_drawable *)object)->id != id)
        object = object->next;
    return (glx_drawable *)object;
}

static void destroy_drawable(glx_display *display, glx_drawable *drawable) {
    winsys_surface_disconnect(&drawable->base);
    winsys_list_remove(&display->drawables, &drawable->base.object);
}

/* Nothing tells us when a plain X window is destroyed, so making a drawable looks for those that are gone. */
static void forget_dead_windows(glx_display *display) {
    for (winsys_object *object = display->drawables.first, *next; object; object = next) {
        next = object->next;
        glx_drawable *drawable = (glx_drawable *)object;
        if (drawable->id == drawable->native && !winsys_x11_window_visual(display->connection, drawable->native))
            destroy_drawable(display, drawable);
    }
}

/* `wanted` has its config, type and native drawable or size, and an id only if it is a plain window. */
static glx_drawable *create_drawable(glx_display *display, glx_drawable wanted) {
    glx_drawable *drawable = display ? malloc(sizeof *drawable) : NULL;
    if (!drawable)
        return NULL;
    *drawable = wanted;
    drawable->base.visual = wanted.config.visual;
    drawable->base.is_pixmap = wanted.type == GLX_PIXMAP_BIT;
    if (drawable->base.is_pixmap)
        drawable->base.visual.double_buffered = false;
    if (wanted.type != GLX_PBUFFER_BIT) {
        forget_dead_windows(display);
        winsys_x11_kind kind = wanted.type == GLX_WINDOW_BIT ? WINSYS_X11_WINDOW : WINSYS_X11_PIXMAP;
        drawable->base.output = winsys_x11_open(display->connection, wanted.native, kind);
    }
    if ((wanted.type != GLX_PBUFFER_BIT && !drawable->base.output) || !winsys_surface_init(&drawable->base)) {
        free(drawable);
        return NULL;
    }
    if (!drawable->id)
        drawable->id = winsys_x11.xcb_generate_id(display->connection);
    winsys_list_add(&display->drawables, &drawable->base.object);
    return drawable;
}

static const glx_config *config_of_window(const glx_display *display, Window window) {
    XVisualInfo wanted = {.visualid = winsys_x11_window_visual(display->connection, window)};
    int count;
    XVisualInfo *visual = winsys_x11.XGetVisualInfo(display->x11, VisualIDMask, &wanted, &count);
    if (!visual)
        return NULL;
    const glx_config *config = glx_config_of_visual(display, visual);
    winsys_x11.XFree(visual);
    return config;
}

static glx_drawable *adopt_drawable(glx_display *display, GLXDrawable id, const glx_config *config) {
    glx_drawable *drawable = glx_find_drawable(display, id);
    if (!drawable && display)
        drawable = glx_find_foreign_drawable(display, id);
    if (drawable || !display)
        return drawable;
    if (!config || !config->id)
        config = config_of_window(display, id);
    if (!config)
        return NULL;
    return create_drawable(display, (glx_drawable){.config = *config, .id = id, .native = id, .type = GLX_WINDOW_BIT});
}

glx_drawable *glx_adopt_or_raise(Display *dpy, GLXDrawable id, const glx_config *config, int opcode) {
    errno = 0;
    glx_drawable *drawable = adopt_drawable(glx_find_display(dpy), id, config);
    if (!drawable && errno == ENOMEM)
        glx_raise_core_error(dpy, BadAlloc, opcode, id);
    else if (!drawable)
        glx_raise_error(dpy, GLXBadDrawable, opcode, id);
    return drawable;
}

static GLXDrawable create_or_raise(Display *dpy, glx_drawable wanted, int error, int opcode) {
    WINSYS_LOCK_SCOPE();
    errno = 0;
    const glx_drawable *drawable = create_drawable(glx_find_display(dpy), wanted);
    if (!drawable)
        glx_raise_core_error(dpy, errno == ENOMEM ? BadAlloc : error, opcode, wanted.native);
    return drawable ? drawable->id : None;
}

static bool has_glx_window(const glx_display *display, Window window) {
    for (const winsys_object *object = display ? display->drawables.first : NULL; object; object = object->next)
        if (((const glx_drawable *)object)->native == window && ((const glx_drawable *)object)->id != window)
            return true;
    return false;
}

GLXWindow glXCreateWindow(Display *dpy, GLXFBConfig config, Window win, const int *attribList) {
    WINSYS_LOCK_SCOPE();
    if (has_glx_window(glx_find_display(dpy), win)) {
        glx_raise_core_error(dpy, BadAlloc, X_GLXCreateWindow, win);
        return None;
    }
    glx_drawable wanted = {.config = *config, .native = win, .type = GLX_WINDOW_BIT};
    return create_or_raise(dpy, wanted, BadWindow, X_GLXCreateWindow);
}

GLXPixmap glXCreatePixmap(Display *dpy, GLXFBConfig config, Pixmap pixmap, const int *attribList) {
    glx_drawable wanted = {.config = *config, .native = pixmap, .type = GLX_PIXMAP_BIT};
    return create_or_raise(dpy, wanted, BadPixmap, X_GLXCreatePixmap);
}

GLXPixmap glXCreateGLXPixmap(Display *dpy, XVisualInfo *visual, Pixmap pixmap) {
    WINSYS_LOCK_SCOPE();
    const glx_config *config = glx_config_of_visual(glx_find_display(dpy), visual);
    if (config)
        return glXCreatePixmap(dpy, (GLXFBConfig)config, pixmap, NULL);
    glx_raise_core_error(dpy, BadValue, X_GLXCreateGLXPixmap, visual->visualid);
    return None;
}

GLXPbuffer glXCreatePbuffer(Display *dpy, GLXFBConfig config, const int *attribList) {
    WINSYS_LOCK_SCOPE();
    glx_drawable wanted = {.config = *config, .type = GLX_PBUFFER_BIT};
    uint32_t width = 0, height = 0;
    for (const int *pair = attribList; pair && pair[0] != None; pair += 2) {
        if (pair[0] == GLX_PBUFFER_WIDTH)
            width = pair[1];
        else if (pair[0] == GLX_PBUFFER_HEIGHT)
            height = pair[1];
        else if (pair[0] == GLX_LARGEST_PBUFFER)
            wanted.largest = pair[1] != False;
    }
    if (UTIL_MAX(width, height) > WINSYS_MAX_SURFACE_SIZE && !wanted.largest) {
        glx_raise_core_error(dpy, BadAlloc, X_GLXCreatePbuffer, None);
        return None;
    }
    wanted.base.width = UTIL_MIN(width, WINSYS_MAX_SURFACE_SIZE);
    wanted.base.height = UTIL_MIN(height, WINSYS_MAX_SURFACE_SIZE);
    return create_or_raise(dpy, wanted, BadAlloc, X_GLXCreatePbuffer);
}

static void destroy_or_raise(Display *dpy, GLXDrawable id, int type, int glx_error, int opcode) {
    WINSYS_LOCK_SCOPE();
    glx_display *display = glx_find_display(dpy);
    glx_drawable *drawable = glx_find_drawable(display, id);
    bool is_found = drawable && drawable->type == type;
    /* A GLX window ends with its X window, though we only notice here. */
    bool has_ended =
        is_found && type == GLX_WINDOW_BIT && !winsys_x11_window_visual(display->connection, drawable->native);
    if (is_found)
        destroy_drawable(display, drawable);
    if (!is_found || has_ended)
        glx_raise_error(dpy, glx_error, opcode, id);
}

void glXDestroyWindow(Display *dpy, GLXWindow window) {
    destroy_or_raise(dpy, window, GLX_WINDOW_BIT, GLXBadWindow, X_GLXDestroyWindow);
}

void glXDestroyPixmap(Display *dpy, GLXPixmap pixmap) {
    destroy_or_raise(dpy, pixmap, GLX_PIXMAP_BIT, GLXBadPixmap, X_GLXDestroyPixmap);
}

void glXDestroyPbuffer(Display *dpy, GLXPbuffer pbuf) {
    destroy_or_raise(dpy, pbuf, GLX_PBUFFER_BIT, GLXBadPbuffer, X_GLXDestroyPbuffer);
}

void glXQueryDrawable(Display *dpy, GLXDrawable draw, int attribute, unsigned int *value) {
    WINSYS_LOCK_SCOPE();
    glx_drawable *drawable = glx_adopt_or_raise(dpy, draw, NULL, X_GLXGetDrawableAttributes);
    if (!drawable)
        return;
    uint32_t width, height;
    winsys_x11.XSync(dpy, False); /* the size follows from every request so far */
    winsys_surface_get_size(&drawable->base, &width, &height);
    if (attribute == GLX_BACK_BUFFER_AGE_EXT)
        winsys_check_size();
    const unsigned int attributes[][2] = {
        {GLX_WIDTH, width},
        {GLX_HEIGHT, height},
        {GLX_FBCONFIG_ID, drawable->config.id},
        {GLX_SCREEN, drawable->config.screen},
        {GLX_DRAWABLE_TYPE, drawable->type},
        {GLX_PRESERVED_CONTENTS, True},
        {GLX_LARGEST_PBUFFER, drawable->largest},
        {GLX_BACK_BUFFER_AGE_EXT, gl_drawable_keeps_last_frame(drawable->base.drawable)},
        {GLX_EVENT_MASK, drawable->event_mask},
        {GLX_SWAP_INTERVAL_EXT, drawable->base.swap_interval},
        {GLX_MAX_SWAP_INTERVAL_EXT, INT32_MAX},
    };
    for (size_t i = 0; i < UTIL_COUNT(attributes); i++)
        if (attributes[i][0] == (unsigned int)attribute)
            *value = attributes[i][1];
}

/* The one event there is reports a damaged pbuffer, and ours never are. */
void glXSelectEvent(Display *dpy, GLXDrawable id, unsigned long mask) {
    WINSYS_LOCK_SCOPE();
    glx_drawable *drawable = glx_adopt_or_raise(dpy, id, NULL, X_GLXChangeDrawableAttributes);
    if (drawable)
        drawable->event_mask = mask;
}

void glXGetSelectedEvent(Display *dpy, GLXDrawable id, unsigned long *mask) {
    unsigned int narrow = 0;
    glXQueryDrawable(dpy, id, GLX_EVENT_MASK, &narrow);
    *mask = narrow;
}

static glx_drawable *hold_drawable(Display *dpy, GLXDrawable id) {
    WINSYS_LOCK_SCOPE();
    glx_drawable *drawable = glx_adopt_or_raise(dpy, id, NULL, X_GLXSwapBuffers);
    winsys_object_ref((winsys_object *)drawable);
    return drawable;
}

void glXSwapBuffers(Display *dpy, GLXDrawable id) {
    glx_drawable *drawable = hold_drawable(dpy, id);
    if (!drawable)
        return;
    winsys_surface_swap(&drawable->base, WINSYS_WHOLE_SURFACE);
    WINSYS_LOCK_SCOPE();
    winsys_object_unref(&drawable->base.object);
}

void glXSwapIntervalEXT(Display *dpy, GLXDrawable id, int interval) {
    WINSYS_LOCK_SCOPE();
    glx_drawable *drawable = glx_adopt_or_raise(dpy, id, NULL, X_GLXVendorPrivate);
    if (interval < 0)
        glx_raise_core_error(dpy, BadValue, X_GLXVendorPrivate, id);
    else if (drawable)
        drawable->base.swap_interval = interval;
}

static glx_drawable *current_drawable(void) {
    return glx_glvnd->getCurrentContext() ? (glx_drawable *)winsys_get_current()->draw : NULL;
}

int glXSwapIntervalMESA(unsigned int interval) {
    if (interval > INT32_MAX)
        return GLX_BAD_VALUE;
    if (!current_drawable())
        return GLX_BAD_CONTEXT;
    current_drawable()->base.swap_interval = interval;
    return Success;
}

int glXSwapIntervalSGI(int interval) {
    return interval > 0 ? glXSwapIntervalMESA(interval) : GLX_BAD_VALUE;
}

int glXGetSwapIntervalMESA(void) {
    return current_drawable() ? (int)current_drawable()->base.swap_interval : 0;
}
