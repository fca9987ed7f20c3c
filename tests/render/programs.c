#include "support/render.h"

#include <stdio.h>
#include <string.h>

static const char green[] = GLSL(330, out vec4 color; void main() { color = vec4(0, 1, 0, 1); });

static GLuint attach_pair(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    glAttachShader(program, render_shader(GL_VERTEX_SHADER, vertex));
    glAttachShader(program, render_shader(GL_FRAGMENT_SHADER, fragment));
    return program;
}

static void expect_link_error(GLuint program, const char *mention) {
    glLinkProgram(program);
    render_expect_refused(program, mention);
}

static GLint uniform_value(GLuint program, const char *name, GLenum property) {
    GLuint index;
    GLint value = -2;
    glGetUniformIndices(program, 1, &name, &index);
    glGetActiveUniformsiv(program, 1, &index, property, &value);
    return value;
}

TEST(link_errors_name_the_variable) {
    render_begin(RENDER_CORE, 4, 4);
    const char *vertex = GLSL(330, uniform float scale; out vec3 tint; void main() {
        tint = vec3(scale);
        gl_Position = vec4(0);
    });
    expect_link_error(attach_pair(vertex, GLSL(330, in vec4 tint; out vec4 c; void main() { c = tint; })), "tint");
    expect_link_error(attach_pair(vertex, GLSL(330, in vec4 shade; out vec4 c; void main() { c = shade; })), "shade");
    expect_link_error(attach_pair(vertex, GLSL(330, uniform vec4 scale; out vec4 c; void main() { c = scale; })),
                                  "scale");
    GLuint captures = attach_pair(vertex, green);
    glTransformFeedbackVaryings(captures, 1, (const char *[]){"missing"}, GL_INTERLEAVED_ATTRIBS);
    expect_link_error(captures, "missing");
}

TEST(a_failed_link_leaves_the_program_in_use_running) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint program = RENDER_PROGRAM(.vertex = render_quad_vertex_shader, .fragment = green);
    glAttachShader(program, render_shader(GL_FRAGMENT_SHADER, green));
    expect_link_error(program, "main");
    render_quad();
    EXPECT_RECT(0, 0, 4, 4, 0, 1, 0, 1);
    EXPECT_NO_ERROR();
}

TEST(a_deleted_program_lasts_until_it_is_no_longer_used) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint program = attach_pair(render_quad_vertex_shader, green), shader;
    render_link(program);
    glGetAttachedShaders(program, 1, NULL, &shader);
    glUseProgram(program);
    glDeleteShader(shader);
    glDeleteProgram(program);
    assert_true(glIsShader(shader) && render_program_value(program, GL_DELETE_STATUS));
    glUseProgram(0);
    assert_false(glIsProgram(program) || glIsShader(shader));
    EXPECT_NO_ERROR();
}

TEST(uniforms_reach_the_stages_that_share_them_and_those_that_do_not) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint program = RENDER_PROGRAM(
        .vertex = GLSL(330, in vec4 position; uniform float early, both; out vec2 passed; void main() {
            passed = vec2(early, both);
            gl_Position = position;
        }),
        .fragment = GLSL(330, struct pair { float a; bool on; }; uniform pair late[3]; uniform float both; uniform int pick = 2;
                         in vec2 passed; out vec4 color;
                         void main() { color = vec4(passed, late[pick].a, late[1].on ? both : 0.0); }));
    glUniform1f(glGetUniformLocation(program, "early"), 0.25f);
    glUniform1f(glGetUniformLocation(program, "both"), 0.5f);
    glUniform1f(glGetUniformLocation(program, "late[2].a"), 0.75f);
    glUniform1f(glGetUniformLocation(program, "late[1].on"), 7);
    render_quad();
    EXPECT_RECT(0, 0, 4, 4, 0.25f, 0.5f, 0.75f, 0.5f);
    glUniform1i(glGetUniformLocation(program, "early"), 1);
    EXPECT_ERROR(GL_INVALID_OPERATION);
}

