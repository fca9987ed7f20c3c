/* util/thread_memory.h: memory of each thread's own that is too large to give to every thread of the process. */
#pragma once

#include "util/base.h"

#include <pthread.h>
#include <stdlib.h>

/* Zeros at first. The destructor of `key` frees it. NULL when memory runs out. */
static inline void *util_thread_memory(pthread_key_t key, size_t size) {
    void *memory = pthread_getspecific(key);
    if (UTIL_UNLIKELY(!memory) && (memory = calloc(1, size)) && pthread_setspecific(key, memory) != 0) {
        free(memory);
        return NULL;
    }
    return memory;
}
