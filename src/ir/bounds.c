/* ir/bounds.c: the highest that a value's bits can be as an unsigned number, in any lane. It removes checks and clamps
 * that cannot bite, and picks cheaper signed ops. */
#include "ir/emit.h"
#include "ir/math.h"

static uint64_t all_bits_up_to(uint64_t value) {
    return value ? UINT64_MAX >> __builtin_clzll(value) : 0;
}

static uint64_t saturate(unsigned __int128 value, uint64_t limit) {
    return value > limit ? limit : (uint64_t)value;
}

static uint64_t highest_of_arithmetic(const ir_builder *b, const ir_instr *instr, uint64_t limit) {
    uint64_t x = b->highest[instr->sources[0]];
    uint64_t y = b->highest[instr->sources[instr->source_count > 1]];
    uint32_t width = 8 * ir_type_bytes(instr->type);
    bool y_is_constant = ir_instr_of(b, instr->sources[instr->source_count > 1])->op == IR_CONSTANT;
    bool both_positive = UTIL_MAX(x, y) <= limit / 2;
    switch (instr->op) {
    case IR_IAND:
    case IR_UMIN:
        return UTIL_MIN(x, y);
    case IR_SMIN:
        return both_positive ? UTIL_MIN(x, y) : UTIL_MAX(x, y);
    case IR_IOR:
    case IR_IXOR:
        return all_bits_up_to(x | y);
    case IR_UMAX:
    case IR_SELECT:
        return UTIL_MAX(x, y);
    case IR_SMAX:
        return both_positive ? UTIL_MAX(x, y) : UTIL_MIN(x, y) <= limit / 2 ? limit / 2 : limit;
    case IR_IADD:
        return saturate((unsigned __int128)x + y, limit);
    case IR_IMUL:
        return saturate((unsigned __int128)x * y, limit);
    case IR_UMUL_HIGH:
        return (uint64_t)((unsigned __int128)x * y >> width);
    case IR_SHL:
        return y < width ? saturate((unsigned __int128)x << y, limit) : limit;
    case IR_USHR:
        return y_is_constant ? x >> y % width : x;
    case IR_SHUFFLE_BYTES:
        return all_bits_up_to(~instr->immediate & 0x80808080);
    case IR_BIT_COUNT:
        return width;
    case IR_ZERO_EXTEND:
    case IR_TRUNCATE:
        return UTIL_MIN(x, limit);
    case IR_F32_TO_HALF:
        return UINT16_MAX;
    default:
        return limit;
    }
}

/* Floats that are neither negative nor NaN are in the order of their bits, and these ops never reverse that order. */
static uint64_t highest_of_float(const ir_builder *b, const ir_instr *instr) {
    uint64_t bounds[3] = {b->highest[instr->sources[0]], b->highest[instr->sources[instr->source_count > 1]]};
    uint64_t larger = UTIL_MAX(bounds[0], bounds[1]);
    switch (instr->op) {
    case IR_SIGNED_TO_F32:
        if (ir_type_of(b, instr->sources[0]) != IR_I32 || larger > INT32_MAX)
            return UINT32_MAX;
        return ir_evaluate_constant((ir_operation){instr->op, IR_I32}, bounds);
    case IR_FADD:
    case IR_FMUL:
        return larger < IR_INFINITY_BITS ? ir_evaluate_constant((ir_operation){instr->op, IR_F32}, bounds) : UINT32_MAX;
    case IR_FMIN:
        return larger <= IR_INFINITY_BITS ? UTIL_MIN(bounds[0], bounds[1]) : UINT32_MAX;
    case IR_FMAX:
        return bounds[1] <= IR_INFINITY_BITS ? UTIL_MIN(larger, IR_INFINITY_BITS) : UINT32_MAX;
    case IR_SELECT:
        return larger;
    default:
        return UINT32_MAX;
    }
}

uint64_t ir_find_highest(const ir_builder *b, const ir_instr *instr) {
    uint64_t limit = ir_type_mask(instr->type);
    if (instr->op == IR_CONSTANT)
        return instr->immediate;
    if (instr->type == IR_F32 && ir_op_is_arithmetic(instr->op))
        return highest_of_float(b, instr);
    if (instr->type != IR_I32 && instr->type != IR_I64)
        return limit;
    if (instr->op == IR_LANE_INDEX)
        return 31;
    if (instr->op == IR_LOAD)
        return UINT64_MAX >> (64 - 8 * instr->memory.size_bytes);
    return ir_op_is_arithmetic(instr->op) ? highest_of_arithmetic(b, instr, limit) : limit;
}

bool ir_is_never_nan(const ir_builder *b, ir_value x) {
    enum { MAX_STEPS = 8 };
    for (uint32_t step = 0; step < MAX_STEPS; step++) {
        const ir_instr *instr = ir_instr_of(b, x);
        switch (instr->op) {
        case IR_CONSTANT:
            return ir_evaluate_constant((ir_operation){IR_FEQ, instr->type},
                                        (uint64_t[3]){instr->immediate, instr->immediate});
        case IR_SIGNED_TO_F32:
        case IR_UNSIGNED_TO_F32:
            return true;
        case IR_FMIN:
        case IR_FMAX:
        case IR_FNEG:
        case IR_FABS:
            x = instr->sources[instr->source_count - 1];
            break;
        default:
            return instr->type == IR_F32 && b->highest[x] <= IR_INFINITY_BITS;
        }
    }
    return false;
}
