/* jit/lower_memory.c: accesses, and what is done through the frame: arrays, reading other lanes, and calls to C. */
#include "jit/lower.h"

/* Each row has the lanes of one value, packed at its type's size. */
typedef struct {
    union {
        uint32_t narrow[JIT_MAX_LANES];
        uint64_t wide[JIT_MAX_LANES];
    } rows[3];
} lane_buffer;

enum { MAX_UNROLLED_CLEAR = 8 };

static jit_access step_to_part(jit_access access, uint32_t part) {
    if (access.detail.access & IR_ACCESS_STEPS_WITH_LANE)
        access.detail.displacement += part * JIT_VECTOR_LANES * access.detail.size_bytes * access.detail.count;
    return access;
}

static bool has_pattern(const ir_instr *instr) {
    return instr->memory.access & (IR_ACCESS_SAME_IN_QUAD | IR_ACCESS_STEPS_IN_QUAD | IR_ACCESS_STEPS_WITH_LANE);
}

static bool is_short(jit_line line) {
    enum { MAX_STEP_BYTES = 4096 };
    return line.first && line.step <= MAX_STEP_BYTES;
}

/* The first lane may be inactive and lie before the base, so its offset counts as signed. */
static void follow_line(jit_lowering *l, jit_access *access, jit_line line, bool may_be_negative) {
    bool is_dense = line.step == (uint32_t)access->detail.size_bytes * access->detail.count;
    access->offset = may_be_negative ? jit_scalar_op(l, IR_SIGN_EXTEND, IR_I32, line.first, 0) : line.first;
    access->offsets = (jit_vector){0};
    access->step_bytes = is_dense ? 0 : (int32_t)line.step;
    access->detail.access |= is_dense ? IR_ACCESS_STEPS_WITH_LANE : 0;
}

static jit_access access_for_part(jit_lowering *l, const ir_instr *instr, uint32_t part) {
    ir_value offset = instr->sources[1];
    jit_access access = {.base = jit_scalar_of(l, instr->sources[0]), .detail = instr->memory};
    if (offset && (!jit_varies(l, offset) || instr->memory.access & IR_ACCESS_STEPS_WITH_LANE))
        access.offset = jit_scalar_of(l, offset);
    else if (offset)
        access.offsets = jit_vector_of(l, offset, part);
    if (instr->op == IR_STORE || !(instr->memory.access & IR_ACCESS_IN_BOUNDS))
        access.mask = l->mask.parts[part];
    if (has_pattern(instr) || !access.offsets.low)
        return step_to_part(access, part);

    jit_line line = jit_line_of(l, offset, part);
    if (is_short(line))
        follow_line(l, &access, line, line.step && l->instrs[offset].bits_used == 32);
    return access;
}

/* Constant memory is read once for each form that is wanted; other memory could change between the two. */
static void define_by_load(jit_lowering *l, ir_value value, const jit_access *access) {
    bool is_float = ir_type_is_float(l->instrs[value].type);
    bool broadcasts = is_float || (access->detail.access & IR_ACCESS_CONSTANT && access->detail.size_bytes >= 4);
    jit_reg scalar = is_float ? 0 : jit_select_scalar_load(l->p, access);
    jit_define_uniform(l, value, scalar, broadcasts ? jit_select_broadcast_load(l->p, access) : (jit_vector){0});
}

static bool is_result(const jit_lowering *l, ir_value at) {
    return at < l->function->count && l->instrs[at].op == IR_RESULT;
}

void jit_lower_uniform_load(jit_lowering *l, ir_value at) {
    jit_access access = access_for_part(l, &l->instrs[at], 0);
    if (l->instrs[at].op == IR_LOAD)
        define_by_load(l, at, &access);
    for (ir_value result = at + 1; is_result(l, result); result++) {
        access.detail.displacement = l->instrs[at].memory.displacement + 4 * l->instrs[result].immediate;
        define_by_load(l, result, &access);
    }
}

