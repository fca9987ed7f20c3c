/* jit/lower_buffer.c: what is done through a buffer of lanes in the frame: reading other lanes, and calls to C. */
#include "jit/lower.h"

enum { ROW_COUNT = sizeof(jit_atomic_rows) / sizeof(jit_row) };

static jit_access buffer_row(jit_lowering *l, uint32_t row, ir_type type) {
    if (!l->lane_buffer)
        l->lane_buffer = jit_reserve_frame(l->p, ROW_COUNT * sizeof(jit_row));
    return jit_frame_row(l->lane_buffer + (int32_t)(row * sizeof(jit_row)), type);
}

static jit_access put_in_buffer(jit_lowering *l, uint32_t row, ir_value value) {
    jit_access whole = buffer_row(l, row, l->instrs[value].type);
    for (uint32_t part = 0; part < l->parts; part++) {
        jit_access access = jit_step_to_part(whole, part);
        jit_vector vector = jit_vector_of(l, value, part);
        jit_select_store(l->p, &access, &vector);
    }
    whole.detail.access &= ~IR_ACCESS_STEPS_WITH_LANE;
    return whole;
}

static jit_access lane_in_buffer(jit_lowering *l, ir_value value, jit_reg lane) {
    jit_access access = put_in_buffer(l, 0, value);
    access.offset = jit_scalar_op(l, IR_SHL, IR_I32, lane, util_log2(access.detail.size_bytes));
    return access;
}

jit_reg jit_read_first_lane(jit_lowering *l, ir_value value) {
    jit_reg lane = jit_scalar_op(l, IR_FIND_LSB, IR_I32, jit_active_bits(l, IR_NONE), 0);
    jit_access access = lane_in_buffer(l, value, lane);
    return jit_select_scalar_load(l->p, &access);
}

void jit_lower_read_lane(jit_lowering *l, ir_value at) {
    const ir_value *sources = l->instrs[at].sources;
    if (!jit_varies(l, at)) {
        jit_reg lane = jit_scalar_op(l, IR_IAND, IR_I32, jit_scalar_of(l, sources[1]), l->lanes - 1);
        jit_access access = lane_in_buffer(l, sources[0], lane);
        access.detail.access |= IR_ACCESS_CONSTANT;
        jit_define_by_load(l, at, &access);
        return;
    }
    jit_access access = put_in_buffer(l, 0, sources[0]);
    for (uint32_t part = 0; part < l->parts; part++) {
        jit_vector lanes =
            jit_vector_op(l, IR_IAND, IR_I32, jit_vector_of(l, sources[1], part), jit_splat(l, l->lanes - 1));
        access.offsets = jit_scale(l, lanes, access.detail.size_bytes);
        jit_vector value = {0};
        jit_select_load(l->p, &access, 1, &value);
        jit_define_part(l, at, part, value);
    }
}

void jit_lower_call(jit_lowering *l, ir_value at) {
    jit_reg pointers[4];
    for (uint32_t i = 0; i < 4; i++)
        pointers[i] = jit_scalar_of(l, l->instrs[at].sources[i]);
    jit_select_call(l->p, pointers);
}

/* What generated code asks of evaluate_in_buffer, packed in one argument. */
typedef union {
    struct {
        uint8_t op, source_type;
        uint16_t result_type;
        uint32_t immediate;
    };
    uint64_t bits;
} arithmetic_request;

static void evaluate_in_buffer(jit_row *rows, uint64_t request_bits) {
    arithmetic_request r = {.bits = request_bits};
    uint64_t sources[3][JIT_VECTOR_LANES] = {0}, results[JIT_VECTOR_LANES];
    for (uint32_t row = 0; row < ir_ops[r.op].source_count; row++) {
        for (uint32_t lane = 0; lane < JIT_VECTOR_LANES; lane++)
            sources[row][lane] = jit_read_row(&rows[row], ir_type_bytes(r.source_type), lane);
    }
    ir_operation operation = {r.op, r.source_type, r.immediate};
    ir_evaluate(operation, JIT_VECTOR_LANES, (const uint64_t *[]){sources[0], sources[1], sources[2]}, results);
    for (uint32_t lane = 0; lane < JIT_VECTOR_LANES; lane++) {
        uint64_t bits = r.result_type == IR_BOOL ? -results[lane] : results[lane];
        jit_write_row(&rows[0], ir_type_bytes(r.result_type), lane, bits);
    }
}

static void call_with_buffer(jit_lowering *l, const void *function, jit_reg request_bits, jit_reg pointer) {
    jit_reg buffer = jit_select_frame_address(l->p, l->lane_buffer);
    jit_select_call(l->p, (jit_reg[]){jit_scalar_constant(l->p, (uintptr_t)function), buffer, request_bits, pointer});
}

jit_vector jit_lower_by_call(jit_lowering *l, const ir_instr *instr, const jit_vector sources[3]) {
    ir_operation operation = ir_operation_of(l->function, instr);
    for (uint32_t i = 0; i < instr->source_count; i++) {
        jit_access row = buffer_row(l, i, operation.source_type);
        jit_select_store(l->p, &row, &sources[i]);
    }
    arithmetic_request r = {{operation.op, operation.source_type, instr->type, operation.immediate}};
    jit_reg request_bits = jit_scalar_constant(l->p, r.bits);
    call_with_buffer(l, (const void *)evaluate_in_buffer, request_bits, request_bits);

    jit_access row = buffer_row(l, 0, instr->type);
    jit_vector result = {0};
    jit_select_load(l->p, &row, 1, &result);
    return result;
}

void jit_lower_atomic(jit_lowering *l, ir_value at) {
    const ir_instr *instr = &l->instrs[at];
    jit_reg base = jit_scalar_of(l, instr->sources[0]);
    base = jit_scalar_op(l, IR_IADD, IR_PTR, base, instr->memory.displacement);
    for (uint32_t row = 0; row < (instr->sources[3] ? 3 : 2); row++)
        put_in_buffer(l, row, instr->sources[1 + row]);

    uint64_t request = jit_describe_atomic(l->instrs, at, 0).bits;
    jit_reg request_bits = jit_scalar_op(l, IR_IOR, IR_I64, jit_active_bits(l, IR_NONE), request);
    call_with_buffer(l, (const void *)jit_run_atomics, request_bits, base);
    for (uint32_t part = 0; part < l->parts; part++) {
        jit_access access = jit_step_to_part(buffer_row(l, ROW_COUNT - 1, instr->type), part);
        jit_vector old = {0};
        jit_select_load(l->p, &access, 1, &old);
        jit_define_part(l, at, part, old);
    }
}
