/* Display lists (GL 4.6 compatibility §21.4). */
#include "gl/legacy/list.h"

#include <stdlib.h>

/* Its arguments follow it, and then its data. */
typedef struct {
    gl_replay *replay;
    const char *name;
    size_t size_bytes;  /* to the next command */
    size_t data_offset; /* from the start of the command; 0 for no data */
} command;

void gl_list_record(gl_call *call, gl_replay *replay, const void *arguments, size_t argument_bytes, const void *data,
                    size_t data_bytes) {
    gl_list_end_stream(call);
    gl_list *list = call->ctx->legacy.list->compiling;
    size_t data_offset = sizeof(command) + util_align_up(argument_bytes, 8);
    size_t size = data_offset + (data ? util_align_up(data_bytes, 8) : 0);
    if (!gl_reserve(&list->commands, &list->capacity_bytes, (list->size_bytes + size) / 8, 8)) {
        gl_reject_memory(call);
        return;
    }
    command *added = (command *)(list->commands + list->size_bytes);
    list->size_bytes += size;
    *added = (command){replay, call->name, size, data ? data_offset : 0};
    if (argument_bytes)
        memcpy(added + 1, arguments, argument_bytes);
    if (data)
        memcpy((uint8_t *)added + data_offset, data, data_bytes);
}

bool gl_list_also_executes(gl_context *ctx) {
    bool was_refused = ctx->legacy.list->has_refused;
    ctx->legacy.list->has_refused = false;
    return ctx->legacy.list_mode == GL_COMPILE_AND_EXECUTE && !was_refused;
}

static void release_list(gl_object *object) {
    gl_list *list = (gl_list *)object;
    for (uint32_t i = 0; i < list->buffer_count; i++)
        engine_buffer_unref(list->buffers[i]);
    free(list->buffers);
    free(list->commands);
}

static struct gl_list_state *list_state(gl_call *call) {
    gl_legacy_state *legacy = &call->ctx->legacy;
    if (!legacy->list && !(legacy->list = calloc(1, sizeof *legacy->list)))
        gl_reject_memory(call);
    return legacy->list;
}

void gl_list_state_destroy(gl_context *ctx) {
    if (!ctx->legacy.list)
        return;
    gl_object_unref(ctx->legacy.list->compiling);
    free(ctx->legacy.list->stream);
    free(ctx->legacy.list);
}

static bool validate_new_list(gl_call *call, GLuint name, GLenum mode) {
    if (!name)
        return gl_reject(call, GL_INVALID_VALUE, "a list cannot have the name 0");
    if (mode != GL_COMPILE && mode != GL_COMPILE_AND_EXECUTE)
        return gl_reject_enum(call, "list mode", mode);
    return !call->ctx->legacy.list_name ||
           gl_reject(call, GL_INVALID_OPERATION, "list %u is still being compiled", call->ctx->legacy.list_name);
}

void gl_api_NewList(gl_call *call, GLuint name, GLenum mode) {
    gl_context *ctx = call->ctx;
    struct gl_list_state *state = validate_new_list(call, name, mode) ? list_state(call) : NULL;
    if (!state)
        return;
    state->compiling = gl_object_create(sizeof(gl_list), name, release_list);
    if (!state->compiling) {
        gl_reject_memory(call);
        return;
    }
    ctx->legacy.list_name = name;
    ctx->legacy.list_mode = mode;
    ctx->gate |= GL_GATE_LIST;
}

/* Programs delete ranges far wider than the names in use. */
static void note_name(gl_share_group *shared, GLuint name) {
    GLuint highest = shared->highest_list;
    while (name > highest && !atomic_compare_exchange_weak(&shared->highest_list, &highest, name))
        continue;
}

void gl_api_EndList(gl_call *call) {
    gl_context *ctx = call->ctx;
    if (!ctx->legacy.list_name) {
        gl_reject(call, GL_INVALID_OPERATION, "no list is being compiled");
        return;
    }
    gl_list_end_stream(call);
    gl_list *list = ctx->legacy.list->compiling;
    ctx->legacy.list->compiling = NULL;
    uint8_t *trimmed = list->size_bytes ? realloc(list->commands, list->size_bytes) : NULL;
    if (trimmed)
        list->commands = trimmed;
    ctx->legacy.list_name = ctx->legacy.list_mode = 0;
    ctx->gate &= ~GL_GATE_LIST;
    note_name(ctx->shared, list->object.name);
    gl_names_remove(&ctx->shared->lists, list->object.name);
    if (!gl_names_insert(&ctx->shared->lists, list))
        gl_reject_memory(call);
}

