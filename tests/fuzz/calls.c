/* A sequence of calls in a new context. The input makes every choice of safety/wild.h; WILD_TRACE=1 prints them. */
#include "fuzz/fuzz.h"

#include "safety/wild.h"

/* Each call has bytes of its own, so that a mutation of one leaves the meaning of the others as it was. */
enum { CALL_BYTES = 16, DRAW_SHARE = 8 };

static const uint8_t *choices;
static uint32_t choice_count;

/* Past the call's bytes, they come round again, scrambled. */
static uint32_t next_choice(void) {
    uint32_t at = choice_count++, round = at / CALL_BYTES;
    uint32_t pair = choices[at % CALL_BYTES] | choices[(at + CALL_BYTES / 2) % CALL_BYTES] << 8;
    return round ? (pair + round) * 0x9e3779b1 >> 16 : pair;
}

static void choose_from(const uint8_t *bytes) {
    choices = bytes;
    choice_count = 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < CALL_BYTES)
        return 0;
    choose_from(data);
    gl_profile profile = next_choice() % 4 ? GL_PROFILE_COMPATIBILITY : GL_PROFILE_ES;
    gl_context *ctx = driver_open(profile);
    wild_forget();
    wild_begin(next_choice, profile);
    for (size_t at = CALL_BYTES; at + CALL_BYTES <= size; at += CALL_BYTES) {
        choose_from(data + at);
        size_t command = next_choice() % (wild_command_count + wild_command_count / DRAW_SHARE);
        if (command < wild_command_count)
            wild_call(command);
        else
            wild_draw();
    }
    GL(Finish)();
    driver_close(ctx);
    return 0;
}
