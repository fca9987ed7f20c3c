/* Runs the shaders printed in five published tutorials, exactly as printed, from the folder $SMALTI_TUTORIALS. */
#include "support/render.h"

#include <stdio.h>
#include <stdlib.h>

/* Lines `first` to `last` of the file, after `prefix`. A test may hold four at once. */
static const char *listing_after(const char *prefix, const char *name, int first, int last) {
    static char listings[4][4096];
    static int next;
    char path[4096], line[4096], *text = listings[next++ % 4];
    snprintf(path, sizeof path, "%s/%s.txt", getenv("SMALTI_TUTORIALS") ? getenv("SMALTI_TUTORIALS") : ".", name);
    FILE *file = fopen(path, "r");
    if (!file)
        fail_msg("cannot read %s: set SMALTI_TUTORIALS", path);
    FILE *out = fmemopen(text, sizeof listings[0], "w");
    fputs(prefix, out);
    for (int number = 1; number <= last && fgets(line, sizeof line, file); number++)
        if (number >= first)
            fputs(line, out);
    fclose(out);
    fclose(file);
    return text;
}

static const char *listing(const char *name, int first, int last) {
    return listing_after("", name, first, last);
}

TEST(transform_feedback_culls_points_for_the_fixed_function_pipeline) {
    render_begin(RENDER_COMPATIBILITY, 20, 20);
    RENDER_PROGRAM(.vertex = listing("transform-feedback", 29, 37), .geometry = listing("transform-feedback", 41, 57),
                   .feedback = {"outPosition"});
    const float points[][2] = {{0.75f, 0.05f}, {0.25f, 0.35f}, {0.05f, -0.65f}, {-0.45f, -0.05f}};
    GLuint feedback, output = render_buffer(GL_ARRAY_BUFFER, sizeof points, NULL);
    glGenTransformFeedbacks(1, &feedback);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, output);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    render_buffer(GL_ARRAY_BUFFER, sizeof points, points);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glDrawArrays(GL_POINTS, 0, 4);
    glDisableVertexAttribArray(0);
    glEndTransformFeedback();
    glUseProgram(0);
    glDisable(GL_RASTERIZER_DISCARD);

    glClear(GL_COLOR_BUFFER_BIT);
    glBindBuffer(GL_ARRAY_BUFFER, output);
    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glDrawTransformFeedback(GL_POINTS, feedback);
    EXPECT_NO_ERROR();
    for (int y = 0; y < 20; y++) {
        for (int x = 0; x < 20; x++) {
            float lit = (x == 12 && y == 13) || (x == 5 && y == 9);
            EXPECT_PIXEL(x, y, lit, lit, lit, lit);
        }
    }
}

/* Steps two particles, of which the second hits the ground, and returns the buffer of their new positions. */
static GLuint step_particles(void) {
    GLuint program = RENDER_PROGRAM(.vertex = listing("bindable-uniform-particles", 26, 48));
    const GLint varyings[] = {glGetVaryingLocationNV(program, "position_out"),
                              glGetVaryingLocationNV(program, "speed_out")};
    glTransformFeedbackVaryingsNV(program, 2, varyings, GL_SEPARATE_ATTRIBS_NV);
    GLuint positions = render_buffer(GL_ARRAY_BUFFER, 256 * sizeof(float[4]), NULL);
    glBindBufferBaseNV(GL_TRANSFORM_FEEDBACK_BUFFER_NV, 0, positions);
    glBindBufferBaseNV(GL_TRANSFORM_FEEDBACK_BUFFER_NV, 1, render_buffer(GL_ARRAY_BUFFER, sizeof(float[2][3]), NULL));
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    const float seeds[] = {0, 0, 0, 1, 0.5f, -1}, places[] = {0.29f, 0.5f, 0.5f, 1, 3, 3, 0, 1};
    const float speeds[] = {1, 0, 0.01f, 0, 0, -1};
    GLint place = glGetAttribLocation(program, "position_in"), speed = glGetAttribLocation(program, "speed_in");
    glVertexPointer(3, GL_FLOAT, 0, seeds);
    glVertexAttribPointer(place, 4, GL_FLOAT, GL_FALSE, 0, places);
    glVertexAttribPointer(speed, 3, GL_FLOAT, GL_FALSE, 0, speeds);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableVertexAttribArray(place);
    glEnableVertexAttribArray(speed);
    glEnable(GL_RASTERIZER_DISCARD_NV);
    glBeginTransformFeedbackNV(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 2);
    glEndTransformFeedbackNV();
    glDisable(GL_RASTERIZER_DISCARD_NV);
    glDisableVertexAttribArray(place);
    glDisableVertexAttribArray(speed);

    const float expected[] = {1, 0, 0, -0.3f, 0.15f, 1.7f};
    float stepped[6];
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER_NV, 0, sizeof stepped, stepped);
    for (int i = 0; i < 6; i++)
        assert_float_equal(stepped[i], expected[i], 1e-6);
    return positions;
}

