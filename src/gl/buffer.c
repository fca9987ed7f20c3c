/* The life of a buffer object, and its binding points. */
#include "gl/context.h"

static void release_buffer(gl_object *object) {
    gl_buffer *buffer = (gl_buffer *)object;
    if (buffer->mapped)
        engine_unmap_buffer(buffer->storage);
    engine_buffer_unref(buffer->storage);
}

static void *create_buffer(gl_context *ctx, GLuint name) {
    gl_buffer *buffer = gl_object_create(sizeof *buffer, name, release_buffer);
    if (buffer)
        buffer->usage = GL_STATIC_DRAW;
    return buffer;
}

gl_buffer *gl_find_buffer(gl_call *call, GLuint name) {
    return gl_find_object(call, &call->ctx->shared->buffers, "buffer", name);
}

gl_buffer *gl_find_buffer_value(gl_call *call, GLuint name) {
    gl_buffer *buffer = gl_names_find(&call->ctx->shared->buffers, name);
    if (!buffer)
        gl_reject(call, GL_INVALID_VALUE, "there is no buffer %u", name);
    return buffer;
}

bool gl_realize_buffer(gl_call *call, GLuint name, gl_buffer **buffer) {
    *buffer = name ? gl_realize_object(call, &call->ctx->shared->buffers, "buffer", name, create_buffer) : NULL;
    return *buffer || !name;
}

/* Target, the name of its binding, the member of gl_buffer_state, and the APIs that have it. */
#define TARGET_LIST(X) \
    X(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING, array, ALL) \
    X(GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING, copy_read, ALL) \
    X(GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING, copy_write, ALL) \
    X(GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, pixel_pack, ALL) \
    X(GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, pixel_unpack, ALL) \
    X(GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER_BINDING, texture, ALL) \
    X(GL_QUERY_BUFFER, GL_QUERY_BUFFER_BINDING, query, DESKTOP) \
    X(GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING, draw_indirect, ALL) \
    X(GL_DISPATCH_INDIRECT_BUFFER, GL_DISPATCH_INDIRECT_BUFFER_BINDING, dispatch_indirect, ALL) \
    X(GL_PARAMETER_BUFFER, GL_PARAMETER_BUFFER_BINDING, parameter, DESKTOP) \
    X(GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING, uniform, ALL) \
    X(GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING, storage, ALL) \
    X(GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING, atomic_counter, ALL) \
    X(GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, feedback, ALL) \
    X(GL_UNIFORM_BUFFER_EXT, GL_UNIFORM_BUFFER_BINDING_EXT, bindable_uniform, DESKTOP)

static gl_buffer **look_up_target(gl_context *ctx, GLenum target) {
#define AS_CASE(name, binding_name, member, apis) \
    case name: \
        return GL_IN_##apis >> ctx->profile & 1 ? &ctx->buffers.member : NULL;
    switch (target) {
        TARGET_LIST(AS_CASE)
    case GL_ELEMENT_ARRAY_BUFFER:
        return &ctx->vertex.bound->element_buffer;
    default:
        return NULL;
    }
}

gl_buffer **gl_find_buffer_target(gl_call *call, GLenum target) {
    gl_buffer **binding = look_up_target(call->ctx, target);
    if (!binding)
        gl_reject_enum(call, "buffer target", target);
    return binding;
}

gl_buffer *gl_find_bound_buffer(gl_call *call, GLenum target) {
    gl_buffer **binding = gl_find_buffer_target(call, target);
    if (binding && !*binding)
        gl_reject(call, GL_INVALID_OPERATION, "no buffer is bound to %s", gl_enum_name(target));
    return binding ? *binding : NULL;
}

void gl_api_GenBuffers(gl_call *call, GLsizei count, GLuint *names) {
    gl_generate_names(call, &call->ctx->shared->buffers, count, names);
}

