/* The old extensions that add commands or state of their own to the compatibility profile. */
#include "support/render.h"

static void begin_cleared(void) {
    render_begin(RENDER_COMPATIBILITY, 8, 8);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

#define ENTRY(type, name) ((type)eglGetProcAddress(#name))

static void expect_stencil(int x, int value) {
    uint8_t stencil;
    glReadPixels(x, 4, 1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, &stencil);
    assert_int_equal(stencil, value);
}

static void draw_front_left_and_back_right(void) {
    glRectf(-1, -1, 0, 1);
    glRectf(1, -1, 0, 1);
}

TEST(the_extensions_back_stencil_state_applies_only_while_it_is_on) {
    begin_cleared();
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_ALWAYS, 3, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    ENTRY(PFNGLACTIVESTENCILFACEEXTPROC, glActiveStencilFaceEXT)(GL_BACK);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INVERT);
    GLint op;
    glGetIntegerv(GL_STENCIL_PASS_DEPTH_PASS, &op);
    assert_int_equal(op, GL_INVERT);
    draw_front_left_and_back_right();
    expect_stencil(6, 3);
    glEnable(GL_STENCIL_TEST_TWO_SIDE_EXT);
    draw_front_left_and_back_right();
    expect_stencil(1, 3);
    expect_stencil(6, 0xfc);
}

TEST(atis_separate_stencil_function_takes_one_comparison_for_each_side) {
    begin_cleared();
    glEnable(GL_STENCIL_TEST);
    ENTRY(PFNGLSTENCILFUNCSEPARATEATIPROC, glStencilFuncSeparateATI)(GL_NEVER, GL_ALWAYS, 0, 0xff);
    draw_front_left_and_back_right();
    EXPECT_RECT(0, 0, 4, 8, 0, 0, 0, 0);
    EXPECT_RECT(4, 0, 4, 8, 1, 1, 1, 1);
}

TEST(a_combiner_with_four_sources_adds_two_products) {
    begin_cleared();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_FLOAT, (float[]){1, 0.2f, 0, 1});
    glEnable(GL_TEXTURE_2D);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE4_NV);
    glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_ADD);
    glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, (float[]){0, 0, 0, 0.4f});
    glTexEnvi(GL_TEXTURE_ENV, GL_SOURCE3_RGB_NV, GL_TEXTURE);
    glColor3f(0.5f, 1, 1);
    glRectf(-1, -1, 1, 1);
    EXPECT_PIXEL(3, 3, 0.5f, 0.2f + 0.4f * 0.8f, 0.4f, 1);
}

TEST(depth_and_stencil_can_be_copied_as_the_bytes_of_a_colour) {
    begin_cleared();
    glClearDepth(0x336699 / (double)0xffffff);
    glClearStencil(0xcc);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glWindowPos2i(0, 0);
    glCopyPixels(0, 0, 2, 2, GL_DEPTH_STENCIL_TO_RGBA_NV);
    glWindowPos2i(4, 0);
    glCopyPixels(0, 0, 2, 2, GL_DEPTH_STENCIL_TO_BGRA_NV);
    EXPECT_RECT(0, 0, 2, 2, 0.2f, 0.4f, 0.6f, 0.8f);
    EXPECT_RECT(4, 0, 2, 2, 0.6f, 0.4f, 0.2f, 0.8f);
}

TEST(half_floats_set_attributes_and_make_vertices) {
    enum { ZERO = 0, QUARTER = 0x3400, ONE = 0x3c00, THREE = 0x4200, MINUS_ONE = 0xbc00, SMALLEST = 1 };
    begin_cleared();
    ENTRY(PFNGLCOLOR3HNVPROC, glColor3hNV)(ONE, QUARTER, ZERO);
    glBegin(GL_TRIANGLES);
    ENTRY(PFNGLVERTEX2HNVPROC, glVertex2hNV)(MINUS_ONE, MINUS_ONE);
    ENTRY(PFNGLVERTEX2HVNVPROC, glVertex2hvNV)((GLhalfNV[]){THREE, MINUS_ONE});
    ENTRY(PFNGLVERTEXATTRIBS2HVNVPROC, glVertexAttribs2hvNV)(0, 2, (GLhalfNV[]){MINUS_ONE, THREE, SMALLEST, ONE});
    glEnd();
    EXPECT_RECT(0, 0, 8, 8, 1, 0.25f, 0, 1);
    float value[4];
    glGetVertexAttribfv(1, GL_CURRENT_VERTEX_ATTRIB, value);
    assert_memory_equal(value, ((float[]){0x1p-24f, 1, 0, 1}), sizeof value);
}

TEST(each_of_several_draws_has_a_mode_of_its_own_in_a_list_too) {
    static const float corners[][2] = {{-1, -1}, {0, -1}, {0, 1}, {-1, 1}, {0.625f, 0.625f}};
    begin_cleared();
    glVertexPointer(2, GL_FLOAT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
    glNewList(1, GL_COMPILE);
    ENTRY(PFNGLMULTIMODEDRAWARRAYSIBMPROC, glMultiModeDrawArraysIBM)
    ((GLenum[]){GL_QUADS, 0, GL_POINTS}, (GLint[]){0, 4}, (GLsizei[]){4, 1}, 2, 2 * sizeof(GLenum));
    glEndList();
    EXPECT_RECT(0, 0, 8, 8, 0, 0, 0, 0);
    glCallList(1);
    EXPECT_RECT(0, 0, 4, 8, 1, 1, 1, 1);
    EXPECT_PIXEL(6, 6, 1, 1, 1, 1);
}

TEST(an_unclipped_raster_position_may_lie_beside_the_view_but_not_behind_it) {
    begin_cleared();
    glEnable(GL_RASTER_POSITION_UNCLIPPED_IBM);
    GLboolean is_valid;
    glRasterPos2f(-3, 2);
    glGetBooleanv(GL_CURRENT_RASTER_POSITION_VALID, &is_valid);
    assert_true(is_valid);
    glRasterPos3f(0, 0, 2);
    glGetBooleanv(GL_CURRENT_RASTER_POSITION_VALID, &is_valid);
    assert_false(is_valid);
}

TEST(the_commands_of_the_imaging_subset_say_that_it_is_absent) {
    begin_cleared();
    ENTRY(PFNGLGETNMINMAXARBPROC, glGetnMinmax)(GL_MINMAX, GL_FALSE, GL_RGBA, GL_FLOAT, 32, (float[8]){0});
    EXPECT_ERROR(GL_INVALID_OPERATION);
    ENTRY(PFNGLGETNCOLORTABLEARBPROC, glGetnColorTableARB)(GL_COLOR_TABLE, GL_RGBA, GL_FLOAT, 32, (float[8]){0});
    EXPECT_ERROR(GL_INVALID_OPERATION);
    ENTRY(PFNGLRESETHISTOGRAMEXTPROC, glResetHistogram)(GL_HISTOGRAM);
    EXPECT_ERROR(GL_INVALID_OPERATION);
}
