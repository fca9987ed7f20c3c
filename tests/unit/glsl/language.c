/* Types, constant expressions, declarations and the linking of one stage. */
#include "expect.h"

#include <math.h>
#include <stdio.h>

static void expect_constant(const char *type, const char *expression, const float *expected, size_t count) {
    char text[512];
    snprintf(text, sizeof text, "#version 460\nstruct S { int i; vec2 v; };\nuniform %s u = %s;\nvoid main() {}", type,
             expression);
    shader_outcome outcome = build_text(IR_STAGE_VERTEX, text);
    EXPECT_VALID(outcome);
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(util_bits_float(outcome.value[i]) - expected[i]) <= 1e-5f))
            fail_msg("component %zu of %s is %g", i, expression, util_bits_float(outcome.value[i]));
}
#define EXPECT_CONSTANT(type, expression, ...) \
    expect_constant(type, expression, (const float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float))

TEST(constant_expressions_have_their_values) {
    EXPECT_CONSTANT("vec4", "vec4(7 / 2, -7 >> 1, 7u % 4u, 1 + 2 * 3 << 1)", 3, -4, 3, 14);
    EXPECT_CONSTANT("vec3", "vec4(1, true, ivec2(3, 4)).wzy.xxz", 4, 4, 1);
    EXPECT_CONSTANT("mat3", "mat3(mat2(1, 2, 3, 4))", 1, 2, 0, 3, 4, 0, 0, 0, 1);
    EXPECT_CONSTANT("vec3", "mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10)", 41, 52, 63);
    EXPECT_CONSTANT("vec2", "vec3(1, 10, 100) * mat2x3(1, 2, 3, 4, 5, 6)", 321, 654);
    EXPECT_CONSTANT("mat2", "inverse(mat2(1, 2, 3, 4))", -2, 1, 1.5f, -0.5f);
    EXPECT_CONSTANT("float", "S[](S(1, vec2(2)), S(3, vec2(4, 5)))[1].v[1]", 5);
    EXPECT_CONSTANT("vec2[2]", "{{1, 2}, vec2(3, 4),}", 1, 2, 3, 4);
    EXPECT_CONSTANT("vec4", "vec4(sin(radians(30.0)), pow(2, 0.25), mod(-1.0, 3), smoothstep(0, 4, 1))", 0.5f,
                    1.189207f, 2, 0.15625f);
    EXPECT_CONSTANT("vec4", "vec4(bitfieldExtract(-8, 2, 3), findMSB(-9), ldexp(3.0, -1), min(1, 2u) - 2u > 0u)", -2, 3,
                    1.5f, 1);
    EXPECT_CONSTANT("vec2", "unpackSnorm2x16(packSnorm2x16(vec2(-3, 1)))", -1, 1);
    EXPECT_CONSTANT("vec2", "vec2(max(0.0 / 0.0, -2.0), min(2.0, 0.0 / 0.0))", -2, 2);
    EXPECT_CONSTANT("float", "float(1.0lf + 1e-12lf - 1.0lf) * 1e9", 1e-3f);
}

TEST(each_version_has_its_own_conversions) {
    REFUSES(VERTEX, "#version 100\nfloat x = 1;", "must be float, not int");
    assert_non_null(strstr(build_text(IR_STAGE_VERTEX, "float x = 1;").log, "warning: implicit conversions"));
    ACCEPTS(VERTEX, "#version 120\nfloat x = 1; void main() {}");
    REFUSES(VERTEX, "#version 330\nuint x = 1;", "must be uint, not int");
    ACCEPTS(VERTEX, "#version 400\nuint x = 1; void main() {}");
    REFUSES(VERTEX, "#version 300 es\nfloat x = 1;", "must be float, not int");
    REFUSES(VERTEX, "#version 330\nvoid f(float a, int b) {} void f(int a, float b) {} void main() { f(1, 1); }",
            "more than one function");
    ACCEPTS(VERTEX, "#version 400\nint f(float a) { return 1; } void f(double a) {} void main() { int i = f(1); }");
}

