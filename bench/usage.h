/* bench/usage.h: what this process has used so far. */
#pragma once

#include <stdio.h>
#include <time.h>

static inline double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/* getrusage would count the memory of the process that started us. */
static inline double peak_megabytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    long kilobytes = 0;
    for (char line[256]; status && fgets(line, sizeof line, status);)
        sscanf(line, "VmHWM: %ld", &kilobytes);
    if (status)
        fclose(status);
    return (double)kilobytes / 1024;
}
