/* The programs that wild calls start from. None has a loop, so no value can make one run long. */
#include "safety/wild_scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT(...) #__VA_ARGS__
#define COMMON \
    TEXT(precision highp float; precision highp int; uniform vec4 tint[3]; uniform int which; \
         layout(std140) uniform Block { vec4 shifts[8]; };)
#define ES(...) "#version 320 es\n" COMMON #__VA_ARGS__
#define MESH(...) "#version 460\n#extension GL_NV_mesh_shader : require\n" COMMON #__VA_ARGS__
#define DESKTOP(...) \
    "#version 460 compatibility\n#extension GL_ARB_bindless_texture : require\n" \
    "#extension GL_EXT_bindable_uniform : require\n" COMMON #__VA_ARGS__

/* clang-format off */
static const char vertex[] = ES(
    in vec4 position; uniform mat4 turns[2]; layout(location = 0) out vec4 result;
    void main() {
        result = gl_Position = position + turns[gl_VertexID] * shifts[gl_VertexID + gl_InstanceID];
        gl_PointSize = shifts[which].x;
    });

static const char fragment[] = ES(
    layout(location = 0) in vec4 result; uniform sampler2D image; out vec4 color;
    void main() { color = texture(image, result.xy) + tint[which]; });

static const char sampling[] = ES(
    layout(location = 0) in vec4 result; out vec4 color;
    layout(binding = 1) uniform sampler2D image;
    layout(binding = 2) uniform highp sampler3D volume;
    layout(binding = 3) uniform samplerCube cube;
    layout(binding = 4) uniform highp sampler2DArray layers;
    layout(binding = 6) uniform highp samplerBuffer list;
    layout(binding = 7) uniform highp sampler2DMS samples;
    void main() {
        ivec4 at = ivec4(result * 8.0) + which;
        color = textureGatherOffset(image, result.xy, at.zw) + textureGrad(volume, result.xyz, tint[0].xyz, result.wzy) +
                texture(cube, interpolateAtSample(result, at.x).xyz, tint[1].x) + texture(layers, result.xyz) +
                texelFetch(layers, at.xyz, at.w) + texelFetch(list, at.x) + texelFetch(samples, at.xy, at.z);
        gl_FragDepth = result.z;
    });

static const char control[] = ES(
    layout(vertices = 3) out; layout(location = 0) in vec4 given[]; layout(location = 0) out vec4 passed[];
    void main() {
        passed[gl_InvocationID] = given[gl_InvocationID + which];
        gl_TessLevelOuter[gl_InvocationID] = 3.0 + shifts[gl_InvocationID].x;
        gl_TessLevelInner[which] = 3.0 + tint[0].x;
    });

static const char evaluation[] = ES(
    layout(triangles, fractional_odd_spacing) in; layout(location = 0) in vec4 passed[]; layout(location = 0) out vec4 result;
    void main() { result = gl_Position = mat3x4(passed[0], passed[1], passed[2 + which]) * gl_TessCoord; });

static const char geometry[] = ES(
    layout(triangles, invocations = 2) in; layout(triangle_strip, max_vertices = 3) out;
    layout(location = 0) in vec4 given[]; layout(location = 0) out vec4 result;
    void emit(int corner) {
        gl_Layer = gl_InvocationID + which;
        result = gl_Position = given[corner];
        EmitVertex();
    }
    void main() { emit(0); emit(1); emit(2 + which); emit(0); });

static const char compute[] = ES(
    layout(local_size_x = 20, local_size_y = 2) in; shared uint ring[40];
    layout(std430, binding = 0) buffer Data { uint first; uvec2 data[]; };
    layout(binding = 0) uniform atomic_uint count;
    layout(binding = 0, r32f) uniform highp image2DArray layers;
    layout(binding = 1, r32ui) uniform highp uimageBuffer list;
    void main() {
        ivec3 at = ivec3(gl_GlobalInvocationID) + which;
        ring[at.x] = atomicCounterIncrement(count) + imageAtomicAdd(list, at.x, first);
        barrier();
        data[at.x].y = ring[data[at.y].x] + uint(data.length());
        imageStore(layers, at, imageLoad(layers, ivec3(shifts[at.x])));
    });

