/* gl/framebuffer/framebuffer.c: making, finding and binding framebuffers, and describing them to the engine. */
#include "gl/context.h"
#include "gl/framebuffer/drawable.h"
#include "gl/texture/levels.h"

static void release_framebuffer(gl_object *object) {
    gl_framebuffer *framebuffer = (gl_framebuffer *)object;
    for (gl_slot slot = 0; slot < GL_SLOT_COUNT; slot++)
        gl_attach(framebuffer, slot, (gl_attachment){0});
    gl_object_unref(framebuffer->drawable);
}

static void *create_framebuffer(gl_context *ctx, GLuint name) {
    gl_framebuffer *framebuffer = gl_object_create(sizeof *framebuffer, name, release_framebuffer);
    if (framebuffer && name)
        framebuffer->draw_buffers[0] = framebuffer->read_buffer = GL_COLOR_ATTACHMENT0;
    return framebuffer;
}

bool gl_framebuffer_state_init(gl_context *ctx) {
    gl_framebuffer_state *state = &ctx->framebuffer;
    state->default_draw = create_framebuffer(ctx, 0);
    state->default_read = create_framebuffer(ctx, 0);
    state->draw = gl_object_ref(state->default_draw);
    state->read = gl_object_ref(state->default_read);
    return state->draw && state->read;
}

void gl_framebuffer_state_destroy(gl_context *ctx) {
    gl_framebuffer_state *state = &ctx->framebuffer;
    gl_object_unref(state->draw);
    gl_object_unref(state->read);
    gl_object_unref(state->default_draw);
    gl_object_unref(state->default_read);
    gl_object_unref(state->renderbuffer);
}

static bool validate_target(gl_call *call, GLenum target) {
    return target == GL_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER ||
           gl_reject_enum(call, "framebuffer target", target);
}

gl_framebuffer *gl_bound_framebuffer(gl_call *call, GLenum target) {
    if (!validate_target(call, target))
        return NULL;
    return target == GL_READ_FRAMEBUFFER ? call->ctx->framebuffer.read : call->ctx->framebuffer.draw;
}

gl_framebuffer *gl_named_framebuffer(gl_call *call, GLuint name, GLenum target) {
    gl_context *ctx = call->ctx;
    if (!validate_target(call, target))
        return NULL;
    if (name)
        return gl_find_object(call, &ctx->framebuffers, "framebuffer", name);
    return target == GL_READ_FRAMEBUFFER ? ctx->framebuffer.default_read : ctx->framebuffer.default_draw;
}

gl_framebuffer *gl_named_framebuffer_ext(gl_call *call, GLuint name, GLenum target) {
    if (!name)
        return gl_named_framebuffer(call, name, target);
    if (!validate_target(call, target))
        return NULL;
    return gl_realize_object(call, &call->ctx->framebuffers, "framebuffer", name, create_framebuffer);
}

void gl_framebuffer_changed(gl_context *ctx, const gl_framebuffer *framebuffer) {
    if (framebuffer == ctx->framebuffer.draw)
        ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
}

void gl_attach(gl_framebuffer *framebuffer, gl_slot slot, gl_attachment attachment) {
    gl_attachment *present = &framebuffer->attachments[slot];
    gl_object_bind(&present->renderbuffer, attachment.renderbuffer);
    gl_object_bind(&present->texture, attachment.texture);
    *present = attachment;
}

static void detach(gl_context *ctx, gl_framebuffer *framebuffer, const void *object) {
    for (gl_slot slot = 0; slot < GL_SLOT_COUNT; slot++) {
        const gl_attachment *attachment = &framebuffer->attachments[slot];
        if (attachment->texture == object || attachment->renderbuffer == object) {
            gl_attach(framebuffer, slot, (gl_attachment){0});
            gl_framebuffer_changed(ctx, framebuffer);
        }
    }
}

void gl_detach_from_bound_framebuffers(gl_context *ctx, const void *object) {
    detach(ctx, ctx->framebuffer.draw, object);
    detach(ctx, ctx->framebuffer.read, object);
}

gl_image gl_attachment_image(const gl_attachment *attachment) {
    if (attachment->renderbuffer)
        return attachment->renderbuffer->image;
    if (!attachment->texture)
        return (gl_image){0};
    if (attachment->layered)
        return gl_whole_level(attachment->texture, attachment->level);
    gl_image image = *gl_texture_image(attachment->texture, attachment->level, attachment->face);
    image.first_slice += attachment->layer;
    image.slices = attachment->layer < image.slices;
    return image;
}

gl_image gl_framebuffer_image(gl_call *call, gl_framebuffer *framebuffer, gl_slot slot) {
    if (!framebuffer->attachments[slot].renderbuffer && gl_drawable_slots(framebuffer->drawable) >> slot & 1)
        gl_attach_drawable_buffer(call, framebuffer, slot);
    return gl_attachment_image(&framebuffer->attachments[slot]);
}

gl_image gl_draw_image(gl_call *call, gl_framebuffer *framebuffer, gl_slot slot) {
    if (framebuffer->drawable && slot == GL_SLOT_FRONT_LEFT)
        call->ctx->framebuffer.front_is_stale = true;
    return gl_framebuffer_image(call, framebuffer, slot);
}

