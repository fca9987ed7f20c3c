/* Shaders as people save them, and as programs read them in, draw what the clean one does. */
#include "support/render.h"

#include <string.h>

static void expect_green(GLsizei count, const char *const *strings, const GLint *lengths) {
    render_begin(RENDER_CORE, 4, 4);
    GLuint program = glCreateProgram(), shader = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(shader, count, strings, lengths);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glAttachShader(program, render_shader(GL_VERTEX_SHADER, render_quad_vertex_shader));
    render_link(program);
    glUseProgram(program);
    render_quad();
    EXPECT_RECT(0, 0, 4, 4, 0, 1, 0, 1);
}

#define EXPECT_GREEN(text) expect_green(1, (const char *[]){text}, (const GLint[]){sizeof(text) - 1})
/* It must be on line 3. */
#define BODY "out vec4 color; void main() { color = vec4(0, __LINE__ == 3, 0, 1); }"

TEST(a_byte_order_mark_is_no_part_of_a_shader) {
    EXPECT_GREEN("\xef\xbb\xbf#version 330\n\n" BODY "\n");
    EXPECT_GREEN("#version 330\n\xef\xbb\xbf// the second of two files\n" BODY "\n");
}

TEST(lines_end_with_crlf_or_a_lone_cr) {
    EXPECT_GREEN("#version 330\r\n// note\r\n" BODY "\r\n");
    EXPECT_GREEN("#version 330\r// note\r" BODY "\r");
}

TEST(a_comment_holds_any_bytes) {
    EXPECT_GREEN("#version 330 // \xe9t\xe9 \xe4\xb8\xad\n/* \xff\xfe \0 \x1a \"'$@`\\ */\n" BODY "\n");
}

TEST(the_last_line_needs_no_end) {
    EXPECT_GREEN("#version 330\n\n" BODY);
    EXPECT_GREEN("#version 330\n#if 1\n" BODY "\n#endif");
    EXPECT_GREEN("#version 330\n\n" BODY " // note");
}

TEST(a_nul_within_the_length_is_padding_or_a_joint_or_the_end) {
    EXPECT_GREEN("#version 330\n\n" BODY "\0\0\0");
    EXPECT_GREEN("#version 330\n\0\n" BODY "\0");
    EXPECT_GREEN("#version 330\n\n" BODY "\0left in the buffer; }");
    expect_green(2, (const char *[]){"#version 330\n#line 3\n\0\xcd\xcd", BODY}, (const GLint[]){24, -1});
}

TEST(a_line_may_be_split_over_several_strings) {
    expect_green(5, (const char *[]){"#ver", "sion 3", "", "30\r", "\n#line 3\n" BODY}, NULL);
}

TEST(an_extension_may_be_enabled_late) {
    EXPECT_GREEN("#version 330\nuniform float unused;\n" BODY
                 "\n#extension GL_ARB_gpu_shader5 : enable\nprecise float x;");
}
