#include "support/render.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 32 };

static void begin(void) {
    render_begin(RENDER_COMPATIBILITY, SIZE, SIZE);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void bind_one_texel(GLenum format, float red, float green, float blue, float alpha) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, 1, 1, 0, GL_RGBA, GL_FLOAT, (const float[]){red, green, blue, alpha});
    glEnable(GL_TEXTURE_2D);
}

TEST(vertices_saved_up_keep_the_colour_that_they_were_given) {
    begin();
    glColor3f(1, 0, 0);
    glRectf(-1, -1, 0, 1);
    glColor3f(0, 0, 1);
    glRectf(0, -1, 1, 1);
    glColor3f(0, 1, 0);
    EXPECT_RECT(0, 0, SIZE / 2, SIZE, 1, 0, 0, 1);
    EXPECT_RECT(SIZE / 2, 0, SIZE / 2, SIZE, 0, 0, 1, 1);
}

enum { LONG_RUN_VERTICES = 240000 };

/* The material starts to vary only half way through. */
static void add_up_runs(GLenum mode, int run_vertices, float sums[SIZE * SIZE][4]) {
    unsigned seed = 5;
    glClear(GL_COLOR_BUFFER_BIT);
    glMaterialfv(GL_FRONT, GL_EMISSION, (float[]){0.5f, 0, 0, 1});
    for (int first = 0; first < LONG_RUN_VERTICES; first += run_vertices) {
        glBegin(mode);
        for (int i = first; i < first + run_vertices; i++) {
            float jitter = (float)(rand_r(&seed) % 1000) / 1000;
            if (i > LONG_RUN_VERTICES / 2)
                glMaterialfv(GL_FRONT, GL_EMISSION, (float[]){0, jitter, 0, 1});
            glNormal3f(0, 0, jitter);
            glVertex2f((float)(i / 12 % 19 - 9) / 10 + jitter / 8, (float)(i / 12 % 17 - 8) / 9 + (float)(i % 4) / 16);
        }
        glEnd();
    }
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_FLOAT, sums);
}

TEST(a_very_long_run_of_vertices_draws_the_same_as_short_ones) {
    static float whole[SIZE * SIZE][4], in_parts[SIZE * SIZE][4];
    const GLenum modes[] = {GL_POINTS, GL_LINES, GL_TRIANGLES, GL_QUADS};
    begin();
    render_framebuffer(SIZE, SIZE, GL_RGBA32F, 0, 0);
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    for (int i = 0; i < 4; i++) {
        add_up_runs(modes[i], LONG_RUN_VERTICES, whole);
        add_up_runs(modes[i], 120, in_parts);
        assert_memory_equal(whole, in_parts, sizeof whole);
        assert_true(whole[SIZE * SIZE / 2 + SIZE / 2][1] > 1);
    }
}

TEST(the_matrix_stack_moves_what_is_drawn) {
    begin();
    glOrtho(0, SIZE, 0, SIZE, -1, 1);
    glPushMatrix();
    glTranslatef(16, 16, 0);
    glRotatef(90, 0, 0, 1);
    glRectf(0, 0, 8, 4);
    glPopMatrix();
    glRectf(0, 0, 2, 2);
    EXPECT_RECT(12, 16, 4, 8, 1, 1, 1, 1);
    EXPECT_RECT(16, 16, 8, 8, 0, 0, 0, 0);
    EXPECT_RECT(0, 0, 2, 2, 1, 1, 1, 1);
    glPopMatrix();
    EXPECT_ERROR(GL_STACK_UNDERFLOW);
}

