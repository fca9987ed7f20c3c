#include "engine/shares.h"

#include "util/pages.h"

#include <stdatomic.h>

/* The jobs from `first` to `end` are left. */
typedef struct {
    _Alignas(8) uint32_t first;
    uint32_t end;
} job_run;

typedef struct {
    _Alignas(UTIL_CACHE_LINE_BYTES) _Atomic job_run left;
} share;

struct engine_shares {
    uint32_t count;
    share of_thread[];
};

size_t engine_shares_size(uint32_t thread_count) {
    return UTIL_CACHE_LINE_BYTES + sizeof(engine_shares) + thread_count * sizeof(share);
}

engine_shares *engine_deal_shares(void *memory, uint32_t thread_count, uint32_t job_count) {
    engine_shares *shares = util_align_pointer(memory, UTIL_CACHE_LINE_BYTES);
    shares->count = thread_count;
    for (uint64_t thread = 0; thread < thread_count; thread++) {
        job_run run = {thread * job_count / thread_count, (thread + 1) * job_count / thread_count};
        atomic_init(&shares->of_thread[thread].left, run);
    }
    return shares;
}

static bool take(share *from, bool is_own, uint32_t *job) {
    job_run run = atomic_load_explicit(&from->left, memory_order_relaxed);
    while (run.first < run.end) {
        job_run rest = run;
        *job = is_own ? rest.first++ : --rest.end;
        if (atomic_compare_exchange_weak(&from->left, &run, rest))
            return true;
    }
    return false;
}

bool engine_take_share(engine_shares *shares, uint32_t thread, uint32_t *job) {
    for (uint32_t step = 0; step < shares->count; step++)
        if (take(&shares->of_thread[(thread + step) % shares->count], step == 0, job))
            return true;
    return false;
}
