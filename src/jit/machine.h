/* jit/machine.h: a function as the target's instructions on any number of virtual registers, each of a native width.
 * jit/lower.h writes it and jit/allocate.c turns it into bytes. A register is written once, unless it is a variable. */
#pragma once

#include "ir/function.h"
#include "jit/registers.h"

typedef uint32_t jit_reg; /* zero for none */
typedef uint32_t jit_label;

typedef enum { JIT_SCALAR, JIT_VECTOR } jit_file;

typedef enum {
    JIT_NOTHING,
    JIT_MOVE,
    JIT_CARRY, /* a move at the end of a loop's body, to a variable that is read only within that body */
    JIT_LABEL, /* `immediate` is set if what falls through to it is rare */
    JIT_JUMP,  /* forward, like every branch but the next */
    JIT_LOOP,
    JIT_REPEAT, /* back to the innermost JIT_LOOP, which it ends */
    JIT_FIRST_TARGET_OP,
} jit_op;

/* Unrolled, since which sources are present is hard to predict from within one loop. */
#define JIT_FOR_EACH_SOURCE(index, instr) \
    _Pragma("GCC unroll 5") for (uint32_t index = 0; index < JIT_SOURCE_COUNT; index++) if ((instr)->sources[index])

/* An address is base + index + displacement. No base means the frame. */
enum { JIT_BASE = 3, JIT_INDEX = 4, JIT_SOURCE_COUNT = 5 };

typedef struct {
    uint8_t op;
    uint8_t immediate;
    bool is_wide;  /* a scalar op on 64 bits */
    uint8_t guard; /* unless one of these bits is set in source 2, an access reads zero and writes nothing */
    union {
        int32_t displacement;
        jit_label label;
    };
    jit_reg result;
    jit_reg sources[JIT_SOURCE_COUNT];
} jit_instr;

typedef struct {
    uint8_t file; /* jit_file */
    bool is_variable;
    bool is_rounded;          /* floats that came out of arithmetic, so none is denormal or a signalling NaN */
    uint32_t constant;        /* one more than its index, if it is one */
    jit_reg inverts, negates; /* its source, if it is that with all bits or the sign bits flipped */
    /* Filled in by jit_find_next_uses: the places of its first write, and of a JIT_CARRY of it by its own loop. */
    uint32_t first_write, carried_at;
} jit_reg_info;

typedef struct {
    const uint8_t *bytes;
    uint32_t size;
    jit_reg reg;
} jit_constant;

/* Offsets from the frame register. Spill slots lie below it, and what lowering asks for above these. */
enum {
    JIT_FRAME_ZEROS = 0,
    JIT_FRAME_PARAMETERS = 32,
    JIT_FRAME_FOR_TARGET = 48,
    JIT_FRAME_SWAP = 64,
    JIT_FRAME_FIXED_BYTES = 96,
    JIT_FRAME_REGISTER_ALIGNMENT = 32,
};

/* The lanes of a vector as scalars, for as long as it is worth holding on to them. */
typedef struct {
    jit_reg vector;
    uint32_t last_used; /* a place in the program */
    jit_reg lanes[JIT_VECTOR_LANES];
} jit_split_vector;

typedef struct {
    util_arena *arena;
    UTIL_VECTOR(jit_instr) instrs;
    UTIL_VECTOR(jit_reg_info) regs;
    UTIL_VECTOR(jit_constant) constants;
    uint32_t *constant_table; /* open-addressed; one more than an index */
    uint32_t constant_table_mask;
    jit_split_vector splits[64 / JIT_VECTOR_LANES]; /* those made since the last label */
    void *reg_table;                                /* see jit_new_reg_table */
    jit_instr *old_instrs; /* memory that jit_reorder has done with, for at least as many as there are now */
    uint32_t label_count;
    uint32_t frame_bytes; /* above the frame register */
} jit_program;

void jit_program_init(jit_program *p, util_arena *arena, uint32_t expected_instrs);

/* These are inlined so that the fields go straight to their place; a copy would wait for each to be stored first. */
UTIL_INLINE jit_reg jit_new_reg(jit_program *p, jit_file file) {
    *UTIL_PUSH(p->arena, &p->regs) = (jit_reg_info){.file = file};
    return p->regs.count - 1;
}

UTIL_INLINE jit_instr *jit_emit(jit_program *p, uint32_t op, jit_reg a, jit_reg b) {
    jit_instr *instr = UTIL_PUSH(p->arena, &p->instrs);
    memset(instr, 0, sizeof *instr);
    instr->op = op;
    instr->sources[0] = a;
    instr->sources[1] = b;
    return instr;
}

/* Gives the instruction a new register as its result. */
UTIL_INLINE jit_reg jit_add_result(jit_program *p, jit_instr *instr, jit_file file) {
    return instr->result = jit_new_reg(p, file);
}

static inline jit_label jit_new_label(jit_program *p) {
    return p->label_count++;
}

void jit_emit_label(jit_program *p, jit_label label, bool ends_rare_code);
void jit_emit_loop(jit_program *p);
/* Zeros, `item_bytes` for each register. Touching fresh pages is much of the time that compiling takes, so every pass
 * after lowering gets the same memory. */
enum { JIT_MAX_REG_TABLE_ITEM_BYTES = 24 };
void *jit_new_reg_table(jit_program *p, size_t item_bytes);

/* Gives each JIT_LOOP the place of its JIT_REPEAT as its label, and the other way round. */
void jit_pair_loops(jit_program *p);
/* The entry for `vector`, with no lanes yet if it is new. */
jit_split_vector *jit_find_split(jit_program *p, jit_reg vector);

jit_reg jit_new_variable(jit_program *p, jit_file file);
void jit_emit_move(jit_program *p, jit_reg variable, jit_reg value);
/* The same for a value that has just been computed from the variable, and has no other use. */
void jit_emit_update(jit_program *p, jit_reg variable, jit_reg value);

/* For an op that makes a pointer from its displacement alone. */
jit_reg jit_emit_address(jit_program *p, uint32_t op, int32_t displacement);

/* Gives an offset from the frame register, aligned for vectors. */
int32_t jit_reserve_frame(jit_program *p, uint64_t size_bytes);

/* Constants are shared, and cost nothing until they are used. */
jit_reg jit_scalar_constant(jit_program *p, uint64_t bits);
jit_reg jit_vector_constant(jit_program *p, const void *bytes);
jit_reg jit_splat32(jit_program *p, uint32_t bits);
jit_reg jit_splat64(jit_program *p, uint64_t bits);
/* Only its address may be taken. */
jit_reg jit_data_constant(jit_program *p, const void *bytes, size_t size);

/* Whether `reg` is a scalar constant, or a vector that repeats one of 64 bits. */
bool jit_match_constant(const jit_program *p, jit_reg reg, uint64_t *bits);