void gl_api_CreateBuffers(gl_call *call, GLsizei count, GLuint *names) {
    gl_create_objects(call, &call->ctx->shared->buffers, count, names, create_buffer);
}

GLboolean gl_api_IsBuffer(gl_call *call, GLuint name) {
    return gl_names_find(&call->ctx->shared->buffers, name) != NULL;
}

void gl_api_BindBuffer(gl_call *call, GLenum target, GLuint name) {
    gl_buffer **binding = gl_find_buffer_target(call, target);
    gl_buffer *buffer;
    if (binding && gl_realize_buffer(call, name, &buffer))
        gl_object_bind(binding, buffer);
}

bool gl_buffer_binding_set(gl_buffer_binding *binding, gl_buffer_binding value) {
    bool moves = binding->offset != value.offset || binding->size != value.size;
    binding->offset = value.offset;
    binding->size = value.size;
    if (value.buffer)
        atomic_store_explicit(&value.buffer->was_indexed, true, memory_order_relaxed);
    return gl_object_bind(&binding->buffer, value.buffer) || moves;
}

bool gl_buffer_bindings_remove(gl_buffer_binding *bindings, size_t count, const gl_buffer *buffer) {
    if (buffer && !buffer->was_indexed)
        return false;
    bool changed = false;
    for (size_t i = 0; i < count; i++)
        if (!buffer || bindings[i].buffer == buffer)
            changed |= gl_buffer_binding_set(&bindings[i], (gl_buffer_binding){0});
    return changed;
}

/* NULL for every buffer. */
static void remove_from_context(gl_context *ctx, const gl_buffer *buffer) {
    gl_buffer_state *state = &ctx->buffers;
#define AS_ADDRESS(name, binding_name, member, apis) &state->member,
    gl_buffer **targets[] = {TARGET_LIST(AS_ADDRESS)};
    for (size_t i = 0; i < UTIL_COUNT(targets); i++)
        if (!buffer || *targets[i] == buffer)
            gl_object_bind(targets[i], NULL);
    gl_buffer_bindings_remove(state->uniform_bindings, GL_LIMIT_UNIFORM_BINDINGS, buffer);
    gl_buffer_bindings_remove(state->storage_bindings, GL_LIMIT_STORAGE_BINDINGS, buffer);
    gl_buffer_bindings_remove(state->atomic_counter_bindings, GL_LIMIT_ATOMIC_COUNTER_BINDINGS, buffer);
}

/* GL 4.6 §5.1.2: it leaves this context's bindings, and those of the containers that are bound, and no others. */
static void unbind_deleted(gl_context *ctx, void *buffer) {
    gl_buffer_unmap(ctx, buffer);
    remove_from_context(ctx, buffer);
    gl_vertex_array_remove_buffer(ctx->vertex.bound, buffer);
    gl_buffer_bindings_remove(ctx->feedback.bound->bindings, GL_LIMIT_FEEDBACK_BUFFERS, buffer);
    ctx->dirty |= GL_DIRTY_ATTRIBUTES | GL_DIRTY_BLOCKS;
}

void gl_api_DeleteBuffers(gl_call *call, GLsizei count, const GLuint *names) {
    gl_delete_objects(call, &call->ctx->shared->buffers, count, names, unbind_deleted);
}

void gl_buffer_state_destroy(gl_context *ctx) {
    remove_from_context(ctx, NULL);
}

typedef struct {
    gl_buffer_binding *bindings;
    uint32_t count;
    uint32_t dirties;
} indexed_target;

