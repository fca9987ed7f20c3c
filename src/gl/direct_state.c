/* EXT_direct_state_access for buffers and vertex arrays. It differs from GL 4.5's in making an object on its first use,
 * as binding would, so each command does that and then calls the one that it stands for. */
#include "gl/context.h"

static bool realize_buffer(gl_call *call, GLuint name) {
    gl_buffer *buffer;
    return gl_realize_buffer(call, name, &buffer);
}

void gl_api_NamedBufferDataEXT(gl_call *call, GLuint buffer, GLsizeiptr size, const void *data, GLenum usage) {
    if (realize_buffer(call, buffer))
        gl_api_NamedBufferData(call, buffer, size, data, usage);
}

void gl_api_NamedBufferStorageEXT(gl_call *call, GLuint buffer, GLsizeiptr size, const void *data, GLbitfield flags) {
    if (realize_buffer(call, buffer))
        gl_api_NamedBufferStorage(call, buffer, size, data, flags);
}

void gl_api_NamedBufferSubDataEXT(gl_call *call, GLuint buffer, GLintptr offset, GLsizeiptr size, const void *data) {
    if (realize_buffer(call, buffer))
        gl_api_NamedBufferSubData(call, buffer, offset, size, data);
}

void gl_api_GetNamedBufferSubDataEXT(gl_call *call, GLuint buffer, GLintptr offset, GLsizeiptr size, void *out) {
    if (realize_buffer(call, buffer))
        gl_api_GetNamedBufferSubData(call, buffer, offset, size, out);
}

void gl_api_ClearNamedBufferDataEXT(gl_call *call, GLuint buffer, GLenum internal_format, GLenum format, GLenum type,
                                    const void *data) {
    if (realize_buffer(call, buffer))
        gl_api_ClearNamedBufferData(call, buffer, internal_format, format, type, data);
}

void gl_api_ClearNamedBufferSubDataEXT(gl_call *call, GLuint buffer, GLenum internal_format, GLsizeiptr offset,
                                       GLsizeiptr size, GLenum format, GLenum type, const void *data) {
    if (realize_buffer(call, buffer))
        gl_api_ClearNamedBufferSubData(call, buffer, internal_format, offset, size, format, type, data);
}

void *gl_api_MapNamedBufferEXT(gl_call *call, GLuint buffer, GLenum access) {
    return realize_buffer(call, buffer) ? gl_api_MapNamedBuffer(call, buffer, access) : NULL;
}

void *gl_api_MapNamedBufferRangeEXT(gl_call *call, GLuint buffer, GLintptr offset, GLsizeiptr length,
                                    GLbitfield flags) {
    return realize_buffer(call, buffer) ? gl_api_MapNamedBufferRange(call, buffer, offset, length, flags) : NULL;
}

void gl_api_FlushMappedNamedBufferRangeEXT(gl_call *call, GLuint buffer, GLintptr offset, GLsizeiptr length) {
    if (realize_buffer(call, buffer))
        gl_api_FlushMappedNamedBufferRange(call, buffer, offset, length);
}

GLboolean gl_api_UnmapNamedBufferEXT(gl_call *call, GLuint buffer) {
    return realize_buffer(call, buffer) && gl_api_UnmapNamedBuffer(call, buffer);
}

void gl_api_GetNamedBufferParameterivEXT(gl_call *call, GLuint buffer, GLenum name, GLint *out) {
    if (realize_buffer(call, buffer))
        gl_api_GetNamedBufferParameteriv(call, buffer, name, out);
}

void gl_api_GetNamedBufferPointervEXT(gl_call *call, GLuint buffer, GLenum name, void **out) {
    if (realize_buffer(call, buffer))
        gl_api_GetNamedBufferPointerv(call, buffer, name, out);
}

void gl_api_NamedCopyBufferSubDataEXT(gl_call *call, GLuint from, GLuint to, GLintptr from_offset, GLintptr to_offset,
                                      GLsizeiptr size) {
    if (realize_buffer(call, from) && realize_buffer(call, to))
        gl_api_CopyNamedBufferSubData(call, from, to, from_offset, to_offset, size);
}

