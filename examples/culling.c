/* Frustum culling by transform feedback. Each of 100,000 models is a point; a geometry shader keeps those in view, and
 * the buffer that it fills then places the instances. */
#include "common/scene.h"

SHADER_FILE(shaders, "examples/culling.glsl");

enum { MODELS = 100000 };
static GLuint cull_program, draw_program, all_models, survivors, feedback, survivor_count;
static mesh rock;

/* A planet's ring: xyz is the centre and w the radius. */
static void scatter_models(void) {
    vec4s *models = allocate(MODELS, sizeof *models);
    uint32_t seed = 1;
    for (int i = 0; i < MODELS; i++) {
        float angle = random_between(&seed, 0, 2 * GLM_PIf), distance = random_between(&seed, 60, 130);
        float height = random_between(&seed, -1, 1), size = random_between(&seed, 0.25f, 0.85f);
        models[i] =
            (vec4s){{distance * cosf(angle), 4 * height * fabsf(height), distance * sinf(angle), powf(size, 3)}};
    }
    all_models = vertex_array_create();
    buffer_create(GL_ARRAY_BUFFER, MODELS * sizeof *models, models);
    attribute_floats(3, 4, 0, 0, 0);
    free(models);
}

static void set_up_culling(void) {
    scatter_models();
    cull_program = program_unlinked(shaders, "cull.vert cull.geom"); /* no fragment shader */
    glTransformFeedbackVaryings(cull_program, 1, (const char *[]){"kept"}, GL_INTERLEAVED_ATTRIBS);
    program_link(cull_program);
    survivors = buffer_create(GL_ARRAY_BUFFER, MODELS * sizeof(vec4s), NULL);
    glGenTransformFeedbacks(1, &feedback);
    glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, feedback);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, survivors);
    glGenQueries(1, &survivor_count);
    glClearColor(0.02f, 0.025f, 0.05f, 1);
}

/* Returns the camera. */
static mat4s cull(int frame) {
    float angle = (float)frame / 2000;
    vec3s eye = {{100 * cosf(angle), 9, 100 * sinf(angle)}};
    mat4s camera = camera_matrix(eye, (vec3s){{88 * cosf(angle + 0.4f), 0, 88 * sinf(angle + 0.4f)}}, 110);
    vec4s planes[6];
    glms_frustum_planes(camera, planes);
    glUseProgram(cull_program);
    glUniform4fv(uniform("planes"), 6, planes[0].raw);
    glBindVertexArray(all_models);

    glEnable(GL_RASTERIZER_DISCARD);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, survivor_count);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, MODELS);
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glDisable(GL_RASTERIZER_DISCARD);
    return camera;
}

static void set_up_rocks(void) {
    set_up_culling();
    rock = mesh_upload(mesh_sphere(5, 3));
    glBindBuffer(GL_ARRAY_BUFFER, survivors);
    attribute_floats(3, 4, 0, 0, 1);
    draw_program = program_create(shaders, "rock.vert color.frag");
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

static void draw_rocks(int frame) {
    mat4s camera = cull(frame);
    GLint count = 0;
    glGetQueryObjectiv(survivor_count, GL_QUERY_RESULT, &count);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(draw_program);
    uniform_mat4("camera", camera);
    mesh_draw(&rock, count);
}

static GLuint survivor_points;

static void set_up_points(void) {
    set_up_culling();
    survivor_points = vertex_array_create();
    attribute_floats(3, 4, 0, 0, 0);
    draw_program = program_create(shaders, "point.vert color.frag");
}

/* Here the count never comes back to the program. */
static void draw_points(int frame) {
    mat4s camera = cull(frame);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(draw_program);
    uniform_mat4("camera", camera);
    glBindVertexArray(survivor_points);
    glDrawTransformFeedback(GL_POINTS, feedback);
}

SCENE(rocks, "culling", 1280, 720, .core_version = 33, .extension = "GL_ARB_transform_feedback2", .kind = SCENE_COMPUTE,
      .set_up = set_up_rocks, .draw = draw_rocks)
SCENE(points, "culling-points", 640, 360, .core_version = 33, .extension = "GL_ARB_transform_feedback2",
      .kind = SCENE_COMPUTE, .set_up = set_up_points, .draw = draw_points)
