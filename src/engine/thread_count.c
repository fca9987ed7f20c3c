/* How many threads run jobs: what the user asks for, or else as many as the process may keep busy. */
#include "engine/engine.h"

#include <limits.h>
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

static bool read_line(const char *folder, const char *name, char *line, int size) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return false;
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool found = fgets(line, size, file);
    fclose(file);
    return found;
}

static long processors_for(long quota, long period) {
    return quota > 0 && period > 0 ? (long)util_div_up(quota, period) : LONG_MAX;
}

static long cgroup_v1_quota(void) {
    char quota[32], period[32];
    if (!read_line("/sys/fs/cgroup/cpu", "cpu.cfs_quota_us", quota, sizeof quota) ||
        !read_line("/sys/fs/cgroup/cpu", "cpu.cfs_period_us", period, sizeof period))
        return LONG_MAX;
    return processors_for(strtol(quota, NULL, 10), strtol(period, NULL, 10));
}

/* The tightest limit of the process's group and of those above it. */
static long cgroup_v2_quota(void) {
    char line[512], folder[600];
    if (!read_line("/proc/self", "cgroup", line, sizeof line) || strncmp(line, "0::", 3) != 0)
        return LONG_MAX;
    line[strcspn(line, "\n")] = '\0';
    snprintf(folder, sizeof folder, "/sys/fs/cgroup%s", line + 3);
    long count = LONG_MAX;
    for (; strlen(folder) >= strlen("/sys/fs/cgroup"); *strrchr(folder, '/') = '\0') {
        if (!read_line(folder, "cpu.max", line, sizeof line))
            continue;
        char *rest;
        long quota = strtol(line, &rest, 10);
        long limit = processors_for(quota, strtol(rest, NULL, 10));
        count = UTIL_MIN(count, limit);
    }
    return count;
}

static long usable_processors(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) ? sysconf(_SC_NPROCESSORS_ONLN) : CPU_COUNT(&allowed);
    long v1_quota = cgroup_v1_quota();
    long v2_quota = cgroup_v2_quota();
    return UTIL_MIN(count, UTIL_MIN(v1_quota, v2_quota));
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