TEST(a_light_follows_the_lighting_equation_on_both_sides) {
    begin();
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glLightfv(GL_LIGHT0, GL_POSITION, (const float[]){0, 3, 4, 0});
    glMaterialfv(GL_FRONT, GL_DIFFUSE, (const float[]){0.5f, 0, 0, 0.5f});
    glMaterialfv(GL_FRONT, GL_SPECULAR, (const float[]){0, 1, 0, 1});
    glMaterialf(GL_FRONT, GL_SHININESS, 8);
    glMaterialfv(GL_BACK, GL_EMISSION, (const float[]){0, 0, 0.5f, 1});
    glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, 1);
    glRectf(-1, -1, 0, 1);
    glRectf(1, -1, 0, 1);
    float ambient = 0.2f * 0.2f, half_cosine = 1.8f / hypotf(0.6f, 1.8f);
    EXPECT_PIXEL(4, 4, ambient + 0.5f * 0.8f, ambient + powf(half_cosine, 8), ambient, 0.5f);
    EXPECT_PIXEL(SIZE - 4, 4, ambient, ambient, ambient + 0.5f, 1);
}

TEST(a_material_may_change_between_begin_and_end) {
    begin();
    glEnable(GL_LIGHTING);
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, (const float[]){0, 0, 0, 1});
    glBegin(GL_QUADS);
    for (int i = 0; i < 2; i++) {
        float left = (float)i - 1;
        glMaterialfv(GL_FRONT, GL_EMISSION, (const float[]){(float)i, 1, 0, 1});
        glVertex2f(left, -1);
        glVertex2f(left + 1, -1);
        glVertex2f(left + 1, 1);
        glVertex2f(left, 1);
    }
    glEnd();
    EXPECT_PIXEL(4, 4, 0, 1, 0, 1);
    EXPECT_PIXEL(SIZE - 4, 4, 1, 1, 0, 1);
}

TEST(texture_environments_depend_on_the_base_format) {
    static const struct {
        GLenum mode, format;
        float expected[4];
    } cases[] = {
        {GL_MODULATE, GL_RGBA, {0.1f, 0.2f, 0.3f, 0.4f}}, {GL_REPLACE, GL_RGB, {0.2f, 0.4f, 0.6f, 0.5f}},
        {GL_REPLACE, GL_ALPHA, {0.5f, 0.5f, 0.5f, 0.8f}}, {GL_DECAL, GL_RGBA, {0.26f, 0.42f, 0.58f, 0.5f}},
        {GL_ADD, GL_INTENSITY, {0.7f, 0.7f, 0.7f, 0.7f}}, {GL_BLEND, GL_LUMINANCE_ALPHA, {0.6f, 0.4f, 0.4f, 0.4f}},
    };
    begin();
    glColor4f(0.5f, 0.5f, 0.5f, 0.5f);
    glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, (const float[]){1, 0, 0, 0});
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const float *expected = cases[i].expected;
        bind_one_texel(cases[i].format, 0.2f, 0.4f, 0.6f, 0.8f);
        glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, (GLint)cases[i].mode);
        glRectf(-1, -1, 1, 1);
        EXPECT_PIXEL(3, 3, expected[0], expected[1], expected[2], expected[3]);
    }
}

TEST(fog_mixes_by_distance_from_the_eye) {
    begin();
    glEnable(GL_FOG);
    glFogi(GL_FOG_MODE, GL_LINEAR);
    glFogfv(GL_FOG_COLOR, (const float[]){0, 0, 1, 0});
    glTranslatef(0, 0, -0.25f);
    glColor3f(1, 0, 0);
    glRectf(-1, -1, 1, 1);
    EXPECT_PIXEL(3, 3, 0.75f, 0, 0.25f, 1);
}

