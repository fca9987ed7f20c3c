/* fuzz/fuzz.h: what the libFuzzer targets share. Each goes through the GL entry points, as a program does. */
#pragma once

#include "safety/driver.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    GLenum type;
    const char *heading;
} fuzz_stage;

enum { FUZZ_STAGE_COUNT = 6 };
extern const fuzz_stage fuzz_stages[FUZZ_STAGE_COUNT];

/* Makes current a context that lasts from one input to the next, with a texture and a buffer to work on. */
void fuzz_use_context(gl_profile profile);

/* If the program is linked: asks about all its resources, checks that its binary loads, and runs it. Deletes it. */
void fuzz_finish_program(GLuint program);

void fuzz_draw(void);
