/* jit/aarch64/registers.h: the facts about NEON that shape the shared parts of the compiler. A part is one quad. */
#pragma once

#include <stdint.h>

#define JIT_TARGET_NAME "NEON"

enum {
    JIT_VECTOR_BYTES = 16,
    JIT_VECTOR_LANES = JIT_VECTOR_BYTES / 4,
    /* General registers are numbered as the processor numbers them, and vector registers follow. */
    JIT_FIRST_VECTOR_REGISTER = 32,
    JIT_REGISTER_COUNT = 64,
};

/* x0 to x15, x19 to x26, and v0 to v30. jit/aarch64/words.h says what the others are for. */
#define JIT_SCALAR_REGISTERS UINT64_C(0x07f8ffff)
#define JIT_VECTOR_REGISTERS UINT64_C(0x7fffffff00000000)
