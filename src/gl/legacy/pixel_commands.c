/* gl/legacy/pixel_commands.c: glDrawPixels, glCopyPixels and glBitmap (GL 4.6 compatibility §18.1, §18.3, §14.8). */
#include "gl/context.h"
#include "gl/framebuffer/read.h"
#include "gl/legacy/legacy.h"
#include "gl/legacy/pixel_list.h"
#include "gl/legacy/pixel_rectangle.h"
#include "gl/pixel/staging.h"

#include <math.h>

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

static void draw_pixels(gl_call *call, const void *arguments, const void *pointer) {
    if (gl_is_integer_pixel_format(((const image_arguments *)arguments)->format)) {
        gl_reject(call, GL_INVALID_OPERATION, "integer pixels cannot be drawn");
        return;
    }
    gl_client_pixels pixels;
    if (!locate(call, arguments, pointer, &pixels) || !gl_prepare_pixel_rectangle(call) ||
        !validate_destination(call, pixels.layout.kind) || gl_intercept_pixels(call->ctx, GL_DRAW_PIXEL_TOKEN))
        return;
    gl_pixel_rectangle rectangle =
        zoomed_rectangle(call->ctx, pixels.layout.kind, (GLsizei)pixels.width, (GLsizei)pixels.height);
    if (!trim(call->ctx, &rectangle) || store_directly(call->ctx, &rectangle, pixels) ||
        !allocate_image(call, &rectangle, is_bytes(&pixels.layout.layouts[GL_PLANE_MAIN])))
        return;
    gl_crop_pixels(&pixels, rectangle.source);
    gl_write_image(call, &rectangle.image, gl_image_box(&rectangle.image), &pixels);
    gl_draw_pixel_rectangle(call, &rectangle);
    gl_image_release(&rectangle.image);
}

void gl_api_DrawPixels(gl_call *call, GLsizei width, GLsizei height, GLenum format, GLenum type, const void *pixels) {
    image_arguments image = {width, height, format, type};
    gl_issue_pixel_command(
        call, &(gl_pixel_command){draw_pixels, &image, sizeof image, format, type, request_of(&image, pixels)});
}

static bool parse_copied_kind(gl_call *call, GLenum type, gl_pixel_kind *kind) {
    static const gl_pixel_kind kinds[] = {GL_PIXELS_COLOR, GL_PIXELS_DEPTH, GL_PIXELS_STENCIL};
    if (type != GL_DEPTH_STENCIL && (type < GL_COLOR || type > GL_STENCIL))
        return gl_reject_enum(call, "kind of pixels to copy", type);
    *kind = type == GL_DEPTH_STENCIL ? GL_PIXELS_DEPTH_STENCIL : kinds[type - GL_COLOR];
    return true;
}

static util_rect within(util_rect outer, util_rect inner) {
    return (util_rect){outer.x0 + inner.x0, outer.y0 + inner.y0, outer.x0 + inner.x1, outer.y0 + inner.y1};
}

/* False if it takes a draw. */
static bool blit_directly(gl_context *ctx, gl_pixel_rectangle *rectangle, const gl_read_source *source) {
    util_rect place;
    if (gl_transfer_changes(&ctx->pixel.transfer, GL_VALUES_COLOR) ||
        !gl_pixel_rectangle_is_plain(ctx, rectangle, &place))
        return false;
    if (util_rect_is_empty(place))
        return true;
    engine_blit_desc blit = {.to = ctx->engine.framebuffer.color[0],
                             .from = gl_image_raw_surface(&source->images[GL_PLANE_MAIN], GL_PLANE_MAIN),
                             .to_rect = place,
                             .from_rect = within(source->rect, rectangle->source),
                             .scissor = place};
    if (blit.to.image == blit.from.image && !util_rect_is_empty(util_rect_intersect(place, blit.from_rect)))
        return false;
    if (rectangle->zoom[1] < 0)
        blit.to_rect = (util_rect){place.x0, place.y1, place.x1, place.y0};
    engine_blit(ctx->queue, &blit);
    return true;
}

