#include "binding.h"

#include <stdarg.h>
#include <stdio.h>

struct play_host play_host;

static char gl_complaint[512];

void play_fail(lua_State *L, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    luaL_error(L, "%s", message);
    __builtin_unreachable();
}

static void note_complaint(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const char *message,
                           const void *data) {
    if (source == GL_DEBUG_SOURCE_API && type == GL_DEBUG_TYPE_ERROR && !*gl_complaint)
        snprintf(gl_complaint, sizeof gl_complaint, "%s", message);
}

void play_listen_to_gl(void) {
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(note_complaint, NULL);
}

void play_check_gl(lua_State *L) {
    GLenum error = glGetError();
    if (error == GL_NO_ERROR)
        return;
    const char *complaint = lua_pushstring(L, gl_complaint);
    *gl_complaint = '\0';
    play_fail(L, "OpenGL error 0x%04x: %s", error, error == GL_OUT_OF_MEMORY ? "out of memory" : complaint);
}

int play_find_method(lua_State *L) {
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL)
        play_fail(L, "a %s has no '%s'", play_type_name(L, 1), luaL_tolstring(L, 2, NULL));
    return 1;
}

void play_define_type(lua_State *L, const char *type, const luaL_Reg *metamethods, const luaL_Reg *methods) {
    luaL_newmetatable(L, type);
    lua_pushstring(L, type);
    lua_setfield(L, -2, "__metatable"); /* or a sketch could call __gc */
    lua_newtable(L);
    if (methods)
        luaL_setfuncs(L, methods, 0);
    luaL_setfuncs(L, metamethods, 1);
    lua_pop(L, 1);
}

void *play_new_object(lua_State *L, const char *type, size_t size, int user_values) {
    void *object = memset(lua_newuserdatauv(L, size, user_values), 0, size);
    luaL_setmetatable(L, type);
    return object;
}

const char *play_type_name(lua_State *L, int index) {
    if (luaL_getmetafield(L, index, "__name") == LUA_TSTRING)
        return lua_tostring(L, -1);
    return luaL_typename(L, index);
}

void *play_to_object(lua_State *L, int index, const char *type, const char *what) {
    void *object = luaL_testudata(L, index, type);
    if (!object)
        play_fail(L, "%s must be a %s, not a %s", what, type, play_type_name(L, lua_absindex(L, index)));
    return object;
}

void play_set_globals(lua_State *L, const luaL_Reg *functions) {
    lua_pushglobaltable(L);
    luaL_setfuncs(L, functions, 0);
    lua_pop(L, 1);
}

void play_note_memory(lua_State *L, size_t size_bytes) {
    if (size_bytes >= 1024)
        lua_gc(L, LUA_GCSTEP, (int)(size_bytes / 1024));
}

GLenum play_choose(lua_State *L, int index, const char *what, const play_choice *choices) {
    for (const play_choice *choice = choices; choice->name && lua_type(L, index) == LUA_TSTRING; choice++)
        if (strcmp(lua_tostring(L, index), choice->name) == 0)
            return choice->value;
    const char *given = luaL_tolstring(L, index, NULL);
    luaL_Buffer names;
    luaL_buffinit(L, &names);
    for (const play_choice *choice = choices; choice->name; choice++) {
        luaL_addstring(&names, " ");
        luaL_addstring(&names, choice->name);
    }
    luaL_pushresult(&names);
    play_fail(L, "%s is '%s', but must be one of:%s", what, given, lua_tostring(L, -1));
}

int play_to_integer(lua_State *L, int index, const char *what, int least, int most) {
    int is_integer;
    lua_Integer value = lua_tointegerx(L, index, &is_integer);
    if (lua_type(L, index) != LUA_TNUMBER || !is_integer || value < least || value > most)
        play_fail(L, "%s must be a whole number from %d to %d, not %s", what, least, most,
                  lua_isnone(L, index) ? "nothing" : luaL_tolstring(L, index, NULL));
    return (int)value;
}

static bool is_listed(const char *name, const char *names) {
    for (size_t length; *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        if (strlen(name) == length && strncmp(name, names, length) == 0)
            return true;
    }
    return false;
}

void play_check_options(lua_State *L, int index, const char *names) {
    if (lua_isnoneornil(L, index)) {
        lua_settop(L, index > lua_gettop(L) ? index : lua_gettop(L));
        lua_newtable(L);
        lua_replace(L, index);
    }
    luaL_checktype(L, index, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING && !is_listed(lua_tostring(L, -2), names))
            play_fail(L, "there is no option '%s'; there are: %s", lua_tostring(L, -2), names);
}

GLenum play_choice_option(lua_State *L, int table, const char *name, const play_choice *choices) {
    GLenum value = lua_getfield(L, table, name) == LUA_TNIL ? choices->value : play_choose(L, -1, name, choices);
    lua_pop(L, 1);
    return value;
}

int play_integer_option(lua_State *L, int table, const char *name, int least, int most, int absent) {
    int value = lua_getfield(L, table, name) == LUA_TNIL ? absent : play_to_integer(L, -1, name, least, most);
    lua_pop(L, 1);
    return value;
}

/* Pushes the option, and gives whether it is there. */
static bool get_typed_option(lua_State *L, int table, const char *name, int type) {
    int found = lua_getfield(L, table, name);
    if (found != LUA_TNIL && found != type)
        play_fail(L, "%s must be a %s, not a %s", name, lua_typename(L, type), lua_typename(L, found));
    return found == type;
}

double play_number_option(lua_State *L, int table, const char *name, double absent) {
    double value = get_typed_option(L, table, name, LUA_TNUMBER) ? lua_tonumber(L, -1) : absent;
    lua_pop(L, 1);
    return value;
}

bool play_flag_option(lua_State *L, int table, const char *name, bool absent) {
    bool value = get_typed_option(L, table, name, LUA_TBOOLEAN) ? lua_toboolean(L, -1) : absent;
    lua_pop(L, 1);
    return value;
}
