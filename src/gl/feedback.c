#include "gl/context.h"

static void release_feedback(gl_object *object) {
    gl_feedback *feedback = (gl_feedback *)object;
    gl_buffer_bindings_remove(feedback->bindings, GL_LIMIT_FEEDBACK_BUFFERS, NULL);
    gl_object_unref(feedback->program);
    engine_feedback_unref(feedback->run);
    engine_feedback_unref(feedback->last_run);
}

static void *create_feedback(gl_context *ctx, GLuint name) {
    return gl_object_create(sizeof(gl_feedback), name, release_feedback);
}

bool gl_feedback_state_init(gl_context *ctx) {
    ctx->feedback.initial = create_feedback(ctx, 0);
    ctx->feedback.bound = gl_object_ref(ctx->feedback.initial);
    return ctx->feedback.initial != NULL;
}

void gl_feedback_state_destroy(gl_context *ctx) {
    gl_object_unref(ctx->feedback.bound);
    gl_object_unref(ctx->feedback.initial);
}

bool gl_feedback_is_capturing(const gl_context *ctx) {
    return ctx->feedback.bound->active && !ctx->feedback.bound->paused;
}

bool gl_feedback_uses_program(gl_context *ctx, const void *program) {
    for (const gl_feedback *feedback = ctx->feedback.first_active; feedback; feedback = feedback->next_active)
        if (feedback->program == program)
            return true;
    return false;
}

gl_feedback *gl_find_feedback(gl_call *call, GLuint name) {
    return name ? gl_find_object(call, &call->ctx->feedbacks, "transform feedback object", name)
                : call->ctx->feedback.initial;
}

void gl_api_GenTransformFeedbacks(gl_call *call, GLsizei count, GLuint *names) {
    gl_generate_names(call, &call->ctx->feedbacks, count, names);
}

void gl_api_CreateTransformFeedbacks(gl_call *call, GLsizei count, GLuint *names) {
    gl_create_objects(call, &call->ctx->feedbacks, count, names, create_feedback);
}

GLboolean gl_api_IsTransformFeedback(gl_call *call, GLuint name) {
    return gl_names_find(&call->ctx->feedbacks, name) != NULL;
}

static void unbind_deleted(gl_context *ctx, void *feedback) {
    if (ctx->feedback.bound == feedback)
        gl_object_bind(&ctx->feedback.bound, ctx->feedback.initial);
}

static bool validate_inactive(gl_call *call, const gl_feedback *feedback) {
    return !feedback->active ||
           gl_reject(call, GL_INVALID_OPERATION, "transform feedback object %u is active", feedback->object.name);
}

void gl_api_DeleteTransformFeedbacks(gl_call *call, GLsizei count, const GLuint *names) {
    for (GLsizei i = 0; i < count; i++) {
        const gl_feedback *feedback = gl_names_find(&call->ctx->feedbacks, names[i]);
        if (feedback && !validate_inactive(call, feedback))
            return;
    }
    gl_delete_objects(call, &call->ctx->feedbacks, count, names, unbind_deleted);
}

/* Neither the old object nor the new can be capturing, so the engine's state stays as it is. */
void gl_api_BindTransformFeedback(gl_call *call, GLenum target, GLuint name) {
    gl_context *ctx = call->ctx;
    gl_feedback *feedback = NULL;
    if (target != GL_TRANSFORM_FEEDBACK)
        gl_reject_enum(call, "target", target);
    else if (gl_feedback_is_capturing(ctx))
        gl_reject(call, GL_INVALID_OPERATION, "transform feedback is active and not paused");
    else if (name)
        feedback = gl_realize_generated(call, &ctx->feedbacks, "transform feedback", name, create_feedback);
    else
        feedback = ctx->feedback.initial;
    if (feedback)
        gl_object_bind(&ctx->feedback.bound, feedback);
}

static bool validate_buffers(gl_call *call, const gl_feedback *feedback, const engine_feedback_layout *layout) {
    for (uint32_t i = 0; i < GL_LIMIT_FEEDBACK_BUFFERS; i++) {
        const gl_buffer *buffer = feedback->bindings[i].buffer;
        if (!layout->stride_dwords[i])
            continue;
        if (!buffer)
            return gl_reject(call, GL_INVALID_OPERATION, "the program writes to binding %u, which has no buffer", i);
        if (!gl_validate_buffer_access(call, buffer, 0, 0))
            return false;
    }
    return true;
}

