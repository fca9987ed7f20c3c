#include "gl/pixel/staging.h"

#include "gl/context.h"

#include <stdlib.h>

gl_value_kind gl_values_of(gl_pixel_kind kind, gl_plane plane) {
    if (plane == GL_PLANE_STENCIL)
        return GL_VALUES_STENCIL;
    if (kind == GL_PIXELS_COLOR_INDEX)
        return GL_VALUES_COLOR_INDEX;
    return kind == GL_PIXELS_COLOR ? GL_VALUES_COLOR : GL_VALUES_DEPTH;
}

bool gl_needs_staging(const gl_context *ctx, const gl_pixel_layout *layout, gl_plane plane,
                      gl_pixel_direction direction) {
    if (layout->kind == GL_PIXELS_INTEGER)
        return false;
    gl_value_kind values = gl_values_of(layout->kind, plane);
    if (values == GL_VALUES_STENCIL) {
        /* Indices are masked to fit, where the engine would clamp them. */
        const format_layout *stencil = &layout->layouts[plane];
        bool fits = direction == GL_PACKING ? stencil->bits[0] >= 8 : stencil->bits[0] == 8;
        if (stencil->encoding != FORMAT_UINT || !fits)
            return true;
    }
    return gl_transfer_changes(&ctx->pixel.transfer, values);
}

static format_layout layout_of(gl_value_kind values) {
    if (values == GL_VALUES_COLOR_INDEX || values == GL_VALUES_STENCIL)
        return format_array_layout(FORMAT_SINT, 32, 1);
    return format_array_layout(FORMAT_FLOAT, 32, values == GL_VALUES_DEPTH ? 1 : 4);
}

engine_pixels gl_staging_pixels(const gl_staging *staging) {
    format_layout layout = layout_of(staging->values);
    ptrdiff_t row_bytes = (ptrdiff_t)staging->width * layout.size_bytes;
    return (engine_pixels){
        .pointer = staging->data, .layout = layout, .row_bytes = row_bytes, .slice_bytes = row_bytes * staging->height};
}

static bool allocate(gl_call *call, gl_staging *staging) {
    staging->data = calloc(gl_staging_count(staging), layout_of(staging->values).size_bytes);
    return staging->data || gl_reject_memory(call);
}

void gl_staging_destroy(gl_staging *staging) {
    free(staging->data);
    staging->data = NULL;
}

/* Rows are counted through all the slices. */
static uint8_t *find_row(const gl_client_pixels *bitmap, size_t row) {
    ptrdiff_t y = (ptrdiff_t)(row % bitmap->height), slice = (ptrdiff_t)(row / bitmap->height);
    return bitmap->first + slice * bitmap->slice_bytes + y * bitmap->row_bytes;
}

static uint8_t mask_of_bit(const gl_client_pixels *bitmap, size_t bit) {
    return bitmap->lsb_first ? 1 << bit % 8 : 0x80 >> bit % 8;
}

static void unpack_bitmap(const gl_client_pixels *bitmap, gl_staging *to) {
    int32_t *index = to->data;
    for (size_t row = 0; row < (size_t)bitmap->height * bitmap->slices; row++) {
        const uint8_t *bytes = find_row(bitmap, row);
        for (size_t bit = bitmap->first_bit; bit < bitmap->first_bit + bitmap->width; bit++)
            *index++ = (bytes[bit / 8] & mask_of_bit(bitmap, bit)) != 0;
    }
}

static void pack_bitmap(const gl_client_pixels *bitmap, const gl_staging *from) {
    const int32_t *index = from->data;
    for (size_t row = 0; row < (size_t)bitmap->height * bitmap->slices; row++) {
        uint8_t *bytes = find_row(bitmap, row);
        for (size_t bit = bitmap->first_bit; bit < bitmap->first_bit + bitmap->width; bit++) {
            uint8_t mask = mask_of_bit(bitmap, bit);
            bytes[bit / 8] = *index++ & 1 ? bytes[bit / 8] | mask : bytes[bit / 8] & ~mask;
        }
    }
}

static bool holds_indices(const gl_staging *staging) {
    return staging->values == GL_VALUES_COLOR_INDEX || staging->values == GL_VALUES_STENCIL;
}

static bool unpack_values(const engine_pixels *from, gl_staging *to) {
    engine_pixels values = gl_staging_pixels(to);
    values.layout.encoding = holds_indices(to) ? from->layout.encoding : FORMAT_FLOAT;
    if (!engine_convert_pixels(&values, from, to->width, to->height, to->slices))
        return false;
    if (!holds_indices(to) || values.layout.encoding != FORMAT_FLOAT)
        return true;
    uint32_t *words = to->data;
    for (size_t i = 0; i < gl_staging_count(to); i++) {
        float index = util_bits_float(words[i]);
        words[i] = index > -0x1p62f && index < 0x1p62f ? (uint32_t)(int64_t)index : 0;
    }
    return true;
}

