/* Lit meshes, from a million triangles to a robot's 84x84 camera, and the cost of many small draws. */
#include "common/scene.h"

#include <stdio.h>
#include <string.h>

SHADER_FILE(shaders, "bench/scenes/geometry.glsl");

static mesh shapes[3];
static GLuint textures[4];
static GLint model_location, tint_location;

static void prepare_program(void) {
    uniform_mat4("camera", camera_matrix((vec3s){{0, 0, 2.6f}}, GLMS_VEC3_ZERO, 20));
    uniform_vec3("eye", (vec3s){{0, 0, 2.6f}});
    model_location = uniform("model");
    tint_location = uniform("tint");
    glClearColor(0.1f, 0.12f, 0.16f, 1);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

static void set_up_knot(int columns, int rows) {
    shapes[0] = mesh_upload(mesh_knot(columns, rows));
    program_create(shaders, "mesh.vert lit.frag");
    prepare_program();
}

static void set_up_1m(void) {
    set_up_knot(250, 2000);
}

static void set_up_50k(void) {
    set_up_knot(56, 448);
}

static void set_up_2k(void) {
    set_up_knot(12, 84);
}

static void draw_shape(const mesh *shape, vec3s place, float size, float angle) {
    mat4s model = glms_scale_uni(glms_rotate(glms_translate_make(place), angle, (vec3s){{0.3f, 0.4f, 1}}), size);
    glUniformMatrix4fv(model_location, 1, GL_FALSE, model.raw[0]);
    glBindVertexArray(shape->vertex_array);
    glDrawElements(GL_TRIANGLES, shape->index_count, GL_UNSIGNED_INT, NULL);
}

/* It rocks, so that drivers that draw different numbers of frames still do the same work in each. */
static float angle_of(int frame) {
    return 0.3f + 0.02f * (float)(frame % 4);
}

static void draw_knot(int frame) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUniform3f(tint_location, 0.9f, 0.5f, 0.2f);
    draw_shape(&shapes[0], GLMS_VEC3_ZERO, 1, angle_of(frame));
}

SCENE(mesh_1m, "mesh-1m", 1280, 720, .core_version = 33, .set_up = set_up_1m, .draw = draw_knot)
SCENE(mesh_50k, "mesh-50k", 1280, 720, .core_version = 33, .set_up = set_up_50k, .draw = draw_knot)
SCENE(mesh_2k, "mesh-2k", 1280, 720, .core_version = 33, .set_up = set_up_2k, .draw = draw_knot)
SCENE(mesh_msaa, "mesh-50k-4x", 1280, 720, 4, .core_version = 33, .set_up = set_up_50k, .draw = draw_knot)

static void set_up_objects(void) {
    shapes[0] = mesh_upload(mesh_cube());
    shapes[1] = mesh_upload(mesh_sphere(8, 4));
    shapes[2] = mesh_upload(mesh_sphere(20, 10));
    for (uint32_t i = 0; i < 4; i++)
        textures[i] = texture_pattern(64, i);
    program_create(shaders, "mesh.vert textured.frag");
    prepare_program();
}

static void draw_objects(int frame, int count, int shape_count, float size) {
    uint32_t seed = 7;
    float reach = 0.9f * scene_aspect();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (int i = 0; i < count; i++) {
        vec3s place;
        place.x = random_between(&seed, -reach, reach);
        place.y = random_between(&seed, -0.9f, 0.9f);
        place.z = random_between(&seed, -1, 0.3f);
        glBindTexture(GL_TEXTURE_2D, textures[i / 3 % 4]);
        glUniform3f(tint_location, random_between(&seed, 0.3f, 1), 0.8f, 1 - 0.1f * (float)(i % 7));
        draw_shape(&shapes[i % shape_count], place, size, angle_of(frame) + (float)i);
    }
}

static void draw_small_frame(int frame) {
    static uint8_t observation[84][84][3];
    draw_objects(frame, 12, 3, 0.28f);
    glReadPixels(0, 0, 84, 84, GL_RGB, GL_UNSIGNED_BYTE, observation);
}

static void draw_many(int frame) {
    draw_objects(frame, 10000, 2, 0.012f);
}

SCENE(small_frame, "small-frame", 84, 84, .core_version = 33, .set_up = set_up_objects, .draw = draw_small_frame)
SCENE(draws, "draws-10k", 1280, 720, .core_version = 33, .set_up = set_up_objects, .draw = draw_many)

static void set_up_material(void) {
    shapes[0] = mesh_upload(mesh_knot(12, 84));
    for (uint32_t unit = 0; unit < 3; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        texture_pattern(256, unit);
    }
}

static void set_material_uniforms(void) {
    const float lights[][3] = {{2, 2, 3}, {-3, 1, 2}, {0, -3, 2}, {1, 3, -2}};
    const float colors[][3] = {{30, 26, 22}, {6, 9, 16}, {8, 4, 3}, {20, 20, 20}};
    glUniform3fv(uniform("light_positions"), 4, lights[0]);
    glUniform3fv(uniform("light_colors"), 4, colors[0]);
    glUniform1i(uniform("normal_map"), 1);
    glUniform1i(uniform("surface_map"), 2);
}

static GLuint use_material(int variant) {
    /* A constant in each shader changes, so that no cache of code can answer. */
    GLuint program = glCreateProgram();
    const char *names[] = {"mesh.vert", "pbr.frag"};
    for (int i = 0; i < 2; i++) {
        char *source = shader_source(shaders, names[i]);
        char digits[16];
        snprintf(digits, sizeof digits, "%04d", variant % 10000);
        memcpy(strstr(source, "1.000000") + 4, digits, 4);
        shader_attach(program, names[i], source);
        free(source);
    }
    program_link(program);
    prepare_program();
    set_material_uniforms();
    return program;
}

static void set_up_pbr(void) {
    set_up_material();
    use_material(0);
}

static void compile_and_draw(int frame) {
    static int variant;
    GLuint program = use_material(variant += 3);
    draw_knot(frame);
    glUseProgram(0);
    glDeleteProgram(program);
}

SCENE(pbr, "pbr", 1280, 720, .core_version = 33, .set_up = set_up_pbr, .draw = draw_knot)
SCENE(compile, "pbr-compile", 32, 32, .core_version = 33, .set_up = set_up_material, .draw = compile_and_draw)
