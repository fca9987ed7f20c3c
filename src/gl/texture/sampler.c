#include "gl/texture/sampler.h"

#include "gl/context.h"
#include "gl/texture/handle.h"
#include "gl/texture/texture.h"

const gl_sampling gl_initial_sampling = {
    .wrap = {GL_REPEAT, GL_REPEAT, GL_REPEAT},
    .min_filter = GL_NEAREST_MIPMAP_LINEAR,
    .mag_filter = GL_LINEAR,
    .compare_mode = GL_NONE,
    .compare_func = GL_LEQUAL,
    .srgb_decode = GL_DECODE_EXT,
    .min_lod = -1000,
    .max_lod = 1000,
    .max_anisotropy = 1,
};

typedef struct {
    GLenum name;
    uint8_t apis, type; /* gl_api_set, gl_state_type */
    uint8_t offset_bytes;
} sampling_field;

static const sampling_field fields[] = {
    {GL_TEXTURE_MIN_FILTER, GL_IN_ALL, GL_STATE_ENUM, offsetof(gl_sampling, min_filter)},
    {GL_TEXTURE_MAG_FILTER, GL_IN_ALL, GL_STATE_ENUM, offsetof(gl_sampling, mag_filter)},
    {GL_TEXTURE_WRAP_S, GL_IN_ALL, GL_STATE_ENUM, offsetof(gl_sampling, wrap[0])},
    {GL_TEXTURE_WRAP_T, GL_IN_ALL, GL_STATE_ENUM, offsetof(gl_sampling, wrap[1])},
    {GL_TEXTURE_WRAP_R, GL_IN_ALL, GL_STATE_ENUM, offsetof(gl_sampling, wrap[2])},
    {GL_TEXTURE_COMPARE_MODE, GL_IN_ALL, GL_STATE_ENUM, offsetof(gl_sampling, compare_mode)},
    {GL_TEXTURE_COMPARE_FUNC, GL_IN_ALL, GL_STATE_ENUM, offsetof(gl_sampling, compare_func)},
    {GL_TEXTURE_SRGB_DECODE_EXT, GL_IN_ALL, GL_STATE_ENUM, offsetof(gl_sampling, srgb_decode)},
    {GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_IN_DESKTOP, GL_STATE_ENUM, offsetof(gl_sampling, seamless_cube)},
    {GL_TEXTURE_MIN_LOD, GL_IN_ALL, GL_STATE_FLOAT, offsetof(gl_sampling, min_lod)},
    {GL_TEXTURE_MAX_LOD, GL_IN_ALL, GL_STATE_FLOAT, offsetof(gl_sampling, max_lod)},
    {GL_TEXTURE_LOD_BIAS, GL_IN_DESKTOP, GL_STATE_FLOAT, offsetof(gl_sampling, lod_bias)},
    {GL_TEXTURE_MAX_ANISOTROPY, GL_IN_ALL, GL_STATE_FLOAT, offsetof(gl_sampling, max_anisotropy)},
    {GL_TEXTURE_BORDER_COLOR, GL_IN_ALL, GL_STATE_NORMALIZED, offsetof(gl_sampling, border)},
};

static const sampling_field *find_field(GLenum name) {
    for (size_t i = 0; i < UTIL_COUNT(fields); i++)
        if (fields[i].name == name)
            return &fields[i];
    return NULL;
}

bool gl_is_sampling_parameter(const gl_context *ctx, GLenum name) {
    const sampling_field *field = find_field(name);
    return field && field->apis >> ctx->profile & 1;
}

float gl_parameter_float(const gl_parameter *parameter, uint32_t index) {
    if (parameter->type == GL_GIVEN_FLOAT)
        return ((const float *)parameter->values)[index];
    if (parameter->type == GL_GIVEN_PURE_UINT)
        return (float)((const uint32_t *)parameter->values)[index];
    return (float)((const int32_t *)parameter->values)[index];
}

int32_t gl_parameter_int(const gl_parameter *parameter, uint32_t index) {
    if (parameter->type != GL_GIVEN_FLOAT)
        return ((const int32_t *)parameter->values)[index];
    gl_state_value value;
    value.type = GL_STATE_FLOAT;
    value.count = 1;
    value.f[0] = gl_parameter_float(parameter, index);
    int32_t rounded;
    gl_state_convert(&value, GL_STATE_INT, &rounded);
    return rounded;
}

