/* engine/pool.h: the process's threads, and the one list of work that they serve.
 *
 * Work is listed in the order submitted, under a rising ticket, and names the tickets that it waits for. Threads take
 * jobs from the oldest work that can run, in order or by shares (engine/shares.h). A thread that waits takes jobs too,
 * so the pool has one thread fewer than engine_thread_count. */
#pragma once

#include "engine/shares.h"
#include "engine/task.h"

#include <stdatomic.h>
#include <sys/queue.h>

/* Less work than this is finished sooner than another thread is woken. */
enum { ENGINE_WORTH_WAKING_NS = 25000 };

/* The work of one queue with tickets from `first` to `last`, and that of every queue up to `last_of_any`. */
typedef struct {
    uint64_t queue_id, first, last, last_of_any;
} engine_tickets;

typedef struct engine_work engine_work;

struct engine_work {
    engine_job *job;
    void *data;
    uint32_t job_count;
    uint64_t cost_ns;
    uint64_t account;      /* see util/profile.h */
    engine_shares *shares; /* unless NULL, jobs are taken from these and not in order */
    engine_tickets after;  /* its queue_id is this work's own */

    /* Optional, and run by one thread: before the jobs, with leave to set job_count and cost_ns; and after them. */
    bool (*start)(engine_work *work);
    void (*finish)(engine_work *work);

    /* The pool's. Once `done` is set, it no longer touches the work. */
    uint64_t ticket;
    _Atomic bool done, out_of_memory;
    _Atomic uint32_t next_job;
    uint32_t thread_count;
    bool started, announced;
    TAILQ_ENTRY(engine_work) link;
};

/* Gives the work its ticket. It need not start before engine_pool_wake or engine_pool_wait is called. */
void engine_pool_submit(engine_work *work);

/* Has what is listed done in the background. Returns false if the pool has no thread to do that. */
bool engine_pool_wake(void);

/* Works until `goal` is done, and returns true; or false once engine_time_ns reaches `deadline_ns`. */
bool engine_pool_wait(engine_tickets goal, uint64_t deadline_ns);
bool engine_pool_is_done(engine_tickets goal);

/* For another work's `start`, to share out what it has to do: submits work that waits for nothing, and works until it
 * is done. Returns false if memory ran out. */
bool engine_pool_run(engine_work *work);

/* Whether the pool has threads, and none of them has anything to do. */
bool engine_pool_is_idle(void);

#define ENGINE_FOREVER UINT64_MAX

/* The pool has threads only while there are queues. A queue is removed once its work is done. */
void engine_pool_add_queue(void);
void engine_pool_remove_queue(void);
