/* util/arena.h: memory that is freed in bulk. A zeroed arena is ready for use; one thread uses it at a time.
 * Allocation never returns NULL: it jumps to `on_exhausted`, which whoever owns the arena sets with setjmp. */
#pragma once

#include "util/base.h"

#include <setjmp.h>
#include <stdarg.h>

typedef struct util_arena_block util_arena_block;

typedef struct {
    util_arena_block *blocks;
    uint8_t *next, *end;
    size_t total_bytes;
    jmp_buf on_exhausted;
} util_arena;

/* Zeroed, and aligned to 16 bytes. */
void *util_arena_alloc(util_arena *arena, size_t size);
void *util_arena_alloc_uninitialized(util_arena *arena, size_t size);
void *util_arena_copy(util_arena *arena, const void *bytes, size_t size);
char *util_arena_string(util_arena *arena, const char *text, size_t length);
char *util_arena_format(util_arena *arena, const char *format, ...) UTIL_PRINTF(2, 3);
char *util_arena_vformat(util_arena *arena, const char *format, va_list arguments) UTIL_PRINTF(2, 0);

/* Frees everything and leaves the arena ready for use. */
void util_arena_free(util_arena *arena);

#define UTIL_NEW(arena, type, count) ((type *)util_arena_alloc(arena, sizeof(type) * (size_t)(count)))

/* A growing array in an arena. UTIL_PUSH gives the address of a new last item; earlier addresses go stale. */
#define UTIL_VECTOR(type) \
    struct { \
        type *items; \
        uint32_t count, capacity; \
    }
#define UTIL_PUSH(arena, vector) \
    ((vector)->count == (vector)->capacity \
         ? (void)((vector)->items = util_arena_grow(arena, (vector)->items, &(vector)->capacity, \
                                                    sizeof(__typeof__(*(vector)->items)))) \
         : (void)0, \
     &(vector)->items[(vector)->count++])

void *util_arena_grow(util_arena *arena, const void *items, uint32_t *capacity, size_t item_bytes);