TEST(declarations_are_checked_against_their_stage) {
    REFUSES(FRAGMENT, "#version 330\nin int i;", "must be `flat`");
    REFUSES(VERTEX, "#version 330\nin vec4 v; void main() { v.x = 1.0; }", "`v` is read-only");
    REFUSES(VERTEX, "void main() { gl_Position.xx = vec2(1.0); }", "repeats a component");
    REFUSES(VERTEX, "float a[]; void f() { a[3] = 1.0; } float a[2];", "already indexed at 3");
    REFUSES(GEOMETRY, "#version 330\nin vec2 v[2]; layout(triangles) in;", "the layout makes it 3");
    REFUSES(VERTEX, "#version 430\nbuffer B { int a[], b[]; }; void main() { a[b[gl_VertexID]] = 1; }",
            "`a` needs a size");
    REFUSES(FRAGMENT, "#version 300 es\nout vec4 color;", "no default precision");
    REFUSES(COMPUTE, "#version 430\nreadonly buffer B { int i; }; void main() { atomicAdd(i, 1); }", "read-only");
    REFUSES(VERTEX, "#version 330\nvoid main() { switch (1) { case 1: case 2 - 1: break; } }",
            "already has this label");
}

TEST(the_forms_that_old_and_new_programs_use_are_accepted) {
    ACCEPTS(GEOMETRY, "#version 330\nlayout(points) in; layout(points, max_vertices = 1) out; in vec2[] v;\n"
                      "void main() { gl_Position = gl_in[0].gl_Position + v[0].xyxy; EmitVertex(); }");
    ACCEPTS(VERTEX, "#extension GL_EXT_gpu_shader4 : enable\nbindable uniform vec4 p[256];\n"
                    "void main() { unsigned int i = 1u; gl_Position = p[gl_InstanceID] + ftransform(); }");
    ACCEPTS(GEOMETRY,
            "#version 120\n#extension GL_EXT_geometry_shader4 : enable\nvarying in vec3 n[gl_VerticesIn];\n"
            "void main() { for (int i = 0; i < gl_VerticesIn; i++) {\n"
            "gl_Position = gl_PositionIn[i] + n[i].x; gl_TexCoord[0] = gl_TexCoordIn[i][0]; EmitVertex(); } }");
    ACCEPTS(FRAGMENT, "float sample, buffer, layout, flat; void main() { gl_FragColor = vec4(sample + flat); }");
    ACCEPTS(TASK, "#version 450\n#extension GL_EXT_mesh_shader : require\nlayout(local_size_x = 1) in;\n"
                  "taskPayloadSharedEXT uint p; void go() { EmitMeshTasksEXT(p, 1, 1); } void main() { go(); p = 2; }");
}

#define ES "#version 320 es\nprecision highp float;\n"

TEST(glsl_es_refuses_what_its_specification_says_it_must) {
    REFUSES(VERTEX, "#version 100\nfloat sin(float x) { return x; }", "not redefined");
    ACCEPTS(VERTEX, "#version 100\nfloat sin(int x) { return sin(1.0); } void main() {}");
    REFUSES(VERTEX, "#version 300 es\nint sampler2DMS;", "does not have `sampler2DMS`");
    REFUSES(VERTEX, ES "precision mediump atomic_uint;", "always `highp`");
    REFUSES(VERTEX,
            ES "layout(binding = 0) uniform atomic_uint a[2]; layout(binding = 0, offset = 4) uniform atomic_uint b;",
            "overlaps the counter `a`");
    REFUSES(VERTEX, ES "uniform B { int i; } blocks[2][2];", "arrays of arrays of blocks");
    REFUSES(VERTEX, ES "struct S { float a[2]; }; out S s;", "outside a block");
    ACCEPTS(VERTEX, ES "struct S { float a[2]; }; out B { S s[2]; }; void main() {}");
    REFUSES(FRAGMENT, ES "layout(early_fragment_tests) in; void main() { gl_FragDepth = 0.0; }", "gl_FragDepth");
    REFUSES(FRAGMENT, ES "in struct S { float x; } s; void main() { interpolateAtCentroid(s.x); }", "member");
    REFUSES(GEOMETRY, "#version 310 es\nvoid main() {}", "geometry shaders");
    ACCEPTS(VERTEX, ES "void main() {\n#pragma debug(on)\n}");
    REFUSES(VERTEX, ES "uniform float u; float x = u;", "constant expression");
    ACCEPTS(VERTEX, "#version 100\n#extension GL_EXT_shader_non_constant_global_initializers : require\n"
                    "uniform float u; float x = u; void main() {}");
}

