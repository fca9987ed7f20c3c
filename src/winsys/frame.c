#include "winsys/frame.h"

#include <sys/mman.h>
#include <unistd.h>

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

bool winsys_frame_has_depth(uint32_t depth) {
    return server_layout(depth).size_bytes;
}

bool winsys_frame_has_size_of(const winsys_frame *frame, const engine_surface *color) {
    const engine_image_desc *image = engine_image_describe(color->image);
    return frame->pixels && frame->width == image->width && frame->height == image->height;
}

static void forget_cleared_tiles(winsys_frame *frame) {
    engine_mirror_destroy(frame->mirror);
    frame->mirror = NULL;
}

bool winsys_frame_resize(winsys_frame *frame, const engine_surface *color) {
    const engine_image_desc *image = engine_image_describe(color->image);
    if (!winsys_frame_has_size_of(frame, color))
        forget_cleared_tiles(frame);
    frame->width = image->width;
    frame->height = image->height;
    frame->row_bytes = util_align_up((size_t)frame->width * server_layout(frame->depth).size_bytes, 4);
    return frame->row_bytes * frame->height <= frame->capacity_bytes;
}

void winsys_frame_release(winsys_frame *frame) {
    if (frame->pixels)
        munmap(frame->pixels, frame->capacity_bytes);
    frame->pixels = NULL;
    frame->capacity_bytes = 0;
    forget_cleared_tiles(frame);
}

int winsys_frame_allocate(winsys_frame *frame) {
    winsys_frame_release(frame);
    size_t size_bytes = frame->row_bytes * frame->height;
    int file = memfd_create("smalti-window", MFD_CLOEXEC);
    if (file < 0)
        return -1;
    void *pixels = MAP_FAILED;
    if (ftruncate(file, (off_t)size_bytes) == 0)
        pixels = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, 0);
    if (pixels == MAP_FAILED) {
        close(file);
        return -1;
    }
    frame->pixels = pixels;
    frame->capacity_bytes = size_bytes;
    return file;
}

/* Where the server ignores the fourth byte, it may as well hold the buffer's alpha: the copy is then a plain one. */
static format_layout stored_layout(const winsys_frame *frame, const format_layout *color) {
    bool same_bytes = color->size_bytes == 4 && (frame->depth == 24 || (frame->depth == 32 && color->bits[3]));
    return same_bytes ? *color : server_layout(frame->depth);
}

static engine_pixels pixels_of(const winsys_frame *frame, format_layout layout, util_rect area) {
    size_t row = frame->height - 1 - area.y0;
    return (engine_pixels){
        .pointer = frame->pixels + row * frame->row_bytes + (size_t)area.x0 * layout.size_bytes,
        .layout = layout,
        .row_bytes = -(ptrdiff_t)frame->row_bytes,
    };
}

static engine_box box_of(util_rect area) {
    return (engine_box){
        .x = area.x0, .y = area.y0, .width = area.x1 - area.x0, .height = area.y1 - area.y0, .slices = 1};
}

void winsys_frame_fill(winsys_frame *frame, engine_queue *queue, const engine_surface *color, util_rect area) {
    if (util_rect_is_empty(area))
        return;
    engine_pixels pixels = pixels_of(frame, stored_layout(frame, &color->layout), area);
    engine_box box = box_of(area);
    if (box.width < frame->width || box.height < frame->height)
        forget_cleared_tiles(frame);
    else if (!frame->mirror)
        frame->mirror = engine_mirror_create(frame->width, frame->height);
    if (frame->mirror)
        engine_mirror_image(queue, frame->mirror, &pixels, color);
    else
        engine_read_image(queue, &pixels, color, box);
}

static void write_color(const winsys_frame *frame, format_layout layout, engine_queue *queue,
                        const engine_surface *color) {
    engine_pixels pixels = pixels_of(frame, layout, winsys_frame_whole(frame));
    engine_write_image(queue, color, box_of(winsys_frame_whole(frame)), &pixels);
}

void winsys_frame_restore(const winsys_frame *frame, engine_queue *queue, const engine_surface *color) {
    write_color(frame, stored_layout(frame, &color->layout), queue, color);
}

void winsys_frame_import(const winsys_frame *frame, engine_queue *queue, const engine_surface *color) {
    write_color(frame, server_layout(frame->depth), queue, color);
}
