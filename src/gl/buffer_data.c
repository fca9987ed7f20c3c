/* A buffer's storage: making it, and writing, reading, copying and clearing it. Each command comes in two spellings,
 * which find the buffer by target or by name and pass on NULL if that fails. */
#include "gl/context.h"

bool gl_validate_buffer_range(gl_call *call, const gl_buffer *buffer, GLintptr offset, GLsizeiptr size) {
    if (offset >= 0 && size >= 0 && size <= buffer->size - offset) /* offset + size could overflow */
        return true;
    return gl_reject(call, GL_INVALID_VALUE, "offset %td, size %td is outside buffer %u of %td bytes", offset, size,
                     buffer->object.name, buffer->size);
}

static bool reject_locked(gl_call *call, const gl_buffer *buffer) {
    return gl_reject(call, GL_INVALID_OPERATION, "buffer %u is mapped, and not persistently", buffer->object.name);
}

bool gl_validate_buffer_access(gl_call *call, const gl_buffer *buffer, uint64_t offset, uint64_t size) {
    if (gl_buffer_is_locked(buffer))
        return reject_locked(call, buffer);
    if (offset <= (uint64_t)buffer->size && size <= buffer->size - offset)
        return true;
    return gl_reject(call, GL_INVALID_OPERATION, "%llu bytes at offset %llu reach outside buffer %u of %td bytes",
                     (unsigned long long)size, (unsigned long long)offset, buffer->object.name, buffer->size);
}

/* GL 4.6 §6.2: only the part that is mapped is out of bounds to these commands. */
static bool validate_unmapped_range(gl_call *call, const gl_buffer *buffer, GLintptr offset, GLsizeiptr size) {
    if (!buffer || !gl_validate_buffer_range(call, buffer, offset, size))
        return false;
    bool overlaps = offset < buffer->map_offset + buffer->map_length && buffer->map_offset < offset + size;
    return !(overlaps && gl_buffer_is_locked(buffer)) || reject_locked(call, buffer);
}

static engine_buffer_range range_of(const gl_buffer *buffer, GLintptr offset, GLsizeiptr size) {
    return (engine_buffer_range){buffer->storage, offset, size};
}

static engine_buffer_range range_to_write(gl_context *ctx, const gl_buffer *buffer, GLintptr offset, GLsizeiptr size) {
    gl_note_buffer_write(ctx, range_of(buffer, offset, size));
    return range_of(buffer, offset, size);
}

static engine_buffer_range range_to_read(gl_call *call, const gl_buffer *buffer, GLintptr offset, GLsizeiptr size) {
    gl_check_buffer_read(call, range_of(buffer, offset, size), GL_BUFFER_UPDATE_BARRIER_BIT);
    return range_of(buffer, offset, size);
}

/* Streaming programs do this for every draw. Keeping the engine's buffer leaves every binding of it valid. */
static void refill_storage(gl_context *ctx, gl_buffer *buffer, const void *data) {
    engine_buffer_range all = range_to_write(ctx, buffer, 0, buffer->size);
    if (!data) {
        engine_reset_buffer(ctx->queue, buffer->storage);
        return;
    }
    engine_invalidate_buffer(ctx->queue, buffer->storage);
    engine_write_buffer(ctx->queue, all, data);
}

static bool replace_storage(gl_context *ctx, gl_buffer *buffer, GLsizeiptr size, const void *data) {
    engine_buffer *storage = size ? engine_buffer_load(ctx->queue, size, data) : NULL;
    if (size && !storage)
        return false;
    engine_buffer *previous = buffer->storage;
    buffer->storage = storage;
    buffer->size = size;
    gl_shared_changed(ctx, GL_DIRTY_ATTRIBUTES | GL_DIRTY_BLOCKS | GL_DIRTY_TEXTURES | GL_DIRTY_IMAGES);
    engine_buffer_unref(previous);
    return true;
}

static bool allocate(gl_call *call, gl_buffer *buffer, GLsizeiptr size, const void *data) {
    if (buffer->immutable)
        return gl_reject(call, GL_INVALID_OPERATION, "buffer %u has immutable storage", buffer->object.name);
    if (buffer->handle_count)
        return gl_reject(call, GL_INVALID_OPERATION, "buffer %u is behind a bindless handle", buffer->object.name);
    gl_buffer_unmap(call->ctx, buffer);
    if (size && size == buffer->size)
        refill_storage(call->ctx, buffer, data);
    else if (!replace_storage(call->ctx, buffer, size, data))
        return gl_reject(call, GL_OUT_OF_MEMORY, "there is no memory for %td bytes", size);
    return true;
}

static bool is_usage(GLenum usage) {
    return usage >= GL_STREAM_DRAW && usage <= GL_DYNAMIC_COPY && usage % 4 != 3;
}

