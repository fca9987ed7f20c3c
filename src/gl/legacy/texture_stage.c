/* Texture environments (GL 4.6 compatibility §16.1) and texture coordinate generation (§12.1.3). */
#include "gl/legacy/legacy.h"

void gl_texture_stage_init(gl_texture_stage *stage) {
    *stage = (gl_texture_stage){.mode = GL_MODULATE};
    for (int i = 0; i < 2; i++) {
        GLenum operand = i ? GL_SRC_ALPHA : GL_SRC_COLOR;
        GLenum inverse = i ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE_MINUS_SRC_COLOR;
        stage->combiners[i] = (gl_combiner){
            GL_MODULATE, {GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT, GL_ZERO}, {operand, operand, GL_SRC_ALPHA, inverse}, 1};
        stage->generators[i].object_plane[i] = stage->generators[i].eye_plane[i] = 1;
    }
    for (int i = 0; i < 4; i++)
        stage->generators[i].mode = GL_EYE_LINEAR;
}

static const GLenum modes[] = {GL_REPLACE, GL_MODULATE, GL_DECAL, GL_BLEND, GL_ADD, GL_COMBINE, GL_COMBINE4_NV, 0};
/* The alpha combiner's choices are the last of the colour combiner's. */
static const GLenum functions[] = {GL_DOT3_RGB,
                                   GL_DOT3_RGBA,
                                   GL_DOT3_RGB_EXT,
                                   GL_DOT3_RGBA_EXT,
                                   GL_REPLACE,
                                   GL_MODULATE,
                                   GL_ADD,
                                   GL_ADD_SIGNED,
                                   GL_INTERPOLATE,
                                   GL_SUBTRACT,
                                   GL_MODULATE_ADD_ATI,
                                   GL_MODULATE_SIGNED_ADD_ATI,
                                   GL_MODULATE_SUBTRACT_ATI,
                                   0};
static const GLenum operands[] = {GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, 0};
static const GLenum sources[] = {
    GL_TEXTURE,  GL_CONSTANT, GL_PRIMARY_COLOR, GL_PREVIOUS, GL_TEXTURE0, GL_TEXTURE1, GL_TEXTURE2,
    GL_TEXTURE3, GL_TEXTURE4, GL_TEXTURE5,      GL_TEXTURE6, GL_TEXTURE7, GL_ONE,      0};

typedef struct {
    void *value;
    gl_state_type type;
    const GLenum *choices;
} environment_field;

static environment_field find_combiner_field(gl_texture_stage *stage, GLenum pname) {
    for (uint32_t alpha = 0; alpha < 2; alpha++) {
        gl_combiner *combiner = &stage->combiners[alpha];
        uint32_t source = pname - (alpha ? GL_SRC0_ALPHA : GL_SRC0_RGB);
        uint32_t operand = pname - (alpha ? GL_OPERAND0_ALPHA : GL_OPERAND0_RGB);
        if (pname == (alpha ? GL_COMBINE_ALPHA : GL_COMBINE_RGB))
            return (environment_field){&combiner->function, GL_STATE_ENUM, functions + (alpha ? 4 : 0)};
        if (pname == (alpha ? GL_ALPHA_SCALE : GL_RGB_SCALE))
            return (environment_field){&combiner->scale, GL_STATE_FLOAT};
        if (source < UTIL_COUNT(combiner->sources))
            return (environment_field){&combiner->sources[source], GL_STATE_ENUM, sources};
        if (operand < UTIL_COUNT(combiner->operands))
            return (environment_field){&combiner->operands[operand], GL_STATE_ENUM, operands + (alpha ? 2 : 0)};
    }
    return (environment_field){0};
}

