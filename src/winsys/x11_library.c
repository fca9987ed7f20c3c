#include "winsys/x11.h"

#include "winsys/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

winsys_x11_library winsys_x11;
static bool is_loaded;
static char complaint[256];

#define ROW(name) {#name, &winsys_x11.name},

static void load(void) {
    is_loaded = WINSYS_LOAD_LIBRARY("libX11.so.6", WINSYS_XLIB_SYMBOLS(ROW)) &&
                WINSYS_LOAD_LIBRARY("libX11-xcb.so.1", ROW(XGetXCBConnection)) &&
                WINSYS_LOAD_LIBRARY("libxcb.so.1", WINSYS_XCB_SYMBOLS(ROW));
    if (!is_loaded)
        snprintf(complaint, sizeof complaint, "%s", dlerror());
    if (!WINSYS_LOAD_LIBRARY("libxcb-shm.so.0", WINSYS_SHM_SYMBOLS(ROW)))
        winsys_x11.xcb_shm_id = NULL;
    if (!WINSYS_LOAD_LIBRARY("libxcb-present.so.0", WINSYS_PRESENT_SYMBOLS(ROW)))
        winsys_x11.xcb_present_id = NULL;
    if (!WINSYS_LOAD_LIBRARY("libxcb-randr.so.0", WINSYS_RANDR_SYMBOLS(ROW)))
        winsys_x11.xcb_randr_id = NULL;
}

bool winsys_x11_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded;
}

bool winsys_x11_require(void) {
    if (!winsys_x11_load())
        fprintf(stderr, "Smalti: cannot use X11: %s\n", complaint);
    return is_loaded;
}

bool winsys_x11_has_extension(xcb_connection_t *connection, xcb_extension_t *extension) {
    const xcb_query_extension_reply_t *reply =
        extension ? winsys_x11.xcb_get_extension_data(connection, extension) : NULL;
    return reply && reply->present;
}

const xcb_screen_t *winsys_x11_screen(xcb_connection_t *connection, int number) {
    xcb_screen_iterator_t screens = winsys_x11.xcb_setup_roots_iterator(winsys_x11.xcb_get_setup(connection));
    if (number < 0 || number >= screens.rem)
        return NULL;
    for (int i = 0; i < number; i++)
        winsys_x11.xcb_screen_next(&screens);
    return screens.data;
}

xcb_visualid_t winsys_x11_window_visual(xcb_connection_t *connection, xcb_drawable_t drawable) {
    xcb_generic_error_t *error = NULL;
    xcb_get_window_attributes_cookie_t request = winsys_x11.xcb_get_window_attributes(connection, drawable);
    xcb_get_window_attributes_reply_t *reply = winsys_x11.xcb_get_window_attributes_reply(connection, request, &error);
    xcb_visualid_t visual = reply ? reply->visual : XCB_NONE;
    free(reply);
    free(error);
    return visual;
}

uint32_t winsys_x11_refresh_rate(xcb_connection_t *connection, xcb_window_t window) {
    if (!winsys_x11_has_extension(connection, winsys_x11.xcb_randr_id))
        return 0;
    /* The version is the connection's, so asking for an old one would take features from the program. */
    xcb_randr_query_version_cookie_t version =
        winsys_x11.xcb_randr_query_version(connection, XCB_RANDR_MAJOR_VERSION, XCB_RANDR_MINOR_VERSION);
    winsys_x11.xcb_discard_reply(connection, version.sequence);
    xcb_generic_error_t *error = NULL;
    xcb_randr_get_screen_info_cookie_t request = winsys_x11.xcb_randr_get_screen_info(connection, window);
    xcb_randr_get_screen_info_reply_t *reply = winsys_x11.xcb_randr_get_screen_info_reply(connection, request, &error);
    uint32_t rate = reply ? reply->rate : 0;
    free(reply);
    free(error);
    return rate;
}
