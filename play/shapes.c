/* Ready-made meshes that reach from -1 to 1. Each is some grids of (u, v), wrapped into space. */
#include "objects.h"

enum { MOST_DETAIL = 1024 };

typedef void surface(int grid, float u, float v, vec3 position, vec3 normal);

typedef struct {
    surface *place;
    int grids, columns, rows;
} shape;

static void place_quad(int grid, float u, float v, vec3 position, vec3 normal) {
    glm_vec3_copy((vec3){2 * u - 1, 2 * v - 1, 0}, position);
    glm_vec3_copy((vec3){0, 0, 1}, normal);
}

static void place_plane(int grid, float u, float v, vec3 position, vec3 normal) {
    glm_vec3_copy((vec3){2 * u - 1, 0, 1 - 2 * v}, position);
    glm_vec3_copy((vec3){0, 1, 0}, normal);
}

static void place_box(int grid, float u, float v, vec3 position, vec3 normal) {
    int axis = grid / 2;
    float side = grid % 2 ? -1 : 1;
    glm_vec3_zero(normal);
    normal[axis] = position[axis] = side;
    position[(axis + 1) % 3] = side * (2 * u - 1);
    position[(axis + 2) % 3] = 2 * v - 1;
}

static void point_outward(float longitude, float latitude, vec3 direction) {
    glm_vec3_copy((vec3){sinf(longitude) * cosf(latitude), sinf(latitude), cosf(longitude) * cosf(latitude)},
                  direction);
}

static void place_sphere(int grid, float u, float v, vec3 position, vec3 normal) {
    point_outward(2 * GLM_PIf * u, GLM_PIf * (v - 0.5f), normal);
    glm_vec3_copy(normal, position);
}

static void place_torus(int grid, float u, float v, vec3 position, vec3 normal) {
    point_outward(2 * GLM_PIf * u, 2 * GLM_PIf * v, normal);
    point_outward(2 * GLM_PIf * u, 0, position);
    glm_vec3_scale(position, 0.7f, position);
    glm_vec3_muladds(normal, 0.3f, position);
}

static void add_vertices(lua_State *L, shape s) {
    size_t count = (size_t)s.grids * (s.rows + 1) * (s.columns + 1);
    vec3 *positions = lua_newuserdatauv(L, count * (2 * sizeof(vec3) + sizeof(vec2)), 0), *normals = positions + count;
    vec2 *uvs = (vec2 *)(normals + count);
    lua_insert(L, -2);
    for (size_t i = 0; i < count; i++) {
        size_t row = i / (s.columns + 1);
        uvs[i][0] = (float)(i % (s.columns + 1)) / (float)s.columns;
        uvs[i][1] = (float)(row % (s.rows + 1)) / (float)s.rows;
        s.place((int)(row / (s.rows + 1)), uvs[i][0], uvs[i][1], positions[i], normals[i]);
    }
    play_add_stream(L, "position", GL_FLOAT_VEC3, count, positions);
    play_add_stream(L, "normal", GL_FLOAT_VEC3, count, normals);
    play_add_stream(L, "uv", GL_FLOAT_VEC2, count, uvs);
}

static void add_indices(lua_State *L, shape s) {
    size_t cells = (size_t)s.grids * s.rows * s.columns;
    uint32_t(*indices)[6] = lua_newuserdatauv(L, cells * sizeof *indices, 0);
    lua_insert(L, -2);
    for (uint32_t cell = 0; cell < cells; cell++) {
        uint32_t row = cell / s.columns + cell / s.columns / s.rows;
        uint32_t low = row * (s.columns + 1) + cell % s.columns, high = low + s.columns + 1;
        memcpy(indices[cell], (uint32_t[]){low, low + 1, high + 1, low, high + 1, high}, sizeof *indices);
    }
    play_add_stream(L, "indices", GL_UNSIGNED_INT, 6 * cells, indices);
}

static int push_shape(lua_State *L, shape s) {
    lua_newtable(L);
    add_vertices(L, s);
    add_indices(L, s);
    return 1;
}

static int check_detail(lua_State *L, int least, int absent) {
    return lua_isnoneornil(L, 1) ? absent : play_to_integer(L, 1, "the detail", least, MOST_DETAIL);
}

static int quad(lua_State *L) {
    return push_shape(L, (shape){place_quad, 1, 1, 1});
}

static int box(lua_State *L) {
    return push_shape(L, (shape){place_box, 6, 1, 1});
}

static int plane(lua_State *L) {
    int detail = check_detail(L, 1, 1);
    return push_shape(L, (shape){place_plane, 1, detail, detail});
}

static int sphere(lua_State *L) {
    int detail = check_detail(L, 2, 16);
    return push_shape(L, (shape){place_sphere, 1, 2 * detail, detail});
}

static int torus(lua_State *L) {
    int detail = check_detail(L, 3, 16);
    return push_shape(L, (shape){place_torus, 1, 2 * detail, detail});
}

void play_open_shapes(lua_State *L) {
    static const luaL_Reg shapes[] = {
        {"quad", quad}, {"box", box}, {"plane", plane}, {"sphere", sphere}, {"torus", torus}, {NULL},
    };
    luaL_newlib(L, shapes);
    lua_setglobal(L, "shape");
}
