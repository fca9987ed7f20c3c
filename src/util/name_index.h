/* util/name_index.h: finds the items of a list by name. Items are numbered from 0 as they are added, and the index
 * holds only those numbers: a search gives candidates, whose names the caller compares. */
#pragma once

#include "util/arena.h"
#include "util/hash.h"

typedef struct {
    uint32_t *heads, *next; /* one more than an item's number */
    uint32_t bucket_count, count;
} util_name_index;

static inline util_name_index util_name_index_create(util_arena *arena, uint32_t capacity) {
    uint32_t *heads = UTIL_NEW(arena, uint32_t, capacity + 1);
    return (util_name_index){heads, UTIL_NEW(arena, uint32_t, capacity), capacity + 1};
}

static inline uint32_t *util_name_index_head(const util_name_index *index, const char *name) {
    return &index->heads[util_hash(name, strlen(name)) % index->bucket_count];
}

static inline void util_name_index_add(util_name_index *index, const char *name) {
    uint32_t *head = util_name_index_head(index, name);
    index->next[index->count] = *head;
    *head = ++index->count;
}

/* Runs the statement that follows with `item` set to each that may have the name. */
#define UTIL_FOR_EACH_CANDIDATE(item, index, name) \
    for (uint32_t item = *util_name_index_head(index, name) - 1; (item) != UINT32_MAX; (item) = (index)->next[item] - 1)
