#include "gl/pixel/client.h"

#include "gl/context.h"

/* Row lengths, image heights and skips can each reach 2^31, so their products overflow 64 bits. */
typedef unsigned __int128 wide;

typedef struct {
    wide first, row, slice; /* in bytes */
    wide used_row_bytes;
    uint32_t rows;
} placement;

static const gl_pixel_store *store_for(const gl_context *ctx, const gl_pixel_request *request) {
    static const gl_pixel_store tight = {.alignment = 1};
    if (request->ignores_storage)
        return &tight;
    return request->direction == GL_PACKING ? &ctx->pixel.pack : &ctx->pixel.unpack;
}

static bool is_empty(gl_extent size) {
    return size.width == 0 || size.height == 0 || size.depth == 0;
}

static bool validate_buffer(gl_call *call, const gl_buffer *buffer, uintptr_t offset, uint32_t element_bytes) {
    if (gl_buffer_is_locked(buffer))
        return gl_reject(call, GL_INVALID_OPERATION, "pixel buffer %u is mapped", buffer->object.name);
    if (offset % element_bytes)
        return gl_reject(call, GL_INVALID_OPERATION, "offset %zu is not a multiple of the type's %u bytes",
                         (size_t)offset, element_bytes);
    return true;
}

static bool place(gl_call *call, const gl_pixel_request *request, const placement *at, gl_client_pixels *out) {
    const gl_buffer_state *buffers = &call->ctx->buffers;
    const gl_buffer *buffer = request->direction == GL_PACKING ? buffers->pixel_pack : buffers->pixel_unpack;
    uintptr_t start = (uintptr_t)request->pointer;
    if (buffer && !validate_buffer(call, buffer, start, out->layout.element_bytes))
        return false;
    if (is_empty(request->size))
        return true;

    wide span = (request->size.depth - 1) * at->slice + (at->rows - 1) * at->row + at->used_row_bytes;
    wide end = at->first + span;
    if (end > PTRDIFF_MAX)
        return gl_reject(call, GL_INVALID_OPERATION, "the pixel storage state puts the pixels beyond all memory");
    if (buffer && start + end > (wide)buffer->size)
        return gl_reject(call, GL_INVALID_OPERATION, "%zu bytes at offset %zu are outside pixel buffer %u of %td bytes",
                         (size_t)end, (size_t)start, buffer->object.name, buffer->size);
    if (!buffer && request->has_limit && (request->limit_bytes < 0 || end > (wide)request->limit_bytes))
        return gl_reject(call, GL_INVALID_OPERATION, "the pixels take %zu bytes, but there is room for %d", (size_t)end,
                         request->limit_bytes);
    if (!buffer && !start)
        return true;

    out->width = request->size.width;
    out->height = request->size.height;
    out->slices = request->size.depth;
    out->buffer = buffer ? buffer->storage : NULL;
    out->first = (uint8_t *)(start + (uintptr_t)at->first);
    out->row_bytes = (ptrdiff_t)at->row;
    out->slice_bytes = (ptrdiff_t)(out->slices > 1 ? at->slice : span);
    out->span_bytes = (size_t)span;
    return true;
}

/* GL 4.6 §8.4.4.1. */
bool gl_locate_pixels(gl_call *call, const gl_pixel_layout *layout, const gl_pixel_request *request,
                      gl_client_pixels *out) {
    const gl_pixel_store *store = store_for(call->ctx, request);
    *out = (gl_client_pixels){.layout = *layout, .lsb_first = store->lsb_first};
    if (store->swap_bytes && layout->element_bytes > 1)
        for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++)
            out->layout.layouts[plane].swap_bytes = layout->element_bytes;

    size_t pixel_bits = layout->pixel_bytes ? layout->pixel_bytes * 8 : 1;
    size_t row_pixels = store->row_length ? store->row_length : request->size.width;
    size_t skipped_bits = store->skip_pixels * pixel_bits;
    bool has_images = request->dimensions == 3;
    out->first_bit = skipped_bits % 8;

    placement at = {.rows = request->size.height};
    at.row = util_align_up(util_div_up(row_pixels * pixel_bits, 8), store->alignment);
    at.slice = at.row * (has_images && store->image_height ? store->image_height : request->size.height);
    at.first = skipped_bits / 8 + at.row * store->skip_rows + at.slice * (has_images ? store->skip_images : 0);
    at.used_row_bytes = util_div_up(out->first_bit + request->size.width * pixel_bits, 8);
    return place(call, request, &at, out);
}

