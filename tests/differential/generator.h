/* differential/generator.h: seeded random GLSL. The shaders end, stay in bounds, and never show a NaN's bits. */
#pragma once

#include <stdint.h>

enum { RANDOM_INVOCATIONS = 64, RANDOM_RESULTS = 16 };

/* For the caller to free. It defines `void run(int id)`, which reads binding 0 and writes results[id] in binding 1. */
char *random_shader(uint64_t seed);
