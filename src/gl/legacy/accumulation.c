#include "gl/legacy/accumulation.h"

#include "gl/context.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/pixel/staging.h"

static engine_box box_of(util_rect rect) {
    return (engine_box){rect.x0, rect.y0, 0, rect.x1 - rect.x0, rect.y1 - rect.y0, 1};
}

static engine_surface find_buffer(gl_call *call) {
    gl_image image = gl_framebuffer_image(call, call->ctx->framebuffer.draw, GL_SLOT_ACCUMULATION);
    return gl_image_surface(&image, GL_PLANE_MAIN);
}

void gl_api_ClearAccum(gl_call *call, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
    const float color[] = {red, green, blue, alpha};
    for (int c = 0; c < 4; c++)
        call->ctx->framebuffer.accumulation_clear.f[c] = UTIL_CLAMP(color[c], -1.0f, 1.0f);
}

void gl_clear_accumulation(gl_call *call, util_rect rect) {
    engine_surface surface = find_buffer(call);
    engine_clear_value value = {call->ctx->framebuffer.accumulation_clear, 0xf, UINT32_MAX};
    if (surface.image)
        engine_clear(call->ctx->queue, &surface, box_of(rect), &value);
}

static void scale_and_bias(gl_staging *sums, float scale, float bias) {
    gl_vec4 *values = sums->data;
    for (size_t i = 0; i < gl_staging_count(sums); i++)
        values[i] = values[i] * scale + bias;
}

static bool add_read_buffer(gl_call *call, gl_staging *sums, util_rect rect, float weight) {
    gl_image image = gl_read_buffer_image(call, call->ctx->framebuffer.read);
    engine_surface surface = gl_image_raw_surface(&image, GL_PLANE_MAIN);
    gl_staging colors;
    bool covers = image.width >= (uint32_t)rect.x1 && image.height >= (uint32_t)rect.y1;
    if (!covers || !gl_stage_surface(call, GL_VALUES_COLOR, &surface, box_of(rect), &colors))
        return false;
    gl_vec4 *totals = sums->data;
    const gl_vec4 *added = colors.data;
    for (size_t i = 0; i < gl_staging_count(sums); i++)
        totals[i] += added[i] * weight;
    gl_staging_destroy(&colors);
    return true;
}

/* By a blit, which also fills every sample of a multisampled buffer. */
static void write_colors(gl_call *call, const engine_surface *to, util_rect rect, const gl_staging *colors) {
    gl_image copy = {format_find(GL_RGBA32F), GL_RGBA32F, colors->width, colors->height, 1};
    if (!gl_image_allocate(&copy, (gl_chain_shape){.levels = 1, .slices = 1})) {
        gl_reject_memory(call);
        return;
    }
    util_rect whole = {0, 0, rect.x1 - rect.x0, rect.y1 - rect.y0};
    engine_blit_desc blit = {*to, gl_image_surface(&copy, GL_PLANE_MAIN), rect, whole, rect};
    engine_pixels pixels = gl_staging_pixels(colors);
    engine_write_image(call->ctx->queue, &blit.from, box_of(whole), &pixels);
    engine_blit(call->ctx->queue, &blit);
    gl_image_release(&copy);
}

static void return_to_buffer(gl_call *call, const gl_staging *sums, util_rect rect, gl_slot slot, const bool write[4]) {
    gl_image image = gl_draw_image(call, call->ctx->framebuffer.draw, slot);
    engine_surface surface = gl_image_raw_surface(&image, GL_PLANE_MAIN);
    gl_staging colors;
    if (!surface.image || !gl_stage_surface(call, GL_VALUES_COLOR, &surface, box_of(rect), &colors))
        return;
    float *to = colors.data;
    const float *from = sums->data;
    for (size_t i = 0; i < 4 * gl_staging_count(sums); i++)
        to[i] = write[i % 4] ? from[i] : to[i];
    write_colors(call, &surface, rect, &colors);
    gl_staging_destroy(&colors);
}

static void return_sums(gl_call *call, const gl_staging *sums, util_rect rect) {
    const gl_context *ctx = call->ctx;
    const gl_framebuffer *framebuffer = ctx->framebuffer.draw;
    for (uint32_t i = 0; i < GL_LIMIT_DRAW_BUFFERS; i++) {
        UTIL_FOR_EACH_BIT(slot, gl_buffer_slots(ctx, framebuffer, framebuffer->draw_buffers[i])) {
            return_to_buffer(call, sums, rect, slot, ctx->color.buffers[i].write);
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
    engine_surface buffer = find_buffer(call);
    gl_staging sums;
    if (util_rect_is_empty(rect) || !buffer.image ||
        !gl_stage_surface(call, GL_VALUES_COLOR, &buffer, box_of(rect), &sums))
        return;
    if (op == GL_LOAD || op == GL_MULT || op == GL_RETURN)
        scale_and_bias(&sums, op == GL_LOAD ? 0 : value, 0);
    else if (op == GL_ADD)
        scale_and_bias(&sums, 1, value);
    engine_pixels pixels = gl_staging_pixels(&sums);
    if (op == GL_RETURN)
        return_sums(call, &sums, rect);
    else if ((op != GL_LOAD && op != GL_ACCUM) || add_read_buffer(call, &sums, rect, value))
        engine_write_image(ctx->queue, &buffer, box_of(rect), &pixels);
    gl_staging_destroy(&sums);
}
