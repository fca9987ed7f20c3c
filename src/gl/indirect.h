/* gl/indirect.h: the commands that indirect draws and dispatches read from a buffer. */
#pragma once

#include "gl/buffer.h"

typedef struct {
    uintptr_t offset; /* an address, in the compatibility profile with no buffer bound */
    GLsizei count;    /* the most there may be, if `is_counted` */
    GLsizei stride;   /* 0 for tightly packed */
    bool is_counted;  /* the parameter buffer says how many, at `count_offset` */
    GLintptr count_offset;
} gl_indirect_commands;

enum { GL_LIMIT_INDIRECT_WORDS = 5 };

typedef void gl_indirect_runner(gl_context *ctx, void *data, const uint32_t *words, uint32_t index);

/* Validates where the commands lie, then runs each. `buffer` is NULL for the caller's memory. */
void gl_run_indirect(gl_call *call, const gl_buffer *buffer, gl_indirect_commands commands, uint32_t word_count,
                     gl_indirect_runner *run, void *data);
