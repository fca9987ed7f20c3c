#include "value.h"

#define VECTORS(prefix, GL_NAME, scalar) \
    {prefix "vec2", GL_NAME##_VEC2, scalar, 2, 1}, {prefix "vec3", GL_NAME##_VEC3, scalar, 3, 1}, { \
        prefix "vec4", GL_NAME##_VEC4, scalar, 4, 1 \
    }

static const play_type types[] = {
    {"float", GL_FLOAT, GL_FLOAT, 1, 1},
    VECTORS("", GL_FLOAT, GL_FLOAT),
    {"int", GL_INT, GL_INT, 1, 1},
    VECTORS("i", GL_INT, GL_INT),
    {"uint", GL_UNSIGNED_INT, GL_UNSIGNED_INT, 1, 1},
    VECTORS("u", GL_UNSIGNED_INT, GL_UNSIGNED_INT),
    {"bool", GL_BOOL, GL_INT, 1, 1},
    VECTORS("b", GL_BOOL, GL_INT),
    {"mat2", GL_FLOAT_MAT2, GL_FLOAT, 2, 2},
    {"mat3", GL_FLOAT_MAT3, GL_FLOAT, 3, 3},
    {"mat4", GL_FLOAT_MAT4, GL_FLOAT, 4, 4},
};

const play_type *play_find_type(GLenum gl_type) {
    for (const play_type *type = types; type < types + COUNT(types); type++)
        if (type->gl_type == gl_type)
            return type;
    return NULL;
}

const play_type *play_check_type(lua_State *L, int index) {
    play_choice choices[COUNT(types) + 1] = {0};
    for (size_t i = 0; i < COUNT(types); i++)
        choices[i] = (play_choice){types[i].name, types[i].gl_type};
    return play_find_type(play_choose(L, index, "the type", choices));
}

/* The first walk has no words, and only counts. */
typedef struct {
    const play_type *type;
    const char *what;
    play_word *words;
    size_t count, capacity;
} walk;

enum { DEEPEST_TABLE = 8, MOST_WORDS = 1 << 28 };

static play_word to_word(lua_State *L, const walk *w, double number) {
    if (w->type->scalar == GL_FLOAT)
        return (play_word){.f = (float)number};
    bool is_signed = w->type->scalar == GL_INT;
    if (number != floor(number) || number < (is_signed ? INT32_MIN : 0) ||
        number > (is_signed ? INT32_MAX : UINT32_MAX))
        play_fail(L, "%s is of type %s, which cannot hold %g", w->what, w->type->name, number);
    return (play_word){.u = (uint32_t)(int64_t)number};
}

static void add_number(lua_State *L, walk *w, double number) {
    if (w->count == w->capacity)
        play_fail(L, "%s has more than %zu numbers", w->what, w->capacity);
    if (w->words)
        w->words[w->count] = to_word(L, w, number);
    w->count++;
}

/* A smaller matrix takes the upper left corner. */
static void add_matrix(lua_State *L, walk *w, const play_mat *matrix) {
    int size = w->type->columns > 1 ? w->type->columns : 4;
    for (int column = 0; column < size; column++)
        for (int row = 0; row < size; row++)
            add_number(L, w, matrix->columns[column][row]);
}

static void add_value(lua_State *L, walk *w, int index, int depth) {
    int type = lua_type(L, index);
    const play_vec *vector = type == LUA_TUSERDATA ? luaL_testudata(L, index, "vec") : NULL;
    if (type == LUA_TNUMBER || type == LUA_TBOOLEAN) {
        add_number(L, w, type == LUA_TNUMBER ? lua_tonumber(L, index) : lua_toboolean(L, index));
    } else if (vector) {
        for (int i = 0; i < vector->size; i++)
            add_number(L, w, vector->at[i]);
    } else if (luaL_testudata(L, index, "mat")) {
        add_matrix(L, w, lua_touserdata(L, index));
    } else if (type == LUA_TTABLE && depth < DEEPEST_TABLE) {
        for (lua_Integer i = 1, length = (lua_Integer)lua_rawlen(L, index); i <= length; i++) {
            lua_rawgeti(L, index, i);
            add_value(L, w, lua_gettop(L), depth + 1);
            lua_pop(L, 1);
        }
    } else {
        play_fail(L, "%s is of type %s, and takes numbers, vectors or matrices, not a %s", w->what, w->type->name,
                  type == LUA_TTABLE ? "table nested so deeply" : play_type_name(L, index));
    }
}

play_values play_flatten(lua_State *L, int index, const play_type *type, const char *what) {
    index = lua_absindex(L, index);
    luaL_checkstack(L, DEEPEST_TABLE + LUA_MINSTACK, NULL);
    walk counted = {type, what, .capacity = MOST_WORDS};
    add_value(L, &counted, index, 0);
    if (counted.count % play_type_words(type))
        play_fail(L, "%s is of type %s, which takes %zu numbers, but got %zu", what, type->name, play_type_words(type),
                  counted.count);
    walk filled = {type, what, lua_newuserdatauv(L, counted.count * sizeof(play_word), 0), .capacity = counted.count};
    add_value(L, &filled, index, 0);
    return (play_values){filled.words, filled.count / play_type_words(type)};
}

void play_push_word(lua_State *L, play_word word, GLenum scalar) {
    if (scalar == GL_FLOAT)
        lua_pushnumber(L, word.f);
    else
        lua_pushinteger(L, scalar == GL_INT ? (lua_Integer)word.i : (lua_Integer)word.u);
}
