/* jit/target.h: what a back end provides. It selects instructions for one native register's worth of lanes at a time,
 * and encodes them once they have registers. Control flow, masks, order and allocation are not its business. */
#pragma once

#include "jit/machine.h"

bool jit_target_is_supported(void);

/* JIT_VECTOR_LANES lanes of a value. A true boolean is all ones, here and in the low half of a scalar register; an i32
 * in a scalar register is zero-extended. */
typedef struct {
    jit_reg low;
    jit_reg high; /* the rest of a 64-bit type. Which lanes go where is up to the target */
} jit_vector;

/* These two give no register where the target has no good way. A uniform op is then done in vectors, and a vector op by
 * a slow call to C. What ir/wide.c spells out never gets here. */
jit_vector jit_select_vector_op(jit_program *p, ir_operation operation, const jit_vector sources[3]);
jit_reg jit_select_scalar_op(jit_program *p, ir_operation operation, const jit_reg sources[3]);

jit_vector jit_select_broadcast(jit_program *p, ir_type type, jit_reg scalar);
jit_reg jit_select_first_lane(jit_program *p, ir_type type, jit_vector vector);
jit_vector jit_select_repeat_first_quad(jit_program *p, jit_vector vector); /* of 32-bit lanes */
jit_vector jit_select_quad_swizzle(jit_program *p, ir_type type, jit_vector vector, uint8_t pattern);
jit_reg jit_select_mask_bits(jit_program *p, jit_reg mask);

/* `comparison` is of integers. */
void jit_select_jump_if(jit_program *p, ir_operation comparison, const jit_reg sources[2], bool outcome, jit_label to);
void jit_select_jump_if_any(jit_program *p, jit_reg mask, bool outcome, jit_label to);

typedef struct {
    jit_reg base;       /* none for the frame */
    jit_reg offset;     /* a scalar, or none */
    jit_vector offsets; /* or none */
    jit_reg mask;       /* none if every lane takes part */
    jit_reg second_row; /* if the quads lie side by side: `offset` for their lanes 2 and 3, and the steps are columns */
    int32_t step_bytes; /* with no `offsets`: added for each lane */
    ir_memory_detail detail;
} jit_access;

/* `wanted` has a bit for each of the values that will be used. */
void jit_select_load(jit_program *p, const jit_access *access, uint32_t wanted, jit_vector *values);
void jit_select_store(jit_program *p, const jit_access *access, const jit_vector *values);

/* These take no `offsets` or `mask`. A broadcast is of 4 or 8 bytes. */
jit_reg jit_select_scalar_load(jit_program *p, const jit_access *access);
jit_vector jit_select_broadcast_load(jit_program *p, const jit_access *access);
void jit_select_scalar_store(jit_program *p, const jit_access *access, jit_reg value);

jit_reg jit_select_frame_address(jit_program *p, int32_t offset);
jit_reg jit_select_data_address(jit_program *p, jit_reg data);
/* The function, then its three arguments. */
void jit_select_call(jit_program *p, const jit_reg pointers[4]);
void jit_select_suspend(jit_program *p);

typedef enum {
    JIT_READS_MEMORY = 1 << 0,
    JIT_WRITES_MEMORY = 1 << 1,
    JIT_BRANCHES = 1 << 2,    /* to its label, or not */
    JIT_CLOBBERS = 1 << 3,    /* every register; its sources are given in memory */
    JIT_OVERWRITES = 1 << 4,  /* a source; where none is dying, one more may be in memory, to be loaded in its stead */
    JIT_ANY_MEMORY = 1 << 5,  /* all of `memory_sources` may be in memory at once, and not just one */
    JIT_ACCUMULATES = 1 << 6, /* in place of its first source, so the result is best not given another's register */
} jit_op_flag;

typedef struct {
    uint8_t flags;
    uint8_t memory_sources; /* a bit for each source that need not be in a register */
    uint8_t latency;
} jit_op_info;

extern const jit_op_info jit_target_ops[];

typedef enum { JIT_NOWHERE, JIT_IN_REGISTER, JIT_IN_FRAME, JIT_IN_CONSTANTS } jit_place_kind;

typedef struct {
    uint16_t kind;
    uint16_t file;
    int32_t at; /* the register, the offset from the frame register, or the constant's index */
} jit_place;

typedef struct {
    jit_place result, sources[JIT_SOURCE_COUNT];
} jit_operands;

/* Constants are laid out backwards from the first byte of code as they come to be needed. */
typedef struct {
    const jit_program *program;
    uint8_t *bytes, *next, *end;
    uint32_t *constant_distances; /* by index; zero until placed */
    uint32_t constant_bytes;
} jit_assembler;

static inline uint32_t jit_assembler_size(const jit_assembler *a) {
    return (uint32_t)(a->next - a->bytes);
}

/* Makes room for what any one of the functions below writes. */
void jit_assembler_reserve(jit_assembler *a);
/* How far before the first byte of code the constant lies. */
uint32_t jit_assembler_place_constant(jit_assembler *a, uint32_t index);

/* A branch or jump ends with the part that jit_encode_patch fills in. */
void jit_encode(jit_assembler *a, const jit_instr *instr, const jit_operands *operands);
void jit_encode_move(jit_assembler *a, jit_place to, jit_place from); /* at least one is a register */
void jit_encode_jump(jit_assembler *a);
void jit_encode_patch(jit_assembler *a, uint32_t end_of_branch, uint32_t destination);
void jit_encode_return(jit_assembler *a);

/* A way in, as a jit_frame_entry. It goes on at byte 0, unless it resumes. */
typedef struct {
    uint32_t bytes_below, bytes_above; /* the frame register, for a frame on the stack; zero to use the one given */
    bool resumes;
} jit_entry;

void jit_encode_entry(jit_assembler *a, jit_entry entry);
