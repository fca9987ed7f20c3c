/* gl/feedback.h: transform feedback objects. */
#pragma once

#include "gl/buffer.h"

typedef struct gl_feedback {
    gl_object object;
    gl_buffer_binding bindings[GL_LIMIT_FEEDBACK_BUFFERS];
    bool active, paused;
    ir_topology primitive;
    gl_object *program;        /* that it was begun with, while it is active */
    engine_feedback *run;      /* while it is active */
    engine_feedback *last_run; /* the last that ended, which glDrawTransformFeedback counts */
    struct gl_feedback *next_active;
} gl_feedback;

typedef struct {
    gl_feedback *bound, *initial; /* never NULL; the second has the name 0 */
    gl_feedback *first_active;
} gl_feedback_state;

/* While this holds, the programs in use may not change (GL 4.6 §13.3.2). */
bool gl_feedback_is_capturing(const gl_context *ctx);
/* Whether an active feedback object of this context was begun with `program`, which may then not be linked. */
bool gl_feedback_uses_program(gl_context *ctx, const void *program);

/* The object called `name`, which may be 0; or GL_INVALID_OPERATION and NULL. */
gl_feedback *gl_find_feedback(gl_call *call, GLuint name);

bool gl_feedback_state_init(gl_context *ctx);
void gl_feedback_state_destroy(gl_context *ctx);
