/* A frame is copied into one of a few shared-memory buffers: one that the compositor has given back. Each remembers the
 * area in which it lags behind the window, so a small change costs a small copy. */
#include "winsys/wayland.h"

#include "engine/query.h"
#include "winsys/frame.h"
#include "winsys/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wayland-client-core.h>
#include <wayland-egl-backend.h>

#define FUNCTIONS(X) \
    X(wl_display_connect) \
    X(wl_display_disconnect) \
    X(wl_display_create_queue) \
    X(wl_display_roundtrip_queue) \
    X(wl_display_dispatch_queue_pending) \
    X(wl_display_prepare_read_queue) \
    X(wl_display_read_events) \
    X(wl_display_cancel_read) \
    X(wl_display_flush) \
    X(wl_display_get_fd) \
    X(wl_event_queue_destroy) \
    X(wl_proxy_create_wrapper) \
    X(wl_proxy_wrapper_destroy) \
    X(wl_proxy_set_queue) \
    X(wl_proxy_marshal_flags) \
    X(wl_proxy_add_listener) \
    X(wl_proxy_get_version) \
    X(wl_proxy_destroy)
#define INTERFACES(X) X(registry) X(callback) X(shm) X(shm_pool) X(buffer)

#define AS_FIELD(name) __typeof__(name) *name;
static struct { FUNCTIONS(AS_FIELD) } library;

/* The protocol's inline functions reach the library by these names. */
#define AS_POINTER(name) static const struct wl_interface *loaded_##name;
INTERFACES(AS_POINTER)
#define wl_registry_interface (*loaded_registry)
#define wl_callback_interface (*loaded_callback)
#define wl_shm_interface (*loaded_shm)
#define wl_shm_pool_interface (*loaded_shm_pool)
#define wl_buffer_interface (*loaded_buffer)
#define wl_proxy_marshal_flags library.wl_proxy_marshal_flags
#define wl_proxy_add_listener library.wl_proxy_add_listener
#define wl_proxy_get_version library.wl_proxy_get_version
#define wl_proxy_destroy library.wl_proxy_destroy
#include <wayland-client-protocol.h>
#undef wl_proxy_marshal_flags
#undef wl_proxy_add_listener
#undef wl_proxy_get_version
#undef wl_proxy_destroy

/* A hidden window hears of no frames and may get no buffer back. Its program then runs slowly, but does not hang. */
enum { BUFFER_COUNT = 4, PATIENCE_MS = 1000 };

struct winsys_wayland {
    struct wl_display *display;
    bool owns_display;
    struct wl_event_queue *queue;
    struct wl_shm *shm;
};

typedef struct {
    winsys_frame frame;
    struct wl_buffer *buffer;
    util_rect stale;
    bool is_lent;
} window_buffer;

typedef struct {
    winsys_output output;
    pthread_mutex_t lock; /* a surface may be destroyed while another thread has it current */
    struct wl_display *display;
    struct wl_egl_window *window; /* NULL once the program has destroyed it */
    uint32_t width, height, depth;

    struct wl_event_queue *queue; /* NULL once disconnected */
    struct wl_surface *surface;   /* a wrapper on that queue, like the next */
    struct wl_shm *shm;
    struct wl_callback *next_frame;
    window_buffer buffers[BUFFER_COUNT], *shown;
} wayland_output;

static bool is_loaded;

static void load(void) {
#define FUNCTION_ROW(name) {#name, &library.name},
#define INTERFACE_ROW(name) {"wl_" #name "_interface", &loaded_##name},
    is_loaded = WINSYS_LOAD_LIBRARY("libwayland-client.so.0", FUNCTIONS(FUNCTION_ROW) INTERFACES(INTERFACE_ROW));
    if (!is_loaded)
        fprintf(stderr, "Smalti: cannot use Wayland: %s\n", dlerror());
}

