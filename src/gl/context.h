/* gl/context.h: all the state of a context, and of the group that shares objects with it. */
#pragma once

#include "gl/buffer.h"
#include "gl/debug.h"
#include "gl/draw.h"
#include "gl/feedback.h"
#include "gl/fixed_state.h"
#include "gl/named_string.h"
#include "gl/query.h"
#include "gl/state_table.h"
#include "gl/vertex_array.h"

#include "gl/diagnostics/hooks.h"
#include "gl/framebuffer/state.h"
#include "gl/legacy/state.h"
#include "gl/pixel/state.h"
#include "gl/program/state.h"
#include "gl/texture/state.h"

/* What has changed since the last draw. */
typedef enum {
    GL_DIRTY_FRAMEBUFFER = 1 << 0,
    GL_DIRTY_PROGRAM = 1 << 1, /* which shaders run; gl_program_update adds it whenever it changes one */
    GL_DIRTY_UNIFORMS = 1 << 2,
    GL_DIRTY_BLOCKS = 1 << 3, /* indexed uniform, storage and atomic counter bindings */
    GL_DIRTY_TEXTURES = 1 << 4,
    GL_DIRTY_ATTRIBUTES = 1 << 5,
    GL_DIRTY_FEEDBACK = 1 << 6,
    GL_DIRTY_VIEWPORT = 1 << 7,  /* with the depth range and the scissor */
    GL_DIRTY_TRANSFORM = 1 << 8, /* from here to BLEND, the groups of gl/fixed_state.h */
    GL_DIRTY_POINT = 1 << 9,
    GL_DIRTY_PRIMITIVE = 1 << 10, /* lines and polygons */
    GL_DIRTY_MULTISAMPLE = 1 << 11,
    GL_DIRTY_DEPTH_STENCIL = 1 << 12,
    GL_DIRTY_BLEND = 1 << 13,
    GL_DIRTY_COLOR_CLAMP = 1 << 14,
    GL_DIRTY_IMAGES = 1 << 15,
    GL_DIRTY_LEGACY = 1 << 16, /* this bit and those above it are for gl/legacy/ to name */
} gl_dirty;

#define GL_DIRTY_ALL UINT32_MAX
/* Whatever was worked out from the insides of shared objects. */
#define GL_DIRTY_SHARED \
    (GL_DIRTY_FRAMEBUFFER | GL_DIRTY_PROGRAM | GL_DIRTY_UNIFORMS | GL_DIRTY_BLOCKS | GL_DIRTY_TEXTURES | \
     GL_DIRTY_IMAGES | GL_DIRTY_ATTRIBUTES)

typedef struct {
    _Atomic uint32_t references;
    _Atomic uint32_t stamp;          /* see gl_shared_changed */
    _Atomic uint32_t locked_buffers; /* how many; while there are none, draws need not look for them */
    _Atomic bool is_reset;
    gl_names buffers, textures, samplers, renderbuffers, lists, syncs, assemblies;
    _Atomic GLuint highest_list; /* that was ever generated or compiled */
    gl_names programs;           /* and shaders */
    gl_named_strings named_strings;
    gl_handles handles;
} gl_share_group;

struct gl_context {
    uint32_t gate; /* gl_gate */
    uint32_t dirty, engine_changes;
    uint32_t seen_stamp;
    gl_share_group *shared;
    engine_queue *queue;

    gl_profile profile;
    uint32_t version, glsl_version; /* 33 and 330, say */
    GLbitfield flags;               /* GL_CONTEXT_FLAGS */
    GLenum reset_status;            /* until it has been asked for */
    bool notify_reset, flush_on_release, has_had_drawable;
    GLenum error;
    gl_held_objects held;
    gl_names vertex_arrays, framebuffers, queries, feedbacks, pipelines;

    gl_viewport viewports[GL_LIMIT_VIEWPORTS];
    gl_scissor scissors[GL_LIMIT_VIEWPORTS];
    gl_transform_state transform;
    gl_point_state point;
    gl_line_state line;
    gl_polygon_state polygon;
    gl_multisample_state multisample;
    gl_depth_state depth;
    gl_stencil_state stencil;
    gl_color_state color;
    gl_hint_state hints;

    gl_buffer_state buffers;
    gl_vertex_state vertex;
    gl_feedback_state feedback;
    gl_query_state query;
    gl_debug_state debug;
    gl_draw_state draw;
    gl_diagnostics_state diagnostics;
    char version_text[48], glsl_version_text[32];
    char *extensions_text; /* made when first asked for */

    gl_texture_state texture;
    gl_framebuffer_state framebuffer;
    gl_pixel_state pixel;
    gl_program_state program;
    gl_legacy_state legacy;

    engine_state engine; /* as of the last draw; it holds no references */
};

static inline bool gl_is_compatibility(const gl_context *ctx) {
    return ctx->profile == GL_PROFILE_COMPATIBILITY;
}

static inline bool gl_is_core(const gl_context *ctx) {
    return ctx->profile == GL_PROFILE_CORE;
}

static inline bool gl_is_es(const gl_context *ctx) {
    return ctx->profile == GL_PROFILE_ES;
}

/* Whether gl/extensions.h advertises `name`, such as "GL_ARB_sync", in this context's API. */
bool gl_has_extension(const gl_context *ctx, const char *name);

/* Call when a shared object's storage or executable is replaced. This context gets `dirty`; before their next draw, the
 * others look again at everything shared, so none of them uses a pointer to what has gone. */
static inline void gl_shared_changed(gl_context *ctx, uint32_t dirty) {
    ctx->dirty |= dirty;
    if (atomic_fetch_add_explicit(&ctx->shared->stamp, 1, memory_order_release) == ctx->seen_stamp)
        ctx->seen_stamp++;
}

/* Turns other contexts' changes into dirty bits. Draws do this themselves. */
static inline void gl_notice_shared_changes(gl_context *ctx) {
    uint32_t stamp = atomic_load_explicit(&ctx->shared->stamp, memory_order_acquire);
    if (UTIL_UNLIKELY(stamp != ctx->seen_stamp)) {
        ctx->seen_stamp = stamp;
        ctx->dirty |= GL_DIRTY_SHARED;
    }
}

/* These set state, and the dirty bits too if that is a change: programs repeat themselves a great deal. */
UTIL_INLINE void gl_set_state(gl_context *ctx, void *field, const void *value, size_t size_bytes, uint32_t dirty) {
    if (memcmp(field, value, size_bytes) != 0) {
        memcpy(field, value, size_bytes);
        ctx->dirty |= dirty;
    }
}

#define GL_SET_STATE(ctx, member, value, dirty) \
    gl_set_state(ctx, &(ctx)->member, &(__typeof__((ctx)->member)){value}, sizeof((ctx)->member), dirty)
