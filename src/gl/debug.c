#include "gl/context.h"

#include <stdlib.h>

/* One call of glDebugMessageControl, for one id or for all. Any of the three enums may be GL_DONT_CARE. */
struct gl_debug_rule {
    GLenum source, type, severity;
    bool has_id, enables;
    GLuint id;
};

static bool is_source(GLenum source) {
    return source >= GL_DEBUG_SOURCE_API && source <= GL_DEBUG_SOURCE_OTHER;
}

static bool is_type(GLenum type) {
    return (type >= GL_DEBUG_TYPE_ERROR && type <= GL_DEBUG_TYPE_OTHER) ||
           (type >= GL_DEBUG_TYPE_MARKER && type <= GL_DEBUG_TYPE_POP_GROUP);
}

static bool is_severity(GLenum severity) {
    return (severity >= GL_DEBUG_SEVERITY_HIGH && severity <= GL_DEBUG_SEVERITY_LOW) ||
           severity == GL_DEBUG_SEVERITY_NOTIFICATION;
}

static bool matches(GLenum pattern, GLenum value) {
    return pattern == GL_DONT_CARE || pattern == value;
}

/* Whether `rule` decides every message that `other` does. */
static bool covers(const gl_debug_rule *rule, const gl_debug_rule *other) {
    return matches(rule->source, other->source) && matches(rule->type, other->type) &&
           matches(rule->severity, other->severity) && (!rule->has_id || (other->has_id && rule->id == other->id));
}

static bool is_wanted(const gl_debug_group *group, const gl_debug_message *message) {
    gl_debug_rule exact = {message->source, message->type, message->severity, .has_id = true, .id = message->id};
    for (uint32_t i = group->rule_count; i-- > 0;)
        if (covers(&group->rules[i], &exact))
            return group->rules[i].enables;
    return message->severity != GL_DEBUG_SEVERITY_LOW;
}

/* Rules that can no longer decide anything are dropped, so that switching back and forth takes no memory. */
static bool add_rule(gl_debug_group *group, gl_debug_rule rule) {
    gl_debug_rule *rules = realloc(group->rules, (group->rule_count + 1) * sizeof *rules);
    if (!rules)
        return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < group->rule_count; i++)
        if (!covers(&rule, &rules[i]))
            rules[kept++] = rules[i];
    rules[kept] = rule;
    group->rules = rules;
    group->rule_count = kept + 1;
    return true;
}

void gl_debug_send(gl_context *ctx, const gl_debug_message *message) {
    gl_debug_state *debug = &ctx->debug;
    if (!debug->output || !is_wanted(&debug->groups[debug->top_group], message))
        return;
    if (!debug->callback && debug->log_count == GL_LIMIT_DEBUG_LOGGED_MESSAGES)
        return;
    char *text = strndup(message->text, GL_LIMIT_DEBUG_MESSAGE_LENGTH - 1);
    if (!text)
        return;
    if (debug->callback) {
        debug->callback(message->source, message->type, message->id, message->severity, (GLsizei)strlen(text), text,
                        debug->callback_argument);
        free(text);
        return;
    }
    gl_debug_message *logged = &debug->log[(debug->log_first + debug->log_count++) % GL_LIMIT_DEBUG_LOGGED_MESSAGES];
    *logged = *message;
    logged->text = text;
}

void gl_api_DebugMessageCallback(gl_call *call, GLDEBUGPROC callback, const void *argument) {
    call->ctx->debug.callback = callback;
    call->ctx->debug.callback_argument = argument;
}

static bool validate_rule(gl_call *call, const gl_debug_rule *rule, GLsizei count) {
    if (rule->source != GL_DONT_CARE && !is_source(rule->source))
        return gl_reject_enum(call, "source", rule->source);
    if (rule->type != GL_DONT_CARE && !is_type(rule->type))
        return gl_reject_enum(call, "type", rule->type);
    if (rule->severity != GL_DONT_CARE && !is_severity(rule->severity))
        return gl_reject_enum(call, "severity", rule->severity);
    if (count > 0 && (rule->source == GL_DONT_CARE || rule->type == GL_DONT_CARE || rule->severity != GL_DONT_CARE))
        return gl_reject(call, GL_INVALID_OPERATION, "ids need a source, a type, and a severity of GL_DONT_CARE");
    return gl_validate_not_negative(call, "count", count);
}

