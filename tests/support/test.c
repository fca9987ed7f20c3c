#include "support/test.h"

#include <stdlib.h>

enum { MAX_TESTS = 4096 };
static struct CMUnitTest tests[MAX_TESTS];
static size_t test_count;

void test_enrol(const char *name, CMUnitTestFunction function) {
    if (test_count == MAX_TESTS)
        abort();
    tests[test_count++] = (struct CMUnitTest){.name = name, .test_func = function};
}

int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests(argv[0], tests, test_count, NULL, NULL) != 0;
}
