/* ir/routine.h: calls from one compiled function to another that is only known at run time.
 *
 * A routine is a function that does not suspend, compiled by itself for enough lanes to hold the active ones. It gets
 * one pointer and some values for each lane, and gives values back. The caller's active lanes are its own, and the
 * others bring their arguments too, for derivatives. Values travel through memory, and the caller saves its registers.
 */
#pragma once

#include "ir/builder.h"

enum { IR_MAX_ROUTINE_ARGUMENTS = 20, IR_MAX_ROUTINE_RESULTS = 8 };

typedef struct {
    ir_value routine;                             /* points to a jit_code; the same across lanes */
    ir_value data;                                /* likewise uniform, or IR_NONE: the routine's ir_parameter(b, 0) */
    ir_value arguments[IR_MAX_ROUTINE_ARGUMENTS]; /* IR_NONE for those that the routine does not read */
    ir_type result_types[IR_MAX_ROUTINE_RESULTS]; /* IR_VOID for those that are not wanted */
} ir_routine_call;

/* Fills in `results` where a type is given. */
void ir_call_routine(ir_builder *b, const ir_routine_call *call, ir_value *results);

/* For C that stands in for a routine, and chooses the one to hand its `second` pointer to. A bit for each lane. */
uint32_t ir_routine_active_lanes(const void *second);

/* A routine's whole body goes between these. */
void ir_begin_routine(ir_builder *b);
void ir_end_routine(ir_builder *b);
ir_value ir_routine_argument(ir_builder *b, ir_type type, uint32_t index);
/* Once for each result, outside any control flow of the body's own. */
void ir_set_routine_result(ir_builder *b, uint32_t index, ir_value value);

/* What lies between these runs once for each different value that the active lanes have in the integer `x`, with just
 * those lanes active. `*shared` is that value, the same across lanes. Results get out in variables. */
ir_label ir_begin_each_value(ir_builder *b, ir_value x, ir_value *shared);
void ir_end_each_value(ir_builder *b, ir_label each);
