/* gl/fixed_state.h: the state of the stages that shaders do not replace. It is plain data, in GL's own terms, and
 * grouped as glPushAttrib groups it. */
#pragma once

#include "gl/call.h"
#include "gl/limits.h"

typedef struct {
    float rect[4];        /* x, y, width, height */
    float depth_range[2]; /* near, far */
} gl_viewport;

typedef struct {
    bool test;
    int32_t box[4]; /* x, y, width, height */
} gl_scissor;

typedef struct {
    bool clip_distances[GL_LIMIT_CLIP_DISTANCES];
    bool depth_clamp, rasterizer_discard;
    GLenum clip_origin, clip_depth_mode, provoking_vertex;
} gl_transform_state;

typedef struct {
    float size, min_size, max_size, fade_threshold, attenuation[3];
    bool smooth, sprite, program_size;
    GLenum sprite_origin;
} gl_point_state;

typedef struct {
    float width;
    bool smooth, stipple;
    int32_t stipple_pattern, stipple_repeat;
} gl_line_state;

typedef struct {
    bool cull, smooth;
    GLenum cull_face, front_face;
    GLenum mode[2]; /* front, back */
    bool offset_fill, offset_line, offset_point;
    float offset_factor, offset_units, offset_clamp;
} gl_polygon_state;

typedef struct {
    bool enabled, alpha_to_coverage, alpha_to_one, coverage, coverage_invert, mask, shading;
    float coverage_value, min_shading;
    uint32_t mask_words[1];
} gl_multisample_state;

typedef struct {
    bool test, write;
    GLenum func;
    float clear;
} gl_depth_state;

typedef struct {
    GLenum func, on_fail, on_depth_fail, on_pass;
    int32_t reference;
    uint32_t read_mask, write_mask;
} gl_stencil_face;

enum { GL_STENCIL_TWO_SIDE_BACK = 2 };

typedef struct {
    bool test, two_side;
    gl_stencil_face faces[3]; /* front, back, and EXT_stencil_two_side's own back, which applies while that is on */
    uint32_t active_face;     /* the first or the last */
    int32_t clear;
} gl_stencil_state;

typedef struct {
    bool blend;
    bool write[4];
    GLenum equation_rgb, equation_alpha, src_rgb, dst_rgb, src_alpha, dst_alpha;
} gl_draw_buffer_state;

typedef struct {
    gl_draw_buffer_state buffers[GL_LIMIT_DRAW_BUFFERS];
    float blend_color[4];
    format_color clear;
    bool dither, coherent, logic, framebuffer_srgb;
    GLenum logic_op;
    GLenum clamp_vertex, clamp_fragment, clamp_read; /* GL_TRUE, GL_FALSE or GL_FIXED_ONLY */
} gl_color_state;

typedef struct {
    GLenum line_smooth, polygon_smooth, texture_compression, derivative;
    GLenum perspective, point_smooth, fog, generate_mipmap;
} gl_hint_state;

/* Red is bit 0. */
static inline uint8_t gl_color_write_mask(const gl_draw_buffer_state *buffer) {
    return buffer->write[0] | buffer->write[1] << 1 | buffer->write[2] << 2 | buffer->write[3] << 3;
}

/* Everything, when the test is off. */
util_rect gl_scissor_rect(const gl_scissor *scissor);

/* NaN gives 0. */
static inline float gl_clamp_to_unit(double value) {
    return value > 0 ? (float)UTIL_MIN(value, 1.0) : 0.0F;
}

/* GL_NEVER to GL_ALWAYS, or GL_INVALID_ENUM. */
bool gl_validate_comparison(gl_call *call, GLenum func);
/* raster_face bits for GL_FRONT, GL_BACK or GL_FRONT_AND_BACK; 0 and GL_INVALID_ENUM for anything else. */
uint32_t gl_validate_faces(gl_call *call, GLenum face);

/* The engine's name for each, or -1 if it is not one. */
int gl_translate_stencil_op(GLenum op);
int gl_translate_blend_factor(GLenum factor);
int gl_translate_blend_equation(GLenum equation);

bool gl_clamps_fragment_color(gl_context *ctx);

void gl_fixed_state_init(gl_context *ctx);
/* Brings the dirty parts of the engine's raster state up to date. */
void gl_fixed_state_update(gl_context *ctx);
