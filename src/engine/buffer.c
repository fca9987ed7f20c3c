#include "engine/pass.h"
#include "engine/queue.h"
#include "util/pages.h"

#include <sched.h>
#include <stdlib.h>

enum {
    HEADER_BYTES = sizeof(engine_storage) + ENGINE_PADDING_BYTES * (size_t)3,
    /* What may be copied to new storage, to save splitting a pass's geometry work, or waiting or ending the pass. */
    CHEAP_COPY_BYTES = 4 << 10,
    TOLERABLE_COPY_BYTES = 128 << 10,
    /* What draws may copy of a streamed buffer for each write, and what each copy costs beside its bytes. */
    STREAMING_CREDIT_BYTES = 16 << 10,
    COPY_OVERHEAD_BYTES = 256,
    JOB_BYTES = 256 << 10,
    SHARED_WRITE_BYTES = 4 * JOB_BYTES, /* from this size on, all threads take part */
    DIRECT_WRITE_BYTES = 16 << 10,      /* up to this size, copying or filling costs less than a task would */
    MOST_ZEROED_BYTES = 64 << 20,       /* beyond this, zeroing could commit much that was never touched */
    BYTES_PER_NS = 8,
};

struct engine_buffer {
    _Atomic uint32_t references;
    _Atomic uint32_t map_count; /* mapped storage never moves */
    size_t size_bytes;
    /* Nothing was ever written from here on. GL leaves those bytes undefined, so filling them needs no waiting. */
    _Atomic size_t written_bytes;
    _Atomic uint32_t credit_bytes; /* not zero while it is streamed */
    _Atomic uint64_t queue_id;     /* of the one that has used it: 0 for none, ENGINE_SEVERAL_QUEUES, or RENAMING */
    engine_storage *storage;       /* which only that one queue may replace */
};

#define RENAMING (ENGINE_SEVERAL_QUEUES - 1)

static void add_user(engine_buffer *buffer, uint64_t queue_id) {
    for (;;) {
        uint64_t seen = buffer->queue_id;
        if (seen != RENAMING &&
            atomic_compare_exchange_weak(&buffer->queue_id, &seen, seen ? ENGINE_SEVERAL_QUEUES : queue_id))
            return;
        sched_yield();
    }
}

static engine_storage *storage_of(const engine_queue *queue, engine_buffer *buffer) {
    uint64_t user = atomic_load_explicit(&buffer->queue_id, memory_order_acquire);
    if (UTIL_UNLIKELY(user != queue->id && user != ENGINE_SEVERAL_QUEUES))
        add_user(buffer, queue->id);
    return buffer->storage;
}

static void destroy_storage(engine_resource *resource) {
    util_pages_free(resource, resource->size_bytes + HEADER_BYTES);
}

static engine_storage *create_storage(size_t size_bytes, void *(*allocate)(size_t size)) {
    engine_storage *storage = size_bytes < PTRDIFF_MAX / 2 ? allocate(size_bytes + HEADER_BYTES) : NULL;
    if (!storage)
        return NULL;
    uint8_t *padding = util_align_pointer(storage + 1, ENGINE_PADDING_BYTES);
    *storage = (engine_storage){
        .resource = {.references = 1, .size_bytes = size_bytes, .destroy = destroy_storage},
        .bytes = padding + ENGINE_PADDING_BYTES,
    };
    memset(padding, 0, ENGINE_PADDING_BYTES);
    memset(storage->bytes + size_bytes, 0, ENGINE_PADDING_BYTES);
    return storage;
}

engine_storage *engine_storage_create(size_t size_bytes) {
    return create_storage(size_bytes, util_pages_allocate);
}

static engine_buffer *create_buffer(size_t size_bytes, bool will_be_filled) {
    engine_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return NULL;
    *buffer =
        (engine_buffer){.references = 1, .size_bytes = size_bytes, .written_bytes = will_be_filled ? size_bytes : 0};
    buffer->storage = create_storage(size_bytes, will_be_filled ? util_pages_allocate : util_pages_allocate_zeroed);
    if (!buffer->storage) {
        free(buffer);
        return NULL;
    }
    return buffer;
}

engine_buffer *engine_buffer_create(size_t size_bytes, const void *data) {
    engine_buffer *buffer = create_buffer(size_bytes, data);
    if (buffer && data)
        memcpy(buffer->storage->bytes, data, size_bytes);
    return buffer;
}

engine_buffer *engine_buffer_ref(engine_buffer *buffer) {
    atomic_fetch_add_explicit(&buffer->references, 1, memory_order_relaxed);
    return buffer;
}

void engine_buffer_unref(engine_buffer *buffer) {
    if (!buffer || atomic_fetch_sub_explicit(&buffer->references, 1, memory_order_acq_rel) > 1)
        return;
    engine_resource_unref(&buffer->storage->resource);
    free(buffer);
}

