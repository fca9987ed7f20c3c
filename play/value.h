/* play/value.h: vectors, matrices, GLSL's types, and turning a script's values into words of those types. */
#pragma once

#include "binding.h"

#define CGLM_ALL_UNALIGNED /* Lua aligns its userdata to 8 bytes only */
#include <cglm/cglm.h>

/* Both are immutable, so a program can remember what it was given. */
typedef struct {
    vec4 at;
    int size;
} play_vec;

typedef struct {
    mat4 columns;
} play_mat;

void play_push_vec(lua_State *L, const float *components, int size);
play_mat *play_push_mat(lua_State *L);
void play_to_vec3(lua_State *L, int index, const char *what, vec3 out);

typedef struct {
    const char *name;
    GLenum gl_type;
    GLenum scalar; /* GL_FLOAT, GL_INT or GL_UNSIGNED_INT */
    int rows, columns;
} play_type;

const play_type *play_find_type(GLenum gl_type); /* or NULL */
const play_type *play_check_type(lua_State *L, int index);

static inline size_t play_type_words(const play_type *type) {
    return (size_t)type->rows * type->columns;
}

typedef union {
    float f;
    int32_t i;
    uint32_t u;
} play_word;

typedef struct {
    play_word *words;
    size_t count; /* of whole elements of the type */
} play_values;

/* Takes numbers, booleans, vectors and matrices, alone or in nested tables. Pushes the owner of the memory. */
play_values play_flatten(lua_State *L, int index, const play_type *type, const char *what);
void play_push_word(lua_State *L, play_word word, GLenum scalar);

/* camera.c: the sketch's `camera`, as moved by the pointer. */
void play_camera_view(lua_State *L, mat4 view);
void play_camera_projection(lua_State *L, mat4 projection);
