/* The smalti command. It links no GL library, so it starts at once and on a system that has none: a verb that draws is
 * a program of its own, beside the driver, which is run like any other. */
#include "driver.h"
#include "supervise.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static const char usage[] =
    "usage: smalti run [OPTION...] PROGRAM [ARG...] run a program on Smalti\n"
    "       smalti env                             print shell commands that do the same\n"
    "       smalti info [--extensions]             show versions, limits and threads\n"
    "       smalti play [OPTION...] SKETCH         run a Lua sketch or a shader, and reload it\n"
    "       smalti --version\n"
    "\n"
    "options of run:\n"
    "  --check            report GL errors and faults in shaders, and fail if there are any\n"
    "  --ignore KIND,...  leave those kinds of report out\n"
    "  --profile FILE     write a trace for Perfetto, and print time by pass, draw and shader\n"
    "\n"
    "SMALTI_THREADS sets the number of threads that render.\n";

static void set_variable(const char *name, const char *value) {
    if ((value ? setenv(name, value, true) : unsetenv(name)) == 0)
        return;
    fprintf(stderr, "smalti: cannot set %s: %s\n", name, strerror(errno));
    exit(EXIT_OWN_FAILURE);
}

static void print_variable(const char *name, const char *value) {
    if (!value) {
        printf("unset %s\n", name);
        return;
    }
    printf("export %s='", name);
    for (; *value; value++) {
        if (*value == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*value);
    }
    puts("'");
}

/* The program takes this process's place, so its exit status and its signals are its own. */
static int become(char **arguments) {
    execvp(arguments[0], arguments);
    int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    fprintf(stderr, "smalti: cannot run %s: %s\n", arguments[0], strerror(errno));
    return status;
}

static int run(char **arguments) {
    driver_list_settings(set_variable);
    return become(arguments);
}

/* `arguments` begin with the verb. */
static int run_helper(char **arguments) {
    arguments[0] = (char *)format_text("%s/smalti-%s", driver_folder(), arguments[0]);
    for (char **argument = arguments; *argument; argument++)
        if (strcmp(*argument, "--system-driver") == 0)
            return become(arguments);
    return run(arguments);
}

static int print_settings(void) {
    driver_list_settings(print_variable);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_OWN_FAILURE;
}

static bool is(const char *argument, const char *word) {
    return argument && strcmp(argument, word) == 0;
}

int main(int argc, char **argv) {
    const char *verb = argc > 1 ? argv[1] : NULL;
    supervision options = {0};
    char **program = is(verb, "run") ? read_supervision(argv + 1, &options) : NULL;
    if (program)
        return options.checks || options.trace_path ? supervise(&options, run, program) : run(program);
    if (is(verb, "env") && argc == 2)
        return print_settings();
    if (is(verb, "info") && (argc == 2 || (argc == 3 && is(argv[2], "--extensions"))))
        return run_helper(argv + 1);
    if (is(verb, "play"))
        return run_helper(argv + 1);
    if (is(verb, "--version"))
        return puts("Smalti " SMALTI_VERSION) < 0;
    bool asked = is(verb, "--help") || is(verb, "-h") || is(verb, "help");
    fputs(usage, asked ? stdout : stderr);
    return asked ? EXIT_SUCCESS : EXIT_USAGE;
}
