/* Gathers a draw's debugPrintfEXT messages, and prints them in an order that depends on nothing but the messages. */
#include "gl/diagnostics/watch.h"

#include <stdlib.h>

enum { MAX_MESSAGES = 1 << 16 }; /* from one draw; twice as many are held before the last are dropped */

struct gl_message {
    /* From here to the text, in order of precedence. */
    uint32_t stage;
    gl_invocation invocation;
    uint32_t prints_before, line;
    uint32_t dword_count, text_bytes;
    uint32_t dwords[]; /* and then the text */
};

static const char *text_of(const gl_message *message) {
    return (const char *)(message->dwords + message->dword_count);
}

static int compare_messages(const void *first, const void *second) {
    const gl_message *a = *(gl_message *const *)first, *b = *(gl_message *const *)second;
    int order = gl_compare_words((const uint32_t *)a, (const uint32_t *)b, sizeof *a / sizeof(uint32_t));
    order = order ? order : gl_compare_words(a->dwords, b->dwords, a->dword_count);
    return order ? order : memcmp(text_of(a), text_of(b), a->text_bytes);
}

/* How often a vertex is shaded depends on how the draw was cut up, so its repeats go. */
static void sort_and_trim(gl_watch *watch) {
    gl_message **messages = watch->messages;
    qsort((void *)messages, watch->message_count, sizeof(gl_message *), compare_messages);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < watch->message_count; i++) {
        bool repeats =
            kept && messages[i]->stage == IR_STAGE_VERTEX && compare_messages(&messages[kept - 1], &messages[i]) == 0;
        watch->has_left_out_messages |= !repeats && kept == MAX_MESSAGES;
        if (repeats || kept == MAX_MESSAGES)
            free(messages[i]);
        else
            messages[kept++] = messages[i];
    }
    watch->message_count = kept;
}

static gl_message *create_message(const char *text, const kernel_report *report, uint32_t lane) {
    gl_message head = {report->stage, gl_invocation_of(report, lane), report->prints_before[lane], report->line};
    const char *at = text;
    for (; *at; at++)
        head.dword_count += ir_printed_components(*at) << ir_kind_is_64_bit(ir_printed_kind(*at));
    head.text_bytes = at + 1 + strlen(at + 1) + 1 - text;
    gl_message *message = malloc(sizeof head + head.dword_count * sizeof(uint32_t) + head.text_bytes);
    if (!message)
        return NULL;
    *message = head;
    for (uint32_t i = 0; i < head.dword_count; i++)
        message->dwords[i] = report->values[i][lane];
    memcpy(message->dwords + head.dword_count, text, head.text_bytes);
    return message;
}

static void keep(gl_watch *watch, gl_message *message) {
    if (!watch->messages)
        watch->messages = (gl_message **)malloc(sizeof(gl_message *) * 2 * MAX_MESSAGES);
    bool is_too_late = message && watch->messages && watch->has_left_out_messages &&
                       watch->message_count >= MAX_MESSAGES &&
                       compare_messages(&message, &watch->messages[MAX_MESSAGES - 1]) > 0;
    if (!message || !watch->messages || is_too_late) {
        watch->has_left_out_messages = true;
        free(message);
        return;
    }
    watch->messages[watch->message_count++] = message;
    if (watch->message_count == 2 * MAX_MESSAGES)
        sort_and_trim(watch);
}

void gl_keep_messages(gl_watch *watch, const char *text, const kernel_report *report) {
    pthread_mutex_lock(&watch->lock);
    UTIL_FOR_EACH_BIT(lane, report->lanes) {
        keep(watch, create_message(text, report, lane));
    }
    pthread_mutex_unlock(&watch->lock);
}

static void print_message(gl_context *ctx, const gl_message *message) {
    char *text = NULL;
    size_t length;
    FILE *file = open_memstream(&text, &length);
    if (!file)
        return;
    const char *signature = text_of(message);
    gl_write_place(file, ctx, message->stage, message->line, &message->invocation);
    fputs(": ", file);
    gl_format_message(file, signature, signature + strlen(signature) + 1, message->dwords);
    if (fclose(file) == 0 && text) {
        if (text[length - 1] == '\n')
            text[length - 1] = '\0';
        fprintf(stderr, "smalti: %s\n", text);
        gl_debug_send(ctx, &(gl_debug_message){GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER,
                                               GL_DEBUG_SEVERITY_NOTIFICATION, message->line, text});
    }
    free(text);
}

void gl_print_messages(gl_watch *watch) {
    if (watch->messages)
        sort_and_trim(watch);
    for (uint32_t i = 0; i < watch->message_count; i++) {
        print_message(watch->ctx, watch->messages[i]);
        free(watch->messages[i]);
    }
    free((void *)watch->messages);
    if (watch->has_left_out_messages)
        fprintf(stderr, "smalti: only the first %u messages of this draw were printed\n", watch->message_count);
}
