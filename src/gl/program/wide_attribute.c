/* Attributes of three or four doubles. One has a single location but is two of the engine's attributes: the linker
 * lends its upper half the number of an attribute that the shader does not use. */
#include "gl/program/objects.h"

void gl_bind_upper_halves(gl_context *ctx, uint32_t enabled_arrays) {
    const link_program *linked = &ctx->program.running[IR_STAGE_VERTEX].executable->linked;
    const gl_vertex_array *array = ctx->vertex.bound;
    UTIL_FOR_EACH_BIT(lent, linked->upper_halves) {
        uint32_t attribute = linked->lower_halves[lent];
        engine_attribute *half = &ctx->engine.attributes[lent];
        GLint size = array->attributes[attribute].format.size;
        if ((enabled_arrays >> attribute & 1) && array->attributes[attribute].format.reading == GL_READ_AS_DOUBLE &&
            size > 2) {
            *half = gl_attribute_source(array, attribute);
            if (half->buffer || array->bindings[array->attributes[attribute].binding].is_client_memory) {
                half->pointer = (const uint8_t *)half->pointer + 2 * sizeof(double);
                half->layout = format_array_layout(FORMAT_UINT, 32, 2 * (uint32_t)(size - 2));
            }
        } else {
            *half = (engine_attribute){.pointer = ctx->program.upper_values[attribute],
                                       .layout = format_array_layout(FORMAT_UINT, 32, 4)};
        }
    }
}

void gl_api_VertexAttribL(gl_call *call, GLuint index, const GLdouble *value) {
    gl_context *ctx = call->ctx;
    if (!gl_validate_index(call, "attribute", index, GL_LIMIT_VERTEX_ATTRIBS))
        return;
    gl_vec4 lower;
    memcpy(&lower, value, sizeof lower);
    if (ctx->gate & GL_GATE_BATCH)
        gl_immediate_flush(ctx);
    memcpy(ctx->program.upper_values[index], value + 2, sizeof ctx->program.upper_values[index]);
    gl_api_VertexAttrib(call, index, lower);
}

void gl_api_GetVertexAttribLdv(gl_call *call, GLuint index, GLenum pname, GLdouble *values) {
    gl_context *ctx = call->ctx;
    gl_api_GetVertexAttribdv(call, index, pname, values);
    if (pname != GL_CURRENT_VERTEX_ATTRIB || index >= GL_LIMIT_VERTEX_ATTRIBS ||
        (index == 0 && gl_is_compatibility(ctx)))
        return;
    memcpy(values, &ctx->vertex.current[index], sizeof(gl_vec4));
    memcpy(values + 2, ctx->program.upper_values[index], sizeof ctx->program.upper_values[index]);
}

/* A 64-bit integer or a handle is carried like a double with the same bits. */
void gl_api_VertexAttribL1ui64ARB(gl_call *call, GLuint index, GLuint64EXT x) {
    GLdouble value[4] = {0};
    memcpy(value, &x, sizeof x);
    gl_api_VertexAttribL(call, index, value);
}

void gl_api_VertexAttribL1ui64vARB(gl_call *call, GLuint index, const GLuint64EXT *v) {
    gl_api_VertexAttribL1ui64ARB(call, index, *v);
}

void gl_api_GetVertexAttribLui64vARB(gl_call *call, GLuint index, GLenum pname, GLuint64EXT *params) {
    bool is_current = pname == GL_CURRENT_VERTEX_ATTRIB;
    GLdouble values[4] = {-1};
    if (is_current)
        memcpy(values, params, sizeof values); /* to stay as they are after an error */
    gl_api_GetVertexAttribLdv(call, index, pname, values);
    if (is_current)
        memcpy(params, values, sizeof values);
    else if (values[0] >= 0)
        *params = (GLuint64EXT)values[0];
}
