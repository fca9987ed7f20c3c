#include "supervise.h"

#include "driver.h"
#include "trace.h"

#include <getopt.h>
#include <search.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHECK_BYTES = 16 << 20, PROFILE_BYTES = 1 << 30, POLL_NS = 50000000 };

static bool read_ignored(char *list, uint32_t *ignored) {
    static const char *const words[] = {UTIL_FINDING_LIST(UTIL_FINDING_AS_WORD)};
    for (const char *word; (word = strsep(&list, ","));) {
        uint32_t kind = 0;
        while (kind < UTIL_FINDING_COUNT && strcmp(word, words[kind]) != 0)
            kind++;
        *ignored |= 1u << kind;
    }
    if (*ignored < 1u << UTIL_FINDING_COUNT)
        return true;
    fputs("smalti: the kinds that --ignore takes are:", stderr);
    for (uint32_t kind = 0; kind < UTIL_FINDING_COUNT; kind++)
        fprintf(stderr, " %s", words[kind]);
    fputc('\n', stderr);
    return false;
}

char **read_supervision(char **arguments, supervision *options) {
    static const struct option known[] = {{"check", no_argument, NULL, 'c'},
                                          {"ignore", required_argument, NULL, 'i'},
                                          {"profile", required_argument, NULL, 'p'},
                                          {0}};
    int count = 0;
    while (arguments[count])
        count++;
    opterr = false;
    for (int option; (option = getopt_long(count, arguments, "+", known, NULL)) != -1;) {
        if (option == 'c')
            options->checks = true;
        else if (option == 'p')
            options->trace_path = optarg;
        else if (option != 'i' || !read_ignored(optarg, &options->ignored_findings))
            return NULL;
    }
    return optind < count && (options->checks || !options->ignored_findings) ? arguments + optind : NULL;
}

/* It has no name, so nothing is left behind, and takes memory only as it fills. Others open it through /proc, since
 * programs close the descriptors that they do not know. */
static util_journal *create_journal(const supervision *options) {
    size_t size = options->trace_path ? PROFILE_BYTES : CHECK_BYTES;
    int file = memfd_create("smalti-journal", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, (off_t)size) != 0)
        fail("the journal");
    util_journal *journal = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    const char *path = format_text("/proc/%d/fd/%d", getpid(), file);
    if (journal == MAP_FAILED || access(path, R_OK | W_OK) != 0 || setenv("SMALTI_JOURNAL", path, true) != 0)
        fail(path);
    *journal = (util_journal){UTIL_JOURNAL_MAGIC, options->checks, options->trace_path != NULL,
                              options->ignored_findings, .capacity_bytes = size - sizeof *journal};
    return journal;
}

typedef struct {
    const util_journal *journal;
    uint64_t read_bytes;
    void *keys; /* of the findings that have been printed, as a tree */
    uint32_t finding_count;
} reader;

static int compare_keys(const void *first, const void *second) {
    return memcmp(first, second, sizeof(uint64_t));
}

/* Several processes may find the same fault. */
static void print_finding(reader *r, const util_entry *entry) {
    const void *const *found = (const void *const *)tsearch(&entry->key, &r->keys, compare_keys);
    if (found && *found != &entry->key)
        return;
    r->finding_count++;
    fprintf(stderr, "%.*s", (int)(entry->size_bytes - sizeof *entry), (const char *)entry->bytes);
}

/* While the program runs, an unfinished entry is waited for. */
static void print_findings(reader *r, bool is_running) {
    for (const util_entry *entry; (entry = util_journal_entry_at(r->journal, r->read_bytes));) {
        if (entry->kind == UTIL_ENTRY_UNFINISHED && is_running)
            return;
        if (entry->kind == UTIL_ENTRY_FINDING)
            print_finding(r, entry);
        r->read_bytes += entry->size_bytes;
    }
}

/* A signal from the terminal has reached the program too. One from a process was meant for it. */
static int wait_for_program(pid_t program, const sigset_t *signals, reader *r) {
    int status = 0;
    while (waitpid(program, &status, WNOHANG) == 0) {
        siginfo_t info;
        int number = sigtimedwait(signals, &info, &(struct timespec){.tv_nsec = POLL_NS});
        if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL)
            kill(program, number);
        print_findings(r, true);
    }
    print_findings(r, false);
    return status;
}

static int run_and_wait(int (*run)(char **arguments), char **arguments, reader *r) {
    static const int numbers[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals, before;
    sigemptyset(&signals);
    for (size_t i = 0; i < UTIL_COUNT(numbers); i++)
        sigaddset(&signals, numbers[i]);
    sigprocmask(SIG_BLOCK, &signals, &before);
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL); /* if it were ignored, the status would be lost */
    pid_t program = fork();
    if (program < 0)
        fail("fork");
    if (program == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* which cannot be passed on */
        signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &before, NULL);
        _exit(run(arguments));
    }
    int status = wait_for_program(program, &signals, r);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}

static int end_by_signal(int number) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* the program's core is the one that matters */
    signal(number, SIG_DFL);
    raise(number);
    return 128 + number;
}

int supervise(const supervision *options, int (*run)(char **arguments), char **arguments) {
    FILE *trace = options->trace_path ? fopen(options->trace_path, "we") : NULL;
    if (options->trace_path && !trace)
        fail(options->trace_path);
    reader r = {create_journal(options)};
    int status = run_and_wait(run, arguments, &r);

    if (trace) {
        write_profile(r.journal, trace);
        if (ferror(trace) | fclose(trace))
            fail(options->trace_path);
    }
    if (r.journal->used_bytes > r.journal->capacity_bytes)
        fprintf(stderr, "smalti: the journal filled up, so the end of the run is missing\n");
    if (r.finding_count)
        fprintf(stderr, "smalti: found %u %s\n", r.finding_count, r.finding_count == 1 ? "fault" : "faults");
    if (WIFSIGNALED(status))
        return end_by_signal(WTERMSIG(status));
    return WEXITSTATUS(status) || !r.journal->finding_count ? WEXITSTATUS(status) : EXIT_FOUND_FAULTS;
}
