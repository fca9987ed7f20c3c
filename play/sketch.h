/* play/sketch.h: one version of a sketch, which is a Lua state with all the GL objects that it has made.
 * A function that fails has printed why. */
#pragma once

#include "binding.h"

/* The clock, in seconds. */
typedef struct {
    double time, step;
} play_clock;

/* Runs the file and its `setup`. A name that ends in .lua is a script, and any other a lone fragment shader. */
lua_State *play_start_sketch(const char *name);
void play_end_sketch(lua_State *L); /* takes NULL */

bool play_run_frame(lua_State *L, play_clock clock);
/* Reads its shader files again and runs a frame. If either fails, the old programs stay. */
bool play_reload_shaders(lua_State *L, play_clock clock);
void play_send_key(lua_State *L, const char *name, bool is_down);
void play_send_pointer(lua_State *L, double x, double y, bool is_down);
/* Binds the last frame for reading. */
void play_read_screen(lua_State *L);

/* From now on, a call into a sketch fails after so long. */
void play_limit_calls(unsigned seconds);

/* sandbox.c: pushes a script as a function. The registry's table PLAY_SCRIPTS has the text of each, by path. */
void play_load_script(lua_State *L, const char *name);
#define PLAY_SCRIPTS "scripts"
