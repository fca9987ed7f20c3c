/* safety/wild.h: calls of any entry point, with values from the edges of their ranges. Every pointer is to as much
 * memory as the call may use, so a crash is the driver's fault. */
#pragma once

#include "safety/driver.h"

typedef enum {
    WILD_ENUM,
    WILD_BITS,
    WILD_NAME,
    WILD_USED_NAME, /* never 0 */
    WILD_COUNT,     /* small, or negative */
    WILD_EXTENT,    /* the same, or huge */
    WILD_INTEGER,
    WILD_REAL,
    WILD_OFFSET,
    WILD_BUFFER_SIZE,
    WILD_ENUMS, /* from here on, pointers */
    WILD_COUNTS,
    WILD_INTEGERS,
    WILD_FLOATS,
    WILD_DOUBLES,
    WILD_OFFSETS,
    WILD_TEXT,
    WILD_TEXTS,
    WILD_BYTES,
    WILD_OUT,
} wild_kind;

typedef struct {
    wild_kind kind;
    uint32_t enum_count;
    const uint32_t *enums; /* those of its group in the registry, or any */
} wild_parameter;

typedef struct {
    intptr_t integer; /* or a pointer */
    double real;
} wild_value;

typedef struct {
    const char *name;
    void (*call)(void (*entry_point)(void), const wild_value *arguments);
    GLenum buffer_target; /* that one of its pointers is an offset in */
    uint32_t parameter_count;
    const wild_parameter *parameters;
} wild_command;

/* From generate_commands.py. */
extern const wild_command wild_commands[];
extern const size_t wild_command_count;

/* All choices come from `next`, so a fuzzer can make them. Gives the current context objects to work on. */
void wild_begin(uint32_t (*next)(void), gl_profile profile);

/* One call, which is a variation on the last that the command accepted. False if it was refused. */
bool wild_call(size_t command);
void wild_forget(void); /* what was accepted */
void wild_draw(void);
