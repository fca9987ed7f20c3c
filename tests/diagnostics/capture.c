#include "capture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *original, *memory;
static char *said, *taken;
static size_t said_bytes;

__attribute__((constructor)) static void turn_checks_on(void) {
    setenv("SMALTI_DEBUG", "check,validate", false);
    setenv("SMALTI_THREADS", "4", false);
    original = stderr;
}

static void pause_capture(void) {
    stderr = original;
    if (memory)
        fclose(memory);
    memory = NULL;
    free(taken);
    taken = said;
    said = NULL;
}

static void resume_capture(void) {
    stderr = memory = open_memstream(&said, &said_bytes);
}

void capture_begin(render_profile profile) {
    capture_take();
    render_begin(profile, 8, 8);
}

const char *capture_take(void) {
    pause_capture();
    resume_capture();
    if (taken && strlen(taken) < 2000)
        fputs(taken, stdout); /* for whoever looks into a failure */
    return taken;
}

void capture_expect_finding(const char *const *texts) {
    const char *finding = capture_take();
    assert_ptr_equal(strstr(finding, "smalti: "), finding);
    assert_null(strstr(finding + 1, "smalti: "));
    for (; *texts; texts++) {
        if (!strstr(finding, *texts))
            printf("expected: %s\n", *texts);
        assert_non_null(strstr(finding, *texts));
    }
}

const char *capture_join_lines(const char *const *lines) {
    static char sources[8][4096];
    static size_t next;
    char *source = sources[next++ % 8], *end = source;
    for (; *lines; lines++)
        end = stpcpy(stpcpy(end, *lines), "\n");
    return source;
}