TEST(the_alpha_test_and_clip_planes_apply_to_programs_too) {
    begin();
    RENDER_PROGRAM(.vertex = GLSL(120, varying float height; void main() {
                       gl_Position = gl_ClipVertex = gl_Vertex;
                       height = gl_Vertex.y * 0.5 + 0.5;
                   }),
                   .fragment = GLSL(120, varying float height; void main() { gl_FragColor = vec4(1, 1, 1, height); }));
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GREATER, 0.5f);
    glClipPlane(GL_CLIP_PLANE3, (const double[]){1, 0, 0, 0});
    glEnable(GL_CLIP_PLANE3);
    glRectf(-1, -1, 1, 1);
    EXPECT_RECT(0, 0, SIZE, SIZE / 2, 0, 0, 0, 0);
    EXPECT_RECT(0, 0, SIZE / 2, SIZE, 0, 0, 0, 0);
    EXPECT_PIXEL(SIZE / 2, SIZE / 2, 1, 1, 1, 0.5f + 0.5f / SIZE);
}

static void draw_random_runs(uint64_t seed, void (*after_each)(void)) {
    for (int run = 0; run < 12; run++) {
        glBegin(GL_TRIANGLES + test_random(&seed) % 6);
        for (uint32_t i = test_random(&seed) % 12; i > 0; i--) {
            if (test_random(&seed) % 2)
                glColor3ub(test_random(&seed), 128, (GLubyte)i * 20);
            float x = (float)(test_random(&seed) % 5) / 2 - 1;
            glVertex2f(x, (float)(test_random(&seed) % 5) / 2 - 1);
        }
        glEnd();
        if (after_each)
            after_each();
    }
}

static void take_picture(uint32_t picture[SIZE * SIZE]) {
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, picture);
    glClear(GL_COLOR_BUFFER_BIT);
    glColor3f(1, 1, 1);
}

TEST(random_runs_look_the_same_alone_batched_and_in_a_list) {
    static uint32_t alone[SIZE * SIZE], other[SIZE * SIZE];
    begin();
    glShadeModel(GL_FLAT);
    for (uint64_t seed = 0; seed < 40; seed++) {
        glPolygonMode(GL_FRONT_AND_BACK, seed % 4 ? GL_FILL : GL_LINE);
        draw_random_runs(seed, glFlush);
        take_picture(alone);
        draw_random_runs(seed, NULL);
        take_picture(other);
        assert_memory_equal(alone, other, sizeof alone);
        glNewList(1, GL_COMPILE);
        draw_random_runs(seed, NULL);
        glEndList();
        glCallList(1);
        take_picture(other);
        assert_memory_equal(alone, other, sizeof alone);
    }
    EXPECT_NO_ERROR();
}

TEST(a_list_holds_what_the_arrays_held_when_it_was_compiled) {
    begin();
    GLshort corners[] = {-1, -1, 1, -1, 1, 1, -1, 1};
    glVertexPointer(2, GL_SHORT, 0, corners);
    glEnableClientState(GL_VERTEX_ARRAY);
    glNewList(7, GL_COMPILE);
    glDrawElements(GL_QUADS, 4, GL_UNSIGNED_BYTE, (const GLubyte[]){0, 1, 2, 3});
    glEndList();
    corners[0] = corners[6] = 1;
    glColor3f(0, 1, 1);
    glCallList(7);
    EXPECT_RECT(0, 0, SIZE, SIZE, 0, 1, 1, 1);
}

