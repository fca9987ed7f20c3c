#include "raster/pipeline.h"

#include "raster/pipeline_key.h"
#include "util/hash.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Each slot holds a reference to the last pipeline that hashed to it. A thread empties a slot while it looks at it, so
 * there is no lock; a miss costs little, since the kernels have a cache of their own. */
enum { CACHE_SLOTS = 1024 };
static _Atomic(raster_pipeline *) cache[CACHE_SLOTS];

static raster_pipeline *create_pipeline(const raster_pipeline_key *key, size_t key_bytes, ir_linked_shader *shader) {
    raster_pipeline *pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline)
        return NULL;
    atomic_init(&pipeline->references, 1);
    memcpy(&pipeline->key, key, key_bytes);
    if (key->kernel.shader.shader_id)
        pipeline->shader = ir_linked_shader_ref(shader);
    return pipeline;
}

raster_pipeline *raster_pipeline_get(const raster_pipeline_desc *desc) {
    raster_pipeline_key key;
    raster_make_pipeline_key(desc, &key);
    size_t key_bytes = offsetof(raster_pipeline_key, kernel) + kernel_fragment_key_bytes(&key.kernel);
    _Atomic(raster_pipeline *) *slot = &cache[util_hash(&key, key_bytes) % CACHE_SLOTS];

    raster_pipeline *pipeline = atomic_exchange(slot, NULL);
    if (!pipeline || memcmp(&pipeline->key, &key, key_bytes) != 0) {
        raster_pipeline_unref(pipeline);
        pipeline = create_pipeline(&key, key_bytes, desc->fragment_shader);
    }
    if (pipeline)
        raster_pipeline_unref(atomic_exchange(slot, raster_pipeline_ref(pipeline)));
    return pipeline;
}

void raster_pipeline_empty_cache(void) {
    for (size_t slot = 0; slot < CACHE_SLOTS; slot++)
        if (cache[slot])
            raster_pipeline_unref(atomic_exchange(&cache[slot], NULL));
}

raster_pipeline *raster_pipeline_ref(raster_pipeline *pipeline) {
    atomic_fetch_add_explicit(&pipeline->references, 1, memory_order_relaxed);
    return pipeline;
}

void raster_pipeline_unref(raster_pipeline *pipeline) {
    if (!pipeline || atomic_fetch_sub(&pipeline->references, 1) != 1)
        return;
    for (int packing = 0; packing < KERNEL_PACKING_COUNT; packing++)
        kernel_unref(pipeline->kernels[packing]);
    ir_linked_shader_unref(pipeline->shader);
    free(pipeline);
}

const ir_slot_set *raster_pipeline_slots(const raster_pipeline *pipeline) {
    return &pipeline->key.kernel.slots;
}

const jit_code *raster_pipeline_code(raster_pipeline *pipeline, kernel_packing packing) {
    kernel *found = atomic_load_explicit(&pipeline->kernels[packing], memory_order_acquire);
    if (found)
        return kernel_code(found);

    kernel_fragment_key key = pipeline->key.kernel;
    key.packing = (uint8_t)packing;
    kernel *made = kernel_get_fragment(&key, pipeline->shader);
    if (!made)
        return NULL;
    if (atomic_compare_exchange_strong(&pipeline->kernels[packing], &found, made))
        return kernel_code(made);
    kernel_unref(made);
    return kernel_code(found);
}
