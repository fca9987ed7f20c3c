/* Many small lit objects, one draw each, with something changed between the draws. */
#include "kit.h"

BENCH_SHADERS("objects");

typedef struct {
    int count, shape_count;
    float size;
    void (*before)(int index), (*after)(int index);
} crowd;

enum { MOST_QUERIES = 1000 };
static mesh shapes[3];
static GLuint textures[4], programs[4], queries[MOST_QUERIES];
static target thumbnails[8];

static void set_up(void) {
    shapes[0] = mesh_upload(mesh_cube());
    shapes[1] = mesh_upload(mesh_sphere(8, 4));
    shapes[2] = mesh_upload(mesh_sphere(20, 10));
    for (uint32_t i = 0; i < 4; i++)
        textures[i] = texture_pattern(64, i);
    program_create(shaders, "mesh.vert textured.frag");
    prepare_lit_program();
}

static void draw(int frame) {
    const crowd *own = variant();
    uint32_t seed = 7;
    clear_window();
    for (int i = 0, count = own->count > 100 ? amount(own->count) : own->count; i < count; i++) {
        vec3s place = random_place(&seed);
        if (own->before)
            own->before(i);
        glBindTexture(GL_TEXTURE_2D, textures[i / 3 % 4]);
        set_tint(random_between(&seed, 0.3f, 1), 0.8f, 1 - 0.1f * (float)(i % 7));
        draw_shape(&shapes[i % own->shape_count], place, own->size, angle_of(frame) + (float)i);
        if (own->after)
            own->after(i);
    }
}

static void draw_and_observe(int frame) {
    static uint8_t observation[84][84][3];
    draw(frame);
    glReadPixels(0, 0, 84, 84, GL_RGB, GL_UNSIGNED_BYTE, observation);
}

#define CROWD(...) VARIANT(crowd, __VA_ARGS__)
BENCH(API, "small-frame", set_up, draw_and_observe, SIZED(84, 84), .core_version = 33, CROWD(12, 3, 0.28f))
BENCH(API, "osmesa-small-frame", set_up, draw, SIZED(128, 128), .surface = ON_OSMESA, CROWD(30, 3, 0.2f))
BENCH(API, "draws-10k", set_up, draw, HD, .core_version = 33, CROWD(10000, 2, 0.012f))
BENCH(SCALING, "draws-x1", set_up, draw, SIZED(320, 180), CORE, CROWD(5000, 1, 0.012f))
BENCH(SCALING, "draws-x10", set_up, draw, SIZED(320, 180), CORE, CROWD(50000, 1, 0.012f))

/* The programs have their uniforms at the same locations. */
static void set_up_programs(void) {
    const char *names[] = {"placed.vert plain.frag", "placed.vert mapped.frag", "placed.vert rim.frag",
                           "placed.vert fog.frag"};
    set_up();
    for (int i = 0; i < COUNT_OF(programs); i++) {
        programs[i] = program_create(shaders, names[i]);
        prepare_lit_program();
    }
    glBlendFunc(GL_ONE, GL_ONE);
}

static void change_program(int index) {
    glUseProgram(programs[index % COUNT_OF(programs)]);
}

static void change_state(int index) {
    (index % 3 == 1 ? glEnable : glDisable)(GL_BLEND);
    (index % 4 ? glEnable : glDisable)(GL_CULL_FACE);
    glDepthFunc(index % 2 ? GL_LEQUAL : GL_LESS);
    glDepthMask(index % 3 != 1);
}

static void restore_state(int index) {
    glDepthMask(GL_TRUE);
}

BENCH(API, "program-changes", set_up_programs, draw, HD, CORE, CROWD(5000, 1, 0.012f, change_program))
BENCH(API, "state-changes", set_up_programs, draw, HD, CORE, CROWD(5000, 1, 0.012f, change_state, restore_state))

static void set_up_queries(void) {
    set_up();
    glGenQueries(MOST_QUERIES, queries);
}

static void begin_query(int index) {
    glBeginQuery(GL_SAMPLES_PASSED, queries[index]);
}

static void end_query(int index) {
    glEndQuery(GL_SAMPLES_PASSED);
}

static void draw_and_count(int frame) {
    draw(frame);
    GLuint samples = 0, visible = 0;
    for (int i = 0; i < amount(MOST_QUERIES); i++) {
        glGetQueryObjectuiv(queries[i], GL_QUERY_RESULT, &samples);
        visible += samples > 0;
    }
    if (!visible)
        die("the queries saw nothing");
}

static void pick(int index) {
    float depth;
    glReadPixels(index, index / 2, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
}

BENCH(API, "occlusion-queries", set_up_queries, draw_and_count, HD, CORE,
      CROWD(MOST_QUERIES, 2, 0.03f, begin_query, end_query))
BENCH(API, "picking", set_up, draw, HD, CORE, CROWD(100, 2, 0.05f, .after = pick))

/* Each object is drawn to a small target, which is then copied to its place in the window. */
static void set_up_thumbnails(void) {
    set_up();
    for (int i = 0; i < COUNT_OF(thumbnails); i++)
        thumbnails[i] = target_create(GL_RGBA8, 64, 36);
}

static void begin_thumbnail(int index) {
    target_bind(&thumbnails[index % COUNT_OF(thumbnails)]);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void end_thumbnail(int index) {
    int x = index % 20 * 64, y = index / 20 * 36;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, 64, 36, x, y, x + 64, y + 36, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

BENCH(API, "framebuffer-changes", set_up_thumbnails, draw, HD, CORE,
      CROWD(400, 2, 0.5f, begin_thumbnail, end_thumbnail))
