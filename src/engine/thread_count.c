/* How many threads run jobs: what the user asks for, or else as many as the process may keep busy. */
#include "engine/engine.h"

#include "engine/cgroup.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static long count_from_environment(const char *name) {
    const char *text = getenv(name);
    if (!text || !*text)
        return 0;
    char *end;
    long count = strtol(text, &end, 10);
    if (*end || count < 0) {
        fprintf(stderr, "Smalti: ignoring %s=%s, which is not a number of threads\n", name, text);
        return 0;
    }
    return count ? count : 1;
}

static long usable_processors(void) {
    cpu_set_t allowed[8]; /* the call fails unless there is a bit for every processor that the machine has */
    bool is_known = sched_getaffinity(0, sizeof allowed, allowed) == 0;
    long count = is_known ? CPU_COUNT_S(sizeof allowed, allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    long quota = engine_cgroup_processors("");
    return UTIL_MIN(count, quota);
}

static uint32_t thread_count;

static void choose_thread_count(void) {
    long count = count_from_environment("SMALTI_THREADS");
    if (!count)
        count = count_from_environment("LP_NUM_THREADS");
    if (!count)
        count = usable_processors();
    thread_count = UTIL_CLAMP(count, 1, ENGINE_MAX_THREADS);
}

uint32_t engine_thread_count(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_thread_count);
    return thread_count;
}
