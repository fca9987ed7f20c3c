/* ir/effects.c: the builder's ops that look beyond a lane's own values: other lanes, memory, calls and intrinsics. */
#include "ir/emit.h"
#include "ir/passes.h"

#include <assert.h>

static bool is_constant(const ir_builder *b, ir_value value) {
    return ir_instr_of(b, value)->op == IR_CONSTANT;
}

static ir_value reduce(ir_builder *b, ir_op op, ir_type type, ir_value x) {
    return ir_append(b, &(ir_instr){.op = op, .type = type, .source_count = 1, .sources = &x});
}

ir_value ir_lane_index(ir_builder *b) {
    return ir_intern(b, &(ir_instr){.op = IR_LANE_INDEX, .type = IR_I32});
}

ir_value ir_any(ir_builder *b, ir_value condition) {
    return is_constant(b, condition) ? condition : reduce(b, IR_ANY, IR_BOOL, condition);
}

ir_value ir_all(ir_builder *b, ir_value condition) {
    return ir_inot(b, ir_any(b, ir_inot(b, condition)));
}

ir_value ir_ballot(ir_builder *b, ir_value condition) {
    return reduce(b, IR_BALLOT, IR_I32, condition);
}

ir_value ir_read_first_lane(ir_builder *b, ir_value x) {
    return is_constant(b, x) ? x : reduce(b, IR_READ_FIRST_LANE, ir_type_of(b, x), x);
}

ir_value ir_read_lane(ir_builder *b, ir_value x, ir_value lane) {
    if (is_constant(b, x))
        return x;
    return ir_intern(b, &(ir_instr){IR_READ_LANE, ir_type_of(b, x), 2, .sources = (ir_value[]){x, lane}});
}

ir_value ir_quad_swizzle(ir_builder *b, ir_value x, uint8_t pattern) {
    if (is_constant(b, x) || pattern == IR_QUAD(0, 1, 2, 3))
        return x;
    return ir_intern(b, &(ir_instr){IR_QUAD_SWIZZLE, ir_type_of(b, x), 1, .sources = &x, .details = {pattern}});
}

void ir_expect_rows(ir_builder *b) {
    b->function.lanes_form_rows = true;
}

bool ir_expects_rows(const ir_builder *b) {
    return b->function.lanes_form_rows;
}

/* Moves what is constant in the address into the displacement, where it costs nothing. */
static ir_memory fold_address(const ir_builder *b, ir_memory memory) {
    const uint64_t limit = 1 << 30;
    uint64_t bits;
    if (memory.displacement >= limit)
        return memory;
    const ir_instr *offset = ir_instr_of(b, memory.offset);
    if (offset->op == IR_CONSTANT && offset->immediate < limit / 2) {
        memory.displacement += offset->immediate;
        memory.offset = IR_NONE;
    } else if (offset->op == IR_IADD && offset->bits_used < 32 && ir_match_constant(b, offset->sources[1], &bits) &&
               bits < limit / 2) {
        memory.displacement += bits;
        memory.offset = offset->sources[0];
    }
    const ir_instr *base = ir_instr_of(b, memory.base);
    if (base->op == IR_IADD && ir_match_constant(b, base->sources[1], &bits) && bits < limit / 2) {
        memory.displacement += bits;
        memory.base = base->sources[0];
    }
    return memory;
}

/* `sources` has its values from the third on. */
static ir_instr make_access(ir_builder *b, ir_op op, ir_memory memory, ir_value *sources) {
    if (memory.displacement > INT32_MAX - 1024) {
        memory.base = ir_pointer_add(b, memory.base, ir_u32(b, memory.displacement));
        memory.displacement = 0;
    }
    memory = fold_address(b, memory);
    if (memory.access & IR_ACCESS_EXCLUSIVE)
        memory.access |= IR_ACCESS_IN_BOUNDS;
    sources[0] = memory.base;
    sources[1] = memory.offset;
    ir_instr instr = {.op = op, .source_count = 2, .sources = sources};
    instr.memory = (ir_memory_detail){memory.displacement, memory.access, .count = 1};
    instr.memory.usual_step_bytes = ir_op_is_load(op) ? memory.usual_step_bytes : 0;
    return instr;
}

/* The value of a load from a known place in ir_constant_data, or IR_NONE. */
static ir_value fold_load(ir_builder *b, const ir_instr *load, uint32_t index) {
    const ir_instr *base = ir_instr_of(b, load->sources[0]);
    size_t size = load->memory.size_bytes;
    size_t start = load->memory.displacement + index * size;
    if (base->op != IR_DATA || load->sources[1] || start + size > base->data.size ||
        load->memory.access & (IR_ACCESS_STEPS_IN_QUAD | IR_ACCESS_STEPS_WITH_LANE))
        return IR_NONE;
    uint64_t bits = 0;
    memcpy(&bits, base->data.bytes + start, size);
    return ir_constant(b, load->type, bits);
}

static ir_value emit_load(ir_builder *b, const ir_instr *load) {
    return load->memory.access & IR_ACCESS_CONSTANT ? ir_intern(b, load) : ir_append(b, load);
}

static ir_value load_sized(ir_builder *b, ir_type type, uint32_t size_bytes, ir_memory from) {
    ir_value sources[2];
    ir_instr load = make_access(b, IR_LOAD, from, sources);
    load.type = type;
    load.memory.size_bytes = size_bytes;
    ir_value known = fold_load(b, &load, 0);
    return known ? known : emit_load(b, &load);
}