TEST(setting_past_the_end_of_an_array_leaves_its_neighbours_alone) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint program = RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                                    .fragment = GLSL(330, uniform float a[2], b; out vec4 color;
                                                     void main() { color = vec4(a[0], a[1], b, 1); }));
    glUniform1fv(glGetUniformLocation(program, "a[1]"), 3, (const float[]){1, 1, 1});
    render_quad();
    EXPECT_PIXEL(0, 0, 0, 1, 0, 1);
    const char *const no_such_names[] = {"a[2]", "a[01]", "a[]", "a[ 1]", "a[-1]", "b[0]", "a[0][0]", "a[99999999999]"};
    for (size_t i = 0; i < sizeof no_such_names / sizeof *no_such_names; i++)
        assert_int_equal(glGetUniformLocation(program, no_such_names[i]), -1);
    EXPECT_NO_ERROR();
}

TEST(a_block_reports_its_std140_layout_and_is_read_by_it) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint program = RENDER_PROGRAM(
        .vertex = render_quad_vertex_shader,
        .fragment = GLSL(330, layout(std140) uniform Block { float a; vec3 b; float c; layout(row_major) mat2x3 m; float d[2]; };
                         out vec4 color; void main() { color = vec4(b.y, c, m[1][2], d[1]); }));
    assert_int_equal(uniform_value(program, "b", GL_UNIFORM_OFFSET), 16);
    assert_int_equal(uniform_value(program, "c", GL_UNIFORM_OFFSET), 28);
    assert_int_equal(uniform_value(program, "m", GL_UNIFORM_IS_ROW_MAJOR), 1);
    assert_int_equal(uniform_value(program, "d", GL_UNIFORM_OFFSET), 80);
    assert_int_equal(uniform_value(program, "d[0]", GL_UNIFORM_ARRAY_STRIDE), 16);
    const float values[28] = {[5] = 0.2f, [7] = 0.4f, [17] = 0.6f, [24] = 0.8f};
    glBindBufferBase(GL_UNIFORM_BUFFER, 5, render_buffer(GL_UNIFORM_BUFFER, sizeof values, values));
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Block"), 5);
    render_quad();
    EXPECT_PIXEL(0, 0, 0.2f, 0.4f, 0.6f, 0.8f);
}

TEST(attributes_without_locations_fill_the_gaps_that_the_others_leave) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint program =
        attach_pair(GLSL(330, layout(location = 2) in vec4 fixed_one; in vec4 bound; in mat4 wide; in vec4 narrow;
                                      void main() { gl_Position = wide * (fixed_one + bound + narrow); }), green);
    glBindAttribLocation(program, 5, "bound");
    glBindAttribLocation(program, 9, "fixed_one");
    render_link(program);
    assert_int_equal(glGetAttribLocation(program, "fixed_one"), 2);
    assert_int_equal(glGetAttribLocation(program, "bound"), 5);
    assert_int_equal(glGetAttribLocation(program, "wide"), 6);
    assert_int_equal(glGetAttribLocation(program, "narrow"), 0);
}

TEST(samplers_of_two_types_on_one_unit_stop_a_draw) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint program =
        RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                       .fragment = GLSL(330, uniform sampler2D a; uniform samplerCube b; out vec4 color;
                                                     void main() { color = texture(a, vec2(0)) + texture(b, vec3(1)); }));
    render_quad();
    EXPECT_ERROR(GL_INVALID_OPERATION);
    glUniform1i(glGetUniformLocation(program, "b"), 1);
    render_quad();
    EXPECT_NO_ERROR();
}

