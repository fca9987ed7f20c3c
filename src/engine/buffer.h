/* engine/buffer.h: reference-counted bytes. Ranges have been validated by the caller. */
#pragma once

#include "engine/engine.h"

typedef struct engine_buffer engine_buffer;

/* Zeroed, or a copy of `data`. NULL when memory runs out. */
engine_buffer *engine_buffer_create(size_t size_bytes, const void *data);
engine_buffer *engine_buffer_load(engine_queue *queue, size_t size_bytes, const void *data); /* copies on all threads */
engine_buffer *engine_buffer_ref(engine_buffer *buffer);
void engine_buffer_unref(engine_buffer *buffer); /* takes NULL */
size_t engine_buffer_size(const engine_buffer *buffer);

typedef struct {
    engine_buffer *buffer; /* NULL where nothing is bound */
    size_t offset_bytes;
    size_t size_bytes; /* the engine trims a binding to its buffer, so SIZE_MAX means "to the end" */
} engine_buffer_range;

void engine_write_buffer(engine_queue *queue, engine_buffer_range to, const void *data); /* does not wait */
void engine_fill_buffer(engine_queue *queue, engine_buffer_range to, const void *pattern, size_t pattern_bytes);
void engine_copy_buffer(engine_queue *queue, engine_buffer_range to, engine_buffer_range from);

/* Declares the contents undefined, after which filling the buffer from its start between draws never waits. */
void engine_invalidate_buffer(engine_queue *queue, engine_buffer *buffer);

/* The same, but it then reads as zeros, at a cost in proportion to what had been written. It is not mapped. */
void engine_reset_buffer(engine_queue *queue, engine_buffer *buffer);

/* Waits for what writes the range, and copies its first bytes. Returns false if it has too few. */
bool engine_read_buffer(engine_queue *queue, engine_buffer_range from, void *data, size_t size_bytes);

typedef enum {
    ENGINE_MAP_READ = 1 << 0,
    ENGINE_MAP_WRITE = 1 << 1,
    ENGINE_MAP_DISCARD_RANGE = 1 << 2,
    ENGINE_MAP_DISCARD_BUFFER = 1 << 3,
    ENGINE_MAP_UNSYNCHRONIZED = 1 << 4,
    ENGINE_MAP_PERSISTENT = 1 << 5,
} engine_map_flags;

/* Waits only for the work that conflicts. Maps nest. */
void *engine_map_buffer(engine_queue *queue, engine_buffer_range range, uint32_t flags);
void engine_unmap_buffer(engine_buffer *buffer);