static void load_broadcasts(jit_lowering *l, jit_access access, uint32_t wanted, jit_vector *values) {
    uint32_t displacement = access.detail.displacement;
    UTIL_FOR_EACH_BIT(i, wanted) {
        access.detail.displacement = displacement + 4 * i;
        values[i] = jit_select_broadcast_load(l->p, &access);
    }
}

/* A bounds check gives stray lanes a safe offset. If the others' are consecutive, that is two loads and no gather. */
static bool load_checked_line(jit_lowering *l, const ir_instr *load, uint32_t part, jit_access access,
                              jit_vector *value) {
    const ir_instr *check = &l->instrs[load->sources[1]];
    if (check->op != IR_SELECT || load->op != IR_LOAD || load->memory.size_bytes != 4 || has_pattern(load) ||
        access.mask || !access.offsets.low)
        return false;
    jit_line line = jit_line_of(l, check->sources[0], part);
    if (!line.first || line.step != 4 || l->instrs[check->sources[1]].op != IR_CONSTANT ||
        l->instrs[check->sources[1]].immediate != 0)
        return false;
    jit_vector choices[3] = {[2] = jit_vector_of(l, check->sources[2], part)};
    follow_line(l, &access, line, true);
    access.mask = choices[2].low;
    jit_select_load(l->p, &access, 1, &choices[0]);
    access.offset = access.mask = 0;
    choices[1] = jit_select_broadcast_load(l->p, &access);
    *value = jit_select_vector_op(l->p, (ir_operation){IR_SELECT, load->type}, choices);
    return true;
}

void jit_lower_load(jit_lowering *l, ir_value at, uint32_t part) {
    const ir_instr *load = &l->instrs[at];
    uint32_t wanted = load->op == IR_LOAD;
    for (ir_value result = at + 1; is_result(l, result); result++)
        wanted |= 1u << l->instrs[result].immediate;
    jit_access access = access_for_part(l, load, part);
    bool steps = access.step_bytes || access.detail.access & (IR_ACCESS_STEPS_IN_QUAD | IR_ACCESS_STEPS_WITH_LANE);
    jit_vector values[4] = {0};
    if (!steps && !access.offsets.low && !access.mask && load->memory.size_bytes >= 4)
        load_broadcasts(l, access, wanted, values);
    else if (!load_checked_line(l, load, part, access, values))
        jit_select_load(l->p, &access, wanted, values);
    jit_define_part(l, at, part, values[0]);
    for (ir_value result = at + 1; is_result(l, result); result++)
        jit_define_part(l, result, part, values[l->instrs[result].immediate]);
}

static bool is_uniform_store(const jit_lowering *l, const ir_instr *store) {
    for (uint32_t i = 1; i < store->source_count; i++) {
        if (jit_varies(l, store->sources[i]))
            return false;
    }
    return !(store->memory.access & (IR_ACCESS_STEPS_IN_QUAD | IR_ACCESS_STEPS_WITH_LANE));
}

void jit_lower_store(jit_lowering *l, ir_value at) {
    const ir_instr *store = &l->instrs[at];
    if (is_uniform_store(l, store)) {
        jit_access access = access_for_part(l, store, 0);
        for (uint32_t i = 0; i < store->memory.count; i++, access.detail.displacement += 4)
            jit_select_scalar_store(l->p, &access, jit_scalar_of(l, store->sources[2 + i]));
        return;
    }
    for (uint32_t part = 0; part < l->parts; part++) {
        jit_access access = access_for_part(l, store, part);
        jit_vector values[4] = {0};
        for (uint32_t i = 0; i < store->memory.count; i++)
            values[i] = jit_vector_of(l, store->sources[2 + i], part);
        jit_select_store(l->p, &access, values);
    }
}

