/* Findings about calls and about a shader's own values. */
#include "capture.h"

static void draw_with(const char *fragment) {
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader, .fragment = fragment);
    render_quad();
}

TEST(an_error_is_reported_once_with_its_cause_and_still_raised) {
    capture_begin(RENDER_CORE);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "set\nup \xff\xc3\xa9");
    for (int i = 0; i < 3; i++)
        glDrawArrays(GL_TRIANGLES, 0, -1 - i);
    EXPECT_FINDING("gl-error: GL_INVALID_VALUE in glDrawArrays: count -1 is negative",
                   "before the first draw, in \"set\\x0aup \\xff\xc3\xa9\"\n");
    EXPECT_ERROR(GL_INVALID_VALUE);
}

TEST(an_index_out_of_range_names_the_first_pixel_once) {
    capture_begin(RENDER_CORE);
    GLuint program = RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                                    .fragment = LINES("uniform float weights[4]; out vec4 color;",
                                                      "float same(float x) { return x; }", "void main() {",
                                                      "color = vec4(same(1) + weights[int(gl_FragCoord.x)]); }"));
    glObjectLabel(GL_PROGRAM, program, -1, "blur");
    render_quad();
    render_quad();
    EXPECT_FINDING("out-of-range: index 4 is outside `weights`, whose length is 4",
                   "line 5 of the fragment shader of program 1 \"blur\", for pixel (4, 0)", "in draw 1, glDrawArrays");
}

TEST(a_negative_index_into_a_vector_is_out_of_range) {
    capture_begin(RENDER_CORE);
    draw_with(LINES("out vec4 color; void main() { color = vec4(gl_FragCoord[2 - int(gl_FragCoord.y)]); }"));
    EXPECT_FINDING("index -1 is outside `gl_FragCoord`", "pixel (0, 3)");
}

TEST(guarded_indices_and_helper_invocations_are_no_fault) {
    capture_begin(RENDER_CORE);
    draw_with(LINES("uniform float w[4]; out vec4 color; void main() { int i = int(gl_FragCoord.x);",
                    "color = vec4(i < 4 ? w[i] : 1, i < 4 && w[i] > 0, i >= 4 || w[i] > 0, 1);", "if (i > 2) discard;",
                    "color.r += dFdx(w[i + 1]); }"));
    EXPECT_SILENCE();
}

TEST(an_unset_variable_is_reported_where_it_is_read) {
    capture_begin(RENDER_CORE);
    draw_with(LINES("out vec4 color; void main() { float total;", "if (gl_FragCoord.x < 5) total = 1;",
                    "float twice = total * 2;", "color = vec4(twice); }"));
    EXPECT_FINDING("uninitialised: `total` is read before it is given a value", "line 4 of", "pixel (5, 0)");
}

TEST(unset_elements_outputs_and_out_parameters_are_reported) {
    capture_begin(RENDER_CORE);
    draw_with(LINES("out vec4 color; void main() { float list[8]; for (int i = 0; i < 7; i++) list[i] = i;",
                    "color = vec4(list[int(gl_FragCoord.y)]); }"));
    EXPECT_FINDING("`list`", "line 3 of", "pixel (0, 7)");
    draw_with(LINES("out vec4 color; void main() {", "color += vec4(1); }"));
    EXPECT_FINDING("`color`", "line 3 of");
    draw_with(LINES("out vec4 color; void get(out bool result) { if (gl_FragCoord.x < 1) result = true; }",
                    "void main() { bool flag = true; color = vec4(0);", "get(flag);", "if (flag) color.r = 1; }"));
    EXPECT_FINDING("`result`", "line 4 of", "pixel (1, 0)");
}

TEST(a_function_that_returns_nothing_is_reported_at_its_call) {
    capture_begin(RENDER_CORE);
    draw_with(LINES("out vec4 color; float shade() { if (gl_FragCoord.x < 6) return 1; }",
                    "void main() { color = vec4(shade()); }"));
    EXPECT_FINDING("`shade`", "line 3 of", "pixel (6, 0)");
}

TEST(a_selection_is_unset_only_where_it_takes_what_is) {
    capture_begin(RENDER_CORE);
    draw_with(
        LINES("out vec4 color; void main() { float unset;", "color = vec4(mix(1, unset, gl_FragCoord.x > 3)); }"));
    EXPECT_FINDING("`unset`", "line 3 of", "pixel (3, 0)");
}

