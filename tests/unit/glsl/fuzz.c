/* A libFuzzer target for the GLSL front end: whatever builds must be valid IR. The first byte chooses the stage. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    shader_outcome outcome = build_bytes(data[0] % IR_STAGE_COUNT, (const char *)data + 1, size - 1);
    if (outcome.built && !outcome.valid) {
        fputs(outcome.log, stderr);
        abort();
    }
    return 0;
}