static indexed_target look_up_indexed_target(gl_context *ctx, GLenum target) {
    gl_buffer_state *state = &ctx->buffers;
    switch (target) {
    case GL_UNIFORM_BUFFER:
        return (indexed_target){state->uniform_bindings, GL_LIMIT_UNIFORM_BINDINGS, GL_DIRTY_BLOCKS};
    case GL_SHADER_STORAGE_BUFFER:
        return (indexed_target){state->storage_bindings, GL_LIMIT_STORAGE_BINDINGS, GL_DIRTY_BLOCKS};
    case GL_ATOMIC_COUNTER_BUFFER:
        return (indexed_target){state->atomic_counter_bindings, GL_LIMIT_ATOMIC_COUNTER_BINDINGS, GL_DIRTY_BLOCKS};
    case GL_TRANSFORM_FEEDBACK_BUFFER:
        return (indexed_target){ctx->feedback.bound->bindings, GL_LIMIT_FEEDBACK_BUFFERS};
    default:
        return (indexed_target){0};
    }
}

static bool find_indexed_target(gl_call *call, GLenum target, indexed_target *found) {
    *found = look_up_indexed_target(call->ctx, target);
    if (!found->bindings)
        return gl_reject_enum(call, "indexed buffer target", target);
    if (target == GL_TRANSFORM_FEEDBACK_BUFFER && call->ctx->feedback.bound->active)
        return gl_reject(call, GL_INVALID_OPERATION, "transform feedback is active, so its buffers cannot change");
    return true;
}

static bool validate_binding_offset(gl_call *call, GLenum target, GLintptr offset) {
    bool holds_blocks = target == GL_UNIFORM_BUFFER || target == GL_SHADER_STORAGE_BUFFER;
    int alignment = holds_blocks ? GL_LIMIT_BUFFER_OFFSET_ALIGNMENT : 4;
    if (offset % alignment)
        return gl_reject(call, GL_INVALID_VALUE, "offset %td is not a multiple of %d", offset, alignment);
    return gl_validate_not_negative(call, "offset", offset);
}

bool gl_validate_binding_range(gl_call *call, GLenum target, GLintptr offset, GLsizeiptr size) {
    if (size <= 0)
        return gl_reject(call, GL_INVALID_VALUE, "size %td is not positive", size);
    if (target == GL_TRANSFORM_FEEDBACK_BUFFER && size % 4)
        return gl_reject(call, GL_INVALID_VALUE, "size %td is not a multiple of 4", size);
    return validate_binding_offset(call, target, offset);
}

static void bind_indexed(gl_call *call, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size) {
    indexed_target indexed;
    gl_buffer *buffer;
    if (!find_indexed_target(call, target, &indexed) || !gl_validate_index(call, "index", index, indexed.count) ||
        !gl_realize_buffer(call, name, &buffer))
        return;
    gl_object_bind(gl_find_buffer_target(call, target), buffer);
    gl_buffer_binding value = {buffer, buffer ? offset : 0, buffer ? size : 0};
    if (gl_buffer_binding_set(&indexed.bindings[index], value))
        call->ctx->dirty |= indexed.dirties;
}

void gl_api_BindBufferBase(gl_call *call, GLenum target, GLuint index, GLuint name) {
    bind_indexed(call, target, index, name, 0, 0);
}

void gl_api_BindBufferRange(gl_call *call, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size) {
    if (!name || gl_validate_binding_range(call, target, offset, size))
        bind_indexed(call, target, index, name, offset, size);
}

void gl_api_BindBufferOffsetEXT(gl_call *call, GLenum target, GLuint index, GLuint name, GLintptr offset) {
    if (target != GL_TRANSFORM_FEEDBACK_BUFFER)
        gl_reject_enum(call, "transform feedback target", target);
    else if (validate_binding_offset(call, target, offset))
        bind_indexed(call, target, index, name, offset, 0);
}

