/* engine/groups.h: running work groups, for dispatches and for the task, mesh and tessellation control stages. */
#pragma once

#include "engine/task.h"
#include "kernel/group.h"

/* Runs the batch's groups on this thread, giving them shared memory. Returns false when memory runs out, or the
 * draw or dispatch is abandoned. */
bool engine_run_groups(engine_worker *worker, const jit_code *code, const kernel_group_shape *shape,
                       kernel_group_batch *batch);

/* How many groups a batch's arrays need room for. */
static inline size_t engine_group_room(uint32_t group_count) {
    return group_count + (size_t)IR_SUBGROUP_SIZE;
}

/* Lists `count` groups of a grid, from the one with number `first` on; x runs fastest. */
void engine_list_groups(kernel_group *out, uint32_t count, const kernel_task_header *grid, uint64_t first);
