/* Vertex array objects and their generic attributes. Most commands come in two spellings, which take the bound array or
 * find one by name, and pass on NULL if that fails. */
#include "gl/context.h"

void gl_vertex_array_remove_buffer(gl_vertex_array *array, const gl_buffer *buffer) {
    if (!buffer || array->element_buffer == buffer)
        gl_object_bind(&array->element_buffer, NULL);
    for (uint32_t i = 0; i < GL_ATTRIBUTE_COUNT; i++)
        if (!buffer || array->bindings[i].buffer == buffer)
            gl_object_bind(&array->bindings[i].buffer, NULL);
}

static void release_vertex_array(gl_object *object) {
    gl_vertex_array_remove_buffer((gl_vertex_array *)object, NULL);
}

static gl_attribute_format initial_format(uint32_t attribute) {
    switch (attribute) {
    case GL_ATTRIBUTE_NORMAL:
    case GL_ATTRIBUTE_SECONDARY_COLOR:
        return (gl_attribute_format){3, GL_FLOAT};
    case GL_ATTRIBUTE_FOG_COORD:
    case GL_ATTRIBUTE_COLOR_INDEX:
        return (gl_attribute_format){1, GL_FLOAT};
    case GL_ATTRIBUTE_EDGE_FLAG:
        return (gl_attribute_format){1, GL_UNSIGNED_BYTE};
    default:
        return (gl_attribute_format){4, GL_FLOAT};
    }
}

/* Some programs make an array for every draw, so each starts as a copy of this. */
static gl_vertex_array blank_array;

static void fill_blank_array(void) {
    for (uint32_t i = 0; i < GL_ATTRIBUTE_COUNT; i++) {
        gl_attribute_format format = initial_format(i);
        blank_array.attributes[i] = (gl_attribute){format, gl_attribute_layout(format), .binding = i};
        blank_array.bindings[i].stride = blank_array.attributes[i].layout.size_bytes;
    }
}

gl_vertex_array *gl_vertex_array_create(GLuint name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_blank_array);
    gl_vertex_array *array = gl_object_create(sizeof *array, name, release_vertex_array);
    if (array) {
        memcpy(array->attributes, blank_array.attributes, sizeof array->attributes);
        memcpy(array->bindings, blank_array.bindings, sizeof array->bindings);
    }
    return array;
}

void gl_vertex_array_copy(gl_vertex_array *to, const gl_vertex_array *from) {
    to->enabled = from->enabled;
    gl_object_bind(&to->element_buffer, from->element_buffer);
    for (uint32_t i = 0; i < GL_ATTRIBUTE_COUNT; i++) {
        gl_object_bind(&to->bindings[i].buffer, from->bindings[i].buffer);
        to->bindings[i] = from->bindings[i];
        to->attributes[i] = from->attributes[i];
    }
}

static void *create_vertex_array(gl_context *ctx, GLuint name) {
    return gl_vertex_array_create(name);
}

bool gl_vertex_state_init(gl_context *ctx) {
    gl_vertex_state *state = &ctx->vertex;
    for (uint32_t i = 0; i < GL_ATTRIBUTE_COUNT; i++)
        state->current[i] = (gl_vec4){0, 0, 0, 1};
    state->current[GL_ATTRIBUTE_NORMAL][2] = 1;
    state->current[GL_ATTRIBUTE_COLOR] = (gl_vec4){1, 1, 1, 1};
    state->current[GL_ATTRIBUTE_COLOR_INDEX][0] = 1;
    state->current[GL_ATTRIBUTE_EDGE_FLAG][0] = 1;
    state->initial = gl_vertex_array_create(0);
    state->bound = gl_object_ref(state->initial);
    return state->initial != NULL;
}

void gl_vertex_state_destroy(gl_context *ctx) {
    gl_object_unref(ctx->vertex.bound);
    gl_object_unref(ctx->vertex.initial);
}

static gl_vertex_array *refuse_initial_in_core(gl_call *call, gl_vertex_array *array) {
    if (array->object.name || !gl_is_core(call->ctx))
        return array;
    gl_reject(call, GL_INVALID_OPERATION, "the core profile needs a vertex array object, and 0 is not one");
    return NULL;
}