/* The selectors that the older commands go by. They are swapped in for one command, so they hold no references. */
typedef struct {
    gl_vertex_array *array;
    gl_buffer *buffer;
    uint32_t texture;
    bool is_valid;
} selection;

static selection current_selection(const gl_context *ctx) {
    return (selection){ctx->vertex.bound, ctx->buffers.array, ctx->vertex.client_active_texture, true};
}

static void swap_selection(gl_context *ctx, selection *other) {
    selection previous = current_selection(ctx);
    ctx->vertex.bound = other->array;
    ctx->buffers.array = other->buffer;
    ctx->vertex.client_active_texture = other->texture;
    *other = previous;
}

/* Runs `command` with the selectors of `chosen`, unless choosing them was an error. */
#define WITH(chosen, command) \
    do { \
        selection swapped = (chosen); \
        if (swapped.is_valid) { \
            swap_selection(call->ctx, &swapped); \
            command; \
            swap_selection(call->ctx, &swapped); \
        } \
    } while (0)

static selection array_named(gl_call *call, GLuint name) {
    selection chosen = current_selection(call->ctx);
    chosen.array = gl_realize_vertex_array(call, name);
    chosen.is_valid = chosen.array != NULL;
    return chosen;
}

static selection array_and_buffer(gl_call *call, GLuint array, GLuint buffer, GLintptr offset) {
    selection chosen = array_named(call, array);
    chosen.is_valid = chosen.is_valid && gl_realize_buffer(call, buffer, &chosen.buffer) &&
                      gl_validate_not_negative(call, "offset", offset);
    return chosen;
}

static selection with_unit(gl_call *call, selection chosen, GLuint unit) {
    chosen.texture = unit;
    chosen.is_valid =
        chosen.is_valid && gl_validate_index(call, "set of texture coordinates", unit, GL_LIMIT_TEXTURE_COORDS);
    return chosen;
}

static bool is_texture_name(GLenum name) {
    return name - GL_TEXTURE0 < GL_LIMIT_TEXTURE_COORDS;
}

static selection with_texture(gl_call *call, selection chosen, GLenum texture) {
    if (!is_texture_name(texture))
        chosen.is_valid = gl_reject_enum(call, "set of texture coordinates", texture);
    return with_unit(call, chosen, texture - GL_TEXTURE0);
}

void gl_api_VertexArrayVertexOffsetEXT(gl_call *call, GLuint array, GLuint buffer, GLint size, GLenum type,
                                       GLsizei stride, GLintptr offset) {
    WITH(array_and_buffer(call, array, buffer, offset),
         gl_api_VertexPointer(call, size, type, stride, (const void *)offset));
}

void gl_api_VertexArrayNormalOffsetEXT(gl_call *call, GLuint array, GLuint buffer, GLenum type, GLsizei stride,
                                       GLintptr offset) {
    WITH(array_and_buffer(call, array, buffer, offset), gl_api_NormalPointer(call, type, stride, (const void *)offset));
}

void gl_api_VertexArrayColorOffsetEXT(gl_call *call, GLuint array, GLuint buffer, GLint size, GLenum type,
                                      GLsizei stride, GLintptr offset) {
    WITH(array_and_buffer(call, array, buffer, offset),
         gl_api_ColorPointer(call, size, type, stride, (const void *)offset));
}

void gl_api_VertexArraySecondaryColorOffsetEXT(gl_call *call, GLuint array, GLuint buffer, GLint size, GLenum type,
                                               GLsizei stride, GLintptr offset) {
    WITH(array_and_buffer(call, array, buffer, offset),
         gl_api_SecondaryColorPointer(call, size, type, stride, (const void *)offset));
}

void gl_api_VertexArrayFogCoordOffsetEXT(gl_call *call, GLuint array, GLuint buffer, GLenum type, GLsizei stride,
                                         GLintptr offset) {
    WITH(array_and_buffer(call, array, buffer, offset),
         gl_api_FogCoordPointer(call, type, stride, (const void *)offset));
}

void gl_api_VertexArrayIndexOffsetEXT(gl_call *call, GLuint array, GLuint buffer, GLenum type, GLsizei stride,
                                      GLintptr offset) {
    WITH(array_and_buffer(call, array, buffer, offset), gl_api_IndexPointer(call, type, stride, (const void *)offset));
}

