/* gl/framebuffer/blit.c: glBlitFramebuffer (GL 4.6 §18.3.1). */
#include "gl/context.h"
#include "gl/framebuffer/framebuffer.h"

#include <stdlib.h>

typedef struct {
    gl_framebuffer *from, *to;
    util_rect from_rect, to_rect;
    GLbitfield mask;
    GLenum filter;
} blit_request;

static bool is_scaled_resolve(GLenum filter) {
    return filter == GL_SCALED_RESOLVE_FASTEST_EXT || filter == GL_SCALED_RESOLVE_NICEST_EXT;
}

static bool same_size(util_rect a, util_rect b) {
    return llabs((int64_t)a.x1 - a.x0) == llabs((int64_t)b.x1 - b.x0) &&
           llabs((int64_t)a.y1 - a.y0) == llabs((int64_t)b.y1 - b.y0);
}

static bool validate_mask_and_filter(gl_call *call, GLbitfield mask, GLenum filter) {
    if (filter != GL_NEAREST && filter != GL_LINEAR && (!is_scaled_resolve(filter) || gl_is_es(call->ctx)))
        return gl_reject_enum(call, "blit filter", filter);
    if (mask & ~(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT))
        return gl_reject(call, GL_INVALID_VALUE, "mask 0x%x has unknown bits", mask);
    if (mask & ~GL_COLOR_BUFFER_BIT && filter != GL_NEAREST)
        return gl_reject(call, GL_INVALID_OPERATION, "depth and stencil can only be copied with GL_NEAREST");
    return true;
}

static bool validate_samples(gl_call *call, const blit_request *request, uint32_t from, uint32_t to) {
    if (is_scaled_resolve(request->filter))
        return (from && !to) || gl_reject(call, GL_INVALID_OPERATION, "a resolve goes from several samples to one");
    if (from && to && from != to)
        return gl_reject(call, GL_INVALID_OPERATION, "%u samples cannot be copied to %u", from, to);
    if ((from || to) && !same_size(request->from_rect, request->to_rect))
        return gl_reject(call, GL_INVALID_OPERATION, "multisampled pixels cannot be scaled");
    if (gl_is_es(call->ctx) && (to || (from && memcmp(&request->from_rect, &request->to_rect, sizeof(util_rect)) != 0)))
        return gl_reject(call, GL_INVALID_OPERATION, "multisampled pixels can only be resolved, and in place");
    return true;
}

static bool validate_distinct(gl_call *call, const gl_image *from, const gl_image *to) {
    bool same = memcmp(from->planes, to->planes, sizeof from->planes) == 0 && from->level == to->level &&
                from->first_slice == to->first_slice;
    return !same || !gl_is_es(call->ctx) || gl_reject(call, GL_INVALID_OPERATION, "an image is copied onto itself");
}

static bool validate_color(gl_call *call, const gl_image *from, const gl_image *to, GLenum filter) {
    const format_layout *source = &from->format->layout, *destination = &to->format->layout;
    bool has_integers = format_is_integer(source) || format_is_integer(destination);
    bool converts_in_es_resolve =
        gl_is_es(call->ctx) && from->samples && memcmp(source->bits, destination->bits, 4) != 0;
    if ((has_integers && source->encoding != destination->encoding) || converts_in_es_resolve)
        return gl_reject(call, GL_INVALID_OPERATION, "%s cannot be copied to %s", gl_enum_name(from->format->name),
                         gl_enum_name(to->format->name));
    if (has_integers && filter != GL_NEAREST)
        return gl_reject(call, GL_INVALID_OPERATION, "integers can only be copied with GL_NEAREST");
    return validate_distinct(call, from, to);
}

static bool validate_depth_stencil(gl_call *call, const gl_image *from, const gl_image *to) {
    if (format_has_depth(from->format) && format_has_depth(to->format) &&
        !format_equal(&from->format->layout, &to->format->layout))
        return gl_reject(call, GL_INVALID_OPERATION, "%s cannot be copied to %s", gl_enum_name(from->format->name),
                         gl_enum_name(to->format->name));
    return validate_distinct(call, from, to);
}

static uint32_t slots_written(const gl_context *ctx, const blit_request *request) {
    uint32_t slots = 0;
    for (uint32_t i = 0; i < GL_LIMIT_DRAW_BUFFERS && request->mask & GL_COLOR_BUFFER_BIT; i++)
        slots |= gl_buffer_slots(ctx, request->to, request->to->draw_buffers[i]);
    if (request->mask & GL_DEPTH_BUFFER_BIT)
        slots |= 1u << GL_SLOT_DEPTH;
    if (request->mask & GL_STENCIL_BUFFER_BIT)
        slots |= 1u << GL_SLOT_STENCIL;
    return slots;
}