GLuint gl_api_GenLists(gl_call *call, GLsizei range) {
    if (!gl_validate_not_negative(call, "range", range) || !range)
        return 0;
    GLuint first = gl_names_reserve(&call->ctx->shared->lists, (uint32_t)range);
    if (first)
        note_name(call->ctx->shared, first + (GLuint)range - 1);
    else
        gl_reject_memory(call);
    return first;
}

void gl_api_DeleteLists(gl_call *call, GLuint first, GLsizei range) {
    if (!gl_validate_not_negative(call, "range", range))
        return;
    uint64_t highest = call->ctx->shared->highest_list;
    for (uint64_t name = UTIL_MAX(first, 1); name < (uint64_t)first + range && name <= highest; name++)
        gl_names_remove(&call->ctx->shared->lists, (GLuint)name);
}

GLboolean gl_api_IsList(gl_call *call, GLuint name) {
    return name && gl_names_is_used(&call->ctx->shared->lists, name);
}

void gl_api_ListBase(gl_call *call, GLuint base) {
    call->ctx->legacy.list_base = base;
}

void gl_api_CallList(gl_call *call, GLuint name) {
    gl_context *ctx = call->ctx;
    struct gl_list_state *state = list_state(call);
    if (!state || state->nesting == GL_LIMIT_LIST_NESTING)
        return;
    gl_list *list = gl_object_ref(gl_names_find(&ctx->shared->lists, name));
    state->nesting++;
    for (size_t offset = 0; list && offset < list->size_bytes;) {
        const command *next = (const command *)(list->commands + offset);
        const void *data = next->data_offset ? (const uint8_t *)next + next->data_offset : NULL;
        next->replay(&(gl_call){ctx, next->name}, next + 1, data);
        offset += next->size_bytes;
    }
    state->nesting--;
    gl_object_unref(list);
}

/* 0 for a type that cannot name lists. */
static size_t name_bytes(GLenum type) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 4, 2, 3, 4}; /* GL_BYTE to GL_4_BYTES */
    return type - GL_BYTE < UTIL_COUNT(sizes) ? sizes[type - GL_BYTE] : 0;
}

static GLuint read_name(GLenum type, const uint8_t *bytes) {
    GLuint name = 0;
    if (type >= GL_2_BYTES) {
        for (size_t i = 0; i < name_bytes(type); i++)
            name = name << 8 | bytes[i];
        return name;
    }
    memcpy(&name, bytes, name_bytes(type));
    if (type == GL_FLOAT)
        return (GLuint)(int64_t)UTIL_CLAMP(util_bits_float(name), -0x1p32f, 0x1p32f);
    return type == GL_BYTE ? (GLuint)(int8_t)name : type == GL_SHORT ? (GLuint)(int16_t)name : name;
}

void gl_api_CallLists(gl_call *call, GLsizei count, GLenum type, const void *names) {
    if (!name_bytes(type)) {
        gl_reject_enum(call, "type of list name", type);
        return;
    }
    if (!gl_validate_not_negative(call, "n", count) || !names)
        return;
    GLuint base = call->ctx->legacy.list_base;
    for (size_t i = 0; i < (size_t)count; i++)
        gl_api_CallList(call, base + read_name(type, (const uint8_t *)names + i * name_bytes(type)));
}

typedef struct {
    GLsizei count;
    GLenum type;
} call_lists_arguments;

static void replay_call_lists(gl_call *call, const void *arguments, const void *names) {
    const call_lists_arguments *given = arguments;
    gl_api_CallLists(call, given->count, given->type, names);
}

void gl_save_CallLists(gl_call *call, GLsizei count, GLenum type, const void *names) {
    call_lists_arguments given = {count, type};
    gl_list_record(call, replay_call_lists, &given, sizeof given, names, (size_t)UTIL_MAX(count, 0) * name_bytes(type));
}
