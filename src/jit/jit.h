/* jit/jit.h: turns a function with no intrinsics into something to run: machine code where there is a back end for
 * this processor, otherwise the interpreter, with the same bits. Any thread may compile and run. */
#pragma once

#include "ir/builder.h"

typedef struct jit_code jit_code;

/* The head of every jit_code. `entry` is also what ir_call takes, with the code as its first pointer. */
typedef struct {
    void (*entry)(const jit_code *code, const void *first, void *second);
} jit_callable;

/* Optimises and compiles for 8, 16 or 32 lanes. `name` is for profilers and dumps. NULL when memory runs out, though
 * an exhausted `scratch` jumps to its owner as always. */
jit_code *jit_compile(util_arena *scratch, const ir_function *function, uint32_t lanes, const char *name);
void jit_code_destroy(jit_code *code);
size_t jit_code_size(const jit_code *code);

/* The pointers are the function's parameters 0 and 1. The caller has set the floating-point mode (util/fp_mode.h). */
static inline void jit_run(const jit_code *code, const void *first, void *second) {
    ((const jit_callable *)code)->entry(code, first, second);
}

/* A function with ir_suspend in it is run with these instead. All its state lives in `frame`, which has
 * jit_code_frame_bytes bytes, is aligned to 64, need not be cleared and must not move. They return true while there is
 * more to run. */
size_t jit_code_frame_bytes(const jit_code *code);
bool jit_start(const jit_code *code, const void *first, void *second, void *frame);
bool jit_resume(const jit_code *code, void *frame);

/* True, once, if a jit_run on this thread did nothing because there was no memory for its frame. */
bool jit_take_dropped_run(void);
void jit_note_dropped_run(void); /* for C that generated code calls, when it runs out of memory */

const char *jit_instruction_set(void); /* "AVX2", "NEON" or "interpreter" */
