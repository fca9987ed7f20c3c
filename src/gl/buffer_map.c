/* Mapping buffers, and asking about them. A map is the storage itself, so it is always coherent. */
#include "gl/context.h"

enum {
    ACCESS_BITS = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT,
    STORAGE_BITS = ACCESS_BITS | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT,
    WRITE_ONLY_BITS = GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_UNSYNCHRONIZED_BIT,
    DEFINED_BITS = STORAGE_BITS | WRITE_ONLY_BITS | GL_MAP_FLUSH_EXPLICIT_BIT,
};

/* GL 4.6 §6.3 */
static bool validate_map(gl_call *call, const gl_buffer *buffer, GLintptr offset, GLsizeiptr length, GLbitfield flags) {
    GLuint name = buffer->object.name;
    if (flags & ~DEFINED_BITS)
        return gl_reject(call, GL_INVALID_VALUE, "access bits 0x%X are not defined", flags & ~DEFINED_BITS);
    if (!gl_validate_buffer_range(call, buffer, offset, length))
        return false;
    if (length == 0)
        return gl_reject(call, GL_INVALID_OPERATION, "there are no bytes of buffer %u to map", name);
    if (buffer->mapped)
        return gl_reject(call, GL_INVALID_OPERATION, "buffer %u is already mapped", name);
    if (!(flags & ACCESS_BITS))
        return gl_reject(call, GL_INVALID_OPERATION, "access 0x%X neither reads nor writes", flags);
    if (flags & GL_MAP_READ_BIT && flags & WRITE_ONLY_BITS)
        return gl_reject(call, GL_INVALID_OPERATION, "access 0x%X reads, but invalidates or is unsynchronized", flags);
    if (flags & GL_MAP_FLUSH_EXPLICIT_BIT && !(flags & GL_MAP_WRITE_BIT))
        return gl_reject(call, GL_INVALID_OPERATION, "GL_MAP_FLUSH_EXPLICIT_BIT needs GL_MAP_WRITE_BIT");
    if (flags & STORAGE_BITS & ~buffer->storage_flags)
        return gl_reject(call, GL_INVALID_OPERATION, "the storage of buffer %u was not made with access bits 0x%X",
                         name, flags & STORAGE_BITS & ~buffer->storage_flags);
    return true;
}

static uint32_t translate_map_flags(GLbitfield flags) {
    return (flags & GL_MAP_READ_BIT ? ENGINE_MAP_READ : 0) | (flags & GL_MAP_WRITE_BIT ? ENGINE_MAP_WRITE : 0) |
           (flags & GL_MAP_INVALIDATE_RANGE_BIT ? ENGINE_MAP_DISCARD_RANGE : 0) |
           (flags & GL_MAP_INVALIDATE_BUFFER_BIT ? ENGINE_MAP_DISCARD_BUFFER : 0) |
           (flags & GL_MAP_UNSYNCHRONIZED_BIT ? ENGINE_MAP_UNSYNCHRONIZED : 0) |
           (flags & GL_MAP_PERSISTENT_BIT ? ENGINE_MAP_PERSISTENT : 0);
}

static void *map_range(gl_call *call, gl_buffer *buffer, GLintptr offset, GLsizeiptr length, GLbitfield flags) {
    if (!buffer || !validate_map(call, buffer, offset, length, flags))
        return NULL;
    engine_buffer_range range = {buffer->storage, offset, length};
    if (flags & GL_MAP_READ_BIT)
        gl_check_buffer_read(call, range, GL_BUFFER_UPDATE_BARRIER_BIT);
    else
        gl_note_buffer_write(call->ctx, range);
    buffer->map_pointer = engine_map_buffer(call->ctx->queue, range, translate_map_flags(flags));
    if (!buffer->map_pointer) {
        gl_reject_memory(call);
        return NULL;
    }
    buffer->mapped = true;
    buffer->map_flags = flags;
    buffer->map_offset = offset;
    buffer->map_length = length;
    if (gl_buffer_is_locked(buffer))
        atomic_fetch_add_explicit(&call->ctx->shared->locked_buffers, 1, memory_order_relaxed);
    return buffer->map_pointer;
}

void *gl_api_MapBufferRange(gl_call *call, GLenum target, GLintptr offset, GLsizeiptr length, GLbitfield flags) {
    return map_range(call, gl_find_bound_buffer(call, target), offset, length, flags);
}

void *gl_api_MapNamedBufferRange(gl_call *call, GLuint name, GLintptr offset, GLsizeiptr length, GLbitfield flags) {
    return map_range(call, gl_find_buffer(call, name), offset, length, flags);
}

static const GLenum access_names[] = {[0] = GL_READ_WRITE,
                                      [GL_MAP_READ_BIT] = GL_READ_ONLY,
                                      [GL_MAP_WRITE_BIT] = GL_WRITE_ONLY,
                                      [ACCESS_BITS] = GL_READ_WRITE};

static void *map_whole(gl_call *call, gl_buffer *buffer, GLenum access) {
    for (GLbitfield flags = 1; flags <= ACCESS_BITS; flags++)
        if (access_names[flags] == access)
            return buffer ? map_range(call, buffer, 0, buffer->size, flags) : NULL;
    gl_reject_enum(call, "access", access);
    return NULL;
}

void *gl_api_MapBuffer(gl_call *call, GLenum target, GLenum access) {
    return map_whole(call, gl_find_bound_buffer(call, target), access);
}

void *gl_api_MapNamedBuffer(gl_call *call, GLuint name, GLenum access) {
    return map_whole(call, gl_find_buffer(call, name), access);
}

