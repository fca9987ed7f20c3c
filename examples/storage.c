/* Storage buffers. A compute shader moves the matrices of 100,000 cubes; the vertex shader has no attributes, and pulls
 * its matrix and vertex from storage buffers itself. The draw's arguments come from a buffer too. */
#include "common/scene.h"

SHADER_FILE(shaders, "examples/storage.glsl");

enum { INSTANCES = 100000, GROUP_SIZE = 64 };
enum { ORBITS, MATRICES, VERTICES };

static GLuint move_program, draw_program;

static GLuint create_storage(size_t size_bytes, const void *data) {
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, (GLsizeiptr)size_bytes, data, 0);
    return buffer;
}

/* A galaxy with three arms: distance, angle, height and size. */
static GLuint create_orbits(void) {
    vec4s *orbits = allocate(INSTANCES, sizeof *orbits);
    uint32_t seed = 5;
    for (int i = 0; i < INSTANCES; i++) {
        float distance = random_between(&seed, 0.5f, 30), stray = random_between(&seed, -1, 1);
        float height = random_between(&seed, -1, 1), size = random_between(&seed, 0.3f, 1);
        float angle = 2.094f * (float)(i % 3) + 0.2f * distance + 1.05f * stray * fabsf(stray);
        orbits[i] = (vec4s){{distance, angle, powf(height, 3) * 14 / (4 + distance), 0.02f + 0.1f * powf(size, 8)}};
    }
    GLuint buffer = create_storage(INSTANCES * sizeof *orbits, orbits);
    free(orbits);
    return buffer;
}

static void set_up(void) {
    mesh cube = mesh_cube();
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, ORBITS, create_orbits());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, MATRICES, create_storage(INSTANCES * sizeof(mat4s), NULL));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, VERTICES,
                     create_storage(cube.vertex_count * sizeof(mesh_vertex), cube.vertices));
    glVertexArrayElementBuffer(vertex_array_create(),
                               create_storage(cube.index_count * sizeof(uint32_t), cube.indices));
    const GLuint command[5] = {cube.index_count, INSTANCES};
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, create_storage(sizeof command, command));
    free(cube.vertices);
    free(cube.indices);

    move_program = program_create(shaders, "move.comp");
    draw_program = program_create(shaders, "pull.vert color.frag");
    glClearColor(0.02f, 0.02f, 0.05f, 1);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

static void draw(int frame) {
    glUseProgram(move_program);
    glUniform1f(uniform("time"), (float)frame / 60);
    glDispatchCompute((INSTANCES + GROUP_SIZE - 1) / GROUP_SIZE, 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);

    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUseProgram(draw_program);
    uniform_mat4("camera", camera_matrix((vec3s){{0, 22, 38}}, (vec3s){{0, -4, 0}}, 200));
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, NULL);
}

SCENE(storage, "storage", 1280, 720, .core_version = 45, .kind = SCENE_GEOMETRY, .set_up = set_up, .draw = draw)
