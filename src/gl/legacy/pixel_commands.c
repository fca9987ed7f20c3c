/* gl/legacy/pixel_commands.c: glDrawPixels and glCopyPixels (GL 4.6 compatibility §18.1, §18.3). */
#include "gl/context.h"
#include "gl/framebuffer/read.h"
#include "gl/legacy/legacy.h"
#include "gl/legacy/pixel_list.h"
#include "gl/legacy/pixel_rectangle.h"
#include "gl/pixel/staging.h"

#include <stdlib.h>

static bool validate_size(gl_call *call, GLsizei width, GLsizei height) {
    return gl_validate_not_negative(call, "width", width) && gl_validate_not_negative(call, "height", height);
}

static bool validate_destination(gl_call *call, gl_pixel_kind kind) {
    const engine_framebuffer *framebuffer = &call->ctx->engine.framebuffer;
    if (gl_pixels_have_plane(kind, GL_PLANE_STENCIL) && !framebuffer->stencil.image)
        return gl_reject(call, GL_INVALID_OPERATION, "the framebuffer has no stencil buffer");
    if ((kind == GL_PIXELS_DEPTH || kind == GL_PIXELS_DEPTH_STENCIL) && !framebuffer->depth.image)
        return gl_reject(call, GL_INVALID_OPERATION, "the framebuffer has no depth buffer");
    return true;
}

static gl_pixel_rectangle zoomed_rectangle(const gl_context *ctx, gl_pixel_kind kind, GLsizei width, GLsizei height) {
    static const gl_rectangle_kind kinds[] = {[GL_PIXELS_COLOR] = GL_RECTANGLE_COLOR,
                                              [GL_PIXELS_COLOR_INDEX] = GL_RECTANGLE_COLOR,
                                              [GL_PIXELS_DEPTH] = GL_RECTANGLE_DEPTH,
                                              [GL_PIXELS_STENCIL] = GL_RECTANGLE_STENCIL,
                                              [GL_PIXELS_DEPTH_STENCIL] = GL_RECTANGLE_DEPTH_STENCIL};
    const float *zoom = ctx->pixel.transfer.mode.zoom;
    gl_vec4 position = ctx->legacy.raster.window;
    return (gl_pixel_rectangle){kinds[kind], {position[0], position[1]}, {zoom[0], zoom[1]}, {0, 0, width, height}};
}

/* A format that loses nothing on the way to any buffer. `has_bytes` says that colours are 8-bit fractions. */
static GLenum holding_format(const gl_context *ctx, gl_rectangle_kind kind, bool has_bytes) {
    switch (kind) {
    case GL_RECTANGLE_COLOR:
        return has_bytes && !gl_transfer_changes(&ctx->pixel.transfer, GL_VALUES_COLOR) ? GL_RGBA8 : GL_RGBA32F;
    case GL_RECTANGLE_DEPTH:
        return GL_DEPTH_COMPONENT32F;
    case GL_RECTANGLE_DEPTH_STENCIL:
        return GL_DEPTH32F_STENCIL8;
    default:
        return GL_STENCIL_INDEX8;
    }
}

static bool trim(const gl_context *ctx, gl_pixel_rectangle *rectangle) {
    return ctx->legacy.raster.valid && gl_trim_pixel_rectangle(ctx, rectangle);
}

static bool allocate_image(gl_call *call, gl_pixel_rectangle *rectangle, bool has_bytes) {
    GLenum format = holding_format(call->ctx, rectangle->kind, has_bytes);
    util_rect source = rectangle->source;
    rectangle->image = (gl_image){format_find(format), format, source.x1 - source.x0, source.y1 - source.y0, 1};
    bool fits = rectangle->image.width <= GL_LIMIT_TEXTURE_SIZE && rectangle->image.height <= GL_LIMIT_TEXTURE_SIZE;
    return (fits && gl_image_allocate(&rectangle->image, (gl_chain_shape){.levels = 1, .slices = 1})) ||
           gl_reject_memory(call);
}

static bool is_bytes(const format_layout *layout) {
    bool is_unsigned = layout->encoding == FORMAT_UNORM || layout->encoding == FORMAT_SRGB;
    return is_unsigned && layout->bits[0] == 8;
}

typedef struct {
    GLsizei width, height;
    GLenum format, type;
} image_arguments;

static gl_pixel_request request_of(const image_arguments *image, const void *pointer) {
    return (gl_pixel_request){GL_UNPACKING, 2, {image->width, image->height, 1}, pointer};
}

