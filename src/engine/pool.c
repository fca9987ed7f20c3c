#include "engine/pool.h"

#include "engine/occupancy.h"
#include "engine/query.h"
#include "engine/worker.h"
#include "util/fp_mode.h"
#include "util/profile.h"
#include "util/spin.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

enum { SPIN_NS = 40000, NS_PER_SECOND = 1000000000 };

TAILQ_HEAD(work_list, engine_work);

typedef struct waiter {
    const engine_tickets *goal;
    LIST_ENTRY(waiter) link;
} waiter;

/* Work waits here until it is announced or waited for, so submitting touches nothing that the threads use. */
static struct {
    _Alignas(64) pthread_mutex_t lock; /* taken after the pool's */
    struct work_list works;
    uint64_t last_ticket;
} inbox = {PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP, TAILQ_HEAD_INITIALIZER(inbox.works)};

/* All under `lock`, though the atomic members are also read without it. */
static struct {
    _Alignas(64) _Atomic uint32_t news;         /* changes whenever a thread with nothing to do should look again */
    _Alignas(64) _Atomic uint64_t done_through; /* every ticket up to this is done */

    _Alignas(64) pthread_mutex_t lock;
    struct work_list unfinished;
    uint64_t last_listed_ticket;
    LIST_HEAD(, waiter) waiters;

    uint32_t sleeping_threads, sleeping_waiters, spinning_threads;
    pthread_cond_t wake_threads, wake_waiters;

    pthread_t threads[ENGINE_MAX_THREADS];
    uint32_t thread_count, last_thread_number;
    bool has_started;
    uint32_t queue_count;
    uintptr_t generation;         /* of the threads; those of an earlier one end */
    engine_worker *spare_workers; /* for threads that wait */
} pool = {
    .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
    .unfinished = TAILQ_HEAD_INITIALIZER(pool.unfinished),
    .wake_threads = PTHREAD_COND_INITIALIZER,
    .wake_waiters = PTHREAD_COND_INITIALIZER,
};

uint64_t engine_time_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* The caller has both locks. */
static void list_inbox(void) {
    TAILQ_CONCAT(&pool.unfinished, &inbox.works, link);
    pool.last_listed_ticket = inbox.last_ticket;
}

static void lock_with_all_listed(void) {
    pthread_mutex_lock(&pool.lock);
    pthread_mutex_lock(&inbox.lock);
    list_inbox();
    pthread_mutex_unlock(&inbox.lock);
}

static void *thread_main(void *generation);

