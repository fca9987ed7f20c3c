#include "gl/context.h"

typedef struct {
    GLenum name;
    engine_query_kind kind;
    uint8_t apis;
    bool per_stream, is_boolean;
} query_target;

static const query_target targets[] = {
    {GL_SAMPLES_PASSED, ENGINE_QUERY_SAMPLES_PASSED, GL_IN_DESKTOP},
    {GL_ANY_SAMPLES_PASSED, ENGINE_QUERY_SAMPLES_PASSED, GL_IN_ALL, .is_boolean = true},
    {GL_ANY_SAMPLES_PASSED_CONSERVATIVE, ENGINE_QUERY_SAMPLES_PASSED, GL_IN_ALL, .is_boolean = true},
    {GL_PRIMITIVES_GENERATED, ENGINE_QUERY_PRIMITIVES_GENERATED, GL_IN_ALL, .per_stream = true},
    {GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, ENGINE_QUERY_PRIMITIVES_WRITTEN, GL_IN_ALL, .per_stream = true},
    {GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, ENGINE_QUERY_STREAM_OVERFLOW, GL_IN_DESKTOP, .per_stream = true,
     .is_boolean = true},
    {GL_TRANSFORM_FEEDBACK_OVERFLOW, ENGINE_QUERY_ANY_OVERFLOW, GL_IN_DESKTOP, .is_boolean = true},
    {GL_TIME_ELAPSED, ENGINE_QUERY_TIME_ELAPSED, GL_IN_ALL},
    {GL_TIMESTAMP, ENGINE_QUERY_TIMESTAMP, GL_IN_ALL},
    {GL_VERTICES_SUBMITTED, ENGINE_QUERY_VERTICES_SUBMITTED, GL_IN_DESKTOP},
    {GL_PRIMITIVES_SUBMITTED, ENGINE_QUERY_PRIMITIVES_SUBMITTED, GL_IN_DESKTOP},
    {GL_VERTEX_SHADER_INVOCATIONS, ENGINE_QUERY_VERTEX_INVOCATIONS, GL_IN_DESKTOP},
    {GL_TESS_CONTROL_SHADER_PATCHES, ENGINE_QUERY_CONTROL_PATCHES, GL_IN_DESKTOP},
    {GL_TESS_EVALUATION_SHADER_INVOCATIONS, ENGINE_QUERY_EVALUATION_INVOCATIONS, GL_IN_DESKTOP},
    {GL_GEOMETRY_SHADER_INVOCATIONS, ENGINE_QUERY_GEOMETRY_INVOCATIONS, GL_IN_DESKTOP},
    {GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, ENGINE_QUERY_GEOMETRY_PRIMITIVES, GL_IN_DESKTOP},
    {GL_CLIPPING_INPUT_PRIMITIVES, ENGINE_QUERY_CLIPPING_INPUTS, GL_IN_DESKTOP},
    {GL_CLIPPING_OUTPUT_PRIMITIVES, ENGINE_QUERY_CLIPPING_OUTPUTS, GL_IN_DESKTOP},
    {GL_FRAGMENT_SHADER_INVOCATIONS, ENGINE_QUERY_FRAGMENT_INVOCATIONS, GL_IN_DESKTOP},
    {GL_COMPUTE_SHADER_INVOCATIONS, ENGINE_QUERY_COMPUTE_INVOCATIONS, GL_IN_DESKTOP},
    {GL_TASK_SHADER_INVOCATIONS_EXT, ENGINE_QUERY_TASK_INVOCATIONS, GL_IN_DESKTOP},
    {GL_MESH_SHADER_INVOCATIONS_EXT, ENGINE_QUERY_MESH_INVOCATIONS, GL_IN_DESKTOP},
    {GL_MESH_PRIMITIVES_GENERATED_EXT, ENGINE_QUERY_MESH_PRIMITIVES, GL_IN_DESKTOP},
};