static engine_feedback *create_run(const gl_feedback *feedback, const engine_feedback_layout *layout) {
    engine_buffer_range ranges[GL_LIMIT_FEEDBACK_BUFFERS] = {0};
    for (uint32_t i = 0; i < GL_LIMIT_FEEDBACK_BUFFERS; i++)
        if (layout->stride_dwords[i])
            ranges[i] = gl_buffer_binding_range(&feedback->bindings[i]);
    return engine_feedback_create(layout, ranges);
}

void gl_api_BeginTransformFeedback(gl_call *call, GLenum primitive) {
    gl_context *ctx = call->ctx;
    gl_feedback *feedback = ctx->feedback.bound;
    if (primitive != GL_POINTS && primitive != GL_LINES && primitive != GL_TRIANGLES) {
        gl_reject(call, GL_INVALID_ENUM, "mode 0x%04X is not GL_POINTS, GL_LINES or GL_TRIANGLES", primitive);
        return;
    }
    if (!validate_inactive(call, feedback))
        return;
    gl_object *program = NULL;
    const engine_feedback_layout *layout = gl_program_feedback_layout(ctx, &program);
    if (!layout) {
        gl_reject(call, GL_INVALID_OPERATION, "no program in use has varyings to capture");
        return;
    }
    if (!validate_buffers(call, feedback, layout))
        return;
    feedback->run = create_run(feedback, layout);
    if (!feedback->run) {
        gl_reject_memory(call);
        return;
    }
    feedback->active = true;
    feedback->primitive = primitive;
    feedback->program = gl_object_ref(program);
    feedback->next_active = ctx->feedback.first_active;
    ctx->feedback.first_active = feedback;
    ctx->dirty |= GL_DIRTY_FEEDBACK;
}

static bool validate_active(gl_call *call) {
    return call->ctx->feedback.bound->active ||
           gl_reject(call, GL_INVALID_OPERATION, "transform feedback is not active");
}

void gl_api_EndTransformFeedback(gl_call *call) {
    gl_context *ctx = call->ctx;
    gl_feedback *feedback = ctx->feedback.bound;
    if (!validate_active(call))
        return;
    gl_feedback **link = &ctx->feedback.first_active;
    while (*link != feedback)
        link = &(*link)->next_active;
    *link = feedback->next_active;

    engine_feedback_unref(feedback->last_run);
    feedback->last_run = feedback->run;
    feedback->run = NULL;
    feedback->active = false;
    feedback->paused = false;
    gl_object_bind(&feedback->program, NULL);
    ctx->engine.feedback = NULL;
    ctx->dirty |= GL_DIRTY_FEEDBACK;
}

void gl_api_PauseTransformFeedback(gl_call *call) {
    gl_context *ctx = call->ctx;
    if (!validate_active(call))
        return;
    if (ctx->feedback.bound->paused)
        gl_reject(call, GL_INVALID_OPERATION, "transform feedback is already paused");
    else
        GL_SET_STATE(ctx, feedback.bound->paused, true, GL_DIRTY_FEEDBACK);
}

void gl_api_ResumeTransformFeedback(gl_call *call) {
    gl_context *ctx = call->ctx;
    gl_object *program = NULL;
    if (!validate_active(call))
        return;
    if (!ctx->feedback.bound->paused)
        gl_reject(call, GL_INVALID_OPERATION, "transform feedback is not paused");
    else if (!gl_program_feedback_layout(ctx, &program) || program != ctx->feedback.bound->program)
        gl_reject(call, GL_INVALID_OPERATION, "program %u, which transform feedback began with, is not in use",
                  gl_object_name(ctx->feedback.bound->program));
    else
        GL_SET_STATE(ctx, feedback.bound->paused, false, GL_DIRTY_FEEDBACK);
}