size_t engine_buffer_size(const engine_buffer *buffer) {
    return buffer->size_bytes;
}

static void note_written(engine_buffer *buffer, size_t end) {
    if (end > buffer->written_bytes)
        atomic_store_explicit(&buffer->written_bytes, end, memory_order_relaxed);
}

static void set_credit(engine_buffer *buffer, uint32_t bytes) {
    atomic_store_explicit(&buffer->credit_bytes, bytes, memory_order_relaxed);
}

engine_storage *engine_buffer_storage(const engine_queue *queue, engine_buffer *buffer, engine_access access) {
    if (engine_access_writes(access)) {
        note_written(buffer, buffer->size_bytes);
        set_credit(buffer, 0);
    }
    return storage_of(queue, buffer);
}

uint8_t *engine_idle_bytes(engine_queue *queue, engine_buffer *buffer, engine_access access) {
    engine_storage *storage = storage_of(queue, buffer);
    return engine_resource_is_idle(queue, &storage->resource, access) ? storage->bytes : NULL;
}

bool engine_buffer_is_streamed(const engine_buffer *buffer) {
    return atomic_load_explicit(&buffer->credit_bytes, memory_order_relaxed);
}

const uint8_t *engine_buffer_bytes_to_copy(engine_queue *queue, engine_buffer *buffer, size_t size_bytes) {
    size_t credit = atomic_load_explicit(&buffer->credit_bytes, memory_order_relaxed);
    if (!credit)
        return NULL;
    engine_resource *resource = &storage_of(queue, buffer)->resource;
    bool is_unused = atomic_load_explicit(&resource->references, memory_order_acquire) == 1;
    if (size_bytes + COPY_OVERHEAD_BYTES >= credit || buffer->map_count ||
        (!is_unused && engine_pass_conflict(queue, resource, ENGINE_READS))) {
        set_credit(buffer, 0);
        return NULL;
    }
    set_credit(buffer, credit - size_bytes - COPY_OVERHEAD_BYTES);
    if (!is_unused)
        engine_wait_for_resource(queue, resource, ENGINE_READS); /* for the write that began the streaming */
    return buffer->storage->bytes;
}

engine_buffer_range engine_trim_range(engine_buffer_range range) {
    size_t size = range.buffer ? range.buffer->size_bytes : 0;
    range.offset_bytes = UTIL_MIN(range.offset_bytes, size);
    range.size_bytes = UTIL_MIN(range.size_bytes, size - range.offset_bytes);
    return range;
}

/* Also begins or prolongs streaming, for the sake of the next write. */
static bool can_write_at_once(engine_queue *queue, engine_buffer_range range) {
    engine_buffer *buffer = range.buffer;
    bool is_free = range.offset_bytes >= buffer->written_bytes ||
                   engine_resource_is_idle(queue, &storage_of(queue, buffer)->resource, ENGINE_WRITES);
    bool was_streamed = engine_buffer_is_streamed(buffer);
    if (range.size_bytes < STREAMING_CREDIT_BYTES && (was_streamed || !is_free)) {
        set_credit(buffer, STREAMING_CREDIT_BYTES);
        queue->stale |= was_streamed ? 0 : ENGINE_CHANGED_BUFFER_STORAGE;
    }
    return is_free;
}

/* Takes over the reference. It fails if another queue has just begun to use the buffer. */
static bool replace_storage(engine_queue *queue, engine_buffer *buffer, engine_storage *new) {
    uint64_t user = queue->id;
    bool is_own = atomic_compare_exchange_strong(&buffer->queue_id, &user, RENAMING);
    engine_storage *dropped = is_own ? buffer->storage : new;
    if (is_own) {
        buffer->storage = new;
        atomic_store_explicit(&buffer->queue_id, queue->id, memory_order_release);
        queue->stale |= ENGINE_CHANGED_BUFFER_STORAGE;
    }
    engine_resource_unref(&dropped->resource);
    return is_own;
}

/* Moves the buffer to new storage, leaving the old to the work that reads it. What lies outside `dropped` is copied, if
 * that is no more than `limit_bytes`. Another queue's snapshot could not be told, so a shared buffer stays. */
static bool rename_buffer(engine_queue *queue, engine_buffer_range dropped, size_t limit_bytes,
                          void *(*allocate)(size_t size)) {
    engine_buffer *buffer = dropped.buffer;
    engine_storage *old = storage_of(queue, buffer);
    size_t kept_bytes = buffer->size_bytes - dropped.size_bytes;
    if (buffer->map_count || buffer->queue_id != queue->id || kept_bytes > limit_bytes)
        return false;
    bool has_writers = old->resource.last_write || engine_pass_conflict(queue, &old->resource, ENGINE_READS);
    if (kept_bytes && has_writers && !engine_resource_is_idle(queue, &old->resource, ENGINE_READS))
        return false;
    engine_storage *new = create_storage(buffer->size_bytes, allocate);
    if (!new)
        return false;
    size_t end = dropped.offset_bytes + dropped.size_bytes;
    memcpy(new->bytes, old->bytes, dropped.offset_bytes);
    memcpy(new->bytes + end, old->bytes + end, buffer->size_bytes - end);
    return replace_storage(queue, buffer, new);
}

