/* gl/legacy/list.h: a display list is a row of commands, each with the function that replays it and its arguments.
 * Vertices are first gathered in a stream, which becomes indexed meshes in buffers when another command ends it. */
#pragma once

#include "gl/legacy/immediate.h"

typedef struct {
    gl_object object;
    uint8_t *commands;
    size_t size_bytes, capacity_bytes;
    engine_buffer **buffers; /* that its meshes are in */
    size_t buffer_capacity_bytes;
    uint32_t buffer_count;
} gl_list;

enum { GL_STEP_BEGIN = GL_ATTRIBUTE_COUNT, GL_STEP_END };

typedef struct {
    uint32_t kind; /* an attribute to set, or one of the two above */
    union {
        gl_vec4 value;
        struct {
            GLenum mode;
            bool is_draw; /* the steps up to the next end stand for one command, such as glDrawArrays */
        };
    };
} gl_step;

struct gl_list_state {
    gl_list *compiling;
    gl_step *stream;
    size_t stream_capacity_bytes;
    uint32_t step_count;
    uint32_t nesting;
    bool has_refused; /* the command that was just given, which then does not execute either */
};

void gl_list_add_step(gl_call *call, gl_step step);
void gl_list_end_stream(gl_call *call);

/* Records as many of the first steps as make one mesh, and returns how many that is; or returns 0. */
uint32_t gl_list_record_mesh(gl_call *call, const gl_step *steps, uint32_t count);
