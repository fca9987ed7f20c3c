/* ir/math.h: transcendental functions of f32 as our own polynomials, so that every machine gives the same bits. */
#pragma once

#include "ir/builder.h"

ir_value ir_fsin(ir_builder *b, ir_value x);
ir_value ir_fcos(ir_builder *b, ir_value x);
ir_value ir_fasin(ir_builder *b, ir_value x);
ir_value ir_facos(ir_builder *b, ir_value x);
ir_value ir_fatan2(ir_builder *b, ir_value y, ir_value x);
ir_value ir_fexp2(ir_builder *b, ir_value x);
ir_value ir_flog2(ir_builder *b, ir_value x);
ir_value ir_fpow(ir_builder *b, ir_value x, ir_value y); /* a negative x counts as 0 unless y is a small constant */

/* x / y, as products where `y` is a constant. It is within an ULP, and exact where the quotient is a float above
 * 2^-100. */
ir_value ir_fdiv_quickly(ir_builder *b, ir_value x, ir_value y);

/* As far as can be told from how the float or double is computed. */
bool ir_is_never_nan(const ir_builder *b, ir_value x);

/* coefficients[0] + coefficients[1] * x + ... */
ir_value ir_fpolynomial(ir_builder *b, ir_value x, const float *coefficients, uint32_t count);

/* from + (to - from) * weight */
ir_value ir_flerp(ir_builder *b, ir_value from, ir_value to, ir_value weight);

/* NaN becomes `low`. */
ir_value ir_fclamp(ir_builder *b, ir_value x, float low, float high);

/* Clamps to [0, 1]; NaN becomes 0. */
ir_value ir_fsaturate(ir_builder *b, ir_value x);

/* Differences within a quad, along the lane's own row or column. */
ir_value ir_ddx(ir_builder *b, ir_value x);
ir_value ir_ddy(ir_builder *b, ir_value x);