gl_vertex_array *gl_find_bound_vertex_array(gl_call *call) {
    return refuse_initial_in_core(call, call->ctx->vertex.bound);
}

gl_vertex_array *gl_find_vertex_array(gl_call *call, GLuint name) {
    if (!name)
        return refuse_initial_in_core(call, call->ctx->vertex.initial);
    return gl_find_object(call, &call->ctx->vertex_arrays, "vertex array", name);
}

/* GLES 3.2 §10.3.2: there, the calls that separate formats from bindings refuse the initial array. */
static gl_vertex_array *find_separable(gl_call *call) {
    if (gl_is_es(call->ctx) && !call->ctx->vertex.bound->object.name) {
        gl_reject(call, GL_INVALID_OPERATION, "no vertex array object is bound");
        return NULL;
    }
    return gl_find_bound_vertex_array(call);
}

void gl_api_GenVertexArrays(gl_call *call, GLsizei count, GLuint *names) {
    gl_generate_names(call, &call->ctx->vertex_arrays, count, names);
}

void gl_api_CreateVertexArrays(gl_call *call, GLsizei count, GLuint *names) {
    gl_create_objects(call, &call->ctx->vertex_arrays, count, names, create_vertex_array);
}

GLboolean gl_api_IsVertexArray(gl_call *call, GLuint name) {
    return gl_names_find(&call->ctx->vertex_arrays, name) != NULL;
}

static void bind_array(gl_context *ctx, gl_vertex_array *array) {
    if (gl_object_bind(&ctx->vertex.bound, array))
        ctx->dirty |= GL_DIRTY_ATTRIBUTES;
}

gl_vertex_array *gl_realize_vertex_array(gl_call *call, GLuint name) {
    return gl_realize_generated(call, &call->ctx->vertex_arrays, "vertex array", name, create_vertex_array);
}

void gl_api_BindVertexArray(gl_call *call, GLuint name) {
    gl_vertex_array *array = name ? gl_realize_vertex_array(call, name) : call->ctx->vertex.initial;
    if (array)
        bind_array(call->ctx, array);
}

static void unbind_deleted(gl_context *ctx, void *array) {
    if (ctx->vertex.bound == array)
        bind_array(ctx, ctx->vertex.initial);
}

void gl_api_DeleteVertexArrays(gl_call *call, GLsizei count, const GLuint *names) {
    gl_delete_objects(call, &call->ctx->vertex_arrays, count, names, unbind_deleted);
}

static bool validate_attribute(gl_call *call, const gl_vertex_array *array, GLuint index) {
    return array && gl_validate_index(call, "attribute", index, GL_LIMIT_VERTEX_ATTRIBS);
}

static bool validate_binding(gl_call *call, const gl_vertex_array *array, GLuint index) {
    return array && gl_validate_index(call, "binding", index, GL_LIMIT_VERTEX_ATTRIBS);
}

static bool validate_stride(gl_call *call, GLsizei stride) {
    if (stride > GL_LIMIT_VERTEX_STRIDE)
        return gl_reject(call, GL_INVALID_VALUE, "stride %d is above GL_MAX_VERTEX_ATTRIB_STRIDE", stride);
    return gl_validate_not_negative(call, "stride", stride);
}

void gl_enable_attribute(gl_context *ctx, gl_vertex_array *array, uint32_t attribute, bool enabled) {
    if ((array->enabled >> attribute & 1) == enabled)
        return;
    array->enabled ^= 1U << attribute;
    ctx->dirty |= GL_DIRTY_ATTRIBUTES;
}

static void enable_generic(gl_call *call, gl_vertex_array *array, GLuint index, bool enabled) {
    if (validate_attribute(call, array, index))
        gl_enable_attribute(call->ctx, array, index, enabled);
}

void gl_api_EnableVertexAttribArray(gl_call *call, GLuint index) {
    enable_generic(call, gl_find_bound_vertex_array(call), index, true);
}

