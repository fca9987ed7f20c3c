/* The state of points, lines, polygons and multisampling (GL 4.6 chapter 14), and hints. */
#include "gl/context.h"

static bool validate_positive(gl_call *call, const char *what, float value) {
    return value > 0 || gl_reject(call, GL_INVALID_VALUE, "%s %g is not positive", what, value);
}

void gl_api_PointSize(gl_call *call, GLfloat size) {
    if (validate_positive(call, "size", size))
        GL_SET_STATE(call->ctx, point.size, size, GL_DIRTY_POINT);
}

static void set_point_bound(gl_call *call, float *field, float value) {
    if (value >= 0)
        gl_set_state(call->ctx, field, &value, sizeof value, GL_DIRTY_POINT);
    else
        gl_reject(call, GL_INVALID_VALUE, "size %g is negative", value);
}

static void set_sprite_origin(gl_call *call, float origin) {
    if (origin == GL_LOWER_LEFT || origin == GL_UPPER_LEFT)
        GL_SET_STATE(call->ctx, point.sprite_origin, (GLenum)origin, GL_DIRTY_POINT);
    else
        gl_reject(call, GL_INVALID_VALUE, "origin %g is neither GL_LOWER_LEFT nor GL_UPPER_LEFT", origin);
}

static void set_point_parameter(gl_call *call, GLenum name, const float *values, uint32_t count) {
    gl_context *ctx = call->ctx;
    if (name == GL_POINT_FADE_THRESHOLD_SIZE)
        set_point_bound(call, &ctx->point.fade_threshold, values[0]);
    else if (name == GL_POINT_SPRITE_COORD_ORIGIN)
        set_sprite_origin(call, values[0]);
    else if (name == GL_POINT_SIZE_MIN && gl_is_compatibility(ctx))
        set_point_bound(call, &ctx->point.min_size, values[0]);
    else if (name == GL_POINT_SIZE_MAX && gl_is_compatibility(ctx))
        set_point_bound(call, &ctx->point.max_size, values[0]);
    else if (name == GL_POINT_DISTANCE_ATTENUATION && gl_is_compatibility(ctx) && count == 3)
        gl_set_state(ctx, ctx->point.attenuation, values, sizeof ctx->point.attenuation, GL_DIRTY_POINT);
    else
        gl_reject_enum(call, "point parameter", name);
}

void gl_api_PointParameterf(gl_call *call, GLenum name, GLfloat value) {
    set_point_parameter(call, name, (float[3]){value}, 1);
}

void gl_api_PointParameteri(gl_call *call, GLenum name, GLint value) {
    gl_api_PointParameterf(call, name, (float)value);
}

void gl_api_PointParameterfv(gl_call *call, GLenum name, const GLfloat *values) {
    set_point_parameter(call, name, values, name == GL_POINT_DISTANCE_ATTENUATION ? 3 : 1);
}

void gl_api_PointParameteriv(gl_call *call, GLenum name, const GLint *values) {
    if (name == GL_POINT_DISTANCE_ATTENUATION)
        set_point_parameter(call, name, (float[]){(float)values[0], (float)values[1], (float)values[2]}, 3);
    else
        gl_api_PointParameteri(call, name, values[0]);
}

void gl_api_LineWidth(gl_call *call, GLfloat width) {
    gl_context *ctx = call->ctx;
    if (width > 1 && ctx->flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT)
        gl_reject(call, GL_INVALID_VALUE, "width %g is above 1, and the context is forward-compatible", width);
    else if (validate_positive(call, "width", width))
        GL_SET_STATE(ctx, line.width, width, GL_DIRTY_PRIMITIVE);
}

void gl_api_LineStipple(gl_call *call, GLint factor, GLushort pattern) {
    GL_SET_STATE(call->ctx, line.stipple_repeat, UTIL_CLAMP(factor, 1, 256), GL_DIRTY_PRIMITIVE);
    GL_SET_STATE(call->ctx, line.stipple_pattern, pattern, GL_DIRTY_PRIMITIVE);
}

uint32_t gl_validate_faces(gl_call *call, GLenum face) {
    if (face == GL_FRONT_AND_BACK)
        return RASTER_FRONT | RASTER_BACK;
    if (face == GL_FRONT || face == GL_BACK)
        return face == GL_FRONT ? RASTER_FRONT : RASTER_BACK;
    gl_reject_enum(call, "face", face);
    return 0;
}

void gl_api_CullFace(gl_call *call, GLenum face) {
    if (gl_validate_faces(call, face))
        GL_SET_STATE(call->ctx, polygon.cull_face, face, GL_DIRTY_PRIMITIVE);
}

