/* engine/resource.h: what tasks read and write: a buffer's storage, an image, a query or a run of feedback.
 * A resource remembers the last tickets that read and wrote it, and from those follows what an access waits for. */
#pragma once

#include "engine/pool.h"

typedef struct engine_resource engine_resource;

#define ENGINE_SEVERAL_QUEUES UINT64_MAX

struct engine_resource {
    _Atomic uint32_t references;
    _Atomic uint64_t queue_id; /* of the queue that has used it: 0 for none, or ENGINE_SEVERAL_QUEUES */
    _Atomic uint64_t last_read, last_write;
    _Atomic uint64_t first_task; /* the serial of the first to use it, or 0 */
    size_t size_bytes;
    void (*destroy)(engine_resource *resource);
};

static inline void engine_resource_ref(engine_resource *resource) {
    atomic_fetch_add_explicit(&resource->references, 1, memory_order_relaxed);
}

static inline void engine_resource_unref(engine_resource *resource) {
    if (atomic_fetch_sub_explicit(&resource->references, 1, memory_order_acq_rel) == 1)
        resource->destroy(resource);
}

static inline bool engine_access_writes(uint32_t access) {
    return access & (ENGINE_WRITES | ENGINE_SHADER_WRITES);
}

/* Widens `tickets` to the submitted work that conflicts with the access. */
static inline void engine_resource_add_conflicts(const engine_resource *resource, uint32_t access,
                                                 engine_tickets *tickets) {
    uint64_t last = resource->last_write;
    uint64_t last_read = engine_access_writes(access) ? resource->last_read : 0;
    uint64_t *bound = resource->queue_id == tickets->queue_id ? &tickets->last : &tickets->last_of_any;
    *bound = UTIL_MAX(*bound, UTIL_MAX(last, last_read));
}

/* The bytes of a buffer. A buffer that is written while they are in use may move on to new ones. */
typedef struct {
    engine_resource resource;
    uint8_t *bytes; /* with ENGINE_PADDING_BYTES of zeros on both sides */
} engine_storage;

engine_storage *engine_storage_create(size_t size_bytes); /* not zeroed. NULL when memory runs out */

/* For a task that will access the buffer so. */
engine_storage *engine_buffer_storage(const engine_queue *queue, engine_buffer *buffer, engine_access access);
engine_buffer_range engine_trim_range(engine_buffer_range range);

/* The buffer's first byte, if no recorded work conflicts with the calling thread accessing it; otherwise NULL. */
uint8_t *engine_idle_bytes(engine_queue *queue, engine_buffer *buffer, engine_access access);

/* A buffer that gets small writes between draws is *streamed*: small draws copy what they read of it, so that it stays
 * idle and the writes need neither wait nor rename it. It stops being so once copying has cost more than it saves. */
bool engine_buffer_is_streamed(const engine_buffer *buffer);

/* The buffer's first byte, if a draw is to copy `size_bytes` of it now; otherwise NULL. It submits nothing. */
const uint8_t *engine_buffer_bytes_to_copy(engine_queue *queue, engine_buffer *buffer, size_t size_bytes);

engine_resource *engine_image_resource(engine_image *image);
