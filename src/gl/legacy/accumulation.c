#include "gl/legacy/accumulation.h"

#include "gl/context.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/legacy/pixel_quads.h"

static engine_box box_of(util_rect rect) {
    return (engine_box){rect.x0, rect.y0, 0, rect.x1 - rect.x0, rect.y1 - rect.y0, 1};
}

static gl_image find_buffer(gl_call *call) {
    return gl_framebuffer_image(call, call->ctx->framebuffer.draw, GL_SLOT_ACCUMULATION);
}

void gl_api_ClearAccum(gl_call *call, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
    const float color[] = {red, green, blue, alpha};
    for (int c = 0; c < 4; c++)
        call->ctx->framebuffer.accumulation_clear.f[c] = UTIL_CLAMP(color[c], -1.0f, 1.0f);
}

void gl_clear_accumulation(gl_call *call, util_rect rect) {
    gl_image sums = find_buffer(call);
    engine_surface surface = gl_image_surface(&sums, GL_PLANE_MAIN);
    engine_clear_value value = {call->ctx->framebuffer.accumulation_clear, 0xf, UINT32_MAX};
    if (surface.image)
        engine_clear(call->ctx->queue, &surface, box_of(rect), &value);
}

static gl_vec4 weights(float of_pixel, float of_stored, float of_one) {
    gl_vec4 all = {0};
    all[GL_WEIGHT_OF_PIXEL] = of_pixel;
    all[GL_WEIGHT_OF_STORED] = of_stored;
    all[GL_WEIGHT_OF_ONE] = of_one;
    return all;
}

static util_rect whole_of(const gl_image *image) {
    return (util_rect){0, 0, (int32_t)image->width, (int32_t)image->height};
}

static void add_read_buffer(gl_call *call, const gl_image *sums, util_rect rect, GLenum op, float weight) {
    gl_image colors = gl_read_buffer_image(call, call->ctx->framebuffer.read), resolved = {0};
    if (colors.width != sums->width || colors.height != sums->height)
        return;
    if (colors.samples && !gl_resolve_image(call, &colors, whole_of(&colors), &resolved))
        return;
    gl_pixel_quad quad = {rect, .color = weights(weight, 1, 0)};
    gl_draw_weighted_quad(call, op == GL_LOAD ? GL_RECTANGLE_SCALED : GL_RECTANGLE_SUM, &quad,
                          colors.samples ? &resolved : &colors, sums, 0xf);
    gl_image_release(&resolved);
}

static void scale_and_bias(gl_call *call, const gl_image *sums, util_rect rect, float scale, float bias) {
    gl_pixel_quad quad = {rect, .color = weights(0, scale, bias)};
    gl_draw_weighted_quad(call, GL_RECTANGLE_SUM, &quad, &(gl_image){0}, sums, 0xf);
}

/* By way of a resolved copy, and a blit that fills every sample. */
static void return_to_samples(gl_call *call, const gl_image *sums, const gl_pixel_quad *quad, const gl_image *target,
                              uint8_t write_mask) {
    gl_image resolved;
    if (!gl_resolve_image(call, target, whole_of(target), &resolved))
        return;
    gl_draw_weighted_quad(call, GL_RECTANGLE_SCALED, quad, sums, &resolved, write_mask);
    engine_blit_desc blit = {gl_image_raw_surface(target, GL_PLANE_MAIN),
                             gl_image_raw_surface(&resolved, GL_PLANE_MAIN), quad->window, quad->window, quad->window};
    engine_blit(call->ctx->queue, &blit);
    gl_image_release(&resolved);
}

static void return_sums(gl_call *call, const gl_image *sums, util_rect rect, float weight) {
    const gl_context *ctx = call->ctx;
    gl_framebuffer *framebuffer = ctx->framebuffer.draw;
    gl_pixel_quad quad = {rect, .color = weights(weight, 0, 0)};
    for (uint32_t i = 0; i < GL_LIMIT_DRAW_BUFFERS; i++) {
        uint8_t write_mask = gl_color_write_mask(&ctx->color.buffers[i]);
        UTIL_FOR_EACH_BIT(slot, gl_buffer_slots(ctx, framebuffer, framebuffer->draw_buffers[i])) {
            gl_image target = gl_draw_image(call, framebuffer, slot);
            if (!target.planes[GL_PLANE_MAIN] || target.width != sums->width || target.height != sums->height)
                continue;
            if (target.samples)
                return_to_samples(call, sums, &quad, &target, write_mask);
            else
                gl_draw_weighted_quad(call, GL_RECTANGLE_SCALED, &quad, sums, &target, write_mask);
        }
    }
}

static bool validate(gl_call *call, GLenum op, gl_framebuffer_shape *shape) {
    const gl_framebuffer_state *state = &call->ctx->framebuffer;
    if (op != GL_ACCUM && op != GL_LOAD && op != GL_RETURN && op != GL_MULT && op != GL_ADD)
        return gl_reject_enum(call, "accumulation operation", op);
    if (!gl_validate_framebuffer(call, state->read, shape) || !gl_validate_framebuffer(call, state->draw, shape))
        return false;
    if (!state->draw->drawable || state->draw->drawable != state->read->drawable)
        return gl_reject(call, GL_INVALID_OPERATION, "one drawable must be bound for both drawing and reading");
    return true;
}

void gl_api_Accum(gl_call *call, GLenum op, GLfloat value) {
    gl_context *ctx = call->ctx;
    gl_framebuffer_shape shape;
    if (!validate(call, op, &shape) || ctx->transform.rasterizer_discard || !gl_condition_holds(ctx))
        return;
    util_rect rect = gl_writable_rect(ctx, &shape);
    gl_image sums = find_buffer(call);
    if (util_rect_is_empty(rect) || !sums.planes[GL_PLANE_MAIN])
        return;
    if (op == GL_RETURN)
        return_sums(call, &sums, rect, value);
    else if (op == GL_LOAD || op == GL_ACCUM)
        add_read_buffer(call, &sums, rect, op, value);
    else
        scale_and_bias(call, &sums, rect, op == GL_MULT ? value : 1, op == GL_ADD ? value : 0);
}