/* The threads inherit a mask that blocks every signal, so the application's handlers never run on them. */
static void start_threads(void) {
    pool.has_started = true;
    pool.last_thread_number = 0;
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    while (pool.thread_count + 1 < engine_thread_count() &&
           pthread_create(&pool.threads[pool.thread_count], NULL, thread_main, (void *)pool.generation) == 0)
        pool.thread_count++;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

/* Has every thread that is awake or waiting look again, and sees to it that `wanted` of the pool's own do. */
static void spread_news(uint64_t wanted) {
    atomic_fetch_add_explicit(&pool.news, 1, memory_order_relaxed);
    if (pool.sleeping_waiters)
        pthread_cond_broadcast(&pool.wake_waiters);
    if (wanted && !pool.has_started)
        start_threads();
    if (wanted <= pool.spinning_threads || !pool.sleeping_threads)
        return;
    if (wanted - pool.spinning_threads >= pool.sleeping_threads) {
        pthread_cond_broadcast(&pool.wake_threads);
        return;
    }
    for (uint64_t woken = pool.spinning_threads; woken < wanted; woken++)
        pthread_cond_signal(&pool.wake_threads);
}

static bool is_among(const engine_work *work, const engine_tickets *tickets) {
    return work->ticket <= tickets->last_of_any || (work->after.queue_id == tickets->queue_id &&
                                                    work->ticket >= tickets->first && work->ticket <= tickets->last);
}

static engine_work *first_unfinished(const engine_tickets *tickets) {
    uint64_t last = UTIL_MAX(tickets->last, tickets->last_of_any);
    for (engine_work *work = TAILQ_FIRST(&pool.unfinished); work && work->ticket <= last; work = TAILQ_NEXT(work, link))
        if (is_among(work, tickets))
            return work;
    return NULL;
}

static bool can_join(const engine_work *work) {
    if (work->started)
        return atomic_load_explicit(&work->next_job, memory_order_relaxed) < work->job_count;
    return !work->thread_count && !first_unfinished(&work->after);
}

static engine_work *oldest_to_join(void) {
    engine_work *work;
    TAILQ_FOREACH(work, &pool.unfinished, link) {
        if (can_join(work))
            return work;
    }
    return NULL;
}

static void call_for_help(engine_work *work, uint64_t cost_ns) {
    uint64_t wanted = UTIL_MIN(cost_ns / ENGINE_WORTH_WAKING_NS, work->job_count - 1);
    work->announced = wanted + 1 >= UTIL_MIN(work->job_count, engine_thread_count());
    if (work->job_count > 1)
        spread_news(wanted);
}

static void start_work(engine_work *work) {
    if (work->start) {
        pthread_mutex_unlock(&pool.lock);
        if (!work->start(work)) {
            work->job_count = 0;
            work->out_of_memory = true;
        }
        pthread_mutex_lock(&pool.lock);
    }
    work->started = true;
    call_for_help(work, work->cost_ns);
}

static bool take_job(engine_work *work, const engine_worker *worker, uint32_t *index) {
    if (!work->shares) {
        *index = atomic_fetch_add_explicit(&work->next_job, 1, memory_order_relaxed);
        return *index < work->job_count;
    }
    if (engine_take_share(work->shares, worker->thread_number, index))
        return true;
    atomic_store_explicit(&work->next_job, work->job_count, memory_order_relaxed);
    return false;
}

/* Called with the lock held, which it lets go meanwhile. It stops early at any news, which may be of older work or of
 * what the thread waits for. A cost is only a guess, so while other threads are left out the jobs are timed. */
static void run_jobs(engine_work *work, engine_worker *worker, uint64_t deadline_ns) {
    uint32_t news = pool.news;
    bool is_timed = !work->announced;
    uint64_t began_ns = is_timed ? engine_time_ns() : 0;
    uint64_t remaining_ns = 0;
    pthread_mutex_unlock(&pool.lock);
    util_span span;
    if (util_is_profiling)
        util_begin_span(&span, work->account);
    for (uint32_t count = 1; remaining_ns < 2 * (uint64_t)ENGINE_WORTH_WAKING_NS; count++) {
        uint32_t index;
        if (!take_job(work, worker, &index))
            break;
        bool succeeded = work->job(worker, work->data, index);
        if (jit_take_dropped_run() || !succeeded)
            work->out_of_memory = true;
        if (is_timed)
            remaining_ns =
                (engine_time_ns() - began_ns) / count * (work->job_count - (work->shares ? count : index + 1));
        if (atomic_load_explicit(&pool.news, memory_order_relaxed) != news)
            break;
        if (deadline_ns != ENGINE_FOREVER && engine_time_ns() >= deadline_ns)
            break;
    }
    if (util_is_profiling)
        util_end_span(&span);
    pthread_mutex_lock(&pool.lock);
    if (remaining_ns >= ENGINE_WORTH_WAKING_NS && can_join(work))
        call_for_help(work, remaining_ns);
}

/* The thread that finishes some work goes on to the next itself. In a chain of small tasks, having the others look each
 * time would only make them fight for the lock. */
static bool concerns_others(void) {
    enum { WORKS_LOOKED_AT = 6 };
    const waiter *waiting;
    LIST_FOREACH(waiting, &pool.waiters, link) {
        if (!first_unfinished(waiting->goal))
            return true;
    }
    uint32_t looked_at = 0, ready = 0;
    for (const engine_work *work = TAILQ_FIRST(&pool.unfinished); work && looked_at++ < WORKS_LOOKED_AT;
         work = TAILQ_NEXT(work, link))
        ready += can_join(work);
    return ready > 1;
}

static void finish_work(engine_work *work) {
    if (work->finish) {
        pthread_mutex_unlock(&pool.lock);
        work->finish(work);
        pthread_mutex_lock(&pool.lock);
    }
    TAILQ_REMOVE(&pool.unfinished, work, link);
    const engine_work *oldest = TAILQ_FIRST(&pool.unfinished);
    atomic_store_explicit(&pool.done_through, oldest ? oldest->ticket - 1 : pool.last_listed_ticket,
                          memory_order_release);
    atomic_store_explicit(&work->done, true, memory_order_release);
    if (concerns_others())
        spread_news(0);
}

static void join_work(engine_work *work, engine_worker *worker, uint64_t deadline_ns) {
    engine_note_activity(ENGINE_RESTING, ENGINE_WORKING);
    work->thread_count++;
    if (!work->started)
        start_work(work);
    run_jobs(work, worker, deadline_ns);
    if (--work->thread_count == 0 && !can_join(work))
        finish_work(work);
    engine_note_activity(ENGINE_WORKING, ENGINE_RESTING);
}

/* Lets go of the lock for a moment. Returns true if there is news. */
static bool spin(void) {
    uint32_t news = pool.news;
    pthread_mutex_unlock(&pool.lock);
    uint64_t until_ns = engine_time_ns() + SPIN_NS;
    while (atomic_load_explicit(&pool.news, memory_order_relaxed) == news && engine_time_ns() < until_ns)
        util_spin_pause();
    pthread_mutex_lock(&pool.lock);
    return pool.news != news;
}

static void await_work(void) {
    pool.spinning_threads++;
    bool has_news = spin();
    pool.spinning_threads--;
    if (has_news)
        return;
    pool.sleeping_threads++;
    pthread_cond_wait(&pool.wake_threads, &pool.lock);
    pool.sleeping_threads--;
}

static void *thread_main(void *generation) {
    engine_worker worker = {0};
    pthread_setname_np(pthread_self(), "smalti");
    util_fp_mode_enter();
    pthread_mutex_lock(&pool.lock);
    worker.thread_number = ++pool.last_thread_number;
    while (pool.generation == (uintptr_t)generation) {
        engine_work *work = oldest_to_join();
        if (work)
            join_work(work, &worker, ENGINE_FOREVER);
        else
            await_work();
    }
    if (pool.has_started) /* it may have been counted on to do the next generation's work */
        spread_news(1);
    pthread_mutex_unlock(&pool.lock);
    engine_worker_release(&worker);
    return NULL;
}

static void await_progress(uint64_t deadline_ns) {
    if (spin())
        return;
    struct timespec deadline = {(time_t)(deadline_ns / NS_PER_SECOND), (long)(deadline_ns % NS_PER_SECOND)};
    pool.sleeping_waiters++;
    pthread_cond_clockwait(&pool.wake_waiters, &pool.lock, CLOCK_MONOTONIC, &deadline);
    pool.sleeping_waiters--;
}

static bool work_until(const engine_tickets *goal, engine_worker *worker, uint64_t deadline_ns) {
    engine_work *work;
    while ((work = first_unfinished(goal))) {
        if (deadline_ns != ENGINE_FOREVER && engine_time_ns() >= deadline_ns)
            return false;
        if (!can_join(work))
            work = oldest_to_join();
        if (work)
            join_work(work, worker, deadline_ns);
        else
            await_progress(deadline_ns);
    }
    return true;
}

static bool wait_locked(const engine_tickets *goal, uint64_t deadline_ns) {
    if (!first_unfinished(goal))
        return true;
    engine_worker last_resort = {0};
    engine_worker *worker = pool.spare_workers ? pool.spare_workers : calloc(1, sizeof *worker);
    pool.spare_workers = worker ? worker->next_spare : NULL;

    util_fp_mode mode = util_fp_mode_enter();
    waiter self = {goal};
    LIST_INSERT_HEAD(&pool.waiters, &self, link);
    engine_note_activity(ENGINE_RECORDING, ENGINE_RESTING);
    bool is_done = work_until(goal, worker ? worker : &last_resort, deadline_ns);
    engine_note_activity(ENGINE_RESTING, ENGINE_RECORDING);
    LIST_REMOVE(&self, link);
    util_fp_mode_leave(mode);

    if (worker) {
        worker->next_spare = pool.spare_workers;
        pool.spare_workers = worker;
    }
    engine_worker_release(&last_resort);

    /* This thread may be the only one to know of work that it has just made ready. */
    if (oldest_to_join())
        spread_news(1);
    return is_done;
}

static bool is_long_done(engine_tickets goal) {
    return UTIL_MAX(goal.last, goal.last_of_any) <= atomic_load_explicit(&pool.done_through, memory_order_acquire);
}

bool engine_pool_wait(engine_tickets goal, uint64_t deadline_ns) {
    if (is_long_done(goal))
        return true;
    lock_with_all_listed();
    bool is_done = wait_locked(&goal, deadline_ns);
    pthread_mutex_unlock(&pool.lock);
    return is_done;
}

bool engine_pool_is_done(engine_tickets goal) {
    if (is_long_done(goal))
        return true;
    lock_with_all_listed();
    bool is_done = !first_unfinished(&goal);
    pthread_mutex_unlock(&pool.lock);
    return is_done;
}

bool engine_pool_is_idle(void) {
    pthread_mutex_lock(&pool.lock);
    bool is_idle = engine_thread_count() > 1 && pool.spinning_threads + pool.sleeping_threads >= pool.thread_count &&
                   !oldest_to_join();
    pthread_mutex_unlock(&pool.lock);
    return is_idle;
}

void engine_pool_submit(engine_work *work) {
    pthread_mutex_lock(&inbox.lock);
    work->ticket = ++inbox.last_ticket;
    TAILQ_INSERT_TAIL(&inbox.works, work, link);
    pthread_mutex_unlock(&inbox.lock);
}

bool engine_pool_run(engine_work *work) {
    if (!work->job_count)
        return true;
    engine_pool_submit(work);
    lock_with_all_listed(); /* only under the lock is it sure that the thread which finished it has let go */
    wait_locked(&(engine_tickets){.first = work->ticket, .last = work->ticket}, ENGINE_FOREVER);
    pthread_mutex_unlock(&pool.lock);
    return !work->out_of_memory;
}

bool engine_pool_wake(void) {
    lock_with_all_listed();
    spread_news(1);
    bool has_threads = pool.thread_count;
    pthread_mutex_unlock(&pool.lock);
    return has_threads;
}

void engine_report_frame(void) {
    pthread_mutex_lock(&pool.lock);
    engine_report_occupancy();
    pthread_mutex_unlock(&pool.lock);
}

/* A child has none of the threads, so no work may be left half done. It starts threads of its own when it needs them.
 */
static void drain_for_fork(void) {
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        pthread_mutex_lock(&inbox.lock);
        list_inbox();
        if (TAILQ_EMPTY(&pool.unfinished))
            return;
        pthread_mutex_unlock(&inbox.lock);
        wait_locked(&(engine_tickets){.last_of_any = pool.last_listed_ticket}, ENGINE_FOREVER);
    }
}