_Static_assert(UTIL_COUNT(targets) == GL_QUERY_SLOT_COUNT, "each target has a slot");

/* Only one occlusion query of any kind can be active, so those targets all use the first slot. */
static gl_query **slot_of(gl_context *ctx, const query_target *target, GLuint stream) {
    return &ctx->query.active[target->kind == ENGINE_QUERY_SAMPLES_PASSED ? 0 : target - targets][stream];
}

static const query_target *look_up_target(GLenum name) {
    for (size_t i = 0; i < UTIL_COUNT(targets); i++)
        if (targets[i].name == name)
            return &targets[i];
    return NULL;
}

static const query_target *find_target(gl_call *call, GLenum name, GLuint stream) {
    const query_target *target = look_up_target(name);
    if (!target || !(target->apis >> call->ctx->profile & 1)) {
        gl_reject_enum(call, "query target", name);
        return NULL;
    }
    return gl_validate_index(call, "index", stream, target->per_stream ? GL_LIMIT_VERTEX_STREAMS : 1) ? target : NULL;
}

/* Where the active query of a target is kept. NULL after an error. */
static gl_query **find_slot(gl_call *call, GLenum name, GLuint stream) {
    if (name == GL_TIMESTAMP) {
        gl_reject(call, GL_INVALID_ENUM, "GL_TIMESTAMP is taken by glQueryCounter, and is never begun or ended");
        return NULL;
    }
    const query_target *target = find_target(call, name, stream);
    return target ? slot_of(call->ctx, target, stream) : NULL;
}

static void release_query(gl_object *object) {
    engine_query_unref(((gl_query *)object)->counter);
}

static void *create_query(gl_context *ctx, GLuint name) {
    return gl_object_create(sizeof(gl_query), name, release_query);
}

void gl_api_GenQueries(gl_call *call, GLsizei count, GLuint *names) {
    gl_generate_names(call, &call->ctx->queries, count, names);
}

void gl_api_CreateQueries(gl_call *call, GLenum target, GLsizei count, GLuint *names) {
    if (!find_target(call, target, 0) || !gl_validate_not_negative(call, "count", count))
        return;
    for (GLsizei i = 0; i < count && gl_create_objects(call, &call->ctx->queries, 1, &names[i], create_query); i++)
        ((gl_query *)gl_names_find(&call->ctx->queries, names[i]))->target = target;
}

GLboolean gl_api_IsQuery(gl_call *call, GLuint name) {
    return gl_names_find(&call->ctx->queries, name) != NULL;
}

static void stop_counter(gl_context *ctx, gl_query *query) {
    engine_end_query(ctx->queue, query->counter);
    query->end_number = ++ctx->query.ended_count;
    query->active = false;
}

static void end_query(gl_context *ctx, gl_query **slot) {
    stop_counter(ctx, *slot);
    gl_object_bind(slot, NULL);
}

/* NULL for every query. */
static void end_if_active(gl_context *ctx, void *query) {
    for (uint32_t kind = 0; kind < GL_QUERY_SLOT_COUNT; kind++) {
        for (uint32_t stream = 0; stream < GL_LIMIT_VERTEX_STREAMS; stream++) {
            gl_query **slot = &ctx->query.active[kind][stream];
            if (*slot && (!query || *slot == query))
                end_query(ctx, slot);
        }
    }
}

void gl_api_DeleteQueries(gl_call *call, GLsizei count, const GLuint *names) {
    gl_delete_objects(call, &call->ctx->queries, count, names, end_if_active);
}

static void end_condition(gl_context *ctx) {
    engine_set_condition(ctx->queue, NULL, false);
    ctx->query.condition = NULL;
    gl_object_bind(&ctx->query.condition_query, NULL);
}

void gl_query_state_destroy(gl_context *ctx) {
    end_if_active(ctx, NULL);
    if (ctx->query.condition_query)
        end_condition(ctx);
}

