#include "engine/worker.h"

#include "engine/queue.h"
#include "util/pages.h"

#include <stdlib.h>

enum { ALIGNMENT = 64, SLAB_BYTES = 16 << 10 };

void *engine_worker_area(engine_worker *worker, engine_area area, size_t size) {
    if (size >= worker->areas[area].size) {
        size_t grown = size + size / 2 + ALIGNMENT;
        free(worker->areas[area].bytes);
        worker->areas[area].bytes = calloc(1, grown + ALIGNMENT);
        worker->areas[area].size = worker->areas[area].bytes ? grown : 0;
    }
    return util_align_pointer(worker->areas[area].bytes, ALIGNMENT);
}

void *engine_worker_scratch(engine_worker *worker, size_t size) {
    return engine_worker_area(worker, ENGINE_AREA_GENERAL, size);
}

raster_worker *engine_worker_raster(engine_worker *worker) {
    if (!worker->raster)
        worker->raster = raster_worker_create();
    return worker->raster;
}

void *engine_worker_allocate_in_task(engine_worker *worker, engine_task *task, size_t size) {
    if (size > SLAB_BYTES / 8)
        return engine_task_allocate_in_job(task, size);
    size = util_align_up(size, ENGINE_ALIGNMENT);
    if (worker->slab.task_serial != task->serial || size > worker->slab.free_bytes) {
        uint8_t *slab = engine_task_allocate_in_job(task, SLAB_BYTES - ENGINE_ALIGNMENT); /* four fill a small block */
        if (!slab)
            return NULL;
        worker->slab.task_serial = task->serial;
        worker->slab.next = slab;
        worker->slab.free_bytes = SLAB_BYTES - ENGINE_ALIGNMENT;
    }
    engine_prefetch_after(worker->slab.next, worker->slab.free_bytes < size + ENGINE_PREFETCH_BYTES ? 0 : size);
    worker->slab.next += size;
    worker->slab.free_bytes -= size;
    return worker->slab.next - size;
}

void engine_worker_release(engine_worker *worker) {
    if (worker->raster)
        raster_worker_destroy(worker->raster);
    for (uint32_t area = 0; area < ENGINE_AREA_COUNT; area++)
        free(worker->areas[area].bytes);
    *worker = (engine_worker){0};
}