/* Each varying holds its own number in every component, and the fragment shader reads a random choice of them. */
TEST(random_sets_of_varyings_arrive_intact) {
    static const char *const types[] = {"float", "vec2", "vec3", "vec4", "ivec3", "uvec2"};
    render_begin(RENDER_CORE, 4, 4);
    uint64_t seed = 1;
    for (int round = 0; round < 20; round++) {
        char outputs[1024], stores[1024], inputs[1024], checks[1024], vertex[2300], fragment[2300];
        char *out = outputs, *store = stores, *in = inputs, *check = checks;
        *in = *check = '\0';
        for (uint32_t i = 0, count = 1 + test_random(&seed) % 30; i < count; i++) {
            const char *type = types[test_random(&seed) % 6];
            out += sprintf(out, "flat out %s v%u;", type, i);
            store += sprintf(store, "v%u = %s(%u);", i, type, i + 1);
            if (test_random(&seed) % 3 == 0)
                continue;
            in += sprintf(in, "flat in %s v%u;", type, i);
            check += sprintf(check, "&& v%u == %s(%u)", i, type, i + 1);
        }
        sprintf(vertex, "#version 330\nin vec4 position; %s void main() { gl_Position = position; %s }", outputs,
                stores);
        sprintf(fragment, "#version 330\nout vec4 color; %s void main() { color = vec4(true %s); }", inputs, checks);
        RENDER_PROGRAM(.vertex = vertex, .fragment = fragment);
        glClear(GL_COLOR_BUFFER_BIT);
        render_quad();
        EXPECT_PIXEL(1, 1, 1, 1, 1, 1);
    }
}

TEST(separate_programs_meet_by_location_and_by_name) {
    render_begin(RENDER_CORE, 4, 4);
    const char *vertex = "#version 330\n#extension GL_ARB_separate_shader_objects : require\n"
                         "layout(location = 0) in vec4 position; out float b, a; layout(location = 0) out vec2 first;"
                         "void main() { gl_Position = position; a = 0.25; b = 0.5; first = vec2(0.75, 1); }";
    const char *fragment = "#version 330\n#extension GL_ARB_separate_shader_objects : require\n"
                           "in float a, b; layout(location = 0) in vec2 renamed; out vec4 color;"
                           "void main() { color = vec4(a, b, renamed); }";
    GLuint pipeline;
    glGenProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &vertex));
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &fragment));
    render_quad();
    EXPECT_PIXEL(1, 1, 0.25f, 0.5f, 0.75f, 1);
    EXPECT_NO_ERROR();
}

#define EXTENSION(type, name) ((type)eglGetProcAddress(name))

TEST(varyings_chosen_after_linking_are_captured_from_a_bindable_uniform) {
    render_begin(RENDER_COMPATIBILITY, 4, 4);
    GLuint program = glCreateProgram();
    glAttachShader(program,
                   render_shader(GL_VERTEX_SHADER,
                                 "#extension GL_EXT_gpu_shader4 : enable\n#extension GL_EXT_bindable_uniform : enable\n"
                                 "bindable uniform vec4 source[2]; varying vec2 low; varying float high;"
                                 "void main() { vec4 v = source[gl_VertexID]; low = v.xy; high = v.w;"
                                 "gl_Position = v; }"));
    glAttachShader(program, render_shader(GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1); }"));
    EXTENSION(PFNGLACTIVEVARYINGNVPROC, "glActiveVaryingNV")(program, "low");
    EXTENSION(PFNGLACTIVEVARYINGNVPROC, "glActiveVaryingNV")(program, "high");
    render_link(program);
    glUseProgram(program);
    PFNGLGETVARYINGLOCATIONNVPROC locate = EXTENSION(PFNGLGETVARYINGLOCATIONNVPROC, "glGetVaryingLocationNV");
    const GLint chosen[] = {locate(program, "high"), locate(program, "low")};
    EXTENSION(PFNGLTRANSFORMFEEDBACKVARYINGSNVPROC, "glTransformFeedbackVaryingsNV")
    (program, 2, chosen, GL_INTERLEAVED_ATTRIBS);

    GLuint source = render_buffer(GL_ARRAY_BUFFER, 32, (const float[]){1, 2, 3, 4, 5, 6, 7, 8});
    EXTENSION(PFNGLUNIFORMBUFFEREXTPROC, "glUniformBufferEXT")
    (program, glGetUniformLocation(program, "source"), source);
    glUniform4f(glGetUniformLocation(program, "source[1]"), 50, 60, 70, 80);
    float captured[6];
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                     render_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof captured, NULL));
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 2);
    glEndTransformFeedback();
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof captured, captured);
    assert_memory_equal(captured, ((const float[]){4, 1, 2, 80, 50, 60}), sizeof captured);
    EXPECT_NO_ERROR();
}

