/* Compute, task and mesh shaders, in groups of every shape that the engine treats differently. */
#include "support/render.h"

#include <stdio.h>
#include <stdlib.h>

static const int group_sizes[] = {1, 3, 8, 12, 16, 20, 32, 50, 256, 1024};
#define FOR_EACH_GROUP_SIZE(size) \
    for (int each = 0, size; each < (int)(sizeof group_sizes / sizeof(int)) && (size = group_sizes[each]); each++)

/* `body` may use SIZE. The text lasts until the next call with the same `slot`. */
static const char *with_size(int slot, const char *extension, int size, const char *body) {
    static char sources[2][4096];
    snprintf(sources[slot], sizeof sources[slot],
             "#version 450\n%s\n#define SIZE %d\nlayout(local_size_x = SIZE) in;\n%s", extension, size, body);
    return sources[slot];
}
#define SOURCE(...) #__VA_ARGS__

static void bind_storage(size_t size_bytes) {
    void *zeros = calloc(1, size_bytes);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, render_buffer(GL_SHADER_STORAGE_BUFFER, size_bytes, zeros));
    free(zeros);
}

static const uint32_t *read_storage(void) {
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    EXPECT_NO_ERROR();
    return glMapBuffer(GL_SHADER_STORAGE_BUFFER, GL_READ_ONLY);
}

TEST(invocations_trade_values_through_shared_memory_at_barriers) {
    enum { X = 5, Y = 3, Z = 7 };
    FOR_EACH_GROUP_SIZE(size) {
        render_begin(RENDER_CORE, 4, 4);
        RENDER_PROGRAM(.compute = with_size(
                           0, "", size,
                           SOURCE(
                               layout(std430) buffer Out { uint values[]; }; shared uint ring[SIZE]; void main() {
                                   uvec3 id = gl_WorkGroupID, count = gl_NumWorkGroups;
                                   uint own = gl_LocalInvocationIndex;
                                   uint index = ((id.z * count.y + id.y) * count.x + id.x) * SIZE + own;
                                   uint value = index;
                                   for (uint turn = 0; turn < id.z; turn++) {
                                       ring[own] = value;
                                       barrier();
                                       value = ring[(own + 1) % SIZE];
                                       barrier();
                                   }
                                   values[index] = value;
                               })));
        bind_storage(sizeof(uint32_t) * X * Y * Z * size);
        glDispatchCompute(X, Y, Z);
        const uint32_t *values = read_storage();
        for (int i = 0; i < X * Y * Z * size; i++)
            assert_int_equal(values[i], i - i % size + (i + i / size / (X * Y)) % size);
    }
}

TEST(every_group_finds_its_shared_memory_cleared) {
    enum { GROUPS = 70 };
    static const char *const waits[] = {"#define WAIT", "#define WAIT barrier();"};
    for (int wait = 0; wait < 2; wait++) {
        FOR_EACH_GROUP_SIZE(size) {
            render_begin(RENDER_CORE, 4, 4);
            RENDER_PROGRAM(.compute = with_size(
                               0, waits[wait], size,
                               SOURCE(
                                   layout(std430) buffer Out { uint values[]; }; shared uvec3 own[SIZE]; void main() {
                                       own[gl_LocalInvocationIndex] += uvec3(1, 2, 3);
                                       WAIT uvec3 found = own[gl_LocalInvocationIndex];
                                       values[gl_GlobalInvocationID.x] = found.x + found.y + found.z;
                                   })));
            bind_storage(sizeof(uint32_t) * GROUPS * size);
            glDispatchCompute(GROUPS, 1, 1);
            const uint32_t *values = read_storage();
            for (int i = 0; i < GROUPS * size; i++)
                assert_int_equal(values[i], 6);
        }
    }
}

TEST(atomics_count_every_invocation_once_and_stray_accesses_do_nothing) {
    FOR_EACH_GROUP_SIZE(size) {
        render_begin(RENDER_CORE, 4, 4);
        RENDER_PROGRAM(.compute = with_size(0, "", size,
                                            SOURCE(
                                                layout(std430) buffer Out { uint values[]; }; shared uint sums[2];
                                                uniform uint far = 4; void main() {
                                                    sums[0] = 0;
                                                    barrier();
                                                    atomicAdd(sums[0], 2);
                                                    sums[far + gl_LocalInvocationIndex] = 9;
                                                    values[far + gl_GlobalInvocationID.x] = 9;
                                                    barrier();
                                                    if (gl_LocalInvocationIndex == 0)
                                                        atomicAdd(values[0], sums[0]);
                                                    atomicAdd(values[1], 1 + values[far * 1000000]);
                                                })));
        bind_storage(64);
        GLint buffer;
        glGetIntegerv(GL_SHADER_STORAGE_BUFFER_BINDING, &buffer);
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, buffer, 0, 16);
        glDispatchCompute(301, 1, 1);
        const uint32_t *values = read_storage();
        assert_memory_equal(values, ((uint32_t[16]){602 * size, 301 * size}), 64);
    }
}

