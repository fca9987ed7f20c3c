/* A frame is read, top row first, into memory that the X server maps, and the server copies it to the window while the
 * next frame is drawn. The program never waits for the server unless it gets a whole frame ahead. Resizes arrive as
 * Present events on a queue of our own, so asking for the size costs no round trip either. */
#include "winsys/x11.h"

#include "engine/transfer.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    winsys_output output;
    pthread_mutex_t lock; /* GLX lets several threads draw to one window */
    xcb_connection_t *connection;
    xcb_drawable_t drawable;
    winsys_x11_kind kind;
    xcb_gcontext_t graphics;
    uint32_t depth, width, height;

    xcb_special_event_t *resizes; /* NULL if the server has no Present extension */
    uint32_t resizes_id;

    uint8_t *pixels;
    size_t capacity_bytes;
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

static bool has_extension(const x11_output *x11, xcb_extension_t *extension) {
    const xcb_query_extension_reply_t *reply = winsys_x11.xcb_get_extension_data(x11->connection, extension);
    return reply && reply->present;
}

static bool take_geometry(x11_output *x11, xcb_get_geometry_cookie_t request) {
    xcb_generic_error_t *error = NULL;
    xcb_get_geometry_reply_t *geometry = winsys_x11.xcb_get_geometry_reply(x11->connection, request, &error);
    free(error);
    if (!geometry)
        return false;
    x11->depth = geometry->depth;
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
    pthread_mutex_lock(&x11->lock);
    if (x11->connection && x11->kind == WINSYS_X11_WINDOW)
        refresh_size(x11);
    *width = UTIL_MIN(x11->width, WINSYS_MAX_SURFACE_SIZE);
    *height = UTIL_MIN(x11->height, WINSYS_MAX_SURFACE_SIZE);
    pthread_mutex_unlock(&x11->lock);
}

static void release_pixels(x11_output *x11) {
    if (x11->segment)
        ignore_error(x11, winsys_x11.xcb_shm_detach_checked(x11->connection, x11->segment));
    if (x11->pixels)
        munmap(x11->pixels, x11->capacity_bytes);
    x11->segment = 0;
    x11->pixels = NULL;
    x11->capacity_bytes = 0;
}

/* Only a server at the other end of a Unix socket can be handed a file; trying it elsewhere breaks the connection. */
static bool server_is_local(const x11_output *x11) {
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    int socket = winsys_x11.xcb_get_file_descriptor(x11->connection);
    return getsockname(socket, (struct sockaddr *)&address, &size) == 0 && address.ss_family == AF_UNIX;
}

static void share_pixels(x11_output *x11, int file) {
    if (!server_is_local(x11) || !has_extension(x11, winsys_x11.xcb_shm_id)) {
        close(file);
        return;
    }
    xcb_shm_seg_t segment = winsys_x11.xcb_generate_id(x11->connection);
    if (succeeds(x11, winsys_x11.xcb_shm_attach_fd_checked(x11->connection, segment, file, true))) /* closes it */
        x11->segment = segment;
}

static bool reserve_pixels(x11_output *x11, size_t size_bytes) {
    if (size_bytes <= x11->capacity_bytes)
        return true;
    release_pixels(x11);
    int file = memfd_create("smalti-window", MFD_CLOEXEC);
    if (file < 0)
        return false;
    void *pixels = MAP_FAILED;
    if (ftruncate(file, (off_t)size_bytes) == 0)
        pixels = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (pixels == MAP_FAILED) {
        close(file);
        return false;
    }
    x11->pixels = pixels;
    x11->capacity_bytes = size_bytes;
    share_pixels(x11, file);
    return true;
}

/* How servers store true colour at each depth; size 0 for a depth that has none. */
static format_layout server_layout(uint32_t depth) {
    format_layout layout = {.encoding = FORMAT_UNORM, .swizzle = {FORMAT_Z, FORMAT_Y, FORMAT_X, FORMAT_ONE}};
    static const struct {
        uint8_t depth, size_bytes, bits[4];
    } known[] = {
        {15, 2, {5, 5, 5}}, {16, 2, {5, 6, 5}}, {24, 4, {8, 8, 8}}, {30, 4, {10, 10, 10}}, {32, 4, {8, 8, 8, 8}}};
    for (size_t i = 0; i < UTIL_COUNT(known); i++) {
        if (known[i].depth != depth)
            continue;
        layout.size_bytes = known[i].size_bytes;
        memcpy(layout.bits, known[i].bits, sizeof layout.bits);
    }
    for (int channel = 1; channel < 4 && layout.bits[channel]; channel++)
        layout.shift[channel] = layout.shift[channel - 1] + layout.bits[channel - 1];
    if (layout.bits[3])
        layout.swizzle[3] = FORMAT_W;
    return layout;
}