TEST(fixed_function_outputs_can_be_captured) {
    render_begin(RENDER_COMPATIBILITY, 4, 4);
    const GLint records[] = {GL_TEXTURE_COORD_NV, 2, 3, GL_POSITION, 1, 0};
    EXTENSION(PFNGLTRANSFORMFEEDBACKATTRIBSNVPROC, "glTransformFeedbackAttribsNV")(2, records, GL_INTERLEAVED_ATTRIBS);
    float captured[3];
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0,
                     render_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof captured, NULL));
    glTranslatef(10, 0, 0);
    glBeginTransformFeedback(GL_POINTS);
    glBegin(GL_POINTS);
    glMultiTexCoord2f(GL_TEXTURE3, 5, 6);
    glVertex2f(1, 0);
    glEnd();
    glEndTransformFeedback();
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof captured, captured);
    assert_memory_equal(captured, ((const float[]){5, 6, 11}), sizeof captured);
    EXPECT_NO_ERROR();
}

TEST(a_subroutine_choice_lasts_until_a_program_is_bound) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint program =
        RENDER_PROGRAM(.vertex = render_quad_vertex_shader,
                       .fragment = GLSL(430, subroutine float shade(); layout(index = 0) subroutine(shade) float dark() { return 0.25; }
                         layout(index = 1) subroutine(shade) float light() { return 0.75; }
                         subroutine uniform shade chosen; out vec4 color; void main() { color = vec4(chosen()); }));
    glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1,
                            &(GLuint){glGetSubroutineIndex(program, GL_FRAGMENT_SHADER, "light")});
    render_quad();
    EXPECT_PIXEL(0, 0, 0.75f, 0.75f, 0.75f, 0.75f);
    glUseProgram(program);
    render_quad();
    EXPECT_PIXEL(0, 0, 0.25f, 0.25f, 0.25f, 0.25f);
}

TEST(an_attribute_of_four_doubles_takes_one_location) {
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(.vertex = GLSL(410, in vec4 position; layout(location = 1) in dvec4 wide; layout(location = 2) in dvec3 next;
                                  out vec4 shade; void main() { gl_Position = position; shade = vec4(wide.xw, next.yz); }),
                   .fragment = GLSL(410, in vec4 shade; out vec4 color; void main() { color = shade; }));
    render_buffer(GL_ARRAY_BUFFER, 32, (const double[]){0.2, 0, 0, 0.4});
    glVertexAttribLPointer(1, 4, GL_DOUBLE, 0, NULL);
    glVertexAttribDivisor(1, 1);
    glEnableVertexAttribArray(1);
    glVertexAttribL3d(2, 0, 0.6, 0.8);
    render_quad();
    EXPECT_PIXEL(1, 1, 0.2f, 0.4f, 0.6f, 0.8f);
}

