/* jit/lower_lines.c: follows integers that come from the lane's index, such as a compute shader's invocation ID, for as
 * long as they step evenly through a part. An address of that kind needs no gather. The first lane's value is computed
 * as a scalar beside the vector, and whichever goes unused is dropped. */
#include "jit/lower.h"

static const jit_line no_line = {0};

static jit_line *line_at(const jit_lowering *l, ir_value value, uint32_t part) {
    return &l->lines[(size_t)value * l->parts + (jit_varies(l, value) ? part : 0)];
}

static uint32_t trailing_zeros(uint32_t bits) {
    return bits ? __builtin_ctz(bits) : 32;
}

jit_line jit_line_of(jit_lowering *l, ir_value value, uint32_t part) {
    const ir_instr *instr = &l->instrs[value];
    if (!l->lines || (instr->type != IR_I32 && instr->type != IR_BOOL))
        return no_line;
    if (instr->op == IR_LANE_INDEX) {
        uint32_t first = part * JIT_VECTOR_LANES;
        return (jit_line){jit_scalar_constant(l->p, first), 1, trailing_zeros(first)};
    }
    jit_line line = *line_at(l, value, part);
    if (!jit_varies(l, value))
        line.first = jit_scalar_of(l, value);
    if (instr->op == IR_CONSTANT)
        line.zero_bits = trailing_zeros(instr->immediate);
    return line;
}

static uint32_t count_zero_bits(const ir_instr *instr, jit_line x, jit_line y, uint32_t constant) {
    switch (instr->op) {
    case IR_IADD:
    case IR_ISUB:
    case IR_IOR:
    case IR_UMIN:
        return UTIL_MIN(x.zero_bits, y.zero_bits);
    case IR_IAND:
        return UTIL_MAX(x.zero_bits, y.zero_bits);
    case IR_IMUL:
        return UTIL_MIN(x.zero_bits + y.zero_bits, 32);
    case IR_SHL:
        return UTIL_MIN(x.zero_bits + constant % 32, 32);
    default:
        return 0;
    }
}

/* The bits in which the lanes differ, if those are all zero in the first lane; otherwise every bit. */
static uint32_t stepping_bits(jit_line line) {
    uint64_t span = (uint64_t)line.step * (JIT_VECTOR_LANES - 1);
    return span >> line.zero_bits ? UINT32_MAX : UINT32_MAX >> __builtin_clz((uint32_t)span);
}

/* Returns false if the result does not step evenly. */
static bool find_step(const ir_instr *instr, jit_line x, jit_line y, const ir_instr *second, uint32_t *step) {
    uint32_t constant = (uint32_t)second->immediate;
    *step = instr->op == IR_ISUB ? x.step - y.step : x.step + y.step;
    if (instr->op == IR_IADD || instr->op == IR_ISUB || (!x.step && !y.step))
        return true;
    if (second->op != IR_CONSTANT)
        return false;
    switch (instr->op) {
    case IR_IMUL:
        *step = x.step * constant;
        return true;
    case IR_SHL:
        *step = x.step << constant % 32;
        return true;
    case IR_IAND:
        *step = constant & stepping_bits(x) ? x.step : 0;
        return !*step || !(~constant & stepping_bits(x));
    case IR_USHR:
    case IR_SSHR:
        *step = 0;
        return stepping_bits(x) >> constant % 32 == 0;
    default:
        return false;
    }
}

void jit_follow_line(jit_lowering *l, ir_value at, uint32_t part) {
    const ir_instr *instr = &l->instrs[at];
    if ((instr->type != IR_I32 && instr->type != IR_BOOL) || !ir_op_is_arithmetic(instr->op) || instr->source_count < 2)
        return;
    jit_line sources[3] = {0};
    for (uint32_t i = 0; i < instr->source_count; i++) {
        ir_value source = instr->sources[i];
        if (jit_varies(l, source) && l->instrs[source].op != IR_LANE_INDEX && !line_at(l, source, part)->first)
            return;
    }
    for (uint32_t i = 0; i < instr->source_count; i++) {
        sources[i] = jit_line_of(l, instr->sources[i], part);
        if (!sources[i].first)
            return;
    }
    const ir_instr *second = &l->instrs[instr->sources[1]];
    jit_line line = {0};
    if (!find_step(instr, sources[0], sources[1], second, &line.step))
        return;
    line.zero_bits = count_zero_bits(instr, sources[0], sources[1], second->op == IR_CONSTANT ? second->immediate : 0);
    if (jit_varies(l, at)) {
        jit_reg firsts[3] = {sources[0].first, sources[1].first, sources[2].first};
        line.first = jit_select_scalar_op(l->p, ir_operation_of(l->function, instr), firsts);
    }
    *line_at(l, at, part) = line;
}
