/* egl/egl.h: EGL 1.5, as a libglvnd vendor. libglvnd keeps each thread's bound API and current handles.
 * The entry points have their public names, and are hidden: libglvnd finds them through egl/vendor.c. */
#pragma once

#define EGL_NO_X11
#define EGL_EGLEXT_PROTOTYPES
#include <glvnd/libeglabi.h>

#include "winsys/config.h"
#include "winsys/context.h"

extern const __EGLapiExports *egl_glvnd;

enum { EGL_LONGEST_SWAP_INTERVAL = 1 };

typedef struct egl_display egl_display;

typedef struct {
    EGLint id;
    gl_visual visual;
    EGLint surface_types;
    EGLint native_visual_id, native_visual_type;
} egl_config;

/* Never freed: a display's handle stays valid for the life of the process. */
struct egl_display {
    egl_display *next;
    EGLenum platform;
    void *native;
    EGLAttrib asked_screen; /* -1 for the default */

    bool initialized;
    struct xcb_connection_t *connection; /* NULL unless the display is an X server's */
    bool owns_connection;
    struct winsys_wayland *wayland; /* NULL unless it is a compositor's */
    egl_config configs[WINSYS_CONFIG_COUNT];
    uint32_t config_count;
    winsys_list contexts, surfaces, syncs;
};

typedef struct {
    winsys_context base;
    const egl_display *display;
    const egl_config *config; /* NULL for EGL_NO_CONFIG_KHR */
    EGLint asked_major;
} egl_context;

typedef struct {
    winsys_surface base;
    const egl_config *config;
    EGLint type; /* one of EGL_SURFACE_TYPE's bits */
    uintptr_t native;
    EGLint colorspace, render_buffer, swap_behavior, is_opaque;
    EGLint largest, texture_format, texture_target, has_mipmaps, mipmap_level; /* of a pbuffer */
} egl_surface;

/* Records the thread's error and returns whether that is EGL_SUCCESS. */
EGLBoolean egl_report(EGLint error);

/* These report the error and return NULL when the handle is bad. The caller holds the lock.
 * Every entry point begins with egl_find_display, which clears the error; the others pass on a NULL display. */
egl_display *egl_find_display(EGLDisplay handle);
const egl_config *egl_find_config(const egl_display *display, EGLConfig handle);
egl_surface *egl_find_surface(const egl_display *display, EGLSurface handle);
void *egl_find_object(const winsys_list *list, const void *handle, EGLint error);

EGLDisplay egl_get_display(EGLenum platform, void *native, const EGLAttrib *attributes);

/* Reaches the display's window system, if it has one, and makes its configs. */
bool egl_connect(egl_display *display);
void egl_disconnect(egl_display *display);

/* The platform calls take the address of an X id, where the older calls take the id. 0 if there is none. */
uintptr_t egl_native_of_pointer(const egl_display *display, const void *pointer);
/* `type` is EGL_WINDOW_BIT or EGL_PIXMAP_BIT. NULL if `native` is no such thing on this display. */
winsys_output *egl_open_output(const egl_display *display, EGLint type, uintptr_t native, bool is_opaque);

/* `root_visual` is an X server's, or NULL. */
struct xcb_visualtype_t;
void egl_add_configs(egl_display *display, const struct xcb_visualtype_t *root_visual);

/* Attribute lists come with 32-bit or pointer-sized entries, depending on the entry point. */
typedef struct {
    const EGLint *narrow;
    const EGLAttrib *wide;
    EGLAttrib name, value;
} egl_attributes;

/* Moves to the next pair; false at the end. */
bool egl_next_attribute(egl_attributes *list);