static bool find_environment_field(gl_call *call, GLenum target, GLenum pname, environment_field *field) {
    gl_context *ctx = call->ctx;
    uint32_t unit = ctx->texture.active_unit;
    if (target != GL_TEXTURE_ENV && target != GL_POINT_SPRITE && target != GL_TEXTURE_FILTER_CONTROL)
        return gl_reject_enum(call, "texture environment target", target);
    /* Programs reset every unit in a loop. One that only shaders can use has an environment that nothing reads. */
    gl_texture_stage *stage = unit < GL_LIMIT_TEXTURE_COORDS ? &ctx->legacy.textures[unit] : &ctx->legacy.spare_stage;
    if (target == GL_TEXTURE_FILTER_CONTROL && pname == GL_TEXTURE_LOD_BIAS)
        *field = (environment_field){&ctx->texture.units[unit].lod_bias, GL_STATE_FLOAT};
    else if (target == GL_POINT_SPRITE && pname == GL_COORD_REPLACE && !gl_find_coordinate_unit(call, &unit))
        return false;
    else if (target == GL_POINT_SPRITE && pname == GL_COORD_REPLACE)
        *field = (environment_field){&ctx->legacy.coord_replace[unit], GL_STATE_BOOL};
    else if (target == GL_TEXTURE_ENV && pname == GL_TEXTURE_ENV_MODE)
        *field = (environment_field){&stage->mode, GL_STATE_ENUM, modes};
    else if (target == GL_TEXTURE_ENV && pname == GL_TEXTURE_ENV_COLOR)
        *field = (environment_field){&stage->color, GL_STATE_NORMALIZED};
    else if (target == GL_TEXTURE_ENV)
        *field = find_combiner_field(stage, pname);
    return field->value || gl_reject_enum(call, "texture environment parameter", pname);
}

void gl_api_TexEnvfv(gl_call *call, GLenum target, GLenum pname, const GLfloat *values) {
    gl_context *ctx = call->ctx;
    environment_field field = {0};
    float value = values[0];
    if (!find_environment_field(call, target, pname, &field))
        return;
    if (field.choices == sources && value == GL_ZERO) {
        *(GLenum *)field.value = GL_ZERO;
        ctx->dirty |= GL_DIRTY_LEGACY_SHADERS;
    } else if (field.choices) {
        gl_set_choice(call, field.value, value, field.choices);
    } else if (pname == GL_TEXTURE_ENV_COLOR) {
        *(gl_vec4 *)field.value = gl_load_vec4(values);
        ctx->dirty |= GL_DIRTY_LEGACY_VALUES;
    } else if (pname == GL_TEXTURE_LOD_BIAS) {
        *(float *)field.value = value;
        ctx->dirty |= GL_DIRTY_TEXTURES;
    } else if (pname == GL_COORD_REPLACE && (value == GL_TRUE || value == GL_FALSE)) {
        *(bool *)field.value = value != 0;
        ctx->dirty |= GL_DIRTY_LEGACY_SHADERS;
    } else if (pname != GL_COORD_REPLACE && (value == 1 || value == 2 || value == 4)) {
        *(float *)field.value = value;
        ctx->dirty |= GL_DIRTY_LEGACY_SHADERS;
    } else {
        gl_reject(call, GL_INVALID_VALUE, "%g is no value for %s", (double)value, gl_enum_name(pname));
    }
}

void gl_api_TexEnviv(gl_call *call, GLenum target, GLenum pname, const GLint *values) {
    gl_api_TexEnvfv(call, target, pname, gl_parameters_from_ints(pname, values).values);
}

void gl_api_TexEnvf(gl_call *call, GLenum target, GLenum pname, GLfloat value) {
    if (gl_validate_scalar_parameter(call, pname))
        gl_api_TexEnvfv(call, target, pname, (gl_parameters){{value}}.values);
}

void gl_api_TexEnvi(gl_call *call, GLenum target, GLenum pname, GLint value) {
    gl_api_TexEnvf(call, target, pname, (float)value);
}

static void get_environment(gl_call *call, GLenum target, GLenum pname, gl_state_type to, void *out) {
    environment_field field = {0};
    gl_state_value answer;
    if (!find_environment_field(call, target, pname, &field))
        return;
    if (pname == GL_TEXTURE_ENV_COLOR) {
        gl_vec4 color = gl_fragment_constant(call->ctx, *(const gl_vec4 *)field.value);
        gl_answer(&answer, field.type, 4, &color);
    } else {
        gl_answer(&answer, field.type, 1, field.value);
    }
    gl_state_convert(&answer, to, out);
}

void gl_api_GetTexEnvfv(gl_call *call, GLenum target, GLenum pname, GLfloat *values) {
    get_environment(call, target, pname, GL_STATE_FLOAT, values);
}

