/* Programs for project/test_debugging.py to run under the command. They all succeed, as far as they know. */
#include "support/render.h"

#include <sys/wait.h>
#include <unistd.h>

static void draw_labelled(const char *label, const char *fragment) {
    GLuint program = RENDER_PROGRAM(.vertex = render_quad_vertex_shader, .fragment = fragment);
    glObjectLabel(GL_PROGRAM, program, -1, label);
    render_quad();
}

static void write_nan(void) {
    draw_labelled("nan", GLSL(330, uniform float zero; out vec4 color; void main() { color = vec4(zero / zero); }));
}

TEST(faulty) {
    render_begin(RENDER_CORE, 8, 8);
    write_nan();
    glEnable(GL_RED);
    EXPECT_ERROR(GL_INVALID_ENUM);
}

TEST(forking) {
    render_begin(RENDER_CORE, 8, 8);
    for (int i = 0; i < 2; i++) {
        int status;
        if (fork() == 0) {
            close_range(STDERR_FILENO, ~0u, 0);
            write_nan();
            _exit(0);
        }
        assert_true(wait(&status) > 0 && status == 0);
    }
}

TEST(labelled) {
    render_begin(RENDER_CORE, 128, 128);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "\"},{\\ %s\n\xff\xc3\xa9");
    draw_labelled("first", GLSL(330, in vec2 uv; out vec4 color; void main() { color = vec4(uv, 0, 1); }));
    render_quad();
    glPopDebugGroup();
    RENDER_PROGRAM(.compute = GLSL(430, layout(local_size_x = 8) in; buffer B { int n; }; void main() { n = 1; }));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, render_buffer(GL_SHADER_STORAGE_BUFFER, 4, NULL));
    glDispatchCompute(2, 1, 1);
    glFinish();
    EXPECT_NO_ERROR();
}
