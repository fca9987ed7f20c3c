/* ir/optimize.c: the passes, in order. Folding and sharing need none: the builder does them whenever code is copied. */
#include "ir/passes.h"

/* A round unrolls one level of a nest of loops; the arrays that they indexed become values in the next. */
enum { MAX_ROUNDS = 5 };

static bool needs_another_round(util_arena *arena, const ir_function *function) {
    for (ir_value at = 1; at < function->count; at++) {
        if (function->instrs[at].op == IR_LOOP && ir_is_worth_unrolling(function, at))
            return true;
    }
    return ir_has_promotable_array(arena, function);
}

ir_function *ir_optimize(util_arena *arena, const ir_function *function) {
    for (uint32_t round = 1;; round++) {
        ir_function *optimized = ir_promote(arena, function);
        ir_remove_dead_code(arena, optimized);
        if (round == MAX_ROUNDS || !needs_another_round(arena, optimized))
            return optimized;
        function = optimized;
    }
}
