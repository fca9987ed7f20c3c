/* kernel/state.h: the fixed-function state that kernels are specialised on. These structures are hashed and compared
 * as bytes, so they have no padding. What varies freely (references, constants, sizes) is passed as data instead. */
#pragma once

#include "format/format.h"
#include "ir/shader.h"

enum { KERNEL_LANES = 16, KERNEL_MAX_SAMPLES = 16, KERNEL_MAX_LEVELS = 15 };

/* A bit each for less, equal and greater; also GL's order. */
typedef enum {
    KERNEL_NEVER,
    KERNEL_LESS,
    KERNEL_EQUAL,
    KERNEL_LESS_EQUAL,
    KERNEL_GREATER,
    KERNEL_NOT_EQUAL,
    KERNEL_GREATER_EQUAL,
    KERNEL_ALWAYS,
} kernel_compare;

typedef enum {
    KERNEL_STENCIL_KEEP,
    KERNEL_STENCIL_ZERO,
    KERNEL_STENCIL_REPLACE,
    KERNEL_STENCIL_INCREMENT,
    KERNEL_STENCIL_DECREMENT,
    KERNEL_STENCIL_INVERT,
    KERNEL_STENCIL_INCREMENT_WRAP,
    KERNEL_STENCIL_DECREMENT_WRAP,
} kernel_stencil_op;

typedef struct {
    uint8_t compare, on_fail, on_depth_fail, on_pass;
} kernel_stencil_face;

typedef struct {
    bool depth_test, depth_write, stencil_test;
    uint8_t depth_compare;
    kernel_stencil_face stencil[2]; /* front, back */
} kernel_depth_stencil;

typedef enum {
    KERNEL_FACTOR_ZERO,
    KERNEL_FACTOR_SRC_COLOR,
    KERNEL_FACTOR_SRC_ALPHA,
    KERNEL_FACTOR_DST_COLOR,
    KERNEL_FACTOR_DST_ALPHA,
    KERNEL_FACTOR_CONSTANT_COLOR,
    KERNEL_FACTOR_CONSTANT_ALPHA,
    KERNEL_FACTOR_SRC1_COLOR,
    KERNEL_FACTOR_SRC1_ALPHA,
    KERNEL_FACTOR_SRC_ALPHA_SATURATE,
    KERNEL_FACTOR_ONE_MINUS = 0x10, /* a flag on the others */
    KERNEL_FACTOR_ONE = KERNEL_FACTOR_ONE_MINUS | KERNEL_FACTOR_ZERO,
} kernel_blend_factor;

typedef enum {
    KERNEL_BLEND_ADD,
    KERNEL_BLEND_SUBTRACT,
    KERNEL_BLEND_REVERSE_SUBTRACT,
    KERNEL_BLEND_MIN,
    KERNEL_BLEND_MAX,
    /* The advanced equations, which ignore the factors. Give colour and alpha the same one. */
    KERNEL_BLEND_MULTIPLY,
    KERNEL_BLEND_SCREEN,
    KERNEL_BLEND_OVERLAY,
    KERNEL_BLEND_DARKEN,
    KERNEL_BLEND_LIGHTEN,
    KERNEL_BLEND_COLOR_DODGE,
    KERNEL_BLEND_COLOR_BURN,
    KERNEL_BLEND_HARD_LIGHT,
    KERNEL_BLEND_SOFT_LIGHT,
    KERNEL_BLEND_DIFFERENCE,
    KERNEL_BLEND_EXCLUSION,
    KERNEL_BLEND_HUE,
    KERNEL_BLEND_SATURATION,
    KERNEL_BLEND_COLOR,
    KERNEL_BLEND_LUMINOSITY,
} kernel_blend_op;

typedef struct {
    uint8_t op, src_factor, dst_factor;
} kernel_blend_equation;

/* For one draw buffer. */
typedef struct {
    bool blend;
    kernel_blend_equation rgb, alpha;
    uint8_t write_mask; /* red is bit 0 */
    bool logic;
    uint8_t logic_op; /* the low four bits of GL's name for it, which are its truth table */
} kernel_blend;

typedef enum {
    KERNEL_WRAP_REPEAT,
    KERNEL_WRAP_MIRRORED_REPEAT,
    KERNEL_WRAP_CLAMP_TO_EDGE,
    KERNEL_WRAP_CLAMP_TO_BORDER,
    KERNEL_WRAP_CLAMP, /* the coordinate is clamped to [0, 1], so linear filters reach half into the border */
    KERNEL_WRAP_MIRROR_CLAMP_TO_EDGE,
    KERNEL_WRAP_MIRROR_CLAMP_TO_BORDER,
    KERNEL_WRAP_MIRROR_CLAMP,
} kernel_wrap;

typedef enum { KERNEL_FILTER_NONE, KERNEL_FILTER_NEAREST, KERNEL_FILTER_LINEAR } kernel_filter;

typedef struct {
    uint8_t wrap[3];
    uint8_t mag_filter, min_filter, mip_filter; /* only the last may be NONE */
    bool compares;
    uint8_t compare;
    bool seamless_cube;
    uint8_t max_anisotropy;
    uint8_t unused[2];
    float min_lod, max_lod, lod_bias;
    format_color border; /* as given; sampling clamps it to the format and applies the format's swizzle */
} kernel_sampler;
