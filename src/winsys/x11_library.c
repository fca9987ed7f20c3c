#include "winsys/x11.h"

#include <dlfcn.h>
#include <pthread.h>

winsys_x11_library winsys_x11;
static bool loaded;

static const char *const library_names[] = {"libX11.so.6", "libX11-xcb.so.1", "libxcb.so.1", "libxcb-shm.so.0",
                                            "libxcb-present.so.0"};
static void *libraries[UTIL_COUNT(library_names)];

static void *find_symbol(const char *name) {
    for (size_t i = 0; i < UTIL_COUNT(libraries); i++) {
        void *address = libraries[i] ? dlsym(libraries[i], name) : NULL;
        if (address)
            return address;
    }
    loaded = false;
    return NULL;
}

static void load(void) {
    for (size_t i = 0; i < UTIL_COUNT(libraries); i++)
        libraries[i] = dlopen(library_names[i], RTLD_LAZY | RTLD_LOCAL);
    loaded = true;
#define FIND(name) winsys_x11.name = find_symbol(#name);
    WINSYS_X11_SYMBOLS(FIND)
}

bool winsys_x11_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return loaded;
}

const xcb_screen_t *winsys_x11_screen(xcb_connection_t *connection, int number) {
    xcb_screen_iterator_t screens = winsys_x11.xcb_setup_roots_iterator(winsys_x11.xcb_get_setup(connection));
    if (number < 0 || number >= screens.rem)
        return NULL;
    for (int i = 0; i < number; i++)
        winsys_x11.xcb_screen_next(&screens);
    return screens.data;
}
