#include "gl/sync.h"
#include "gl/context.h"

typedef struct {
    gl_object object;
    engine_fence *fence;
    const engine_queue *queue; /* only compared */
} gl_sync;

static gl_sync *look_up(gl_context *ctx, const void *handle) {
    uintptr_t name = (uintptr_t)handle;
    return name <= UINT32_MAX ? gl_names_find(&ctx->shared->syncs, name) : NULL;
}

gl_object *gl_find_sync(gl_call *call, const void *handle) {
    gl_sync *sync = look_up(call->ctx, handle);
    if (!sync)
        gl_reject(call, GL_INVALID_VALUE, "%p is not a sync object", handle);
    return (gl_object *)sync;
}

static void release_sync(gl_object *object) {
    gl_sync *sync = (gl_sync *)object;
    if (sync->fence)
        engine_fence_destroy(sync->fence);
}

static void *create_sync(gl_context *ctx, GLuint name) {
    gl_sync *sync = gl_object_create(sizeof *sync, name, release_sync);
    if (!sync)
        return NULL;
    sync->queue = ctx->queue;
    sync->fence = engine_fence_create(ctx->queue);
    if (sync->fence)
        return sync;
    gl_object_unref(sync);
    return NULL;
}

static bool validate_flags(gl_call *call, GLbitfield flags, GLbitfield allowed) {
    return !(flags & ~allowed) || gl_reject(call, GL_INVALID_VALUE, "flags 0x%X are not defined", flags & ~allowed);
}

GLsync gl_api_FenceSync(gl_call *call, GLenum condition, GLbitfield flags) {
    if (condition != GL_SYNC_GPU_COMMANDS_COMPLETE) {
        gl_reject_enum(call, "condition", condition);
        return NULL;
    }
    GLuint name;
    if (!validate_flags(call, flags, 0) || !gl_create_objects(call, &call->ctx->shared->syncs, 1, &name, create_sync))
        return NULL;
    return (GLsync)(uintptr_t)name;
}

GLboolean gl_api_IsSync(gl_call *call, GLsync handle) {
    return look_up(call->ctx, handle) != NULL;
}

void gl_api_DeleteSync(gl_call *call, GLsync handle) {
    const gl_object *sync = handle ? gl_find_sync(call, handle) : NULL;
    if (sync)
        gl_names_remove(&call->ctx->shared->syncs, sync->name);
}

/* A context that is made during the wait may delete the object. */
static bool wait_for(gl_sync *sync, uint64_t timeout_ns) {
    gl_object_ref(sync);
    bool signaled = engine_fence_wait(sync->fence, timeout_ns);
    gl_object_unref(sync);
    return signaled;
}

GLenum gl_api_ClientWaitSync(gl_call *call, GLsync handle, GLbitfield flags, GLuint64 timeout_ns) {
    if (gl_reject_if_lost(call))
        return GL_ALREADY_SIGNALED;
    gl_sync *sync = (gl_sync *)gl_find_sync(call, handle);
    if (!sync || !validate_flags(call, flags, GL_SYNC_FLUSH_COMMANDS_BIT))
        return GL_WAIT_FAILED;
    if (engine_fence_wait(sync->fence, 0))
        return GL_ALREADY_SIGNALED;
    return timeout_ns && wait_for(sync, timeout_ns) ? GL_CONDITION_SATISFIED : GL_TIMEOUT_EXPIRED;
}

void gl_api_WaitSync(gl_call *call, GLsync handle, GLbitfield flags, GLuint64 timeout_ns) {
    gl_sync *sync = (gl_sync *)gl_find_sync(call, handle);
    if (!sync || !validate_flags(call, flags, 0))
        return;
    if (timeout_ns != GL_TIMEOUT_IGNORED)
        gl_reject(call, GL_INVALID_VALUE, "timeout %llu is not GL_TIMEOUT_IGNORED", (unsigned long long)timeout_ns);
    else if (sync->queue != call->ctx->queue) /* one queue keeps its own order */
        wait_for(sync, UINT64_MAX);
}

void gl_api_GetSynciv(gl_call *call, GLsync handle, GLenum name, GLsizei capacity, GLsizei *length, GLint *values) {
    if (gl_reject_if_lost(call)) {
        if (name == GL_SYNC_STATUS && capacity > 0 && values)
            *values = GL_SIGNALED;
        return;
    }
    gl_sync *sync = (gl_sync *)gl_find_sync(call, handle);
    if (!sync || !gl_validate_not_negative(call, "count", capacity))
        return;
    GLint value;
    switch (name) {
    case GL_OBJECT_TYPE:
        value = GL_SYNC_FENCE;
        break;
    case GL_SYNC_CONDITION:
        value = GL_SYNC_GPU_COMMANDS_COMPLETE;
        break;
    case GL_SYNC_FLAGS:
        value = 0;
        break;
    case GL_SYNC_STATUS:
        value = engine_fence_wait(sync->fence, 0) ? GL_SIGNALED : GL_UNSIGNALED;
        break;
    default:
        gl_reject_enum(call, "sync parameter", name);
        return;
    }
    if (capacity)
        *values = value;
    if (length)
        *length = capacity > 0;
}

void gl_api_Flush(gl_call *call) {
    gl_context_flush(call->ctx);
}

void gl_api_Finish(gl_call *call) {
    gl_context_finish(call->ctx);
    gl_notice_overruns(call);
    engine_report_frame();
}

static void memory_barrier(gl_call *call, GLbitfield barriers, GLbitfield allowed) {
    if (barriers != GL_ALL_BARRIER_BITS && !validate_flags(call, barriers, allowed))
        return;
    engine_barrier(call->ctx->queue);
    gl_note_barrier(call->ctx, barriers);
}

enum {
    REGIONAL_BARRIERS = GL_ATOMIC_COUNTER_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                        GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT |
                        GL_TEXTURE_FETCH_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT,
    OTHER_BARRIERS = GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_ELEMENT_ARRAY_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                     GL_PIXEL_BUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
                     GL_TRANSFORM_FEEDBACK_BARRIER_BIT | GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT |
                     GL_QUERY_BUFFER_BARRIER_BIT,
};

void gl_api_MemoryBarrier(gl_call *call, GLbitfield barriers) {
    memory_barrier(call, barriers, REGIONAL_BARRIERS | OTHER_BARRIERS);
}

void gl_api_MemoryBarrierByRegion(gl_call *call, GLbitfield barriers) {
    memory_barrier(call, barriers, REGIONAL_BARRIERS);
}

void gl_api_TextureBarrier(gl_call *call) {
    call->ctx->diagnostics.has_used_texture_barrier = true;
    engine_barrier(call->ctx->queue);
}
