/* diagnostics/capture.h: these tests run with SMALTI_DEBUG=check, and read what the driver says on standard error. */
#pragma once

#include "support/render.h"

/* Makes a context of 8x8 pixels, and starts to capture. */
void capture_begin(render_profile profile);

/* What has been said since the last time. It lasts until the next call. */
const char *capture_take(void);

/* Just one finding has been made, and it has each of the texts, up to a NULL. */
void capture_expect_finding(const char *const *texts);

#define EXPECT_FINDING(...) capture_expect_finding((const char *const[]){__VA_ARGS__, NULL})
#define EXPECT_SILENCE() assert_string_equal(capture_take(), "")

/* Each argument is one line, so the first is line 2. */
#define LINES(...) capture_join_lines((const char *const[]){"#version 450", __VA_ARGS__, NULL})
const char *capture_join_lines(const char *const *lines); /* the last eight results last */