void gl_api_FrontFace(gl_call *call, GLenum winding) {
    if (winding == GL_CW || winding == GL_CCW)
        GL_SET_STATE(call->ctx, polygon.front_face, winding, GL_DIRTY_PRIMITIVE);
    else
        gl_reject_enum(call, "winding", winding);
}

void gl_api_PolygonMode(gl_call *call, GLenum face, GLenum mode) {
    if (mode != GL_POINT && mode != GL_LINE && mode != GL_FILL) {
        gl_reject_enum(call, "polygon mode", mode);
        return;
    }
    if (face != GL_FRONT_AND_BACK && !gl_is_compatibility(call->ctx)) {
        gl_reject_enum(call, "face outside the compatibility profile", face);
        return;
    }
    UTIL_FOR_EACH_BIT(side, gl_validate_faces(call, face))
    GL_SET_STATE(call->ctx, polygon.mode[side], mode, GL_DIRTY_PRIMITIVE);
}

void gl_api_PolygonOffsetClamp(gl_call *call, GLfloat factor, GLfloat units, GLfloat clamp) {
    GL_SET_STATE(call->ctx, polygon.offset_factor, factor, GL_DIRTY_PRIMITIVE);
    GL_SET_STATE(call->ctx, polygon.offset_units, units, GL_DIRTY_PRIMITIVE);
    GL_SET_STATE(call->ctx, polygon.offset_clamp, clamp, GL_DIRTY_PRIMITIVE);
}

void gl_api_PolygonOffset(gl_call *call, GLfloat factor, GLfloat units) {
    gl_api_PolygonOffsetClamp(call, factor, units, 0);
}

void gl_api_SampleCoverage(gl_call *call, GLfloat value, GLboolean invert) {
    GL_SET_STATE(call->ctx, multisample.coverage_value, gl_clamp_to_unit(value), GL_DIRTY_MULTISAMPLE);
    GL_SET_STATE(call->ctx, multisample.coverage_invert, invert, GL_DIRTY_MULTISAMPLE);
}

void gl_api_SampleMaski(gl_call *call, GLuint word, GLbitfield mask) {
    if (gl_validate_index(call, "word", word, UTIL_COUNT(call->ctx->multisample.mask_words)))
        GL_SET_STATE(call->ctx, multisample.mask_words[word], mask, GL_DIRTY_MULTISAMPLE);
}

void gl_api_MinSampleShading(gl_call *call, GLfloat fraction) {
    GL_SET_STATE(call->ctx, multisample.min_shading, gl_clamp_to_unit(fraction), GL_DIRTY_MULTISAMPLE);
}

static GLenum *find_hint(gl_context *ctx, GLenum target) {
    gl_hint_state *hints = &ctx->hints;
    switch (target) {
    case GL_FRAGMENT_SHADER_DERIVATIVE_HINT:
        return &hints->derivative;
    case GL_GENERATE_MIPMAP_HINT:
        return gl_is_core(ctx) ? NULL : &hints->generate_mipmap;
    case GL_LINE_SMOOTH_HINT:
        return gl_is_es(ctx) ? NULL : &hints->line_smooth;
    case GL_POLYGON_SMOOTH_HINT:
        return gl_is_es(ctx) ? NULL : &hints->polygon_smooth;
    case GL_TEXTURE_COMPRESSION_HINT:
        return gl_is_es(ctx) ? NULL : &hints->texture_compression;
    case GL_PERSPECTIVE_CORRECTION_HINT:
        return gl_is_compatibility(ctx) ? &hints->perspective : NULL;
    case GL_POINT_SMOOTH_HINT:
        return gl_is_compatibility(ctx) ? &hints->point_smooth : NULL;
    case GL_FOG_HINT:
        return gl_is_compatibility(ctx) ? &hints->fog : NULL;
    default:
        return NULL;
    }
}

void gl_api_Hint(gl_call *call, GLenum target, GLenum mode) {
    GLenum *hint = find_hint(call->ctx, target);
    if (!hint)
        gl_reject_enum(call, "hint", target);
    else if (mode != GL_FASTEST && mode != GL_NICEST && mode != GL_DONT_CARE)
        gl_reject_enum(call, "hint mode", mode);
    else
        *hint = mode;
}

#define HINT(member) GL_FIELD(ENUM, 1, hints.member), GL_INITIALLY(GL_DONT_CARE)

