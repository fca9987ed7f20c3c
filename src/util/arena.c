#include "util/arena.h"

#include <stdio.h>
#include <stdlib.h>

enum { ALIGNMENT = 16, SMALLEST_BLOCK_BYTES = 4 << 10, LARGEST_BLOCK_BYTES = 64 << 10 };

struct util_arena_block {
    util_arena_block *previous;
    _Alignas(ALIGNMENT) uint8_t bytes[];
};

static uint8_t *add_block(util_arena *arena, size_t size) {
    util_arena_block *block = size < PTRDIFF_MAX / 2 ? malloc(sizeof *block + size) : NULL;
    if (!block)
        longjmp(arena->on_exhausted, 1);
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->total_bytes += size;
    return block->bytes;
}

static void *take(util_arena *arena, size_t size) {
    if (size > LARGEST_BLOCK_BYTES / 2)
        return add_block(arena, size);
    size = util_align_up(size ? size : 1, ALIGNMENT);
    if (size > (size_t)(arena->end - arena->next)) {
        size_t block_bytes = UTIL_CLAMP(arena->total_bytes + size, SMALLEST_BLOCK_BYTES, LARGEST_BLOCK_BYTES);
        arena->next = add_block(arena, block_bytes);
        arena->end = arena->next + block_bytes;
    }
    arena->next += size;
    return arena->next - size;
}

void *util_arena_alloc(util_arena *arena, size_t size) {
    return memset(take(arena, size), 0, size);
}

void *util_arena_alloc_uninitialized(util_arena *arena, size_t size) {
    return take(arena, size);
}

void *util_arena_copy(util_arena *arena, const void *bytes, size_t size) {
    void *copy = take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *util_arena_string(util_arena *arena, const char *text, size_t length) {
    char *copy = util_arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *util_arena_vformat(util_arena *arena, const char *format, va_list arguments) {
    va_list measured;
    va_copy(measured, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *text = take(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *util_arena_format(util_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = util_arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *util_arena_grow(util_arena *arena, const void *items, uint32_t *capacity, size_t item_bytes) {
    size_t old_count = *capacity;
    size_t new_count = old_count ? old_count * 2 : 8;
    if (new_count > UINT32_MAX)
        longjmp(arena->on_exhausted, 1);
    void *grown = util_arena_alloc(arena, new_count * item_bytes);
    *capacity = (uint32_t)new_count;
    return old_count ? memcpy(grown, items, old_count * item_bytes) : grown;
}

void util_arena_free(util_arena *arena) {
    while (arena->blocks) {
        util_arena_block *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    arena->next = arena->end = NULL;
    arena->total_bytes = 0;
}
