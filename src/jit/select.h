/* jit/select.h: small things that every back end needs as it selects instructions. */
#pragma once

#include "jit/target.h"

static inline jit_vector jit_narrow(jit_reg reg) {
    return (jit_vector){reg};
}

/* A constant as wide as `like`. */
static inline jit_vector jit_constant_like(jit_program *p, jit_vector like, uint64_t bits) {
    jit_reg reg = like.high ? jit_splat64(p, bits) : jit_splat32(p, (uint32_t)bits);
    return (jit_vector){reg, like.high ? reg : 0};
}

static inline bool jit_vector_equals(const jit_program *p, jit_vector x, uint64_t bits) {
    uint64_t actual;
    return jit_match_constant(p, x.low, &actual) && actual == bits;
}

static inline jit_reg jit_inverted_source(const jit_program *p, jit_vector x) {
    return p->regs.items[x.low].inverts;
}

static inline jit_instr *jit_emit_access(jit_program *p, uint32_t op, const jit_access *access, jit_reg value) {
    jit_instr *instr = jit_emit(p, op, value, 0);
    instr->displacement = (int32_t)access->detail.displacement;
    instr->sources[JIT_BASE] = access->base;
    instr->sources[JIT_INDEX] = access->offset;
    return instr;
}

/* Whether the lanes of a quad lie one after another in memory. */
static inline bool jit_access_steps(const jit_access *access) {
    return access->detail.access & (IR_ACCESS_STEPS_WITH_LANE | IR_ACCESS_STEPS_IN_QUAD);
}
