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

#define UPDATE(type) \
    __extension__({ \
        type old = __atomic_load_n((type *)address, __ATOMIC_RELAXED); \
        while (!__atomic_compare_exchange_n((type *)address, &old, (type)combine(detail, old, value, expected), true, \
                                            __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) \
            continue; \
        old; \
    })

uint64_t jit_run_atomic(ir_memory_detail detail, void *address, uint64_t value, uint64_t expected) {
    return detail.size_bytes == 8 ? UPDATE(uint64_t) : UPDATE(uint32_t);
}
