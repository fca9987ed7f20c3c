/* GL 4.6 §2.3.2. No shader can reach outside its objects, so only one that does not end causes a reset. */
#include "gl/context.h"

void gl_notice_overruns(gl_call *call) {
    gl_context *ctx = call->ctx;
    if (ctx->gate & GL_GATE_LOST)
        return;
    bool is_guilty = engine_take_overrun(ctx->queue);
    if (is_guilty && !ctx->notify_reset) {
        gl_reject(call, GL_INVALID_OPERATION, "an earlier draw or dispatch was abandoned, as its shader did not end");
    } else if (is_guilty || ctx->shared->is_reset) {
        ctx->shared->is_reset = true;
        ctx->reset_status = is_guilty ? GL_GUILTY_CONTEXT_RESET : GL_INNOCENT_CONTEXT_RESET;
        ctx->gate |= GL_GATE_LOST;
        gl_reject_if_lost(call);
    }
}

bool gl_reject_if_lost(gl_call *call) {
    if (!(call->ctx->gate & GL_GATE_LOST))
        return false;
    gl_reject(call, GL_CONTEXT_LOST, "the context was reset, as a shader did not end");
    return true;
}

GLenum gl_api_GetGraphicsResetStatus(gl_call *call) {
    gl_notice_overruns(call);
    GLenum status = call->ctx->reset_status;
    call->ctx->reset_status = GL_NO_ERROR;
    return status;
}
