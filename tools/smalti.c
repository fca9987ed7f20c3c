/* The smalti command. It finds the driver beside itself, in ../lib, and points libglvnd at it. */
#include "info.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, EXIT_OWN_FAILURE = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static const char usage[] = "usage: smalti run [--] PROGRAM [ARGUMENT...]   run a program on Smalti\n"
                            "       smalti info [--extensions]             show versions, limits and threads\n"
                            "       smalti --version\n"
                            "\n"
                            "SMALTI_THREADS sets the number of threads that render.\n";

static _Noreturn void fail(const char *subject) {
    fprintf(stderr, "smalti: %s: %s\n", subject, strerror(errno));
    exit(EXIT_OWN_FAILURE);
}

static char *join(const char *first, const char *separator, const char *second) {
    char *joined;
    if (asprintf(&joined, "%s%s%s", first, separator, second) < 0)
        fail("memory");
    return joined;
}

static void set_variable(const char *name, const char *value) {
    if (setenv(name, value, true) != 0)
        fail(name);
}

/* Returns the library's path, to be freed. A driver that is missing must not leave the program on another one
 * unnoticed. */
static char *select_driver(void) {
    char command[PATH_MAX];
    if (!realpath("/proc/self/exe", command))
        fail("/proc/self/exe");
    const char *root = dirname(dirname(command));
    if (strpbrk(root, ":;")) {
        fprintf(stderr, "smalti: libraries cannot be loaded from %s, whose name has a colon or semicolon\n", root);
        exit(EXIT_OWN_FAILURE);
    }
    char *library = join(root, "/", "lib/libsmalti.so.0");
    if (access(library, R_OK) != 0)
        fail(library);

    char *vendor_file = join(root, "/", "share/glvnd/egl_vendor.d/60_smalti.json");
    set_variable("__EGL_VENDOR_LIBRARY_FILENAMES", vendor_file);
    free(vendor_file);
    set_variable("__GLX_VENDOR_LIBRARY_NAME", "smalti");

    const char *others = getenv("LD_LIBRARY_PATH");
    char *search_path = others && *others ? join(root, "/lib:", others) : join(root, "/", "lib");
    set_variable("LD_LIBRARY_PATH", search_path);
    free(search_path);
    return library;
}

/* The program takes this process's place, so its exit status and its signals are its own. */
static int run(char **arguments) {
    free(select_driver());
    execvp(arguments[0], arguments);
    int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    fprintf(stderr, "smalti: cannot run %s: %s\n", arguments[0], strerror(errno));
    return status;
}

static int info(bool list_extensions) {
    char *library = select_driver();
    int status = print_info(library, list_extensions);
    free(library);
    return status;
}

static bool is(const char *argument, const char *word) {
    return argument && strcmp(argument, word) == 0;
}

int main(int argc, char **argv) {
    const char *verb = argc > 1 ? argv[1] : NULL;
    if (is(verb, "run") && argc > 3 && is(argv[2], "--"))
        return run(argv + 3);
    if (is(verb, "run") && argc > 2 && argv[2][0] != '-')
        return run(argv + 2);
    if (is(verb, "info") && (argc == 2 || (argc == 3 && is(argv[2], "--extensions"))))
        return info(argc == 3);
    if (is(verb, "--version"))
        return puts("Smalti " SMALTI_VERSION) < 0;
    bool asked = is(verb, "--help") || is(verb, "-h") || is(verb, "help");
    fputs(usage, asked ? stdout : stderr);
    return asked ? EXIT_SUCCESS : EXIT_USAGE;
}
