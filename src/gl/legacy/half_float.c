/* The commands of NV_half_float that set several attributes. The generator writes the others. */
#include "gl/dispatch.h"

/* Backward, so that attribute 0, which makes the vertex, comes last. */
static void set_attributes(gl_call *call, GLuint first, GLsizei count, size_t size, const GLhalfNV *halves) {
    if (!gl_validate_not_negative(call, "n", count) ||
        (count && !gl_validate_index(call, "attribute", first, GL_LIMIT_VERTEX_ATTRIBS)))
        return;
    for (size_t i = UTIL_MIN((size_t)count, GL_LIMIT_VERTEX_ATTRIBS - first); i-- > 0;) {
        gl_vec4 value = {0, 0, 0, 1};
        for (size_t c = 0; c < size; c++)
            value[c] = gl_half_to_float(halves[i * size + c]);
        gl_api_VertexAttrib(call, first + (GLuint)i, value);
    }
}

void gl_api_VertexAttribs1hvNV(gl_call *call, GLuint index, GLsizei n, const GLhalfNV *values) {
    set_attributes(call, index, n, 1, values);
}

void gl_api_VertexAttribs2hvNV(gl_call *call, GLuint index, GLsizei n, const GLhalfNV *values) {
    set_attributes(call, index, n, 2, values);
}

void gl_api_VertexAttribs3hvNV(gl_call *call, GLuint index, GLsizei n, const GLhalfNV *values) {
    set_attributes(call, index, n, 3, values);
}

void gl_api_VertexAttribs4hvNV(gl_call *call, GLuint index, GLsizei n, const GLhalfNV *values) {
    set_attributes(call, index, n, 4, values);
}