static void read_frame(x11_output *x11, engine_queue *queue, engine_surface color, engine_box box, size_t row_bytes) {
    if (color.layout.encoding == FORMAT_SRGB)
        color.layout.encoding = FORMAT_UNORM; /* the screen is sent the stored values */
    bool same_bytes = color.layout.size_bytes == 4 && (x11->depth == 24 || (x11->depth == 32 && color.layout.bits[3]));
    engine_pixels pixels = {
        .pointer = x11->pixels + (box.height - 1) * row_bytes,
        .layout = same_bytes ? color.layout : server_layout(x11->depth),
        .row_bytes = -(ptrdiff_t)row_bytes,
    };
    engine_read_image(queue, &pixels, &color, box);
}

static void send_through_socket(x11_output *x11, uint32_t width, uint32_t height, size_t row_bytes) {
    size_t request_bytes = (size_t)winsys_x11.xcb_get_maximum_request_length(x11->connection) * 4;
    uint32_t rows_at_once = UTIL_MAX((request_bytes - 2 * sizeof(xcb_put_image_request_t)) / row_bytes, 1);
    for (uint32_t y = 0; y < height; y += rows_at_once) {
        uint32_t rows = UTIL_MIN(rows_at_once, height - y);
        ignore_error(x11, winsys_x11.xcb_put_image_checked(x11->connection, XCB_IMAGE_FORMAT_Z_PIXMAP, x11->drawable,
                                                           x11->graphics, width, rows, 0, (int16_t)y, 0, x11->depth,
                                                           rows * row_bytes, x11->pixels + y * row_bytes));
    }
}

static void show_frame(x11_output *x11, engine_queue *queue, const engine_surface *color) {
    const engine_image_desc *image = engine_image_describe(color->image);
    uint32_t width = image->width, height = image->height;
    size_t row_bytes = util_align_up((size_t)width * server_layout(x11->depth).size_bytes, 4);
    engine_flush(queue);
    wait_for_server(x11);
    if (!reserve_pixels(x11, row_bytes * height))
        return;
    read_frame(x11, queue, *color, (engine_box){.width = width, .height = height, .slices = 1}, row_bytes);
    if (x11->segment)
        ignore_error(x11, winsys_x11.xcb_shm_put_image_checked(x11->connection, x11->drawable, x11->graphics, width,
                                                               height, 0, 0, width, height, 0, 0, x11->depth,
                                                               XCB_IMAGE_FORMAT_Z_PIXMAP, false, x11->segment, 0));
    else
        send_through_socket(x11, width, height, row_bytes);
    x11->read_done = winsys_x11.xcb_get_geometry(x11->connection, x11->drawable);
    x11->server_is_reading = true;
    winsys_x11.xcb_flush(x11->connection);
}

static void present(void *output, engine_queue *queue, const engine_surface *color) {
    x11_output *x11 = output;
    pthread_mutex_lock(&x11->lock);
    if (x11->connection)
        show_frame(x11, queue, color);
    pthread_mutex_unlock(&x11->lock);
}

static void wait(void *output) {
    x11_output *x11 = output;
    pthread_mutex_lock(&x11->lock);
    wait_for_server(x11);
    pthread_mutex_unlock(&x11->lock);
}

void winsys_x11_disconnect(winsys_output *output) {
    x11_output *x11 = (x11_output *)output;
    pthread_mutex_lock(&x11->lock);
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
    pthread_mutex_unlock(&x11->lock);
}

static void destroy(void *output) {
    winsys_x11_disconnect(output);
    free(output);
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

static xcb_special_event_t *listen_for_resizes(x11_output *x11) {
    if (x11->kind != WINSYS_X11_WINDOW || !has_extension(x11, winsys_x11.xcb_present_id))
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
    *x11 = (x11_output){
        .output = {.get_size = get_size, .present = present, .wait = wait, .destroy = destroy},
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
    if (!exists || !server_layout(x11->depth).size_bytes) {
        destroy(x11);
        return NULL;
    }
    return &x11->output;
}
