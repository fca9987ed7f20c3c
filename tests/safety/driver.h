/* safety/driver.h: GL with no window system between. These tests link the driver, so that they see its allocations. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>

#include "gl/gl.h"

/* GL(Clear)(mask) calls glClear. */
#define GL(name) ((__typeof__(gl##name) *)gl_find_entry_point("gl" #name))
#define GLSL(version, ...) "#version " #version "\n" #__VA_ARGS__

enum { DRIVER_SIDE = 32 };

/* Makes a context current on a drawable of its own, DRIVER_SIDE pixels a side. NULL when memory runs out. */
gl_context *driver_open(gl_profile profile);
void driver_close(gl_context *ctx);

typedef struct {
    const char *vertex, *control, *evaluation, *geometry, *fragment, *compute, *task, *mesh;
    const char *captured;
} driver_sources;

/* Puts it in use, if it links. */
GLuint driver_program(driver_sources sources);
