/* A frame is read, top row first, into memory that the X server maps, and the server copies it to the window while the
 * next frame is drawn. The program never waits for the server unless it gets a whole frame ahead. Resizes arrive as
 * Present events on a queue of our own, so asking for the size costs no round trip either. */
#include "winsys/x11.h"

#include "engine/query.h"
#include "winsys/frame.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    winsys_output output;
    pthread_mutex_t lock; /* GLX lets several threads draw to one window */
    xcb_connection_t *connection;
    xcb_drawable_t drawable;
    winsys_x11_kind kind;
    xcb_gcontext_t graphics;
    uint32_t width, height;
    uint64_t refresh_ns;
    _Atomic uint64_t last_due_ns;

    xcb_special_event_t *resizes; /* NULL if the server has no Present extension */
    uint32_t resizes_id;

    winsys_frame frame;
    xcb_shm_seg_t segment; /* 0 if the server cannot map our memory */
    bool server_is_reading;
    xcb_get_geometry_cookie_t read_done;
} x11_output;

/* The program may destroy its window before our surface; errors from that must not reach its handler. */
static void ignore_error(const x11_output *x11, xcb_void_cookie_t request) {
    winsys_x11.xcb_discard_reply(x11->connection, request.sequence);
}

static bool succeeds(const x11_output *x11, xcb_void_cookie_t request) {
    xcb_generic_error_t *error = winsys_x11.xcb_request_check(x11->connection, request);
    bool success = !error;
    free(error);
    return success;
}

static bool take_geometry(x11_output *x11, xcb_get_geometry_cookie_t request) {
    xcb_generic_error_t *error = NULL;
    xcb_get_geometry_reply_t *geometry = winsys_x11.xcb_get_geometry_reply(x11->connection, request, &error);
    free(error);
    if (!geometry)
        return false;
    x11->frame.depth = geometry->depth;
    if (!x11->resizes) {
        x11->width = geometry->width;
        x11->height = geometry->height;
    }
    free(geometry);
    return true;
}

static void wait_for_server(x11_output *x11) {
    if (x11->server_is_reading)
        take_geometry(x11, x11->read_done);
    x11->server_is_reading = false;
}

static void refresh_size(x11_output *x11) {
    if (!x11->resizes) {
        wait_for_server(x11);
        take_geometry(x11, winsys_x11.xcb_get_geometry(x11->connection, x11->drawable));
        return;
    }
    xcb_generic_event_t *event;
    while ((event = winsys_x11.xcb_poll_for_special_event(x11->connection, x11->resizes))) {
        const xcb_present_configure_notify_event_t *resize = (void *)event;
        if (resize->width && resize->height) { /* a window that is destroyed reports no size */
            x11->width = resize->width;
            x11->height = resize->height;
        }
        free(event);
    }
}

static void get_size(void *output, uint32_t *width, uint32_t *height) {
    x11_output *x11 = output;
    WINSYS_MUTEX_SCOPE(&x11->lock);
    if (x11->connection && x11->kind == WINSYS_X11_WINDOW)
        refresh_size(x11);
    *width = UTIL_MIN(x11->width, WINSYS_MAX_SURFACE_SIZE);
    *height = UTIL_MIN(x11->height, WINSYS_MAX_SURFACE_SIZE);
}

static void release_pixels(x11_output *x11) {
    if (x11->segment)
        ignore_error(x11, winsys_x11.xcb_shm_detach_checked(x11->connection, x11->segment));
    x11->segment = 0;
    winsys_frame_release(&x11->frame);
}

/* Only a server at the other end of a Unix socket can be handed a file; trying it elsewhere breaks the connection. */
static bool server_is_local(const x11_output *x11) {
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    int socket = winsys_x11.xcb_get_file_descriptor(x11->connection);
    return getsockname(socket, (struct sockaddr *)&address, &size) == 0 && address.ss_family == AF_UNIX;
}

static void share_pixels(x11_output *x11, int file) {
    if (!server_is_local(x11) || !winsys_x11_has_extension(x11->connection, winsys_x11.xcb_shm_id)) {
        close(file);
        return;
    }
    xcb_shm_seg_t segment = winsys_x11.xcb_generate_id(x11->connection);
    if (succeeds(x11, winsys_x11.xcb_shm_attach_fd_checked(x11->connection, segment, file, true))) /* closes it */
        x11->segment = segment;
}

