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

/* The lanes of one value, packed at its type's size, for C to work on. */
typedef union {
    uint32_t narrow[JIT_MAX_LANES];
    uint64_t wide[JIT_MAX_LANES];
} jit_row;

UTIL_INLINE uint64_t jit_read_row(const jit_row *row, uint32_t size_bytes, uint32_t lane) {
    return size_bytes == 8 ? row->wide[lane] : row->narrow[lane];
}

UTIL_INLINE void jit_write_row(jit_row *row, uint32_t size_bytes, uint32_t lane, uint64_t bits) {
    if (size_bytes == 8)
        row->wide[lane] = bits;
    else
        row->narrow[lane] = (uint32_t)bits;
}

typedef struct {
    jit_row offsets, values, expected; /* in the order of an IR_ATOMIC's sources */
    jit_row old;                       /* the result, in the active lanes */
} jit_atomic_rows;

typedef union {
    struct {
        uint32_t active;
        uint8_t op, size_bytes, offset_bytes, is_exclusive;
    };
    uint64_t bits;
} jit_atomic_request;

static inline jit_atomic_request jit_describe_atomic(const ir_instr *instrs, ir_value atomic, uint32_t active) {
    ir_memory_detail detail = instrs[atomic].memory;
    uint8_t offset_bytes = ir_type_bytes(instrs[instrs[atomic].sources[1]].type);
    bool is_exclusive = detail.access & IR_ACCESS_EXCLUSIVE;
    return (jit_atomic_request){{active, detail.atomic_op, detail.size_bytes, offset_bytes, is_exclusive}};
}

/* Runs the active lanes in order. */
void jit_run_atomics(jit_atomic_rows *rows, uint64_t request_bits, uint8_t *base);
