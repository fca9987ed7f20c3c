/* engine/worker.h: the scratch memory of a thread that runs jobs. It grows on demand and is kept between jobs. */
#pragma once

#include "engine/task.h"
#include "raster/raster.h"

/* One job can use all of these at once. */
typedef enum {
    ENGINE_AREA_GENERAL,
    ENGINE_AREA_ASSEMBLY,
    ENGINE_AREA_INSTANCES,
    ENGINE_AREA_VERTICES,
    ENGINE_AREA_GROUPS,
    ENGINE_AREA_GROUP_OUTPUTS,
    ENGINE_AREA_DOMAIN,
    ENGINE_AREA_EVALUATED,
    ENGINE_AREA_EVALUATED_PRIMITIVES,
    ENGINE_AREA_EMITTED,
    ENGINE_AREA_EMITTED_PRIMITIVES,
    ENGINE_AREA_JOINED,
    ENGINE_AREA_COUNT,
} engine_area;

struct engine_worker {
    raster_worker *raster;
    struct {
        void *bytes;
        size_t size;
    } areas[ENGINE_AREA_COUNT];
    struct {
        uint64_t task_serial;
        uint8_t *next;
        size_t free_bytes;
    } slab;                 /* of that task's memory */
    uint32_t thread_number; /* in the pool, from 1; or 0 for a thread that works while it waits */
    engine_worker *next_spare;
};

/* Like engine_worker_scratch. The bytes are initialised, but to nothing in particular. */
void *engine_worker_area(engine_worker *worker, engine_area area, size_t size);
raster_worker *engine_worker_raster(engine_worker *worker); /* NULL when memory runs out */

/* Like engine_task_allocate_in_job, but small sizes seldom take a lock, or share a cache line with other threads. */
void *engine_worker_allocate_in_task(engine_worker *worker, engine_task *task, size_t size);

/* Frees what the worker holds, and leaves it zeroed. */
void engine_worker_release(engine_worker *worker);

/* Divides an area among several arrays: carve them from NULL bytes to learn the size, then again for real. */
typedef struct {
    uint8_t *bytes;
    size_t size;
} engine_carver;

static inline void *engine_carve(engine_carver *carver, size_t size) {
    size_t offset = carver->size;
    carver->size += util_align_up(size, 64);
    return carver->bytes ? carver->bytes + offset : NULL;
}
