#include "engine/queue.h"
#include "util/profile.h"

#include <stdlib.h>

struct engine_kept {
    engine_kept *next;
    void *object;
    void (*release)(void *object);
};

engine_task *engine_task_create(engine_queue *queue, engine_job *job, size_t data_bytes) {
    static _Atomic uint64_t last_serial;
    engine_task *task = STAILQ_FIRST(&queue->spare);
    if (task)
        STAILQ_REMOVE_HEAD(&queue->spare, link);
    else
        task = aligned_alloc(_Alignof(engine_task), sizeof *task);
    if (!task) {
        engine_flag_out_of_memory(queue);
        return NULL;
    }
    memset(task, 0, offsetof(engine_task, inline_bytes));
    task->queue = queue;
    task->serial = ++last_serial;
    task->uses = task->inline_uses;
    task->use_capacity = ENGINE_INLINE_USES;
    task->memory.next = task->inline_bytes;
    task->memory.free_bytes = sizeof task->inline_bytes;
    task->job_lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    task->work.job = job;
    task->work.account = queue->tag | UTIL_PART_SET_UP;
    task->work.after.queue_id = queue->id;
    task->work.data = engine_task_allocate(task, data_bytes);
    if (!task->work.data) {
        engine_task_free(task);
        engine_flag_out_of_memory(queue);
        return NULL;
    }
    memset(task->work.data, 0, data_bytes);
    return task;
}

void engine_task_free(engine_task *task) {
    engine_queue *queue = task->queue;
    for (engine_kept *kept = task->kept; kept; kept = kept->next)
        kept->release(kept->object);
    for (uint32_t slot = 0; slot < task->use_capacity; slot++)
        if (task->uses[slot].resource)
            engine_resource_unref(task->uses[slot].resource);
    engine_region_release(&task->memory, &queue->blocks);
    engine_region_release(&task->job_memory, &queue->blocks);
    STAILQ_INSERT_HEAD(&queue->spare, task, link);
}

void *engine_task_data(engine_task *task) {
    return task->work.data;
}

void *engine_task_allocate(engine_task *task, size_t size) {
    void *bytes = engine_region_allocate(&task->memory, &task->queue->blocks, size);
    if (UTIL_UNLIKELY(!bytes))
        task->is_incomplete = true;
    return bytes;
}

void *engine_task_allocate_in_job(engine_task *task, size_t size) {
    pthread_mutex_lock(&task->job_lock);
    void *bytes = engine_region_allocate(&task->job_memory, &task->queue->blocks, size);
    pthread_mutex_unlock(&task->job_lock);
    return bytes;
}

bool engine_task_keep(engine_task *task, void *object, void (*release)(void *object)) {
    engine_kept *kept = engine_task_allocate(task, sizeof *kept);
    if (!kept) {
        release(object);
        return false;
    }
    *kept = (engine_kept){task->kept, object, release};
    task->kept = kept;
    return true;
}

static void release_kernel(void *k) {
    kernel_unref(k);
}

const jit_code *engine_task_keep_kernel(engine_task *task, kernel *k) {
    if (k && engine_task_keep(task, k, release_kernel))
        return kernel_code(k);
    task->is_incomplete = true;
    return NULL;
}

static engine_use *find_use(engine_use *uses, uint32_t capacity, const engine_resource *resource) {
    uint32_t slot = (uintptr_t)resource * UINT64_C(0x9e3779b97f4a7c15) >> 40;
    while (uses[slot & (capacity - 1)].resource && uses[slot & (capacity - 1)].resource != resource)
        slot++;
    return &uses[slot & (capacity - 1)];
}

static bool grow_uses(engine_task *task) {
    uint32_t capacity = task->use_capacity * 4;
    engine_use *uses = engine_task_allocate(task, capacity * sizeof *uses);
    if (!uses)
        return false;
    memset(uses, 0, capacity * sizeof *uses);
    for (uint32_t slot = 0; slot < task->use_capacity; slot++)
        if (task->uses[slot].resource)
            *find_use(uses, capacity, task->uses[slot].resource) = task->uses[slot];
    task->uses = uses;
    task->use_capacity = capacity;
    return true;
}

static void note_queue(engine_task *task, engine_resource *resource) {
    uint64_t id = 0;
    if (resource->queue_id == task->queue->id)
        return;
    if (atomic_compare_exchange_strong(&resource->queue_id, &id, task->queue->id))
        atomic_store_explicit(&resource->first_task, task->serial, memory_order_relaxed);
    else if (id != ENGINE_SEVERAL_QUEUES)
        resource->queue_id = ENGINE_SEVERAL_QUEUES;
}

void engine_task_use(engine_task *task, engine_resource *resource, engine_access access) {
    if (task->use_count * 2 >= task->use_capacity && !grow_uses(task))
        return;
    engine_use *use = find_use(task->uses, task->use_capacity, resource);
    if (!use->resource) {
        use->resource = resource;
        task->use_count++;
        engine_resource_ref(resource);
        note_queue(task, resource);
        if (resource->first_task >= task->serial) /* a pass is older than the uploads between its draws */
            task->fresh_bytes += resource->size_bytes;
    }
    use->access |= access;
}

uint32_t engine_task_access(const engine_task *task, const engine_resource *resource) {
    return find_use(task->uses, task->use_capacity, resource)->access;
}

uint8_t *engine_task_use_buffer(engine_task *task, engine_buffer *buffer, engine_access access) {
    engine_storage *storage = engine_buffer_storage(task->queue, buffer, access);
    engine_task_use(task, &storage->resource, access);
    return storage->bytes;
}

void engine_task_use_image(engine_task *task, engine_image *image, engine_access access) {
    engine_task_use(task, engine_image_resource(image), access);
}
