/* The window systems behind a display: X11 and Wayland. */
#include "egl/egl.h"

#include "winsys/wayland.h"
#include "winsys/x11.h"

#include <stdlib.h>

void egl_disconnect(egl_display *display) {
    if (display->owns_connection)
        winsys_x11.xcb_disconnect(display->connection);
    if (display->wayland)
        winsys_wayland_disconnect(display->wayland);
    display->connection = NULL;
    display->owns_connection = false;
    display->wayland = NULL;
}

static const xcb_visualtype_t *find_root_visual(const xcb_screen_t *screen) {
    xcb_depth_iterator_t depths = winsys_x11.xcb_screen_allowed_depths_iterator(screen);
    for (; depths.rem; winsys_x11.xcb_depth_next(&depths)) {
        const xcb_visualtype_t *visuals = winsys_x11.xcb_depth_visuals(depths.data);
        for (int i = 0; i < depths.data->visuals_len; i++)
            if (visuals[i].visual_id == screen->root_visual)
                return &visuals[i];
    }
    return NULL;
}

/* Returns the screen's visual, or NULL when there is no server or no such screen. */
static const xcb_visualtype_t *connect_to_x11(egl_display *display) {
    int number = 0;
    if (!display->native) {
        display->connection = winsys_x11.xcb_connect(NULL, &number);
        display->owns_connection = true;
    } else if (display->platform == EGL_PLATFORM_XCB_EXT) {
        display->connection = display->native;
    } else {
        display->connection = winsys_x11.XGetXCBConnection(display->native);
        number = DefaultScreen(display->native);
    }
    const xcb_screen_t *screen = NULL;
    if (!winsys_x11.xcb_connection_has_error(display->connection))
        screen =
            winsys_x11_screen(display->connection, display->asked_screen < 0 ? number : (int)display->asked_screen);
    if (!screen)
        egl_disconnect(display);
    return screen ? find_root_visual(screen) : NULL;
}

bool egl_connect(egl_display *display) {
    const xcb_visualtype_t *root_visual = NULL;
    switch (display->platform) {
    case EGL_PLATFORM_WAYLAND_KHR:
        display->wayland = winsys_wayland_connect(display->native);
        if (!display->wayland)
            return false;
        break;
    case EGL_PLATFORM_X11_KHR:
    case EGL_PLATFORM_XCB_EXT:
        root_visual = winsys_x11_require() ? connect_to_x11(display) : NULL;
        if (!root_visual)
            return false;
        break;
    case EGL_NONE: /* the default display has windows if $DISPLAY leads to a server, and is headless otherwise */
        root_visual = getenv("DISPLAY") && winsys_x11_load() ? connect_to_x11(display) : NULL;
        break;
    default:
        break;
    }
    egl_add_configs(display, root_visual);
    return true;
}

uintptr_t egl_native_of_pointer(const egl_display *display, const void *pointer) {
    if (display->wayland)
        return (uintptr_t)pointer;
    if (!display->connection || !pointer)
        return 0;
    return display->platform == EGL_PLATFORM_XCB_EXT ? *(const uint32_t *)pointer : *(const XID *)pointer;
}

winsys_output *egl_open_output(const egl_display *display, EGLint type, uintptr_t native, bool is_opaque) {
    if (display->wayland && type == EGL_WINDOW_BIT)
        return winsys_wayland_open(display->wayland, (struct wl_egl_window *)native, is_opaque);
    winsys_x11_kind kind = type == EGL_WINDOW_BIT ? WINSYS_X11_WINDOW : WINSYS_X11_PIXMAP;
    return display->connection ? winsys_x11_open(display->connection, (xcb_drawable_t)native, kind) : NULL;
}
