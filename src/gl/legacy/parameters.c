/* What commands like glLight, glFog and glTexEnv have in common. */
#include "gl/legacy/legacy.h"

#include "gl/dispatch.h"

static bool is_color(GLenum pname) {
    switch (pname) {
    case GL_AMBIENT:
    case GL_DIFFUSE:
    case GL_SPECULAR:
    case GL_EMISSION:
    case GL_AMBIENT_AND_DIFFUSE:
    case GL_LIGHT_MODEL_AMBIENT:
    case GL_FOG_COLOR:
    case GL_TEXTURE_ENV_COLOR:
        return true;
    default:
        return false;
    }
}

gl_parameters gl_parameters_from_ints(GLenum pname, const GLint *values) {
    gl_parameters floats = {0};
    for (size_t i = 0; i < gl_parameter_count(pname) && i < UTIL_COUNT(floats.values); i++)
        floats.values[i] = is_color(pname) ? gl_snorm_to_float(values[i], INT32_MAX) : (float)values[i];
    return floats;
}

bool gl_validate_scalar_parameter(gl_call *call, GLenum pname) {
    return gl_parameter_count(pname) == 1 || gl_reject_enum(call, "parameter with one value", pname);
}

GLenum gl_parameter_as_enum(float value) {
    return value >= 0 && value <= UINT16_MAX ? (GLenum)value : UINT32_MAX;
}

bool gl_answer(gl_state_value *answer, gl_state_type type, uint32_t count, const void *values) {
    answer->type = type;
    answer->count = count;
    memcpy(answer->u, values, count * (type == GL_STATE_BOOL ? sizeof(bool) : sizeof(float)));
    return true;
}

bool gl_find_coordinate_unit(gl_call *call, uint32_t *unit) {
    *unit = call->ctx->texture.active_unit;
    return *unit < GL_LIMIT_TEXTURE_COORDS ||
           gl_reject(call, GL_INVALID_OPERATION,
                     "texture unit %u is active, but only the first %d have fixed functions", *unit,
                     GL_LIMIT_TEXTURE_COORDS);
}

bool gl_set_choice(gl_call *call, GLenum *field, float value, const GLenum *choices) {
    GLenum choice = gl_parameter_as_enum(value);
    for (; *choices; choices++) {
        if (*choices == choice) {
            *field = choice;
            call->ctx->dirty |= GL_DIRTY_LEGACY_SHADERS;
            return true;
        }
    }
    return gl_reject_enum(call, "value for this parameter", choice);
}
