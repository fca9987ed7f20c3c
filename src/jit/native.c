/* jit/native.c: compiles to machine code, which lives in private pages that are never writable and executable at once.
 */
#include "ir/debug.h"
#include "jit/allocate.h"
#include "jit/lower.h"
#include "jit/passes.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* An application's thread may have a small stack, so a larger frame comes from the heap. */
enum { MAX_STACK_FRAME_BYTES = 32 << 10 };

typedef struct {
    jit_code head;
    uint8_t *pages;
    size_t page_bytes;
} native_code;

static void destroy(jit_code *head) {
    native_code *code = (native_code *)head;
    munmap(code->pages, code->page_bytes);
    free(code);
}

/* Returns where the code begins. */
static uint8_t *seal_in_pages(native_code *code, const jit_assembler *a) {
    size_t start = util_align_up(a->constant_bytes, UTIL_CACHE_LINE_BYTES);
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

static void print_stats(const jit_allocation *allocation, const jit_assembler *a, size_t frame_bytes,
                        const char *name) {
    fprintf(stderr, "%s: %u instructions, %u loads and %u stores of registers, %u bytes of code, %zu of frame\n", name,
            allocation->instr_count, allocation->load_count, allocation->store_count, jit_assembler_size(a),
            frame_bytes);
}

static uint32_t add_entry(jit_assembler *a, jit_entry entry) {
    uint32_t address = jit_assembler_size(a);
    jit_assembler_reserve(a);
    jit_encode_entry(a, entry);
    return address;
}

jit_code *jit_create_native(util_arena *scratch, const ir_function *function, uint32_t lanes, const char *name) {
    jit_program program;
    jit_program_init(&program, scratch, function->count * 2 * (1 + lanes / JIT_VECTOR_LANES) + 256);
    jit_lower(&program, function, lanes);
    jit_remove_unused(&program);
    jit_coalesce(&program);
    jit_reorder(&program);
    jit_assembler assembler = {&program, .constant_distances = UTIL_NEW(scratch, uint32_t, program.constants.count)};
    jit_allocation allocation = jit_allocate_and_encode(&program, &assembler);

    size_t frame_bytes = util_align_up((size_t)allocation.slot_bytes + program.frame_bytes, JIT_FRAME_ALIGNMENT);
    bool fits_stack = frame_bytes <= MAX_STACK_FRAME_BYTES;
    uint32_t start = add_entry(&assembler, (jit_entry){0});
    uint32_t resume = add_entry(&assembler, (jit_entry){.resumes = true});
    uint32_t run = fits_stack ? add_entry(&assembler, (jit_entry){allocation.slot_bytes, program.frame_bytes}) : 0;

    native_code *code = calloc(1, sizeof *code);
    uint8_t *bytes = code ? seal_in_pages(code, &assembler) : NULL;
    if (!bytes) {
        free(code);
        return NULL;
    }
    code->head = (jit_code){
        .callable = {fits_stack ? (__typeof__(&jit_run_with_heap_frame))(bytes + run) : jit_run_with_heap_frame},
        .destroy = destroy,
        .size_bytes = code->page_bytes,
        .start = (jit_frame_entry *)(bytes + start),
        .resume = (jit_frame_entry *)(bytes + resume),
        .frame_bytes = frame_bytes,
        .frame_bias = allocation.slot_bytes,
    };
    if (ir_debug_is_on(IR_DEBUG_PERF) || ir_debug_is_on(IR_DEBUG_CODE))
        describe_for_tools(bytes, jit_assembler_size(&assembler), name);
    if (ir_debug_is_on(IR_DEBUG_STATS))
        print_stats(&allocation, &assembler, frame_bytes, name);
    return &code->head;
}