/* Programs tidy up with this after unbinding their array. The core profile forbids that, but other drivers allow it. */
void gl_api_DisableVertexAttribArray(gl_call *call, GLuint index) {
    enable_generic(call, call->ctx->vertex.bound, index, false);
}

void gl_api_EnableVertexArrayAttrib(gl_call *call, GLuint name, GLuint index) {
    enable_generic(call, gl_find_vertex_array(call, name), index, true);
}

void gl_api_DisableVertexArrayAttrib(gl_call *call, GLuint name, GLuint index) {
    enable_generic(call, gl_find_vertex_array(call, name), index, false);
}

/* A format that is set already has been validated, and most calls repeat it. */
static bool change_format(gl_call *call, gl_vertex_array *array, uint32_t index, gl_attribute_format format) {
    gl_attribute *attribute = &array->attributes[index];
    if (memcmp(&attribute->format, &format, sizeof format) == 0)
        return true;
    if (!gl_validate_attribute_format(call, index, format))
        return false;
    attribute->format = format;
    attribute->layout = gl_attribute_layout(format);
    return true;
}

void gl_set_attribute_pointer(gl_call *call, uint32_t index, gl_attribute_format format, GLsizei stride,
                              const void *pointer) {
    gl_vertex_array *array = gl_find_bound_vertex_array(call);
    gl_buffer *buffer = call->ctx->buffers.array;
    if (!array || !validate_stride(call, stride))
        return;
    if (array->object.name && !buffer && pointer) {
        gl_reject(call, GL_INVALID_OPERATION,
                  "vertex array %u cannot point at client memory, and no buffer is bound to GL_ARRAY_BUFFER",
                  array->object.name);
        return;
    }
    if (!change_format(call, array, index, format))
        return;

    gl_attribute *attribute = &array->attributes[index];
    attribute->relative_offset = 0;
    attribute->binding = index;
    attribute->given_stride = stride;
    attribute->given_pointer = pointer;
    gl_vertex_binding *binding = &array->bindings[index];
    gl_object_bind(&binding->buffer, buffer);
    binding->offset = (GLintptr)pointer;
    if (index >= GL_ATTRIBUTE_TEX_COORD && format.size == 4)
        gl_legacy_note_q(call->ctx);
    GLsizei element_bytes =
        format.reading == GL_READ_AS_DOUBLE ? format.size * (GLsizei)sizeof(double) : attribute->layout.size_bytes;
    binding->stride = stride ? stride : element_bytes;
    binding->is_client_memory = !buffer && pointer;
    call->ctx->dirty |= GL_DIRTY_ATTRIBUTES;
}

static gl_attribute_format float_format(GLint size, GLenum type, GLboolean normalized) {
    return (gl_attribute_format){size, type, normalized ? GL_READ_AS_NORMALIZED : GL_READ_AS_FLOAT};
}

static void set_generic_pointer(gl_call *call, GLuint index, gl_attribute_format format, GLsizei stride,
                                const void *pointer) {
    if (gl_validate_index(call, "attribute", index, GL_LIMIT_VERTEX_ATTRIBS))
        gl_set_attribute_pointer(call, index, format, stride, pointer);
}

void gl_api_VertexAttribPointer(gl_call *call, GLuint index, GLint size, GLenum type, GLboolean normalized,
                                GLsizei stride, const void *pointer) {
    set_generic_pointer(call, index, float_format(size, type, normalized), stride, pointer);
}

void gl_api_VertexAttribIPointer(gl_call *call, GLuint index, GLint size, GLenum type, GLsizei stride,
                                 const void *pointer) {
    set_generic_pointer(call, index, (gl_attribute_format){size, type, GL_READ_AS_INTEGER}, stride, pointer);
}

void gl_api_VertexAttribLPointer(gl_call *call, GLuint index, GLint size, GLenum type, GLsizei stride,
                                 const void *pointer) {
    set_generic_pointer(call, index, (gl_attribute_format){size, type, GL_READ_AS_DOUBLE}, stride, pointer);
}