static void set_data(gl_call *call, gl_buffer *buffer, GLsizeiptr size, const void *data, GLenum usage) {
    if (!buffer || !gl_validate_not_negative(call, "size", size))
        return;
    if (!is_usage(usage)) {
        gl_reject_enum(call, "usage", usage);
    } else if (allocate(call, buffer, size, data)) {
        buffer->usage = usage;
        buffer->storage_flags = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_DYNAMIC_STORAGE_BIT;
    }
}

void gl_api_BufferData(gl_call *call, GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
    set_data(call, gl_find_bound_buffer(call, target), size, data, usage);
}

void gl_api_NamedBufferData(gl_call *call, GLuint name, GLsizeiptr size, const void *data, GLenum usage) {
    set_data(call, gl_find_buffer(call, name), size, data, usage);
}

static bool validate_storage(gl_call *call, GLsizeiptr size, GLbitfield flags) {
    GLbitfield access = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;
    GLbitfield defined =
        access | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT | GL_DYNAMIC_STORAGE_BIT | GL_CLIENT_STORAGE_BIT;
    if (size <= 0)
        return gl_reject(call, GL_INVALID_VALUE, "size %td is not positive", size);
    if (flags & ~defined)
        return gl_reject(call, GL_INVALID_VALUE, "flags 0x%X are not defined", flags & ~defined);
    if (flags & GL_MAP_PERSISTENT_BIT && !(flags & access))
        return gl_reject(call, GL_INVALID_VALUE, "GL_MAP_PERSISTENT_BIT needs GL_MAP_READ_BIT or GL_MAP_WRITE_BIT");
    if (flags & GL_MAP_COHERENT_BIT && !(flags & GL_MAP_PERSISTENT_BIT))
        return gl_reject(call, GL_INVALID_VALUE, "GL_MAP_COHERENT_BIT needs GL_MAP_PERSISTENT_BIT");
    return true;
}

static void set_storage(gl_call *call, gl_buffer *buffer, GLsizeiptr size, const void *data, GLbitfield flags) {
    if (!buffer || !validate_storage(call, size, flags) || !allocate(call, buffer, size, data))
        return;
    buffer->usage = GL_DYNAMIC_DRAW;
    buffer->storage_flags = flags;
    buffer->immutable = true;
}

void gl_api_BufferStorage(gl_call *call, GLenum target, GLsizeiptr size, const void *data, GLbitfield flags) {
    set_storage(call, gl_find_bound_buffer(call, target), size, data, flags);
}

void gl_api_NamedBufferStorage(gl_call *call, GLuint name, GLsizeiptr size, const void *data, GLbitfield flags) {
    set_storage(call, gl_find_buffer(call, name), size, data, flags);
}

static void write_range(gl_call *call, gl_buffer *buffer, GLintptr offset, GLsizeiptr size, const void *data) {
    if (!validate_unmapped_range(call, buffer, offset, size))
        return;
    if (buffer->immutable && !(buffer->storage_flags & GL_DYNAMIC_STORAGE_BIT))
        gl_reject(call, GL_INVALID_OPERATION, "buffer %u lacks GL_DYNAMIC_STORAGE_BIT", buffer->object.name);
    else if (size && data)
        engine_write_buffer(call->ctx->queue, range_to_write(call->ctx, buffer, offset, size), data);
}

void gl_api_BufferSubData(gl_call *call, GLenum target, GLintptr offset, GLsizeiptr size, const void *data) {
    write_range(call, gl_find_bound_buffer(call, target), offset, size, data);
}

void gl_api_NamedBufferSubData(gl_call *call, GLuint name, GLintptr offset, GLsizeiptr size, const void *data) {
    write_range(call, gl_find_buffer(call, name), offset, size, data);
}

bool gl_buffer_read(gl_call *call, const gl_buffer *buffer, GLintptr offset, GLsizeiptr size, void *out) {
    return engine_read_buffer(call->ctx->queue, range_of(buffer, offset, size), out, size);
}

static void read_range(gl_call *call, gl_buffer *buffer, GLintptr offset, GLsizeiptr size, void *out) {
    if (buffer && gl_validate_buffer_range(call, buffer, offset, size) &&
        gl_validate_buffer_access(call, buffer, offset, size) && size && out)
        engine_read_buffer(call->ctx->queue, range_to_read(call, buffer, offset, size), out, size);
}

void gl_api_GetBufferSubData(gl_call *call, GLenum target, GLintptr offset, GLsizeiptr size, void *out) {
    read_range(call, gl_find_bound_buffer(call, target), offset, size, out);
}

void gl_api_GetNamedBufferSubData(gl_call *call, GLuint name, GLintptr offset, GLsizeiptr size, void *out) {
    read_range(call, gl_find_buffer(call, name), offset, size, out);
}

