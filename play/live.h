/* play/live.h: keeps a good version of a sketch running while its files are edited. */
#pragma once

#include "sketch.h"

typedef struct {
    const char *name;
    lua_State *current; /* NULL until some version has drawn a frame */
    lua_State *earlier; /* to go back to, should the current one fail later on */
    bool is_behind;     /* the script as saved is not the one that runs */
    bool has_started;
} play_live;

/* Takes in what has been saved, and runs a frame. Gives whether the current version has drawn one. */
bool play_live_frame(play_live *live, play_clock clock);
void play_live_end(play_live *live);
