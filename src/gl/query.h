/* gl/query.h: query objects, and conditional rendering. */
#pragma once

#include "engine/query.h"
#include "gl/limits.h"
#include "gl/object.h"

typedef struct {
    gl_object object;
    GLenum target;
    bool active;
    uint64_t end_number;   /* counts up through the context's queries as they end */
    engine_query *counter; /* NULL until it is first begun */
} gl_query;

enum { GL_QUERY_SLOT_COUNT = 23 };

typedef struct {
    gl_query *active[GL_QUERY_SLOT_COUNT][GL_LIMIT_VERTEX_STREAMS];
    engine_query *condition; /* also set in the queue */
    gl_query *condition_query;
    bool condition_inverted;
    uint64_t ended_count, latest_seen_ready;
} gl_query_state;

/* Whether conditional rendering lets commands run, waiting for the result if there is a condition. For commands that
 * do not reach the engine as draws, clears or blits. */
bool gl_condition_holds(gl_context *ctx);

void gl_query_state_destroy(gl_context *ctx);
