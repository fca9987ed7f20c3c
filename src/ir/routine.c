#include "ir/routine.h"

#include "ir/emit.h"

typedef uint64_t lane_row[32];

/* The routine's parameter 1 points to one of these, in its caller's frame. */
typedef struct {
    lane_row arguments[IR_MAX_ROUTINE_ARGUMENTS];
    lane_row results[IR_MAX_ROUTINE_RESULTS];
    uint32_t active_lanes;
} exchange;

static ir_memory row_at(ir_value base, size_t first_row, uint32_t index, uint32_t access) {
    return (ir_memory){base, IR_NONE, first_row + index * sizeof(lane_row), access | IR_ACCESS_STEPS_WITH_LANE};
}

void ir_call_routine(ir_builder *b, const ir_routine_call *call, ir_value *results) {
    ir_instr shared_scratch = {.op = IR_SCRATCH, .type = IR_PTR, .scratch = {sizeof(exchange), .is_shared = true}};
    ir_value rows = ir_intern(b, &shared_scratch);
    for (uint32_t i = 0; i < IR_MAX_ROUTINE_ARGUMENTS; i++) {
        if (call->arguments[i])
            ir_store(b, row_at(rows, offsetof(exchange, arguments), i, IR_ACCESS_EVERY_LANE), call->arguments[i]);
    }
    ir_value active = ir_ballot(b, ir_bool(b, true));
    ir_store(b, (ir_memory){rows, IR_NONE, offsetof(exchange, active_lanes), IR_ACCESS_EXCLUSIVE}, active);

    /* A jit_code begins with its entry. */
    ir_value entry = ir_load(b, IR_PTR, (ir_memory){call->routine, .access = IR_ACCESS_CONSTANT});
    ir_call(b, entry, call->routine, call->data, rows);
    for (uint32_t i = 0; i < IR_MAX_ROUTINE_RESULTS; i++) {
        ir_memory row = row_at(rows, offsetof(exchange, results), i, IR_ACCESS_IN_BOUNDS);
        if (call->result_types[i])
            results[i] = ir_load(b, call->result_types[i], row);
    }
}

uint32_t ir_routine_active_lanes(const void *second) {
    return ((const exchange *)second)->active_lanes;
}

void ir_begin_routine(ir_builder *b) {
    ir_value active = ir_load_field(b, IR_I32, ir_parameter(b, 1), offsetof(exchange, active_lanes));
    ir_value lane = ir_lane_index(b);
    ir_value bit = ir_shl(b, ir_u32(b, 1), lane);
    ir_begin_if(b, ir_ieq(b, ir_iand(b, active, bit), bit));
}

void ir_end_routine(ir_builder *b) {
    ir_end_if(b);
}

ir_value ir_routine_argument(ir_builder *b, ir_type type, uint32_t index) {
    return ir_load(b, type, row_at(ir_parameter(b, 1), offsetof(exchange, arguments), index, IR_ACCESS_TABLE));
}

void ir_set_routine_result(ir_builder *b, uint32_t index, ir_value value) {
    ir_store(b, row_at(ir_parameter(b, 1), offsetof(exchange, results), index, IR_ACCESS_EVERY_LANE), value);
}

ir_label ir_begin_each_value(ir_builder *b, ir_value x, ir_value *shared) {
    ir_label loop = ir_begin_loop(b);
    *shared = ir_read_first_lane(b, x);
    ir_begin_if(b, ir_ieq(b, x, *shared));
    return loop;
}

void ir_end_each_value(ir_builder *b, ir_label each) {
    ir_leave(b, each);
    ir_end_if(b);
    ir_end_loop(b);
}
