/* gl/legacy/list.h: a display list is a row of commands, each with the function that replays it and its arguments. */
#pragma once

#include "gl/legacy/immediate.h"

typedef struct {
    gl_replay *replay;
    const char *name;
    size_t size_bytes;  /* to the next command */
    size_t data_offset; /* from the start of the command; 0 for no data */
    uint8_t arguments[];
} gl_command;

typedef struct {
    uint8_t *bytes;
    size_t size_bytes, capacity_bytes;
} gl_commands;

/* The new command's address lasts until the next is added. NULL when memory runs out. */
gl_command *gl_add_command(gl_commands *commands, gl_replay *replay, const char *name, size_t argument_bytes,
                           size_t data_bytes);
