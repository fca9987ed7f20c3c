/* Lit meshes, from a million triangles down, through the vertex work of games and viewers. */
#include "kit.h"

BENCH_SHADERS("meshes");

typedef struct {
    int columns, rows;
    const char *program;
} knot_variant;

static mesh shape;
static target offscreen;

static void set_up_knot(void) {
    const knot_variant *knot = variant();
    shape = mesh_upload(mesh_knot(knot->columns, knot->rows > 100 ? amount(knot->rows) : knot->rows));
    GLuint program = program_unlinked(shaders, knot->program ? knot->program : "mesh.vert lit.frag");
    glBindAttribLocation(program, 0, "position"); /* GLSL ES 1.00 cannot say so itself */
    glBindAttribLocation(program, 1, "normal");
    program_link(program);
    prepare_lit_program();
}

static void draw_knot(int frame) {
    clear_window();
    draw_shape(&shape, GLMS_VEC3_ZERO, 1, angle_of(frame));
}

#define KNOT(...) VARIANT(knot_variant, __VA_ARGS__)
BENCH(GEOMETRY, "mesh-1m", set_up_knot, draw_knot, HD, .core_version = 33, KNOT(250, 2000))
BENCH(GEOMETRY, "mesh-50k", set_up_knot, draw_knot, HD, .core_version = 33, KNOT(56, 448))
BENCH(GEOMETRY, "mesh-2k", set_up_knot, draw_knot, HD, .core_version = 33, KNOT(12, 84))
BENCH(GEOMETRY, "mesh-50k-4x", set_up_knot, draw_knot, HD, .core_version = 33, .samples = 4, KNOT(56, 448))
BENCH(GEOMETRY, "mesh-10k-8x", set_up_knot, draw_knot, HD, CORE, .samples = 8, KNOT(24, 210))
BENCH(GEOMETRY, "outlined-faces", set_up_knot, draw_knot, HD, CORE,
      KNOT(32, 256, "mesh.vert outline.geom outline.frag"))
BENCH(GEOMETRY, "es-mesh", set_up_knot, draw_knot, HD, .es_version = 20, KNOT(40, 300, "es.vert es.frag"))
BENCH(API, "glx-small-window", set_up_knot, draw_knot, SIZED(300, 300), .surface = ON_GLX_WINDOW, KNOT(8, 60))
BENCH(TRANSFER, "glx-present", set_up_knot, draw_knot, SIZED(1280, 1000), CORE, .surface = ON_GLX_WINDOW,
      KNOT(4, 40, "mesh.vert normal.frag"))
BENCH(TRANSFER, "egl-present", set_up_knot, draw_knot, HD, CORE, .surface = ON_EGL_WINDOW,
      KNOT(4, 40, "mesh.vert normal.frag"))
BENCH(TRANSFER, "osmesa-present", set_up_knot, draw_knot, FULL_HD, .surface = ON_OSMESA,
      KNOT(4, 40, "mesh.vert normal.frag"))
BENCH(SCALING, "triangles-x1", set_up_knot, draw_knot, SIZED(320, 180), CORE, KNOT(100, 1000))
BENCH(SCALING, "triangles-x10", set_up_knot, draw_knot, SIZED(320, 180), CORE, KNOT(316, 3165))
BENCH(SCALING, "pixels-x1", set_up_knot, draw_knot, HD, CORE, KNOT(12, 84))
BENCH(SCALING, "pixels-x10", set_up_knot, draw_knot, SIZED(4048, 2277), CORE, KNOT(12, 84))

/* A crowd, each member posed by four of its 32 bones a vertex. */
static void draw_crowd(int frame) {
    mat4s bones[32];
    uint32_t seed = 2;
    clear_window();
    for (int member = 0; member < 40; member++) {
        for (int i = 0; i < COUNT_OF(bones); i++)
            bones[i] = model_matrix(GLMS_VEC3_ZERO, 1, 0.2f * sinf((float)(i + member)));
        glUniformMatrix4fv(uniform("bones"), COUNT_OF(bones), GL_FALSE, bones[0].raw[0]);
        draw_shape(&shape, random_place(&seed), 0.25f, angle_of(frame));
    }
}

BENCH(GEOMETRY, "skinning", set_up_knot, draw_crowd, HD, CORE, KNOT(20, 160, "skinned.vert lit.frag"))

/* A sectioned model seen from inside: many triangles cross the near plane, the sides or one of three user planes. */
static void draw_sections(int frame) {
    for (int plane = 0; plane < 3; plane++)
        glEnable(GL_CLIP_DISTANCE0 + plane);
    glDisable(GL_CULL_FACE);
    clear_window();
    for (int copy = 0; copy < amount(24); copy++)
        draw_shape(&shape, (vec3s){{0, 0, 2.2f}}, 1.5f + 0.1f * (float)copy, angle_of(frame) + (float)copy);
}

BENCH(GEOMETRY, "clipping", set_up_knot, draw_sections, HD, CORE, KNOT(24, 40, "section.vert normal.frag"))

static void set_up_shadow_map(void) {
    set_up_knot();
    offscreen = target_create(GL_DEPTH_COMPONENT24, amount(2048), amount(2048));
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(2, 4);
}

static void draw_shadow_map(int frame) {
    uint32_t seed = 5;
    target_bind(&offscreen);
    glClear(GL_DEPTH_BUFFER_BIT);
    for (int i = 0; i < amount(100); i++)
        draw_shape(&shape, random_place(&seed), 0.3f, angle_of(frame) + (float)i);
    show_texture(offscreen.texture);
}

BENCH(GEOMETRY, "depth-only", set_up_shadow_map, draw_shadow_map, THUMBNAIL, CORE,
      KNOT(12, 84, "orthographic.vert empty.frag"))

/* Strips with restarts and 16-bit indices, whose heights come from a texture. */
enum { TILE_SIDE = 65, STRIP_LENGTH = 2 * TILE_SIDE + 1 };

static void set_up_terrain(void) {
    static uint16_t indices[TILE_SIDE - 1][STRIP_LENGTH];
    for (int row = 0; row < TILE_SIDE - 1; row++)
        for (int i = 0; i < STRIP_LENGTH; i++)
            indices[row][i] = i == STRIP_LENGTH - 1 ? UINT16_MAX : (uint16_t)((row + i % 2) * TILE_SIDE + i / 2);
    vertex_array_create();
    buffer_create(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    texture_pattern(512, 4);
    program_create(shaders, "heights.vert normal.frag");
    uniform_mat4("camera", camera_matrix((vec3s){{0, 0.7f, 1.2f}}, GLMS_VEC3_ZERO, 20));
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glEnable(GL_DEPTH_TEST);
}

static void draw_terrain(int frame) {
    clear_window();
    glDrawElementsInstanced(GL_TRIANGLE_STRIP, (TILE_SIDE - 1) * STRIP_LENGTH, GL_UNSIGNED_SHORT, NULL, amount(64));
}

BENCH(GEOMETRY, "terrain-strips", set_up_terrain, draw_terrain, HD, CORE)
