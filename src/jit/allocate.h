/* jit/allocate.h: gives a program registers and stack slots, and encodes it, in one pass each way. */
#pragma once

#include "jit/target.h"

/* Where, in a program's order, each register that an instruction names is next read; zero if never. A register that a
 * loop needs again on its next trip counts as read by the JIT_REPEAT. */
typedef struct {
    uint32_t result, sources[JIT_SOURCE_COUNT];
} jit_next_uses;

/* Turns what has no use into JIT_NOTHING. */
jit_next_uses *jit_find_next_uses(jit_program *p);

typedef struct {
    uint32_t slot_bytes; /* below the frame register */
    uint32_t instr_count, store_count, load_count;
} jit_allocation;

/* The code begins at byte 0 and ends by returning. */
jit_allocation jit_allocate_and_encode(jit_program *p, jit_assembler *assembler);
