#include "util/stack.h"

#include <pthread.h>
#include <signal.h>

enum { NEEDED_BYTES = 4 << 20, THREAD_BYTES = 16 << 20 };

/* Zero on a stack that is not the thread's own, such as a coroutine's. */
static size_t bytes_left(void) {
    static _Thread_local void *lowest;
    static _Thread_local size_t size;
    pthread_attr_t attributes;
    if (!size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    size_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
    return left <= size ? left : 0;
}

typedef struct {
    void (*function)(void *data);
    void *data;
} call;

static void *make_call(void *argument) {
    const call *wanted = argument;
    wanted->function(wanted->data);
    return NULL;
}

/* The thread starts with every signal blocked, so that none of the application's is delivered to it. */
static bool start_thread(pthread_t *thread, call *wanted) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, THREAD_BYTES);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, &attributes, make_call, wanted) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

bool util_call_with_deep_stack(void (*function)(void *data), void *data) {
    if (bytes_left() >= NEEDED_BYTES) {
        function(data);
        return true;
    }
    call wanted = {function, data};
    pthread_t thread;
    return start_thread(&thread, &wanted) && pthread_join(thread, NULL) == 0;
}
