/* jit/lower_chains.c: offsets that are themselves looked up in tables, as when a fragment names a primitive and that
 * names its vertices. Each lane's offset is needed in a scalar register, and moving it there from a vector is slow. So
 * we follow the whole chain in scalars, which the processor also runs well ahead of the vector work. */
#include "jit/lower.h"

enum { LONGEST_CHAIN = 6 };

static bool is_table_load(const jit_lowering *l, const ir_instr *instr) {
    return instr->op == IR_LOAD && (instr->memory.access & IR_ACCESS_TABLE) == IR_ACCESS_TABLE &&
           !instr->memory.usual_step_bytes && !jit_varies(l, instr->sources[0]);
}

static bool is_step_by_constant(const jit_lowering *l, const ir_instr *instr) {
    bool is_cheap = instr->op == IR_IMUL || instr->op == IR_SHL || instr->op == IR_USHR || instr->op == IR_IAND;
    return is_cheap && l->instrs[instr->sources[1]].op == IR_CONSTANT;
}

/* A chain starts in a list that has an entry for each lane. */
static bool is_chain(const jit_lowering *l, ir_value value) {
    for (uint32_t length = 0; length < LONGEST_CHAIN && value; length++) {
        const ir_instr *instr = &l->instrs[value];
        if (instr->type != IR_I32 || !jit_varies(l, value))
            return false;
        if (is_table_load(l, instr) && instr->memory.access & IR_ACCESS_STEPS_WITH_LANE)
            return true;
        value = is_table_load(l, instr)         ? instr->sources[1]
                : is_step_by_constant(l, instr) ? instr->sources[0]
                                                : IR_NONE;
    }
    return false;
}

static jit_reg *known_lane(jit_lowering *l, ir_value value, uint32_t part, uint32_t lane) {
    return &jit_find_split(l->p, jit_vector_of(l, value, part).low)->lanes[lane];
}

static jit_reg follow(jit_lowering *l, ir_value value, uint32_t part, uint32_t lane);

static jit_reg load_lane(jit_lowering *l, const ir_instr *load, uint32_t part, uint32_t lane) {
    jit_lane_offset where = jit_offset_for_lane(load->memory, lane, 0);
    jit_access access = {.base = jit_scalar_of(l, load->sources[0]), .detail = load->memory};
    ir_value offset = load->sources[1];
    if (offset && load->memory.access & IR_ACCESS_STEPS_WITH_LANE) {
        access.offset = jit_scalar_of(l, offset);
    } else if (offset) {
        access.offset = follow(l, offset, part, where.lane);
        *known_lane(l, offset, part, where.lane) = access.offset;
    }
    access = jit_step_to_part(access, part);
    access.detail.displacement += where.step_bytes;
    return jit_select_scalar_load(l->p, &access);
}

/* Only offsets are looked for among the split vectors, as each look takes a place there. */
static jit_reg follow(jit_lowering *l, ir_value value, uint32_t part, uint32_t lane) {
    jit_reg known = *known_lane(l, value, part, lane);
    if (known)
        return known;
    const ir_instr *steps[LONGEST_CHAIN];
    uint32_t count = 0;
    for (; l->instrs[value].op != IR_LOAD; value = l->instrs[value].sources[0])
        steps[count++] = &l->instrs[value];
    jit_reg result = load_lane(l, &l->instrs[value], part, lane);
    while (count--)
        result = jit_scalar_op(l, steps[count]->op, IR_I32, result, l->instrs[steps[count]->sources[1]].immediate);
    return result;
}

void jit_follow_chain(jit_lowering *l, const ir_instr *access, uint32_t part) {
    ir_value offset = access->sources[1];
    if (!is_chain(l, offset))
        return;
    for (uint32_t lane = 0; lane < JIT_VECTOR_LANES; lane++) {
        if (jit_offset_for_lane(access->memory, lane, 0).lane != lane)
            continue;
        jit_reg scalar = follow(l, offset, part, lane);
        *known_lane(l, offset, part, lane) = scalar;
    }
}
