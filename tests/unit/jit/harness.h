/* unit/jit/harness.h: runs a function both as it was emitted, on the interpreter, and optimised and compiled. */
#pragma once

#include "jit/code.h"
#include "support/test.h"

enum { HARNESS_INPUT_BYTES = 4096, HARNESS_OUTPUT_BYTES = 16384 };

/* Parameter 0 points to the input, and parameter 1 to the output. */
typedef struct {
    util_arena arena;
    ir_builder *b;
    uint32_t lanes;
    bool suspends;
    bool is_inlined; /* optimised, copied and optimised again, as a shader is */
    _Alignas(32) uint8_t input[HARNESS_INPUT_BYTES];
    _Alignas(32) uint8_t output[HARNESS_OUTPUT_BYTES];
} harness;

harness *harness_create(uint32_t lanes);
void harness_destroy(harness *h);

/* Leaves the compiled code's output in `output`. If the two ways disagree, prints where and returns false. */
bool harness_run(harness *h);

/* A seeded number, often at an edge of its type. */
uint64_t harness_random_bits(uint64_t *seed, ir_type type);

/* Removes what ir/ops.h leaves open: which NaN, and whether a denormal is flushed. `one` is 1, but not a constant. */
ir_value harness_canonical(ir_builder *b, ir_value x, ir_value one);