/* Task t launches t % 4 meshes, and each draws one pixel, as a point, in a colour that came through the payload. */
TEST(tasks_launch_meshes_with_their_payloads_and_bad_indices_draw_nothing) {
    enum { TASKS = 64 };
    const char *extension = "#extension GL_NV_mesh_shader : require";
    FOR_EACH_GROUP_SIZE(size) {
        if (size > 32)
            break;
        render_begin(RENDER_CORE, TASKS, 4);
        RENDER_PROGRAM(.task = with_size(0, extension, size,
                                         SOURCE(
                                             taskNV out Task { uint column; } task; void main() {
                                                 task.column = gl_WorkGroupID.x - 7;
                                                 gl_TaskCountNV = task.column % 4;
                                             })),
                       .mesh = with_size(1, extension, size,
                                         SOURCE(
                                             layout(points, max_vertices = 2, max_primitives = 3) out;
                                             taskNV in Task { uint column; } task; perprimitiveNV out float red[];
                                             void main() {
                                                 vec2 pixel = vec2(task.column, gl_WorkGroupID.x) + 0.5;
                                                 gl_MeshVerticesNV[1].gl_Position = vec4(pixel / vec2(32, 2) - 1, 0, 1);
                                                 gl_MeshVerticesNV[1].gl_PointSize = 1;
                                                 gl_PrimitiveCountNV = 1000;
                                                 for (uint i = gl_LocalInvocationIndex; i < 9; i += SIZE) {
                                                     gl_PrimitiveIndicesNV[i] = i == 1 ? 1 : 2 + i * 100000;
                                                     red[i] = i == 1 ? task.column / 255.0 : 1;
                                                 }
                                             })),
                       .fragment = "#version 450\n#extension GL_NV_mesh_shader : require\n"
                                   "perprimitiveNV in float red; out vec4 color;"
                                   "void main() { color = vec4(red, 1, 0, 1); }");
        glClear(GL_COLOR_BUFFER_BIT);
        ((PFNGLDRAWMESHTASKSNVPROC)eglGetProcAddress("glDrawMeshTasksNV"))(7, TASKS);
        EXPECT_NO_ERROR();
        for (int column = 0; column < TASKS; column++) {
            EXPECT_RECT(column, 0, 1, column % 4, (float)column / 255, 1, 0, 1);
            EXPECT_RECT(column, column % 4, 1, 4 - column % 4, 0, 0, 0, 0);
        }
    }
}

TEST(images_show_a_lazy_clear_and_ignore_texels_outside) {
    enum { SIZE = 70 };
    static uint32_t texels[SIZE][SIZE];
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.compute = GLSL(450, layout(local_size_x = 5, local_size_y = 4) in;
                                   layout(r32ui, binding = 0) uniform uimage2D image; void main() {
                                       ivec2 texel = ivec2(gl_GlobalInvocationID.xy) - 3;
                                       uint outside = imageLoad(image, texel + imageSize(image) + 3).x;
                                       imageStore(image, texel, imageLoad(image, texel) + outside + texel.x);
                                       imageAtomicAdd(image, texel, 100 * texel.y);
                                   }));
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_R32UI, SIZE, SIZE);
    glClearTexImage(texture, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, &(uint32_t){50000});
    glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    glDispatchCompute(20, 20, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glGetTextureImage(texture, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, sizeof texels, texels);
    EXPECT_NO_ERROR();
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
            assert_int_equal(texels[y][x], 50000 + 100 * y + x);
}

/* Mesh (x, y) of a grid covers cell (x, y) with two triangles, and culls both if x + y is odd. */
TEST(a_grid_of_meshes_draws_triangles_and_culls_those_it_marks) {
    enum { SIDE = 40 };
    FOR_EACH_GROUP_SIZE(size) {
        if (size > 128)
            break;
        render_begin(RENDER_CORE, SIDE, SIDE);
        RENDER_PROGRAM(.mesh = with_size(0, "#extension GL_EXT_mesh_shader : require", size,
                                         SOURCE(layout(triangles, max_vertices = 9, max_primitives = 5) out;
                                                out vec2 cell[]; void main() {
                                                    SetMeshOutputsEXT(4, 2);
                                                    uvec2 id = gl_WorkGroupID.xy;
                                                    for (uint i = gl_LocalInvocationIndex; i < 4; i += SIZE) {
                                                        vec2 corner =
                                                            vec2(id + uvec2(i % 2, i / 2)) / gl_NumWorkGroups.xy;
                                                        gl_MeshVerticesEXT[i].gl_Position = vec4(2 * corner - 1, 0, 1);
                                                        cell[i] = id / 51.0;
                                                        gl_PrimitiveTriangleIndicesEXT[i] = i + uvec3(0, 1, 2);
                                                        gl_MeshPrimitivesEXT[i].gl_CullPrimitiveEXT =
                                                            (id.x + id.y) % 2 == 1;
                                                    }
                                                })),
                       .fragment = GLSL(450, in vec2 cell; out vec4 color; void main() { color = vec4(cell, 1, 1); }));
        glClear(GL_COLOR_BUFFER_BIT);
        ((void (*)(GLuint, GLuint, GLuint))eglGetProcAddress("glDrawMeshTasksEXT"))(SIDE, SIDE, 1);
        EXPECT_NO_ERROR();
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            int x = cell % SIDE, y = cell / SIDE;
            float drawn = (x + y) % 2 == 0;
            EXPECT_PIXEL(x, y, drawn * (float)x / 51, drawn * (float)y / 51, drawn, drawn);
        }
    }
}