void gl_api_GetTexEnviv(gl_call *call, GLenum target, GLenum pname, GLint *values) {
    get_environment(call, target, pname, GL_STATE_INT, values);
}

static gl_tex_gen *find_generator(gl_call *call, GLenum coordinate, GLenum pname) {
    uint32_t unit;
    if (!gl_find_coordinate_unit(call, &unit))
        return NULL;
    if (coordinate < GL_S || coordinate > GL_Q)
        gl_reject_enum(call, "texture coordinate", coordinate);
    else if (pname != GL_TEXTURE_GEN_MODE && pname != GL_OBJECT_PLANE && pname != GL_EYE_PLANE)
        gl_reject_enum(call, "coordinate generation parameter", pname);
    else
        return &call->ctx->legacy.textures[unit].generators[coordinate - GL_S];
    return NULL;
}

void gl_api_TexGenfv(gl_call *call, GLenum coordinate, GLenum pname, const GLfloat *values) {
    static const GLenum choices[] = {GL_SPHERE_MAP,    GL_REFLECTION_MAP, GL_NORMAL_MAP,
                                     GL_OBJECT_LINEAR, GL_EYE_LINEAR,     0};
    gl_tex_gen *generator = find_generator(call, coordinate, pname);
    if (!generator)
        return;
    if (pname == GL_TEXTURE_GEN_MODE) /* a sphere map has no r, and no map has a q */
        gl_set_choice(call, &generator->mode, values[0], choices + (coordinate == GL_Q ? 3 : coordinate == GL_R));
    else if (pname == GL_OBJECT_PLANE)
        generator->object_plane = gl_load_vec4(values);
    else
        generator->eye_plane = gl_transform_plane(&call->ctx->legacy.modelview.top, gl_load_vec4(values));
    call->ctx->dirty |= GL_DIRTY_LEGACY_VALUES;
}

void gl_api_TexGeniv(gl_call *call, GLenum coordinate, GLenum pname, const GLint *values) {
    gl_api_TexGenfv(call, coordinate, pname, gl_parameters_from_ints(pname, values).values);
}

void gl_api_TexGendv(gl_call *call, GLenum coordinate, GLenum pname, const GLdouble *values) {
    gl_parameters floats = {0};
    for (int i = 0; i < (pname == GL_OBJECT_PLANE || pname == GL_EYE_PLANE ? 4 : 1); i++)
        floats.values[i] = (float)values[i];
    gl_api_TexGenfv(call, coordinate, pname, floats.values);
}

void gl_api_TexGenf(gl_call *call, GLenum coordinate, GLenum pname, GLfloat value) {
    if (gl_validate_scalar_parameter(call, pname))
        gl_api_TexGenfv(call, coordinate, pname, (gl_parameters){{value}}.values);
}

void gl_api_TexGeni(gl_call *call, GLenum coordinate, GLenum pname, GLint value) {
    gl_api_TexGenf(call, coordinate, pname, (float)value);
}

void gl_api_TexGend(gl_call *call, GLenum coordinate, GLenum pname, GLdouble value) {
    gl_api_TexGenf(call, coordinate, pname, (float)value);
}

static void get_generator(gl_call *call, GLenum coordinate, GLenum pname, gl_state_type to, void *out) {
    const gl_tex_gen *generator = find_generator(call, coordinate, pname);
    gl_state_value answer;
    if (!generator)
        return;
    if (pname == GL_TEXTURE_GEN_MODE)
        gl_answer(&answer, GL_STATE_ENUM, 1, &generator->mode);
    else
        gl_answer(&answer, GL_STATE_FLOAT, 4, pname == GL_EYE_PLANE ? &generator->eye_plane : &generator->object_plane);
    gl_state_convert(&answer, to, out);
}

void gl_api_GetTexGenfv(gl_call *call, GLenum coordinate, GLenum pname, GLfloat *values) {
    get_generator(call, coordinate, pname, GL_STATE_FLOAT, values);
}

void gl_api_GetTexGeniv(gl_call *call, GLenum coordinate, GLenum pname, GLint *values) {
    get_generator(call, coordinate, pname, GL_STATE_INT, values);
}

void gl_api_GetTexGendv(gl_call *call, GLenum coordinate, GLenum pname, GLdouble *values) {
    get_generator(call, coordinate, pname, GL_STATE_DOUBLE, values);
}