/* GL 4.6 §6.1.1: a bad element is skipped, and the others are bound. With no `offsets`, buffers are bound whole. */
static void bind_several(gl_call *call, GLenum target, GLuint first, GLsizei count, const GLuint *names,
                         const GLintptr *offsets, const GLsizeiptr *sizes) {
    indexed_target indexed;
    if (!find_indexed_target(call, target, &indexed) || !gl_validate_not_negative(call, "count", count))
        return;
    if ((uint64_t)first + count > indexed.count) {
        gl_reject(call, GL_INVALID_OPERATION, "%d from index %u on are not among the %u bindings", count, first,
                  indexed.count);
        return;
    }
    for (GLsizei i = 0; i < count; i++) {
        gl_buffer_binding value = {0};
        if (names && names[i]) {
            if (offsets && !gl_validate_binding_range(call, target, offsets[i], sizes[i]))
                continue;
            value =
                (gl_buffer_binding){gl_find_buffer(call, names[i]), offsets ? offsets[i] : 0, offsets ? sizes[i] : 0};
            if (!value.buffer)
                continue;
        }
        if (gl_buffer_binding_set(&indexed.bindings[first + i], value))
            call->ctx->dirty |= indexed.dirties;
    }
}

void gl_api_BindBuffersBase(gl_call *call, GLenum target, GLuint first, GLsizei count, const GLuint *names) {
    bind_several(call, target, first, count, names, NULL, NULL);
}

void gl_api_BindBuffersRange(gl_call *call, GLenum target, GLuint first, GLsizei count, const GLuint *names,
                             const GLintptr *offsets, const GLsizeiptr *sizes) {
    bind_several(call, target, first, count, names, offsets, sizes);
}

int64_t gl_buffer_binding_property(const gl_buffer_binding *binding, gl_binding_property property) {
    if (property == GL_BINDING_NAME)
        return gl_object_name(binding->buffer);
    return property == GL_BINDING_START ? binding->offset : binding->size;
}

/* The row's argument holds the target, and below it the property. */
enum { PROPERTY_BITS = 2 };

static bool get_indexed(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    indexed_target indexed = look_up_indexed_target(call->ctx, row->argument >> PROPERTY_BITS);
    value->i64[0] = gl_buffer_binding_property(&indexed.bindings[index], row->argument % (1 << PROPERTY_BITS));
    return true;
}

#define AS_ROW(name, binding_name, member, apis) {binding_name, GL_IN_##apis, GL_FIELD(NAME, 1, buffers.member)},
#define INDEXED_ROW(name, target, property, limit) \
    { \
        name, GL_IN_ALL, GL_COMPUTED(INT64, 1, get_indexed), .argument = (target) << PROPERTY_BITS | (property), \
                                                             .index_count = (limit), .needs_index = true \
    }
#define INDEXED_ROWS(target, limit) \
    INDEXED_ROW(target##_BINDING, target, GL_BINDING_NAME, limit), \
        INDEXED_ROW(target##_START, target, GL_BINDING_START, limit), \
        INDEXED_ROW(target##_SIZE, target, GL_BINDING_SIZE, limit)

const gl_state_row gl_buffer_state_rows[] = {
    INDEXED_ROWS(GL_UNIFORM_BUFFER, GL_LIMIT_UNIFORM_BINDINGS),
    INDEXED_ROWS(GL_SHADER_STORAGE_BUFFER, GL_LIMIT_STORAGE_BINDINGS),
    INDEXED_ROWS(GL_ATOMIC_COUNTER_BUFFER, GL_LIMIT_ATOMIC_COUNTER_BINDINGS),
    INDEXED_ROWS(GL_TRANSFORM_FEEDBACK_BUFFER, GL_LIMIT_FEEDBACK_BUFFERS),
    {GL_MAX_UNIFORM_BUFFER_BINDINGS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_UNIFORM_BINDINGS)},
    {GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_STORAGE_BINDINGS)},
    {GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_ATOMIC_COUNTER_BINDINGS)},
    {GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_BUFFER_OFFSET_ALIGNMENT)},
    {GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_BUFFER_OFFSET_ALIGNMENT)},
    {GL_MIN_MAP_BUFFER_ALIGNMENT, GL_IN_DESKTOP, GL_STATE_CONSTANT(INT, 64)},
    TARGET_LIST(AS_ROW) GL_STATE_END,
};