static void copy_pixels(gl_call *call, gl_read_source *source, gl_pixel_kind kind) {
    engine_box from = gl_read_source_box(source);
    gl_pixel_rectangle rectangle = zoomed_rectangle(call->ctx, kind, (GLsizei)from.width, (GLsizei)from.height);
    rectangle.origin[0] += rectangle.zoom[0] * source->skipped_x;
    rectangle.origin[1] += rectangle.zoom[1] * source->skipped_y;
    const format_info *format = source->images[GL_PLANE_MAIN].format;
    if (!trim(call->ctx, &rectangle) || blit_directly(call->ctx, &rectangle, source) ||
        !allocate_image(call, &rectangle, format && is_bytes(&format->layout)))
        return;
    source->rect = within(source->rect, rectangle.source);
    gl_copy_read_source(call, &rectangle.image, gl_image_box(&rectangle.image), source);
    gl_draw_pixel_rectangle(call, &rectangle);
    gl_image_release(&rectangle.image);
}

void gl_api_CopyPixels(gl_call *call, GLint x, GLint y, GLsizei width, GLsizei height, GLenum type) {
    gl_pixel_kind kind = GL_PIXELS_COLOR;
    gl_read_source source;
    if (!validate_size(call, width, height) || !parse_copied_kind(call, type, &kind) ||
        !gl_prepare_pixel_rectangle(call) || !validate_destination(call, kind) ||
        !gl_open_read_source(call, kind, &source))
        return;
    if (!gl_intercept_pixels(call->ctx, GL_COPY_PIXEL_TOKEN) && gl_select_read_rect(call, &source, x, y, width, height))
        copy_pixels(call, &source, kind);
    gl_close_read_source(&source);
}

typedef struct {
    image_arguments image;
    float origin[2], move[2];
} bitmap_arguments;

static void draw_bits(gl_call *call, const bitmap_arguments *bitmap, gl_client_pixels pixels) {
    gl_context *ctx = call->ctx;
    gl_pixel_rectangle rectangle = {GL_RECTANGLE_BITMAP, .zoom = {1, 1},
                                    .source = {0, 0, (int32_t)pixels.width, (int32_t)pixels.height}};
    /* Whole positions come out of the transformations a rounding error short. */
    for (int axis = 0; axis < 2; axis++)
        rectangle.origin[axis] = floor(ctx->legacy.raster.window[axis] - bitmap->origin[axis] + 0x1p-10);
    if (!trim(ctx, &rectangle) || !allocate_image(call, &rectangle, false))
        return;
    gl_crop_pixels(&pixels, rectangle.source);
    gl_staging bits;
    if (gl_stage_client_pixels(call, &pixels, GL_PLANE_STENCIL, &bits)) {
        engine_surface surface = gl_image_surface(&rectangle.image, GL_PLANE_STENCIL);
        engine_pixels from = gl_staging_pixels(&bits);
        engine_write_image(ctx->queue, &surface, gl_image_box(&rectangle.image), &from);
        gl_staging_destroy(&bits);
        gl_draw_pixel_rectangle(call, &rectangle);
    }
    gl_image_release(&rectangle.image);
}

static void draw_bitmap(gl_call *call, const void *arguments, const void *pointer) {
    const bitmap_arguments *bitmap = arguments;
    gl_raster_position *raster = &call->ctx->legacy.raster;
    gl_client_pixels pixels;
    if (!locate(call, &bitmap->image, pointer, &pixels) || !gl_prepare_pixel_rectangle(call) || !raster->valid)
        return;
    if (!gl_intercept_pixels(call->ctx, GL_BITMAP_TOKEN))
        draw_bits(call, bitmap, pixels);
    raster->window += (gl_vec4){bitmap->move[0], bitmap->move[1]};
}

void gl_api_Bitmap(gl_call *call, GLsizei width, GLsizei height, GLfloat xorig, GLfloat yorig, GLfloat xmove,
                   GLfloat ymove, const GLubyte *bitmap) {
    bitmap_arguments arguments = {{width, height, GL_STENCIL_INDEX, GL_BITMAP}, {xorig, yorig}, {xmove, ymove}};
    gl_issue_pixel_command(call, &(gl_pixel_command){draw_bitmap, &arguments, sizeof arguments, GL_STENCIL_INDEX,
                                                     GL_BITMAP, request_of(&arguments.image, bitmap)});
}
