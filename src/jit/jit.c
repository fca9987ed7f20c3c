#include "ir/debug.h"
#include "jit/code.h"
#include "jit/target.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

static bool compiles_natively(void) {
    return jit_target_is_supported() && !ir_debug_is_on(IR_DEBUG_INTERPRET) && !ir_debug_is_on(IR_DEBUG_UNOPTIMIZED);
}

static void explain_slowness(void) {
    static atomic_flag has_explained = ATOMIC_FLAG_INIT;
    if (!jit_target_is_supported() && !atomic_flag_test_and_set(&has_explained))
        fputs("Smalti: this processor lacks " JIT_TARGET_NAME
              ", so shaders are interpreted: same pictures, but slowly\n",
              stderr);
}

static double microseconds_for_stats(void) {
    struct timespec now = {0};
    if (ir_debug_is_on(IR_DEBUG_STATS))
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

jit_code *jit_compile(util_arena *scratch, const ir_function *function, uint32_t lanes, const char *name) {
    ir_debug_validate(scratch, function, name);
    double start = microseconds_for_stats();
    const ir_function *optimized = ir_debug_is_on(IR_DEBUG_UNOPTIMIZED) ? function : ir_optimize(scratch, function);
    double middle = microseconds_for_stats();
    ir_debug_print(IR_DEBUG_KERNELS, optimized, name);

    explain_slowness();
    jit_code *code = compiles_natively() ? jit_create_native(scratch, optimized, lanes, name) : NULL;
    if (ir_debug_is_on(IR_DEBUG_STATS))
        fprintf(stderr, "%s: %u ops optimised to %u in %.0f us, compiled in %.0f us\n", name, function->count,
                optimized->count, middle - start, microseconds_for_stats() - middle);
    return code ? code : jit_create_interpreted(optimized, lanes);
}

void jit_code_destroy(jit_code *code) {
    if (code)
        code->destroy(code);
}

size_t jit_code_size(const jit_code *code) {
    return code->size_bytes;
}

size_t jit_code_frame_bytes(const jit_code *code) {
    return code->frame_bytes;
}

bool jit_start(const jit_code *code, const void *first, void *second, void *frame) {
    return code->start(code, first, second, (uint8_t *)frame + code->frame_bias);
}

bool jit_resume(const jit_code *code, void *frame) {
    return code->resume(code, NULL, NULL, (uint8_t *)frame + code->frame_bias);
}

static _Thread_local bool has_dropped_run;

void jit_note_dropped_run(void) {
    has_dropped_run = true;
}

bool jit_take_dropped_run(void) {
    bool has_dropped = has_dropped_run;
    has_dropped_run = false;
    return has_dropped;
}

void jit_run_with_heap_frame(const jit_code *code, const void *first, void *second) {
    void *frame = aligned_alloc(JIT_FRAME_ALIGNMENT, code->frame_bytes);
    if (frame)
        jit_start(code, first, second, frame);
    else
        has_dropped_run = true;
    free(frame);
}

const char *jit_instruction_set(void) {
    return compiles_natively() ? JIT_TARGET_NAME : "interpreter";
}
