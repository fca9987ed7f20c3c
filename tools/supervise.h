/* tools/supervise.h: `smalti run` with --check or --profile, when it stays behind to read the journal (util/journal.h).
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { EXIT_FOUND_FAULTS = 1 };

typedef struct {
    bool checks;
    uint32_t ignored_findings; /* a bit for each util_finding */
    const char *trace_path;    /* or NULL */
} supervision;

/* Reads the options that follow the verb, which `arguments` begin with. Returns the rest, or NULL if the options are
 * wrong. */
char **read_supervision(char **arguments, supervision *options);

/* Calls `run`, which returns only if it fails, in a child process. Gives the status to exit with. */
int supervise(const supervision *options, int (*run)(char **arguments), char **arguments);
