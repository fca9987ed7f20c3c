/* Random shaders, optimised and compiled, against the same shaders interpreted as the front end wrote them.
 * SMALTI_TEST_SEEDS=FIRST,COUNT chooses others. */
#include "differential/generator.h"
#include "support/render.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef uint32_t outcome[RANDOM_INVOCATIONS][RANDOM_RESULTS];

static GLuint use_in_stage(const char *shader, GLenum stage) {
    const char *ending = stage == GL_COMPUTE_SHADER ? "layout(local_size_x = 64) in;\n"
                                                      "void main() { run(int(gl_LocalInvocationIndex)); }"
                         : stage == GL_VERTEX_SHADER
                             ? "void main() { run(gl_VertexID); gl_Position = vec4(2, 2, 2, 1); }"
                             : "void main() { run(int(gl_FragCoord.y) * 8 + int(gl_FragCoord.x)); }";
    char *source;
    assert_true(asprintf(&source, "%s%s", shader, ending) > 0);
    GLuint program = stage == GL_COMPUTE_SHADER  ? RENDER_PROGRAM(.compute = source)
                     : stage == GL_VERTEX_SHADER ? RENDER_PROGRAM(source)
                                                 : RENDER_PROGRAM(render_quad_vertex_shader, .fragment = source);
    free(source);
    return program;
}

static void begin(void) {
    render_begin(RENDER_CORE, 8, 8);
    float inputs[256];
    uint64_t seed = 1;
    for (int i = 0; i < 256; i++)
        inputs[i] = i % 5 ? test_random_between(&seed, -8, 8) : (float)(i % 4);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, render_buffer(GL_SHADER_STORAGE_BUFFER, sizeof inputs, inputs));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, render_buffer(GL_SHADER_STORAGE_BUFFER, 0, NULL));
}

static void run(uint64_t seed, outcome results) {
    const GLenum stage = (const GLenum[]){GL_COMPUTE_SHADER, GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}[seed % 3];
    char *shader = random_shader(seed);
    GLuint program = use_in_stage(shader, stage);
    free(shader);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof(outcome), (const outcome){{0}}, GL_DYNAMIC_READ);
    if (stage == GL_COMPUTE_SHADER)
        glDispatchCompute(1, 1, 1);
    else if (stage == GL_VERTEX_SHADER)
        glDrawArrays(GL_POINTS, 0, RANDOM_INVOCATIONS);
    else
        render_quad();
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof(outcome), results);
    glDeleteProgram(program);
    EXPECT_NO_ERROR();
}

/* The driver reads its switches once, so the interpreter has a process of its own. */
static FILE *start_interpreter(uint64_t first, uint64_t count) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    if (fork() != 0) {
        close(ends[1]);
        return fdopen(ends[0], "rb");
    }
    close(ends[0]);
    setenv("SMALTI_DEBUG", "unoptimized,validate", true);
    begin();
    for (uint64_t seed = first; seed < first + count; seed++) {
        outcome results;
        run(seed, results);
        assert_int_equal(write(ends[1], results, sizeof results), sizeof results);
    }
    _exit(0);
}

static void expect_same(uint64_t seed, outcome compiled, outcome interpreted) {
    for (int i = 0; i < RANDOM_INVOCATIONS * RANDOM_RESULTS; i++) {
        int id = i / RANDOM_RESULTS, which = i % RANDOM_RESULTS;
        if (compiled[id][which] == interpreted[id][which])
            continue;
        puts(random_shader(seed));
        fail_msg("seed %lu: results[%d][%d] is 0x%x, but 0x%x when interpreted", seed, id, which, compiled[id][which],
                 interpreted[id][which]);
    }
}

TEST(optimising_and_compiling_change_no_bit_of_a_random_shaders_results) {
    char *seeds = getenv("SMALTI_TEST_SEEDS");
    uint64_t first = seeds ? strtoull(seeds, &seeds, 10) : 0, count = seeds ? strtoull(seeds + 1, NULL, 10) : 150;
    FILE *interpreter = start_interpreter(first, count);
    begin();
    for (uint64_t seed = first; seed < first + count; seed++) {
        outcome compiled, interpreted;
        run(seed, compiled);
        assert_int_equal(fread(interpreted, sizeof interpreted, 1, interpreter), 1);
        assert_int_not_equal(compiled[1][8] | compiled[2][8] | compiled[1][0] | compiled[2][5], 0); /* it ran */
        expect_same(seed, compiled, interpreted);
    }
    fclose(interpreter);
    wait(NULL);
}
