/* engine/arrays.h: a draw's vertex arrays. Those in the caller's memory are copied once, as far as the draw reads them,
 * and so are those in streamed buffers if the draw is small. */
#pragma once

#include "engine/bindings.h"

/* Where the copies lie. `storage` lasts until the queue's next draw. */
typedef struct {
    engine_storage *storage; /* NULL if nothing was copied */
    uint32_t attributes;     /* a bit for each that was */
    bool has_indices;
    struct {
        size_t offset_bytes;
        uint32_t first, count;
    } arrays[IR_MAX_ATTRIBUTES];
} engine_copied_arrays;

typedef struct {
    const engine_attribute *attributes;
    uint32_t client, streamed;   /* a bit for each attribute that must be copied, and that may be */
    engine_buffer *index_buffer; /* or NULL */
    uint32_t first_vertex, base_instance, instance_count;
} engine_array_request;

/* Copied indices take the place of those in `elements`. Returns false when memory runs out. */
bool engine_copy_arrays(engine_queue *queue, const engine_array_request *request, engine_elements *elements,
                        engine_copied_arrays *copies);

/* `used` has a bit for each attribute that the shader reads. NULL when memory runs out. */
const kernel_attribute *engine_bind_arrays(engine_binder *binder, const engine_attribute *attributes, uint32_t used,
                                           const engine_copied_arrays *copies, kernel_vertex_key *key);
