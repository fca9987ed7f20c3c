/* ir/passes.h: the steps of ir_optimize, and the analyses that the back ends share. */
#pragma once

#include "ir/function.h"

/* Which variables each construct changes for the code around it. Each element of an array that is only indexed by
 * constants counts as a variable; both are called cells. */
typedef struct {
    uint32_t *cells;
    uint32_t count;
    uint32_t read_later_count; /* the first so many may be read after the construct */
    uint32_t cost;
    uint32_t leave_count;
    bool is_harmless; /* may run for lanes that do not enter it: it has no effects, loops or LEAVEs */
} ir_construct_summary;

#define IR_IN_MEMORY UINT32_MAX

typedef struct {
    uint32_t *first_cell; /* by variable; IR_IN_MEMORY for what stays or becomes an array */
    bool *is_demoted;     /* by variable: promoting it would take too many SETs */
    bool demotes;         /* any, so that a counter that was known may no longer be */
    uint8_t *cell_types;
    uint32_t *steps; /* by cell: the constant that each trip adds to a carried i32, or zero */
    uint32_t cell_count;
    ir_construct_summary **constructs; /* by label */
} ir_summary;

ir_summary ir_summarize(util_arena *arena, const ir_function *function);
bool ir_has_promotable_array(util_arena *arena, const ir_function *function);

/* Whether the loop surely ends soon enough, and is small enough, to be written out. */
bool ir_is_worth_unrolling(const ir_function *function, ir_label loop);

/* For a loop of a promoted function: a bound on the trips that it begins, or one of these. */
#define IR_COUNTED_TRIPS (UINT64_C(1) << 32) /* it steps towards a bound that is not known */
#define IR_UNKNOWN_TRIPS UINT64_MAX
uint64_t ir_count_trips(const ir_function *function, ir_label loop);

/* Whether the loops of an optimised function may cost more than `limit` in all. */
bool ir_may_cost_more_than(const ir_function *function, uint32_t limit);
enum { IR_SHORT_RUN_COST = 1 << 20 }; /* about half a millisecond */

/* Like ir_inline, but lets `observer` emit code just before and after each instruction that is IR_CONTROL. */
typedef struct {
    void (*before)(ir_value at, void *data), (*after)(ir_value at, void *data);
    void *data;
} ir_observer;

void ir_inline_observed(ir_builder *b, const ir_function *function, ir_intrinsic_handler *handler, void *data,
                        const ir_observer *observer);

/* `condition` is uniform. If it holds and any lane is active, the function returns at once, for all lanes. */
void ir_abandon_if(ir_builder *b, ir_value condition);

/* Rebuilds the function with variables turned into values, folding what that uncovers. On the way it unrolls loops,
 * and turns small IFs into selects. */
ir_function *ir_promote(util_arena *arena, const ir_function *function);

/* In place. */
void ir_remove_dead_code(util_arena *arena, ir_function *function);

typedef enum {
    IR_VARIES = 1 << 0,      /* a value: may differ between active lanes. A LEAVE: lanes may be left behind */
    IR_DIVERGES = 1 << 1,    /* a construct: lanes may reach its end at different times */
    IR_LOSES_LANES = 1 << 2, /* a construct: a LEAVE that varies goes from inside it to a construct around it */
} ir_uniformity_flag;

typedef struct {
    uint8_t *flags; /* by instruction */
    bool *var_varies;
} ir_uniformity;

/* For an optimised function with no intrinsics. */
ir_uniformity ir_find_uniformity(util_arena *arena, const ir_function *function, const ir_label *parents);
