/* What GLSL means when it runs: each shader computes `result` from `id` in neighbouring lanes, which so diverge. */
#include "support/render.h"

#include <stdio.h>

enum { COUNT = 64 };

static const int32_t *run(const char *declarations, const char *body) {
    char source[4096];
    snprintf(source, sizeof source,
             "#version 450\n%s\nlayout(local_size_x = %d) in;\nlayout(std430) buffer Out { int results[]; };\n"
             "void main() { int id = int(gl_LocalInvocationIndex), result = 0;\n%s\nresults[id] = result; }",
             declarations, COUNT, body);
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.compute = source);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     render_buffer(GL_SHADER_STORAGE_BUFFER, COUNT * sizeof(int32_t), NULL));
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    EXPECT_NO_ERROR();
    return glMapBuffer(GL_SHADER_STORAGE_BUFFER, GL_READ_ONLY);
}

/* `expected` is a C expression of `id`. */
#define EXPECT_RESULTS(declarations, body, expected) \
    do { \
        const int32_t *results = run(declarations, body); \
        for (int id = 0; id < COUNT; id++) \
            assert_int_equal(results[id], expected); \
    } while (0)

TEST(a_switch_falls_through_and_continues_its_loop) {
    static const int expected[] = {2 * 1011, 2 * 1010, 0, 2 * 1100, 2 * 1111};
    EXPECT_RESULTS(
        "",
        "for (int i = 0; i < 2; i++) { switch (id % 5) { case 3: int late; late = 100; result += late; break;\n"
        "default: late = 100; result += late; case 0: result += 1; case 1: result += 10; break;\n"
        "case 2: continue; } result += 1000; }",
        expected[id % 5]);
}

TEST(only_the_operands_that_count_have_their_effects) {
    EXPECT_RESULTS(
        "",
        "int n = 0; bool b = id % 2 == 0 && ++n > 0 || (n += 10) > 50; result = id < 9 ? n++ : --n; result += 100 * n;",
        (id % 2 ? 10 : 1) * 101 + (id < 9 ? 100 : -101));
}

TEST(arguments_are_copied_in_and_out_around_an_early_return) {
    EXPECT_RESULTS(
        "int f(int a, inout int b, out int c) { c = a++; for (;; b++) if (b >= a) return 7; }",
        "int a[2] = {0, 3}, i = 1; float c; result = f(id, a[i--], c); result += 10 * a[1] + 1000 * int(c) + i;",
        7 + 10 * (id < 2 ? 3 : id + 1) + 1000 * id);
}

TEST(anything_can_be_indexed_at_run_time) {
    EXPECT_RESULTS("", "ivec4 v = ivec4(1, 2, 3, 4); v.wzx[id % 3] = 0; result = v.x + v.y + v.z + v.w;",
                   10 - (id % 3 == 0   ? 4
                         : id % 3 == 1 ? 3
                                       : 1));
    EXPECT_RESULTS("", "mat3 m = mat3(2); m[id % 3][id / 3 % 3] += 5; result = int(m[0][0] + m[1][0]);",
                   id % 9 < 2 ? 7 : 2);
    EXPECT_RESULTS(
        "struct S { bool b; double d[2]; int i; }; const S table[] = {{true, {1, 2}, 3}, {false, {4, 5}, 6}};",
        "S s[3]; s[id % 3] = table[id % 2]; result = s[id % 3].b ? s[id % 3].i : int(s[id % 3].d[id / 2 % 2]);",
        id % 2 ? 4 + id / 2 % 2 : 3);
}

TEST(a_constant_table_is_the_same_wherever_it_is_declared) {
    EXPECT_RESULTS(
        "const int g[] = {1, 2, 3}; const mat2 m = mat2(0, 0, 7, 0); int at(int t[3], int i) { return t[i]; }",
        "int plain[] = {10, 20, 30}, i = id % 3; switch (id % 2) { case 0: const int c[] = {100, 200, 300};\n"
        "default: result = c[i] + plain[i] + g[i] + at(g, i) + at(plain, i) + int(m[id % 2].x); }",
        122 * (id % 3 + 1) + id % 2 * 7);
}

TEST(an_index_out_of_range_stays_within_its_own_variable) {
    EXPECT_RESULTS("uniform int before = 1, u[2] = {5, 5}, after = 2; const int k[] = {7, 7};",
                   "int i = (id - 32) * 77777, a[2] = {0, 0}, b = before + after; a[i] = 9; result = u[i] + k[i] + b;",
                   15);
}

TEST(precise_keeps_a_product_rounded) {
    const char *factor = "uniform float x = 1.000244140625, square = 1.00048828125;";
    EXPECT_RESULTS(factor, "float rest = x * x - square; result = int(rest * 16777216.0);", 1);
    EXPECT_RESULTS(factor, "precise float rest = x * x - square; result = int(rest * 16777216.0);", 0);
}

/* Of the odd numbers from `first` up to, and not including, `end`. */
static int odd_sum(int first, int end) {
    return (end / 2) * (end / 2) - (first / 2) * (first / 2);
}

