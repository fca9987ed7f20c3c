/* winsys/wayland.h: a Wayland compositor's surfaces, as outputs. libwayland-client is opened on first use.
 * Everything of ours has an event queue of its own, so the program's loop never sees it. */
#pragma once

#include "winsys/context.h"

struct wl_display;
struct wl_egl_window;
typedef struct winsys_wayland winsys_wayland;

/* NULL connects to the default compositor. Fails without the library, a compositor, or memory. */
winsys_wayland *winsys_wayland_connect(struct wl_display *display);
void winsys_wayland_disconnect(winsys_wayland *wayland); /* after its outputs */

/* Unless `is_opaque`, the compositor blends the window by its alpha, which it takes as premultiplied.
 * NULL if the window is too old or has an output, or with ENOMEM if memory runs out. */
winsys_output *winsys_wayland_open(winsys_wayland *wayland, struct wl_egl_window *window, bool is_opaque);
