/* engine/query.h: counters that the pipeline adds to. Several may be active at once, also of one kind. */
#pragma once

#include "engine/engine.h"

typedef enum {
    ENGINE_QUERY_SAMPLES_PASSED,
    ENGINE_QUERY_PRIMITIVES_GENERATED,
    ENGINE_QUERY_PRIMITIVES_WRITTEN,
    ENGINE_QUERY_STREAM_OVERFLOW,
    ENGINE_QUERY_ANY_OVERFLOW,
    ENGINE_QUERY_TIME_ELAPSED,
    ENGINE_QUERY_TIMESTAMP, /* only ended, never begun */

    /* Pipeline statistics. Like all results, they do not depend on the number of threads. */
    ENGINE_QUERY_VERTICES_SUBMITTED,
    ENGINE_QUERY_PRIMITIVES_SUBMITTED,
    ENGINE_QUERY_VERTEX_INVOCATIONS,
    ENGINE_QUERY_CONTROL_PATCHES,
    ENGINE_QUERY_EVALUATION_INVOCATIONS,
    ENGINE_QUERY_GEOMETRY_INVOCATIONS,
    ENGINE_QUERY_GEOMETRY_PRIMITIVES,
    ENGINE_QUERY_CLIPPING_INPUTS,
    ENGINE_QUERY_CLIPPING_OUTPUTS, /* a primitive that is cut counts once */
    ENGINE_QUERY_FRAGMENT_INVOCATIONS,
    ENGINE_QUERY_COMPUTE_INVOCATIONS,
    ENGINE_QUERY_TASK_INVOCATIONS,
    ENGINE_QUERY_MESH_INVOCATIONS,
    ENGINE_QUERY_MESH_PRIMITIVES,
    ENGINE_QUERY_KIND_COUNT,
} engine_query_kind;

typedef struct engine_query engine_query;

/* A query is used once: beginning again means making another. NULL when memory runs out. */
engine_query *engine_query_create(engine_query_kind kind, uint32_t stream);
void engine_query_unref(engine_query *query); /* takes NULL */
void engine_begin_query(engine_queue *queue, engine_query *query);
void engine_end_query(engine_queue *queue, engine_query *query);

bool engine_query_is_ready(engine_queue *queue, engine_query *query);   /* flushes, so polling ends */
uint64_t engine_query_result(engine_queue *queue, engine_query *query); /* waits */
uint64_t engine_time_ns(void);

/* Until the next call, draws add nothing to queries of these kinds: a bit for each. */
void engine_ignore_queries(engine_queue *queue, uint32_t kinds);

/* Until it is set to NULL, draws, clears and blits run only if the result is not zero (or, inverted, if it is). */
void engine_set_condition(engine_queue *queue, engine_query *query, bool inverted);