/* A buffer that either side lacks is passed over. */
static bool find_images(gl_call *call, const blit_request *request, gl_slot slot, gl_image *from, gl_image *to) {
    *from = slot < GL_SLOT_DEPTH ? gl_read_buffer_image(call, request->from)
                                 : gl_framebuffer_image(call, request->from, slot);
    *to = gl_draw_image(call, request->to, slot);
    return !gl_image_is_empty(from) && !gl_image_is_empty(to);
}

static bool validate_buffers(gl_call *call, const blit_request *request) {
    UTIL_FOR_EACH_BIT(slot, slots_written(call->ctx, request)) {
        gl_image from, to;
        if (!find_images(call, request, slot, &from, &to))
            continue;
        if (!(slot < GL_SLOT_DEPTH ? validate_color(call, &from, &to, request->filter)
                                   : validate_depth_stencil(call, &from, &to)))
            return false;
    }
    return true;
}

static engine_surface surface_for(const gl_context *ctx, const gl_image *image, gl_slot slot) {
    return gl_image_drawn_surface(ctx, image, slot == GL_SLOT_STENCIL ? GL_PLANE_STENCIL : GL_PLANE_MAIN);
}

static void blit_slot(gl_call *call, const blit_request *request, gl_slot slot, util_rect scissor) {
    gl_context *ctx = call->ctx;
    gl_image from, to, resolved = {0};
    if (!find_images(call, request, slot, &from, &to))
        return;
    engine_blit_desc blit = {.to = surface_for(ctx, &to, slot),
                             .from = surface_for(ctx, &from, slot),
                             .to_rect = request->to_rect,
                             .from_rect = request->from_rect,
                             .scissor = scissor,
                             .linear =
                                 request->filter != GL_NEAREST && !same_size(request->from_rect, request->to_rect),
                             .first_sample_only = gl_pixel_kind_of(from.format) != GL_PIXELS_COLOR};
    if (from.samples && blit.linear) {
        util_rect whole = {0, 0, (int32_t)from.width, (int32_t)from.height};
        if (!gl_resolve_image(call, &from, whole, &resolved))
            return;
        blit.from = surface_for(ctx, &resolved, slot);
    }
    engine_blit(ctx->queue, &blit);
    gl_image_release(&resolved);
}

static bool has_area(util_rect rect) {
    return rect.x0 != rect.x1 && rect.y0 != rect.y1;
}

static void blit_framebuffer(gl_call *call, const blit_request *request) {
    gl_framebuffer_shape from, to;
    if (!request->from || !request->to || !gl_validate_framebuffer(call, request->from, &from) ||
        !gl_validate_framebuffer(call, request->to, &to) ||
        !validate_mask_and_filter(call, request->mask, request->filter) ||
        !validate_samples(call, request, from.samples, to.samples) || !validate_buffers(call, request))
        return;
    util_rect scissor = gl_writable_rect(call->ctx, &to);
    if (util_rect_is_empty(scissor) || !has_area(request->from_rect) || !has_area(request->to_rect))
        return;
    UTIL_FOR_EACH_BIT(slot, slots_written(call->ctx, request)) {
        blit_slot(call, request, slot, scissor);
    }
}

void gl_api_BlitFramebuffer(gl_call *call, GLint srcX0, GLint srcY0, GLint srcX1, GLint srcY1, GLint dstX0, GLint dstY0,
                            GLint dstX1, GLint dstY1, GLbitfield mask, GLenum filter) {
    util_rect from = {srcX0, srcY0, srcX1, srcY1}, to = {dstX0, dstY0, dstX1, dstY1};
    const gl_framebuffer_state *state = &call->ctx->framebuffer;
    blit_framebuffer(call, &(blit_request){state->read, state->draw, from, to, mask, filter});
}

void gl_api_BlitNamedFramebuffer(gl_call *call, GLuint readFramebuffer, GLuint drawFramebuffer, GLint srcX0,
                                 GLint srcY0, GLint srcX1, GLint srcY1, GLint dstX0, GLint dstY0, GLint dstX1,
                                 GLint dstY1, GLbitfield mask, GLenum filter) {
    util_rect from = {srcX0, srcY0, srcX1, srcY1}, to = {dstX0, dstY0, dstX1, dstY1};
    gl_framebuffer *read = gl_named_framebuffer(call, readFramebuffer, GL_READ_FRAMEBUFFER);
    gl_framebuffer *draw = gl_named_framebuffer(call, drawFramebuffer, GL_DRAW_FRAMEBUFFER);
    blit_framebuffer(call, &(blit_request){read, draw, from, to, mask, filter});
}