/* Negative if it is no wrap mode. */
static int translate_wrap(GLenum wrap) {
    switch (wrap) {
    case GL_REPEAT:
        return KERNEL_WRAP_REPEAT;
    case GL_MIRRORED_REPEAT:
        return KERNEL_WRAP_MIRRORED_REPEAT;
    case GL_CLAMP_TO_EDGE:
        return KERNEL_WRAP_CLAMP_TO_EDGE;
    case GL_CLAMP_TO_BORDER:
        return KERNEL_WRAP_CLAMP_TO_BORDER;
    case GL_CLAMP:
        return KERNEL_WRAP_CLAMP;
    case GL_MIRROR_CLAMP_TO_EDGE:
        return KERNEL_WRAP_MIRROR_CLAMP_TO_EDGE;
    case GL_MIRROR_CLAMP_EXT:
        return KERNEL_WRAP_MIRROR_CLAMP;
    case GL_MIRROR_CLAMP_TO_BORDER_EXT:
        return KERNEL_WRAP_MIRROR_CLAMP_TO_BORDER;
    default:
        return -1;
    }
}

static bool has_wrap(const gl_context *ctx, GLenum wrap) {
    if (wrap == GL_MIRROR_CLAMP_EXT || wrap == GL_MIRROR_CLAMP_TO_BORDER_EXT)
        return !gl_is_es(ctx);
    return wrap == GL_CLAMP ? gl_is_compatibility(ctx) : translate_wrap(wrap) >= 0;
}

static bool is_valid_choice(const gl_context *ctx, GLenum name, GLenum value) {
    bool is_plain_filter = value == GL_NEAREST || value == GL_LINEAR;
    switch (name) {
    case GL_TEXTURE_MIN_FILTER:
        return is_plain_filter || (value >= GL_NEAREST_MIPMAP_NEAREST && value <= GL_LINEAR_MIPMAP_LINEAR);
    case GL_TEXTURE_MAG_FILTER:
        return is_plain_filter;
    case GL_TEXTURE_COMPARE_MODE:
        return value == GL_NONE || value == GL_COMPARE_REF_TO_TEXTURE;
    case GL_TEXTURE_COMPARE_FUNC:
        return value >= GL_NEVER && value <= GL_ALWAYS;
    case GL_TEXTURE_SRGB_DECODE_EXT:
        return value == GL_DECODE_EXT || value == GL_SKIP_DECODE_EXT;
    case GL_TEXTURE_CUBE_MAP_SEAMLESS:
        return value == GL_FALSE || value == GL_TRUE;
    default:
        return has_wrap(ctx, value);
    }
}

static bool set_border(gl_call *call, format_color *border, const gl_parameter *parameter) {
    if (!parameter->is_vector)
        return gl_reject(call, GL_INVALID_ENUM, "GL_TEXTURE_BORDER_COLOR takes four values");
    memcpy(border, parameter->values, sizeof *border);
    for (int c = 0; c < 4 && parameter->type == GL_GIVEN_INT; c++)
        border->f[c] = (float)UTIL_MAX(border->i[c] / (double)INT32_MAX, -1.0);
    return true;
}

bool gl_set_sampling_parameter(gl_call *call, gl_sampling *sampling, const gl_parameter *parameter) {
    const sampling_field *field = find_field(parameter->name);
    void *stored = (uint8_t *)sampling + field->offset_bytes;
    if (field->type == GL_STATE_NORMALIZED)
        return set_border(call, stored, parameter);
    if (field->type == GL_STATE_ENUM) {
        GLenum value = gl_parameter_int(parameter, 0);
        if (!is_valid_choice(call->ctx, field->name, value))
            return gl_reject_enum(call, gl_enum_name(field->name), value);
        *(GLenum *)stored = value;
        return true;
    }
    float value = gl_parameter_float(parameter, 0);
    if (field->name == GL_TEXTURE_MAX_ANISOTROPY && !(value >= 1))
        return gl_reject(call, GL_INVALID_VALUE, "anisotropy %g is less than 1", value);
    *(float *)stored = field->name == GL_TEXTURE_MAX_ANISOTROPY ? UTIL_MIN(value, (float)GL_LIMIT_ANISOTROPY) : value;
    return true;
}