/* A row of lanes in the frame. */
static jit_access frame_row(int32_t offset, ir_type type) {
    uint8_t access = IR_ACCESS_IN_BOUNDS | IR_ACCESS_EXCLUSIVE | IR_ACCESS_STEPS_WITH_LANE;
    return (jit_access){.detail = {offset, access, ir_type_bytes(type), 1}};
}

static jit_vector splat(jit_lowering *l, uint32_t bits) {
    return (jit_vector){jit_splat32(l->p, bits)};
}

static jit_vector scale(jit_lowering *l, jit_vector x, uint32_t power_of_two) {
    return jit_vector_op(l, IR_SHL, IR_I32, x, splat(l, util_log2(power_of_two)));
}

static void store_zeros(jit_lowering *l, jit_access row) {
    jit_reg zero = jit_splat32(l->p, 0);
    jit_vector zeros = {zero, row.detail.size_bytes == 8 ? zero : 0};
    for (uint32_t part = 0; part < l->parts; part++) {
        jit_access access = step_to_part(row, part);
        access.mask = row.mask ? l->mask.parts[part] : 0;
        jit_select_store(l->p, &access, &zeros);
    }
}

static void clear_rows(jit_lowering *l, jit_access row, uint32_t count) {
    jit_program *p = l->p;
    uint32_t row_bytes = l->lanes * row.detail.size_bytes;
    if (count <= MAX_UNROLLED_CLEAR) {
        for (uint32_t i = 0; i < count; i++, row.detail.displacement += row_bytes)
            store_zeros(l, row);
        return;
    }
    jit_label done = jit_new_label(p);
    row.offset = jit_new_variable(p, JIT_SCALAR);
    jit_emit_move(p, row.offset, jit_scalar_constant(p, 0));
    jit_emit(p, JIT_LOOP, 0, 0);
    store_zeros(l, row);
    jit_emit_update(p, row.offset, jit_scalar_op(l, IR_IADD, IR_I32, row.offset, row_bytes));
    jit_reg ends[] = {row.offset, jit_scalar_constant(p, (uint64_t)count * row_bytes)};
    jit_select_jump_if(p, (ir_operation){IR_IEQ, IR_I32}, ends, true, done);
    jit_emit(p, JIT_REPEAT, 0, 0);
    jit_emit(p, JIT_LABEL, 0, 0)->label = done;
}

/* An array is a row for each element, and one more that stands for every index outside it. That row is made zero
 * again after a store that may have hit it. */
static jit_access element_for_part(jit_lowering *l, const ir_instr *instr, uint32_t part, jit_reg *scalar_offset) {
    ir_var_info array = l->function->vars[instr->var];
    jit_access access = frame_row(l->vars[instr->var].frame_offset, array.type);
    uint32_t row_bytes = l->lanes * access.detail.size_bytes;
    ir_value index = instr->sources[0];
    if (l->instrs[index].op == IR_CONSTANT) {
        access.detail.displacement += l->instrs[index].immediate * row_bytes;
    } else if (!jit_varies(l, index)) {
        if (part == 0) {
            jit_reg row = jit_scalar_op(l, IR_UMIN, IR_I32, jit_scalar_of(l, index), array.length);
            *scalar_offset = jit_scalar_op(l, IR_SHL, IR_I32, row, util_log2(row_bytes));
        }
        access.offset = *scalar_offset;
    } else {
        jit_vector rows = jit_vector_op(l, IR_UMIN, IR_I32, jit_vector_of(l, index, part), splat(l, array.length));
        jit_vector row_offsets = scale(l, rows, row_bytes);
        jit_vector lane_offsets = scale(l, jit_lane_indices(l, part), access.detail.size_bytes);
        access.offsets = jit_vector_op(l, IR_IADD, IR_I32, row_offsets, lane_offsets);
        access.detail.access &= ~IR_ACCESS_STEPS_WITH_LANE;
    }
    return step_to_part(access, part);
}

