#include "common/scene.h"

static mesh mesh_allocate(int vertex_count, int index_count) {
    return (mesh){allocate(vertex_count, sizeof(mesh_vertex)), allocate(index_count, sizeof(uint32_t)), vertex_count,
                  index_count};
}

static void add_quad(uint32_t *indices, uint32_t corner, uint32_t row_length) {
    const uint32_t offsets[] = {0, 1, row_length, row_length, 1, row_length + 1};
    for (int i = 0; i < 6; i++)
        indices[i] = corner + offsets[i];
}

static mesh tessellate(int columns, int rows, mesh_vertex (*surface)(float u, float v)) {
    mesh result = mesh_allocate((columns + 1) * (rows + 1), 6 * columns * rows);
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            int index = row * (columns + 1) + column;
            result.vertices[index] = surface((float)column / (float)columns, (float)row / (float)rows);
            if (row < rows && column < columns)
                add_quad(result.indices + 6 * (row * columns + column), index, columns + 1);
        }
    }
    return result;
}

static mesh_vertex sphere(float u, float v) {
    float around = 2 * GLM_PIf * u, up = GLM_PIf * (v - 0.5f);
    vec3s point = {{sinf(around) * cosf(up), sinf(up), cosf(around) * cosf(up)}};
    return (mesh_vertex){point, point, {{2 * u, v}}};
}

mesh mesh_sphere(int columns, int rows) {
    return tessellate(columns, rows, sphere);
}

static vec3s trefoil(float angle) {
    float radius = 0.58f + 0.24f * cosf(3 * angle);
    return (vec3s){{radius * sinf(2 * angle), radius * cosf(2 * angle), 0.3f * sinf(3 * angle)}};
}

/* A tube around the trefoil; u goes around the tube and v along it. */
static mesh_vertex knot(float u, float v) {
    float along = 2 * GLM_PIf * v, around = 2 * GLM_PIf * u;
    vec3s tangent = glms_normalize(glms_vec3_sub(trefoil(along + 0.01f), trefoil(along - 0.01f)));
    vec3s side = glms_normalize(glms_cross((vec3s){{0, 0, 1}}, tangent));
    vec3s up = glms_cross(tangent, side);
    vec3s normal = glms_vec3_add(glms_vec3_scale(side, cosf(around)), glms_vec3_scale(up, sinf(around)));
    return (mesh_vertex){glms_vec3_add(trefoil(along), glms_vec3_scale(normal, 0.19f)), normal, {{u, 8 * v}}};
}

mesh mesh_knot(int columns, int rows) {
    return tessellate(columns, rows, knot);
}

mesh mesh_cube(void) {
    mesh cube = mesh_allocate(24, 36);
    for (int face = 0; face < 6; face++) {
        int axis = face % 3;
        float sign = face < 3 ? 1 : -1;
        for (int corner = 0; corner < 4; corner++) {
            mesh_vertex *vertex = &cube.vertices[4 * face + corner];
            vertex->uv = (vec2s){{(float)(corner & 1), (float)(corner >> 1)}};
            vertex->normal.raw[axis] = sign;
            vertex->position.raw[axis] = sign;
            vertex->position.raw[(axis + 1) % 3] = sign * (2 * vertex->uv.x - 1);
            vertex->position.raw[(axis + 2) % 3] = 2 * vertex->uv.y - 1;
        }
        add_quad(cube.indices + 6 * face, 4 * face, 2);
    }
    return cube;
}

mesh mesh_upload(mesh source) {
    mesh uploaded = {.vertex_count = source.vertex_count, .index_count = source.index_count};
    uploaded.vertex_array = vertex_array_create();
    buffer_create(GL_ARRAY_BUFFER, source.vertex_count * sizeof(mesh_vertex), source.vertices);
    free(source.vertices);
    buffer_create(GL_ELEMENT_ARRAY_BUFFER, source.index_count * sizeof(uint32_t), source.indices);
    free(source.indices);
    attribute_floats(0, 3, sizeof(mesh_vertex), offsetof(mesh_vertex, position), 0);
    attribute_floats(1, 3, sizeof(mesh_vertex), offsetof(mesh_vertex, normal), 0);
    attribute_floats(2, 2, sizeof(mesh_vertex), offsetof(mesh_vertex, uv), 0);
    return uploaded;
}

void mesh_draw(const mesh *drawn, int instances) {
    glBindVertexArray(drawn->vertex_array);
    glDrawElementsInstanced(GL_TRIANGLES, drawn->index_count, GL_UNSIGNED_INT, NULL, instances);
}
