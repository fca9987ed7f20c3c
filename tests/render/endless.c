/* Shaders that do not end, in every stage, under a budget of a few milliseconds. */
#include "support/render.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* `turns(n)` gives 1 after n trips, and never ends for a negative n. Its loop is on line 4. */
#define SOURCE(directive, ...) \
    "#version 450\n" directive "\n" \
    "uniform int trips; float turns(int n) { uint x = 1u;\n" \
    "while (n != 0) { x = x * 3u | 1u; n -= int(n > 0); } return float(x & 1u); }\n" #__VA_ARGS__

static const char looping_fragment[] = SOURCE(
    "", out vec4 color; void main() { color = vec4(turns(trips)); });
static const char white_fragment[] = GLSL(450, out vec4 color; void main() { color = vec4(1); });

static void begin(const char *seconds) {
    setenv("SMALTI_SHADER_BUDGET", seconds, 1);
    render_begin(RENDER_CORE, 256, 256);
    unsetenv("SMALTI_SHADER_BUDGET");
}

static void set_trips(int trips) {
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glUniform1i(glGetUniformLocation(program, "trips"), trips);
}

/* The work leaves one line on stderr, which has `mention`. */
static void expect_report(void (*work)(void), const char *mention) {
    FILE *file = tmpfile();
    assert_non_null(file);
    int saved = dup(STDERR_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    work();
    glFinish();
    dup2(saved, STDERR_FILENO);
    close(saved);
    char text[1024] = {0};
    assert_true(pread(fileno(file), text, sizeof text - 1, 0) > 0);
    fclose(file);
    if (!strstr(text, mention) || strchr(text, '\n') != strrchr(text, '\n'))
        fail_msg("expected one line with \"%s\", not: %s", mention, text);
}

/* Afterwards the same program draws white, as if nothing had happened. */
static void expect_abandoned(void (*draw)(void), const char *mention) {
    glClear(GL_COLOR_BUFFER_BIT);
    set_trips(-1);
    expect_report(draw, mention);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    EXPECT_RECT(0, 0, 256, 256, 0, 0, 0, 0);
    set_trips(5);
    draw();
    EXPECT_PIXEL(100, 60, 1, 1, 1, 1);
    EXPECT_NO_ERROR();
    assert_int_equal(glGetGraphicsResetStatus(), GL_NO_ERROR);
}

static void draw_many_triangles(void) {
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 300);
}

static void draw_many_patches(void) {
    glDrawArraysInstanced(GL_PATCHES, 0, 3, 300);
}

#define CORNER vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0
#define EXPANDED(macro, ...) macro(__VA_ARGS__)
static const char corner_vertex[] = EXPANDED(
    SOURCE, "", void main() { gl_Position = vec4(CORNER, 0, 1); });

TEST(an_endless_vertex_or_fragment_shader_abandons_its_draw) {
    begin("0.005");
    RENDER_PROGRAM(.vertex = corner_vertex, .fragment = looping_fragment);
    expect_abandoned(draw_many_triangles, "a draw: the loop at line 4 of the fragment shader");
    RENDER_PROGRAM(.vertex = EXPANDED(
                       SOURCE, "", void main() { gl_Position = vec4(CORNER, 0, turns(trips)); }),
                   .fragment = white_fragment);
    expect_abandoned(draw_many_triangles, "line 4 of the vertex shader");
}

TEST(an_endless_geometry_or_tessellation_shader_abandons_its_draw) {
    begin("0.005");
    const char *geometry = SOURCE(
        "", layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; void main() {
            for (int i = 0; i < 3; i++) {
                gl_Position = gl_in[i].gl_Position * (i == 2 ? turns(trips) : 1.0);
                EmitVertex();
            }
        });
    RENDER_PROGRAM(.vertex = corner_vertex, .geometry = geometry, .fragment = white_fragment);
    expect_abandoned(draw_many_triangles, "line 4 of the geometry shader");

    const char *evaluation = SOURCE(
        "", layout(triangles) in; void main() { gl_Position = vec4(gl_TessCoord.xy * 4.0 - 1.0, 0, turns(trips)); });
    RENDER_PROGRAM(.vertex = corner_vertex, .evaluation = evaluation, .fragment = white_fragment);
    expect_abandoned(draw_many_patches, "evaluation shader");

    const char *control = SOURCE(
        "", layout(vertices = 3) out;
        void main() { gl_TessLevelOuter[gl_InvocationID] = gl_TessLevelInner[0] = turns(trips); });
    RENDER_PROGRAM(.vertex = corner_vertex, .control = control, .evaluation = evaluation, .fragment = white_fragment);
    expect_abandoned(draw_many_patches, "control shader");
}

