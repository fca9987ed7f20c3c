/* jit/code.h: what the two ways of running a function, compiled and interpreted, have in common. */
#pragma once

#include "ir/function.h"
#include "jit/jit.h"

enum { JIT_MAX_LANES = 32 };

/* The head of a larger structure of the maker's. */
struct jit_code {
    jit_callable callable;
    void (*destroy)(jit_code *code);
    size_t size_bytes;
};

/* Runs `function` as it stands, optimised or not. NULL when memory runs out. */
jit_code *jit_create_interpreted(const ir_function *function, uint32_t lanes);

/* One lane of an IR_ATOMIC. Gives the old value. */
uint64_t jit_run_atomic(ir_memory_detail detail, void *address, uint64_t value, uint64_t expected);