TEST(a_uniform_too_large_to_list_is_refused_quickly) {
    render_begin(RENDER_CORE, 4, 4);
    char source[2048], *end = source + sprintf(source, "#version 330\nstruct s0 { float a; };");
    for (int depth = 1; depth <= 40; depth++)
        end += sprintf(end, "struct s%d { s%d a, b; };", depth, depth - 1);
    end += sprintf(end, "uniform s40 u; out vec4 color; void main() { color = vec4(u");
    for (int depth = 0; depth <= 40; depth++)
        end += sprintf(end, ".a");
    sprintf(end, "); }");
    GLuint program = glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, (const char *[]){source});
    assert_int_equal(render_program_value(program, GL_LINK_STATUS), GL_FALSE);
    assert_true(render_program_value(program, GL_INFO_LOG_LENGTH) > 0);
}

TEST(smooth_on_one_side_only_links_with_a_warning) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint program = RENDER_PROGRAM(render_quad_vertex_shader,
                                    .fragment = "#version 330\nsmooth in vec2 uv; out vec2 o; void main() { o = uv; }");
    char log[256];
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    assert_non_null(strstr(log, "warning: `uv` is declared `smooth` in only one"));
}

TEST(an_es_program_is_held_to_the_stricter_rules_of_es) {
    render_begin(RENDER_ES, 4, 4);
    expect_link_error(attach_pair("#version 300 es\nuniform struct S { highp float x; } s; void main() {}",
                                  "#version 300 es\nuniform struct S { lowp float x; } s; void main() {}"),
                      "different precisions");
    expect_link_error(attach_pair("#version 300 es\nuniform B { int i; } named; void main() {}",
                                  "#version 300 es\nuniform B { int i; }; void main() {}"),
                      "instance name");
    const char *invariant = "invariant gl_FragCoord; void main() {}";
    expect_link_error(attach_pair("void main() { gl_Position = vec4(0); }", invariant), "gl_Position is not");
    render_link(attach_pair("invariant gl_Position; void main() { gl_Position = vec4(0); }", invariant));
}

static bool es_interfaces_match(const char *outputs, const char *inputs) {
    GLuint pipeline;
    glGenProgramPipelines(1, &pipeline);
    for (int is_fragment = 0; is_fragment < 2; is_fragment++) {
        char source[256];
        snprintf(source, sizeof source, "#version 320 es\nprecision highp float; %s void main() {}",
                 is_fragment ? inputs : outputs);
        GLenum type = is_fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER;
        glUseProgramStages(pipeline, is_fragment ? GL_FRAGMENT_SHADER_BIT : GL_VERTEX_SHADER_BIT,
                           glCreateShaderProgramv(type, 1, (const char *[]){source}));
    }
    GLint valid;
    glValidateProgramPipeline(pipeline);
    glGetProgramPipelineiv(pipeline, GL_VALIDATE_STATUS, &valid);
    EXPECT_NO_ERROR();
    return valid;
}

TEST(the_programs_of_an_es_pipeline_must_match_exactly) {
    render_begin(RENDER_ES, 4, 4);
    assert_true(es_interfaces_match("out vec2 a; out float b;", "centroid in float b; in vec2 a;"));
    assert_true(es_interfaces_match("layout(location = 2) out vec2 a;", "layout(location = 2) in vec2 other;"));
    assert_true(es_interfaces_match("out struct S { float x; } s;", "in struct T { float x; } s;"));
    assert_true(es_interfaces_match("out B { float x; } one;", "in B { float x; } another;"));
    assert_false(es_interfaces_match("out vec2 a; out float b;", "in vec2 a;"));
    assert_false(es_interfaces_match("out vec2 a;", "in vec3 a;"));
    assert_false(es_interfaces_match("out vec2 a;", "in mediump vec2 a;"));
    assert_false(es_interfaces_match("out vec2 a;", "flat in vec2 a;"));
    assert_false(es_interfaces_match("layout(location = 0) out vec2 a;", "in vec2 a;"));
    assert_false(es_interfaces_match("out B { float x, y; };", "in B { float y, x; };"));
}

static GLint resource_value(GLuint program, GLenum interface, const char *name, GLenum property) {
    GLint value = -2;
    GLuint index = glGetProgramResourceIndex(program, interface, name);
    glGetProgramResourceiv(program, interface, index, 1, &property, 1, NULL, &value);
    return value;
}