static void draw_many_meshes(void) {
    ((void (*)(GLuint, GLuint, GLuint))eglGetProcAddress("glDrawMeshTasksEXT"))(100, 3, 1);
}

#define MESH_SOURCE(...) SOURCE("#extension GL_EXT_mesh_shader : require", layout(local_size_x = 1) in; __VA_ARGS__)

TEST(an_endless_mesh_or_task_shader_abandons_its_draw) {
    begin("0.005");
    const char *mesh = MESH_SOURCE(layout(triangles, max_vertices = 3, max_primitives = 1) out; void main() {
        SetMeshOutputsEXT(3, 1);
        gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
        for (int i = 0; i < 3; i++)
            gl_MeshVerticesEXT[i].gl_Position = vec4(vec2(i & 1, i >> 1) * 4.0 - 1.0, 0, turns(trips));
    });
    RENDER_PROGRAM(.mesh = mesh, .fragment = white_fragment);
    expect_abandoned(draw_many_meshes, "line 4 of the mesh shader");
    const char *task = MESH_SOURCE(void main() { EmitMeshTasksEXT(uint(turns(trips)), 1, 1); });
    RENDER_PROGRAM(.task = task, .mesh = mesh, .fragment = white_fragment);
    expect_abandoned(draw_many_meshes, "line 4 of the task shader");
}

static void dispatch_many_groups(void) {
    glDispatchCompute(65535, 65535, 100);
}

TEST(a_group_that_keeps_meeting_at_a_barrier_abandons_its_dispatch) {
    begin("0.005");
    RENDER_PROGRAM(.compute = SOURCE(
                       "", layout(local_size_x = 1024) in; void main() {
                           while (trips == 0)
                               barrier();
                       }));
    expect_report(dispatch_many_groups, "a dispatch: the loop at line 5 of the compute shader");
    EXPECT_ERROR(GL_INVALID_OPERATION);
}

TEST(the_report_names_the_loop_that_does_not_end) {
    static const char *const cases[][2] = {
        {"for (;;)\n color.r += turns(trips + 100000);", "line 6 "},
        {"for (int i = 0; i < trips + 9; i++)\n color.r += turns(trips + 3 - i);", "line 4 "},
        {"color = vec4(1);\n while (trips == 0) {}", "line 7 "},
        {"color = vec4(1);\n\n for (uint i = 9u; i >= 0u; i--) color.r *= 0.5;", "line 8 "},
    };
    begin("0.02");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char source[512];
        snprintf(source, sizeof source, "%s\nvoid main() { %s }", SOURCE("", out vec4 color;), cases[i][0]);
        RENDER_PROGRAM(.vertex = corner_vertex, .fragment = source);
        expect_report(draw_many_triangles, cases[i][1]);
        EXPECT_ERROR(GL_INVALID_OPERATION);
    }
}

static void draw_three_strips(void) {
    for (int strip = 0; strip < 3; strip++)
        render_rect(-1, -1 + 0.5f * (float)strip, 1, -0.5f + 0.5f * (float)strip, strip == 1 ? 0.5f : 0);
}