void jit_lower_array_access(jit_lowering *l, ir_value at) {
    const ir_instr *instr = &l->instrs[at];
    ir_var_info array = l->function->vars[instr->var];
    jit_var *var = &l->vars[instr->var];
    uint64_t row_bytes = (uint64_t)l->lanes * ir_type_bytes(array.type);
    if (!var->frame_offset)
        var->frame_offset = jit_reserve_frame(l->p, (array.length + UINT64_C(1)) * row_bytes);
    jit_access outside = frame_row(var->frame_offset + (int32_t)(array.length * row_bytes), array.type);
    if (instr->op == IR_CLEAR) {
        jit_access first = frame_row(var->frame_offset, array.type);
        first.mask = var->outlives_its_region ? l->mask.parts[0] : 0;
        clear_rows(l, first, array.length);
        store_zeros(l, outside);
        return;
    }

    jit_reg scalar_offset = 0;
    for (uint32_t part = 0; part < l->parts; part++) {
        jit_access access = element_for_part(l, instr, part, &scalar_offset);
        jit_vector value = {0};
        if (instr->op == IR_GET_ELEMENT) {
            jit_select_load(l->p, &access, 1, &value);
            jit_define_part(l, at, part, value);
        } else {
            access.mask = l->mask.parts[part];
            value = jit_vector_of(l, instr->sources[1], part);
            jit_select_store(l->p, &access, &value);
        }
    }
    uint32_t index_bits = l->instrs[instr->sources[0]].bits_used;
    bool is_inside = l->instrs[instr->sources[0]].op == IR_CONSTANT || UINT64_C(1) << index_bits <= array.length;
    if (instr->op == IR_SET_ELEMENT && !is_inside)
        store_zeros(l, outside);
}

static jit_access buffer_row(jit_lowering *l, uint32_t row, ir_type type) {
    if (!l->lane_buffer)
        l->lane_buffer = jit_reserve_frame(l->p, sizeof(lane_buffer));
    return frame_row(l->lane_buffer + (int32_t)(row * sizeof(lane_buffer) / 3), type);
}

static jit_access put_in_buffer(jit_lowering *l, uint32_t row, ir_value value) {
    jit_access whole = buffer_row(l, row, l->instrs[value].type);
    for (uint32_t part = 0; part < l->parts; part++) {
        jit_access access = step_to_part(whole, part);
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
        define_by_load(l, at, &access);
        return;
    }
    jit_access access = put_in_buffer(l, 0, sources[0]);
    for (uint32_t part = 0; part < l->parts; part++) {
        jit_vector lanes =
            jit_vector_op(l, IR_IAND, IR_I32, jit_vector_of(l, sources[1], part), splat(l, l->lanes - 1));
        access.offsets = scale(l, lanes, access.detail.size_bytes);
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
    ir_memory_detail detail = {0, r.atomic.access, r.atomic.size_bytes, 1, r.atomic.op};
    UTIL_FOR_EACH_BIT(lane, r.atomic.active) {
        jit_lane_offset where = jit_offset_for_lane(detail, lane, __builtin_ctz(r.atomic.active));
        uint64_t offset = r.atomic.offset_bytes ? read_row(buffer, 1, r.atomic.offset_bytes, where.lane) : 0;
        uint64_t value = read_row(buffer, 0, detail.size_bytes, lane);
        uint64_t expected =
            r.atomic.op == IR_ATOMIC_COMPARE_EXCHANGE ? read_row(buffer, 2, detail.size_bytes, lane) : 0;
        uint64_t old = jit_run_atomic(detail, base + offset + where.step_bytes, value, expected);
        write_row(buffer, 0, detail.size_bytes, lane, old);
    }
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
    call_with_buffer(l, (const void *)run_atomics_in_buffer, request_bits, base);
    for (uint32_t part = 0; part < l->parts; part++) {
        jit_access access = step_to_part(buffer_row(l, 0, instr->type), part);
        jit_vector old = {0};
        jit_select_load(l->p, &access, 1, &old);
        jit_define_part(l, at, part, old);
    }
}
