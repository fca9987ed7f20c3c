/* Shaders at and past the compiler's limits, on a thread with a small stack. */
#include "support/render.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `before`, then `opening` and `closing` each `count` times around `middle`, then `after`. An opening is a format,
 * which gets its number and then the number before, twice. */
typedef struct {
    int count;
    const char *before, *opening, *middle, *closing, *after;
} repetition;

typedef struct {
    char *source;
    EGLDisplay display;
    EGLContext context;
    char log[512];
    float result;
} trial;

static char *spell_out(repetition r) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs("#version 450\nlayout(local_size_x = 1) in; buffer B { float x; }; uniform int one = 1;\n", stream);
    fputs(r.before, stream);
    for (int i = 0; i < r.count; i++)
        fprintf(stream, r.opening, i + 1, i, i);
    fputs(r.middle, stream);
    for (int i = 0; i < r.count; i++)
        fputs(r.closing, stream);
    fputs(r.after, stream);
    fclose(stream);
    return text;
}

static void *build_and_run(void *data) {
    trial *t = data;
    eglMakeCurrent(t->display, EGL_NO_SURFACE, EGL_NO_SURFACE, t->context);
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, (const char *[]){t->source});
    glGetProgramInfoLog(program, sizeof t->log, NULL, t->log);
    if (render_program_value(program, GL_LINK_STATUS)) {
        glUseProgram(program);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, render_buffer(GL_SHADER_STORAGE_BUFFER, 4, &(float){0}));
        glDispatchCompute(1, 1, 1);
        glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof t->result, &t->result);
    }
    eglReleaseThread();
    return NULL;
}

static trial try_on_small_stack(repetition r) {
    render_begin(RENDER_CORE, 4, 4);
    trial t = {spell_out(r), render_display(), eglGetCurrentContext()};
    eglMakeCurrent(t.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, &attributes, build_and_run, &t), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    free(t.source);
    return t;
}

static void expect_result(float expected, repetition r) {
    trial t = try_on_small_stack(r);
    assert_string_equal(t.log, "");
    assert_float_equal(t.result, expected, 0);
}

static void expect_refusal(const char *mention, repetition r) {
    trial t = try_on_small_stack(r);
    if (!strstr(t.log, mention))
        fail_msg("expected \"%s\", got \"%s\"", mention, t.log);
}

TEST(shaders_just_within_the_limits_run_on_a_small_stack) {
    expect_result(1001, (repetition){1000, "void main() { x = ", "abs(one + ", "one", ")", "; }"});
    expect_result(2001, (repetition){2000, "void main() { x = ", "one + ", "one", "", "; }"});
    expect_result(1000, (repetition){1000, "void main() {", "if (x < 1e6) { x++;", "", "}", "}"});
    expect_result(1000, (repetition){1000, "void main() {", "for (int i = 0; i < one; i++) { x++;", "", "}", "}"});
    expect_result(7, (repetition){1000, "void main() {", "if (one == -%d) x = 1; else ", "x = 7;", "", "}"});
    expect_result(250, (repetition){250, "void f0() {}", "void f%d() { if (x < 1e6) { x++; f%d(); } }",
                                    "void main() { f250(); }", "", ""});
    expect_result(20000, (repetition){20000, "void main() { float sum = x;", "sum += one;", "x = sum; }", "", ""});
}

TEST(shaders_past_the_limits_are_refused_by_name_on_a_small_stack) {
    expect_refusal("nested more than 1024", (repetition){100000, "void main() { x = ", "(", "1", ")", "; }"});
    expect_refusal("nested more than 1024", (repetition){100000, "void main() ", "{", "", "}", ""});
    expect_refusal("more than 4096 deep",
                   (repetition){9000, "void f0() {}", "void f%d() { f%d(); }", "void main() { f9000(); }", "", ""});
    expect_refusal("at most 2097152 tokens", (repetition){150000, "", ";;;;;;;;;;;;;;;;", "", "", ""});
    expect_refusal("more than 1048576 components",
                   (repetition){20, "void main() {", "{ float a[65536]; a[one] = x; x = a[0]; }", "", "", "}"});
    expect_refusal("constant expressions take more than",
                   (repetition){100,
                                "const mat4 m = mat4(1), a[] = {m, m, m, m, m, m, m, m},"
                                "b[][] = {a, a, a, a, a, a, a, a}, c[][][] = {b, b, b, b, b, b, b, b},"
                                "d[][][][] = {c, c, c, c};",
                                "const bool same%d = d == d;", "", "", ""});
    expect_refusal("names take more than",
                   (repetition){6000, "struct S { float ", "mmmmmmmmmm",
                                ", f; }; uniform S s[8000]; void main() { x = s[one].f; }", "", ""});
}