static bool validate_inactive(gl_call *call, const gl_query *query) {
    return !query->active || gl_reject(call, GL_INVALID_OPERATION, "query %u is active", query->object.name);
}

static bool validate_restart(gl_call *call, const gl_query *query, GLenum target) {
    if (query->target && query->target != target)
        return gl_reject(call, GL_INVALID_OPERATION, "query %u is for %s", query->object.name,
                         gl_enum_name(query->target));
    if (query == call->ctx->query.condition_query)
        return gl_reject(call, GL_INVALID_OPERATION, "query %u is the condition for rendering", query->object.name);
    return validate_inactive(call, query);
}

/* Gives the query a new counter. NULL after an error. */
static gl_query *restart_query(gl_call *call, GLenum target, GLuint stream, GLuint name) {
    if (!name) {
        gl_reject(call, GL_INVALID_OPERATION, "0 is not the name of a query");
        return NULL;
    }
    gl_names *names = &call->ctx->queries;
    bool takes_any_name = gl_is_compatibility(call->ctx) && target != GL_TIMESTAMP;
    gl_query *query = takes_any_name ? gl_realize_object(call, names, "query", name, create_query)
                                     : gl_realize_generated(call, names, "query", name, create_query);
    if (!query || !validate_restart(call, query, target))
        return NULL;
    query->target = target;
    engine_query *counter = engine_query_create(look_up_target(target)->kind, stream);
    if (!counter) {
        gl_reject_memory(call);
        return NULL;
    }
    engine_query_unref(query->counter);
    query->counter = counter;
    return query;
}

void gl_api_BeginQueryIndexed(gl_call *call, GLenum target, GLuint stream, GLuint name) {
    gl_query **slot = find_slot(call, target, stream);
    if (!slot)
        return;
    if (*slot) {
        gl_reject(call, GL_INVALID_OPERATION, "query %u is still active for %s", (*slot)->object.name,
                  gl_enum_name((*slot)->target));
        return;
    }
    gl_query *query = restart_query(call, target, stream, name);
    if (!query)
        return;
    query->active = true;
    gl_object_bind(slot, query);
    engine_begin_query(call->ctx->queue, query->counter);
}

void gl_api_EndQueryIndexed(gl_call *call, GLenum target, GLuint stream) {
    gl_query **slot = find_slot(call, target, stream);
    if (slot && *slot && (*slot)->target == target)
        end_query(call->ctx, slot);
    else if (slot)
        gl_reject(call, GL_INVALID_OPERATION, "no query is active for %s", gl_enum_name(target));
}

void gl_api_BeginQuery(gl_call *call, GLenum target, GLuint name) {
    gl_api_BeginQueryIndexed(call, target, 0, name);
}

void gl_api_EndQuery(gl_call *call, GLenum target) {
    gl_api_EndQueryIndexed(call, target, 0);
}

void gl_api_QueryCounter(gl_call *call, GLuint name, GLenum target) {
    if (target != GL_TIMESTAMP) {
        gl_reject_enum(call, "counter", target);
        return;
    }
    gl_query *query = restart_query(call, target, 0, name);
    if (query)
        stop_counter(call->ctx, query);
}

void gl_api_GetQueryIndexediv(gl_call *call, GLenum target_name, GLuint stream, GLenum name, GLint *out) {
    const query_target *target = find_target(call, target_name, stream);
    if (!target)
        return;
    const gl_query *active = *slot_of(call->ctx, target, stream);
    if (name == GL_CURRENT_QUERY)
        *out = active && active->target == target_name ? (GLint)active->object.name : 0;
    else if (name == GL_QUERY_COUNTER_BITS)
        *out = target->is_boolean ? 1 : 64;
    else
        gl_reject_enum(call, "parameter of a query target", name);
}

void gl_api_GetQueryiv(gl_call *call, GLenum target, GLenum name, GLint *out) {
    gl_api_GetQueryIndexediv(call, target, 0, name, out);
}