TEST(built_in_and_arrayed_variables_are_listed_under_their_names) {
    render_begin(RENDER_ES, 4, 4);
    const char *source = "#version 320 es\nlayout(vertices = 3) out; in vec2 uv[]; out vec2 o[];\n"
                         "patch out Block { vec3 member; } blocks[2];\n"
                         "void main() { o[gl_InvocationID] = uv[0]; blocks[1].member = vec3(gl_PatchVerticesIn);\n"
                         "gl_TessLevelInner[0] = 1.0; gl_BoundingBox[1] = gl_in[0].gl_Position; }";
    GLuint program = glCreateShaderProgramv(GL_TESS_CONTROL_SHADER, 1, &source);
    assert_int_equal(resource_value(program, GL_PROGRAM_INPUT, "gl_PatchVerticesIn", GL_TYPE), GL_INT);
    assert_int_equal(resource_value(program, GL_PROGRAM_INPUT, "gl_PerVertex.gl_Position", GL_TYPE), GL_FLOAT_VEC4);
    assert_int_equal(resource_value(program, GL_PROGRAM_OUTPUT, "o[0]", GL_ARRAY_SIZE), 3);
    assert_int_equal(resource_value(program, GL_PROGRAM_OUTPUT, "Block.member", GL_IS_PER_PATCH), GL_TRUE);
    assert_int_equal(resource_value(program, GL_PROGRAM_OUTPUT, "gl_TessLevelInner[0]", GL_ARRAY_SIZE), 2);
    assert_int_equal(resource_value(program, GL_PROGRAM_OUTPUT, "gl_BoundingBox[0]", GL_IS_PER_PATCH), GL_TRUE);
}

TEST(a_control_shader_may_fill_both_of_its_output_limits) {
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(
        "#version 400\nvoid main() {}",
        "#version 400\nlayout(vertices = 1) out; out V { vec4 v[32]; } each[]; patch out vec4 p[32];\n"
        "void main() { for (int i = 0; i < 32; i++) { each[gl_InvocationID].v[i] = vec4(i); p[i] = vec4(100 * i); }\n"
        "gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](1, 1); }",
        "#version 400\nlayout(quads) in; in V { vec4 v[32]; } each[]; patch in vec4 p[32]; flat out vec4 sum;\n"
        "void main() { sum = vec4(0); for (int i = 0; i < 32; i++) sum += each[0].v[i] + p[i];\n"
        "gl_Position = vec4(2 * gl_TessCoord.xy - 1, 0, 1); }",
        .fragment =
            "#version 400\nflat in vec4 sum; out vec4 color; void main() { color = vec4(sum == vec4(101 * 496)); }");
    glPatchParameteri(GL_PATCH_VERTICES, 1);
    glDrawArrays(GL_PATCHES, 0, 1);
    EXPECT_RECT(0, 0, 4, 4, 1, 1, 1, 1);
}

TEST(an_advanced_equation_needs_the_shaders_consent) {
    render_begin(RENDER_CORE, 4, 4);
    RENDER_PROGRAM(render_quad_vertex_shader,
                   .fragment = "#version 330\n#extension GL_KHR_blend_equation_advanced : require\n"
                               "layout(blend_support_screen) out; layout(blend_support_hsl_luminosity) out;\n"
                               "out vec4 color; void main() { color = vec4(1); }");
    glEnable(GL_BLEND);
    const GLenum equations[] = {GL_SCREEN_KHR, GL_MULTIPLY_KHR, GL_HSL_LUMINOSITY_KHR, GL_HSL_COLOR_KHR};
    for (int i = 0; i < 4; i++) {
        glBlendEquation(equations[i]);
        render_quad();
        EXPECT_ERROR(i % 2 ? GL_INVALID_OPERATION : GL_NO_ERROR);
    }
}