TEST(draws_of_the_same_state_around_an_endless_one_are_drawn) {
    begin("0.005");
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = SOURCE(
                       "", out vec4 color; void main() { color = vec4(turns(gl_FragCoord.z > 0.6 ? -1 : 3)); }));
    glClear(GL_COLOR_BUFFER_BIT);
    expect_report(draw_three_strips, "line 4");
    EXPECT_RECT(0, 0, 256, 64, 1, 1, 1, 1);
    EXPECT_RECT(0, 64, 256, 64, 0, 0, 0, 0);
    EXPECT_RECT(0, 128, 256, 64, 1, 1, 1, 1);
    EXPECT_ERROR(GL_INVALID_OPERATION);
}

/* Each invocation takes its turn while the others of its wave wait, so a wave spends several budgets. */
TEST(only_an_invocations_own_work_counts_against_it) {
    begin("0.005");
    RENDER_PROGRAM(.compute = SOURCE(
                       "", layout(local_size_x = 16) in; layout(std430) buffer Done { float done[]; }; void main() {
                           for (int turn = 0; turn < 16; turn++)
                               if (turn == gl_LocalInvocationIndex)
                                   done[gl_GlobalInvocationID.x] = turns(trips);
                       }));
    float done[64] = {0};
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, render_buffer(GL_SHADER_STORAGE_BUFFER, sizeof done, done));
    set_trips(300000);
    glDispatchCompute(4, 1, 1);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof done, done);
    EXPECT_NO_ERROR();
    for (int i = 0; i < 64; i++)
        assert_true(done[i] == 1);
}

TEST(pixels_outside_a_primitive_do_not_run_its_loops) {
    begin("0.005");
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = SOURCE(
                       "", out vec4 color; void main() { color = vec4(turns(gl_FragCoord.x > 131.0 ? -1 : 3)); }));
    render_rect(-1, -1, 131.0f / 128 - 1, 1, 0);
    EXPECT_RECT(0, 0, 131, 256, 1, 1, 1, 1);
    EXPECT_NO_ERROR();
}

static EGLContext create_robust_context(EGLContext share) {
    const EGLint attributes[] = {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE};
    setenv("SMALTI_SHADER_BUDGET", "0.005", 1);
    EGLContext context = eglCreateContext(render_display(), EGL_NO_CONFIG_KHR, share, attributes);
    unsetenv("SMALTI_SHADER_BUDGET");
    assert_true(eglMakeCurrent(render_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    return context;
}

TEST(a_context_that_asked_for_it_is_reset_with_those_that_share_with_it) {
    begin("5");
    EGLContext innocent = create_robust_context(EGL_NO_CONTEXT), guilty = create_robust_context(innocent);
    render_framebuffer(64, 64, GL_RGBA8, GL_NONE, 0);
    RENDER_PROGRAM(.vertex = corner_vertex, .fragment = looping_fragment);
    set_trips(-1);
    expect_report(draw_many_triangles, "line 4");
    assert_int_equal(glGetGraphicsResetStatus(), GL_GUILTY_CONTEXT_RESET);
    assert_int_equal(glGetGraphicsResetStatus(), GL_NO_ERROR);
    EXPECT_ERROR(GL_CONTEXT_LOST);
    EXPECT_NO_ERROR();

    GLint value = 77;
    glGetIntegerv(GL_MAJOR_VERSION, &value);
    assert_int_equal(value, 77);
    EXPECT_ERROR(GL_CONTEXT_LOST);
    glGetSynciv(NULL, GL_SYNC_STATUS, 1, NULL, &value);
    assert_int_equal(value, GL_SIGNALED);
    glGetQueryObjectuiv(9, GL_QUERY_RESULT_AVAILABLE, (GLuint *)&value);
    assert_int_equal(value, GL_TRUE);
    EXPECT_ERROR(GL_CONTEXT_LOST);

    assert_true(eglMakeCurrent(render_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, innocent));
    assert_int_equal(glGetGraphicsResetStatus(), GL_INNOCENT_CONTEXT_RESET);
    EGLContext fresh = create_robust_context(EGL_NO_CONTEXT);
    assert_int_equal(glGetGraphicsResetStatus(), GL_NO_ERROR);
    EXPECT_NO_ERROR();
    eglDestroyContext(render_display(), innocent);
    eglDestroyContext(render_display(), guilty);
    eglDestroyContext(render_display(), fresh);
}
