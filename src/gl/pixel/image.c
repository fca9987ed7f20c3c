#include "gl/pixel/image.h"

#include "gl/context.h"
#include "gl/pixel/staging.h"
#include "util/pages.h"

#include <stdlib.h>

enum { STAGED_PIXELS = 8192 };
static const uint64_t MAX_LEVEL_BYTES = UINT64_C(1) << 40; /* the largest volume of the largest texels */

/* No format if the image has no such plane. */
static format_layout plane_layout(const format_info *format, gl_plane plane) {
    if (plane == GL_PLANE_STENCIL)
        return format_has_stencil(format) ? format_stencil_layout : (format_layout){0};
    return format->layout;
}

static uint64_t level_bytes(const gl_image *image) {
    format_layout layout =
        plane_layout(image->format, image->format->layout.size_bytes ? GL_PLANE_MAIN : GL_PLANE_STENCIL);
    return engine_box_bytes(gl_image_box(image), &layout) * UTIL_MAX(image->samples, 1);
}

bool gl_image_fits_memory(const gl_image *image) {
    return level_bytes(image) <= MAX_LEVEL_BYTES;
}

bool gl_image_can_be_filled(const gl_image *image) {
    return gl_image_fits_memory(image) && util_pages_can_commit(4 * level_bytes(image));
}

bool gl_image_allocate(gl_image *image, gl_chain_shape chain) {
    image->level = image->first_slice = 0;
    if (gl_image_is_empty(image))
        return true;
    if (!gl_image_fits_memory(image))
        return false;
    engine_image_desc desc = {.width = image->width,
                              .height = image->height,
                              .slices = chain.slices,
                              .is_volume = chain.is_volume,
                              .levels = chain.levels,
                              .samples = UTIL_MAX(image->samples, 1)};
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++) {
        desc.layout = plane_layout(image->format, plane);
        if (!desc.layout.size_bytes)
            continue;
        image->planes[plane] = engine_image_create(&desc);
        if (!image->planes[plane]) {
            gl_image_release(image);
            return false;
        }
    }
    return true;
}

void gl_image_retain(const gl_image *image) {
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++)
        if (image->planes[plane])
            engine_image_ref(image->planes[plane]);
}

void gl_image_release(gl_image *image) {
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++)
        engine_image_unref(image->planes[plane]);
    *image = (gl_image){0};
}

uint32_t gl_round_samples(uint32_t samples) {
    return samples <= 2 ? (samples ? 2 : 0) : 2u << util_log2(samples - 1);
}

bool gl_validate_samples(gl_call *call, uint32_t samples) {
    return samples <= GL_LIMIT_SAMPLES ||
           gl_reject(call, GL_INVALID_OPERATION, "%u samples are more than the most, %d", samples, GL_LIMIT_SAMPLES);
}

engine_surface gl_image_surface(const gl_image *image, gl_plane plane) {
    if (!image->planes[plane])
        return (engine_surface){0};
    return (engine_surface){.image = image->planes[plane],
                            .layout = plane_layout(image->format, plane),
                            .level = image->level,
                            .first_slice = image->first_slice};
}

engine_surface gl_image_raw_surface(const gl_image *image, gl_plane plane) {
    engine_surface surface = gl_image_surface(image, plane);
    surface.layout = format_without_srgb(&surface.layout);
    return surface;
}

engine_surface gl_image_drawn_surface(const gl_context *ctx, const gl_image *image, gl_plane plane) {
    return ctx->color.framebuffer_srgb ? gl_image_surface(image, plane) : gl_image_raw_surface(image, plane);
}

static bool moves_plane(const gl_image *image, const gl_client_pixels *pixels, gl_plane plane) {
    return pixels->width && image->planes[plane] && gl_pixels_have_plane(pixels->layout.kind, plane);
}

/* Staged pixels are floats, so they go a few rows at a time, which stay in the cache. */
typedef struct {
    engine_box box;
    gl_client_pixels pixels;
} staged_rows;

static staged_rows rows_to_stage(const engine_surface *surface, engine_box box, const gl_client_pixels *pixels,
                                 uint32_t first_row) {
    uint64_t count = util_div_up(STAGED_PIXELS, (uint64_t)UTIL_MAX(box.width, 1) * UTIL_MAX(box.slices, 1));
    count = util_div_up(count, format_block_of(&surface->layout).height) * format_block_of(&surface->layout).height;
    staged_rows rows = {box, *pixels};
    rows.box.y += first_row;
    rows.box.height = (uint32_t)UTIL_MIN(count, box.height - first_row);
    gl_crop_pixels(&rows.pixels, (util_rect){0, (int32_t)first_row, INT32_MAX, (int32_t)(first_row + rows.box.height)});
    return rows;
}

static bool write_staged(gl_call *call, const engine_surface *surface, engine_box box, const gl_client_pixels *from,
                         gl_plane plane, bool clamp) {
    for (uint32_t row = 0; row < box.height;) {
        staged_rows rows = rows_to_stage(surface, box, from, row);
        gl_staging staging;
        if (!gl_stage_client_pixels(call, &rows.pixels, plane, &staging))
            return false;
        gl_finish_staging(call->ctx, &staging);
        engine_pixels pixels = gl_staging_pixels(&staging);
        pixels.clamp = clamp;
        engine_write_image(call->ctx->queue, surface, rows.box, &pixels);
        gl_staging_destroy(&staging);
        row += rows.box.height;
    }
    return true;
}

