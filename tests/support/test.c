#include "support/test.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_TESTS = 4096 };
static struct CMUnitTest tests[MAX_TESTS];
static size_t test_count;

void test_enrol(const char *name, CMUnitTestFunction function) {
    if (test_count == MAX_TESTS)
        abort();
    tests[test_count++] = (struct CMUnitTest){.name = name, .test_func = function};
}

void test_run_again(const char *name, const char *const *settings) {
    char program[4096] = "";
    assert_true(readlink("/proc/self/exe", program, sizeof program - 1) > 0);
    const char *arguments[32] = {"env"};
    size_t count = 1;
    while (*settings)
        arguments[count++] = *settings++;
    char emulator[] = EMULATOR;
    for (char *rest = emulator, *word; (word = strtok_r(rest, "\t", &rest));)
        arguments[count++] = word;
    arguments[count++] = program;
    arguments[count] = name;
    pid_t child;
    int status;
    assert_int_equal(posix_spawnp(&child, "env", NULL, NULL, (char *const *)arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

void test_skip_if_emulated(const char *reason) {
    if (!*EMULATOR)
        return;
    print_message("skipped: %s\n", reason);
    skip();
}

int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests(argv[0], tests, test_count, NULL, NULL) != 0;
}
