/* jit/assembler.c: room for code and constants. */
#include "jit/target.h"

enum { LONGEST_ENCODING_BYTES = 256, MAX_CODE_BYTES = 1 << 29 };

void jit_assembler_reserve(jit_assembler *a) {
    if (UTIL_LIKELY(a->end - a->next >= LONGEST_ENCODING_BYTES))
        return;
    size_t size = jit_assembler_size(a);
    size_t capacity = UTIL_MAX(2 * size, (size_t)a->program->instrs.count * 10) + LONGEST_ENCODING_BYTES;
    if (size > MAX_CODE_BYTES)
        longjmp(a->program->arena->on_exhausted, 1);
    uint8_t *bytes = util_arena_alloc_uninitialized(a->program->arena, capacity);
    a->bytes = size ? memcpy(bytes, a->bytes, size) : bytes;
    a->next = bytes + size;
    a->end = bytes + capacity;
}

uint32_t jit_assembler_place_constant(jit_assembler *a, uint32_t index) {
    if (!a->constant_distances[index]) {
        if (a->constant_bytes > MAX_CODE_BYTES)
            longjmp(a->program->arena->on_exhausted, 1);
        a->constant_bytes += util_align_up(UTIL_MAX(a->program->constants.items[index].size, 1), JIT_VECTOR_BYTES);
        a->constant_distances[index] = a->constant_bytes;
    }
    return a->constant_distances[index];
}
