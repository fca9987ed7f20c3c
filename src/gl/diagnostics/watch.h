/* gl/diagnostics/watch.h: one draw or dispatch while it is watched, for this folder's own files. */
#pragma once

#include "gl/program/objects.h"
#include "kernel/report.h"
#include "util/journal.h"

#include <stdio.h>

typedef struct {
    uint32_t words[KERNEL_INVOCATION_WORDS];
} gl_invocation;

typedef struct gl_message gl_message;
typedef struct gl_fault gl_fault;

struct gl_watch {
    gl_context *ctx;
    gl_launch launch;
    uint32_t stages;
    pthread_mutex_t lock; /* for the rest */
    gl_fault *faults;
    gl_message **messages;
    uint32_t message_count;
    bool has_left_out_messages;
};

gl_invocation gl_invocation_of(const kernel_report *report, uint32_t lane);
int gl_compare_words(const uint32_t *a, const uint32_t *b, size_t count);

/* describe.c: words for people. Users' text is written so that it stays printable, and on one line. */
void gl_write_text(FILE *file, const char *text, size_t length);
void gl_write_object(FILE *file, const char *kind, const void *object);
void gl_write_shader(FILE *file, const gl_context *ctx, ir_stage stage);
void gl_write_place(FILE *file, const gl_context *ctx, ir_stage stage, uint32_t line, const gl_invocation *invocation);
void gl_write_launch(FILE *file, const gl_watch *watch);
void gl_write_groups(FILE *file, const gl_context *ctx);

/* findings.c */
bool gl_is_first_time(uint64_t key); /* in this process */

/* For what no shader is to blame for. Findings with the same command and format are one. */
void gl_report_finding(gl_call *call, const gl_watch *watch, util_finding kind, const char *format, ...)
    UTIL_PRINTF(4, 5);

/* One lane of a report. Faults with the same kind, stage, line and subject are one. */
typedef struct {
    gl_watch *watch;
    const kernel_report *report;
    uint32_t lane, line;
    const char *subject;
} gl_suspect;

/* Any thread may call. Of each fault, the first invocation's is kept until gl_report_faults. */
void gl_note_fault(const gl_suspect *suspect, util_finding kind, const char *format, ...) UTIL_PRINTF(3, 4);
void gl_report_faults(gl_watch *watch);

static inline uint32_t gl_suspect_value(const gl_suspect *suspect, uint32_t index) {
    return suspect->report->values[index][suspect->lane];
}

/* check.c, check_buffers.c and check_textures.c. Those that begin say which reports they want, by kind. */
void gl_begin_checks(gl_watch *watch, kernel_listener *listener);
void gl_check_report(gl_watch *watch, const char *text, const kernel_report *report);
void gl_begin_buffer_checks(gl_watch *watch, ir_stage stage, uint64_t *wanted);
void gl_check_attribute(gl_suspect *suspect);
void gl_check_block(gl_suspect *suspect);
void gl_begin_texture_checks(gl_watch *watch, ir_stage stage, uint64_t *wanted);
void gl_check_sampling(gl_suspect *suspect);
void gl_check_fetch(gl_suspect *suspect);
void gl_check_image(gl_suspect *suspect);

/* barriers.c: which draw last wrote each dword of a buffer, or each texel of an image's level. */
typedef struct {
    engine_buffer *buffer;
    engine_image *image;
    uint32_t level;
    uint64_t first, count; /* dwords or texels */
} gl_memory;

gl_memory gl_buffer_memory(engine_buffer *buffer, uint64_t offset_bytes, uint64_t size_bytes);
/* Before a draw that may write there. */
void gl_expect_writes(gl_context *ctx, gl_memory memory);
/* The last draw that wrote any of the buffer or level, if `barrier` has not been given since; otherwise zero. */
uint32_t gl_unsettled_draw(const gl_context *ctx, gl_memory memory, GLbitfield barrier);
/* Notes a write, and finds fault with a read that lacks `barrier`. */
void gl_check_ordering(const gl_suspect *suspect, gl_memory memory, GLbitfield barrier);
void gl_note_missing_barrier(const gl_suspect *suspect, uint32_t writer, GLbitfield barrier);
void gl_forget_settled_writes(gl_context *ctx);
void gl_forget_all_writes(gl_context *ctx);

/* print.c and print_format.c */
void gl_keep_messages(gl_watch *watch, const char *text, const kernel_report *report);
void gl_print_messages(gl_watch *watch);
void gl_format_message(FILE *file, const char *signature, const char *format, const uint32_t *dwords);

/* profile.c */
uint64_t gl_profile_tag(const gl_watch *watch);