static uint64_t result_of(gl_context *ctx, const gl_query *query) {
    uint64_t result = query->counter ? engine_query_result(ctx->queue, query->counter) : 0;
    ctx->query.latest_seen_ready = UTIL_MAX(ctx->query.latest_seen_ready, query->end_number);
    return look_up_target(query->target)->is_boolean ? result != 0 : result;
}

/* GL 4.6 §4.2.3: results become available in order. The engine's need not, so asking for one may wait a little. */
static bool is_ready(gl_context *ctx, const gl_query *query) {
    if (query->end_number > ctx->query.latest_seen_ready && engine_query_is_ready(ctx->queue, query->counter))
        ctx->query.latest_seen_ready = query->end_number;
    return query->end_number <= ctx->query.latest_seen_ready;
}

/* False if there is nothing to write: after an error, or for a result that is not to be waited for. */
static bool read_property(gl_call *call, const gl_query *query, GLenum name, uint64_t *value) {
    if (gl_is_es(call->ctx) && name != GL_QUERY_RESULT && name != GL_QUERY_RESULT_AVAILABLE)
        return gl_reject_enum(call, "query parameter", name);
    switch (name) {
    case GL_QUERY_TARGET:
        *value = query->target;
        return true;
    case GL_QUERY_RESULT_AVAILABLE:
        *value = is_ready(call->ctx, query);
        return true;
    case GL_QUERY_RESULT_NO_WAIT:
    case GL_QUERY_RESULT:
        if (name == GL_QUERY_RESULT_NO_WAIT && !is_ready(call->ctx, query))
            return false;
        *value = result_of(call->ctx, query);
        return true;
    default:
        return gl_reject_enum(call, "query parameter", name);
    }
}

/* With a buffer, `out` is an offset in it. */
static void get_property(gl_call *call, GLuint query_name, GLenum name, gl_state_type type, gl_buffer *buffer,
                         void *out) {
    if (gl_reject_if_lost(call)) {
        if (name == GL_QUERY_RESULT_AVAILABLE && !buffer)
            gl_state_convert_integer(GL_TRUE, type, out);
        return;
    }
    const gl_query *query = gl_find_object(call, &call->ctx->queries, "query", query_name);
    size_t size = type == GL_STATE_INT64 ? sizeof(int64_t) : sizeof(int32_t);
    if (!query || !validate_inactive(call, query))
        return;
    if (buffer && !(gl_validate_not_negative(call, "offset", (intptr_t)out) &&
                    gl_validate_buffer_access(call, buffer, (uintptr_t)out, size)))
        return;
    /* A buffer is written in the order of commands, by when the result is there. */
    if (buffer && name != GL_QUERY_TARGET)
        result_of(call->ctx, query);
    uint64_t value = 0;
    if (!read_property(call, query, name, &value))
        return;
    int64_t converted;
    gl_state_convert_integer((int64_t)value, type, buffer ? &converted : out);
    if (buffer)
        engine_write_buffer(call->ctx->queue, (engine_buffer_range){buffer->storage, (uintptr_t)out, size}, &converted);
}

void gl_api_GetQueryObjectiv(gl_call *call, GLuint query, GLenum name, GLint *out) {
    get_property(call, query, name, GL_STATE_INT, call->ctx->buffers.query, out);
}

void gl_api_GetQueryObjectuiv(gl_call *call, GLuint query, GLenum name, GLuint *out) {
    get_property(call, query, name, GL_STATE_UINT, call->ctx->buffers.query, out);
}

void gl_api_GetQueryObjecti64v(gl_call *call, GLuint query, GLenum name, GLint64 *out) {
    get_property(call, query, name, GL_STATE_INT64, call->ctx->buffers.query, out);
}

void gl_api_GetQueryObjectui64v(gl_call *call, GLuint query, GLenum name, GLuint64 *out) {
    get_property(call, query, name, GL_STATE_INT64, call->ctx->buffers.query, out);
}

