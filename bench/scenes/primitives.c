/* Unlit points, lines and triangles of awkward sizes, as plots, maps, scans and drawings have them. */
#include "kit.h"

BENCH_SHADERS("primitives");

typedef struct {
    GLenum mode;
    int count;
    float length, width; /* in pixels */
    float stride;        /* how far each lies from the one before, at most */
    bool is_blended;
    const char *program;
} soup;

static int vertex_count;

static float wander(uint32_t *seed, float from, float reach) {
    float to = from + random_between(seed, -reach, reach);
    return fabsf(to) > 1 ? copysignf(2, to) - to : to;
}

static void scatter(const soup *own, flat_vertex *vertices, int corners) {
    uint32_t seed = 11;
    float pixel = 2.0f / 720, x = 0, y = 0, z = 0;
    for (flat_vertex *corner = vertices; corner < vertices + vertex_count; corner += corners) {
        x = wander(&seed, x, own->stride * pixel);
        y = wander(&seed, y, own->stride * pixel);
        z = wander(&seed, z, 0.01f);
        float angle = random_between(&seed, 0, 2 * GLM_PIf), dx = pixel * cosf(angle), dy = pixel * sinf(angle);
        corner[0] = flat_vertex_at(x, y, z);
        if (corners > 1)
            corner[1] = flat_vertex_at(x + own->length * dx, y + own->length * dy, z);
        if (corners > 2)
            corner[2] = flat_vertex_at(x - own->width * dy, y + own->width * dx, z);
    }
}

static void set_up(void) {
    const soup *own = variant();
    int corners = own->mode == GL_TRIANGLES ? 3 : own->mode == GL_LINES ? 2 : 1;
    vertex_count = corners * amount(own->count);
    flat_vertex *vertices = allocate(vertex_count, sizeof *vertices);
    scatter(own, vertices, corners);
    vertex_array_create();
    buffer_create(GL_ARRAY_BUFFER, vertex_count * sizeof *vertices, vertices);
    free(vertices);
    flat_attributes(NULL);
    texture_pattern(64, 1);
    program_create(shaders, own->program ? own->program : "flat.vert flat.frag");
    glUniform1f(uniform("point_size"), own->width);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glLineWidth(own->width);
    if (own->is_blended)
        blend_with(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    else
        glEnable(GL_DEPTH_TEST);
}

static void draw(int frame) {
    const soup *own = variant();
    clear_window();
    glDrawArrays(own->mode, 0, vertex_count);
}

#define SOUP(kind, title, ...) BENCH(kind, title, set_up, draw, HD, CORE, VARIANT(soup, __VA_ARGS__))
SOUP(GEOMETRY, "triangles-subpixel", GL_TRIANGLES, 500000, 1, 0.8f, 6)
SOUP(GEOMETRY, "triangles-thin", GL_TRIANGLES, 10000, 300, 1.5f, 60)
SOUP(GEOMETRY, "triangles-blended", GL_TRIANGLES, 50000, 14, 9, 20, .is_blended = true)
SOUP(GEOMETRY, "line-plot", GL_LINE_STRIP, 300000, 0, 1, 5)
SOUP(GEOMETRY, "lines-long", GL_LINES, 5000, 300, 1, 200, .is_blended = true)
SOUP(GEOMETRY, "lines-wide", GL_LINES, 30000, 25, 4, 25)
SOUP(GEOMETRY, "point-cloud", GL_POINTS, 1000000, 0, 1, 40)
SOUP(GEOMETRY, "scatter-plot", GL_POINTS, 100000, 0, 6, 400, .program = "flat.vert disc.frag")
SOUP(FILL, "smoke-sprites", GL_POINTS, 3000, 0, 48, 100, .is_blended = true, .program = "flat.vert puff.frag")
SOUP(FILL, "triangles-large", GL_TRIANGLES, 100, 700, 500, 300, .is_blended = true)
