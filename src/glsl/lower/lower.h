/* glsl/lower/lower.h: from checked trees to IR. Every call is inlined, and a value is its scalar components in order:
 * members, then elements, then columns, then rows. Constant expressions take the same path and end as folded values. */
#pragma once

#include "glsl/linker.h"
#include "glsl/lower/place.h"

enum {
    GLSL_MAX_VALUE_COMPONENTS = 1 << 16, /* of a local variable, or of anything used whole */
    GLSL_MAX_ARRAY_COMPONENTS = 1 << 20, /* of all that an invocation keeps in memory, to index it at run time */
    GLSL_MAX_LOWERING_STEPS = 1 << 22,   /* roughly, scalar operations once every call is inlined */
};

/* Where the members of a record lie in one layout. Working out one offset takes as long as working out all. */
typedef struct glsl_member_offsets {
    const struct glsl_member_offsets *next;
    const glsl_type *record;
    uint8_t layout;
    bool row_major;
    uint32_t offsets[];
} glsl_member_offsets;

enum { GLSL_OFFSET_CHAINS = 61 };

/* One inlined call. */
typedef struct {
    const glsl_linked_unit *unit;
    glsl_place *locals;
    bool returns_early;
    ir_label exit;          /* where `return` goes, if it returns early */
    glsl_place result;      /* and what it sets */
    const ir_value *values; /* otherwise, what its last statement returned */
    ir_label break_label, continue_label;
} glsl_frame;

struct glsl_lowering {
    ir_builder *b;
    util_arena *arena;
    jmp_buf on_error;
    const char *problem;
    uint32_t steps, depth;
    bool fuses;
    bool checks; /* IR_DEBUG_CHECK */

    /* A constant expression has none of the rest. */
    glsl_linker *linker;
    glsl_place *globals;
    glsl_frame *frame;
    const glsl_member_offsets *member_offsets[GLSL_OFFSET_CHAINS]; /* by the address of the record */
    uint32_t array_components;
    uint32_t loop_depth;
    ir_label outermost_loop;
    ir_label end_of_main;
    ir_var discarded, demoted;
    bool may_have_discarded;
};

void glsl_lower_stage(glsl_linker *linker);

/* The bits of each component, in `arena`; or NULL, with the reason in `*problem`. A unit's evaluations share `*steps`.
 */
const uint64_t *glsl_evaluate(ir_builder *b, util_arena *arena, const glsl_expression *e, uint32_t *steps,
                              const char **problem);

_Noreturn void glsl_give_up(glsl_lowering *l, const char *format, ...) UTIL_PRINTF(2, 3);
void glsl_charge(glsl_lowering *l, uint32_t steps);
void glsl_descend(glsl_lowering *l); /* the caller lowers `depth` again */
ir_value *glsl_new_values(glsl_lowering *l, uint32_t count);
/* NULL unless every one is a constant. */
const uint64_t *glsl_match_constants(const ir_builder *b, util_arena *arena, const ir_value *values, uint32_t count);

void glsl_store_outputs(glsl_lowering *l);

/* expression.c */
const ir_value *glsl_lower_value(glsl_lowering *l, const glsl_expression *e);
void glsl_lower_place(glsl_lowering *l, const glsl_expression *e, glsl_place *place);
void glsl_store_converted(glsl_lowering *l, const glsl_place *place, const glsl_type *type, const ir_value *values);

/* statement.c and call.c */
const ir_value *glsl_lower_body(glsl_lowering *l, glsl_definition definition, glsl_place *locals);
void glsl_bind_local(glsl_lowering *l, const glsl_variable *variable, const ir_value *values, glsl_place *place);
const ir_value *glsl_lower_call(glsl_lowering *l, const glsl_expression *e);
const ir_value *glsl_lower_subroutine_call(glsl_lowering *l, const glsl_expression *e);
const ir_value *glsl_lower_builtin(glsl_lowering *l, const glsl_expression *e);

/* report.c. All but the first do nothing unless the lowering checks. */
const ir_value *glsl_lower_print(glsl_lowering *l, const glsl_expression *e);
void glsl_check_index(glsl_lowering *l, const glsl_expression *array, const glsl_place *place, ir_value index);
void glsl_mark_unset(glsl_lowering *l, const glsl_place *place, const char *name);
/* For an access that has just been emitted. The second makes unset each of its results that nothing has written. */
void glsl_note_shared_write(glsl_lowering *l, const ir_intrinsic *access, uint32_t dwords);
void glsl_check_shared_read(glsl_lowering *l, const glsl_place *place, const ir_intrinsic *access, ir_value *results);

/* system.c */
void glsl_emit_lane_mask(ir_builder *b, const glsl_type *type, ir_value bits, ir_value *result);
const ir_value *glsl_lower_system_value(glsl_lowering *l, uint32_t value, const glsl_type *type);

/* arithmetic.c */
ir_type glsl_ir_type(ir_kind kind);
ir_value glsl_emit_number(ir_builder *b, ir_kind kind, double value);
ir_value glsl_emit_convert(ir_builder *b, ir_kind to, ir_kind from, ir_value x);
ir_value glsl_emit_operator(ir_builder *b, glsl_token_kind op, ir_kind kind, ir_value x, ir_value y);
ir_value glsl_emit_divide(const glsl_lowering *l, ir_value x, ir_value y); /* of floats or doubles */
ir_value glsl_emit_multiply_add(const glsl_lowering *l, ir_value x, ir_value y, ir_value addend);
ir_value glsl_emit_dot(const glsl_lowering *l, const ir_value *x, uint32_t x_stride, const ir_value *y, uint32_t count);
ir_value glsl_emit_join(ir_builder *b, ir_type type, ir_value low, ir_value high);
void glsl_emit_split(ir_builder *b, ir_value x, ir_value *halves);
