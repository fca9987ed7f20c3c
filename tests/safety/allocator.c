#include "safety/allocator.h"

#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static _Atomic uint64_t attempts, first_failure, end_of_failures;
static _Atomic int64_t live_blocks, mapped_bytes;
static allocator_stack *first_stack;

void allocator_fail(uint64_t first, uint64_t end, allocator_stack *culprit) {
    first_stack = culprit;
    attempts = 0;
    first_failure = first;
    end_of_failures = end;
}

uint64_t allocator_attempts(void) {
    return attempts;
}

int64_t allocator_live_blocks(void) {
    return live_blocks;
}

int64_t allocator_mapped_bytes(void) {
    return mapped_bytes;
}

static void (*last_function)(void);

void allocator_call_last(void (*function)(void)) {
    last_function = function;
}

/* Of the destructors in the file that the driver is linked into, the one with the lowest number runs last. */
__attribute__((destructor(101))) static void call_last(void) {
    if (last_function)
        last_function();
}

static bool fails(void) {
    uint64_t number = attempts++;
    if (number < first_failure || number >= end_of_failures)
        return false;
    if (number == first_failure)
        first_stack->count = backtrace(first_stack->frames, sizeof first_stack->frames / sizeof(void *));
    errno = ENOMEM;
    return true;
}

/* The driver also frees what other libraries allocated, such as the X server's replies, and that must not count. */
static void *live_set;
static pthread_mutex_t live_lock = PTHREAD_MUTEX_INITIALIZER;

static int compare_addresses(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static void *counted(void *block) {
    pthread_mutex_lock(&live_lock);
    live_blocks += block && tsearch(block, &live_set, compare_addresses);
    pthread_mutex_unlock(&live_lock);
    return block;
}

static void *uncounted(void *block) {
    pthread_mutex_lock(&live_lock);
    live_blocks -= tdelete(block, &live_set, compare_addresses) != NULL;
    pthread_mutex_unlock(&live_lock);
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap chooses these names */
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(malloc);
WRAP(calloc);
WRAP(realloc);
WRAP(reallocarray);
WRAP(aligned_alloc);
WRAP(strdup);
WRAP(strndup);
WRAP(free);
WRAP(mmap);
WRAP(munmap);

void *__wrap_malloc(size_t size) {
    return fails() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
    return fails() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
    return fails() ? NULL : counted(__real_realloc(uncounted(block), size));
}

void *__wrap_reallocarray(void *block, size_t count, size_t size) {
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? NULL : __wrap_realloc(block, total);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
    return fails() ? NULL : counted(__real_aligned_alloc(alignment, size));
}

char *__wrap_strdup(const char *text) {
    return fails() ? NULL : counted(__real_strdup(text));
}

char *__wrap_strndup(const char *text, size_t size) {
    return fails() ? NULL : counted(__real_strndup(text, size));
}

void __wrap_free(void *block) {
    __real_free(uncounted(block));
}

void *__wrap_mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
    void *pages = fails() ? MAP_FAILED : __real_mmap(address, size, protection, flags, file, offset);
    if (pages != MAP_FAILED && !(flags & MAP_FIXED))
        mapped_bytes += (int64_t)size;
    return pages;
}

int __wrap_munmap(void *pages, size_t size) {
    mapped_bytes -= (int64_t)size;
    return __real_munmap(pages, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */
