/* The draws whose numbers are arguments. Each is the most general of its kind, with some arguments fixed. */
#include "gl/context.h"

static bool validate_counts(gl_call *call, GLsizei count, GLsizei instances) {
    if (UTIL_LIKELY(count >= 0 && instances >= 0))
        return true;
    return gl_validate_not_negative(call, "count", count) &&
           gl_validate_not_negative(call, "instance count", instances);
}

void gl_api_DrawArraysInstancedBaseInstance(gl_call *call, GLenum mode, GLint first, GLsizei count, GLsizei instances,
                                            GLuint base_instance) {
    engine_draw_call draw;
    if (!validate_counts(call, count, instances) || !gl_validate_not_negative(call, "first", first) ||
        !gl_begin_draw(call, mode, &draw))
        return;
    draw.first = first;
    draw.count = count;
    draw.instance_count = instances;
    draw.base_instance = base_instance;
    gl_submit_draw(call->ctx, &draw);
}

void gl_api_DrawArraysInstanced(gl_call *call, GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    gl_api_DrawArraysInstancedBaseInstance(call, mode, first, count, instances, 0);
}

void gl_api_DrawArrays(gl_call *call, GLenum mode, GLint first, GLsizei count) {
    gl_api_DrawArraysInstancedBaseInstance(call, mode, first, count, 1, 0);
}

static bool begin_indexed_draw(gl_call *call, GLenum mode, GLenum type, engine_draw_call *draw) {
    return gl_validate_index_type(call, type) && gl_begin_draw(call, mode, draw) && gl_use_indices(call, type, draw);
}

void gl_api_DrawElementsInstancedBaseVertexBaseInstance(gl_call *call, GLenum mode, GLsizei count, GLenum type,
                                                        const void *indices, GLsizei instances, GLint base_vertex,
                                                        GLuint base_instance) {
    engine_draw_call draw;
    if (!validate_counts(call, count, instances) || !begin_indexed_draw(call, mode, type, &draw))
        return;
    draw.indices = indices;
    draw.count = count;
    draw.instance_count = instances;
    draw.base_vertex = base_vertex;
    draw.base_instance = base_instance;
    gl_submit_draw(call->ctx, &draw);
}

void gl_api_DrawElementsInstancedBaseVertex(gl_call *call, GLenum mode, GLsizei count, GLenum type, const void *indices,
                                            GLsizei instances, GLint base_vertex) {
    gl_api_DrawElementsInstancedBaseVertexBaseInstance(call, mode, count, type, indices, instances, base_vertex, 0);
}

void gl_api_DrawElementsInstancedBaseInstance(gl_call *call, GLenum mode, GLsizei count, GLenum type,
                                              const void *indices, GLsizei instances, GLuint base_instance) {
    gl_api_DrawElementsInstancedBaseVertexBaseInstance(call, mode, count, type, indices, instances, 0, base_instance);
}

void gl_api_DrawElementsInstanced(gl_call *call, GLenum mode, GLsizei count, GLenum type, const void *indices,
                                  GLsizei instances) {
    gl_api_DrawElementsInstancedBaseVertexBaseInstance(call, mode, count, type, indices, instances, 0, 0);
}

void gl_api_DrawElementsBaseVertex(gl_call *call, GLenum mode, GLsizei count, GLenum type, const void *indices,
                                   GLint base_vertex) {
    gl_api_DrawElementsInstancedBaseVertexBaseInstance(call, mode, count, type, indices, 1, base_vertex, 0);
}

void gl_api_DrawElements(gl_call *call, GLenum mode, GLsizei count, GLenum type, const void *indices) {
    gl_api_DrawElementsInstancedBaseVertexBaseInstance(call, mode, count, type, indices, 1, 0, 0);
}

/* Programs get the range wrong, so it is not used. */
void gl_api_DrawRangeElementsBaseVertex(gl_call *call, GLenum mode, GLuint start, GLuint end, GLsizei count,
                                        GLenum type, const void *indices, GLint base_vertex) {
    if (end < start)
        gl_reject(call, GL_INVALID_VALUE, "end %u is below start %u", end, start);
    else
        gl_api_DrawElementsBaseVertex(call, mode, count, type, indices, base_vertex);
}

void gl_api_DrawRangeElements(gl_call *call, GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type,
                              const void *indices) {
    gl_api_DrawRangeElementsBaseVertex(call, mode, start, end, count, type, indices, 0);
}

static bool validate_each(gl_call *call, const char *what, const GLint *values, GLsizei draw_count) {
    for (GLsizei i = 0; i < draw_count; i++)
        if (!gl_validate_not_negative(call, what, values[i]))
            return false;
    return gl_validate_not_negative(call, "draw count", draw_count);
}

void gl_api_MultiDrawArrays(gl_call *call, GLenum mode, const GLint *firsts, const GLsizei *counts,
                            GLsizei draw_count) {
    engine_draw_call draw;
    if (!validate_each(call, "count", counts, draw_count) || !validate_each(call, "first", firsts, draw_count) ||
        !gl_begin_draw(call, mode, &draw))
        return;
    for (GLsizei i = 0; i < draw_count; i++) {
        draw.first = firsts[i];
        draw.count = counts[i];
        draw.draw_id = i;
        gl_submit_draw(call->ctx, &draw);
    }
}

void gl_api_MultiDrawElementsBaseVertex(gl_call *call, GLenum mode, const GLsizei *counts, GLenum type,
                                        const void *const *indices, GLsizei draw_count, const GLint *base_vertices) {
    engine_draw_call draw;
    if (!validate_each(call, "count", counts, draw_count) || !begin_indexed_draw(call, mode, type, &draw))
        return;
    for (GLsizei i = 0; i < draw_count; i++) {
        draw.indices = indices[i];
        draw.count = counts[i];
        draw.base_vertex = base_vertices ? base_vertices[i] : 0;
        draw.draw_id = i;
        gl_submit_draw(call->ctx, &draw);
    }
}

void gl_api_MultiDrawElements(gl_call *call, GLenum mode, const GLsizei *counts, GLenum type,
                              const void *const *indices, GLsizei draw_count) {
    gl_api_MultiDrawElementsBaseVertex(call, mode, counts, type, indices, draw_count, NULL);
}

static const gl_feedback *find_counted_feedback(gl_call *call, GLuint name) {
    const gl_feedback *feedback = name ? gl_names_find(&call->ctx->feedbacks, name) : call->ctx->feedback.initial;
    if (!feedback)
        gl_reject(call, GL_INVALID_VALUE, "there is no transform feedback object %u", name);
    else if (!feedback->last_run)
        gl_reject(call, GL_INVALID_OPERATION, "transform feedback object %u has never been ended", name);
    return feedback && feedback->last_run ? feedback : NULL;
}

void gl_api_DrawTransformFeedbackStreamInstanced(gl_call *call, GLenum mode, GLuint name, GLuint stream,
                                                 GLsizei instances) {
    engine_draw_call draw;
    if (!validate_counts(call, 0, instances) || !gl_validate_index(call, "stream", stream, GL_LIMIT_VERTEX_STREAMS))
        return;
    const gl_feedback *feedback = find_counted_feedback(call, name);
    if (!feedback || !gl_begin_draw(call, mode, &draw))
        return;
    draw.count_from = feedback->last_run;
    draw.count_stream = stream;
    draw.instance_count = instances;
    gl_submit_draw(call->ctx, &draw);
}

void gl_api_DrawTransformFeedbackStream(gl_call *call, GLenum mode, GLuint name, GLuint stream) {
    gl_api_DrawTransformFeedbackStreamInstanced(call, mode, name, stream, 1);
}

void gl_api_DrawTransformFeedbackInstanced(gl_call *call, GLenum mode, GLuint name, GLsizei instances) {
    gl_api_DrawTransformFeedbackStreamInstanced(call, mode, name, 0, instances);
}

void gl_api_DrawTransformFeedback(gl_call *call, GLenum mode, GLuint name) {
    gl_api_DrawTransformFeedbackStreamInstanced(call, mode, name, 0, 1);
}

void gl_api_PrimitiveRestartIndex(gl_call *call, GLuint index) {
    call->ctx->vertex.restart_index = index;
}

void gl_api_PatchParameteri(gl_call *call, GLenum name, GLint value) {
    if (name != GL_PATCH_VERTICES)
        gl_reject_enum(call, "integer patch parameter", name);
    else if (value < 1 || value > GL_LIMIT_PATCH_VERTICES)
        gl_reject(call, GL_INVALID_VALUE, "a patch has from 1 to %d vertices, not %d", GL_LIMIT_PATCH_VERTICES, value);
    else
        call->ctx->draw.patch_vertices = value;
}

void gl_api_PatchParameterfv(gl_call *call, GLenum name, const GLfloat *values) {
    float *levels = call->ctx->engine.default_levels;
    if (name == GL_PATCH_DEFAULT_OUTER_LEVEL)
        memcpy(levels, values, 4 * sizeof *values);
    else if (name == GL_PATCH_DEFAULT_INNER_LEVEL)
        memcpy(levels + 4, values, 2 * sizeof *values);
    else
        gl_reject_enum(call, "floating-point patch parameter", name);
    call->ctx->engine_changes |= ENGINE_CHANGED_RASTER;
}

/* A hint for hardware that tessellates once for each tile. */
void gl_api_PrimitiveBoundingBox(gl_call *call, GLfloat min_x, GLfloat min_y, GLfloat min_z, GLfloat min_w,
                                 GLfloat max_x, GLfloat max_y, GLfloat max_z, GLfloat max_w) {
    const float box[] = {min_x, min_y, min_z, min_w, max_x, max_y, max_z, max_w};
    memcpy(call->ctx->draw.bounding_box, box, sizeof box);
}

const gl_state_row gl_draw_state_rows[] = {
    {GL_PRIMITIVE_BOUNDING_BOX, GL_IN_ALL, GL_FIELD(FLOAT, 8, draw.bounding_box),
     GL_INITIALLY(-1, -1, -1, 1, 1, 1, 1, 1)},
    {GL_MAX_PATCH_VERTICES, GL_IN_ALL, GL_STATE_CONSTANT(INT, GL_LIMIT_PATCH_VERTICES)},
    {GL_PATCH_VERTICES, GL_IN_ALL, GL_FIELD(INT, 1, draw.patch_vertices), GL_INITIALLY(3)},
    {GL_PATCH_DEFAULT_OUTER_LEVEL, GL_IN_DESKTOP, GL_FIELD(FLOAT, 4, engine.default_levels[0]),
     GL_INITIALLY(1, 1, 1, 1)},
    {GL_PATCH_DEFAULT_INNER_LEVEL, GL_IN_DESKTOP, GL_FIELD(FLOAT, 2, engine.default_levels[4]), GL_INITIALLY(1, 1)},
    {GL_PRIMITIVE_RESTART, GL_IN_DESKTOP, GL_SWITCH(vertex.restart, 0)},
    {GL_PRIMITIVE_RESTART_NV, GL_IN_COMPATIBILITY, GL_SWITCH(vertex.restart, 0)},
    {GL_PRIMITIVE_RESTART_FIXED_INDEX, GL_IN_ALL, GL_SWITCH(vertex.restart_fixed_index, 0)},
    {GL_PRIMITIVE_RESTART_INDEX, GL_IN_DESKTOP, GL_FIELD(UINT, 1, vertex.restart_index)},
    {GL_PRIMITIVE_RESTART_INDEX_NV, GL_IN_COMPATIBILITY, GL_FIELD(UINT, 1, vertex.restart_index)},
    {GL_PRIMITIVE_RESTART_FOR_PATCHES_SUPPORTED, GL_IN_ALL, GL_STATE_CONSTANT(BOOL, false)},
    {GL_MAX_ELEMENTS_VERTICES, GL_IN_ALL, GL_STATE_CONSTANT(INT, 1 << 20)},
    {GL_MAX_ELEMENTS_INDICES, GL_IN_ALL, GL_STATE_CONSTANT(INT, 1 << 20)},
    {GL_MAX_ELEMENT_INDEX, GL_IN_ALL, GL_STATE_CONSTANT(INT64, UINT32_MAX)},
    GL_STATE_END,
};
