#include "gl/dispatch.h"

#include <stdlib.h>

uint32_t gl_max_version(gl_profile profile) {
    return profile == GL_PROFILE_ES ? 32 : 46;
}

#define SHARED_TABLES(group) \
    { \
        &(group)->lists, &(group)->assemblies, &(group)->programs, &(group)->textures, &(group)->samplers, \
            &(group)->renderbuffers, &(group)->buffers, &(group)->syncs \
    }

static gl_share_group *join_share_group(const gl_context_desc *desc) {
    gl_share_group *group = desc->share ? desc->share->shared : calloc(1, sizeof *group);
    if (!group || !atomic_fetch_add(&group->references, 1))
        return group;
    gl_names *tables[] = SHARED_TABLES(group);
    for (size_t i = 0; i < UTIL_COUNT(tables); i++)
        gl_names_share(tables[i], desc->share_is_busy ? &desc->share->held : NULL);
    return group;
}

static void leave_share_group(gl_share_group *group) {
    if (atomic_fetch_sub(&group->references, 1) > 1)
        return;
    gl_names_destroy(&group->handles.names);
    gl_names *tables[] = SHARED_TABLES(group);
    for (size_t i = 0; i < UTIL_COUNT(tables); i++)
        gl_names_destroy(tables[i]);
    gl_named_strings_destroy(&group->named_strings);
    free(group);
}

static GLbitfield context_flags(const gl_context_desc *desc) {
    return (desc->debug ? GL_CONTEXT_FLAG_DEBUG_BIT : 0) |
           (desc->forward_compatible ? GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT : 0) |
           (desc->robust_access ? GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT : 0) |
           (desc->no_error ? GL_CONTEXT_FLAG_NO_ERROR_BIT : 0);
}

static bool init_state(gl_context *ctx) {
    gl_state_apply_initial_values(ctx);
    gl_debug_state_init(ctx);
    gl_diagnostics_state_init(ctx);
    gl_fixed_state_init(ctx);
    return gl_vertex_state_init(ctx) && gl_feedback_state_init(ctx) && gl_texture_state_init(ctx) &&
           gl_framebuffer_state_init(ctx) && gl_pixel_state_init(ctx) && gl_program_state_init(ctx) &&
           gl_legacy_state_init(ctx);
}

gl_context *gl_context_create(const gl_context_desc *desc) {
    static const uint32_t gates[] = {[GL_PROFILE_COMPATIBILITY] = GL_GATE_COMPATIBILITY,
                                     [GL_PROFILE_CORE] = GL_GATE_CORE,
                                     [GL_PROFILE_ES] = GL_GATE_ES};
    gl_context *ctx = calloc(1, sizeof *ctx);
    gl_share_group *shared = ctx ? join_share_group(desc) : NULL;
    if (!shared) {
        free(ctx);
        return NULL;
    }
    ctx->shared = shared;
    ctx->profile = desc->profile;
    ctx->gate = gates[desc->profile];
    ctx->version = gl_max_version(desc->profile);
    ctx->glsl_version = ctx->version * 10;
    ctx->flags = context_flags(desc);
    ctx->notify_reset = desc->notify_reset;
    ctx->flush_on_release = desc->flush_on_release;
    ctx->dirty = GL_DIRTY_ALL;
    ctx->engine_changes = ENGINE_CHANGED_ALL;
    ctx->queue = engine_queue_create();
    if (ctx->queue && ctx->notify_reset)
        engine_stop_at_first_overrun(ctx->queue);
    if (ctx->queue && init_state(ctx))
        return ctx;
    gl_context_destroy(ctx);
    return NULL;
}

void gl_context_destroy(gl_context *ctx) {
    gl_legacy_state_destroy(ctx);
    gl_query_state_destroy(ctx);
    gl_feedback_state_destroy(ctx);
    gl_program_state_destroy(ctx);
    gl_pixel_state_destroy(ctx);
    gl_framebuffer_state_destroy(ctx);
    gl_texture_state_destroy(ctx);
    gl_vertex_state_destroy(ctx);
    gl_buffer_state_destroy(ctx);
    gl_debug_state_destroy(ctx);
    gl_diagnostics_state_destroy(ctx);
    gl_held_objects_release(&ctx->held);
    gl_names *tables[] = {&ctx->vertex_arrays, &ctx->framebuffers, &ctx->queries, &ctx->feedbacks, &ctx->pipelines};
    for (size_t i = 0; i < UTIL_COUNT(tables); i++)
        gl_names_destroy(tables[i]);
    if (ctx->queue)
        engine_queue_destroy(ctx->queue);
    leave_share_group(ctx->shared);
    free(ctx->extensions_text);
    free(ctx);
}

