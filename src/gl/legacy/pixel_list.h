/* gl/legacy/pixel_list.h: commands that take pixels, in display lists. A list keeps a copy of the pixels, and of how
 * they were stored when it was compiled (GL 4.6 compatibility §21.4). */
#pragma once

#include "gl/pixel/client.h"

enum { GL_PIXEL_COMMAND_MAX_BYTES = 96 };

typedef struct {
    void (*run)(gl_call *call, const void *arguments, const void *pixels);
    const void *arguments;
    size_t argument_bytes;
    GLenum format, type; /* for compressed data, the internal format and GL_NONE */
    gl_pixel_request request;
} gl_pixel_command;

/* Runs the command, compiles it into the open list, or both. Nothing in it needs to have been validated, and the
 * entry point has not tested for glBegin. */
void gl_issue_pixel_command(gl_call *call, const gl_pixel_command *command);
