/* Asking about vertex arrays and the current values of generic attributes. */
#include "gl/context.h"

bool gl_attribute_property(const gl_vertex_array *array, uint32_t index, GLenum name, int64_t *value) {
    const gl_attribute *attribute = &array->attributes[index];
    const gl_vertex_binding *binding = &array->bindings[attribute->binding];
    const struct {
        GLenum name;
        int64_t value;
    } properties[] = {
        {GL_VERTEX_ATTRIB_ARRAY_ENABLED, array->enabled >> index & 1},
        {GL_VERTEX_ATTRIB_ARRAY_SIZE, attribute->format.size},
        {GL_VERTEX_ATTRIB_ARRAY_TYPE, attribute->format.type},
        {GL_VERTEX_ATTRIB_ARRAY_STRIDE, attribute->given_stride},
        {GL_VERTEX_ATTRIB_ARRAY_NORMALIZED, attribute->format.reading == GL_READ_AS_NORMALIZED},
        {GL_VERTEX_ATTRIB_ARRAY_INTEGER, attribute->format.reading == GL_READ_AS_INTEGER},
        {GL_VERTEX_ATTRIB_ARRAY_LONG, attribute->format.reading == GL_READ_AS_DOUBLE},
        {GL_VERTEX_ATTRIB_ARRAY_DIVISOR, binding->divisor},
        {GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, gl_object_name(binding->buffer)},
        {GL_VERTEX_ATTRIB_BINDING, attribute->binding},
        {GL_VERTEX_ATTRIB_RELATIVE_OFFSET, attribute->relative_offset},
    };
    for (size_t i = 0; i < UTIL_COUNT(properties); i++) {
        if (properties[i].name == name) {
            *value = properties[i].value;
            return true;
        }
    }
    return false;
}

static bool read_binding_property(const gl_vertex_binding *binding, GLenum name, int64_t *value) {
    switch (name) {
    case GL_VERTEX_BINDING_BUFFER:
        *value = gl_object_name(binding->buffer);
        return true;
    case GL_VERTEX_BINDING_OFFSET:
        *value = binding->offset;
        return true;
    case GL_VERTEX_BINDING_STRIDE:
        *value = binding->stride;
        return true;
    case GL_VERTEX_BINDING_DIVISOR:
        *value = binding->divisor;
        return true;
    default:
        return false;
    }
}

static bool validate_index(gl_call *call, GLuint index) {
    return gl_validate_index(call, "attribute", index, GL_LIMIT_VERTEX_ATTRIBS);
}

/* `stored` is how the call takes the bits of the current value. */
static void get_attribute(gl_call *call, GLuint index, GLenum name, gl_state_type stored, gl_state_type to, void *out) {
    gl_context *ctx = call->ctx;
    int64_t property;
    if (!validate_index(call, index))
        return;
    if (gl_attribute_property(ctx->vertex.bound, index, name, &property)) {
        gl_state_convert_integer(property, to, out);
    } else if (name != GL_CURRENT_VERTEX_ATTRIB) {
        gl_reject_enum(call, "attribute parameter", name);
    } else if (index == 0 && gl_is_compatibility(ctx)) {
        gl_reject(call, GL_INVALID_OPERATION, "attribute 0 is the vertex, and has no current value");
    } else {
        gl_state_value value = {stored, 4};
        memcpy(value.u, &ctx->vertex.current[index], sizeof(gl_vec4));
        gl_state_convert(&value, to, out);
    }
}

void gl_api_GetVertexAttribfv(gl_call *call, GLuint index, GLenum name, GLfloat *out) {
    get_attribute(call, index, name, GL_STATE_FLOAT, GL_STATE_FLOAT, out);
}

void gl_api_GetVertexAttribdv(gl_call *call, GLuint index, GLenum name, GLdouble *out) {
    get_attribute(call, index, name, GL_STATE_FLOAT, GL_STATE_DOUBLE, out);
}

void gl_api_GetVertexAttribiv(gl_call *call, GLuint index, GLenum name, GLint *out) {
    get_attribute(call, index, name, GL_STATE_FLOAT, GL_STATE_INT, out);
}