void gl_return_parameter(const gl_state_value *value, gl_parameter_type type, void *out) {
    gl_state_convert(value, type == GL_GIVEN_FLOAT ? GL_STATE_FLOAT : GL_STATE_INT, out);
}

void gl_return_int_parameter(int64_t value, gl_parameter_type type, void *out) {
    gl_return_parameter(&(gl_state_value){.type = GL_STATE_INT64, .count = 1, .i64 = {value}}, type, out);
}

void gl_get_sampling_parameter(const gl_sampling *sampling, GLenum name, gl_parameter_type type, void *out) {
    const sampling_field *field = find_field(name);
    gl_state_value value = {.type = field->type, .count = name == GL_TEXTURE_BORDER_COLOR ? 4 : 1};
    memcpy(value.u, (const uint8_t *)sampling + field->offset_bytes, value.count * sizeof(uint32_t));
    if (name == GL_TEXTURE_BORDER_COLOR && (type == GL_GIVEN_PURE_INT || type == GL_GIVEN_PURE_UINT))
        value.type = GL_STATE_INT;
    gl_return_parameter(&value, type, out);
}

/* GL's names for the filters have a bit for each choice. */
kernel_sampler gl_translate_sampling(const gl_sampling *sampling) {
    kernel_filter between_levels = sampling->min_filter & 2 ? KERNEL_FILTER_LINEAR : KERNEL_FILTER_NEAREST;
    kernel_sampler sampler = {
        .mag_filter = sampling->mag_filter & 1 ? KERNEL_FILTER_LINEAR : KERNEL_FILTER_NEAREST,
        .min_filter = sampling->min_filter & 1 ? KERNEL_FILTER_LINEAR : KERNEL_FILTER_NEAREST,
        .mip_filter = gl_sampling_uses_mipmaps(sampling) ? between_levels : KERNEL_FILTER_NONE,
        .compares = sampling->compare_mode != GL_NONE,
        .compare = sampling->compare_func - GL_NEVER,
        .seamless_cube = sampling->seamless_cube,
        .max_anisotropy = (uint8_t)sampling->max_anisotropy,
        .min_lod = sampling->min_lod,
        .max_lod = sampling->max_lod,
        .lod_bias = sampling->lod_bias,
        .border = sampling->border,
    };
    for (int axis = 0; axis < 3; axis++)
        sampler.wrap[axis] = translate_wrap(sampling->wrap[axis]);
    return sampler;
}

static void *create_sampler(gl_context *ctx, GLuint name) {
    gl_sampler *sampler = gl_object_create(sizeof *sampler, name, NULL);
    if (sampler)
        sampler->sampling = gl_initial_sampling;
    return sampler;
}

static gl_sampler *find_sampler(gl_call *call, GLuint name) {
    return gl_find_object(call, &call->ctx->shared->samplers, "sampler", name);
}

void gl_api_GenSamplers(gl_call *call, GLsizei count, GLuint *samplers) {
    gl_create_objects(call, &call->ctx->shared->samplers, count, samplers, create_sampler);
}

void gl_api_CreateSamplers(gl_call *call, GLsizei n, GLuint *samplers) {
    gl_api_GenSamplers(call, n, samplers);
}

static void bind_sampler(gl_context *ctx, uint32_t unit, gl_sampler *sampler) {
    if (gl_object_bind(&ctx->texture.units[unit].sampler, sampler))
        ctx->dirty |= GL_DIRTY_TEXTURES;
}

static void unbind_sampler(gl_context *ctx, void *sampler) {
    for (uint32_t unit = 0; unit < GL_LIMIT_TEXTURE_UNITS; unit++)
        if (ctx->texture.units[unit].sampler == sampler)
            bind_sampler(ctx, unit, NULL);
    gl_orphan_handles(ctx, &((gl_sampler *)sampler)->handles);
}

void gl_api_DeleteSamplers(gl_call *call, GLsizei count, const GLuint *samplers) {
    gl_delete_objects(call, &call->ctx->shared->samplers, count, samplers, unbind_sampler);
}

