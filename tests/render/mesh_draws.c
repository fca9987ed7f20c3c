/* The ways to draw with GL_NV_mesh_shader, and what it reports. */
#include "support/render.h"

#define NV(name, type) ((PFNGL##type##NVPROC)eglGetProcAddress("gl" #name "NV"))

enum { SIZE = 16 };

/* Work group n draws rows 2n and 2n + 1 as two lines, with its draw's number in red. */
static GLuint begin(void) {
    render_begin(RENDER_CORE, SIZE, SIZE);
    glClear(GL_COLOR_BUFFER_BIT);
    return RENDER_PROGRAM(.mesh = "#version 460\n#extension GL_NV_mesh_shader : require\n"
                                  "layout(local_size_x = 4) in;\n"
                                  "layout(lines, max_vertices = 4, max_primitives = 2) out;\n"
                                  "out Shade { float red; } shades[];\n"
                                  "void main() {\n"
                                  "    uint i = gl_LocalInvocationID.x;\n"
                                  "    float row = 2 * gl_WorkGroupID.x + i / 2 + 0.5;\n"
                                  "    gl_MeshVerticesNV[i].gl_Position = vec4(i % 2 * 2.0 - 1, row / 8 - 1, 0, 1);\n"
                                  "    shades[i].red = gl_DrawID;\n"
                                  "    writePackedPrimitiveIndices4x8NV(0, 0x03020100);\n"
                                  "    gl_PrimitiveCountNV = 2;\n"
                                  "}\n",
                          .fragment = "#version 460\nin Shade { float red; } shade; out vec4 color;\n"
                                      "void main() { color = vec4(shade.red, 1, 0, 1); }\n");
}

/* Each is a count and a first work group. */
static void bind_commands(void) {
    render_buffer(GL_DRAW_INDIRECT_BUFFER, 6 * sizeof(GLuint), (GLuint[]){2, 0, 1, 5, 1, 7});
}

TEST(an_indirect_mesh_draw_reads_its_count_and_first_group) {
    begin();
    bind_commands();
    NV(DrawMeshTasksIndirect, DRAWMESHTASKSINDIRECT)(2 * sizeof(GLuint));
    EXPECT_NO_ERROR();
    EXPECT_RECT(0, 0, SIZE, 10, 0, 0, 0, 0);
    EXPECT_RECT(0, 10, SIZE, 2, 0, 1, 0, 1);
    EXPECT_RECT(0, 12, SIZE, 4, 0, 0, 0, 0);
}

static void expect_first_two_commands(void) {
    EXPECT_NO_ERROR();
    EXPECT_RECT(0, 0, SIZE, 4, 0, 1, 0, 1);
    EXPECT_RECT(0, 4, SIZE, 6, 0, 0, 0, 0);
    EXPECT_RECT(0, 10, SIZE, 2, 1, 1, 0, 1);
    EXPECT_RECT(0, 12, SIZE, 4, 0, 0, 0, 0);
}

TEST(a_multiple_mesh_draw_numbers_its_draws) {
    begin();
    bind_commands();
    NV(MultiDrawMeshTasksIndirect, MULTIDRAWMESHTASKSINDIRECT)(0, 2, 0);
    expect_first_two_commands();
}

TEST(a_multiple_mesh_draw_takes_its_count_from_a_buffer) {
    begin();
    bind_commands();
    render_buffer(GL_PARAMETER_BUFFER, sizeof(GLuint), &(GLuint){2});
    NV(MultiDrawMeshTasksIndirectCount, MULTIDRAWMESHTASKSINDIRECTCOUNT)(0, 0, 3, 0);
    expect_first_two_commands();
}

static GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

TEST(mesh_programs_and_limits_are_reported) {
    GLuint program = begin();
    GLint size[3] = {0};
    GLint outputs[3] = {0};
    glGetProgramiv(program, GL_MESH_WORK_GROUP_SIZE_NV, size);
    glGetProgramiv(program, GL_MESH_VERTICES_OUT_NV, &outputs[0]);
    glGetProgramiv(program, GL_MESH_PRIMITIVES_OUT_NV, &outputs[1]);
    glGetProgramiv(program, GL_MESH_OUTPUT_TYPE_NV, &outputs[2]);
    assert_memory_equal(size, ((GLint[]){4, 1, 1}), sizeof size);
    assert_memory_equal(outputs, ((GLint[]){4, 2, GL_LINES}), sizeof outputs);

    assert_true(integer(GL_MAX_DRAW_MESH_TASKS_COUNT_NV) >= 65535);
    assert_true(integer(GL_MAX_TASK_OUTPUT_COUNT_NV) >= 65535);
    assert_true(integer(GL_MAX_MESH_WORK_GROUP_INVOCATIONS_NV) >= 32);
    assert_true(integer(GL_MAX_TASK_WORK_GROUP_INVOCATIONS_NV) >= 32);
    assert_true(integer(GL_MAX_MESH_OUTPUT_VERTICES_NV) >= 256);
    assert_true(integer(GL_MAX_MESH_OUTPUT_PRIMITIVES_NV) >= 512);
    assert_true(integer(GL_MAX_MESH_TOTAL_MEMORY_SIZE_NV) >= 16384);
    assert_true(integer(GL_MAX_MESH_VIEWS_NV) >= 1);
    assert_true(integer(GL_MESH_OUTPUT_PER_VERTEX_GRANULARITY_NV) >= 1);
    EXPECT_NO_ERROR();
}
