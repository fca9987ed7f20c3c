/* winsys/context.h: contexts and surfaces, and which of them each thread has current.
 * EGL, GLX and OSMesa put these at the head of their own objects. Callers hold the lock of winsys/object.h. */
#pragma once

#include "gl/gl.h"
#include "winsys/object.h"

enum { WINSYS_MAX_SURFACE_SIZE = 16384 };

typedef struct winsys_current winsys_current;

/* Where a surface's pictures go: the head of a window's, or of a client buffer's, own state. */
typedef struct winsys_output {
    /* The first three are a drawable's hooks (gl/gl.h). */
    void (*get_size)(void *output, uint32_t *width, uint32_t *height);
    void (*present)(void *output, engine_queue *queue, const engine_surface *color, util_rect area);
    void (*fetch)(void *output, engine_queue *queue, const engine_surface *color); /* NULL without a window system */
    void (*pace)(void *output, uint32_t interval); /* until the next frame is due; NULL if one always is */
    void (*wait)(void *output);                    /* until what was presented can be seen */
    void (*disconnect)(void *output);              /* it then keeps its size and shows nothing; may be NULL */
    void (*destroy)(void *output);
} winsys_output;

typedef struct {
    winsys_object object;
    gl_visual visual;
    gl_drawable *drawable;
    winsys_output *output;    /* NULL for a pbuffer */
    uint32_t width, height;   /* of a pbuffer */
    gl_bound_drawable *bound; /* of a pbuffer that is a texture */
    bool is_pixmap;           /* so the window system may draw on it too */
    uint32_t swap_interval;
    const winsys_current *thread;
} winsys_surface;

#define WINSYS_WHOLE_SURFACE ((util_rect){0, 0, WINSYS_MAX_SURFACE_SIZE, WINSYS_MAX_SURFACE_SIZE})

/* The caller has set the visual, and the output or the size. If memory runs out, destroys the output and fails. */
bool winsys_surface_init(winsys_surface *surface);
void winsys_surface_get_size(winsys_surface *surface, uint32_t *width, uint32_t *height);
/* A surface may stay current after the program has closed its window and its connection. Call this before. */
void winsys_surface_disconnect(winsys_surface *surface);
/* The caller holds a reference, and not the lock. */
void winsys_surface_swap(winsys_surface *surface, util_rect damage);

typedef struct {
    winsys_object object;
    gl_context *gl;
    gl_context_desc desc;
    const winsys_current *thread;
} winsys_context;

typedef enum {
    WINSYS_OK,
    WINSYS_NO_SUCH_VERSION,     /* no specification has that version, or that flag with it */
    WINSYS_UNSUPPORTED_VERSION, /* it exists, and we do not have it */
    WINSYS_MISMATCH,            /* with the context to share with, or between flags */
    WINSYS_NO_MEMORY,
} winsys_status;

/* major * 10 + minor, or a number that is no version. */
uint32_t winsys_version(int64_t major, int64_t minor);

/* `desc` is as the program asked: a core profile before 3.2 means no profile. `share` may be NULL. */
winsys_status winsys_context_init(winsys_context *context, gl_context_desc desc, const winsys_context *share);

struct winsys_current {
    winsys_context *context;
    winsys_surface *draw, *read;
};

const winsys_current *winsys_get_current(void);

/* Any may be NULL. Fails, changing nothing, if the context is current on another thread. */
bool winsys_make_current(winsys_context *context, winsys_surface *draw, winsys_surface *read);

/* Brings the current surfaces' buffers to their windows' sizes. */
void winsys_check_size(void);

/* Finishes the current context's work and waits until the window shows it. Needs no lock. */
void winsys_wait_for_gl(void);
/* Lets the current context see what the window system has drawn on its pixmaps. */
void winsys_wait_for_native(void);
