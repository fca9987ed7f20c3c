/* The facts that `smalti info` shows and that GL has no query for. */
#include "engine/engine.h"
#include "jit/jit.h"

SMALTI_EXPORT const char *smalti_instruction_set(void) {
    return jit_instruction_set();
}

SMALTI_EXPORT uint32_t smalti_thread_count(void) {
    return engine_thread_count();
}