TEST(popping_attributes_restores_only_the_groups_that_were_pushed) {
    begin();
    glPushAttrib(GL_ENABLE_BIT | GL_CURRENT_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    glEnable(GL_LIGHTING);
    glColor3f(1, 0, 0);
    glPopAttrib();
    glRectf(-1, -1, 1, 1);
    EXPECT_RECT(0, 0, SIZE, SIZE, 1, 1, 1, 1);
    GLint box[4];
    glGetIntegerv(GL_SCISSOR_BOX, box);
    assert_int_equal(box[2], 1);
}

TEST(the_raster_position_is_transformed_lit_and_clipped) {
    begin();
    float position[4], color[4];
    GLboolean valid;
    glEnable(GL_LIGHTING);
    glEnable(GL_LIGHT0);
    glRasterPos2f(0.5f, 0);
    glGetFloatv(GL_CURRENT_RASTER_POSITION, position);
    glGetFloatv(GL_CURRENT_RASTER_COLOR, color);
    assert_memory_equal(position, ((const float[]){24, 16, 0.5f, 1}), sizeof position);
    assert_true(fabsf(color[0] - 0.84f) < 1e-4f);
    glRasterPos2f(1.5f, 0);
    glGetBooleanv(GL_CURRENT_RASTER_POSITION_VALID, &valid);
    assert_false(valid);
    EXPECT_RECT(0, 0, SIZE, SIZE, 0, 0, 0, 0);
}

TEST(selection_reports_the_names_of_what_is_in_view) {
    begin();
    GLuint records[8];
    glSelectBuffer(8, records);
    glRenderMode(GL_SELECT);
    glPushName(5);
    glRectf(2, 2, 3, 3);
    glLoadName(6);
    glRectf(0.5f, 0.5f, 3, 3);
    assert_int_equal(glRenderMode(GL_RENDER), 1);
    assert_int_equal(records[0], 1);
    assert_int_equal(records[3], 6);
    EXPECT_RECT(0, 0, SIZE, SIZE, 0, 0, 0, 0);
}

TEST(an_evaluated_curve_is_fed_back_at_its_bezier_points) {
    begin();
    float values[3];
    glMap1f(GL_MAP1_VERTEX_3, 0, 2, 3, 3, (const float[]){-1, 0, 0, 0, 1, 0, 1, 0, 0});
    glEnable(GL_MAP1_VERTEX_3);
    glFeedbackBuffer(3, GL_2D, values);
    glRenderMode(GL_FEEDBACK);
    glBegin(GL_POINTS);
    glEvalCoord1f(1);
    glEnd();
    assert_int_equal(glRenderMode(GL_RENDER), 3);
    assert_memory_equal(values, ((const float[]){GL_POINT_TOKEN, 16, 24}), sizeof values);
}

TEST(deleting_every_possible_list_frees_those_that_exist) {
    begin();
    GLuint generated = glGenLists(3);
    glNewList(1000, GL_COMPILE);
    glEndList();
    assert_true(glIsList(generated + 2) && glIsList(1000));
    glDeleteLists(0, INT32_MAX);
    assert_false(glIsList(generated + 2) || glIsList(1000));
}

TEST(a_texture_coordinate_with_a_q_is_divided_by_it) {
    begin();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_FLOAT, (const float[]){1, 0, 0, 1, 0, 1, 0, 1});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glEnable(GL_TEXTURE_2D);
    glTexCoord2f(0.75f, 0.5f);
    glRectf(-1, -1, 0, 1);
    glFlush();
    glTexCoord4f(0.75f, 1.5f, 0, 3);
    glRectf(0, -1, 1, 1);
    EXPECT_PIXEL(4, 4, 0, 1, 0, 1);
    EXPECT_PIXEL(SIZE - 4, 4, 1, 0, 0, 1);
}

TEST(stipple_applies_to_polygons_and_not_to_lines) {
    begin();
    GLubyte pattern[128];
    for (int i = 0; i < 128; i++)
        pattern[i] = i % 4 < 2 ? 0xff : 0;
    glPolygonStipple(pattern);
    glEnable(GL_POLYGON_STIPPLE);
    glOrtho(0, SIZE, 0, SIZE, -1, 1);
    glRectf(0, 4, SIZE, SIZE);
    glBegin(GL_LINES);
    glVertex2f(-1, 0.5f);
    glVertex2f(SIZE + 1, 0.5f);
    glEnd();
    EXPECT_RECT(0, 4, SIZE / 2, SIZE - 4, 1, 1, 1, 1);
    EXPECT_RECT(SIZE / 2, 4, SIZE / 2, SIZE - 4, 0, 0, 0, 0);
    EXPECT_RECT(0, 0, SIZE, 1, 1, 1, 1, 1);
}

