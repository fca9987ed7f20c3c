#include "sketch.h"

#include "program.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

__asm__(".pushsection .rodata\n"
        "play_shader_sketch: .incbin \"" SHADER_SKETCH "\"\n"
        ".byte 0\n"
        ".popsection");
extern const char play_shader_sketch[] __attribute__((visibility("hidden")));

static lua_State *volatile running;
static unsigned call_seconds;

static void give_up(lua_State *L, lua_Debug *place) {
    luaL_where(L, 0);
    lua_pushfstring(L, "%sthe script is still running here after %d seconds", lua_tostring(L, -1), (int)call_seconds);
    lua_error(L);
}

/* Setting a hook is the one thing that Lua lets a signal handler do. */
static void on_alarm(int number) {
    if (running)
        lua_sethook(running, give_up, LUA_MASKCOUNT, 1);
}

void play_limit_calls(unsigned seconds) {
    call_seconds = seconds;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
}

/* A frame that fails would otherwise say so sixty times a second. */
static void report(lua_State *L) {
    const char *message = lua_isstring(L, -1) ? lua_tostring(L, -1) : "the script raised an error that is not a string";
    lua_getfield(L, LUA_REGISTRYINDEX, "last error");
    if (!lua_rawequal(L, -1, -2))
        fprintf(stderr, "%s\n", message);
    lua_pop(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, "last error");
}

static bool call(lua_State *L, int argument_count, int result_count) {
    running = L;
    alarm(call_seconds);
    bool succeeded = lua_pcall(L, argument_count, result_count, 0) == LUA_OK;
    running = NULL;
    alarm(0);
    lua_sethook(L, NULL, 0, 0);
    if (!succeeded)
        report(L);
    fflush(stdout);
    return succeeded;
}

/* Argument 1 names a global, which is called with the others if it is there. */
static int call_global(lua_State *L) {
    const char *name = lua_tostring(L, 1);
    int type = lua_getglobal(L, name);
    if (type == LUA_TNIL)
        return 0;
    if (type != LUA_TFUNCTION)
        play_fail(L, "the sketch's %s must be a function, not a %s", name, lua_typename(L, type));
    lua_replace(L, 1);
    lua_call(L, lua_gettop(L) - 1, 0);
    return 0;
}

static void push_callback(lua_State *L, const char *name) {
    lua_pushcfunction(L, call_global);
    lua_pushstring(L, name);
}

static int run_file(lua_State *L) {
    static void (*const parts[])(lua_State *) = {
        play_open_sandbox, play_open_algebra,  play_open_camera, play_open_buffers, play_open_textures,
        play_open_targets, play_open_programs, play_open_shapes, play_open_models,  play_open_queries,
    };
    for (size_t i = 0; i < COUNT(parts); i++)
        parts[i](L);
    const char *name = lua_tostring(L, 1), *extension = strrchr(name, '.');
    if (extension && strcasecmp(extension, ".lua") == 0)
        play_load_script(L, name);
    else if (luaL_loadbuffer(L, play_shader_sketch, strlen(play_shader_sketch), "=smalti play") != LUA_OK)
        lua_error(L);
    lua_pushvalue(L, 1);
    lua_call(L, 1, 0);
    lua_settop(L, 0);
    lua_pushstring(L, "setup");
    call_global(L);
    if (lua_getglobal(L, "frame") == LUA_TNIL)
        play_fail(L, "the sketch defines no function `frame`");
    return 0;
}

lua_State *play_start_sketch(const char *name) {
    lua_State *L = luaL_newstate();
    if (!L)
        return NULL;
    lua_pushcfunction(L, run_file);
    lua_pushstring(L, name);
    if (call(L, 1, 0))
        return L;
    lua_close(L);
    return NULL;
}

void play_end_sketch(lua_State *L) {
    if (L)
        lua_close(L);
}

bool play_run_frame(lua_State *L, play_clock clock) {
    play_begin_frame(L);
    push_callback(L, "frame");
    lua_pushnumber(L, clock.time);
    lua_pushnumber(L, clock.step);
    return call(L, 3, 0);
}

bool play_reload_shaders(lua_State *L, play_clock clock) {
    lua_pushnil(L);
    lua_setfield(L, LUA_REGISTRYINDEX, "last error");
    lua_pushcfunction(L, play_relink_programs);
    if (!call(L, 0, 2))
        return false;
    bool succeeded = play_run_frame(L, clock);
    if (succeeded)
        lua_pop(L, 2);
    else
        call(L, 1, 0);
    return succeeded;
}

void play_send_key(lua_State *L, const char *name, bool is_down) {
    push_callback(L, "key");
    lua_pushstring(L, name);
    lua_pushboolean(L, is_down);
    call(L, 3, 0);
}

void play_send_pointer(lua_State *L, double x, double y, bool is_down) {
    push_callback(L, "pointer");
    lua_pushnumber(L, x);
    lua_pushnumber(L, y);
    lua_pushboolean(L, is_down);
    call(L, 4, 0);
}

void play_read_screen(lua_State *L) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, play_screen_framebuffer(L));
}
