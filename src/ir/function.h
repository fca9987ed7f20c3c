/* ir/function.h: how a function is stored, for the passes and the back ends. Everyone else uses ir/builder.h.
 *
 * A function is one array of instructions in program order, and a value or label is the index of its instruction.
 * There are no phis: a value gets out of a construct, or round a loop, in a variable. After ir_optimize every variable
 * is an array, or is set only on the ways into one point of the program and read only at that point. */
#pragma once

#include "ir/intrinsic.h"
#include "ir/ops.h"

#include <stdio.h>

typedef struct {
    uint32_t displacement;
    uint8_t access;     /* ir_access bits */
    uint8_t size_bytes; /* of one value */
    uint8_t count;      /* of values */
    union {
        uint8_t atomic_op;
        uint8_t usual_step_bytes; /* of a load */
    };
} ir_memory_detail;

typedef struct {
    uint8_t op;   /* ir_op */
    uint8_t type; /* ir_type; of each result, where there are several */
    uint8_t source_count;
    uint8_t bits_used; /* the value is below 2 to this power, in every lane */
    uint32_t line;
    const ir_value *sources; /* some may be IR_NONE */
    union {
        uint64_t details[2];
        uint64_t immediate; /* a constant's bits, a pattern, a size, or which parameter or result */
        ir_var var;
        ir_memory_detail memory;
        struct {
            ir_label begin;     /* of the construct that an ELSE, END or LEAVE speaks of */
            uint32_t otherwise; /* where an IF's first branch ends: its ELSE, or failing that its END */
            uint32_t end;
            bool is_rare; /* an IF's first branch */
        };
        struct {
            const uint8_t *bytes;
            size_t size;
        } data;
        struct {
            uint64_t size;
            uint64_t is_shared; /* by all who ask for this size, since none of them keeps anything there */
        } scratch;
        struct {
            uint8_t op, result_count, mode, target, component;
            uint16_t extent;
            uint32_t variable, index;
        } intrinsic;
    };
} ir_instr;

typedef enum {
    IR_VAR_PLAIN,
    IR_VAR_ARRAY,
    IR_VAR_CARRIED, /* set just before a loop and at the very end of its body; read at the start of the body */
    IR_VAR_MERGED,  /* set just before a construct or on the ways out of it; read just after it */
} ir_var_kind;

typedef struct {
    uint8_t kind; /* ir_var_kind */
    uint8_t type;
    bool stays_in_memory; /* an array that is not to be promoted, whatever its indices */
    uint32_t length;      /* 1 unless an array */
} ir_var_info;

struct ir_function {
    ir_instr *instrs; /* the first is IR_NONE's, and does nothing */
    uint32_t count;
    ir_var_info *vars; /* the first is unused */
    uint32_t var_count;
    bool lanes_form_rows;
};

static inline bool ir_op_begins_construct(ir_op op) {
    return op == IR_IF || op == IR_BLOCK || op == IR_LOOP;
}

static inline bool ir_op_uses_var(ir_op op) {
    return op == IR_GET || op == IR_SET || op == IR_GET_ELEMENT || op == IR_SET_ELEMENT || op == IR_CLEAR;
}

static inline bool ir_op_writes_var(ir_op op) {
    return op == IR_SET || op == IR_SET_ELEMENT || op == IR_CLEAR;
}

static inline bool ir_op_is_load(ir_op op) {
    return op == IR_LOAD || op == IR_LOAD_VECTOR;
}

bool ir_intrinsic_is_pure(ir_intrinsic_op op);

static inline bool ir_instr_has_side_effect(const ir_instr *instr) {
    if (instr->op == IR_INTRINSIC)
        return !ir_intrinsic_is_pure(instr->intrinsic.op);
    return ir_ops[instr->op].flags & IR_SIDE_EFFECT;
}

/* Whether it gives the same value wherever its sources are at hand, and does no harm there. */
static inline bool ir_instr_is_movable(const ir_instr *instr) {
    if (ir_op_is_load(instr->op))
        return (instr->memory.access & IR_ACCESS_TABLE) == IR_ACCESS_TABLE;
    return ir_ops[instr->op].flags & IR_PURE;
}

static inline ir_operation ir_operation_of(const ir_function *function, const ir_instr *arithmetic) {
    return (ir_operation){arithmetic->op, function->instrs[arithmetic->sources[0]].type, arithmetic->immediate};
}

uint32_t ir_instr_cost(const ir_instr *instr);
ir_intrinsic ir_instr_as_intrinsic(const ir_instr *instr);

/* For each instruction, the IF, BLOCK or LOOP that it lies in, or IR_NONE. An ELSE or END lies in its own. */
ir_label *ir_find_parents(util_arena *arena, const ir_function *function);

void ir_print(FILE *file, const ir_function *function);

/* NULL, or what is wrong. */
const char *ir_validate(util_arena *arena, const ir_function *function);
