/* Compute shaders that read a buffer of random numbers and write one of results, of which the picture is a sample. */
#include "kit.h"

BENCH_SHADERS("kernels");

enum { GROUP_SIZE = 256 };

typedef struct {
    const char *shader;
    int invocations, passes;
    int floats_each; /* that an invocation reads or writes */
} job;

static GLuint work_program, show_program;
static int group_count;

static void set_up(void) {
    const job *own = variant();
    group_count = amount(own->invocations / GROUP_SIZE);
    size_t count = (size_t)group_count * GROUP_SIZE * own->floats_each;
    float *values = allocate(count, sizeof *values);
    uint32_t seed = 3;
    for (size_t i = 0; i < count; i++)
        values[i] = random_between(&seed, 0, 1);
    for (GLuint binding = 0; binding < 2; binding++)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding,
                         buffer_create(GL_SHADER_STORAGE_BUFFER, count * sizeof *values, values));
    free(values);
    show_program = program_create(shaders, "screen.vert results.frag");
    work_program = program_create(shaders, own->shader);
}

static void draw(int frame) {
    const job *own = variant();
    glUseProgram(work_program);
    GLint location = uniform("pass");
    for (int pass = 0; pass < own->passes; pass++) {
        glUniform1ui(location, pass);
        glDispatchCompute(group_count, 1, 1);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
    glUseProgram(show_program);
    draw_full_screen();
}

#define JOB(kind, title, ...) BENCH(kind, title, set_up, draw, SIZED(64, 64), CORE, VARIANT(job, __VA_ARGS__))
JOB(COMPUTE, "stream", "stream.comp", 1 << 20, 1, 4)
JOB(COMPUTE, "n-body", "bodies.comp", 1 << 11, 1, 4)
JOB(COMPUTE, "n-body-double", "bodies_double.comp", 1 << 10, 1, 4)
JOB(COMPUTE, "prefix-sum", "scan.comp", 1 << 19, 1, 1)
JOB(COMPUTE, "bitonic-sort", "sort.comp", 1 << 16, 1, 2)
JOB(COMPUTE, "fourier", "fourier.comp", 1 << 16, 1, 4)
JOB(COMPUTE, "heat-steps", "heat.comp", 1 << 17, 16, 2)
JOB(COMPUTE, "atomic-scatter", "scatter.comp", 1 << 19, 3, 2)
JOB(COMPUTE, "binary-search", "search.comp", 1 << 18, 2, 2)
JOB(API, "small-dispatches", "heat.comp", 1 << 9, 500, 2)
