#include "engine/groups.h"

#include "engine/worker.h"
#include "util/profile.h"

enum { MAX_WAVES = 64 }; /* of a group that suspends */

static bool is_abandoned(const kernel_group_batch *batch) {
    return kernel_is_abandoned(&batch->resources->watch);
}

/* The waves of one group take turns, each running up to its next barrier. */
static void run_in_turns(const jit_code *code, const kernel_group_batch *batch, kernel_waves *waves, uint32_t count,
                         uint8_t *frames) {
    size_t frame_bytes = util_align_up(jit_code_frame_bytes(code), 64);
    uint64_t unfinished = 0;
    for (uint32_t wave = 0; wave < count; wave++)
        unfinished |= (uint64_t)jit_start(code, batch, &waves[wave], frames + wave * frame_bytes) << wave;
    while (unfinished && !is_abandoned(batch)) {
        UTIL_FOR_EACH_BIT(wave, unfinished) {
            if (!jit_resume(code, frames + wave * frame_bytes))
                unfinished &= ~(UINT64_C(1) << wave);
        }
    }
}

bool engine_run_groups(engine_worker *worker, const jit_code *code, const kernel_group_shape *shape,
                       kernel_group_batch *batch) {
    UTIL_CHARGE_TO_PART(shape->stage);
    size_t shared_bytes = kernel_shared_room(shape);
    size_t frame_bytes = shape->suspends ? util_align_up(jit_code_frame_bytes(code), 64) : 0;
    batch->shared = engine_worker_area(worker, ENGINE_AREA_GROUPS, shared_bytes + frame_bytes * shape->waves_per_group);
    if (!batch->shared || (shape->suspends && shape->waves_per_group > MAX_WAVES))
        return false;
    if (!shape->suspends) {
        kernel_waves waves = {0, util_div_up(batch->group_count, shape->groups_per_wave) * shape->waves_per_group};
        jit_run(code, batch, &waves);
        return !is_abandoned(batch);
    }
    kernel_waves waves[MAX_WAVES];
    for (uint32_t group = 0; group < batch->group_count && !is_abandoned(batch); group++) {
        for (uint32_t wave = 0; wave < shape->waves_per_group; wave++)
            waves[wave] = (kernel_waves){group * shape->waves_per_group + wave, 1};
        run_in_turns(code, batch, waves, shape->waves_per_group, batch->shared + shared_bytes);
    }
    return !is_abandoned(batch);
}

void engine_list_groups(kernel_group *out, uint32_t count, const kernel_task_header *grid, uint64_t first) {
    const uint32_t *counts = grid->group_counts;
    uint64_t row = first / counts[0];
    kernel_group next = {{first % counts[0], row % counts[1], row / counts[1]}};
    for (uint32_t i = 0; i < count; i++) {
        out[i] = next;
        for (uint32_t axis = 0; axis < 3 && ++next.id[axis] == counts[axis]; axis++)
            next.id[axis] = 0;
    }
    memset(out + count, 0, (engine_group_room(count) - count) * sizeof *out);
}