static void resume_in_parent(void) {
    pthread_mutex_unlock(&inbox.lock);
    pthread_mutex_unlock(&pool.lock);
}

static void resume_in_child(void) {
    LIST_INIT(&pool.waiters);
    pool.has_started = false;
    pool.thread_count = pool.sleeping_threads = pool.sleeping_waiters = pool.spinning_threads = 0;
    pthread_cond_init(&pool.wake_threads, NULL);
    pthread_cond_init(&pool.wake_waiters, NULL);
    resume_in_parent();
}

/* Handlers prepare in reverse order, and jobs need the locks of the layers below, whose constructors come earlier. */
static void prepare_once(void) {
    engine_occupancy_init();
    pthread_atfork(drain_for_fork, resume_in_parent, resume_in_child);
}

void engine_pool_add_queue(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_once);
    pthread_mutex_lock(&pool.lock);
    pool.queue_count++;
    pthread_mutex_unlock(&pool.lock);
}

static void free_spare_workers(void) {
    while (pool.spare_workers) {
        engine_worker *worker = pool.spare_workers;
        pool.spare_workers = worker->next_spare;
        engine_worker_release(worker);
        free(worker);
    }
}

/* Nothing is done at exit: the library is never unloaded, and waiting for the threads could hang a signal handler. */
void engine_pool_remove_queue(void) {
    pthread_t threads[ENGINE_MAX_THREADS];
    uint32_t count = 0;
    pthread_mutex_lock(&pool.lock);
    if (--pool.queue_count == 0) {
        count = pool.thread_count;
        memcpy(threads, pool.threads, count * sizeof *threads);
        pool.generation++;
        spread_news(count ? ENGINE_MAX_THREADS : 0);
        pool.thread_count = 0;
        pool.has_started = false;
        free_spare_workers();
    }
    pthread_mutex_unlock(&pool.lock);
    for (uint32_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}
