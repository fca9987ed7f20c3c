/* Running out of memory, and giving it all back. Each trial is a process of its own, forked from one that has never
 * used the driver, so that no cache spares it an allocation. */
#include "safety/allocator.h"
#include "safety/driver.h"
#include "safety/workloads.h"
#include "support/test.h"

#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef bool workload(void);

typedef struct {
    bool is_right, ran_out, recovered;
    GLenum other_error;
    uint64_t attempts;
    int64_t blocks_at_end, blocks_at_exit, mapped_bytes_at_exit; /* the first is with the driver's caches full */
} outcome;

static struct {
    outcome result;
    allocator_stack culprit;
} * shared;               /* between a trial and its parent */
static outcome *reported; /* only in a trial */

/* The lowest number runs last, after the driver has emptied its own stores. */
__attribute__((destructor(101))) static void report_what_is_left(void) {
    if (!reported)
        return;
    reported->blocks_at_exit = allocator_live_blocks();
    reported->mapped_bytes_at_exit = allocator_mapped_bytes();
    _exit(0); /* we count leaks ourselves, far faster than a sanitizer finds them */
}

static outcome run_in_new_context(workload *run) {
    gl_context *ctx = driver_open(GL_PROFILE_COMPATIBILITY);
    if (!ctx)
        return (outcome){.ran_out = true};
    outcome result = {.is_right = run()};
    GL(Finish)();
    for (GLenum error; (error = GL(GetError)());) {
        if (error == GL_OUT_OF_MEMORY)
            result.ran_out = true;
        else
            result.other_error = error;
    }
    driver_close(ctx);
    return result;
}

typedef struct {
    workload *run;
    uint64_t first_failure, end_of_failures;
    int reruns; /* afterwards, with all the memory that they want */
} trial;

static void *follow_plan(void *argument) {
    const trial *plan = argument;
    allocator_fail(plan->first_failure, plan->end_of_failures, &shared->culprit);
    *reported = run_in_new_context(plan->run);
    reported->attempts = allocator_attempts();
    allocator_fail(0, 0, NULL);
    reported->recovered = true;
    for (int i = 0; i < plan->reruns; i++)
        reported->recovered &= run_in_new_context(plan->run).is_right;
    return NULL;
}

/* On a thread that ends, so that what the driver keeps for each thread has to go too. */
static void run_trial(trial plan) {
    signal(SIGSEGV, SIG_DFL); /* cmocka's handler would go on to the next test */
    alarm(60);
    setenv("SMALTI_THREADS", "1", true); /* so that allocations come in one order */
    pthread_t thread;
    if (pthread_create(&thread, NULL, follow_plan, &plan) != 0)
        abort();
    pthread_join(thread, NULL);
    reported->blocks_at_end = allocator_live_blocks();
    exit(0);
}

/* False if the process died. */
static bool fork_trial(trial plan, outcome *result) {
    if (!shared)
        shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        reported = &shared->result;
        run_trial(plan);
    }
    int status = -1;
    waitpid(child, &status, 0);
    *result = shared->result;
    return status == 0;
}

static outcome run_unhindered(workload *run, int reruns) {
    outcome result;
    assert_true(fork_trial((trial){run, .reruns = reruns}, &result));
    assert_true(result.is_right && result.recovered && !result.ran_out);
    assert_int_equal(result.other_error, GL_NO_ERROR);
    return result;
}

/* NULL if the trial ended as it should. */
static const char *find_fault(trial plan, const outcome *unhindered) {
    outcome result;
    if (!fork_trial(plan, &result))
        return "the process died";
    if (!result.ran_out && (!result.is_right || result.other_error))
        return "something went wrong with no GL_OUT_OF_MEMORY";
    if (!result.recovered)
        return "a later context gave a wrong result";
    return result.blocks_at_exit > unhindered->blocks_at_exit ? "memory leaked" : NULL;
}

/* Each allocation fails alone, and then with all those after it. Opening the context is the same in every workload. */
static void fail_each_allocation(workload *run, uint64_t first) {
    const outcome unhindered = run_unhindered(run, 1);
    assert_true(unhindered.attempts > first);
    int faults = 0;
    for (uint64_t number = first; number < unhindered.attempts; number++) {
        const uint64_t ends[] = {number + 1, UINT64_MAX};
        for (int lasting = 0; lasting < 2; lasting++) {
            const char *fault = find_fault((trial){run, number, ends[lasting], 1}, &unhindered);
            if (!fault)
                continue;
            print_error("allocation %d%s: %s\n", (int)number, lasting ? " on" : "", fault);
            backtrace_symbols_fd(shared->culprit.frames, shared->culprit.count, STDERR_FILENO);
            faults++;
            break;
        }
    }
    assert_int_equal(faults, 0);
}

static bool do_nothing(void) {
    return true;
}

TEST(memory_may_run_out_while_a_context_is_made) {
    fail_each_allocation(do_nothing, 0);
}

#define AS_TEST(name) \
    TEST(memory_may_run_out_in_##name) { \
        fail_each_allocation(workload_##name, run_unhindered(do_nothing, 0).attempts); \
    }
WORKLOAD_LIST(AS_TEST)

TEST(memory_is_the_same_after_many_contexts_as_after_two) {
#define AS_FUNCTION(name) workload_##name,
    workload *const all[] = {WORKLOAD_LIST(AS_FUNCTION)};
    for (size_t i = 0; i < UTIL_COUNT(all); i++) {
        outcome few = run_unhindered(all[i], 1), many = run_unhindered(all[i], 20);
        assert_int_equal(many.blocks_at_end, few.blocks_at_end);
        assert_int_equal(many.blocks_at_exit, few.blocks_at_exit);
        assert_int_equal(many.mapped_bytes_at_exit, few.mapped_bytes_at_exit);
    }
}
