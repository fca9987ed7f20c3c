/* engine/dispatch.h: work groups as a task of their own: a compute shader's, or a task shader's before its meshes. */
#pragma once

#include "engine/draw.h"
#include "engine/queue.h"
#include "kernel/group.h"

typedef struct {
    const engine_stage *stage;
    kernel_task_header grid;
    uint64_t first_group, group_count; /* by their numbers in the grid */
    uint32_t first_x;                  /* added to the groups' ids */
    uint32_t draw_id;
    engine_storage *outputs; /* for a task shader: those of each group, `output_bytes` apart */
    uint32_t output_bytes;
} engine_dispatch_desc;

/* Returns false when memory runs out. */
bool engine_queue_dispatch(engine_queue *queue, const engine_dispatch_desc *desc);

/* Zero for a grid that is past the limits. */
uint64_t engine_count_groups(const kernel_task_header *grid);
