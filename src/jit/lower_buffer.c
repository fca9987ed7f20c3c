/* jit/lower_buffer.c: what is done through a buffer of lanes in the frame: reading other lanes, and calls to C. */
#include "jit/lower.h"

/* Each row has the lanes of one value, packed at its type's size. */
typedef struct {
    union {
        uint32_t narrow[JIT_MAX_LANES];
        uint64_t wide[JIT_MAX_LANES];
    } rows[3];
} lane_buffer;

static jit_access buffer_row(jit_lowering *l, uint32_t row, ir_type type) {
    if (!l->lane_buffer)
        l->lane_buffer = jit_reserve_frame(l->p, sizeof(lane_buffer));
    return jit_frame_row(l->lane_buffer + (int32_t)(row * sizeof(lane_buffer) / 3), type);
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

/* What generated code tells a function of ours, packed in one argument. */
typedef union {
    uint64_t bits;
    struct {
        uint8_t op, source_type, result_type;
        uint32_t immediate;
    } arithmetic;
    struct {
        uint32_t active;
        uint8_t op, size_bytes, offset_bytes, access;
    } atomic;
} request;

static uint64_t read_row(const lane_buffer *buffer, uint32_t row, uint32_t size_bytes, uint32_t lane) {
    return size_bytes == 8 ? buffer->rows[row].wide[lane] : buffer->rows[row].narrow[lane];
}

static void write_row(lane_buffer *buffer, uint32_t row, uint32_t size_bytes, uint32_t lane, uint64_t bits) {
    if (size_bytes == 8)
        buffer->rows[row].wide[lane] = bits;
    else
        buffer->rows[row].narrow[lane] = (uint32_t)bits;
}

static void evaluate_in_buffer(lane_buffer *buffer, uint64_t request_bits) {
    request r = {request_bits};
    uint64_t sources[3][JIT_VECTOR_LANES] = {0}, results[JIT_VECTOR_LANES];
    for (uint32_t row = 0; row < ir_ops[r.arithmetic.op].source_count; row++) {
        for (uint32_t lane = 0; lane < JIT_VECTOR_LANES; lane++)
            sources[row][lane] = read_row(buffer, row, ir_type_bytes(r.arithmetic.source_type), lane);
    }
    ir_operation operation = {r.arithmetic.op, r.arithmetic.source_type, r.arithmetic.immediate};
    ir_evaluate(operation, JIT_VECTOR_LANES, (const uint64_t *[]){sources[0], sources[1], sources[2]}, results);
    for (uint32_t lane = 0; lane < JIT_VECTOR_LANES; lane++) {
        uint64_t bits = r.arithmetic.result_type == IR_BOOL ? -results[lane] : results[lane];
        write_row(buffer, 0, ir_type_bytes(r.arithmetic.result_type), lane, bits);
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
    request r = {0};
    r.arithmetic.op = operation.op;
    r.arithmetic.source_type = operation.source_type;
    r.arithmetic.result_type = instr->type;
    r.arithmetic.immediate = operation.immediate;
    jit_reg request_bits = jit_scalar_constant(l->p, r.bits);
    call_with_buffer(l, (const void *)evaluate_in_buffer, request_bits, request_bits);

    jit_access row = buffer_row(l, 0, instr->type);
    jit_vector result = {0};
    jit_select_load(l->p, &row, 1, &result);
    return result;
}

/* The rows hold values, offsets and expected values. The old values replace the first. */
static void run_atomics_in_buffer(lane_buffer *buffer, uint64_t request_bits, uint8_t *base) {
    request r = {request_bits};
    ir_memory_detail detail = {0, r.atomic.access, r.atomic.size_bytes, 1, .atomic_op = r.atomic.op};
    bool compares = r.atomic.op == IR_ATOMIC_COMPARE_EXCHANGE;
    jit_atomic_lane lanes[JIT_MAX_LANES], *next = lanes;
    UTIL_FOR_EACH_BIT(lane, r.atomic.active) {
        jit_lane_offset where = jit_offset_for_lane(detail, lane, __builtin_ctz(r.atomic.active));
        uint64_t offset = r.atomic.offset_bytes ? read_row(buffer, 1, r.atomic.offset_bytes, where.lane) : 0;
        *next++ = (jit_atomic_lane){base + offset + where.step_bytes, read_row(buffer, 0, detail.size_bytes, lane),
                                    compares ? read_row(buffer, 2, detail.size_bytes, lane) : 0};
    }
    jit_run_atomics(detail, lanes, next - lanes);
    next = lanes;
    UTIL_FOR_EACH_BIT(lane, r.atomic.active) {
        write_row(buffer, 0, detail.size_bytes, lane, next++->old);
    }
}

/* The commonest case by far, a histogram or a counter in a work group's own memory. */
static void add_privately_in_buffer(lane_buffer *buffer, uint64_t request_bits, uint8_t *base) {
    request r = {request_bits};
    UTIL_FOR_EACH_BIT(lane, r.atomic.active) {
        uint32_t *counter = (uint32_t *)(base + buffer->rows[1].narrow[lane]);
        uint32_t old = *counter;
        *counter = old + buffer->rows[0].narrow[lane];
        buffer->rows[0].narrow[lane] = old;
    }
}

static const void *choose_atomic_function(request r) {
    bool adds_privately = r.atomic.op == IR_ATOMIC_ADD && r.atomic.size_bytes == 4 && r.atomic.offset_bytes == 4 &&
                          r.atomic.access == (IR_ACCESS_EXCLUSIVE | IR_ACCESS_IN_BOUNDS);
    return adds_privately ? (const void *)add_privately_in_buffer : (const void *)run_atomics_in_buffer;
}

void jit_lower_atomic(jit_lowering *l, ir_value at) {
    const ir_instr *instr = &l->instrs[at];
    ir_value offset = instr->sources[1];
    jit_reg base = jit_scalar_of(l, instr->sources[0]);
    base = jit_scalar_op(l, IR_IADD, IR_PTR, base, instr->memory.displacement);
    put_in_buffer(l, 0, instr->sources[2]);
    if (offset)
        put_in_buffer(l, 1, offset);
    if (instr->sources[3])
        put_in_buffer(l, 2, instr->sources[3]);

    uint8_t offset_bytes = offset ? ir_type_bytes(l->instrs[offset].type) : 0;
    request r = {.atomic = {0, instr->memory.atomic_op, instr->memory.size_bytes, offset_bytes, instr->memory.access}};
    jit_reg request_bits = jit_scalar_op(l, IR_IOR, IR_I64, jit_active_bits(l, IR_NONE), r.bits);
    call_with_buffer(l, choose_atomic_function(r), request_bits, base);
    for (uint32_t part = 0; part < l->parts; part++) {
        jit_access access = jit_step_to_part(buffer_row(l, 0, instr->type), part);
        jit_vector old = {0};
        jit_select_load(l->p, &access, 1, &old);
        jit_define_part(l, at, part, old);
    }
}
