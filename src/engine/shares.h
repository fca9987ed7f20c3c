/* engine/shares.h: deals jobs that may run in any order to the threads, as one run of neighbours each.
 *
 * Threads that took turns along a row of tiles would prefetch each other's memory and then have to win it back. A
 * thread also gets about the same run in every pass, so what it drew last time may still be in its caches. One that has
 * finished its own share takes from the far end of another. */
#pragma once

#include "util/base.h"

typedef struct engine_shares engine_shares;

size_t engine_shares_size(uint32_t thread_count);

/* `memory` has engine_shares_size bytes, and lasts as long as the shares are used. */
engine_shares *engine_deal_shares(void *memory, uint32_t thread_count, uint32_t job_count);

/* Gives false once every job has been taken. Any threads may call it at once, even under the same number. */
bool engine_take_share(engine_shares *shares, uint32_t thread, uint32_t *job);
