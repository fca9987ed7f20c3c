/* kernel/geometry.h: the kernel that runs a geometry shader, a lane for each invocation of each primitive.
 * It takes a kernel_geometry_batch and a kernel_outputs.
 *
 * Vertices are stored without gaps, in whatever order the lanes emit them. Each invocation also lists its own, and
 * primitives are put together from those lists, which restores the order. */
#pragma once

#include "kernel/stage.h"

/* An entry of an invocation's list. */
enum {
    KERNEL_EMITTED_VERTEX_MASK = (1 << 24) - 1,
    KERNEL_EMITTED_STREAM_SHIFT = 24,
    KERNEL_EMITTED_CONTINUES = 1 << 26, /* no primitive was ended since the vertex before */
};

enum { KERNEL_MAX_GEOMETRY_CORNERS = 6 };

typedef struct {
    const kernel_resources *resources;
    const uint8_t *records;                               /* which hold the shader's inputs, in order of rank */
    const uint32_t *corners[KERNEL_MAX_GEOMETRY_CORNERS]; /* padded to whole lanes with valid ones, like the next */
    const uint32_t *primitive_ids;                        /* if the shader reads them */
    uint32_t invocation_count;                            /* of all the primitives */

    uint32_t *emitted;        /* max_vertices entries for each invocation */
    uint32_t *emitted_counts; /* by invocation, with room for whole lanes */
    uint32_t *vertex_count;   /* starts as zero */
} kernel_geometry_batch;

kernel *kernel_get_geometry(const kernel_stage_desc *stage);
