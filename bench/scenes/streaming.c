/* The ways in which programs hand over a little new data for each draw. */
#include "kit.h"

#include <string.h>

BENCH_SHADERS("streaming");

typedef struct {
    int draws, triangles_each;
    void (*send)(int index, const flat_vertex *vertices, int count);
    const char *program;
} stream;

enum { MOST_VERTICES = 120000, BLOCK_BYTES = 256 };
static flat_vertex all_vertices[MOST_VERTICES];

static void set_up_program(void) {
    const stream *own = variant();
    uint32_t seed = 4;
    for (int i = 0; i < own->draws * own->triangles_each; i++) {
        float x = random_between(&seed, -1, 1), y = random_between(&seed, -1, 1);
        for (int corner = 0; corner < 3; corner++)
            all_vertices[3 * i + corner] =
                flat_vertex_at(x + (corner == 1 ? 0.012f : 0), y + (corner == 2 ? 0.02f : 0), 0);
    }
    GLuint program = program_unlinked(shaders, own->program ? own->program : "flat.vert flat.frag");
    glBindAttribLocation(program, 0, "position");
    glBindAttribLocation(program, 1, "paint");
    program_link(program);
}

static void set_up(void) {
    set_up_program();
    vertex_array_create();
    buffer_create(GL_ARRAY_BUFFER, sizeof all_vertices, NULL);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof all_vertices, all_vertices);
    flat_attributes(NULL);
}

static void draw(int frame) {
    const stream *own = variant();
    int count = 3 * own->triangles_each;
    clear_window();
    for (int i = 0, draws = amount(own->draws); i < draws; i++)
        own->send(i, all_vertices + i * count, count);
}

static void overwrite(int index, const flat_vertex *vertices, int count) {
    glBufferSubData(GL_ARRAY_BUFFER, 0, count * (GLsizeiptr)sizeof *vertices, vertices);
    glDrawArrays(GL_TRIANGLES, 0, count);
}

static void orphan(int index, const flat_vertex *vertices, int count) {
    glBufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof *vertices, vertices, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, count);
}

static void append(int index, const flat_vertex *vertices, int count) {
    GLsizeiptr size_bytes = count * (GLsizeiptr)sizeof *vertices;
    GLbitfield access = GL_MAP_WRITE_BIT | (index ? GL_MAP_UNSYNCHRONIZED_BIT : GL_MAP_INVALIDATE_BUFFER_BIT);
    memcpy(glMapBufferRange(GL_ARRAY_BUFFER, index * size_bytes, size_bytes, access), vertices, size_bytes);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glDrawArrays(GL_TRIANGLES, index * count, count);
}

static void make_objects(int index, const flat_vertex *vertices, int count) {
    GLuint vertex_array = vertex_array_create();
    GLuint buffer = buffer_create(GL_ARRAY_BUFFER, count * sizeof *vertices, vertices);
    flat_attributes(NULL);
    glDrawArrays(GL_TRIANGLES, 0, count);
    glDeleteBuffers(1, &buffer);
    glDeleteVertexArrays(1, &vertex_array);
}

static void point_at_memory(int index, const flat_vertex *vertices, int count) {
    flat_attributes(vertices);
    glDrawArrays(GL_TRIANGLES, 0, count);
}

#define STREAM(...) VARIANT(stream, __VA_ARGS__)
BENCH(API, "buffer-updates", set_up, draw, HD, CORE, STREAM(5000, 1, overwrite))
BENCH(API, "buffer-orphans", set_up, draw, HD, CORE, STREAM(2000, 8, orphan))
BENCH(API, "buffer-ring", set_up, draw, HD, CORE, STREAM(4000, 4, append))
BENCH(API, "new-vertex-arrays", set_up, draw, SIZED(640, 360), CORE, STREAM(500, 12, make_objects))
BENCH(API, "es-client-arrays", set_up_program, draw, HD, .es_version = 20,
      STREAM(5000, 2, point_at_memory, "es.vert es.frag"))

static void set_up_block(void) {
    set_up();
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer_create(GL_UNIFORM_BUFFER, BLOCK_BYTES, NULL));
}

static void update_block(int index, const flat_vertex *vertices, int count) {
    mat4s model = glms_translate_make((vec3s){{0.001f * (float)(index % 50), 0, 0}});
    glBufferSubData(GL_UNIFORM_BUFFER, 0, sizeof model, &model);
    glDrawArrays(GL_TRIANGLES, index * count, count);
}

BENCH(API, "uniform-block-updates", set_up_block, draw, HD, CORE, STREAM(5000, 4, update_block, "block.vert flat.frag"))

/* A user interface: blended, textured lists of triangles, each under a scissor of its own. */
static void set_up_interface(void) {
    set_up();
    texture_pattern(512, 2);
    blend_with(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static void draw_panel(int index, const flat_vertex *vertices, int count) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(index % 7 * 40, index % 5 * 30, 1000, 600);
    orphan(index, vertices, count);
    glDisable(GL_SCISSOR_TEST);
}

BENCH(API, "es-interface", set_up_interface, draw, HD, .es_version = 30,
      STREAM(200, 100, draw_panel, "es.vert glyph.frag"))

static void set_up_indirect(void) {
    const stream *own = variant();
    set_up();
    GLuint(*commands)[4] = allocate(own->draws, sizeof *commands);
    GLuint count = 3 * own->triangles_each;
    for (int i = 0; i < own->draws; i++)
        memcpy(commands[i], (GLuint[]){count, 1, i * count, 0}, sizeof commands[i]);
    buffer_create(GL_DRAW_INDIRECT_BUFFER, own->draws * sizeof *commands, commands);
    free(commands);
}

static void draw_indirect(int frame) {
    const stream *own = variant();
    clear_window();
    glMultiDrawArraysIndirect(GL_TRIANGLES, NULL, amount(own->draws), 0);
}

BENCH(API, "multi-draw-indirect", set_up_indirect, draw_indirect, HD, CORE, STREAM(10000, 4))
