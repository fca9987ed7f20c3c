/* gl/indirect.h: the commands that indirect draws and dispatches read from a buffer. */
#pragma once

#include "gl/buffer.h"

typedef struct {
    uintptr_t offset; /* or an address, if it may be one and no buffer is bound */
    GLsizei count;    /* the most there may be, if `is_counted` */
    GLsizei stride;   /* 0 for tightly packed */
    bool is_counted;  /* the parameter buffer says how many, at `count_offset` */
    GLintptr count_offset;
    bool may_be_client_memory;

    /* Set by gl_locate_indirect. */
    const gl_buffer *buffer;
    uint32_t size_bytes; /* of one command */
} gl_indirect_commands;

/* Finds the commands in the buffer bound to `target`, and validates where they lie. */
bool gl_locate_indirect(gl_call *call, GLenum target, uint32_t word_count, gl_indirect_commands *commands);

typedef void gl_indirect_runner(gl_context *ctx, void *data, const uint32_t *words, uint32_t index);
void gl_run_indirect(gl_call *call, const gl_indirect_commands *commands, gl_indirect_runner *run, void *data);