void gl_buffer_unmap(gl_context *ctx, gl_buffer *buffer) {
    if (!buffer->mapped)
        return;
    if (gl_buffer_is_locked(buffer))
        atomic_fetch_sub_explicit(&ctx->shared->locked_buffers, 1, memory_order_relaxed);
    engine_unmap_buffer(buffer->storage);
    buffer->mapped = false;
    buffer->map_pointer = NULL;
    buffer->map_flags = 0;
    buffer->map_offset = 0;
    buffer->map_length = 0;
}

static bool validate_mapped(gl_call *call, const gl_buffer *buffer) {
    return buffer &&
           (buffer->mapped || gl_reject(call, GL_INVALID_OPERATION, "buffer %u is not mapped", buffer->object.name));
}

static GLboolean unmap(gl_call *call, gl_buffer *buffer) {
    if (!validate_mapped(call, buffer))
        return false;
    gl_buffer_unmap(call->ctx, buffer);
    return true;
}

GLboolean gl_api_UnmapBuffer(gl_call *call, GLenum target) {
    return unmap(call, gl_find_bound_buffer(call, target));
}

GLboolean gl_api_UnmapNamedBuffer(gl_call *call, GLuint name) {
    return unmap(call, gl_find_buffer(call, name));
}

static void validate_flush(gl_call *call, const gl_buffer *buffer, GLintptr offset, GLsizeiptr length) {
    if (!buffer || !gl_validate_not_negative(call, "offset", offset) ||
        !gl_validate_not_negative(call, "length", length) || !validate_mapped(call, buffer))
        return;
    if (!(buffer->map_flags & GL_MAP_FLUSH_EXPLICIT_BIT))
        gl_reject(call, GL_INVALID_OPERATION, "buffer %u was mapped without GL_MAP_FLUSH_EXPLICIT_BIT",
                  buffer->object.name);
    else if (length > buffer->map_length - offset)
        gl_reject(call, GL_INVALID_VALUE, "offset %td, length %td is outside the %td bytes that are mapped", offset,
                  length, buffer->map_length);
}

void gl_api_FlushMappedBufferRange(gl_call *call, GLenum target, GLintptr offset, GLsizeiptr length) {
    validate_flush(call, gl_find_bound_buffer(call, target), offset, length);
}

void gl_api_FlushMappedNamedBufferRange(gl_call *call, GLuint name, GLintptr offset, GLsizeiptr length) {
    validate_flush(call, gl_find_buffer(call, name), offset, length);
}

static bool read_parameter(gl_call *call, const gl_buffer *buffer, GLenum name, int64_t *value) {
    const struct {
        GLenum name;
        int64_t value;
    } parameters[] = {
        {GL_BUFFER_SIZE, buffer->size},
        {GL_BUFFER_USAGE, buffer->usage},
        {GL_BUFFER_ACCESS, gl_is_es(call->ctx) ? GL_WRITE_ONLY : access_names[buffer->map_flags & ACCESS_BITS]},
        {GL_BUFFER_ACCESS_FLAGS, buffer->map_flags},
        {GL_BUFFER_IMMUTABLE_STORAGE, buffer->immutable},
        {GL_BUFFER_STORAGE_FLAGS, buffer->storage_flags},
        {GL_BUFFER_MAPPED, buffer->mapped},
        {GL_BUFFER_MAP_OFFSET, buffer->map_offset},
        {GL_BUFFER_MAP_LENGTH, buffer->map_length},
    };
    for (size_t i = 0; i < UTIL_COUNT(parameters); i++) {
        if (parameters[i].name == name) {
            *value = parameters[i].value;
            return true;
        }
    }
    return gl_reject_enum(call, "buffer parameter", name);
}

static void get_parameter(gl_call *call, const gl_buffer *buffer, GLenum name, gl_state_type type, void *out) {
    int64_t value = 0;
    if (buffer && read_parameter(call, buffer, name, &value))
        gl_state_convert_integer(value, type, out);
}

void gl_api_GetBufferParameteriv(gl_call *call, GLenum target, GLenum name, GLint *out) {
    get_parameter(call, gl_find_bound_buffer(call, target), name, GL_STATE_INT, out);
}

void gl_api_GetBufferParameteri64v(gl_call *call, GLenum target, GLenum name, GLint64 *out) {
    get_parameter(call, gl_find_bound_buffer(call, target), name, GL_STATE_INT64, out);
}

void gl_api_GetNamedBufferParameteriv(gl_call *call, GLuint buffer, GLenum name, GLint *out) {
    get_parameter(call, gl_find_buffer(call, buffer), name, GL_STATE_INT, out);
}

void gl_api_GetNamedBufferParameteri64v(gl_call *call, GLuint buffer, GLenum name, GLint64 *out) {
    get_parameter(call, gl_find_buffer(call, buffer), name, GL_STATE_INT64, out);
}

static void get_pointer(gl_call *call, const gl_buffer *buffer, GLenum name, void **out) {
    if (name != GL_BUFFER_MAP_POINTER)
        gl_reject_enum(call, "buffer pointer", name);
    else if (buffer)
        *out = buffer->map_pointer;
}

void gl_api_GetBufferPointerv(gl_call *call, GLenum target, GLenum name, void **out) {
    get_pointer(call, gl_find_bound_buffer(call, target), name, out);
}

void gl_api_GetNamedBufferPointerv(gl_call *call, GLuint buffer, GLenum name, void **out) {
    get_pointer(call, gl_find_buffer(call, buffer), name, out);
}
