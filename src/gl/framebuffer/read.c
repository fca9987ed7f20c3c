#include "gl/framebuffer/read.h"

#include "gl/context.h"
#include "gl/pixel/staging.h"

static gl_image find_plane(gl_call *call, gl_pixel_kind kind, gl_plane plane) {
    gl_framebuffer *framebuffer = call->ctx->framebuffer.read;
    if (plane == GL_PLANE_STENCIL)
        return gl_framebuffer_image(call, framebuffer, GL_SLOT_STENCIL);
    if (kind == GL_PIXELS_DEPTH || kind == GL_PIXELS_DEPTH_STENCIL)
        return gl_framebuffer_image(call, framebuffer, GL_SLOT_DEPTH);
    return gl_read_buffer_image(call, framebuffer);
}

bool gl_open_read_source(gl_call *call, gl_pixel_kind kind, gl_read_source *source) {
    gl_framebuffer *framebuffer = call->ctx->framebuffer.read;
    GLuint name = framebuffer->object.name;
    *source = (gl_read_source){0};
    if (!gl_validate_framebuffer(call, framebuffer, &source->shape))
        return false;
    if (source->shape.samples && !gl_framebuffer_is_default(framebuffer))
        return gl_reject(call, GL_INVALID_OPERATION, "framebuffer %u is multisampled: blit it to another first", name);
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++) {
        if (!gl_pixels_have_plane(kind, plane))
            continue;
        gl_image image = find_plane(call, kind, plane);
        if (!image.format || kind == GL_PIXELS_COLOR_INDEX)
            return gl_reject(call, GL_INVALID_OPERATION, "framebuffer %u has no such buffer to read", name);
        if (plane == GL_PLANE_MAIN && format_is_integer(&image.format->layout) != (kind == GL_PIXELS_INTEGER))
            return gl_reject(call, GL_INVALID_OPERATION, "the read buffer is %s, so it must be read as %s",
                             gl_enum_name(image.format->name), kind == GL_PIXELS_INTEGER ? "colours" : "integers");
        image.planes[plane == GL_PLANE_MAIN ? GL_PLANE_STENCIL : GL_PLANE_MAIN] = NULL;
        source->images[plane] = image;
    }
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++)
        gl_image_retain(&source->images[plane]);
    return true;
}

void gl_close_read_source(gl_read_source *source) {
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++)
        gl_image_release(&source->images[plane]);
}

static bool resolve(gl_call *call, gl_read_source *source) {
    util_rect rect = source->rect;
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++) {
        gl_image *image = &source->images[plane], resolved;
        if (!image->format)
            continue;
        if (!gl_resolve_image(call, image, rect, &resolved))
            return false;
        gl_image_release(image);
        *image = resolved;
    }
    source->rect = (util_rect){0, 0, rect.x1 - rect.x0, rect.y1 - rect.y0};
    return true;
}

bool gl_select_read_rect(gl_call *call, gl_read_source *source, GLint x, GLint y, GLsizei width, GLsizei height) {
    int64_t right = UTIL_MIN((int64_t)x + width, (int64_t)source->shape.width);
    int64_t top = UTIL_MIN((int64_t)y + height, (int64_t)source->shape.height);
    source->rect = (util_rect){UTIL_MAX(x, 0), UTIL_MAX(y, 0), (int32_t)right, (int32_t)top};
    if (util_rect_is_empty(source->rect))
        return false;
    source->skipped_x = source->rect.x0 - x;
    source->skipped_y = source->rect.y0 - y;
    return !source->shape.samples || resolve(call, source);
}

/* For what a blit cannot do: pixel transfer operations, and compression. */
static void copy_through_memory(gl_call *call, const gl_image *to, engine_box to_box, const gl_image *from,
                                engine_box from_box, gl_plane plane) {
    gl_pixel_kind kind = gl_pixel_kind_of(to->format);
    engine_surface source = gl_image_raw_surface(from, plane);
    engine_surface destination = gl_image_raw_surface(to, plane);
    gl_staging staging;
    if (!gl_stage_surface(call, gl_values_of(kind, plane), &source, from_box, &staging))
        return;
    gl_finish_staging(call->ctx, &staging);
    staging.height = to_box.height;
    staging.slices = to_box.slices;
    engine_pixels pixels = gl_staging_pixels(&staging);
    engine_write_image(call->ctx->queue, &destination, to_box, &pixels);
    gl_staging_destroy(&staging);
}

/* The rows of a 1D array's source become its layers. */
static void copy_by_blits(gl_context *ctx, const gl_image *to, engine_box box, const gl_image *from, util_rect rect,
                          gl_plane plane) {
    util_rect to_rect = {(int32_t)box.x, (int32_t)box.y, (int32_t)(box.x + box.width), (int32_t)(box.y + box.height)};
    engine_blit_desc blit = {.to = gl_image_raw_surface(to, plane),
                             .from = gl_image_raw_surface(from, plane),
                             .to_rect = to_rect,
                             .from_rect = {rect.x0, rect.y0, rect.x1, rect.y0 + (int32_t)box.height},
                             .scissor = to_rect,
                             .unconditional = true};
    blit.to.first_slice += box.slice;
    for (uint32_t slice = 0; slice < box.slices; slice++) {
        engine_blit(ctx->queue, &blit);
        blit.to.first_slice++;
        blit.from_rect.y0++;
        blit.from_rect.y1++;
    }
}

