/* ir/debug.h: the compiler's switches, named in the comma-separated environment variable SMALTI_DEBUG. */
#pragma once

#include "ir/builder.h"

#define IR_DEBUG_LIST(X)          /* name, word */ \
    X(INTERPRET, "interpret")     /* run every kernel on the interpreter */ \
    X(UNOPTIMIZED, "unoptimized") /* the same, and as the shader and the kernel were emitted */ \
    X(CHECK, "check")             /* report faults, as `smalti run --check` does */ \
    X(NARROW, "narrow")           /* shade no more than 16 fragments at once */ \
    X(VALIDATE, "validate")       /* check the IR, as builds with assertions always do */ \
    X(SHADERS, "shaders")         /* print each linked shader's IR */ \
    X(KERNELS, "ir")              /* print each kernel's IR */ \
    X(CODE, "code")               /* write each kernel's machine code to NAME-NUMBER.bin in the current folder */ \
    X(SERIAL, "serial")           /* at each glFinish, print how long only one thread was busy */ \
    X(STATS, "stats")             /* print each kernel's size and compile time */ \
    X(PERF, "perf")               /* name kernels for perf, in /tmp/perf-PID.map */

#define IR_DEBUG_AS_ID(name, word) IR_DEBUG_##name,
typedef enum { IR_DEBUG_LIST(IR_DEBUG_AS_ID) IR_DEBUG_COUNT } ir_debug_switch;

bool ir_debug_is_on(ir_debug_switch which);

/* Prints to standard error if the switch is on. */
void ir_debug_print(ir_debug_switch which, const ir_function *function, const char *name);

/* Where validation is on, prints an invalid function and its fault, and aborts. */
void ir_debug_validate(util_arena *arena, const ir_function *function, const char *name);
