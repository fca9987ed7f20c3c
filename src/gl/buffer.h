/* gl/buffer.h: buffer objects and where they are bound. */
#pragma once

#include "gl/limits.h"
#include "gl/object.h"

typedef struct {
    gl_object object;
    engine_buffer *storage; /* NULL while the size is 0. Replacing it calls gl_shared_changed */
    GLsizeiptr size;
    GLenum usage;
    bool immutable;
    _Atomic bool was_indexed; /* if not, deleting it need not search the hundreds of indexed bindings */
    GLbitfield storage_flags;

    bool mapped;
    void *map_pointer;
    GLbitfield map_flags;
    GLintptr map_offset;
    GLsizeiptr map_length;
    _Atomic uint32_t handle_count; /* of bindless handles to textures of it */
} gl_buffer;

typedef struct {
    gl_buffer *buffer;
    GLintptr offset;
    GLsizeiptr size; /* 0 for all of it, whatever size it comes to have */
} gl_buffer_binding;

/* The element array's binding is in the vertex array, and indexed feedback bindings are in the feedback object. */
typedef struct {
    gl_buffer *array, *copy_read, *copy_write, *pixel_pack, *pixel_unpack, *texture, *query;
    gl_buffer *draw_indirect, *dispatch_indirect, *parameter;
    gl_buffer *uniform, *storage, *atomic_counter, *feedback, *bindable_uniform;
    gl_buffer_binding uniform_bindings[GL_LIMIT_UNIFORM_BINDINGS];
    gl_buffer_binding storage_bindings[GL_LIMIT_STORAGE_BINDINGS];
    gl_buffer_binding atomic_counter_bindings[GL_LIMIT_ATOMIC_COUNTER_BINDINGS];
} gl_buffer_state;

static inline engine_buffer_range gl_buffer_binding_range(const gl_buffer_binding *binding) {
    if (!binding->buffer)
        return (engine_buffer_range){0};
    return (engine_buffer_range){binding->buffer->storage, binding->offset,
                                 binding->size ? (size_t)binding->size : SIZE_MAX};
}

/* GL 4.6 §6.3.2: while this holds, commands that would read or write the buffer are errors. */
static inline bool gl_buffer_is_locked(const gl_buffer *buffer) {
    return buffer->mapped && !(buffer->map_flags & GL_MAP_PERSISTENT_BIT);
}

/* The pointer that `target` names, or GL_INVALID_ENUM and NULL. */
gl_buffer **gl_find_buffer_target(gl_call *call, GLenum target);
gl_buffer *gl_find_bound_buffer(gl_call *call, GLenum target); /* NULL after an error, as when none is bound */
gl_buffer *gl_find_buffer(gl_call *call, GLuint name);         /* or GL_INVALID_OPERATION and NULL */
gl_buffer *gl_find_buffer_value(gl_call *call, GLuint name);   /* or GL_INVALID_VALUE, which a few commands ask for */
/* For glBind* and its like: `*buffer` is NULL for name 0, and is made if this is the name's first use. */
bool gl_realize_buffer(gl_call *call, GLuint name, gl_buffer **buffer);
/* GL_INVALID_OPERATION if the buffer is locked, or if the bytes are not all inside it. */
bool gl_validate_buffer_access(gl_call *call, const gl_buffer *buffer, uint64_t offset, uint64_t size);

/* GL_INVALID_VALUE if either is negative, or if the bytes are not all inside the buffer. */
bool gl_validate_buffer_range(gl_call *call, const gl_buffer *buffer, GLintptr offset, GLsizeiptr size);

/* Waits for what writes the bytes, of which there is at least one. False if they are not all inside the buffer. */
bool gl_buffer_read(gl_call *call, const gl_buffer *buffer, GLintptr offset, GLsizeiptr size, void *out);
void gl_buffer_unmap(gl_context *ctx, gl_buffer *buffer); /* if it is mapped */

/* Each returns whether that was a change. */
bool gl_buffer_binding_set(gl_buffer_binding *binding, gl_buffer_binding value);
bool gl_buffer_bindings_remove(gl_buffer_binding *bindings, size_t count, const gl_buffer *buffer); /* NULL for all */

/* The offset and size that glBindBufferRange takes for `target`. */
bool gl_validate_binding_range(gl_call *call, GLenum target, GLintptr offset, GLsizeiptr size);

typedef enum { GL_BINDING_NAME, GL_BINDING_START, GL_BINDING_SIZE } gl_binding_property;
int64_t gl_buffer_binding_property(const gl_buffer_binding *binding, gl_binding_property property);

void gl_buffer_state_destroy(gl_context *ctx);
