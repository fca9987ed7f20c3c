/* Deferred shading with multiple render targets. One pass writes colour, normal, position and an integer id to targets
 * of four formats; a second lights them. The id under the middle of the window is read back, and that object glows. */
#include "common/scene.h"

SHADER_FILE(shaders, "examples/deferred.glsl");

enum { WIDTH = 1280, HEIGHT = 720, OBJECTS = 121, LIGHTS = 16 };
enum { ALBEDO, NORMAL, POSITION, ID, TARGET_COUNT };

static GLuint geometry_program, lighting_program, geometry_buffer;
static mesh knot, ground;

static void set_up_geometry_buffer(void) {
    static const GLenum formats[TARGET_COUNT] = {GL_RGBA8, GL_RGB10_A2, GL_RGBA16F, GL_R32UI};
    GLenum attachments[TARGET_COUNT];
    glGenFramebuffers(1, &geometry_buffer);
    glBindFramebuffer(GL_FRAMEBUFFER, geometry_buffer);
    for (int target = 0; target < TARGET_COUNT; target++) {
        attachments[target] = GL_COLOR_ATTACHMENT0 + target;
        glActiveTexture(GL_TEXTURE0 + target);
        glFramebufferTexture(GL_FRAMEBUFFER, attachments[target], texture_target(formats[target], WIDTH, HEIGHT), 0);
    }
    glActiveTexture(GL_TEXTURE0 + TARGET_COUNT);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture_target(GL_DEPTH_COMPONENT24, WIDTH, HEIGHT), 0);
    glDrawBuffers(TARGET_COUNT, attachments);
    glReadBuffer(attachments[ID]);
}

static void set_up(void) {
    knot = mesh_upload(mesh_knot(10, 60));
    ground = mesh_upload(mesh_cube());
    set_up_geometry_buffer();
    geometry_program = program_create(shaders, "object.vert object.frag");
    lighting_program = program_create(shaders, "screen.vert lighting.frag");
    glUniform1i(uniform("albedos"), ALBEDO);
    glUniform1i(uniform("normals"), NORMAL);
    glUniform1i(uniform("positions"), POSITION);
    glUniform1i(uniform("ids"), ID);
    glEnable(GL_CULL_FACE);
}

static void draw_geometry(vec3s eye) {
    glBindFramebuffer(GL_FRAMEBUFFER, geometry_buffer);
    glViewport(0, 0, WIDTH, HEIGHT);
    for (int target = 0; target < ID; target++)
        glClearBufferfv(GL_COLOR, target, (const GLfloat[4]){0});
    glClearBufferuiv(GL_COLOR, ID, (const GLuint[4]){0});
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glUseProgram(geometry_program);
    uniform_mat4("camera", camera_matrix(eye, (vec3s){{0, 0.35f, 0}}, 100));
    glUniform1i(uniform("is_ground"), false);
    mesh_draw(&knot, OBJECTS);
    glUniform1i(uniform("is_ground"), true);
    mesh_draw(&ground, 1);
    glDisable(GL_DEPTH_TEST);
}

static void place_lights(float time) {
    vec3s places[LIGHTS], colors[LIGHTS];
    for (int i = 0; i < LIGHTS; i++) {
        float angle = 2.4f * (float)i + 0.4f * time, distance = 2.6f * sqrtf((float)i + 0.5f);
        places[i] = (vec3s){{distance * cosf(angle), 2.1f, distance * sinf(angle)}};
        for (int channel = 0; channel < 3; channel++)
            colors[i].raw[channel] = powf(1 + cosf(1.1f * (float)i + 2.1f * (float)channel), 2);
    }
    glUniform3fv(uniform("light_places"), LIGHTS, places[0].raw);
    glUniform3fv(uniform("light_colors"), LIGHTS, colors[0].raw);
}

static void draw(int frame) {
    vec3s eye = {{4, 8, 9.5f}};
    draw_geometry(eye);
    GLuint picked = 0;
    glReadPixels(WIDTH / 2, HEIGHT / 2, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, &picked);

    scene_bind_window();
    glUseProgram(lighting_program);
    place_lights((float)frame / 60);
    uniform_vec3("eye", eye);
    glUniform1ui(uniform("picked"), picked);
    draw_full_screen();
}

SCENE(deferred, "deferred", WIDTH, HEIGHT, .core_version = 33, .kind = SCENE_SHADING, .set_up = set_up, .draw = draw)