static void *wrap(void *proxy, struct wl_event_queue *queue) {
    struct wl_proxy *wrapper = queue ? library.wl_proxy_create_wrapper(proxy) : NULL;
    if (wrapper)
        library.wl_proxy_set_queue(wrapper, queue);
    return wrapper;
}

static void on_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface,
                      uint32_t version) {
    winsys_wayland *wayland = data;
    if (!wayland->shm && strcmp(interface, "wl_shm") == 0)
        wayland->shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
}

static void on_global_removed(void *data, struct wl_registry *registry, uint32_t name) {
}

static void bind_globals(winsys_wayland *wayland) {
    static const struct wl_registry_listener listener = {on_global, on_global_removed};
    wayland->queue = library.wl_display_create_queue(wayland->display);
    struct wl_display *display = wrap(wayland->display, wayland->queue);
    if (!display)
        return;
    struct wl_registry *registry = wl_display_get_registry(display);
    library.wl_proxy_wrapper_destroy(display);
    if (!registry)
        return;
    wl_registry_add_listener(registry, &listener, wayland);
    library.wl_display_roundtrip_queue(wayland->display, wayland->queue);
    wl_registry_destroy(registry);
}

winsys_wayland *winsys_wayland_connect(struct wl_display *display) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    winsys_wayland *wayland = is_loaded ? malloc(sizeof *wayland) : NULL;
    if (!wayland)
        return NULL;
    *wayland = (winsys_wayland){display ? display : library.wl_display_connect(NULL), .owns_display = !display};
    if (wayland->display)
        bind_globals(wayland);
    if (wayland->shm)
        return wayland;
    winsys_wayland_disconnect(wayland);
    return NULL;
}

void winsys_wayland_disconnect(winsys_wayland *wayland) {
    if (wayland->shm)
        wl_shm_destroy(wayland->shm);
    if (wayland->queue)
        library.wl_event_queue_destroy(wayland->queue);
    if (wayland->display && wayland->owns_display)
        library.wl_display_disconnect(wayland->display);
    free(wayland);
}

/* Waits for any event on the connection, and handles ours. False when the deadline passes or the connection fails. */
static bool take_events(wayland_output *out, uint64_t deadline_ns) {
    if (library.wl_display_prepare_read_queue(out->display, out->queue) == 0) {
        library.wl_display_flush(out->display);
        uint64_t now_ns = engine_time_ns();
        struct pollfd socket = {library.wl_display_get_fd(out->display), POLLIN};
        int ready = now_ns < deadline_ns ? poll(&socket, 1, (int)util_div_up(deadline_ns - now_ns, 1000000)) : 0;
        bool was_interrupted = ready < 0 && errno == EINTR;
        if (ready <= 0) {
            library.wl_display_cancel_read(out->display);
            return was_interrupted;
        }
        if (library.wl_display_read_events(out->display) < 0)
            return false;
    }
    return library.wl_display_dispatch_queue_pending(out->display, out->queue) >= 0;
}

static uint64_t deadline_from_now(void) {
    return engine_time_ns() + (uint64_t)PATIENCE_MS * 1000000;
}

static void on_frame(void *data, struct wl_callback *callback, uint32_t time) {
    ((wayland_output *)data)->next_frame = NULL;
    wl_callback_destroy(callback);
}

/* The request for the next frame goes out with the commit that follows. */
static void pace(void *output, uint32_t interval) {
    static const struct wl_callback_listener listener = {on_frame};
    wayland_output *out = output;
    WINSYS_MUTEX_SCOPE(&out->lock);
    if (!out->window)
        return;
    for (uint64_t deadline_ns = deadline_from_now(); out->next_frame && take_events(out, deadline_ns);)
        continue;
    if (!out->next_frame && (out->next_frame = wl_surface_frame(out->surface)))
        wl_callback_add_listener(out->next_frame, &listener, out);
}

static void on_release(void *data, struct wl_buffer *buffer) {
    ((window_buffer *)data)->is_lent = false;
}