void gl_api_DebugMessageControl(gl_call *call, GLenum source, GLenum type, GLenum severity, GLsizei count,
                                const GLuint *ids, GLboolean enabled) {
    gl_debug_state *debug = &call->ctx->debug;
    gl_debug_rule rule = {source, type, severity, .has_id = count > 0, .enables = enabled};
    if (!validate_rule(call, &rule, count))
        return;
    for (GLsizei i = 0; i < UTIL_MAX(count, 1); i++) {
        rule.id = rule.has_id ? ids[i] : 0;
        if (!add_rule(&debug->groups[debug->top_group], rule)) {
            gl_reject_memory(call);
            return;
        }
    }
}

/* The caller frees it. NULL after an error. */
static char *copy_application_text(gl_call *call, GLenum source, GLsizei length, const GLchar *text) {
    if (source != GL_DEBUG_SOURCE_APPLICATION && source != GL_DEBUG_SOURCE_THIRD_PARTY) {
        gl_reject_enum(call, "source for the application's messages", source);
        return NULL;
    }
    size_t size = length < 0 && text ? strlen(text) : (size_t)UTIL_MAX(length, 0);
    if (size >= GL_LIMIT_DEBUG_MESSAGE_LENGTH) {
        gl_reject(call, GL_INVALID_VALUE, "a message of %zu characters does not fit GL_MAX_DEBUG_MESSAGE_LENGTH", size);
        return NULL;
    }
    char *copy = strndup(text ? text : "", size);
    if (!copy)
        gl_reject_memory(call);
    return copy;
}

void gl_api_DebugMessageInsert(gl_call *call, GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                               const GLchar *message) {
    if (!is_type(type)) {
        gl_reject_enum(call, "type", type);
        return;
    }
    if (!is_severity(severity)) {
        gl_reject_enum(call, "severity", severity);
        return;
    }
    char *text = copy_application_text(call, source, length, message);
    if (text)
        gl_debug_send(call->ctx, &(gl_debug_message){source, type, severity, id, text});
    free(text);
}

static void drop_oldest_logged(gl_debug_state *debug) {
    free((void *)debug->log[debug->log_first].text);
    debug->log_first = (debug->log_first + 1) % GL_LIMIT_DEBUG_LOGGED_MESSAGES;
    debug->log_count--;
}

GLuint gl_api_GetDebugMessageLog(gl_call *call, GLuint count, GLsizei capacity, GLenum *sources, GLenum *types,
                                 GLuint *ids, GLenum *severities, GLsizei *lengths, GLchar *texts) {
    gl_debug_state *debug = &call->ctx->debug;
    if (texts && !gl_validate_not_negative(call, "buffer size", capacity))
        return 0;
    GLuint taken = 0;
    for (; taken < count && debug->log_count; taken++) {
        const gl_debug_message *message = &debug->log[debug->log_first];
        GLsizei size = (GLsizei)strlen(message->text) + 1;
        if (texts) {
            if (size > capacity)
                break;
            texts = mempcpy(texts, message->text, size);
            capacity -= size;
        }
        if (sources)
            sources[taken] = message->source;
        if (types)
            types[taken] = message->type;
        if (ids)
            ids[taken] = message->id;
        if (severities)
            severities[taken] = message->severity;
        if (lengths)
            lengths[taken] = size;
        drop_oldest_logged(debug);
    }
    return taken;
}

