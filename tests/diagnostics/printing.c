/* debugPrintfEXT. */
#include "capture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PRINTING(...) LINES("#extension GL_EXT_debug_printf : require", __VA_ARGS__)

static void expect_printed(const char *arguments, const char *expected) {
    RENDER_PROGRAM(.compute =
                       PRINTING("layout(local_size_x = 1) in; void main() { debugPrintfEXT(", arguments, "); }"));
    glDispatchCompute(1, 1, 1);
    const char *place = "(0, 0, 0): ", *message = strstr(capture_take(), place);
    assert_non_null(message);
    assert_string_equal(message + strlen(place), expected);
}

TEST(numbers_are_printed_as_their_conversions_say) {
    capture_begin(RENDER_CORE);
    expect_printed("\"%d %i %u %x %f\", -1, 2, 4000000000u, 255, 0.5", "-1 2 4000000000 ff 0.500000\n");
    expect_printed("\"[%5.1v2f] [%-3d] %+03d %d 100%%\\n\", vec2(1, 2), 7, 5, true",
                   "[  1.0,   2.0] [7  ] +05 1 100%\n");
    expect_printed("\"%.10f %g\", 0.1lf, mat4(2)", "0.1000000000 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2\n");
    expect_printed("\"%d %f %x\", 1.5, 3, 1.0", "1.5 3.000000 3f800000\n");
    expect_printed("\"a \\\"//b\\\" /* \\x41\\101\\t\\\\\"", "a \"//b\" /* AA\t\\\n");
}

TEST(the_format_is_only_data) {
    capture_begin(RENDER_CORE);
    expect_printed("\"%s %n %p %*d %1$d %hhn %m %d %d %\", 1", "%s %n %p %*d %1$d %hhn %m 1 %d %\n");
    expect_printed("\"%.999999999999d\\x1b[2J\", 0", "00000000000000000000000000000000000000000000000000"
                                                     "0000000000000000000000000000000000000000000000000\\x1b[2J\n");
}

