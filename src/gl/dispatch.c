#include "gl/dispatch.h"

#include <math.h>

_Thread_local gl_context *gl_current_context __attribute__((tls_model("initial-exec")));

void (*gl_find_entry_point(const char *name))(void) {
    for (size_t low = 0, high = gl_entry_point_count; low < high;) {
        size_t middle = (low + high) / 2;
        gl_entry_point entry = gl_entry_point_at(middle);
        int order = strcmp(name, entry.name);
        if (order == 0)
            return entry.address;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

bool gl_is_available(gl_call *call, uint32_t traits) {
    if (!call->ctx)
        return false;
    uint32_t closed = call->ctx->gate & traits;
    if (closed & GL_GATE_LOST)
        return !gl_reject_if_lost(call);
    if (closed & GL_GATE_CORE && !(traits & GL_GATE_COMPATIBILITY))
        return gl_reject(call, GL_INVALID_OPERATION, "it needs the compatibility profile, and this context is core");
    if (closed & (GL_GATE_COMPATIBILITY | GL_GATE_CORE))
        return gl_reject(call, GL_INVALID_OPERATION, "it is only in OpenGL ES");
    if (closed & GL_GATE_ES)
        return gl_reject(call, GL_INVALID_OPERATION, "it is not in OpenGL ES");
    return true;
}

bool gl_admit(gl_call *call, uint32_t traits) {
    uint32_t closed = call->ctx->gate & traits;
    if (closed & GL_GATE_BEGIN)
        return gl_reject(call, GL_INVALID_OPERATION, "it is not allowed between glBegin and glEnd");
    if (closed & GL_GATE_BATCH)
        gl_immediate_flush(call->ctx);
    return true;
}

float gl_half_to_float(uint16_t half) {
    int exponent = half >> 10 & 31, fraction = half & 1023;
    float magnitude = exponent ? ldexpf((float)(1024 + fraction), exponent - 25) : ldexpf((float)fraction, -24);
    if (exponent == 31)
        magnitude = fraction ? NAN : INFINITY;
    return half >> 15 ? -magnitude : magnitude;
}

size_t gl_parameter_count(GLenum name) {
    switch (name) {
    case GL_AMBIENT:
    case GL_AMBIENT_AND_DIFFUSE:
    case GL_COLOR:
    case GL_DIFFUSE:
    case GL_EMISSION:
    case GL_EYE_PLANE:
    case GL_FOG_COLOR:
    case GL_LIGHT_MODEL_AMBIENT:
    case GL_OBJECT_PLANE:
    case GL_PATCH_DEFAULT_OUTER_LEVEL:
    case GL_POSITION:
    case GL_SPECULAR:
    case GL_TEXTURE_BORDER_COLOR:
    case GL_TEXTURE_ENV_COLOR:
    case GL_TEXTURE_SWIZZLE_RGBA:
        return 4;
    case GL_COLOR_INDEXES:
    case GL_POINT_DISTANCE_ATTENUATION:
    case GL_SPOT_DIRECTION:
        return 3;
    case GL_PATCH_DEFAULT_INNER_LEVEL:
        return 2;
    default:
        return 1;
    }
}

size_t gl_uniform_bytes(gl_uniform_shape shape, GLsizei count) {
    bool is_wide = ir_kind_is_64_bit(shape.kind);
    return (size_t)UTIL_MAX(count, 0) * shape.columns * shape.rows * (is_wide ? 8 : 4);
}