TEST(particles_step_by_feedback_and_place_instances_as_a_bindable_uniform) {
    render_begin(RENDER_COMPATIBILITY, 20, 20);
    GLuint positions = step_particles();
    GLuint program = RENDER_PROGRAM(.vertex = listing("bindable-uniform-particles", 50, 57),
                                    .fragment = listing("bindable-uniform-particles", 59, 63));
    glUniformBufferEXT(program, glGetUniformLocation(program, "pos"), positions);
    const float square[] = {0, 0, 0.2f, 0, 0, 0.2f, 0.2f, 0.2f};
    glVertexPointer(2, GL_FLOAT, 0, square);
    glNormal3f(0, 0.6f, 0.8f);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArraysInstancedEXT(GL_TRIANGLE_STRIP, 0, 4, 2);
    EXPECT_NO_ERROR();
    EXPECT_RECT(15, 15, 2, 2, 0.8f, 0, 0, 0);
    EXPECT_RECT(10, 10, 2, 2, 0.8f, 0, 0, 0);
    EXPECT_RECT(12, 12, 3, 3, 0, 0, 0, 0);
}

/* This listing is an excerpt, with no #version line. */
TEST(two_outputs_reach_two_render_targets) {
    render_begin(RENDER_CORE, 1, 1);
    render_framebuffer(4, 4, GL_RGBA8, GL_NONE, 0);
    GLuint second;
    glGenRenderbuffers(1, &second);
    glBindRenderbuffer(GL_RENDERBUFFER, second);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, 4, 4);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_RENDERBUFFER, second);
    GLuint program = RENDER_PROGRAM(
        .vertex = GLSL(330, in vec4 position; smooth out vec4 color; void main() { gl_Position = position; color = vec4(1, 0.2, 0.4, 1); }),
        .fragment = listing_after("#version 330\n", "multiple-render-targets", 65, 71));
    glBindFragDataLocation(program, 0, "colorOutput");
    glBindFragDataLocation(program, 1, "invertedRGOutput");
    render_link(program);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    render_quad();
    EXPECT_RECT(0, 0, 4, 4, 1, 0.2f, 0.4f, 1);
    glReadBuffer(GL_COLOR_ATTACHMENT1);
    EXPECT_RECT(0, 0, 4, 4, 0.2f, 1, 0.4f, 1);
}

TEST(instances_take_their_matrices_from_a_storage_buffer) {
    render_begin(RENDER_CORE, 20, 20);
    GLuint program = RENDER_PROGRAM(.vertex = listing("shader-storage-buffers", 49, 69),
                                    .fragment = GLSL(330, in vec2 fsTexCoords; out vec4 color; void main() { color = vec4(fsTexCoords, 0, 1); }));
    const float matrices[2][4][4] = {{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}, {{2}, {0, 1}, {0, 0, 1}, {-1, -1, 0, 1}}};
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE, matrices[0][0]);
    glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE, matrices[0][0]);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, render_buffer(GL_SHADER_STORAGE_BUFFER, sizeof matrices, matrices));
    const float square[] = {0, 0, 0.2f, 0, 0, 0.2f, 0.2f, 0.2f};
    render_buffer(GL_ARRAY_BUFFER, sizeof square, square);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glVertexAttrib2f(1, 0.2f, 0.6f);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 2);
    EXPECT_RECT(10, 10, 2, 2, 0.2f, 0.6f, 0, 1);
    EXPECT_RECT(0, 0, 4, 2, 0.2f, 0.6f, 0, 1);
    EXPECT_RECT(4, 0, 6, 20, 0, 0, 0, 0);
}

static void expect_mesh_triangle(int first_line, int last_line) {
    render_begin(RENDER_COMPATIBILITY, 101, 101);
    GLuint program = RENDER_PROGRAM(.mesh = listing("mesh-shader-triangle", first_line, last_line),
                                    .fragment = listing("mesh-shader-triangle", 106, 118));
    glUniform1f(glGetUniformLocation(program, "scale"), 0.5f);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawMeshTasksNV(0, 1);
    EXPECT_NO_ERROR();
    EXPECT_PIXEL(50, 50, 0.25f, 0.5f, 0.25f, 1);
    EXPECT_RECT(0, 0, 101, 25, 0, 0, 0, 0);
}

TEST(mesh_shaders_of_one_and_of_three_invocations_draw_a_triangle) {
    expect_mesh_triangle(61, 95);
    expect_mesh_triangle(151, 181);
}
