/* gl/dispatch.h: what the generated entry points are made of. */
#pragma once

#include "gl/context.h"
#include "util/fp_mode.h"

/* The initial-exec model makes this one load, where the default is a call. */
extern _Thread_local gl_context *gl_current_context __attribute__((tls_model("initial-exec")));

typedef struct {
    const char *name;
    void (*address)(void);
} gl_entry_point;

gl_entry_point gl_entry_point_at(size_t index); /* sorted by name */
extern const size_t gl_entry_point_count;

UTIL_INLINE bool gl_is_gated(const gl_call *call, uint32_t traits) {
    return UTIL_UNLIKELY(!call->ctx || call->ctx->gate & traits);
}

/* Whether there is a context whose API has the command. */
bool gl_is_available(gl_call *call, uint32_t traits);
/* Whether the command may run now, as far as immediate mode is concerned, which draws what it has saved up. */
bool gl_admit(gl_call *call, uint32_t traits);

/* GL 4.6 equations 2.1 and 2.2. Floats hold the narrow types exactly, and divide faster. */
UTIL_INLINE float gl_unorm_to_float(uint32_t value, uint32_t largest) {
    return largest <= UINT16_MAX ? (float)value / (float)largest : (float)((double)value / largest);
}

UTIL_INLINE float gl_snorm_to_float(int32_t value, int32_t largest) {
    float quotient = largest <= INT16_MAX ? (float)value / (float)largest : (float)((double)value / largest);
    return UTIL_MAX(quotient, -1.0f);
}

float gl_half_to_float(uint16_t half);

/* How much a display list copies: the values of a command like glLightfv, and the bytes of a glUniform*. */
size_t gl_parameter_count(GLenum name);
size_t gl_uniform_bytes(gl_uniform_shape shape, GLsizei count);
