/* jit/x86_64/registers.h: the facts about AVX2 that shape the shared parts of the compiler. */
#pragma once

#include <stdint.h>

#define JIT_TARGET_NAME "AVX2"

enum {
    JIT_VECTOR_BYTES = 32,
    JIT_VECTOR_LANES = JIT_VECTOR_BYTES / 4,
    /* General registers are numbered as the processor numbers them, and vector registers follow. */
    JIT_FIRST_VECTOR_REGISTER = 16,
    JIT_REGISTER_COUNT = 32,
};

/* All but rax, which single instructions use for themselves, rsp, and rbp, the frame register. */
#define JIT_SCALAR_REGISTERS UINT64_C(0xffce)
#define JIT_VECTOR_REGISTERS UINT64_C(0xffff0000)
