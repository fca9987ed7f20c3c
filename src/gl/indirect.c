#include "gl/indirect.h"
#include "gl/context.h"

static bool validate_word_offset(gl_call *call, const char *what, intptr_t offset) {
    if (offset % 4)
        return gl_reject(call, GL_INVALID_VALUE, "%s %td is not a multiple of 4", what, offset);
    return gl_validate_not_negative(call, what, offset);
}

static bool validate_count_source(gl_call *call, GLintptr offset) {
    if (!validate_word_offset(call, "offset of the draw count", offset))
        return false;
    const gl_buffer *parameters = gl_find_bound_buffer(call, GL_PARAMETER_BUFFER);
    return parameters && gl_validate_buffer_access(call, parameters, offset, sizeof(uint32_t));
}

static size_t span_of(const gl_indirect_commands *commands, uint32_t count) {
    return (size_t)(count - 1) * commands->stride + commands->size_bytes;
}

/* GL 4.6 §10.3.11 and §10.4 */
bool gl_locate_indirect(gl_call *call, GLenum target, uint32_t word_count, gl_indirect_commands *commands) {
    commands->size_bytes = word_count * sizeof(uint32_t);
    commands->stride = commands->stride ? commands->stride : (GLsizei)commands->size_bytes;
    if (!gl_validate_not_negative(call, "draw count", commands->count) ||
        !validate_word_offset(call, "stride", commands->stride) ||
        !validate_word_offset(call, "offset", (intptr_t)commands->offset) ||
        (commands->is_counted && !validate_count_source(call, commands->count_offset)))
        return false;
    if (commands->may_be_client_memory && !call->ctx->buffers.draw_indirect)
        return true;
    commands->buffer = gl_find_bound_buffer(call, target);
    if (!commands->buffer || !commands->count)
        return commands->buffer != NULL;
    return gl_validate_buffer_access(call, commands->buffer, commands->offset, span_of(commands, commands->count));
}

void gl_run_indirect(gl_call *call, const gl_indirect_commands *commands, gl_indirect_runner *run, void *data) {
    enum { MOST_WORDS = 5 };
    gl_context *ctx = call->ctx;
    uint32_t count = commands->count;
    if (commands->is_counted)
        gl_buffer_read(call, ctx->buffers.parameter, commands->count_offset, sizeof count, &count);
    count = UTIL_MIN(count, (uint32_t)commands->count);
    if (!count)
        return;

    /* One map serves them all, so only the first command waits for what wrote them. */
    engine_buffer *storage = commands->buffer ? commands->buffer->storage : NULL;
    engine_buffer_range range = {storage, commands->offset, span_of(commands, count)};
    gl_check_buffer_read(call, range, GL_COMMAND_BARRIER_BIT);
    const uint8_t *bytes =
        storage ? engine_map_buffer(ctx->queue, range, ENGINE_MAP_READ) : (const uint8_t *)commands->offset;
    if (!bytes) {
        gl_reject_memory(call);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t words[MOST_WORDS];
        memcpy(words, bytes + (size_t)i * commands->stride, commands->size_bytes);
        run(ctx, data, words, i);
    }
    if (storage)
        engine_unmap_buffer(storage);
}

static void draw_arrays(gl_context *ctx, void *data, const uint32_t *words, uint32_t index) {
    engine_draw_call *draw = data;
    draw->count = words[0];
    draw->instance_count = words[1];
    draw->first = words[2];
    draw->base_instance = words[3];
    draw->draw_id = index;
    gl_submit_draw(ctx, draw);
}

static void draw_elements(gl_context *ctx, void *data, const uint32_t *words, uint32_t index) {
    engine_draw_call *draw = data;
    draw->count = words[0];
    draw->instance_count = words[1];
    draw->first = words[2];
    draw->base_vertex = (int32_t)words[3];
    draw->base_instance = words[4];
    draw->draw_id = index;
    gl_submit_draw(ctx, draw);
}

/* GLES 3.2 §10.5 */
static bool validate_arrays_in_buffers(gl_call *call) {
    const gl_vertex_array *array = call->ctx->vertex.bound;
    if (!array->object.name)
        return gl_reject(call, GL_INVALID_OPERATION, "no vertex array object is bound");
    UTIL_FOR_EACH_BIT(i, array->enabled) {
        if (!array->bindings[array->attributes[i].binding].buffer)
            return gl_reject(call, GL_INVALID_OPERATION, "array %u is enabled, but has no buffer", (uint32_t)i);
    }
    return true;
}

static bool locate_draws(gl_call *call, uint32_t word_count, gl_indirect_commands *commands) {
    gl_context *ctx = call->ctx;
    if (gl_is_es(ctx) && !validate_arrays_in_buffers(call))
        return false;
    commands->may_be_client_memory = gl_is_compatibility(ctx) && commands->offset && !commands->is_counted;
    return gl_locate_indirect(call, GL_DRAW_INDIRECT_BUFFER, word_count, commands);
}

static void draw_arrays_indirect(gl_call *call, GLenum mode, gl_indirect_commands commands) {
    engine_draw_call draw;
    if (locate_draws(call, 4, &commands) && gl_begin_draw(call, mode, &draw))
        gl_run_indirect(call, &commands, draw_arrays, &draw);
}

static void draw_elements_indirect(gl_call *call, GLenum mode, GLenum type, gl_indirect_commands commands) {
    engine_draw_call draw;
    if (gl_validate_index_type(call, type) && locate_draws(call, 5, &commands) &&
        gl_find_bound_buffer(call, GL_ELEMENT_ARRAY_BUFFER) && gl_begin_draw(call, mode, &draw) &&
        gl_use_indices(call, type, &draw))
        gl_run_indirect(call, &commands, draw_elements, &draw);
}

void gl_api_DrawArraysIndirect(gl_call *call, GLenum mode, const void *offset) {
    draw_arrays_indirect(call, mode, (gl_indirect_commands){(uintptr_t)offset, 1});
}

void gl_api_MultiDrawArraysIndirect(gl_call *call, GLenum mode, const void *offset, GLsizei count, GLsizei stride) {
    draw_arrays_indirect(call, mode, (gl_indirect_commands){(uintptr_t)offset, count, stride});
}

void gl_api_MultiDrawArraysIndirectCount(gl_call *call, GLenum mode, const void *offset, GLintptr count_offset,
                                         GLsizei most, GLsizei stride) {
    draw_arrays_indirect(call, mode, (gl_indirect_commands){(uintptr_t)offset, most, stride, true, count_offset});
}

void gl_api_DrawElementsIndirect(gl_call *call, GLenum mode, GLenum type, const void *offset) {
    draw_elements_indirect(call, mode, type, (gl_indirect_commands){(uintptr_t)offset, 1});
}

void gl_api_MultiDrawElementsIndirect(gl_call *call, GLenum mode, GLenum type, const void *offset, GLsizei count,
                                      GLsizei stride) {
    draw_elements_indirect(call, mode, type, (gl_indirect_commands){(uintptr_t)offset, count, stride});
}

void gl_api_MultiDrawElementsIndirectCount(gl_call *call, GLenum mode, GLenum type, const void *offset,
                                           GLintptr count_offset, GLsizei most, GLsizei stride) {
    draw_elements_indirect(call, mode, type,
                           (gl_indirect_commands){(uintptr_t)offset, most, stride, true, count_offset});
}