static bool locate(gl_call *call, const image_arguments *image, const void *pointer, gl_client_pixels *out) {
    gl_pixel_layout layout;
    gl_pixel_request request = request_of(image, pointer);
    return validate_size(call, image->width, image->height) &&
           gl_parse_pixel_layout(call, image->format, image->type, &layout) &&
           gl_locate_pixels(call, &layout, &request, out);
}

/* False if it takes a draw. */
static bool store_directly(gl_context *ctx, gl_pixel_rectangle *rectangle, gl_client_pixels pixels) {
    util_rect place;
    if (gl_needs_staging(ctx, &pixels.layout, GL_PLANE_MAIN, GL_UNPACKING) ||
        !gl_pixel_rectangle_is_plain(ctx, rectangle, &place))
        return false;
    if (util_rect_is_empty(place))
        return true;
    gl_crop_pixels(&pixels, rectangle->source);
    if (rectangle->zoom[1] < 0)
        gl_flip_pixels(&pixels);
    engine_pixels from = gl_engine_pixels(&pixels, GL_PLANE_MAIN);
    engine_box box = {place.x0, place.y0, 0, pixels.width, pixels.height, 1};
    engine_write_image(ctx->queue, &ctx->engine.framebuffer.color[0], box, &from);
    return true;
}

static void draw_client_pixels(gl_call *call, gl_pixel_rectangle rectangle, gl_client_pixels pixels) {
    if (!trim(call->ctx, &rectangle) || store_directly(call->ctx, &rectangle, pixels) ||
        !allocate_image(call, &rectangle, is_bytes(&pixels.layout.layouts[GL_PLANE_MAIN])))
        return;
    gl_crop_pixels(&pixels, rectangle.source);
    gl_write_image(call, &rectangle.image, gl_image_box(&rectangle.image), &pixels);
    gl_draw_pixel_rectangle(call, &rectangle);
    gl_image_release(&rectangle.image);
}

static void draw_pixels(gl_call *call, const void *arguments, const void *pointer) {
    if (gl_is_integer_pixel_format(((const image_arguments *)arguments)->format)) {
        gl_reject(call, GL_INVALID_OPERATION, "integer pixels cannot be drawn");
        return;
    }
    gl_client_pixels pixels;
    if (!locate(call, arguments, pointer, &pixels) || !gl_prepare_pixel_rectangle(call) ||
        !validate_destination(call, pixels.layout.kind) || gl_intercept_pixels(call->ctx, GL_DRAW_PIXEL_TOKEN))
        return;
    draw_client_pixels(
        call, zoomed_rectangle(call->ctx, pixels.layout.kind, (GLsizei)pixels.width, (GLsizei)pixels.height), pixels);
}

void gl_api_DrawPixels(gl_call *call, GLsizei width, GLsizei height, GLenum format, GLenum type, const void *pixels) {
    image_arguments image = {width, height, format, type};
    gl_issue_pixel_command(
        call, &(gl_pixel_command){draw_pixels, &image, sizeof image, format, type, request_of(&image, pixels)});
}

static bool becomes_color(GLenum type) {
    return type == GL_DEPTH_STENCIL_TO_RGBA_NV || type == GL_DEPTH_STENCIL_TO_BGRA_NV;
}

static bool parse_copied_kind(gl_call *call, GLenum type, gl_pixel_kind *kind) {
    static const gl_pixel_kind kinds[] = {GL_PIXELS_COLOR, GL_PIXELS_DEPTH, GL_PIXELS_STENCIL};
    bool has_both = type == GL_DEPTH_STENCIL || becomes_color(type);
    if (!has_both && (type < GL_COLOR || type > GL_STENCIL))
        return gl_reject_enum(call, "kind of pixels to copy", type);
    *kind = has_both ? GL_PIXELS_DEPTH_STENCIL : kinds[type - GL_COLOR];
    return true;
}

static util_rect within(util_rect outer, util_rect inner) {
    return (util_rect){outer.x0 + inner.x0, outer.y0 + inner.y0, outer.x0 + inner.x1, outer.y0 + inner.y1};
}

static void blit_to(gl_context *ctx, util_rect place, bool flips, const gl_image *from, util_rect from_rect) {
    engine_blit_desc blit = {.to = ctx->engine.framebuffer.color[0],
                             .from = gl_image_raw_surface(from, GL_PLANE_MAIN),
                             .to_rect = flips ? (util_rect){place.x0, place.y1, place.x1, place.y0} : place,
                             .from_rect = from_rect,
                             .scissor = place};
    engine_blit(ctx->queue, &blit);
}

/* A blit may overlap its source only if it just moves it. */
static bool can_blit(const gl_context *ctx, const gl_read_source *source, util_rect place, bool flips) {
    engine_surface from = gl_image_raw_surface(&source->images[GL_PLANE_MAIN], GL_PLANE_MAIN);
    const engine_surface *to = &ctx->engine.framebuffer.color[0];
    bool overlaps = from.image == to->image && !util_rect_is_empty(util_rect_intersect(place, source->rect));
    return !overlaps || (!flips && format_equal(&from.layout, &to->layout));
}