typedef struct {
    uint8_t *to;
    const uint8_t *from;
    size_t size_bytes;
    size_t job_bytes;
    size_t pattern_bytes; /* 0 for a copy */
} buffer_write;

static bool run_write(engine_worker *worker, void *data, uint32_t index) {
    const buffer_write *write = data;
    size_t offset = index * write->job_bytes;
    size_t size = UTIL_MIN(write->job_bytes, write->size_bytes - offset);
    if (write->pattern_bytes)
        util_fill_pattern(write->to + offset, size, write->from, write->pattern_bytes);
    else
        memmove(write->to + offset, write->from + offset, size);
    return true;
}

static size_t job_bytes_for(size_t pattern_bytes) {
    return util_align_up(JOB_BYTES, UTIL_MAX(pattern_bytes, 1));
}

static engine_task *create_write(engine_queue *queue, engine_buffer_range to, size_t pattern_bytes) {
    engine_task *task = engine_task_create(queue, run_write, sizeof(buffer_write));
    if (!task)
        return NULL;
    engine_task_use(task, &storage_of(queue, to.buffer)->resource, ENGINE_WRITES);
    note_written(to.buffer, to.offset_bytes + to.size_bytes);
    *(buffer_write *)engine_task_data(task) = (buffer_write){
        .to = storage_of(queue, to.buffer)->bytes + to.offset_bytes,
        .size_bytes = to.size_bytes,
        .job_bytes = job_bytes_for(pattern_bytes),
        .pattern_bytes = pattern_bytes,
    };
    return task;
}

typedef void submit_function(engine_task *task, uint32_t job_count, uint64_t cost_ns);

static void submit_write(engine_task *task, const void *from, submit_function *submit) {
    buffer_write *write = engine_task_data(task);
    write->from = from;
    submit(task, util_div_up(write->size_bytes, write->job_bytes), write->size_bytes / BYTES_PER_NS);
}

/* For memory that no task uses. It is done on return, or the queue is flagged. */
static void write_at_once(engine_queue *queue, buffer_write write) {
    bool is_shared = write.size_bytes >= SHARED_WRITE_BYTES && queue->thread_count > 1;
    engine_task *task = is_shared ? engine_task_create(queue, run_write, sizeof write) : NULL;
    if (!task) {
        write.job_bytes = write.size_bytes;
        run_write(NULL, &write, 0);
        return;
    }
    write.job_bytes = job_bytes_for(write.pattern_bytes);
    *(buffer_write *)engine_task_data(task) = write;
    submit_write(task, write.from, engine_task_run);
}

engine_buffer *engine_buffer_load(engine_queue *queue, size_t size_bytes, const void *data) {
    engine_buffer *buffer = create_buffer(size_bytes, data);
    if (buffer && data)
        write_at_once(queue, (buffer_write){buffer->storage->bytes, data, size_bytes});
    return buffer;
}

static void queue_write(engine_queue *queue, engine_buffer_range to, const void *data, size_t pattern_bytes) {
    engine_task *task = create_write(queue, to, pattern_bytes);
    if (!task)
        return;
    size_t size = pattern_bytes ? pattern_bytes : to.size_bytes;
    if (size >= SHARED_WRITE_BYTES) {
        submit_write(task, data, engine_task_run); /* all threads copying it once beats copying it twice */
        return;
    }
    void *copy = engine_task_allocate(task, size);
    submit_write(task, copy ? memcpy(copy, data, size) : NULL, engine_task_submit);
}

static bool rename_for_write(engine_queue *queue, engine_buffer_range to) {
    bool ends_pass =
        engine_pass_conflict(queue, &storage_of(queue, to.buffer)->resource, ENGINE_WRITES) == ENGINE_TILES_CONFLICT;
    size_t limit_bytes = to.size_bytes + (ends_pass ? TOLERABLE_COPY_BYTES : CHEAP_COPY_BYTES);
    return rename_buffer(queue, to, limit_bytes, util_pages_allocate);
}

void engine_write_buffer(engine_queue *queue, engine_buffer_range to, const void *data) {
    to = engine_trim_range(to);
    if (!to.size_bytes)
        return;
    if (to.size_bytes >= SHARED_WRITE_BYTES || !(can_write_at_once(queue, to) || rename_for_write(queue, to))) {
        queue_write(queue, to, data, 0);
        return;
    }
    memcpy(storage_of(queue, to.buffer)->bytes + to.offset_bytes, data, to.size_bytes);
    note_written(to.buffer, to.offset_bytes + to.size_bytes);
}