void gl_api_GetVertexAttribIiv(gl_call *call, GLuint index, GLenum name, GLint *out) {
    get_attribute(call, index, name, GL_STATE_INT, GL_STATE_INT, out);
}

void gl_api_GetVertexAttribIuiv(gl_call *call, GLuint index, GLenum name, GLuint *out) {
    get_attribute(call, index, name, GL_STATE_UINT, GL_STATE_UINT, out);
}

void gl_api_GetVertexAttribPointerv(gl_call *call, GLuint index, GLenum name, void **out) {
    if (!validate_index(call, index))
        return;
    if (name == GL_VERTEX_ATTRIB_ARRAY_POINTER)
        *out = (void *)call->ctx->vertex.bound->attributes[index].given_pointer;
    else
        gl_reject_enum(call, "attribute pointer", name);
}

void gl_api_GetVertexArrayiv(gl_call *call, GLuint array_name, GLenum name, GLint *out) {
    const gl_vertex_array *array = gl_find_vertex_array(call, array_name);
    if (name != GL_ELEMENT_ARRAY_BUFFER_BINDING)
        gl_reject_enum(call, "vertex array parameter", name);
    else if (array)
        *out = (GLint)gl_object_name(array->element_buffer);
}

void gl_api_GetVertexArrayIndexediv(gl_call *call, GLuint array_name, GLuint index, GLenum name, GLint *out) {
    const gl_vertex_array *array = gl_find_vertex_array(call, array_name);
    int64_t value;
    if (!array || !validate_index(call, index))
        return;
    if (gl_attribute_property(array, index, name, &value) ||
        read_binding_property(&array->bindings[index], name, &value))
        gl_state_convert_integer(value, GL_STATE_INT, out);
    else
        gl_reject_enum(call, "attribute parameter", name);
}

void gl_api_GetVertexArrayIndexed64iv(gl_call *call, GLuint array_name, GLuint index, GLenum name, GLint64 *out) {
    const gl_vertex_array *array = gl_find_vertex_array(call, array_name);
    if (name != GL_VERTEX_BINDING_OFFSET)
        gl_reject_enum(call, "64-bit binding parameter", name);
    else if (array && validate_index(call, index))
        *out = array->bindings[index].offset;
}

static bool get_binding(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    return read_binding_property(&call->ctx->vertex.bound->bindings[index], row->name, value->i64);
}

static bool get_element_buffer(gl_call *call, const gl_state_row *row, uint32_t index, gl_state_value *value) {
    value->p[0] = call->ctx->vertex.bound->element_buffer;
    return true;
}

#define PER_BINDING GL_COMPUTED(INT64, 1, get_binding), .index_count = GL_LIMIT_VERTEX_ATTRIBS, .needs_index = true

const gl_state_row gl_vertex_array_state_rows[] = {
    {GL_VERTEX_ARRAY_BINDING, GL_IN_ALL, GL_FIELD(NAME, 1, vertex.bound)},
    {GL_ELEMENT_ARRAY_BUFFER_BINDING, GL_IN_ALL, GL_COMPUTED(NAME, 1, get_element_buffer)},
    {GL_VERTEX_BINDING_BUFFER, GL_IN_ALL, PER_BINDING},
    {GL_VERTEX_BINDING_OFFSET, GL_IN_ALL, PER_BINDING},
    {GL_VERTEX_BINDING_STRIDE, GL_IN_ALL, PER_BINDING},
    {GL_VERTEX_BINDING_DIVISOR, GL_IN_ALL, PER_BINDING},
    {GL_MAX_VERTEX_ATTRIBS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_VERTEX_ATTRIBS)},
    {GL_MAX_VERTEX_ATTRIB_BINDINGS, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_VERTEX_ATTRIBS)},
    {GL_MAX_VERTEX_ATTRIB_STRIDE, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_VERTEX_STRIDE)},
    {GL_MAX_VERTEX_ATTRIB_RELATIVE_OFFSET, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_VERTEX_RELATIVE_OFFSET)},
    GL_STATE_END,
};
