/* engine/counters.h: how draws reach queries. A run of draws with the same queries active adds to one set of counters,
 * and when its pass is done, each of those queries takes from them what it counts. */
#pragma once

#include "engine/queue.h"
#include "ir/shader.h"

typedef struct engine_counters engine_counters;

struct engine_counters {
    _Atomic uint64_t generated[IR_MAX_STREAMS], written[IR_MAX_STREAMS], overflowed[IR_MAX_STREAMS]; /* primitives */
    _Atomic uint64_t totals[ENGINE_QUERY_KIND_COUNT]; /* of the other kinds */
    uint32_t kinds;                                   /* a bit for each that is active */
    engine_counters *next;
    uint32_t query_count;
    engine_query *queries[];
};

/* NULL unless a query of the kind is active. Takes NULL. */
static inline _Atomic uint64_t *engine_find_total(engine_counters *counters, engine_query_kind kind) {
    return counters && counters->kinds >> kind & 1 ? &counters->totals[kind] : NULL;
}

/* For the queries that are active, which `pass` comes to write. NULL if there are none, or if memory runs out. */
engine_counters *engine_counters_create(engine_task *pass);
void engine_counters_report(const engine_counters *counters);

bool engine_has_active_query(const engine_queue *queue, engine_query_kind kind);

/* For what is known as soon as it is recorded. */
void engine_add_to_queries(engine_queue *queue, engine_query_kind kind, uint64_t count);

/* Lets go of the active queries and the condition. */
void engine_drop_queries(engine_queue *queue);
