/* Program binaries. */
#include "support/render.h"

#include <string.h>

typedef struct {
    GLenum format;
    GLsizei size;
    uint8_t bytes[2048];
} binary;

static binary save(GLuint program) {
    binary saved;
    glGetProgramBinary(program, sizeof saved.bytes, &saved.size, &saved.format, saved.bytes);
    assert_int_equal(saved.size, render_program_value(program, GL_PROGRAM_BINARY_LENGTH));
    EXPECT_NO_ERROR();
    return saved;
}

static GLuint load(const binary *saved) {
    GLuint program = glCreateProgram();
    glProgramBinary(program, saved->format, saved->bytes, saved->size);
    EXPECT_NO_ERROR();
    return program;
}

static binary save_example(void) {
    render_begin(RENDER_CORE, 4, 4);
    glNamedStringARB(GL_SHADER_INCLUDE_ARB, -1, "/lib/green", -1, "const float green = 0.5;");
    const char *source = "#version 330\n#extension GL_ARB_shading_language_include : require\n#include <green>\n"
                         "uniform float red = 0.25; out vec4 color; void main() { color = vec4(red, green, 0, 1); }";
    GLuint program = glCreateProgram(), fragment = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(fragment, 1, &source, NULL);
    glCompileShaderIncludeARB(fragment, 2, (const char *[]){"/empty", "/lib"}, NULL);
    glAttachShader(program, fragment);
    glAttachShader(program, render_shader(GL_VERTEX_SHADER, "#version 330\nin vec4 position, extra; out vec2 uv;\n"
                                                            "void main() { gl_Position = position; uv = extra.xy; }"));
    glBindAttribLocation(program, 0, "position");
    glBindAttribLocation(program, 7, "extra");
    glTransformFeedbackVaryings(program, 1, (const char *[]){"uv"}, GL_SEPARATE_ATTRIBS);
    glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);

    /* None of these is part of what is linked. */
    glShaderSource(fragment, 1, (const char *[]){"not compiled"}, NULL);
    render_link(program);
    glBindAttribLocation(program, 9, "extra");
    glProgramUniform1f(program, glGetUniformLocation(program, "red"), 1);
    return save(program);
}

static void expect_example(GLuint program) {
    assert_int_equal(glGetAttribLocation(program, "extra"), 7);
    assert_int_equal(render_program_value(program, GL_PROGRAM_SEPARABLE), GL_TRUE);
    assert_int_equal(render_program_value(program, GL_TRANSFORM_FEEDBACK_VARYINGS), 1);
    assert_int_equal(render_program_value(program, GL_TRANSFORM_FEEDBACK_BUFFER_MODE), GL_SEPARATE_ATTRIBS);
    assert_int_equal(render_program_value(program, GL_ATTACHED_SHADERS), 0);
    glUseProgram(program);
    render_quad();
    EXPECT_RECT(0, 0, 4, 4, 0.25f, 0.5f, 0, 1);
}

TEST(a_binary_restores_the_program_as_it_was_linked_in_another_context) {
    binary saved = save_example();
    render_begin(RENDER_CORE, 4, 4);
    GLuint program = load(&saved);
    expect_example(program);

    binary again = save(program);
    assert_int_equal(again.size, saved.size);
    assert_memory_equal(again.bytes, saved.bytes, saved.size);
}

/* These bytes stand for the files that users have stored, and must never be made again. */
TEST(a_binary_in_version_1_of_the_format_loads) {
    static const binary stored = {
        0x534D, 648,
        "Smalti program\0\0\1\0\0\0\0\0\0\0`\2\0\0\0\0\0\0\346\376\224\2064n\373\21\0\0\0\0X\202\0\0\1\0\0\0\0\0\0\0"
        "\0\0\0\0\0\177\214\0\0\215\214\0\0\0\0\0\0\0\0\0\0\0\332\215\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\333\215\0\0\4\0\0"
        "\0\0\0\0\0\0\0\0\0\0\334\215\0\0\5\0\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0\10\0\0\0position\0\1\0\0\0\7\0\0"
        "\0\0\0\0\0\5\0\0\0extra\0\3\0\0\0\0\0\0\0\0\0\0\0\2\0\0\0uv\0\5\0\0\0000\213\0\0\0\0\0\0\0\0\0\0\0\6\0\0\0\0"
        "\0\0\0\0\0\0\0\254\0\0\0#version 330\n#extension GL_ARB_shading_language_include : require\n#include <green>"
        "\nuniform float red = 0.25; out vec4 color; void main() { color = vec4(red, green, 0, 1); }\0\7\0\0\0\0\0\0"
        "\0\0\0\0\0\6\0\0\0/empty\0\7\0\0\0\0\0\0\0\0\0\0\0\4\0\0\0/lib\0\10\0\0\0\0\0\0\0\0\0\0\0\n\0\0\0/lib/green"
        "\0\11\0\0\0\0\0\0\0\0\0\0\0\30\0\0\0const float green = 0.5;\0\5\0\0\0001\213\0\0\0\0\0\0\0\0\0\0\0\6\0\0\0"
        "\0\0\0\0\0\0\0\0i\0\0\0#version 330\nin vec4 position, extra; out vec2 uv;\nvoid main() { gl_Position = posi"
        "tion; uv = extra.xy; }\0"};
    render_begin(RENDER_CORE, 4, 4);
    expect_example(load(&stored));
}

TEST(a_binary_with_any_byte_changed_or_missing_is_refused) {
    const binary saved = save_example();
    for (GLsizei at = 0; at < saved.size; at++) {
        binary changed = saved, shorter = saved;
        changed.bytes[at] ^= 1 << at % 8;
        shorter.size = at;
        const char *cause = at < 16   ? "not made by this driver"
                            : at < 20 ? "another version"
                            : at < 24 ? "ES"
                                      : "damaged";
        render_expect_refused(load(&changed), cause);
        render_expect_refused(load(&shorter), at <= 40 ? "too short" : "damaged");
    }
}

TEST(a_binary_of_another_api_or_format_is_refused_and_the_old_link_is_lost) {
    binary saved = save_example();
    GLuint program = load(&saved);
    glProgramBinary(program, saved.format + 1, saved.bytes, saved.size);
    EXPECT_ERROR(GL_INVALID_ENUM);
    render_expect_refused(program, "format");
    assert_int_equal(render_program_value(program, GL_PROGRAM_BINARY_LENGTH), 0);
    render_begin(RENDER_ES, 4, 4);
    render_expect_refused(load(&saved), "OpenGL ES");
}

TEST(a_binary_is_not_written_into_a_buffer_that_is_too_small) {
    binary saved = save_example(), untouched = {0};
    glGetProgramBinary(load(&saved), saved.size - 1, NULL, &untouched.format, untouched.bytes);
    EXPECT_ERROR(GL_INVALID_OPERATION);
    assert_int_equal(untouched.bytes[0], 0);
}