static void set_format(gl_call *call, gl_vertex_array *array, GLuint index, gl_attribute_format format, GLuint offset) {
    if (!validate_attribute(call, array, index) ||
        !gl_validate_index(call, "relative offset", offset, GL_LIMIT_VERTEX_RELATIVE_OFFSET + 1) ||
        !change_format(call, array, index, format))
        return;
    array->attributes[index].relative_offset = offset;
    call->ctx->dirty |= GL_DIRTY_ATTRIBUTES;
}

void gl_api_VertexAttribFormat(gl_call *call, GLuint index, GLint size, GLenum type, GLboolean normalized,
                               GLuint offset) {
    set_format(call, find_separable(call), index, float_format(size, type, normalized), offset);
}

void gl_api_VertexAttribIFormat(gl_call *call, GLuint index, GLint size, GLenum type, GLuint offset) {
    set_format(call, find_separable(call), index, (gl_attribute_format){size, type, GL_READ_AS_INTEGER}, offset);
}

void gl_api_VertexAttribLFormat(gl_call *call, GLuint index, GLint size, GLenum type, GLuint offset) {
    set_format(call, find_separable(call), index, (gl_attribute_format){size, type, GL_READ_AS_DOUBLE}, offset);
}

void gl_api_VertexArrayAttribFormat(gl_call *call, GLuint name, GLuint index, GLint size, GLenum type,
                                    GLboolean normalized, GLuint offset) {
    set_format(call, gl_find_vertex_array(call, name), index, float_format(size, type, normalized), offset);
}

void gl_api_VertexArrayAttribIFormat(gl_call *call, GLuint name, GLuint index, GLint size, GLenum type, GLuint offset) {
    set_format(call, gl_find_vertex_array(call, name), index, (gl_attribute_format){size, type, GL_READ_AS_INTEGER},
               offset);
}

void gl_api_VertexArrayAttribLFormat(gl_call *call, GLuint name, GLuint index, GLint size, GLenum type, GLuint offset) {
    set_format(call, gl_find_vertex_array(call, name), index, (gl_attribute_format){size, type, GL_READ_AS_DOUBLE},
               offset);
}

static void set_attribute_binding(gl_call *call, gl_vertex_array *array, GLuint index, GLuint binding) {
    if (!validate_attribute(call, array, index) || !validate_binding(call, array, binding))
        return;
    array->attributes[index].binding = binding;
    call->ctx->dirty |= GL_DIRTY_ATTRIBUTES;
}

void gl_api_VertexAttribBinding(gl_call *call, GLuint index, GLuint binding) {
    set_attribute_binding(call, find_separable(call), index, binding);
}

void gl_api_VertexArrayAttribBinding(gl_call *call, GLuint name, GLuint index, GLuint binding) {
    set_attribute_binding(call, gl_find_vertex_array(call, name), index, binding);
}

static void set_divisor(gl_call *call, gl_vertex_array *array, GLuint binding, GLuint divisor) {
    if (!validate_binding(call, array, binding))
        return;
    array->bindings[binding].divisor = divisor;
    call->ctx->dirty |= GL_DIRTY_ATTRIBUTES;
}

void gl_api_VertexBindingDivisor(gl_call *call, GLuint binding, GLuint divisor) {
    set_divisor(call, find_separable(call), binding, divisor);
}

void gl_api_VertexArrayBindingDivisor(gl_call *call, GLuint name, GLuint binding, GLuint divisor) {
    set_divisor(call, gl_find_vertex_array(call, name), binding, divisor);
}

void gl_api_VertexAttribDivisor(gl_call *call, GLuint index, GLuint divisor) {
    if (!gl_validate_index(call, "attribute", index, GL_LIMIT_VERTEX_ATTRIBS))
        return;
    gl_vertex_array *array = gl_find_bound_vertex_array(call);
    set_attribute_binding(call, array, index, index);
    set_divisor(call, array, index, divisor);
}

static void set_vertex_buffer(gl_call *call, gl_vertex_binding *binding, gl_buffer *buffer, GLintptr offset,
                              GLsizei stride) {
    if (!gl_validate_not_negative(call, "offset", offset) || !validate_stride(call, stride))
        return;
    gl_object_bind(&binding->buffer, buffer);
    binding->offset = offset;
    binding->stride = stride;
    binding->is_client_memory = false;
    call->ctx->dirty |= GL_DIRTY_ATTRIBUTES;
}