/* Compositors still read a buffer that is destroyed while they show it, as long as its memory stays the same. */
static void destroy_buffer(window_buffer *buffer) {
    if (buffer->buffer)
        wl_buffer_destroy(buffer->buffer);
    winsys_frame_release(&buffer->frame);
    *buffer = (window_buffer){0};
}

static bool make_buffer(wayland_output *out, window_buffer *buffer, const engine_surface *color) {
    static const struct wl_buffer_listener listener = {on_release};
    winsys_frame *frame = &buffer->frame;
    frame->depth = out->depth;
    winsys_frame_resize(frame, color);
    int file = winsys_frame_allocate(frame);
    if (file < 0)
        return false;
    struct wl_shm_pool *pool = wl_shm_create_pool(out->shm, file, (int32_t)frame->capacity_bytes);
    close(file);
    if (!pool)
        return false;
    uint32_t format = out->depth == 32 ? WL_SHM_FORMAT_ARGB8888 : WL_SHM_FORMAT_XRGB8888;
    buffer->buffer = wl_shm_pool_create_buffer(pool, 0, (int32_t)frame->width, (int32_t)frame->height,
                                               (int32_t)frame->row_bytes, format);
    wl_shm_pool_destroy(pool);
    buffer->stale = winsys_frame_whole(frame);
    return buffer->buffer && wl_buffer_add_listener(buffer->buffer, &listener, buffer) == 0;
}

/* One that exists comes before one that would have to be made. */
static window_buffer *find_free_buffer(wayland_output *out, const engine_surface *color) {
    window_buffer *found = NULL;
    for (window_buffer *buffer = out->buffers; buffer < out->buffers + BUFFER_COUNT; buffer++) {
        if (!buffer->is_lent && !winsys_frame_has_size_of(&buffer->frame, color))
            destroy_buffer(buffer);
        if (!buffer->is_lent && (!found || (buffer->buffer && !found->buffer)))
            found = buffer;
    }
    return found;
}

static window_buffer *take_buffer(wayland_output *out, const engine_surface *color) {
    library.wl_display_dispatch_queue_pending(out->display, out->queue);
    uint64_t deadline_ns = deadline_from_now();
    window_buffer *buffer = find_free_buffer(out, color);
    while (!buffer && take_events(out, deadline_ns))
        buffer = find_free_buffer(out, color);
    if (!buffer || buffer->buffer || make_buffer(out, buffer, color))
        return buffer;
    destroy_buffer(buffer);
    return NULL;
}

static void attach(wayland_output *out, const window_buffer *buffer, util_rect area) {
    struct wl_egl_window *window = out->window;
    uint32_t version = wl_surface_get_version(out->surface);
    bool has_offset = version >= WL_SURFACE_OFFSET_SINCE_VERSION;
    if (has_offset && (window->dx || window->dy))
        wl_surface_offset(out->surface, window->dx, window->dy);
    wl_surface_attach(out->surface, buffer->buffer, has_offset ? 0 : window->dx, has_offset ? 0 : window->dy);
    window->dx = window->dy = 0;
    window->attached_width = (int)buffer->frame.width;
    window->attached_height = (int)buffer->frame.height;
    if (version < WL_SURFACE_DAMAGE_BUFFER_SINCE_VERSION) /* the older request needs the scale, which is unknown */
        wl_surface_damage(out->surface, 0, 0, INT32_MAX, INT32_MAX);
    else if (!util_rect_is_empty(area))
        wl_surface_damage_buffer(out->surface, area.x0, window->attached_height - area.y1, area.x1 - area.x0,
                                 area.y1 - area.y0);
}