TEST(subgroup_operations_see_only_the_active_lanes) {
    const char *enable =
        "#extension GL_KHR_shader_subgroup_arithmetic : require\n#extension GL_KHR_shader_subgroup_ballot : require\n"
        "#extension GL_KHR_shader_subgroup_clustered : require\n#extension GL_KHR_shader_subgroup_shuffle : require";
    EXPECT_RESULTS(enable, "if (id % 2 == 1) result = subgroupAdd(id);", id % 2 * odd_sum(id & ~31, (id | 31) + 1));
    EXPECT_RESULTS(enable, "if (id % 2 == 1) result = subgroupExclusiveAdd(id);", id % 2 * odd_sum(id & ~31, id));
    EXPECT_RESULTS(enable, "if (id % 2 == 1) result = int(subgroupClusteredMin(double(id), 8));",
                   id % 2 * ((id & ~7) + 1));
    EXPECT_RESULTS(enable, "result = int(subgroupBallotExclusiveBitCount(subgroupBallot(id % 4 == 0)));",
                   (id % 32 + 3) / 4);
    EXPECT_RESULTS(enable, "result = subgroupShuffleXor(id, 5) + 100 * int(gl_SubgroupID);",
                   (id ^ 5) + 100 * (id / 32));
    EXPECT_RESULTS(enable, "if (id % 32 > 2) result = int(subgroupElect());", id % 32 == 3);
}

TEST(a_discarded_fragment_does_not_wait_for_a_loop_to_end) {
    render_begin(RENDER_CORE, 8, 8);
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                   .fragment = "#version 330\nout vec4 color; void main() { int step = int(gl_FragCoord.x) / 3;\n"
                               "if (step == 0) discard; for (int i = 0; i < 8; i += step) color = vec4(0, 1, 0, 1); }");
    render_quad();
    EXPECT_RECT(0, 0, 3, 8, 0, 0, 1, 1);
    EXPECT_RECT(3, 0, 5, 8, 0, 1, 0, 1);
}

TEST(the_one_view_of_a_mesh_output_reaches_the_fragment_shader) {
    render_begin(RENDER_CORE, 8, 8);
    RENDER_PROGRAM(.mesh = "#version 450\n#extension GL_NV_mesh_shader : require\nlayout(local_size_x = 3) in;\n"
                           "layout(triangles, max_vertices = 3, max_primitives = 1) out; perviewNV out float red[][];\n"
                           "out Rest { perviewNV float green[]; float blue; } rest[];\n"
                           "void main() { uint i = gl_LocalInvocationID.x, view = gl_MeshViewIndicesNV[0];\n"
                           "gl_MeshVerticesNV[i].gl_Position = vec4(vec2(i % 2, i / 2) * 4 - 1, 0, 1);\n"
                           "red[i][view] = 0.25; rest[i].green[view] = 0.5; rest[i].blue = 0.75;\n"
                           "gl_PrimitiveIndicesNV[i] = i; gl_PrimitiveCountNV = gl_MeshViewCountNV; }",
                   .fragment =
                       "#version 450\n#extension GL_NV_mesh_shader : require\nperviewNV in float red; out vec4 color;\n"
                       "in Rest { float green, blue; }; void main() { color = vec4(red, green, blue, 1); }");
    ((PFNGLDRAWMESHTASKSNVPROC)eglGetProcAddress("glDrawMeshTasksNV"))(0, 1);
    EXPECT_RECT(0, 0, 8, 8, 0.25f, 0.5f, 0.75f, 1);
}

TEST(floats_take_part_in_atomic_functions) {
    EXPECT_RESULTS("#extension GL_NV_shader_atomic_float : require\n"
                   "#extension GL_INTEL_shader_atomic_float_minmax : require\nshared float sum, least, most, zero;",
                   "if (id == 0) { sum = 0; least = 0.0 / 0.0; most = -100; zero = -0.0; } barrier();\n"
                   "atomicAdd(sum, id * 0.25); atomicMin(least, 3.0 - id); atomicMax(most, -7.0 - id);\n"
                   "if (id == 9) atomicCompSwap(zero, 0.0, 5.0); barrier();\n"
                   "result = int(vec4(sum, least, most, zero)[id % 4]);",
                   ((int[]){504, -60, -7, 5})[id % 4]);
}

TEST(a_demoted_fragment_finishes_its_loops_and_writes_nothing) {
    render_begin(RENDER_CORE, 2, 2);
    RENDER_PROGRAM(render_quad_vertex_shader,
                   .fragment =
                       "#version 450\n#extension GL_EXT_demote_to_helper_invocation : require\nout vec4 color;\n"
                       "void main() { float steps = 0; bool before = helperInvocationEXT();\n"
                       "while (steps < 3 + gl_FragCoord.x) { if (gl_FragCoord.x > 1) demote; steps++; }\n"
                       "color = vec4(dFdx(steps), dFdx(float(helperInvocationEXT())), before, 1); }");
    glClear(GL_COLOR_BUFFER_BIT);
    render_quad();
    EXPECT_PIXEL(0, 0, 1, 1, 0, 1);
    EXPECT_PIXEL(1, 0, 0, 0, 0, 0);
}