static const char task[] = MESH(
    layout(local_size_x = 2) in; taskNV out Task { int numbers[4]; };
    void main() {
        numbers[gl_LocalInvocationIndex + which] = int(gl_WorkGroupID.x) + gl_DrawID;
        gl_TaskCountNV = 2 + which & 3;
    });

static const char mesh[] = MESH(
    layout(local_size_x = 6) in; layout(triangles, max_vertices = 4, max_primitives = 2) out;
    taskNV in Task { int numbers[4]; }; layout(location = 0) out vec4 results[];
    void main() {
        uint own = gl_LocalInvocationIndex;
        results[own] = gl_MeshVerticesNV[own + which].gl_Position = vec4(shifts[own].xyz, 1);
        gl_PrimitiveIndicesNV[own] = own % 4 + numbers[which];
        gl_MeshPrimitivesNV[own].gl_ViewportIndex = gl_MeshPrimitivesNV[own].gl_Layer = which;
        gl_PrimitiveCountNV = 2 + which;
    });

static const char mesh_fragment[] = MESH(
    layout(location = 0) in vec4 result; out vec4 color; void main() { color = result + gl_Layer; });

static const char desktop_vertex[] = DESKTOP(
    in vec4 position; layout(location = 1) in dvec3 wide; bindable uniform vec4 bound[4]; out vec4 result;
    subroutine vec4 Move(); subroutine uniform Move moves[2];
    subroutine(Move) vec4 by_matrix() { return gl_ModelViewProjectionMatrix * position; }
    subroutine(Move) vec4 by_light() { return position + gl_LightSource[which].position + vec4(wide, 0); }
    void main() {
        result = gl_Position = moves[which]() + bound[which];
        gl_ClipDistance[0] = position.x;
    });

static const char desktop_fragment[] = DESKTOP(
    in vec4 result; layout(bindless_sampler) uniform sampler2D image; out vec4 colors[2];
    void main() {
        colors[0] = texture(image, result.xy) + texture(sampler2D(uvec2(which, 1)), result.zw);
        colors[1] = gl_Fog.color;
        gl_SampleMask[0] = ~which;
    });
/* clang-format on */

static const driver_sources programs[WILD_KIND_COUNT] = {
    [WILD_PLAIN] = {vertex, .fragment = fragment, .captured = "result"},
    [WILD_SAMPLING] = {vertex, .fragment = sampling},
    [WILD_TESSELLATION] = {vertex, control, evaluation, .fragment = fragment, .captured = "result"},
    [WILD_GEOMETRY] = {vertex, .geometry = geometry, .fragment = fragment, .captured = "result"},
    [WILD_COMPUTE] = {.compute = compute},
    [WILD_MESH] = {.task = task, .mesh = mesh, .fragment = mesh_fragment},
    [WILD_DESKTOP] = {desktop_vertex, .fragment = desktop_fragment, .captured = "result"},
};

static void use_assembly(GLenum target, GLuint name, const char *text) {
    GL(BindProgramARB)(target, name);
    GL(ProgramStringARB)(target, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)strlen(text), text);
    GL(Enable)(target);
}

void wild_make_program(wild_program_kind kind) {
    GLuint program = driver_program(programs[kind < WILD_ASSEMBLY ? kind : WILD_PLAIN]);
    GLint is_linked = false;
    GL(GetProgramiv)(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) { /* the calls would quietly test far less */
        char log[1024] = "";
        GL(GetProgramInfoLog)(program, sizeof log, NULL, log);
        fprintf(stderr, "the wild program of kind %d does not link: %s\n", kind, log);
        abort();
    }
    if (kind >= WILD_ASSEMBLY)
        GL(UseProgram)(0);
    if (kind != WILD_ASSEMBLY)
        return;
    use_assembly(GL_VERTEX_PROGRAM_ARB, 1,
                 "!!ARBvp1.0 PARAM list[4] = {program.local[0..3]}; ADDRESS at; ARL at.x, program.env[0].x;"
                 "ADD result.position, vertex.position, list[at.x]; MOV result.texcoord, vertex.texcoord; END");
    use_assembly(GL_FRAGMENT_PROGRAM_ARB, 2,
                 "!!ARBfp1.0 TEMP t; TXP t, fragment.texcoord, texture, 2D; ADD result.color, t, program.env[1]; END");
}