static void present(void *output, engine_queue *queue, const engine_surface *color, util_rect area) {
    wayland_output *out = output;
    WINSYS_MUTEX_SCOPE(&out->lock);
    if (!out->window)
        return;
    for (int i = 0; i < BUFFER_COUNT; i++)
        out->buffers[i].stale = util_rect_union(out->buffers[i].stale, area);
    window_buffer *buffer = take_buffer(out, color);
    if (buffer) {
        util_rect whole = winsys_frame_whole(&buffer->frame);
        winsys_frame_fill(&buffer->frame, queue, color, util_rect_intersect(buffer->stale, whole));
        buffer->stale = UTIL_NO_RECT;
        buffer->is_lent = true;
        attach(out, buffer, out->shown ? area : whole);
        wl_surface_commit(out->surface);
        library.wl_display_flush(out->display);
    }
    out->shown = buffer;
}

static void fetch(void *output, engine_queue *queue, const engine_surface *color) {
    wayland_output *out = output;
    WINSYS_MUTEX_SCOPE(&out->lock);
    const window_buffer *shown = out->shown;
    if (shown && winsys_frame_has_size_of(&shown->frame, color))
        winsys_frame_restore(&shown->frame, queue, color);
}

static void get_size(void *output, uint32_t *width, uint32_t *height) {
    wayland_output *out = output;
    WINSYS_MUTEX_SCOPE(&out->lock);
    if (out->window) {
        out->width = UTIL_CLAMP(out->window->width, 1, WINSYS_MAX_SURFACE_SIZE);
        out->height = UTIL_CLAMP(out->window->height, 1, WINSYS_MAX_SURFACE_SIZE);
    }
    *width = out->width;
    *height = out->height;
}

/* The program promises the compositor that its very next frame has the new size. */
static void on_resize(struct wl_egl_window *window, void *output) {
    WINSYS_LOCK_SCOPE();
    const winsys_current *current = winsys_get_current();
    if (current->draw && current->draw->output == output)
        winsys_check_size();
}

static void on_window_destroyed(void *output) {
    wayland_output *out = output;
    WINSYS_MUTEX_SCOPE(&out->lock);
    out->window = NULL;
}

static void disconnect(void *output) {
    wayland_output *out = output;
    WINSYS_MUTEX_SCOPE(&out->lock);
    if (!out->queue)
        return;
    if (out->window) {
        out->window->driver_private = NULL;
        out->window->resize_callback = NULL;
        out->window->destroy_window_callback = NULL;
    }
    for (int i = 0; i < BUFFER_COUNT; i++)
        destroy_buffer(&out->buffers[i]);
    if (out->next_frame)
        wl_callback_destroy(out->next_frame);
    if (out->surface)
        library.wl_proxy_wrapper_destroy(out->surface);
    if (out->shm)
        library.wl_proxy_wrapper_destroy(out->shm);
    library.wl_event_queue_destroy(out->queue);
    out->window = NULL;
    out->queue = NULL;
}

static void destroy(void *output) {
    disconnect(output);
    free(output);
}

/* Requests on one connection take effect in order, so what was committed needs no waiting for. */
static void wait(void *output) {
}

winsys_output *winsys_wayland_open(winsys_wayland *wayland, struct wl_egl_window *window, bool is_opaque) {
    bool is_usable = window->version >= WL_EGL_WINDOW_VERSION && !window->driver_private;
    wayland_output *out = is_usable ? malloc(sizeof *out) : NULL;
    if (!out)
        return NULL;
    *out = (wayland_output){
        .output = {get_size, present, fetch, pace, wait, disconnect, destroy},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .display = wayland->display,
        .window = window,
        .depth = is_opaque ? 24 : 32,
        .queue = library.wl_display_create_queue(wayland->display),
    };
    out->surface = wrap(window->surface, out->queue);
    out->shm = wrap(wayland->shm, out->queue);
    if (!out->surface || !out->shm) {
        destroy(out);
        return NULL;
    }
    window->driver_private = out;
    window->resize_callback = on_resize;
    window->destroy_window_callback = on_window_destroyed;
    return &out->output;
}
