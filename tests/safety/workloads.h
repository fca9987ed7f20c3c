/* safety/workloads.h: short programs that between them use most kinds of object and most paths through the driver.
 * Each starts in a new compatibility context, goes on whatever fails, and returns whether its results were right. */
#pragma once

#include <stdbool.h>

#define WORKLOAD_LIST(X) \
    X(buffers) \
    X(textures) \
    X(drawing) \
    X(geometry_stages) X(leaping_patches) X(many_dashes) X(compute) X(legacy) X(small_objects) X(binaries_and_handles)

#define DECLARE_WORKLOAD(name) bool workload_##name(void);
WORKLOAD_LIST(DECLARE_WORKLOAD)
