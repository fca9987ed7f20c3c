/* safety/wild_scene.h: the objects and state that wild calls start from. They differ from one context to the next, so
 * that the calls' values reach every stage and most kinds of texture and target. */
#pragma once

#include "safety/driver.h"

extern uint32_t (*wild_next)(void);

#define PICK(type, ...) ((const type[]){__VA_ARGS__}[wild_next() % (sizeof((type[]){__VA_ARGS__}) / sizeof(type))])

enum { WILD_COMMAND_BUFFER = 1000 }; /* no call is given its name */

typedef enum {
    WILD_PLAIN,
    WILD_SAMPLING,
    WILD_TESSELLATION,
    WILD_GEOMETRY,
    WILD_COMPUTE,
    WILD_ES_KIND_COUNT,
    WILD_MESH = WILD_ES_KIND_COUNT,
    WILD_DESKTOP,
    WILD_ASSEMBLY,
    WILD_FIXED_FUNCTION,
    WILD_KIND_COUNT,
} wild_program_kind;

/* `noise` is a megabyte for their contents. Returns the kind of program that it leaves in use. */
wild_program_kind wild_make_scene(gl_profile profile, const float *noise);

/* It becomes program 1. Uniforms and buffers choose all that it indexes. */
void wild_make_program(wild_program_kind kind);