TEST(misuse_of_debug_printf_is_refused) {
    capture_begin(RENDER_CORE);
    const char *const cases[][2] = {
        {LINES("void main() { debugPrintfEXT(\"a\"); }"), "GL_EXT_debug_printf"},
        {PRINTING("void main() { debugPrintfEXT(1); }"), "expected a string"},
        {PRINTING("void main() { debugPrintfEXT(\"a); }"), "expected a string"},
        {PRINTING("void main() { debugPrintfEXT(\"\\q\"); }"), "escape"},
        {PRINTING("void main() { debugPrintfEXT(\"\", int[](1)); }"), "only scalars"},
        {PRINTING("void main() { debugPrintfEXT(\"\", dmat4(1), dmat4(1), 1); }"), "at most 64"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        GLuint shader = glCreateShader(GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &cases[i][0], NULL);
        glCompileShader(shader);
        char log[512] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        assert_non_null(strstr(log, cases[i][1]));
    }
}

static void expect_in_order(const char *const *texts) {
    for (const char *rest = capture_take(); *texts; texts++) {
        rest = strstr(rest, *texts);
        assert_non_null(rest);
    }
}

#define EXPECT_IN_ORDER(...) expect_in_order((const char *const[]){__VA_ARGS__, NULL})

TEST(every_stage_of_a_draw_prints_in_turn) {
    capture_begin(RENDER_CORE);
    RENDER_PROGRAM(.vertex = PRINTING("void main() { debugPrintfEXT(\"v\"); }"),
                   .control = PRINTING("layout(vertices = 2) out; void main() { debugPrintfEXT(\"c\");",
                                       "gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1; }"),
                   .evaluation = PRINTING("layout(isolines) in; void main() { debugPrintfEXT(\"e\"); }"),
                   .geometry = PRINTING("layout(lines) in; layout(points, max_vertices = 1) out; void main() {",
                                        "debugPrintfEXT(\"g\"); gl_Position = vec4(0.1, 0.4, 0, 1); EmitVertex(); }"),
                   .fragment = PRINTING("void main() { debugPrintfEXT(\"f\"); }"));
    glPatchParameteri(GL_PATCH_VERTICES, 1);
    glDrawArrays(GL_PATCHES, 5, 2);
    EXPECT_IN_ORDER("line 3 of the vertex shader of program 1, for vertex 5: v\n", "vertex 6: v\n",
                    "invocation 1 of patch 0: c\n", "invocation 0 of patch 1: c\n", "point (1, 0) of patch 1: e\n",
                    "invocation 0 of primitive 1: g\n", "pixel (4, 5) of primitive 0: f\n");
}

TEST(task_and_mesh_shaders_print) {
    capture_begin(RENDER_CORE);
    RENDER_PROGRAM(.task = PRINTING("#extension GL_NV_mesh_shader : require", "layout(local_size_x = 2) in;",
                                    "void main() { debugPrintfEXT(\"t\"); gl_TaskCountNV = 2; }"),
                   .mesh = PRINTING("#extension GL_NV_mesh_shader : require", "layout(local_size_x = 1) in;",
                                    "layout(points, max_vertices = 1, max_primitives = 1) out;",
                                    "void main() { debugPrintfEXT(\"m\"); }"));
    ((PFNGLDRAWMESHTASKSNVPROC)eglGetProcAddress("glDrawMeshTasksNV"))(0, 1);
    EXPECT_IN_ORDER("(1, 0, 0) of group (0, 0, 0): t\n", "group (0, 0, 0): m\n", "group (1, 0, 0): m\n");
}

/* The messages hold just the numbers from zero up to `count`. */
static const char *expect_counting(const char *text, long count) {
    for (long i = 0; i < count; i++) {
        text = memchr(text, '#', 200);
        assert_non_null(text);
        assert_int_equal(strtol(text + 1, (char **)&text, 10), i);
    }
    return text;
}

TEST(messages_follow_the_invocations_whichever_thread_ran_them) {
    enum { SIDE = 200, VERTICES = 3000, USES = 9 };
    capture_begin(RENDER_CORE);
    RENDER_PROGRAM(.compute = PRINTING("layout(local_size_x = 50) in; void main() { for (uint i = 0; i < 2; i++) {",
                                       "debugPrintfEXT(\"#%u\", gl_GlobalInvocationID.x * 2 + i); barrier(); } }"));
    glDispatchCompute(100, 1, 1);
    assert_string_equal(expect_counting(capture_take(), 10000), "\n");

    render_framebuffer(SIDE, SIDE, GL_RGBA8, GL_NONE, 0);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = PRINTING("out float f; void main() { f = dFdx(gl_FragCoord.x);",
                                        "debugPrintfEXT(\"#%d\", int(gl_FragCoord.x) + 200 * int(gl_FragCoord.y)); }"));
    render_quad();
    assert_string_equal(expect_counting(capture_take(), (long)SIDE * SIDE), "\n");

    static GLushort indices[VERTICES * USES];
    for (int i = 0; i < VERTICES * USES; i++)
        indices[i] = i * 7 % VERTICES;
    render_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    RENDER_PROGRAM(.vertex = PRINTING("void main() { debugPrintfEXT(\"#%d\", gl_VertexID); }"));
    glDrawElements(GL_TRIANGLES, VERTICES * USES, GL_UNSIGNED_SHORT, NULL);
    assert_string_equal(expect_counting(capture_take(), VERTICES), "\n");
}

TEST(a_flood_of_messages_keeps_the_first) {
    capture_begin(RENDER_CORE);
    RENDER_PROGRAM(.compute = PRINTING("layout(local_size_x = 64) in;",
                                       "void main() { debugPrintfEXT(\"#%u\", gl_GlobalInvocationID.x); }"));
    glDispatchCompute(4000, 1, 1);
    assert_string_equal(expect_counting(capture_take(), 65536),
                        "\nsmalti: only the first 65536 messages of this draw were printed\n");
}

TEST(messages_go_to_the_debug_output_too) {
    capture_begin(RENDER_CORE);
    glEnable(GL_DEBUG_OUTPUT);
    expect_printed("\"hello\"", "hello\n");
    char text[256];
    assert_int_equal(glGetDebugMessageLog(1, sizeof text, NULL, NULL, NULL, NULL, NULL, text), 1);
    assert_non_null(strstr(text, ": hello"));
}
