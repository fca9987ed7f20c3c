/* glx/glx.h: GLX 1.4, as a libglvnd vendor. All rendering is direct, and the X server only ever receives pictures, so
 * pbuffers and GLX windows are ids that the server knows nothing about.
 * The entry points have their public names, and are hidden: libglvnd finds them through glx/vendor.c. */
#pragma once

#define GLX_GLXEXT_PROTOTYPES
#include <glvnd/libglxabi.h>

#include "winsys/config.h"
#include "winsys/x11.h"

extern const __GLXapiExports *glx_glvnd;
extern __GLXvendorInfo *glx_vendor;

typedef struct __GLXFBConfigRec {
    int id, screen;
    gl_visual visual;
    VisualID visual_id; /* 0 if it draws only to pbuffers */
} glx_config;

typedef struct glx_display {
    struct glx_display *next;
    Display *x11;
    xcb_connection_t *connection;
    int major_opcode, first_error; /* of the server's GLX extension */
    winsys_list contexts, drawables;
    int config_count;
    glx_config configs[]; /* screen by screen */
} glx_display;

typedef struct {
    winsys_context base;
    glx_config config; /* its id is 0 if there is none */
    Display *current_display;
} glx_context;

typedef struct {
    winsys_surface base;
    glx_config config;
    GLXDrawable id;
    Drawable native; /* the same as `id` for a plain X window, and None for a pbuffer */
    int type;        /* one of GLX_DRAWABLE_TYPE's bits */
    unsigned int largest, event_mask;
} glx_drawable;

/* The callers of these hold the lock. The display is made on first use; NULL when memory runs out. */
glx_display *glx_find_display(Display *x11);
void glx_add_configs(glx_display *display, int screen);
const glx_config *glx_config_of_visual(const glx_display *display, const XVisualInfo *visual);
glx_drawable *glx_find_drawable(const glx_display *display, GLXDrawable id);

/* A pbuffer, GLX window or GLX pixmap that another of the process's connections to the same server has made. */
glx_drawable *glx_find_foreign_drawable(const glx_display *display, GLXDrawable id);

/* As either of those, but a plain X window becomes a drawable, with the buffers of `config` if it has an id.
 * Failing that, it raises the error for request `opcode`. */
glx_drawable *glx_adopt_or_raise(Display *dpy, GLXDrawable id, const glx_config *config, int opcode);

/* Calls the program's X error handler, as if the server had refused request `opcode` (an X_GLX number). */
void glx_raise_core_error(Display *x11, int error, int opcode, XID resource);
void glx_raise_error(Display *x11, int glx_error, int opcode, XID resource);
