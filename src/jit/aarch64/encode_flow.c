/* jit/aarch64/encode_flow.c: branches, calls, and the ways in and out, under Arm's procedure call standard. */
#include "jit/aarch64/words.h"

enum { WORD_BYTES = 4 };

/* In a jump that awaits its destination, this says that a conditional branch comes before. */
enum { FOLLOWS_TEST = 1 };

static const jit_place resume_address = {JIT_IN_FRAME, JIT_SCALAR, JIT_FRAME_FOR_TARGET};

void jit_encode_jump(jit_assembler *a) {
    a64_put(a, A64_WORD_BRANCH);
}

/* A conditional branch reaches only 1 MiB, so it leaves room for a jump. */
void a64_put_branch(jit_assembler *a, uint32_t test) {
    a64_put(a, test);
    a64_put(a, A64_WORD_BRANCH | FOLLOWS_TEST);
}

static uint32_t opposite_test(uint32_t test) {
    enum { IF_NOT_ZERO_BIT = 1 << 24 };
    return test ^ (test >> 24 == A64_WORD_BRANCH_IF >> 24 ? 1 : IF_NOT_ZERO_BIT);
}

void jit_encode_patch(jit_assembler *a, uint32_t end_of_branch, uint32_t destination) {
    enum { REACH_WORDS = 1 << 25 };
    uint32_t *jump = (uint32_t *)(a->bytes + end_of_branch) - 1;
    int64_t from_jump = (int64_t)destination - end_of_branch + WORD_BYTES, words = from_jump / WORD_BYTES;
    if (words < -REACH_WORDS || words >= REACH_WORDS)
        longjmp(a->program->arena->on_exhausted, 1);
    bool follows_test = *jump & FOLLOWS_TEST;
    *jump = A64_WORD_BRANCH | (uint32_t)words % (2 * REACH_WORDS);
    if (follows_test && a64_is_near(from_jump + WORD_BYTES)) {
        jump[-1] |= a64_near(from_jump + WORD_BYTES);
        *jump = 0xd503201f; /* nop */
    } else if (follows_test) {
        jump[-1] = opposite_test(jump[-1]) | a64_near(INT64_C(2) * WORD_BYTES);
    }
}

void a64_encode_call(jit_assembler *a, const jit_operands *operands) {
    const uint32_t call_register = 0xd63f0000;
    jit_encode_move(a, a64_register(A64_SPARE), operands->sources[0]);
    for (uint32_t argument = 0; argument < 3; argument++)
        jit_encode_move(a, a64_register(argument), operands->sources[1 + argument]);
    a64_put_registers(a, call_register, 0, A64_SPARE, 0);
}

/* The caller's registers lie in pairs from A64_SAVED up: x29 and x30, x19 to x28, and the low halves of v8 to v15. */
enum { SCALAR_PAIRS = 6, SAVED_PAIRS = 10, SAVED_BYTES = 16 * SAVED_PAIRS };

static void transfer_saved_registers(jit_assembler *a, bool loads) {
    const uint32_t scalar_pair = 0xa9000000, vector_pair = 0x6d000000;
    for (uint32_t pair = 0; pair < SAVED_PAIRS; pair++) {
        bool is_scalar = pair < SCALAR_PAIRS;
        uint32_t first = pair == 0 ? A64_SAVED : is_scalar ? 19 + 2 * (pair - 1) : 8 + 2 * (pair - SCALAR_PAIRS);
        uint32_t word = (is_scalar ? scalar_pair : vector_pair) | loads << 22 | 2 * pair << 15 | (first + 1) << 10;
        a64_put_registers(a, word, first, A64_STACK, 0);
    }
}

static void put_return(jit_assembler *a, bool is_suspended) {
    const uint32_t return_to_register = 0xd65f0000;
    a64_put_sum(a, A64_STACK, A64_SAVED, 0);
    transfer_saved_registers(a, true);
    a64_put_sum(a, A64_STACK, A64_STACK, SAVED_BYTES);
    a64_put_number(a, 0, is_suspended);
    a64_put_registers(a, return_to_register, 0, A64_LINK, 0);
}

void jit_encode_return(jit_assembler *a) {
    put_return(a, false);
}

void a64_encode_suspend(jit_assembler *a) {
    uint32_t *address = (uint32_t *)a->next;
    a64_put(a, A64_WORD_ADR | A64_LINK);
    jit_encode_move(a, resume_address, a64_register(A64_LINK));
    put_return(a, true);
    *address |= a64_near(a->next - (uint8_t *)address);
}

/* The stack is touched in steps of the smallest page that there is, so as not to step over its guard. */
static void put_frame_on_stack(jit_assembler *a, jit_entry entry) {
    enum { STEP_BYTES = 4096, CLEAR_LOW_FIVE_BITS = 0x127be800 };
    const uint32_t store_zero_on_stack = 0xf90003ff;
    int64_t stack_bytes = JIT_FRAME_REGISTER_ALIGNMENT + entry.bytes_below + entry.bytes_above;
    for (; stack_bytes > 0; stack_bytes -= STEP_BYTES) {
        a64_put_sum(a, A64_STACK, A64_STACK, -UTIL_MIN(stack_bytes, STEP_BYTES));
        a64_put(a, store_zero_on_stack);
    }
    a64_put_sum(a, A64_FRAME, A64_STACK, JIT_FRAME_REGISTER_ALIGNMENT + entry.bytes_below);
    a64_put_registers(a, CLEAR_LOW_FIVE_BITS | A64_WIDE, A64_FRAME, A64_FRAME, 0);
}

void jit_encode_entry(jit_assembler *a, jit_entry entry) {
    enum { FIRST = 1, SECOND, GIVEN_FRAME };
    const uint32_t jump_to_register = 0xd61f0000;
    a64_put_sum(a, A64_STACK, A64_STACK, -SAVED_BYTES);
    transfer_saved_registers(a, false);
    a64_put_sum(a, A64_SAVED, A64_STACK, 0);
    if (entry.bytes_above)
        put_frame_on_stack(a, entry);
    else
        a64_put_sum(a, A64_FRAME, GIVEN_FRAME, 0);
    a64_put_sum(a, A64_SLOTS, A64_FRAME, -A64_SLOTS_BYTES);

    if (entry.resumes) {
        jit_encode_move(a, a64_register(A64_SPARE), resume_address);
        a64_put_registers(a, jump_to_register, 0, A64_SPARE, 0);
        return;
    }
    jit_encode_move(a, (jit_place){JIT_IN_FRAME, JIT_SCALAR, JIT_FRAME_PARAMETERS}, a64_register(FIRST));
    jit_encode_move(a, (jit_place){JIT_IN_FRAME, JIT_SCALAR, JIT_FRAME_PARAMETERS + 8}, a64_register(SECOND));
    a64_put_registers(a, A64_WORD_ZERO_VECTOR, A64_SPARE_VECTOR, 0, 0);
    jit_encode_move(a, (jit_place){JIT_IN_FRAME, JIT_VECTOR, JIT_FRAME_ZEROS}, a64_register(A64_SPARE_VECTOR));
    jit_encode_jump(a);
    jit_encode_patch(a, jit_assembler_size(a), 0);
}