void gl_write_image(gl_call *call, const gl_image *image, engine_box box, const gl_client_pixels *from) {
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++) {
        if (!moves_plane(image, from, plane))
            continue;
        engine_surface surface = gl_image_raw_surface(image, plane);
        engine_pixels pixels = gl_engine_pixels(from, plane);
        pixels.clamp = surface.layout.encoding == FORMAT_FLOAT && format_has_depth(image->format);
        if (!gl_needs_staging(call->ctx, &from->layout, plane, GL_UNPACKING))
            engine_write_image(call->ctx->queue, &surface, box, &pixels);
        else if (!write_staged(call, &surface, box, from, plane, pixels.clamp))
            return;
    }
}

static bool zero_blocks(gl_context *ctx, const gl_image *image) {
    engine_surface blocks = gl_image_surface(image, GL_PLANE_MAIN);
    engine_pixels one_row = {.pointer = calloc(image->width, blocks.layout.size_bytes), .layout = blocks.layout};
    if (!one_row.pointer)
        return false;
    engine_write_image(ctx->queue, &blocks, gl_image_box(image), &one_row);
    free(one_row.pointer);
    return true;
}

bool gl_zero_image(gl_context *ctx, const gl_image *image) {
    if (image->planes[GL_PLANE_MAIN] && format_is_compressed(image->format))
        return zero_blocks(ctx, image);
    const engine_clear_value zeros = {.channel_mask = 0xf, .bit_mask = UINT32_MAX, .unconditional = true};
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++) {
        engine_surface surface = gl_image_raw_surface(image, plane);
        if (surface.image)
            engine_clear(ctx->queue, &surface, gl_image_box(image), &zeros);
    }
    return true;
}

/* GL 4.6 compatibility table 8.25: luminance and intensity come back as red alone. */
static void read_luminance_as_red(const format_info *format, format_layout *layout) {
    if (format->base != GL_LUMINANCE && format->base != GL_LUMINANCE_ALPHA && format->base != GL_INTENSITY)
        return;
    layout->swizzle[1] = layout->swizzle[2] = FORMAT_ZERO;
    if (format->base == GL_INTENSITY)
        layout->swizzle[3] = FORMAT_ONE;
}

static bool has_luminance(const gl_pixel_layout *layout) {
    const uint8_t *swizzle = layout->layouts[GL_PLANE_MAIN].swizzle;
    return swizzle[0] == FORMAT_X && swizzle[1] == FORMAT_X;
}

static void read_staged(gl_call *call, const gl_client_pixels *to, gl_plane plane, const engine_surface *surface,
                        engine_box box, gl_read_rules rules) {
    bool is_in_range =
        surface->layout.encoding == FORMAT_UNORM && !gl_transfer_changes(&call->ctx->pixel.transfer, GL_VALUES_COLOR);
    for (uint32_t row = 0; row < box.height;) {
        staged_rows rows = rows_to_stage(surface, box, to, row);
        gl_staging staging;
        if (!gl_stage_surface(call, gl_values_of(to->layout.kind, plane), surface, rows.box, &staging))
            return;
        if (rules.apply_transfer)
            gl_transfer_values(&call->ctx->pixel.transfer, staging.values, staging.data, gl_staging_count(&staging));
        if (rules.sum_luminance)
            gl_sum_luminance(&staging, rules.clamp && !is_in_range);
        gl_unstage_client_pixels(call, &rows.pixels, plane, &staging, rules.clamp);
        gl_staging_destroy(&staging);
        row += rows.box.height;
    }
}

void gl_read_image(gl_call *call, const gl_client_pixels *to, const gl_image *image, engine_box box,
                   gl_read_rules rules) {
    rules.sum_luminance &= to->layout.kind == GL_PIXELS_COLOR && has_luminance(&to->layout);
    rules.clamp &= to->layout.kind == GL_PIXELS_COLOR;
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++) {
        if (!moves_plane(image, to, plane))
            continue;
        engine_surface surface = gl_image_raw_surface(image, plane);
        read_luminance_as_red(image->format, &surface.layout);
        if (rules.sum_luminance || gl_needs_staging(call->ctx, &to->layout, plane, GL_PACKING)) {
            read_staged(call, to, plane, &surface, box, rules);
            continue;
        }
        engine_pixels pixels = gl_engine_pixels(to, plane);
        pixels.clamp = rules.clamp && surface.layout.encoding != FORMAT_UNORM;
        engine_read_image(call->ctx->queue, &pixels, &surface, box);
    }
}

void gl_copy_image(gl_context *ctx, const gl_image *to, engine_box to_box, const gl_image *from, engine_box from_box) {
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++) {
        engine_surface to_surface = gl_image_surface(to, plane);
        engine_surface from_surface = gl_image_surface(from, plane);
        if (to_surface.image && from_surface.image)
            engine_copy_image(ctx->queue, &to_surface, to_box, &from_surface, from_box);
    }
}

bool gl_resolve_image(gl_call *call, const gl_image *image, util_rect rect, gl_image *out) {
    util_rect whole = {0, 0, rect.x1 - rect.x0, rect.y1 - rect.y0};
    *out = (gl_image){image->format, image->internal_format, whole.x1, whole.y1, 1};
    if (!gl_image_allocate(out, (gl_chain_shape){.levels = 1, .slices = 1}))
        return gl_reject_memory(call);
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++) {
        engine_blit_desc blit = {.to = gl_image_drawn_surface(call->ctx, out, plane),
                                 .from = gl_image_drawn_surface(call->ctx, image, plane),
                                 .to_rect = whole,
                                 .from_rect = rect,
                                 .scissor = whole,
                                 .first_sample_only = gl_pixel_kind_of(image->format) != GL_PIXELS_COLOR,
                                 .unconditional = true};
        if (blit.from.image)
            engine_blit(call->ctx->queue, &blit);
    }
    return true;
}