void engine_fill_buffer(engine_queue *queue, engine_buffer_range to, const void *pattern, size_t pattern_bytes) {
    to = engine_trim_range(to);
    if (!to.size_bytes)
        return;
    uint8_t *idle = to.size_bytes <= DIRECT_WRITE_BYTES ? engine_idle_bytes(queue, to.buffer, ENGINE_WRITES) : NULL;
    if (!idle) {
        queue_write(queue, to, pattern, pattern_bytes);
        return;
    }
    util_fill_pattern(idle + to.offset_bytes, to.size_bytes, pattern, pattern_bytes);
    note_written(to.buffer, to.offset_bytes + to.size_bytes);
}

void engine_copy_buffer(engine_queue *queue, engine_buffer_range to, engine_buffer_range from) {
    from = engine_trim_range(from);
    to.size_bytes = UTIL_MIN(to.size_bytes, from.size_bytes);
    to = engine_trim_range(to);
    if (!to.size_bytes)
        return;
    bool is_direct = to.size_bytes <= DIRECT_WRITE_BYTES && to.buffer != from.buffer;
    const uint8_t *source = is_direct ? engine_idle_bytes(queue, from.buffer, ENGINE_READS) : NULL;
    if (source) {
        engine_write_buffer(queue, to, source + from.offset_bytes);
        return;
    }
    engine_task *task = create_write(queue, to, 0);
    if (task)
        submit_write(task, engine_task_use_buffer(task, from.buffer, ENGINE_READS) + from.offset_bytes,
                     engine_task_submit);
}

bool engine_read_buffer(engine_queue *queue, engine_buffer_range from, void *data, size_t size_bytes) {
    from = engine_trim_range(from);
    if (!from.buffer || from.size_bytes < size_bytes)
        return false;
    engine_wait_for_resource(queue, &storage_of(queue, from.buffer)->resource, ENGINE_READS);
    write_at_once(queue, (buffer_write){data, storage_of(queue, from.buffer)->bytes + from.offset_bytes, size_bytes});
    return true;
}

static void prepare_to_write(engine_queue *queue, engine_buffer_range range, uint32_t flags) {
    if (can_write_at_once(queue, range))
        return;
    engine_buffer_range dropped = {range.buffer};
    if (flags & ENGINE_MAP_DISCARD_BUFFER)
        dropped.size_bytes = range.buffer->size_bytes;
    else if (flags & ENGINE_MAP_DISCARD_RANGE)
        dropped = range;
    /* New storage must not show the process's old data. */
    if (!rename_buffer(queue, dropped, TOLERABLE_COPY_BYTES, util_pages_allocate_zeroed))
        engine_wait_for_resource(queue, &storage_of(queue, range.buffer)->resource, ENGINE_WRITES);
}

void engine_invalidate_buffer(engine_queue *queue, engine_buffer *buffer) {
    if (buffer->map_count)
        return;
    prepare_to_write(queue, (engine_buffer_range){buffer, 0, buffer->size_bytes}, ENGINE_MAP_DISCARD_BUFFER);
    atomic_store_explicit(&buffer->written_bytes, 0, memory_order_relaxed);
}

void engine_reset_buffer(engine_queue *queue, engine_buffer *buffer) {
    const engine_storage *old = storage_of(queue, buffer);
    size_t written_bytes = buffer->written_bytes;
    engine_invalidate_buffer(queue, buffer);
    if (buffer->storage == old && written_bytes > MOST_ZEROED_BYTES)
        rename_buffer(queue, (engine_buffer_range){buffer, 0, buffer->size_bytes}, 0, util_pages_allocate_zeroed);
    static const uint8_t zero;
    if (buffer->storage == old)
        write_at_once(queue, (buffer_write){old->bytes, &zero, written_bytes, .pattern_bytes = 1});
}

void *engine_map_buffer(engine_queue *queue, engine_buffer_range range, uint32_t flags) {
    engine_buffer *buffer = range.buffer;
    range = engine_trim_range(range);
    if (flags & ENGINE_MAP_WRITE) {
        if (!(flags & ENGINE_MAP_UNSYNCHRONIZED) || (flags & ENGINE_MAP_DISCARD_BUFFER))
            prepare_to_write(queue, range, flags);
        note_written(buffer, range.offset_bytes + range.size_bytes);
    } else if (!(flags & ENGINE_MAP_UNSYNCHRONIZED)) {
        engine_wait_for_resource(queue, &storage_of(queue, buffer)->resource, ENGINE_READS);
    }
    buffer->map_count++;
    return storage_of(queue, buffer)->bytes + range.offset_bytes;
}

void engine_unmap_buffer(engine_buffer *buffer) {
    buffer->map_count--;
}