static gl_pixel_rectangle copied_rectangle(const gl_context *ctx, const gl_read_source *source, gl_pixel_kind kind) {
    engine_box from = gl_read_source_box(source);
    gl_pixel_rectangle rectangle = zoomed_rectangle(ctx, kind, (GLsizei)from.width, (GLsizei)from.height);
    rectangle.origin[0] += rectangle.zoom[0] * source->skipped_x;
    rectangle.origin[1] += rectangle.zoom[1] * source->skipped_y;
    return rectangle;
}

static void copy_pixels(gl_call *call, gl_read_source *source, gl_pixel_kind kind) {
    gl_context *ctx = call->ctx;
    gl_pixel_rectangle rectangle = copied_rectangle(ctx, source, kind);
    util_rect place;
    if (!trim(ctx, &rectangle))
        return;
    bool is_plain = gl_pixel_rectangle_is_plain(ctx, &rectangle, &place), flips = rectangle.zoom[1] < 0;
    if (is_plain && util_rect_is_empty(place))
        return;
    source->rect = within(source->rect, rectangle.source);
    const gl_image *image = &source->images[GL_PLANE_MAIN];
    if (is_plain && !gl_transfer_changes(&ctx->pixel.transfer, GL_VALUES_COLOR) &&
        can_blit(ctx, source, place, flips)) {
        blit_to(ctx, place, flips, image, source->rect);
        return;
    }
    if (!allocate_image(call, &rectangle, image->format && is_bytes(&image->format->layout)))
        return;
    engine_box whole = gl_image_box(&rectangle.image);
    gl_copy_read_source(call, &rectangle.image, whole, source);
    if (is_plain)
        blit_to(ctx, place, flips, &rectangle.image, (util_rect){0, 0, (int32_t)whole.width, (int32_t)whole.height});
    else
        gl_draw_pixel_rectangle(call, &rectangle);
    gl_image_release(&rectangle.image);
}

/* NV_copy_depth_to_color: the 24 bits of depth, highest first, and then the stencil index are the four components. */
static void copy_depth_to_color(gl_call *call, const gl_read_source *source, GLenum format) {
    gl_context *ctx = call->ctx;
    engine_box box = gl_read_source_box(source);
    gl_pixel_rectangle rectangle = copied_rectangle(ctx, source, GL_PIXELS_COLOR);
    ptrdiff_t row_bytes = (ptrdiff_t)(box.width * sizeof(uint32_t));
    gl_client_pixels words = {.width = box.width, .height = box.height, .slices = 1, .row_bytes = row_bytes};
    if (!(words.first = calloc(box.height, row_bytes))) {
        gl_reject_memory(call);
        return;
    }
    gl_parse_pixel_layout(call, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, &words.layout);
    for (gl_plane plane = 0; plane < GL_PLANE_COUNT; plane++)
        gl_read_image(call, &words, &source->images[plane], box, (gl_read_rules){.apply_transfer = true});
    gl_parse_pixel_layout(call, format, GL_UNSIGNED_INT_8_8_8_8, &words.layout);
    draw_client_pixels(call, rectangle, words);
    free(words.first);
}

void gl_api_CopyPixels(gl_call *call, GLint x, GLint y, GLsizei width, GLsizei height, GLenum type) {
    gl_pixel_kind kind = GL_PIXELS_COLOR;
    gl_read_source source;
    if (!validate_size(call, width, height) || !parse_copied_kind(call, type, &kind) ||
        !gl_prepare_pixel_rectangle(call) || (!becomes_color(type) && !validate_destination(call, kind)) ||
        !gl_open_read_source(call, kind, &source))
        return;
    bool has_pixels =
        !gl_intercept_pixels(call->ctx, GL_COPY_PIXEL_TOKEN) && gl_select_read_rect(call, &source, x, y, width, height);
    if (has_pixels && becomes_color(type))
        copy_depth_to_color(call, &source, type == GL_DEPTH_STENCIL_TO_RGBA_NV ? GL_RGBA : GL_BGRA);
    else if (has_pixels)
        copy_pixels(call, &source, kind);
    gl_close_read_source(&source);
}

/* Colour tables, convolution, histograms and their queries all come here, as GL asks where that subset is absent. */
void gl_api_Imaging(gl_call *call) {
    gl_reject(call, GL_INVALID_OPERATION, "it belongs to the optional imaging subset, and there is no GL_ARB_imaging");
}
