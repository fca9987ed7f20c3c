/* has_extension, limit and renderer. */
#include "binding.h"

#define LIMIT(name) \
    { #name, GL_##name }

static const play_choice limits[] = {
    LIMIT(MAX_TEXTURE_SIZE),
    LIMIT(MAX_TEXTURE_IMAGE_UNITS),
    LIMIT(MAX_DRAW_BUFFERS),
    LIMIT(MAX_VERTEX_ATTRIBS),
    LIMIT(MAX_VERTEX_UNIFORM_COMPONENTS),
    LIMIT(MAX_FRAGMENT_UNIFORM_COMPONENTS),
    LIMIT(MAX_UNIFORM_BLOCK_SIZE),
    LIMIT(MAX_BINDABLE_UNIFORM_SIZE_EXT),
    LIMIT(MAX_VERTEX_BINDABLE_UNIFORMS_EXT),
    LIMIT(MAX_SHADER_STORAGE_BLOCK_SIZE),
    LIMIT(MAX_SHADER_STORAGE_BUFFER_BINDINGS),
    LIMIT(MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS),
    LIMIT(MAX_GEOMETRY_OUTPUT_VERTICES),
    LIMIT(MAX_PATCH_VERTICES),
    LIMIT(MAX_TESS_GEN_LEVEL),
    LIMIT(MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
    LIMIT(MAX_COMPUTE_SHARED_MEMORY_SIZE),
    LIMIT(MAX_MESH_OUTPUT_VERTICES_NV),
    LIMIT(MAX_MESH_OUTPUT_PRIMITIVES_NV),
    LIMIT(MAX_MESH_WORK_GROUP_INVOCATIONS_NV),
    LIMIT(MAX_DRAW_MESH_TASKS_COUNT_NV),
    {NULL},
};

/* The names of GL may be given with or without their prefix. */
static const char *push_bare_name(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    return lua_pushstring(L, strncmp(name, "GL_", 3) == 0 ? name + 3 : name);
}

static int limit(lua_State *L) {
    push_bare_name(L);
    GLint64 value = 0;
    glGetInteger64v(play_choose(L, -1, "the limit", limits), &value);
    play_check_gl(L);
    lua_pushinteger(L, value);
    return 1;
}

static int has_extension(lua_State *L) {
    const char *name = push_bare_name(L);
    GLint count;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    bool is_found = false;
    for (GLint i = 0; i < count; i++)
        is_found |= strcmp((const char *)glGetStringi(GL_EXTENSIONS, i) + 3, name) == 0;
    lua_pushboolean(L, is_found);
    return 1;
}

void play_open_queries(lua_State *L) {
    play_set_globals(L, (luaL_Reg[]){{"limit", limit}, {"has_extension", has_extension}, {NULL}});
    lua_pushstring(L, (const char *)glGetString(GL_RENDERER));
    lua_setglobal(L, "renderer");
}
