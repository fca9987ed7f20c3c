#include "engine/counters.h"
#include "engine/pass.h"

#include <stdlib.h>

struct engine_query {
    engine_resource resource;
    engine_query_kind kind;
    uint32_t stream;
    _Atomic uint64_t value;
    bool is_active;
    LIST_ENTRY(engine_query) link;
};

static void destroy_query(engine_resource *resource) {
    free(resource);
}

engine_query *engine_query_create(engine_query_kind kind, uint32_t stream) {
    engine_query *query = malloc(sizeof *query);
    if (query)
        *query = (engine_query){{.references = 1, .destroy = destroy_query}, kind, stream};
    return query;
}

void engine_query_unref(engine_query *query) {
    if (query)
        engine_resource_unref(&query->resource);
}

static bool is_timer(const engine_query *query) {
    return query->kind == ENGINE_QUERY_TIME_ELAPSED || query->kind == ENGINE_QUERY_TIMESTAMP;
}

/* The value starts as zero, so this leaves the time after one reading and the time between them after two. */
static bool read_clock(engine_worker *worker, void *data, uint32_t index) {
    engine_query *query = *(engine_query **)data;
    query->value = engine_time_ns() - query->value;
    return true;
}

static void queue_clock_reading(engine_queue *queue, engine_query *query) {
    engine_pass_end(queue);
    engine_task *task = engine_task_create(queue, read_clock, sizeof(engine_query *));
    if (!task)
        return;
    *(engine_query **)engine_task_data(task) = query;
    engine_task_use(task, &query->resource, ENGINE_WRITES);
    task->work.after.last = queue->last_ticket;
    engine_task_submit(task, 1, 0);
    queue->barrier_ticket = queue->last_ticket;
    engine_flush(queue); /* or the clock would be read only once someone waits */
}

void engine_begin_query(engine_queue *queue, engine_query *query) {
    if (is_timer(query)) {
        queue_clock_reading(queue, query);
        return;
    }
    engine_resource_ref(&query->resource);
    query->is_active = true;
    LIST_INSERT_HEAD(&queue->active_queries, query, link);
    queue->stale |= ENGINE_CHANGED_QUERIES;
}

void engine_end_query(engine_queue *queue, engine_query *query) {
    if (is_timer(query))
        queue_clock_reading(queue, query);
    if (!query->is_active)
        return;
    query->is_active = false;
    LIST_REMOVE(query, link);
    /* Even if it counted no draw, it is ready only after those before it (GL 4.6 §4.2.1). */
    if (queue->pass)
        engine_task_use(queue->pass->tiles, &query->resource, ENGINE_WRITES);
    else
        query->resource.last_write = queue->last_ticket;
    engine_query_unref(query);
    queue->stale |= ENGINE_CHANGED_QUERIES;
}

void engine_drop_queries(engine_queue *queue) {
    for (engine_query *query = LIST_FIRST(&queue->active_queries), *next; query; query = next) {
        next = LIST_NEXT(query, link);
        engine_end_query(queue, query);
    }
    engine_set_condition(queue, NULL, false);
}

bool engine_query_is_ready(engine_queue *queue, engine_query *query) {
    if (engine_resource_is_idle(queue, &query->resource, ENGINE_READS))
        return true;
    engine_flush(queue);
    return engine_resource_is_idle(queue, &query->resource, ENGINE_READS);
}

uint64_t engine_query_result(engine_queue *queue, engine_query *query) {
    engine_wait_for_resource(queue, &query->resource, ENGINE_READS);
    bool is_boolean = query->kind == ENGINE_QUERY_STREAM_OVERFLOW || query->kind == ENGINE_QUERY_ANY_OVERFLOW;
    return is_boolean ? query->value != 0 : query->value;
}

void engine_set_condition(engine_queue *queue, engine_query *query, bool inverted) {
    if (query)
        engine_resource_ref(&query->resource);
    engine_query_unref(queue->condition);
    queue->condition = query;
    queue->condition_is_inverted = inverted;
}

bool engine_condition_passes(engine_queue *queue) {
    return !queue->condition || (engine_query_result(queue, queue->condition) != 0) != queue->condition_is_inverted;
}

static bool is_ignored(const engine_queue *queue, const engine_query *query) {
    return queue->ignored_queries >> query->kind & 1;
}

bool engine_has_active_query(const engine_queue *queue, engine_query_kind kind) {
    const engine_query *query;
    LIST_FOREACH(query, &queue->active_queries, link) {
        if (query->kind == kind && !is_ignored(queue, query))
            return true;
    }
    return false;
}

void engine_ignore_queries(engine_queue *queue, uint32_t kinds) {
    queue->ignored_queries = kinds;
    if (!LIST_EMPTY(&queue->active_queries))
        queue->stale |= ENGINE_CHANGED_QUERIES;
}

void engine_add_to_queries(engine_queue *queue, engine_query_kind kind, uint64_t count) {
    engine_query *query;
    LIST_FOREACH(query, &queue->active_queries, link) {
        if (query->kind == kind && !is_ignored(queue, query))
            query->value += count;
    }
}

engine_counters *engine_counters_create(engine_task *pass) {
    uint32_t count = 0;
    engine_query *query;
    LIST_FOREACH(query, &pass->queue->active_queries, link) {
        count++;
    }
    size_t size = sizeof(engine_counters) + count * sizeof(engine_query *);
    engine_counters *counters = count ? engine_task_allocate(pass, size) : NULL;
    if (!counters)
        return NULL;
    memset(counters, 0, size);
    LIST_FOREACH(query, &pass->queue->active_queries, link) {
        if (is_ignored(pass->queue, query))
            continue;
        engine_task_use(pass, &query->resource, ENGINE_WRITES);
        counters->queries[counters->query_count++] = query;
        counters->kinds |= 1u << query->kind;
    }
    return counters;
}

static uint64_t count_for(const engine_counters *counters, const engine_query *query) {
    switch (query->kind) {
    case ENGINE_QUERY_PRIMITIVES_GENERATED:
        return counters->generated[query->stream];
    case ENGINE_QUERY_PRIMITIVES_WRITTEN:
        return counters->written[query->stream];
    case ENGINE_QUERY_STREAM_OVERFLOW:
        return counters->overflowed[query->stream];
    case ENGINE_QUERY_ANY_OVERFLOW:
        return counters->overflowed[0] | counters->overflowed[1] | counters->overflowed[2] | counters->overflowed[3];
    default:
        return counters->totals[query->kind];
    }
}

void engine_counters_report(const engine_counters *counters) {
    for (uint32_t i = 0; i < counters->query_count; i++)
        counters->queries[i]->value += count_for(counters, counters->queries[i]);
}