static bool fit_frame(x11_output *x11, const engine_surface *color) {
    if (winsys_frame_resize(&x11->frame, color))
        return true;
    release_pixels(x11);
    int file = winsys_frame_allocate(&x11->frame);
    if (file >= 0)
        share_pixels(x11, file);
    return file >= 0;
}

/* Whole rows, counted from the top. */
static void send_through_socket(x11_output *x11, uint32_t first_row, uint32_t end_row) {
    const winsys_frame *frame = &x11->frame;
    size_t request_bytes = (size_t)winsys_x11.xcb_get_maximum_request_length(x11->connection) * 4;
    uint32_t rows_at_once = UTIL_MAX((request_bytes - 2 * sizeof(xcb_put_image_request_t)) / frame->row_bytes, 1);
    for (uint32_t y = first_row; y < end_row; y += rows_at_once) {
        uint32_t rows = UTIL_MIN(rows_at_once, end_row - y);
        ignore_error(x11,
                     winsys_x11.xcb_put_image_checked(x11->connection, XCB_IMAGE_FORMAT_Z_PIXMAP, x11->drawable,
                                                      x11->graphics, frame->width, rows, 0, (int16_t)y, 0, frame->depth,
                                                      rows * frame->row_bytes, frame->pixels + y * frame->row_bytes));
    }
}

static void send_area(x11_output *x11, util_rect area) {
    const winsys_frame *frame = &x11->frame;
    int16_t x = (int16_t)area.x0, y = (int16_t)(frame->height - area.y1);
    uint16_t width = area.x1 - area.x0, height = area.y1 - area.y0;
    if (x11->segment)
        ignore_error(x11, winsys_x11.xcb_shm_put_image_checked(
                              x11->connection, x11->drawable, x11->graphics, frame->width, frame->height, x, y, width,
                              height, x, y, frame->depth, XCB_IMAGE_FORMAT_Z_PIXMAP, false, x11->segment, 0));
    else
        send_through_socket(x11, y, y + height);
    x11->read_done = winsys_x11.xcb_get_geometry(x11->connection, x11->drawable);
    x11->server_is_reading = true;
    winsys_x11.xcb_flush(x11->connection);
}

static void show_frame(x11_output *x11, engine_queue *queue, const engine_surface *color, util_rect area) {
    engine_flush(queue);
    wait_for_server(x11);
    bool has_last_frame = winsys_frame_has_size_of(&x11->frame, color);
    if (!fit_frame(x11, color))
        return;
    if (!has_last_frame)
        area = winsys_frame_whole(&x11->frame);
    winsys_frame_fill(&x11->frame, queue, color, area);
    if (!util_rect_is_empty(area))
        send_area(x11, area);
}

static void present(void *output, engine_queue *queue, const engine_surface *color, util_rect area) {
    x11_output *x11 = output;
    WINSYS_MUTEX_SCOPE(&x11->lock);
    if (x11->connection)
        show_frame(x11, queue, color, area);
}

static void fetch_pixmap(x11_output *x11, engine_queue *queue, const engine_surface *color) {
    winsys_frame theirs = {.depth = x11->frame.depth};
    winsys_frame_resize(&theirs, color);
    xcb_generic_error_t *error = NULL;
    xcb_get_image_cookie_t request = winsys_x11.xcb_get_image(x11->connection, XCB_IMAGE_FORMAT_Z_PIXMAP, x11->drawable,
                                                              0, 0, theirs.width, theirs.height, UINT32_MAX);
    xcb_get_image_reply_t *reply = winsys_x11.xcb_get_image_reply(x11->connection, request, &error);
    if (reply && (size_t)reply->length * 4 >= theirs.row_bytes * theirs.height) {
        theirs.pixels = winsys_x11.xcb_get_image_data(reply);
        winsys_frame_import(&theirs, queue, color);
    }
    free(reply);
    free(error);
}