static void bind_one(gl_call *call, gl_vertex_array *array, GLuint index, GLuint name, GLintptr offset,
                     GLsizei stride) {
    gl_buffer *buffer;
    if (!validate_binding(call, array, index))
        return;
    if (name && gl_is_es(call->ctx) && !gl_names_is_used(&call->ctx->shared->buffers, name)) /* GLES 3.2 §10.3.1 */
        gl_reject(call, GL_INVALID_OPERATION, "buffer name %u was never generated, or has been deleted", name);
    else if (gl_realize_buffer(call, name, &buffer))
        set_vertex_buffer(call, &array->bindings[index], buffer, offset, stride);
}

void gl_api_BindVertexBuffer(gl_call *call, GLuint index, GLuint buffer, GLintptr offset, GLsizei stride) {
    bind_one(call, find_separable(call), index, buffer, offset, stride);
}

void gl_api_VertexArrayVertexBuffer(gl_call *call, GLuint name, GLuint index, GLuint buffer, GLintptr offset,
                                    GLsizei stride) {
    bind_one(call, gl_find_vertex_array(call, name), index, buffer, offset, stride);
}

/* GL 4.6 §10.3.2: a bad element is skipped, and the others are bound. */
static void bind_several(gl_call *call, gl_vertex_array *array, GLuint first, GLsizei count, const GLuint *names,
                         const GLintptr *offsets, const GLsizei *strides) {
    enum { INITIAL_STRIDE = 16 };
    if (!array || !gl_validate_not_negative(call, "count", count))
        return;
    if ((uint64_t)first + count > GL_LIMIT_VERTEX_ATTRIBS) {
        gl_reject(call, GL_INVALID_OPERATION, "%d from index %u on are not among the %d bindings", count, first,
                  GL_LIMIT_VERTEX_ATTRIBS);
        return;
    }
    for (GLsizei i = 0; i < count; i++) {
        gl_vertex_binding *binding = &array->bindings[first + i];
        gl_buffer *buffer = names && names[i] ? gl_find_buffer(call, names[i]) : NULL;
        if (!names)
            set_vertex_buffer(call, binding, NULL, 0, INITIAL_STRIDE);
        else if (buffer || !names[i])
            set_vertex_buffer(call, binding, buffer, offsets[i], strides[i]);
    }
}

void gl_api_BindVertexBuffers(gl_call *call, GLuint first, GLsizei count, const GLuint *buffers,
                              const GLintptr *offsets, const GLsizei *strides) {
    bind_several(call, find_separable(call), first, count, buffers, offsets, strides);
}

void gl_api_VertexArrayVertexBuffers(gl_call *call, GLuint name, GLuint first, GLsizei count, const GLuint *buffers,
                                     const GLintptr *offsets, const GLsizei *strides) {
    bind_several(call, gl_find_vertex_array(call, name), first, count, buffers, offsets, strides);
}

void gl_api_VertexArrayElementBuffer(gl_call *call, GLuint name, GLuint buffer_name) {
    gl_vertex_array *array = gl_find_vertex_array(call, name);
    gl_buffer *buffer = array && buffer_name ? gl_find_buffer(call, buffer_name) : NULL;
    if (array && (buffer || !buffer_name))
        gl_object_bind(&array->element_buffer, buffer);
}

engine_attribute gl_attribute_source(const gl_vertex_array *array, uint32_t index) {
    static const uint8_t zeros[4 * sizeof(double)];
    const gl_attribute *attribute = &array->attributes[index];
    const gl_vertex_binding *binding = &array->bindings[attribute->binding];
    engine_buffer *storage = binding->buffer ? binding->buffer->storage : NULL;
    if (!storage && !binding->is_client_memory)
        return (engine_attribute){.pointer = zeros, .layout = attribute->layout};
    return (engine_attribute){
        .buffer = storage,
        .pointer = (const void *)((uintptr_t)binding->offset + attribute->relative_offset),
        .layout = attribute->layout,
        .stride_bytes = binding->stride,
        .divisor = binding->divisor,
    };
}
