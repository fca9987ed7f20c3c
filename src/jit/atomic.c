/* jit/atomic.c: the meaning of the atomic ops, for the interpreter and for generated code alike. */
#include "jit/code.h"
#include "util/prefetch.h"

#include <math.h>

static uint32_t combine_floats(ir_atomic_op op, float old, float value, float expected) {
    if (op == IR_ATOMIC_FADD)
        return util_float_bits(old + value);
    bool replaces = op == IR_ATOMIC_FMIN   ? value < old || isnan(old)
                    : op == IR_ATOMIC_FMAX ? value > old || isnan(old)
                                           : old == expected;
    return util_float_bits(replaces ? value : old);
}

UTIL_INLINE uint64_t combine(jit_atomic_request r, uint64_t old, uint64_t value, uint64_t expected) {
    bool old_is_less = r.size_bytes == 8 ? (int64_t)old < (int64_t)value : (int32_t)old < (int32_t)value;
    switch ((ir_atomic_op)r.op) {
    case IR_ATOMIC_ADD:
        return r.size_bytes == 8 ? old + value : (uint32_t)(old + value);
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
    default:
        return combine_floats(r.op, util_bits_float(old), util_bits_float(value), util_bits_float(expected));
    }
}

/* What is left in memory once `lanes` have each taken their turn at `stored`. */
UTIL_INLINE uint64_t take_turns(jit_atomic_request r, jit_atomic_rows *rows, uint32_t lanes, uint64_t stored) {
    UTIL_FOR_EACH_BIT(lane, lanes) {
        uint64_t expected = ir_atomic_compares(r.op) ? jit_read_row(&rows->expected, r.size_bytes, lane) : 0;
        uint64_t value = jit_read_row(&rows->values, r.size_bytes, lane);
        jit_write_row(&rows->old, r.size_bytes, lane, stored);
        stored = combine(r, stored, value, expected);
    }
    return stored;
}

/* A sum or an exchange needs no second try, and an op that changes nothing, as most minimums do, leaves the cache line
 * shared. */
#define UPDATE(type) \
    do { \
        type *word = address; \
        if (r.is_exclusive) { \
            *word = (type)take_turns(r, rows, lanes, *word); \
        } else if (r.op == IR_ATOMIC_ADD) { \
            take_turns(r, rows, lanes, __atomic_fetch_add(word, take_turns(r, rows, lanes, 0), __ATOMIC_SEQ_CST)); \
        } else if (r.op == IR_ATOMIC_EXCHANGE) { \
            take_turns(r, rows, lanes, __atomic_exchange_n(word, take_turns(r, rows, lanes, 0), __ATOMIC_SEQ_CST)); \
        } else { \
            type old = __atomic_load_n(word, __ATOMIC_SEQ_CST), updated; \
            do \
                updated = (type)take_turns(r, rows, lanes, old); \
            while (updated != old && \
                   !__atomic_compare_exchange_n(word, &old, updated, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)); \
        } \
    } while (0)

UTIL_INLINE void update(jit_atomic_request r, jit_atomic_rows *rows, uint32_t lanes, void *address) {
    if (r.size_bytes == 8)
        UPDATE(uint64_t);
    else
        UPDATE(uint32_t);
}

/* A locked op waits for its cache line with all else stopped, so the lanes' lines are first asked for together. */
UTIL_INLINE void fetch_lines(jit_atomic_request r, const jit_atomic_rows *rows, const uint8_t *base) {
    UTIL_FOR_EACH_BIT(lane, r.active) {
        util_prefetch_to_write(base + jit_read_row(&rows->offsets, r.offset_bytes, lane));
    }
}

/* Lanes in a row that share an address, such as a counter's, take its cache line once between them. */
UTIL_INLINE void run(jit_atomic_request r, jit_atomic_rows *rows, uint8_t *base) {
    if (!r.is_exclusive && (r.op == IR_ATOMIC_ADD || r.op == IR_ATOMIC_EXCHANGE))
        fetch_lines(r, rows, base);
    for (uint32_t waiting = r.active; waiting;) {
        uint32_t first = __builtin_ctz(waiting), before = waiting;
        uint64_t offset = jit_read_row(&rows->offsets, r.offset_bytes, first);
        do
            waiting &= waiting - 1;
        while (!r.is_exclusive && waiting &&
               jit_read_row(&rows->offsets, r.offset_bytes, __builtin_ctz(waiting)) == offset);
        if (r.is_exclusive || before - waiting == 1u << first)
            update(r, rows, 1u << first, base + offset);
        else
            update(r, rows, before - waiting, base + offset);
    }
}

/* One copy of the loop for each op on dwords, with all else constant. */
#define RUN_DWORDS(name) \
    case IR_ATOMIC_##name: \
        if (r.is_exclusive) \
            run((jit_atomic_request){{r.active, IR_ATOMIC_##name, 4, 4, true}}, rows, base); \
        else \
            run((jit_atomic_request){{r.active, IR_ATOMIC_##name, 4, 4, false}}, rows, base); \
        break

void jit_run_atomics(jit_atomic_rows *rows, uint64_t request_bits, uint8_t *base) {
    jit_atomic_request r = {.bits = request_bits};
    if (r.size_bytes != 4 || r.offset_bytes != 4) {
        run(r, rows, base);
        return;
    }
    switch ((ir_atomic_op)r.op) {
        RUN_DWORDS(ADD);
        RUN_DWORDS(SMIN);
        RUN_DWORDS(SMAX);
        RUN_DWORDS(UMIN);
        RUN_DWORDS(UMAX);
        RUN_DWORDS(AND);
        RUN_DWORDS(OR);
        RUN_DWORDS(XOR);
        RUN_DWORDS(EXCHANGE);
        RUN_DWORDS(COMPARE_EXCHANGE);
        RUN_DWORDS(FADD);
    default:
        run(r, rows, base);
    }
}
