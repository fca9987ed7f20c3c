/* play/run.h: the two ways to run a sketch. Each makes a context, and gives the exit status. */
#pragma once

typedef struct {
    const char *path, *name; /* the sketch's, and that without its folder */
    const char *png;         /* or NULL */
    int frames;
} play_request;

int play_headless(const play_request *request);
int play_in_window(const play_request *request);
