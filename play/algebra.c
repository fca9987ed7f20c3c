/* vec and mat. */
#include "value.h"

void play_push_vec(lua_State *L, const float *components, int size) {
    play_vec *vector = play_new_object(L, "vec", sizeof *vector, 0);
    memcpy(vector->at, components, size * sizeof *components);
    vector->size = size;
}

play_mat *play_push_mat(lua_State *L) {
    play_mat *matrix = play_new_object(L, "mat", sizeof *matrix, 0);
    glm_mat4_identity(matrix->columns);
    return matrix;
}

void play_to_vec3(lua_State *L, int index, const char *what, vec3 out) {
    play_vec *vector = play_to_object(L, index, "vec", what);
    if (vector->size != 3)
        play_fail(L, "%s must have 3 components, not %d", what, vector->size);
    glm_vec3_copy(vector->at, out);
}

/* A number stands for a vector of any size, whose components all equal it. */
static play_vec check_operand(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TNUMBER)
        return *(play_vec *)play_to_object(L, index, "vec", "an operand that is not a number");
    float value = (float)lua_tonumber(L, index);
    return (play_vec){{value, value, value, value}};
}

static int new_vec(lua_State *L) {
    play_vec result = {0};
    for (int index = 1; index <= lua_gettop(L); index++) {
        play_vec part = check_operand(L, index);
        int size = part.size ? part.size : 1;
        luaL_argcheck(L, result.size + size <= 4, index, "a vec has at most 4 components");
        memcpy(result.at + result.size, part.at, size * sizeof(float));
        result.size += size;
    }
    if (result.size < 2)
        play_fail(L, "a vec has at least 2 components");
    play_push_vec(L, result.at, result.size);
    return 1;
}

/* Gives their common size. */
static int check_operands(lua_State *L, play_vec *a, play_vec *b) {
    *a = check_operand(L, 1);
    *b = check_operand(L, 2);
    if (a->size && b->size && a->size != b->size)
        play_fail(L, "one vec has %d components and the other %d", a->size, b->size);
    return a->size ? a->size : b->size;
}

#define VEC_OPERATOR(name) \
    static int vec_##name(lua_State *L) { \
        play_vec a, b; \
        int size = check_operands(L, &a, &b); \
        glm_vec4_##name(a.at, b.at, a.at); \
        play_push_vec(L, a.at, size); \
        return 1; \
    }
VEC_OPERATOR(add)
VEC_OPERATOR(sub)
VEC_OPERATOR(mul)
VEC_OPERATOR(div)

static play_vec check_vec(lua_State *L) {
    return *(play_vec *)luaL_checkudata(L, 1, "vec");
}

static int vec_negate(lua_State *L) {
    play_vec v = check_vec(L);
    glm_vec4_negate(v.at);
    play_push_vec(L, v.at, v.size);
    return 1;
}

static int vec_equals(lua_State *L) {
    play_vec *a = luaL_testudata(L, 1, "vec"), *b = luaL_testudata(L, 2, "vec");
    lua_pushboolean(L, a && b && a->size == b->size && glm_vec4_eqv(a->at, b->at));
    return 1;
}

static int vec_dot(lua_State *L) {
    play_vec a, b;
    check_operands(L, &a, &b);
    lua_pushnumber(L, glm_vec4_dot(a.at, b.at));
    return 1;
}

static int vec_cross(lua_State *L) {
    vec3 a, b, product;
    play_to_vec3(L, 1, "each factor", a);
    play_to_vec3(L, 2, "each factor", b);
    glm_vec3_cross(a, b, product);
    play_push_vec(L, product, 3);
    return 1;
}

static int vec_length(lua_State *L) {
    play_vec v = check_vec(L);
    lua_pushnumber(L, glm_vec4_norm(v.at));
    return 1;
}

static int vec_normalize(lua_State *L) {
    play_vec v = check_vec(L);
    glm_vec4_normalize(v.at);
    play_push_vec(L, v.at, v.size);
    return 1;
}

/* Components are picked as in GLSL: v.x, or v.zyx. */
static int vec_index(lua_State *L) {
    static const char letters[] = "xyzwrgba";
    play_vec v = check_vec(L), picked = {0};
    const char *name = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    if (!*name || strlen(name) > 4 || strspn(name, letters) != strlen(name))
        return play_find_method(L);
    for (; name[picked.size]; picked.size++) {
        ptrdiff_t component = (strchr(letters, name[picked.size]) - letters) % 4;
        if (component >= v.size)
            play_fail(L, "a vec of %d components has no '%s'", v.size, name);
        picked.at[picked.size] = v.at[component];
    }
    if (picked.size == 1)
        lua_pushnumber(L, picked.at[0]);
    else
        play_push_vec(L, picked.at, picked.size);
    return 1;
}