static void get_into_buffer(gl_call *call, GLuint query, GLuint buffer_name, GLenum name, gl_state_type type,
                            GLintptr offset) {
    gl_buffer *buffer = gl_find_buffer(call, buffer_name);
    if (buffer)
        get_property(call, query, name, type, buffer, (void *)offset);
}

void gl_api_GetQueryBufferObjectiv(gl_call *call, GLuint query, GLuint buffer, GLenum name, GLintptr offset) {
    get_into_buffer(call, query, buffer, name, GL_STATE_INT, offset);
}

void gl_api_GetQueryBufferObjectuiv(gl_call *call, GLuint query, GLuint buffer, GLenum name, GLintptr offset) {
    get_into_buffer(call, query, buffer, name, GL_STATE_UINT, offset);
}

void gl_api_GetQueryBufferObjecti64v(gl_call *call, GLuint query, GLuint buffer, GLenum name, GLintptr offset) {
    get_into_buffer(call, query, buffer, name, GL_STATE_INT64, offset);
}

void gl_api_GetQueryBufferObjectui64v(gl_call *call, GLuint query, GLuint buffer, GLenum name, GLintptr offset) {
    get_into_buffer(call, query, buffer, name, GL_STATE_INT64, offset);
}

/* GL 4.6 §10.9 */
static bool validate_condition(gl_call *call, const gl_query *query, GLuint name, GLenum mode) {
    bool is_mode = (mode >= GL_QUERY_WAIT && mode <= GL_QUERY_BY_REGION_NO_WAIT) ||
                   (mode >= GL_QUERY_WAIT_INVERTED && mode <= GL_QUERY_BY_REGION_NO_WAIT_INVERTED);
    if (call->ctx->query.condition_query)
        return gl_reject(call, GL_INVALID_OPERATION, "rendering is already conditional");
    if (!is_mode)
        return gl_reject_enum(call, "mode", mode);
    if (!query && gl_names_is_used(&call->ctx->queries, name))
        return gl_reject(call, GL_INVALID_OPERATION, "query %u has never been begun", name);
    if (!query)
        return gl_reject(call, GL_INVALID_VALUE, "there is no query %u", name);
    if (query->target != GL_SAMPLES_PASSED && !look_up_target(query->target)->is_boolean)
        return gl_reject(call, GL_INVALID_OPERATION, "query %u is for %s, which is no condition", name,
                         gl_enum_name(query->target));
    return validate_inactive(call, query);
}

void gl_api_BeginConditionalRender(gl_call *call, GLuint name, GLenum mode) {
    gl_query_state *state = &call->ctx->query;
    gl_query *query = gl_names_find(&call->ctx->queries, name);
    if (!validate_condition(call, query, name, mode))
        return;
    gl_object_bind(&state->condition_query, query);
    state->condition = query->counter;
    state->condition_inverted = mode >= GL_QUERY_WAIT_INVERTED;
    engine_set_condition(call->ctx->queue, query->counter, state->condition_inverted);
}

void gl_api_EndConditionalRender(gl_call *call) {
    if (call->ctx->query.condition_query)
        end_condition(call->ctx);
    else
        gl_reject(call, GL_INVALID_OPERATION, "rendering is not conditional");
}

bool gl_condition_holds(gl_context *ctx) {
    const gl_query *query = ctx->query.condition_query;
    return !query || !query->counter || (result_of(ctx, query) != 0) != ctx->query.condition_inverted;
}

static bool get_time(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->i64[0] = (int64_t)engine_time_ns();
    return true;
}

const gl_state_row gl_query_state_rows[] = {
    {GL_TIMESTAMP, GL_IN_ALL, GL_COMPUTED(INT64, 1, get_time)},
    {GL_GPU_DISJOINT_EXT, GL_IN_ES, GL_STATE_CONSTANT(BOOL, false)},
    GL_STATE_END,
};