void gl_copy_read_source(gl_call *call, const gl_image *image, engine_box box, const gl_read_source *source) {
    gl_pixel_kind kind = gl_pixel_kind_of(image->format);
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++) {
        if (!gl_pixels_have_plane(kind, plane))
            continue;
        bool transforms =
            kind != GL_PIXELS_INTEGER && gl_transfer_changes(&call->ctx->pixel.transfer, gl_values_of(kind, plane));
        if (transforms || format_is_compressed(image->format))
            copy_through_memory(call, image, box, &source->images[plane], gl_read_source_box(source), plane);
        else
            copy_by_blits(call->ctx, image, box, &source->images[plane], source->rect, plane);
    }
}

/* ES 3.2 §16.1.2: one pair for each sort of buffer, and one that we choose. Depth and stencil are extensions. */
static bool es_allows(const gl_pixel_layout *layout, const format_info *format) {
    if (layout->kind != GL_PIXELS_COLOR && layout->kind != GL_PIXELS_INTEGER)
        return true;
    GLenum own_format, own_type;
    gl_natural_pixel_format(format, &own_format, &own_type);
    if (layout->format == own_format && layout->type == own_type)
        return true;
    switch (format->layout.encoding) {
    case FORMAT_UINT:
        return layout->format == GL_RGBA_INTEGER && layout->type == GL_UNSIGNED_INT;
    case FORMAT_SINT:
        return layout->format == GL_RGBA_INTEGER && layout->type == GL_INT;
    case FORMAT_FLOAT:
        return layout->format == GL_RGBA && layout->type == GL_FLOAT;
    case FORMAT_SNORM:
        return layout->format == GL_RGBA && layout->type == own_type;
    default:
        if (layout->format == GL_RGBA && layout->type == GL_UNSIGNED_SHORT)
            return format->layout.bits[0] == 16;
        return (layout->format == GL_RGBA || layout->format == GL_BGRA) && layout->type == GL_UNSIGNED_BYTE;
    }
}

static bool clamps(const gl_context *ctx, const format_info *format) {
    if (gl_is_es(ctx) || !format)
        return false;
    if (ctx->color.clamp_read == GL_FIXED_ONLY)
        return format->layout.encoding != FORMAT_FLOAT;
    return ctx->color.clamp_read;
}

static void read_from(gl_call *call, gl_read_source *source, GLint x, GLint y, gl_client_pixels pixels) {
    if (!gl_select_read_rect(call, source, x, y, (GLsizei)pixels.width, (GLsizei)pixels.height))
        return;
    if (call->ctx->pixel.pack.invert)
        gl_flip_pixels(&pixels);
    engine_box box = gl_read_source_box(source);
    int32_t left = source->skipped_x, bottom = source->skipped_y;
    gl_crop_pixels(&pixels, (util_rect){left, bottom, left + (int32_t)box.width, bottom + (int32_t)box.height});
    gl_check_image_read(call, gl_image_surface(&source->images[GL_PLANE_MAIN], GL_PLANE_MAIN),
                        GL_FRAMEBUFFER_BARRIER_BIT);
    gl_read_rules rules = {.clamp = clamps(call->ctx, source->images[GL_PLANE_MAIN].format),
                           .sum_luminance = true,
                           .apply_transfer = true};
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++)
        if (source->images[plane].format)
            gl_read_image(call, &pixels, &source->images[plane], box, rules);
}

static void read_pixels(gl_call *call, GLint x, GLint y, GLenum format, GLenum type, const gl_pixel_request *request) {
    gl_pixel_layout layout;
    gl_read_source source;
    if (!gl_validate_not_negative(call, "width", request->size.width) ||
        !gl_validate_not_negative(call, "height", request->size.height) ||
        !gl_parse_pixel_layout(call, format, type, &layout) || !gl_open_read_source(call, layout.kind, &source))
        return;
    gl_client_pixels pixels;
    if (gl_is_es(call->ctx) && !es_allows(&layout, source.images[GL_PLANE_MAIN].format))
        gl_reject(call, GL_INVALID_OPERATION, "the read buffer cannot be read as %s and %s", gl_enum_name(format),
                  gl_enum_name(type));
    else if (gl_locate_pixels(call, &layout, request, &pixels))
        read_from(call, &source, x, y, pixels);
    gl_close_read_source(&source);
}

void gl_api_ReadPixels(gl_call *call, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                       void *pixels) {
    read_pixels(call, x, y, format, type, &(gl_pixel_request){GL_PACKING, 2, {width, height, 1}, pixels});
}

void gl_api_ReadnPixels(gl_call *call, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                        GLsizei bufSize, void *data) {
    read_pixels(call, x, y, format, type, &(gl_pixel_request){GL_PACKING, 2, {width, height, 1}, data, true, bufSize});
}