static void draw_saved_vertices(gl_context *ctx) {
    if (ctx->gate & GL_GATE_BATCH && !(ctx->gate & GL_GATE_BEGIN))
        gl_immediate_flush(ctx);
}

/* Whoever asks for the queue is about to order something after all the commands so far. */
engine_queue *gl_context_queue(gl_context *ctx) {
    draw_saved_vertices(ctx);
    return ctx->queue;
}

void gl_context_flush(gl_context *ctx) {
    engine_flush(gl_context_queue(ctx));
    gl_held_objects_release(&ctx->held);
    gl_framebuffer_flush_front(ctx);
}

void gl_context_finish(gl_context *ctx) {
    engine_finish(gl_context_queue(ctx));
    gl_held_objects_release(&ctx->held);
    gl_framebuffer_flush_front(ctx);
}

/* GL 4.6 §13.8.1: the viewport and scissor start as the size of the first drawable. */
static void fit_first_drawable(gl_context *ctx) {
    uint32_t size[2];
    if (ctx->has_had_drawable || !gl_framebuffer_drawable_size(ctx, size))
        return;
    ctx->has_had_drawable = true;
    for (uint32_t i = 0; i < GL_LIMIT_VIEWPORTS; i++) {
        for (uint32_t axis = 0; axis < 2; axis++) {
            ctx->viewports[i].rect[axis] = 0;
            ctx->viewports[i].rect[2 + axis] = (float)size[axis];
            ctx->scissors[i].box[axis] = 0;
            ctx->scissors[i].box[2 + axis] = (int32_t)size[axis];
        }
    }
    ctx->dirty |= GL_DIRTY_VIEWPORT;
}

void gl_make_current(gl_context *ctx, gl_drawable *draw, gl_drawable *read) {
    gl_context *previous = gl_current_context;
    if (previous)
        draw_saved_vertices(previous);
    if (previous && previous != ctx && previous->flush_on_release)
        gl_context_flush(previous);
    gl_current_context = ctx;
    if (!ctx)
        return;
    gl_framebuffer_make_current(ctx, draw, read);
    fit_first_drawable(ctx);
}

static bool get_about_context(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    const gl_context *ctx = call->ctx;
    switch (row->name) {
    case GL_MAJOR_VERSION:
        value->u[0] = ctx->version / 10;
        break;
    case GL_MINOR_VERSION:
        value->u[0] = ctx->version % 10;
        break;
    case GL_CONTEXT_PROFILE_MASK:
        value->u[0] = gl_is_core(ctx) ? GL_CONTEXT_CORE_PROFILE_BIT : GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
        break;
    case GL_CONTEXT_RELEASE_BEHAVIOR:
        value->u[0] = ctx->flush_on_release ? GL_CONTEXT_RELEASE_BEHAVIOR_FLUSH : GL_NONE;
        break;
    case GL_RESET_NOTIFICATION_STRATEGY:
        value->u[0] = ctx->notify_reset ? GL_LOSE_CONTEXT_ON_RESET : GL_NO_RESET_NOTIFICATION;
        break;
    default:
        value->u[0] = (ctx->flags & GL_CONTEXT_FLAG_ROBUST_ACCESS_BIT) != 0;
    }
    return true;
}

const gl_state_row gl_context_state_rows[] = {
    {GL_MAJOR_VERSION, GL_IN_ALL, GL_COMPUTED(UINT, 1, get_about_context)},
    {GL_MINOR_VERSION, GL_IN_ALL, GL_COMPUTED(UINT, 1, get_about_context)},
    {GL_CONTEXT_PROFILE_MASK, GL_IN_DESKTOP, GL_COMPUTED(UINT, 1, get_about_context)},
    {GL_CONTEXT_RELEASE_BEHAVIOR, GL_IN_ALL, GL_COMPUTED(ENUM, 1, get_about_context)},
    {GL_RESET_NOTIFICATION_STRATEGY, GL_IN_ALL, GL_COMPUTED(ENUM, 1, get_about_context)},
    {GL_CONTEXT_ROBUST_ACCESS, GL_IN_ALL, GL_COMPUTED(UINT, 1, get_about_context)},
    {GL_CONTEXT_FLAGS, GL_IN_ALL, GL_FIELD(UINT, 1, flags)},
    {GL_MAX_SERVER_WAIT_TIMEOUT, GL_IN_ALL, GL_STATE_CONSTANT(INT64, INT64_C(1) << 62)},
    GL_STATE_END,
};
