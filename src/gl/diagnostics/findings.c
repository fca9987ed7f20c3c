/* Says each fault once: to `smalti run --check` through the journal, or else on standard error. */
#include "gl/diagnostics/watch.h"

#include "util/hash.h"

#include <stdarg.h>
#include <stdlib.h>

enum { MAX_DETAIL_BYTES = 512 };

struct gl_fault {
    gl_fault *next;
    uint32_t identity[5]; /* the stage, the line, the kind, and a hash of the subject */
    gl_invocation invocation;
    char detail[MAX_DETAIL_BYTES];
};

enum { STAGE, LINE, KIND, SUBJECT };

/* It forgets only if it is overrun, and then says too much rather than too little. */
bool gl_is_first_time(uint64_t key) {
    enum { SLOTS = 1 << 14, MAX_TRIES = 32 };
    static _Atomic uint64_t seen[SLOTS];
    for (uint32_t i = 0; i < MAX_TRIES; i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&seen[((key >> 32) + i) % SLOTS], &found, key))
            return true;
        if (found == key)
            return false;
    }
    return true;
}

static uint64_t hash_text(const char *text) {
    return util_hash(text, strlen(text));
}

typedef struct {
    util_finding kind;
    uint64_t key;
    const char *detail;
    const gl_context *ctx;
    const gl_watch *watch; /* or NULL, like the next */
    const gl_fault *fault;
} finding;

static void write_finding(FILE *file, const finding *f) {
    static const char *const words[] = {UTIL_FINDING_LIST(UTIL_FINDING_AS_WORD)};
    fprintf(file, "smalti: %s: ", words[f->kind]);
    gl_write_text(file, f->detail, strlen(f->detail));
    if (f->fault) {
        fputs("\n    at ", file);
        gl_write_place(file, f->ctx, f->fault->identity[STAGE], f->fault->identity[LINE], &f->fault->invocation);
    }
    uint32_t draw = f->ctx->diagnostics.draw_count;
    if (f->watch) {
        fprintf(file, "\n    in draw %u, ", draw);
        gl_write_launch(file, f->watch);
    } else {
        fprintf(file, draw ? "\n    after draw %u" : "\n    before the first draw", draw);
        gl_write_groups(file, f->ctx);
    }
    fputc('\n', file);
}

static void say_once(const finding *f) {
    util_journal *journal = util_current_journal;
    if ((journal && journal->ignored_findings >> f->kind & 1) || !gl_is_first_time(f->key))
        return;
    if (journal)
        journal->finding_count++;
    char *text = NULL;
    size_t length = 0;
    FILE *file = open_memstream(&text, &length);
    if (file)
        write_finding(file, f);
    if (!file || fclose(file) != 0 || !text || !util_journal_append(UTIL_ENTRY_FINDING, f->key, text, length + 1))
        write_finding(stderr, f);
    free(text);
}

void gl_check_error(gl_call *call, GLenum error, const char *format, const char *text) {
    if (!call->ctx->diagnostics.checks)
        return;
    char detail[MAX_DETAIL_BYTES];
    snprintf(detail, sizeof detail, "%s in %s", gl_enum_name(error), text);
    const uint64_t identity[] = {error, hash_text(call->name), hash_text(format)};
    say_once(&(finding){UTIL_FOUND_GL_ERROR, util_hash(identity, sizeof identity), detail, call->ctx});
}

void gl_report_finding(gl_call *call, const gl_watch *watch, util_finding kind, const char *format, ...) {
    char detail[MAX_DETAIL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    const uint64_t identity[] = {kind, hash_text(call->name), hash_text(format)};
    say_once(&(finding){kind, util_hash(identity, sizeof identity), detail, call->ctx, watch});
}

/* The list is kept in order. NULL if the fault is known from an invocation that comes no later. */
static gl_fault *find_room(gl_watch *watch, const uint32_t *identity, const gl_invocation *invocation) {
    gl_fault **link = &watch->faults;
    int order = 1;
    while (*link && (order = gl_compare_words((*link)->identity, identity, UTIL_COUNT((*link)->identity))) < 0)
        link = &(*link)->next;
    if (order == 0)
        return gl_compare_words(invocation->words, (*link)->invocation.words, KERNEL_INVOCATION_WORDS) < 0 ? *link
                                                                                                           : NULL;
    gl_fault *fault = malloc(sizeof *fault);
    if (!fault)
        return NULL;
    fault->next = *link;
    memcpy(fault->identity, identity, sizeof fault->identity);
    return *link = fault;
}

void gl_note_fault(const gl_suspect *suspect, util_finding kind, const char *format, ...) {
    uint64_t subject = hash_text(suspect->subject);
    const uint32_t identity[] = {suspect->report->stage, suspect->line, kind, (uint32_t)subject, subject >> 32};
    gl_invocation invocation = gl_invocation_of(suspect->report, suspect->lane);
    pthread_mutex_lock(&suspect->watch->lock);
    gl_fault *fault = find_room(suspect->watch, identity, &invocation);
    if (fault) {
        fault->invocation = invocation;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(fault->detail, sizeof fault->detail, format, arguments);
        va_end(arguments);
    }
    pthread_mutex_unlock(&suspect->watch->lock);
}

/* A program is known by its sources, so linking it again, or in another process, does not repeat its faults. */
static uint64_t key_of(const gl_context *ctx, const gl_fault *fault) {
    const gl_recipe *recipe = &ctx->program.running[fault->identity[STAGE]].executable->recipe;
    uint64_t sources = recipe->size ? util_hash(recipe->bytes, recipe->size) : 0;
    return sources ^ util_hash(fault->identity, sizeof fault->identity);
}

void gl_report_faults(gl_watch *watch) {
    while (watch->faults) {
        gl_fault *fault = watch->faults;
        say_once(&(finding){fault->identity[KIND], key_of(watch->ctx, fault), fault->detail, watch->ctx, watch, fault});
        watch->faults = fault->next;
        free(fault);
    }
}
