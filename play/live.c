#include "live.h"

#include "files.h"

#include <stdio.h>

static bool restart(play_live *live, play_clock clock) {
    lua_State *fresh = play_start_sketch(live->name);
    live->is_behind = !fresh || !play_run_frame(fresh, clock);
    if (live->is_behind) {
        play_end_sketch(fresh);
        return false;
    }
    play_end_sketch(live->earlier);
    live->earlier = live->current;
    live->current = fresh;
    return true;
}

/* New shaders alone leave the script's state as it is. They may also be what a script that failed was waiting for. */
static bool reload(play_live *live, unsigned changes, play_clock clock) {
    bool succeeded = (changes & PLAY_OTHER_FILE || live->is_behind) && restart(live, clock);
    if (!succeeded && changes & PLAY_SHADER_FILE && live->current)
        succeeded = play_reload_shaders(live->current, clock) && !live->is_behind;
    if (!succeeded)
        fputs(live->current ? "smalti play: the last good version goes on\n" : "smalti play: waiting for a save\n",
              stderr);
    else if (live->has_started)
        fputs("smalti play: reloaded\n", stderr);
    live->has_started = true;
    return succeeded;
}

static void go_back(play_live *live) {
    fputs("smalti play: the version before goes on\n", stderr);
    play_end_sketch(live->current);
    live->current = live->earlier;
    live->earlier = NULL;
    live->is_behind = true;
}

bool play_live_frame(play_live *live, play_clock clock) {
    unsigned changes = live->has_started ? play_take_changes() : PLAY_OTHER_FILE;
    if (changes && reload(live, changes, clock))
        return true;
    if (live->current && play_run_frame(live->current, clock))
        return true;
    if (live->earlier)
        go_back(live);
    return false;
}

void play_live_end(play_live *live) {
    play_end_sketch(live->current);
    play_end_sketch(live->earlier);
}
