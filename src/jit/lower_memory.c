/* jit/lower_memory.c: loads and stores. */
#include "jit/lower.h"

jit_access jit_step_to_part(jit_access access, uint32_t part) {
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
    if (access.offsets.low)
        jit_follow_chain(l, instr, part);
    if (!(instr->memory.access & (instr->op == IR_STORE ? IR_ACCESS_EVERY_LANE : IR_ACCESS_IN_BOUNDS)))
        access.mask = l->mask.parts[part];
    if (has_pattern(instr) || !access.offsets.low)
        return jit_step_to_part(access, part);

    jit_line line = jit_line_of(l, offset, part);
    if (is_short(line))
        follow_line(l, &access, line, line.step && l->instrs[offset].bits_used == 32);
    return access;
}

/* Constant memory is read once for each form that is wanted; other memory could change between the two. */
void jit_define_by_load(jit_lowering *l, ir_value value, const jit_access *access) {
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
        jit_define_by_load(l, at, &access);
    for (ir_value result = at + 1; is_result(l, result); result++) {
        access.detail.displacement = l->instrs[at].memory.displacement + 4 * l->instrs[result].immediate;
        jit_define_by_load(l, result, &access);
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

/* Where lanes may well walk along an array, for reasons that cannot be followed here, testing that beats a gather. */
static bool load_likely_line(jit_lowering *l, const ir_instr *load, jit_access access, jit_vector *value) {
    if (load->op != IR_LOAD || load->memory.size_bytes != 4 || load->memory.usual_step_bytes != 4 ||
        l->function->lanes_form_rows || has_pattern(load) || access.mask || !access.offsets.low || access.offsets.high)
        return false;
    jit_program *p = l->p;
    jit_label gather = jit_new_label(p), done = jit_new_label(p);
    jit_access line = {access.base, jit_select_first_lane(p, IR_I32, access.offsets), .detail = access.detail};
    line.detail.access |= IR_ACCESS_STEPS_WITH_LANE;
    jit_vector starts = jit_vector_op(l, IR_ISUB, IR_I32, access.offsets, jit_scale(l, jit_lane_indices(l, 0), 4));
    jit_vector others = jit_select_quad_swizzle(p, IR_I32, starts, IR_QUAD(0, 0, 0, 0));
    jit_vector differ = jit_vector_op(l, IR_INE, IR_I32, starts, jit_select_repeat_first_quad(p, others));
    jit_select_jump_if_any(p, differ.low, true, gather);

    jit_vector in_line = {0}, gathered = {0};
    *value = (jit_vector){jit_new_variable(p, JIT_VECTOR)};
    jit_select_load(p, &line, 1, &in_line);
    jit_emit_move(p, value->low, in_line.low);
    jit_emit(p, JIT_JUMP, 0, 0)->label = done;
    jit_emit_label(p, gather, false);
    jit_select_load(p, &access, 1, &gathered);
    jit_emit_move(p, value->low, gathered.low);
    jit_emit_label(p, done, false);
    return true;
}

uint32_t jit_wanted_values(const jit_lowering *l, ir_value load) {
    uint32_t wanted = l->instrs[load].op == IR_LOAD;
    for (ir_value result = load + 1; is_result(l, result); result++)
        wanted |= 1u << l->instrs[result].immediate;
    return wanted;
}

void jit_load_part(jit_lowering *l, ir_value at, uint32_t part, jit_vector values[4]) {
    const ir_instr *load = &l->instrs[at];
    uint32_t wanted = jit_wanted_values(l, at);
    jit_access access = access_for_part(l, load, part);
    bool steps = access.step_bytes || access.detail.access & (IR_ACCESS_STEPS_IN_QUAD | IR_ACCESS_STEPS_WITH_LANE);
    if (!steps && !access.offsets.low && !access.mask && load->memory.size_bytes >= 4)
        load_broadcasts(l, access, wanted, values);
    else if (!load_checked_line(l, load, part, access, values) && !load_likely_line(l, load, access, values))
        jit_select_load(l->p, &access, wanted, values);
}

void jit_define_loaded(jit_lowering *l, ir_value load, uint32_t part, const jit_vector values[4]) {
    jit_define_part(l, load, part, values[0]);
    for (ir_value result = load + 1; is_result(l, result); result++)
        jit_define_part(l, result, part, values[l->instrs[result].immediate]);
}

void jit_lower_load(jit_lowering *l, ir_value at, uint32_t part) {
    jit_vector values[4] = {0};
    jit_load_part(l, at, part, values);
    jit_define_loaded(l, at, part, values);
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

jit_access jit_frame_row(int32_t offset, ir_type type) {
    uint8_t access = IR_ACCESS_IN_BOUNDS | IR_ACCESS_EXCLUSIVE | IR_ACCESS_STEPS_WITH_LANE;
    return (jit_access){.detail = {offset, access, ir_type_bytes(type), 1}};
}