gl_image gl_read_buffer_image(gl_call *call, gl_framebuffer *framebuffer) {
    uint32_t slots = gl_buffer_slots(call->ctx, framebuffer, framebuffer->read_buffer);
    return slots ? gl_framebuffer_image(call, framebuffer, __builtin_ctz(slots)) : (gl_image){0};
}

util_rect gl_writable_rect(const gl_context *ctx, const gl_framebuffer_shape *shape) {
    util_rect whole = {0, 0, (int32_t)shape->width, (int32_t)shape->height};
    return util_rect_intersect(whole, gl_scissor_rect(&ctx->scissors[0]));
}

/* Only the first draw buffer can stand for several, and then it is the only one. */
static void describe_colors(gl_call *call, gl_framebuffer *framebuffer, engine_framebuffer *out) {
    for (uint32_t i = 0; i < GL_LIMIT_DRAW_BUFFERS; i++) {
        uint32_t output = i;
        UTIL_FOR_EACH_BIT(slot, gl_buffer_slots(call->ctx, framebuffer, framebuffer->draw_buffers[i])) {
            gl_image image = gl_draw_image(call, framebuffer, slot);
            out->color[output++] = gl_image_drawn_surface(call->ctx, &image, GL_PLANE_MAIN);
        }
    }
}

bool gl_framebuffer_update(gl_call *call) {
    gl_context *ctx = call->ctx;
    gl_framebuffer *framebuffer = ctx->framebuffer.draw;
    gl_follow_drawable(ctx, framebuffer);
    if (!(ctx->dirty & GL_DIRTY_FRAMEBUFFER))
        return true;
    gl_framebuffer_shape shape;
    if (!gl_validate_framebuffer(call, framebuffer, &shape))
        return false;

    engine_framebuffer described = {shape.width, shape.height, UTIL_MAX(shape.layers, 1), UTIL_MAX(shape.samples, 1)};
    describe_colors(call, framebuffer, &described);
    gl_image depth = gl_framebuffer_image(call, framebuffer, GL_SLOT_DEPTH);
    gl_image stencil = gl_framebuffer_image(call, framebuffer, GL_SLOT_STENCIL);
    described.depth = gl_image_surface(&depth, GL_PLANE_MAIN);
    described.stencil = gl_image_surface(&stencil, GL_PLANE_STENCIL);
    ctx->engine.framebuffer = described;
    ctx->engine_changes |= ENGINE_CHANGED_FRAMEBUFFER;

    bool broadcasts = __builtin_popcount(gl_buffer_slots(ctx, framebuffer, framebuffer->draw_buffers[0])) > 1;
    if (ctx->engine.raster.broadcasts_color != broadcasts)
        ctx->engine_changes |= ENGINE_CHANGED_RASTER;
    ctx->engine.raster.broadcasts_color = broadcasts;
    return true;
}

bool gl_framebuffer_is_fixed_point(gl_context *ctx) {
    const gl_framebuffer *framebuffer = ctx->framebuffer.draw;
    if (framebuffer->drawable)
        return gl_drawable_visual(framebuffer->drawable)->color_bits[0] != 32;
    for (gl_slot slot = 0; slot < GL_SLOT_DEPTH; slot++) {
        const format_info *format = gl_attachment_image(&framebuffer->attachments[slot]).format;
        if (format && (format->layout.encoding == FORMAT_FLOAT || format_is_integer(&format->layout)))
            return false;
    }
    return true;
}

void gl_api_GenFramebuffers(gl_call *call, GLsizei n, GLuint *framebuffers) {
    gl_generate_names(call, &call->ctx->framebuffers, n, framebuffers);
}

void gl_api_CreateFramebuffers(gl_call *call, GLsizei n, GLuint *framebuffers) {
    gl_create_objects(call, &call->ctx->framebuffers, n, framebuffers, create_framebuffer);
}

GLboolean gl_api_IsFramebuffer(gl_call *call, GLuint framebuffer) {
    return gl_names_find(&call->ctx->framebuffers, framebuffer) != NULL;
}

static void bind_for_drawing(gl_context *ctx, gl_framebuffer *framebuffer) {
    if (gl_object_bind(&ctx->framebuffer.draw, framebuffer))
        ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
}

static void unbind_framebuffer(gl_context *ctx, void *framebuffer) {
    gl_framebuffer_state *state = &ctx->framebuffer;
    if (state->draw == framebuffer)
        bind_for_drawing(ctx, state->default_draw);
    if (state->read == framebuffer)
        gl_object_bind(&state->read, state->default_read);
}

void gl_api_DeleteFramebuffers(gl_call *call, GLsizei n, const GLuint *framebuffers) {
    gl_delete_objects(call, &call->ctx->framebuffers, n, framebuffers, unbind_framebuffer);
}

void gl_api_BindFramebuffer(gl_call *call, GLenum target, GLuint framebuffer) {
    gl_framebuffer_state *state = &call->ctx->framebuffer;
    gl_framebuffer *object = gl_named_framebuffer_ext(call, framebuffer, target);
    if (!object)
        return;
    if (target != GL_READ_FRAMEBUFFER)
        bind_for_drawing(call->ctx, object);
    if (target != GL_DRAW_FRAMEBUFFER)
        gl_object_bind(&state->read, framebuffer ? object : state->default_read);
}

void gl_api_BindFramebufferEXT(gl_call *call, GLenum target, GLuint framebuffer) {
    gl_api_BindFramebuffer(call, target, framebuffer);
}