static void dispatch_with(const char *statements) {
    RENDER_PROGRAM(.compute = LINES("layout(local_size_x = 64) in; layout(std430) buffer Out { double sums[]; };",
                                    "shared uint count; shared dvec2 tile[64];",
                                    "void main() { uint i = gl_LocalInvocationIndex, group = gl_WorkGroupID.x;",
                                    statements, "}"));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, render_buffer(GL_SHADER_STORAGE_BUFFER, sizeof(double[64]), NULL));
    glDispatchCompute(3, 1, 1);
}

TEST(shared_variables_are_unset_in_each_group_until_some_invocation_writes_them) {
    capture_begin(RENDER_CORE);
    dispatch_with(
        "tile[63 - i] = dvec2(i); if (i == 9) count = 0; barrier(); sums[i] = tile[i].y + atomicAdd(count, 1);");
    dispatch_with("if (i < 9) tile[i].x = 1; barrier(); double twice = 2 * tile[i].x; if (i < 9) sums[i] = twice;");
    dispatch_with("atomicExchange(count, 1); barrier(); sums[i] = count;");
    EXPECT_SILENCE();
    dispatch_with("if (i != 40 || group == 0) tile[i] = dvec2(i); barrier(); sums[i] = tile[63 - i].y;");
    EXPECT_FINDING("uninitialised: `tile` is read", "line 5 of", "invocation (23, 0, 0) of group (1, 0, 0)");
    dispatch_with("atomicAdd(count, 1); barrier(); sums[i] = count;");
    EXPECT_FINDING("uninitialised: `count` is read", "invocation (0, 0, 0) of group (0, 0, 0)");
}

TEST(copying_what_is_unset_is_no_fault) {
    capture_begin(RENDER_CORE);
    draw_with(LINES("struct hit { bool found; float distance; }; out vec4 color;",
                    "hit trace() { hit h; h.found = gl_FragCoord.x < 4; if (h.found) h.distance = 1; return h; }",
                    "void fill(inout vec4 v) { v.rgb = vec3(1); }",
                    "void main() { vec4 v; fill(v); v *= 2; v.a = 1; hit h = trace();",
                    "color.rgb = h.found ? v.rgb * h.distance : vec3(0); }"));
    EXPECT_SILENCE();
    EXPECT_PIXEL(0, 0, 1, 1, 1, 0);
}

TEST(nan_in_a_target_names_the_line_that_assigned_it) {
    capture_begin(RENDER_CORE);
    draw_with(LINES("out vec4 color; void main() { color = vec4(1);", "color.gb = normalize(gl_FragCoord.xy - 2.5);",
                    "color.a = 0.5; }"));
    EXPECT_FINDING("nan: NaN is written to component g of draw buffer 0", "line 3 of", "pixel (2, 2)");
}

TEST(nan_that_reaches_no_target_is_no_fault) {
    capture_begin(RENDER_CORE);
    glColorMask(true, true, false, true);
    draw_with(LINES("uniform float zero; layout(location = 0) out vec4 color; layout(location = 1) out vec4 other;",
                    "void main() { other = vec4(zero / zero); color = vec4(1, 1, zero / zero, 1);",
                    "if (gl_FragCoord.x < 3) { color = other; discard; } }"));
    glColorMask(true, true, true, true);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_NEVER);
    draw_with(LINES("uniform float zero; out vec4 color; void main() { color = vec4(zero / zero); }"));
    EXPECT_SILENCE();
}

TEST(nan_in_a_position_names_the_vertex) {
    capture_begin(RENDER_CORE);
    RENDER_PROGRAM(.vertex = LINES("void main() {", "gl_Position = vec4(sqrt(40.0 - gl_VertexID * gl_InstanceID)); }"));
    glDrawArraysInstanced(GL_POINTS, 0, 30, 5);
    EXPECT_FINDING("NaN is written to gl_Position.x", "line 3 of the vertex shader", "vertex 21 of instance 2");
}

TEST(nan_in_a_matrix_of_the_compatibility_profile_is_reported) {
    capture_begin(RENDER_COMPATIBILITY);
    glScalef(__builtin_nanf(""), 1, 1);
    glRectf(0, 0, 1, 1);
    glFinish();
    EXPECT_FINDING("NaN is written to gl_Position", "at the vertex shader of the compatibility profile");
}