ir_value ir_load(ir_builder *b, ir_type type, ir_memory from) {
    if (type == IR_BOOL)
        return ir_convert_unsigned(b, IR_BOOL, load_sized(b, IR_I32, 4, from));
    return load_sized(b, type, ir_type_bytes(type), from);
}

ir_value ir_load_narrow(ir_builder *b, uint32_t size_bytes, ir_memory from) {
    return load_sized(b, IR_I32, size_bytes, from);
}

/* An instruction's results follow it, so one that was shared has them already. */
static void take_results(ir_builder *b, ir_value whole, uint32_t count, ir_value *results) {
    bool is_new = whole == b->function.count - 1;
    for (uint32_t i = 0; i < count; i++) {
        if (is_new)
            ir_append(b, &(ir_instr){IR_RESULT, ir_type_of(b, whole), 1, .sources = &whole, .details = {i}});
        results[i] = whole + 1 + i;
    }
}

void ir_load_vector(ir_builder *b, ir_type type, uint32_t count, ir_memory from, ir_value *values) {
    ir_value sources[2];
    ir_instr load = make_access(b, IR_LOAD_VECTOR, from, sources);
    bool steps = from.access & (IR_ACCESS_STEPS_IN_QUAD | IR_ACCESS_STEPS_WITH_LANE);
    if (count == 1 || (!sources[1] && !steps)) {
        for (uint32_t i = 0; i < count; i++, from.displacement += 4)
            values[i] = ir_load(b, type, from);
        return;
    }
    load.type = type;
    load.memory.size_bytes = 4;
    load.memory.count = count;
    take_results(b, emit_load(b, &load), count, values);
}

static void store_sized(ir_builder *b, uint32_t size_bytes, uint32_t count, ir_memory to, const ir_value *values) {
    ir_value sources[6];
    for (uint32_t i = 0; i < count; i++)
        sources[2 + i] = ir_type_of(b, values[i]) == IR_BOOL ? ir_convert_unsigned(b, IR_I32, values[i]) : values[i];
    ir_instr store = make_access(b, IR_STORE, to, sources);
    store.source_count += count;
    store.memory.size_bytes = size_bytes;
    store.memory.count = count;
    ir_append(b, &store);
}

void ir_store(ir_builder *b, ir_memory to, ir_value value) {
    store_sized(b, ir_type_bytes(ir_type_of(b, value)), 1, to, &value);
}

void ir_store_narrow(ir_builder *b, uint32_t size_bytes, ir_memory to, ir_value value) {
    store_sized(b, size_bytes, 1, to, &value);
}

void ir_store_vector(ir_builder *b, uint32_t count, ir_memory to, const ir_value *values) {
    store_sized(b, 4, count, to, values);
}

ir_value ir_atomic(ir_builder *b, ir_atomic_op op, ir_memory at, ir_value value, ir_value expected) {
    ir_value sources[4] = {[2] = value, [3] = ir_atomic_compares(op) ? expected : IR_NONE};
    assert(!(at.access & IR_ACCESS_STEPS_WITH_LANE));
    at.access &= IR_ACCESS_EXCLUSIVE;
    ir_instr atomic = make_access(b, IR_ATOMIC, at, sources);
    atomic.type = ir_type_of(b, value);
    atomic.source_count = 4;
    atomic.memory.size_bytes = ir_type_bytes(atomic.type);
    atomic.memory.atomic_op = op;
    return ir_append(b, &atomic);
}

ir_value ir_scratch(ir_builder *b, uint32_t size) {
    return ir_append(b, &(ir_instr){.op = IR_SCRATCH, .type = IR_PTR, .scratch = {size}});
}

void ir_call(ir_builder *b, ir_value function, ir_value first, ir_value second, ir_value third) {
    ir_value sources[] = {function, first, second, third};
    ir_append(b, &(ir_instr){.op = IR_CALL, .source_count = 4, .sources = sources});
}

void ir_suspend(ir_builder *b) {
    ir_append(b, &(ir_instr){.op = IR_SUSPEND});
}

void ir_abandon_if(ir_builder *b, ir_value condition) {
    ir_append(b, &(ir_instr){.op = IR_ABANDON, .source_count = 1, .sources = &condition});
}

void ir_emit_intrinsic(ir_builder *b, const ir_intrinsic *intrinsic, ir_value *results) {
    ir_instr instr = {IR_INTRINSIC, intrinsic->type, IR_MAX_SOURCES, .sources = intrinsic->sources, .details = {0}};
    while (instr.source_count && !intrinsic->sources[instr.source_count - 1])
        instr.source_count--;
    instr.intrinsic.op = intrinsic->op;
    instr.intrinsic.result_count = intrinsic->result_count;
    instr.intrinsic.mode = intrinsic->mode;
    instr.intrinsic.target = intrinsic->target;
    instr.intrinsic.component = intrinsic->component;
    instr.intrinsic.extent = intrinsic->extent;
    instr.intrinsic.variable = intrinsic->variable;
    instr.intrinsic.index = intrinsic->index;

    /* Being a helper is the one system value that changes, at a discard. */
    bool changes = intrinsic->op == IR_INTRINSIC_LOAD_SYSTEM_VALUE && intrinsic->index == IR_SYSTEM_HELPER_INVOCATION;
    bool is_shared = ir_intrinsic_is_pure(intrinsic->op) && !changes;
    take_results(b, is_shared ? ir_intern(b, &instr) : ir_append(b, &instr), intrinsic->result_count, results);
}
