/* winsys/x11.h: windows and pixmaps of an X server, as outputs for surfaces.
 * The driver does not link the X libraries: a headless machine need not have them. They are opened on first use. */
#pragma once

#include "winsys/context.h"

#include <X11/Xlib-xcb.h>
#include <X11/Xlibint.h>
#include <X11/Xutil.h>
#include <xcb/present.h>
#include <xcb/randr.h>
#include <xcb/shm.h>

#define WINSYS_XLIB_SYMBOLS(X) \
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
    X(_XError)
#define WINSYS_XCB_SYMBOLS(X) \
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
    X(xcb_get_image) \
    X(xcb_get_image_reply) \
    X(xcb_get_image_data) \
    X(xcb_register_for_special_xge) \
    X(xcb_unregister_for_special_event) \
    X(xcb_poll_for_special_event)

/* We can do without these: an extension's id is then NULL. */
#define WINSYS_SHM_SYMBOLS(X) \
    X(xcb_shm_id) X(xcb_shm_attach_fd_checked) X(xcb_shm_detach_checked) X(xcb_shm_put_image_checked)
#define WINSYS_PRESENT_SYMBOLS(X) X(xcb_present_id) X(xcb_present_select_input_checked)
#define WINSYS_RANDR_SYMBOLS(X) \
    X(xcb_randr_id) X(xcb_randr_query_version) X(xcb_randr_get_screen_info) X(xcb_randr_get_screen_info_reply)

#define WINSYS_X11_FIELD(name) __typeof__(name) *name;
typedef struct {
    WINSYS_XLIB_SYMBOLS(WINSYS_X11_FIELD)
    WINSYS_X11_FIELD(XGetXCBConnection)
    WINSYS_XCB_SYMBOLS(WINSYS_X11_FIELD)
    WINSYS_SHM_SYMBOLS(WINSYS_X11_FIELD)
    WINSYS_PRESENT_SYMBOLS(WINSYS_X11_FIELD)
    WINSYS_RANDR_SYMBOLS(WINSYS_X11_FIELD)
} winsys_x11_library;

/* Filled in once winsys_x11_load has succeeded. */
extern winsys_x11_library winsys_x11;
bool winsys_x11_load(void);
bool winsys_x11_require(void); /* the same, and it tells the user what is missing */

bool winsys_x11_has_extension(xcb_connection_t *connection, xcb_extension_t *extension); /* takes NULL */

/* In hertz; 0 for a screen that has none, such as Xvfb's. */
uint32_t winsys_x11_refresh_rate(xcb_connection_t *connection, xcb_window_t window);

/* NULL if there is no such screen. */
const xcb_screen_t *winsys_x11_screen(xcb_connection_t *connection, int number);

/* XCB_NONE if the drawable is not a window. */
xcb_visualid_t winsys_x11_window_visual(xcb_connection_t *connection, xcb_drawable_t drawable);

typedef enum { WINSYS_X11_WINDOW, WINSYS_X11_PIXMAP } winsys_x11_kind;

/* NULL if the drawable is not of that kind or has a depth that we cannot fill, or with ENOMEM if memory runs out. */
winsys_output *winsys_x11_open(xcb_connection_t *connection, xcb_drawable_t drawable, winsys_x11_kind kind);
