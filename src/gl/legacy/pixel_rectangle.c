#include "gl/legacy/pixel_rectangle.h"

#include "gl/context.h"
#include "gl/legacy/shaders.h"

#include <math.h>

/* The fragments whose centres lie in the pixels from `first` up to `end`, along one axis. */
static void find_covered(const gl_context *ctx, const gl_pixel_rectangle *rectangle, int axis, double out[2]) {
    const util_rect *source = &rectangle->source;
    double first = rectangle->origin[axis] + rectangle->zoom[axis] * (axis ? source->y0 : source->x0);
    double end = rectangle->origin[axis] + rectangle->zoom[axis] * (axis ? source->y1 : source->x1);
    out[0] = fmax(ceil(fmin(first, end) - 0.5), 0);
    out[1] = fmin(ceil(fmax(first, end) - 0.5), axis ? ctx->engine.framebuffer.height : ctx->engine.framebuffer.width);
}

/* A centre on the boundary between two pixels belongs to the one on its right, or above it. */
static double pixel_coordinate(const gl_pixel_rectangle *rectangle, int axis, double window) {
    return (window + 0x1p-8 - rectangle->origin[axis]) / rectangle->zoom[axis];
}

static bool trim_axis(const gl_context *ctx, const gl_pixel_rectangle *rectangle, int axis, int32_t *first,
                      int32_t *end) {
    double covered[2];
    find_covered(ctx, rectangle, axis, covered);
    if (!isfinite(rectangle->origin[axis] + rectangle->zoom[axis]) || covered[0] >= covered[1])
        return false;
    double a = pixel_coordinate(rectangle, axis, covered[0]), b = pixel_coordinate(rectangle, axis, covered[1]);
    *first = (int32_t)fmin(fmax(floor(fmin(a, b)) - 1, *first), *end);
    *end = (int32_t)fmax(fmin(ceil(fmax(a, b)) + 1, *end), *first);
    return *first < *end;
}

bool gl_trim_pixel_rectangle(const gl_context *ctx, gl_pixel_rectangle *rectangle) {
    util_rect *source = &rectangle->source;
    return trim_axis(ctx, rectangle, 0, &source->x0, &source->x1) &&
           trim_axis(ctx, rectangle, 1, &source->y0, &source->y1);
}

static bool shader_passes_color_on(const gl_context *ctx) {
    const ir_usage *usage = &ctx->engine.stages[IR_STAGE_FRAGMENT].shader->usage;
    bool is_fixed_function = !gl_stage_program(ctx, IR_STAGE_FRAGMENT) && !ctx->legacy.fragment_assembly;
    bool reads_only_color = ir_slot_set_rank(&usage->inputs, IR_SLOT_COUNT) == 4 && !usage->textures;
    return is_fixed_function && reads_only_color && !usage->discards;
}

static bool colors_are_simply_stored(const engine_state *engine) {
    const engine_framebuffer *framebuffer = &engine->framebuffer;
    for (uint32_t i = 1; i < IR_MAX_DRAW_BUFFERS; i++)
        if (framebuffer->color[i].image)
            return false;
    const kernel_blend *blend = &engine->raster.blend[0];
    const kernel_depth_stencil *tests = &engine->raster.depth_stencil;
    return framebuffer->color[0].image && framebuffer->color[0].layout.encoding == FORMAT_UNORM &&
           framebuffer->samples == 1 && !engine->rasterizer_discard && !tests->depth_test && !tests->stencil_test &&
           !blend->blend && !blend->logic && blend->write_mask == 0xf;
}

static bool queries_are_watching(const gl_query_state *queries) {
    for (uint32_t slot = 0; slot < GL_QUERY_SLOT_COUNT; slot++)
        if (queries->active[slot][0])
            return true;
    return queries->condition;
}

bool gl_pixel_rectangle_is_plain(const gl_context *ctx, gl_pixel_rectangle *rectangle, util_rect *place) {
    if (rectangle->kind != GL_RECTANGLE_COLOR || rectangle->zoom[0] != 1 || fabs(rectangle->zoom[1]) != 1 ||
        !shader_passes_color_on(ctx) || !colors_are_simply_stored(&ctx->engine) || queries_are_watching(&ctx->query))
        return false;
    double x[2], y[2];
    find_covered(ctx, rectangle, 0, x);
    find_covered(ctx, rectangle, 1, y);
    util_rect covered = {(int32_t)x[0], (int32_t)y[0], (int32_t)x[1], (int32_t)y[1]};
    *place = util_rect_intersect(covered, ctx->engine.raster.viewports[0].scissor);
    if (util_rect_is_empty(*place))
        return true;
    double left = ceil(rectangle->origin[0] - 0.5), start = ceil(rectangle->origin[1] - 0.5);
    int32_t x0 = (int32_t)(place->x0 - left);
    int32_t y0 = (int32_t)(rectangle->zoom[1] > 0 ? place->y0 - start : start - place->y1);
    rectangle->source = (util_rect){x0, y0, x0 + (place->x1 - place->x0), y0 + (place->y1 - place->y0)};
    return true;
}

static void place_corners(const gl_context *ctx, const gl_pixel_rectangle *rectangle, gl_pixel_corner corners[4]) {
    double window[2][2];
    float pixel[2][2];
    for (int axis = 0; axis < 2; axis++) {
        double skipped = axis ? rectangle->source.y0 : rectangle->source.x0;
        find_covered(ctx, rectangle, axis, window[axis]);
        for (int end = 0; end < 2; end++)
            pixel[axis][end] = (float)(pixel_coordinate(rectangle, axis, window[axis][end]) - skipped);
    }
    const gl_raster_position *raster = &ctx->legacy.raster;
    gl_pixel_quad quad = {
        .window = {(int32_t)window[0][0], (int32_t)window[1][0], (int32_t)window[0][1], (int32_t)window[1][1]},
        .pixels = {pixel[0][0], pixel[1][0], pixel[0][1], pixel[1][1]},
        .color = raster->color,
        .depth = raster->window[2],
        .distance = raster->distance,
    };
    gl_place_pixel_quad(&ctx->engine.framebuffer, &quad, corners);
}

void gl_draw_pixel_rectangle(gl_call *call, const gl_pixel_rectangle *rectangle) {
    gl_pixel_corner corners[4];
    place_corners(call->ctx, rectangle, corners);
    gl_pixel_quads quads = {rectangle->kind, corners, 1, &call->ctx->legacy.raster};
    bool is_stencil = rectangle->kind >= GL_RECTANGLE_STENCIL;
    quads.textures[0] = gl_pixel_texture(&rectangle->image, is_stencil ? GL_PLANE_STENCIL : GL_PLANE_MAIN);
    if (rectangle->kind == GL_RECTANGLE_DEPTH_STENCIL)
        quads.textures[1] = gl_pixel_texture(&rectangle->image, GL_PLANE_MAIN);
    gl_draw_pixel_quads(call, &quads);
}