void gl_api_VertexArrayEdgeFlagOffsetEXT(gl_call *call, GLuint array, GLuint buffer, GLsizei stride, GLintptr offset) {
    WITH(array_and_buffer(call, array, buffer, offset), gl_api_EdgeFlagPointer(call, stride, (const void *)offset));
}

void gl_api_VertexArrayTexCoordOffsetEXT(gl_call *call, GLuint array, GLuint buffer, GLint size, GLenum type,
                                         GLsizei stride, GLintptr offset) {
    WITH(array_and_buffer(call, array, buffer, offset),
         gl_api_TexCoordPointer(call, size, type, stride, (const void *)offset));
}

void gl_api_VertexArrayVertexAttribOffsetEXT(gl_call *call, GLuint array, GLuint buffer, GLuint index, GLint size,
                                             GLenum type, GLboolean normalized, GLsizei stride, GLintptr offset) {
    WITH(array_and_buffer(call, array, buffer, offset),
         gl_api_VertexAttribPointer(call, index, size, type, normalized, stride, (const void *)offset));
}

void gl_api_VertexArrayVertexAttribIOffsetEXT(gl_call *call, GLuint array, GLuint buffer, GLuint index, GLint size,
                                              GLenum type, GLsizei stride, GLintptr offset) {
    WITH(array_and_buffer(call, array, buffer, offset),
         gl_api_VertexAttribIPointer(call, index, size, type, stride, (const void *)offset));
}

void gl_api_VertexArrayVertexAttribLOffsetEXT(gl_call *call, GLuint array, GLuint buffer, GLuint index, GLint size,
                                              GLenum type, GLsizei stride, GLintptr offset) {
    WITH(array_and_buffer(call, array, buffer, offset),
         gl_api_VertexAttribLPointer(call, index, size, type, stride, (const void *)offset));
}

void gl_api_VertexArrayMultiTexCoordOffsetEXT(gl_call *call, GLuint array, GLuint buffer, GLenum texture, GLint size,
                                              GLenum type, GLsizei stride, GLintptr offset) {
    WITH(with_texture(call, array_and_buffer(call, array, buffer, offset), texture),
         gl_api_TexCoordPointer(call, size, type, stride, (const void *)offset));
}

void gl_api_MultiTexCoordPointerEXT(gl_call *call, GLenum texture, GLint size, GLenum type, GLsizei stride,
                                    const void *pointer) {
    WITH(with_texture(call, current_selection(call->ctx), texture),
         gl_api_TexCoordPointer(call, size, type, stride, pointer));
}

void gl_api_EnableVertexArrayAttribEXT(gl_call *call, GLuint array, GLuint index) {
    WITH(array_named(call, array), gl_api_EnableVertexAttribArray(call, index));
}

void gl_api_DisableVertexArrayAttribEXT(gl_call *call, GLuint array, GLuint index) {
    WITH(array_named(call, array), gl_api_DisableVertexAttribArray(call, index));
}

void gl_api_VertexArrayBindVertexBufferEXT(gl_call *call, GLuint array, GLuint index, GLuint buffer, GLintptr offset,
                                           GLsizei stride) {
    WITH(array_named(call, array), gl_api_BindVertexBuffer(call, index, buffer, offset, stride));
}

void gl_api_VertexArrayVertexAttribFormatEXT(gl_call *call, GLuint array, GLuint index, GLint size, GLenum type,
                                             GLboolean normalized, GLuint offset) {
    WITH(array_named(call, array), gl_api_VertexAttribFormat(call, index, size, type, normalized, offset));
}

void gl_api_VertexArrayVertexAttribIFormatEXT(gl_call *call, GLuint array, GLuint index, GLint size, GLenum type,
                                              GLuint offset) {
    WITH(array_named(call, array), gl_api_VertexAttribIFormat(call, index, size, type, offset));
}

void gl_api_VertexArrayVertexAttribLFormatEXT(gl_call *call, GLuint array, GLuint index, GLint size, GLenum type,
                                              GLuint offset) {
    WITH(array_named(call, array), gl_api_VertexAttribLFormat(call, index, size, type, offset));
}

