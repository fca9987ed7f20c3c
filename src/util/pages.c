#include "util/pages.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALLEST_KEPT_BYTES = 256,
    /* From this size on, huge pages save many faults and TLB misses. None reaches past the end, so none is wasted. */
    MAPPED_BYTES = 4 << 20,
    /* From this size on, much may never be touched, so only the pages that are should count. */
    SPARSE_BYTES = 1 << 30,
    MAX_KEPT_BYTES = 16 << 20,
    CLASSES_PER_DOUBLING = 4,
    CLASS_COUNT = 25 * CLASSES_PER_DOUBLING,
};

/* Streamed buffers are freed and made again all the time, and malloc would hand their pages back to the system in
 * between. The lock is only ever tried, so nothing waits for it, not even in the child of a fork. */
static struct {
    pthread_mutex_t lock;
    void *blocks[CLASS_COUNT]; /* each begins with a pointer to the next */
    size_t size_bytes;
} kept = {PTHREAD_MUTEX_INITIALIZER};

static bool can_be_kept(size_t size) {
    return size >= SMALLEST_KEPT_BYTES && size <= MAX_KEPT_BYTES;
}

static size_t step_between_classes(size_t size) {
    return ((size_t)1 << util_log2(size)) / CLASSES_PER_DOUBLING;
}

static size_t round_to_class(size_t size) {
    return can_be_kept(size) ? ((size - 1) | (step_between_classes(size) - 1)) + 1 : size;
}

static void **list_for(size_t rounded) {
    size_t step = rounded >> util_log2(step_between_classes(rounded));
    return &kept.blocks[util_log2(rounded) * (size_t)CLASSES_PER_DOUBLING + step % CLASSES_PER_DOUBLING];
}

static void *take_kept(size_t rounded) {
    if (!can_be_kept(rounded) || pthread_mutex_trylock(&kept.lock) != 0)
        return NULL;
    void **list = list_for(rounded);
    void *block = *list;
    if (block) {
        *list = *(void **)block;
        kept.size_bytes -= rounded;
    }
    pthread_mutex_unlock(&kept.lock);
    return block;
}

static bool keep(void *block, size_t rounded) {
    if (!can_be_kept(rounded) || pthread_mutex_trylock(&kept.lock) != 0)
        return false;
    bool has_room = kept.size_bytes + rounded <= MAX_KEPT_BYTES;
    if (has_room) {
        *(void **)block = *list_for(rounded);
        *list_for(rounded) = block;
        kept.size_bytes += rounded;
    }
    pthread_mutex_unlock(&kept.lock);
    return has_room;
}

static void release(void *block, size_t rounded) {
    if (rounded >= MAPPED_BYTES)
        munmap(block, rounded);
    else
        free(block);
}

/* Also when the library is unloaded. */
__attribute__((destructor)) static void release_kept(void) {
    for (size_t size = SMALLEST_KEPT_BYTES; size <= MAX_KEPT_BYTES; size += step_between_classes(size))
        for (void *block; (block = take_kept(size));)
            release(block, size);
}

/* Blocks of sizes that are no longer asked for must not crowd out the others for good. */
static bool make_room_and_keep(void *block, size_t rounded) {
    if (!can_be_kept(rounded))
        return false;
    release_kept();
    return keep(block, rounded);
}

bool util_pages_are_sparse(size_t size) {
    return size >= SPARSE_BYTES;
}

static void *map(size_t size, size_t rounded) {
    bool is_sparse = util_pages_are_sparse(size);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (is_sparse ? MAP_NORESERVE : 0);
    void *bytes = mmap(NULL, rounded, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    madvise(bytes, size, is_sparse ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    return bytes;
}

void *util_pages_allocate(size_t size) {
    size_t rounded = round_to_class(size);
    void *block = take_kept(rounded);
    if (block)
        return block;
    return rounded >= MAPPED_BYTES ? map(size, rounded) : malloc(rounded);
}

void *util_pages_allocate_zeroed(size_t size) {
    size_t rounded = round_to_class(size);
    void *block = take_kept(rounded);
    if (block)
        return memset(block, 0, size);
    return rounded >= MAPPED_BYTES ? map(size, rounded) : calloc(1, rounded);
}

void util_pages_free(void *bytes, size_t size) {
    size_t rounded = round_to_class(size);
    if (!keep(bytes, rounded) && !make_room_and_keep(bytes, rounded))
        release(bytes, rounded);
}

bool util_pages_can_commit(uint64_t size) {
    return size < SPARSE_BYTES || size <= (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

void util_fill_pattern(void *to, size_t size, const void *pattern, size_t pattern_bytes) {
    if (pattern_bytes == 1) {
        memset(to, *(const uint8_t *)pattern, size);
        return;
    }
    size_t filled = UTIL_MIN(size, pattern_bytes);
    memcpy(to, pattern, filled);
    /* What is filled so far is the source, doubling until it would no longer stay in the first-level cache. */
    for (size_t step = filled; filled < size; step = filled <= 8192 ? filled : step) {
        size_t count = UTIL_MIN(step, size - filled);
        memcpy((uint8_t *)to + filled, to, count);
        filled += count;
    }
}
