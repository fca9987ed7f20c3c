/* ir/emit.h: the inside of the builder, for the files of ir/ that make up its API or copy code through it. */
#pragma once

#include "ir/function.h"

typedef struct {
    ir_label begin;
    uint32_t visible_count; /* when it began */
} ir_open_construct;

typedef struct {
    uint32_t hash;
    ir_value value;
} ir_numbered_value;

typedef struct {
    ir_value first; /* of the listed instructions whose newest source this value is */
    ir_value next;  /* in the list that this value is in */
} ir_users;

struct ir_builder {
    util_arena *arena;
    ir_function function;
    uint32_t capacity, var_capacity;
    uint32_t line;
    uint64_t *highest; /* by value: a bound on it as an unsigned number */

    ir_value *free_sources, *sources_end;

    /* For ir/numbering.c. A value is found only while the region that made it is open. */
    ir_users *users;             /* by value */
    ir_numbered_value *numbered; /* open-addressed */
    uint32_t numbered_count, numbered_size;
    bool *hidden;
    ir_value *visible;
    uint32_t visible_count;

    UTIL_VECTOR(ir_open_construct) open;
};

/* With room for about `count` instructions. */
ir_builder *ir_builder_create_sized(util_arena *arena, uint32_t count);

/* Makes room for about `count` more, which saves growing by steps. */
void ir_expect_instrs(ir_builder *b, uint32_t count);

/* The address is good until something is emitted. */
static inline const ir_instr *ir_instr_of(const ir_builder *b, ir_value value) {
    return &b->function.instrs[value];
}

static inline bool ir_is_visible(const ir_builder *b, ir_value value) {
    return !b->hidden[value];
}

/* Both copy the sources. ir_intern gives an equal instruction's value if there is one. */
ir_value ir_append(ir_builder *b, const ir_instr *instr);
ir_value ir_intern(ir_builder *b, const ir_instr *instr);

/* Unlike ir_new_var, leaves the variable without a value. */
ir_var ir_declare_var(ir_builder *b, ir_var_info info);

/* Folds, simplifies and interns. Sources that the op lacks are IR_NONE. */
ir_value ir_emit_arithmetic(ir_builder *b, ir_op op, ir_type type, const ir_value sources[3], uint64_t immediate);
ir_value ir_emit_unary(ir_builder *b, ir_op op, ir_value x);
ir_value ir_emit_binary(ir_builder *b, ir_op op, ir_value x, ir_value y);

/* A simpler value with the same bits as `instr`, or IR_NONE. */
ir_value ir_simplify(ir_builder *b, const ir_instr *instr);
/* The same for an op that no back end has, spelled with those that they do; IR_NONE for any other. */
ir_value ir_expand_wide(ir_builder *b, ir_op op, ir_value x, ir_value y);
enum { IR_INFINITY_BITS = 0x7f800000 };
uint64_t ir_find_highest(const ir_builder *b, const ir_instr *instr);

/* Copying one function into another. */
typedef struct {
    ir_builder *builder;
    const ir_function *from;
    ir_value *values;              /* what each value of `from` has become */
    ir_intrinsic_handler *handler; /* NULL to keep intrinsics as they are */
    void *handler_data;
    ir_var first_var; /* for ir_copy_any_instr: added to the numbers of variables */
} ir_copier;

/* For a pass that copies a whole function, and adds to it on the way. */
ir_copier ir_begin_copy(ir_builder *b, const ir_function *from, ir_intrinsic_handler *handler, void *data);
void ir_copy_any_instr(ir_copier *copier, ir_value at);

/* Emits the instruction at `at`, which has nothing to do with variables or control flow. */
void ir_copy_instr(ir_copier *copier, ir_value at);
void ir_copy_everywhere_instrs(ir_copier *copier);
/* Emits the access at `at` to a variable, made to `var` instead. */
void ir_copy_var_access(ir_copier *copier, ir_value at, ir_var var);
