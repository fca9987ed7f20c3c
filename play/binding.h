/* play/binding.h: what every part of the script API needs. Any function that takes a lua_State may raise a Lua error,
 * which is a long jump: so memory belongs to Lua's collector, and GL objects to a value that is already on its stack.
 */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* What outlives each version of the sketch. */
extern struct play_host {
    int width, height;
    float yaw, pitch, zoom; /* what the pointer has added to the sketch's camera, in degrees and doublings */
} play_host;

/* Names the line of the sketch that led here. */
__attribute__((format(printf, 2, 3))) _Noreturn void play_fail(lua_State *L, const char *format, ...);

/* Fails if GL has recorded an error, in the driver's own words. */
void play_check_gl(lua_State *L);
void play_listen_to_gl(void);

/* A type of userdata. `methods` may be NULL. Where `metamethods` has an __index, its upvalue is the table of methods.
 */
void play_define_type(lua_State *L, const char *type, const luaL_Reg *metamethods, const luaL_Reg *methods);
/* Pushes one, zeroed. */
void *play_new_object(lua_State *L, const char *type, size_t size, int user_values);
/* `what` names the value in a message. */
void *play_to_object(lua_State *L, int index, const char *type, const char *what);
const char *play_type_name(lua_State *L, int index);
/* For an __index: pushes the method that argument 2 names, or fails. */
int play_find_method(lua_State *L);
void play_set_globals(lua_State *L, const luaL_Reg *functions);
/* Tells the collector of memory that a new object holds in the driver. */
void play_note_memory(lua_State *L, size_t size_bytes);

/* A list of these ends with a NULL name. */
typedef struct {
    const char *name;
    GLenum value;
} play_choice;

GLenum play_choose(lua_State *L, int index, const char *what, const play_choice *choices);
int play_to_integer(lua_State *L, int index, const char *what, int least, int most);

/* Tables of options. An absent one becomes empty. `names` are separated by spaces; numbered entries are let through. */
void play_check_options(lua_State *L, int index, const char *names);
GLenum play_choice_option(lua_State *L, int table, const char *name, const play_choice *choices); /* or the first */
int play_integer_option(lua_State *L, int table, const char *name, int least, int most, int absent);
double play_number_option(lua_State *L, int table, const char *name, double absent);
bool play_flag_option(lua_State *L, int table, const char *name, bool absent);

/* Each adds its part of the API to the globals. */
void play_open_algebra(lua_State *L);
void play_open_buffers(lua_State *L);
void play_open_camera(lua_State *L);
void play_open_models(lua_State *L);
void play_open_programs(lua_State *L);
void play_open_queries(lua_State *L);
void play_open_sandbox(lua_State *L);
void play_open_shapes(lua_State *L);
void play_open_targets(lua_State *L);
void play_open_textures(lua_State *L);