TEST(a_list_takes_values_that_it_does_not_set_from_when_it_is_called) {
    begin();
    glNewList(1, GL_COMPILE);
    glBegin(GL_QUADS);
    for (int column = 0; column < 8; column++) {
        float left = (float)column / 4 - 1;
        if (column == 4) {
            glEnd();
            glColor3f(0, 0, 1);
            glBegin(GL_QUADS);
        }
        glVertex2f(left, -1);
        glVertex2f(left + 0.25f, -1);
        glVertex2f(left + 0.25f, 1);
        glVertex2f(left, 1);
    }
    glEnd();
    glEndList();
    glColor3f(1, 0, 0);
    glCallList(1);
    EXPECT_RECT(0, 0, SIZE / 2, SIZE, 1, 0, 0, 1);
    EXPECT_RECT(SIZE / 2, 0, SIZE / 2, SIZE, 0, 0, 1, 1);
    glRectf(-1, -1, 1, 1);
    EXPECT_PIXEL(0, 0, 0, 0, 1, 1);
}

TEST(a_multisampled_point_below_the_threshold_keeps_that_size_and_fades) {
    render_begin(RENDER_COMPATIBILITY, 8, 8);
    GLuint multisampled = render_framebuffer(8, 8, GL_RGBA8, GL_NONE, 4);
    glClear(GL_COLOR_BUFFER_BIT);
    glPointParameterf(GL_POINT_FADE_THRESHOLD_SIZE, 6);
    glPointSize(3);
    glBegin(GL_POINTS);
    glVertex2f(0, 0);
    glEnd();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, multisampled);
    glBlitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    EXPECT_RECT(2, 2, 4, 4, 1, 1, 1, 0.25f);
    EXPECT_RECT(0, 0, 8, 1, 0, 0, 0, 0);
}

TEST(a_shader_sees_a_material_given_after_begin_only_from_the_next_begin) {
    render_begin(RENDER_COMPATIBILITY, 8, 8);
    RENDER_PROGRAM(.vertex = GLSL(110, void main() {
        gl_Position = gl_Vertex;
        gl_FrontColor = gl_FrontMaterial.emission;
    }));
    glMaterialfv(GL_FRONT, GL_EMISSION, (float[]){1, 0, 0, 1});
    glBegin(GL_TRIANGLES);
    glMaterialfv(GL_FRONT, GL_EMISSION, (float[]){0, 1, 0, 1});
    glVertex2f(-1, -1);
    glVertex2f(3, -1);
    glVertex2f(-1, 3);
    glEnd();
    glRectf(0, -1, 1, 1);
    EXPECT_RECT(0, 0, 4, 8, 1, 0, 0, 1);
    EXPECT_RECT(4, 0, 4, 8, 0, 1, 0, 1);
}

TEST(the_stipple_runs_on_along_a_strip_of_any_length) {
    enum { WIDTH = 64, TURNS = 20001 };
    static float points[TURNS + 2][2];
    /* Each line along the bottom row is five pixels long. The last two go up, and along the top row. */
    for (int i = 0; i < TURNS; i++)
        memcpy(points[i], (float[]){i % 2 ? 5.5f : 0.5f, 0.5f}, sizeof *points);
    memcpy(points[TURNS], (float[][2]){{0.5f, 3.5f}, {WIDTH - 0.5f, 3.5f}}, 2 * sizeof *points);
    render_begin(RENDER_COMPATIBILITY, WIDTH, 4);
    glClear(GL_COLOR_BUFFER_BIT);
    glOrtho(0, WIDTH, 0, 4, -1, 1);
    glEnable(GL_LINE_STIPPLE);
    glLineStipple(7, 0x5555);
    glVertexPointer(2, GL_FLOAT, 0, points);
    glEnableClientState(GL_VERTEX_ARRAY);
    glDrawArrays(GL_LINE_STRIP, 0, TURNS + 2);
    for (int x = 0; x < WIDTH - 1; x++) {
        float value = ((TURNS - 1) * 5 + 3 + x) / 7 % 2 ? 0 : 1;
        EXPECT_PIXEL(x, 3, value, value, value, value);
    }
}

