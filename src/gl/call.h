/* gl/call.h: one call of the API, and how it fails.
 *
 * The body of glFooBar is `gl_api_FooBar(gl_call *call, <GL's arguments>)`, anywhere under gl/. The generator
 * (gl/generator/) finds it, declares it in gl/api_bodies.h and writes an entry point for it and for each alias. */
#pragma once

#include "gl/api_types.h"
#include "gl/gl.h"

typedef struct {
    gl_context *ctx;
    const char *name; /* as the application spelled it */
} gl_call;

/* Records the error, tells KHR_debug "glFooBar: <message>", and returns false. */
__attribute__((cold)) bool gl_reject(gl_call *call, GLenum error, const char *format, ...) UTIL_PRINTF(3, 4);
/* GL_INVALID_ENUM, as "<value> is not a valid <what>". */
__attribute__((cold)) bool gl_reject_enum(gl_call *call, const char *what, GLenum value);
__attribute__((cold)) bool gl_reject_memory(gl_call *call);
/* GL_INVALID_VALUE if `value` is below zero, or if `index` is not below `limit`. */
bool gl_validate_not_negative(gl_call *call, const char *what, int64_t value);
bool gl_validate_index(gl_call *call, const char *what, uint32_t index, uint32_t limit);

/* "GL_TEXTURE_2D", or the number in hexadecimal, which lasts for this thread's next seven calls. */
const char *gl_enum_name(GLenum value);

/* Writes at most `capacity` bytes, the last a NUL, and the length without it. `length` and `to` may be NULL. */
void gl_copy_string(const char *text, GLsizei capacity, GLsizei *length, GLchar *to);

/* A vertex attribute's value, with (0, 0, 0, 1) for the components that the call did not give. */
typedef float gl_vec4 __attribute__((vector_size(16), aligned(4)));
typedef int32_t gl_ivec4 __attribute__((vector_size(16), aligned(4)));

/* What one element of a glUniform* call holds. A vector has one column. */
typedef struct {
    uint8_t kind; /* ir_kind */
    uint8_t columns, rows;
    bool transpose;
} gl_uniform_shape;

/* How a texture command says which texture it means. */
typedef struct {
    enum { GL_NAMING_BOUND, GL_NAMING_DIRECT, GL_NAMING_DIRECT_EXT, GL_NAMING_UNIT } how;
    GLuint name_or_unit;
    GLenum target;
} gl_texture_naming;

/* Every entry point tests its own traits against the context's gate, and runs its body at once if none is there. */
typedef enum {
    GL_GATE_COMPATIBILITY = 1 << 0, /* these three: the command is not in that API */
    GL_GATE_CORE = 1 << 1,
    GL_GATE_ES = 1 << 2,
    GL_GATE_BEGIN = 1 << 3, /* it is not allowed between glBegin and glEnd */
    GL_GATE_BATCH = 1 << 4, /* it must not overtake the vertices that immediate mode has saved up */
    GL_GATE_LIST = 1 << 5,  /* it is compiled into display lists */
    GL_GATE_LOST = 1 << 6,  /* it does nothing once the context has been reset */
} gl_gate;

/* Turns abandoned draws into an error or a reset. Work runs in the background, so whatever waits or asks calls this. */
void gl_notice_overruns(gl_call *call);
/* Returns true, with GL_CONTEXT_LOST, if the context has been reset. */
bool gl_reject_if_lost(gl_call *call);

/* A command in a display list. `arguments` and `data` are copies of what gl_list_record was given. */
typedef void gl_replay(gl_call *call, const void *arguments, const void *data);

#include "gl/api_bodies.h"
