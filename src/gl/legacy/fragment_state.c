/* Fog, the alpha test and polygon stipple. */
#include "gl/legacy/legacy.h"

void gl_api_Fogfv(gl_call *call, GLenum pname, const GLfloat *values) {
    gl_fog_state *fog = &call->ctx->legacy.fog;
    call->ctx->dirty |= GL_DIRTY_LEGACY_VALUES;
    switch (pname) {
    case GL_FOG_MODE:
        gl_set_choice(call, &fog->mode, values[0], (const GLenum[]){GL_LINEAR, GL_EXP, GL_EXP2, 0});
        break;
    case GL_FOG_COORD_SRC:
        gl_set_choice(call, &fog->source, values[0], (const GLenum[]){GL_FOG_COORD, GL_FRAGMENT_DEPTH, 0});
        break;
    case GL_FOG_DISTANCE_MODE_NV:
        gl_set_choice(call, &fog->distance_mode, values[0],
                      (const GLenum[]){GL_EYE_RADIAL_NV, GL_EYE_PLANE, GL_EYE_PLANE_ABSOLUTE_NV, 0});
        break;
    case GL_FOG_DENSITY:
        if (values[0] < 0)
            gl_reject(call, GL_INVALID_VALUE, "density %g is negative", (double)values[0]);
        else
            fog->density = values[0];
        break;
    case GL_FOG_START:
        fog->start = values[0];
        break;
    case GL_FOG_END:
        fog->end = values[0];
        break;
    case GL_FOG_INDEX:
        fog->index = values[0];
        break;
    case GL_FOG_COLOR:
        fog->color = gl_load_vec4(values);
        break;
    default:
        gl_reject_enum(call, "fog parameter", pname);
    }
}

void gl_api_Fogiv(gl_call *call, GLenum pname, const GLint *values) {
    gl_api_Fogfv(call, pname, gl_parameters_from_ints(pname, values).values);
}

void gl_api_Fogf(gl_call *call, GLenum pname, GLfloat value) {
    if (gl_validate_scalar_parameter(call, pname))
        gl_api_Fogfv(call, pname, (gl_parameters){{value}}.values);
}

void gl_api_Fogi(gl_call *call, GLenum pname, GLint value) {
    gl_api_Fogf(call, pname, (float)value);
}

void gl_api_AlphaFunc(gl_call *call, GLenum func, GLfloat reference) {
    gl_alpha_test *test = &call->ctx->legacy.alpha_test;
    if (func < GL_NEVER || func > GL_ALWAYS) {
        gl_reject_enum(call, "comparison", func);
        return;
    }
    call->ctx->dirty |= GL_DIRTY_LEGACY_VALUES | (func != test->func ? GL_DIRTY_LEGACY_SHADERS : 0);
    test->func = func;
    test->reference = reference;
}