TEST(the_stipple_restarts_with_a_strip_whose_first_thousands_of_lines_are_clipped_away) {
    enum { WIDTH = 64, COUNT = 20000 };
    static float points[COUNT][2];
    for (int i = 0; i < COUNT - 2; i++)
        memcpy(points[i], (float[]){-5, 0.5f}, sizeof *points);
    memcpy(points[COUNT - 2], (float[][2]){{WIDTH - 1.5f, 0.5f}, {WIDTH - 0.5f, 0.5f}}, 2 * sizeof *points);
    render_begin(RENDER_COMPATIBILITY, WIDTH, 2);
    glClear(GL_COLOR_BUFFER_BIT);
    glOrtho(0, WIDTH, 0, 2, -1, 1);
    glEnable(GL_LINE_STIPPLE);
    glLineStipple(10, 0x0101); /* the second dash is reached only if the second instance goes on from the first */
    glVertexPointer(2, GL_FLOAT, 0, points);
    glEnableClientState(GL_VERTEX_ARRAY);
    glDrawArraysInstanced(GL_LINE_STRIP, 0, COUNT, 2);
    EXPECT_RECT(1, 0, 8, 1, 1, 1, 1, 1);
    EXPECT_RECT(12, 0, WIDTH - 12, 1, 0, 0, 0, 0);
}

static void begin_smooth_polygons(int size) {
    render_begin(RENDER_COMPATIBILITY, size, size);
    glClear(GL_COLOR_BUFFER_BIT);
    glOrtho(0, size, 0, size, -1, 1);
    glEnable(GL_POLYGON_SMOOTH);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glColor4f(0, 0, 0, 1);
}

TEST(a_smooth_quad_fades_at_its_edges_and_not_along_its_diagonal) {
    begin_smooth_polygons(8);
    glRectf(0.75f, 1.25f, 7.25f, 7);
    EXPECT_RECT(1, 2, 6, 5, 0, 0, 0, 1);
    EXPECT_RECT(0, 2, 1, 4, 0, 0, 0, 0.25f);
    EXPECT_RECT(7, 3, 1, 4, 0, 0, 0, 0.25f);
    EXPECT_RECT(2, 1, 4, 1, 0, 0, 0, 0.75f);
    EXPECT_RECT(0, 7, 8, 1, 0, 0, 0, 0);
}

TEST(the_coverage_of_random_smooth_triangles_adds_up_to_their_area) {
    enum { SIDE = 64 };
    static float alphas[SIDE * SIDE];
    unsigned seed = 3;
    begin_smooth_polygons(SIDE);
    for (int trial = 0; trial < 40; trial++) {
        float x[3], y[3];
        glClear(GL_COLOR_BUFFER_BIT);
        glBegin(GL_TRIANGLES);
        for (int i = 0; i < 3; i++) {
            int corner = trial % 2 ? i : 2 - i;
            x[i] = (corner == 1 ? 42.0f : 2.0f) + (float)(rand_r(&seed) % 2000) / 100;
            y[i] = (corner == 2 ? 42.0f : 2.0f) + (float)(rand_r(&seed) % 2000) / 100;
            float w = 1 + (float)(rand_r(&seed) % 4);
            glVertex4f(x[i] * w, y[i] * w, 0, w);
        }
        glEnd();
        glReadPixels(0, 0, SIDE, SIDE, GL_ALPHA, GL_FLOAT, alphas);
        float sum = 0;
        int partly_covered = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            sum += alphas[i];
            partly_covered += alphas[i] > 0 && alphas[i] < 1;
        }
        assert_float_equal(sum, fabsf((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])) / 2,
                           4); /* sharp tips count double */
        assert_true(partly_covered > 60);
    }
}
