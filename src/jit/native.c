/* jit/native.c: compiles to machine code, which lives in private pages that are never writable and executable at once.
 */
#include "ir/debug.h"
#include "jit/allocate.h"
#include "jit/lower.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* An application's thread may have a small stack, so a larger frame comes from the heap. */
enum { MAX_STACK_FRAME_BYTES = 32 << 10, CACHE_LINE_BYTES = 64 };

typedef void native_entry(const jit_code *code, const void *first, void *second, void *frame);

typedef struct {
    jit_code head;
    uint8_t *pages;
    size_t page_bytes;
    native_entry *entry;
    size_t bytes_below, bytes_above; /* the frame register */
} native_code;

static void run_with_heap_frame(const jit_code *head, const void *first, void *second) {
    const native_code *code = (const native_code *)head;
    uint8_t *frame = aligned_alloc(JIT_VECTOR_BYTES, code->bytes_below + code->bytes_above);
    if (frame)
        code->entry(head, first, second, frame + code->bytes_below);
    free(frame);
}

static void destroy(jit_code *head) {
    native_code *code = (native_code *)head;
    munmap(code->pages, code->page_bytes);
    free(code);
}

/* Returns where the code begins. */
static uint8_t *seal_in_pages(native_code *code, const jit_assembler *a) {
    size_t start = util_align_up(a->constant_bytes, CACHE_LINE_BYTES);
    code->page_bytes = util_align_up(start + jit_assembler_size(a), (size_t)sysconf(_SC_PAGESIZE));
    code->pages =
        mmap(NULL, code->page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (code->pages == MAP_FAILED)
        return NULL;
    uint8_t *bytes = memcpy(code->pages + start, a->bytes, jit_assembler_size(a));
    for (uint32_t i = 0; i < a->program->constants.count; i++) {
        const jit_constant *constant = &a->program->constants.items[i];
        if (a->constant_distances[i])
            memcpy(bytes - a->constant_distances[i], constant->bytes, constant->size);
    }
    __builtin___clear_cache((char *)bytes, (char *)bytes + jit_assembler_size(a));
    if (mprotect(code->pages, code->page_bytes, PROT_READ | PROT_EXEC) == 0)
        return bytes;
    munmap(code->pages, code->page_bytes);
    return NULL;
}

static void describe_for_tools(const uint8_t *bytes, size_t size, const char *name) {
    static atomic_uint count;
    uint32_t number = count++;
    char path[128];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *file = ir_debug_is_on(IR_DEBUG_PERF) ? fopen(path, "ae") : NULL;
    if (file) {
        fprintf(file, "%zx %zx %s-%u\n", (size_t)bytes, size, name, number);
        fclose(file);
    }
    snprintf(path, sizeof path, "%s-%u.bin", name, number);
    file = ir_debug_is_on(IR_DEBUG_CODE) ? fopen(path, "we") : NULL;
    if (file) {
        fwrite(bytes, 1, size, file);
        fclose(file);
    }
}

jit_code *jit_create_native(util_arena *scratch, const ir_function *function, uint32_t lanes, const char *name) {
    jit_program program;
    jit_program_init(&program, scratch, function->count * (1 + lanes / JIT_VECTOR_LANES) + 256);
    jit_lower(&program, function, lanes);
    jit_assembler assembler = {&program, .constant_distances = UTIL_NEW(scratch, uint32_t, program.constants.count)};
    jit_allocation allocation = jit_allocate_and_encode(&program, &assembler);

    bool fits_stack = (size_t)allocation.slot_bytes + program.frame_bytes <= MAX_STACK_FRAME_BYTES;
    uint32_t entry = jit_assembler_size(&assembler);
    jit_assembler_reserve(&assembler);
    jit_encode_entry(&assembler, fits_stack ? allocation.slot_bytes : 0, fits_stack ? program.frame_bytes : 0);

    native_code *code = calloc(1, sizeof *code);
    uint8_t *bytes = code ? seal_in_pages(code, &assembler) : NULL;
    if (!bytes) {
        free(code);
        return NULL;
    }
    code->entry = (native_entry *)(bytes + entry);
    code->bytes_below = allocation.slot_bytes;
    code->bytes_above = program.frame_bytes;
    code->head = (jit_code){{run_with_heap_frame}, destroy, code->page_bytes};
    if (fits_stack)
        code->head.callable.entry = (void (*)(const jit_code *, const void *, void *))(bytes + entry);

    if (ir_debug_is_on(IR_DEBUG_PERF) || ir_debug_is_on(IR_DEBUG_CODE))
        describe_for_tools(bytes, jit_assembler_size(&assembler), name);
    if (ir_debug_is_on(IR_DEBUG_STATS))
        fprintf(stderr, "%s: %u instructions, %u loads and %u stores of registers, %u bytes of code, %u of frame\n",
                name, allocation.instr_count, allocation.load_count, allocation.store_count,
                jit_assembler_size(&assembler), allocation.slot_bytes + program.frame_bytes);
    return &code->head;
}