const gl_state_row gl_rasterization_state_rows[] = {
    {GL_SUBPIXEL_BITS, GL_IN_ALL, GL_STATE_CONSTANT(INT, RASTER_SUBPIXEL_BITS)},

    {GL_POINT_SIZE, GL_IN_DESKTOP, GL_FIELD(FLOAT, 1, point.size), GL_INITIALLY(1)},
    {GL_POINT_SIZE_MIN, GL_IN_COMPATIBILITY, GL_FIELD(FLOAT, 1, point.min_size)},
    {GL_POINT_SIZE_MAX, GL_IN_COMPATIBILITY, GL_FIELD(FLOAT, 1, point.max_size), GL_INITIALLY(RASTER_MAX_POINT_SIZE)},
    {GL_POINT_FADE_THRESHOLD_SIZE, GL_IN_DESKTOP, GL_FIELD(FLOAT, 1, point.fade_threshold), GL_INITIALLY(1)},
    {GL_POINT_DISTANCE_ATTENUATION, GL_IN_COMPATIBILITY, GL_FIELD(FLOAT, 3, point.attenuation), GL_INITIALLY(1, 0, 0)},
    {GL_POINT_SMOOTH, GL_IN_COMPATIBILITY, GL_SWITCH(point.smooth, GL_DIRTY_POINT)},
    {GL_POINT_SPRITE, GL_IN_COMPATIBILITY, GL_SWITCH(point.sprite, GL_DIRTY_POINT)},
    {GL_PROGRAM_POINT_SIZE, GL_IN_DESKTOP, GL_SWITCH(point.program_size, GL_DIRTY_POINT)},
    {GL_POINT_SPRITE_COORD_ORIGIN, GL_IN_DESKTOP, GL_FIELD(ENUM, 1, point.sprite_origin), GL_INITIALLY(GL_UPPER_LEFT)},
    {GL_POINT_SIZE_RANGE, GL_IN_DESKTOP, GL_STATE_CONSTANT(FLOAT, 1, RASTER_MAX_POINT_SIZE)},
    {GL_ALIASED_POINT_SIZE_RANGE, GL_IN_ALL, GL_STATE_CONSTANT(FLOAT, 1, RASTER_MAX_POINT_SIZE)},
    {GL_POINT_SIZE_GRANULARITY, GL_IN_DESKTOP, GL_STATE_CONSTANT(FLOAT, 0.125)},

    {GL_LINE_WIDTH, GL_IN_ALL, GL_FIELD(FLOAT, 1, line.width), GL_INITIALLY(1)},
    {GL_LINE_SMOOTH, GL_IN_DESKTOP, GL_SWITCH(line.smooth, GL_DIRTY_PRIMITIVE)},
    {GL_LINE_STIPPLE, GL_IN_COMPATIBILITY, GL_SWITCH(line.stipple, GL_DIRTY_PRIMITIVE)},
    {GL_LINE_STIPPLE_PATTERN, GL_IN_COMPATIBILITY, GL_FIELD(INT, 1, line.stipple_pattern), GL_INITIALLY(0xFFFF)},
    {GL_LINE_STIPPLE_REPEAT, GL_IN_COMPATIBILITY, GL_FIELD(INT, 1, line.stipple_repeat), GL_INITIALLY(1)},
    {GL_LINE_WIDTH_RANGE, GL_IN_DESKTOP, GL_STATE_CONSTANT(FLOAT, 1, RASTER_MAX_LINE_WIDTH)},
    {GL_ALIASED_LINE_WIDTH_RANGE, GL_IN_ALL, GL_STATE_CONSTANT(FLOAT, 1, RASTER_MAX_LINE_WIDTH)},
    {GL_MULTISAMPLE_LINE_WIDTH_RANGE, GL_IN_ALL, GL_STATE_CONSTANT(FLOAT, 1, RASTER_MAX_LINE_WIDTH)},
    {GL_LINE_WIDTH_GRANULARITY, GL_IN_DESKTOP, GL_STATE_CONSTANT(FLOAT, 0.125)},
    {GL_MULTISAMPLE_LINE_WIDTH_GRANULARITY, GL_IN_ALL, GL_STATE_CONSTANT(FLOAT, 0.125)},

    {GL_CULL_FACE, GL_IN_ALL, GL_SWITCH(polygon.cull, GL_DIRTY_PRIMITIVE)},
    {GL_CULL_FACE_MODE, GL_IN_ALL, GL_FIELD(ENUM, 1, polygon.cull_face), GL_INITIALLY(GL_BACK)},
    {GL_FRONT_FACE, GL_IN_ALL, GL_FIELD(ENUM, 1, polygon.front_face), GL_INITIALLY(GL_CCW)},
    {GL_POLYGON_SMOOTH, GL_IN_DESKTOP, GL_SWITCH(polygon.smooth, GL_DIRTY_PRIMITIVE)},
    {GL_POLYGON_MODE, GL_IN_DESKTOP, GL_FIELD(ENUM, 2, polygon.mode), GL_INITIALLY(GL_FILL, GL_FILL)},
    {GL_POLYGON_OFFSET_FILL, GL_IN_ALL, GL_SWITCH(polygon.offset_fill, GL_DIRTY_PRIMITIVE)},
    {GL_POLYGON_OFFSET_LINE, GL_IN_DESKTOP, GL_SWITCH(polygon.offset_line, GL_DIRTY_PRIMITIVE)},
    {GL_POLYGON_OFFSET_POINT, GL_IN_DESKTOP, GL_SWITCH(polygon.offset_point, GL_DIRTY_PRIMITIVE)},
    {GL_POLYGON_OFFSET_FACTOR, GL_IN_ALL, GL_FIELD(FLOAT, 1, polygon.offset_factor)},
    {GL_POLYGON_OFFSET_UNITS, GL_IN_ALL, GL_FIELD(FLOAT, 1, polygon.offset_units)},
    {GL_POLYGON_OFFSET_CLAMP, GL_IN_ALL, GL_FIELD(FLOAT, 1, polygon.offset_clamp)},

    {GL_MULTISAMPLE, GL_IN_DESKTOP, GL_SWITCH(multisample.enabled, GL_DIRTY_MULTISAMPLE), GL_INITIALLY(true)},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, GL_IN_ALL, GL_SWITCH(multisample.alpha_to_coverage, GL_DIRTY_MULTISAMPLE)},
    {GL_SAMPLE_ALPHA_TO_ONE, GL_IN_DESKTOP, GL_SWITCH(multisample.alpha_to_one, GL_DIRTY_MULTISAMPLE)},
    {GL_SAMPLE_COVERAGE, GL_IN_ALL, GL_SWITCH(multisample.coverage, GL_DIRTY_MULTISAMPLE)},
    {GL_SAMPLE_COVERAGE_VALUE, GL_IN_ALL, GL_FIELD(FLOAT, 1, multisample.coverage_value), GL_INITIALLY(1)},
    {GL_SAMPLE_COVERAGE_INVERT, GL_IN_ALL, GL_FIELD(BOOL, 1, multisample.coverage_invert)},
    {GL_SAMPLE_MASK, GL_IN_ALL, GL_SWITCH(multisample.mask, GL_DIRTY_MULTISAMPLE)},
    {GL_SAMPLE_MASK_VALUE, GL_IN_ALL, GL_FIELD(UINT, 1, multisample.mask_words[0]), GL_INDEXED(multisample.mask_words),
     GL_INITIALLY(UINT32_MAX), .needs_index = true},
    {GL_MAX_SAMPLE_MASK_WORDS, GL_IN_ALL, GL_STATE_CONSTANT(INT, 1)},
    {GL_SAMPLE_SHADING, GL_IN_ALL, GL_SWITCH(multisample.shading, GL_DIRTY_MULTISAMPLE)},
    {GL_MIN_FRAGMENT_INTERPOLATION_OFFSET, GL_IN_ALL, GL_STATE_CONSTANT(FLOAT, -0.5)},
    {GL_MAX_FRAGMENT_INTERPOLATION_OFFSET, GL_IN_ALL, GL_STATE_CONSTANT(FLOAT, 0.5)},
    {GL_FRAGMENT_INTERPOLATION_OFFSET_BITS, GL_IN_ALL, GL_STATE_CONSTANT(INT, RASTER_SUBPIXEL_BITS)},
    {GL_FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT, GL_IN_ALL, GL_STATE_CONSTANT(BOOL, true)},
    {GL_MAX_IMAGE_SAMPLES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_SAMPLES)},
    {GL_MAX_PROGRAM_TEXTURE_GATHER_COMPONENTS_ARB, GL_IN_DESKTOP, GL_STATE_CONSTANT(INT, 4)},
    {GL_MIN_SAMPLE_SHADING_VALUE, GL_IN_ALL, GL_FIELD(FLOAT, 1, multisample.min_shading)},

    {GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_IN_ALL, HINT(derivative)},
    {GL_GENERATE_MIPMAP_HINT, GL_IN_COMPATIBILITY | GL_IN_ES, HINT(generate_mipmap)},
    {GL_LINE_SMOOTH_HINT, GL_IN_DESKTOP, HINT(line_smooth)},
    {GL_POLYGON_SMOOTH_HINT, GL_IN_DESKTOP, HINT(polygon_smooth)},
    {GL_TEXTURE_COMPRESSION_HINT, GL_IN_DESKTOP, HINT(texture_compression)},
    {GL_PERSPECTIVE_CORRECTION_HINT, GL_IN_COMPATIBILITY, HINT(perspective)},
    {GL_POINT_SMOOTH_HINT, GL_IN_COMPATIBILITY, HINT(point_smooth)},
    {GL_FOG_HINT, GL_IN_COMPATIBILITY, HINT(fog)},
    GL_STATE_END,
};
