#include "kernel/checked_memory.h"

enum { SOURCE_OFFSET = 0, SOURCE_VALUE = 2, SOURCE_EXPECTED = 3 };

static ir_type offset_type(ir_builder *b, const kernel_checked_memory *memory) {
    return ir_type_of(b, memory->size_bytes);
}

static ir_value emit_offset(ir_builder *b, const kernel_checked_memory *memory, const ir_intrinsic *access) {
    ir_value wrapped = access->sources[SOURCE_OFFSET];
    ir_value element = access->sources[IR_SOURCE_UNSIZED_ELEMENT], stride = access->sources[IR_SOURCE_UNSIZED_STRIDE];
    if (offset_type(b, memory) == IR_I32 || element == IR_NONE)
        return ir_convert_unsigned(b, offset_type(b, memory), wrapped);
    ir_value rest = ir_isub(b, wrapped, ir_imul(b, element, stride));
    ir_value wide_element = ir_convert_unsigned(b, IR_I64, element);
    ir_value start = ir_imul(b, wide_element, ir_convert_unsigned(b, IR_I64, stride));
    return ir_iadd(b, start, ir_convert_unsigned(b, IR_I64, rest));
}

/* The limit is the same for every access of one size, so a check costs a single comparison. */
static ir_value emit_is_inside(ir_builder *b, const kernel_checked_memory *memory, ir_value offset, uint32_t dwords) {
    ir_value last_byte = ir_constant(b, offset_type(b, memory), dwords * 4 - 1);
    ir_value limit = ir_isub(b, ir_umax(b, memory->size_bytes, last_byte), last_byte);
    return ir_ult(b, offset, limit);
}

static ir_memory emit_address(ir_builder *b, const kernel_checked_memory *memory, ir_value offset, uint32_t access) {
    if (memory->lane_start != IR_NONE)
        offset = ir_iadd(b, offset, memory->lane_start);
    return (ir_memory){memory->bytes, offset, 0, access};
}

/* Pointing stray lanes at zeros saves clearing what they load. The back end can turn the other form into a plain vector
 * load, though, which matters more where lanes may walk along an array of scalars. */
static void emit_load(ir_builder *b, const kernel_checked_memory *memory, const ir_intrinsic *load, ir_value *results) {
    ir_value given = emit_offset(b, memory, load);
    uint64_t known;
    bool is_known = ir_match_constant(b, given, &known);
    bool is_sure = is_known && known + load->result_count * sizeof(uint32_t) <= memory->sure_bytes;
    bool uses_zeros = memory->zeros_offset != IR_NONE && (is_known || load->result_count > 1);
    ir_value inside = is_sure ? ir_bool(b, true) : emit_is_inside(b, memory, given, load->result_count);
    ir_value instead = uses_zeros ? memory->zeros_offset : ir_constant(b, offset_type(b, memory), 0);
    ir_value offset = ir_select(b, inside, given, instead);
    ir_memory from = emit_address(b, memory, offset, memory->is_constant ? IR_ACCESS_TABLE : IR_ACCESS_IN_BOUNDS);
    from.usual_step_bytes = load->result_count == 1 ? sizeof(uint32_t) : 0;
    ir_value values[4];
    ir_load_vector(b, load->type, load->result_count == 3 ? 4 : load->result_count, from, values); /* 4 is faster */
    for (uint32_t i = 0; i < load->result_count; i++)
        results[i] = uses_zeros ? values[i] : ir_select(b, inside, values[i], ir_constant(b, load->type, 0));
}

/* A masked store costs several plain ones, so the check masks it only if some lane needs that. */
static void emit_store(ir_builder *b, const kernel_checked_memory *memory, const ir_intrinsic *store) {
    uint32_t count = 1;
    while (count < 4 && store->sources[SOURCE_VALUE + count] != IR_NONE)
        count++;
    ir_value offset = emit_offset(b, memory, store);
    ir_memory to = emit_address(b, memory, offset, 0);
    ir_value inside = emit_is_inside(b, memory, offset, count);
    ir_begin_if(b, memory->may_write);
    ir_begin_rare_if(b, ir_any(b, ir_inot(b, inside)));
    ir_begin_if(b, inside);
    ir_store_vector(b, count, to, &store->sources[SOURCE_VALUE]);
    ir_end_if(b);
    ir_begin_else(b);
    ir_store_vector(b, count, to, &store->sources[SOURCE_VALUE]);
    ir_end_if(b);
    ir_end_if(b);
}

static ir_value emit_atomic(ir_builder *b, const kernel_checked_memory *memory, const ir_intrinsic *atomic) {
    ir_value value = atomic->sources[SOURCE_VALUE];
    ir_type type = ir_type_of(b, value);
    ir_value offset = emit_offset(b, memory, atomic);
    ir_var old = ir_new_var(b, type);
    ir_set(b, old, ir_constant(b, type, 0));
    ir_begin_if(b, ir_iand(b, memory->may_write, emit_is_inside(b, memory, offset, type == IR_I64 ? 2 : 1)));
    ir_memory at = emit_address(b, memory, offset, memory->is_private ? IR_ACCESS_EXCLUSIVE : 0);
    ir_set(b, old, ir_atomic(b, atomic->mode, at, value, atomic->sources[SOURCE_EXPECTED]));
    ir_end_if(b);
    return ir_get(b, old);
}

void kernel_emit_checked_access(ir_builder *b, const kernel_checked_memory *memory, const ir_intrinsic *intrinsic,
                                ir_value *results) {
    switch (intrinsic->op) {
    case IR_INTRINSIC_STORE_STORAGE:
    case IR_INTRINSIC_STORE_SHARED:
    case IR_INTRINSIC_STORE_PAYLOAD:
        emit_store(b, memory, intrinsic);
        break;
    case IR_INTRINSIC_ATOMIC_STORAGE:
    case IR_INTRINSIC_ATOMIC_SHARED:
    case IR_INTRINSIC_ATOMIC_PAYLOAD:
        results[0] = emit_atomic(b, memory, intrinsic);
        break;
    default:
        emit_load(b, memory, intrinsic, results);
    }
}

ir_value kernel_emit_unsized_length(ir_builder *b, const kernel_checked_memory *memory, const ir_intrinsic *query) {
    ir_type type = offset_type(b, memory);
    ir_value start = ir_convert_unsigned(b, type, query->sources[SOURCE_OFFSET]);
    ir_value room = ir_isub(b, ir_umax(b, memory->size_bytes, start), start);
    ir_value length = ir_udiv(b, room, ir_convert_unsigned(b, type, query->sources[IR_SOURCE_UNSIZED_STRIDE]));
    return ir_convert_unsigned(b, IR_I32, ir_umin(b, length, ir_constant(b, type, INT32_MAX)));
}
