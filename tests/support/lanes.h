/* support/lanes.h: compiles a piece of IR and runs it on 16 lanes of inputs, for tests of what builds IR. */
#pragma once

#include "jit/jit.h"
#include "support/test.h"
#include "util/fp_mode.h"

enum { LANE_COUNT = 16, LANE_VALUES = 16 };

/* Value n of every lane. */
typedef union {
    float f[LANE_VALUES][LANE_COUNT];
    int32_t i[LANE_VALUES][LANE_COUNT];
    uint32_t u[LANE_VALUES][LANE_COUNT];
} lane_values;

typedef struct {
    lane_values in, out;
} lane_data;

/* Parameter 0 of the function is the test's own. */
typedef void lane_emitter(ir_builder *b, const void *data);

static inline ir_memory lane_memory(ir_builder *b, size_t offset, uint32_t index) {
    uint32_t displacement = (uint32_t)(offset + index * sizeof(uint32_t[LANE_COUNT]));
    return (ir_memory){ir_parameter(b, 1), ir_u32(b, 0), displacement, IR_ACCESS_IN_BOUNDS | IR_ACCESS_STEPS_WITH_LANE};
}

static inline ir_value lane_input(ir_builder *b, ir_type type, uint32_t index) {
    return ir_load(b, type, lane_memory(b, offsetof(lane_data, in), index));
}

static inline void lane_output(ir_builder *b, uint32_t index, ir_value value) {
    ir_store(b, lane_memory(b, offsetof(lane_data, out), index), value);
}

static inline jit_code *lanes_compile(lane_emitter *emit, const void *data) {
    static util_arena arena;
    if (setjmp(arena.on_exhausted))
        fail();
    ir_builder *b = ir_builder_create(&arena);
    emit(b, data);
    jit_code *code = jit_compile(&arena, ir_builder_finish(b), LANE_COUNT, "test");
    util_arena_free(&arena);
    assert_non_null(code);
    return code;
}

static inline void lanes_run(const jit_code *code, const void *parameter, lane_data *data) {
    util_fp_mode mode = util_fp_mode_enter();
    jit_run(code, parameter, data);
    util_fp_mode_leave(mode);
}
