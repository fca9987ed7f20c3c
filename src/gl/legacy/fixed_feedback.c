/* NV_transform_feedback with no shader: what is captured is chosen from the outputs of the fixed-function stage. */
#include "gl/legacy/legacy.h"

#include "link/link.h"

#include <stdlib.h>

static const struct {
    GLenum name;
    uint8_t slot, max_size, count;
} outputs[] = {
    {GL_POSITION, IR_SLOT_POSITION, 4},
    {GL_PRIMARY_COLOR, LINK_SLOT_COLOR, 4},
    {GL_SECONDARY_COLOR_NV, LINK_SLOT_COLOR + 4, 4},
    {GL_BACK_PRIMARY_COLOR_NV, LINK_SLOT_BACK_COLOR, 4},
    {GL_BACK_SECONDARY_COLOR_NV, LINK_SLOT_BACK_COLOR + 4, 4},
    {GL_FOG_COORD, LINK_SLOT_FOG_COORD, 1},
    {GL_POINT_SIZE, IR_SLOT_POINT_SIZE, 1},
    {GL_TEXTURE_COORD_NV, LINK_SLOT_TEX_COORD, 4, GL_LIMIT_TEXTURE_COORDS},
    {GL_CLIP_DISTANCE_NV, IR_SLOT_CLIP_DISTANCE, 1, GL_LIMIT_CLIP_DISTANCES},
    {GL_PRIMITIVE_ID_NV, IR_SLOT_PRIMITIVE_ID, 1},
    {GL_LAYER_NV, IR_SLOT_LAYER, 1},
    {GL_VERTEX_ID_NV, IR_SLOT_COUNT - 1, 1}, /* undefined, like the next: only NV's assembly programs write them */
    {GL_GENERIC_ATTRIB_NV, IR_SLOT_GENERIC, 4, GL_LIMIT_VERTEX_ATTRIBS},
};

/* `record` is a name, a number of components and an index. */
static bool add_record(gl_call *call, engine_feedback_layout *layout, uint32_t buffer, const GLint record[3]) {
    size_t i = 0;
    while (i < UTIL_COUNT(outputs) && outputs[i].name != (GLenum)record[0])
        i++;
    if (i == UTIL_COUNT(outputs))
        return gl_reject_enum(call, "attribute to capture", (GLenum)record[0]);
    uint32_t index = outputs[i].count ? (uint32_t)record[2] : 0, size = (uint32_t)record[1];
    if (size - 1 >= outputs[i].max_size || index >= UTIL_MAX(outputs[i].count, 1))
        return gl_reject(call, GL_INVALID_VALUE, "%s has no %d components at index %d", gl_enum_name(outputs[i].name),
                         record[1], record[2]);
    if (layout->stride_dwords[buffer] + size > LINK_MAX_INTERLEAVED_COMPONENTS)
        return gl_reject(call, GL_INVALID_VALUE, "there are more than %d components", LINK_MAX_INTERLEAVED_COMPONENTS);
    uint8_t first = (uint8_t)(outputs[i].slot + index * outputs[i].max_size);
    for (uint32_t captured = 0; captured < layout->count; captured++) {
        if (layout->captures[captured].slot == first)
            return gl_reject(call, GL_INVALID_OPERATION, "%s is listed twice", gl_enum_name(outputs[i].name));
    }
    link_capture(layout, buffer, layout->stride_dwords[buffer],
                 (const uint8_t[]){first, first + 1, first + 2, first + 3}, size);
    layout->stride_dwords[buffer] += size;
    return true;
}

/* The markers are those of ARB_transform_feedback3. */
static bool lay_out(gl_call *call, engine_feedback_layout *layout, GLsizei count, const GLint *records, GLenum mode) {
    if ((size_t)count > UTIL_COUNT(call->ctx->legacy.feedback.records))
        return gl_reject(call, GL_INVALID_VALUE, "%d attributes are too many", count);
    uint32_t buffer = 0;
    for (const GLint *record = records; record < records + 3 * (size_t)count; record += 3) {
        bool is_marker = record[0] <= GL_NEXT_BUFFER_NV && record[0] >= GL_SKIP_COMPONENTS1_NV;
        if (buffer == GL_LIMIT_FEEDBACK_BUFFERS || (is_marker && mode == GL_SEPARATE_ATTRIBS))
            return gl_reject(call, GL_INVALID_OPERATION,
                             "markers need GL_INTERLEAVED_ATTRIBS, and a buffer for each part");
        if (is_marker && record[0] != GL_NEXT_BUFFER_NV)
            layout->stride_dwords[buffer] += record[0] - GL_SKIP_COMPONENTS1_NV + 1;
        if (!is_marker && !add_record(call, layout, buffer, record))
            return false;
        buffer += mode == GL_SEPARATE_ATTRIBS || record[0] == GL_NEXT_BUFFER_NV;
    }
    return true;
}

void gl_api_TransformFeedbackAttribsNV(gl_call *call, GLsizei count, const GLint *records, GLenum mode) {
    gl_context *ctx = call->ctx;
    engine_feedback_layout layout = {0};
    if (!gl_validate_feedback_mode(call, count, mode))
        return;
    if (ctx->feedback.bound->active) {
        gl_reject(call, GL_INVALID_OPERATION, "transform feedback is active");
        return;
    }
    if (!lay_out(call, &layout, count, records, mode))
        return;
    gl_fixed_feedback *feedback = &ctx->legacy.feedback;
    engine_feedback_layout *stored = count ? malloc(sizeof layout) : NULL;
    if (count && !stored) {
        gl_reject_memory(call);
        return;
    }
    free(feedback->layout);
    *feedback = (gl_fixed_feedback){stored, mode, count};
    if (count) {
        *stored = layout;
        memcpy(feedback->records, records, (size_t)count * sizeof feedback->records[0]);
    }
    ctx->dirty |= GL_DIRTY_LEGACY_SHADERS;
}

void gl_api_TransformFeedbackStreamAttribsNV(gl_call *call, GLsizei count, const GLint *records, GLsizei buffer_count,
                                             const GLint *streams, GLenum mode) {
    if (!gl_validate_index(call, "buffer count", (uint32_t)buffer_count, GL_LIMIT_FEEDBACK_BUFFERS + 1))
        return;
    for (GLsizei i = 0; i < buffer_count; i++) {
        if (!gl_validate_index(call, "stream", (uint32_t)streams[i], GL_LIMIT_VERTEX_STREAMS))
            return;
    }
    gl_api_TransformFeedbackAttribsNV(call, count, records, mode);
    for (GLsizei i = 0; call->ctx->legacy.feedback.layout && i < buffer_count; i++)
        call->ctx->legacy.feedback.layout->stream[i] = (uint8_t)streams[i];
}