static bool validate_block_skips(gl_call *call, const gl_pixel_store *store, uint32_t dimensions) {
    const int32_t blocks[] = {store->block_width, store->block_height, store->block_depth};
    const int32_t skips[] = {store->skip_pixels, store->skip_rows, store->skip_images};
    for (uint32_t axis = 0; axis < dimensions; axis++)
        if (store->block_bytes && blocks[axis] && skips[axis] % blocks[axis])
            return gl_reject(call, GL_INVALID_OPERATION, "skipping %d is not skipping whole blocks of %d", skips[axis],
                             blocks[axis]);
    return true;
}

/* GL 4.6 §8.7: storage state counts along an axis only once the block's size along it has been given. */
bool gl_locate_blocks(gl_call *call, const format_info *format, const gl_pixel_request *request,
                      gl_client_pixels *out) {
    const gl_pixel_store *store = store_for(call->ctx, request);
    if (!validate_block_skips(call, store, request->dimensions))
        return false;
    format_block block = format_block_of(&format->layout);
    size_t block_bytes = format->layout.size_bytes;
    *out = (gl_client_pixels){.layout = {.element_bytes = 1, .layouts = {format->layout}}};

    placement at = {.rows = util_div_up(request->size.height, block.height)};
    at.row = at.used_row_bytes = util_div_up(request->size.width, block.width) * block_bytes;
    if (store->block_bytes && store->block_width) {
        if (store->row_length)
            at.row = util_div_up(store->row_length, block.width) * block_bytes;
        at.first += store->skip_pixels / block.width * block_bytes;
    }
    at.slice = at.row * at.rows;
    if (store->block_bytes && store->block_height && request->dimensions > 1) {
        if (store->image_height)
            at.slice = at.row * util_div_up(store->image_height, block.height);
        at.first += store->skip_rows / block.height * at.row;
    }
    if (store->block_bytes && store->block_depth && request->dimensions > 2)
        at.first += store->skip_images * at.slice;
    return place(call, request, &at, out);
}

uint64_t gl_compressed_bytes(const format_info *format, gl_extent size) {
    format_block block = format_block_of(&format->layout);
    uint64_t blocks = util_div_up(size.width, block.width) * util_div_up(size.height, block.height);
    return blocks * size.depth * format->layout.size_bytes;
}

void gl_crop_pixels(gl_client_pixels *pixels, util_rect rect) {
    rect = util_rect_intersect(rect, (util_rect){0, 0, (int32_t)pixels->width, (int32_t)pixels->height});
    if (util_rect_is_empty(rect)) {
        pixels->width = pixels->height = pixels->slices = 0;
        return;
    }
    size_t pixel_bits = pixels->layout.pixel_bytes ? pixels->layout.pixel_bytes * 8 : 1;
    size_t skipped_bits = pixels->first_bit + rect.x0 * pixel_bits;
    pixels->first = (uint8_t *)((uintptr_t)pixels->first + skipped_bits / 8 + rect.y0 * pixels->row_bytes);
    pixels->first_bit = skipped_bits % 8;
    pixels->width = rect.x1 - rect.x0;
    pixels->height = rect.y1 - rect.y0;
}

void gl_flip_pixels(gl_client_pixels *pixels) {
    pixels->first = (uint8_t *)((uintptr_t)pixels->first + (pixels->height - 1) * pixels->row_bytes);
    pixels->row_bytes = -pixels->row_bytes;
}

void gl_rows_to_slices(gl_client_pixels *pixels) {
    if (!pixels->width)
        return;
    pixels->slices = pixels->height;
    pixels->slice_bytes = pixels->row_bytes;
    pixels->height = 1;
}

engine_pixels gl_engine_pixels(const gl_client_pixels *pixels, gl_plane plane) {
    bool shares_bytes = pixels->layout.kind == GL_PIXELS_DEPTH_STENCIL;
    return (engine_pixels){.buffer = pixels->buffer,
                           .pointer = pixels->first,
                           .layout = pixels->layout.layouts[plane],
                           .row_bytes = pixels->row_bytes,
                           .slice_bytes = pixels->slice_bytes,
                           .keep_other_bits = shares_bytes && plane == GL_PLANE_STENCIL};
}

gl_client_pixels gl_map_pixels(gl_context *ctx, const gl_client_pixels *pixels, gl_pixel_direction direction) {
    gl_client_pixels mapped = *pixels;
    if (!pixels->buffer)
        return mapped;
    engine_buffer_range all = {pixels->buffer, 0, engine_buffer_size(pixels->buffer)};
    uint32_t flags = direction == GL_PACKING ? ENGINE_MAP_READ | ENGINE_MAP_WRITE : ENGINE_MAP_READ;
    mapped.first = (uint8_t *)engine_map_buffer(ctx->queue, all, flags) + (uintptr_t)pixels->first;
    mapped.buffer = NULL;
    return mapped;
}

void gl_unmap_pixels(const gl_client_pixels *pixels) {
    if (pixels->buffer)
        engine_unmap_buffer(pixels->buffer);
}
