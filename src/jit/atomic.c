/* jit/atomic.c: the meaning of the atomic ops, for the interpreter and for generated code alike. */
#include "jit/code.h"

static uint64_t combine(ir_memory_detail detail, uint64_t old, uint64_t value, uint64_t expected) {
    uint32_t to_sign = 64 - 8 * detail.size_bytes;
    bool old_is_less = (int64_t)(old << to_sign) < (int64_t)(value << to_sign);
    switch ((ir_atomic_op)detail.atomic_op) {
    case IR_ATOMIC_ADD:
        return old + value;
    case IR_ATOMIC_SMIN:
        return old_is_less ? old : value;
    case IR_ATOMIC_SMAX:
        return old_is_less ? value : old;
    case IR_ATOMIC_UMIN:
        return UTIL_MIN(old, value);
    case IR_ATOMIC_UMAX:
        return UTIL_MAX(old, value);
    case IR_ATOMIC_AND:
        return old & value;
    case IR_ATOMIC_OR:
        return old | value;
    case IR_ATOMIC_XOR:
        return old ^ value;
    case IR_ATOMIC_EXCHANGE:
        return value;
    case IR_ATOMIC_COMPARE_EXCHANGE:
        return old == expected ? value : old;
    }
    return old;
}

static uint64_t combine_lanes(ir_memory_detail detail, uint64_t stored, jit_atomic_lane *lanes, uint32_t count) {
    for (jit_atomic_lane *lane = lanes; lane < lanes + count; lane++) {
        lane->old = stored;
        stored = combine(detail, stored, lane->value, lane->expected) & UINT64_MAX >> (64 - 8 * detail.size_bytes);
    }
    return stored;
}

#define UPDATE(type) \
    do { \
        type *address = lanes->address; \
        type old = __atomic_load_n(address, __ATOMIC_RELAXED); \
        if (detail.access & IR_ACCESS_EXCLUSIVE) \
            *address = (type)combine_lanes(detail, old, lanes, count); \
        else \
            while (!__atomic_compare_exchange_n(address, &old, (type)combine_lanes(detail, old, lanes, count), true, \
                                                __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) \
                continue; \
    } while (0)

static void update_one_address(ir_memory_detail detail, jit_atomic_lane *lanes, uint32_t count) {
    if (detail.size_bytes == 8)
        UPDATE(uint64_t);
    else
        UPDATE(uint32_t);
}

/* Neighbours with one address, such as a counter's, take the cache line once between them. */
void jit_run_atomics(ir_memory_detail detail, jit_atomic_lane *lanes, uint32_t count) {
    for (uint32_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && lanes[end].address == lanes[first].address;)
            end++;
        update_one_address(detail, &lanes[first], end - first);
    }
}
