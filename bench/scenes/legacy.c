/* Old-style GL: a lit, textured knot by fixed function, sent three ways. */
#include "kit.h"

static mesh knot;
static GLuint list;

static void set_up(void) {
    knot = mesh_knot(56, amount(448));
    texture_pattern(256, 2);
    glMatrixMode(GL_PROJECTION);
    glLoadMatrixf(glms_perspective(glm_rad(45), scene_aspect(), 0.1f, 20).raw[0]);
    glMatrixMode(GL_MODELVIEW);
    glLightfv(GL_LIGHT0, GL_POSITION, (const GLfloat[]){2, 3, 2, 1});
    glMaterialfv(GL_FRONT, GL_SPECULAR, (const GLfloat[]){0.6f, 0.6f, 0.6f, 1});
    glMaterialf(GL_FRONT, GL_SHININESS, 40);
    const GLenum enabled[] = {GL_LIGHTING, GL_LIGHT0, GL_TEXTURE_2D, GL_DEPTH_TEST, GL_CULL_FACE};
    for (size_t i = 0; i < sizeof enabled / sizeof enabled[0]; i++)
        glEnable(enabled[i]);
}

static void begin_frame(int frame) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glLoadIdentity();
    glTranslatef(0, 0, -2.6f);
    glRotatef(20 + (float)(frame % 4), 0.3f, 0.4f, 1);
}

/* A glBegin for each pair of triangles, as modelling programs do. */
static void send_vertices(void) {
    for (int first = 0; first < knot.index_count; first += 6) {
        glBegin(GL_TRIANGLES);
        for (int i = first; i < first + 6; i++) {
            const mesh_vertex *vertex = &knot.vertices[knot.indices[i]];
            glNormal3fv(vertex->normal.raw);
            glTexCoord2fv(vertex->uv.raw);
            glVertex3fv(vertex->position.raw);
        }
        glEnd();
    }
}

static void draw_immediate(int frame) {
    begin_frame(frame);
    send_vertices();
}

static void set_up_list(void) {
    set_up();
    list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    send_vertices();
    glEndList();
}

static void draw_list(int frame) {
    begin_frame(frame);
    glCallList(list);
}

static void set_up_wireframe(void) {
    set_up();
    glDisable(GL_TEXTURE_2D);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glVertexPointer(3, GL_FLOAT, sizeof(mesh_vertex), &knot.vertices->position);
    glNormalPointer(GL_FLOAT, sizeof(mesh_vertex), &knot.vertices->normal);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
}

static void draw_client_arrays(int frame) {
    begin_frame(frame);
    glDrawElements(GL_TRIANGLES, knot.index_count, GL_UNSIGNED_INT, knot.indices);
}

SCENE(immediate, "immediate-mode", 1280, 720, .kind = SCENE_API, .set_up = set_up, .draw = draw_immediate)
SCENE(display_list, "display-list", 1280, 720, .kind = SCENE_API, .set_up = set_up_list, .draw = draw_list)
SCENE(wireframe, "wireframe", 1280, 720, .kind = SCENE_GEOMETRY, .set_up = set_up_wireframe, .draw = draw_client_arrays)

/* A molecule viewer: one short list, called under a matrix and a material for each atom. */
static void set_up_atoms(void) {
    set_up();
    free(knot.vertices);
    free(knot.indices);
    knot = mesh_sphere(8, 4);
    list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    send_vertices();
    glEndList();
    glDisable(GL_TEXTURE_2D);
    glEnable(GL_NORMALIZE);
    glEnable(GL_FOG);
    glFogf(GL_FOG_DENSITY, 0.2f);
}

static void draw_atoms(int frame) {
    uint32_t seed = 6;
    begin_frame(frame);
    for (int i = 0; i < amount(2000); i++) {
        vec3s place = random_place(&seed);
        glPushMatrix();
        glTranslatef(place.x, place.y, place.z);
        glScalef(0.025f, 0.025f, 0.025f);
        glMaterialfv(GL_FRONT, GL_DIFFUSE, (const GLfloat[]){(float)(i % 2), 0.6f, (float)(i % 3) / 2, 1});
        glCallList(list);
        glPopMatrix();
    }
}

BENCH(API, "small-lists", set_up_atoms, draw_atoms, HD)
