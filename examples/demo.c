/* A golden knot over a sea of marble columns: instancing, mipmapped textures, a shadow map and 4x multisampling. */
#include "common/scene.h"

SHADER_FILE(shaders, "examples/demo.glsl");

enum { COLUMNS_ACROSS = 72, PEARLS = 160, SHADOW_SIZE = 2048 };
typedef enum { COLUMN, PEARL, KNOT, KIND_COUNT } kind;

static const int instance_counts[KIND_COUNT] = {COLUMNS_ACROSS * COLUMNS_ACROSS, PEARLS, 1};
static const vec3s sun = {{-0.74f, 0.56f, 0.37f}};
static mesh meshes[KIND_COUNT];
static GLuint shadow_program, scene_program, sky_program, shadow_framebuffer, shadow_map;

static void set_up_shadow_map(void) {
    shadow_map = texture_target(GL_DEPTH_COMPONENT24, SHADOW_SIZE, SHADOW_SIZE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glGenFramebuffers(1, &shadow_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, shadow_map, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

static void set_up(void) {
    meshes[COLUMN] = mesh_upload(mesh_cube());
    meshes[PEARL] = mesh_upload(mesh_sphere(20, 10));
    meshes[KNOT] = mesh_upload(mesh_knot(32, 256));
    glActiveTexture(GL_TEXTURE1);
    texture_pattern(512, 3);
    glActiveTexture(GL_TEXTURE0);
    set_up_shadow_map();
    shadow_program = program_create(shaders, "object.vert shadow.frag");
    sky_program = program_create(shaders, "sky.vert sky.frag");
    scene_program = program_create(shaders, "object.vert object.frag");
    glUniform1i(uniform("marble"), 1);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_CULL_FACE);
}

static void draw_objects(mat4s camera, float time) {
    uniform_mat4("camera", camera);
    glUniform1f(uniform("time"), time);
    for (int drawn = KIND_COUNT - 1; drawn >= 0; drawn--) {
        glUniform1i(uniform("kind"), drawn);
        mesh_draw(&meshes[drawn], instance_counts[drawn]);
    }
}

static void draw(int frame) {
    float time = (float)frame / 60;
    mat4s sun_view = glms_lookat(glms_vec3_scale(sun, 50), GLMS_VEC3_ZERO, (vec3s){{0, 1, 0}});
    mat4s sun_camera = glms_mat4_mul(glms_ortho(-34, 34, -22, 22, 1, 110), sun_view);
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_framebuffer);
    glViewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(shadow_program);
    draw_objects(sun_camera, time);

    vec3s eye = {{19 * sinf(0.5f + 0.1f * time), 7.5f, 19 * cosf(0.5f + 0.1f * time)}};
    mat4s camera = camera_matrix(eye, (vec3s){{0, 3.9f, 0}}, 200);
    scene_bind_window();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(scene_program);
    uniform_mat4("sun_camera", sun_camera);
    uniform_vec3("sun", sun);
    uniform_vec3("eye", eye);
    draw_objects(camera, time);

    glUseProgram(sky_program);
    uniform_mat4("inverse_camera", glms_mat4_inv(camera));
    uniform_vec3("sun", sun);
    uniform_vec3("eye", eye);
    draw_full_screen();
}

SCENE(demo, "demo", 1280, 720, 4, .core_version = 33, .kind = SCENE_SHADING, .set_up = set_up, .draw = draw)
