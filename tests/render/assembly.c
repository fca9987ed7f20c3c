#include "support/render.h"

#include <stdio.h>
#include <string.h>

static const char vertex_program[] = "!!ARBvp1.0\n"
                                     "OPTION ARB_position_invariant; # the position is the fixed-function one\n"
                                     "PARAM colors[] = { {0, 0, 1}, program.env[1..2], state.fog.color };\n"
                                     "PARAM rows[4] = { state.matrix.program[1].inverse };\n"
                                     "ATTRIB pick = vertex.attrib[6]; ADDRESS a; TEMP t;\n"
                                     "ARL a.x, pick.x;\n"
                                     "SWZ t, colors[a.x + 1], z, y, -x, 1;\n"
                                     "DP4 t.z, rows[2], -t;\n"
                                     "MOV result.color, t; MOV result.texcoord[1].xy, 0.5;\n"
                                     "END";
static const char fragment_program[] = "!!ARBfp1.0\n"
                                       "TEMP t; ALIAS u = t; OUTPUT o = result.color;\n"
                                       "TXP t, fragment.texcoord[1], texture[2], 2D;\n"
                                       "KIL program.local[3];\n"
                                       "MAD_SAT o, fragment.color.primary, 1e0, u.rgbr;\n"
                                       "END";

static void load(GLenum target, const char *source) {
    glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)strlen(source), source);
    glEnable(target);
}

TEST(assembly_programs_read_parameters_matrices_and_attributes) {
    render_begin(RENDER_COMPATIBILITY, 4, 4);
    load(GL_VERTEX_PROGRAM_ARB, vertex_program);
    load(GL_FRAGMENT_PROGRAM_ARB, fragment_program);
    glProgramEnvParameter4fARB(GL_VERTEX_PROGRAM_ARB, 2, 0.8f, 0.6f, 0.2f, 0);
    glMatrixMode(GL_MATRIX1_ARB);
    glScalef(1, 1, 2);
    glVertexAttrib1f(6, 1.5f);
    glRectf(-1, -1, 1, 1);
    EXPECT_RECT(0, 0, 4, 4, 0.2f, 0.6f, 0.4f, 1);
    glProgramLocalParameter4fARB(GL_FRAGMENT_PROGRAM_ARB, 3, 0, -1, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glRectf(-1, -1, 1, 1);
    EXPECT_RECT(0, 0, 4, 4, 0, 0, 0, 0);
    EXPECT_NO_ERROR();
}

TEST(a_refused_assembly_program_says_where_it_went_wrong) {
    render_begin(RENDER_COMPATIBILITY, 4, 4);
    load(GL_FRAGMENT_PROGRAM_ARB, "!!ARBfp1.0 MOV result.color, missing; END");
    EXPECT_ERROR(GL_INVALID_OPERATION);
    GLint position;
    glGetIntegerv(GL_PROGRAM_ERROR_POSITION_ARB, &position);
    assert_in_range(position, 29, 36);
    assert_true(strlen((const char *)glGetString(GL_PROGRAM_ERROR_STRING_ARB)) > 0);
}

/* Whatever the translator accepts, the compiler behind it must accept too. */
TEST(damaged_assembly_programs_are_refused_or_run) {
    render_begin(RENDER_COMPATIBILITY, 4, 4);
    uint64_t seed = 11;
    for (int round = 0; round < 6000; round++) {
        GLenum target = round % 2 ? GL_VERTEX_PROGRAM_ARB : GL_FRAGMENT_PROGRAM_ARB;
        const char *original = round % 2 ? vertex_program : fragment_program;
        uint32_t length = strlen(original), cut = test_random(&seed) % length, from = test_random(&seed) % length;
        uint32_t resume = cut + test_random(&seed) % 4;
        char damaged[sizeof vertex_program + 16];
        snprintf(damaged, sizeof damaged, "%.*s%.*s%s", (int)cut, original, (int)(test_random(&seed) % 8),
                 original + from, original + (resume < length ? resume : length));
        load(target, damaged);
        if (glGetError() == GL_NO_ERROR) {
            glBegin(GL_POINTS);
            glEnd();
            if (glGetError() != GL_NO_ERROR)
                fail_msg("accepted, but does not run:\n%s", damaged);
        }
        glDisable(target);
    }
}