void gl_api_VertexArrayVertexAttribBindingEXT(gl_call *call, GLuint array, GLuint index, GLuint binding) {
    WITH(array_named(call, array), gl_api_VertexAttribBinding(call, index, binding));
}

void gl_api_VertexArrayVertexBindingDivisorEXT(gl_call *call, GLuint array, GLuint binding, GLuint divisor) {
    WITH(array_named(call, array), gl_api_VertexBindingDivisor(call, binding, divisor));
}

void gl_api_VertexArrayVertexAttribDivisorEXT(gl_call *call, GLuint array, GLuint index, GLuint divisor) {
    WITH(array_named(call, array), gl_api_VertexAttribDivisor(call, index, divisor));
}

typedef void client_switch(gl_call *call, GLenum name);

static void switch_in_array(gl_call *call, GLuint array, GLenum name, client_switch *set) {
    if (is_texture_name(name))
        WITH(with_texture(call, array_named(call, array), name), set(call, GL_TEXTURE_COORD_ARRAY));
    else
        WITH(array_named(call, array), set(call, name));
}

void gl_api_EnableVertexArrayEXT(gl_call *call, GLuint array, GLenum name) {
    switch_in_array(call, array, name, gl_api_EnableClientState);
}

void gl_api_DisableVertexArrayEXT(gl_call *call, GLuint array, GLenum name) {
    switch_in_array(call, array, name, gl_api_DisableClientState);
}

static void switch_unit(gl_call *call, GLenum name, GLuint unit, client_switch *set) {
    if (name == GL_TEXTURE_COORD_ARRAY)
        WITH(with_unit(call, current_selection(call->ctx), unit), set(call, name));
    else
        gl_reject_enum(call, "indexed array", name);
}

void gl_api_EnableClientStateiEXT(gl_call *call, GLenum name, GLuint unit) {
    switch_unit(call, name, unit, gl_api_EnableClientState);
}

void gl_api_DisableClientStateiEXT(gl_call *call, GLenum name, GLuint unit) {
    switch_unit(call, name, unit, gl_api_DisableClientState);
}

/* Unlike glGetIntegerv, this also gives the arrays' pointers, which are offsets. */
static void get_as_integer(gl_call *call, GLenum name, GLint *out) {
    bool is_pointer = (name >= GL_VERTEX_ARRAY_POINTER && name <= GL_EDGE_FLAG_ARRAY_POINTER) ||
                      name == GL_FOG_COORD_ARRAY_POINTER || name == GL_SECONDARY_COLOR_ARRAY_POINTER;
    if (!is_pointer) {
        gl_api_GetIntegerv(call, name, out);
        return;
    }
    void *pointer = NULL;
    gl_api_GetPointerv(call, name, &pointer);
    *out = (GLint)(uintptr_t)pointer;
}

void gl_api_GetVertexArrayIntegervEXT(gl_call *call, GLuint array, GLenum name, GLint *out) {
    WITH(array_named(call, array), get_as_integer(call, name, out));
}

void gl_api_GetVertexArrayPointervEXT(gl_call *call, GLuint array, GLenum name, void **out) {
    WITH(array_named(call, array), gl_api_GetPointerv(call, name, out));
}

void gl_api_GetVertexArrayIntegeri_vEXT(gl_call *call, GLuint array, GLuint index, GLenum name, GLint *out) {
    int64_t unused;
    if (gl_attribute_property(call->ctx->vertex.bound, 0, name, &unused))
        WITH(array_named(call, array), gl_api_GetVertexAttribiv(call, index, name, out));
    else
        WITH(array_named(call, array), gl_api_GetIntegeri_v(call, name, index, out));
}

void gl_api_GetVertexArrayPointeri_vEXT(gl_call *call, GLuint array, GLuint index, GLenum name, void **out) {
    if (name == GL_VERTEX_ATTRIB_ARRAY_POINTER)
        WITH(array_named(call, array), gl_api_GetVertexAttribPointerv(call, index, name, out));
    else
        WITH(array_named(call, array), gl_api_GetPointeri_vEXT(call, name, index, out));
}