static void bind_buffer(gl_call *call, GLuint name, GLuint index, GLuint buffer_name, GLintptr offset,
                        GLsizeiptr size) {
    gl_feedback *feedback = gl_find_feedback(call, name);
    if (!feedback || !validate_inactive(call, feedback) ||
        !gl_validate_index(call, "index", index, GL_LIMIT_FEEDBACK_BUFFERS))
        return;
    gl_buffer *buffer = buffer_name ? gl_find_buffer_value(call, buffer_name) : NULL;
    if (buffer || !buffer_name)
        gl_buffer_binding_set(&feedback->bindings[index],
                              (gl_buffer_binding){buffer, buffer ? offset : 0, buffer ? size : 0});
}

void gl_api_TransformFeedbackBufferBase(gl_call *call, GLuint name, GLuint index, GLuint buffer) {
    bind_buffer(call, name, index, buffer, 0, 0);
}

void gl_api_TransformFeedbackBufferRange(gl_call *call, GLuint name, GLuint index, GLuint buffer, GLintptr offset,
                                         GLsizeiptr size) {
    if (gl_validate_binding_range(call, GL_TRANSFORM_FEEDBACK_BUFFER, offset, size))
        bind_buffer(call, name, index, buffer, offset, size);
}

void gl_api_GetTransformFeedbackiv(gl_call *call, GLuint name, GLenum parameter, GLint *out) {
    const gl_feedback *feedback = gl_find_feedback(call, name);
    if (parameter != GL_TRANSFORM_FEEDBACK_PAUSED && parameter != GL_TRANSFORM_FEEDBACK_ACTIVE)
        gl_reject_enum(call, "transform feedback parameter", parameter);
    else if (feedback)
        *out = parameter == GL_TRANSFORM_FEEDBACK_PAUSED ? feedback->paused : feedback->active;
}

static const gl_buffer_binding *find_binding(gl_call *call, GLuint name, GLuint index) {
    const gl_feedback *feedback = gl_find_feedback(call, name);
    return feedback && gl_validate_index(call, "index", index, GL_LIMIT_FEEDBACK_BUFFERS) ? &feedback->bindings[index]
                                                                                          : NULL;
}

void gl_api_GetTransformFeedbacki_v(gl_call *call, GLuint name, GLenum parameter, GLuint index, GLint *out) {
    const gl_buffer_binding *binding = find_binding(call, name, index);
    if (parameter != GL_TRANSFORM_FEEDBACK_BUFFER_BINDING)
        gl_reject_enum(call, "indexed transform feedback parameter", parameter);
    else if (binding)
        *out = (GLint)gl_object_name(binding->buffer);
}

void gl_api_GetTransformFeedbacki64_v(gl_call *call, GLuint name, GLenum parameter, GLuint index, GLint64 *out) {
    const gl_buffer_binding *binding = find_binding(call, name, index);
    if (parameter != GL_TRANSFORM_FEEDBACK_BUFFER_START && parameter != GL_TRANSFORM_FEEDBACK_BUFFER_SIZE)
        gl_reject_enum(call, "64-bit transform feedback parameter", parameter);
    else if (binding)
        *out = parameter == GL_TRANSFORM_FEEDBACK_BUFFER_START ? binding->offset : binding->size;
}

static bool get_progress(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    const gl_feedback *feedback = call->ctx->feedback.bound;
    value->b[0] = row->name == GL_TRANSFORM_FEEDBACK_PAUSED ? feedback->paused : feedback->active;
    return true;
}

const gl_state_row gl_feedback_state_rows[] = {
    {GL_TRANSFORM_FEEDBACK_BINDING, GL_IN_ALL, GL_FIELD(NAME, 1, feedback.bound)},
    {GL_TRANSFORM_FEEDBACK_ACTIVE, GL_IN_ALL, GL_COMPUTED(BOOL, 1, get_progress)},
    {GL_TRANSFORM_FEEDBACK_PAUSED, GL_IN_ALL, GL_COMPUTED(BOOL, 1, get_progress)},
    {GL_MAX_TRANSFORM_FEEDBACK_BUFFERS, GL_IN_DESKTOP, GL_STATE_CONSTANT(INT, GL_LIMIT_FEEDBACK_BUFFERS)},
    {GL_MAX_VERTEX_STREAMS, GL_IN_DESKTOP, GL_STATE_CONSTANT(INT, GL_LIMIT_VERTEX_STREAMS)},
    GL_STATE_END,
};