TEST(subgroups_are_runs_of_32_invocations_in_groups_of_any_size) {
    enum { GROUPS = 3 };
    FOR_EACH_GROUP_SIZE(size) {
        render_begin(RENDER_CORE, 4, 4);
        RENDER_PROGRAM(.compute = with_size(0, "#extension GL_KHR_shader_subgroup_arithmetic : require", size,
                                            SOURCE(
                                                layout(std430) buffer Out { uint values[]; }; void main() {
                                                    values[gl_GlobalInvocationID.x] =
                                                        100 * gl_SubgroupID + subgroupAdd(1u);
                                                })));
        bind_storage(sizeof(uint32_t) * GROUPS * size);
        glDispatchCompute(GROUPS, 1, 1);
        const uint32_t *values = read_storage();
        for (int i = 0; i < GROUPS * size; i++) {
            int subgroup = i % size / 32;
            assert_int_equal(values[i], 100 * subgroup + (subgroup < size / 32 ? 32 : size % 32));
        }
    }
}

/* Rotating by a remainder gives runs of neighbours that break anywhere, and the last stores are past the end. */
TEST(loads_and_stores_are_right_whether_or_not_lanes_walk_along_an_array) {
    enum { INVOCATIONS = 256, COUNT = 250 };
    static const uint32_t divisors[] = {1, 2, 7, 8, 37, 64, 250, 300, 0x80000001, UINT32_MAX};
    uint32_t inputs[COUNT];
    uint64_t seed = 12;
    for (int i = 0; i < COUNT; i++)
        inputs[i] = test_random(&seed);
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.compute = with_size(0, "", 64,
                                        SOURCE(
                                            layout(std430, binding = 0) buffer Out { uint results[]; };
                                            layout(std430, binding = 1) buffer In { uint inputs[]; };
                                            layout(location = 0) uniform uint divisor; void main() {
                                                uint own = gl_GlobalInvocationID.x;
                                                results[own] = inputs[(own + 3u) % divisor] + inputs[own] / divisor +
                                                               inputs[own] % divisor;
                                            })));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, render_buffer(GL_SHADER_STORAGE_BUFFER, sizeof inputs, inputs));
    for (size_t i = 0; i < sizeof divisors / sizeof *divisors; i++) {
        bind_storage(sizeof inputs);
        glUniform1ui(0, divisors[i]);
        glDispatchCompute(INVOCATIONS / 64, 1, 1);
        const uint32_t *results = read_storage();
        for (uint32_t own = 0; own < COUNT; own++) {
            uint32_t other = (own + 3) % divisors[i];
            uint32_t loaded = other < COUNT ? inputs[other] : 0;
            assert_int_equal(results[own], loaded + inputs[own] / divisors[i] + inputs[own] % divisors[i]);
        }
    }
}

TEST(a_block_that_is_only_read_sees_writes_to_its_buffer_through_another) {
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.compute =
                       with_size(0, "", 32,
                                 SOURCE(
                                     layout(std430, binding = 0) buffer Out { uint results[]; };
                                     layout(std430, binding = 1) readonly buffer In { uint inputs[]; }; void main() {
                                         uint own = gl_GlobalInvocationID.x;
                                         for (int i = 0; i < 3; i++)
                                             results[own] = inputs[own] + 1u;
                                     })));
    for (int is_same = 0; is_same < 2; is_same++) {
        GLuint inputs = render_buffer(GL_SHADER_STORAGE_BUFFER, 32 * sizeof(uint32_t), (uint32_t[32]){0});
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, inputs);
        if (is_same)
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, inputs);
        else
            bind_storage(32 * sizeof(uint32_t));
        glDispatchCompute(1, 1, 1);
        assert_int_equal(read_storage()[31], is_same ? 3 : 1);
    }
}
