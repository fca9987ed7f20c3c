/* gl/debug.h: KHR_debug: the messages that a context sends, and who hears them. */
#pragma once

#include "gl/call.h"

enum { GL_LIMIT_DEBUG_MESSAGE_LENGTH = 4096, GL_LIMIT_DEBUG_LOGGED_MESSAGES = 64, GL_LIMIT_DEBUG_GROUPS = 64 };

typedef struct {
    GLenum source, type, severity;
    GLuint id;
    const char *text;
} gl_debug_message;

typedef struct gl_debug_rule gl_debug_rule;

typedef struct {
    gl_debug_message message; /* that pushed it */
    gl_debug_rule *rules;     /* the last that matches decides */
    uint32_t rule_count;
} gl_debug_group;

typedef struct {
    bool output, synchronous;
    bool prints_errors; /* to stderr, because SMALTI_DEBUG says "errors" */
    GLDEBUGPROC callback;
    const void *callback_argument;
    gl_debug_group groups[GL_LIMIT_DEBUG_GROUPS];
    uint32_t top_group;
    gl_debug_message log[GL_LIMIT_DEBUG_LOGGED_MESSAGES];
    uint32_t log_first, log_count;
} gl_debug_state;

/* Passes the message to the callback or the log, if the application wants it. Long text is cut short. */
void gl_debug_send(gl_context *ctx, const gl_debug_message *message);

void gl_debug_state_init(gl_context *ctx);
void gl_debug_state_destroy(gl_context *ctx);