static int vec_to_string(lua_State *L) {
    play_vec v = check_vec(L);
    for (int i = 0; i < v.size; i++) {
        char text[32];
        snprintf(text, sizeof text, "%s%g%s", i ? ", " : "vec(", v.at[i], i + 1 == v.size ? ")" : "");
        lua_pushstring(L, text);
    }
    lua_concat(L, v.size);
    return 1;
}

static play_mat *check_mat(lua_State *L) {
    return luaL_checkudata(L, 1, "mat");
}

/* A vector of three components is a point. */
static int mat_multiply(lua_State *L) {
    play_mat *left = play_to_object(L, 1, "mat", "the left factor");
    if (!luaL_testudata(L, 2, "vec")) {
        play_mat *right = play_to_object(L, 2, "mat", "a right factor that is not a vec");
        glm_mat4_mul(left->columns, right->columns, play_push_mat(L)->columns);
        return 1;
    }
    play_vec v = check_operand(L, 2);
    v.at[3] = v.size == 4 ? v.at[3] : 1;
    glm_mat4_mulv(left->columns, v.at, v.at);
    play_push_vec(L, v.at, v.size);
    return 1;
}

static int mat_inverse(lua_State *L) {
    play_mat *matrix = check_mat(L);
    glm_mat4_inv(matrix->columns, play_push_mat(L)->columns);
    return 1;
}

static int mat_transpose(lua_State *L) {
    play_mat *matrix = check_mat(L);
    glm_mat4_transpose_to(matrix->columns, play_push_mat(L)->columns);
    return 1;
}

static int mat_identity(lua_State *L) {
    play_push_mat(L);
    return 1;
}

static int mat_translate(lua_State *L) {
    vec3 offset;
    play_to_vec3(L, 1, "the offset", offset);
    glm_translate_make(play_push_mat(L)->columns, offset);
    return 1;
}

static int mat_scale(lua_State *L) {
    play_vec factors = check_operand(L, 1);
    if (factors.size)
        play_to_vec3(L, 1, "the scale", factors.at);
    glm_scale_make(play_push_mat(L)->columns, factors.at);
    return 1;
}

static void check_numbers(lua_State *L, int count, float *numbers) {
    for (int i = 0; i < count; i++)
        numbers[i] = (float)luaL_checknumber(L, i + 1);
}

static int mat_rotate(lua_State *L) {
    float degrees;
    vec3 axis;
    check_numbers(L, 1, &degrees);
    play_to_vec3(L, 2, "the axis", axis);
    glm_rotate_make(play_push_mat(L)->columns, glm_rad(degrees), axis);
    return 1;
}

static int mat_look_at(lua_State *L) {
    vec3 eye, center, up = {0, 1, 0};
    play_to_vec3(L, 1, "the eye", eye);
    play_to_vec3(L, 2, "the centre", center);
    if (!lua_isnoneornil(L, 3))
        play_to_vec3(L, 3, "up", up);
    glm_lookat(eye, center, up, play_push_mat(L)->columns);
    return 1;
}

static int mat_perspective(lua_State *L) {
    float n[4];
    check_numbers(L, 4, n);
    glm_perspective(glm_rad(n[0]), n[1], n[2], n[3], play_push_mat(L)->columns);
    return 1;
}

static int mat_ortho(lua_State *L) {
    float n[6];
    check_numbers(L, 6, n);
    glm_ortho(n[0], n[1], n[2], n[3], n[4], n[5], play_push_mat(L)->columns);
    return 1;
}

void play_open_algebra(lua_State *L) {
    static const luaL_Reg vec_operators[] = {
        {"__add", vec_add},
        {"__sub", vec_sub},
        {"__mul", vec_mul},
        {"__div", vec_div},
        {"__unm", vec_negate},
        {"__eq", vec_equals},
        {"__index", vec_index},
        {"__tostring", vec_to_string},
        {NULL},
    };
    static const luaL_Reg vec_methods[] = {
        {"dot", vec_dot}, {"cross", vec_cross}, {"length", vec_length}, {"normalize", vec_normalize}, {NULL},
    };
    static const luaL_Reg mat_operators[] = {{"__mul", mat_multiply}, {"__index", play_find_method}, {NULL}};
    static const luaL_Reg mat_methods[] = {{"inverse", mat_inverse}, {"transpose", mat_transpose}, {NULL}};
    static const luaL_Reg makers[] = {
        {"identity", mat_identity}, {"translate", mat_translate},     {"scale", mat_scale}, {"rotate", mat_rotate},
        {"look_at", mat_look_at},   {"perspective", mat_perspective}, {"ortho", mat_ortho}, {NULL},
    };
    play_define_type(L, "vec", vec_operators, vec_methods);
    play_define_type(L, "mat", mat_operators, mat_methods);
    lua_register(L, "vec", new_vec);
    luaL_newlib(L, makers);
    lua_setglobal(L, "mat");
}