/* A server does not keep the hidden parts of a window, so a window's picture comes from our own copy. */
static void fetch(void *output, engine_queue *queue, const engine_surface *color) {
    x11_output *x11 = output;
    WINSYS_MUTEX_SCOPE(&x11->lock);
    if (x11->connection && x11->kind == WINSYS_X11_PIXMAP)
        fetch_pixmap(x11, queue, color);
    else if (winsys_frame_has_size_of(&x11->frame, color))
        winsys_frame_restore(&x11->frame, queue, color);
}

/* Copying a picture to a window cannot be tied to the vertical blank, so swaps keep to its rate by the clock. */
static void pace(void *output, uint32_t interval) {
    x11_output *x11 = output;
    uint64_t now_ns = engine_time_ns();
    uint64_t due_ns = x11->last_due_ns ? UTIL_MAX(x11->last_due_ns + interval * x11->refresh_ns, now_ns) : now_ns;
    x11->last_due_ns = due_ns;
    struct timespec due = {(time_t)(due_ns / 1000000000), (long)(due_ns % 1000000000)};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL) == EINTR)
        continue;
}

static void wait(void *output) {
    x11_output *x11 = output;
    WINSYS_MUTEX_SCOPE(&x11->lock);
    wait_for_server(x11);
}

static void disconnect(void *output) {
    x11_output *x11 = output;
    WINSYS_MUTEX_SCOPE(&x11->lock);
    if (x11->connection) {
        wait_for_server(x11);
        release_pixels(x11);
        ignore_error(x11, winsys_x11.xcb_free_gc_checked(x11->connection, x11->graphics));
    }
    if (x11->resizes) {
        succeeds(x11, winsys_x11.xcb_present_select_input_checked(x11->connection, x11->resizes_id, x11->drawable, 0));
        winsys_x11.xcb_unregister_for_special_event(x11->connection, x11->resizes);
    }
    x11->resizes = NULL;
    x11->connection = NULL;
}

static void destroy(void *output) {
    disconnect(output);
    free(output);
}

static xcb_special_event_t *listen_for_resizes(x11_output *x11) {
    if (x11->kind != WINSYS_X11_WINDOW || !winsys_x11_has_extension(x11->connection, winsys_x11.xcb_present_id))
        return NULL;
    x11->resizes_id = winsys_x11.xcb_generate_id(x11->connection);
    xcb_special_event_t *queue =
        winsys_x11.xcb_register_for_special_xge(x11->connection, winsys_x11.xcb_present_id, x11->resizes_id, NULL);
    ignore_error(x11, winsys_x11.xcb_present_select_input_checked(x11->connection, x11->resizes_id, x11->drawable,
                                                                  XCB_PRESENT_EVENT_MASK_CONFIGURE_NOTIFY));
    return queue;
}

winsys_output *winsys_x11_open(xcb_connection_t *connection, xcb_drawable_t drawable, winsys_x11_kind kind) {
    bool is_window = winsys_x11_window_visual(connection, drawable) != XCB_NONE;
    if (is_window != (kind == WINSYS_X11_WINDOW))
        return NULL;
    x11_output *x11 = malloc(sizeof *x11);
    if (!x11)
        return NULL;
    uint32_t refresh_hz = is_window ? winsys_x11_refresh_rate(connection, drawable) : 0;
    *x11 = (x11_output){
        .output = {get_size, present, fetch, refresh_hz ? pace : NULL, wait, disconnect, destroy},
        .refresh_ns = refresh_hz ? 1000000000 / refresh_hz : 0,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .connection = connection,
        .drawable = drawable,
        .kind = kind,
        .graphics = winsys_x11.xcb_generate_id(connection),
    };
    ignore_error(x11, winsys_x11.xcb_create_gc_checked(connection, x11->graphics, drawable, 0, NULL));
    /* Listening comes before asking, so that no resize falls between the two. */
    xcb_special_event_t *resizes = listen_for_resizes(x11);
    bool exists = take_geometry(x11, winsys_x11.xcb_get_geometry(connection, drawable));
    x11->resizes = resizes;
    if (!exists || !winsys_frame_has_depth(x11->frame.depth)) {
        destroy(x11);
        return NULL;
    }
    return &x11->output;
}
