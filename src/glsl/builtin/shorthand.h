/* glsl/builtin/shorthand.h: short names for the columns of the function tables, and for those files alone. */
#pragma once

#include "glsl/builtin/functions.h"

enum {
    NONE = GLSL_SHAPE_NONE,
    T = GLSL_SHAPE_GENERIC,
    VEC = GLSL_SHAPE_VECTOR,
    SCALAR = GLSL_SHAPE_SCALAR,
    MATRIX = GLSL_SHAPE_MATRIX,
    SQUARE = GLSL_SHAPE_SQUARE,
    OUT = GLSL_SHAPE_OUT,
    CONSTANT = GLSL_SHAPE_CONSTANT,
    BOOLS = GLSL_SIZED(BOOL),
    INTS = GLSL_SIZED(INT),
    UINTS = GLSL_SIZED(UINT),
    FLOATS = GLSL_SIZED(FLOAT),
    BOOL = GLSL_FIXED(BOOL, 1),
    INT = GLSL_FIXED(INT, 1),
    UINT = GLSL_FIXED(UINT, 1),
    FLOAT = GLSL_FIXED(FLOAT, 1),
    VEC2 = GLSL_FIXED(FLOAT, 2),
    VEC4 = GLSL_FIXED(FLOAT, 4),
    UVEC2 = GLSL_FIXED(UINT, 2),
    UVEC4 = GLSL_FIXED(UINT, 4),
};

/* Sets of kinds. A row with no generic kind has ONCE. */
enum {
    ONCE = GLSL_KIND(BOOL),
    F32 = GLSL_KIND(FLOAT),
    REAL = GLSL_FLOAT_KINDS,
    I32 = GLSL_KIND(INT) | GLSL_KIND(UINT),
    SIGNED = GLSL_KIND(INT) | GLSL_KIND(INT64),
    INTEGER = GLSL_INTEGER_KINDS,
    NUMBER = GLSL_NUMBER_KINDS,
    BASIC = GLSL_BASIC_KINDS,
};
