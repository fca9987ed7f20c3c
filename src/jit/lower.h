/* jit/lower.h: from optimised IR to a jit_program, for any target.
 *
 * A value that varies is split into parts of one native register each. A uniform one is held once: as a scalar, as a
 * vector with the value in every lane, or as both, and whichever form goes unused is dropped before allocation.
 * Lanes that take different ways are masked. Code runs with no lane active only where that can do no harm. */
#pragma once

#include "jit/code.h"
#include "jit/schedule.h"
#include "jit/target.h"

enum { JIT_MAX_PARTS = JIT_MAX_LANES / JIT_VECTOR_LANES };

/* The active lanes. With no registers, all of them. */
typedef struct {
    jit_reg parts[JIT_MAX_PARTS];
} jit_mask;

typedef struct {
    ir_label label;
    jit_mask on_entry;
    jit_mask remaining;   /* variables, in a block or loop that lanes leave one by one */
    uint32_t breakable;   /* the innermost block or loop among the open constructs, this one included */
    jit_label region_end; /* where to go once no lane is left in the present region */
    jit_label otherwise;  /* of an IF that is a branch */
    jit_label end;
} jit_construct;

typedef struct {
    jit_reg scalar;
    jit_vector parts[JIT_MAX_PARTS];
    int32_t frame_offset;   /* of an array */
    ir_value end_of_region; /* in which an array is made */
    bool outlives_its_region;
    ir_label merges;  /* the construct after which it is read */
    bool holds_lanes; /* some lanes may have their final value in it already */
} jit_var;

/* Lane n of a part holds first + n * step. */
typedef struct {
    jit_reg first; /* a scalar; none if the value is not known to be of this kind */
    uint32_t step;
    uint32_t zero_bits; /* at the low end of `first` */
} jit_line;

typedef struct {
    jit_program *p;
    const ir_function *function;
    const ir_instr *instrs;
    ir_uniformity uniformity;
    jit_schedule schedule;
    uint32_t lanes, parts;

    jit_reg *scalars;    /* by value */
    jit_vector *vectors; /* by value, then part */
    jit_line *lines;     /* likewise; NULL if nothing uses the lane's index */
    jit_var *vars;

    jit_mask mask;
    jit_label exit;
    UTIL_VECTOR(jit_construct) constructs;
    uint32_t *depth_of;    /* by label */
    uint32_t *cost_before; /* by position in the schedule: the sum of what it costs to run with no lane active */
    int32_t lane_buffer;   /* its offset in the frame, once needed */
} jit_lowering;

void jit_lower(jit_program *p, const ir_function *function, uint32_t lanes);

static inline bool jit_varies(const jit_lowering *l, ir_value value) {
    return l->uniformity.flags[value] & IR_VARIES;
}

/* jit/lower.c: values. A scalar is taken from the first active lane if need be. */
jit_vector jit_vector_of(jit_lowering *l, ir_value value, uint32_t part);
jit_reg jit_scalar_of(jit_lowering *l, ir_value value);
void jit_define_part(jit_lowering *l, ir_value value, uint32_t part, jit_vector vector);
void jit_define_uniform(jit_lowering *l, ir_value value, jit_reg scalar, jit_vector vector); /* given either or both */
jit_vector jit_vector_op(jit_lowering *l, ir_op op, ir_type type, jit_vector x, jit_vector y);
jit_reg jit_scalar_op(jit_lowering *l, ir_op op, ir_type type, jit_reg x, uint64_t y);
jit_vector jit_splat(jit_lowering *l, uint32_t bits);
jit_vector jit_scale(jit_lowering *l, jit_vector x, uint32_t power_of_two);
jit_vector jit_lane_indices(jit_lowering *l, uint32_t part);

/* jit/lower_control.c. jit_lower_control returns how many instructions of the schedule it has dealt with. */
void jit_prepare_control(jit_lowering *l);
uint32_t jit_lower_control(jit_lowering *l, ir_value at);
void jit_jump_on_uniform(jit_lowering *l, ir_value branch, bool outcome, jit_label to); /* on its first source */
/* Of the active lanes, those where `condition` holds; IR_NONE holds everywhere. */
jit_reg jit_active_bits(jit_lowering *l, ir_value condition);
jit_reg jit_active_union(jit_lowering *l, ir_value condition);

/* jit/lower_variables.c. jit_lower_set returns how many instructions of the schedule it has dealt with. */
void jit_prepare_variables(jit_lowering *l, const ir_label *parents);
void jit_prepare_merges(jit_lowering *l, ir_label construct);
void jit_lower_get(jit_lowering *l, ir_value at);
uint32_t jit_lower_set(jit_lowering *l, ir_value at);

/* jit/lower_lines.c. */
jit_line jit_line_of(jit_lowering *l, ir_value value, uint32_t part);
void jit_follow_line(jit_lowering *l, ir_value at, uint32_t part);

/* jit/lower_chains.c: fills in the split of a load's or a store's offsets, where there is a better way than splitting.
 */
void jit_follow_chain(jit_lowering *l, const ir_instr *access, uint32_t part);

/* jit/lower_memory.c. */
jit_access jit_frame_row(int32_t offset, ir_type type); /* a value for each lane */
jit_access jit_step_to_part(jit_access access, uint32_t part);
void jit_define_by_load(jit_lowering *l, ir_value value, const jit_access *access);
void jit_lower_uniform_load(jit_lowering *l, ir_value at);
void jit_lower_load(jit_lowering *l, ir_value at, uint32_t part);
uint32_t jit_wanted_values(const jit_lowering *l, ir_value load); /* a bit for each that is used */
void jit_load_part(jit_lowering *l, ir_value at, uint32_t part, jit_vector values[4]);
void jit_define_loaded(jit_lowering *l, ir_value load, uint32_t part, const jit_vector values[4]);
void jit_lower_store(jit_lowering *l, ir_value at);

/* jit/lower_rows.c. jit_lower_row_loads returns how many instructions of the schedule it has dealt with. */
bool jit_may_load_row(const jit_lowering *l, ir_value at);
uint32_t jit_lower_row_loads(jit_lowering *l, uint32_t position);

/* jit/lower_arrays.c. */
void jit_lower_array_access(jit_lowering *l, ir_value at);

/* jit/lower_buffer.c. */
void jit_lower_read_lane(jit_lowering *l, ir_value at);
jit_reg jit_read_first_lane(jit_lowering *l, ir_value value);
void jit_lower_atomic(jit_lowering *l, ir_value at);
void jit_lower_call(jit_lowering *l, ir_value at);
/* Has ir_evaluate do what the target cannot. */
jit_vector jit_lower_by_call(jit_lowering *l, const ir_instr *instr, const jit_vector sources[3]);
