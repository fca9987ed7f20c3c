#include "ir/debug.h"
#include "jit/code.h"

jit_code *jit_compile(util_arena *scratch, const ir_function *function, uint32_t lanes, const char *name) {
    ir_debug_validate(scratch, function, name);
    if (!ir_debug_is_on(IR_DEBUG_UNOPTIMIZED))
        function = ir_optimize(scratch, function);
    ir_debug_print(IR_DEBUG_KERNELS, function, name);
    return jit_create_interpreted(function, lanes);
}

void jit_code_destroy(jit_code *code) {
    if (code)
        code->destroy(code);
}

size_t jit_code_size(const jit_code *code) {
    return code->size_bytes;
}

const char *jit_instruction_set(void) {
    return "interpreter";
}