GLboolean gl_api_IsSampler(gl_call *call, GLuint sampler) {
    return gl_names_find(&call->ctx->shared->samplers, sampler) != NULL;
}

void gl_api_BindSampler(gl_call *call, GLuint unit, GLuint sampler) {
    if (!gl_validate_index(call, "texture unit", unit, GL_LIMIT_TEXTURE_UNITS))
        return;
    gl_sampler *object = sampler ? find_sampler(call, sampler) : NULL;
    if (object || !sampler)
        bind_sampler(call->ctx, unit, object);
}

void gl_api_BindSamplers(gl_call *call, GLuint first, GLsizei count, const GLuint *samplers) {
    if (!gl_validate_unit_range(call, first, count, GL_LIMIT_TEXTURE_UNITS))
        return;
    for (GLsizei i = 0; i < count; i++)
        gl_api_BindSampler(call, first + i, samplers ? samplers[i] : 0);
}

static gl_sampler *find_sampler_with(gl_call *call, GLuint name, GLenum parameter) {
    gl_sampler *sampler = find_sampler(call, name);
    if (!sampler || gl_is_sampling_parameter(call->ctx, parameter))
        return sampler;
    gl_reject_enum(call, "sampler parameter", parameter);
    return NULL;
}

static void set_parameter(gl_call *call, GLuint name, gl_parameter parameter) {
    gl_sampler *sampler = find_sampler_with(call, name, parameter.name);
    if (sampler && gl_validate_no_handles(call, &sampler->handles) &&
        gl_set_sampling_parameter(call, &sampler->sampling, &parameter))
        gl_shared_changed(call->ctx, GL_DIRTY_TEXTURES);
}

static void get_parameter(gl_call *call, GLuint name, GLenum parameter, gl_parameter_type type, void *out) {
    const gl_sampler *sampler = find_sampler_with(call, name, parameter);
    if (sampler)
        gl_get_sampling_parameter(&sampler->sampling, parameter, type, out);
}

void gl_api_SamplerParameterf(gl_call *call, GLuint sampler, GLenum pname, GLfloat param) {
    set_parameter(call, sampler, (gl_parameter){pname, GL_GIVEN_FLOAT, false, &param});
}

void gl_api_SamplerParameteri(gl_call *call, GLuint sampler, GLenum pname, GLint param) {
    set_parameter(call, sampler, (gl_parameter){pname, GL_GIVEN_INT, false, &param});
}

void gl_api_SamplerParameterfv(gl_call *call, GLuint sampler, GLenum pname, const GLfloat *params) {
    set_parameter(call, sampler, (gl_parameter){pname, GL_GIVEN_FLOAT, true, params});
}

void gl_api_SamplerParameteriv(gl_call *call, GLuint sampler, GLenum pname, const GLint *params) {
    set_parameter(call, sampler, (gl_parameter){pname, GL_GIVEN_INT, true, params});
}

void gl_api_SamplerParameterIiv(gl_call *call, GLuint sampler, GLenum pname, const GLint *params) {
    set_parameter(call, sampler, (gl_parameter){pname, GL_GIVEN_PURE_INT, true, params});
}

void gl_api_SamplerParameterIuiv(gl_call *call, GLuint sampler, GLenum pname, const GLuint *params) {
    set_parameter(call, sampler, (gl_parameter){pname, GL_GIVEN_PURE_UINT, true, params});
}

void gl_api_GetSamplerParameterfv(gl_call *call, GLuint sampler, GLenum pname, GLfloat *params) {
    get_parameter(call, sampler, pname, GL_GIVEN_FLOAT, params);
}

void gl_api_GetSamplerParameteriv(gl_call *call, GLuint sampler, GLenum pname, GLint *params) {
    get_parameter(call, sampler, pname, GL_GIVEN_INT, params);
}

void gl_api_GetSamplerParameterIiv(gl_call *call, GLuint sampler, GLenum pname, GLint *params) {
    get_parameter(call, sampler, pname, GL_GIVEN_PURE_INT, params);
}

void gl_api_GetSamplerParameterIuiv(gl_call *call, GLuint sampler, GLenum pname, GLuint *params) {
    get_parameter(call, sampler, pname, GL_GIVEN_PURE_UINT, params);
}