TEST(a_mesh_shader_may_redeclare_its_blocks) {
#define MESH_HEAD \
    "#version 450\n#extension GL_NV_mesh_shader : require\nlayout(local_size_x = 2) in;\n" \
    "layout(lines, max_vertices = 4, max_primitives = 2) out;\n"
    ACCEPTS(MESH,
            MESH_HEAD "out gl_MeshPerVertexNV { vec4 gl_Position; float gl_ClipDistance[2]; } gl_MeshVerticesNV[];\n"
                      "perprimitiveNV out gl_MeshPerPrimitiveNV { int gl_Layer; } gl_MeshPrimitivesNV[];\n"
                      "taskNV in Task { uint base; } task; perprimitiveNV out vec3 normal[]; void main() {\n"
                      "uint i = task.base; gl_MeshVerticesNV[i].gl_ClipDistance[i] = normal[i].x;\n"
                      "gl_MeshPrimitivesNV[i].gl_Layer = gl_PrimitiveIndicesNV.length(); }");
    REFUSES(MESH, MESH_HEAD "void main() { gl_MeshPrimitivesNV[2].gl_Layer = 0; }", "is outside");
    REFUSES(MESH, MESH_HEAD "perviewNV out vec4 v[][2];", "gl_MaxMeshViewCountNV");
}

static shader_outcome build_pair(const char *first, const char *second) {
    const glsl_source sources[] = {{1, &first, (size_t[]){strlen(first)}}, {1, &second, (size_t[]){strlen(second)}}};
    return build_units(IR_STAGE_VERTEX, sources, 2);
}

TEST(the_units_of_a_stage_share_their_globals_and_functions) {
    const char *user = "struct S { float x; }; float a[]; float f(S s); void main() { a[2] = f(S(1.0)); }";
    EXPECT_VALID(build_pair(user, "struct S { float x; }; float a[]; float f(S s) { return a[7] + s.x; }"));
    EXPECT_REFUSAL(build_pair(user, "float f(float x) { return x; }"), "`f` is called but never defined");
    EXPECT_REFUSAL(build_pair(user, "float a[2];"), "is indexed at 2");
    EXPECT_REFUSAL(build_pair(user, "int a[3];"), "do not agree");
    EXPECT_REFUSAL(build_pair(user, "void main() {}"), "defined more than once");
    EXPECT_REFUSAL(build_pair("void g(); void f() { g(); } void main() {}", "void f(); void g() { f(); }"),
                   "is recursive");
    REFUSES(VERTEX, "void f() {}", "no `main`");
}

TEST(a_damaged_shader_is_refused_or_becomes_valid_code) {
    static const char text[] = "#version 450\n#define F(x) (x * 2)\nstruct S { vec3 v; float a[2]; }; uniform S s[2]; "
                               "uniform sampler2D t[2];\n"
                               "in vec4 c; flat in int n; out vec4 o; const int k[] = {1, 2};\n"
                               "float f(inout S p, int i) { if (i > 1) return p.a[i]; p.v[i]++; return F(p.v.x); }\n"
                               "void main() { S l = s[n]; for (int i = 0; i < n; i++) { switch (k[i]) { case 1: "
                               "continue; default: discard; } }\n"
                               "do o += n > 0 && f(l, n) > 0 ? texture(t[n], c.xy) : c; while (o.x < 1); }";
    ACCEPTS(FRAGMENT, text);
    uint64_t seed = 2;
    for (int round = 0; round < 4000; round++) {
        char damaged[sizeof text];
        memcpy(damaged, text, sizeof text);
        size_t length = 1 + test_random(&seed) % 4, from = test_random(&seed) % (sizeof text - length);
        memcpy(damaged + test_random(&seed) % (sizeof text - length), text + from, length);
        shader_outcome outcome = build_text(IR_STAGE_FRAGMENT, damaged);
        if (outcome.built ? !outcome.valid : !strstr(outcome.log, "error"))
            fail_msg("%s\n%s", damaged, outcome.log);
    }
}
