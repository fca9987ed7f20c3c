/* Lua's own libraries, less whatever reaches outside the process: os, io, package, debug, and compiled chunks.
 * There are no coroutines either, since an endless loop in one could not be stopped. */
#include "sketch.h"

#include "files.h"

#include <lualib.h>

/* Inline shaders are looked for in these, to learn their lines. */
static void remember_script(lua_State *L, const char *path, const char *text) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, PLAY_SCRIPTS);
    lua_pushstring(L, text);
    lua_setfield(L, -2, path);
    lua_pop(L, 1);
}

void play_load_script(lua_State *L, const char *name) {
    const char *path = play_push_path(L, name, PLAY_OTHER_FILE);
    const char *text = play_push_text(L, path);
    remember_script(L, path, text);
    if (luaL_loadbufferx(L, text, strlen(text), lua_pushfstring(L, "@%s", path), "t") != LUA_OK)
        lua_error(L);
    lua_replace(L, -4);
    lua_pop(L, 2);
}

static int require_script(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, "required");
    int required = lua_gettop(L);
    if (lua_getfield(L, required, name) != LUA_TNIL)
        return 1;
    play_load_script(L, lua_pushfstring(L, "%s.lua", luaL_gsub(L, name, ".", "/")));
    lua_call(L, 0, 1);
    if (lua_isnil(L, -1))
        lua_pushboolean(L, true);
    lua_pushvalue(L, -1);
    lua_setfield(L, required, name);
    return 1;
}

static int read_text(lua_State *L) {
    play_push_text(L, play_push_path(L, luaL_checkstring(L, 1), PLAY_OTHER_FILE));
    return 1;
}

void play_open_sandbox(lua_State *L) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},       {LUA_MATHLIBNAME, luaopen_math}, {LUA_STRLIBNAME, luaopen_string},
        {LUA_TABLIBNAME, luaopen_table}, {LUA_UTF8LIBNAME, luaopen_utf8},
    };
    for (const luaL_Reg *library = libraries; library < libraries + COUNT(libraries); library++) {
        luaL_requiref(L, library->name, library->func, true);
        lua_pop(L, 1);
    }
    static const char *const removed[] = {"dofile", "loadfile", "load"};
    for (size_t i = 0; i < COUNT(removed); i++) {
        lua_pushnil(L);
        lua_setglobal(L, removed[i]);
    }
    play_set_globals(L, (luaL_Reg[]){{"require", require_script}, {"read_text", read_text}, {NULL}});
    /* So that a sketch draws the same picture every time. */
    if (luaL_dostring(L, "math.randomseed(0)"))
        lua_error(L);
}
