#include "util/arena.h"

#include "util/pages.h"

#include <stdio.h>
#include <stdlib.h>

enum { ALIGNMENT = 16, SMALLEST_BLOCK_BYTES = 4 << 10, USUAL_BLOCK_BYTES = 64 << 10 };

/* Faults on small pages would take a third of the time that a long shader takes to compile. */
enum { SMALLEST_PAGED_BYTES = 1 << 20, LARGE_BLOCK_BYTES = 8 << 20, LARGE_ARENA_BYTES = 4 * LARGE_BLOCK_BYTES };

struct util_arena_block {
    util_arena_block *previous;
    size_t size_bytes;
    _Alignas(ALIGNMENT) uint8_t bytes[];
};

static uint8_t *adopt(util_arena *arena, util_arena_block *block, size_t size) {
    if (!block)
        longjmp(arena->on_exhausted, 1);
    *block = (util_arena_block){arena->blocks, size};
    arena->blocks = block;
    arena->total_bytes += size;
    return block->bytes;
}

static size_t with_header(util_arena *arena, size_t size) {
    if (size >= PTRDIFF_MAX / 2)
        longjmp(arena->on_exhausted, 1);
    return sizeof(util_arena_block) + size;
}

static uint8_t *add_block(util_arena *arena, size_t size) {
    size_t whole = with_header(arena, size);
    return adopt(arena, size < SMALLEST_PAGED_BYTES ? malloc(whole) : util_pages_allocate(whole), size);
}

static size_t next_block_bytes(const util_arena *arena, size_t wanted) {
    if (arena->total_bytes >= LARGE_ARENA_BYTES)
        return LARGE_BLOCK_BYTES - sizeof(util_arena_block);
    return UTIL_CLAMP(arena->total_bytes + wanted, SMALLEST_BLOCK_BYTES, USUAL_BLOCK_BYTES);
}

static void *take(util_arena *arena, size_t size) {
    if (size > USUAL_BLOCK_BYTES / 2)
        return add_block(arena, size);
    size = util_align_up(size ? size : 1, ALIGNMENT);
    if (size > (size_t)(arena->end - arena->next)) {
        size_t block_bytes = next_block_bytes(arena, size);
        arena->next = add_block(arena, block_bytes);
        arena->end = arena->next + block_bytes;
    }
    arena->next += size;
    return arena->next - size;
}

void *util_arena_alloc(util_arena *arena, size_t size) {
    if (size >= SMALLEST_PAGED_BYTES)
        return adopt(arena, util_pages_allocate_zeroed(with_header(arena, size)), size);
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
        if (block->size_bytes < SMALLEST_PAGED_BYTES)
            free(block);
        else
            util_pages_free(block, sizeof *block + block->size_bytes);
    }
    arena->next = arena->end = NULL;
    arena->total_bytes = 0;
}
