#include "engine/cgroup.h"

#include "util/base.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path ? fopen(path, "re") : NULL;
}

/* Leaves alone those that the file does not give, as for the quota "max". */
static void read_numbers(const char *folder, const char *name, long *first, long *second) {
    FILE *file = open_in(folder, name);
    if (!file)
        return;
    if (fscanf(file, "%ld", first) == 1 && second && fscanf(file, "%ld", second) != 1)
        *second = 0;
    fclose(file);
}

static long quota_of_group(const char *folder, bool is_v2) {
    long quota = 0, period = 0;
    if (is_v2) {
        read_numbers(folder, "cpu.max", &quota, &period);
    } else {
        read_numbers(folder, "cpu.cfs_quota_us", &quota, NULL);
        read_numbers(folder, "cpu.cfs_period_us", &period, NULL);
    }
    return quota > 0 && period > 0 ? (quota - 1) / period + 1 : LONG_MAX;
}

/* A container may see its own group mounted as the top one, yet named by its path on the host. The folders on that
 * path are then missing, and the last step finds the quota. */
static long tightest_quota(const char *root, const char *hierarchy, const char *group, bool is_v2) {
    char folder[PATH_MAX];
    int length = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, hierarchy, group);
    if (length >= (int)sizeof folder)
        return LONG_MAX;
    char *top = folder + length - strlen(group), *slash;
    long count = quota_of_group(folder, is_v2);
    while ((slash = strrchr(top, '/'))) {
        *slash = '\0';
        long limit = quota_of_group(folder, is_v2);
        count = UTIL_MIN(count, limit);
    }
    return count;
}

static bool lists_cpu(const char *controllers) {
    char delimited[256];
    snprintf(delimited, sizeof delimited, ",%s,", controllers);
    return strstr(delimited, ",cpu,");
}

/* A line is "number:controllers:group". Version 2 has one hierarchy, and names no controllers. */
static long quota_of_line(const char *root, char *line) {
    line[strcspn(line, "\n")] = '\0';
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    if (!line || (*controllers && !lists_cpu(controllers)))
        return LONG_MAX;
    return tightest_quota(root, *controllers ? "cpu" : "", strcmp(line, "/") == 0 ? "" : line, !*controllers);
}

long engine_cgroup_processors(const char *root) {
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return LONG_MAX;
    long count = LONG_MAX;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        long limit = quota_of_line(root, line);
        count = UTIL_MIN(count, limit);
    }
    fclose(groups);
    return count;
}
