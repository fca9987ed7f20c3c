/* winsys/x11.h: windows and pixmaps of an X server, as outputs for surfaces.
 * The driver does not link the X libraries: a headless machine need not have them. They are opened on first use. */
#pragma once

#include "winsys/context.h"

#include <X11/Xlib-xcb.h>
#include <X11/Xlibint.h>
#include <X11/Xutil.h>
#include <xcb/present.h>
#include <xcb/shm.h>

#define WINSYS_X11_SYMBOLS(X) \
    X(XGetVisualInfo) \
    X(XFree) \
    X(XSync) \
    X(XQueryExtension) \
    X(XAddExtension) \
    X(XESetCloseDisplay) \
    X(XQueryFont) \
    X(XFreeFontInfo) \
    X(XCreatePixmap) \
    X(XFreePixmap) \
    X(XCreateGC) \
    X(XFreeGC) \
    X(XSetForeground) \
    X(XFillRectangle) \
    X(XDrawString16) \
    X(XTextExtents16) \
    X(XGetImage) \
    X(XGetXCBConnection) \
    X(_XError) \
    X(xcb_connect) \
    X(xcb_disconnect) \
    X(xcb_connection_has_error) \
    X(xcb_get_setup) \
    X(xcb_get_file_descriptor) \
    X(xcb_setup_roots_iterator) \
    X(xcb_screen_next) \
    X(xcb_screen_allowed_depths_iterator) \
    X(xcb_depth_next) \
    X(xcb_depth_visuals) \
    X(xcb_generate_id) \
    X(xcb_flush) \
    X(xcb_request_check) \
    X(xcb_discard_reply) \
    X(xcb_get_extension_data) \
    X(xcb_get_maximum_request_length) \
    X(xcb_get_geometry) \
    X(xcb_get_geometry_reply) \
    X(xcb_get_window_attributes) \
    X(xcb_get_window_attributes_reply) \
    X(xcb_create_gc_checked) \
    X(xcb_free_gc_checked) \
    X(xcb_put_image_checked) \
    X(xcb_register_for_special_xge) \
    X(xcb_unregister_for_special_event) \
    X(xcb_poll_for_special_event) \
    X(xcb_shm_id) \
    X(xcb_shm_attach_fd_checked) \
    X(xcb_shm_detach_checked) \
    X(xcb_shm_put_image_checked) \
    X(xcb_present_id) \
    X(xcb_present_select_input_checked)

#define WINSYS_X11_FIELD(name) __typeof__(name) *name;
typedef struct {
    WINSYS_X11_SYMBOLS(WINSYS_X11_FIELD)
} winsys_x11_library;

/* Filled in once winsys_x11_load has succeeded. */
extern winsys_x11_library winsys_x11;
bool winsys_x11_load(void);

/* NULL if there is no such screen. */
const xcb_screen_t *winsys_x11_screen(xcb_connection_t *connection, int number);

/* XCB_NONE if the drawable is not a window. */
xcb_visualid_t winsys_x11_window_visual(xcb_connection_t *connection, xcb_drawable_t drawable);

typedef enum { WINSYS_X11_WINDOW, WINSYS_X11_PIXMAP } winsys_x11_kind;

/* NULL if the drawable is not of that kind, has a depth that we cannot fill, or memory runs out. */
winsys_output *winsys_x11_open(xcb_connection_t *connection, xcb_drawable_t drawable, winsys_x11_kind kind);

/* The connection is about to close: the output keeps its size and shows nothing more. */
void winsys_x11_disconnect(winsys_output *output);
