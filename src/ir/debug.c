#include "ir/debug.h"

#include "ir/function.h"
#include "util/journal.h"

#include <pthread.h>
#include <stdlib.h>

static bool switches[IR_DEBUG_COUNT];

static void read_switches(void) {
#define AS_WORD(name, word) word,
    static const char *const words[] = {IR_DEBUG_LIST(AS_WORD)};
    for (const char *text = secure_getenv("SMALTI_DEBUG"); text && *text; text += strspn(text, ", ")) {
        size_t length = strcspn(text, ", ");
        for (uint32_t i = 0; i < IR_DEBUG_COUNT; i++)
            switches[i] |= strlen(words[i]) == length && memcmp(words[i], text, length) == 0;
        text += length;
    }
    switches[IR_DEBUG_CHECK] |= util_current_journal && util_current_journal->checks;
#ifndef NDEBUG
    switches[IR_DEBUG_VALIDATE] = true;
#endif
}

bool ir_debug_is_on(ir_debug_switch which) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_switches);
    return switches[which];
}

void ir_debug_print(ir_debug_switch which, const ir_function *function, const char *name) {
    if (!ir_debug_is_on(which))
        return;
    flockfile(stderr);
    fprintf(stderr, "; %s\n", name);
    ir_print(stderr, function);
    funlockfile(stderr);
}

void ir_debug_validate(util_arena *arena, const ir_function *function, const char *name) {
    const char *fault = ir_debug_is_on(IR_DEBUG_VALIDATE) ? ir_validate(arena, function) : NULL;
    if (!fault)
        return;
    ir_debug_print(IR_DEBUG_VALIDATE, function, name);
    fprintf(stderr, "smalti: invalid IR in %s: %s\n", name, fault);
    abort();
}
