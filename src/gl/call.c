#include "gl/context.h"
#include "gl/enum_names.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool gl_reject(gl_call *call, GLenum error, const char *format, ...) {
    gl_context *ctx = call->ctx;
    /* KHR_no_error lets a bad call do anything. We refuse it all the same, and only keep quiet about it. */
    bool is_reported =
        error == GL_OUT_OF_MEMORY || error == GL_CONTEXT_LOST || !(ctx->flags & GL_CONTEXT_FLAG_NO_ERROR_BIT);
    if (ctx->error == GL_NO_ERROR && is_reported)
        ctx->error = error;
    if (!ctx->debug.output && !ctx->debug.prints_errors && !ctx->diagnostics.checks)
        return false;

    char text[512];
    int length = snprintf(text, sizeof text, "%s: ", call->name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, sizeof text - length, format, arguments);
    va_end(arguments);

    gl_check_error(call, error, format, text);
    if (ctx->debug.prints_errors)
        fprintf(stderr, "smalti: %s in %s\n", gl_enum_name(error), text);
    gl_debug_send(ctx,
                  &(gl_debug_message){GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, GL_DEBUG_SEVERITY_HIGH, error, text});
    return false;
}

bool gl_reject_enum(gl_call *call, const char *what, GLenum value) {
    return gl_reject(call, GL_INVALID_ENUM, "%s is not a valid %s", gl_enum_name(value), what);
}

bool gl_reject_memory(gl_call *call) {
    return gl_reject(call, GL_OUT_OF_MEMORY, "there is not enough memory");
}

bool gl_validate_not_negative(gl_call *call, const char *what, int64_t value) {
    return value >= 0 || gl_reject(call, GL_INVALID_VALUE, "%s %lld is negative", what, (long long)value);
}

bool gl_validate_index(gl_call *call, const char *what, uint32_t index, uint32_t limit) {
    return index < limit || gl_reject(call, GL_INVALID_VALUE, "%s %u is not below the limit of %u", what, index, limit);
}

GLenum gl_api_GetError(gl_call *call) {
    gl_context *ctx = call->ctx;
    if (ctx->error == GL_NO_ERROR)
        gl_notice_overruns(call);
    if (ctx->error == GL_NO_ERROR && engine_take_out_of_memory(ctx->queue))
        gl_reject(call, GL_OUT_OF_MEMORY, "an earlier command was dropped for lack of memory");
    GLenum error = ctx->error;
    ctx->error = GL_NO_ERROR;
    return error;
}

static int compare_with_enum(const void *value, const void *entry) {
    GLenum wanted = *(const GLenum *)value;
    GLenum found = ((const gl_enum_entry *)entry)->value;
    return (wanted > found) - (wanted < found);
}

const char *gl_enum_name(GLenum value) {
    if (value == GL_NONE)
        return "GL_NONE";
    const gl_enum_entry *entry =
        bsearch(&value, gl_enum_entries, gl_enum_entry_count, sizeof *entry, compare_with_enum);
    if (entry)
        return gl_enum_text + entry->text_offset;

    static _Thread_local char numbers[8][sizeof "0x12345678"];
    static _Thread_local uint8_t next;
    char *text = numbers[next++ % UTIL_COUNT(numbers)];
    snprintf(text, sizeof numbers[0], "0x%04X", value);
    return text;
}

void gl_copy_string(const char *text, GLsizei capacity, GLsizei *length, GLchar *to) {
    size_t copied = 0;
    if (to && capacity > 0) {
        copied = text ? strnlen(text, capacity - 1) : 0;
        if (copied)
            memcpy(to, text, copied);
        to[copied] = '\0';
    }
    if (length)
        *length = (GLsizei)copied;
}
