/* jit/code.h: what the two ways of running a function, compiled and interpreted, have in common. */
#pragma once

#include "ir/function.h"
#include "jit/jit.h"

enum { JIT_MAX_LANES = 32, JIT_FRAME_ALIGNMENT = 64 };

typedef bool jit_frame_entry(const jit_code *code, const void *first, void *second, void *frame);

/* The head of a larger structure of the maker's. */
struct jit_code {
    jit_callable callable;
    void (*destroy)(jit_code *code);
    size_t size_bytes;
    /* These take the frame plus `frame_bias`. */
    jit_frame_entry *start, *resume;
    size_t frame_bytes, frame_bias;
};

/* An entry for code whose frame is too large for the stack. */
void jit_run_with_heap_frame(const jit_code *code, const void *first, void *second);

/* Runs `function` as it stands, optimised or not. NULL when memory runs out. */
jit_code *jit_create_interpreted(const ir_function *function, uint32_t lanes);

/* `function` is optimised. NULL if the system gives no executable memory, or no memory at all. */
jit_code *jit_create_native(util_arena *scratch, const ir_function *function, uint32_t lanes, const char *name);

/* A lane touches memory at the offset that `lane` holds, plus `step_bytes`. */
typedef struct {
    uint32_t lane, step_bytes;
} jit_lane_offset;

static inline jit_lane_offset jit_offset_for_lane(ir_memory_detail detail, uint32_t lane, uint32_t first_active) {
    uint32_t size = (uint32_t)detail.size_bytes * detail.count;
    if (detail.access & IR_ACCESS_STEPS_WITH_LANE)
        return (jit_lane_offset){first_active, lane * size};
    if (detail.access & IR_ACCESS_STEPS_IN_QUAD)
        return (jit_lane_offset){lane & ~3u, lane % 4 * size};
    return (jit_lane_offset){detail.access & IR_ACCESS_SAME_IN_QUAD ? lane & ~3u : lane, 0};
}

/* Where quads lie side by side. */
static inline uint32_t jit_column_of_lane(uint32_t lane) {
    return lane / 4 * 2 + lane % 2;
}

typedef struct {
    void *address;
    uint64_t value, expected;
    uint64_t old; /* the result */
} jit_atomic_lane;

/* The active lanes of an IR_ATOMIC, in order. */
void jit_run_atomics(ir_memory_detail detail, jit_atomic_lane *lanes, uint32_t count);