static bool look_up_colors(gl_call *call, gl_staging *staging) {
    gl_staging colors = {GL_VALUES_MAPPED_COLOR, staging->width, staging->height, staging->slices};
    bool allocated = allocate(call, &colors);
    if (allocated)
        gl_transfer_look_up_colors(&call->ctx->pixel.transfer, staging->data, colors.data, gl_staging_count(staging));
    gl_staging_destroy(staging);
    *staging = colors;
    return allocated;
}

bool gl_stage_client_pixels(gl_call *call, const gl_client_pixels *from, gl_plane plane, gl_staging *out) {
    *out = (gl_staging){gl_values_of(from->layout.kind, plane), from->width, from->height, from->slices};
    if (!allocate(call, out))
        return false;
    gl_client_pixels mapped = gl_map_pixels(call->ctx, from, GL_UNPACKING);
    engine_pixels pixels = gl_engine_pixels(&mapped, plane);
    bool unpacked = true;
    if (from->layout.type == GL_BITMAP)
        unpack_bitmap(&mapped, out);
    else
        unpacked = unpack_values(&pixels, out);
    gl_unmap_pixels(from);
    if (!unpacked) {
        gl_staging_destroy(out);
        return gl_reject_memory(call);
    }
    return out->values != GL_VALUES_COLOR_INDEX || look_up_colors(call, out);
}

bool gl_stage_surface(gl_call *call, gl_value_kind values, const engine_surface *from, engine_box box,
                      gl_staging *out) {
    *out = (gl_staging){values, box.width, box.height, box.slices};
    if (!allocate(call, out))
        return false;
    engine_pixels pixels = gl_staging_pixels(out);
    engine_read_image(call->ctx->queue, &pixels, from, box);
    return true;
}

static void mask_indices(gl_staging *staging, uint32_t bits) {
    uint32_t *indices = staging->data;
    for (size_t i = 0; i < gl_staging_count(staging); i++)
        indices[i] &= UINT32_MAX >> (32 - bits);
}

void gl_finish_staging(gl_context *ctx, gl_staging *staging) {
    gl_transfer_values(&ctx->pixel.transfer, staging->values, staging->data, gl_staging_count(staging));
    if (staging->values == GL_VALUES_STENCIL)
        mask_indices(staging, format_stencil_layout.bits[0]);
}

void gl_sum_luminance(gl_staging *staging, bool clamp) {
    float(*colors)[4] = staging->data;
    size_t count = gl_staging_count(staging);
    for (size_t i = 0; clamp && i < count; i++)
        for (int c = 0; c < 3; c++)
            colors[i][c] = UTIL_CLAMP(colors[i][c], 0.0f, 1.0f);
    for (size_t i = 0; i < count; i++)
        colors[i][0] = colors[i][0] + colors[i][1] + colors[i][2];
}

/* GL 4.6 table 18.1: an index keeps the bits that its type can hold. */
static void fit_indices(gl_staging *staging, const format_layout *to) {
    if (to->encoding != FORMAT_FLOAT) {
        mask_indices(staging, to->bits[0] - (to->encoding == FORMAT_SINT));
        return;
    }
    int32_t *indices = staging->data;
    for (size_t i = 0; i < gl_staging_count(staging); i++)
        indices[i] = (int32_t)util_float_bits((float)indices[i]);
}

static bool pack_values(engine_pixels *to, gl_staging *from) {
    engine_pixels values = gl_staging_pixels(from);
    if (holds_indices(from)) {
        fit_indices(from, &to->layout);
        values.layout.encoding = to->layout.encoding;
    }
    return engine_convert_pixels(to, &values, from->width, from->height, from->slices);
}

void gl_unstage_client_pixels(gl_call *call, const gl_client_pixels *to, gl_plane plane, gl_staging *from, bool clamp) {
    gl_client_pixels mapped = gl_map_pixels(call->ctx, to, GL_PACKING);
    engine_pixels pixels = gl_engine_pixels(&mapped, plane);
    pixels.clamp = clamp;
    if (to->layout.type == GL_BITMAP)
        pack_bitmap(&mapped, from);
    else if (!pack_values(&pixels, from))
        gl_reject_memory(call);
    gl_unmap_pixels(to);
}
