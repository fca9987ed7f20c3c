#include "support/render.h"

#include <string.h>

#define PREAMBLE "#version 330\n#extension GL_ARB_shading_language_include : require\n"

static void name_string(const char *path, const char *text) {
    glNamedStringARB(GL_SHADER_INCLUDE_ARB, -1, path, -1, text);
}

static GLuint compile(const char *source, const char *search_path) {
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShaderIncludeARB(shader, 1, &search_path, NULL);
    return shader;
}

static void expect_log(const char *source, const char *expected) {
    char log[512] = "";
    glGetShaderInfoLog(compile(source, "/"), sizeof log, NULL, log);
    if (!strstr(log, expected))
        fail_msg("the log is: %s", log);
}

TEST(includes_are_found_beside_their_includer_and_then_on_the_search_path) {
    render_begin(RENDER_CORE, 4, 4);
    name_string("/lib/color/all",
                "#ifndef ALL\n#define ALL\n#include \"red\"\n#include <green>\r\n#include \"../color/all\"\n#endif");
    name_string("/lib/color/red", "\xef\xbb\xbf"
                                  "const float red = 0.25; // no final newline");
    name_string("/lib/red", "#error hidden");
    name_string("/lib/color/green", "#error hidden");
    name_string("/lib/green", "#error replaced");
    name_string("/lib/./x/../green", "#define GREEN 0.5");
    GLuint program = glCreateProgram();
    glAttachShader(program, render_shader(GL_VERTEX_SHADER, render_quad_vertex_shader));
    glAttachShader(program, compile(PREAMBLE "#include \"color/all\"\nout vec4 color;\n"
                                             "void main() { color = vec4(red, GREEN, __LINE__ == 5, 1); }",
                                    "/lib"));
    glBindAttribLocation(program, 0, "position");
    render_link(program);
    glUseProgram(program);
    render_quad();
    EXPECT_PIXEL(1, 1, 0.25f, 0.5f, 1, 1);
    EXPECT_NO_ERROR();
}

TEST(an_error_in_an_included_string_gives_its_path_and_line) {
    render_begin(RENDER_CORE, 1, 1);
    name_string("/bad", "\n#error here");
    name_string("/renumbered", "#line 70\n");
    name_string("/endless", "#include \"/endless\"");
    name_string("/open", "#if 1");
    expect_log(PREAMBLE "#include <bad>", "/bad:2(2): error");
    expect_log(PREAMBLE "#include <renumbered>\n#line 20 \"my/file\"\n\n#error", "my/file:21(2): error");
    expect_log(PREAMBLE "#include <endless>", "nested more than");
    expect_log(PREAMBLE "#include <open>\n#endif", "`#endif` is missing");
    expect_log(PREAMBLE "#include <missing>", "0:3(2): error: there is no named string");
    expect_log(PREAMBLE "#include \"", "expected a path");
    expect_log("#version 330\n#include <bad>", "`#include`");
}

TEST(a_named_string_needs_an_absolute_path_with_no_empty_part) {
    render_begin(RENDER_CORE, 1, 1);
    const char *const bad[] = {"", "a", "/a/", "/a//b", "/a\"", NULL};
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        name_string(bad[i], "");
        EXPECT_ERROR(GL_INVALID_VALUE);
    }
    name_string("/../a", "text");
    assert_true(glIsNamedStringARB(2, "/ab"));
    glDeleteNamedStringARB(-1, "/a");
    glDeleteNamedStringARB(-1, "/a");
    EXPECT_ERROR(GL_INVALID_OPERATION);
}
