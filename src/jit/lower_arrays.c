/* jit/lower_arrays.c: arrays that are indexed at run time, which live in the frame. */
#include "jit/lower.h"

enum { MAX_UNROLLED_CLEAR = 8 };

static void store_zeros(jit_lowering *l, jit_access row) {
    jit_reg zero = jit_splat32(l->p, 0);
    jit_vector zeros = {zero, row.detail.size_bytes == 8 ? zero : 0};
    for (uint32_t part = 0; part < l->parts; part++) {
        jit_access access = jit_step_to_part(row, part);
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
    jit_emit_loop(p);
    store_zeros(l, row);
    jit_emit_update(p, row.offset, jit_scalar_op(l, IR_IADD, IR_I32, row.offset, row_bytes));
    jit_reg ends[] = {row.offset, jit_scalar_constant(p, (uint64_t)count * row_bytes)};
    jit_select_jump_if(p, (ir_operation){IR_IEQ, IR_I32}, ends, true, done);
    jit_emit(p, JIT_REPEAT, 0, 0);
    jit_emit_label(p, done, false);
}

/* An array is a row for each element, and one more that stands for every index outside it. That row is made zero
 * again after a store that may have hit it. */
static jit_access element_for_part(jit_lowering *l, const ir_instr *instr, uint32_t part, jit_reg *scalar_offset) {
    ir_var_info array = l->function->vars[instr->var];
    jit_access access = jit_frame_row(l->vars[instr->var].frame_offset, array.type);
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
        jit_vector rows = jit_vector_op(l, IR_UMIN, IR_I32, jit_vector_of(l, index, part), jit_splat(l, array.length));
        jit_vector row_offsets = jit_scale(l, rows, row_bytes);
        jit_vector lane_offsets = jit_scale(l, jit_lane_indices(l, part), access.detail.size_bytes);
        access.offsets = jit_vector_op(l, IR_IADD, IR_I32, row_offsets, lane_offsets);
        access.detail.access &= ~IR_ACCESS_STEPS_WITH_LANE;
    }
    return jit_step_to_part(access, part);
}

void jit_lower_array_access(jit_lowering *l, ir_value at) {
    const ir_instr *instr = &l->instrs[at];
    ir_var_info array = l->function->vars[instr->var];
    jit_var *var = &l->vars[instr->var];
    uint64_t row_bytes = (uint64_t)l->lanes * ir_type_bytes(array.type);
    if (!var->frame_offset)
        var->frame_offset = jit_reserve_frame(l->p, (array.length + UINT64_C(1)) * row_bytes);
    jit_access outside = jit_frame_row(var->frame_offset + (int32_t)(array.length * row_bytes), array.type);
    if (instr->op == IR_CLEAR) {
        jit_access first = jit_frame_row(var->frame_offset, array.type);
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