static void copy_range(gl_call *call, gl_buffer *from, gl_buffer *to, GLintptr from_offset, GLintptr to_offset,
                       GLsizeiptr size) {
    if (!from || !to)
        return;
    if (gl_buffer_is_locked(from) || gl_buffer_is_locked(to)) {
        reject_locked(call, gl_buffer_is_locked(from) ? from : to);
        return;
    }
    if (!gl_validate_buffer_range(call, from, from_offset, size) ||
        !gl_validate_buffer_range(call, to, to_offset, size))
        return;
    if (from == to && from_offset < to_offset + size && to_offset < from_offset + size)
        gl_reject(call, GL_INVALID_VALUE, "%td bytes at %td and at %td overlap", size, from_offset, to_offset);
    else if (size)
        engine_copy_buffer(call->ctx->queue, range_to_write(call->ctx, to, to_offset, size),
                           range_to_read(call, from, from_offset, size));
}

void gl_api_CopyBufferSubData(gl_call *call, GLenum from_target, GLenum to_target, GLintptr from_offset,
                              GLintptr to_offset, GLsizeiptr size) {
    gl_buffer *from = gl_find_bound_buffer(call, from_target);
    copy_range(call, from, gl_find_bound_buffer(call, to_target), from_offset, to_offset, size);
}

void gl_api_CopyNamedBufferSubData(gl_call *call, GLuint from_name, GLuint to_name, GLintptr from_offset,
                                   GLintptr to_offset, GLsizeiptr size) {
    gl_buffer *from = gl_find_buffer(call, from_name);
    copy_range(call, from, gl_find_buffer(call, to_name), from_offset, to_offset, size);
}

typedef struct {
    GLenum internal_format, format, type;
    const void *data;
} fill_value;

static void fill_range(gl_call *call, gl_buffer *buffer, GLintptr offset, GLsizeiptr size, fill_value value) {
    uint8_t texel[16];
    uint32_t texel_bytes;
    if (!validate_unmapped_range(call, buffer, offset, size) ||
        !gl_pack_buffer_texel(call, value.internal_format, value.format, value.type, value.data, texel, &texel_bytes))
        return;
    if (offset % texel_bytes || size % texel_bytes)
        gl_reject(call, GL_INVALID_VALUE, "offset %td and size %td are not both multiples of the %u bytes of %s",
                  offset, size, texel_bytes, gl_enum_name(value.internal_format));
    else if (size)
        engine_fill_buffer(call->ctx->queue, range_to_write(call->ctx, buffer, offset, size), texel, texel_bytes);
}

static void fill_whole(gl_call *call, gl_buffer *buffer, fill_value value) {
    if (buffer)
        fill_range(call, buffer, 0, buffer->size, value);
}

/* GL 4.6 §6.2.1 has an error of its own for an empty binding. */
static gl_buffer *find_filled(gl_call *call, GLenum target) {
    gl_buffer **binding = gl_find_buffer_target(call, target);
    if (binding && !*binding)
        gl_reject(call, GL_INVALID_VALUE, "no buffer is bound to %s", gl_enum_name(target));
    return binding ? *binding : NULL;
}

void gl_api_ClearBufferSubData(gl_call *call, GLenum target, GLenum internal_format, GLintptr offset, GLsizeiptr size,
                               GLenum format, GLenum type, const void *data) {
    fill_range(call, find_filled(call, target), offset, size, (fill_value){internal_format, format, type, data});
}

void gl_api_ClearNamedBufferSubData(gl_call *call, GLuint name, GLenum internal_format, GLintptr offset,
                                    GLsizeiptr size, GLenum format, GLenum type, const void *data) {
    fill_range(call, gl_find_buffer(call, name), offset, size, (fill_value){internal_format, format, type, data});
}

void gl_api_ClearBufferData(gl_call *call, GLenum target, GLenum internal_format, GLenum format, GLenum type,
                            const void *data) {
    fill_whole(call, find_filled(call, target), (fill_value){internal_format, format, type, data});
}

void gl_api_ClearNamedBufferData(gl_call *call, GLuint name, GLenum internal_format, GLenum format, GLenum type,
                                 const void *data) {
    fill_whole(call, gl_find_buffer(call, name), (fill_value){internal_format, format, type, data});
}

/* Programs use this to orphan a buffer before an unsynchronised map, so queued draws must be left their own bytes. */
void gl_api_InvalidateBufferSubData(gl_call *call, GLuint name, GLintptr offset, GLsizeiptr size) {
    gl_buffer *buffer = gl_find_buffer_value(call, name);
    if (validate_unmapped_range(call, buffer, offset, size) && size && size == buffer->size && !buffer->mapped)
        engine_reset_buffer(call->ctx->queue, buffer->storage);
}

void gl_api_InvalidateBufferData(gl_call *call, GLuint name) {
    const gl_buffer *buffer = gl_find_buffer_value(call, name);
    if (buffer)
        gl_api_InvalidateBufferSubData(call, name, 0, buffer->size);
}
