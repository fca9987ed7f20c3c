/* The format rules once more, in plain C and double precision, for the kernel tests to compare with. */
#pragma once

#include "format/format.h"

/* Integers are given by value. */
void reference_unpack(const format_layout *layout, const void *texel, double rgba[4]);

/* Random bits that are no infinity or NaN and, for floats, of modest size. */
void reference_random_texel(const format_layout *layout, uint64_t *seed, void *texel);

double reference_clamp(const format_layout *layout, double value);

/* The most by which storing `value` in a component may change it. */
double reference_rounding(const format_layout *layout, uint32_t component, double value);
