/* Assertions about what the front end makes of a shader. */
#pragma once

#include "harness.h"
#include "support/test.h"

#define EXPECT_VALID(outcome) \
    do { \
        shader_outcome got = (outcome); \
        if (!got.valid) \
            fail_msg("%s", got.log); \
    } while (0)

/* Refused by either step, with `words` in the log. */
#define EXPECT_REFUSAL(outcome, words) \
    do { \
        shader_outcome got = (outcome); \
        if (got.built || !strstr(got.log, words)) \
            fail_msg("expected \"%s\", got \"%s\"", words, got.log); \
    } while (0)

#define ACCEPTS(stage, text) EXPECT_VALID(build_text(IR_STAGE_##stage, text))
#define REFUSES(stage, text, words) EXPECT_REFUSAL(build_text(IR_STAGE_##stage, text), words)
