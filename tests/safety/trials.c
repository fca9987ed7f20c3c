#include "safety/trials.h"

#include "safety/allocator.h"
#include "support/test.h"

#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
    outcome result;
    allocator_stack culprit;
} * shared;               /* between a trial and its parent */
static outcome *reported; /* only in a trial */

static void report_what_is_left(void) {
    reported->blocks_at_exit = allocator_live_blocks();
    reported->mapped_bytes_at_exit = allocator_mapped_bytes();
    _exit(0); /* we count leaks ourselves, far faster than a sanitizer finds them */
}

typedef struct {
    scenario *run;
    uint64_t first_failure, end_of_failures;
    int reruns; /* afterwards, with all the memory that they want */
} trial;

static void *follow_plan(void *argument) {
    const trial *plan = argument;
    allocator_fail(plan->first_failure, plan->end_of_failures, &shared->culprit);
    *reported = plan->run();
    reported->attempts = allocator_attempts();
    allocator_fail(0, 0, NULL);
    reported->recovered = true;
    for (int i = 0; i < plan->reruns; i++)
        reported->recovered &= plan->run().is_right;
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
        allocator_call_last(report_what_is_left);
        run_trial(plan);
    }
    int status = -1;
    waitpid(child, &status, 0);
    *result = shared->result;
    return status == 0;
}

outcome run_unhindered(scenario *run, int reruns) {
    outcome result;
    assert_true(fork_trial((trial){run, .reruns = reruns}, &result));
    assert_true(result.is_right && result.recovered && !result.ran_out);
    assert_int_equal(result.other_error, 0);
    return result;
}

/* NULL if the trial ended as it should. */
static const char *find_fault(trial plan, const outcome *unhindered) {
    outcome result;
    if (!fork_trial(plan, &result))
        return "the process died";
    if (!result.ran_out && (!result.is_right || result.other_error))
        return "something went wrong, and the program was not told that memory ran out";
    if (!result.recovered)
        return "a later context gave a wrong result";
    return result.blocks_at_exit > unhindered->blocks_at_exit ? "memory leaked" : NULL;
}

void fail_each_allocation(scenario *run, uint64_t first) {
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
