/* A fountain that never leaves the driver. A vertex shader steps the particles from one pair of buffers to the other by
 * transform feedback; the new positions are then a uniform array that places spheres, or the vertices of sprites.
 * It is written in the style of Shader Model 4, beside the core spelling of the same calls. */
#include "common/scene.h"

SHADER_FILE(shaders, "examples/particles.glsl");

enum { SPHERES = 4096, SPRITES = 1000000 };
enum { POSITION = 6, VELOCITY = 7 }; /* attribute locations that no conventional attribute takes */

typedef struct {
    void (*link_step)(GLuint program);
    PFNGLBINDBUFFERBASEPROC bind_output;
    PFNGLBEGINTRANSFORMFEEDBACKPROC begin_feedback;
    PFNGLENDTRANSFORMFEEDBACKPROC end_feedback;
    const char *sphere_shaders;
    void (*bind_positions)(GLuint program, GLuint buffer);
} spelling;

/* NV_transform_feedback chooses varyings after linking, by location. */
static void link_step_nv(GLuint program) {
    glActiveVaryingNV(program, "next_position");
    glActiveVaryingNV(program, "next_velocity");
    program_link(program);
    const GLint varyings[] = {glGetVaryingLocationNV(program, "next_position"),
                              glGetVaryingLocationNV(program, "next_velocity")};
    glTransformFeedbackVaryingsNV(program, 2, varyings, GL_SEPARATE_ATTRIBS_NV);
}

static void bind_bindable_uniform(GLuint program, GLuint buffer) {
    glUniformBufferEXT(program, uniform("positions"), buffer);
}

static void link_step_core(GLuint program) {
    glTransformFeedbackVaryings(program, 2, (const char *[]){"next_position", "next_velocity"}, GL_SEPARATE_ATTRIBS);
    program_link(program);
}

static void bind_uniform_block(GLuint program, GLuint buffer) {
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
}

static const spelling shader_model_4 = {link_step_nv,
                                        glBindBufferBaseNV,
                                        glBeginTransformFeedbackNV,
                                        glEndTransformFeedbackNV,
                                        "bindable.vert sphere.frag",
                                        bind_bindable_uniform};
static const spelling core = {link_step_core,         glBindBufferBase,         glBeginTransformFeedback,
                              glEndTransformFeedback, "block.vert sphere.frag", bind_uniform_block};

static const spelling *api;
static GLuint step_program, draw_program, positions[2], velocities[2], sources[2];
static int particle_count;
static mesh sphere;

/* Each particle has three random numbers, as gl_Vertex, which decide its every launch. */
static void set_up_particles(const spelling *chosen, int count) {
    api = chosen;
    particle_count = count;
    float *seeds = allocate(count, sizeof(vec3s));
    uint32_t seed = 1;
    for (int i = 0; i < 3 * count; i++)
        seeds[i] = random_between(&seed, 0, 1);
    GLuint seed_buffer = buffer_create(GL_ARRAY_BUFFER, count * sizeof(vec3s), seeds);
    free(seeds);
    for (int side = 0; side < 2; side++) {
        sources[side] = vertex_array_create();
        glBindBuffer(GL_ARRAY_BUFFER, seed_buffer);
        glVertexPointer(3, GL_FLOAT, 0, NULL);
        glEnableClientState(GL_VERTEX_ARRAY);
        positions[side] = buffer_create(GL_ARRAY_BUFFER, count * sizeof(vec4s), NULL);
        attribute_floats(POSITION, 4, 0, 0, 0);
        velocities[side] = buffer_create(GL_ARRAY_BUFFER, count * sizeof(vec3s), NULL);
        attribute_floats(VELOCITY, 3, 0, 0, 0);
    }
    step_program = program_unlinked(shaders, "step.vert");
    glBindAttribLocation(step_program, POSITION, "position");
    glBindAttribLocation(step_program, VELOCITY, "velocity");
    api->link_step(step_program);
    glClearColor(0.03f, 0.04f, 0.08f, 1);
}

/* Returns the side that now holds the particles. */
static int step(int frame) {
    int from = frame % 2, to = 1 - from;
    glUseProgram(step_program);
    glUniform1i(uniform("starting"), frame == 0);
    glBindVertexArray(sources[from]);
    api->bind_output(GL_TRANSFORM_FEEDBACK_BUFFER, 0, positions[to]);
    api->bind_output(GL_TRANSFORM_FEEDBACK_BUFFER, 1, velocities[to]);
    glEnable(GL_RASTERIZER_DISCARD);
    api->begin_feedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, particle_count);
    api->end_feedback();
    glDisable(GL_RASTERIZER_DISCARD);
    return to;
}

static void begin_picture(void) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glFrustum(-0.4 * scene_aspect(), 0.4 * scene_aspect(), -0.4, 0.4, 1, 100);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    glTranslatef(0, -1.6f, -16.5f);
    glRotatef(18, 1, 0, 0);
    glUseProgram(draw_program);
}

static void set_up_spheres(const spelling *chosen) {
    set_up_particles(chosen, SPHERES);
    sphere = mesh_upload(mesh_sphere(12, 6));
    glDisableVertexAttribArray(0);
    glVertexPointer(3, GL_FLOAT, sizeof(mesh_vertex), (void *)offsetof(mesh_vertex, position));
    glNormalPointer(GL_FLOAT, sizeof(mesh_vertex), (void *)offsetof(mesh_vertex, normal));
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    draw_program = program_create(shaders, api->sphere_shaders);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

static void draw_spheres(int frame) {
    int side = step(frame);
    begin_picture();
    api->bind_positions(draw_program, positions[side]);
    mesh_draw(&sphere, SPHERES);
}

static void set_up_sprites(const spelling *chosen) {
    set_up_particles(chosen, SPRITES);
    draw_program = program_unlinked(shaders, "sprite.vert sprite.frag");
    glBindAttribLocation(draw_program, POSITION, "position");
    program_link(draw_program);
    glEnable(GL_POINT_SPRITE);
    glEnable(GL_VERTEX_PROGRAM_POINT_SIZE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
}

static void draw_some_sprites(int frame, int count) {
    int side = step(frame);
    begin_picture();
    glBindVertexArray(sources[side]);
    glDrawArrays(GL_POINTS, 0, count);
}

static void draw_sprites(int frame) {
    draw_some_sprites(frame, SPRITES);
}

/* All the particles step, and just enough are drawn to see that they did. */
static void draw_sample(int frame) {
    draw_some_sprites(frame, 1000);
}

#define IN_BOTH_SPELLINGS(id, title, width, height, counted_as, set_up_with, draw_frame) \
    static void set_up_old_##id(void) { \
        set_up_with(&shader_model_4); \
    } \
    static void set_up_core_##id(void) { \
        set_up_with(&core); \
    } \
    SCENE(old_##id, title, width, height, .extension = "GL_EXT_bindable_uniform", .twin = title "-core", \
          .kind = counted_as, .set_up = set_up_old_##id, .draw = draw_frame) \
    SCENE(core_##id, title "-core", width, height, .kind = counted_as, .set_up = set_up_core_##id, .draw = draw_frame)

IN_BOTH_SPELLINGS(spheres, "spheres", 1280, 720, SCENE_GEOMETRY, set_up_spheres, draw_spheres)
IN_BOTH_SPELLINGS(sprites, "sprites", 1280, 720, SCENE_GEOMETRY, set_up_sprites, draw_sprites)
IN_BOTH_SPELLINGS(step, "particle-step", 160, 90, SCENE_COMPUTE, set_up_sprites, draw_sample)