void gl_api_PushDebugGroup(gl_call *call, GLenum source, GLuint id, GLsizei length, const GLchar *message) {
    gl_debug_state *debug = &call->ctx->debug;
    if (debug->top_group + 1 == GL_LIMIT_DEBUG_GROUPS) {
        gl_reject(call, GL_STACK_OVERFLOW, "debug groups are already nested %d deep", GL_LIMIT_DEBUG_GROUPS);
        return;
    }
    char *text = copy_application_text(call, source, length, message);
    if (!text)
        return;
    const gl_debug_group *outer = &debug->groups[debug->top_group];
    gl_debug_group group = {{source, GL_DEBUG_TYPE_PUSH_GROUP, GL_DEBUG_SEVERITY_NOTIFICATION, id, text}};
    if (outer->rule_count) {
        group.rules = malloc(outer->rule_count * sizeof *group.rules);
        if (!group.rules) {
            free(text);
            gl_reject_memory(call);
            return;
        }
        memcpy(group.rules, outer->rules, outer->rule_count * sizeof *group.rules);
        group.rule_count = outer->rule_count;
    }
    debug->groups[++debug->top_group] = group;
    gl_debug_send(call->ctx, &group.message);
}

static void free_group(const gl_debug_group *group) {
    free((void *)group->message.text);
    free(group->rules);
}

void gl_api_PopDebugGroup(gl_call *call) {
    gl_debug_state *debug = &call->ctx->debug;
    if (debug->top_group == 0) {
        gl_reject(call, GL_STACK_UNDERFLOW, "no debug group has been pushed");
        return;
    }
    gl_debug_group group = debug->groups[debug->top_group--];
    group.message.type = GL_DEBUG_TYPE_POP_GROUP;
    gl_debug_send(call->ctx, &group.message);
    free_group(&group);
}

static bool get_next_length(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    const gl_debug_state *debug = &call->ctx->debug;
    value->u[0] = debug->log_count ? strlen(debug->log[debug->log_first].text) + 1 : 0;
    return true;
}

static bool get_group_depth(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->u[0] = call->ctx->debug.top_group + 1;
    return true;
}

const gl_state_row gl_debug_state_rows[] = {
    {GL_DEBUG_OUTPUT, GL_IN_ALL, GL_SWITCH(debug.output, 0)},
    {GL_DEBUG_OUTPUT_SYNCHRONOUS, GL_IN_ALL, GL_SWITCH(debug.synchronous, 0)},
    {GL_DEBUG_CALLBACK_FUNCTION, GL_IN_ALL, GL_FIELD(POINTER, 1, debug.callback)},
    {GL_DEBUG_CALLBACK_USER_PARAM, GL_IN_ALL, GL_FIELD(POINTER, 1, debug.callback_argument)},
    {GL_DEBUG_LOGGED_MESSAGES, GL_IN_ALL, GL_FIELD(UINT, 1, debug.log_count)},
    {GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH, GL_IN_ALL, GL_COMPUTED(UINT, 1, get_next_length)},
    {GL_DEBUG_GROUP_STACK_DEPTH, GL_IN_ALL, GL_COMPUTED(UINT, 1, get_group_depth)},
    {GL_MAX_DEBUG_MESSAGE_LENGTH, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_DEBUG_MESSAGE_LENGTH)},
    {GL_MAX_DEBUG_LOGGED_MESSAGES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_DEBUG_LOGGED_MESSAGES)},
    {GL_MAX_DEBUG_GROUP_STACK_DEPTH, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_DEBUG_GROUPS)},
    {GL_MAX_LABEL_LENGTH, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_LABEL_LENGTH)},
    GL_STATE_END,
};

void gl_debug_state_init(gl_context *ctx) {
    const char *topics = getenv("SMALTI_DEBUG");
    ctx->debug.prints_errors = topics && strstr(topics, "errors");
    ctx->debug.output = ctx->flags & GL_CONTEXT_FLAG_DEBUG_BIT;
}

void gl_debug_state_destroy(gl_context *ctx) {
    gl_debug_state *debug = &ctx->debug;
    while (debug->log_count)
        drop_oldest_logged(debug);
    for (uint32_t i = 0; i <= debug->top_group; i++)
        free_group(&debug->groups[i]);
}
